"""Findings for daemons that died. The failures that only follow from a crash are counted with it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from condorlog.basics.times import MINUTE, SECOND
from condorlog.basics.words import counted, duration, listed, sentence, times
from condorlog.correlate import Crash
from condorlog.diagnose.advice.commands import command
from condorlog.diagnose.advice.missing import fetch
from condorlog.diagnose.findings.changes import what_changed
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import CERTAIN, LIKELY, Finding, Quote, Step, Verdict, ids_of, without_prefix
from condorlog.model.causes import Severity

_EXIT_CODES = {4: "a fatal error", 44: "its log cannot be written", 127: "its program or a library is missing"}
_AT_ONCE = 2 * SECOND
_MAIN_FIRST = ["startd", "schedd", "negotiator", "collector", "master"]


def crash_findings(pool: Pool) -> Iterator[Finding]:
    consequences: defaultdict[Crash, list[Verdict]] = defaultdict(list)
    for verdict in pool.verdicts:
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
    for (_, daemon), group in groups.items():
        yield _finding(pool, group, daemon is None, [verdict for crash in group for verdict in consequences[crash]])


def _finding(pool: Pool, group: list[Crash], whole_host: bool, verdicts: list[Verdict]) -> Finding:
    daemons = sorted(
        {crash.daemon for crash in group}, key=lambda name: _MAIN_FIRST.index(name) if name in _MAIN_FIRST else 9
    )
    crashes = [crash for crash in group if crash.daemon == daemons[0]]
    telling = next((crash for crash in crashes if not crash.silent), crashes[0])
    daemon, host, last = telling.daemon, telling.host, crashes[-1]
    where = f" on {host}" if host else ""
    often = "" if len(crashes) == 1 else f" {times(len(crashes))}"
    if whole_host and len(daemons) > 1:
        summary = f"{host or 'A host'} went down without a shutdown{often}"
    elif telling.silent:
        summary = f"The {daemon}{where} died without a word{often}"
    else:
        summary = f"The {daemon}{where} {'was killed' if 'signal 9' in _reason(telling) else 'crashed'}{often}"

    end = max(last.events[0].log.times.max(), last.time) if pool.end is None else pool.end
    looping = len(crashes) >= 3 and end - last.time <= 3 * (last.time - crashes[0].time) / (len(crashes) - 1)
    ongoing = bool(looping or last.back_at is None)
    time_lost = sum((crash.back_at or int(end)) - crash.time for crash in crashes) or None
    story, steps = _story(pool, crashes, telling, time_lost, verdicts), _steps(pool, telling)
    change = what_changed(pool, pool.streams(daemon, host), None, crashes[0].time)
    if change and not telling.silent and change[1].event and change[1].event.kind != "starting_up":
        story.append(f"Just before, {change[0]}.")
    if trigger := _trigger(pool, crashes):
        whose = pool.name(pool.jobs_of([trigger]))
        always = "Each time it" if len(crashes) > 1 else "It"
        story.append(f"{always} came right after a failed claim ({trigger.cause}, {whose}).")
        steps.insert(0, Step("Mend the cause of that failed claim first: it probably sets the crash off."))
    on_a_machine = pool.streams("startd", host) and not pool.streams("schedd", host)
    jobs, own = pool.jobs_of(verdicts), set(ids_of(verdicts))
    return Finding(
        cause="daemon_crashed",
        stage=None,
        severity=Severity.error if ongoing else Severity.warning,
        confidence=LIKELY if telling.silent else CERTAIN,
        summary=summary,
        attempt_ids=ids_of(verdicts),
        job_ids=ids_of(jobs),
        stuck_ids=ids_of(job for job in jobs if job.is_stuck and job.deciding_id in own),
        machine=host if daemon == "startd" or (daemon in ("master", "shared_port") and on_a_machine) else None,
        schedd=host if daemon == "schedd" else None,
        first_seen=crashes[0].time,
        last_seen=last.time,
        ongoing=ongoing,
        time_lost=time_lost,
        story=tuple(story),
        quotes=tuple(map(Quote.of, telling.events[:3])),
        steps=tuple(steps),
    )


def _trigger(pool: Pool, crashes: list[Crash]) -> Verdict | None:
    """A failed claim of the kind that the startd was handling each time that it crashed."""
    if crashes[0].daemon != "startd" or crashes[0].silent:
        return None
    failed = [
        verdict
        for verdict in pool.on_machine.get(crashes[0].host, [])
        if verdict.cause in ("claim_refused", "claim_lost") and verdict.attempt.by("startd")
    ]
    before = [next((one for one in failed if abs(crash.time - one.time) <= _AT_ONCE), None) for crash in crashes]
    return before[0] if all(before) else None


def _story(
    pool: Pool, crashes: list[Crash], telling: Crash, time_lost: int | None, verdicts: list[Verdict]
) -> list[str]:
    span, back_at = pool.span(crashes[0].time, crashes[-1].time), crashes[-1].back_at
    if telling.silent:
        story = [f"Its log breaks off {span} and goes on with a fresh start at {pool.when(back_at or 0)}."]
    else:
        story = [sentence(f"{span}: {_reason(telling)}")]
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


def _reason(crash: Crash) -> str:
    for kind in ("fatal_error", "child_died", "child_exited", "child_killed", "caught_signal"):
        for event in (event for event in crash.events if event.kind == kind):
            if kind == "child_exited":
                code = event.number("exit_code") or 0
                return f"exit status {code}" + (f", which means {_EXIT_CODES[code]}" if code in _EXIT_CODES else "")
            return event.get("reason") or (
                f"signal {event.get('signal')}" if event.get("signal") else "it hung, and the master killed it"
            )
    return "it dumped its stack" if crash.events[0].kind == "stack_dump" else without_prefix(crash.events[0])


def _steps(pool: Pool, crash: Crash) -> list[Step]:
    there = crash.host or "that host"
    reason = "" if crash.silent else _reason(crash)
    if crash.silent or "signal 9" in reason:
        return [
            Step(f"On {there}, look for a reboot or the OOM killer in the system's log."),
            *fetch(pool, "master", crash.host),
        ]
    if sender := next((event.get("sender_pid") for event in crash.events if event.get("si_code") == "0"), None):
        return [Step(f"The signal was sent by another process, pid {sender} on {there}. Find out what that was.")]
    if "library is missing" in reason:
        return [
            Step(
                f"Run the daemon's program by hand on {there}, to see what is missing.",
                (command("condor_config_val", "-verbose", crash.daemon.upper()),),
            )
        ]
    if "cannot be written" in reason:
        return [
            Step(f"Check the space and the permissions of the log directory on {there}.", ("condor_config_val LOG",))
        ]
    bug = "signal" in reason or "stack" in reason or "Assertion" in reason
    text = (
        "This looks like a bug in HTCondor: keep any core file in LOG, report it with the lines before the "
        "crash, and try the latest release."
        if bug
        else (
            "Mend the setting, file or address that the error names. If it names none, report it as a bug with the "
            "lines before it."
        )
    )
    own_log = fetch(pool, crash.daemon, crash.host) if crash.daemon in _MAIN_FIRST else []
    return [Step(text), *own_log]
