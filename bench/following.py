"""The work that should follow an edit or one op, and not the size of the file."""

import time
from typing import Callable, Sequence

from client import Client, encode, position_at
from editing import EDIT_KINDS, EditKind, Session, find_near_middle
from table import compare, print_head, print_row, spread, start_comparison

import generate

LARGE, SMALL = 100_000, 1000
CAST = r"^  (%\w+)() = (tensor.cast)"
SHAPES = {"one function": generate.one_function, "many functions": generate.many_functions}


def hover_after_key(session: Session, number: int) -> float:
    """From a space behind the name of a cast to its folded type."""
    session.settle()
    client, buffer = session.client, session.buffer
    cast = find_near_middle(buffer.text, CAST, number)
    client.last_id += 1
    data = buffer.encode_edit(*cast.span(2), " ") + encode({
        "id": client.last_id, "method": "textDocument/hover", "params": {
            "textDocument": {"uri": buffer.uri},
            "position": position_at(buffer.text, cast.end(1))}})

    def wait() -> None:
        if "folds to" not in client.result(client.last_id)["contents"]["value"]:
            raise AssertionError("the hover has no folded type")

    return session.time(data, wait)


def edit_at_rest(session: Session, find_edit: EditKind, number: int) -> tuple[float, float]:
    """To the first errors and to all of them: the means of an edit and its undoing."""
    buffer = session.buffer
    edit = find_edit(buffer.text, number)
    first = every = 0.0
    for each in (edit, session.undo_of(edit)):
        session.settle()
        elapsed = session.time(buffer.encode_edit(*each), buffer.published)
        first += elapsed / 2
        if session.is_ours:
            # Any request waits for the errors that are still to come.
            elapsed += session.requests("textDocument/definition", {
                "textDocument": {"uri": buffer.uri}, "position": position_at("", 0)}, 1)[0]
        every += elapsed / 2
    return first, every


def ask_about_cast(session: Session, number: int) -> tuple[float, float]:
    """To resolve its quick fix, and to explain it."""
    buffer = session.buffer
    at = position_at(buffer.text, find_near_middle(buffer.text, CAST, number).start(3))
    action = buffer.actions({"start": at, "end": at}, only=["quickfix"])[0]
    return (session.requests("codeAction/resolve", action, 1)[0], session.requests(
        "tensor-lsp/explain", {"textDocument": {"uri": buffer.uri}, "position": at}, 1)[0])


def search_symbols(command: Sequence[str], files: int, repeats: int) -> list[float]:
    with Client(command) as client:
        client.initialize()
        text = generate.many_functions(300)
        for number in range(files):
            client.open(text, f"untitled:{number}.mlir")
        samples = []
        for _ in range(repeats + 1):
            start = time.perf_counter()
            client.request("workspace/symbol", {"query": "layer_2"})
            samples.append((client.read_at - start) * 1000)
    # The first waits for the files to open.
    return samples[1:]


def run_following(ours: Sequence[str], peer: Sequence[str], repeats: int,
                  canonicalize: Callable[[], float]) -> None:
    """`canonicalize` times mlir-opt on the large function."""
    text = generate.one_function(LARGE)
    with Session(ours, text) as session, Session(peer, text) as theirs:
        start_comparison(f"A keystroke to a hover, {LARGE:,} lines (ms)", "mlir-opt --canonicalize")
        compare("With the folded type, one function",
                [hover_after_key(session, number) for number in range(repeats)],
                [canonicalize() for _ in range(2)], 20)
        start_comparison(f"Edits that reach far, {LARGE:,} lines (ms)", "mlir-lsp-server")
        for kind in ("An unclosed brace", "An alias"):
            first, every = zip(*(edit_at_rest(session, EDIT_KINDS[kind], number)
                                 for number in range(2)))
            session.settle()
            other = [edit_at_rest(theirs, EDIT_KINDS[kind], number)[0] for number in range(2)]
            compare(f"{kind}, to the first errors", first, other, 20)
            compare(f"{kind}, to all errors", every, other)

    start_comparison("About one op (ms)", f"{SMALL:,} lines", f"{LARGE:,} lines")
    for shape, write in SHAPES.items():
        with Session(ours, write(LARGE)) as large, Session(ours, write(SMALL)) as small:
            large.settle()
            sizes = [list(zip(*(ask_about_cast(each, number) for number in range(repeats))))
                     for each in (large, small)]
        for name, *samples in zip(("Resolving a quick fix", "`explain`"), *sizes):
            compare(f"{name}, {shape}", *samples, 1 / 5)

    print_head("Many open files (ms)", "Request", "300 files")
    print_row("`workspace/symbol`", spread(search_symbols(ours, 300, repeats)))
