"""A StableHLO function like those that JAX exports, and the rows that time it."""

import os
import pathlib
import random
import subprocess
from typing import Callable, Sequence

import generate
from editing import BREAK, Session
from generate import tensor
from table import compare, start_comparison

LINES = 100_000
ACTIVATIONS = ["tanh", "exponential", "logistic", "sqrt", "negate", "abs"]
# Python's and JAX's own start-up is no part of jaxlib's time.
TIME_JAXLIB = """
import sys, time
from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir
text, context = open(sys.argv[1]).read(), make_ir_context()
start = time.perf_counter()
module = ir.Module.parse(text, context)
print((time.perf_counter() - start) * 1000)
"""


class Model:
    """Each layer reads the one before it, and has sizes and constants of its own."""

    def __init__(self) -> None:
        self.rng = random.Random(1)
        self.lines: list[str] = []
        self.value, self.rows, self.columns = "%input", 32, 128

    @property
    def type(self) -> str:
        return tensor(self.rows, self.columns)

    def add(self, text: str) -> str:
        self.lines.append(f"  %{len(self.lines)} = stablehlo.{text}")
        return f"%{len(self.lines) - 1}"

    def constant(self, *sizes: int) -> str:
        return self.add(f"constant dense<{self.rng.uniform(-2, 2):.6e}> : {scalar_or(*sizes)}")

    def apply(self, op: str, value: str, dims: Sequence[int], *sizes: int) -> None:
        spread = self.add(f"broadcast_in_dim {value}, dims = {list(dims)} : "
                          f"({scalar_or(*sizes)}) -> {self.type}")
        self.value = self.add(f"{op} {self.value}, {spread} : {self.type}")

    def dense(self) -> None:
        before, columns = self.type, self.rng.randrange(8, 513)
        weights, weights_type = self.constant(self.columns, columns), tensor(self.columns, columns)
        self.columns = columns
        self.value = self.add(f"dot_general {self.value}, {weights}, contracting_dims = [1] x [0], "
                              f"precision = [DEFAULT, DEFAULT] : ({before}, {weights_type}) -> "
                              f"{self.type}")
        self.apply("add", self.constant(columns), [1], columns)
        self.value = self.add(f"{self.rng.choice(ACTIVATIONS)} {self.value} : {self.type}")
        self.apply("multiply", self.constant(), [])

    def normalize(self) -> None:
        total = self.add(f"reduce({self.value} init: {self.constant()}) applies stablehlo.add "
                         f"across dimensions = [1] : ({self.type}, tensor<f32>) -> "
                         f"{tensor(self.rows)}")
        self.apply("divide", total, [0], self.rows)

    def resize(self) -> None:
        before = self.type
        if self.rng.randrange(200) < self.rows:
            self.rows = self.rng.randrange(1, self.rows + 1)
            self.value = self.add(f"slice {self.value} [0:{self.rows}, 0:{self.columns}] : "
                                  f"({before}) -> {self.type}")
        else:
            self.rows *= 2
            self.value = self.add(f"concatenate {self.value}, {self.value}, dim = 0 : "
                                  f"({before}, {before}) -> {self.type}")

    def write(self, lines: int) -> str:
        header = f"func.func @main(%input: {self.type})"
        while len(self.lines) < lines:
            self.dense()
            self.normalize()
            if self.rng.random() < 0.2:
                self.resize()
        return "\n".join([f"{header} -> {self.type} {{", *self.lines,
                          f"  return {self.value} : {self.type}", "}\n"])


def scalar_or(*sizes: int) -> str:
    return tensor(*sizes) if sizes else "tensor<f32>"


def run(ours: Sequence[str], directory: pathlib.Path, repeats: int,
        time_command: Callable[[Sequence[object]], float]) -> None:
    text = Model().write(LINES)
    start_comparison("StableHLO: keystroke to errors (ms)", "linalg", "StableHLO")
    samples = []
    for each in (text, generate.one_function(LINES)):
        with Session(ours, each) as session:
            samples.append(session.keystrokes(BREAK, 4 * repeats))
    compare(f"{LINES:,} lines, one function", *samples, 1)

    if oracles := os.environ.get("TENSOR_LSP_ORACLES"):
        start_comparison("StableHLO: command line (ms)", "jaxlib's parse and verify")
        path = directory / "stablehlo.mlir"
        path.write_text(text)
        jaxlib = [f"{oracles}/python", "-c", TIME_JAXLIB, str(path)]
        turns = [(time_command([*ours, "check", path]), float(subprocess.check_output(jaxlib)))
                 for _ in range(repeats)]
        compare(f"`check`, {LINES:,} lines, one function", *zip(*turns), 2)
