#!/usr/bin/env python3
"""Holds tensor-lsp's edits on a corpus against mlir-opt. See docs/sweep.md."""

import argparse
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from mlir_text import (apply_edits, find_comments, find_losses, find_unknown_statements,
                       normalize, split_chunks)
from tools import MlirOpt, TensorLsp, batch, decode, encode

REQUIRED_SHARE = 0.98
SMALL_BYTES = 100_000
FIXABLE = {"foldable-cast", "needless-cast", "static-shape", "constant-result", "foldable-op",
           "dead-code"}
UNWRITABLE = re.compile("left as it is: (?!canonicalization|it has errors)")
SAME = "same IR as mlir-opt"
UNEXPLAINED = "other IR, for no reason given"


@dataclass
class Chunk:
    name: str
    text: str


class Tally:
    def __init__(self, keep):
        self.keep = keep
        self.counts = Counter()
        self.failures = defaultdict(list)
        self.verdicts = defaultdict(list)
        self.unfixed = []

    def require(self, holds, failure, chunk, after, detail=""):
        if not holds:
            self.failures[failure].append(f"{chunk.name} {detail}")
            self.save(chunk, after)

    def save(self, chunk, after):
        if self.keep:
            self.keep.mkdir(parents=True, exist_ok=True)
            stem = re.sub(r"\W", "_", chunk.name)
            (self.keep / f"{stem}.mlir").write_bytes(encode(chunk.text))
            (self.keep / f"{stem}.after").write_bytes(encode(after))

    def report(self):
        """Prints the figures, and says whether they pass."""
        for name, count in self.counts.items():
            print(f"{count:7} {name}")
        compared = sum(map(len, self.verdicts.values()))
        for verdict, names in sorted(self.verdicts.items(), key=lambda item: -len(item[1])):
            print(f"{len(names):7} {verdict} ({len(names) / compared:.2%})")
            if verdict != SAME:
                print("".join(f"          {name}\n" for name in names), end="")
        print(f"{len(self.unfixed):7} findings of fixable rules without a fix")
        print("".join(f"          {case}\n" for case in self.unfixed), end="")
        for failure, cases in self.failures.items():
            print(f"{len(cases):7} FAILED: {failure}")
            print("".join(f"          {case}\n" for case in cases), end="")
        unexplained = len(self.verdicts[UNEXPLAINED])
        return compared > 0 and not self.failures and unexplained <= compared * (1 - REQUIRED_SHARE)


def read_chunks(roots):
    for root in roots:
        for path in sorted(root.rglob("*.mlir")) if root.is_dir() else [root]:
            for index, text in enumerate(split_chunks(decode(path.read_bytes()))):
                yield Chunk(f"{path.parent.name}/{path.name}#{index}", text)


def get_errors(findings):
    return Counter(finding["message"] for finding in findings if finding["severity"] == "error")


def get_unknown_dialects(findings):
    hints = (finding["message"] for finding in findings if finding["rule"] == "unknown-dialect")
    return re.findall(r"dialect [`'](\w+)[`'] is not loaded", "\n".join(hints))


def describe(finding):
    return f"{finding['rule']} at line {finding['range']['start']['line']}"


def is_safe(fix):
    """Or would be, were the file no lit test."""
    return fix and (fix["safe"] or fix["title"].endswith("(changes the test's input)"))


def list_fixes(chunks, findings, max_size):
    """Gives a chunk, its findings, the text after one fix and a description of that fix."""
    for chunk, own in zip(chunks, findings):
        seen = set()
        for finding in own if len(chunk.text) <= max_size else []:
            edits = finding["fix"] and finding["fix"]["edits"]
            if edits and str(edits) not in seen:
                seen.add(str(edits))
                yield chunk, own, apply_edits(chunk.text, edits), describe(finding)


def batch_fixes(fixes):
    """A large chunk has many fixes, whose texts must not all be held at once."""
    waiting = []

    def texts():
        for fix in fixes:
            waiting.append(fix)
            yield fix[2]

    for group in batch(texts()):
        yield waiting[:len(group)]
        del waiting[:len(group)]


def judge(chunk, ours, theirs, findings, notes):
    if not theirs:
        return "mlir-opt dies or gives invalid IR"
    if normalize(ours) == normalize(theirs):
        return SAME
    if normalize(ours) == normalize(theirs, keep_unused=False):
        return "mlir-opt leaves an unused constant, hoisted from a region that has no text"
    rules = {finding["rule"] for finding in findings}
    if any("was left out" in note for note in notes) or "canonicalizer-fault" in rules:
        return "a rewrite is guarded"
    if "dropped-attribute" in rules:
        return "an attribute or encoding is kept"
    if "test" in get_unknown_dialects(findings) or '"test.' in chunk.text:
        return "mlir-opt has LLVM's test dialect built in"
    return UNEXPLAINED


class Sweep:
    def __init__(self, options):
        self.opt = MlirOpt(options.mlir_opt, options.cache)
        self.tool = TensorLsp(options.tensor_lsp, options.jobs)
        self.tally = Tally(options.keep)
        self.fixes_up_to = options.fixes_up_to

    def require_comments(self, what, chunk, after, detail=""):
        before, now = find_comments(chunk.text), find_comments(after)
        added = [comment for comment in now - before if "expected-" not in comment]
        self.tally.require(not before - now and not added,
                           f"{what} keeps every comment", chunk, after, detail)

    def require_all_written(self, chunk, notes):
        for note in notes:
            self.tally.require(not UNWRITABLE.search(note),
                               "every canonical function can be written", chunk, "", note)

    def count_missing_fixes(self, chunks, findings):
        for chunk, own in zip(chunks, findings):
            for finding in own:
                if finding["rule"] in FIXABLE and not (finding["fix"] and finding["fix"]["edits"]):
                    self.tally.unfixed.append(f"{chunk.name} {describe(finding)}")
                    self.tally.save(chunk, "")

    def sweep_canonicalize(self, chunks, findings):
        texts = [chunk.text for chunk in chunks]
        results, notes = self.tool.canonicalize(texts)
        changed = [after for before, after in zip(texts, results) if after != before]
        again = dict(zip(changed, self.tool.canonicalize(changed)[0]))
        self.tally.counts["of them changed by canonicalize"] += len(changed)
        # Both sides go through the same printer, which drops a few defaults.
        valid = self.opt.run(results)
        ours = self.opt.to_generic(valid)
        printed = self.opt.run(texts, "--canonicalize")
        theirs = self.opt.to_generic(printed)
        for index, (chunk, after) in enumerate(zip(chunks, results)):
            self.tally.require(valid[index], "canonicalize gives valid IR", chunk, after)
            self.require_comments("canonicalize", chunk, after)
            self.require_all_written(chunk, notes[index])
            self.tally.require(again.get(after, after) == after,
                               "a second canonicalize changes nothing", chunk, after)
            verdict = judge(chunk, ours[index], printed[index] and theirs[index],
                            findings[index], notes[index])
            self.tally.verdicts[verdict].append(" ".join([chunk.name, *notes[index][:1]]))
            if verdict != SAME:
                self.tally.save(chunk, after)

    def require_no_loss(self, what, changes):
        """Each change is a chunk, its text afterwards and a description."""
        before = self.opt.to_generic([chunk.text for chunk, _, _ in changes])
        now = self.opt.to_generic([after for _, after, _ in changes])
        self.tally.counts[f"results of {what} held to lose nothing"] += len(changes)
        for (chunk, after, where), old, new in zip(changes, before, now):
            losses = find_losses(old, new) if new else ["it is invalid"]
            self.tally.require(not losses, f"{what} loses nothing", chunk, after,
                               f"{where}: {', '.join(losses)}")

    def sweep_safe_fixes(self, chunks, findings):
        safe = [[finding for finding in own if is_safe(finding["fix"])] for own in findings]
        for fixes in batch_fixes(list_fixes(chunks, safe, min(self.fixes_up_to, SMALL_BYTES))):
            self.require_no_loss("a safe fix", [(fix[0], *fix[2:]) for fix in fixes])
        chunks = [chunk for chunk, own in zip(chunks, safe) if own]
        texts = [chunk.text.replace("RUN:", "RAN:") for chunk in chunks]
        for flags in ([], ["--select=ALL"]):
            self.require_no_loss("--fix", [
                (chunk, after, " ".join(flags))
                for chunk, text, after in zip(chunks, texts, self.tool.fix(texts, *flags))
                if after != text])

    def sweep_accepted(self, chunks):
        self.tally.counts["chunks that mlir-opt accepts"] += len(chunks)
        findings = self.tool.check([chunk.text for chunk in chunks])
        for chunk, own in zip(chunks, findings):
            errors = get_errors(own)
            self.tally.require(not errors, "no error on valid IR", chunk, "", " ".join(errors))
        self.sweep_canonicalize(chunks, findings)
        self.sweep_safe_fixes(chunks, findings)
        self.count_missing_fixes(chunks, findings)
        for fixes in batch_fixes(list_fixes(chunks, findings, self.fixes_up_to)):
            self.tally.counts["quick fixes in them"] += len(fixes)
            outputs = self.opt.verify([after for _, _, after, _ in fixes])
            for (chunk, _, after, where), output in zip(fixes, outputs):
                self.tally.require(output, "a fix gives valid IR", chunk, after, where)
                self.require_comments("a fix", chunk, after, where)

    def sweep_rejected(self, chunks):
        """mlir-opt cannot judge these, so no change may add an error or touch an unknown op."""
        self.tally.counts["chunks that mlir-opt rejects"] += len(chunks)
        texts = [chunk.text for chunk in chunks]
        findings = self.tool.check(texts)
        sound = [[] if get_errors(own) else own for own in findings]
        self.count_missing_fixes(chunks, sound)
        results, notes = self.tool.canonicalize(texts)
        for chunk, own in zip(chunks, notes):
            self.require_all_written(chunk, own)
        self.check_changes("of these changed by canonicalize",
                           [(chunk, own, after, "canonicalize")
                            for chunk, own, after in zip(chunks, findings, results)
                            if after != chunk.text])
        for fixes in batch_fixes(list_fixes(chunks, findings, self.fixes_up_to)):
            self.check_changes("quick fixes in these", fixes)

    def check_changes(self, what, changes):
        self.tally.counts[what] += len(changes)
        later = self.tool.check([after for _, _, after, _ in changes], "renamed-op")
        for (chunk, findings, after, where), new_findings in zip(changes, later):
            added = get_errors(new_findings) - get_errors(findings)
            self.tally.require(not added, "a change adds no error", chunk, after,
                               f"{where}: {next(iter(added), '')}")
            self.require_comments("a change", chunk, after, where)
            dialects = get_unknown_dialects(findings)
            altered = (find_unknown_statements(after, dialects)
                       - find_unknown_statements(chunk.text, dialects))
            self.tally.require(not altered, "unknown ops change only in operands' names",
                               chunk, after, where)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="directories or .mlir files")
    parser.add_argument("--tensor-lsp", default="build/bin/tensor-lsp")
    parser.add_argument("--mlir-opt", default="mlir-opt-22")
    parser.add_argument("--cache", help="a file that keeps mlir-opt's outputs between runs")
    parser.add_argument("--keep", type=Path, help="a directory for each chunk that stands out")
    parser.add_argument("--fixes-up-to", type=int, default=sys.maxsize, metavar="BYTES",
                        help="leave out the quick fixes of larger chunks")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    options = parser.parse_args()

    sweep = Sweep(options)
    chunks = list(read_chunks(options.corpus))
    outputs = sweep.opt.to_generic([chunk.text for chunk in chunks])
    # It reads generic StableHLO without knowing it, and so is no judge of that.
    outputs = [None if '"stablehlo.' in c.text else output for c, output in zip(chunks, outputs)]
    sweep.sweep_accepted([c for c, output in zip(chunks, outputs) if output])
    sweep.sweep_rejected([c for c, output in zip(chunks, outputs) if not output])
    return 0 if sweep.tally.report() else 1


if __name__ == "__main__":
    sys.exit(main())
