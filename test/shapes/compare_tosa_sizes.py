"""Compares the formulas for TOSA models, and for their lowerings to linalg, with the sizes that
mlir-runner prints for four sets of inputs."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

import formulas

TO_LINALG = "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor)"
TO_LLVM = ("canonicalize,one-shot-bufferize{bufferize-function-boundaries},"
           "convert-linalg-to-loops,expand-strided-metadata,lower-affine,convert-scf-to-cf,"
           "convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts")
# For the first and the second dynamic input. They broadcast.
BATCHES = [(1, 4), (3, 1), (5, 5), (1, 1)]


def add_prints(text: str, entries: list[dict]) -> str:
    """Each value prints its place in `entries`, and its sizes."""
    lines = text.splitlines()
    added = [""] * len(lines)
    for number, entry in enumerate(entries):
        end = entry["line"] - 1
        if "func.func" not in lines[end]:
            indent = re.match(" *", lines[end])[0]
            while re.match(indent + "[ }^]", lines[end + 1]):
                end += 1
        added[end] += f"\n%id{number} = arith.constant {number} : index"
        added[end] += f"\nvector.print %id{number} : index"
        for dim in range(len(entry["dims"])):
            size = f"%size{number}_{dim}"
            added[end] += (f"\n{size}_at = arith.constant {dim} : index"
                           f"\n{size} = tensor.dim {entry['value']}, {size}_at : {entry['type']}"
                           f"\nvector.print {size} : index")
    return "\n".join(line + more for line, more in zip(lines, added))


def add_caller(text: str, batches: tuple[int, int]) -> tuple[str, dict[str, int]]:
    arguments, results = re.search(r"@main\((.*?)\) -> (.*) {", text).groups()
    pairs = re.findall(r"(%\w+): (tensor<.*?>)", arguments)
    inputs: dict[str, int] = {}
    body = []
    for name, type_ in pairs:
        static = type_
        if "?" in type_:
            batch = inputs[f"dim({name}, 0)"] = batches[len(inputs)]
            static = type_.replace("?", str(batch))
        body += [f"{name}_zeros = arith.constant dense<0.0> : {static}",
                 f"{name} = tensor.cast {name}_zeros : {static} to {type_}"]
    names, types = (", ".join(column) for column in zip(*pairs))
    caller = "\n".join(["func.func @run() {", *body,
                        f"func.call @main({names}) : ({types}) -> {results}", "return", "}", ""])
    return text.replace("func.func @main", caller + "func.func @main"), inputs


class Tools:
    """The programs that the command line names."""

    def __init__(self, description: str) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--tensor-lsp", required=True)
        parser.add_argument("--tools", type=Path, required=True)
        parser.add_argument("--runtime", type=Path, required=True)
        self.options = parser.parse_args()
        self.tensor_lsp: str = self.options.tensor_lsp

    def pipe(self, tool: str, text: str, *flags: str) -> str:
        return subprocess.run([self.options.tools / tool, *flags], input=text, text=True,
                              check=True, stdout=subprocess.PIPE).stdout

    def lower(self, text: str, passes: str) -> str:
        return self.pipe("mlir-opt", text, f"--pass-pipeline=builtin.module({passes})")

    def run(self, lowered: str) -> str:
        runtime = self.options.runtime
        printing = runtime.with_name(runtime.name.replace("_c_", "_"))
        return self.pipe("mlir-runner", lowered, "-e=run", "--entry-point-result=void",
                         f"--shared-libs={runtime},{printing}")


def list_models(tools: Tools) -> list[tuple[str, str]]:
    models = [(path.name, path.read_text())
              for path in sorted(Path(__file__).with_name("tosa").glob("*.mlir"))]
    assert models
    return models + [(f"{name} in linalg", tools.lower(text, TO_LINALG)) for name, text in models]


def compare(tools: Tools, name: str, text: str) -> bool:
    entries = formulas.list_dynamic_values(tools.tensor_lsp, text)
    runs = []
    for batches in BATCHES:
        program, inputs = add_caller(add_prints(text, entries), batches)
        printed = map(int, tools.run(tools.lower(program, f"{TO_LINALG},{TO_LLVM}")).split())
        seen = {(entry["line"], entry["value"]): [next(printed) for _ in entry["dims"]]
                for entry in map(entries.__getitem__, printed)}
        runs.append((inputs, seen))
    return formulas.judge(name, entries, runs)


def main() -> int:
    tools = Tools(__doc__)
    return not all([compare(tools, name, text) for name, text in list_models(tools)])


if __name__ == "__main__":
    sys.exit(main())
