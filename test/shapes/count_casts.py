#!/usr/bin/env python3
"""Counts the casts that mlir-opt --canonicalize removes from a corpus, and those that we do.

It takes each chunk that has a cast and that mlir-opt canonicalizes. It fails if
mlir-opt rejects what we make of one.
"""

import argparse
import collections
import os
import pathlib
import re
import subprocess
import sys

CAST = re.compile(r"^[^/\n]*\b(?:tensor|memref)\.cast\b", re.MULTILINE)
MARKER = re.compile(r"^// -----$", re.MULTILINE)
# Fixes leave lit tests alone, and expected errors are of passes that we do not run.
DIRECTIVE = re.compile(r"//\s*(RUN:|expected-).*")


def pipe(command, text):
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=60)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=pathlib.Path)
    parser.add_argument("--tensor-lsp", required=True)
    parser.add_argument("--tools", required=True, help="the directory of mlir-opt")
    options = parser.parse_args()
    opt = [os.path.join(options.tools, "mlir-opt"), "--allow-unregistered-dialect"]
    fix = [options.tensor_lsp, "check", "--fix", "-"]

    counts = collections.Counter()
    for path in sorted(options.corpus.rglob("*.mlir")):
        for chunk in MARKER.split(DIRECTIVE.sub("", path.read_text(errors="replace"))):
            stock = CAST.search(chunk) and pipe([*opt, "--canonicalize"], chunk)
            if not stock or stock.returncode:
                continue
            ours = pipe([*fix, "--select=ALL"], chunk).stdout
            beyond = pipe([*fix, "--select=needless-cast"], stock.stdout).stdout
            for text in (ours, beyond):
                if not text or pipe(opt, text).returncode:
                    sys.exit(f"{path}: a fixed chunk does not verify")
            counts["chunks"] += 1
            for name, text in [("casts written", chunk),
                               ("left by mlir-opt --canonicalize", stock.stdout),
                               ("left by needless-cast after that", beyond),
                               ("left by check --fix --select=ALL", ours)]:
                counts[name] += len(CAST.findall(text))
    for name, count in counts.items():
        print(f"{count:6} {name}")
    sys.exit(not counts)


if __name__ == "__main__":
    main()
