"""More large files in the style of real tools. Each takes a number of lines."""

import random

from generate import tensor

from .written import Body, Tosa, repeat


def quantized_tosa(lines: int) -> str:
    """Eight-bit layers, each with a rescale."""
    body = Tosa(12)
    value = first = "%input", "tensor<1x8x8x16xi8>"
    wide = "tensor<1x8x8x16xi32>"

    def const(shape: str, element: str, low: int, high: int) -> tuple[str, str]:
        type_ = f"tensor<{shape}x{element}>"
        return body.add(f'"tosa.const"() <{{values = dense<{body.rng.randrange(low, high)}> : '
                        f"{type_}}}> : () -> {type_}"), type_

    while len(body.lines) < lines:
        out = body.op("conv2d", [value, const("16x1x1x16", "i8", -127, 128),
                                 const("16", "i32", -9999, 9999), const("1", "i8", -128, 128),
                                 body.zero("i8")], wide,
                      " {acc_type = i32, dilation = array<i64: 1, 1>, "
                      "pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}")
        out = body.op("rescale", [out, const("1", "i32", 1 << 30, 1 << 31),
                                  const("1", "i8", 30, 45), const("1", "i32", 0, 1),
                                  const("1", "i8", -128, 128)], first[1],
                      " {input_unsigned = false, output_unsigned = false, per_channel = false, "
                      "rounding_mode = DOUBLE_ROUND, scale32 = true}")
        value = body.op("clamp", [out], first[1], " {max_val = 127 : i8, min_val = -128 : i8}")
    return body.write(": ".join(first), *value)


def unrolled_hash(lines: int) -> str:
    """Integer arithmetic on constants that are all different."""
    body, rng, value = Body(), random.Random(13), "%state"
    while len(body.lines) < lines:
        key, offset = (body.add(f"arith.constant {rng.randrange(1 << 31)} : i32") for _ in "ab")
        shift = body.add(f"arith.constant {rng.randrange(32)} : i32")
        mixed = body.add(f"arith.addi {body.add(f'arith.addi {value}, {key} : i32')}, "
                         f"{offset} : i32")
        moved = body.add(f"arith.shrui {mixed}, {shift} : i32")
        value = body.add(f"arith.muli {body.add(f'arith.xori {mixed}, {moved} : i32')}, "
                         f"{key} : i32")
    return body.write("%state: i32", value, "i32")


def while_loops(lines: int) -> str:
    """What a C front end makes of searches through arrays."""
    rng = random.Random(14)
    return repeat(lambda number: f"""\
func.func @search_{number}(%data: memref<?xi32>, %wanted: i32) -> i32 {{
  %c0 = arith.constant 0 : i32
  %step = arith.constant {rng.randrange(1, 9)} : i32
  %limit = arith.constant {rng.randrange(9, 999)} : i32
  %found:2 = scf.while (%i = %c0, %unused = %wanted) : (i32, i32) -> (i32, i32) {{
    %index = arith.index_cast %i : i32 to index
    %item = memref.load %data[%index] : memref<?xi32>
    %differs = arith.cmpi ne, %item, %wanted : i32
    %inside = arith.cmpi slt, %i, %limit : i32
    %goes_on = arith.andi %differs, %inside : i1
    scf.condition(%goes_on) %i, %item : i32, i32
  }} do {{
  ^bb0(%i: i32, %item: i32):
    %next = arith.addi %i, %step : i32
    scf.yield %next, %item : i32, i32
  }}
  return %found#0 : i32
}}
""", lines)


def stencils(lines: int) -> str:
    """Affine loops whose indices go through affine.apply."""
    rng = random.Random(15)

    def write(number: int) -> str:
        size, reach = rng.randrange(16, 999), rng.randrange(1, 4)
        grid = f"memref<{size}x{size}xf64>"
        return f"""\
func.func @smooth_{number}(%from: {grid}, %to: {grid}) {{
  affine.for %i = {reach} to {size - reach} {{
    affine.for %j = {reach} to {size - reach} {{
      %up = affine.apply affine_map<(d0) -> (d0 - {reach})>(%i)
      %right = affine.apply affine_map<(d0) -> (d0 + {reach})>(%j)
      %a = affine.load %from[%up, %j] : {grid}
      %b = affine.load %from[%i, %right] : {grid}
      %sum = arith.addf %a, %b : f64
      affine.store %sum, %to[%i, %j] : {grid}
    }}
  }}
  return
}}
"""

    return repeat(write, lines)


def tiled_loops(lines: int) -> str:
    """Layers after tiling. Some tiles divide the size, and some cover it."""
    body, rng, value, whole = Body(), random.Random(16), "%input", tensor(96, 64)
    part = tensor("?", 64)
    while len(body.lines) < lines:
        tile = rng.choice([8, 16, 20, 32, 40, 128])
        zero, size, step = (body.add(f"arith.constant {n} : index") for n in (0, 96, tile))
        value = body.add(f"""\
scf.for %i = {zero} to {size} step {step} iter_args(%out = {value}) -> ({whole}) {{
  %rows = affine.min affine_map<(d0) -> (-d0 + 96, {tile})>(%i)
  %from = tensor.extract_slice {value}[%i, 0] [%rows, 64] [1, 1] : {whole} to {part}
  %to = tensor.extract_slice %out[%i, 0] [%rows, 64] [1, 1] : {whole} to {part}
  %tile = linalg.{rng.choice(["exp", "tanh", "abs"])} ins(%from : {part}) \
outs(%to : {part}) -> {part}
  %next = tensor.insert_slice %tile into %out[%i, 0] [%rows, 64] [1, 1] : {part} into {whole}
  scf.yield %next : {whole}
}}""")
    return body.write(f"%input: {whole}", value, whole)


def packed_matmuls(lines: int) -> str:
    """Data tiling: each matmul stands between a pack and an unpack."""
    body, rng, value, columns = Body(), random.Random(17), "%input", 8
    tiles = "inner_dims_pos = [0, 1] inner_tiles = [8, 8]"
    zero = body.add("arith.constant 0.0 : f32")
    while len(body.lines) < lines:
        inner, columns = columns, rng.randrange(1, 33)
        left, right, out = tensor(4, inner, 8, 8), tensor(columns, inner, 8, 8), tensor(
            4, columns, 8, 8)
        before, after = tensor(32, 8 * inner), tensor(32, 8 * columns)
        packed = body.add(f"linalg.pack {value} {tiles} into "
                          f"{body.add(f'tensor.empty() : {left}')} : {before} -> {left}")
        weights = body.add(f"arith.constant dense<{rng.uniform(-2, 2):.6e}> : {right}")
        total = body.add(f"linalg.fill ins({zero} : f32) outs("
                         f"{body.add(f'tensor.empty() : {out}')} : {out}) -> {out}")
        total = body.add(f"linalg.mmt4d ins({packed}, {weights} : {left}, {right}) "
                         f"outs({total} : {out}) -> {out}")
        value = body.add(f"linalg.unpack {total} {tiles} into "
                         f"{body.add(f'tensor.empty() : {after}')} : {out} -> {after}")
    return body.write(f"%input: {tensor(32, 64)}", value, tensor(32, 8 * columns))


def globals_and_getters(lines: int) -> str:
    """A model's parameters, each with a function that reads it."""
    rng = random.Random(18)

    def write(number: int) -> str:
        type_ = tensor(rng.randrange(1, 999), rng.randrange(1, 999))
        return f"""\
ml_program.global private mutable @parameter_{number}(dense<{rng.random():.6e}> : {type_}) : {type_}
func.func @get_{number}() -> {type_} {{
  %value = ml_program.global_load @parameter_{number} : {type_}
  return %value : {type_}
}}
"""

    return repeat(write, lines)
