"""Findings for daemons that died. The failures that only follow from a crash are counted with it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from condorlog.basics.times import MINUTE
from condorlog.basics.words import counted, duration, listed, sentence, times
from condorlog.correlate import Crash
from condorlog.diagnose.advice import advise
from condorlog.diagnose.case import Case
from condorlog.diagnose.daemons import Fault
from condorlog.diagnose.daemons.deaths import AT_ONCE, clues_to, last_outage, lines_before
from condorlog.diagnose.findings.changes import what_changed
from condorlog.diagnose.findings.daemons import may_be_why
from condorlog.diagnose.findings.episodes import has_worked
from condorlog.diagnose.findings.keys import key_of
from condorlog.diagnose.findings.telling import finding
from condorlog.diagnose.jobs.waiting import may_explain
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import CERTAIN, LIKELY, Advice, Finding, Quote, Verdict, ids_of, without_prefix
from condorlog.model.causes import CAUSES, Severity
from condorlog.model.clues import Clue
from condorlog.model.daemons import MAIN_LOGS


def crash_findings(pool: Pool, dead: list[Fault]) -> Iterator[Finding]:
    consequences: defaultdict[Crash, list[Verdict]] = defaultdict(list)
    for verdict in pool.verdicts.unusual:
        if verdict.crash_id is not None:
            consequences[pool.correlated.crashes[verdict.crash_id]].append(verdict)
    crashes = pool.correlated.crashes
    with_master = {
        (crash.host, (crash.back_at or 0) // MINUTE + step)
        for crash in crashes
        if crash.silent and crash.daemon == "master"
        for step in (0, 1)
    }
    groups: defaultdict[tuple[str | None, str | None], list[Crash]] = defaultdict(list)
    for crash in crashes:
        whole_host = crash.silent and (crash.host, (crash.back_at or 0) // MINUTE) in with_master
        groups[crash.host, None if whole_host else crash.daemon].append(crash)
    for daemon, group in ((daemon, loop) for (_, daemon), own in groups.items() for loop in _loops(own)):
        told = _finding(pool, group, daemon is None, [verdict for crash in group for verdict in consequences[crash]])
        fault = next((one for one in dead if daemon and one.events[-1] in group[-1].events), None)
        yield _with_idle_jobs(pool, told, fault) if fault else told


def _loops(crashes: list[Crash]) -> list[list[Crash]]:
    """A crash loop that stops for far longer than its own pace is an episode. The master's delays only double."""
    loops = [crashes[:1]]
    for crash in crashes[1:]:
        loop = loops[-1]
        if len(loop) >= 3 and crash.time - loop[-1].time > 5 * max(loop[-1].time - loop[-2].time, MINUTE):
            loops.append([])
        loops[-1].append(crash)
    return loops


def _with_idle_jobs(pool: Pool, told: Finding, fault: Fault) -> Finding:
    waiting = [job for job in pool.waiting if may_explain(fault, job) and job.id not in told.job_ids]
    story = (*told.story, *[may_be_why(pool, waiting)] * bool(waiting))
    return structs.replace(told, job_ids=(*told.job_ids, *ids_of(waiting)), story=story, blocks=fault.blocks)


def _finding(pool: Pool, group: list[Crash], whole_host: bool, verdicts: list[Verdict]) -> Finding:
    daemons = sorted(
        {crash.daemon for crash in group}, key=lambda name: (name != "startd", name not in MAIN_LOGS, name)
    )
    crashes = [crash for crash in group if crash.daemon == daemons[0]]
    telling = next((crash for crash in crashes if not crash.silent), crashes[0])
    daemon, host, last = telling.daemon, telling.host, crashes[-1]
    case = Case(pool, "daemon_crashed", clues_to(pool, telling), daemon=daemon, host=host)
    headline = CAUSES[case.cause].headline
    if telling.events[0].kind == "child_not_started":
        headline = "The {daemon}[ on {its_host}] failed to start"
    elif telling.silent:
        case = replace(case, clues=(Clue("no_last_words"),))
        has_lost_power = whole_host and len(daemons) > 1
        headline = (
            "{daemon_host} went down without a shutdown" if has_lost_power else "The {daemon}[ on {its_host}] died"
        )
    end = max(last.events[0].log.times.max(), last.time) if pool.end is None else pool.end
    ongoing = bool(last_outage(pool, crashes))
    time_lost = sum((crash.back_at or int(end)) - crash.time for crash in crashes) or None
    story, steps = _story(pool, crashes, telling, time_lost, verdicts), advise(pool, case)
    change = what_changed(pool, pool.streams(daemon, host), None, crashes[0].time)
    if change and not telling.silent and change[1].event and change[1].event.kind != "starting_up":
        story.append(f"Just before, {change[0]}.")
    if trigger := _trigger(pool, crashes):
        whose = pool.name(pool.jobs_of([trigger]))
        always = "Each time it" if len(crashes) > 1 else "It"
        story.append(f"{always} came right after a failed claim ({trigger.cause}, {whose}).")
        steps = Advice("Fix the cause of that failed claim first: it probably sets the crash off."), *steps
    on_a_machine = pool.streams("startd", host) and not pool.streams("schedd", host)
    jobs, own = pool.jobs_of(verdicts), set(ids_of(verdicts))
    is_still_blocking = any(job.is_blocked and job.deciding_id in own for job in jobs)
    named = [line for line in lines_before(telling) if any(line.id == clue.event_id for clue in case.matched)]
    return finding(
        pool,
        case,
        jobs=jobs,
        verdicts=verdicts,
        headline=headline + f" {times(len(crashes))}" * (len(crashes) > 1),
        detail=_last_words(telling),
        story=story,
        severity=Severity.error if ongoing else Severity.warning,
        confidence=LIKELY if telling.silent else CERTAIN,
        stuck_ids=ids_of(job for job in jobs if job.is_stuck and job.deciding_id in own),
        machine=host if daemon == "startd" or (daemon in ("master", "shared_port") and on_a_machine) else None,
        schedd=host if daemon == "schedd" else None,
        first_seen=crashes[0].time,
        last_seen=last.time,
        key=key_of(pool, case.cause, host, None if whole_host else daemon),
        resolved_at=None if ongoing or is_still_blocking else _works_again(pool, last),
        ongoing=ongoing,
        time_lost=time_lost,
        quotes=tuple(map(Quote.of, [*named, *telling.events][:3])),
        steps=steps,
    )


def _works_again(pool: Pool, crash: Crash) -> int | None:
    """A startd or a schedd has to start a job. For other daemons the logs show no more than that they are back."""
    tries = {"startd": pool.on_machine, "schedd": pool.of_schedd}.get(crash.daemon)
    if tries is None:
        return crash.back_at
    return next((time for time in tries(crash.host).starts(has_worked) if time >= (crash.back_at or 0)), None)


def _trigger(pool: Pool, crashes: list[Crash]) -> Verdict | None:
    """A failed claim of the kind that the startd was handling each time that it crashed."""
    if crashes[0].daemon != "startd" or crashes[0].silent:
        return None
    failed = [
        verdict
        for verdict in pool.on_machine(crashes[0].host).unusual
        if verdict.cause in ("claim_refused", "claim_lost") and verdict.attempt.by("startd")
    ]
    before = [next((one for one in failed if abs(crash.time - one.time) <= AT_ONCE), None) for crash in crashes]
    return before[0] if all(before) else None


def _story(
    pool: Pool, crashes: list[Crash], telling: Crash, time_lost: int | None, verdicts: list[Verdict]
) -> list[str]:
    span, back_at = pool.span(crashes[0].time, crashes[-1].time), crashes[-1].back_at
    if telling.silent:
        story = [f"Its last line is {span}, and it is back since {pool.when(back_at or 0)}."]
    else:
        story = [sentence(span)]
        if back_at is None:
            story.append("It is not back when the logs end.")
        elif time_lost:
            story.append(f"It was down for {duration(time_lost)}, and is back since {pool.when(back_at)}.")
    if len(crashes) >= 3:
        story.insert(
            1,
            "This is a crash loop, about once in "
            f"{duration((crashes[-1].time - crashes[0].time) // (len(crashes) - 1))}.",
        )
    if verdicts:
        causes = Counter(verdict.cause for verdict in verdicts)
        story.append(f"{counted(len(verdicts), 'attempt')} failed because of it ({listed(causes)}).")
    return story


def _last_words(crash: Crash) -> str:
    fatal = next((event for event in crash.events if event.kind == "fatal_error"), None)
    return (fatal and fatal.get("reason")) or without_prefix(crash.events[0])
