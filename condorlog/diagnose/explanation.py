"""Why one job fared as it did, and what to do about it: the points that `explain` lays out."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from condorlog.basics.words import abridged, counted, sentence
from condorlog.diagnose.advice import advise
from condorlog.diagnose.attempts.refusal import Refusal, analysed_refusal
from condorlog.diagnose.case import Case
from condorlog.diagnose.diagnosis import Diagnosis
from condorlog.diagnose.findings.dags import findings_of
from condorlog.diagnose.findings.waiting import rejection_story
from condorlog.diagnose.jobs.ad_facts import facts_in
from condorlog.diagnose.jobs.analyses import false_conditions, quotes_from
from condorlog.diagnose.jobs.dags import open_jobs, progress
from condorlog.diagnose.jobs.summary import bad_ending, job_summary
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Advice, Basis, Finding, Job, Quote, Verdict
from condorlog.events import File
from condorlog.model.causes import Blame
from condorlog.model.clues import has
from condorlog_parsers.analyze import Analysis

_MOST_NODES = 5


class Point(NamedTuple):
    text: str
    quotes: Sequence[Quote] = ()
    """Lines to show below it."""
    source: Quote | None = None
    """The line that the text itself is from."""
    form: Literal["heading", "sentence", "expression", "false clause"] = "sentence"


def why(diagnosis: Diagnosis, job: Job) -> Iterator[Point]:
    verdict, finding = diagnosis.pool.telling(job), diagnosis.finding_of(job)
    if _is_dag(job):
        yield from _of_dag(diagnosis, job)
        return
    if job.cause == "ok":
        if bad_ending(diagnosis.pool, job):
            yield Point("HTCondor started it, so look at the job's own error output (its `error` file) for the reason.")
        yield from map(Point, job.remarks)
        yield from _setbacks(diagnosis, job)
        yield from _from_ad(job)
        return
    yield Point("Why", form="heading")
    told: Sequence[str] = ()
    if verdict and verdict.is_failure:
        is_in_headline = verdict.detail == job.detail and abridged(job.detail or "") == job.detail
        yield from _failure(diagnosis.pool, verdict, job.quotes, is_in_headline)
        yield from _context(diagnosis, job, verdict)
    elif job.basis in (Basis.AD, Basis.SLOT_ADS, Basis.ANALYSIS):  # its finding's story is of other jobs too
        told = [*job.remarks[:1], *Case.of_job(diagnosis.pool, job).more]
        yield Point(" ".join(told) or "This shows it:", [*(verdict.quotes if verdict else []), *job.quotes])
    else:
        told = (finding and finding.story) or [sentence(job.detail or "no reason is given")]
        if job.outlook and job.basis is Basis.LOGS:  # the finding's story counts other jobs' rejections too
            first, *rest = rejection_story(diagnosis.pool, job, [job])
            told = [first, *Case.of_job(diagnosis.pool, job).more, *rest]
        own = finding.quotes if finding and len(finding.job_ids) == 1 else ()
        quotes = {quote[:2]: quote for quote in (*(verdict.quotes if verdict else []), *job.quotes, *own)}
        yield Point(" ".join(told), list(quotes.values()))
    if verdict and job.analysis:
        yield from _from_condor_q(*job.analysis)
    yield from (Point(remark) for remark in job.remarks if remark not in told)
    yield from _from_ad(job)


def next_steps(diagnosis: Diagnosis, job: Job) -> Sequence[Advice]:
    if _is_dag(job):
        return _steps_for_dag(diagnosis, job)
    pool, verdict = diagnosis.pool, diagnosis.pool.telling(job)
    finding = diagnosis.finding_of(job) or (verdict and diagnosis.finding_of(verdict)) or None
    if (
        job.cause == "ok"
        or (
            job.state == "removed"
            and job.cause != "removed_by_policy"
            and not (finding and has(finding.clues, "given_up"))
        )
        or (finding and not finding.steps)
    ):
        return []
    if verdict and verdict.follows_crash and finding:
        return finding.steps
    if verdict and not job.clues:
        return advise(pool, Case.of_verdict(pool, verdict, *(finding.clues if finding else ())))
    return advise(pool, Case.of_job(pool, job))


def bearing_on(diagnosis: Diagnosis, job: Job) -> list[Finding]:
    """The faults of daemons that can be why this job waits."""
    if _is_dag(job):
        return []
    own = diagnosis.finding_of(job)
    linked = [one for one in diagnosis.all_findings if job.id in one.job_ids and (one.blocks or not one.attempt_ids)]
    others = (
        blocking(diagnosis, job.schedd)
        if job.is_blocked and job.stage in (None, "match") and job.state == "waiting"
        else []
    )
    return [finding for finding in dict.fromkeys((*linked, *others)) if finding is not own]


def blocking(diagnosis: Diagnosis, schedd: str | None) -> list[Finding]:
    """What can keep any job of this schedd waiting, with no line that names the job."""
    return [
        finding
        for finding in diagnosis.all_findings
        if finding.blocks is Blame.POOL
        or (finding.blocks is Blame.SCHEDD and (None in (schedd, finding.schedd) or schedd == finding.schedd))
    ]


def _is_dag(job: Job) -> bool:
    return job.dag is not None and job.cause in ("ok", "dag_failed")


def _of_dag(diagnosis: Diagnosis, job: Job) -> Iterator[Point]:
    pool, judged = diagnosis.pool, diagnosis.pool.dag_of[job.id]
    findings, jobs = list(findings_of(pool, judged)), open_jobs(pool, judged)
    if not findings:
        yield from map(Point, filter(None, [" ".join(progress(pool, judged))]))
    yield from [Point("Why", form="heading")] * bool(findings)
    for one in findings[:_MOST_NODES]:
        yield Point(" ".join([sentence(one.why or one.summary), *one.story]), one.quotes)
    yield from [Point("Unfinished nodes", form="heading")] * bool(jobs)
    yield from (Point(job_summary(pool, one), one.quotes[-1:]) for one in jobs[:_MOST_NODES])
    yield from [Point(f"... and {counted(len(jobs) - _MOST_NODES, 'more job')}.")] * (len(jobs) > _MOST_NODES)


def _steps_for_dag(diagnosis: Diagnosis, job: Job) -> list[Advice]:
    """First each node's repair, and last the step that they share, which submits the DAG again."""
    pool, judged = diagnosis.pool, diagnosis.pool.dag_of[job.id]
    if judged.successor:
        return []
    stuck = {(one.cause, one.reason): one for one in open_jobs(pool, judged)[::-1] if one.is_stuck and one.dag is None}
    steps = [step for one in list(stuck.values())[-2:] for step in next_steps(diagnosis, one)[:2]]
    steps += [step for one in list(findings_of(pool, judged))[:_MOST_NODES] for step in one.steps]
    return list(dict.fromkeys(reversed(steps)))[::-1]


def _setbacks(diagnosis: Diagnosis, job: Job) -> Iterator[Point]:
    """A job that ran in the end may still have lost time."""
    if failures := [verdict for verdict in diagnosis.pool.attempts(job.attempt_ids) if verdict.is_failure]:
        yield Point(f"Before that: {failures[-1].cause}", form="heading")
        yield from _failure(diagnosis.pool, failures[-1], ())
    if job.quotes:
        yield Point("Evidence", job.quotes, form="heading")


def _failure(pool: Pool, verdict: Verdict, more: Sequence[Quote], is_in_headline: bool = False) -> Iterator[Point]:
    startd = verdict.attempt.by("startd")
    if refusal := analysed_refusal(verdict):
        yield from _clauses(verdict, refusal)
    else:
        text = "These lines show it:" if is_in_headline else verdict.detail or "these logs do not give the reason"
        yield Point(text if is_in_headline else sentence(text), [*verdict.quotes, *more][:3])
    yield from map(Point, Case.of_verdict(pool, verdict).more)
    if gone := startd.first("claim_already_gone"):
        yield Point(
            f'The later "can\'t find resource" ({Quote.of(gone).source}) is only a consequence: the schedd '
            "released a claim that was already gone."
        )


def _context(diagnosis: Diagnosis, job: Job, verdict: Verdict) -> Iterator[Point]:
    """How the culprit treats other jobs, and the crashes that this job ran into."""
    if (finding := diagnosis.finding_of(verdict)) and finding.context:
        yield Point(" ".join(finding.context))
    after_crashes = (other for other in diagnosis.pool.attempts(job.attempt_ids) if other.follows_crash)
    for crash in filter(None, dict.fromkeys(map(diagnosis.finding_of, after_crashes))):
        yield Point(f"{crash.summary}. {' '.join(crash.story)}", crash.quotes[:1])


def _clauses(verdict: Verdict, refusal: Refusal) -> Iterator[Point]:
    slot = verdict.attempt.slot or "the slot"
    headline = {
        "start": f"START on {slot} is false for this job.",
        "size": f"{slot} has too little left for this job.",
        "job": f"The job's Requirements is false on {slot}.",
    }.get(refusal.whose, f"The Requirements of {slot} is false for this job.")
    yield Point(headline, source=refusal.quote(0))
    asked, free = (refusal.block.job_attributes, refusal.block.slot_attributes) if refusal.block else ({}, {})
    if refusal.whose == "start" and (start := free.get("Start") or free.get("START")):
        yield Point(f"Start = {start.value}", source=refusal.quote(start.line), form="expression")
    for clause in refusal.clauses[:8]:
        values = f"   ({', '.join(clause.values)})" if clause.values else ""
        yield Point(clause.text + values, source=refusal.quote(clause.line), form="false clause")
    split = verdict.attempt.by("startd").first("pslot_not_split")
    fits = not any("Request" in clause.text and "<=" in clause.text for clause in refusal.clauses)
    if split and refusal.whose != "size" and fits:
        sizes = [
            f"{asked[f'Request{name}'].value} of {free[name].value} {unit}"
            for name, unit in (("Cpus", "CPUs"), ("Memory", "MB"))
            if f"Request{name}" in asked and name in free
        ]
        yield Point(
            f"Size is not the reason, although {Quote.of(split).source} says so"
            + (f": the job asks for {' and '.join(sizes)} free." if sizes else ".")
        )


def _from_ad(job: Job) -> Iterator[Point]:
    if job.ad and (facts := list(facts_in(job.ad[1], [quote.text for quote in job.quotes]))):
        yield Point("From its ad", form="heading")
        yield Point(" ".join(facts))


def _from_condor_q(file: File, analysis: Analysis) -> Iterator[Point]:
    """What it adds to a verdict that came from the daemons' logs."""
    rejected = analysis.counts.get("rejected_by_job")
    if failing := false_conditions(analysis):
        yield Point("condor_q finds no slot for:", quotes_from(file, [row.line for row in failing[:3]]))
    elif rejected and rejected.n == analysis.n_slots:
        lines = [rejected.line, *([analysis.requirements.line] if analysis.requirements else [])]
        text = f"condor_q says that the job's requirements rule out all {counted(rejected.n, 'slot')}."
        yield Point(text, quotes_from(file, lines))
