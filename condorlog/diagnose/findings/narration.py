"""Tells a pattern of failures as a finding."""

from condorlog.basics.times import SECOND
from condorlog.basics.words import agreeing, counted, duration, listed, sentence, times
from condorlog.diagnose.advice import advise
from condorlog.diagnose.advice.commands import command, name_option
from condorlog.diagnose.attempts.refusal import WITH_CLAUSES, refusal_of
from condorlog.diagnose.findings.changes import what_changed
from condorlog.diagnose.findings.pattern import Pattern
from condorlog.diagnose.pool import cycles_of
from condorlog.diagnose.results import Finding, Quote, Step, Verdict, ids_of
from condorlog.model.causes import CAUSES, Blame, Severity
from condorlog.model.identifiers import short_host

_HEADLINES = {
    "schedd_unreachable": "The negotiator cannot reach the schedd on {schedd}",
    "negotiation_denied": "The schedd on {schedd} turns the negotiator away",
    "collector_unreachable": "The negotiator cannot reach the collector",
    "no_machines": "The negotiator sees waiting jobs and no machines",
    "claim_refused": "{machine} is matched to {jobs}, then refuses {them}",
    "claim_denied": "{machine} does not let {schedd} claim it",
    "startd_unreachable": "{machine} cannot be reached from {schedd}",
    "match_timed_out": "{machine} was matched, and not claimed in time",
    "claim_unknown": "{machine} is matched on a stale ad",
    "claim_lost": "{machine} dropped the claim of {jobs}",
    "activation_refused": "{machine} grants the claim, then will not start {jobs}",
    "starter_failed": "The starter on {machine} failed under {jobs}",
    "shadow_failed": "{schedd} cannot run a shadow for {jobs}",
    "shadow_exception": "The shadow of {jobs} died on {schedd}",
    "evicted": "{machine} evicted {jobs}",
    "connection_lost": "The connection to {jobs} on {machine} was lost",
    "job_held": "{jobs} {was} put on hold",
}
_VARIANT_HEADLINES = {
    ("claim_lost", "lease"): "{machine} lost touch with {schedd}, and dropped the claim of {jobs}",
    ("schedd_unreachable", "silent"): "The schedd on {schedd} does not answer the negotiator",
    ("schedd_unreachable", "closed"): "The schedd on {schedd} hangs up on the negotiator",
}
_SPREAD_HEADLINES = {
    Blame.SCHEDD: "{schedd} fails alike with {n} machines, so look at it first",
    Blame.JOB: "{jobs} {was} tried on {n} machines, and failed alike on each",
    Blame.POOL: "A few tries on each of {n} machines ended as {cause}",
}


def finding_for(pattern: Pattern) -> Finding:
    typical, quotes = pattern.typical, _quotes(pattern.typical)
    extent = _extent_of_outage(pattern) if typical.stage == "negotiation" else _extent(pattern)
    history = [] if pattern.blame is Blame.JOB else _history(pattern, quotes)
    varies = typical.variant == "retired" and len({verdict.detail for verdict in pattern.verdicts}) > 1
    reason = [sentence(typical.detail + " (in one case; it varies)" * varies)] if typical.detail else []
    concerns_others = len(pattern.jobs) > 1 or (bool(pattern.machine) and len(pattern.peers) > len(pattern.verdicts))
    where = f"On {short_host(pattern.machine)}: " if pattern.machine else "With other jobs: "
    return Finding(
        cause=pattern.cause,
        stage=typical.stage,
        severity=pattern.severity,
        confidence=typical.confidence,
        summary=_headline(pattern),
        attempt_ids=ids_of(pattern.verdicts),
        job_ids=ids_of(pattern.jobs),
        stuck_ids=ids_of(pattern.decided),
        machine=pattern.machine,
        schedd=pattern.schedd,
        first_seen=pattern.first,
        last_seen=pattern.last,
        last_success=pattern.last_success,
        ongoing=pattern.severity is Severity.error,
        time_lost=pattern.time_lost,
        story=(extent, *reason, *_fate_of_jobs(pattern), *history),
        context=(*[where + extent] * concerns_others, *history),
        quotes=tuple(quotes),
        steps=tuple(_steps(pattern)),
        is_black_hole=pattern.is_black_hole,
    )


def _headline(pattern: Pattern) -> str:
    if pattern.is_black_hole:
        return f"{pattern.machine or 'A machine'} cannot start any job"
    n_machines = len({verdict.attempt.machine for verdict in pattern.verdicts})
    n_schedds = len({verdict.attempt.schedd for verdict in pattern.verdicts} - {None})
    n_jobs = len(pattern.jobs or pattern.verdicts)
    template = _VARIANT_HEADLINES.get((pattern.cause, pattern.typical.variant), _HEADLINES[pattern.cause])
    if n_machines > 1 and CAUSES[pattern.cause].blame is Blame.MACHINE:
        template = _SPREAD_HEADLINES[pattern.blame]
    text = template.format(
        n=f"{n_machines:,}",
        cause=pattern.cause,
        machine=pattern.machine or "a machine",
        schedd=pattern.schedd or (counted(n_schedds, "submit host") if n_schedds else "a submit host"),
        jobs=pattern.pool.name(pattern.jobs) if pattern.jobs or n_jobs == 1 else "jobs",
        them=agreeing(n_jobs, "it", "them"),
        was=agreeing(n_jobs, "was", "were"),
    )
    return text[0].upper() + text[1:] if text.startswith(("a ", "job")) else text


def _extent(pattern: Pattern) -> str:
    """The count with its denominator, which tells a black hole from a policy."""
    n, n_tries, span = len(pattern.verdicts), len(pattern.peers), pattern.pool.span(pattern.first, pattern.last)
    n_runs = sum(verdict.ran for verdict in pattern.peers)
    if not pattern.machine or (n_runs if pattern.typical.ran else n_tries) == 1:
        return f"{times(n).capitalize()}, {span}."
    if pattern.typical.ran:
        return f"{n:,} of {n_runs:,} runs there ended like this, {span}."
    if n == n_tries:
        return f"{'Both' if n == 2 else f'All {n:,}'} tries there failed, {span}."
    return f"{n:,} of {n_tries:,} tries there failed like this, {span}; {len(pattern.successes):,} ran."


def _extent_of_outage(pattern: Pattern) -> str:
    attempts = [verdict.attempt for verdict in pattern.verdicts]
    cycles = cycles_of(pattern.verdicts)
    submitters = sorted(set(filter(None, (attempt.submitter for attempt in attempts))))
    text = times(len(attempts)).capitalize()
    if cycles:
        text = f"In {len(cycles):,} of {counted(len(pattern.pool.correlated.cycles), 'cycle')}"
    if submitters:
        text += f", for {listed(submitters, 2)}"
    text += f", {pattern.pool.span(pattern.first, pattern.last)}."
    slowed = sum(cycle.end - cycle.start for cycle in cycles if cycle.end)
    if slowed and pattern.typical.variant in ("silent", "timeout"):
        text += f" Those cycles took {duration(slowed)}, while everyone else waited."
    return text


def _fate_of_jobs(pattern: Pattern) -> list[str]:
    n_jobs, n_stuck, lost = len(pattern.jobs), len(pattern.stuck), pattern.time_lost
    n_ran = sum(job.cause == "ok" for job in pattern.jobs)
    if n_jobs > 1:
        fates = {"ran later": n_ran, f"{agreeing(n_stuck, 'is', 'are')} still stuck on it": n_stuck}
        told = listed(f"{'all' if n == n_jobs else f'{n:,}'} {fate}" for fate, n in fates.items() if n)
        cost = f" and cost them {duration(lost)} in all" if lost else ""
        return [f"It hit {n_jobs:,} jobs{cost}{'; ' if told else ''}{told}."]
    if n_ran:
        return [f"The job lost {duration(lost)}, and then ran." if lost else "The job ran later."]
    if n_stuck and lost and len(pattern.verdicts) > 1:
        pace = (pattern.last - pattern.first) // (len(pattern.verdicts) - 1)
        loop = (
            f", and is tried again about every {duration(pace)}"
            if len(pattern.verdicts) >= 3 and pace >= SECOND
            else ""
        )
        return [f"The job has been stuck for {duration(lost)}{loop}."]
    return []


def _history(pattern: Pattern, quotes: list[Quote]) -> list[str]:
    """Since when, and what changed. The line of a change is added to the quotes."""
    pool, story = pattern.pool, []
    success = {Blame.MACHINE: "The machine {} started a job", Blame.POOL: "The pool {} worked"}.get(
        pattern.blame, "The schedd {} started a job"
    )
    if pattern.typical.stage == "negotiation":
        success = "Negotiation {} worked"
    if pattern.last_success is not None and not pattern.is_interleaved and pattern.typical.stage != "execution":
        story.append(f"{success.format('last')} at {pool.when(pattern.last_success)}.")
    change = what_changed(pool, pattern.streams, pattern.last_success, pattern.first)
    if change and all(quote[:2] != change[1][:2] for quote in quotes):
        story.append(f"Just before the first failure, {change[0]}.")
        quotes.append(change[1])
    if pattern.recovered_at is not None and not pattern.is_interleaved:
        story.append(f"{success.format('next')} at {pool.when(pattern.recovered_at)}.")
    return story


def _quotes(verdict: Verdict) -> list[Quote]:
    if verdict.variant in WITH_CLAUSES:
        refusal = refusal_of(verdict.attempt.by("startd"), verdict.attempt.by("shadow"))
        if refusal.clauses:
            return [refusal.quote(clause.line) for clause in refusal.clauses[:2]]
    return verdict.quotes[:2]


def _steps(pattern: Pattern) -> list[Step]:
    steps, name = advise(pattern.pool, pattern.typical), name_option(pattern.machine)
    if not (pattern.is_black_hole and name):
        return steps
    off = Step("Take it out of service, so that it stops drawing jobs.", (command("condor_off", "-startd", *name),))
    return [off, *steps, Step("Once it is mended:", (command("condor_on", "-startd", *name),))]
