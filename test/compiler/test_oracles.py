"""Real compilers: one with other dialects and a newer MLIR, an older MLIR, and a foreign tool."""

import subprocess
import sys

from compilers import TORCH, CompilerTest, find_oracle, needs_oracles
from harness import CASES, PROGRAM, codes

FIR = """\
func.func @same(%n: i32) -> i32 {
  %copy = fir.convert %n : (i32) -> i32 // from the front end
  return %copy : i32
}
"""
OLD = """\
func.func @old(%m: memref<4xf32>) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m : memref<4xf32>
  return %t : tensor<4xf32>
}
"""


@needs_oracles
class Oracles(CompilerTest):
    def test_an_older_mlir_has_the_last_word(self):
        new = OLD.replace("%m : memref<4xf32>\n", "%m : memref<4xf32> to tensor<4xf32>\n")
        text = OLD + "// -----\n" + new
        self.assertEqual([each[:2] for each in self.check("-", text=text)], [("syntax-error", 2)])
        found = self.check("--compiler", find_oracle("mlir-opt-19"), "-", text=text)
        self.assertEqual([each[:2] for each in found], [("compiler-error", 7)])

    def test_a_cast_of_a_foreign_tool_folds_only_as_an_unsafe_fix(self):
        flags = "--compiler", find_oracle("fir-opt-19"), "-"
        self.assertEqual(self.check(*flags, text=FIR), [
            ("foldable-cast", 2, "cast %copy folds into func.return under fir-opt-19")])
        self.assertEqual(self.run_tool("check", "--fix", *flags, text=FIR).stdout, FIR)
        self.assertEqual(
            self.run_tool("check", "--fix", "--unsafe-fixes", *flags, text=FIR).stdout,
            "func.func @same(%n: i32) -> i32 {\n  // from the front end\n  return %n : i32\n}\n")

    def test_the_example_of_the_rule(self):
        page = self.run_tool("rule", "compiler-error").stdout
        example = page.split("```")[1].removeprefix("mlir\n")
        found = self.check("--compiler", find_oracle("iree-opt"), "-", text=example)
        self.assertEqual([each[:2] for each in found], [("compiler-error", 3)])

    def test_canonicalize_in_its_dialects(self):
        run = self.run_tool("canonicalize", "--compiler", find_oracle("iree-opt"), text=TORCH)
        self.assertEqual(run.stdout, """\
// The head of a model.
func.func @head(%x: !torch.vtensor<[4],f32>) -> (!torch.vtensor<[4],f32>, !torch.int) {
  %four = torch.constant.int 4
  // Squash it.
  %out = torch.aten.tanh %x
      : !torch.vtensor<[4],f32> -> !torch.vtensor<[4],f32>  // in (-1, 1)
  return %out, %four : !torch.vtensor<[4],f32>, !torch.int
}
""")

    def open(self, text):
        client = self.start("--compiler", find_oracle("iree-opt"))
        buffer = client.open(text)
        return client, buffer

    def test_hovers_and_the_fix_of_one_cast(self):
        client, buffer = self.open(TORCH)
        found = self.published_until(buffer, lambda found: "foldable-cast" in codes(found))
        self.assertEqual(codes(found), ["foldable-cast"])

        def hover(needle):
            return buffer.request("hover", position=buffer.at(needle, 1))["contents"]["value"]

        self.assertRegex(hover("%two"), r"\A`%two`: `!torch.int`\n")
        self.assertIn("Its value folds to `4`", hover("%four"))
        self.assertIn("folds to `!torch.vtensor<[4],f32>`", hover("%any"))
        at = buffer.text.index("torch.tensor_static")
        action = buffer.actions(buffer.span(at, at), only=["quickfix"])[0]
        self.assertEqual(action["title"], "Fold cast %any as iree-opt does")
        lines = buffer.edited(client.request("codeAction/resolve", action)["edit"]).splitlines()
        self.assertEqual([line.split(" = ")[0].strip() for line in lines if " = " in line],
                         ["%two", "%out", "%four"])
        self.assertIn("  %out = torch.aten.tanh %x", lines)

    def test_it_gives_the_types_of_results_and_arguments(self):
        _, buffer = self.open("""\
util.func @f(%x: index, %t: tensor<4xf32>) -> tensor<4xf32> {
  %r = flow.dispatch.region[%x] -> (tensor<4xf32>) {
    %0 = arith.negf %t : tensor<4xf32>
    flow.return %0 : tensor<4xf32>
  } count(%n: index) -> (index, index, index) {
    flow.return %n, %n, %n : index, index, index
  }
  util.return %r : tensor<4xf32>
}
""")
        self.published_until(buffer, lambda found: found == [])
        for name, type in (("%r", "tensor<4xf32>"), ("%n", "index")):
            hover = buffer.request("hover", position=buffer.at(name, 1))["contents"]["value"]
            self.assertTrue(hover.startswith(f"`{name}`: `{type}`\n"), hover)

    def test_our_cases_and_their_mutants(self):
        subprocess.run([sys.executable, "-B", "sweep.py", "--tensor-lsp", PROGRAM, "--compiler",
                        find_oracle("mlir-opt-19"), "--mutants=40", "--least=0.9",
                        CASES / "folds", CASES / "missed-cast"], check=True)
