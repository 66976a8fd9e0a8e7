"""The fast path for starters that launched one job, with no other starter's lines among theirs."""

from itertools import repeat

import numpy as np

from condorlog.align import Names, Stream
from condorlog.correlate.accounts import Account
from condorlog.correlate.plain.lines import Flags, LineColumns, count_by, first_of_each
from condorlog.model.identifiers import job_id


def plain_starters(lines: LineColumns, stream: Stream, names: Names) -> tuple[list[Account], Flags]:
    job, pid, shadow = lines.fields("job_id", "pid", "shadow_addr")
    is_banner = lines.are("starting_up")
    is_last = np.append(is_banner[1:], False)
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
