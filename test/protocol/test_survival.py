"""Crashes, hangs, cancellation, and what is left when the editor goes."""

import json
import os
import pathlib
import signal
import subprocess

from client import encode
from harness import CASES, CAST, ServerTest, capabilities_with, errors, lines_of, wait_until

# Valid IR whose canonicalization takes time exponential in its length.
RUNAWAY = "func.func @runaway(%x0: index, %y: index) -> index {\n" + "".join(
    f"  %x{n + 1} = affine.apply affine_map<(d0)[s0] -> ((d0 floordiv {n + 3}) * 7 + d0 mod "
    f"{n + 5} + (d0 + s0) floordiv 11)>(%x{n})[%y]\n" for n in range(24)
) + "  return %x24 : index\n}\n"


def is_alive(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Cases(ServerTest):
    def check_each(self, folder, check):
        """Each file is followed by a function that must keep its results."""
        directory = self.directory()
        (directory / ".tensor-lsp.json").write_text('{"limits": {"foldMilliseconds": 500}}')
        client = self.spawn(cwd=directory)
        client.initialize(rootUri=directory.as_uri())
        for path in sorted((CASES / folder).iterdir()):
            with self.subTest(path.name):
                case = path.read_text()
                buffer = client.open(case + "// -----\n" + CAST)
                diagnostics = buffer.diagnostics()
                self.assertIn(case.count("\n") + 3, lines_of(diagnostics, "foldable-cast"))
                check(path.stem, diagnostics)
                buffer.close()
        self.assertEqual(os.listdir(directory), [".tensor-lsp.json"])

    def test_parse_crash(self):
        self.check_each("parse-crash", self.check_error)

    def test_fold_crash(self):
        self.check_each("fold-crash", self.check_fault)

    def test_fold_runaway(self):
        self.check_each("fold-runaway", self.check_fault)

    def check_error(self, name, diagnostics):
        # This one is valid, and dies only where 2 GB of addresses are not to be had.
        self.assertIn(len(errors(diagnostics)), (0, 1) if name == "resource-align-2g" else (1,))

    def check_fault(self, _, diagnostics):
        self.assertEqual(errors(diagnostics), [])
        self.assertTrue(lines_of(diagnostics, "canonicalizer-fault"))


class Crashes(ServerTest):
    def test_a_statement_that_crashed_is_not_tried_again_and_can_be_mended(self):
        buffer = self.start().open((CASES / "parse-crash/typing-transpose.mlir").read_text())
        self.assertEqual(lines_of(buffer.diagnostics(), "syntax-error"), [2])
        worker = buffer.client.processes()[1]
        buffer.edit(0, 0, "\n")
        self.assertEqual(lines_of(buffer.published(), "syntax-error"), [3])
        buffer.replace("[1, ]", "[1, 0]")
        self.assertEqual(errors(buffer.published()), [])
        self.assertEqual(buffer.client.processes()[1], worker)

    def test_a_worker_that_is_killed_loses_no_edit(self):
        buffer = self.start().open(CAST)
        buffer.edit(0, 0, "\n")
        buffer.diagnostics()
        os.kill(buffer.client.processes()[1], signal.SIGKILL)
        buffer.edit(0, 0, "\n")
        self.assertEqual(lines_of(buffer.diagnostics(), "foldable-cast"), [4])


class LongWork(ServerTest):
    def open_runaway(self, fold_ms=600_000, **params):
        directory = self.directory()
        (directory / ".tensor-lsp.json").write_text(json.dumps(
            {"limits": {"foldMilliseconds": fold_ms}}))
        return self.start(rootUri=directory.as_uri(), **params).open(RUNAWAY + CAST)

    def send_waiting(self, buffer):
        return buffer.send("codeAction", range=buffer.span(0, 0), context={"diagnostics": []})

    def test_a_runaway_is_cut_off(self):
        diagnostics = self.open_runaway(fold_ms=200).diagnostics()
        self.assertEqual(lines_of(diagnostics, "canonicalizer-fault"), [])
        self.assertRegex(str(diagnostics), "not checked, and is left out: .* limit of 0.2 s")
        self.assertEqual(lines_of(diagnostics, "foldable-cast"), [29])

    def test_other_functions_do_not_wait_for_it(self):
        buffer = self.open_runaway()
        self.send_waiting(buffer)
        at = buffer.at("tensor.cast")
        self.assertEqual(buffer.actions({"start": at, "end": at})[0]["kind"], "quickfix")

    def test_cancellation_is_answered_once(self):
        buffer = self.open_runaway()
        waiting = self.send_waiting(buffer)
        buffer.published()
        for _ in range(2):
            buffer.client.notify("$/cancelRequest", {"id": waiting})
        self.assert_error(-32800, buffer.client, waiting)
        buffer.client.request("shutdown")
        self.assertNotIn(waiting, [message.get("id") for message in buffer.client.inbox])

    def test_an_edit_has_a_waiting_request_answered_without_the_folds(self):
        buffer = self.open_runaway()
        waiting = self.send_waiting(buffer)
        buffer.edit(0, 0, "oops\n")
        self.assertEqual({each["data"]["version"] for each in buffer.client.result(waiting)}, {1})
        self.assertEqual(lines_of(buffer.published(), "syntax-error"), [0])

    def test_a_long_request_goes_on_with_the_text_that_it_was_asked_about(self):
        buffer = self.open_runaway()
        buffer.edit(0, 0, "// padding\n" * 100_000)
        endless = buffer.send("tensor-lsp/preview", position=buffer.at("affine.apply"))
        outlines = [buffer.send("documentSymbol") for _ in range(6)]
        buffer.replace("@rows", "@cols")
        buffer.edit(0, 0, "oops\n")
        self.assertEqual(lines_of(buffer.published(), "syntax-error"), [0])
        for each in outlines:
            self.assertEqual([symbol["name"] for symbol in buffer.client.result(each)],
                             ["runaway", "rows"])
        buffer.client.notify("$/cancelRequest", {"id": endless})
        self.assert_error(-32800, buffer.client, endless)

    def test_an_edit_for_an_earlier_text_is_never_sent(self):
        buffer = self.open_runaway()
        at = buffer.at("tensor.cast")
        action, = buffer.actions({"start": at, "end": at}, only=["source.canonicalize"])
        resolving = buffer.client.send("codeAction/resolve", action)
        buffer.edit(0, 0, "\n")
        self.assertIn("text changed", self.assert_error(-32803, buffer.client, resolving))

    def test_closing_answers_a_waiting_request(self):
        buffer = self.open_runaway()
        waiting = self.send_waiting(buffer)
        buffer.close()
        self.assert_error(-32801, buffer.client, waiting)

    def test_progress(self):
        buffer = self.open_runaway(capabilities=capabilities_with(window__workDoneProgress=True))
        creation = buffer.client.wait_for_method("window/workDoneProgress/create")
        buffer.client.write(encode({"id": creation["id"], "result": None}))
        begin = buffer.client.wait_for_method("$/progress")["params"]
        self.assertEqual((begin["token"], begin["value"]["kind"]),
                         (creation["params"]["token"], "begin"))
        buffer.replace(RUNAWAY, "")
        while buffer.client.wait_for_method("$/progress")["params"]["value"]["kind"] != "end":
            pass

    def check_nothing_is_left(self, client, end):
        wait_until(lambda: len(client.processes()) == 3)
        processes = client.processes()
        end()
        wait_until(lambda: not any(map(is_alive, processes)))

    def test_nothing_is_left_when_the_server_is_killed(self):
        client = self.open_runaway().client
        self.check_nothing_is_left(client, client.process.kill)

    def test_nothing_is_left_when_the_pipes_close(self):
        client = self.open_runaway().client
        self.check_nothing_is_left(client, client.process.stdin.close)

    def test_nothing_is_left_when_the_editor_dies_and_its_pipes_live_on(self):
        editor = self.enterContext(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        self.check_nothing_is_left(self.open_runaway(processId=editor.pid).client, editor.kill)
