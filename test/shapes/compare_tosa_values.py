"""Runs TOSA models, and their lowerings to linalg, before and after `specialize`."""

import math
import random
import re
import struct
import subprocess
import sys

from compare_tosa_sizes import BATCHES, TO_LINALG, TO_LLVM, Tools, list_models


def add_caller(text: str, types: dict[str, str]) -> str:
    """It passes seeded numbers of these static types, and prints all of each result."""
    arguments, results = re.search(r"@main\((.*?)\) -> (.*) {", text).groups()
    numbers = random.Random(1)
    pairs = re.findall(r"(%\w+): (tensor<.*?>)", arguments)
    body = []
    for name, written in pairs:
        count = math.prod(map(int, re.findall(r"(\d+)x", types[name])))
        data = struct.pack(f"{count}f", *(numbers.uniform(-.3, .3) for _ in range(count)))
        body += [f'{name}_data = arith.constant dense<"0x{data.hex()}"> : {types[name]}',
                 f"{name} = tensor.cast {name}_data : {types[name]} to {written}"]
    names, passed = (", ".join(column) for column in zip(*pairs))
    given = re.findall(r"(tensor<.*?x([fi]32)>)", results)
    body.append(f"%r:{len(given)} = func.call @main({names}) : ({passed}) -> {results}")
    for number, (type_, element) in enumerate(given):
        body += [f"%any{number} = tensor.cast %r#{number} : {type_} to tensor<*x{element}>",
                 f"func.call @printMemref{element.upper()}(%any{number}) : "
                 f"(tensor<*x{element}>) -> ()"]
    caller = "\n".join(["func.func private @printMemrefF32(tensor<*xf32>)",
                        "func.func private @printMemrefI32(tensor<*xi32>)",
                        "func.func @run() {", *body, "return", "}", ""])
    return text.replace("func.func @main", caller + "func.func @main")


def run(tools: Tools, text: str, types: dict[str, str]) -> str:
    printed = tools.run(tools.lower(add_caller(text, types), f"{TO_LINALG},{TO_LLVM}"))
    assert "data =" in printed
    return re.sub(r"base@ = \w+", "", printed)


def compare(tools: Tools, name: str, text: str) -> None:
    for batches in BATCHES[:3]:
        pairs = re.findall(r"(%\w+): (tensor<.*?>)", re.search(r"@main\((.*?)\)", text)[1])
        sizes = iter(batches)
        types = {argument: re.sub(r"\?", lambda _, left=sizes: str(next(left)), type_)
                 for argument, type_ in pairs}
        static = subprocess.run(
            [tools.tensor_lsp, "specialize", "-", *(f"--set={a}={t}" for a, t in types.items())],
            input=text, text=True, check=True, stdout=subprocess.PIPE).stdout
        assert "?" not in static, f"{name} still has a ?"
        assert run(tools, static, types) == run(tools, text, types), f"{name} differs"
    print(f"{name}: static, and the same values")


def main() -> None:
    tools = Tools(__doc__)
    for name, text in list_models(tools):
        compare(tools, name, text)


if __name__ == "__main__":
    sys.exit(main())
