"""Large files in the style of exporters and kernel generators. Each takes a number of lines."""

import random
from typing import Callable

from generate import tensor


class Body:
    """The statements of one function, with numbered results."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, text: str) -> str:
        name = f"%{len(self.lines)}"
        self.put(f"{name} = {text}")
        return name

    def put(self, text: str) -> None:
        self.lines += ["  " + line for line in text.split("\n")]

    def write(self, arguments: str, result: str, type_: str, name: str = "@main") -> str:
        return "\n".join([f"func.func {name}({arguments}) -> {type_} {{", *self.lines,
                          f"  return {result} : {type_}", "}\n"])


def repeat(write: Callable[[int], str], lines: int) -> str:
    """As many numbered pieces as fill the lines."""
    pieces: list[str] = []
    while lines > 0:
        pieces.append(write(len(pieces)))
        lines -= pieces[-1].count("\n")
    return "".join(pieces)


class Tosa(Body):
    def __init__(self, seed: int) -> None:
        super().__init__()
        self.rng = random.Random(seed)

    def const(self, *sizes: int) -> str:
        value = f"dense<{self.rng.uniform(-2, 2):.6e}> : {tensor(*sizes)}"
        return self.add(f'"tosa.const"() <{{values = {value}}}> : () -> {tensor(*sizes)}')

    def zero(self, element: str = "f32") -> tuple[str, str]:
        type_, value = f"tensor<1x{element}>", "0.0" if element == "f32" else "0"
        return self.add(f'"tosa.const"() <{{values = dense<{value}> : {type_}}}> '
                        f": () -> {type_}"), type_

    def op(self, name: str, operands: list[tuple[str, str]], type_: str, attributes: str = ""
           ) -> tuple[str, str]:
        names, types = (", ".join(part) for part in zip(*operands))
        return self.add(f"tosa.{name} {names}{attributes} : ({types}) -> {type_}"), type_

    def reshape(self, value: tuple[str, str], *sizes: int) -> tuple[str, str]:
        type_ = f"!tosa.shape<{len(sizes)}>"
        shape = self.add(f"tosa.const_shape {{values = dense<{list(sizes)}> : "
                         f"tensor<{len(sizes)}xindex>}} : () -> {type_}")
        return self.op("reshape", [value, (shape, type_)], tensor(*sizes))


def tosa_convolutions(lines: int) -> str:
    """A residual network, as TensorFlow Lite's converter gives it."""
    body, channels = Tosa(4), 16
    value = first = "%input", tensor(1, 14, 14, channels)
    while len(body.lines) < lines:
        inputs, channels = channels, body.rng.choice([channels, channels, 8, 16, 24, 32, 64])
        type_, sizes = tensor(1, 14, 14, channels), (channels, 3, 3, inputs)
        out = body.op("conv2d", [value, (body.const(*sizes), tensor(*sizes)),
                                 (body.const(channels), tensor(channels)), body.zero(),
                                 body.zero()], type_,
                      " {acc_type = f32, dilation = array<i64: 1, 1>, "
                      "pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}")
        if inputs == channels:
            out = body.op("add", [out, value], type_)
        value = body.op("clamp", [out], type_, " {max_val = 6.0 : f32, min_val = 0.0 : f32}")
    return body.write(": ".join(first), *value)


def tosa_attention(lines: int) -> str:
    """A transformer from PyTorch, in which reshapes follow one another."""
    body = Tosa(5)
    value = first = "%input", tensor(40, 64)
    while len(body.lines) < lines:
        batch = body.reshape(value, 1, 40, 64)
        weights = body.const(1, 64, 64), tensor(1, 64, 64)
        out = body.op("matmul", [batch, weights, body.zero(), body.zero()], batch[1])
        heads = body.reshape(body.reshape(out, 40, 64), 40, 4, 16)
        heads = body.op("transpose", [heads], tensor(4, 40, 16), " {perms = array<i32: 1, 0, 2>}")
        powers = body.op("exp", [heads], heads[1])
        total = body.op("reduce_sum", [powers], tensor(4, 40, 1), " {axis = 2 : i32}")
        total = body.op("reciprocal", [total], total[1])
        out = body.op("mul", [powers, total, body.zero("i8")], heads[1])
        out = body.op("transpose", [out], tensor(40, 4, 16), " {perms = array<i32: 1, 0, 2>}")
        value = body.op("add", [body.reshape(out, 40, 64), value], first[1])
    return body.write(": ".join(first), *value)


def dynamic_batch(lines: int) -> str:
    """torch-mlir's linalg, with its assertions and casts."""
    body, rng, columns, value = Body(), random.Random(6), 64, "%input"
    while len(body.lines) < lines:
        before, inner, columns = tensor("?", columns), columns, rng.randrange(8, 257)
        after, weights_type = tensor("?", columns), tensor(inner, columns)
        zero, index = body.add("arith.constant 0.0 : f32"), body.add("arith.constant 0 : index")
        weights = body.add(f"arith.constant dense<{rng.uniform(-2, 2):.6e}> : {weights_type}")
        rows = body.add(f"tensor.dim {value}, {index} : {before}")
        number = body.add(f"arith.index_cast {rows} : index to i64")
        same = body.add(f"arith.cmpi eq, {number}, %batch : i64")
        body.put(f'cf.assert {same}, "mismatching contracting dimension"')
        out = body.add(f"tensor.empty({rows}) : {after}")
        out = body.add(f"linalg.fill ins({zero} : f32) outs({out} : {after}) -> {after}")
        out = body.add(f"linalg.matmul ins({value}, {weights} : {before}, {weights_type}) "
                       f"outs({out} : {after}) -> {after}")
        value = body.add(f"tensor.cast {out} : {after} to {after}")
    return body.write(f"%input: {tensor('?', 64)}, %batch: i64", value, tensor("?", columns))


def outlined_calls(lines: int) -> str:
    """One function that calls a private one for each layer."""
    body, rng, callees, value, fixed = Body(), random.Random(7), [], "%input", tensor(8, 32)
    for number in range(lines // 8):
        type_ = rng.choice([fixed, fixed, tensor("?", 32)])
        callee = Body()
        out = callee.add(f"{rng.choice(['math.exp', 'math.tanh'])} %x : {type_}")
        out = callee.add(f"arith.mulf {out}, %x : {type_}")
        callees.append(callee.write(f"%x: {type_}", out, type_, f"private @layer_{number}"))
        value = body.add(f"tensor.cast {value} : {fixed} to {type_}")
        value = body.add(f"call @layer_{number}({value}) : ({type_}) -> {type_}")
        value = body.add(f"tensor.cast {value} : {type_} to {fixed}")
    return body.write(f"%input: {fixed}", value, fixed) + "".join(callees)


def branches(lines: int) -> str:
    """Guards around scalar code, of which some are decided."""
    body, rng, value = Body(), random.Random(8), "%x"
    while len(body.lines) < lines:
        limit = body.add(f"arith.constant {rng.randrange(1000)} : i32")
        tested = limit if rng.random() < 0.2 else value
        condition = body.add(f"arith.cmpi slt, {tested}, {limit} : i32")
        value = body.add(f"""scf.if {condition} -> (i32) {{
  %loaded = memref.load %table[%i] : memref<?xi32>
  %sum = arith.addi {value}, %loaded : i32
  scf.yield %sum : i32
}} else {{
  memref.store {value}, %table[%i] : memref<?xi32>
  scf.yield {limit} : i32
}}""")
    return body.write("%x: i32, %table: memref<?xi32>, %i: index", value, "i32")


def cache_updates(lines: int) -> str:
    """A decoder's steps, unrolled: each writes a slice of one cache."""
    body, rng, cache, value = Body(), random.Random(9), tensor("?", 64), "%cache"
    while len(body.lines) < lines:
        rows = rng.randrange(1, 9)
        part = tensor(rows, 64)
        at = body.add(f"arith.constant {rng.randrange(500)} : index")
        to = body.add(f"arith.addi %position, {at} : index")
        old = body.add(f"tensor.extract_slice {value}[{at}, 0] [{rows}, 64] [1, 1] "
                       f": {cache} to {part}")
        new = body.add(f"math.tanh {old} : {part}")
        value = body.add(f"tensor.insert_slice {new} into {value}[{to}, 0] [{rows}, 64] [1, 1] "
                         f": {part} into {cache}")
    return body.write(f"%cache: {cache}, %position: index", value, cache)


def gpu_kernels(lines: int) -> str:
    rng = random.Random(10)

    def write(number: int) -> str:
        buffer = f"memref<{rng.randrange(1, 999) * 32}xf32>"
        return f"""\
gpu.module @module_{number} {{
  gpu.func @kernel(%a: {buffer}, %b: {buffer}, %count: index) kernel {{
    %block = gpu.block_id x
    %width = gpu.block_dim x
    %thread = gpu.thread_id x
    %c1 = arith.constant 1 : index
    %first = arith.muli %block, %width : index
    %step = arith.muli %thread, %c1 : index
    %i = arith.addi %first, %step : index
    %inside = arith.cmpi ult, %i, %count : index
    scf.if %inside {{
      %x = memref.load %a[%i] : {buffer}
      %y = math.exp %x : f32
      memref.store %y, %b[%i] : {buffer}
    }}
    gpu.return
  }}
}}
"""

    return repeat(write, lines)


def vector_kernels(lines: int) -> str:
    """Register tiles of matmuls, unrolled into outer products."""
    rng = random.Random(11)

    def write(number: int) -> str:
        body, width = Body(), rng.choice([4, 8, 16])
        row, buffer = f"vector<{width}xf32>", f"memref<{rng.randrange(16, 99)}x{width}xf32>"
        zero, pad = body.add("arith.constant 0 : index"), body.add("arith.constant 0.0 : f32")
        total = "%sum"
        for step in range(16):
            index = body.add(f"arith.constant {step} : index")
            left, right = (body.add(f"vector.transfer_read {source}[{index}, {zero}], {pad} "
                                    f": {buffer}, {row}") for source in ("%a", "%b"))
            lane = body.add(f"vector.extract {left}[{step % width}] : f32 from {row}")
            lanes = body.add(f"vector.broadcast {lane} : f32 to {row}")
            total = body.add(f"vector.fma {lanes}, {right}, {total} : {row}")
        return body.write(f"%a: {buffer}, %b: {buffer}, %sum: {row}", total, row, f"@tile_{number}")

    return repeat(write, lines)
