"""Times a language server as an editor sees it: from writing a message to reading the reply."""

import re
import time
from typing import Callable, NamedTuple, Sequence

from client import Buffer, Client, Json, encode, position_at


class Edit(NamedTuple):
    begin: int
    end: int
    text: str


def find_from_middle(text: str, pattern: str) -> re.Match[str]:
    compiled = re.compile(pattern, re.MULTILINE)
    return compiled.search(text, len(text) // 2) or compiled.search(text)


def replacing(pattern: str, new: str) -> Callable[[str], Edit]:
    """The edit that replaces the first group of the match nearest after the middle."""
    return lambda text: Edit(*find_from_middle(text, pattern).span(1), new)


def paste(text: str) -> Edit:
    lines = [f"  %pasted{n} = tensor.empty() : tensor<{n + 1}x7xf32>\n" for n in range(50)]
    return replacing(r"^()  %\d+ = linalg.matmul", "".join(lines))(text)


BREAK = replacing(r"^ +%\w+ = [\w.]+() .*%.*\n +%", ",")
NEW_LINE = replacing(r"^()  %\d+ = linalg.matmul", "  %unused = tensor.empty() : tensor<7xi8>\n")
EDIT_KINDS = {
    "A new line": NEW_LINE,
    "A deleted line": replacing(r"^(  %\d+ = linalg.fill.*\n)", ""),
    "A result's name": replacing(r"^  %(\d+) = linalg.matmul", "product"),
    "A result's type": replacing(r"tensor.empty\(\) : tensor<(\d+)x", "999"),
    "Inside a region": replacing(r"arith\.(addf)", "subf"),
    "An unclosed brace": replacing(r"linalg.yield .*\n  (\})", ""),
    "An alias": replacing(r"^#row = .* -> \((d1)\)", "d0"),
    "A pasted block": paste,
}


class Session:
    """One server with one open document. All times are in milliseconds."""

    def __init__(self, command: Sequence[str], text: str) -> None:
        self.client = Client(command)
        self.is_ours = self.client.initialize()["serverInfo"]["name"] == "tensor-lsp"
        self.buffer = Buffer(self.client, "file:///benchmark/model.mlir", text)
        self.open_ms = self.time(self.buffer.encode_open(), self.buffer.published)

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.client.close()

    def time(self, data: bytes, wait: Callable[[], object]) -> float:
        self.client.inbox.clear()
        start = time.perf_counter()
        self.client.write(data)
        wait()
        return (self.client.read_at - start) * 1000

    def settle(self) -> None:
        """Waits for the work that we do in the background."""
        if self.is_ours:
            self.buffer.diagnostics()

    def undo_of(self, edit: Edit) -> Edit:
        return Edit(edit.begin, edit.begin + len(edit.text), self.buffer.text[edit.begin:edit.end])

    def keystrokes(self, find_edit: Callable[[str], Edit], repeats: int) -> list[float]:
        """Each sample is the mean of an edit and its undoing: one of them ends a parse early."""
        self.settle()
        edit = find_edit(self.buffer.text)
        pair = edit, self.undo_of(edit)
        return [sum(self.time(self.buffer.encode_edit(*each), self.buffer.published)
                    for each in pair) / 2 for _ in range(repeats)]

    def fresh_findings(self, repeats: int) -> list[float]:
        """From typing an unused op to the finding that says so."""
        edit = NEW_LINE(self.buffer.text)
        undo, line = self.undo_of(edit), position_at(self.buffer.text, edit.begin)["line"]

        def wait() -> None:
            while not any(each["code"] == "dead-code" and each["range"]["start"]["line"] == line
                          for each in self.buffer.published()):
                pass

        samples = []
        for _ in range(repeats):
            self.settle()
            samples.append(self.time(self.buffer.encode_edit(*edit), wait))
            self.settle()
            self.buffer.edit(*undo)
        return samples

    def burst(self, keys: int) -> float:
        """From the first key of a comment to the errors and findings after the last."""
        self.settle()
        at = NEW_LINE(self.buffer.text).begin
        typed = [self.buffer.encode_edit(at, at, "//\n")]
        typed += [self.buffer.encode_edit(at + 2 + n, at + 2 + n, "x") for n in range(keys - 1)]
        return self.time(b"".join(typed), self.buffer.diagnostics)

    def type_sizes(self, numbers: range) -> None:
        """Edits that each give a type that the server has not seen before."""
        begin, end, _ = EDIT_KINDS["A result's type"](self.buffer.text)
        for number in numbers:
            size = str(10_000 + number)
            self.time(self.buffer.encode_edit(begin, end, size), self.buffer.published)
            end = begin + len(size)

    def requests(self, method: str, params: Json, repeats: int,
                 budget_ms: float = 3000) -> list[float]:
        samples: list[float] = []
        while len(samples) < repeats and sum(samples) < budget_ms:
            self.client.last_id += 1
            data = encode({"id": self.client.last_id, "method": method, "params": params})
            samples.append(self.time(data, lambda: self.client.result(self.client.last_id)))
        return samples

    def megabytes(self) -> float:
        """The proportional set size of all the server's processes, at rest."""
        self.settle()
        time.sleep(0.3)
        total = 0
        for pid in self.client.processes():
            with open(f"/proc/{pid}/smaps_rollup") as rollup:
                total += sum(int(line.split()[1]) for line in rollup if line.startswith("Pss:"))
        return total / 1024

    def list_requests(self) -> dict[str, Json]:
        """The params for each method, asked in the middle of a generated file."""
        text = self.buffer.text
        cast = find_from_middle(text, r"= (tensor.cast) (%\w+)")
        use = position_at(text, cast.start(2) + 1)
        line = {"start": {**use, "character": 0}, "end": use}
        screen = {"start": line["start"], "end": {"line": use["line"] + 60, "character": 0}}
        symbol = position_at(text, text.rindex("func.func @", 0, cast.start()) + 12)
        layout = {"options": {"tabSize": 2, "insertSpaces": True}}
        actions = {"range": line, "context": {"diagnostics": []}}
        standard = {
            **{method: {"position": use} for method in (
                "hover", "definition", "documentHighlight", "completion", "signatureHelp",
                "prepareRename")},
            "codeAction": actions,
            "references": {"position": use, "context": {"includeDeclaration": True}},
            "rename": {"position": use, "newName": "%renamed"},
            "selectionRange": {"positions": [use]},
            "prepareCallHierarchy": {"position": symbol},
            **{method: {"range": screen} for method in ("inlayHint", "semanticTokens/range")},
            "rangeFormatting": {"range": screen, **layout},
            "formatting": layout,
            **{method: {} for method in (
                "documentSymbol", "semanticTokens/full", "foldingRange", "codeLens", "diagnostic")},
        }
        at_cast = {"position": position_at(text, cast.start(1))}
        params = {"textDocument/" + method: each for method, each in standard.items()}
        params |= {"tensor-lsp/explain": at_cast, "tensor-lsp/preview": at_cast,
                   "tensor-lsp/dataflow": {"position": use}}
        document = {"textDocument": {"uri": self.buffer.uri}}
        found = {method: {**document, **each} for method, each in params.items()}
        found["workspace/symbol"] = {"query": "layer_7"}
        found["mlir/convertToBytecode"] = {"uri": self.buffer.uri}
        if self.is_ours:
            found["codeAction/resolve"] = self.buffer.request("codeAction", **actions)[0]
            item = self.buffer.request("prepareCallHierarchy", position=symbol)[0]
            found["callHierarchy/incomingCalls"] = {"item": item}
            found["callHierarchy/outgoingCalls"] = {"item": item}
        return found
