"""Unlike large inputs: some written out, and some that mlir-opt's passes make of those."""

import pathlib
import subprocess
from typing import Callable, NamedTuple, Sequence

import generate

from . import later, written


class Shape(NamedTuple):
    write: Callable[[int], str]
    flags: Sequence[str] = ()
    # How many lines the passes make of one, at least.
    growth: float = 1

    def make(self, lines: int, opt: pathlib.Path) -> str:
        text = self.write(int(lines / self.growth) + 20)
        if not self.flags:
            return text
        run = subprocess.run([opt, *self.flags], input=text, text=True, check=True,
                             capture_output=True)
        return run.stderr or run.stdout


def on_functions(passes: str) -> list[str]:
    return [f"--pass-pipeline=builtin.module(func.func({passes}))"]


BUFFERS = ["--one-shot-bufferize=bufferize-function-boundaries"]
LOOPS = [*BUFFERS, "--convert-linalg-to-loops"]
BLOCKS = [*LOOPS, "--convert-scf-to-cf"]

SHAPES = {
    "linalg in one function": Shape(generate.one_function),
    "linalg in many functions": Shape(generate.many_functions),
    "all dynamic": Shape(generate.all_dynamic),
    "small kernels": Shape(generate.small_kernels),
    "TOSA convolutions": Shape(written.tosa_convolutions),
    "TOSA attention": Shape(written.tosa_attention),
    "dynamic batch": Shape(written.dynamic_batch),
    "outlined calls": Shape(written.outlined_calls),
    "branches": Shape(written.branches),
    "cache updates": Shape(written.cache_updates),
    "GPU kernels": Shape(written.gpu_kernels),
    "vector kernels": Shape(written.vector_kernels),
    "linalg from TOSA": Shape(written.tosa_attention, on_functions(
        "tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor"), 2),
    "generic form": Shape(generate.one_function, ["--mlir-print-op-generic"], 1.5),
    "location aliases": Shape(generate.many_functions, ["--mlir-print-debuginfo"], 2),
    "buffers": Shape(generate.many_functions, BUFFERS, 1.2),
    "scf loops": Shape(generate.many_functions, LOOPS, 2.3),
    "affine loops": Shape(generate.many_functions,
                          [*BUFFERS, "--convert-linalg-to-affine-loops"], 2),
    "blocks": Shape(generate.many_functions, BLOCKS, 5),
    "LLVM": Shape(generate.small_kernels, ["--convert-scf-to-cf", "--convert-to-llvm"], 4),
}

# Written after the tuning had begun, to show what it does for other inputs.
LATER_SHAPES = {
    "quantized TOSA": Shape(later.quantized_tosa),
    "unrolled hash": Shape(later.unrolled_hash),
    "while loops": Shape(later.while_loops),
    "stencils": Shape(later.stencils),
    "tiled loops": Shape(later.tiled_loops),
    "packed matmuls": Shape(later.packed_matmuls),
    "globals": Shape(later.globals_and_getters),
    "generalized linalg": Shape(generate.one_function, ["--linalg-generalize-named-ops"], 1.5),
    "pass dump": Shape(generate.many_functions, [
        "--mlir-disable-threading", "--mlir-print-ir-after-all",
        *on_functions("cse,linalg-generalize-named-ops,canonicalize")], 3.8),
    "LLVM from vectors": Shape(written.vector_kernels, [
        "--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"], 3),
}
