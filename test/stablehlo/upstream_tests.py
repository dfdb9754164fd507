#!/usr/bin/env python3
"""Checks StableHLO's own tests, chunk by chunk and without their comments."""

import argparse
import re
import sys
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[1] / name)
             for name in ("sweep", "protocol", "random")]

from mlir_text import split_chunks, strip_comments  # noqa: E402
from tools import TensorLsp  # noqa: E402

OP = re.compile(r'(?:^|= )\s*"?stablehlo\.', re.MULTILINE)
# The other files expect errors of passes, or of other dialects.
VERIFIER_TESTS = re.compile(r"verify_|(ops|infer)_stablehlo(?!.*quant)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--tensor-lsp", default="build/bin/tensor-lsp")
    arguments = parser.parse_args()
    valid, invalid = [], []
    for path in sorted(path for each in arguments.directories for path in each.rglob("*.mlir")):
        for chunk in split_chunks(path.read_text()):
            text = strip_comments(chunk)
            if "stablehlo." in text and "expected-error" not in chunk:
                valid.append((path, text))
            elif ("expected-error" in chunk and VERIFIER_TESTS.match(path.name)
                  and "!quant" not in chunk):
                invalid.append(text)

    tensor_lsp = TensorLsp(arguments.tensor_lsp, 1)
    invented = unchecked = 0
    for (path, _), findings in zip(valid, tensor_lsp.check([text for _, text in valid],
                                                           "unknown-dialect")):
        for finding in findings:
            if finding["severity"] == "error":
                invented += 1
                print(f"{path}: {finding['message']}")
            elif not finding["message"].startswith("dialect "):
                unchecked += int(re.search(r"\d+", finding["message"])[0])
    ops = sum(len(OP.findall(text)) for _, text in valid)
    found = sum(map(bool, tensor_lsp.check(invalid, "syntax-error,invalid-ir")))
    print(f"{len(valid)} valid chunks: {invented} errors, {unchecked} of {ops} ops unchecked")
    print(f"{len(invalid)} invalid chunks: {found} get an error ({found / len(invalid):.1%})")
    return bool(invented) or unchecked >= 0.01 * ops or found < 0.95 * len(invalid)


if __name__ == "__main__":
    sys.exit(main())
