#!/usr/bin/env python3
"""Counts the canonicalizer's steps on .mlir files by verdict, and lists those not kept."""

import argparse
import collections
import pathlib
import re
import subprocess

EVALUATED = set("affine arith bufferization cf complex func index linalg math memref scf "
                "tensor tosa ub vector".split())
Line = collections.namedtuple("Line", "place verdict op rewrite detail reproducer",
                              defaults=[""] * 4)


def unescape(field):
    return re.sub(r"\\(\\|[0-9A-F]{2})",
                  lambda match: "\\" if match[1] == "\\" else chr(int(match[1], 16)), field)


def ask(program, arguments, text=None):
    """The lines that the `verdicts` program prints."""
    done = subprocess.run([program, *arguments], input=text, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True, check=True)
    return [Line(*map(unescape, line.split("\t"))) for line in done.stdout.splitlines()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=pathlib.Path, help="files or directories")
    parser.add_argument("--verdicts", default="build/bin/verdicts")
    parser.add_argument("--no-value-guards", action="store_true")
    arguments = parser.parse_args()
    files = [str(file) for path in arguments.paths
             for file in (sorted(path.rglob("*.mlir")) if path.is_dir() else [path])]
    lines = ask(arguments.verdicts, ["--no-value-guards"] * arguments.no_value_guards + files)

    for line in lines:
        if line.verdict in ("changed", "guarded", "crashed"):
            print(f"{line.place}: {line.verdict}: {line.rewrite}: {line.detail}")
    steps = [line for line in lines if line.op.split(".")[0] in EVALUATED
             and line.verdict in ("kept", "changed", "not checked")]
    unchecked = collections.Counter((line.rewrite, line.detail) for line in steps
                                    if line.verdict == "not checked")
    for (rewrite, reason), count in unchecked.most_common():
        print(f"{count} not checked: {rewrite}: {reason}")
    print(dict(collections.Counter(line.verdict for line in lines)))
    print(f"checked: {len(steps) - sum(unchecked.values())} of {len(steps)} steps "
          "in the evaluated dialects")
    faulty = {line.place.rpartition("#")[0] for line in lines
              if line.verdict in ("changed", "guarded")}
    print(f"files with a wrong value: {len(faulty)} of {len(files)}")


if __name__ == "__main__":
    main()
