"""All that the scripts draw on the time axis, cut down to size, and a note of each cut."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from condorlog.basics.words import listed
from condorlog.correlate import Cycle
from condorlog.diagnose import Diagnosis, Pool, Verdict
from condorlog.present.report import limits
from condorlog.present.report.columns import attempt_columns, causes, end_of
from condorlog.present.report.lanes import described, lanes_of, marks_of
from condorlog.present.report.sampling import evenly, thinned
from condorlog.present.report.text import displayable, milliseconds, script_json
from condorlog.tables.selection import Selection


class Timeline(NamedTuple):
    json: str
    verdicts: list[Verdict]
    left_out: list[str]


def timeline_of(diagnosis: Diagnosis, selection: Selection, examples: list[Verdict]) -> Timeline | None:
    """None if the input has no times, as with `condor_q -analyze` text alone."""
    pool = diagnosis.pool
    # An example is kept even where the filters chose its finding or job, and not the attempt itself.
    verdicts = list(dict.fromkeys([*diagnosis.verdicts, *examples]))
    lanes = lanes_of(pool, verdicts, selection)
    if not lanes or pool.is_undated:
        return None
    cycles = [cycle for cycle in pool.correlated.cycles if selection.overlaps(cycle.start, cycle.end or cycle.start)]
    marks = [mark for mark in marks_of(pool, lanes) if selection.overlaps(mark.time, mark.back_at or pool.end)]
    frame = {
        "span": _span(pool, verdicts, selection),
        "lanes": described(pool, lanes),
        "causes": causes(verdicts),
        "cycles": _cycle_rows(evenly(cycles, limits.MOST_CYCLES)),
        "marks": [
            (
                lanes[mark.lane],
                mark.kind,
                milliseconds(mark.time),
                mark.back_at and milliseconds(mark.back_at),
                displayable(mark.text),
            )
            for mark in marks[: limits.MOST_MARKS]
        ],
    }
    most = limits.MOST_ATTEMPTS
    while True:
        kept = thinned(verdicts, most, examples)
        json = script_json(frame | {"attempts": attempt_columns(diagnosis, kept, lanes)})
        if len(json) <= limits.MOST_TIMELINE_BYTES or not most:
            break
        most = min(most, len(kept)) * 3 // 4

    left_out = [_thinning_note(verdicts, kept)] if len(kept) < len(verdicts) else []
    if len(cycles) > limits.MOST_CYCLES:
        left_out.append(f"{limits.MOST_CYCLES:,} of {len(cycles):,} cycles are drawn, evenly spread.")
    if len(marks) > limits.MOST_MARKS:
        left_out.append(f"{limits.MOST_MARKS:,} of {len(marks):,} crashes, stops and restarts are marked.")
    return Timeline(json, kept, left_out)


def _span(pool: Pool, verdicts: list[Verdict], selection: Selection) -> tuple[int, int]:
    times = [time for time in (pool.start, pool.end) if time is not None]
    if verdicts:
        times += [min(v.attempt.time for v in verdicts), max(end_of(pool, v) for v in verdicts)]
    times = times or [time for stream in pool.aligned.all_streams for time in (stream.start, stream.end)]
    first, last = min(times), max(times)

    def within(time: int | None, otherwise: int) -> int:
        return milliseconds(otherwise if time is None else min(max(time, first), last))

    return within(selection.since, first), max(within(selection.since, first), within(selection.until, last))


def _cycle_rows(cycles: Sequence[Cycle]) -> list[tuple[Any, ...]]:
    return [
        (
            milliseconds(cycle.start),
            None if cycle.end is None else milliseconds(cycle.end - cycle.start),
            cycle.n_matched,
            cycle.n_rejected,
        )
        for cycle in cycles
    ]


def _thinning_note(verdicts: list[Verdict], kept: list[Verdict]) -> str:
    before, after = (Counter(verdict.cause for verdict in group) for group in (verdicts, kept))
    cuts = [f"{after[cause]:,} of {n:,} {cause}" for cause, n in before.most_common() if after[cause] < n]
    return (
        f"The timeline, its counts, the charts and the job search hold {len(kept):,} of {len(verdicts):,} attempts: "
        f"{listed(cuts, len(cuts))}, evenly spread, and all of any other cause. The findings and the flow count all."
    )
