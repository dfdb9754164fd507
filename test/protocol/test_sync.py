"""The server's text stays the editor's, and positions mean the same on both sides."""

from client import Buffer, frame, position
from harness import CASES, CAST, ServerTest, capabilities_with, codes, errors, lines_of

WIDE = 'func.func @f(%a: i32) -> i32 attributes {s = "😀😀日本語é"} { return %z : i32 }\n'


def change(buffer, *changes):
    buffer.version += 1
    buffer.client.notify("textDocument/didChange", {
        "textDocument": {"uri": buffer.uri, "version": buffer.version},
        "contentChanges": list(changes)})


class Positions(ServerTest):
    def test_each_encoding(self):
        before = WIDE[:WIDE.index("%z")]
        for encoding, column in (("utf-8", len(before.encode())), ("utf-16", len(before) + 2),
                                 ("utf-32", len(before))):
            with self.subTest(encoding):
                client = self.spawn()
                result = client.initialize(
                    capabilities_with(general__positionEncodings=["ebcdic", encoding, "utf-16"]))
                self.assertEqual(result["capabilities"]["positionEncoding"], encoding)
                buffer = client.open(WIDE)
                span = {"start": position(0, column), "end": position(0, column + 2)}
                self.assertEqual([each["range"] for each in buffer.published()], [span])
                change(buffer, {"range": span, "text": "%a"})
                self.assertEqual(buffer.published(), [])

    def test_each_line_ending(self):
        for ending in ("\n", "\r\n", "\r"):
            with self.subTest(ending):
                buffer = self.start().open(CAST.replace("\n", ending))
                self.assertEqual(lines_of(buffer.diagnostics(), "foldable-cast"), [2])

    def test_invalid_utf8_and_lone_surrogates_keep_their_columns(self):
        for raw in (b"\xe9\xe8\xe7\xe6\xe5\xe4", b"\\ud83d"):
            with self.subTest(raw):
                buffer = Buffer(self.start(), "untitled:1", WIDE.replace("😀😀日本語é", "&"))
                body = buffer.encode_open().split(b"\r\n\r\n")[1]
                buffer.client.write(frame(body.replace(b"&", raw)))
                column = buffer.text.index("%z") + (0 if raw.isascii() else 5)
                self.assertEqual([each["range"]["start"] for each in buffer.published()],
                                 [position(0, column)])

    def test_a_message_that_quotes_invalid_utf8_is_valid(self):
        buffer = self.start().open('func.call @"\\E9"() : () -> ()\n"a\udce9.b"(%x) : (i1) -> ()')
        self.assertEqual(len(errors(buffer.published())), 2)

    def test_positions_past_the_end_stand_for_the_end(self):
        buffer = self.start().open("func.func private @f(\n")
        change(buffer, {"range": {"start": position(0, 99), "end": position(2**40, 0)},
                        "text": ")"})
        self.assertEqual(buffer.published(), [])


class Sync(ServerTest):
    def test_any_scheme_and_spelling_of_a_uri(self):
        client = self.start()
        uris = ["untitled:Untitled-1", "file:///a%20b/%C3%A9.mlir", "git:/a%20b/%C3%A9.mlir?x=1",
                "vscode-vfs://host/a", "file:///bad%zz", "nothing"]
        buffers = [client.open("\n" * line + CAST, uri) for line, uri in enumerate(uris)]
        for line, buffer in enumerate(buffers):
            self.assertEqual(lines_of(buffer.diagnostics(), "foldable-cast"), [line + 2])

    def test_full_text_and_no_changes(self):
        buffer = self.start().open(CAST)
        change(buffer, {"text": CAST.replace("return %n", "return %m")})
        self.assertEqual(lines_of(buffer.published(), "syntax-error"), [4])
        change(buffer)
        self.assertEqual(lines_of(buffer.published(), "syntax-error"), [4])

    def test_changes_in_one_message_apply_in_order(self):
        for count in (3, 200):
            for order in (1, -1):
                with self.subTest(count=count, order=order):
                    padding = "//" + "x" * 3000 + "\n"
                    buffer = self.start().open("".join(
                        f"{padding}func.func private @f{n}(i0oops)\n" for n in range(count)))
                    self.assertEqual(len(buffer.published()), count)
                    starts = [buffer.at(f"@f{n}(", len(f"@f{n}(")) for n in range(count)]
                    change(buffer, *({"range": {"start": at, "end": {**at, "character": 99}},
                                      "text": "f32)"} for at in starts[1:][::order]))
                    self.assertEqual([each["range"]["start"]["line"]
                                      for each in buffer.published()], [1])

    def test_a_burst_is_parsed_a_few_times(self):
        buffer = self.start().open(CAST)
        buffer.diagnostics()
        buffer.client.inbox.clear()
        buffer.client.write(b"".join(buffer.encode_edit(0, 0, "\n") for _ in range(100)))
        self.assertEqual(lines_of(buffer.diagnostics(), "foldable-cast"), [102])
        self.assertLess(len(buffer.client.inbox), 20)

    def test_a_text_that_outgrows_its_buffer(self):
        buffer = self.start().open(CAST)
        buffer.published()
        buffer.edit(0, 0, "//" + "x" * (20 << 20) + "\n")
        self.assertEqual(lines_of(buffer.diagnostics(), "foldable-cast"), [3])

    def test_a_large_text_with_escapes(self):
        buffer = self.start().open('// "é" \\ \t😀\r\n' * 50_000 + CAST)
        self.assertEqual(lines_of(buffer.diagnostics(), "foldable-cast"), [50_002])

    def test_chunks_are_apart(self):
        diagnostics = self.start().open(CAST + "// -----\n" + CAST).diagnostics()
        self.assertEqual(errors(diagnostics), [])
        self.assertEqual(lines_of(diagnostics, "foldable-cast"), [2, 9])

    def test_closing_clears_diagnostics_and_ends_the_worker(self):
        buffer = self.start().open("oops")
        self.assertEqual(codes(buffer.published()), ["syntax-error"])
        buffer.close()
        self.assertEqual(buffer.published(), [])
        buffer.client.request("shutdown")
        self.assertEqual(buffer.client.processes(), [buffer.client.process.pid])

    def test_many_documents_share_a_few_workers(self):
        client = self.start()
        buffers = [client.open(CAST, f"untitled:{n}") for n in range(30)]
        for buffer in buffers:
            self.assertIn("foldable-cast", codes(buffer.diagnostics()))
        self.assertLess(len(client.processes()), 30)
        buffers[0].replace("return %n", "return %m")
        self.assertEqual(lines_of(buffers[0].published(), "syntax-error"), [4])

    def test_ordinary_files(self):
        error_lines = {"foreign-loc": [2], "stale-own-location": [3], "utf16-columns": [1]}
        client = self.start()
        for path in sorted((CASES / "ordinary-files").iterdir()):
            with self.subTest(path.name):
                text = path.read_bytes().decode(errors="surrogateescape")
                buffer = client.open(text.replace(f'"{path.name}"', f'"{path}"'), path.as_uri())
                self.assertEqual([each["range"]["start"]["line"]
                                  for each in errors(buffer.diagnostics())],
                                 error_lines.get(path.stem, []))
