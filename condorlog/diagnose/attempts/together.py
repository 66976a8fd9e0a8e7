"""What only several attempts together show: loops, a machine that eats jobs, and a queue for file transfers."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import pyarrow.compute as pc
from msgspec.structs import replace

from condorlog.basics.times import HOUR, SECOND
from condorlog.correlate.accounts import RUN
from condorlog.diagnose.attempts.ruling import Ruling
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import CERTAIN, LIKELY, POSSIBLE, Verdict
from condorlog.events import Event
from condorlog.model.clues import Clue, has
from condorlog.model.identifiers import cluster_of, slot_id
from condorlog.reasons import is_specific

Revised = Iterator[tuple[Verdict, Ruling]]

_EXIT_OF = {"shadow": "job_terminated", "starter": "job_exited"}
_AT_ONCE = 15 * SECOND
_LEAST_EATEN = 5


def requeue_loops(verdicts: list[Verdict]) -> Revised:
    """One requeue is a retry that the job asked for. More are a loop."""
    requeued: defaultdict[object, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        if verdict.cited and verdict.cause == "ok" and verdict.attempt.by("shadow").has("being_requeued"):
            requeued[verdict.attempt.schedd, verdict.attempt.job_id].append(verdict)
    for verdict in (verdict for own in requeued.values() if len(own) > 1 for verdict in own):
        yield verdict, Ruling("job_requeued", CERTAIN, (verdict.attempt.by("shadow").first("being_requeued"),))


def black_holes(coverage: Coverage, verdicts: list[Verdict]) -> Revised:
    """Jobs that fail at once, one after another, on one machine, while jobs like them do well on the others."""
    failing = _failing_exits(coverage)
    on_machine: defaultdict[str, list[tuple[Verdict, Event | None]]] = defaultdict(list)
    for verdict in verdicts if len(failing) >= _LEAST_EATEN else ():
        if verdict.ran and verdict.attempt.machine and verdict.cause in ("ok", "job_requeued"):
            exits = (verdict.attempt.by(daemon).first(kind) for daemon, kind in _EXIT_OF.items())
            failure = next((event for event in exits if event and event.id in failing), None)
            if failure or verdict.attempt.last_moment - verdict.attempt.time > _AT_ONCE or verdict.attempt.end:
                on_machine[verdict.attempt.machine].append((verdict, failure))
    runs, failures = defaultdict[object, int](int), defaultdict[object, int](int)
    for machine, own in on_machine.items():
        for verdict, failure in own:
            for key in (_cluster(verdict), (machine, _cluster(verdict))):
                runs[key] += 1
                failures[key] += failure is not None
    for machine, own in on_machine.items():
        for is_eaten, group in groupby(own, lambda run: bool(run[1]) and _lasted(run[0]) <= _AT_ONCE):
            streak = list(group)
            clusters = {_cluster(verdict) for verdict, _ in streak}
            n_elsewhere = sum(runs[one] - runs[machine, one] for one in clusters)
            n_failed_elsewhere = sum(failures[one] - failures[machine, one] for one in clusters)
            if is_eaten and len(streak) >= _LEAST_EATEN and n_elsewhere >= 2 and n_failed_elsewhere <= n_elsewhere / 5:
                for verdict, failure in streak:
                    clue = Clue("exits_at_once", {"how": _how_it_exited(failure)} if failure else {})
                    yield verdict, Ruling("black_hole", LIKELY, (failure,), clues=(clue,))


def _how_it_exited(line: Event) -> str:
    if signal := line.get("signal"):
        return f"killed by signal {signal}"
    return f"{line.get('manner') or 'exited with status'} {line.get('status')}"


def _failing_exits(coverage: Coverage) -> set[int]:
    """The IDs of the lines on which a job's program ends with another status than 0."""
    ids: set[int] = set()
    daemon = "shadow" if coverage.all_streams("shadow") else "starter"  # there are far fewer ShadowLogs to search
    for log in (log for stream in coverage.all_streams(daemon) for log in stream.logs):
        if len(rows := log.rows({_EXIT_OF[daemon]})):
            has_failed = pc.not_equal(log.column("status", rows), "0").fill_null(True).to_numpy(zero_copy_only=False)
            ids.update((rows[has_failed] + log.first_id).tolist())
    return ids


def _cluster(verdict: Verdict) -> tuple[str | None, str]:
    return verdict.attempt.schedd, cluster_of(verdict.attempt.job_id)


def _lasted(verdict: Verdict) -> int:
    return verdict.attempt.last_moment - verdict.attempt.time


def transfer_queues(coverage: Coverage, verdicts: list[Verdict]) -> Revised:
    """The schedd counts the uploads that wait. They are those of the latest runs whose input has not arrived."""
    for stream in coverage.all_streams("schedd"):
        for load in stream.logs[-1].events_at(stream.logs[-1].rows({"transfer_queue_load"})[-1:]):
            if n_waiting := int(load.phrases.get("uploads_waiting", {}).get("n_waiting", 0)):
                own = (one for one in verdicts if one.attempt.schedd == stream.name and one.attempt.time <= load.time)
                waiting = list(filter(_lacks_its_input, own))[-n_waiting:]
                yield from ((verdict, Ruling("transfer_queued", LIKELY, (load,))) for verdict in waiting)


def _lacks_its_input(verdict: Verdict) -> bool:
    shadow, starter = verdict.attempt.by("shadow"), verdict.attempt.by("starter")
    is_open = verdict.attempt.end is None and shadow.has("run_accepted") and not verdict.is_failure
    return is_open and not shadow.has("transfer_completed") and not starter.has("job_launching")


def suspended_runs(coverage: Coverage, verdicts: list[Verdict]) -> Revised:
    """Runs that the machine's policy has suspended, and not resumed by the end of its log."""
    for stream in coverage.all_streams("startd"):
        if any("suspended" in log.kinds for log in stream.logs):
            suspended: dict[str | None, Event] = {}
            for event in stream.events({"suspended", "activity_changed", "state_changed"}):
                if event.kind == "suspended":
                    suspended[slot_id(event.get("slot"))] = event
                elif event.get("activity") != "Suspended":
                    suspended.pop(slot_id(event.get("slot")), None)
            for verdict in verdicts if suspended else ():
                startd = verdict.attempt.by("startd")
                is_open = verdict.cause == "ok" and verdict.attempt.end is None and startd.stream is stream
                if is_open and (line := suspended.get(slot_id(startd.slot))):
                    yield verdict, Ruling("ok", LIKELY, (line,), clues=(Clue("still_suspended"),))


def tries_in_loops(verdicts: list[Verdict]) -> Iterator[Verdict]:
    """A try that the logs end in is not "running" if those before it failed, and it has lasted no longer than they."""
    earlier: defaultdict[object, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        attempt = verdict.attempt
        if attempt.phase is not RUN:
            continue
        has_failed = verdict.cause != "ok" and (verdict.cause != "unknown" or attempt.end is not None)
        keys = attempt.machine or attempt.stream, (attempt.schedd, attempt.job_id or attempt.stream)
        if attempt.end is not None or has_failed:
            for key in keys:
                earlier[key] = [*earlier[key][-2:], verdict] if has_failed else []
            continue
        on_machine, of_job = (earlier.get(key, []) for key in keys)
        loop = of_job if len(of_job) >= 2 else on_machine if len(on_machine) >= 3 else []
        moved_on = (
            loop and loop[-1].attempt.machine != attempt.machine and loop[-1].cause not in ("job_requeued", "job_held")
        )
        got_further = loop and not loop[-1].ran and attempt.by("starter").has("job_started")
        watched = max(account.stream.end for account in attempt.accounts.values()) - attempt.time
        if loop and not moved_on and not got_further and watched <= 2 * max(map(_lasted, loop)) + 5 * SECOND:
            yield replace(
                verdict,
                cause="unknown",
                stage="activation",
                confidence=POSSIBLE,
                ran=verdict.ran and loop[-1].ran,
                detail="another try is under way when the logs end",
                clues=(Clue("in_a_loop"),),
            )


def borrowed_reasons(verdicts: list[Verdict]) -> Iterator[Verdict]:
    """A failure whose own log has rotated away, or says "see first case", has the reason of its neighbours."""
    alike: defaultdict[object, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        if verdict.cause in ("starter_failed", "claim_denied", "negotiation_denied") and not verdict.follows_crash:
            alike[
                verdict.cause, verdict.attempt.machine, verdict.cause != "starter_failed" and verdict.attempt.schedd
            ].append(verdict)
    for own in alike.values():
        explained = [verdict for verdict in own if is_specific(verdict.reason) or has(verdict.clues, "unusual_line")]
        if len({verdict.reason or verdict.detail for verdict in explained}) != 1:
            continue
        first, last = explained[0], explained[-1]
        for verdict in set(own).difference(explained):
            if not verdict.attempt.by("starter") and first.time - HOUR <= verdict.time <= last.time + HOUR:
                clues = *first.clues, Clue("borrowed", {"attempt_id": str(first.id)})
                yield replace(verdict, reason=first.reason, detail=first.detail, clues=clues)
