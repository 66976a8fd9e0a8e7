"""Tells a pattern of failures as a finding."""

from typing import Any

from condorlog.basics.times import SECOND
from condorlog.basics.words import agreeing, counted, duration, listed, times
from condorlog.diagnose.attempts.refusal import analysed_refusal
from condorlog.diagnose.case import Case
from condorlog.diagnose.findings.changes import what_changed
from condorlog.diagnose.findings.episodes import Episode
from condorlog.diagnose.findings.groups import extent_of_group, headline_of_group
from condorlog.diagnose.findings.keys import digest, key_of
from condorlog.diagnose.findings.pattern import Pattern
from condorlog.diagnose.findings.severity import severity_of_failures
from condorlog.diagnose.findings.telling import finding
from condorlog.diagnose.findings.tries import Trait
from condorlog.diagnose.jobs.analyses import suspect_in
from condorlog.diagnose.pool import cycles_of
from condorlog.diagnose.results import Finding, Quote, Verdict, ids_of
from condorlog.model.causes import CAUSES, Blame, Severity
from condorlog.model.clues import Clue

_ON_SEVERAL_MACHINES = {
    Blame.SCHEDD: "{{schedd}} failed in the same way with {n} machines, so look at it first",
    Blame.JOB: "{{jobs_were}} tried on {n} machines, and failed in the same way on each",
    Blame.POOL: "Jobs {what} {times}, on {n} machines",
}

_WHAT_BEFELL: dict[str | None, str] = {"claim": "were turned away", "activation": "failed to start"}
_LAST_SUCCESS = {
    Blame.MACHINE: "The machine last started a job",
    Blame.SCHEDD: "The schedd last started a job",
    Blame.POOL: "The pool last worked",
    Blame.GROUP: "Such a try last worked",
}


def finding_for(episode: Episode) -> Finding:
    pattern, factor = episode.pattern, episode.pattern.factor
    typical, quotes, cause = pattern.typical, _quotes(pattern.typical), CAUSES[pattern.cause]
    extent = _extent_of_outage(pattern) if typical.stage == "negotiation" else _extent(episode)
    history = [] if pattern.blame is Blame.JOB else _history(episode, quotes)
    concerns_others = len(pattern.jobs) > 1 or (bool(pattern.machine) and len(pattern.peers) > len(pattern.verdicts))
    where = f"On {pattern.pool.short(pattern.machine)}: " if pattern.machine else "With other jobs: " * (not factor)
    headline, clues = None, pattern.clues
    analyses = [job.analysis[1] for job in pattern.jobs if job.analysis]
    clues += tuple(Clue("own_clauses", {"suspect": suspect_in(analysis)}) for analysis in analyses[:1])
    if pattern.runs_no_job and pattern.cause == "starter_failed" and (not factor or factor.trait.is_of_machines):
        headline = "{machine} cannot start any job"
    if factor:
        headline = headline_of_group(factor, headline or (episode.resolved_at and cause.past) or cause.headline)
    elif cause.blame is Blame.MACHINE and (n := len({one.attempt.machine for one in pattern.verdicts})) > 1:
        headline = _ON_SEVERAL_MACHINES[pattern.blame].format(
            n=n, what=_WHAT_BEFELL.get(cause.stage, f"were {cause.verb}"), times=times(len(pattern.verdicts))
        )
    story = (extent, *_fate_of_jobs(pattern), *history)
    if cause.is_wait:
        story = (f"Since {pattern.pool.when(min(verdict.attempt.time for verdict in pattern.verdicts))}.",)
    how_bad = severity_of_failures(pattern)
    is_over: dict[str, Any] = {"steps": ()} if pattern.needs_no_repair else {}
    return finding(
        pattern.pool,
        Case.of_verdict(pattern.pool, typical, *clues),
        jobs=pattern.jobs,
        verdicts=pattern.verdicts,
        headline=headline,
        detail=typical.detail,
        story=story,
        stage=typical.stage,
        severity=how_bad,
        confidence=typical.confidence,
        stuck_ids=ids_of(pattern.decided),
        machine=pattern.machine,
        site=factor.value if factor and factor.trait is Trait.site else None,
        schedd=pattern.schedd,
        last_success=pattern.last_success,
        key=_key(pattern),
        resolved_at=episode.resolved_at,
        ongoing=how_bad is Severity.error or _comes_and_goes(episode),
        time_lost=pattern.time_lost,
        context=(*[where + extent] * (concerns_others and not cause.is_wait), *history),
        quotes=tuple(quotes),
        clues=clues,
        **is_over,
        blocks=pattern.blame if typical.stage == "negotiation" and how_bad is Severity.error else None,
    )


def _key(pattern: Pattern) -> str:
    """A host's fault goes by its cause, since the log with the reason is often the first to rotate away."""
    if pattern.factor and pattern.blame is Blame.GROUP:
        return key_of(pattern.pool, pattern.cause, None, pattern.factor.trait, pattern.factor.value)
    if pattern.blame is Blame.JOB:
        return key_of(pattern.pool, pattern.typical.reason or pattern.cause, None, digest(pattern.typical.detail or ""))
    return key_of(pattern.pool, pattern.cause, pattern.schedd if pattern.blame is Blame.SCHEDD else pattern.machine)


def _comes_and_goes(episode: Episode) -> bool:
    """It has been tried since, and has worked, but no more often than between its failures."""
    return bool(episode.n_successes) and not episode.resolved_at


def _extent(episode: Episode) -> str:
    """The count with its denominator, which tells a black hole from a policy."""
    pattern = episode.pattern
    if pattern.factor:
        return extent_of_group(pattern, pattern.factor)
    n, n_tries, span = len(pattern.verdicts), len(pattern.peers), pattern.pool.span(pattern.first, pattern.last)
    if episode.n_episodes > 1:
        return f"{times(n).capitalize()}, {span}, in one of {episode.n_episodes} such outages."
    n_runs = pattern.peers.n_ran
    if not pattern.machine or (n_runs if pattern.typical.ran else n_tries) == 1:
        return f"{times(n).capitalize()}, {span}."
    if pattern.typical.ran:
        return f"{f'All {n:,}' if n == n_runs else f'{n:,} of {n_runs:,}'} runs there ended like this, {span}."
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
    if slowed and pattern.typical.reason in ("no_answer", "connection_timed_out"):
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
    if pattern.needs_no_repair and not n_ran:
        return ["The job is no longer on hold."]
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


def _history(episode: Episode, quotes: list[Quote]) -> list[str]:
    """Since when, and what changed. The line of a change is added to the quotes."""
    pattern, pool, story = episode.pattern, episode.pattern.pool, []
    success = _LAST_SUCCESS[pattern.blame]
    if pattern.typical.stage == "negotiation":
        success = "Negotiation last worked"
    is_cut_off = not (episode.resolved_at or pattern.is_interleaved or pattern.typical.stage == "execution")
    if pattern.last_success is not None and is_cut_off:
        story.append(f"{success} at {pool.when(pattern.last_success)}.")
    change = what_changed(pool, pattern.streams, pattern.last_success, pattern.first)
    if change and all(quote[:2] != change[1][:2] for quote in quotes):
        story.append(f"Just before the first failure, {change[0]}.")
        quotes.append(change[1])
    if episode.resolved_at:
        worked = "negotiation" if pattern.typical.stage == "negotiation" else "start"
        story.append(f"{counted(episode.n_successes, worked)} worked after it, from {pool.when(episode.resolved_at)}.")
    return story


def _quotes(verdict: Verdict) -> list[Quote]:
    refusal = analysed_refusal(verdict)
    return [refusal.quote(clause.line) for clause in refusal.clauses[:2]] if refusal else verdict.quotes[:2]
