"""Builds the text of one random function, and knows the real shape of each of its values."""

import contextlib
import dataclasses
import random

# Each program takes the numbers below this as arguments, where no folder can see them.
OPAQUE_NUMBERS = 9
MAX_RANK = 3


def join(items):
    return ", ".join(map(str, items))


def spell_shape(dims):
    return "".join(f"{'?' if size is None else size}x" for size in dims) + "i32"


def tensor_type(dims):
    return f"tensor<{spell_shape(dims)}>"


def static(index):
    """The size that a type can state for an index, which is a number or a value's name."""
    return index if isinstance(index, int) else None


@dataclasses.dataclass(frozen=True)
class Tensor:
    name: str
    shape: tuple
    dims: tuple

    @property
    def type(self):
        return tensor_type(self.dims)

    @property
    def typed(self):
        return f"{self.name} : {self.type}"

    def __str__(self):
        return self.name


class Program:
    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.lines = []
        self.inputs = []
        self.tensors = []
        self.buffers = []
        self.scalars = ["%x", "%y"]
        self.depth = 0
        self.names = 0

    def chance(self, probability):
        return self.random.random() < probability

    def new_name(self):
        self.names += 1
        return f"%v{self.names}"

    def line(self, text):
        self.lines.append("  " * (self.depth + 1) + text)

    def emit(self, text):
        name = self.new_name()
        self.line(f"{name} = {text}")
        return name

    def define(self, text, shape, dims):
        """Emits an op whose text ends just before its result type."""
        return Tensor(self.emit(f"{text} {tensor_type(dims)}"), tuple(shape), tuple(dims))

    @contextlib.contextmanager
    def region(self):
        outer = self.tensors, self.buffers, self.scalars
        self.tensors, self.buffers, self.scalars = map(list, outer)
        self.depth += 1
        yield
        self.depth -= 1
        self.tensors, self.buffers, self.scalars = outer

    def index(self, number):
        """A value that holds `number`: a constant, an argument or the size of a tensor."""
        sources = [(tensor, axis) for tensor in self.tensors
                   for axis, size in enumerate(tensor.shape) if size == number]
        if sources and self.chance(0.25):
            tensor, axis = self.random.choice(sources)
            return self.emit(f"tensor.dim {tensor}, {self.constant(axis)} : {tensor.type}")
        if 0 <= number < OPAQUE_NUMBERS and self.chance(0.45):
            return f"%n{number}"
        return self.constant(number)

    def constant(self, number, type="index"):
        return self.emit(f"arith.constant {number} : {type}")

    def mixed(self, numbers):
        return [number if self.chance(0.55) else self.index(number) for number in numbers]

    def position(self, shape):
        return join(self.index(self.random.randrange(size)) for size in shape)

    def scalar(self):
        if self.chance(0.3):
            return self.constant(self.random.choice([0, 1, -1, 7]), "i32")
        return self.random.choice(self.scalars[-2:] if self.chance(0.5) else self.scalars)

    def condition(self):
        flag = self.random.choice(["true", "false"])
        return self.emit(f"arith.constant {flag}") if self.chance(0.2) else f"%{flag}"

    def random_shape(self, rank=None):
        rank = rank or self.random.choice([1, 1, 2, 2, 3])
        return tuple(self.random.choice([1, 1, 2, 2, 3, 4]) for _ in range(rank))

    def blur(self, shape):
        return tuple(None if self.chance(0.5) else size for size in shape)

    def cast(self, tensor, dims):
        if tuple(dims) == tensor.dims and self.chance(0.95):
            return tensor
        if self.chance(0.04):
            unranked = self.emit(f"tensor.cast {tensor.typed} to tensor<*xi32>")
            return self.define(f"tensor.cast {unranked} : tensor<*xi32> to", tensor.shape, dims)
        return self.define(f"tensor.cast {tensor.typed} to", tensor.shape, dims)

    def disguise(self, tensor):
        return self.cast(tensor, self.blur(tensor.shape)) if self.chance(0.45) else tensor

    def new_input(self, shape):
        dims = shape if self.chance(0.7) else self.blur(shape)
        self.inputs.append(Tensor(f"%in{len(self.inputs)}", shape, dims))
        return self.inputs[-1]

    def tensor(self, shape=None):
        """Some tensor, most often the latest, and often behind a cast."""
        known = [t for t in self.tensors if shape is None or t.shape == tuple(shape)]
        if not known or self.chance(0.08):
            return self.disguise(self.new_input(tuple(shape or self.random_shape())))
        return self.disguise(known[-1] if self.chance(0.7) else self.random.choice(known))

    def sizes(self, shape, dims):
        return join(self.index(size) for size, dim in zip(shape, dims) if dim is None)

    def empty(self, shape):
        """A tensor whose elements must not be read."""
        dims = self.blur(shape)
        return self.disguise(
            self.define(f"tensor.empty({self.sizes(shape, dims)}) :", shape, dims))

    def destination(self, shape):
        return self.empty(shape) if self.chance(0.6) else self.tensor(shape)

    def window(self, shape, sizes=None):
        """Random offsets, sizes and strides that stay inside `shape`."""
        sizes = sizes or [self.random.randint(1, size) for size in shape]
        strides = [2 if 2 * size - 1 <= whole and self.chance(0.4) else 1
                   for size, whole in zip(sizes, shape)]
        offsets = [self.random.randint(0, whole - (size - 1) * stride - 1)
                   for size, whole, stride in zip(sizes, shape, strides)]
        return offsets, list(sizes), strides

    def show(self, tensor):
        rank = len(tensor.shape)
        shown = self.cast(tensor, (None,) * rank)
        self.line(f"func.call @show{rank}({shown}) : ({shown.type}) -> ()")

    def show_scalar(self, scalar):
        self.line(f"vector.print {scalar} : i32")
