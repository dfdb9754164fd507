"""Compares the formulas for JAX exports with the types that jaxlib refines them to.

Each value with a `?` is handed to a probe, which refinement keeps. The arguments then get three
sets of numbers. Run it with a Python that has jax.
"""

import argparse
import re
import sys
from pathlib import Path
from typing import Iterator

from jax._src.interpreters.mlir import make_ir_context, module_to_bytecode
from jax._src.lib import _jax
from jaxlib.mlir import ir

import formulas
import jax_models

# The first set is as small as it may be, and no two names have one number in the others.
NUMBERS = [[1, 1, 1, 1], [3, 2, 5, 7], [6, 13, 4, 9]]


def walk(op: ir.Operation) -> Iterator[ir.Operation]:
    yield op
    for region in op.regions:
        for block in region:
            for inner in list(block):
                yield from walk(inner.operation)


def is_dynamic(value: ir.Value) -> bool:
    return "?" in str(value.type)


def add_probes(module: ir.Module) -> None:
    ops = list(walk(module.operation))
    names = ir.AsmState(module.operation)
    probes = []
    for op in ops:
        after = [(result, ir.InsertionPoint.after(op)) for result in op.results]
        inside = [(argument, ir.InsertionPoint.at_block_begin(block))
                  for region in op.regions for block in region for argument in block.arguments]
        probes += [(value, f"{op.location.start_line} {value.get_name(names)}", point)
                   for value, point in after + inside if is_dynamic(value)]
    for value, place, point in probes:
        ir.Operation.create("stablehlo.custom_call", operands=[value], ip=point, attributes={
            "call_target_name": ir.StringAttr.get("probe"),
            "has_side_effect": ir.BoolAttr.get(True),
            "place": ir.StringAttr.get(place)})


def call_decompositions(module: ir.Module) -> None:
    """Refinement follows calls only."""
    for op in list(walk(module.operation)):
        if op.name == "stablehlo.composite":
            call = ir.Operation.create(
                "func.call", [result.type for result in op.results], list(op.operands),
                {"callee": op.attributes["decomposition"]}, ip=ir.InsertionPoint(op))
            for old, new in zip(op.results, call.results):
                old.replace_all_uses_with(new)
            op.erase()


def bind_arguments(module: ir.Module, shapes: list[list[int]]) -> None:
    main = ir.SymbolTable(module.operation)["main"]
    entry = main.regions[0].blocks[0]
    for argument, shape in zip(filter(is_dynamic, list(entry.arguments)), shapes, strict=True):
        loose = ir.Operation.create("stablehlo.convert", [argument.type], [argument],
                                    ip=ir.InsertionPoint.at_block_begin(entry))
        argument.replace_all_uses_except(loose.result, loose)
        argument.set_type(ir.RankedTensorType.get(shape, argument.type.element_type))
    main.attributes["function_type"] = ir.TypeAttr.get(
        ir.FunctionType.get(list(entry.arguments.types), main.type.results))


def refine(text: str, shapes: list[list[int]]) -> formulas.Shapes:
    module = ir.Module.parse(text)
    add_probes(module)
    call_decompositions(module)
    bind_arguments(module, shapes)
    refined = ir.Module.parse(_jax.mlir.refine_polymorphic_shapes(
        module_to_bytecode(module), enable_shape_assertions=True, validate_static_shapes=True))
    seen: formulas.Shapes = {}
    for op in walk(refined.operation):
        if "place" in op.attributes:
            line, name = op.attributes["place"].value.split()
            shape = op.operands[0].type.shape
            assert seen.setdefault((int(line), name), shape) == shape
    return seen


def choose_inputs(text: str) -> Iterator[tuple[dict[str, int], list[list[int]]]]:
    """Numbers for the names, and the shapes that they give the dynamic arguments."""
    # An assertion's message has the shapes that the model was exported with.
    stated = re.search(r"shapes specifications: (.*?)\. Obtained", text)[1]
    specs = re.findall(r"shape = (\(.*?\))", stated)
    least = {size: int(bound) for size, bound in re.findall(r"constraint (\w+) >= (\d+)", text)}
    names = sorted(set(re.findall(r"[a-z]\w*", " ".join(specs))))
    for numbers in NUMBERS:
        inputs = {size: number + least.get(size, 1) - 1 for size, number in zip(names, numbers)}
        yield inputs, [list(formulas.evaluate(spec, inputs)) for spec in specs]


def compare(tensor_lsp: str, name: str, text: str) -> bool:
    with make_ir_context(), ir.Location.unknown():
        text = str(ir.Module.parse(text))
        runs = [(inputs, refine(text, shapes)) for inputs, shapes in choose_inputs(text)]
    return formulas.judge(name, formulas.list_dynamic_values(tensor_lsp, text), runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tensor-lsp", required=True)
    parser.add_argument("files", nargs="*", type=Path, help="exports, in place of our own")
    options = parser.parse_args()
    models = [(path.name, path.read_text()) for path in options.files] or jax_models.export_all()
    return not all([compare(options.tensor_lsp, name, text) for name, text in models])


if __name__ == "__main__":
    sys.exit(main())
