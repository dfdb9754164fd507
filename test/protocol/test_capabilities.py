"""A client gets only what it says that it can take."""

import base64
import json

from client import CAPABILITIES
from harness import CAST, ServerTest, capabilities_with, codes

UNUSED = "func.func @f(%a: f32) {\n  %b = arith.negf %a : f32\n  return\n}\n"


class Capabilities(ServerTest):
    def announced(self, capabilities, **params):
        return self.spawn().initialize(capabilities, **params)["capabilities"]

    def test_options_are_announced_only_to_those_who_know_them(self):
        plain, full = self.announced({}), self.announced(CAPABILITIES)
        self.assertEqual((plain["renameProvider"], plain["codeActionProvider"]), (True, True))
        self.assertTrue(full["renameProvider"]["prepareProvider"])
        self.assertTrue(full["codeActionProvider"]["resolveProvider"])

    def test_null_is_no_support(self):
        nulls = {"textDocument": {"diagnostic": None,
                                  "codeAction": {"codeActionLiteralSupport": None}}}
        self.assertEqual(self.announced(nulls), self.announced({}))
        self.assertTrue(self.start(capabilities=nulls).open("oops").published())

    def test_notes_and_tags(self):
        for capabilities, takes in ((CAPABILITIES, True), ({}, False)):
            found = {each["code"]: each for each in
                     self.start(capabilities=capabilities).open(CAST + UNUSED).diagnostics()}
            self.assertEqual("relatedInformation" in found["foldable-cast"], takes)
            self.assertEqual("\nline 4: " in found["foldable-cast"]["message"], not takes)
            self.assertEqual("tags" in found["dead-code"], takes)

    def test_without_literals_an_action_is_a_command_that_applies_its_edit(self):
        client = self.spawn()
        result = client.initialize({"workspace": {"applyEdit": True}})
        buffer = client.open(CAST)
        actions = buffer.actions({"start": buffer.at("%any"), "end": buffer.at("%any")})
        for action in actions:
            self.assertEqual(set(action), {"title", "command", "arguments"})
            self.assertIn(action["command"],
                          result["capabilities"]["executeCommandProvider"]["commands"])
        client.request("workspace/executeCommand", actions[0])
        edit = client.wait_for_method("workspace/applyEdit")["params"]["edit"]
        self.assertNotIn("tensor.cast", buffer.edited(edit))

    def test_without_literals_or_apply_edit_no_edit_is_offered(self):
        buffer = self.start(capabilities={}).open(CAST)
        actions = buffer.actions({"start": buffer.at("%any"), "end": buffer.at("%any")})
        self.assertEqual([each["command"] for each in actions], ["tensor-lsp.showTrace"])
        self.assertNotIn("tensor-lsp.applyAction",
                         self.announced({})["executeCommandProvider"]["commands"])

    def test_flat_symbols(self):
        symbol, = self.start(capabilities={}).open(CAST).request("documentSymbol")
        self.assertEqual(set(symbol), {"name", "kind", "containerName", "location"})

    def test_two_servers_of_llvms_extension_share_no_command(self):
        vscode = capabilities_with(workspace__executeCommand={"dynamicRegistration": True})
        client = self.spawn()
        first, second, ours = (set(each["executeCommandProvider"]["commands"]) for each in (
            client.initialize(vscode)["capabilities"], self.announced(vscode),
            self.announced(vscode, initializationOptions={"diagnostics": "push"})))
        self.assertFalse(first & second)
        self.assertIn("tensor-lsp.showPreview", ours)
        lens, = client.open(CAST).request("codeLens")
        self.assertIn(lens["command"]["command"], first)
        client.request("workspace/executeCommand", lens["command"])
        self.assertIn("arith.constant 4", str(client.wait_for_method("window/showMessage")))

    def test_llvms_extension_with_two_folders(self):
        """It starts a server for each folder, and gives bytecode a scheme of its own."""
        vscode = capabilities_with(workspace__executeCommand={"dynamicRegistration": True})
        commands = []
        for ignored in ([], ["foldable-cast"]):
            folder = self.directory()
            (folder / ".tensor-lsp.json").write_text(json.dumps({"ignore": ignored}))
            client = self.spawn("--stdio", cwd=folder)
            result = client.initialize(vscode, rootUri=folder.as_uri(), workspaceFolders=[
                {"uri": folder.as_uri(), "name": folder.name}])
            commands += result["capabilities"]["executeCommandProvider"]["commands"]
            buffer = client.open(CAST, (folder / "a.mlir").as_uri())
            self.assertEqual("foldable-cast" in codes(buffer.diagnostics()), not ignored)
            lens, = buffer.request("codeLens")
            client.request("workspace/executeCommand", lens["command"])
            self.assertIn("arith.constant 4", str(client.wait_for_method("window/showMessage")))

            saved = client.request("mlir/convertToBytecode", {"uri": buffer.uri})
            (folder / "a.mlirbc").write_bytes(base64.b64decode(saved["output"]))
            uri = f"mlir.bytecode-mlir:{folder}/a.mlirbc"
            opened = client.open(
                client.request("mlir/convertFromBytecode", {"uri": uri})["output"], uri)
            self.assertIn("tensor.cast %arg0", opened.text)
            self.assertEqual("foldable-cast" in codes(opened.diagnostics()), not ignored)
        self.assertEqual(len(set(commands)), len(commands))
