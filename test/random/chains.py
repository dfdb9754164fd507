#!/usr/bin/env python3
"""Prints the chain of ops for each seed given; with --runs, as a program that prints its result."""

import dataclasses
import math
import sys

import chain_scalars as scalars
import chain_shaped as shaped
from chain import Chain, Type
from program import join

MAX_ELEMENTS = 100
# What a chain starts from, and the links that it is made of.
FAMILIES = [
    ("scalar", None, scalars.ELEMENTWISE),
    ("scalar", None, scalars.ELEMENTWISE + scalars.CONTROL * 4),
    ("scalar", "index", [scalars.index] * 4 + [scalars.convert]),
    ("scalar", "index", [scalars.affine] * 4 + scalars.CONTROL),
    ("scalar", "complex<f32>", [scalars.complex_number]),
    ("vector", None, shaped.VECTOR),
    ("vector", None, shaped.VECTOR + scalars.ELEMENTWISE),
    ("tensor", None, [shaped.transfer]),
    ("tensor", None, shaped.TOSA),
    ("tensor", None, shaped.TOSA),
    ("tensor", None, [shaped.tensor, shaped.tensor, shaped.linalg]),
    ("memref", None, [shaped.memref, shaped.memref, shaped.transfer, shaped.masked_access]),
]


def build(seed, runs):
    c = Chain(seed, runs)
    kind, element, links = c.pick(FAMILIES)
    c.is_tame = runs and c.chance(0.4)
    type = Type(element or c.element(), kind, c.shape() if kind != "scalar" else ())
    if links is shaped.TOSA:
        type = type.of(c.pick("i1 i8 i16 i32 i32 f32 f32"))
    if kind != "scalar" and not runs and c.chance(0.15):
        type = dataclasses.replace(type, open=frozenset([len(type.shape) - 1]))
    value, link, length = c.operand(type), None, c.pick([2, 3])
    for _ in range(30):
        link = link if link and c.chance(0.3) else c.pick(links)
        result = link(c, value)
        if result and math.prod(result.type.shape) <= MAX_ELEMENTS:
            c.values.append(value := result)
            if not (length := length - 1):
                break
    return c, value


def spell_function(seed, c, result):
    arguments = join(f"{value}: {value.type}" for value in c.arguments)
    body = "".join(f"  {line}\n" for line in c.lines)
    return (f"func.func @chain{seed}({arguments}) -> {result.type} {{\n"
            f"{body}  return {result.typed}\n}}\n")


def show(c, value):
    """Prints each element alone, since a vector of i1 has no agreed layout in memory."""
    type = value.type
    if type.element.startswith("complex"):
        for part in ("re", "im"):
            show(c, c.emit(f"complex.{part} {value.typed}", Type(type.element[8:-1])))
    elif type.kind in ("scalar", "vector"):
        c.lines.append(f"vector.print {value.typed}")
    else:
        counters = [c.new_name() for _ in type.shape]
        c.lines += [f"affine.for {i} = 0 to {size} {{" for i, size in zip(counters, type.shape)]
        op = "tensor.extract" if type.kind == "tensor" else "memref.load"
        show(c, c.emit(f"{op} {value}[{join(counters)}] : {type}", type.scalar))
        c.lines += "}" * len(counters)


def give(c, type, given, constant):
    value = c.emit(constant, given)
    if type.kind == "memref":
        buffer = c.emit(f"memref.alloc() : {type.sized(type.shape)}", type.sized(type.shape))
        c.lines.append(f"bufferization.materialize_in_destination {value} in writable {buffer} : "
                       f"({given}, {buffer.type}) -> ()")
        value = buffer
    return c.emit(f"{type.kind}.cast {value.typed} to {type}", type) if type.open else value


def spell_chain(seed):
    return spell_function(seed, *build(seed, runs=False))


def spell_program(seed):
    """The chain, and a function @run<seed> that gives it inputs where it cannot see them."""
    c, result = build(seed, runs=True)
    if result.type.kind == "memref" and result.type.open:
        # Bufferization would make the result static, and not tell the caller.
        fixed = result.type.sized(result.type.shape)
        result = c.emit(f"memref.cast {result.typed} to {fixed}", fixed)
    text = spell_function(seed, c, result)
    c.lines = [f'vector.print str "seed {seed}\\n"']
    given = [give(c, value.type, *constant) for value, constant in c.arguments.items()]
    show(c, c.emit(f"func.call @chain{seed}({join(given)}) : "
                   f"({join(value.type for value in given)}) -> {result.type}", result.type))
    body = "".join(f"  {line}\n" for line in c.lines)
    return f"{text}func.func @run{seed}() {{\n{body}  return\n}}\n"


def spell_module(seeds):
    calls = "".join(f"  call @run{seed}() : () -> ()\n" for seed in seeds)
    return "".join(map(spell_program, seeds)) + f"func.func @main() {{\n{calls}  return\n}}\n"


if __name__ == "__main__":
    chosen = [int(seed) for seed in sys.argv[1:] if seed != "--runs"]
    print(spell_module(chosen) if "--runs" in sys.argv
          else "// -----\n".join(map(spell_chain, chosen)), end="")
