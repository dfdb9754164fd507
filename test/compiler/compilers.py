"""The compilers that the tests use, and the command line under one."""

import json
import os
import pathlib
import shutil
import subprocess
import unittest

from harness import PROGRAM, ServerTest

MLIR_OPT = os.environ["MLIR_OPT"]
ORACLES = os.environ.get("TENSOR_LSP_ORACLES")
needs_oracles = unittest.skipUnless(ORACLES, "TENSOR_LSP_ORACLES is not set")

TORCH = """\
// The head of a model.
func.func @head(%x: !torch.vtensor<[4],f32>) -> (!torch.vtensor<[4],f32>, !torch.int) {
  %two = torch.constant.int 2
  %any = torch.tensor_static_info_cast %x : !torch.vtensor<[4],f32> to !torch.vtensor<[?],f32>
  // Squash it.
  %out = torch.aten.tanh %any
      : !torch.vtensor<[?],f32> -> !torch.vtensor<[4],f32>  // in (-1, 1)
  %four = torch.aten.mul.int %two, %two : !torch.int, !torch.int -> !torch.int
  return %out, %four : !torch.vtensor<[4],f32>, !torch.int
}
"""


def find_oracle(name):
    found = shutil.which(name, path=os.pathsep.join([ORACLES, os.environ["PATH"]]))
    assert found, f"{name} is not installed"
    return found


class CompilerTest(ServerTest):
    def setUp(self):
        self.root = self.directory()

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def configure(self, *words, **settings):
        self.write(".tensor-lsp.json", json.dumps({"compiler": list(map(str, words)), **settings}))

    def wrap(self, script="", name="my-opt"):
        """mlir-opt behind a script, which finds its input in $text. Each run's flags go to
        `runs`."""
        path = self.write(name, f"""#!/bin/sh
echo "$*" >> {self.root}/runs
text=$(cat)
{script}
printf '%s\\n' "$text" | {MLIR_OPT} "$@"
""")
        path.chmod(0o755)
        return path

    def runs(self):
        log = pathlib.Path(self.root, "runs")
        return log.read_text().splitlines() if log.exists() else []

    def run_tool(self, *arguments, text=None):
        run = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.root, capture_output=True,
                             input=(text or "").encode(), timeout=300)
        run.stdout, run.stderr = run.stdout.decode(), run.stderr.decode()
        return run

    def published_until(self, buffer, is_done):
        while not is_done(found := buffer.published()):
            pass
        return found

    def check(self, *arguments, text=None):
        """Each finding's rule, line and message."""
        run = self.run_tool("check", "--output-format=json", *arguments, text=text)
        return [(each["rule"], each["range"]["start"]["line"], each["message"])
                for each in json.loads(run.stdout)]
