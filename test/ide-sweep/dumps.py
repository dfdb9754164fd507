"""Makes pass dumps of each file, and holds `passes` and the hover to what the tool printed.

`changed` is compared with the text before and after each pass. The origin of an op, in a dump
without locations, is compared with the same run with them: where an op's name and location have
been there, and never more often, since some section, that section brought it in.

With TENSOR_LSP_ORACLES, files that mlir-opt cannot read go through iree-opt.
"""

import collections
import json
import os
import pathlib
import re
import subprocess
import tempfile

from sweep import Source, Sweep, sample

UPSTREAM = """symbol-dce,func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor,
canonicalize,cse),inline,linalg-generalize-named-ops,func.func(linalg-fold-unit-extent-dims,
linalg-fuse-elementwise-ops),canonicalize,cse,one-shot-bufferize{bufferize-function-boundaries},
canonicalize,cse,func.func(convert-linalg-to-loops,loop-invariant-code-motion,cse),
expand-strided-metadata,lower-affine,canonicalize,convert-scf-to-cf,cse,convert-to-llvm"""
IREE = """iree-stablehlo-input-transformation-pipeline,iree-common-input-transformation-pipeline,
iree-abi-transformation-pipeline,iree-global-optimization-transformation-pipeline,
iree-dispatch-creation-pipeline,iree-flow-transformation-pipeline"""
AFTER, BEFORE = "--mlir-print-ir-after-all", "--mlir-print-ir-before-all"
MODULES = "--mlir-print-ir-module-scope"
OPS_PER_DUMP = 300
OP = re.compile(r'( *)(?:%[^=(]* = )?"?([a-z_0-9]+\.[\w.]+)')

Section = collections.namedtuple("Section", "header lines")


def split(dump):
    """Each section's lines of IR, with their numbers."""
    sections, is_ir = [], False
    for number, line in enumerate(dump.splitlines()):
        if line.startswith("// -----// IR Dump"):
            sections.append(Section(line, []))
            is_ir = True
        elif line.startswith("<stdin>:"):
            is_ir = False
        elif is_ir and line:
            sections[-1].lines.append((number, line))
    return sections


def text_of(section):
    return [line for _, line in section.lines]


def changes_around_passes(sections):
    """For each section after a pass; None where passes run inside a pass."""
    open_passes, changes = [], []
    for previous, section in zip([None, *sections], sections):
        if " Dump Before " in section.header:
            open_passes.append(section)
        else:
            before = open_passes.pop()
            is_plain = before is previous and not open_passes
            changes.append(text_of(before) != text_of(section) if is_plain else None)
    return changes


def changes_between(sections):
    return [None] + [text_of(a) != text_of(b) for a, b in zip(sections, sections[1:])]


def check_changes(sweep, source, kind, path, expected):
    listed = json.loads(subprocess.check_output(
        [sweep.options.server, "passes", path, "--output-format=json"]))
    if len(listed) != len(expected):
        return sweep.fail(kind, source, f"{len(listed)} sections, not {len(expected)}")
    for entry, changed in zip(listed, expected):
        if entry["changed"] is None or changed is None:
            sweep.counts["sections: first, or around nested passes"] += 1
        elif entry["changed"] == changed:
            sweep.counts[f"sections: {'changed' if changed else 'unchanged'}, as we say"] += 1
        else:
            sweep.fail(kind, source, entry)


def list_ops(section):
    """The line, name and location of each op. An op's location ends its last line."""
    ops, open_ops = [], {}
    for number, line in section.lines:
        indent = len(line) - len(line.lstrip())
        if (match := OP.match(line)) and not line.startswith("#"):
            ops.append([number, match.start(2), match[2], "unknown"])
            open_ops[indent] = ops[-1]
        elif not line.lstrip().startswith("}"):
            continue
        if indent in open_ops and line.endswith(")") and " loc(" in line:
            location = line[:-1].rsplit(" loc(", 1)[1]
            # An op that is inlined is the same op.
            open_ops.pop(indent)[3] = re.sub(r'callsite\(| at .*', "", location)
    return ops


def check_origins(sweep, source, plain, located):
    known, since, counts = [], {}, {}
    for number, (section, twin) in enumerate(zip(split(plain), split(located)), 1):
        keys = [tuple(op[2:]) for op in list_ops(twin)]
        last, counts = counts, collections.Counter(keys)
        since = {key: number if key not in last else since[key] if count <= last[key] else None
                 for key, count in counts.items()}
        known += [(op, since[key]) for op, key in zip(list_ops(section), keys)
                  if since[key] and key[1] != "unknown"]
    chosen, right = sample(known, OPS_PER_DUMP), 0
    with sweep.open(Source(source.path, plain)) as buffer:
        for (line, column, name, _), origin in chosen:
            hover = buffer.request("hover", position={"line": line, "character": column})
            said = re.search(r"- (?:Brought in|There from).*?section (\d+).*",
                             hover["contents"]["value"] if hover else "")
            is_right = bool(said) and int(said[1]) == origin
            right += is_right
            doubt = "uncertain" if said and "uncertain" in said[0] else "certain"
            sweep.counts[f"origins: {'right' if is_right else 'wrong'}, {doubt}"] += 1
            if not is_right and os.environ.get("VERBOSE"):
                print(f"line {line + 1}: {name} is from section {origin}: {said and said[0]}")
    if chosen:
        print(f"{source.path}: {right} of {len(chosen)} origins are right", flush=True)


def check_file(sweep, source, tool, pipeline, folder):
    def dump(*flags):
        return sweep.run_tool(
            tool, "--pass-pipeline=builtin.module(" + pipeline.replace("\n", "") + ")",
            "--mlir-disable-threading", "--mlir-elide-elementsattrs-if-larger=64", "-o=/dev/null",
            *flags, text=source.text)

    both = dump(BEFORE, AFTER)
    if both.returncode != 0 or not both.stderr.startswith("// -----// IR Dump"):
        sweep.counts["files that do not get through the passes"] += 1
        return
    around, path = changes_around_passes(split(both.stderr)), folder / "dump.mlir"
    for flags in ([AFTER], [AFTER, MODULES], [BEFORE, MODULES, "--mlir-print-op-generic"]):
        path.write_text(text := dump(*flags).stderr)
        check_changes(sweep, source, " ".join(flags), path,
                      changes_between(split(text)) if MODULES in flags else around)
    flags = [AFTER, MODULES, "--mlir-print-ir-after-change"]
    check_origins(sweep, source, dump(*flags).stderr,
                  dump(*flags, "--mlir-print-debuginfo", "--mlir-print-local-scope").stderr)


def main():
    sweep = Sweep(__doc__)
    tools = [("mlir-opt", UPSTREAM)]
    if oracles := os.environ.get("TENSOR_LSP_ORACLES"):
        tools.append((pathlib.Path(oracles, "iree-opt"), IREE))
    for source in sweep.sources():
        for tool, pipeline in tools:
            # Printed anew, each op has a line of its own, and so a location.
            printed = sweep.run_tool(tool, text=source.text)
            if printed.returncode == 0:
                with tempfile.TemporaryDirectory() as folder:
                    check_file(sweep, Source(source.path, printed.stdout), tool, pipeline,
                               pathlib.Path(folder))
                break
    counts = sweep.counts
    wrong = counts["origins: wrong, certain"] + counts["origins: wrong, uncertain"]
    right = counts["origins: right, certain"] + counts["origins: right, uncertain"]
    if wrong > (wrong + right) * 0.05:
        sweep.fail("origins", source, "fewer than 95% are right")
    sweep.finish()


if __name__ == "__main__":
    main()
