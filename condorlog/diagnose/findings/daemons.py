"""Findings for the faults of whole daemons, and for slow negotiation."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from condorlog.basics.times import MINUTE
from condorlog.basics.words import agreeing, counted, duration, listed, times
from condorlog.diagnose.case import Case
from condorlog.diagnose.daemons import Fault
from condorlog.diagnose.findings.keys import key_of
from condorlog.diagnose.findings.severity import severity_of_fault
from condorlog.diagnose.findings.telling import finding
from condorlog.diagnose.jobs.waiting import may_explain
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import CERTAIN, Finding, Job, Quote
from condorlog.model.causes import Severity
from condorlog.model.daemons import Host, daemon_of

_SLOW = 5 * MINUTE
_MANY_HOSTS = 4


def fault_findings(pool: Pool, faults: list[Fault]) -> Iterator[Finding]:
    """The same fault on many hosts is one finding."""
    alike: defaultdict[Hashable, list[Fault]] = defaultdict(list)
    for fault in faults:
        alike[fault.case.cause, fault.case.reason_name, fault.case.daemon, fault.ongoing].append(fault)
    for group in alike.values():
        for together in [group] if len(group) >= _MANY_HOSTS else [[fault] for fault in group]:
            yield _finding(pool, together)


def _finding(pool: Pool, faults: list[Fault]) -> Finding:
    fault, case, events = faults[0], faults[0].case, faults[0].events
    waiting = [job for job in pool.waiting if any(may_explain(one, job) for one in faults)]
    story = [f"{times(len(events)).capitalize()}, {pool.span(events[0].time, events[-1].time)}.", *fault.story]
    if len(events) == 1 and fault.ongoing:
        story[0] = f"Since {pool.when(events[0].time)}."
    if len(faults) > 1:
        story.append(f"The same goes for {listed(pool.short(one.case.host or 'another') for one in faults[1:])}.")
    if waiting:
        story.append(may_be_why(pool, waiting, fault.only_for))
    host = daemon_of(case.daemon).host
    return finding(
        pool,
        case,
        jobs=waiting or list(filter(None, (pool.jobs.get((one.case.schedd, one.case.job_id or "")) for one in faults))),
        headline=fault.headline,
        story=story,
        severity=severity_of_fault(fault, waiting),
        confidence=fault.confidence,
        stuck_ids=(),
        machine=case.host if host is Host.EXECUTE and len(faults) == 1 else None,
        machines=tuple(one.case.host for one in faults if host is Host.EXECUTE),
        schedd=case.host if host is Host.SUBMIT and len(faults) == 1 else None,
        first_seen=events[0].time,
        last_seen=events[-1].time,
        key=key_of(pool, case.reason_name or case.cause, case.host if len(faults) == 1 else None, case.daemon),
        ongoing=fault.ongoing,
        blocks=fault.blocks,
        only_for=fault.only_for,
        quotes=tuple(
            map(Quote.of, list(dict.fromkeys(case.lines(*fault.also_quoted[:1], events[-1], *fault.also_quoted)))[:2])
        ),
    )


def may_be_why(pool: Pool, waiting: list[Job], only_for: str = "") -> str:
    proviso = f", but only if {agreeing(len(waiting), 'it needs', 'they need')} {only_for}" if only_for else ""
    return f"It may be why {pool.name(waiting)} {agreeing(len(waiting), 'is', 'are')} idle{proviso}."


def slow_cycles(pool: Pool) -> Iterator[Finding]:
    cycles = pool.correlated.cycles
    slow = [
        cycle
        for cycle in cycles
        if not cycle.unreached and (cycle.out_of_time or (cycle.end or 0) - cycle.start >= _SLOW)
    ]
    if not slow:
        return
    skipped = Counter(submitter for cycle in slow for submitter in {name for name, _ in cycle.out_of_time if name})
    starved = [
        name
        for name in skipped
        if len(cycles) >= 3 and all(any(name == who for who, _ in cycle.out_of_time) for cycle in cycles[-3:])
    ]
    lengths = [cycle.end - cycle.start for cycle in slow if cycle.end]
    story = [f"{len(slow):,} of {counted(len(cycles), 'cycle')}, {pool.span(slow[0].start, slow[-1].start)}."]
    if lengths:
        story.append(f"They took {duration(sum(lengths))} in all, the longest {duration(max(lengths))}.")
    if skipped:
        cut_short = listed((f"{name} {times(n)}" for name, n in skipped.most_common()), 3)
        story.append(f"A time limit cut short {cut_short}.")
    yield finding(
        pool,
        Case(pool, "slow_negotiation"),
        detail=f"the negotiator runs out of time before it has served {listed(starved, 3)}" if starved else None,
        severity=Severity.warning if starved else Severity.note,
        confidence=CERTAIN,
        first_seen=slow[0].start,
        last_seen=slow[-1].start,
        key="slow_negotiation",
        ongoing=slow[-1] in cycles[-2:],
        time_lost=sum(lengths) or None,
        story=tuple(story),
        quotes=(Quote.of(slow[-1].out_of_time[0][1] if slow[-1].out_of_time else slow[-1].opening),),
    )
