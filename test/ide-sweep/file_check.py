"""Writes FileCheck lines for the functions of each file, and runs mlir-opt and FileCheck.

The file's own RUN lines give way to one of ours, so every file serves, with its old CHECK lines
in place. Each function is tried alone, with all the lines that are not new blanked out.
"""

import re
import tempfile

from sweep import Source, Sweep, edits_of, sample

PIPELINES = (["--cse"], ["--canonicalize"], ["--linalg-generalize-named-ops", "--cse"])
FLAGS = ["--split-input-file", "--allow-unregistered-dialect"]
FUNCTIONS_PER_FILE = 3


def write_checks(sweep, source, buffer, index):
    at = source.position(index)
    actions = buffer.actions({"start": at, "end": at}, only=["refactor.rewrite.filecheck"])
    return actions and edits_of(sweep.client.request("codeAction/resolve", actions[0])["edit"])


def check_function(sweep, source, buffer, index, passes):
    edits = write_checks(sweep, source, buffer, index)
    if not edits:
        sweep.counts["not offered"] += 1
        return
    changed = source.edited(edits)
    if [each[0] for each in changed.tokens()] != [each[0] for each in source.tokens()]:
        sweep.fail("the code changes", source)
    # Its own chunk, as another may crash mlir-opt or hold a namesake.
    begin = max(source.text.rfind("\n// -----\n", 0, index), 0)
    end = source.text.find("\n// -----\n", index)
    printed = sweep.run_tool("mlir-opt", *FLAGS, *passes,
                             text=source.text[begin:end if end > 0 else None])
    with tempfile.NamedTemporaryFile("w") as checks:
        checks.write("".join(edit["newText"] for edit in edits))
        checks.flush()
        verdict = sweep.run_tool("FileCheck", checks.name, text=printed.stdout)
    if verdict.returncode == 0:
        sweep.counts["pass"] += 1
    elif printed.returncode != 0:
        sweep.counts["mlir-opt rejects the chunk"] += 1
    else:
        sweep.fail("FileCheck", source, [passes, *verdict.stderr.splitlines()[:2]])


def main():
    sweep = Sweep(__doc__)
    for number, original in enumerate(sweep.sources()):
        passes = PIPELINES[number % len(PIPELINES)]
        run = f"// RUN: mlir-opt %s {' '.join(FLAGS + passes)} | FileCheck %s\n"
        source = Source(original.path, run + original.text.replace("RUN:", "RAN:"))
        functions = [match.end() for match in re.finditer(r"^ *(?=func\.func )", source.text, re.M)]
        with sweep.open(source) as buffer:
            for index in sample(functions, FUNCTIONS_PER_FILE):
                check_function(sweep, source, buffer, index, passes)
    if not sweep.counts["pass"]:
        sweep.fail("no lines were written", source)
    sweep.finish()


if __name__ == "__main__":
    main()
