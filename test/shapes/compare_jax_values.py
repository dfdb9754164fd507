"""Runs JAX exports under jaxlib before and after `--fix` and `specialize`.

Run it with a Python that has jax.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

import jax
import numpy as np
from jax._src.interpreters.mlir import make_ir_context, module_to_bytecode
from jax._src.lib import _jax
from jax.extend.backend import get_backend, get_compile_options
from jaxlib.mlir import ir

import compare_jax_sizes
import jax_models

ELEMENTS = {"f32": np.float32, "i32": np.int32, "ui32": np.uint32, "i1": np.bool_}


def get_main_type(text: str) -> ir.FunctionType:
    return ir.SymbolTable(ir.Module.parse(text).operation)["main"].type


def make_static(text: str, shapes: list[list[int]]) -> str:
    """By jaxlib's own refinement."""
    if not shapes:
        return text
    module = ir.Module.parse(text)
    compare_jax_sizes.call_decompositions(module)
    compare_jax_sizes.bind_arguments(module, shapes)
    return str(ir.Module.parse(_jax.mlir.refine_polymorphic_shapes(
        module_to_bytecode(module), enable_shape_assertions=True, validate_static_shapes=True)))


def run(text: str) -> list[np.ndarray]:
    random = np.random.default_rng(1)
    inputs = [(random.uniform(-.3, .3, each.shape) if str(each.element_type) == "f32"
               else random.integers(0, 3, each.shape)).astype(ELEMENTS[str(each.element_type)])
              for each in get_main_type(text).inputs]
    backend = get_backend()
    program = backend.compile_and_load(text, backend.devices(), get_compile_options(1, 1))
    return [np.asarray(result) for result in program.execute(list(map(jax.device_put, inputs)))]


def assert_same(got: list[np.ndarray], expected: list[np.ndarray]) -> None:
    for one, other in zip(got, expected, strict=True):
        # XLA may fuse other ops, and so round in other places.
        np.testing.assert_allclose(one, other, rtol=1e-4, atol=1e-6, strict=True)


def edit(tensor_lsp: str, text: str, *arguments: str) -> str:
    return subprocess.run([tensor_lsp, *arguments, "-"], input=text, text=True, check=True,
                          stdout=subprocess.PIPE).stdout


def compare(tensor_lsp: str, name: str, text: str) -> bool:
    """Whether the fixes change anything."""
    is_dynamic = "shape_assertion" in text
    sizes, shapes = [*compare_jax_sizes.choose_inputs(text)][1] if is_dynamic else ({}, [])
    refined = make_static(text, shapes)
    expected = run(refined)
    if is_dynamic:
        settings = [f"--set={size}={number}" for size, number in sizes.items()]
        at_once, one_by_one = edit(tensor_lsp, text, "specialize", *settings), text
        for setting in settings:
            one_by_one = edit(tensor_lsp, one_by_one, "specialize", setting)
        for static in {at_once, one_by_one}:
            assert not re.search(r"[<x]\?x", static), f"{name} still has a ?"
            assert get_main_type(static) == get_main_type(refined)
            assert_same(run(static), expected)
        print(f"{name}: static, and the same values, for {sizes}")
    fixed = edit(tensor_lsp, text, "check", "--fix", "--select=ALL")
    assert_same(run(make_static(fixed, shapes)), expected)
    before, after = (len(re.findall(r"= \"?stablehlo\.", each)) for each in (text, fixed))
    print(f"{name}: the same values with {after} ops as with {before}", flush=True)
    return fixed != text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tensor-lsp", required=True)
    parser.add_argument("files", nargs="*", type=Path, help="exports, in place of our own")
    options = parser.parse_args()
    models = [(path.name, path.read_text()) for path in options.files] or [*jax_models.export_all()]
    with make_ir_context(), ir.Location.unknown():
        return not any([compare(options.tensor_lsp, name, text) for name, text in models])


if __name__ == "__main__":
    sys.exit(main())
