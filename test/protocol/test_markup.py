"""Hovers and completions keep to what the client says it can show."""

from harness import CAST, ServerTest, capabilities_with


class MarkupTest(ServerTest):
    def hover(self, capabilities):
        buffer = self.start(capabilities=capabilities).open(CAST)
        return buffer.request("hover", position=buffer.at("tensor.cast"))["contents"]

    def documentation(self, capabilities):
        buffer = self.start(capabilities=capabilities).open(CAST)
        item = buffer.request("completion", position=buffer.at("tensor.cast", 10))["items"][0]
        documentation = item.pop("documentation")
        resolved = buffer.client.request("completionItem/resolve", item)
        self.assertEqual(resolved["documentation"], documentation)
        return documentation

    def assert_plain(self, content, text):
        self.assertEqual(content["kind"], "plaintext")
        self.assertIn(text, content["value"])
        self.assertNotRegex(content["value"], r"`|\*\*")

    def test_a_hover_is_in_the_preferred_format(self):
        folds = "%any: tensor<?xf32> folds to tensor<4xf32>"
        self.assert_plain(self.hover({}), folds)
        for formats in ["plaintext"], ["plaintext", "markdown"]:
            capabilities = capabilities_with(textDocument__hover__contentFormat=formats)
            self.assert_plain(self.hover(capabilities), folds)
        self.assertEqual(self.hover(capabilities_with())["kind"], "markdown")

    def test_documentation_is_in_the_preferred_format(self):
        self.assert_plain(self.documentation(capabilities_with()), "= tensor.cast %")
        rich = self.documentation(capabilities_with(
            textDocument__completion__completionItem__documentationFormat=["markdown"]))
        self.assertEqual(rich["kind"], "markdown")
        self.assertIn("```mlir\n", rich["value"])

    def test_an_item_keeps_the_space_and_has_a_kind_that_the_client_knows(self):
        buffer = self.start(capabilities={}).open("acme.op {limit =}")
        items = buffer.request("completion", position=buffer.at("}"))["items"]
        self.assertIn(" dense", [item["textEdit"]["newText"] for item in items])
        self.assertLessEqual(max(item["kind"] for item in items), 18)
