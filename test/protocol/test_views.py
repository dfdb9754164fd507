"""The requests behind the editors' views and commands."""

from client import apply_edits
from harness import CAST, ServerTest

# MLIR 22.1's folder of addui_extended dies on poison.
CRASHES = """\
func.func @big(%x: f32) -> (f32, i32, i1) {
  %a = math.exp %x : f32
  %p = ub.poison : i32
  %c = arith.constant 1 : i32
  %s, %o = arith.addui_extended %p, %c : i32, i1
  return %a, %s, %o : f32, i32, i1
}
"""
FAILS = """\
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %a, %b = transform.split_handle %root
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
"""


class ViewsTest(ServerTest):
    def refusal(self, text, pipeline):
        buffer = self.start().open(text)
        request = buffer.send("tensor-lsp/preview", pipeline=pipeline)
        return self.assert_error(-32803, buffer.client, request)

    def test_a_crash_names_the_pass_and_the_op(self):
        self.assertRegex(self.refusal(CRASHES, "--cse --canonicalize"),
                         r"the pass canonicalize crashed \(SIG\w+\) "
                         r"on arith.addui_extended in @big at line 5$")

    def test_the_other_chunks_still_show(self):
        buffer = self.start().open("// -----\n".join([CAST, CRASHES, CAST.replace("rows", "last")]))
        preview = buffer.request("tensor-lsp/preview", pipeline="func.func(canonicalize)")
        self.assertRegex(preview["text"], r"(?s)@rows.*constant 4.*@last.*constant 4")
        [note] = preview["notes"]
        self.assertRegex(note, r"^the pass canonicalize crashed .* at line 12; chunk 2 is left out")

    def test_a_failure_names_the_pass_and_the_op(self):
        self.assertRegex(self.refusal(FAILS, "symbol-dce,transform-interpreter,cse"),
                         r"the pass transform-interpreter failed on transform.split_handle "
                         r"in @__transform_main at line 3: .*expected to contain 2 payloads")

    def test_lists_the_passes_that_a_preview_runs(self):
        passes = self.start().open(CAST).request("tensor-lsp/passes")
        self.assertIn({"name": "cse", "summary": "Eliminate common sub-expressions"}, passes)
        names = [each["name"] for each in passes]
        self.assertIn("buffer-deallocation-pipeline", names)
        self.assertNotIn("snapshot-op-locations", names)

    def test_a_rewrite_says_what_it_does(self):
        result = self.start().open(CAST).request("tensor-lsp/rewrite", scope="fixes")
        self.assertEqual((result["summary"], result["notes"]), ("Fixed 1 finding", []))
        self.assertNotIn("tensor.cast", apply_edits(CAST, result["edits"]))
