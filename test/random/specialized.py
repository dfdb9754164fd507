#!/usr/bin/env python3
"""Runs random programs with mlir-runner before and after each is specialized to its inputs."""

import re
import sys

import compare
from generate import build, spell_program, spell_show
from program import MAX_RANK, tensor_type


def specialize(tool, seed):
    """The program with its own private callees, and whether its types still have a `?`."""
    program = build(seed)
    text = spell_program(program)
    text += "".join(spell_show(rank).replace("func.func", "func.func private")
                    for rank in range(1, MAX_RANK + 1) if f"@show{rank}" in text)
    text = text.replace("@show", f"@show{seed}_")
    settings = [f"{tensor}={tensor_type(tensor.shape)}" for tensor in program.inputs]
    signature = text.partition("\n")[0]
    settings += [f"%n{number}={number}" for number in re.findall(r"%n(\d+)", signature)]
    if not settings:
        return text, "had no input"
    text = compare.pipe([tool, "specialize", "-", f"--function=program{seed}",
                         *(f"--set={each}" for each in settings)], text)
    return text, "kept a ?" if re.search(r"[<x][?*]x", text) else "became static"


class Specializing(compare.Comparison):
    def __init__(self, arguments):
        super().__init__(arguments)
        self.tool, self.chosen, self.kinds = arguments.tensor_lsp, ["specialize"], {}

    def rewrite(self, name, text):
        parts = []
        for seed in map(int, re.findall(r"func.func @run(\d+)", text)):
            part, self.kinds[seed] = specialize(self.tool, seed)
            parts.append(part)
        return "".join(parts) + text[text.index("func.func @main"):]

    def summarize(self):
        for kind in sorted(set(self.kinds.values())):
            print(f"{kind}: {list(self.kinds.values()).count(kind)}")
        return super().summarize()


if __name__ == "__main__":
    sys.exit(compare.main(Specializing))
