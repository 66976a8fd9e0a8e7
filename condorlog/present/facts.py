"""The few facts that head every summary: the verdict, what was read, and the flow from requests to runs."""

from typing import NamedTuple

from condorlog.basics.times import DAY, to_datetime
from condorlog.basics.words import agreeing, counted, listed, sentence, signed
from condorlog.correlate.accounts import CLAIMED, MATCH, REJECTION, REQUEST, RUN
from condorlog.diagnose import Diagnosis, Job, Scene
from condorlog.diagnose.summaries import job_predicate
from condorlog.model.causes import Severity
from condorlog.model.identifiers import short_host
from condorlog.present.caveats import MAIN_LOGS
from condorlog.tables.selection import Selection


class Flow(NamedTuple):
    """One match can give several claims, and one claim several runs."""

    requests: int
    matched: int
    claims: int
    claims_failed: int
    activated: int
    ran: int


def flow_of(diagnosis: Diagnosis) -> Flow:
    verdicts, scene = diagnosis.verdicts, diagnosis.scene
    attempts = [verdict.attempt for verdict in verdicts]
    answers = {attempt.by("negotiator") for attempt in attempts}
    matched = (
        len(scene.correlated.matches)
        if verdicts is scene.verdicts
        else sum(answer.phase is MATCH for answer in answers)
    )
    runs = [verdict for verdict in verdicts if verdict.attempt.phase is RUN]
    return Flow(
        requests=matched + sum(answer.phase is REJECTION for answer in answers),
        matched=matched,
        claims=len({verdict.attempt.claim or verdict for verdict in runs}),
        claims_failed=sum(attempt.phase in (REQUEST, CLAIMED) for attempt in attempts),
        activated=sum(
            verdict.ran
            or verdict.attempt.by("startd").has("activated")
            or verdict.attempt.by("shadow").has("run_accepted")
            or (verdict.cause in ("starter_failed", "unknown") and verdict.variant != "starting")
            for verdict in runs
        ),
        ran=sum(verdict.ran for verdict in verdicts),
    )


def stuck_jobs(diagnosis: Diagnosis) -> list[Job]:
    stuck = [job for job in diagnosis.jobs if job.is_blocked]
    return sorted(stuck, key=lambda job: job.finding.number if job.finding else len(diagnosis.scene.verdicts))


def has_fault(job: Job) -> bool:
    """Stuck on a fault, as opposed to waiting its turn or being lost from sight."""
    return job.finding is not None and job.finding.severity is not Severity.note


def headline(selected: Diagnosis, selection: Selection) -> str:
    nothing_selected = selection and not (selected.verdicts or selected.jobs or selected.findings)
    return "Nothing in these logs fits the filters." if nothing_selected else verdict_line(selected)


def verdict_line(diagnosis: Diagnosis) -> str:
    stuck = stuck_jobs(diagnosis)
    n_blocked = sum(map(has_fault, stuck))
    n_untold = sum(not has_fault(job) and (job.stage != "match" or job.cause == "unknown") for job in stuck)
    n_waiting = len(stuck) - n_blocked - n_untold
    n_removed = sum(job.state == "removed" for job in diagnosis.jobs)
    n_ran = sum(job.cause == "ok" and job.state != "removed" for job in diagnosis.jobs)

    sentences = [f"{_jobs_are(n_blocked)} stuck."] if n_blocked else []
    if n_blocked == 1:
        sentences = [sentence(f"{diagnosis.scene.name(stuck[:1])} {job_predicate(stuck[0])}")]
    sentences += _faults(diagnosis, besides_stuck_jobs=bool(n_blocked))
    all_quiet = not sentences and not n_untold
    if n_waiting:
        sentences.append(f"{_jobs_are(n_waiting)} waiting for a match{', and nothing else is amiss' * all_quiet}.")
    elif all_quiet:
        placed = diagnosis.verdicts or diagnosis.jobs
        sentences.append("No fault shows." if placed else "These logs show no job being placed, and no fault.")
    if n_untold:
        sentences.append(f"For {counted(n_untold, 'job')}, these logs cannot tell.")
    if n_removed:
        sentences.append(f"{counted(n_removed, 'job')} {agreeing(n_removed, 'was', 'were')} removed.")
    if n_ran:
        everyone = n_ran == len(diagnosis.jobs)
        sentences.append(
            f"{'All ' if everyone and n_ran > 2 else ''}{counted(n_ran, 'job' if everyone else 'other job')} ran."
        )
    return " ".join(sentences)


def _jobs_are(n: int) -> str:
    return f"{counted(n, 'job')} {agreeing(n, 'is', 'are')}"


def _faults(diagnosis: Diagnosis, besides_stuck_jobs: bool) -> list[str]:
    """The worst fault that no stuck job stands for, and how many more there are."""
    faults = [finding for finding in diagnosis.findings if finding.severity is Severity.error]
    faults = [
        finding for finding in faults if not any(job.finding is finding and job.is_blocked for job in finding.jobs)
    ]
    if not faults and not besides_stuck_jobs:
        faults = [finding for finding in diagnosis.findings if finding.severity is Severity.warning]
    if not faults:
        return []
    n_alike = sum(fault.cause == faults[0].cause and bool(fault.machine and faults[0].machine) for fault in faults[1:])
    n_others = len(faults) - 1 - n_alike
    more = f" The same goes for {counted(n_alike, 'more machine')}." * bool(n_alike)
    more += f" There {agreeing(n_others, 'is', 'are')} {counted(n_others, 'more fault')}." * bool(n_others)
    over = faults[0].severity is Severity.warning and any(job.cause == "ok" for job in diagnosis.jobs)
    return [f"{'Nothing is stuck now. Earlier: ' if over else ''}{faults[0].summary}.{more}"]


def versions(scene: Scene) -> list[str]:
    found = {
        version
        for log in scene.aligned.logs
        if log.daemon in (*MAIN_LOGS, "master")
        for (version,) in log.distinct({"version"}, "version")
    }
    return sorted(filter(None, found))


def what_was_read(scene: Scene) -> list[str]:
    streams, files = scene.aligned.streams, scene.aligned.files
    hosts = {stream.host for stream in streams if stream.host}
    n_read = sum(bool(file.logs) or file.is_understood for file in files)
    parts = [
        counted(n_read, "file")
        + (f" of {counted(len(hosts), 'host')}" if hosts and all(s.is_whole for s in streams) else "")
    ]
    if found := versions(scene):
        parts.append(f"HTCondor {listed(found, 3)}")
    if scene.start is not None and scene.end is not None:
        form = "%H:%M:%S" if scene.start // DAY == scene.end // DAY else "%Y-%m-%d %H:%M:%S"
        until = f" to {to_datetime(scene.end):{form}}" if scene.end > scene.start else ""
        parts.append(f"{to_datetime(scene.start):%Y-%m-%d %H:%M:%S}{until}")
    if scene.correlated.cycles:
        parts.append(counted(len(scene.correlated.cycles), "cycle"))
    parts += dict.fromkeys(content.removeprefix("read as ") for file in files for content in file.other_content)
    sentences = [", ".join(parts) + ".", *_clocks(scene), *filter(None, [scene.aligned.year_note])]
    if streams and (
        lacking := [name for daemon, name in MAIN_LOGS.items() if all(stream.daemon != daemon for stream in streams)]
    ):
        sentences.append(f"No {listed(lacking, last='or')}.")
    return sentences


def corrections(scene: Scene) -> list[str]:
    """An offset or a year that was applied is always shown."""
    return [
        text for text in (*_clocks(scene), scene.aligned.year_note) if text and text.startswith(("Times", "The stamps"))
    ]


def _clocks(scene: Scene) -> list[str]:
    clocks = scene.aligned.clocks
    if len({clock.origin for clock in clocks if clock.host}) < 2 and not any(
        clock.offset or clock.steps for clock in clocks
    ):
        return []

    def name(host: str | None, daemon: str | None) -> str:
        return short_host(host) if host else f"the {daemon}'s host"

    moved = [
        f"{name(clock.host, clock.streams[0].daemon)} {signed(clock.offset or 0)}"
        + "".join(f" then {signed((clock.offset or 0) + change)}" for _, change in clock.steps)
        for clock in clocks
        if clock.offset or clock.steps
    ]
    unknown = list(
        dict.fromkeys(
            short_host(clock.host)
            for clock in clocks
            if clock.offset is None and clock.host and clock.streams[0].is_whole
        )
    )
    reference = name(clocks[0].host, clocks[0].streams[0].daemon)
    sentences = [f"Times are on the clock of {reference}; corrected for {listed(moved, 8)}."] if moved else []
    if not moved and sum(clock.offset is not None for clock in clocks) > 1:
        sentences.append("Clocks agree" + (" where they can be compared." if unknown else "."))
    elif unknown:
        sentences.append(f"No shared event shows the {agreeing(len(unknown), 'clock', 'clocks')} of {listed(unknown)}.")
    return sentences
