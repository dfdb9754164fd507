"""Links of a chain in vector, tosa, tensor, linalg, memref and bufferization."""

import dataclasses
import math

from chain import INDEX, Type
from program import join


def is_fixed(v, kind):
    return v.type.kind == kind and v.type.shape and not v.type.open


def dims(numbers):
    return join(f"d{i}" for i in numbers)


def combining_kind(c, type):
    if type.is_float:
        return c.pick("add mul minimumf maximumf minnumf maxnumf")
    return c.pick("add add mul minsi maxui and or xor")


def without(shape, axes):
    return [size for i, size in enumerate(shape) if i not in axes]


def vector_or_scalar(type, shape):
    return type.sized(shape, "vector") if shape else type.scalar


def vector_reshape(c, v):
    if not is_fixed(v, "vector") and v.type.kind != "scalar":
        return None
    shape, op = v.type.shape, c.pick("broadcast shape_cast transpose bitcast")
    if op == "broadcast" or not shape:
        grown = [c.pick([1, 2]) if size == 1 else size for size in shape]
        type = v.type.sized(c.shape(1)[:c.chance(0.7) or not shape] + tuple(grown), "vector")
        return c.emit(f"vector.broadcast {v.typed} to {type}", type)
    if op == "transpose":
        order = c.permutation(len(shape))
        type = v.type.sized(shape[i] for i in order)
        return c.emit(f"vector.transpose {v}, {order} : {v.type} to {type}", type)
    type = v.type.sized(c.regroup(shape))
    if op == "bitcast" and v.type.element in ("i32", "f32", "i16"):
        type = v.type.sized([*shape[:-1], shape[-1] * 2]).of("i8" if "16" in str(v.type.scalar)
                                                             else "i16")
        return c.emit(f"vector.bitcast {v.typed} to {type}", type)
    return c.emit(f"vector.shape_cast {v.typed} to {type}", type)


def vector_part(c, v):
    if not is_fixed(v, "vector"):
        return None
    shape, op = v.type.shape, c.pick("extract insert extract_slice insert_slice shuffle from")
    depth = c.random.randint(1, len(shape))
    position = [c.random.randrange(size) for size in shape[:depth]]
    position = join(position if c.runs else c.mixed(position))
    part = vector_or_scalar(v.type, shape[depth:])
    offsets, sizes = c.window(shape)
    if op == "extract":
        return c.emit(f"vector.extract {v}[{position}] : {part} from {v.type}", part)
    if op == "insert":
        return c.emit(f"vector.insert {c.operand(part)}, {v}[{position}] : {part} into {v.type}",
                      v.type)
    if op == "extract_slice":
        type = v.type.sized([*sizes[:depth], *shape[depth:]])
        return c.emit(f"vector.extract_strided_slice {v} {{offsets = {offsets[:depth]}, sizes = "
                      f"{sizes[:depth]}, strides = {[1] * depth}}} : {v.type} to {type}", type)
    if op == "insert_slice":
        part = c.operand(v.type.sized(sizes[-depth:]))
        return c.emit(f"vector.insert_strided_slice {part}, {v} {{offsets = {offsets}, strides = "
                      f"{[1] * depth}}} : {part.type} into {v.type}", v.type)
    if op == "from":
        type = v.type.sized([c.pick([1, 2, 3])])
        lanes = [c.emit(f"vector.extract {v}{[c.random.randrange(size) for size in shape]} : "
                        f"{type.scalar} from {v.type}", type.scalar) for _ in range(*type.shape)]
        return c.emit(f"vector.from_elements {join(lanes)} : {type}", type)
    other = c.operand(v.type)
    if c.chance(0.2):
        type = v.type.sized([*shape[:-1], 2 * shape[-1]])
        return c.emit(f"vector.interleave {v}, {other} : {v.type} -> {type}", type)
    mask = [c.random.randrange(c.runs - 1, 2 * shape[0]) for _ in range(c.pick([1, 2, 4]))]
    return c.emit(f"vector.shuffle {v}, {other} {mask} : {v.type}, {v.type}",
                  v.type.sized([len(mask), *shape[1:]]))


def make_mask(c, type):
    type = type.of("i1")
    sizes = [c.random.randint(1, size) for size in type.shape]
    if c.chance(0.3) and not type.open:
        return c.emit(f"vector.constant_mask {sizes} : {type}", type)
    if c.chance(0.6):
        bounds = join(c.index(size + c.pick([0, 0, 0, -2, 4])) for size in sizes)
        return c.emit(f"vector.create_mask {bounds} : {type}", type)
    return c.operand(type)


def vector_source(c, v):
    if v.type.kind != "vector" or c.values[-1] not in c.arguments:
        return None
    if c.chance(0.7) or len(v.type.shape) > 1:
        return make_mask(c, v.type)
    return c.emit(f"vector.step : {v.type.of('index')}", v.type.of("index"))


def vector_reduce(c, v):
    if not is_fixed(v, "vector") or v.type.element == "index" or (c.runs and not c.is_tame):
        return None
    shape, kind = v.type.shape, combining_kind(c, v.type)
    rank, masked = len(shape), v.type
    axes = sorted(c.random.sample(range(rank), c.random.randint(1, rank)))
    type = vector_or_scalar(v.type, without(shape, axes))
    if rank == 1 and c.chance(0.6):
        start = f", {c.operand(type)}" if c.chance(0.5) else ""
        text = f"vector.reduction <{kind}>, {v}{start} : {v.type} into {type}"
    elif c.chance(0.4):
        maps = [range(rank), range(rank), without(range(rank), axes)]
        maps = join(f"affine_map<({dims(range(rank))}) -> ({dims(kept)})>" for kept in maps)
        loops = join('"reduction"' if i in axes else '"parallel"' for i in range(rank))
        start = c.constant(type, "0.0" if type.is_float else "false" if "i1" == type.element
                           else "0") if c.chance(0.5) else c.operand(type)
        text = (f"vector.contract {{indexing_maps = [{maps}], iterator_types = [{loops}], kind = "
                f"#vector.kind<{'add' if c.runs else kind}>}} {v}, {c.operand(v.type)}, {start} : "
                f"{v.type}, {v.type} into {type}")
    else:
        text = (f"vector.multi_reduction <{kind}>, {v}, {c.operand(type)} {axes} : "
                f"{v.type} to {type}")
    if c.chance(0.25) and not c.runs:
        mask = make_mask(c, masked)
        text = f"vector.mask {mask} {{ {text} }} : {mask.type} -> {type}"
    return c.emit(text, type)


def transfer(c, v):
    """Reads a tensor or a memref, or writes to one."""
    base = v if v.type.kind != "vector" else c.operand(
        v.type.sized([size + c.pick([0, 0, 1]) for size in v.type.shape], c.pick("tensor memref")))
    if not base.type.shape or base.type.element == "i1":
        return None
    shape = base.type.shape
    kept = list(range(len(shape)))[c.random.randrange(len(shape)) * (base is v):]
    kept = c.random.sample(kept, len(kept)) if c.chance(0.3) else kept
    type = v.type if base is not v else v.type.sized(
        [shape[i] + c.pick([0, 0, 0, 1]) for i in kept], "vector")
    starts = [c.pick([0, 0, 0, size - 1] + [-1] * (not c.runs)) for size in shape]
    bounds = join(str(0 <= starts[i] <= shape[i] - size and c.chance(0.7)).lower()
                  for i, size in zip(kept, type.shape))
    place = f"{base}[{join(map(c.index, starts))}]"
    mask = ""
    if c.chance(0.25) and not type.open:
        mask = f", {make_mask(c, type.sized(size for _, size in sorted(zip(kept, type.shape))))}"
    rest = (f"{mask} {{in_bounds = [{bounds}], permutation_map = "
            f"affine_map<({dims(range(len(shape)))}) -> ({dims(kept)})>}}")
    if base is v and c.chance(0.6):
        return c.emit(f"vector.transfer_read {place}, {c.operand(type.scalar)}{rest} : "
                      f"{base.type}, {type}", type)
    text = (f"vector.transfer_write {c.operand(type) if base is v else v}, {place}{rest} : "
            f"{type}, {base.type}")
    if base.type.kind == "tensor":
        return c.emit(text, base.type)
    c.lines.append(text)
    return base


def masked_access(c, v):
    if v.type.kind != "memref" or len(v.type.shape) != 1 or v.type.element == "i1":
        return None
    type = v.type.sized(v.type.shape, "vector")
    place, mask, other = f"{v}[{c.index(0)}]", make_mask(c, type), c.operand(type)
    op, types = c.pick("maskedload expandload gather maskedstore compressstore scatter"), [v.type]
    if op in ("gather", "scatter"):
        lanes = c.permutation(*type.shape) if c.chance(0.5) else list(range(*type.shape))
        types.append(type.of("i32"))
        place += f" [{c.emit(f'arith.constant dense<{lanes}> : {types[-1]}', types[-1])}]"
    text = f"vector.{op} {place}, {mask}, {other} : {join([*types, mask.type, type])}"
    if "load" in op or op == "gather":
        return c.emit(f"{text} into {type}", type)
    c.lines.append(text)
    return v


def tosa_constant(c, type, number=None):
    return c.emit(f'"tosa.const"() <{{values = {c.literal(type, number)}}}> : () -> {type}', type)


def tosa_shape(c, numbers):
    type = Type(f"!tosa.shape<{len(numbers)}>")
    return c.emit(f"tosa.const_shape {{values = dense<{list(numbers)}> : "
                  f"tensor<{len(numbers)}xindex>}} : () -> {type}", type)


def tosa(c, op, operands, type, attributes=""):
    return c.emit(f"tosa.{op} {join(operands)} {{{attributes}}} : "
                  f"({join(operand.type for operand in operands)}) -> {type}", type)


def fits_tosa(v):
    return v.type.kind == "tensor" and v.type.shape and v.type.element in (
        "i1", "i8", "i16", "i32", "f16", "f32")


def tosa_elementwise(c, v):
    if not fits_tosa(v):
        return None
    type, zero = v.type, "0.0" if v.type.is_float else "0"
    other = c.operand(type.sized([1 if c.chance(0.2) else size for size in type.shape]))
    both = c.random.sample([v, other], 2)
    mode = f"nan_mode = {c.pick('PROPAGATE IGNORE')}" * type.is_float
    op = c.pick("cast select logical_and logical_or logical_xor logical_not"
                if type.element == "i1" else
                "cast cast select add sub mul maximum minimum equal greater greater_equal abs "
                "negate clamp clamp " + ("reciprocal exp log floor ceil" if type.is_float else
                                         "bitwise_and bitwise_xor bitwise_not clz intdiv "
                                         "logical_left_shift arithmetic_right_shift"))
    if op == "cast":
        return tosa(c, op, [v], type.of(c.pick("i1 i8 i16 i32 f32" + " f16" * (not c.runs))))
    if op == "select":
        return tosa(c, op, [c.operand(type.of("i1")), *both], type)
    if op == "mul":
        shift = str(c.pick([0, 0, 1, 7]) * (type.element == "i32"))
        return tosa(c, op, [*both, tosa_constant(c, Type("i8", "tensor", (1,)), shift)],
                    type if type.is_float else type.of("i32"))
    if op == "negate":
        points = [tosa_constant(c, type.sized([1]), None if type.element == "i8" else zero)
                  for _ in range(2)]
        return tosa(c, op, [v, *points], type)
    if op == "clamp":
        low, high = (c.literal(type.scalar) for _ in range(2))
        return tosa(c, op, [v], type, join([f"min_val = {low}, max_val = {high}",
                                            *[mode] * type.is_float]))
    if op in "abs reciprocal exp log floor ceil bitwise_not clz logical_not".split():
        return tosa(c, op, [v], type)
    attributes = {"maximum": mode, "minimum": mode,
                  "arithmetic_right_shift": f"round = {c.pick('true false')}"}.get(op, "")
    return tosa(c, op, both, type.of("i1") if op[:5] in ("equal", "great") else type, attributes)


def tosa_layout(c, v):
    if not fits_tosa(v):
        return None
    shape, type = list(v.type.shape), v.type
    axis = c.random.randrange(len(shape))
    along = f"axis = {axis} : i32"
    op = c.pick("reshape transpose reverse slice slice tile concat pad reduce argmax")
    if op == "reshape":
        shape = c.regroup(shape)
        return tosa(c, op, [v, tosa_shape(c, shape)], type.sized(shape))
    if op == "transpose":
        order = c.permutation(len(shape))
        return tosa(c, op, [v], type.sized(shape[i] for i in order),
                    f"perms = array<i32: {join(order)}>")
    if op == "slice":
        offsets, sizes = c.window(shape)
        return tosa(c, op, [v, tosa_shape(c, offsets), tosa_shape(c, sizes)], type.sized(sizes))
    if op == "tile":
        times = [c.pick([1, 1, 2]) for _ in shape]
        return tosa(c, op, [v, tosa_shape(c, times)], type.sized(map(math.prod, zip(shape, times))))
    if op == "pad":
        amounts = [c.pick([0, 0, 1]) for _ in shape * 2]
        return tosa(c, op, [v, tosa_shape(c, amounts), c.operand(type.sized([1]))], type.sized(
            size + sum(amounts[2 * i:2 * i + 2]) for i, size in enumerate(shape)))
    if op == "concat":
        shape[axis] *= 2
        return tosa(c, op, c.random.sample([v, c.operand(type)], 2), type.sized(shape), along)
    if op == "reverse" or (c.runs and not c.is_tame):
        return tosa(c, "reverse", [v], type, along)
    if op == "argmax" and type.element != "i1":
        return tosa(c, op, [v], type.sized(without(shape, [axis])).of("i32"), along)
    shape[axis] = 1
    return tosa(c, "reduce_" + c.pick("all any" if type.element == "i1" else "sum product max min"),
                [v], type.sized(shape), along)


def hide(c, type):
    return dataclasses.replace(
        type, open=frozenset(i for i in range(len(type.shape)) if c.chance(0.4)))


def destination(c, type):
    if c.chance(0.5):
        return c.operand(type)
    return c.emit(f"tensor.empty({join(c.index(type.shape[i]) for i in sorted(type.open))}) : "
                  f"{type}", type)


def tensor(c, v):
    if v.type.kind == "scalar":
        type = v.type.sized(c.shape(), "tensor")
        if c.chance(0.5):
            return c.emit(f"tensor.splat {v} : {type}", type)
        return c.emit(f"linalg.fill ins({v.typed}) outs({destination(c, type).typed}) -> {type}",
                      type)
    if v.type.kind != "tensor" or not v.type.shape:
        return None
    shape, type = list(v.type.shape), v.type
    op = c.pick("cast extract insert dim extract_slice insert_slice pad concat collapse expand")
    offsets, sizes = c.window(shape)
    place = f"[{join(c.mixed(offsets))}] {sizes} [{join(c.mixed([1] * len(shape)))}]"
    axis = c.random.randrange(len(shape))
    if op == "cast":
        type = hide(c, type)
        return c.emit(f"tensor.cast {v.typed} to {type}", type)
    if op == "extract":
        return c.emit(f"tensor.extract {v}[{c.position(shape)}] : {type}", type.scalar)
    if op == "insert":
        return c.emit(f"tensor.insert {c.operand(type.scalar)} into {v}[{c.position(shape)}] : "
                      f"{type}", type)
    if op == "dim":
        return c.emit(f"tensor.dim {v}, {c.index(axis)} : {type}", INDEX)
    if op == "extract_slice":
        part = type.sized(size for size in sizes if size > 1 or c.chance(0.6))
        return c.emit(f"tensor.extract_slice {v}{place} : {type} to {part}", part)
    if op == "insert_slice":
        part = c.operand(type.sized(sizes))
        return c.emit(f"tensor.insert_slice {part} into {v}{place} : {part.type} into {type}", type)
    if op == "pad":
        low, high = ([c.pick([0, 0, 1]) for _ in shape] for _ in range(2))
        type = dataclasses.replace(type, shape=tuple(map(sum, zip(low, shape, high))))
        arguments = join(f"{c.new_name()}: index" for _ in shape)
        return c.emit(f"tensor.pad {v} low{low} high{high} {{ ^bb0({arguments}): tensor.yield "
                      f"{c.operand(type.scalar).typed} }} : {v.type} to {type}", type)
    if op == "concat":
        shape[axis] *= 2
        type = dataclasses.replace(type, shape=tuple(shape))
        return c.emit(f"tensor.concat dim({axis}) {v}, {c.operand(v.type)} : "
                      f"({v.type}, {v.type}) -> {type}", type)
    return regroup(c, v, op == "collapse", axis)


def regroup(c, v, collapses, axis):
    shape, kind = list(v.type.shape), v.type.kind
    if v.type.open or (collapses and axis == len(shape) - 1):
        return None
    groups = [[i + (i > axis)] for i in range(len(shape) - collapses)]
    groups[axis].append(axis + 1)
    if collapses:
        shape[axis:axis + 2] = [shape[axis] * shape[axis + 1]]
        return c.emit(f"{kind}.collapse_shape {v} {groups} : {v.type} into {v.type.sized(shape)}",
                      v.type.sized(shape))
    factor = c.pick(size for size in range(1, shape[axis] + 1) if shape[axis] % size == 0)
    shape[axis:axis + 1] = [factor, shape[axis] // factor]
    return c.emit(f"{kind}.expand_shape {v} {groups} output_shape {shape} : {v.type} into "
                  f"{v.type.sized(shape)}", v.type.sized(shape))


def linalg(c, v):
    if not is_fixed(v, "tensor"):
        return None
    shape, op = v.type.shape, c.pick("transpose broadcast pack pack")
    order = c.permutation(len(shape))
    if op == "transpose":
        out = destination(c, v.type.sized(shape[i] for i in order))
        return c.emit(f"linalg.transpose ins({v.typed}) outs({out.typed}) permutation = {order}",
                      out.type)
    if op == "broadcast":
        axis = c.random.randint(0, len(shape))
        out = destination(c, v.type.sized([*shape[:axis], c.pick([1, 2]), *shape[axis:]]))
        return c.emit(f"linalg.broadcast ins({v.typed}) outs({out.typed}) dimensions = [{axis}]",
                      out.type)
    tiled = c.permutation(len(shape))[:c.pick([1, 2])]
    tiles = [c.pick([1, 2, 2, 3]) for _ in tiled]
    outer = [-(-size // dict(zip(tiled, tiles)).get(i, 1)) for i, size in enumerate(shape)]
    out = destination(c, v.type.sized([outer[i] for i in order] + tiles))
    is_whole = math.prod(out.type.shape) == math.prod(shape) and c.chance(0.7)
    padding = "" if is_whole else f"padding_value({c.operand(v.type.scalar).typed})"
    tiling = f"outer_dims_perm = {order} inner_dims_pos = {tiled} inner_tiles = {tiles}"
    packed = c.emit(f"linalg.pack {v} {padding} {tiling} into {out} : {v.type} -> {out.type}",
                    out.type)
    if c.chance(0.5):
        return packed
    return c.emit(f"linalg.unpack {packed} {tiling} into {destination(c, v.type)} : "
                  f"{out.type} -> {v.type}", v.type)


def memref(c, v):
    if is_fixed(v, "tensor") and not c.runs:
        type = v.type.sized(v.type.shape, "memref")
        return c.emit(f"bufferization.to_buffer {v} read_only : {v.type} to {type}", type)
    if v.type.kind != "memref":
        return None
    shape, type = v.type.shape, v.type
    op = c.pick("cast load store dim copy subview collapse expand" + " to_tensor" * (not c.runs))
    if op == "cast":
        type = hide(c, type)
        return c.emit(f"memref.cast {v.typed} to {type}", type)
    if op == "load":
        return c.emit(f"memref.load {v}[{c.position(shape)}] : {type}", type.scalar)
    if op == "dim":
        return c.emit(f"memref.dim {v}, {c.index(c.random.randrange(len(shape)))} : {type}", INDEX)
    if op == "to_tensor":
        type = dataclasses.replace(type, kind="tensor")
        return c.emit(f"bufferization.to_tensor {v.typed} to {type}", type)
    if op == "subview":
        offsets, sizes = c.window(shape)
        part = f"{str(type.sized(sizes))[:-1]}, strided<[{join('?' * len(shape))}], offset: ?>>"
        view = c.emit(f"memref.subview {v}[{join(map(c.index, offsets))}] {sizes} "
                      f"[{join(c.index(1) for _ in shape)}] : {type} to {part}", None)
        return c.emit(f"memref.load {view}[{c.position(sizes)}] : {part}", type.scalar)
    if op in ("collapse", "expand"):
        return regroup(c, v, op == "collapse", c.random.randrange(len(shape)))
    c.lines.append(f"memref.copy {c.operand(type)}, {v} : {type} to {type}" if op == "copy" else
                   f"memref.store {c.operand(type.scalar)}, {v}[{c.position(shape)}] : {type}")
    return v


VECTOR = [vector_reshape, vector_reshape, vector_part, vector_part, vector_source, vector_reduce]
TOSA = [tosa_elementwise, tosa_elementwise, tosa_layout]
