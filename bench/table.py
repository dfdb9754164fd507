"""Markdown tables, printed row by row."""

import math
import statistics
from typing import Optional, Sequence

Samples = Sequence[float]


def number(value: float) -> str:
    return f"{value:,.{2 if value < 1 else 1 if value < 100 else 0}f}"


def spread(samples: Samples) -> str:
    """The median and the 95th percentile (nearest rank)."""
    high = sorted(samples)[math.ceil(0.95 * len(samples)) - 1]
    middle = number(statistics.median(samples))
    return middle if len(samples) == 1 else f"{middle} / {number(high)}"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_head(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|" + "---|" * len(columns))


def start_comparison(title: str, against: str, ours: str = "tensor-lsp") -> None:
    print_head(title, "Work", ours, against, "Ratio", "Target")


def compare(work: str, ours: Samples, theirs: Samples, target: Optional[float] = None) -> None:
    """The ratio is their median over ours, so more is better."""
    ratio = statistics.median(theirs) / statistics.median(ours)
    verdict = "" if target is None else f"{target:.2g}x" if target < 10 else f"{target:.0f}x"
    if target is not None and ratio < target:
        verdict += ", **missed**"
    print_row(work, spread(ours), spread(theirs), number(ratio) + "x", verdict)
