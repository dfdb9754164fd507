#!/usr/bin/env python3
"""Runs random programs with the evaluator and with mlir-runner, and compares what they print."""

import argparse
import collections
import math
import pathlib
import sys

import chains
import generate
from compare import LOWERING, StepFailed, pipe

sys.path.append(str(pathlib.Path(__file__).parent.parent / "sweep"))
from verdicts import ask  # noqa: E402

TOSA = ("--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,"
        "tosa-to-arith{include-apply-rescale},tosa-to-tensor))")
# No pass lowers these ops; each has a pattern or a transform that does.
PATTERNS = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %pack = transform.structured.match ops{["linalg.pack"]} in %root
      : (!transform.any_op) -> !transform.op<"linalg.pack">
    transform.foreach %pack : !transform.op<"linalg.pack"> {
    ^bb0(%one: !transform.op<"linalg.pack">):
      transform.structured.lower_pack %one {lowerPadLikeWithInsertSlice = false}
        : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">,
           !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    }
    %unpack = transform.structured.match ops{["linalg.unpack"]} in %root
      : (!transform.any_op) -> !transform.op<"linalg.unpack">
    transform.foreach %unpack : !transform.op<"linalg.unpack"> {
    ^bb0(%one: !transform.op<"linalg.unpack">):
      transform.structured.lower_unpack %one {lowerUnpadLikeWithExtractSlice = false}
        : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">,
           !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">,
           !transform.op<"tensor.extract_slice">)
    }
    transform.yield
  }
}
"""
EARLY_LOWERING = ["--lower-vector-multi-reduction", "--affine-expand-index-ops-as-affine",
                  "--lower-affine", "--convert-complex-to-standard"]


def split_by_seed(printed):
    parts = [part.replace(",", " ").split() for part in printed.split("seed ")[1:]]
    return {int(part[0]): part[1:] for part in parts}


def is_close(ours, theirs):
    """Floats are printed with six digits, and the last may differ with the library."""
    if ours == theirs or "nan" in ours and "nan" in theirs:
        return True
    return "." in ours + theirs and math.isclose(float(ours), float(theirs), rel_tol=2e-5)


class Agreement:
    def __init__(self, arguments):
        self.llvm, self.verdicts = arguments.llvm, arguments.verdicts
        self.counts = collections.Counter()

    def execute(self, text):
        opt = self.llvm / "bin/mlir-opt"
        if "tosa." in text:
            text = pipe([opt, TOSA], text)
        if "linalg.pack" in text:
            text = pipe([opt, "--transform-interpreter"], text + PATTERNS)
            text = text[:text.index("  module attributes {transform.")] + "}"
        lowered = pipe([opt, *EARLY_LOWERING, *LOWERING], text)
        return split_by_seed(pipe(
            [self.llvm / "bin/mlir-runner", "-O0", "--entry-point-result=void",
             f"--shared-libs={self.llvm / 'lib/libmlir_c_runner_utils.so'}"], lowered))

    def report(self, outcome, seed, detail):
        self.counts[outcome] += 1
        print(f"seed {seed}: {outcome}: {detail}"[:300].strip(), flush=True)

    def compare(self, spell, expected, seeds):
        """A batch that fails as a whole is halved until the seed to blame stands alone."""
        try:
            printed = self.execute(spell(seeds))
        except StepFailed as failure:
            if len(seeds) == 1:
                return self.report("not lowered", seeds[0], str(failure).splitlines()[0])
            self.compare(spell, expected, seeds[:len(seeds) // 2])
            return self.compare(spell, expected, seeds[len(seeds) // 2:])
        for seed in seeds:
            ours, theirs = expected[seed], printed[seed]
            if len(ours) == len(theirs) and all(map(is_close, ours, theirs)):
                self.counts["same"] += 1
            else:
                self.explain(spell([seed]), seed, f"{' '.join(ours)} against {' '.join(theirs)}")

    def explain(self, text, seed, detail):
        """The lowering passes fold ops too, with the same faulty folders."""
        for line in ask(self.verdicts, ["--no-value-guards", "-"], text):
            if line.verdict == "changed" and line.rewrite.endswith(" fold"):
                return self.report("differs after a faulty fold", seed, line.rewrite)
        self.report("differs", seed, detail)

    def check(self, spell, seeds):
        """Only the programs that the evaluator finds defined go to mlir-runner."""
        expected = {}
        text = "// -----\n".join(spell([seed]) for seed in seeds)
        for seed, line in zip(seeds, ask(self.verdicts, ["--run", "-"], text)):
            if line.verdict == "ran":
                expected.update(split_by_seed(line.op))
            elif line.verdict == "invalid" or line.op.startswith("undefined behaviour"):
                self.counts["invalid" if line.verdict == "invalid" else "undefined"] += 1
            else:
                self.report("not evaluated", seed, line.op or line.detail)
        self.compare(spell, expected, list(expected))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdicts", default="build/bin/verdicts")
    parser.add_argument("--llvm", type=pathlib.Path, default="/usr/lib/llvm-22",
                        help="the prefix that holds bin/mlir-runner")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--batch", type=int, default=100)
    arguments = parser.parse_args()
    agreement = Agreement(arguments)
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.count)
    for start in range(0, len(seeds), arguments.batch):
        batch = seeds[start:start + arguments.batch]
        # Every fifth seed is one of generate.py's longer programs.
        agreement.check(generate.spell_module, [seed for seed in batch if seed % 5 == 0])
        agreement.check(chains.spell_module, [seed for seed in batch if seed % 5])
    print(dict(agreement.counts))
    return int(bool(agreement.counts["differs"] or agreement.counts["not evaluated"]))


if __name__ == "__main__":
    sys.exit(main())
