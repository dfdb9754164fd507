"""A small LSP client over real pipes, for the protocol tests and the benchmark."""

import json
import os
import select
import subprocess
import time
from typing import IO, Any, Callable, Optional, Sequence

Json = Any

# What VS Code declares, as far as the server looks.
CAPABILITIES: Json = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "publishDiagnostics": {"relatedInformation": True, "versionSupport": True,
                               "tagSupport": {"valueSet": [1, 2]}},
        "rename": {"prepareSupport": True},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
            "dataSupport": True,
            "isPreferredSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
    },
    "workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": True}},
}


class ServerError(Exception):
    """An error response."""

    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def encode(message: Json) -> bytes:
    text = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False)
    return frame(text.encode(errors="surrogateescape"))


def position(line: int, character: int) -> Json:
    return {"line": line, "character": character}


def position_at(text: str, index: int) -> Json:
    """The UTF-16 position of an index into a text whose lines end with LF or CRLF."""
    start = text.rfind("\n", 0, index) + 1
    units = len(text[start:index].encode("utf-16-le", "surrogatepass")) // 2
    return position(text.count("\n", 0, index), units)


def index_at(text: str, at: Json) -> int:
    start = 0
    for _ in range(at["line"]):
        start = text.find("\n", start) + 1 or len(text)
    units = text[start:start + at["character"]].encode("utf-16-le", "surrogatepass")
    return start + len(units[:2 * at["character"]].decode("utf-16-le", "surrogatepass"))


def apply_edits(text: str, edits: Sequence[Json]) -> str:
    spans = [(index_at(text, edit["range"]["start"]), number,
              index_at(text, edit["range"]["end"]), edit["newText"])
             for number, edit in enumerate(edits)]
    for begin, _, end, new in sorted(spans, reverse=True):
        text = text[:begin] + new + text[end:]
    return text


class Client:
    """A server process. Messages that nobody has waited for yet are in `inbox`."""

    timeout = 120.0

    def __init__(self, command: Sequence[str], cwd: Optional[str] = None,
                 log: Optional[IO[bytes]] = None) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=log or subprocess.DEVNULL, cwd=cwd, bufsize=0)
        self.inbox: list[Json] = []
        self.last_id = 0
        self.syncs_ranges = True
        self.buffer = bytearray()
        # When the last whole message had been read, before it was decoded.
        self.read_at = 0.0

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.process.stdin.close()
        self.process.stdout.close()
        try:
            self.process.wait(5)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def write(self, data: bytes) -> None:
        """Reads meanwhile, so that a server that answers as it reads cannot block."""
        into, out_of = self.process.stdin.fileno(), self.process.stdout.fileno()
        os.set_blocking(into, False)
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[os.write(into, rest):]
            except BlockingIOError:
                if select.select([out_of], [into], [], self.timeout)[0]:
                    self.fill()

    def fill(self) -> None:
        out_of = self.process.stdout.fileno()
        if not select.select([out_of], [], [], self.timeout)[0]:
            raise TimeoutError("the server sent nothing")
        data = os.read(out_of, 1 << 18)
        if not data:
            raise EOFError("the server closed its output")
        self.buffer += data

    def read(self) -> Json:
        while (end := self.buffer.find(b"\r\n\r\n")) < 0:
            self.fill()
        size = end + 4 + int(self.buffer[:end].split(b":")[1])
        while len(self.buffer) < size:
            self.fill()
        self.read_at = time.perf_counter()
        body = self.buffer[end + 4:size]
        del self.buffer[:size]
        return json.loads(body.decode())

    def wait_for(self, matches: Callable[[Json], bool]) -> Json:
        for index, message in enumerate(self.inbox):
            if matches(message):
                return self.inbox.pop(index)
        while not matches(message := self.read()):
            self.inbox.append(message)
        return message

    def wait_for_method(self, method: str) -> Json:
        return self.wait_for(lambda message: message.get("method") == method)

    def notify(self, method: str, params: Json = None) -> None:
        self.write(encode({"method": method, "params": params}))

    def send(self, method: str, params: Json = None) -> int:
        """Sends a request, and gives the id for `result`."""
        self.last_id += 1
        self.write(encode({"id": self.last_id, "method": method, "params": params}))
        return self.last_id

    def result(self, request_id: Json) -> Json:
        reply = self.wait_for(
            lambda message: "method" not in message and message["id"] == request_id)
        if "error" in reply:
            raise ServerError(reply["error"])
        return reply["result"]

    def request(self, method: str, params: Json = None) -> Json:
        return self.result(self.send(method, params))

    def initialize(self, capabilities: Json = CAPABILITIES, **params: Json) -> Json:
        result = self.request("initialize", {
            "processId": None, "rootUri": None, "capabilities": capabilities, **params})
        self.syncs_ranges = result["capabilities"]["textDocumentSync"]["change"] == 2
        self.notify("initialized", {})
        return result

    def open(self, text: str, uri: str = "untitled:test.mlir") -> "Buffer":
        buffer = Buffer(self, uri, text)
        self.write(buffer.encode_open())
        return buffer

    def processes(self) -> list[int]:
        """The ids of the server and all its descendants."""
        found = [self.process.pid]
        for pid in found:
            try:
                with open(f"/proc/{pid}/task/{pid}/children") as children:
                    found += map(int, children.read().split())
            except OSError:
                pass  # It has ended meanwhile.
        return found


class Buffer:
    """An open document, with the client's copy of its text."""

    def __init__(self, client: Client, uri: str, text: str) -> None:
        self.client, self.uri, self.text, self.version = client, uri, text, 1

    def encode_open(self) -> bytes:
        return encode({"method": "textDocument/didOpen", "params": {"textDocument": {
            "uri": self.uri, "languageId": "mlir", "version": self.version, "text": self.text}}})

    def encode_edit(self, begin: int, end: int, new: str) -> bytes:
        """Changes the client's copy, and gives the message that tells the server."""
        change = {"range": self.span(begin, end), "text": new}
        self.text = self.text[:begin] + new + self.text[end:]
        if not self.client.syncs_ranges:
            change = {"text": self.text}
        self.version += 1
        return encode({"method": "textDocument/didChange", "params": {
            "textDocument": {"uri": self.uri, "version": self.version},
            "contentChanges": [change]}})

    def edit(self, begin: int, end: int, new: str) -> None:
        self.client.write(self.encode_edit(begin, end, new))

    def replace(self, old: str, new: str) -> None:
        begin = self.text.index(old)
        self.edit(begin, begin + len(old), new)

    def close(self) -> None:
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.uri}})

    def span(self, begin: int, end: int) -> Json:
        return {"start": position_at(self.text, begin), "end": position_at(self.text, end)}

    def at(self, needle: str, offset: int = 0) -> Json:
        """The position of the first `needle`, plus `offset` characters."""
        return position_at(self.text, self.text.index(needle) + offset)

    def text_of(self, span: Json) -> str:
        return self.text[index_at(self.text, span["start"]):index_at(self.text, span["end"])]

    def send(self, method: str, **params: Json) -> int:
        """A method without a slash gets `textDocument/` in front."""
        if "/" not in method or method.startswith("semanticTokens/"):
            method = "textDocument/" + method
        return self.client.send(method, {"textDocument": {"uri": self.uri}, **params})

    def request(self, method: str, **params: Json) -> Json:
        return self.client.result(self.send(method, **params))

    def published(self) -> list[Json]:
        """The next diagnostics pushed for this version."""
        return self.client.wait_for(
            lambda message: message.get("method") == "textDocument/publishDiagnostics"
            and message["params"]["uri"] == self.uri
            and message["params"].get("version") == self.version)["params"]["diagnostics"]

    def diagnostics(self) -> list[Json]:
        """Both waves, by a pull."""
        return self.request("diagnostic")["items"]

    def actions(self, span: Json, **context: Json) -> list[Json]:
        return self.request("codeAction", range=span, context={"diagnostics": [], **context})

    def edited(self, edit: Json) -> str:
        """The text after a WorkspaceEdit."""
        if "documentChanges" in edit:
            return apply_edits(self.text, [each for change in edit["documentChanges"]
                                           for each in change["edits"]])
        return apply_edits(self.text, edit["changes"][self.uri])
