"""Holds `failing-check` to mlir-opt and FileCheck, on lit tests and on mutants of their checks.

Each verdict must be theirs, with the same failing lines. After the quick fix the test must pass,
and no line that FileCheck had matched may have changed. `TENSOR_LSP_COMPILER` names a compiler.
"""

import os
import pathlib
import random
import re
import shlex
import subprocess
import tempfile

from sweep import Source, Sweep, edits_of

MUTANTS_PER_FILE = int(os.environ.get("MUTANTS", 3))
CHECK = re.compile(r"^[ \t]*// *[A-Z][A-Z0-9_-]*: *(?=\S)", re.M)
MUTATIONS = [
    (r"\b([a-z]+\.[a-z_]+)\b", r"\1_v2"), (r"\b([a-z]+)\.[a-z_]+\b", r"\1.other"),
    (r"[fi]32\b", "f16"), (r"(?<=[ <\[x])\d+", "977"), (r"@(\w+)", r"@old_\1"),
    (r"\[\[\w+\]\]", "[[MISSING]]"), (r"\{\{[^}]*\}\}", "{{[A-Z]+}}"), (r" : ", " {gone} : "),
    (r"^", "gone.op "), (r"^.*", "gone.op"),
]


def read_commands(text):
    lines = "\n".join(re.findall(r"RUN:(.*?)\s*$", text, re.M)).replace("\\\n", "")
    return [line for line in lines.split("\n") if "FileCheck" in line]


class Oracle:
    """Mutants leave a tool's output as it is, so each tool runs once."""

    def __init__(self, sweep, source, folder):
        self.path, self.commands = folder / source.path.name, []
        self.environment = {"PATH": f"{sweep.options.tools}:{os.environ['PATH']}"}
        for command in read_commands(source.text):
            tools, _, check = command.rpartition("|")
            printed = self.run(tools.replace("%p", str(source.path.parent)), source.text, "")
            self.commands.append((check, printed.stdout if printed.returncode == 0 else None))

    def run(self, command, text, printed):
        self.path.write_bytes(text.encode())
        command = command.replace("%s", shlex.quote(str(self.path)))
        return subprocess.run(["bash", "-o", "pipefail", "-c", command], input=printed, text=True,
                              errors="replace", capture_output=True, env=self.environment)

    def judge(self, text):
        """For each command: whether it passes, and the lines that fail and that match."""
        verdicts = []
        for check, printed in self.commands:
            if printed is None:
                verdicts.append(None)
                continue
            result = self.run(check + " -v --dump-input=never", text, printed)
            verdicts.append((result.returncode == 0, *(
                {int(line) - 1 for line in re.findall(rf"\.mlir:(\d+):\d+: {kind}", result.stderr)}
                for kind in ("error", "remark"))))
        return verdicts


def mutate(text, generator):
    starts = [match.end() for match in CHECK.finditer(text) if "RUN:" not in match[0]]
    for start in sorted(generator.sample(starts, min(len(starts), generator.choice([1, 2, 4]))),
                        reverse=True):
        end = (text + "\n").index("\n", start)
        fitting = [each for each in MUTATIONS if re.search(each[0], text[start:end])]
        pattern, replacement = generator.choice(fitting)
        text = text[:start] + re.sub(pattern, replacement, text[start:end], 1) + text[end:]
    return text


def check_fix(sweep, source, buffer, oracle, finding, expected):
    actions = [each for each in buffer.actions(finding["range"], only=["quickfix"])
               if "FileCheck" in each["title"]]
    if not actions:
        sweep.counts["fixes: none offered"] += 1
        return
    fixed = source.edited(edits_of(sweep.client.request("codeAction/resolve", actions[0])["edit"]))
    old, new = source.text.split("\n"), iter(fixed.text.split("\n"))
    failed = set().union(*(each[1] for each in expected.values()))
    passed = set().union(*(each[2] for each in expected.values())) - failed
    kept = [line for number, line in enumerate(old) if number in passed or not CHECK.match(line)
            and not re.search(r"//.*\b[A-Z][A-Z0-9_{}-]*:", line)]
    after = oracle.judge(fixed.text)
    if not all(after[index][0] for index in expected):
        sweep.fail("the fixed test fails", source)
    elif not all(line in new for line in kept):
        sweep.fail("the fix changes a line that passed", source)
    else:
        sweep.counts["fixes: " + ("some lines removed" if "emove" in actions[0]["title"]
                                  else "all lines kept")] += 1


def check_text(sweep, source, oracle, kind):
    """True if there are verdicts."""
    with sweep.open(source) as buffer:
        findings = [each for each in buffer.diagnostics() if each["code"] == "failing-check"]
        titles = [title for lens in buffer.request("codeLens")
                  if (title := lens["command"]["title"]).startswith("FileCheck")]
        verdicts = oracle.judge(source.text)
        if len(titles) != len(verdicts):
            return sweep.fail("lenses", source, titles)
        judged = {index: verdicts[index] for index, title in enumerate(titles)
                  if "not run" not in title}
        if kind == "tests" and verdicts and all(verdicts):
            sweep.counts[f"tests that mlir-opt can run: {'no ' * (len(judged) < len(titles))}"
                         "verdict on every RUN line"] += 1
            if len(judged) < len(titles) and os.environ.get("VERBOSE"):
                print(source.path.name, {title for title in titles if "not run" in title})
        for index, verdict in judged.items():
            if not verdict or verdict[0] != ("passes" in titles[index]):
                return sweep.fail("verdict", source, [titles[index], verdict and verdict[1]])
            sweep.counts[f"{kind}: RUN lines that {'pass' if verdict[0] else 'fail'}"] += 1
        lines = {each["range"]["start"]["line"] for each in findings}
        lines -= {number for number, line in enumerate(source.text.split("\n")) if "RUN:" in line}
        if lines != set().union(*(each[1] for each in judged.values())):
            sweep.fail("lines", source, sorted(lines))
        elif findings:
            check_fix(sweep, source, buffer, oracle, findings[-1], judged)
        return bool(judged)


def main():
    compiler = os.environ.get("TENSOR_LSP_COMPILER")
    sweep = Sweep(__doc__, ["--compiler", compiler, "--trust-plugins"] if compiler else [])
    for source in sweep.sources():
        if not re.search(r"RUN: *mlir-opt", source.text) or not read_commands(source.text):
            continue
        generator = random.Random(source.path.name)
        with tempfile.TemporaryDirectory() as folder:
            oracle = Oracle(sweep, source, pathlib.Path(folder))
            if check_text(sweep, source, oracle, "tests"):
                for _ in range(MUTANTS_PER_FILE):
                    check_text(sweep, Source(source.path, mutate(source.text, generator)), oracle,
                               "mutants")
    sweep.finish()


if __name__ == "__main__":
    main()
