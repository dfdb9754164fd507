"""Each function in OPS adds ops of the linalg dialect to a program, and returns a tensor."""

import tensor_ops
from program import MAX_RANK, Tensor, join


def operands(inputs, output):
    return (f"ins({join(inputs)} : {join(tensor.type for tensor in inputs)}) "
            f"outs({output.typed})")


def named(program, op, inputs, output):
    return program.define(f"linalg.{op} {operands(inputs, output)} ->", output.shape, output.dims)


def fill(program, shape=None, value=None):
    output = program.destination(shape or program.random_shape())
    return program.define(
        f"linalg.fill ins({value or program.scalar()} : i32) outs({output.typed}) ->",
        output.shape, output.dims)


def use_fill(program):
    """Feeds a fill to one of the ops that have a pattern for that."""
    value = program.scalar()
    filled = fill(program, value=value)
    same = value if program.chance(0.8) else program.scalar()
    return program.random.choice([
        lambda: tensor_ops.pad(program, filled, same),
        lambda: tensor_ops.concat(program, filled, lambda shape: fill(program, shape, same)),
        lambda: tensor_ops.reassociate(program, filled),
        lambda: transpose(program, filled),
        lambda: named(program, "copy", [program.tensor(filled.shape)], filled),
        lambda: named(program, "copy", [filled], program.destination(filled.shape)),
    ])()


def insert_pad_into_fill(program):
    value = program.scalar()
    source = program.tensor(program.random_shape(program.random.randint(1, 2)))
    padded = tensor_ops.pad(program, source, value)
    target = fill(program, [2 * size for size in padded.shape], value)
    return tensor_ops.insert_window(
        program, target, program.window(target.shape, padded.shape), padded)


def elementwise(program):
    first = program.tensor()
    op = program.random.choice(["add", "sub", "mul", "max"])
    return named(program, op, [first, program.tensor(first.shape)],
                 program.destination(first.shape))


def matmul(program):
    rows, inner, columns = program.random_shape(3)
    return named(program, "matmul",
                 [program.tensor([rows, inner]), program.tensor([inner, columns])],
                 program.tensor([rows, columns]))


def rearrange(program, op, source, output, attribute):
    """These ops want the same sizes to be static on both sides."""
    name = program.emit(f"linalg.{op} {operands([source], output)} {attribute}")
    return Tensor(name, output.shape, output.dims)


def transpose(program, source=None):
    source = source or program.tensor()
    order = program.random.sample(range(len(source.shape)), len(source.shape))
    output = program.cast(program.destination([source.shape[axis] for axis in order]),
                          [source.dims[axis] for axis in order])
    result = rearrange(program, "transpose", source, output, f"permutation = {order}")
    return transpose(program, result) if program.chance(0.3) else result


def broadcast(program, source=None):
    source = source or program.tensor()
    if len(source.shape) == MAX_RANK:
        return transpose(program, source)
    axis, size = program.random.randint(0, len(source.shape)), program.random.randint(1, 3)
    shape, dims = list(source.shape), list(source.dims)
    shape.insert(axis, size)
    dims.insert(axis, *program.blur([size]))
    output = program.cast(program.destination(shape), dims)
    result = rearrange(program, "broadcast", source, output, f"dimensions = [{axis}]")
    follow = program.random.choice([broadcast, transpose, None])
    return follow(program, result) if follow else result


def generic(program):
    size = program.random.randint(1, 3)
    source, output = program.tensor([size, size]), program.tensor([size, size])
    if program.chance(0.3):
        # Bufferization would not copy a shared destination, though only its diagonal is written.
        loops, maps, output = ["i"], ["(i, i)"] * 2, fill(program, [size, size])
    else:
        loops, maps = ["i", "j"], [program.random.choice(["(i, j)", "(j, i)"]) for _ in range(2)]
    spelt = join(f"affine_map<({join(loops)}) -> {results}>" for results in maps)
    iterators = join(['"parallel"'] * len(loops))
    name = program.emit(f"linalg.generic {{indexing_maps = [{spelt}], "
                        f"iterator_types = [{iterators}]}} {operands([source], output)} {{")
    read, old = program.new_name(), program.new_name()
    program.line(f"^bb0({read}: i32, {old}: i32):")
    with program.region():
        if program.chance(0.4):
            read = program.emit(f"arith.addi {read}, {old} : i32")
        program.line(f"linalg.yield {read if program.chance(0.85) else old} : i32")
    program.line(f"}} -> {output.type}")
    return Tensor(name, output.shape, output.dims)


OPS = [fill, use_fill, use_fill, insert_pad_into_fill, elementwise, elementwise, matmul,
       transpose, broadcast, generic]
