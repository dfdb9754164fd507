"""The compiler in an editor, with mlir-opt behind a script."""

import json

from client import ServerError, encode
from compilers import CompilerTest
from harness import capabilities_with, codes, errors, lines_of

# The script makes it an op that mlir-opt knows, as a newer MLIR would.
NEWER = """\
func.func @f(%a: i32) -> i32 {
  %b = arith.plus %a, %a : i32
  %c = arith.muli %b, %b : i32
  return %c : i32
}
"""
KNOWS_PLUS = 'text=$(echo "$text" | sed s/arith.plus/arith.addi/)'
LIT = "// RUN: my-opt %s FLAGS | FileCheck %s\n\n" + NEWER.replace("  return", (
    "  %again = arith.muli %b, %b : i32\n  return"))


class Editing(CompilerTest):
    def open(self, text, *flags, **params):
        self.client = self.start(*flags, rootUri=self.root.as_uri(), **params)
        return self.client.open(text, (self.root / "a.mlir").as_uri())

    def test_ours_come_at_once_but_not_for_what_it_has_accepted(self):
        gate = self.write("gate", "")
        program = self.wrap(f"until [ -e {gate} ]; do sleep 0.05; done\n" + KNOWS_PLUS)
        buffer = self.open(NEWER, "--compiler", str(program))
        self.published_until(buffer, lambda found: not errors(found))
        gate.unlink()
        buffer.replace("return %c", "return %d")
        self.assertEqual([(each["code"], each["range"]["start"]["line"])
                          for each in errors(buffer.published())], [("syntax-error", 3)])
        gate.touch()
        found = self.published_until(buffer, lambda found: "compiler-error" in codes(found))
        self.assertEqual(len(errors(found)), 1)
        gate.unlink()
        buffer.edit(0, 0, "// A comment.\n")
        self.assertEqual(lines_of(errors(buffer.published()), "syntax-error"), [4])
        buffer.replace("return %d", "return %c")
        self.assertEqual(errors(buffer.published()), [])

    def test_an_error_that_only_it_sees_stays_with_its_statement(self):
        program = self.wrap('text=$(echo "$text" | sed s/arith.muli/arith.mule/)\n' + KNOWS_PLUS)
        buffer = self.open(NEWER + "// -----\n", "--compiler", str(program))
        self.published_until(buffer, lambda found: lines_of(found, "compiler-error") == [2])
        buffer.edit(0, 0, "// A comment.\n")
        self.assertEqual(lines_of(buffer.published(), "compiler-error"), [3])

    def compiler(self, buffer):
        return self.client.request("tensor-lsp/compiler", {"textDocument": {"uri": buffer.uri}})

    def test_the_user_is_asked(self):
        self.configure(self.wrap(KNOWS_PLUS))
        buffer = self.open(NEWER, capabilities=capabilities_with(window__showMessage={}))
        question = self.client.wait_for_method("window/showMessageRequest")
        self.assertIn("my-opt", question["params"]["message"])
        self.assertEqual(self.compiler(buffer)["problem"], "it is not trusted")
        self.assertEqual(self.runs(), [])
        self.client.write(encode({"id": question["id"], "result": {"title": "Trust and load"}}))
        self.published_until(buffer, lambda found: not errors(found))
        self.assertEqual(self.compiler(buffer),
                         {"command": [str(self.root / "my-opt")], "problem": None})

    def test_a_missing_one_is_told_and_all_else_goes_on(self):
        buffer = self.open(NEWER, "--compiler", "no-such-opt")
        self.assertIn("no-such-opt is not on PATH",
                      self.client.wait_for_method("window/showMessage")["params"]["message"])
        self.assertEqual(lines_of(buffer.published(), "syntax-error"), [1])
        self.assertIn("not on PATH", self.compiler(buffer)["problem"])

    def test_the_hint_offers_the_tool_of_the_run_line(self):
        self.wrap(name="build/bin/my-opt")
        settings = self.write(".tensor-lsp.json", '// {ours}\n{ "ignore": ["dead-code"] }\n')
        buffer = self.open("// RUN: my-opt %s\nmy.op\n")
        hint, = buffer.diagnostics()
        self.assertIn("build/bin/my-opt can check this file", hint["message"])
        action = buffer.actions(hint["range"])[0]
        self.assertEqual(self.runs(), [])
        self.client.request("workspace/executeCommand", action["command"])
        self.published_until(buffer, lambda found: codes(found) == ["compiler-error"])
        comment, rest = settings.read_text().split("\n", 1)
        self.assertEqual((comment, json.loads(rest)), (
            "// {ours}", {"compiler": ["build/bin/my-opt"], "ignore": ["dead-code"]}))

    def preview(self, flags, *trust):
        buffer = self.open(LIT.replace("FLAGS", flags), "--compiler", str(self.wrap(KNOWS_PLUS)),
                           *trust)
        lens = buffer.request("codeLens")[0]
        return buffer, self.client.request("tensor-lsp/preview", lens["command"]["arguments"][0])

    def test_a_run_line_goes_to_it_only_in_a_trusted_repository(self):
        self.preview("--cse")
        self.assertFalse([run for run in self.runs() if "cse" in run])
        buffer, preview = self.preview("--cse -o %t", "--trust-plugins")
        self.assertEqual([preview[side].count("arith.muli") for side in ("before", "text")], [2, 1])
        self.assertFalse([run for run in self.runs() if " -o" in run])
        at = buffer.text.index("func.func")
        action, = buffer.actions(buffer.span(at, at), only=["refactor.rewrite.filecheck"])
        self.assertRegex(buffer.edited(self.client.request("codeAction/resolve", action)["edit"]),
                         r"CHECK-LABEL: func.func @f\((.*\n)+// CHECK-NEXT: .* = arith.addi")

    def test_failing_checks_are_those_of_its_output(self):
        text = LIT.replace("FLAGS", "--split-input-file --cse")
        text += "// CHECK: arith.addi\n// CHECK: arith.subi\n"
        found = self.check("--compiler", self.wrap(KNOWS_PLUS), "--trust-plugins",
                           "--select=failing-check", "-", text=text)
        self.assertEqual([each[:2] for each in found], [("failing-check", 10)])

    def test_our_passes_do_not_stand_in_for_it_where_trust_is_missing(self):
        for flag in ("--my-pass", "--cse"):
            text = f"// RUN: mlir-opt %s {flag} | FileCheck %s\n// CHECK: arith.subi\n"
            done = self.run_tool("check", "--compiler", self.wrap(), "--select=failing-check", "-",
                                 text=text)
            self.assertIn("only in a trusted repository", done.stderr)
            self.assertNotIn("failing-check", done.stdout)

    def test_no_flag_that_writes_a_file_or_loads_code_reaches_it(self):
        for flag in ("--load-pass-plugin=made.so", "--load=made.so", "--log-actions-to=made",
                     "--mlir-print-ir-tree-dir=made", "--mlir-generate-reproducer=made",
                     "--pass-pipeline='builtin.module(snapshot-op-locations{filename=made})'",
                     "--run-reproducer", "--gpu-module-to-binary", "--remark-format=yaml"):
            with self.subTest(flag), self.assertRaisesRegex(ServerError, "a preview never passes"):
                self.preview("--cse " + flag, "--trust-plugins")
        self.assertFalse([run for run in self.runs() if "cse" in run])
