"""Asks jaxlib about StableHLO texts. As a program, it judges the texts on its stdin."""

import json
import subprocess
import sys

from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir, passmanager

CONTEXT = make_ir_context()
CONTEXT.allow_unregistered_dialects = True


def parse(text):
    return ir.Module.parse(text, CONTEXT).operation


def canonicalize(text):
    module = parse(text)
    passmanager.PassManager.parse("builtin.module(canonicalize)", CONTEXT).run(module)
    return module


def list_ops(root):
    ops = []
    root.walk(lambda op: ops.append(op) or ir.WalkResult.ADVANCE)
    return ops


def find_errors(texts):
    """Gives "" for a valid text. One that kills jaxlib counts as invalid."""
    errors = []
    while len(errors) < len(texts):
        result = subprocess.run([sys.executable, "-B", __file__], text=True, stdout=subprocess.PIPE,
                                input=json.dumps(texts[len(errors):]))
        if result.returncode > 0:
            raise RuntimeError("jaxlib cannot be run")
        errors += map(json.loads, result.stdout.splitlines())
        if result.returncode:
            errors.append("jaxlib died")
    return errors


if __name__ == "__main__":
    for text in json.load(sys.stdin):
        try:
            parse(text)
            error = ""
        except ir.MLIRError as caught:
            error = str(caught)[:500]
        print(json.dumps(error), flush=True)
