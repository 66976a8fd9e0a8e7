"""Nearly all of a busy pool's shadows and starters say the same few things, and those are taken in bulk.

Each function gives the very accounts that the daemon's follower would, and flags the lines that it has dealt with.
Whatever is in the least unusual is left to the follower. A test holds the two ways equal.
"""

from itertools import repeat

import numpy as np

from condorlog.align import Names, Stream
from condorlog.correlate.accounts import Account
from condorlog.correlate.bulk import Flags, Lines, count_by, first_of_each
from condorlog.identifiers import job_id
from condorlog.times import MINUTE

_SHADOW_STEPS = (
    ("shadow_initializing",),
    ("run_accepted",),
    ("transfer_completed",),
    ("job_terminated",),
    ("run_reported", "exiting"),
)
_OPENS, _ACCEPTED, _TRANSFERRED, _TERMINATED, _REPORTED, _OTHER = range(6)


def plain_shadows(lines: Lines, stream: Stream, names: Names) -> tuple[list[Account], Flags]:
    """Jobs that ran once: their lines are these steps in order, all of one process that says nothing else."""
    job, pid, slot, address = lines.fields("job_id", "pid", "slot", "startd_addr")
    steps = np.select([lines.are(*kinds) for kinds in _SHADOW_STEPS], range(_OTHER), _OTHER)
    # Such a line goes to whichever run its process served last, so the follower has to see all of them.
    talkative = pid.numbers[(job.numbers < 0) | lines.are("connect_failed", "denied_by_peer")]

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


def plain_starters(lines: Lines, stream: Stream, names: Names) -> tuple[list[Account], Flags]:
    """Starters that had the file to themselves from their banner to their last line, and launched one job."""
    job, pid, shadow = lines.fields("job_id", "pid", "shadow_addr")
    is_banner, is_last = lines.are("starting_up"), np.append(lines.are("starting_up")[1:], False)
    starters = is_banner.astype(np.int64).cumsum()
    banners = np.append(0, np.flatnonzero(is_banner))[starters]
    after_banner = np.arange(len(lines)) - banners

    # In this order: the banner, its pid, the shadow's address. The last starter may go on in a file that is not here.
    fits = lines.are("exiting") == is_last
    fits &= lines.are("banner_pid") == (after_banner == 1)
    fits &= (shadow.numbers >= 0) | (after_banner != 2)
    fits &= ~lines.are("fatal_error", "stack_dump") & (starters > 0) & (starters < starters[-1])
    fits &= (pid.numbers == pid.numbers[banners]) | (after_banner == 1)
    contacts = np.flatnonzero(after_banner == 2)
    schedds = np.array(shadow.at(contacts, names.submit_host), object)
    fits[contacts] &= schedds.astype(bool)
    is_plain = ((count_by(starters, ~fits) == 0) & (count_by(starters, job.numbers >= 0) > 0))[starters]

    unquoted = lines.are("starting_up", "banner_pid", "job_scheduled", "shadow_contacted", "submit_host")
    cited = np.flatnonzero(is_plain & (~unquoted | (after_banner == 2)))
    accounts = lines.runs(
        cited,
        np.flatnonzero(after_banner[cited] == 2),
        time=lines.times[is_plain & is_banner].tolist(),
        end=lines.times[is_plain & is_last].tolist(),
        schedd=schedds[is_plain[contacts]].tolist(),
        job_id=job.at(first_of_each(starters, is_plain & (job.numbers >= 0)), job_id),
        pid=pid.at(np.flatnonzero(is_plain & (after_banner == 1)), int),
        machine=repeat(stream.name),
        slot=repeat(names.slot(stream.slot, stream.name)),
    )
    return accounts, is_plain
