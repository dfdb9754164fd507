"""JSON-RPC, the lifecycle, and mlir-lsp-server's flags."""

import json
import re
import subprocess

from client import encode, frame
from harness import CAST, PROGRAM, ServerTest, codes


class Lifecycle(ServerTest):
    def test_refuses_requests_before_initialize(self):
        client = self.spawn()
        buffer = client.open(CAST)
        self.assert_error(-32002, client, client.send("shutdown"))
        self.assertEqual(client.initialize()["serverInfo"]["name"], "tensor-lsp")
        self.assertEqual(buffer.diagnostics(), [])

    def test_refuses_a_second_initialize(self):
        client = self.start()
        self.assert_error(-32600, client, client.send("initialize", {}))

    def test_answers_earlier_requests_before_shutdown_and_refuses_later_ones(self):
        client = self.start()
        buffer = client.open("")
        earlier, shutdown = buffer.send("diagnostic"), client.send("shutdown")
        self.assertIsNone(client.result(shutdown))
        self.assertIn(earlier, [message.get("id") for message in client.inbox])
        self.assert_error(-32600, client, buffer.send("diagnostic"))
        client.notify("exit")
        self.assertEqual(client.process.wait(), 0)

    def test_exit_without_shutdown_fails(self):
        client = self.start()
        client.notify("exit")
        self.assertEqual(client.process.wait(), 1)

    def test_unknown_methods(self):
        client = self.start()
        client.notify("$/unknown")
        self.assert_error(-32601, client, client.send("textDocument/unknown", {}))
        self.assertEqual(client.inbox, [])

    def test_keeps_a_string_id(self):
        client = self.start()
        client.write(encode({"id": "é\"1", "method": "shutdown"}))
        self.assertIsNone(client.result("é\"1"))

    def test_invalid_params(self):
        client = self.start()
        buffer = client.open(CAST)
        self.assert_error(-32602, client, client.send("textDocument/codeAction", [1]))
        self.assert_error(-32602, client, buffer.send("codeAction", range={"start": 3}))

    def test_a_document_that_is_not_open_has_nothing(self):
        buffer = self.start().open(CAST)
        buffer.close()
        self.assertIsNone(buffer.actions(buffer.span(0, 0)))


class Malformed(ServerTest):
    def check(self, data, code, request_id=None):
        """The server names the fault, once, and goes on."""
        client = self.start()
        client.write(data)
        following = client.send("shutdown")
        message = self.assert_error(code, client, request_id)
        self.assertIsNone(client.result(following))
        self.assertEqual(client.inbox, [])
        return message

    def test_invalid_json(self):
        for body in (b"", b"{", b'{"text": "unclosed', b"\xff\xfe", b'{"a": 1} trailing'):
            with self.subTest(body):
                self.check(frame(body), -32700)

    def test_bad_escape_in_a_text(self):
        opening = encode({"method": "textDocument/didOpen",
                          "params": {"textDocument": {"text": "\n"}}})
        self.check(opening.replace(b"\\n", b"\\q"), -32700)

    def test_json_that_is_no_request(self):
        for body in (b"7", b"[]", b"{}", b'{"jsonrpc": "2.0", "id": [], "method": "shutdown"}'):
            with self.subTest(body):
                self.check(frame(body), -32600)
        self.check(frame(b'{"id": 99, "method": "shutdown"}'), -32600, 99)
        self.check(frame(b'{"jsonrpc": "2.0", "id": 99, "method": 1}'), -32600, 99)

    def test_deep_nesting(self):
        self.assertIn("limit", self.check(frame(b"[" * 1_000_000), -32700))

    def test_very_many_objects(self):
        self.assertIn("limit", self.check(frame(b"[" + b'{"a":1},' * 300_000 + b"1]"), -32600))

    def test_a_refused_request_gets_its_id(self):
        for params, code in ((b"[" * 300 + b"]" * 300, -32700),
                             (b"[" + b'{"id":1},' * 300_000 + b"1]", -32600)):
            for form in (b'{"id": "a,", "method": "m", "params": %b}',
                         b'{"params": %b, "method": "id", "id" : "a,"}'):
                self.check(frame(form % params), code, "a,")
        header, start = b"Content-Length: 9999999999\r\n\r\n", b'{"id": 70, "method": "m", "pa'
        self.check(header + start, -32600, 70)
        self.check(encode({"id": 70, "method": "textDocument/didOpen"}), -32602, 70)

        client = self.start()
        client.write(header)
        self.assert_error(-32600, client, None)
        client.write(start)
        self.assert_error(-32600, client, 70)

    def test_a_malformed_change_is_not_answered_and_changes_nothing(self):
        buffer = self.start().open(CAST)
        for changes in (None, [1], ["0"], [{"text": "oops"}, {"text": 1}],
                        [{"text": "", "range": 1}]):
            buffer.client.notify("textDocument/didChange", {
                "textDocument": {"uri": buffer.uri, "version": 2}, "contentChanges": changes})
        self.assertIn("foldable-cast", codes(buffer.diagnostics()))
        self.assertFalse([message for message in buffer.client.inbox if "error" in message])

    def test_broken_headers(self):
        for data in (b"Content-Length: many\r\n\r\n{}", b"Content-Length: -1\r\n\r\n",
                     b"Content-Type: text\r\n\r\n{}", b'{"id": 1}', b"x" * 200_000):
            with self.subTest(data[:30]):
                self.check(data, -32700)

    def test_an_oversized_message_is_refused_before_its_body(self):
        message = self.check(b"Content-Length: 99999999999999999999999\r\n\r\n{", -32600)
        self.assertIn("limit of 1536 MB", message)

    def test_other_headers_and_slow_input(self):
        client = self.start()
        data = encode({"id": 50, "method": "shutdown"}).replace(b"Content-L", b"content-l")
        for byte in b"Content-Type: application/vscode-jsonrpc; charset=utf-8\r\n" + data:
            client.write(bytes([byte]))
        self.assertIsNone(client.result(50))


class Flags(ServerTest):
    MESSAGES = [
        {"id": 1, "method": "initialize", "params": {"processId": 123, "capabilities": {}}},
        {"method": "textDocument/didOpen",
         "params": {"textDocument": {"uri": "test:///a.mlir", "version": 1, "text": CAST}}},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]

    def run_delimited(self, *flags):
        text = "// RUN: a comment\n" + "\n// -----\n".join(
            json.dumps({"jsonrpc": "2.0", **each}, indent=1) for each in self.MESSAGES)
        result = subprocess.run([PROGRAM, *flags], input=text.encode(), capture_output=True,
                                check=True)
        return re.split(r"Content-Length: \d+\r\n\r\n", result.stdout.decode())[1:], result.stderr

    def test_lit_test_publishes_once_and_in_order(self):
        bodies, log = self.run_delimited("--lit-test")
        initialized, published, shutdown = map(json.loads, bodies)
        self.assertEqual((initialized["id"], shutdown["id"]), (1, 2))
        self.assertIn("foldable-cast", codes(published["params"]["diagnostics"]))
        self.assertTrue(bodies[0].startswith('{\n  "id": 1,'))
        self.assertIn(b"<<<", log)

    def test_delimited_input_alone_is_compact_and_quiet(self):
        bodies, log = self.run_delimited("--input-style=delimited", "--log=error")
        self.assertEqual(bodies[-1], '{"id":2,"jsonrpc":"2.0","result":null}')
        self.assertEqual(log, b"")
