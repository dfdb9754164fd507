#!/usr/bin/env python3
"""Hunts for rewrites that change values, in seeded chains of ops with boundary constants."""

import argparse
import collections
import os
import pathlib
import sys

from chains import spell_chain

sys.path.append(str(pathlib.Path(__file__).parent.parent / "sweep"))
from verdicts import ask  # noqa: E402

BATCH = 2000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdicts", default="build/bin/verdicts")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--cpu-minutes", type=float, default=1)
    parser.add_argument("--examples", type=int, default=3, help="how many to show of each cause")
    arguments = parser.parse_args()
    counts, causes = collections.Counter(), collections.defaultdict(list)
    first = arguments.first_seed
    while sum(os.times()[:4]) < 60 * arguments.cpu_minutes:
        text = "// -----\n".join(map(spell_chain, range(first, first + BATCH)))
        for line in ask(arguments.verdicts, ["-"], text):
            counts[line.verdict] += 1
            if line.verdict in ("changed", "crashed"):
                seed = first + int(line.place.partition("#")[2])
                causes[line.verdict, line.rewrite].append(f"  seed {seed}: {line.detail}")
        first += BATCH
    for (verdict, rewrite), examples in sorted(causes.items()):
        print(f"{rewrite}: {verdict} {len(examples)}", *examples[:arguments.examples], sep="\n")
    print(f"{first - arguments.first_seed} chains: {dict(counts)}")


if __name__ == "__main__":
    main()
