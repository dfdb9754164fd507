#!/usr/bin/env python3
"""Prints a runnable module of random programs, one for each seed given."""

import math
import sys

import linalg_ops
import memref_ops
import scalar_ops
import scf_ops
import tensor_ops
from program import MAX_RANK, OPAQUE_NUMBERS, Program, join, tensor_type

PLAIN_OPS = tensor_ops.OPS + linalg_ops.OPS + memref_ops.OPS + scalar_ops.OPS
MAX_ELEMENTS = 200


def add_op(program):
    if program.depth < 2 and program.chance(0.14):
        result = program.random.choice(scf_ops.OPS)(program, fill_region)
    else:
        result = program.random.choice(PLAIN_OPS)(program)
    if result and math.prod(result.shape) <= MAX_ELEMENTS:
        program.tensors.append(result)


def fill_region(program):
    for _ in range(program.random.randint(0, 2)):
        add_op(program)


def build(seed):
    program = Program(seed)
    for _ in range(program.random.randint(2, 5)):
        add_op(program)
    if program.buffers:
        program.show(memref_ops.to_tensor(program, program.buffers[-1]))
    for tensor in program.tensors[:-1]:
        if program.chance(0.3):
            program.show(tensor)
    for tensor in program.tensors[-1:]:
        program.show(program.disguise(tensor))
    return program


def spell_input(program, tensor):
    """A constant of distinct elements, written as raw bytes because that needs no nesting."""
    first = program.random.randrange(1000)
    data = b"".join((first + i).to_bytes(4, "little") for i in range(math.prod(tensor.shape)))
    whole = tensor_type(tensor.shape)
    return (f'  {tensor}_data = arith.constant dense<"0x{data.hex()}"> : {whole}\n'
            f"  {tensor} = tensor.cast {tensor}_data : {whole} to {tensor.type}\n")


def spell_program(program):
    """The program, and a caller that holds its inputs where it cannot see them."""
    scalars = [(f"%n{n}", "index", f"{n} : index") for n in range(OPAQUE_NUMBERS)]
    scalars += [("%true", "i1", "true"), ("%false", "i1", "false")]
    scalars += [(name, "i32", f"{program.random.randint(-99999, 99999)} : i32")
                for name in ("%x", "%y")]
    body = "\n".join(program.lines)
    scalars = [scalar for scalar in scalars if scalar[0] in body]
    names = [name for name, _, _ in scalars] + [tensor.name for tensor in program.inputs]
    types = [type for _, type, _ in scalars] + [tensor.type for tensor in program.inputs]
    seed = program.seed
    return (f"func.func @program{seed}({join(map(': '.join, zip(names, types)))}) {{\n"
            f"{body}\n  return\n}}\nfunc.func @run{seed}() {{\n"
            + "".join(f"  {name} = arith.constant {value}\n" for name, _, value in scalars)
            + "".join(spell_input(program, tensor) for tensor in program.inputs)
            + f'  vector.print str "seed {seed}\\n"\n'
            f"  call @program{seed}({join(names)}) : ({join(types)}) -> ()\n  return\n}}\n")


def spell_show(rank):
    """A function that prints the sizes and elements of a tensor."""
    type, axes = tensor_type([None] * rank), range(rank)
    lines = [f"%c{n} = arith.constant {n} : index" for n in range(MAX_RANK)]
    for axis in axes:
        lines += [f"%size{axis} = tensor.dim %shown, %c{axis} : {type}",
                  f"vector.print %size{axis} : index"]
    lines += [f"scf.for %i{axis} = %c0 to %size{axis} step %c1 {{" for axis in axes]
    lines += [f"%element = tensor.extract %shown[{join(f'%i{axis}' for axis in axes)}] : {type}",
              "vector.print %element : i32", *"}" * rank, "return"]
    return f"func.func @show{rank}(%shown: {type}) {{\n  " + "\n  ".join(lines) + "\n}\n"


def spell_module(seeds):
    calls = "".join(f"  call @run{seed}() : () -> ()\n" for seed in seeds)
    return ("".join(spell_show(rank) for rank in range(1, MAX_RANK + 1))
            + "".join(spell_program(build(seed)) for seed in seeds)
            + f"func.func @main() {{\n{calls}  return\n}}\n")


if __name__ == "__main__":
    print(spell_module([int(seed) for seed in sys.argv[1:]]), end="")
