"""The rows for the user's own compiler."""

import functools
import os
import pathlib
import shutil
from typing import Callable, Sequence

import generate
from editing import BREAK, Session
from table import compare, start_comparison

Timer = Callable[[Sequence[object], bytes], float]


def run_compiler(ours: list[str], corpus: pathlib.Path, repeats: int, time_command: Timer) -> None:
    start_comparison("With a compiler (ms)", "`xargs -P2`, or no compiler")
    path = os.pathsep.join([os.environ.get("TENSOR_LSP_ORACLES", ""), os.environ["PATH"]])
    find = functools.partial(shutil.which, path=path)
    files = sorted(map(str, corpus.rglob("*.mlir")))
    # Through pip's script, a run of iree-opt costs five times as much.
    for name, step in (("mlir-opt-19", 2), ("iree-opt", 8)):
        if not (program := find(name)):
            continue
        chosen = files[::step]
        xargs = ["xargs", "-0", "-n1", "-P2", "sh", "-c", '"$@" || true', "sh", program,
                 "--split-input-file"]
        compare(f"`check --compiler {name}`, {len(chosen)} files",
                [time_command([*ours, "check", "-j2", "--compiler", program, *chosen], b"")],
                [time_command(xargs, "\0".join(chosen).encode())], 2)
    if program := find("mlir-opt-19"):
        samples = []
        for command in ([*ours, "--compiler", program], ours):
            with Session(command, generate.one_function(100_000)) as session:
                session.settle()
                samples.append(session.keystrokes(BREAK, 4 * repeats))
        compare("A keystroke to errors, 100,000 lines, one function", *samples, 0.9)
