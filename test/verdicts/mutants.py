#!/usr/bin/env python3
"""Mutates valid IR, and compares our verdict on each mutant with mlir-opt's."""

import re
import subprocess
import sys

from samples import TOKEN, Sweep

TYPES = ["f16", "f32", "f64", "i1", "i8", "i32", "i64", "index"]
TYPE = re.compile(r"(?:\b|(?<=x))(?:%s)\b(?!\.)" % "|".join(TYPES))
SIZE = re.compile(r"(?<=[<x])(?:\d+|\?)(?=x)")
NAME = re.compile(r"[%^@][\w$.]+")
PLAIN_TENSOR = re.compile(r"(\btensor<(?:(?:\d+|\?)x)*\w+)>")
HEAD = "// RUN: mlir-opt %s --split-input-file\n"


def find_unknown_values(text, dialects):
    """mlir-opt compares these by their spelling, so it is no judge of a change inside one."""
    for head in re.finditer(r"[#!](\w+)[\w.]*<", text):
        depth, end = 1, head.end()
        while depth and head[1] not in dialects:
            depth += (text[end] == "<") - (text[end] == ">" and text[end - 1] != "-")
            end += 1
        yield range(head.end(), end)


def mutate(random, text, dialects):
    pattern = random.choice([SIZE, TYPE, NAME, TOKEN])
    unknown = list(find_unknown_values(text, dialects))
    matches = [match for match in pattern.finditer(text)
               if not any(match.start() in inside for inside in unknown)]
    if not matches:
        return mutate(random, text, dialects)
    old = random.choice(matches)
    choices = {SIZE: ["?", "1", "2", "3", "7", "16"], TYPE: TYPES, TOKEN: [""],
               NAME: [old[0] + "z"] + [each[0] for each in matches if each[0][0] == old[0][0]]}
    new = random.choice([choice for choice in choices[pattern] if choice != old[0]])
    return text[:old.start()] + new + text[old.end():]


def encode_tensors(text):
    return PLAIN_TENSOR.sub(r"\1, #vendor.encoding<tiled>>", text)


def hide_functions(text):
    text = re.sub(r"(?<![\w.%@\"])call @", "func.call @", text)
    return re.sub(r"(?<![\w.%@\"])(?:func\.(func|return)|(return))\b", r"vendor.\1\2", text)


def compare(sweep, title, chunks, count, allowed, disguise=lambda text: text):
    """Each mutant follows its valid twin, from which it must borrow nothing."""
    twins = sweep.random.choices(chunks, k=count)
    listing = subprocess.check_output([sweep.mlir_opt.program, "--show-dialects"], text=True)
    dialects = set(re.findall(r"\w+", listing))
    mutants = [mutate(sweep.random, twin, dialects) for twin in twins]
    heads = [f"{HEAD}{disguise(twin)}// -----\n" for twin in twins]
    texts = [head + disguise(mutant) for head, mutant in zip(heads, mutants)]
    invalid = missed = invented = 0
    for head, text, is_valid, errors in zip(heads, texts, sweep.mlir_opt.verify(mutants),
                                            sweep.find_errors(texts)):
        lines = [error["range"]["start"]["line"] for error in errors]
        invalid += not is_valid
        if lines and (is_valid or min(lines) <= head.count("\n")):
            invented += 1
            sweep.keep(f"invented-{title.split()[0]}", text, errors[0]["message"])
        elif not is_valid and not lines:
            missed += 1
            sweep.keep(f"missed-{title.split()[0]}", text)
    print(f"{title}: of {count} mutants, {invalid} are invalid; {missed} missed "
          f"({missed / invalid:.2%}), {invented} invented")
    return not invented and missed <= allowed * invalid


def main():
    sweep = Sweep(__doc__)
    count = sweep.arguments.count
    encoded = sweep.accepted(encode_tensors(chunk) for chunk in sweep.chunks
                             if PLAIN_TENSOR.search(chunk))
    functions = [chunk for chunk in sweep.chunks if "func.func" in chunk]
    passed = [compare(sweep, "plain", sweep.chunks, count, 0),
              compare(sweep, "encoded tensors", encoded, count // 4, 0.03),
              compare(sweep, "unknown functions", functions, count // 4, 0.08, hide_functions)]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
