#!/usr/bin/env python3
"""Hides ops of valid IR in an unknown dialect, or misspells one, and has tensor-lsp edit it.

With the disguise undone, mlir-opt must accept the result, and a program must print the same.
"""

import re
import sys
from collections import Counter
from types import SimpleNamespace

from samples import TOKEN, Sweep

from client import Client, ServerError, position_at
from compare import Comparison
from generate import spell_module

OP = re.compile(r"(?m)^\s*(?:%[\w$.:, %]+=\s*)?([a-z_]+)\.[\w.]+(?=[\s(])(?!\s*[=,])")
PREFIX, TYPO, SUFFIX = "hidden_", "_typo", "_renamed"
PROGRAMS_IN_A_MODULE = 10


def insert(text, offsets, piece):
    edges = [0, *sorted(offsets), len(text)]
    return piece.join(text[begin:end] for begin, end in zip(edges, edges[1:]))


def disguise(random, text):
    ops = list(OP.finditer(text))
    if not ops:
        return text
    way, one = random.randrange(4), random.choice(ops)
    if way == 0:
        line = text[one.start(1):].partition("\n")[0]
        # In braces, a word may be an attribute's name, whose misspelling is valid IR.
        words = [word for word in TOKEN.finditer(line.partition("{")[0]) if word[0][0].isalpha()
                 and line.count("<", 0, word.start()) <= line.count(">", 0, word.start())]
        return insert(text, [one.start(1) + random.choice(words).end()], TYPO)
    chosen = ([one] if way == 1
              else [op for op in ops if op[1] == one[1]] if way == 2
              else [op for op in ops if op is one or random.random() < 0.2])
    return insert(text, [op.start(1) for op in chosen], PREFIX)


def undo(text):
    return text.replace(PREFIX, "").replace(TYPO, "")


def rename(random, client, text, counts):
    buffer = client.open(text)
    for _ in range(3):
        names = [name for name in TOKEN.finditer(buffer.text) if name[0][0] in "%^@"
                 and len(name[0]) > 1 and SUFFIX not in name[0] and name[0] != "@main"]
        if not names:
            break
        name = random.choice(names)
        stem = name[0][1:] if name[0][0] == "@" else "n" + name[0][1:]
        try:
            edit = buffer.request("rename", position=position_at(buffer.text, name.start()),
                                  newName=stem + SUFFIX)
            buffer.edit(0, len(buffer.text), buffer.edited(edit))
            counts["names renamed"] += 1
        except ServerError:
            counts["renames refused"] += 1
    buffer.close()
    client.inbox.clear()
    return buffer.text


def edit(sweep, texts, counts):
    """What each way of editing makes of each text."""
    with Client([sweep.tensor_lsp.program]) as client:
        client.initialize()
        renamed = [rename(sweep.random, client, text, counts) for text in texts]
    return {"fix": sweep.tensor_lsp.run(texts, "check", "--fix", "--select=ALL")[1],
            "canonicalize": sweep.tensor_lsp.canonicalize(texts)[0], "rename": renamed}


def try_chunks(sweep, counts, fail):
    texts = [disguise(sweep.random, chunk)
             for chunk in sweep.random.choices(sweep.chunks, k=sweep.arguments.count)]
    counts["trials"] = len(texts)
    for text, errors in zip(texts, sweep.find_errors(texts)):
        if len(errors) > (TYPO in text):
            fail("invented", text, "\n".join(error["message"] for error in errors))
    for action, results in edit(sweep, texts, counts).items():
        changed = [pair for pair in zip(texts, results) if pair[0] != pair[1]]
        counts[f"changed by {action}"] = len(changed)
        outputs = sweep.mlir_opt.to_generic([undo(result) for _, result in changed])
        originals = (sweep.mlir_opt.to_generic([undo(text) for text, _ in changed])
                     if action == "rename" else outputs)
        for (text, result), output, original in zip(changed, outputs, originals):
            if not output or output.replace(SUFFIX, "") != original:
                fail(f"broken-by-{action}", text, result)


def try_programs(sweep, counts, fail):
    run = Comparison(SimpleNamespace(**vars(sweep.arguments), rewriter=None)).execute
    modules = [spell_module(sweep.random.sample(range(1 << 30), PROGRAMS_IN_A_MODULE))
               for _ in range(sweep.arguments.count // 500 + 1)]
    texts = ["func.func".join(disguise(sweep.random, function)
                              for function in module.split("func.func")) for module in modules]
    counts["programs"] = len(modules) * PROGRAMS_IN_A_MODULE
    expected = [run(module) for module in modules]
    for action, results in edit(sweep, texts, counts).items():
        for text, result, printed in zip(texts, results, expected):
            if not sweep.accepted([undo(result)]) or run(undo(result)) != printed:
                fail(f"miscompiled-by-{action}", text, result)


def main():
    sweep, counts, failures = Sweep(__doc__), Counter(), Counter()

    def fail(kind, text, remark):
        failures[kind] += 1
        sweep.keep(kind, text, remark)

    try_chunks(sweep, counts, fail)
    try_programs(sweep, counts, fail)
    for name, count in sorted((counts + failures).items()):
        print(f"{count:8}  {name}")
    return 1 if failures or not counts["changed by fix"] else 0


if __name__ == "__main__":
    sys.exit(main())
