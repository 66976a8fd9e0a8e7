"""Gathers what went wrong into findings, and ranks them."""

from msgspec.structs import replace

from condorlog.diagnose.daemons import Fault
from condorlog.diagnose.findings.crashes import crash_findings
from condorlog.diagnose.findings.daemons import fault_findings, slow_cycles
from condorlog.diagnose.findings.dags import dag_findings
from condorlog.diagnose.findings.errors import unexplained_errors
from condorlog.diagnose.findings.failures import failure_findings
from condorlog.diagnose.findings.printouts import printout_findings
from condorlog.diagnose.findings.severity import gravity
from condorlog.diagnose.findings.unexplained import unexplained_findings
from condorlog.diagnose.findings.waiting import waiting_findings
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Finding


def find_problems(pool: Pool, faults: list[Fault]) -> list[Finding]:
    sources = (printout_findings, failure_findings, waiting_findings, slow_cycles, dag_findings)
    findings = [finding for source in sources for finding in source(pool)]
    findings += crash_findings(pool, [fault for fault in faults if fault.case.cause == "daemon_crashed"])
    findings += unexplained_findings(pool, {job for finding in findings for job in finding.stuck_ids})
    findings += fault_findings(pool, [fault for fault in faults if fault.case.cause != "daemon_crashed"])
    findings += unexplained_errors(pool, findings)
    return [replace(finding, id=rank) for rank, finding in enumerate(sorted(findings, key=gravity, reverse=True), 1)]
