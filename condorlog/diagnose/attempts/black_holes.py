"""A machine that eats jobs. Each of its runs looks like a job that failed by itself."""

from collections import defaultdict

from condorlog.basics.times import SECOND
from condorlog.correlate.ordinary import failing_exits
from condorlog.diagnose.attempts.ruling import Revised, Ruling
from condorlog.diagnose.ordinary import Ordinary
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import LIKELY, Verdict
from condorlog.events import Event
from condorlog.model.clues import Clue
from condorlog.model.daemons import JOB_EVENTS
from condorlog.model.identifiers import cluster_of

_EXIT_OF = {"shadow": "job_terminated", "starter": "job_exited", JOB_EVENTS: "job_terminated"}
_AT_ONCE = 15 * SECOND
_LEAST_EATEN = 5


_Run = tuple[Verdict, Event | None]
"""With the line on which its program failed."""


def black_holes(coverage: Coverage, verdicts: list[Verdict], ordinary: Ordinary) -> Revised:
    """Jobs that fail at once, one after another, on one machine, while jobs like them do well on the others."""
    failing = _failing_exits(coverage)
    on_machine: defaultdict[str, list[_Run]] = defaultdict(list)
    for verdict in verdicts if len(failing) >= _LEAST_EATEN else ():
        if verdict.ran and verdict.attempt.machine and verdict.cause in ("ok", "job_requeued"):
            exits = (verdict.attempt.by(daemon).first(kind) for daemon, kind in _EXIT_OF.items())
            failure = next((event for event in exits if event and event.id in failing), None)
            if failure or verdict.attempt.duration > _AT_ONCE or verdict.attempt.end:
                on_machine[verdict.attempt.machine].append((verdict, failure))
    runs, failures = defaultdict[object, int](int), defaultdict[object, int](int)
    for machine, own in on_machine.items():
        for verdict, failure in own:
            for key in (_cluster(verdict), (machine, _cluster(verdict))):
                runs[key] += 1
                failures[key] += failure is not None
    for machine, own in on_machine.items():
        for streak in _streaks(machine, own, ordinary):
            clusters = {_cluster(verdict) for verdict, _ in streak}
            n_elsewhere = sum(runs[one] - runs[machine, one] for one in clusters)
            n_elsewhere += _n_ordinary_elsewhere(ordinary, machine, clusters)
            n_failed_elsewhere = sum(failures[one] - failures[machine, one] for one in clusters)
            if n_elsewhere >= 2 and n_failed_elsewhere <= n_elsewhere / 5:
                for verdict, failure in streak:
                    clue = Clue("exits_at_once", {"how": _how_it_exited(failure)} if failure else {})
                    yield verdict, Ruling("black_hole", LIKELY, (failure,), clues=(clue,))


def _streaks(machine: str, runs: list[_Run], ordinary: Ordinary) -> list[list[_Run]]:
    streaks: list[list[_Run]] = [[]]
    for verdict, failure in runs:
        is_eaten = failure and verdict.attempt.duration <= _AT_ONCE
        if streaks[-1] and (not is_eaten or ordinary.ran_between(machine, streaks[-1][-1][0], verdict)):
            streaks.append([])
        streaks[-1] += [(verdict, failure)] * bool(is_eaten)
    return [streak for streak in streaks if len(streak) >= _LEAST_EATEN]


def _n_ordinary_elsewhere(ordinary: Ordinary, machine: str, clusters: set[tuple[str | None, str]]) -> int:
    runs, n_runs = ordinary.runs, 0
    for schedd, cluster in clusters:
        if schedd and cluster:
            rows = runs.of_cluster(cluster)
            n_runs += int((runs.schedd[rows].equals(schedd) & ~runs.machine[rows].equals(machine)).sum())
    return n_runs


def _how_it_exited(line: Event) -> str:
    if signal := line.get("signal"):
        return f"killed by signal {signal}"
    return f"{line.get('manner') or 'exited with status'} {line.get('status')}"


def _failing_exits(coverage: Coverage) -> set[int]:
    """The IDs of the lines on which a job's program ends with another status than 0."""
    ids: set[int] = set()
    daemon = "shadow" if coverage.all_streams("shadow") else "starter"  # there are far fewer ShadowLogs to search
    for log in coverage.aligned.logs:
        if log.daemon in (daemon, JOB_EVENTS):
            ids.update((failing_exits(log) + log.first_id).tolist())
    return ids


def _cluster(verdict: Verdict) -> tuple[str | None, str]:
    return verdict.attempt.schedd, cluster_of(verdict.attempt.job_id)
