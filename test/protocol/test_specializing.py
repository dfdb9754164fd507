"""The actions that carry a size or a type through."""

from harness import ServerTest, errors

MODEL = """\
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %e = math.exp %x : tensor<?xf32>
  %l = math.log %e : tensor<?xf32>
  return %l : tensor<?xf32>
}
"""


class SpecializingTest(ServerTest):
    def find_action(self, buffer, at, title):
        action, = (each for each in buffer.actions({"start": at, "end": at})
                   if each["title"] == title)
        return action

    def test_the_action_names_the_input_that_the_request_sets(self):
        buffer = self.start().open(MODEL)
        command = self.find_action(buffer, buffer.at("?xf32>\n  return"),
                                   "Set this size...")["command"]
        size, = command["arguments"]
        self.assertEqual(size["name"], "dim(%x, 0)")
        result = buffer.client.request("tensor-lsp/specialize", size | {"set": ["dim(%x, 0)=8"]})
        self.assertEqual(buffer.edited({"changes": {buffer.uri: result["edits"]}}),
                         MODEL.replace("?", "8"))
        handed_back = buffer.client.send("workspace/executeCommand", command)
        self.assertIn("--set 'dim(%x, 0)=N'", self.assert_error(-32803, buffer.client, handed_back))

    def test_an_edited_type_is_carried_through(self):
        buffer = self.start().open(MODEL)
        buffer.replace("%x: tensor<?xf32>", "%x: tensor<8xf32>")
        error, = errors(buffer.diagnostics())
        self.find_action(buffer, error["range"]["start"], "Cast it here")
        action = self.find_action(buffer, error["range"]["start"], "Carry the new type through")
        self.assertEqual(buffer.edited(buffer.client.request("codeAction/resolve", action)["edit"]),
                         MODEL.replace("?", "8"))
