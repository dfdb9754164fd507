"""Asks every request at every token. An error is a failure, but for a refusal with a reason."""

import re

from sweep import ServerError, Sweep

REFUSAL = re.compile("there is no op here|can be renamed|the pass \\S+ failed|only valid IR|"
                     "not in a function|"
                     "bytecode holds one module")
FORMAT = {"tabSize": 2, "insertSpaces": True}


def requests_for_file():
    for method in ("documentSymbol", "semanticTokens/full", "foldingRange", "codeLens",
                   "diagnostic", "tensor-lsp/explain", "tensor-lsp/preview",
                   "mlir/convertToBytecode"):
        yield method, {}
    yield "formatting", {"options": FORMAT}
    yield "workspace/symbol", {"query": ""}
    yield "tensor-lsp/preview", {"pipeline": "cse"}


def requests_at(start, end):
    for method in ("hover", "definition", "references", "documentHighlight", "prepareRename",
                   "completion", "signatureHelp", "prepareCallHierarchy", "tensor-lsp/dataflow",
                   "tensor-lsp/explain", "tensor-lsp/preview"):
        yield method, {"position": start}
    yield "completion", {"position": end}
    yield "rename", {"position": start, "newName": "fresh_name"}
    yield "selectionRange", {"positions": [start, end]}
    yield "tensor-lsp/preview", {"position": start, "pipeline": "cse"}
    for method in "inlayHint", "semanticTokens/range", "rangeFormatting", "codeAction":
        yield method, {"range": {"start": start, "end": end}, "options": FORMAT,
                       "context": {"diagnostics": []}}


def follow_ups(method, result):
    if method == "prepareCallHierarchy" and result:
        yield "callHierarchy/incomingCalls", {"item": result[0]}
        yield "callHierarchy/outgoingCalls", {"item": result[0]}
    if method == "completion" and result["items"]:
        yield "completionItem/resolve", result["items"][0]


def ask(sweep, source, buffer, requests):
    for method, params, request_id in [(method, params, buffer.send(method, **params))
                                       for method, params in requests]:
        sweep.counts["requests"] += 1
        try:
            ask(sweep, source, buffer, follow_ups(method, sweep.client.result(request_id)))
        except ServerError as error:
            if REFUSAL.search(str(error)):
                sweep.counts["requests refused with a reason"] += 1
            else:
                sweep.fail(method, source, f"{error} for {params}")


def main():
    sweep = Sweep(__doc__)
    for source in sweep.sources():
        sweep.counts["files"] += 1
        with sweep.open(source) as buffer:
            ask(sweep, source, buffer, requests_for_file())
            for token in source.tokens():
                worker = sweep.client.processes()[1]
                sweep.counts["tokens"] += 1
                ask(sweep, source, buffer, requests_at(*map(source.position, token.span())))
                if worker not in sweep.client.processes():
                    sweep.fail("the worker died", source, source.position(token.start()))
    sweep.finish()


if __name__ == "__main__":
    main()
