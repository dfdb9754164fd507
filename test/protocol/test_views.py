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

    def test_each_chunk_that_fails_is_named(self):
        self.assertRegex(self.refusal(CRASHES + "// -----\n" + CRASHES, "canonicalize"),
                         r"at line 5 \(chunk 1\); .* at line 13 \(chunk 2\)$")

    def test_a_function_shows_though_its_neighbour_crashes(self):
        caller = """func.func @ok(%a: tensor<4xf32>) -> index {
          %n = call @rows(%a) : (tensor<4xf32>) -> index
          return %n : index
        }\n"""
        buffer = self.start().open(CRASHES + CAST + caller)
        preview = buffer.request("tensor-lsp/preview", pipeline="inline", position=buffer.at("@ok"))
        self.assertRegex(preview["text"], r"(?s)^func.func @ok.*constant 4")
        [note] = preview["notes"]
        self.assertRegex(note, r"crashed .* in @big .*; @ok is shown without the functions")
        own = buffer.send("tensor-lsp/preview", pipeline="canonicalize", position=buffer.at("@big"))
        self.assertIn("addui_extended in @big", self.assert_error(-32803, buffer.client, own))

    def test_a_pipeline_says_which_function_has_errors(self):
        buffer = self.start().open(CAST + CAST.replace("rows", "bad").replace("%any,", "%nope,"))
        for word, notes in ((None, 1), ("@bad", 1), ("@rows", 0)):
            preview = buffer.request("tensor-lsp/preview", pipeline="cse",
                                     position=word and buffer.at(word))
            self.assertEqual([note[:15] for note in preview["notes"]], ["@bad has errors"] * notes)

    def test_a_wrong_pipeline_says_how_to_mend_it(self):
        self.assertEqual(self.refusal(CAST, "cse{x=1}"),
                         "cannot read the options of cse: no such option x")
        self.assertEqual(self.refusal(CAST, "canonicalize{max-iterations=x}"),
                         "cannot read the options of canonicalize: max-iterations=x")
        self.assertRegex(self.refusal(CAST, "tosa-to-linalg"), r"func\.func\(.*TosaToLinalg")

    def test_no_function_is_traced_outside_one(self):
        buffer = self.start().open("module {\n" + CAST + "}\n")
        request = buffer.send("tensor-lsp/explain", scope="function", position=buffer.at("module"))
        self.assertIn("not in a function", self.assert_error(-32803, buffer.client, request))

    def test_a_selection_says_what_it_withholds(self):
        buffer = self.start().open("""func.func @f(%x: i32, %m: memref<i32>) {
          %true = arith.constant true
          scf.if %true {
            memref.store %x, %m[] : memref<i32>
          }
          return
        }""")
        for word, summary, notes in (
                ("scf.if", "Nothing was changed", ["scf.if was left as it is, as its body goes on "
                                                   "past the selection (line 3)"]),
                ("@f", "Nothing to canonicalize", [])):
            result = buffer.request("tensor-lsp/rewrite", scope="selection",
                                    range={"start": buffer.at(word), "end": buffer.at(word, 1)})
            self.assertEqual(result, {"summary": summary + " in the selection", "notes": notes,
                                      "edits": []})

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
