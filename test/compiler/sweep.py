#!/usr/bin/env python3
"""Holds `check` and `canonicalize` under `--compiler` to that compiler, which is asked about
each chunk alone."""

import argparse
import atexit
import collections
import hashlib
import json
import pathlib
import random
import re
import subprocess
import sys
import tempfile

sys.path.append(str(pathlib.Path(__file__).resolve().parent.parent / "sweep"))
from mlir_text import find_comments  # noqa: E402

MARKER = re.compile(r"// -----(?!0)")
GENERIC = ("--mlir-print-op-generic", "--mlir-print-local-scope")
TOKEN = re.compile(r'//.*|"(?:[^"\\\n]|\\.)*"|[%@^#!]?[\w.$]+|\S')


class Oracle:
    def __init__(self, program, cache):
        self.program, self.cache = program, cache
        self.known = json.loads(cache.read_text()) if cache and cache.exists() else {}

    def ask(self, text, *flags):
        """Its exit status, a digest of its output, and its errors."""
        key = hashlib.sha1(repr((self.program, text, flags)).encode()).hexdigest()
        if key not in self.known:
            try:
                run = subprocess.run([self.program, "--mlir-disable-threading", *flags],
                                     input=text.encode(), capture_output=True, timeout=20)
                errors = re.findall(r"(?m)^\S.*?: error: (.{0,40})",
                                    run.stderr.decode(errors="replace"))
                self.known[key] = run.returncode, hashlib.sha1(run.stdout).hexdigest(), errors
            except subprocess.TimeoutExpired:
                self.known[key] = -1, "", []
        return self.known[key]

    def wants_error(self, chunk):
        status, _, errors = self.ask(chunk, *GENERIC)
        if status != 1 or "expected-error" not in chunk:
            return status != 0
        unexpected = [error for error in self.ask(chunk, "--verify-diagnostics")[2]
                      if error.startswith("unexpected error")]
        # Newer versions tell of unmet expectations even without the flag.
        unmet = re.compile(r'expected (error|warning|remark|note) "')
        return len(unexpected) >= sum(not unmet.match(error) for error in errors)

    def save(self):
        if self.cache:
            self.cache.write_text(json.dumps(self.known))


def split(text):
    if "RUN:" not in text:
        return re.split(r"(?m)^// -----$", text)
    return MARKER.split(text) if "-split-input-file" in text else [text]


def mutate(chance, chunk):
    tokens = [token for token in TOKEN.finditer(chunk) if not token[0].startswith("//")]
    victim = chance.choice(tokens)
    alike = [token[0] for token in tokens if token[0][0] == victim[0][0]]
    new = chance.choice(["", chance.choice(alike), chance.choice(alike), victim[0] + "2"])
    return chunk[:victim.start()] + new + chunk[victim.end():]


def compare_verdicts(options, oracle, title, root, texts):
    report = subprocess.run([options.tensor_lsp, "check", "--compiler", oracle.program, "-j1",
                             "--output-format=json", "--select=compiler-error", root],
                            capture_output=True, text=True)
    lines = collections.defaultdict(list)
    for finding in json.loads(report.stdout):
        if finding["severity"] == "error":
            lines[finding["file"]].append(finding["range"]["start"]["line"])
    counts = collections.Counter()
    for path, text in texts.items():
        first = 1
        for chunk in split(text):
            last = first + chunk.count("\n")
            # A marker's line belongs to the chunk before it, whose end an error may blame.
            has = any(first + (first > 1) <= line <= last for line in lines[str(path)])
            wants = oracle.wants_error(chunk)
            kind = ("right" if has == wants else "false" if has else "missed")
            counts[kind] += 1
            counts["rejected"] += wants
            if kind != "right":
                print(f"{kind} error: {path}:{first}")
            first = last
    print(f"{title}: {counts['right']} chunks right ({counts['rejected']} want an error), "
          f"{counts['false']} with a false error, {counts['missed']} with a missed one")
    return not counts["false"] and not counts["missed"]


def compare_rewrites(options, oracle, root, texts):
    run = subprocess.run([options.tensor_lsp, "canonicalize", "--compiler", oracle.program, "-j1",
                          "-i", *texts], capture_output=True, text=True)
    reasons = collections.defaultdict(list)
    for path, line, reason in re.findall(r"^(\S+):(\d+):\d+: .*left as it is(.*)", run.stderr,
                                         re.MULTILINE):
        reasons[path].append((int(line), reason))
    counts, kinds, is_sound = collections.Counter(), collections.Counter(), True
    for path, text in texts.items():
        first = 1
        for old, new in zip(split(text), split(path.read_bytes().decode()), strict=True):
            begin, first = first, first + old.count("\n")
            before, wanted = oracle.ask(old, *GENERIC), None
            if before[0] == 0:
                wanted = oracle.ask(old, *GENERIC, "--canonicalize")
            got = oracle.ask(new, *GENERIC)
            if new != old and (got[0] or find_comments(old) != find_comments(new)):
                print(f"damaged: {path.relative_to(root)}:{begin}")
                is_sound = False
            if not wanted or wanted[0]:
                continue
            changes = wanted[1] != before[1]
            counts.update(all=1, changing=changes)
            if got[1] == wanted[1]:
                counts.update(equal=1, equal_changing=changes)
                continue
            reason = next((why for line, why in reasons[str(path)] if begin <= line <= first), "?")
            print(f"differs: {path.relative_to(root)}:{begin}{reason[:160]}")
            kinds[re.sub(r"(attribute|values|result)[: ].*", r"\1", reason.lstrip(":, "))] += 1
    print(f"canonicalize: {counts['equal']} of {counts['all']} chunks are the compiler's IR, and "
          f"{counts['equal_changing']} of the {counts['changing']} that it changes")
    for kind, count in kinds.most_common():
        print(f"  {count}: {kind}")
    return is_sound and counts["equal_changing"] >= options.least * counts["changing"] > 0


def write_tree(root, texts):
    written = {root / name: text for name, text in texts.items()}
    for path, text in written.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return written


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="+", type=pathlib.Path)
    parser.add_argument("--tensor-lsp", required=True)
    parser.add_argument("--compiler", required=True)
    parser.add_argument("--mutants", type=int, default=1000)
    parser.add_argument("--every", type=int, default=1, help="take one file in so many")
    parser.add_argument("--least", type=float, default=0.95,
                        help="the share of changed chunks that must be the compiler's IR")
    parser.add_argument("--cache", type=pathlib.Path, help="keeps the compiler's answers")
    options = parser.parse_args()
    oracle = Oracle(options.compiler, options.cache)
    atexit.register(oracle.save)
    texts = {}
    for directory in options.directories:
        for path in sorted(directory.rglob("*.mlir"))[::options.every]:
            text = path.read_bytes().decode(errors="replace")
            if "// -----// IR Dump" not in text:
                texts[path.relative_to(directory.parent)] = text
    chance = random.Random(1)
    chunks = [chunk for text in texts.values() for chunk in split(text)
              if len(chunk) < 20_000 and re.search(r"^ *%", chunk, re.MULTILINE)
              and "// ---" not in chunk
              and oracle.ask(chunk, *GENERIC)[0] == 0]
    mutants = {f"{number}.mlir": mutate(chance, chance.choice(chunks))
               for number in range(options.mutants)}
    with tempfile.TemporaryDirectory() as directory:
        files, others = pathlib.Path(directory, "files"), pathlib.Path(directory, "mutants")
        written = write_tree(files, texts)
        passed = [compare_verdicts(options, oracle, "files", files, written),
                  not mutants or compare_verdicts(options, oracle, "mutants", others,
                                                  write_tree(others, mutants)),
                  compare_rewrites(options, oracle, files, written)]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
