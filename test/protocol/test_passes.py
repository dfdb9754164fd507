"""Pass dumps and lit tests."""

from harness import ServerTest, capabilities_with, lines_of

FUNCTION = """\
func.func @f(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  return %0 : i32
}
"""
TEST = f"""\
// RUN: mlir-opt %s --cse | FileCheck %s
// CHECK: arith.addi %arg0, %arg0 : i64
{FUNCTION}"""


def section(name, ir):
    return f"// -----// IR Dump After Pass ({name}) //----- //\n{ir}\n"


def titles_of(lenses):
    return [lens["command"]["title"] for lens in lenses]


class DumpTest(ServerTest):
    def test_a_large_dump_is_compared_lens_by_lens(self):
        client = self.start()
        buffer = client.open(section("a", FUNCTION) * 1000
                             + section("b", FUNCTION.replace("addi", "muli")))
        lenses = buffer.request("codeLens")
        self.assertEqual([lens for lens in lenses if "command" in lens], [])
        command = client.request("codeLens/resolve", lenses[-1])["command"]
        self.assertEqual(command["title"], "1 op added, 1 removed, 1 changed")
        preview = client.request("tensor-lsp/preview", command["arguments"][0])
        self.assertIn("+  %0 = arith.muli", preview["diff"])
        buffer.replace("muli", "addi")
        self.assertEqual(titles_of([client.request("codeLens/resolve", lenses[-1])]), ["no change"])

    def test_an_op_is_followed_through_the_files_of_a_tree(self):
        folder = self.directory() / "builtin_module_no-symbol-name" / "func_func_f"
        folder.mkdir(parents=True)
        first, second = folder / "0_9_a.mlir", folder / "0_10_b.mlir"
        first.write_text(section("a", FUNCTION))
        second.write_text(section("b", FUNCTION.replace("i32", "i8")))
        buffer = self.start().open(first.read_text(), first.as_uri())
        at = buffer.at("arith.addi")
        self.assertIn("Type changed by `b` (section 2, `0_10_b.mlir` line 3)",
                      buffer.request("hover", position=at)["contents"]["value"])
        jump = buffer.request("tensor-lsp/followOp", position=at, direction="next")
        self.assertEqual((jump["uri"], jump["range"]["start"]),
                         (second.as_uri(), {"line": 2, "character": 2}))


class LitTest(ServerTest):
    def test_a_failing_line_is_pushed_and_fixed(self):
        client = self.start()
        buffer = client.open(TEST)
        while not (lines := lines_of(buffer.published(), "failing-check")):
            pass
        self.assertEqual(lines, [1])
        self.assertIn("FileCheck fails on 1 line", titles_of(buffer.request("codeLens")))
        at = buffer.at("CHECK:")
        action = buffer.actions({"start": at, "end": at})[0]
        fixed = buffer.edited(client.request("codeAction/resolve", action)["edit"])
        self.assertEqual(fixed, TEST.replace("i64", "i32"))
        buffer.replace("i64", "i32")
        self.assertEqual(lines_of(buffer.diagnostics(), "failing-check"), [])
        self.assertIn("FileCheck passes", titles_of(buffer.request("codeLens")))

    def test_an_editor_that_pulls_is_told_to_ask_again(self):
        client = self.start(capabilities=capabilities_with(
            textDocument__diagnostic={}, workspace__diagnostics__refreshSupport=True))
        buffer = client.open(TEST.replace("i64", "i32"))
        buffer.replace("arith.addi", "arith.muli")
        while not lines_of(buffer.diagnostics(), "failing-check"):
            client.wait_for_method("workspace/diagnostic/refresh")

    def test_lines_are_written_only_where_that_works(self):
        def is_offered(text):
            buffer = self.start().open(text)
            at = buffer.at("func.func")
            return bool(buffer.actions({"start": at, "end": at},
                                       only=["refactor.rewrite.filecheck"]))

        self.assertTrue(is_offered(TEST))
        self.assertFalse(is_offered(TEST + "acme.op\n"))
        self.assertFalse(is_offered(TEST.replace("--cse", "--symbol-dce")
                                    .replace("func @f", "func private @f")))
