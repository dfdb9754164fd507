"""Settings files, and trust in the plugins that they name."""

import json

from client import encode
from harness import CAST, ServerTest, capabilities_with, codes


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

    def test_an_error_is_shown_once_and_the_last_good_settings_stay(self):
        self.save(ignore=["foldable-cast"])
        buffer = self.start().open(CAST, self.uri)
        buffer.diagnostics()
        self.save(ignroe=[])
        for _ in range(2):
            self.assertNotIn("foldable-cast", codes(buffer.diagnostics()))
        self.assertRegex(self.shown(buffer.client), "ignroe.*ignore")
        self.assertNotIn("window/showMessage", str(buffer.client.inbox))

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
