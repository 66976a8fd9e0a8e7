"""How each machine fared in the whole of the logs. That sets its tint and its place, whatever the filters and zoom."""

import re
from collections import defaultdict
from collections.abc import Set
from typing import NamedTuple

from condorlog.diagnose import Diagnosis, Finding
from condorlog.diagnose.ordinary import Verdicts
from condorlog.model.causes import Severity
from condorlog.present.report import limits
from condorlog.present.report.lanes import Lane
from condorlog.present.report.sampling import in_turns

_MANY_FAILURES = 10


class Standing(NamedTuple):
    findings: tuple[Finding, ...] = ()
    """Those that name the machine or its site, worst first."""
    n_failed: int = 0
    is_at_fault: bool = False
    ran_nothing: bool = False
    """It is at fault, it was tried, and no run on it went well."""

    @property
    def has_error(self) -> bool:
        return any(finding.severity is Severity.error for finding in self.findings)


def standings(diagnosis: Diagnosis, lanes: Set[Lane]) -> dict[Lane, Standing]:
    of_machine: defaultdict[str | None, list[Finding]] = defaultdict(list)
    of_site: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in diagnosis.all_findings:
        for machine in finding.machines or [finding.machine]:
            of_machine[machine].append(finding)
        if finding.site:
            of_site[finding.site.lower()].append(finding)

    def standing(lane: Lane) -> Standing:
        if lane.daemon != "startd" or lane.name is None:
            return Standing()
        labels = lane.name.lower().split(".")
        domains = (".".join(labels[at:]) for at in range(1, len(labels)))
        findings = {*of_machine[lane.name], *(finding for domain in domains for finding in of_site[domain])}
        tries = diagnosis.pool.on_machine(lane.name)
        return _standing(sorted(findings, key=lambda finding: finding.id), tries)

    return {lane: standing(lane) for lane in lanes}


def _standing(findings: list[Finding], tries: Verdicts) -> Standing:
    """A warning can rest on one eviction, so it takes an error, or many failures, to put a machine at fault."""
    standing = Standing(tuple(findings), sum(verdict.is_failure for verdict in tries.unusual))
    n_warned_of = sum(len(finding.attempt_ids) for finding in findings if finding.severity is Severity.warning)
    is_at_fault = standing.has_error or n_warned_of >= _MANY_FAILURES
    ran_nothing = is_at_fault and standing.n_failed > 0 and not tries.causes["ok"]
    return standing._replace(is_at_fault=is_at_fault, ran_nothing=ran_nothing)


def in_order(standing: dict[Lane, Standing], troubled: Set[Lane]) -> list[Lane]:
    """Machines come last: by name if all get a lane at once, and else the worst first.

    `troubled` are the lanes with a crash or an absence.
    """
    lanes = sorted(standing, key=lambda lane: (lane.daemon != "negotiator", lane.daemon != "schedd", _naturally(lane)))
    machines = [lane for lane in lanes if lane.daemon == "startd"]
    if len(machines) > limits.MACHINES_AT_FIRST:
        machines.sort(key=lambda lane: (not standing[lane].has_error, -standing[lane].n_failed))
        at_fault = [lane for lane in machines if standing[lane].is_at_fault]
        others = [lane for lane in machines if not standing[lane].is_at_fault]
        others.sort(key=lambda lane: standing[lane].n_failed < _MANY_FAILURES and lane not in troubled)
        # The findings take turns, so that one site's machines do not push another fault out of sight.
        machines = in_turns(at_fault, lambda lane: standing[lane].findings[0].id) + others
    return [lane for lane in lanes if lane.daemon != "startd"] + machines


def _naturally(lane: Lane) -> tuple[str, str, str]:
    """Sorts ep2 before ep10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), lane.name or ""), lane.name or "", lane.daemon
