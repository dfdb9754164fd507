"""Each function in OPS adds ops of the tensor dialect to a program, and may return a tensor."""

import math

from program import MAX_RANK, Tensor, join, spell_shape, static, tensor_type


def spell_window(program, window):
    """The three bracketed lists of a slice, and the sizes in the second."""
    lists = [program.mixed(numbers) for numbers in window]
    return " ".join(f"[{join(indices)}]" for indices in lists), lists[1]


def keep_axes(program, sizes, numbers):
    """Drops all unit axes or none: lowering crashes if it has to guess which."""
    kept = [axis for axis, size in enumerate(sizes) if size != 1]
    is_plain = kept and sizes.count(1) == numbers.count(1)
    return kept if is_plain and program.chance(0.6) else range(len(sizes))


def constant(program):
    shape = program.random_shape(1)
    values = [program.random.randint(-3, 9) for _ in range(shape[0])]
    elements = values[0] if program.chance(0.5) else f"[{join(values)}]"
    return program.define(f"arith.constant dense<{elements}> :", shape, shape)


def splat(program):
    shape = program.random_shape()
    dims = program.blur(shape)
    sizes = program.sizes(shape, dims)
    return program.define(
        f"tensor.splat {program.scalar()}{f'[{sizes}]' if sizes else ''} :", shape, dims)


def from_elements(program):
    shape = program.random_shape(program.random.randint(1, 2))
    elements = join(program.scalar() for _ in range(math.prod(shape)))
    return program.define(f"tensor.from_elements {elements} :", shape, shape)


def generate(program):
    shape = program.random_shape()
    dims = program.blur(shape)
    indices = [program.new_name() for _ in shape]
    name = program.emit(f"tensor.generate {program.sizes(shape, dims)} {{")
    program.line(f"^bb0({join(f'{index}: index' for index in indices)}):")
    with program.region():
        value = program.emit(f"arith.index_cast {program.random.choice(indices)} : index to i32")
        if program.buffers:
            buffer = program.random.choice(program.buffers)
            position = program.position(buffer.shape)
            value = program.emit(f"memref.load {buffer}[{position}] : {buffer.type}")
        total = program.emit(f"arith.addi {value}, {program.scalar()} : i32")
        program.line(f"tensor.yield {total} : i32")
    program.line(f"}} : {tensor_type(dims)}")
    return Tensor(name, shape, dims)


def extract(program):
    source = program.tensor()
    element = program.emit(
        f"tensor.extract {source}[{program.position(source.shape)}] : {source.type}")
    program.scalars.append(element)
    program.show_scalar(element)


def insert(program):
    target = program.tensor()
    return program.define(
        f"tensor.insert {program.scalar()} into {target}[{program.position(target.shape)}] :",
        target.shape, target.dims)


def extract_slice(program, source=None, window=None):
    source = source or program.tensor()
    window = window or program.window(source.shape)
    text, sizes = spell_window(program, window)
    axes = keep_axes(program, sizes, window[1])
    return program.define(f"tensor.extract_slice {source}{text} : {source.type} to",
                          [window[1][axis] for axis in axes],
                          [static(sizes[axis]) for axis in axes])


def insert_window(program, target, window, tile=None):
    text, sizes = spell_window(program, window)
    axes = range(len(sizes)) if tile else keep_axes(program, sizes, window[1])
    tile = program.cast(tile or program.tensor([window[1][axis] for axis in axes]),
                        [static(sizes[axis]) for axis in axes])
    return program.define(f"tensor.insert_slice {tile} into {target}{text} : {tile.type} into",
                          target.shape, target.dims)


def insert_slice(program):
    target = program.tensor()
    window = program.window(target.shape)
    result = insert_window(program, target, window)
    if program.chance(0.2):
        return insert_window(program, result, window)
    return extract_slice(program, result, window) if program.chance(0.2) else result


def pad(program, source=None, value=None):
    source = source or program.tensor()
    low, high = ([program.random.choice([0, 0, 1, 2]) for _ in source.shape] for _ in range(2))
    shape = tuple(map(sum, zip(low, source.shape, high)))
    low, high = program.mixed(low), program.mixed(high)
    dims = tuple(size if None not in (static(a), dim, static(b)) else None
                 for size, a, dim, b in zip(shape, low, source.dims, high))
    value = value or program.scalar()
    name = program.emit(f"tensor.pad {source} low[{join(low)}] high[{join(high)}] {{")
    program.line(f"^bb0({join(f'{program.new_name()}: index' for _ in shape)}):")
    program.line(f"  tensor.yield {value} : i32")
    program.line(f"}} : {source.type} to {tensor_type(dims)}")
    return Tensor(name, shape, dims)


def pad_twice(program):
    value = program.scalar()
    inner = pad(program, extract_slice(program), value)
    return pad(program, extract_slice(program, inner) if program.chance(0.5) else inner, value)


def concat(program, first=None, make_second=None):
    first = first or program.tensor()
    axis = program.random.randrange(len(first.shape))
    other = list(first.shape)
    other[axis] = program.random.randint(1, 3)
    second = (make_second or program.tensor)(other)
    shape = list(first.shape)
    shape[axis] += other[axis]
    return program.define(
        f"tensor.concat dim({axis}) {first}, {second} : ({first.type}, {second.type}) ->",
        shape, program.blur(shape))


def merge_axes(program, shape, dims):
    """The groups, shape and type's sizes for collapsing two neighbouring axes."""
    at = program.random.randrange(len(shape) - 1)
    groups = [[axis, axis + 1] if axis == at else [axis]
              for axis in range(len(shape)) if axis != at + 1]
    merged = [math.prod(shape[axis] for axis in group) for group in groups]
    return groups, merged, [None if any(dims[axis] is None for axis in group) else size
                            for group, size in zip(groups, merged)]


def split_axis(program, shape, dims):
    """The text, shape and type's sizes for expanding one axis into two."""
    at = program.random.randrange(len(shape))
    factor = program.random.choice([n for n in range(1, shape[at] + 1) if shape[at] % n == 0])
    pair = [factor, shape[at] // factor]
    # Lowering cannot handle two unknown sizes in a group.
    unknown = None if dims[at] else program.random.randrange(2)
    shape = [*shape[:at], *pair, *shape[at + 1:]]
    dims = [*dims[:at], *(None if i == unknown else pair[i] for i in (0, 1)), *dims[at + 1:]]
    groups = [[axis, axis + 1] if axis == at else [axis]
              for axis in range(len(shape)) if axis != at + 1]
    sizes = [dim or program.index(size) for size, dim in zip(shape, dims)]
    return f"{groups} output_shape [{join(sizes)}]", shape, dims


def reassociate(program, source=None):
    source = source or program.tensor()
    rank = len(source.shape)
    if rank == MAX_RANK or (rank > 1 and program.chance(0.5)):
        name, (text, shape, dims) = "collapse", merge_axes(program, source.shape, source.dims)
    else:
        name, (text, shape, dims) = "expand", split_axis(program, source.shape, source.dims)
    result = program.define(
        f"tensor.{name}_shape {source} {text} : {source.type} into", shape, dims)
    return reassociate(program, program.disguise(result)) if program.chance(0.4) else result


def reshape(program):
    source = program.tensor()
    shape = program.random.choice([source.shape, source.shape[::-1], (math.prod(source.shape),)])
    sizes = join(program.index(size) for size in shape)
    shape_type = f"tensor<{len(shape)}xindex>"
    listed = program.emit(f"tensor.from_elements {sizes} : {shape_type}")
    return program.define(f"tensor.reshape {source}({listed}) : ({source.type}, {shape_type}) ->",
                          shape, program.blur(shape))


def select(program):
    first = program.tensor()
    second = program.cast(program.tensor(first.shape), first.dims)
    return program.define(
        f"arith.select {program.condition()}, {first}, {second} :", first.shape, first.dims)


def transfer(program):
    """Reads a vector and writes it elsewhere or back. Bufferization mishandles masked writes."""
    size = program.random.randint(2, 4)
    source = program.tensor([size])
    target = source if program.chance(0.4) else program.tensor([size])
    vector, start = f"vector<{spell_shape([size])}>", program.constant(0)
    lanes = program.index(program.random.randint(0, size))
    mask = program.emit(f"vector.create_mask {lanes} : vector<{size}xi1>")
    read_mask = f", {mask}" if program.chance(0.5) else ""
    read = program.emit(f"vector.transfer_read {source}[{start}], {program.scalar()}{read_mask}"
                        f" : {source.type}, {vector}")
    return program.define(
        f"vector.transfer_write {read}, {target}[{start}] : {vector},",
        target.shape, target.dims)


OPS = [constant, splat, from_elements, generate, extract, extract, insert, extract_slice,
       extract_slice, insert_slice, insert_slice, pad, pad_twice, concat, reassociate,
       reassociate, reshape, select, transfer]
