"""The fast path for jobs that ran once, and whose shadow logged only the usual steps, in order."""

from itertools import repeat

import numpy as np

from condorlog.align import Names, Stream
from condorlog.basics.times import MINUTE
from condorlog.correlate.accounts import Account
from condorlog.correlate.plain.lines import Flags, LineColumns, count_by
from condorlog.model.identifiers import job_id

_SHADOW_STEPS = (
    ("shadow_initializing",),
    ("run_accepted",),
    ("transfer_completed",),
    ("job_terminated",),
    ("run_reported", "exiting"),
)
_OPENS, _ACCEPTED, _TRANSFERRED, _TERMINATED, _REPORTED, _OTHER = range(6)


def plain_shadows(lines: LineColumns, stream: Stream, names: Names) -> tuple[list[Account], Flags]:
    job, pid, slot, address = lines.fields("job_id", "pid", "slot", "startd_addr")
    steps = np.select([lines.are(*kinds) for kinds in _SHADOW_STEPS], range(_OTHER), _OTHER)
    # These lines belong to the latest run of their pid, so all runs of such a pid are left to the follower.
    talkative = pid.numbers[(job.numbers < 0) | lines.are("connect_failed", "denied_by_peer", "error_stack")]

    order = np.argsort(job.numbers, kind="stable")
    jobs, steps, pids, times = job.numbers[order] + 1, steps[order], pid.numbers[order], lines.times[order]
    advance, goes_on = np.diff(steps, prepend=-1), np.diff(jobs, prepend=-1) == 0
    may_repeat = (steps == _TRANSFERRED) | (steps == _REPORTED)
    follows = (advance == 1) | ((advance == 0) & may_repeat) | ((advance == 2) & (steps == _TERMINATED))
    in_time = (steps != _ACCEPTED) | (np.diff(times, prepend=0) <= 10 * MINUTE)
    same_process = (pids >= 0) & ((steps == _ACCEPTED) | (np.diff(pids, prepend=-1) == 0))
    fits = np.where(goes_on, follows & in_time & same_process & (steps != _OTHER), steps == _OPENS)
    fits &= (pids < 0) | ~np.isin(pids, talkative)
    is_plain = ((count_by(jobs, ~fits) == 0) & (count_by(jobs, steps == _REPORTED) > 0))[jobs] & (jobs > 0)

    is_cited = is_plain & (advance != 0)
    accepted, reported = (order[is_cited & (steps == step)] for step in (_ACCEPTED, _REPORTED))
    slots = slot.at(accepted)
    accounts = lines.runs(
        order[is_cited],
        np.flatnonzero(steps[is_cited] == _OPENS),
        time=lines.times[accepted].tolist(),
        end=lines.times[reported].tolist(),
        schedd=repeat(stream.name),
        job_id=job.at(accepted, job_id),
        pid=pid.at(accepted, int),
        slot=slots,
        machine=map(names.machine, slots, address.at(accepted)),
    )
    done = np.zeros(len(lines), bool)
    done[order] = is_plain
    return accounts, done
