"""Holds the source to its layers, which are given as CMake's targets, lowest first."""

import re
import sys
from collections import Counter
from pathlib import Path

MAX_UNITS = 20


def find_faults(root, layers):
    def get_rank(path):
        return layers.index("-".join(["tlsp", *path.parts[:2]]))

    files = [path.relative_to(root) for layer in layers
             for path in root.joinpath(*layer.split("-")[1:]).rglob("*")
             if path.suffix in (".h", ".cpp")]
    for path in files:
        for name in re.findall(r'#include "((?:dialect|server)/.*)"', (root / path).read_text()):
            if get_rank(Path(name)) > get_rank(path):
                yield f"{path} includes {name}, of a later layer"
    units = {path.with_suffix("") for path in files}
    for folder, count in Counter(unit.parent for unit in units).items():
        if count > MAX_UNITS:
            yield f"{folder} has {count} units"
    for name, count in Counter(unit.name.lower() for unit in units).items():
        if count > 1:
            yield f"{count} units are called {name}"


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(sys.argv[1]), sys.argv[2:])) or None)
