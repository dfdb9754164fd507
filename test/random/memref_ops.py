"""Each function in OPS adds ops on buffers to a program, and may return a tensor."""

import dataclasses
import math

import tensor_ops
from program import MAX_RANK, join, spell_shape, static


@dataclasses.dataclass(frozen=True)
class Buffer:
    name: str
    shape: tuple
    dims: tuple
    # The strides and then the offset, as they are and as the type has them (None if it is plain).
    layout: tuple
    typed_layout: tuple = None

    @property
    def type(self):
        if self.typed_layout is None:
            return f"memref<{spell_shape(self.dims)}>"
        *strides, offset = ("?" if number is None else number for number in self.typed_layout)
        return f"memref<{spell_shape(self.dims)}, strided<[{join(strides)}], offset: {offset}>>"

    @property
    def known_layout(self):
        return self.typed_layout or plain_layout(self.dims)

    def __str__(self):
        return self.name


def product(numbers):
    return None if None in numbers else math.prod(numbers)


def plain_layout(sizes):
    return (*(product(sizes[axis + 1:]) for axis in range(len(sizes))), 0)


def define(program, text, *fields):
    buffer = Buffer("", *(field and tuple(field) for field in fields))
    return dataclasses.replace(buffer, name=program.emit(f"{text} {buffer.type}"))


def allocate(program, shape):
    dims = program.blur(shape)
    return define(program, f"memref.alloc({program.sizes(shape, dims)}) :",
                  shape, dims, plain_layout(shape))


def cast(program, buffer):
    is_plain = buffer.layout == plain_layout(buffer.shape) and program.chance(0.6)
    return define(program, f"memref.cast {buffer} : {buffer.type} to", buffer.shape,
                  program.blur(buffer.shape), buffer.layout,
                  None if is_plain else program.blur(buffer.layout))


def from_tensor(program, shape=None):
    source = program.tensor(shape)
    buffer = allocate(program, source.shape)
    program.line(f"bufferization.materialize_in_destination {source} in writable {buffer}"
                 f" : ({source.type}, {buffer.type}) -> ()")
    program.buffers.append(buffer)


def pick(program):
    if not program.buffers:
        from_tensor(program)
    buffer = program.buffers[-1] if program.chance(0.6) else program.random.choice(program.buffers)
    while program.chance(0.45):
        buffer = cast(program, buffer)
    return buffer


def view_layout(layout, offsets, strides):
    """The layout of a subview, of which any number may be unknown."""
    skips = [0 if offset == 0 or stride == 0 else product([offset, stride])
             for offset, stride in zip(offsets, layout)]
    start = None if None in [*skips, layout[-1]] else sum(skips) + layout[-1]
    return (*(product(pair) for pair in zip(strides, layout)), start)


def subview(program):
    source = pick(program)
    window = program.window(source.shape)
    offsets, sizes, strides = (program.mixed(numbers) for numbers in window)
    typed = view_layout(source.known_layout, map(static, offsets), map(static, strides))
    program.buffers.append(define(
        program, f"memref.subview {source}[{join(offsets)}] [{join(sizes)}] [{join(strides)}]"
        f" : {source.type} to", window[1], [static(size) for size in sizes],
        view_layout(source.layout, window[0], window[2]), typed))


def reassociate(program):
    source = pick(program)
    if source.typed_layout:
        return
    rank = len(source.shape)
    collapses = rank == MAX_RANK or (rank > 1 and program.chance(0.5))
    plan = tensor_ops.merge_axes if collapses else tensor_ops.split_axis
    text, shape, dims = plan(program, source.shape, source.dims)
    program.buffers.append(define(
        program, f"memref.{'collapse' if collapses else 'expand'}_shape {source} {text}"
        f" : {source.type} into", shape, dims, plain_layout(shape)))


def reinterpret(program):
    source = pick(program)
    if source.typed_layout:
        return
    window = program.window([math.prod(source.shape)])
    (offset,), (size,), (stride,) = (program.mixed(numbers) for numbers in window)
    program.buffers.append(define(
        program, f"memref.reinterpret_cast {source} to offset: [{offset}], sizes: [{size}], "
        f"strides: [{stride}] : {source.type} to", window[1], [static(size)],
        [*window[2], *window[0]], [static(stride), static(offset)]))


def load(program):
    source = pick(program)
    element = program.emit(
        f"memref.load {source}[{program.position(source.shape)}] : {source.type}")
    program.scalars.append(element)
    program.show_scalar(element)


def store(program):
    target = pick(program)
    if program.chance(0.3):
        program.line(f"linalg.fill ins({program.scalar()} : i32) outs({target} : {target.type})")
    else:
        program.line(f"memref.store {program.scalar()}, {target}[{program.position(target.shape)}]"
                     f" : {target.type}")


def measure(program):
    source = pick(program)
    axis = program.constant(program.random.randrange(len(source.shape)))
    program.line(
        f"vector.print {program.emit(f'memref.dim {source}, {axis} : {source.type}')} : index")


def to_tensor(program, source=None):
    source = source or pick(program)
    copy = allocate(program, source.shape)
    program.line(f"linalg.copy ins({source} : {source.type}) outs({copy} : {copy.type})")
    return program.define(f"bufferization.to_tensor {copy} restrict : {copy.type} to",
                          copy.shape, copy.dims)


OPS = [from_tensor, subview, subview, reassociate, reinterpret, load, store, store, measure,
       to_tensor]
