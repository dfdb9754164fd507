"""Large functions, many uses, many files, and an editor that does not read."""

import os
import time

from harness import CAST, ServerTest, lines_of


def chain(count):
    return "\n".join(["func.func @f(%v0: tensor<4xf32>) -> tensor<4xf32> {", *(
        f"  %v{n + 1} = arith.addf %v{n}, %v0 : tensor<4xf32>" for n in range(count)),
        f"  return %v{count} : tensor<4xf32>", "}\n"])


class Large(ServerTest):
    def test_results_after_an_edit_are_those_of_a_fresh_open(self):
        client = self.start()
        buffer = client.open(chain(8000))
        buffer.diagnostics()
        buffer.replace("  %v4001 =",
                       "  %any = tensor.cast %v4000 : tensor<4xf32> to tensor<?xf32>\n"
                       "  %v4001 =")
        hover = buffer.request("hover", position=buffer.at("%any"))
        self.assertIn("folds to `tensor<4xf32>`", hover["contents"]["value"])
        while not lines_of(shown := buffer.published(), "dead-code"):
            pass
        fresh = client.open(buffer.text, "untitled:fresh.mlir")
        self.assertEqual(shown, fresh.diagnostics())
        self.assertEqual(shown, buffer.diagnostics())
        self.assertEqual(hover, fresh.request("hover", position=buffer.at("%any")))

    def test_the_errors_of_an_alias_come_in_two_steps(self):
        buffer = self.start().open("!t = tensor<4xf32>\n" + chain(3000).replace(
            "%v0 : tensor<4xf32>", "%v0 : !t"))
        buffer.diagnostics()
        buffer.replace("tensor<4xf32>", "tensor<5xf32>")
        first = len(buffer.published())
        self.assertLess(0, first)
        self.assertLess(first, 3000)
        self.assertEqual(len(buffer.published()), 3001)
        buffer.replace("tensor<5xf32>", "tensor<4xf32>")
        self.assertEqual(buffer.published(), [])
        self.assertEqual(buffer.diagnostics(), [])

    def test_a_cast_with_many_uses_has_a_small_action(self):
        client = self.start()
        uses = "".join(f"  %e{n} = tensor.extract %any[%i] : tensor<?xf32>\n"
                       f"  memref.store %e{n}, %m[%i] : memref<?xf32>\n" for n in range(1500))
        buffer = client.open(
            "func.func @f(%a: tensor<4xf32>, %i: index, %m: memref<?xf32>) {\n"
            "  %any = tensor.cast %a : tensor<4xf32> to tensor<?xf32>\n" + uses + "  return\n}\n")
        notes = buffer.diagnostics()[0]["relatedInformation"]
        self.assertEqual(len(notes), 20)
        self.assertIn("and 1480 more places", notes[-1]["message"])
        at = buffer.at("tensor.cast")
        action = buffer.actions({"start": at, "end": at})[0]
        self.assertLess(len(str(action)), 10_000)
        resolved = client.request("codeAction/resolve", action)
        self.assertNotIn("%any", buffer.edited(resolved["edit"]))

    def test_symbols_of_resting_files_need_no_worker(self):
        client = self.start()
        buffers = [client.open(CAST.replace("@rows", f"@rows{n}"), f"untitled:{n}.mlir")
                   for n in range(30)]

        def search(query):
            return sorted(each["name"] for each in client.request("workspace/symbol",
                                                                  {"query": query}))

        for buffer in buffers:
            buffer.diagnostics()
        self.assertEqual(search("rows"), sorted(f"rows{n}" for n in range(30)))
        workers = set(client.processes())
        self.assertEqual(search("rows29"), ["rows29"])
        self.assertLessEqual(set(client.processes()), workers)
        buffers[0].replace("@rows0", "@columns")
        self.assertEqual(search("columns"), ["columns"])

    def test_edits_wait_while_the_editor_does_not_read(self):
        client = self.start()
        buffer = client.open(chain(1500).replace(", %v0", ", %none"))
        buffer.published()
        for _ in range(60):
            # Not `edit`, which reads while it writes.
            os.write(client.process.stdin.fileno(), buffer.encode_edit(0, 0, "\n"))
            time.sleep(0.03)
        buffer.published()
        self.assertLess(len(client.inbox), 20)
