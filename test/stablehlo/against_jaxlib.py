"""Holds the built-in StableHLO against jaxlib's: on mutants, and under `canonicalize`."""

import argparse
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

sys.path += [str(Path(__file__).resolve().parents[1] / name)
             for name in ("sweep", "protocol", "random", "verdicts")]

import jaxlib_judge as jaxlib  # noqa: E402
from jax_programs import export_all  # noqa: E402
from mlir_text import split_chunks, strip_comments  # noqa: E402
from mutants import NAME, SIZE, find_unknown_values  # noqa: E402
from samples import TOKEN  # noqa: E402
from tools import TensorLsp  # noqa: E402

ELEMENTS = ["f16", "bf16", "f32", "f64", "i1", "i8", "i32", "i64", "ui32", "index", "complex<f32>"]
ELEMENT = re.compile(r"(?<=[<x])(?:%s)(?=[,>])" % "|".join(ELEMENTS))
NUMBER = re.compile(r"(?<=[ \[<:])-?\d+(?=[,\]:>]| :)")
OP = re.compile(r"(?<![#!])stablehlo\.\w+")
SIZES = ["?", "0", "1", "2", "3", "4", "8", "16"]


def choose_edit(random, text, patterns):
    """We leave other dialects' ops and attributes unchecked, and so unchanged here."""
    others = [*find_unknown_values(text, {"stablehlo"}),
              *(range(*line.span()) for line in re.finditer(r".*\b(chlo|sdy)\..*", text))]
    while True:
        pattern = random.choice(patterns)
        matches = list(pattern.finditer(text))
        old = matches and random.choice(matches)
        if not old or any(old.start() in other for other in others):
            continue
        choices = {SIZE: SIZES, ELEMENT: ELEMENTS, NUMBER: ["-1", *SIZES[1:]], TOKEN: [""]}.get(
            pattern) or [each[0] for each in matches if each[0][0] == old[0][0]]
        new = random.choice(choices)
        if new != old[0]:
            return old, new


def mutate(random, text, patterns):
    old, new = choose_edit(random, text, patterns)
    return text[:old.start()] + new + text[old.end():]


def isolate_ops(text):
    """Each op alone in a function, with its constants. Its operands' types are aliases there,
    so that one edit changes both a definition and its use, and reaches the verifier."""
    module = jaxlib.parse(text)
    for op in jaxlib.list_ops(module):
        inside = {value for inner in jaxlib.list_ops(op) for value in inner.results}
        if not re.match(r"stablehlo\.(?!return)", op.name) or len(inside) > 12:
            continue
        body = op.get_asm(print_generic_op_form=True, use_local_scope=True, large_elements_limit=64)
        head = re.match(r'(?:.*? = )?("[\w.-]+")\(.*?\)', body)
        aliases, arguments, constants = "", [], ""
        for index, operand in enumerate(op.operands):
            aliases += f"!t{index} = {operand.type}\n"
            producer = getattr(operand.owner, "name", "") == "stablehlo.constant" and operand.owner
            value = producer and re.search(r"dense<[-\d, \[\]]*>",
                                           producer.get_asm(use_local_scope=True))
            if value:
                constants += f"  %x{index} = stablehlo.constant {value[0]} : !t{index}\n"
            else:
                arguments.append(f"%x{index}: !t{index}")
        count = range(len(op.operands))
        yield op.name, (
            f"{aliases}func.func @f({', '.join(arguments)}) {{\n{constants}"
            f"  {head[1]}({', '.join(f'%x{index}' for index in count)})"
            f"{body[head.end():body.rindex(' : (')]}"
            f" : ({', '.join(f'!t{index}' for index in count)})"
            f" -> ({', '.join(str(result.type) for result in op.results)})\n  return\n}}\n")


def mutate_op(random, text):
    tensors = list(re.finditer(r"tensor<((?:[\d?]+x)*)", text))
    if tensors and random.random() < 0.2:
        tensor = random.choice(tensors)
        sizes = tensor[1].split("x", 1)[-1] if random.random() < 0.5 else "2x" + tensor[1]
        return text[:tensor.start(1)] + sizes + text[tensor.end(1):]
    return mutate(random, text, [SIZE, SIZE, ELEMENT, NUMBER, NUMBER, TOKEN])


def keep_valid(texts):
    return [text for text, error in zip(texts, jaxlib.find_errors(texts)) if not error]


def compare_verdicts(title, mutants, allowed, tensor_lsp, keep):
    counts = Counter()
    for index, (text, theirs, ours) in enumerate(zip(
            mutants, jaxlib.find_errors(mutants),
            tensor_lsp.check(mutants, "syntax-error,invalid-ir"))):
        counts["invalid"] += bool(theirs)
        if bool(theirs) != bool(ours):
            kind = "missed" if theirs else "invented"
            counts[kind] += 1
            reason = theirs.splitlines()[:2][-1] if theirs else ours[0]["message"]
            print(f"{kind}-{title}-{index}: {reason[:200]}")
            if keep:
                (keep / f"{kind}-{title}-{index}.mlir").write_text(text)
    print(f"{title}: of {len(mutants)} mutants, {counts['invalid']} are invalid; "
          f"{counts['missed']} missed, {counts['invented']} invented")
    return not counts["invented"] and counts["missed"] <= allowed * len(mutants)


def compare_canonical_forms(texts, tensor_lsp):
    """We leave a constant where the author put it, so only the ops are compared."""
    def count_ops(module):
        return Counter(op.name for op in jaxlib.list_ops(module))

    texts = [text for text in texts if not re.search(r"\b(chlo|sdy)\.", text)]
    differing = 0
    for text, ours in zip(texts, tensor_lsp.canonicalize(texts)[0]):
        ours, theirs = count_ops(jaxlib.parse(ours)), count_ops(jaxlib.canonicalize(text))
        if ours != theirs:
            differing += 1
            print(f"canonicalize: only we keep {ours - theirs}, only jaxlib {theirs - ours}")
    print(f"canonicalize: {differing} of {len(texts)} results differ")
    return not differing


def check_samples():
    """The unit tests hold us to these files, so jaxlib must agree with them."""
    here = Path(__file__).parent
    valid = (here / "valid.mlir").read_text().partition("\n")[2]
    assert str(jaxlib.parse(valid)).strip() == valid.strip()
    assert all(jaxlib.find_errors(split_chunks((here / "invalid.mlir").read_text())))
    return valid


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="*", type=Path, help="in place of JAX's exports")
    parser.add_argument("--count", type=int, default=10000, help="of each kind of mutant")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tensor-lsp", default="build/bin/tensor-lsp")
    parser.add_argument("--keep", type=Path, help="a directory for each mutant that fails")
    arguments = parser.parse_args()
    random, tensor_lsp = Random(arguments.seed), TensorLsp(arguments.tensor_lsp, 1)

    texts = keep_valid([strip_comments(chunk) for directory in arguments.directories
                        for path in sorted(directory.rglob("*.mlir"))
                        for chunk in split_chunks(path.read_text())
                        if OP.search(chunk) and '"0x' not in chunk]) or export_all()
    # Locations would be most of what is mutated.
    texts = [str(jaxlib.parse(text)) for text in texts]
    samples = [check_samples()]
    ops = defaultdict(set)
    for text in texts + samples:
        for name, alone in isolate_ops(text):
            ops[name].add(alone)
    valid = set(keep_valid(sorted(set().union(*ops.values()))))
    groups = [sorted(group & valid) for _, group in sorted(ops.items()) if group & valid]
    print(f"{len(texts)} programs with {len(groups)} kinds of ops")

    def compare(title, mutants, allowed=0.005):
        return not mutants or compare_verdicts(title, mutants, allowed, tensor_lsp, arguments.keep)

    count = range(arguments.count)
    patterns = [SIZE, ELEMENT, NUMBER, NAME, OP, TOKEN]
    mutants = texts + [mutate(random, random.choice(texts), patterns) for _ in count]
    # The region of an unknown op may bind any name anew, and need not define before it uses.
    sharded = [text for text in mutants if "sdy.manual_computation" in text]
    return not all([
        compare("programs", [text for text in mutants if "sdy.manual_computation" not in text]),
        compare("shard_map", sharded, allowed=0.2),
        compare("ops", [mutate_op(random, random.choice(random.choice(groups))) for _ in count]),
        compare_canonical_forms(texts + samples, tensor_lsp)])


if __name__ == "__main__":
    sys.exit(main())
