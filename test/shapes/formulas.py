"""Holds the output of `tensor-lsp shapes` against the sizes that an oracle saw."""

import json
import re
import subprocess
import sys

# A value is known by its line and its name.
Shapes = dict[tuple[int, str], list[int]]


def list_dynamic_values(tensor_lsp: str, text: str) -> list[dict]:
    listed = subprocess.run([tensor_lsp, "shapes", "-", "--output-format=json"], input=text,
                            text=True, stdout=subprocess.PIPE, check=True).stdout
    return [entry for entry in json.loads(listed) if "?" in entry["type"]]


def evaluate(formula: str, inputs: dict[str, int]) -> int:
    """`inputs` has a number for each name, and for each `dim(%arg0, 1)`."""
    python = re.sub(r"dim\(.*?\)", lambda match: str(inputs[match[0]]), formula)
    python = python.replace(" floordiv ", " // ").replace(" mod ", " % ")
    return eval(python, {"__builtins__": {"min": min, "max": max}}, inputs)


def judge(name: str, entries: list[dict], runs: list[tuple[dict[str, int], Shapes]]) -> bool:
    """Prints a row. Every `?` needs a formula that is right in each run that reaches it."""
    sizes = lost = wrong = compared = 0
    for entry in entries:
        place = (entry["line"], entry["value"])
        written = entry["type"].split("<", 1)[1].split("x")
        for dim, formula in enumerate(entry["dims"]):
            if written[dim] != "?":
                continue
            sizes += 1
            seen = [(inputs, shapes[place][dim]) for inputs, shapes in runs if place in shapes]
            if formula is None:
                lost += 1
                print(f"{name}: no formula for dim {dim} of {place}", file=sys.stderr)
                continue
            compared += len(seen)
            if not seen or any(evaluate(str(formula), inputs) != size for inputs, size in seen):
                wrong += 1
                print(f"{name}: dim {dim} of {place} is not {formula}: {seen}", file=sys.stderr)
    unlisted = {place for _, shapes in runs for place in shapes}.difference(
        (entry["line"], entry["value"]) for entry in entries)
    print(f"{name}: {sizes} dynamic sizes, {lost} without a formula, {wrong} wrong in "
          f"{compared} comparisons, {len(unlisted)} values not listed")
    return sizes > 0 and not (lost or wrong or unlisted)
