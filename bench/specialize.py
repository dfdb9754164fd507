"""Times `specialize` on a large export, beside the refinement passes that jaxlib runs."""

import os
import re
import subprocess
from pathlib import Path
from typing import Callable, Sequence

from symbolic import ROWS, dynamic_export
from table import compare, print_head, print_row, spread, start_comparison

EXPORTS = [("transformer", 40), ("transformer", 160), ("convolutions", 300), ("convolutions", 1350)]

# From text to text, as ours is, but without Python's and JAX's own start-up.
TIME_JAXLIB = """
import sys, time
from jax._src.interpreters.mlir import make_ir_context
from jax._src.lib import _jax
from jaxlib.mlir import ir
text, context = open(sys.argv[1], "rb").read(), make_ir_context()
start = time.perf_counter()
refined = _jax.mlir.refine_polymorphic_shapes(text, True, True)
str(ir.Module.parse(refined, context))
print((time.perf_counter() - start) * 1000)
"""


def bind_input(text: str) -> str:
    """The refinement passes start from a static signature."""
    static = "tensor<8x16x64xf32>"
    return re.sub(rf"@main\((%\w+): {re.escape(ROWS)}(.*)",
                  rf"@main(%in: {static}\2\n  \1 = stablehlo.convert %in : ({static}) -> {ROWS}",
                  text, count=1)


def run(ours: Sequence[str], directory: Path, repeats: int,
        time_command: Callable[[Sequence[object]], float]) -> None:
    sizes = (2_000, 20_000)
    path, bound = directory / "specialize.mlir", directory / "bound.mlir"
    command = [*ours, "specialize", path, "--set=b=8", "--set=t=16"]

    def write(text: str) -> None:
        path.write_text(text)
        bound.write_text(bind_input(text))
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    samples = []
    for lines in sizes:
        write(dynamic_export(lines))
        samples.append([time_command(command) for _ in range(repeats)])
    print_head("Specializing (ms)", "Work", *(f"{lines:,} lines" for lines in sizes))
    print_row("`specialize`", *map(spread, samples))
    if not (oracles := os.environ.get("TENSOR_LSP_ORACLES")):
        return
    python = f"{oracles}/python"
    texts = [("Generated layers", dynamic_export(sizes[-1]))]
    for name, layers in EXPORTS:
        texts.append((f"JAX {name}", subprocess.check_output(
            [python, Path(__file__).with_name("jax_export.py"), name, str(layers)], text=True)))
    start_comparison("Specializing: command line (ms)", "jaxlib's refinement")
    for name, text in texts:
        write(text)
        turns = [(time_command(command),
                  float(subprocess.check_output([python, "-c", TIME_JAXLIB, bound])))
                 for _ in range(repeats)]
        compare(f"{name}, {len(text.splitlines()):,} lines", *map(list, zip(*turns)), 2)
