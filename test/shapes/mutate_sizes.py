"""Counts the false and the missed findings of `shape-mismatch` on mutants of JAX exports.

A mutant has one operand swapped for an earlier value of its type, so it still verifies. It is
broken if jaxlib cannot refine it at any of three sets of sizes. Run it with a Python that has jax.
"""

import argparse
import random
import subprocess
import sys
from collections import Counter

from jax._src.interpreters.mlir import make_ir_context
from jax.errors import JaxRuntimeError
from jaxlib.mlir import ir

import jax_models
from compare_jax_sizes import choose_inputs, is_dynamic, refine


def list_swaps(module: ir.Module) -> list[tuple[ir.Operation, int, list[ir.Value]]]:
    """The entry function only checks the inputs."""
    swaps = []
    for function in list(module.body)[1:]:
        earlier: dict[ir.Type, list[ir.Value]] = {}
        for op in function.regions[0].blocks[0]:
            for number, operand in enumerate(op.operands):
                others = [value for value in earlier.get(operand.type, []) if value != operand]
                if others and (is_dynamic(operand) or str(operand.type).endswith("xi32>")):
                    swaps.append((op, number, others))
            for result in op.results:
                earlier.setdefault(result.type, []).append(result)
    return swaps


def refines(text: str, shapes: list[list[int]]) -> bool:
    try:
        refine(text, shapes)
        return True
    except JaxRuntimeError:
        return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tensor-lsp", required=True)
    parser.add_argument("--count", type=int, default=60, help="mutants of each model")
    options = parser.parse_args()
    rng = random.Random(1)
    counts: Counter[tuple[bool, bool]] = Counter()
    for name, text in jax_models.export_all():
        with make_ir_context(), ir.Location.unknown():
            module = ir.Module.parse(text)
            for op, number, others in rng.choices(list_swaps(module), k=options.count):
                original = op.operands[number]
                op.operands[number] = rng.choice(others)
                mutant = str(module)
                op.operands[number] = original
                report = subprocess.run(
                    [options.tensor_lsp, "check", "--select=shape-mismatch", "-"],
                    input=mutant, text=True, capture_output=True).stdout
                is_broken = not any(refines(mutant, shapes) for _, shapes in choose_inputs(text))
                is_reported = "[shape-mismatch]" in report
                counts[is_broken, is_reported] += 1
                if is_reported and not is_broken:
                    print(f"false in {name}:\n{report}", file=sys.stderr)
    print(f"{counts.total()} mutants: {counts[True, True]} broken and reported, "
          f"{counts[True, False]} broken and missed, {counts[False, True]} falsely reported")
    return bool(counts[False, True]) or not counts[True, True]


if __name__ == "__main__":
    sys.exit(main())
