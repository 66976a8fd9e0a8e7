"""Faults of whole daemons. They fail no attempt, and still keep jobs waiting: often there is then no attempt at all."""

from condorlog.diagnose.daemons.absence import (
    drained_machines,
    stopped_daemons,
    suspended_jobs,
    unused_claims,
)
from condorlog.diagnose.daemons.callers import failed_calls
from condorlog.diagnose.daemons.deaths import dead_daemons
from condorlog.diagnose.daemons.fault import Fault
from condorlog.diagnose.daemons.joining import failures_to_join
from condorlog.diagnose.daemons.standing import standing_faults
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import Verdict

__all__ = ["Fault", "find_faults"]


def find_faults(coverage: Coverage, verdicts: list[Verdict]) -> list[Fault]:
    outsiders = list(failures_to_join(coverage, verdicts))
    faults = [
        *outsiders,
        *failed_calls(coverage, verdicts, outsiders),
        *dead_daemons(coverage),
        *stopped_daemons(coverage),
        *drained_machines(coverage),
        *unused_claims(coverage, verdicts),
        *suspended_jobs(coverage, verdicts),
    ]
    clues = [*(verdict.clues for verdict in verdicts if verdict.reason), *(fault.case.clues for fault in faults)]
    standing = standing_faults(coverage, {clue.event_id for own in clues for clue in own})
    told = {(fault.case.host, fault.case.reason_name) for fault in outsiders}  # all daemons of a host repeat its reason
    return [*faults, *(fault for fault in standing if (fault.case.host, fault.case.reason_name) not in told)]
