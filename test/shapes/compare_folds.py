#!/usr/bin/env python3
"""Compares our constant folds with what mlir-runner computes.

One program takes its operands from mutable globals, which no folder sees
through. Another has them as constants, and `check --fix` must fold every op in
it. Both print the bits of each result.
"""

import argparse
import os
import random
import re
import subprocess
import sys

# The width and the number of fraction bits.
FORMATS = {"f16": (16, 10), "bf16": (16, 7), "f32": (32, 23), "f64": (64, 52)}
PREDICATES = ("false oeq ogt oge olt ole one ord "
              "ueq ugt uge ult ule une uno true").split()
CLASSES = ["isnan", "isinf", "isfinite", "isnormal"]
# MLIR lowers only two of them. The others run as LLVM's test of the same classes.
CLASS_MASKS = {"math.isinf": 0x204, "math.isnormal": 0x108}
NARROWINGS = [("f64", "f32"), ("f64", "f16"), ("f32", "f16"), ("f32", "bf16")]
COUNT = 32
LOWERING = [
    # In software: the x86 instruction for bf16 flushes subnormal numbers to zero.
    "--arith-expand=include-bf16=true",
    "--convert-vector-to-scf", "--convert-scf-to-cf", "--convert-math-to-llvm",
    "--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts",
]


def edge_values(kind):
    width, fraction = FORMATS[kind]
    sign, normal = 1 << (width - 1), 1 << fraction
    infinity = sign - normal
    one = (infinity >> 1) & infinity
    positive = [0, 1, normal - 1, normal, one, infinity - 1, infinity,
                infinity + (normal >> 1), infinity + 1]
    return positive + [sign + value for value in positive]


def pick(rng, kind):
    width, fraction = FORMATS[kind]
    if rng.random() < 0.5:
        return rng.choice(edge_values(kind))
    if rng.random() < 0.3:
        return rng.getrandbits(width)
    # Near 1, where every format has numbers, and often half way between two.
    one = edge_values(kind)[4]
    dropped = rng.randrange(fraction)
    return one + (rng.randrange(-24 << fraction, 15 << fraction) % one >> dropped << dropped)


def make_cases(rng):
    """Yields an op's text, its operand and result types, and its operands."""
    def operand(kind, splat):
        return [pick(rng, kind) for _ in range(1 if splat else COUNT)]

    for splat in (False, True):
        for kind in FORMATS:
            for predicate in PREDICATES:
                left = operand(kind, splat)
                right = [rng.choice([value, pick(rng, kind)]) for value in left]
                yield f"arith.cmpf {predicate}, %a0, %a1 : FROM", kind, "i1", [left, right]
            for name in CLASSES:
                yield f"math.{name} %a0 : FROM", kind, "i1", [operand(kind, splat)]
        for wide, narrow in NARROWINGS * 3:
            yield "arith.truncf %a0 : FROM to TO", wide, narrow, [operand(wide, splat)]
            yield "arith.extf %a0 : FROM to TO", narrow, wide, [operand(narrow, splat)]


def vector(kind):
    return f"vector<{COUNT}x{kind}>"


def write_operand(name, kind, values, hidden):
    """Gives the lines for the module, and those for the function."""
    items = [f"0x{value:X}" for value in values]
    dense = f"dense<{items[0]}>" if len(items) == 1 else f"dense<[{', '.join(items)}]>"
    value, buffer = f"%a{name[-1]}", f"memref<{COUNT}x{kind}>"
    if not hidden:
        return [], [f"{value} = arith.constant {dense} : {vector(kind)}"]
    return [f"memref.global @{name} : {buffer} = {dense}"], [
        f"%{name} = memref.get_global @{name} : {buffer}",
        f"{value} = vector.load %{name}[%zero] : {buffer}, {vector(kind)}",
    ]


def write_printing(kind):
    if kind == "i1":
        return [f"%bits = arith.extui %r : {vector(kind)} to {vector('i8')}",
                f"vector.print %bits : {vector('i8')}"]
    bits = vector(f"i{FORMATS[kind][0]}")
    return [f"%bits = arith.bitcast %r : {vector(kind)} to {bits}",
            f"vector.print %bits : {bits}"]


def write_program(cases, hidden):
    lines = []
    for number, (op, source, result, operands) in enumerate(cases):
        body = ["%zero = arith.constant 0 : index"]
        for position, values in enumerate(operands):
            outside, inside = write_operand(f"g{number}_{position}", source, values, hidden)
            lines += outside
            body += inside
        if hidden and (mask := CLASS_MASKS.get(op.split()[0])):
            op = f'"llvm.intr.is.fpclass"(%a0) <{{bit = {mask} : i32}}> : (FROM) -> TO'
        body.append("%r = " + op.replace("FROM", vector(source)).replace("TO", vector(result)))
        lines += [f"func.func @case{number}() {{", *body, *write_printing(result), "return", "}"]
    calls = [f"call @case{number}() : () -> ()" for number in range(len(cases))]
    return "\n".join([*lines, "func.func @main() {", *calls, "return", "}", ""])


def pipe(command, text):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def run(program, options):
    lowered = pipe([os.path.join(options.tools, "mlir-opt"), *LOWERING], program)
    printed = pipe([os.path.join(options.tools, "mlir-runner"), "-O0",
                    "--entry-point-result=void", f"--shared-libs={options.runtime}"], lowered)
    return [[int(item) for item in re.findall(r"-?\d+", line)] for line in printed.splitlines()]


def is_nan(kind, bits):
    return kind != "i1" and bits % (1 << (FORMATS[kind][0] - 1)) > edge_values(kind)[6]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tensor-lsp", required=True)
    parser.add_argument("--tools", required=True, help="the directory of mlir-runner")
    parser.add_argument("--runtime", required=True, help="libmlir_c_runner_utils")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    cases = list(make_cases(random.Random(options.seed)))
    folded = pipe([options.tensor_lsp, "check", "--fix", "--select=constant-result", "-"],
                  write_program(cases, hidden=False))
    left = re.findall(r"arith\.(?:cmpf|truncf|extf).*|math\..*", folded)
    if left:
        sys.exit(f"{len(left)} ops were not folded, such as {left[0]}")
    expected, actual = run(write_program(cases, hidden=True), options), run(folded, options)
    differences = 0
    for (op, source, result, operands), wanted, got in zip(cases, expected, actual, strict=True):
        for lane, (one, other) in enumerate(zip(wanted, got, strict=True)):
            # The payload of a NaN is up to the target.
            if one != other and not (is_nan(result, one) and is_nan(result, other)):
                inputs = [hex(values[lane % len(values)]) for values in operands]
                print(f"{op}, {source} to {result}, on {inputs}: {other}, not {one}")
                differences += 1
    print(f"{len(cases)} ops, {len(cases) * COUNT} elements, {differences} differences")
    sys.exit(differences != 0)


if __name__ == "__main__":
    main()
