"""Reads a JSON report, and prints its first file with the first fix made."""

import json
import pathlib
import sys

finding = json.load(sys.stdin)[0]
text = pathlib.Path(finding["file"]).read_text("utf-8")
lines = text.splitlines(keepends=True)


def offset(position):
    return sum(map(len, lines[:position["line"] - 1])) + position["column"] - 1


for edit in reversed(finding["fix"]["edits"]):
    start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
    text = text[:start] + edit["newText"] + text[end:]
sys.stdout.buffer.write(text.encode())
