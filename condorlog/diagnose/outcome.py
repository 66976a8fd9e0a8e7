"""The verdict on the whole input, in a line or two. "No fault" is a claim, and is made only if the logs bear it out."""

from collections import Counter
from collections.abc import Iterator

from condorlog.basics.words import agreeing, counted, listed, sentence
from condorlog.diagnose.diagnosis import Diagnosis
from condorlog.diagnose.jobs.slot_ads import slot_ads
from condorlog.diagnose.jobs.summary import bad_ending, job_predicate
from condorlog.diagnose.printouts import n_jobs_in, state_in, unnamed_ads
from condorlog.diagnose.results import Basis, DagState, Finding, Job
from condorlog.model.causes import Severity

ENOUGH_FOR_NO_FAULT = 0.9
"""The share of a log's messages that must be known."""


def stuck_jobs(diagnosis: Diagnosis) -> list[Job]:
    stuck = [job for job in diagnosis.jobs if job.is_blocked]
    return sorted(stuck, key=lambda job: diagnosis.finding_ids.get(job.id, len(diagnosis.all_findings) + 1))


def has_fault(diagnosis: Diagnosis, job: Job) -> bool:
    """Stuck on a fault, as opposed to waiting its turn or being lost from sight."""
    finding = diagnosis.finding_of(job)
    return finding is not None and finding.severity is not Severity.note


def fates(diagnosis: Diagnosis) -> Counter[str]:
    """Each job once, under `ran`, `failed`, `failed DAG`, `stuck`, `waiting`, `removed` or `unknown`."""

    def fate(job: Job) -> str:
        if job.state == "removed":
            return "removed"
        if job.cause == "dag_failed":
            return "failed DAG"
        if not job.is_stuck:
            return "failed" if job.cause == "black_hole" else "ran"
        if job.has_gone_quiet or (job.cause == "unknown" and job.basis is Basis.LOGS):
            return "unknown"
        return "stuck" if has_fault(diagnosis, job) else "waiting"

    return Counter(map(fate, diagnosis.jobs))


def verdict_line(diagnosis: Diagnosis) -> str:
    problems = [finding for finding in diagnosis.findings if finding.severity > Severity.note]
    sentences = list(_problems(diagnosis, problems) if problems else _notes(diagnosis))
    return " ".join(sentences or [_nothing_found(diagnosis)])


def _problems(diagnosis: Diagnosis, problems: list[Finding]) -> Iterator[str]:
    blocked = stuck_jobs(diagnosis)
    stuck = [job for job in blocked if has_fault(diagnosis, job)]
    current = [finding for finding in problems if finding.ongoing or finding.severity is Severity.error]
    if len(stuck) == 1 and all(stuck[0].id in finding.job_ids for finding in current):
        yield _of_job(diagnosis, stuck[0])
        yield from (_beside_jobs(one) for one in current[:2] if one is not diagnosis.finding_of(stuck[0]))
    elif len(current) > 1:
        yield f"{len(current):,} problems."
        yield from (sentence(one.summary) for one in current[:2] if one.cause == "dag_failed")
        numbers = sorted({diagnosis.finding_ids[job.id] for job in stuck})
        how = "on hold" if all(job.state == "held" for job in stuck) else "stuck"
        yield from [f"{_jobs_are(len(stuck))} {how} ({listed(map(str, numbers))} below)."] * bool(stuck)
    elif current:
        yield sentence(current[0].summary)
        is_of_jobs = current[0].stage == "match" or not current[0].attempt_ids
        is_said = is_of_jobs and not current[0].blocks and set(current[0].job_ids) == {job.id for job in stuck}
        yield from [f"{_jobs_are(len(stuck))} stuck."] * bool(stuck and not is_said)
    else:
        has_recovered = not blocked and any(job.cause == "ok" for job in diagnosis.jobs)
        yield ("No job is seen to be stuck now. Earlier: " if has_recovered else "") + sentence(problems[0].summary)
    if n_more := len(problems) - max(len(current), 1):
        yield f"There {agreeing(n_more, 'was', 'were')} also {counted(n_more, 'earlier problem')}."


def _notes(diagnosis: Diagnosis) -> Iterator[str]:
    """With no fault found, what keeps jobs waiting is the news, and then what is not understood."""
    blocked = stuck_jobs(diagnosis)
    others = [one for one in diagnosis.findings if not one.stuck_ids and one.ongoing is not False]
    others = others or [
        one for one in diagnosis.findings if one.cause == "unexplained_error" or (not blocked and _is_failure(one))
    ]
    yield from (_beside_jobs(finding) if blocked else sentence(finding.summary) for finding in others[:1])
    own = [one for one in diagnosis.findings if any(diagnosis.pool.jobs[job].is_blocked for job in one.stuck_ids)]
    if len(blocked) == 1:
        yield _of_job(diagnosis, blocked[0])
    elif blocked:
        yield from (sentence(finding.summary) for finding in own[:1])
        if n := len({job.id for job in blocked}.difference(*(finding.stuck_ids for finding in own[:1]))):
            yield f"{counted(n, 'other job' if own else 'job')} {agreeing(n, 'is', 'are')} still in the queue."


def _beside_jobs(finding: Finding) -> str:
    """Next to an idle job, a finding reads as its cause."""
    proviso = f" That matters only to jobs that need {finding.only_for}."
    return sentence(finding.summary) + proviso * bool(finding.only_for)


def _is_failure(finding: Finding) -> bool:
    """A note on tries that failed, where it is unsure why, as opposed to one on what was asked for."""
    return finding.stage != "match" and finding.reason is None


def _nothing_found(diagnosis: Diagnosis) -> str:
    n_ran = sum(job.cause == "ok" for job in diagnosis.jobs) or sum(verdict.ran for verdict in diagnosis.verdicts)
    counts = (ad for file in diagnosis.pool.aligned.files for ad in unnamed_ads(file))
    n_ran += sum(n_jobs_in(ad) for ad in counts if state_in(ad) in ("running", "finished"))
    if unread := [log.file.rpartition("/")[2] for log in diagnosis.pool.barely_understood(ENOUGH_FOR_NO_FAULT)]:
        return f"Too little of {listed(dict.fromkeys(unread), 2)} was understood to rule out a fault."
    if {stream.daemon for stream in diagnosis.pool.aligned.streams} == {"dagman"} and diagnosis.pool.dags:
        return _of_dags(diagnosis)
    if n_ran and len(diagnosis.pool.local_runs) == sum(verdict.ran for verdict in diagnosis.pool.verdicts) > 0:
        return "These logs show jobs starting only on the submit host, so they cannot show that the pool works."
    if not diagnosis.jobs and not diagnosis.pool.aligned.streams and slot_ads(diagnosis.pool.aligned):
        return "These are only the slots' ads. To try a job against them, add `condor_q -long JOB_ID`."
    if diagnosis.pool.is_undated:
        return "These messages show no fault, but without their stamps they cannot rule one out."
    if not n_ran:
        return "These logs show no job starting, so they cannot show that the pool works."
    if setbacks := _setbacks(diagnosis, n_ran):
        return setbacks
    return f"No fault shows in these logs: {counted(n_ran, 'job')} started. Idle jobs may not appear in them."


def _setbacks(diagnosis: Diagnosis, n_ran: int) -> str | None:
    """Whoever brings an event log or a history asks about those jobs, and not only whether the pool works."""
    pool = diagnosis.pool
    told = [job for job in diagnosis.jobs if (last := pool.deciding(job)) and last.attempt.is_only_in_event_log]
    told += [job for job in diagnosis.jobs if job.basis is Basis.AD and not pool.aligned.streams]
    if failed := [job for job in told if bad_ending(pool, job)]:
        others = f" {counted(len(failed) - 1, 'other job')} also ended with an error." * (len(failed) > 1)
        return f"{_of_job(diagnosis, failed[0])}{others} HTCondor started {counted(n_ran, 'job')} without a fault."
    if told and diagnosis.findings:
        return f"No job is seen to be stuck now. Earlier: {sentence(diagnosis.findings[0].summary)}"
    return None


def _of_dags(diagnosis: Diagnosis) -> str:
    """DAGMan's logs show nothing of the pool, and an excerpt can leave out a node's failure."""
    latest = [judged for judged in diagnosis.pool.dags if not judged.successor]
    is_whole = all(one.state is DagState.succeeded or one.dag.is_whole for one in latest)
    claim = "No fault shows." if is_whole else "These lines show no failure, but are only a part of the DAG's log."
    if len(latest) > 1:
        n_done = sum(one.state is DagState.succeeded for one in latest)
        others = ", and the others have not ended" if n_done < len(latest) else ""
        return f"{claim} Of {len(latest):,} DAGs, {n_done:,} succeeded{others}."
    job = diagnosis.pool.jobs.get((latest[0].schedd, latest[0].dag.job_id or ""))
    return f"{claim} {_of_job(diagnosis, job)}" if job else claim


def _of_job(diagnosis: Diagnosis, job: Job) -> str:
    return sentence(f"{diagnosis.pool.name([job])} {job_predicate(diagnosis.pool, job)}")


def _jobs_are(n: int) -> str:
    return f"{counted(n, 'job')} {agreeing(n, 'is', 'are')}"
