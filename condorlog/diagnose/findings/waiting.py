"""Findings for jobs that are rejected when the logs end. A full pool, an impossible job and a quota all log alike."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from msgspec.structs import replace

from condorlog.basics.words import agreeing, capitalised, counted, duration, listed, sentence, times
from condorlog.correlate import Cycle
from condorlog.diagnose.advice.commands import for_job, settings
from condorlog.diagnose.advice.missing import fetch
from condorlog.diagnose.advice.rejections import rejection_steps
from condorlog.diagnose.advice.requirements import clause_steps
from condorlog.diagnose.attempts.negotiation import limit_in
from condorlog.diagnose.jobs.ads import alike_by_ad
from condorlog.diagnose.jobs.outlook import rejecting_cycles
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import OWNER, Basis, Finding, Job, Outlook, Quote, Step, Verdict, ids_of
from condorlog.events import Event
from condorlog.model.causes import Severity
from condorlog.model.identifiers import short_host, sole, user


def waiting_findings(pool: Pool) -> Iterator[Finding]:
    groups: defaultdict[Hashable, list[Job]] = defaultdict(list)
    for job in pool.jobs.values():
        if job.outlook and job.basis is Basis.LOGS and (deciding := pool.deciding(job)):
            groups[job.cause, job.outlook, _subject(deciding), _is_parallel(job, deciding)].append(job)
    for jobs in groups.values():
        yield _finding(pool, jobs)
    yield from _unnamed(pool)


def _is_parallel(job: Job, deciding: Verdict) -> bool:
    return user(job.submitter) == "DedicatedScheduler" or deciding.variant == "too_large"


def _subject(verdict: Verdict) -> str | None:
    """The limit or the group that is in the way."""
    if verdict.cause == "concurrency_limit":
        return limit_in(verdict.detail or "")
    return verdict.evidence[0].get("group") if verdict.evidence else None


def _cycles(pool: Pool, job: Job) -> list[Cycle]:
    return rejecting_cycles(job, pool.attempts(job.rejection_ids))


def _finding(pool: Pool, jobs: list[Job]) -> Finding:
    job = max(jobs, key=lambda job: len(job.rejection_ids))
    rejections = [pool.attempts(job.rejection_ids) for job in jobs]
    verdicts = [verdict for own in rejections for verdict in own]
    verdict, outlook = pool.verdicts[job.rejection_ids[-1]], job.outlook or Outlook.UNKNOWN
    first, last = min(verdict.time for verdict in verdicts), max(verdict.time for verdict in verdicts)
    cycles = sorted({cycle for job in jobs for cycle in _cycles(pool, job)}, key=lambda cycle: cycle.number)
    often = f"in {counted(len(cycles), 'cycle')}" if cycles else times(len(verdicts))
    waited = f" ({duration(last - first)})" if last > first else ""
    in_all = " in all" if len(jobs) > 1 and len(cycles) != 1 else ""
    story = [f"Rejected {often}{in_all}, {pool.span(first, last)}{waited}."]
    if job.cause != "no_match" or verdict.variant:
        story.append(
            sentence(verdict.detail or "") if job.cause == "quota_exceeded" or verdict.variant else _MEANINGS[job.cause]
        )
    finding = Finding(
        cause=job.cause,
        stage="match",
        severity=Severity.error if outlook is Outlook.HOPELESS else Severity.note,
        confidence=max(job.confidence for job in jobs),
        summary=_headline(pool, jobs, verdict, outlook),
        attempt_ids=ids_of(verdicts),
        job_ids=ids_of(jobs),
        stuck_ids=ids_of(jobs),
        schedd=sole({job.schedd for job in jobs}),
        first_seen=first,
        last_seen=last,
        ongoing=outlook is not Outlook.WITHDRAWN,
        time_lost=sum(own[-1].time - own[0].time for own in rejections) or None,
        story=(*story, _prospect(pool, job, verdict, cycles, outlook)),
        quotes=tuple(verdict.quotes),
        steps=tuple(_steps(pool, job, verdict, outlook)),
    )
    finding = _as_parallel(pool, finding, job) if _is_parallel(job, verdict) else finding
    if job.ad and job.cause == "no_match" and not job.remarks and list(map(len, alike_by_ad(jobs))) == [len(jobs)]:
        tests = clause_steps(job.ad[1]["Requirements"].value, job.ad[1], known_false=False)
        return replace(finding, steps=(*tests, *finding.steps))
    return finding


_MEANINGS = {
    "concurrency_limit": "The limit is checked before anything else, so the job may also fit nowhere.",
    "insufficient_priority": "A slot would fit, but it is more than this submitter's fair share allows for now.",
    "preemption_refused": "The slots that fit run other users' jobs, and policy does not preempt them.",
}


def _headline(pool: Pool, jobs: list[Job], verdict: Verdict, outlook: Outlook) -> str:
    name, waits = pool.name(jobs), agreeing(len(jobs), "waits", "wait")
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


def _prospect(pool: Pool, job: Job, verdict: Verdict, cycles: list[Cycle], outlook: Outlook) -> str:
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
    idle = listed(map(short_host, sorted(pool.idleness.idle_machines(cycles))))
    if job.cause in ("concurrency_limit", "quota_exceeded"):
        holders = "holds the limit" if job.cause == "concurrency_limit" else "counts against the quota"
        return (
            f"{f'Slots on {idle} stood idle, which does not help. ' if idle else ''}Waiting helps once a job that "
            f"{holders} ends."
        )
    if verdict.variant == "unused_share":
        return (
            "So the slot probably weighs more than the whole share, as a large partitionable slot can, and waiting "
            "may not help."
        )
    if job.cause != "no_match":
        untold = outlook is Outlook.UNKNOWN and job.cause == "insufficient_priority"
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


def _steps(pool: Pool, job: Job, verdict: Verdict, outlook: Outlook) -> list[Step]:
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
    steps = rejection_steps(pool, job.cause, job.schedd, job.job_id, _subject(verdict))
    if outlook is Outlook.HOPELESS:
        return [step._replace(text=capitalised(step.text.removeprefix("Wait, ").removeprefix("or "))) for step in steps]
    return steps


def _as_parallel(pool: Pool, finding: Finding, job: Job) -> Finding:
    """The dedicated scheduler asks once for each node that it lacks, and can use only slots that name it."""
    cycles, story = _cycles(pool, job), list(finding.story)
    if cycles:
        cluster = job.job_id.partition(".")[0] + "."
        sessions = [
            v
            for v in pool.attempts(finding.attempt_ids)
            if v.attempt.by("negotiator").cycle is cycles[-1] and (v.attempt.job_id or "").startswith(cluster)
        ]
        got = sum(match.job_id == job.job_id and match.schedd == job.schedd for match in pool.correlated.matches)
        nodes_of_one = len(finding.job_ids) > 1 and all(other.startswith(cluster) for _, other in finding.job_ids)
        story.append(
            f"{'They are nodes of one' if nodes_of_one else 'It is a'} parallel job: "
            "in the last cycle the dedicated scheduler asked for "
            f"{counted(len(sessions), 'node')} and got none"
            + (f", after {counted(got, 'match', 'matches')} earlier." if got else ".")
        )
    counts: list[Event] = [
        event for stream in pool.streams("schedd", job.schedd) for event in stream.events({"dedicated_slots_found"})
    ]
    if counts:
        n_slots = counts[-1].number("n_slots") or 0
        story.append(
            f"{counted(n_slots, 'slot')} {agreeing(n_slots, 'names', 'name')} this schedd as dedicated scheduler."
            if n_slots
            else "No slot names this schedd as its dedicated scheduler."
        )
    name = job.submitter if "@" in (job.submitter or "") else f"DedicatedScheduler@{job.schedd or 'SCHEDD'}"
    manager = pool.central_manager
    steps = [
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
    return replace(
        finding, story=tuple(story), quotes=(*finding.quotes, *map(Quote.of, counts[-1:])), steps=tuple(steps)
    )


def _unnamed(pool: Pool) -> Iterator[Finding]:
    """Rejections that name no job: a schedd's bare counts, and groups or submitters that were skipped whole."""
    groups: defaultdict[Hashable, list[Verdict]] = defaultdict(list)
    named = {verdict.attempt.schedd for verdict in pool.verdicts if verdict.is_rejection and verdict.attempt.job_id}
    for verdict in pool.verdicts:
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
        span = pool.span(verdicts[0].time, last.time)
        fetched = fetch(pool, "negotiator", None, last.time) if last.variant == "counted" else []
        yield Finding(
            cause=last.cause,
            stage="match",
            severity=Severity.note,
            confidence=last.confidence,
            summary=f"Requests of {whose} were turned away",
            attempt_ids=ids_of(verdicts),
            schedd=schedd,
            first_seen=verdicts[0].time,
            last_seen=last.time,
            story=(
                f"{times(len(verdicts)).capitalize()}, {span}. These lines name no job.",
                sentence(last.detail or ""),
            ),
            quotes=tuple(last.quotes),
            steps=tuple(fetched or rejection_steps(pool, last.cause, schedd, None, subject)),
        )
