"""Runs mlir-opt and tensor-lsp on many texts in few processes."""

import hashlib
import json
import re
import sqlite3
import subprocess
import tempfile
from pathlib import Path

SEPARATOR = "// ===== next text of the sweep"
BATCH_TEXTS = 400
BATCH_BYTES = 4 << 20


def encode(text):
    return text.encode("utf-8", "surrogateescape")


def decode(data):
    return data.decode("utf-8", "surrogateescape")


def batch(texts):
    group, size = [], 0
    for text in texts:
        if group and (len(group) == BATCH_TEXTS or size + len(text) > BATCH_BYTES):
            yield group
            group, size = [], 0
        group.append(text)
        size += len(text)
    if group:
        yield group


class MlirOpt:
    def __init__(self, program, cache):
        self.program = program
        self.cache = sqlite3.connect(cache or ":memory:")
        self.cache.execute("create table if not exists outputs (key primary key, output)")

    def run(self, texts, *flags):
        """Gives the output for each text: empty if it is rejected, or kills mlir-opt."""
        keys = {text: hashlib.sha256(encode(f"{flags}{text}")).digest() for text in texts}
        for group in batch(text for text, key in keys.items() if self.look_up(key) is None):
            for text, output in zip(group, self.run_together(group, flags)):
                self.cache.execute("insert into outputs values (?, ?)", (keys[text], output))
            self.cache.commit()
        return [decode(self.look_up(keys[text])) for text in texts]

    def to_generic(self, texts):
        return self.run(texts, "--mlir-print-op-generic", "--mlir-print-local-scope")

    def verify(self, texts):
        return self.run(texts, "--mlir-print-skip-regions", "--mlir-print-assume-verified",
                        "--mlir-print-local-scope")

    def look_up(self, key):
        row = self.cache.execute("select output from outputs where key = ?", (key,)).fetchone()
        return row and row[0]

    def run_together(self, texts, flags):
        command = [self.program, "--allow-unregistered-dialect", "--mlir-disable-threading",
                   f"--split-input-file={SEPARATOR}", f"--output-split-marker={SEPARATOR}", *flags]
        try:
            result = subprocess.run(command, input=encode(f"\n{SEPARATOR}\n".join(texts)),
                                    stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, timeout=120)
            outputs = result.stdout.split(encode(SEPARATOR))
            if result.returncode in (0, 1) and len(outputs) == len(texts):
                return [output.strip() for output in outputs]
        except subprocess.TimeoutExpired:
            pass
        if len(texts) == 1:
            return [b""]
        half = len(texts) // 2
        return self.run_together(texts[:half], flags) + self.run_together(texts[half:], flags)


class TensorLsp:
    def __init__(self, program, jobs):
        self.program = str(Path(program).resolve())
        self.jobs = jobs

    def run(self, texts, *arguments):
        """Gives the process and the texts afterwards. Text n is the file n.mlir."""
        with tempfile.TemporaryDirectory() as directory:
            paths = [Path(directory, f"{index}.mlir") for index in range(len(texts))]
            for path, text in zip(paths, texts):
                path.write_bytes(encode(text))
            names = [path.name for path in paths]
            result = subprocess.run([self.program, *arguments, "-j", str(self.jobs), *names],
                                    cwd=directory, capture_output=True)
            if result.returncode not in (0, 1):
                raise RuntimeError(f"{arguments[0]} failed: {decode(result.stderr)[-2000:]}")
            return result, [decode(path.read_bytes()) for path in paths]

    def check(self, texts, select="ALL"):
        """Gives the findings of each text."""
        findings = [[] for _ in texts]
        if texts:
            # A chunk is only a part of its test.
            result, _ = self.run(texts, "check", f"--select={select}", "--ignore=failing-check",
                                 "--output-format=json")
            for finding in json.loads(result.stdout):
                findings[int(Path(finding["file"]).stem)].append(finding)
        return findings

    def fix(self, texts, *flags):
        return self.run(texts, "check", "--fix", "--statistics", *flags)[1] if texts else []

    def canonicalize(self, texts):
        """Gives the canonical texts, and what is noted of each."""
        notes = [[] for _ in texts]
        if not texts:
            return [], notes
        result, texts = self.run(texts, "canonicalize", "-i")
        for index, note in re.findall(r"^(?:\./)?(\d+)\.mlir:(.*)", decode(result.stderr), re.M):
            notes[int(index)].append(note)
        return texts, notes
