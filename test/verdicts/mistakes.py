#!/usr/bin/env python3
"""Makes seeded mistakes in valid chunks, applies the first fix, and asks mlir-opt about the result.

A result is the original if both print alike, wherever their constants stand.
"""

import re
import string
import sys
from collections import Counter

from samples import Sweep

VALUE = r"%[\w$.]+"
SHAPED = r"(?:tensor|memref)<(?:[^<>]|<(?:[^<>]|->)*>)*>"
INFERRED = (r"(?:tensor\.(?:extract_slice|pad|collapse_shape|expand_shape)|tosa\.reshape"
            r"|memref\.(?:subview|collapse_shape|expand_shape))")
OLD_ATTRIBUTES = {"reshape": ["new_shape"], "slice": ["start", "size"], "tile": ["multiples"]}


def find(pattern, text):
    return list(re.finditer(pattern, text))


def put(text, match, new, group=0):
    return text[:match.start(group)] + new + text[match.end(group):]


def slip(random, word):
    at = random.randrange(len(word))
    letter = random.choice(string.digits if word.isdigit() else string.ascii_lowercase)
    return random.choice([word[:at] + word[at + 1:], word[:at] + letter + word[at:],
                          word[:at] + letter + word[at + 1:],
                          word[:at] + word[at + 1:at + 2] + word[at] + word[at + 2:]])


def misspell(pattern):
    def make(random, text):
        for match in random.sample(matches := find(pattern, text), min(len(matches), 1)):
            word = slip(random, match[1])
            # A name that the chunk has is no misspelling, and one that starts with a digit
            # has only digits.
            sigil = text[match.start(1) - 1]
            if (word and word[0] not in ".$" and (word.isdigit() or not word[0].isdigit())
                    and not re.search(re.escape(sigil + word) + r"(?![\w$.])", text)):
                return put(text, match, word, 1)
        return None
    return make


def change_result_type(random, text):
    matches = find(rf"(?s){INFERRED} %(?:(?!= \w+\.\w+ %(?!.*yield)).)*?"
                   rf"(?: to| into|\) ->)\s+({SHAPED})", text)
    match = matches and random.choice(matches)
    sizes = match and find(r"(?:(?<=[<x\[ ])(?:\d+|\?)(?=[x,\]])|(?<=offset: )(?:\d+|\?))",
                           match[1])
    if not sizes:
        return None
    size = random.choice(sizes)
    new = random.choice(["?", str(int(size[0]) + 1), str(int(size[0]) * 2)]
                        if size[0] != "?" else ["4", "8"])
    return put(text, match, put(match[1], size, new), 1)


def drop_cast(random, text):
    matches = find(rf"(?m)^ *({VALUE}) = (?:tensor|memref)\.cast ({VALUE}) *:.* to .*\n", text)
    if not matches:
        return None
    match = random.choice(matches)
    end = re.compile(r"func\.func|\Z").search(text, match.end()).start()
    rest, uses = re.subn(re.escape(match[1]) + r"(?![\w$.])", match[2], text[match.end():end])
    return text[:match.start()] + rest + text[end:] if uses else None


def drop_output_shape(random, text):
    matches = find(r"\s+output_shape *\[[^\]]*\]", text)
    return matches and put(text, random.choice(matches), "")


def age_bufferization(random, text):
    matches = find(rf"bufferization\.to_(tensor|buffer)( [^:]*: )({SHAPED}) to ({SHAPED})", text)
    match = matches and random.choice(matches)
    return match and put(text, match, f"bufferization.to_tensor{match[2]}{match[3]}"
                         if match[1] == "tensor" else
                         f"bufferization.to_memref{match[2]}{match[4]}")


def age_tosa(random, text):
    matches = find(rf"tosa\.({'|'.join(OLD_ATTRIBUTES)}) ({VALUE})((?:, {VALUE})+) *"
                   rf": \(({SHAPED})(?:, !tosa.shape<\d+>)+\)", text)
    if not matches:
        return None
    match = random.choice(matches)
    attributes = []
    for name, operand in zip(OLD_ATTRIBUTES[match[1]], re.findall(VALUE, match[3])):
        sizes = re.findall(re.escape(operand) + r" = tosa.const_shape *\{ *values = "
                           r"dense<\[?([-\d, ]*)\]?> *: *tensor<(\d+)x", text[:match.start()])
        if not sizes:
            return None
        numbers, count = sizes[-1]
        numbers = numbers if "," in numbers else ", ".join([numbers] * int(count))
        attributes.append(f"{name} = array<i64{': ' if numbers else ''}{numbers}>")
    return put(text, match, f"tosa.{match[1]} {match[2]} {{{', '.join(attributes)}}} "
                            f": ({match[4]})")


KINDS = {
    "value name": misspell(r"%([\w$.]+)(?![\w$.]|(?::\d+)?(?:, *%[\w$.]+)* *=|: )"),
    "op name": misspell(r"(?:= |\n *)([a-z_]+\.[a-z_0-9.]+|return)\b"),
    "symbol name": misspell(r"(?:call|get_global|constant|addressof) @([\w$.]+)"),
    "alias name": misspell(r"(?<!\n)(?<!^)[#!]([A-Za-z_]\w*)(?![\w.<]| =)"),
    "result type": change_result_type,
    "missing cast": drop_cast,
    "output_shape": drop_output_shape,
    "old bufferization": age_bufferization,
    "old TOSA": age_tosa,
}


def make_mistakes(sweep, make, count):
    """Pairs of a chunk and a different mutant of it that mlir-opt rejects."""
    chunks = [chunk for chunk in sweep.chunks if make(sweep.random, chunk)]
    pairs = {}
    for chunk in sweep.random.choices(chunks, k=count * 3) if chunks else ():
        if len(pairs) < count * 1.3 and (mutant := make(sweep.random, chunk)):
            pairs[mutant] = chunk
    verdicts = sweep.mlir_opt.verify(list(pairs))
    return [(pairs[mutant], mutant) for mutant, valid in zip(pairs, verdicts) if not valid][:count]


def apply_first_fix(text, errors):
    fix = next((error["fix"] for error in errors if error["fix"]), None)
    if not fix:
        return None
    starts = [0] + [match.end() for match in find("\n", text)]
    for edit in reversed(fix["edits"]):
        begin, end = (starts[edit["range"][side]["line"] - 1] + edit["range"][side]["column"] - 1
                      for side in ("start", "end"))
        text = text[:begin] + edit["newText"] + text[end:]
    return text


def normalize(generic):
    names, lines = {}, []
    for line in generic.splitlines():
        if constant := re.match(r' *(%\d+) = ("(?:arith.constant|tosa.const\w*)".*)', line):
            names[constant[1]] = constant[2]
            continue
        if result := re.match(r" *(%\d+)", line):
            names[result[1]] = f"%line{len(lines)}"
        lines.append(re.sub(r"%\d+", lambda name: names.get(name[0], name[0]), line))
    return lines


def judge(sweep, kind, pairs):
    originals, mutants = zip(*pairs)
    findings = sweep.tensor_lsp.check(mutants, "syntax-error,invalid-ir,renamed-op")
    fixed = [apply_first_fix(*each) for each in zip(mutants, findings)]
    results = sweep.mlir_opt.to_generic([text or "invalid" for text in fixed])
    counts = Counter(all=len(pairs))
    for mutant, errors, text, result, original in zip(
            mutants, findings, fixed, results, sweep.mlir_opt.to_generic(originals)):
        outcome = ("no error" if not errors else "no fix" if not text else
                   "invalid" if not result else
                   "original" if normalize(result) == normalize(original) else "other")
        counts[outcome] += 1
        if outcome != "original":
            sweep.keep(f"{kind}-{outcome}".replace(" ", "-"), mutant, "\n".join(
                f"{error['range']['start']['line']}: {error['message']} {error['fix']}"
                for error in errors))
    return counts


def print_row(title, counts):
    print(f"| {title} | {counts['all']} | "
          f"{(counts['original'] + counts['other']) / counts['all']:.1%} | "
          f"{counts['original'] / counts['all']:.1%} | "
          + " | ".join(str(counts[each]) for each in ("invalid", "no fix", "no error")) + " |")


def main():
    sweep = Sweep(__doc__)
    print("| Mistake | Made | Valid | The original | Invalid | No fix | No error |")
    print("|---" * 7 + "|")
    total = Counter()
    # What a rare kind lacks goes to those after it.
    for left, (kind, make) in zip(range(len(KINDS), 0, -1), reversed(KINDS.items())):
        if pairs := make_mistakes(sweep, make, (sweep.arguments.count - total["all"]) // left):
            counts = judge(sweep, kind, pairs)
            print_row(kind, counts)
            total += counts
    print_row("All", total)
    return (total["original"] + total["other"] < 0.9 * total["all"]
            or total["original"] < 0.75 * total["all"])


if __name__ == "__main__":
    sys.exit(main())
