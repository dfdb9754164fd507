"""The lens that runs a function, and the action that reproduces a fault."""

import pathlib
import urllib.parse

from harness import ServerTest, capabilities_with

SHOWING = capabilities_with(window__showDocument={"support": True})
PROGRAM = """\
func.func @main() -> i32 {
  %a = arith.constant 6 : i32
  %b = arith.constant 2 : i32
  %q = arith.divsi %a, %b : i32
  return %q : i32
}
"""
FAULTY = """\
func.func @f(%wide: index) -> index {
  %narrow = arith.index_cast %wide : index to i16
  %back = arith.index_cast %narrow : i16 to index
  return %back : index
}
"""


class RunningTest(ServerTest):
    def take(self, path):
        return pathlib.Path(path).read_text()

    def shown(self, client):
        uri = client.wait_for_method("window/showDocument")["params"]["uri"]
        return self.take(urllib.parse.unquote(urllib.parse.urlparse(uri).path))

    def told(self, client):
        return client.wait_for_method("window/showMessage")["params"]["message"]

    def click_run(self, buffer):
        lens, = (each["command"] for each in buffer.request("codeLens")
                 if each["command"]["title"] == "Run")
        buffer.client.request("workspace/executeCommand", lens)
        return buffer.client

    def test_the_lens_tells_the_result_or_the_error(self):
        buffer = self.start(capabilities=SHOWING).open(PROGRAM)
        self.assertEqual(self.told(self.click_run(buffer)), "@main printed and returned: 3 : i32")
        buffer.replace("  return", "  vector.print %a : i32\n  return")
        self.assertIn("\n6\n3 : i32\n", self.shown(self.click_run(buffer)))
        buffer.replace("constant 2", "constant 0")
        self.assertEqual(self.told(self.click_run(buffer)),
                         "@main stopped at line 4: undefined behaviour: division by zero")

    def reproduce(self, capabilities):
        buffer = self.start(capabilities=capabilities).open(FAULTY)
        at = buffer.at("%back")
        action, = (each for each in buffer.actions({"start": at, "end": at})
                   if "reproduces" in each["title"])
        self.assertNotIn("edit", action)
        buffer.client.request("workspace/executeCommand",
                              action["command"] if "kind" in action else action)
        return buffer.client

    def test_a_reproducer_opens_in_a_new_file(self):
        self.assertIn("func.func @main", self.shown(self.reproduce(SHOWING)))

    def test_a_plain_client_is_told_where_the_reproducer_is(self):
        path = self.told(self.reproduce({})).split(" is ", 1)[1]
        self.assertIn("func.func @main", self.take(path))

    def test_a_fault_without_a_reproducer_offers_none(self):
        buffer = self.start().open("""\
func.func @zero(%x: tensor<?xi32>) -> tensor<?xi32> {
  %none = arith.xori %x, %x : tensor<?xi32>
  return %none : tensor<?xi32>
}""")
        at = buffer.at("%none")
        self.assertNotIn("reproduces", str(buffer.actions({"start": at, "end": at})))
        request = buffer.client.send("workspace/executeCommand", {
            "command": "tensor-lsp.showReproducer",
            "arguments": [{"textDocument": {"uri": buffer.uri}, "position": buffer.at("arith")}]})
        self.assertIn("no fault to reproduce", self.assert_error(-32803, buffer.client, request))
