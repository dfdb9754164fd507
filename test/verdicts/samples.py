"""Valid chunks to start from, and the options that both sweeps take."""

import argparse
import random
import re
import sys
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[1] / name)
             for name in ("sweep", "protocol", "random")]

from mlir_text import STRING, split_chunks, strip_comments  # noqa: E402
from tools import MlirOpt, TensorLsp, decode  # noqa: E402

TOKEN = re.compile(STRING + r"|[%^@#!][\w$.]+|[A-Za-z_][\w$.]*|\d+|->|\S")
MAX_BYTES = 5000


class Sweep:
    def __init__(self, description):
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("directories", nargs="+", type=Path)
        parser.add_argument("--count", type=int, default=20000)
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--tensor-lsp", default="build/bin/tensor-lsp")
        parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-22"))
        parser.add_argument("--cache", help="keeps mlir-opt's outputs between runs")
        parser.add_argument("--keep", type=Path, help="saves each text that fails")
        self.arguments = parser.parse_args()
        self.random = random.Random(self.arguments.seed)
        self.mlir_opt = MlirOpt(self.arguments.llvm / "bin/mlir-opt", self.arguments.cache)
        self.tensor_lsp = TensorLsp(self.arguments.tensor_lsp, 1)
        self.kept = 0
        self.chunks = self.accepted(self.read_chunks())

    def read_chunks(self):
        for directory in self.arguments.directories:
            for path in sorted(directory.rglob("*.mlir")):
                for chunk in split_chunks(decode(path.read_bytes())):
                    chunk = re.sub(r"\n\s*\n", "\n", strip_comments(chunk)).strip() + "\n"
                    # mlir-opt is no judge of StableHLO; test/stablehlo asks jaxlib.
                    if "%" in chunk and len(chunk) <= MAX_BYTES and "stablehlo." not in chunk:
                        # Some builds of mlir-opt have LLVM's `test` dialect.
                        yield re.sub(r'(?<=["#!])test\.', "other.", chunk)

    def accepted(self, texts):
        texts = [text for text in texts if not re.search(r"\btest\.|transform\.test_", text)]
        return [text for text, output in zip(texts, self.mlir_opt.verify(texts)) if output]

    def find_errors(self, texts):
        return [[finding for finding in findings if finding["severity"] == "error"]
                for findings in self.tensor_lsp.check(texts, "syntax-error,invalid-ir")]

    def keep(self, kind, text, remark=""):
        if self.arguments.keep:
            self.kept += 1
            self.arguments.keep.mkdir(parents=True, exist_ok=True)
            (self.arguments.keep / f"{kind}-{self.kept}.mlir").write_text(
                text + "".join(f"// {line}\n" for line in remark.splitlines()),
                errors="surrogateescape")
