"""The wire form of the editor features. What they find is tested in test/unit/ide."""

import base64
import pathlib
import urllib.parse

from client import CAPABILITIES, apply_edits
from harness import ServerTest

TEXT = """\
// RUN: mlir-opt %s --cse | FileCheck %s
func.func private @"größe"(%by: f32, %times: index) -> f32
func.func @f(%x: tensor<4xf32>, %i: index) -> f32 {
  %any = tensor.cast %x : tensor<4xf32> to tensor<?xf32> loc("model.py":12:5)
  %item = tensor.extract %any[%i] : tensor<?xf32>
  %r = call @"größe"(%item, %i) : (f32, index) -> f32
  return %r : f32
}
"""
URI = "file:///project/a.mlir"


class FeaturesTest(ServerTest):
    def open(self, **capabilities):
        return self.start(capabilities=CAPABILITIES | capabilities).open(TEXT, URI)

    def test_hover_and_hints_wait_for_the_fold(self):
        buffer = self.open()
        hover = buffer.request("hover", position=buffer.at("%any["))
        self.assertIn("`tensor<?xf32>` folds to `tensor<4xf32>`", hover["contents"]["value"])
        self.assertEqual(buffer.text_of(hover["range"]), "%any")
        self.assertEqual(buffer.request("inlayHint", range=buffer.span(0, len(TEXT))), [
            {"position": buffer.at(" = tensor.cast"), "label": ": tensor<4xf32>", "kind": 1}])

    def test_definition_goes_to_the_file_of_a_location(self):
        buffer = self.open()
        [origin] = buffer.request("definition", position=buffer.at("tensor.cast"))
        self.assertEqual(origin["uri"], "file:///project/model.py")
        self.assertEqual(origin["range"]["start"], {"line": 11, "character": 4})
        [name] = buffer.request("definition", position=buffer.at("%any["))
        self.assertEqual(name["range"]["start"], buffer.at("%any"))

    def test_references_and_rename(self):
        buffer = self.open()
        at = buffer.at('@"größe"')
        [use] = buffer.request("references", position=at, context={"includeDeclaration": False})
        self.assertEqual(use["range"]["start"], buffer.at('@"größe"(%item'))
        self.assertEqual(buffer.edited(buffer.request("rename", position=at, newName="size")),
                         TEXT.replace('@"größe"', "@size"))
        self.assertIn("already used", self.assert_error(
            -32803, buffer.client, buffer.send("rename", position=at, newName="f")))

    def test_symbols_and_calls(self):
        buffer = self.open()
        outline = buffer.request("documentSymbol")
        self.assertEqual([each["name"] for each in outline], ["größe", "f"])
        [found] = buffer.client.request("workspace/symbol", {"query": "gr"})
        at = found["location"]["range"]["start"]
        [item] = buffer.request("prepareCallHierarchy", position=at)
        [call] = buffer.client.request("callHierarchy/incomingCalls", {"item": item})
        self.assertEqual(call["from"]["name"], "f")
        self.assertEqual(buffer.request("foldingRange"), [{"startLine": 2, "endLine": 6}])

    def test_semantic_tokens_count_in_the_negotiated_encoding(self):
        self.assertEqual(self.open().request("semanticTokens/full")["data"][:15],
                         [1, 0, 9, 0, 0, 0, 18, 8, 4, 1, 0, 9, 3, 2, 1])

    def test_completion_and_signature_help(self):
        buffer = self.open()
        first = buffer.request("completion", position=buffer.at("xtract"))["items"][0]
        self.assertEqual(apply_edits(TEXT, [first["textEdit"]]), TEXT.replace("extract", "empty"))
        del first["documentation"]
        resolved = buffer.client.request("completionItem/resolve", first)
        self.assertIn("empty tensor", resolved["documentation"]["value"])
        hint = buffer.request("signatureHelp", position=buffer.at("%i) : (f32"))
        parameters = hint["signatures"][0]["parameters"]
        self.assertEqual(parameters[hint["activeParameter"]]["label"], "%times: index")

    def test_explain_and_dataflow(self):
        buffer = self.open()
        at = buffer.at("tensor.cast")
        step = buffer.request("tensor-lsp/explain", position=at)["steps"][0]
        self.assertEqual((step["pattern"], buffer.text_of(step["range"])),
                         ("ExtractFromTensorCast", "tensor.extract"))
        graph = buffer.request("tensor-lsp/dataflow", position=at, depth=1)
        self.assertEqual([(node["kind"], node["folds"]) for node in graph["nodes"]],
                         [("cast", True), ("argument", False), ("op", False)])

    def test_a_lens_works_without_a_plugin(self):
        buffer = self.open(window={"showDocument": {"support": True}})
        run, _, fold = (lens["command"] for lens in buffer.request("codeLens"))
        self.assertEqual((run["title"], fold["title"]),
                         ("Preview --cse", "1 cast folds, 4 ops become 3"))
        buffer.client.request("workspace/executeCommand", fold)
        uri = buffer.client.wait_for_method("window/showDocument")["params"]["uri"]
        shown = pathlib.Path(urllib.parse.unquote(urllib.parse.urlparse(uri).path))
        self.assertIn("+  %item = tensor.extract %x[%i]", shown.read_text())
        self.assertEqual(shown.stat().st_mode & 0o777, 0o600)
        buffer.client.request("shutdown")
        buffer.client.notify("exit")
        buffer.client.process.wait()
        self.assertFalse(shown.parent.exists())

        plain = self.open()
        plain.client.request("workspace/executeCommand", run)
        message = plain.client.wait_for_method("window/showMessage")["params"]["message"]
        self.assertIn("Nothing changes", message)

    def test_a_preview_writes_no_file(self):
        buffer, target = self.open(), self.directory() / "snapshot.mlir"
        request = buffer.send("tensor-lsp/preview",
                              pipeline=f"snapshot-op-locations{{filename={target}}}")
        self.assertIn("never runs", self.assert_error(-32803, buffer.client, request))
        self.assertFalse(target.exists())

    def test_bytecode_there_and_back(self):
        client, path = self.open().client, self.directory() / "a.mlirbc"
        output = client.request("mlir/convertToBytecode", {"uri": URI})["output"]
        path.write_bytes(base64.b64decode(output))
        text = client.request("mlir/convertFromBytecode", {"uri": path.as_uri()})["output"]
        self.assertIn("tensor.cast %arg0 : tensor<4xf32> to tensor<?xf32>", text)
        self.assertIn('loc("model.py":12:5)', text)
        as_llvm_names_it = {"uri": f"mlir.bytecode-mlir:{path}"}
        self.assertEqual(client.request("mlir/convertFromBytecode", as_llvm_names_it)["output"],
                         text)
        path.write_text("func.func")
        self.assertEqual("a.mlirbc is not MLIR bytecode", self.assert_error(
            -32803, client, client.send("mlir/convertFromBytecode", {"uri": path.as_uri()})))
