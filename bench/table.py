"""Figures and rows, and how they are written as Markdown."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from statistics import median

from bench.measure import Run

HEADING = "| Measure | condorlog | Against | Ratio | Limit | Holds |\n| --- | --- | --- | --: | --: | --- |"


@dataclass(frozen=True)
class Figure:
    """One quantity, as measured in each repeat."""

    values: list[float]
    unit: str

    @property
    def median(self) -> float:
        return median(self.values)

    def __str__(self) -> str:
        decimals = 2 if self.unit == "s" else 0
        middle, low, high = (f"{value:,.{decimals}f}" for value in (self.median, min(self.values), max(self.values)))
        return f"{middle} {self.unit}" + (f" ({low} to {high})" if low != high else "")


@dataclass(frozen=True)
class Row:
    measure: str
    ours: str = ""
    against: str = ""
    ratio: str = ""
    limit: str = ""
    holds: str = ""

    def __str__(self) -> str:
        return "| " + " | ".join(" ".join(cell.replace("|", r"\|").split()) for cell in astuple(self)) + " |"


def seconds(runs: Iterable[Run]) -> Figure:
    return Figure([run.seconds for run in runs], "s")


def cpu_seconds(runs: Iterable[Run]) -> Figure:
    return Figure([run.cpu_seconds for run in runs], "s")


def memory(runs: Iterable[Run]) -> Figure:
    return Figure([run.megabytes for run in runs], "MB")


def compared(measure: str, ours: Figure, other: str, theirs: Figure, limit: float | None = None) -> Row:
    ratio = ours.median / theirs.median
    target = () if limit is None else (f"{limit:g}", yes_or_no(ratio <= limit))
    return Row(measure, str(ours), f"{other}: {theirs}", f"{ratio:.2f}", *target)


def yes_or_no(holds: bool) -> str:
    return "yes" if holds else "**no**"
