"""The two waves, pushed and pulled, and the code actions on them."""

from client import position
from harness import CAST, ServerTest, capabilities_with, codes, lines_of


def copies(count):
    return "".join(CAST.replace("@rows", f"@rows{n}") for n in range(count))


def wait_for_finding(buffer, code, line):
    while line not in lines_of(diagnostics := buffer.published(), code):
        pass
    return diagnostics


class Waves(ServerTest):
    def test_errors_come_first_with_earlier_findings_moved_along(self):
        buffer = self.start().open(CAST)
        self.assertEqual(buffer.published(), [])
        cast, = [each for each in buffer.published() if each["code"] == "foldable-cast"]
        self.assertEqual(buffer.text_of(cast["range"]), "tensor.cast")
        self.assertEqual(cast["severity"], 2)
        use = cast["relatedInformation"][0]["location"]
        self.assertEqual((use["uri"], use["range"]["start"]["line"]), (buffer.uri, 3))

        buffer.replace("  %c0 =", "  %bad = arith.addi %a\n  %c0 =")
        first = buffer.published()
        self.assertIn("syntax-error", codes(first))
        self.assertEqual(lines_of(first, "foldable-cast"), [3])

    def test_a_comment_outside_any_function_renews_what_is_shown(self):
        buffer = self.start().open("\n" + CAST)
        wait_for_finding(buffer, "foldable-cast", 3)
        buffer.edit(0, 0, "// tensor-lsp: file-ignore[foldable-cast]")
        while "foldable-cast" in codes(buffer.published()):
            pass

    def test_an_edit_of_a_callee_renews_the_findings_of_its_caller(self):
        buffer = self.start().open("""\
func.func private @make() -> tensor<?xf32> {
  %n = arith.constant 4 : index
  %t = tensor.empty(%n) : tensor<?xf32>
  return %t : tensor<?xf32>
}
func.func @use() -> tensor<4xf32> {
  %t = call @make() : () -> tensor<?xf32>
  %four = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
  return %four : tensor<4xf32>
}
""")
        for old, new, lines in (("constant 4", "constant 4", []), ("constant 4", "constant 6", [7]),
                                ("constant 6", "constant 4", [])):
            buffer.replace(old, new)
            self.assertEqual(lines_of(buffer.diagnostics(), "failing-cast"), lines)

    def test_many_findings_are_cut_to_those_near_the_work_but_errors_are_not(self):
        broken = "".join(f"func.func private @g{n}(oops)\n" for n in range(500))
        buffer = self.start().open(copies(600) + broken)
        diagnostics = buffer.diagnostics()
        self.assertEqual(len(lines_of(diagnostics, "syntax-error")), 500)
        shown = lines_of(diagnostics, "foldable-cast")
        self.assertEqual(shown, list(range(2, 6 * len(shown), 6)))
        self.assertEqual(len(diagnostics), 500 + 200 + 1)
        each_function = len(self.start().open(CAST).diagnostics())
        self.assertEqual(diagnostics[-1]["message"].split()[0], str(600 * each_function - 200))

        last = position(599 * 6 + 2, 10)
        self.assertEqual(buffer.actions({"start": last, "end": last})[0]["kind"], "quickfix")
        self.assertNotIn(2, lines_of(wait_for_finding(buffer, "foldable-cast", last["line"]),
                                     "foldable-cast"))


class LargeDocuments(ServerTest):
    def test_a_request_about_all_of_one_is_answered_from_a_fork(self):
        buffer = self.start().open("// padding\n" * 100_000 + CAST)
        self.assertIn("rows", buffer.request("documentSymbol")[0]["name"])


class Pull(ServerTest):
    def test_a_client_that_pulls_is_not_pushed_to(self):
        client = self.spawn()
        result = client.initialize(capabilities_with(textDocument__diagnostic={}))
        self.assertIn("diagnosticProvider", result["capabilities"])
        self.assertIn("foldable-cast", codes(client.open(CAST).diagnostics()))
        self.assertEqual(client.inbox, [])

    def test_an_option_chooses_push(self):
        client = self.spawn()
        result = client.initialize(capabilities_with(textDocument__diagnostic={}),
                                   initializationOptions={"diagnostics": "push"})
        self.assertNotIn("diagnosticProvider", result["capabilities"])
        wait_for_finding(client.open(CAST), "foldable-cast", 2)

    def test_errors_do_not_wait_for_folds_if_the_client_can_be_told_to_pull_again(self):
        client = self.start(capabilities=capabilities_with(
            textDocument__diagnostic={}, workspace__diagnostics={"refreshSupport": True}))
        buffer = client.open(CAST + "oops\n" + "// padding\n" * 20_000)
        diagnostics = buffer.diagnostics()
        self.assertIn("syntax-error", codes(diagnostics))
        if "foldable-cast" not in codes(diagnostics):
            client.wait_for_method("workspace/diagnostic/refresh")
        self.assertIn("foldable-cast", codes(buffer.diagnostics()))


class Actions(ServerTest):
    FOLDED = "arith.constant 4 : index"

    def actions_on_cast(self, buffer, **context):
        at = buffer.at("tensor.cast", 3)
        return buffer.actions({"start": at, "end": at}, **context)

    def resolve(self, buffer, action):
        return buffer.edited(buffer.client.request("codeAction/resolve", action)["edit"])

    def test_every_kind_is_listed_without_its_edit_and_resolves(self):
        buffer = self.start().open(CAST)
        actions = {action["kind"]: action for action in self.actions_on_cast(buffer)[::-1]}
        for kind in ("quickfix", "refactor.rewrite.canonicalize", "source.canonicalize",
                     "source.fixAll"):
            with self.subTest(kind):
                self.assertNotIn("edit", actions[kind])
                text = self.resolve(buffer, actions[kind])
                self.assertNotIn("tensor.cast", text)
                self.assertIn("// from the importer", text)
        self.assertEqual(codes(actions["quickfix"]["diagnostics"]), ["foldable-cast"])
        self.assertTrue(actions["quickfix"]["isPreferred"])

    def test_a_client_that_cannot_resolve_gets_the_edits(self):
        buffer = self.start(capabilities={
            "textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}}).open(CAST)
        self.assertNotIn("isPreferred", self.actions_on_cast(buffer, only=["quickfix"])[0])
        action, = self.actions_on_cast(buffer, only=["source.fixAll"])
        self.assertEqual(list(action["edit"]), ["changes"])
        self.assertIn(self.FOLDED, buffer.edited(action["edit"]))

    def test_bytes_that_are_not_utf8_are_kept(self):
        buffer = self.start().open(CAST.replace("importer", "caf\udce9"))
        for action in self.actions_on_cast(buffer, only=["quickfix", "source"]):
            with self.subTest(action["title"]):
                self.assertIn("// from the caf\udce9\n", self.resolve(buffer, action))

    def test_scopes(self):
        buffer = self.start().open(copies(3))

        def scopes(first, last):
            span = {"start": position(first, 0), "end": position(last, 0)}
            return {action["data"].get("scope"): action
                    for action in buffer.actions(span, only=["refactor"])}

        self.assertLessEqual({"op", "function"}, set(scopes(3, 3)))
        self.assertEqual(self.resolve(buffer, scopes(0, 0)["function"]).count(self.FOLDED), 1)
        self.assertEqual(self.resolve(buffer, scopes(1, 11)["selection"]).count(self.FOLDED), 2)

    def test_canonical_text_is_offered_no_change(self):
        buffer = self.start().open("func.func @f(%a: f32) -> f32 {\n  return %a : f32\n}\n")
        at = buffer.at("return")
        kinds = {action["kind"] for action in buffer.actions({"start": at, "end": at})}
        self.assertFalse(kinds & {"quickfix", "refactor.rewrite.canonicalize", "source.fixAll"})
        action, = buffer.actions(buffer.span(0, 0), only=["source.canonicalize"])
        self.assertEqual(self.resolve(buffer, action), buffer.text)

    def test_an_action_for_an_earlier_text_is_refused(self):
        buffer = self.start().open(CAST)
        action = self.actions_on_cast(buffer)[0]
        buffer.edit(0, 0, "\n")
        self.assert_error(-32801, buffer.client, buffer.client.send("codeAction/resolve", action))

    def test_damaged_data_is_refused(self):
        buffer = self.start().open(CAST)
        action = self.actions_on_cast(buffer)[0]
        action["data"]["recipe"] = "AAAA"
        self.assert_error(-32602, buffer.client, buffer.client.send("codeAction/resolve", action))
