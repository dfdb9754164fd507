"""The commands on many unlike inputs: against mlir-opt, and at ten times the size."""

import pathlib
import statistics
from typing import Callable, Sequence

from shapes import LATER_SHAPES, SHAPES, Shape
from table import number, print_head, print_row

LINES = 30_000
Timer = Callable[[Sequence[object]], float]


class Commands:
    def __init__(self, ours: list[str], opt: pathlib.Path, directory: pathlib.Path,
                 time: Timer) -> None:
        self.ours, self.opt, self.time = ours, opt, time
        self.path = directory / "shape.mlir"

    def write(self, shape: Shape, lines: int) -> list[object]:
        """Gives mlir-opt's command for the file."""
        text = shape.make(lines, self.opt)
        self.path.write_text(text)
        return [self.opt, "--canonicalize", self.path,
                *["--split-input-file"] * ("IR Dump" in text[:100])]

    def compare(self, repeats: int) -> None:
        for title, shapes in (("Twenty shapes", SHAPES), ("Ten later shapes", LATER_SHAPES)):
            print_head(f"{title} of {LINES:,} lines", "Shape", "mlir-opt (ms)", "`check`",
                       "`canonicalize`")
            ratios = []
            for name, shape in shapes.items():
                commands = [self.write(shape, LINES), [*self.ours, "check", self.path],
                            [*self.ours, "canonicalize", self.path]]
                turns = [list(map(self.time, commands)) for _ in range(repeats)]
                theirs, *ours = map(statistics.median, zip(*turns))
                ratios.append([theirs / each for each in ours])
                print_row(name, number(theirs), *(f"{ratio:.2f}x" for ratio in ratios[-1]))
            for name, sum_up in (("Geometric mean", statistics.geometric_mean), ("Worst", min)):
                print_row(f"**{name}**", "", *(f"{sum_up(each):.2f}x" for each in zip(*ratios)))

    def grow(self) -> None:
        ours = [["check"], ["check", "--output-format=json"], ["canonicalize"], ["check", "--fix"]]
        print_head(f"Time for {10 * LINES // 2:,} lines over that for {LINES // 2:,}", "Shape",
                   "mlir-opt", *(f"`{' '.join(words)}`" for words in ours))
        for name, shape in (SHAPES | LATER_SHAPES).items():
            small, large = ([self.time(self.write(shape, lines)),
                             *(self.time([*self.ours, *words, self.path]) for words in ours)]
                            for lines in (LINES // 2, 10 * LINES // 2))
            print_row(name, *(number(big / little) for little, big in zip(small, large)))
