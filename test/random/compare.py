#!/usr/bin/env python3
"""Runs random programs with mlir-runner before and after tensor-lsp rewrites them."""

import argparse
import collections
import pathlib
import subprocess
import sys

from generate import spell_module

LOWERING = [
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops",
    "--scf-forall-to-for", "--convert-linalg-to-loops", "--convert-vector-to-scf",
    "--memref-expand", "--expand-strided-metadata", "--lower-affine", "--arith-expand",
    "--convert-scf-to-cf", "--convert-vector-to-llvm", "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
TIMEOUT_SECONDS = 600


class StepFailed(Exception):
    pass


def pipe(command, text, allowed=(0,)):
    done = subprocess.run(command, input=text, capture_output=True, text=True, errors="replace",
                          timeout=TIMEOUT_SECONDS)
    if done.returncode not in allowed:
        raise StepFailed(f"{pathlib.Path(command[0]).name} exited with {done.returncode}: "
                         f"{done.stderr[:300]}")
    return done.stdout


class Comparison:
    def __init__(self, arguments):
        self.llvm = arguments.llvm
        tool = arguments.tensor_lsp
        self.rewriters = {
            "canonicalize": ([tool, "canonicalize", "-"], (0,)),
            "fix": ([tool, "check", "--fix", "--select=ALL", "-"], (0, 1)),
            "stock": ([self.llvm / "bin/mlir-opt", "--canonicalize"], (0,)),
        }
        self.chosen = arguments.rewriter or ["canonicalize", "fix"]
        self.counts = collections.Counter()

    def execute(self, text):
        """What each program of the module prints, by its seed."""
        lowered = pipe([self.llvm / "bin/mlir-opt", *LOWERING], text)
        printed = pipe([self.llvm / "bin/mlir-runner", "-O0", "--entry-point-result=void",
                        f"--shared-libs={self.llvm / 'lib/libmlir_c_runner_utils.so'}"], lowered)
        parts = [part.split() for part in printed.split("seed ")[1:]]
        return {int(part[0]): part[1:] for part in parts}

    def rewrite(self, name, text):
        command, allowed = self.rewriters[name]
        rewritten = pipe(command, text, allowed)
        if rewritten == text:
            raise StepFailed("nothing was rewritten")
        return rewritten

    def report(self, outcome, seed, detail):
        self.counts[outcome] += 1
        print(f"seed {seed}: {outcome}: {detail}", flush=True)

    def compare(self, seeds, names, before=None):
        """A batch that fails as a whole is halved until the seed to blame stands alone."""
        text = spell_module(seeds)
        pending, outcome = list(names), "does not run"
        try:
            before = before or self.execute(text)
            while pending:
                outcome = f"{pending[0]} differs"
                after = self.execute(self.rewrite(pending[0], text))
                for seed in seeds:
                    if before[seed] == after.get(seed):
                        self.counts[f"{pending[0]} same"] += 1
                    else:
                        self.report(outcome, seed, f"{before[seed]} became {after.get(seed)}"[:300])
                pending.pop(0)
        except StepFailed as failure:
            if len(seeds) == 1:
                return self.report(outcome, seeds[0], failure)
            self.compare(seeds[:len(seeds) // 2], pending, before)
            self.compare(seeds[len(seeds) // 2:], pending, before)

    def summarize(self):
        for outcome, count in sorted(self.counts.items()):
            print(f"{outcome}: {count}")
        return int(any(not outcome.endswith("same") for outcome in self.counts))


def main(kind=Comparison):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tensor-lsp", default="build/bin/tensor-lsp")
    parser.add_argument("--llvm", type=pathlib.Path, default="/usr/lib/llvm-22",
                        help="the prefix that holds bin/mlir-runner")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--batch", type=int, default=25)
    parser.add_argument("--rewriter", action="append", choices=["canonicalize", "fix", "stock"],
                        help="by default the first two; stock is mlir-opt --canonicalize")
    arguments = parser.parse_args()
    comparison = kind(arguments)
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.count)
    for start in range(0, len(seeds), arguments.batch):
        comparison.compare(seeds[start:start + arguments.batch], comparison.chosen)
        print(f"{min(start + arguments.batch, len(seeds))} of {len(seeds)} done", file=sys.stderr)
    return comparison.summarize()


if __name__ == "__main__":
    sys.exit(main())
