"""The fast path for jobs that ran once, and whose shadow logged only the usual steps, in order."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from condorlog.align import Names
from condorlog.basics.columns import Coded, Flags, Integers, each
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
    steps = lines.by_kind({kind: step for step, kinds in enumerate(_SHADOW_STEPS) for kind in kinds}, _OTHER)
    job, (pid, slot) = lines.jobs_and("pid", "slot")
    done, cited = _plain_lines(lines, steps.view(np.int8), job, pid)
    accepted, reported = (cited[steps[cited] == step] for step in (_ACCEPTED, _REPORTED))
    job, pid, slot = job[accepted], pid[accepted], slot[accepted]
    addresses = lines.field("startd_addr", accepted[slot.codes < 0])
    address = Coded(np.full(len(accepted), -1, np.int32), addresses.values)
    address.codes[slot.codes < 0] = addresses.codes
    rows = lines.runs(
        cited,
        np.flatnonzero(steps[cited] == _OPENS),
        lines.times[accepted],
        lines.times[reported],
        job,
        pid,
        schedd=lines.stream.name,
        slot=slot,
        machine=each(names.machine, slot, address),
    )
    return rows, done


def _plain_lines(lines: LineColumns, steps: NDArray[np.int8], job: Integers, pid: Coded) -> tuple[Flags, NDArray[Any]]:
    """Which lines are of plain runs, and job by job the places of those that their accounts keep."""
    # These lines belong to the latest run of their pid, so all runs of such a pid are left to the follower.
    is_talkative = np.zeros(len(pid.values), bool)
    is_talkative[pid.codes[(job < 0) | lines.are("connect_failed", "denied_by_peer", "error_stack")]] = True

    order = np.argsort(job, kind="stable").astype(np.int32)
    begins, steps, pids = differs(job[order]), steps[order], pid.codes[order]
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
    done = np.zeros(len(lines), bool)
    done[order] = is_plain
    return done, order[is_plain & (begins | (advance != 0))]
