"""Formats each file, and renames every name in it: the IR must stay the same.

mlir-opt is the judge for the chunks that it accepts. For all, the tokens must stay but for the
new names, and so must the server's errors.
"""

import re

from sweep import ServerError, Sweep, edits_of, errors_in

OPTIONS = {"tabSize": 2, "insertSpaces": True}
SUFFIX = re.compile(r"_renamed\d+")
MAX_RENAMES = 3000
# The server has MLIR read the text for each rename, so a large file gets fewer.
MAX_BYTES_READ = 50_000_000


def describe(sweep, source):
    printed = sweep.run_tool("mlir-opt", "--split-input-file", "--allow-unregistered-dialect",
                             "--mlir-print-op-generic", text=source.text).stdout
    with sweep.open(source) as buffer:
        errors = errors_in(buffer.published())
    return {"IR": SUFFIX.sub("", printed),
            "the errors": [error["range"]["start"]["line"] for error in errors]}


def compare(sweep, action, source, changed, expected):
    sweep.counts[f"{action}: files"] += 1
    sweep.counts[f"{action}: files that mlir-opt could judge"] += "module" in expected["IR"]
    for aspect, value in describe(sweep, changed).items():
        if value != expected[aspect]:
            sweep.fail(f"{action} changes {aspect}", source, value if aspect != "IR" else "")


def check_format(sweep, source, expected):
    with sweep.open(source) as buffer:
        formatted = source.edited(buffer.request("formatting", options=OPTIONS))
    if [each[0] for each in formatted.tokens()] != [each[0] for each in source.tokens()]:
        sweep.fail("format changes a token", source)
    if "".join(formatted.text.split()) != "".join(source.text.split()):
        sweep.fail("format changes more than white space", source)
    with sweep.open(formatted) as buffer:
        if edits := buffer.request("formatting", options=OPTIONS):
            sweep.fail("format does not settle", source, edits[0])
    compare(sweep, "format", source, formatted, expected)


def check_rename(sweep, source, expected):
    """Each name gets one of its own, so a missed or a wrong use shows."""
    edits, done, renamed = [], set(), 0
    limit = min(MAX_RENAMES, 1 + MAX_BYTES_READ // (1 + len(source.text)))
    with sweep.open(source) as buffer:
        for token in source.tokens():
            if token[0][0] not in "%^@#!" or token.start() in done or renamed == limit:
                continue
            # Symbols are printed, and so are aliases inside an unknown dialect's attribute.
            stem = "n" if token[0][0] in "%^" else token[0][1:].strip('"')
            try:
                new = edits_of(buffer.request("rename", position=source.position(token.start()),
                                              newName=f"{stem}_renamed{renamed}"))
            except ServerError as error:
                if "meant by the string" in str(error) and f'"{stem}"' in source.text:
                    sweep.counts["rename: refused, as a string has the name"] += 1
                elif "can be renamed" not in str(error):
                    sweep.fail("rename is refused", source, f"{token[0]}: {error}")
                continue
            renamed += 1
            edits += new
            done.update(source.index(edit["range"]["start"]) for edit in new)
    sweep.counts["rename: names"] += renamed
    compare(sweep, "rename", source, source.edited(edits), expected)


def main():
    sweep = Sweep(__doc__)
    for source in sweep.sources():
        expected = describe(sweep, source)
        check_format(sweep, source, expected)
        check_rename(sweep, source, expected)
    sweep.finish()


if __name__ == "__main__":
    main()
