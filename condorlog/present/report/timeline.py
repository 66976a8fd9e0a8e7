"""All that the scripts draw on the time axis, cut down to size, and a note of each cut."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from condorlog.basics.numbering import Numbering
from condorlog.basics.words import listed
from condorlog.correlate import Cycle
from condorlog.diagnose import Diagnosis, Pool, Verdict
from condorlog.diagnose.ordinary import Verdicts
from condorlog.model.daemons import daemon_of
from condorlog.present.report import limits
from condorlog.present.report.columns import attempt_columns, causes
from condorlog.present.report.lanes import Lane, hides_attempts, lane_of, lanes_of, streams_by_lane
from condorlog.present.report.marks import Mark, marks_of
from condorlog.present.report.open_runs import latest_ends
from condorlog.present.report.sampling import evenly, listed_findings, thinned
from condorlog.present.report.standing import Standing, in_order, standings
from condorlog.present.report.text import displayable, milliseconds, script_json
from condorlog.tables.selection import Selection

_BYTES_OF_AN_ATTEMPT = 32
"""Roughly. A good first guess saves laying them all out twice."""


class Timeline(NamedTuple):
    json: str
    verdicts: list[Verdict]
    left_out: list[str]
    sections: set[str]
    """Those below the timeline that have something to show."""


def timeline_of(diagnosis: Diagnosis, selection: Selection, examples: list[Verdict]) -> Timeline | None:
    """None if there is nothing to draw, as with `condor_q -analyze` text alone."""
    pool = diagnosis.pool
    cycles = [cycle for cycle in pool.correlated.cycles if selection.overlaps(cycle.start, cycle.end or cycle.start)]
    every_mark = marks_of(pool, diagnosis.all_findings)
    marks = [mark for mark in every_mark if selection.overlaps(mark.time, mark.until or pool.end or mark.time)]
    standing = standings(diagnosis, lanes_of(diagnosis, selection, (mark.lane for mark in marks)))
    marks = [mark for mark in marks if mark.lane in standing]
    # A link must open its example even where the filters chose the finding or job, and not the attempt itself.
    only_linked = [verdict for verdict in examples if selection and not selection.has_attempt(diagnosis, verdict)]
    unusual = sorted([*diagnosis.verdicts.unusual, *only_linked], key=attrgetter("id"))
    verdicts = Verdicts(unusual, diagnosis.verdicts.rows, pool.ordinary)
    if pool.is_undated or not (verdicts or cycles or marks):
        return None

    drawn = in_order(standing, {mark.lane for mark in every_mark if mark.kind in ("crash", "absent")})
    named = dict.fromkeys([*drawn, *(lane_of(verdict.attempt) for verdict in examples)])
    lanes = Numbering({lane: number for number, lane in enumerate(named)})
    ends = latest_ends(pool)
    schedds = {verdict.attempt.schedd for verdict in unusual}.union(pool.ordinary.runs.schedd[verdicts.rows].distinct())
    schedds |= {lane.name for lane in drawn if lane.daemon == "schedd"}
    frame = {
        "span": _span(pool, diagnosis.verdicts, marks, selection),
        "isNarrowed": hides_attempts(selection),
        "machinesAtFirst": limits.MACHINES_AT_FIRST,
        "lanes": _lane_rows(pool, lanes, standing),
        "schedds": {displayable(name): displayable(pool.short(name)) for name in sorted(filter(None, schedds))},
        "causes": causes(verdicts),
        "findings": {finding.id: displayable(finding.summary) for finding in listed_findings(diagnosis)},
        "cycles": _cycle_rows(evenly(cycles, limits.MOST_CYCLES)),
        "marks": _mark_rows(marks[: limits.MOST_MARKS], lanes),
        "onlyLinked": sorted(verdict.id for verdict in only_linked),
    }
    room = limits.MOST_TIMELINE_BYTES - len(script_json(frame))
    most = max(0, min(limits.MOST_ATTEMPTS, room // _BYTES_OF_AN_ATTEMPT))
    while True:
        kept = list(thinned(verdicts, most, examples))
        attempts = {
            "attempts": attempt_columns(diagnosis, kept, lanes),
            "latestEnds": {verdict.id: milliseconds(ends[verdict.id]) for verdict in kept if verdict.id in ends},
            "isThinned": len(kept) < len(verdicts),
        }
        json = script_json(frame | attempts)
        if len(json) <= limits.MOST_TIMELINE_BYTES or not most:
            break
        most = min(most, len(kept)) * 3 // 4

    left_out = [_thinning_note(verdicts, kept)] if len(kept) < len(verdicts) else []
    if len(cycles) > limits.MOST_CYCLES:
        left_out.append(f"{limits.MOST_CYCLES:,} of {len(cycles):,} cycles are drawn, evenly spread.")
    if len(marks) > limits.MOST_MARKS:
        left_out.append(f"{limits.MOST_MARKS:,} of {len(marks):,} absences, crashes, stops and restarts are marked.")
    contents = {"failures": diagnosis.verdicts.causes.keys() - {"ok"}, "cycles": cycles, "attempts": kept}
    return Timeline(json, kept, left_out, {section for section, content in contents.items() if content})


def _span(pool: Pool, verdicts: Verdicts, marks: list[Mark], selection: Selection) -> tuple[int, int]:
    times = [time for time in (pool.start, pool.end) if time is not None] + [mark.time for mark in marks]
    times += (time for verdict in verdicts.unusual for time in (verdict.attempt.time, verdict.attempt.last_moment))
    if len(verdicts.rows):
        times += int(pool.ordinary.runs.time[verdicts.rows[0]]), int(pool.ordinary.runs.end[verdicts.rows].max())
    times = times or [time for stream in pool.aligned.all_streams for time in (stream.start, stream.end)]
    first, last = min(times), max(times)

    def within(time: int | None, otherwise: int) -> int:
        return milliseconds(otherwise if time is None else min(max(time, first), last))

    return within(selection.since, first), max(within(selection.since, first), within(selection.until, last))


def _lane_rows(pool: Pool, lanes: Numbering[Lane], standing: dict[Lane, Standing]) -> list[dict[str, Any]]:
    """A lane with no standing is not drawn. It only names the machine of a linked attempt."""
    streams = streams_by_lane(pool)

    def row(lane: Lane, own: Standing) -> dict[str, Any]:
        covered = sorted(span for stream in streams.get(lane, []) for span in stream.covered)
        flags = {"isHidden": lane not in standing, "isAtFault": own.is_at_fault, "ranNothing": own.ran_nothing}
        return {
            "daemon": lane.daemon,
            "name": displayable(lane.name or ""),
            "label": displayable(pool.short(lane.name)) if lane.name else "",
            "log": displayable(daemon_of(lane.daemon).log),
            "covered": [(milliseconds(first), milliseconds(last)) for first, last in covered],
            "findings": [finding.id for finding in own.findings],
        } | {name: True for name, is_set in flags.items() if is_set}

    return [row(lane, standing.get(lane, Standing())) for lane in lanes]


def _mark_rows(marks: list[Mark], lanes: Numbering[Lane]) -> list[tuple[Any, ...]]:
    return [
        (lanes[lane], kind, milliseconds(time), until and milliseconds(until), displayable(text))
        for lane, kind, time, until, text in marks
    ]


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


def _thinning_note(verdicts: Verdicts, kept: list[Verdict]) -> str:
    before, after = verdicts.causes, Counter(verdict.cause for verdict in kept)
    cuts = [f"{after[cause]:,} of {n:,} {cause}" for cause, n in before.most_common() if after[cause] < n]
    return (
        f"The timeline, its counts, the charts and the job search hold {len(kept):,} of {len(verdicts):,} attempts: "
        f"{listed(cuts, len(cuts))}, evenly spread, and all of any other cause. The findings and the flow count all."
    )
