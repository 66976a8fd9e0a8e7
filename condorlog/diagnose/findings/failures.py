"""Gathers failed attempts into findings: one for a machine that fails 48 starts, not 48."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from condorlog.diagnose.findings.episodes import episodes
from condorlog.diagnose.findings.factors import common_factors
from condorlog.diagnose.findings.keys import gist
from condorlog.diagnose.findings.narration import finding_for
from condorlog.diagnose.findings.pattern import Pattern
from condorlog.diagnose.findings.scattered import not_singled_out
from condorlog.diagnose.findings.tries import Trait
from condorlog.diagnose.ordinary import is_ok
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Finding, Verdict
from condorlog.model.causes import CAUSES, Blame

_BETWEEN_TWO_HOSTS = ("startd_unreachable", "claim_denied", "claim_lost", "connection_lost")


def failure_findings(pool: Pool) -> Iterator[Finding]:
    failures = [verdict for verdict in pool.verdicts.unusual if verdict.is_failure and not verdict.follows_crash]
    factors = common_factors(pool, failures)
    for factor in factors:
        blame = Blame.SCHEDD if factor.trait is Trait.schedd else Blame.GROUP
        yield from map(finding_for, episodes(Pattern(pool, blame, factor.failures, factor)))
    explained = {verdict for factor in factors for verdict in factor.failures}
    failures = [verdict for verdict in failures if verdict not in explained]
    cut_off, loopers, scattered = (
        _schedds_cut_off(pool, failures),
        _jobs_that_fail_everywhere(pool, failures),
        not_singled_out(pool, failures),
    )
    groups: defaultdict[tuple[str, Blame, Hashable], list[Verdict]] = defaultdict(list)
    for verdict in failures:
        cause, attempt = verdict.cause, verdict.attempt
        blame = CAUSES[cause].blame
        if blame is Blame.JOB:
            groups[cause, blame, gist(verdict.detail or "")].append(verdict)
        elif blame is Blame.SCHEDD or (cause, attempt.schedd) in cut_off:
            groups[cause, Blame.SCHEDD, attempt.schedd].append(verdict)
        elif (cause, attempt.schedd, attempt.job_id) in loopers:
            groups[cause, Blame.JOB, None].append(verdict)
        elif blame is Blame.POOL or (cause, attempt.machine) in scattered:
            groups[cause, Blame.POOL, None].append(verdict)
        else:
            groups[cause, blame, attempt.machine].append(verdict)
    for (_, blame, _), verdicts in groups.items():
        yield from map(finding_for, episodes(Pattern(pool, blame, verdicts)))


def _jobs_that_fail_everywhere(pool: Pool, failures: list[Verdict]) -> set[tuple[str, str | None, str | None]]:
    """A job that fails alike on several machines, each of which runs other jobs, takes its trouble with it."""
    working = {verdict.attempt.machine for verdict in pool.verdicts.unusual if verdict.cause == "ok"} - {None}
    working.update(pool.ordinary.on_machine)
    machines: defaultdict[tuple[str, str | None, str | None], set[str | None]] = defaultdict(set)
    for verdict in failures:
        if verdict.attempt.job_id and verdict.attempt.machine in working:
            machines[verdict.cause, verdict.attempt.schedd, verdict.attempt.job_id].add(verdict.attempt.machine)
    return {
        key for key, tried in machines.items() if len(tried) >= 3 and pool.jobs[key[1], key[2] or ""].cause == key[0]
    }


def _schedds_cut_off(pool: Pool, failures: list[Verdict]) -> set[tuple[str, str | None]]:
    """A schedd that fails alike with every machine is the one at fault."""
    groups: defaultdict[tuple[str, str | None], list[Verdict]] = defaultdict(list)
    for verdict in failures:
        if verdict.cause in _BETWEEN_TWO_HOSTS and verdict.attempt.schedd:
            groups[verdict.cause, verdict.attempt.schedd].append(verdict)
    return {
        (cause, schedd)
        for (cause, schedd), verdicts in groups.items()
        if len({verdict.attempt.machine for verdict in verdicts}) >= 3
        and not any(verdicts[0].time <= time <= verdicts[-1].time for time in pool.of_schedd(schedd).starts(is_ok))
        and (verdicts[-1].time > verdicts[0].time or cause != "startd_unreachable")
    }
