"""Times a language server as an editor sees it: from writing a message to reading the reply."""

import re
import time
from typing import Callable, NamedTuple, Sequence

from client import Buffer, Client, Json, encode, position_at


class Edit(NamedTuple):
    begin: int
    end: int
    text: str


# Finds an edit of a text; another one for each number, so that no cache has seen it.
EditKind = Callable[[str, int], Edit]


def find_near_middle(text: str, pattern: str, number: int = 0) -> re.Match[str]:
    compiled = re.compile(pattern, re.MULTILINE)
    return compiled.search(text, len(text) * (48 + number % 30) // 100) or compiled.search(text)


def replacing(pattern: str, new: str) -> EditKind:
    """Replaces the pattern's first group."""
    return lambda text, number: Edit(*find_near_middle(text, pattern, number).span(1),
                                     new.format(number + 1))


BREAK = replacing(r"^ +%\w+ = [\w.]+() .*%.*\n +%", ",")
LINE_START = r"^()  %\d+ = linalg.matmul"
NEW_LINE = replacing(LINE_START, "  %unused = tensor.empty() : tensor<{0}xi8>\n")
EDIT_KINDS = {
    "A new line": NEW_LINE,
    "A deleted line": replacing(r"^(  %\d+ = linalg.fill.*\n)", ""),
    "A result's name": replacing(r"^  %(\d+) = linalg.matmul", "product"),
    "A result's type": replacing(r"tensor.empty\(\) : tensor<(\d+)x", "999"),
    "Inside a region": replacing(r"arith\.(addf)", "subf"),
    "An unclosed brace": replacing(r"linalg.yield .*\n  (\})", ""),
    "An alias": replacing(r"^#row = .* -> \((d1)\)", "d0"),
    "A pasted block": replacing(LINE_START, "".join(
        f"  %pasted{n} = tensor.empty() : tensor<{n + 1}x{{0}}xf32>\n" for n in range(50))),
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

    def keystrokes(self, find_edit: EditKind, repeats: int) -> list[float]:
        """Each sample is the mean of an edit and its undoing: one of them ends a parse early."""
        self.settle()
        edits = [find_edit(self.buffer.text, number) for number in range(repeats)]
        return [sum(self.time(self.buffer.encode_edit(*each), self.buffer.published)
                    for each in (edit, self.undo_of(edit))) / 2 for edit in edits]

    def fresh_findings(self, number: int) -> float:
        """From typing an unused op to the finding that says so. It ends with the server at rest."""
        edit = NEW_LINE(self.buffer.text, number)
        undo, line = self.undo_of(edit), position_at(self.buffer.text, edit.begin)["line"]

        def wait() -> None:
            while not any(each["code"] == "dead-code" and each["range"]["start"]["line"] == line
                          for each in self.buffer.published()):
                pass

        self.settle()
        sample = self.time(self.buffer.encode_edit(*edit), wait)
        self.settle()
        self.buffer.edit(*undo)
        self.settle()
        return sample

    def burst(self, keys: int) -> float:
        """From the first key of a comment to the errors and findings after the last."""
        self.settle()
        at = NEW_LINE(self.buffer.text, 0).begin
        typed = [self.buffer.encode_edit(at, at, "//\n")]
        typed += [self.buffer.encode_edit(at + 2 + n, at + 2 + n, "x") for n in range(keys - 1)]
        return self.time(b"".join(typed), self.buffer.diagnostics)

    def type_sizes(self, numbers: range) -> None:
        """Edits that each give a type that the server has not seen before."""
        begin, end, _ = EDIT_KINDS["A result's type"](self.buffer.text, 0)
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
        """The proportional set size of all the server's processes at rest, less their files."""
        self.settle()
        time.sleep(0.3)
        total = 0
        for pid in self.client.processes():
            with open(f"/proc/{pid}/smaps_rollup") as rollup:
                total += sum(int(line.split()[1]) for line in rollup
                             if line.startswith(("Pss_Anon:", "Pss_Shmem:")))
        return total / 1024

    def list_requests(self) -> dict[str, Json]:
        """The params for each method, asked in the middle of a generated file."""
        text = self.buffer.text
        cast = find_near_middle(text, r"= (tensor.cast) (%\w+)")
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
