"""Builds one short chain of ops, each of which uses the result of the one before."""

import dataclasses
import math
import random
import struct

from program import join

WIDTHS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64}
FLOATS = {"f32": "f", "f64": "d", "f16": "e"}
# No lowering takes these as they are, so only the hunt has them.
RARE_FLOATS = ["bf16", "f8E5M2", "f8E4M3FN"]
FAST_MATH = ["nnan", "ninf", "nsz", "reassoc", "contract", "fast"]


@dataclasses.dataclass(frozen=True)
class Type:
    element: str
    kind: str = "scalar"
    shape: tuple = ()
    # The dimensions that are dynamic, or in a vector scalable.
    open: frozenset = frozenset()

    def __str__(self):
        if self.kind == "scalar":
            return self.element
        hidden = "[{}]" if self.kind == "vector" else "?"
        dims = "".join((hidden if i in self.open else "{}").format(size) + "x"
                       for i, size in enumerate(self.shape))
        return f"{self.kind}<{dims}{self.element}>"

    def of(self, element):
        return dataclasses.replace(self, element=element)

    def sized(self, shape, kind=None):
        return Type(self.element, kind or self.kind, tuple(shape))

    @property
    def scalar(self):
        return Type(self.element)

    @property
    def is_float(self):
        return self.element[0] in "fb"

    @property
    def is_integer(self):
        return self.element in WIDTHS


INDEX, BOOL = Type("index"), Type("i1")


@dataclasses.dataclass(frozen=True)
class Value:
    name: str
    type: Type

    def __str__(self):
        return self.name

    @property
    def typed(self):
        return f"{self.name} : {self.type}"


def nest(shape, make):
    return f"[{join(nest(shape[1:], make) for _ in range(shape[0]))}]" if shape else make()


class Chain:
    """With `runs`, operands are arguments, and the chain is one that MLIR can lower."""

    def __init__(self, seed, runs):
        self.random = random.Random(seed)
        self.runs = runs
        self.lines, self.values = [], []
        # Each argument, with the constant that a caller gives it.
        self.arguments = {}
        # Small whole numbers, on which the order of a sum does not matter.
        self.is_tame = False
        self.names = 0

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, choices):
        return self.random.choice(choices.split() if isinstance(choices, str) else list(choices))

    def new_name(self):
        self.names += 1
        return f"%v{self.names}"

    def emit(self, text, type, results=1):
        """Gives one of the op's results."""
        name = self.new_name()
        self.lines.append(f"{name}{f':{results}' * (results > 1)} = {text}")
        return Value(f"{name}#{self.random.randrange(results)}" if results > 1 else name, type)

    def number(self, element):
        if element.startswith("complex"):
            return f"({self.number(element[8:-1])}, {self.number(element[8:-1])})"
        if element == "i1":
            return self.pick("true false")
        if self.is_tame or self.chance(0.2):
            return str(self.random.randint(1, 5)) + ".0" * (element not in WIDTHS)
        if element in WIDTHS:
            top = 2 ** (WIDTHS[element] - 1)
            return str(self.pick([0, 0, 1, 1, -1, -1, 2, -2, 7, 100, -100, WIDTHS[element] - 1,
                                  top - 1, -top, 1 - top, top // 2]))
        if element in FLOATS and self.chance(0.3):
            special = self.pick([math.inf, -math.inf, math.nan])
            return "0x" + struct.pack(">" + FLOATS[element], special).hex()
        return self.pick("0.0 0.0 -0.0 1.0 1.0 -1.0 0.5 -1.5 2.5 0.1 300.0")

    def literal(self, type, number=None):
        if type.kind == "scalar":
            number = number or self.number(type.element)
            return number if type.element == "i1" else f"{number} : {type}"
        if number or type.open or self.chance(0.1 if self.runs else 0.6):
            return f"dense<{number or self.number(type.element)}> : {type}"
        return f"dense<{nest(type.shape, lambda: self.number(type.element))}> : {type}"

    def spell_constant(self, type, number=None):
        if not type.element.startswith("complex"):
            return f"arith.constant {self.literal(type, number)}"
        part = Type(type.element[8:-1])
        return f"complex.constant [{self.literal(part)}, {self.literal(part)}] : {type}"

    def constant(self, type, number=None):
        return self.emit(self.spell_constant(type, number), type)

    def argument(self, type, number=None):
        value = Value(self.new_name(), type)
        given = type.sized(type.shape, "tensor" if type.kind == "memref" else None)
        self.arguments[value] = (given, self.spell_constant(given, number))
        return value

    def operand(self, type):
        known = [value for value in self.values if value.type == type]
        if known and self.chance(0.35):
            return self.random.choice(known)
        can_spell = type.kind != "memref" and not (type.kind == "tensor" and type.open)
        if can_spell and not self.runs and self.chance(0.6):
            self.values.append(self.constant(type))
        else:
            self.values.append(self.argument(type))
        return self.values[-1]

    def index(self, number):
        make = self.constant if self.chance(0.2 if self.runs else 0.7) else self.argument
        return make(INDEX, str(number))

    def mixed(self, numbers):
        return [number if self.chance(0.6) else self.index(number) for number in numbers]

    def position(self, shape):
        return join(self.index(self.random.randrange(size)) for size in shape)

    def fast_math(self):
        if not self.chance(0.15):
            return ""
        return f"fastmath<{self.pick(FAST_MATH[:2] if self.runs else FAST_MATH)}>"

    def shape(self, rank=None):
        return tuple(self.pick([1, 1, 2, 2, 3, 4]) for _ in range(rank or self.pick([1, 2, 2, 3])))

    def element(self):
        if self.chance(0.6):
            return self.pick("i1 i8 i8 i16 i32 i32 i64 index")
        return self.pick(["f32", "f32", "f64"] + ([] if self.runs else ["f16"] + RARE_FLOATS))

    def window(self, shape):
        """Offsets and sizes inside `shape`."""
        sizes = [self.random.randint(1, size) for size in shape]
        return [self.random.randint(0, whole - size) for whole, size in zip(shape, sizes)], sizes

    def regroup(self, shape):
        """Another shape with as many elements."""
        sizes = [1] * self.pick([1, 2, 3])
        for size in shape:
            sizes[self.random.randrange(len(sizes))] *= size
        return tuple(sizes)

    def permutation(self, rank):
        return self.random.sample(range(rank), rank)
