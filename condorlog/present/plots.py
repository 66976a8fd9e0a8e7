"""Matplotlib figures for the notebook. They are made without pyplot, so they touch no global state."""

import io

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from condorlog.basics.words import listed
from condorlog.model.identifiers import short_names
from condorlog.present.flow import FlowStep
from condorlog.present.page import printable

# Okabe and Ito's colours, and a marker for each failure, so that nothing depends on telling red from green.
_GOOD, _NEUTRAL = "#0072B2", "#999999"
_FAILURES = [("#D55E00", "X"), ("#E69F00", "D"), ("#CC79A7", "s"), ("#000000", "^"), ("#009E73", "v"), ("#56B4E9", "P")]
_MOST_LANES = 40


class _Figure(Figure):
    def _repr_png_(self) -> bytes:
        """Lets a notebook show the figure even before pyplot has been imported."""
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def _label(text: str) -> str:
    return printable(text).replace("$", r"\$")  # or matplotlib reads it as a formula


def _time_axis(axes: Axes) -> None:
    locator = AutoDateLocator()  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    axes.spines[["top", "right"]].set_visible(False)


def _empty(text: str) -> Figure:
    figure = _Figure(figsize=(9, 1))
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure


def timeline(attempts: pd.DataFrame, cycles: pd.DataFrame) -> Figure:
    tries = attempts[attempts["machine"].notna()]
    if tries.empty:
        return _empty("These logs show no try on any machine.")
    failed = ~tries["cause"].isin(["ok", "unknown"])
    machines = sorted(failed.groupby(tries["machine"]).sum().nlargest(_MOST_LANES).index)
    title = "Tries on each machine" + (
        f" (the {_MOST_LANES} with most failures)" * (tries["machine"].nunique() > _MOST_LANES)
    )
    tries = tries[tries["machine"].isin(machines)]
    # Each slot has a line of its own within its machine's lane.
    slots = tries.groupby("machine")["slot"].transform(
        lambda names: (pd.factorize(names.fillna(""), sort=True)[0] + 0.5) / names.fillna("").nunique()
    )
    heights = tries["machine"].map({name: lane for lane, name in enumerate(machines)}).astype(float) + 0.8 * (
        slots.astype(float) - 0.5
    )
    starts = tries["activated_at"].fillna(tries["started_at"])
    ends = tries["ended_at"].fillna(max(starts.max(), attempts["started_at"].max()))

    figure = _Figure(figsize=(10, 1.6 + 0.5 * len(machines)), layout="constrained")
    axes = figure.subplots()
    if len(cycles) <= 200:
        axes.vlines(cycles["started_at"], -0.5, len(machines) - 0.5, color="#e4e4e4", linewidth=0.7, zorder=0)
    for name, rows, colour in (
        ("ran", tries["ran"], _GOOD),
        ("unknown", (tries["cause"] == "unknown") & ~tries["ran"], _NEUTRAL),
    ):
        if rows.any():
            axes.hlines(
                heights[rows],
                starts[rows],
                ends[rows],
                color=colour,
                linewidth=2,
                capstyle="projecting",
                label=f"{name} ({rows.sum():,})",
            )
    for number, (cause, n) in enumerate(tries.loc[failed, "cause"].value_counts().items()):
        rows, (colour, marker) = tries["cause"] == cause, _FAILURES[number % len(_FAILURES)]
        axes.scatter(ends[rows], heights[rows], color=colour, marker=marker, s=22, zorder=3, label=f"{cause} ({n:,})")
    shown = short_names(attempts["machine"].dropna())
    axes.set_yticks(range(len(machines)), [_label(shown[name]) for name in machines])
    axes.set_ylim(len(machines) - 0.5, -0.5)
    axes.set_title(title, loc="left")
    _time_axis(axes)
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return figure


def flow(steps: list[FlowStep]) -> Figure:
    if not steps:
        return _empty("These logs name no job that needs a slot.")
    figure = _Figure(figsize=(9, 3.2), layout="constrained")
    axes = figure.subplots()
    names, passed = [step.name for step in steps], [step.n_jobs for step in steps]
    lost = [sum(n for _, n in step.losses) for step in steps]
    axes.barh(names, passed, color=_GOOD)
    ends = axes.barh(names, lost, left=passed, color=_FAILURES[0][0], hatch="//", edgecolor="white")
    losses = (listed((f"{n:,} {cause}" for cause, n in step.losses), 3) for step in steps)
    labels = [f"{n:,}" + f" (left behind: {why})" * bool(why) for n, why in zip(passed, losses, strict=True)]
    axes.bar_label(ends, labels, padding=4)
    axes.set_xlim(0, 1.7 * passed[0])
    axes.invert_yaxis()
    axes.xaxis.set_visible(False)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    axes.set_title("How far the jobs came", loc="left")
    return figure


def cycles(table: pd.DataFrame) -> Figure:
    if table.empty:
        return _empty("These logs show no negotiation cycle.")
    figure = _Figure(figsize=(10, 4.2), layout="constrained")
    answers, lengths = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    answers.plot(table["started_at"], table["n_matched"], "o-", color=_GOOD, markersize=3, label="matched")
    answers.plot(table["started_at"], table["n_rejected"], "x--", color=_FAILURES[0][0], markersize=4, label="rejected")
    answers.set_title("Negotiation cycles", loc="left")
    answers.legend(frameon=False)
    lengths.plot(table["started_at"], table["duration"].dt.total_seconds(), ".-", color="#555555")
    for axes, label in ((answers, "requests"), (lengths, "length (s)")):
        axes.set_ylabel(label)
        axes.set_ylim(0, max(axes.get_ylim()[1], 1))
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        _time_axis(axes)
    return figure
