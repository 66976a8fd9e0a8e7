"""The "Why" of a job's page: the specific reason, with the lines that show it."""

from condorlog.basics.words import counted, sentence
from condorlog.diagnose import Job, Verdict
from condorlog.diagnose.analyses import false_conditions, quotes_from
from condorlog.diagnose.refusal import WITH_CLAUSES, Refusal, refusal_of
from condorlog.diagnose.verdict import Quote
from condorlog.present.page import Page, Span, source_of

_INDENT = ["  "]


def add_reasons(page: Page, job: Job) -> None:
    verdict = job.telling
    if job.cause == "ok":
        _add_setbacks(page, job)
        return
    page.heading("Why")
    if verdict and verdict.is_failure:
        _add_failure(page, verdict, job.quotes)
        _add_context(page, job, verdict)
    else:
        story = job.finding.story if job.finding else [sentence(job.detail or "no reason is given")]
        page.add(" ".join(text for text in story if text not in job.remarks), lead=_INDENT)
        own = job.finding.quotes if job.finding and len(job.finding.jobs) == 1 else []
        quotes = [*(verdict.quotes if verdict else []), *job.quotes, *own]
        page.quotes(list({quote[:2]: quote for quote in quotes}.values()), indent=4)
    if verdict and job.analysis:
        _add_analysis(page, job)
    for line in job.remarks:
        page.add(line, lead=_INDENT)


def _add_setbacks(page: Page, job: Job) -> None:
    """A job that ran in the end may still have lost time."""
    if setback := next((verdict for verdict in reversed(job.verdicts) if verdict.is_failure), None):
        page.heading(f"Before that: {setback.cause}")
        _add_failure(page, setback, [])
    if job.quotes:
        page.heading("Evidence")
        page.quotes(job.quotes, indent=4)


def _add_failure(page: Page, verdict: Verdict, more: list[Quote]) -> None:
    attempt = verdict.attempt
    refusal = refusal_of(attempt.by("startd"), attempt.by("shadow")) if verdict.variant in WITH_CLAUSES else None
    if refusal and refusal.clauses:
        _add_clauses(page, verdict, refusal)
    else:
        page.add(sentence(verdict.detail or "these logs do not give the reason"), lead=_INDENT)
        page.quotes([*verdict.quotes, *more][:3], indent=4)
    if verdict.variant == "split":
        page.add(
            "The line blames size, but the startd writes it for any refusal by a partitionable slot.", lead=_INDENT
        )
    if gone := attempt.by("startd").first("claim_already_gone"):
        page.add(
            f'The later "can\'t find resource" ({source_of(Quote.of(gone))}) is only a consequence: the schedd '
            "released a claim that was already gone.",
            lead=_INDENT,
        )
    if verdict.cause not in ("evicted", "connection_lost") and (evicted := attempt.by("shadow").first("being_evicted")):
        page.add(f'The shadow\'s "being evicted" ({source_of(Quote.of(evicted))}) is only a consequence.', lead=_INDENT)


def _add_context(page: Page, job: Job, verdict: Verdict) -> None:
    """How the culprit treats other jobs, and the crashes that this job ran into."""
    if verdict.finding and not verdict.crash and verdict.finding.context:
        page.add(" ".join(verdict.finding.context), lead=_INDENT)
    for crash in dict.fromkeys(other.finding for other in job.verdicts if other.crash and other.finding):
        page.add(f"{crash.summary}. {' '.join(crash.story)}", lead=_INDENT)
        page.quotes(crash.quotes[:1], indent=4)


def _add_clauses(page: Page, verdict: Verdict, refusal: Refusal) -> None:
    slot = verdict.attempt.slot or "the slot"
    headline = {
        "start": f"START on {slot} is false for this job.",
        "size": f"{slot} has too little left for this job.",
        "job": f"The job's Requirements is false on {slot}.",
    }
    page.add(
        headline.get(refusal.whose, f"The Requirements of {slot} is false for this job."),
        lead=_INDENT,
        tail=source_of(refusal.quote(0)),
    )
    attributes = refusal.block.slot_attributes if refusal.block else {}
    if start := (attributes.get("Start") or attributes.get("START")) if refusal.whose == "start" else None:
        page.add(f"Start = {start.value}", lead=["    "], tail=source_of(refusal.quote(start.line)), most_lines=6)
    for clause in refusal.clauses[:8]:
        values = f"   ({', '.join(clause.values)})" if clause.values else ""
        page.add(
            clause.text + values,
            lead=["    ", Span("false", "red"), "  "],
            tail=source_of(refusal.quote(clause.line)),
            most_lines=4,
        )
    if stray := refusal.collector_attribute:
        page.add(
            f"The negotiator likely keeps matching it because the collector adds {stray}: START is true in the "
            "collector's copy of the slot, and false on the machine. condor_q -better-analyze reads that copy "
            "too, so it will probably show a match.",
            lead=_INDENT,
        )
    split = verdict.attempt.by("startd").first("pslot_not_split")
    if split and refusal.whose != "size" and refusal.block:
        asked, free = refusal.block.job_attributes, attributes
        sizes = [
            f"{asked[f'Request{name}'].value} of {free[name].value} {unit}"
            for name, unit in (("Cpus", "CPUs"), ("Memory", "MB"))
            if f"Request{name}" in asked and name in free
        ]
        fits = not any("Request" in clause.text and "<=" in clause.text for clause in refusal.clauses)
        if fits:
            page.add(
                f"Size is not the reason, although {source_of(Quote.of(split))} says so"
                + (f": the job asks for {' and '.join(sizes)} free." if sizes else "."),
                lead=_INDENT,
            )


def _add_analysis(page: Page, job: Job) -> None:
    """What condor_q adds to a verdict that came from the daemons' logs."""
    if job.analysis is None:
        return
    file, analysis = job.analysis
    rejected = analysis.counts.get("rejected_by_job")
    if failing := false_conditions(analysis):
        page.add("condor_q finds no slot for:", lead=_INDENT)
        page.quotes(quotes_from(file, [row.line for row in failing[:3]]), indent=4)
    elif rejected and rejected.n == analysis.n_slots:
        page.add(f"condor_q says that the job's requirements rule out all {counted(rejected.n, 'slot')}.", lead=_INDENT)
        page.quotes(
            quotes_from(file, [rejected.line, *([analysis.requirements.line] if analysis.requirements else [])]),
            indent=4,
        )
