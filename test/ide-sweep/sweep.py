"""What the sweeps of the editor features share."""

import argparse
import bisect
import collections
import contextlib
import itertools
import pathlib
import random
import re
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "test" / "protocol"))
from client import Buffer, Client, ServerError  # noqa: E402, F401

TOKEN = re.compile(r'//.*|@?"(?:[^"\\\n]|\\.)*"|[%^#!][\w$.-]+(?:#\d+)?|@?[\w$.]+|\S')


class Source:
    """A file's text, with its tokens and their positions in UTF-16."""

    def __init__(self, path, text=None):
        self.path = path
        self.text = path.read_bytes().decode(errors="replace") if text is None else text
        self.starts = [0] + [match.end() for match in re.finditer(r"\r\n?|\n", self.text)]

    def tokens(self):
        return [match for match in TOKEN.finditer(self.text) if not match[0].startswith("//")]

    def position(self, index):
        line = bisect.bisect_right(self.starts, index) - 1
        units = len(self.text[self.starts[line]:index].encode("utf-16-le")) // 2
        return {"line": line, "character": units}

    def index(self, position):
        start, units = self.starts[position["line"]], position["character"]
        head = self.text[start:start + units].encode("utf-16-le")[:2 * units]
        return start + len(head.decode("utf-16-le"))

    def span(self, span):
        return self.index(span["start"]), self.index(span["end"])

    def edited(self, edits):
        pieces, done = [], 0
        for edit in sorted(edits, key=lambda edit: self.span(edit["range"])):
            begin, end = self.span(edit["range"])
            assert begin >= done, f"{self.path}: edits overlap at {edit['range']}"
            pieces += [self.text[done:begin], edit["newText"]]
            done = end
        return Source(self.path, "".join(pieces) + self.text[done:])


def edits_of(workspace_edit):
    return workspace_edit["documentChanges"][0]["edits"]


def errors_in(diagnostics):
    return [each for each in diagnostics if each["severity"] == 1]


class Sweep:
    def __init__(self, description, flags=()):
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("corpus", type=pathlib.Path, help="a file, or a directory of them")
        parser.add_argument("--server", default=ROOT / "build" / "bin" / "tensor-lsp")
        parser.add_argument("--tools", type=pathlib.Path, default="/usr/lib/llvm-22/bin")
        parser.add_argument("--files", type=int, help="take a seeded sample of this many")
        parser.add_argument("--max-bytes", type=int, default=sys.maxsize)
        self.options = parser.parse_args()
        self.counts = collections.Counter()
        self.failures = 0
        self.versions = itertools.count(1)
        self.client = Client([self.options.server, *flags])
        self.client.initialize()

    def sources(self):
        corpus = self.options.corpus.resolve()
        paths = [path for path in ([corpus] if corpus.is_file() else sorted(corpus.rglob("*.mlir")))
                 if path.stat().st_size <= self.options.max_bytes]
        return map(Source, sample(paths, self.options.files or len(paths)))

    @contextlib.contextmanager
    def open(self, source):
        buffer = Buffer(self.client, source.path.as_uri(), source.text)
        # A version of its own tells its diagnostics from those of the last opening.
        buffer.version = next(self.versions)
        self.client.write(buffer.encode_open())
        yield buffer
        buffer.close()
        self.client.inbox.clear()

    @contextlib.contextmanager
    def open_in_peer(self, source):
        """Gives the buffer and its diagnostics. One process a file, since it may die."""
        with Client([self.options.tools / "mlir-lsp-server"]) as peer:
            peer.initialize()
            buffer = peer.open(source.text, source.path.as_uri())
            yield buffer, buffer.published()

    def compare_with_peer(self, compare):
        for source in self.sources():
            with self.open(source) as buffer:
                try:
                    with self.open_in_peer(source) as (peer, _):
                        compare(self, source, buffer, peer)
                except (EOFError, BrokenPipeError):
                    self.counts["files on which mlir-lsp-server died"] += 1

    def run_tool(self, name, *arguments, text):
        return subprocess.run([self.options.tools / name, *arguments], input=text, text=True,
                              errors="replace", capture_output=True)

    def fail(self, kind, source, detail=""):
        self.counts["FAILED: " + kind] += 1
        self.failures += 1
        print(f"{source.path}: {kind}: {detail}"[:1000], flush=True)

    def finish(self):
        self.client.close()
        for kind, count in sorted(self.counts.items()):
            print(f"{count:8}  {kind}")
        sys.exit(1 if self.failures or not self.counts else 0)


def sample(items, count):
    return random.Random(1).sample(items, min(count, len(items)))
