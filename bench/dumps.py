"""`passes` beside `check`, on dumps in which every section differs from the one before."""

import pathlib
from typing import Callable, Sequence

from table import compare, start_comparison

import generate

LINES = 20_000


def write_dump(path: pathlib.Path, megabytes: int) -> None:
    """Each pass gives every twentieth op another attribute or takes it away again."""
    lines = generate.one_function(LINES).splitlines(keepends=True)
    with path.open("w") as dump:
        number = 0
        while dump.tell() < megabytes << 20:
            number += 1
            dump.write(f"// -----// IR Dump After Pass{number} (pass-{number}) //----- //\n")
            dump.writelines(line.replace(" : ", " {marked} : ", 1)
                            if index % 20 == number % 20 and " = tensor.cast " in line else line
                            for index, line in enumerate(lines))


def run(server: Sequence[str], directory: pathlib.Path,
        time_command: Callable[[Sequence[object]], float]) -> None:
    start_comparison("`passes` on a dump (ms)", "`check`")
    for megabytes in (20, 200):
        write_dump(path := directory / "dump.mlir", megabytes)
        compare(f"{megabytes} MB",
                *([time_command([*server, command, path])] for command in ("passes", "check")), 0.5)
        path.unlink()
