"""The fast path for jobs that ran once, and whose shadow logged only the usual steps, in order."""

import numpy as np

from condorlog.align import Names
from condorlog.basics.columns import Coded, Flags, each
from condorlog.basics.times import MINUTE
from condorlog.correlate.plain.lines import LineColumns, differs
from condorlog.correlate.rows import Rows

_SHADOW_STEPS = (
    ("shadow_initializing",),
    ("run_accepted",),
    ("transfer_completed",),
    ("job_terminated",),
    ("run_reported", "exiting"),
)
_OPENS, _ACCEPTED, _TRANSFERRED, _TERMINATED, _REPORTED, _OTHER = range(6)


def plain_shadows(lines: LineColumns, names: Names) -> tuple[Rows, Flags]:
    job, (pid, slot) = lines.jobs_and("pid", "slot")
    steps = lines.by_kind({kind: step for step, kinds in enumerate(_SHADOW_STEPS) for kind in kinds}, _OTHER)
    # These lines belong to the latest run of their pid, so all runs of such a pid are left to the follower.
    is_talkative = np.zeros(len(pid.values), bool)
    is_talkative[pid.codes[(job < 0) | lines.are("connect_failed", "denied_by_peer", "error_stack")]] = True

    order = np.argsort(job, kind="stable").astype(np.int32)
    begins, steps, pids = differs(job[order]), steps[order].view(np.int8), pid.codes[order]
    advance = np.diff(steps, prepend=np.int8(-1))
    may_repeat = (steps == _TRANSFERRED) | (steps == _REPORTED)
    follows = (advance == 1) | ((advance == 0) & may_repeat) | ((advance == 2) & (steps == _TERMINATED))
    answers = np.flatnonzero(steps == _ACCEPTED)
    follows[answers] &= lines.times[order[answers]] - lines.times[order[answers - 1]] <= 10 * MINUTE
    same_process = (pids >= 0) & ((steps == _ACCEPTED) | ~differs(pids))
    fits = np.where(begins, steps == _OPENS, follows & same_process & (steps != _OTHER))
    fits &= (pids < 0) | ~is_talkative[pids]
    firsts = np.flatnonzero(begins)
    lengths = np.diff(firsts, append=len(order))
    is_whole = (steps[firsts + lengths - 1] == _REPORTED) & (job[order[firsts]] >= 0)
    is_plain = (np.logical_and.reduceat(fits, firsts) & is_whole).repeat(lengths)

    is_cited = is_plain & (advance != 0)
    accepted, reported = (order[is_cited & (steps == step)] for step in (_ACCEPTED, _REPORTED))
    nameless = slot.codes[accepted] < 0
    addresses = lines.field("startd_addr", accepted[nameless])
    address = Coded(np.full(len(accepted), -1, np.int32), addresses.values)
    address.codes[nameless] = addresses.codes
    rows = lines.runs(
        order[is_cited],
        np.flatnonzero(steps[is_cited] == _OPENS),
        lines.times[accepted],
        lines.times[reported],
        job[accepted],
        pid[accepted],
        schedd=lines.stream.name,
        slot=slot[accepted],
        machine=each(names.machine, slot[accepted], address),
    )
    done = np.zeros(len(lines), bool)
    done[order] = is_plain
    return rows, done
