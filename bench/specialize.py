"""Times `specialize` on a large export, beside the refinement passes that jaxlib runs."""

import os
import subprocess
from pathlib import Path
from typing import Callable, Sequence

from symbolic import ROWS, dynamic_export
from table import compare, print_head, print_row, spread, start_comparison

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
    head, rest = text.split("\n", 1)
    return (head.replace(f"%x: {ROWS}", f"%in: {static}")
            + f"\n  %x = stablehlo.convert %in : ({static}) -> {ROWS}\n{rest}")


def run(ours: Sequence[str], directory: Path, repeats: int,
        time_command: Callable[[Sequence[object]], float]) -> None:
    sizes = (2_000, 20_000)
    path = directory / "specialize.mlir"
    command = [*ours, "specialize", path, "--set=b=8", "--set=t=16"]
    samples = []
    for lines in sizes:
        path.write_text(dynamic_export(lines))
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        samples.append([time_command(command) for _ in range(repeats)])
    print_head("Specializing (ms)", "Work", *(f"{lines:,} lines" for lines in sizes))
    print_row("`specialize`", *map(spread, samples))
    if oracles := os.environ.get("TENSOR_LSP_ORACLES"):
        start_comparison("Specializing: command line (ms)", "jaxlib's refinement")
        path.write_text(bind_input(path.read_text()))
        jaxlib = [f"{oracles}/python", "-c", TIME_JAXLIB, str(path)]
        compare(f"{sizes[-1]:,} lines", samples[-1],
                [float(subprocess.check_output(jaxlib)) for _ in range(repeats)], 2)
