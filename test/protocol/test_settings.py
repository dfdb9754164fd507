"""Settings files, and trust in the plugins that they name."""

import json
import os
import re

from client import encode
from harness import CAST, ServerTest, capabilities_with, codes, errors

TOY = "irdl.dialect @toy {\n irdl.operation @one {\n %t = irdl.is f32\n irdl.results(r: %t)\n }\n}"
USES_TOY = '%0 = "toy.one"() : () -> i32\n'


class Settings(ServerTest):
    def setUp(self):
        self.root = self.directory()
        self.uri = (self.root / "models" / "a b.mlir").as_uri()

    def save(self, **settings):
        (self.root / ".tensor-lsp.json").write_text(json.dumps(settings))

    def shown(self, client):
        return client.wait_for_method("window/showMessage")["params"]["message"]

    def test_a_change_is_picked_up_with_or_without_a_watcher(self):
        client = self.start(capabilities=capabilities_with(
            workspace__didChangeWatchedFiles={"dynamicRegistration": True}))
        self.assertIn(".tensor-lsp.json", str(client.wait_for_method("client/registerCapability")))
        buffer = client.open(CAST, self.uri)
        self.assertIn("foldable-cast", codes(buffer.diagnostics()))
        self.save(ignore=["foldable-cast"])
        self.assertNotIn("foldable-cast", codes(buffer.diagnostics()))

        client.inbox.clear()
        (self.root / ".tensor-lsp.json").unlink()
        client.notify("workspace/didChangeWatchedFiles", {"changes": []})
        while "foldable-cast" not in codes(buffer.published()):
            pass

    def test_a_plugin_that_fails_leaves_the_others_loaded(self):
        (self.root / "toy.irdl").write_text(TOY)
        (self.root / "bad.irdl").write_text("oops")
        self.save(dialectPlugins=["missing.so", os.environ["EXAMPLE_PLUGIN"]],
                  irdlFiles=["missing.irdl", "toy.irdl", "bad.irdl"])
        client = self.start("--trust-plugins")
        buffer = client.open(USES_TOY + '"example.sign"() : () -> ()\n', self.uri)
        self.assertEqual([each["range"]["start"]["line"] for each in errors(buffer.diagnostics())],
                         [0, 1])
        self.assertRegex(self.shown(client), r"(?s)missing\.so.*missing\.irdl.*bad\.irdl")

    def test_a_file_is_watched_where_it_really_is(self):
        outside, linked = self.directory().resolve(), self.directory().resolve()
        (linked / "real.irdl").write_text(TOY)
        (outside / "toy.irdl").symlink_to(linked / "real.irdl")
        self.save(irdlFiles=[f"../{outside.name}/toy.irdl"])
        client = self.start(capabilities=capabilities_with(workspace__didChangeWatchedFiles={
            "dynamicRegistration": True, "relativePatternSupport": True}))
        client.open(USES_TOY, self.uri).diagnostics()
        for base, name in ((self.root.parent / outside.name, "toy.irdl"), (linked, "real.irdl")):
            self.assertIn(str({"baseUri": base.as_uri(), "pattern": name}), str(client.inbox))

    def test_an_irdl_file_that_is_made_changed_or_deleted_is_picked_up(self):
        irdl = self.directory() / "toy[1].irdl"
        self.save(irdlFiles=[str(irdl)])
        client = self.start(capabilities=capabilities_with(workspace__didChangeWatchedFiles={
            "dynamicRegistration": True, "relativePatternSupport": True}))
        buffer = client.open(USES_TOY, self.uri)
        self.assertRegex(self.shown(client), "^tensor-lsp: cannot load an IRDL file: there is no")
        registration = client.wait_for(lambda message: "toy?1?.irdl" in str(message))
        self.assertIn(irdl.parent.as_uri(), str(registration["params"]["registrations"]))

        def wait_for_errors(count):
            while len(errors(buffer.published())) != count:
                pass

        irdl.write_text(TOY)
        client.notify("workspace/didChangeWatchedFiles", {"changes": []})
        wait_for_errors(1)
        irdl.write_text(TOY.replace("f32", "i32 "))
        client.notify("textDocument/didSave", {"textDocument": {"uri": irdl.as_uri()}})
        wait_for_errors(0)
        irdl.write_text(TOY)
        client.open("", irdl.as_uri())
        wait_for_errors(1)
        irdl.unlink()
        self.assertEqual(errors(buffer.diagnostics()), [])
        self.assertIn(irdl.name, self.shown(client))

    def test_a_change_refreshes_what_the_client_can_refresh_once(self):
        for features in ([], ["codeLens", "diagnostics", "inlayHint", "semanticTokens"]):
            client = self.start(capabilities=capabilities_with(textDocument__diagnostic={}, **{
                f"workspace__{each}": {"refreshSupport": True} for each in features}))
            buffers = [client.open("", self.uri + name) for name in "ab"]
            buffers[1].request("documentSymbol")
            self.save(exclude=features)
            for buffer in buffers:
                buffer.request("documentSymbol")
            self.assertEqual(sorted(message["method"] for message in client.inbox), [
                f"workspace/{each.replace('tics', 'tic')}/refresh" for each in features])

    def test_a_repository_makes_no_link_and_the_cause_comes_first(self):
        bait = "[click](command:evil) https://example.com"
        self.save(**{bait: 1})
        client = self.start(capabilities=capabilities_with(window__showMessage={}))
        buffer = client.open(CAST, self.uri)
        texts = [self.shown(client)]
        self.assertTrue(texts[0].startswith("tensor-lsp: unknown key"))
        self.save(dialectPlugins=[bait], irdlFiles=[bait])
        opening = client.send("mlir/convertFromBytecode",
                              {"uri": (self.root / bait.split()[0]).as_uri()})
        texts += [self.assert_error(-32803, client, opening),
                  client.wait_for_method("window/showMessageRequest")["params"]["message"],
                  self.shown(client)]
        buffer.replace("from the importer", bait)
        client.request("workspace/executeCommand", {
            "command": "tensor-lsp.showPreview", "arguments": [{"uri": self.uri}]})
        for text in texts + [self.shown(client)]:
            self.assertIn("click", text)
            self.assertFalse(re.search(r"]\(|://", text), text)

    def test_other_spellings_of_a_file(self):
        self.save(ignore=["foldable-cast"])
        for start in ("file://localhost", "file:", "mlir.bytecode-mlir:"):
            buffer = self.start().open(CAST, self.uri.replace("file://", start))
            self.assertNotIn("foldable-cast", codes(buffer.diagnostics()))

    def test_an_error_is_shown_once_and_the_last_good_settings_stay(self):
        self.save(ignore=["foldable-cast"])
        buffer = self.start().open(CAST, self.uri)
        buffer.diagnostics()
        self.save(ignroe=[])
        for _ in range(2):
            self.assertNotIn("foldable-cast", codes(buffer.diagnostics()))
        self.assertRegex(self.shown(buffer.client), "ignroe.*ignore")
        self.assertNotIn("window/showMessage", str(buffer.client.inbox))

    def test_an_error_stops_fix_all(self):
        def fix_all():
            action, = buffer.actions(buffer.span(0, 0), only=["source.fixAll"])
            return buffer.edited(buffer.client.request("codeAction/resolve", action)["edit"])

        self.save(ignroe=["foldable-cast"])
        buffer = self.start().open(CAST, self.uri)
        self.assertIn("nothing is fixed automatically", self.shown(buffer.client))
        self.assertEqual(fix_all(), CAST)
        self.save()
        self.assertNotIn("tensor.cast", fix_all())

    def test_an_unsaved_buffer_has_the_settings_of_the_workspace(self):
        self.save(ignore=["foldable-cast"])
        buffer = self.start(rootUri=self.root.as_uri()).open(CAST)
        self.assertNotIn("foldable-cast", codes(buffer.diagnostics()))

    def test_an_excluded_file_has_no_diagnostics(self):
        self.save(exclude=["models"])
        self.assertEqual(self.start().open(CAST + "oops", self.uri).diagnostics(), [])

    def test_a_file_past_the_size_limit_is_refused_until_it_shrinks(self):
        self.save(limits={"fileMegabytes": 1})
        padding = "// padding\n" * 100_000
        buffer = self.start().open(padding + CAST, self.uri)
        refusal, = buffer.published()
        self.assertIn("limit of 1 MB", refusal["message"])
        self.assertIsNone(buffer.request("hover", position=buffer.at("%any")))
        buffer.replace(padding, "")
        self.assertIn("foldable-cast", codes(buffer.diagnostics()))

    def tries_plugin(self, client):
        """The plugin does not exist, so an attempt to load it shows as an error."""
        self.assertIn("foldable-cast", codes(client.open(CAST, self.uri).diagnostics()))
        return any(message.get("method") == "window/showMessage"
                   and message["params"]["type"] == 1
                   and "missing.so" in message["params"]["message"] for message in client.inbox)

    def test_plugins_of_a_repository_need_trust(self):
        self.save(dialectPlugins=["missing.so"])
        inside, elsewhere = self.root.as_uri(), self.directory().as_uri()
        for root, trust, tries in ((inside, None, False), (inside, True, True),
                                   (elsewhere, True, False), (None, [str(self.root)], True),
                                   (inside, [str(self.root)[:-1]], False)):
            with self.subTest(root=root, trust=trust):
                client = self.start(rootUri=root, initializationOptions={"trustPlugins": trust})
                self.assertEqual(self.tries_plugin(client), tries)
                if not tries:
                    self.assertIn("--trust-plugins", self.shown(client))

    def test_the_user_is_asked(self):
        self.save(dialectPlugins=["missing.so"])
        for answer, tries in (("Do not load", False), ("Trust and load", True)):
            with self.subTest(answer):
                client = self.start(capabilities=capabilities_with(window__showMessage={}))
                self.assertFalse(self.tries_plugin(client))
                question = client.wait_for_method("window/showMessageRequest")
                self.assertIn({"title": answer}, question["params"]["actions"])
                client.write(encode({"id": question["id"], "result": {"title": answer}}))
                self.assertEqual(self.tries_plugin(client), tries)

    def test_plugins_of_the_user_need_none(self):
        client = self.start(initializationOptions={"dialectPlugins": ["/missing.so"]})
        self.assertTrue(self.tries_plugin(client))
