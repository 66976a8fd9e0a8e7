"""Findings for jobs that are rejected when the logs end. A full pool, an impossible job and a quota all log alike."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from enum import Enum, auto

from condorlog.basics.words import agreeing, capitalised, counted, duration, listed, sentence, times
from condorlog.correlate import Cycle
from condorlog.diagnose.advice.rejections import rejection_steps
from condorlog.diagnose.commands import for_job, settings
from condorlog.diagnose.finding import OWNER, Finding, Step
from condorlog.diagnose.jobs import Job
from condorlog.diagnose.missing import fetch
from condorlog.diagnose.negotiation import limit_in
from condorlog.diagnose.scene import Scene
from condorlog.diagnose.verdict import Quote, Verdict
from condorlog.events import Event
from condorlog.model.causes import Severity
from condorlog.model.identifiers import short_host, sole, user


class Outlook(Enum):
    HOPELESS = auto()
    """Waiting will not help."""
    BESIDE_IDLE_SLOTS = auto()
    POOL_BUSY = auto()
    UNTOLD = auto()
    """The logs do not show whether slots were free."""
    WITHDRAWN = auto()
    """The job stopped asking: it was removed or held, or a like job now speaks for it."""


def waiting_findings(scene: Scene) -> Iterator[Finding]:
    groups: defaultdict[Hashable, list[Job]] = defaultdict(list)
    outlooks = {}
    for job in scene.jobs.values():
        if job.is_stuck and job.deciding and job.deciding.is_rejection:
            outlooks[job] = _outlook(scene, job)
            job.has_gone_quiet = outlooks[job] is Outlook.WITHDRAWN
            groups[job.cause, outlooks[job], _subject(job.deciding), _is_parallel(job)].append(job)
    for jobs in groups.values():
        yield _finding(scene, jobs, outlooks[jobs[0]])
    yield from _unnamed(scene)


def _is_parallel(job: Job) -> bool:
    return user(job.submitter) == "DedicatedScheduler" or (
        job.deciding is not None and job.deciding.variant == "too_large"
    )


def _subject(verdict: Verdict) -> str | None:
    """The limit or the group that is in the way."""
    if verdict.cause == "concurrency_limit":
        return limit_in(verdict.detail or "")
    return verdict.evidence[0].get("group") if verdict.evidence else None


def _cycles(job: Job) -> list[Cycle]:
    rejections = (verdict for verdict in job.rejections if verdict.cause == job.cause)
    return list(dict.fromkeys(filter(None, (verdict.attempt.by("negotiator").cycle for verdict in rejections))))


def _outlook(scene: Scene, job: Job) -> Outlook:
    cycles, idleness = _cycles(job), scene.idleness
    if job.deciding and job.deciding.variant == "too_large":
        return Outlook.HOPELESS
    if not cycles:
        return Outlook.UNTOLD
    following = cycles[-1].number + 1
    later = scene.correlated.cycles[following : following + 20]
    if sum(bool(cycle.n_slots) and job.schedd not in cycle.unreached for cycle in later) >= 3:
        return Outlook.WITHDRAWN
    beside_idle = [cycle for cycle in cycles if idleness.any_idle(cycle)]
    if len(beside_idle) >= 2:
        if job.cause == "no_match" and idleness.every_slot_was_tried(cycles):
            return Outlook.HOPELESS
        if all(map(idleness.pool_was_empty, cycles[-2:])):  # no job is left whose end could free anything
            return Outlook.HOPELESS
    if beside_idle:
        return Outlook.BESIDE_IDLE_SLOTS
    return Outlook.POOL_BUSY if job.cause != "no_match" or idleness.is_full(cycles[-1]) else Outlook.UNTOLD


def _finding(scene: Scene, jobs: list[Job], outlook: Outlook) -> Finding:
    job = max(jobs, key=lambda job: len(job.rejections))
    verdict = job.rejections[-1]
    finding = Finding(
        job.cause,
        Severity.error if outlook is Outlook.HOPELESS else Severity.note,
        max(job.confidence for job in jobs),
        _headline(scene, jobs, verdict, outlook),
        [verdict for job in jobs for verdict in job.rejections],
        jobs,
        schedd=sole({job.schedd for job in jobs}),
        ongoing=outlook is not Outlook.WITHDRAWN,
        time_lost=sum(job.rejections[-1].time - job.rejections[0].time for job in jobs) or None,
        quotes=verdict.quotes,
    )
    cycles = sorted({cycle for job in jobs for cycle in _cycles(job)}, key=lambda cycle: cycle.number)
    often = f"in {counted(len(cycles), 'cycle')}" if cycles else times(len(finding.verdicts))
    waited = f" ({duration(waits)})" if (waits := (finding.last_seen or 0) - (finding.first_seen or 0)) else ""
    in_all = " in all" if len(jobs) > 1 and len(cycles) != 1 else ""
    finding.story = [
        (f"Rejected {often}{in_all}, {scene.span(finding.first_seen or 0, finding.last_seen or 0)}{waited}.")
    ]
    if job.cause != "no_match" or verdict.variant:
        finding.story.append(
            sentence(verdict.detail or "") if job.cause == "quota_exceeded" or verdict.variant else _MEANINGS[job.cause]
        )
    finding.story.append(_prospect(scene, job, cycles, outlook))
    finding.steps = _steps(scene, job, verdict, outlook)
    if _is_parallel(job):
        _add_parallel(scene, finding, job)
    for stuck in jobs:
        stuck.finding = finding
    return finding


_MEANINGS = {
    "concurrency_limit": "The limit is checked before anything else, so the job may also fit nowhere.",
    "insufficient_priority": "A slot would fit, but it is more than this submitter's fair share allows for now.",
    "preemption_refused": "The slots that fit run other users' jobs, and policy does not preempt them.",
}


def _headline(scene: Scene, jobs: list[Job], verdict: Verdict, outlook: Outlook) -> str:
    name, waits = scene.name(jobs), agreeing(len(jobs), "waits", "wait")
    if outlook is Outlook.WITHDRAWN:
        text = f"{name} stopped asking for a slot, and {agreeing(len(jobs), 'was', 'were')} not matched"
    elif verdict.cause == "concurrency_limit":
        text = (
            f"{name} {waits} for "
            f"{'the concurrency limit ' + limit if (limit := _subject(verdict)) else 'a concurrency limit'}"
        )
    elif verdict.cause == "quota_exceeded":
        text = f"{name} {waits} for {'the quota of group ' + group if (group := _subject(verdict)) else 'a quota'}"
    elif outlook is Outlook.POOL_BUSY or verdict.cause != "no_match":
        text = (
            f"{name} {waits} for "
            f"{'a larger fair share' if verdict.cause == 'insufficient_priority' else 'a slot to come free'}"
        )
    else:
        text = f"No machine was found for {name}"
    return capitalised(text)


def _prospect(scene: Scene, job: Job, cycles: list[Cycle], outlook: Outlook) -> str:
    if outlook is Outlook.WITHDRAWN:
        return (
            "Later cycles have no such request, as after a removal or a hold, or when a like job takes over as "
            "spokesman."
        )
    if outlook is Outlook.HOPELESS:
        if job.cause == "no_match" and cycles:
            return (
                "Every slot of the pool stood empty at some time meanwhile, so this is not a full pool, and "
                "waiting for other jobs to end will not help."
            )
        if not cycles:
            return "Waiting will not help."
        return "No job is left whose end would change that, so waiting will not help."
    idle = listed(map(short_host, sorted(scene.idleness.idle_machines(cycles))))
    if job.cause in ("concurrency_limit", "quota_exceeded"):
        holders = "holds the limit" if job.cause == "concurrency_limit" else "counts against the quota"
        return (
            f"{f'Slots on {idle} stood idle, which does not help. ' if idle else ''}Waiting helps once a job that "
            f"{holders} ends."
        )
    if job.deciding and job.deciding.variant == "unused_share":
        return (
            "So the slot probably weighs more than the whole share, as a large partitionable slot can, and waiting "
            "may not help."
        )
    if job.cause != "no_match":
        untold = outlook is Outlook.UNTOLD and job.cause == "insufficient_priority"
        return "Waiting helps if that share grows, which these logs cannot show." if untold else "Waiting should help."
    if outlook is Outlook.BESIDE_IDLE_SLOTS:
        return (
            f"Slots on {idle} stood idle and did not take it, so waiting helps only if it needs one of the busy ones."
        )
    if outlook is Outlook.POOL_BUSY:
        return "No slot is seen idle, so waiting should help, if any machine can take it at all."
    matched = sum(cycle.n_matched for cycle in cycles)
    others = f" {counted(matched, 'other request')} did match meanwhile." if matched else ""
    return f"These logs do not show whether slots were free, so it is a full pool or a job that fits nowhere.{others}"


def _steps(scene: Scene, job: Job, verdict: Verdict, outlook: Outlook) -> list[Step]:
    if outlook is Outlook.WITHDRAWN:
        return [
            Step(
                f"See what became of job {job.job_id}.",
                (
                    for_job("condor_q", job.schedd, job.job_id),
                    for_job("condor_history", job.schedd, job.job_id, "-limit", "1"),
                ),
                OWNER,
            )
        ]
    if verdict.variant == "unused_share":
        text = "Compare the slots' weights with the submitter's share. Smaller slots, or a better priority, let it in."
        return [Step(text, ("condor_status -af Name SlotWeight Cpus", "condor_userprio -all"))]
    steps = rejection_steps(scene, job.cause, job.schedd, job.job_id, _subject(verdict))
    if outlook is Outlook.HOPELESS:
        return [step._replace(text=capitalised(step.text.removeprefix("Wait, ").removeprefix("or "))) for step in steps]
    return steps


def _add_parallel(scene: Scene, finding: Finding, job: Job) -> None:
    """The dedicated scheduler asks once for each node that it lacks, and can use only slots that name it."""
    cycles = _cycles(job)
    if cycles:
        cluster = job.job_id.partition(".")[0] + "."
        sessions = [
            v
            for v in finding.verdicts
            if v.attempt.by("negotiator").cycle is cycles[-1] and (v.attempt.job_id or "").startswith(cluster)
        ]
        got = sum(match.job_id == job.job_id and match.schedd == job.schedd for match in scene.correlated.matches)
        nodes_of_one = len(finding.jobs) > 1 and all(other.job_id.startswith(cluster) for other in finding.jobs)
        finding.story.append(
            f"{'They are nodes of one' if nodes_of_one else 'It is a'} parallel job: "
            "in the last cycle the dedicated scheduler asked for "
            f"{counted(len(sessions), 'node')} and got none"
            + (f", after {counted(got, 'match', 'matches')} earlier." if got else ".")
        )
    counts: list[Event] = [
        event for stream in scene.streams("schedd", job.schedd) for event in stream.events({"dedicated_slots_found"})
    ]
    if counts:
        n_slots = counts[-1].number("n_slots") or 0
        finding.story.append(
            f"{counted(n_slots, 'slot')} {agreeing(n_slots, 'names', 'name')} this schedd as dedicated scheduler."
            if n_slots
            else "No slot names this schedd as its dedicated scheduler."
        )
        finding.quotes.append(Quote.of(counts[-1]))
    name = job.submitter if "@" in (job.submitter or "") else f"DedicatedScheduler@{job.schedd or 'SCHEDD'}"
    manager = scene.central_manager
    finding.steps = [
        Step(
            f'A parallel job runs only on slots whose DedicatedScheduler is "{name}", and must be submitted to '
            "the schedd that they name. List them:",
            ("condor_status -af Name DedicatedScheduler State",),
        ),
        Step(
            "If enough of them are Unclaimed, check that the negotiator sees them and that the job fits them.",
            (
                settings("negotiator", manager, "NEGOTIATOR_SLOT_CONSTRAINT"),
                for_job("condor_q", job.schedd, job.job_id, "-better-analyze"),
            ),
        ),
    ]


def _unnamed(scene: Scene) -> Iterator[Finding]:
    """Rejections that name no job: a schedd's bare counts, and groups or submitters that were skipped whole."""
    groups: defaultdict[Hashable, list[Verdict]] = defaultdict(list)
    named = {verdict.attempt.schedd for verdict in scene.verdicts if verdict.is_rejection and verdict.attempt.job_id}
    for verdict in scene.verdicts:
        if (
            verdict.is_rejection
            and not verdict.attempt.job_id
            and not (verdict.variant == "counted" and verdict.attempt.schedd in named)
        ):
            groups[verdict.cause, verdict.attempt.schedd, _subject(verdict)].append(verdict)
    for verdicts in groups.values():
        last = verdicts[-1]
        schedd, subject = last.attempt.schedd, _subject(last)
        whose = f"group {subject}" if subject else schedd or "the schedd"
        finding = Finding(
            last.cause,
            Severity.note,
            last.confidence,
            f"Requests of {whose} were turned away",
            verdicts,
            schedd=schedd,
            quotes=last.quotes,
        )
        span = scene.span(verdicts[0].time, last.time)
        finding.story = [
            f"{times(len(verdicts)).capitalize()}, {span}. These lines name no job.",
            sentence(last.detail or ""),
        ]
        counted_only = last.variant == "counted"
        finding.steps = (fetch(scene, "negotiator", None, last.time) if counted_only else []) or rejection_steps(
            scene, last.cause, schedd, None, subject
        )
        yield finding
