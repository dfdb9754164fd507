#!/usr/bin/env python3
"""Runs tensor-lsp beside mlir-lsp-server and mlir-opt, and prints Markdown tables."""

import argparse
import csv
import functools
import pathlib
import subprocess
import sys
import tempfile
import time
from typing import Callable, Optional, Sequence

ROOT = pathlib.Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "test" / "protocol"))
sys.dont_write_bytecode = True

import dumps  # noqa: E402
import generate  # noqa: E402
import specialize  # noqa: E402
import symbolic  # noqa: E402
import mistakes  # noqa: E402
from commands import Commands  # noqa: E402
from compiler import run_compiler  # noqa: E402
import stablehlo  # noqa: E402
from editing import BREAK, EDIT_KINDS, Session  # noqa: E402
from following import run_following  # noqa: E402
from table import compare, print_head, print_row, spread, start_comparison  # noqa: E402

LARGE = 100_000
SHAPES = {"many functions": generate.many_functions, "one function": generate.one_function}
# The targets are for files like exported models. These show what other files cost.
OTHER_SHAPES = {"all dynamic": generate.all_dynamic, "small kernels": generate.small_kernels}
WEIGHTS = "50 MB of weights"
PEER, OPT = "mlir-lsp-server", "mlir-opt --canonicalize"
# The peer gives up at the first op of an unknown dialect, so those files have no target.
MODELS = {
    "subgraph0_decode_simplify.mlir": 5, "subgraph0_decode_linalg.mlir": 5,
    "05intermediate-optimized.mlir": None, "toy_llama_tp2.mlir": None,
}


@functools.cache
def make_text(shape: str, lines: int = LARGE) -> str:
    return generate.with_weights() if shape == WEIGHTS else (SHAPES | OTHER_SHAPES)[shape](lines)


def time_command(command: Sequence[object], stdin: bytes = b"") -> float:
    start = time.perf_counter()
    result = subprocess.run(list(map(str, command)), input=stdin,
                            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    if result.returncode not in (0, 1):
        sys.exit(f"{command[0]} ended with status {result.returncode}")
    return (time.perf_counter() - start) * 1000


class Benchmark:
    def __init__(self, options: argparse.Namespace, directory: pathlib.Path) -> None:
        self.ours = [str(options.server)]
        self.peer = [str(options.llvm_bin / PEER)]
        self.opt = [options.llvm_bin / "mlir-opt", "--canonicalize"]
        self.corpus: Optional[pathlib.Path] = options.corpus
        self.repeats: int = options.repeats
        self.few = max(1, self.repeats // 2)
        self.directory = directory

    def both(self, text: str, measure: Callable[[Session], list[float]]) -> list[list[float]]:
        """One after the other, so that neither takes a core or a share of pages from the other."""
        samples = []
        for command in (self.ours, self.peer):
            with Session(command, text) as session:
                samples.append(measure(session))
        return samples

    def list_inputs(self, large: dict[str, float], weights: float
                    ) -> list[tuple[str, str, Optional[float]]]:
        """A title, a text and a target for each."""
        inputs = [(f"{lines:,} lines, {shape}", make_text(shape, lines),
                   large[shape] if lines == LARGE else None)
                  for lines in (1000, 10_000, LARGE) for shape in SHAPES]
        inputs.append((WEIGHTS, make_text(WEIGHTS), weights))
        for name, target in MODELS.items() if self.corpus else ():
            text = next(self.corpus.rglob(name)).read_text()
            inputs.append((f"`{name}`, {len(text.splitlines()):,} lines", text, target))
        return inputs

    @functools.cache
    def write_file(self, shape: str) -> pathlib.Path:
        path = self.directory / (shape.replace(" ", "-") + ".mlir")
        path.write_text(make_text(shape))
        return path

    def run_keystroke(self) -> None:
        start_comparison("Keystroke to errors (ms)", PEER)
        for title, text, target in self.list_inputs(dict.fromkeys(SHAPES, 50), 100):
            compare(title, *self.both(text, lambda session: session.keystrokes(
                BREAK, self.repeats * (4 if session.is_ours else 1))), target)

    def run_open(self) -> None:
        start_comparison("Open to first errors (ms)", PEER)
        inputs = self.list_inputs({"many functions": 2, "one function": 1}, 2)
        inputs += [(f"{LARGE:,} lines, {shape}", make_text(shape), None) for shape in OTHER_SHAPES]
        for title, text, target in inputs:
            runs = [self.both(text, lambda session: [session.open_ms]) for _ in range(self.repeats)]
            compare(title, [run[0][0] for run in runs], [run[1][0] for run in runs],
                    None if title.startswith("`") else target)

    def run_completion(self) -> None:
        start_comparison("Completion (ms)", PEER)
        method = "textDocument/completion"
        for shape in SHAPES:
            compare(f"{LARGE:,} lines, {shape}", *self.both(
                make_text(shape), lambda session: session.requests(
                    method, session.list_requests()[method], self.repeats)), 20)

    def run_folds(self) -> None:
        start_comparison("Keystroke to fresh fold findings (ms)", OPT)
        for shape in SHAPES:
            with Session(self.ours, make_text(shape)) as session:
                turns = [(session.fresh_findings(number),
                          time_command([*self.opt, self.write_file(shape)]))
                         for number in range(self.repeats)]
            compare(f"{LARGE:,} lines, {shape}", *zip(*turns), 20)

    def run_following(self) -> None:
        command = [*self.opt, self.write_file("one function")]
        run_following(self.ours, self.peer, self.repeats, lambda: time_command(command))

    def run_batch(self) -> None:
        start_comparison("Command line (ms)", OPT)
        if self.corpus:
            with open(self.corpus / "MANIFEST.tsv") as manifest:
                files = [str(self.corpus / row["local_path"])
                         for row in csv.DictReader(manifest, delimiter="\t")
                         if row["status"] == "ok"]
            # xargs would stop at the first file on which mlir-opt crashes.
            xargs = ["xargs", "-0", "-n1", "-P2", "sh", "-c", '"$@" || true', "sh", *self.opt,
                     "--split-input-file", "--allow-unregistered-dialect"]
            turns = [(time_command([*self.ours, "check", *files]),
                      time_command(xargs, "\0".join(files).encode()))
                     for _ in range(min(self.few, 2))]
            compare(f"`check`, {len(files)} files (`xargs -P2`)", *zip(*turns), 5)
        for shape in SHAPES | OTHER_SHAPES:
            path = self.write_file(shape)
            commands = [[*self.ours, "check"], [*self.ours, "canonicalize"], self.opt]
            turns = [[time_command([*command, path]) for command in commands]
                     for _ in range(self.repeats)]
            check, canonicalize, theirs = zip(*turns)
            for name, ours, target in (("check", check, 2), ("canonicalize", canonicalize, 1)):
                compare(f"`{name}`, {LARGE:,} lines, {shape}", ours, theirs,
                        target if shape in SHAPES else None)

    def run_compiler(self) -> None:
        if self.corpus:
            run_compiler(self.ours, self.corpus, self.repeats, time_command)

    def run_shapes(self) -> None:
        Commands(self.ours, self.opt[0], self.directory, time_command).compare(self.few)

    def run_tenfold(self) -> None:
        Commands(self.ours, self.opt[0], self.directory, time_command).grow()

    def run_stablehlo(self) -> None:
        stablehlo.run(self.ours, self.directory, self.repeats, time_command)

    def run_memory(self) -> None:
        def measure(session: Session) -> list[float]:
            session.keystrokes(BREAK, 1)
            return [session.megabytes()]

        start_comparison("Memory of all processes (PSS, MB)", PEER)
        for shape in SHAPES:
            compare(f"{LARGE:,} lines, {shape}", *self.both(make_text(shape), measure), 1)
        compare(WEIGHTS, *self.both(make_text(WEIGHTS), measure), 2)

    def run_edits(self) -> None:
        start_comparison(f"Other edits to errors, {LARGE:,} lines (ms)", PEER)
        for shape in SHAPES:
            text = make_text(shape)
            with Session(self.ours, text) as ours, Session(self.peer, text) as peer:
                for kind, edit in EDIT_KINDS.items():
                    theirs = peer.keystrokes(edit, min(self.few, 2))
                    compare(f"{kind}, {shape}", ours.keystrokes(edit, self.few), theirs, 1)
                    ours.settle()

    def run_requests(self) -> None:
        columns = [(shape, lines) for shape in SHAPES for lines in (1000, LARGE)]
        rows: dict[str, dict[tuple[str, int], list[float]]] = {}
        for shape, lines in columns:
            with Session(self.ours, make_text(shape, lines)) as session:
                session.settle()
                for method, params in session.list_requests().items():
                    samples = session.requests(method, params, 30 * self.repeats, budget_ms=400)
                    name = method.removeprefix("textDocument/")
                    rows.setdefault(name, {})[shape, lines] = samples
        print_head("Requests, once fold results are in (ms)", "Request",
                   *(f"{lines:,} lines, {shape}" for shape, lines in columns))
        for method, cells in rows.items():
            print_row(f"`{method}`", *map(spread, cells.values()))

    def run_sizes(self) -> None:
        start_comparison("Requests by file size (ms)", "1,000 lines", f"{LARGE:,} lines")
        for shape in SHAPES:
            with (Session(self.ours, make_text(shape)) as large,
                  Session(self.ours, make_text(shape, 1000)) as small):
                asked = [(session, session.list_requests()) for session in (large, small)]
                large.settle()
                small.settle()
                for name in ("hover", "definition", "codeAction"):
                    method = "textDocument/" + name
                    turns = [[session.requests(method, params[method], 1)[0]
                              for session, params in asked] for _ in range(30 * self.repeats)]
                    compare(f"`{name}`, {shape}", *zip(*turns), 0.5)

    def run_specialize(self) -> None:
        specialize.run(self.ours, self.directory, self.few, time_command)

    def run_symbolic(self) -> None:
        symbolic.run(self.ours, self.directory, self.few, time_command)

    def run_burst(self) -> None:
        start_comparison("A burst of keys to errors and fold findings (ms)", "1 key", "100 keys")
        for shape in SHAPES:
            with Session(self.ours, make_text(shape)) as session:
                compare(f"{LARGE:,} lines, {shape}",
                        *([session.burst(keys) for _ in range(self.few)] for keys in (100, 1)))

    def run_mistakes(self) -> None:
        mistakes.run(self.ours, self.repeats, time_command)

    def run_dumps(self) -> None:
        dumps.run(self.ours, self.directory, time_command)

    def run_growth(self) -> None:
        start_comparison("Memory while editing (PSS, MB)", "100 edits", "10,000 edits")
        with Session(self.ours, make_text("many functions", 10_000)) as session:
            session.type_sizes(range(100))
            early = session.megabytes()
            session.type_sizes(range(100, 10_000))
            compare("10,000 lines, a new shape each time", [session.megabytes()], [early], 1 / 1.2)

    def run_scale(self) -> None:
        print_head("Scale", "File", "Open to errors (ms)", "to all findings (ms)",
                   "Keystroke to errors (ms)", "PSS (MB)")
        for shape in SHAPES:
            for lines in (LARGE, 10 * LARGE):
                with Session(self.ours, make_text(shape, lines)) as session:
                    findings = session.open_ms + session.time(b"", session.settle)
                    memory = session.megabytes()
                    print_row(f"{lines:,} lines, {shape}", *map(spread, (
                        [session.open_ms], [findings], session.keystrokes(BREAK, self.few),
                        [memory])))


def main() -> None:
    tables = [name[4:] for name in vars(Benchmark) if name.startswith("run_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=tables, default=tables, metavar="TABLE",
                        help="any of: " + ", ".join(tables))
    parser.add_argument("--server", type=pathlib.Path, default=ROOT / "build/bin/tensor-lsp")
    parser.add_argument("--llvm-bin", type=pathlib.Path, default="/usr/lib/llvm-22/bin",
                        help="the directory of mlir-lsp-server and mlir-opt")
    parser.add_argument("--corpus", type=pathlib.Path,
                        help="real models, listed in a MANIFEST.tsv; adds their rows")
    parser.add_argument("--repeats", type=int, default=6,
                        help="samples for a row; slow rows take half, and fast ones more")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        benchmark = Benchmark(options, pathlib.Path(directory))
        for table in options.only:
            getattr(benchmark, "run_" + table)()


if __name__ == "__main__":
    main()
