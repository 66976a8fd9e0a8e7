"""The fast path for starters that launched one job, with no other starter's lines among theirs."""

import numpy as np

from condorlog.align import Names
from condorlog.basics.columns import Flags
from condorlog.correlate.plain.lines import LineColumns, count_by, first_of_each
from condorlog.correlate.rows import Rows


def plain_starters(lines: LineColumns, names: Names) -> tuple[Rows, Flags]:
    job, (pid, shadow) = lines.jobs_and("pid", "shadow_addr")
    is_banner = lines.are("starting_up")
    is_last = np.append(is_banner[1:], False)
    starters = is_banner.astype(np.int64).cumsum()
    banners = np.append(0, np.flatnonzero(is_banner))[starters]
    after_banner = np.arange(len(lines)) - banners

    # In this order: the banner, its pid, the shadow's address. The last starter may go on in a file that is not here.
    fits = lines.are("exiting") == is_last
    fits &= lines.are("banner_pid") == (after_banner == 1)
    fits &= (shadow.codes >= 0) | (after_banner != 2)
    fits &= ~lines.are("fatal_error", "stack_dump") & (starters > 0) & (starters < starters[-1])
    fits &= (pid.codes == pid.codes[banners]) | (after_banner == 1)
    contacts = np.flatnonzero(after_banner == 2)
    schedds = shadow[contacts].map(names.submit_host)
    fits[contacts] &= schedds.where(bool)
    is_plain = ((count_by(starters, ~fits) == 0) & (count_by(starters, job >= 0) > 0))[starters]

    unquoted = lines.are("starting_up", "banner_pid", "job_scheduled", "shadow_contacted", "submit_host")
    cited = np.flatnonzero(is_plain & (~unquoted | (after_banner == 2)))
    rows = lines.runs(
        cited,
        np.flatnonzero(after_banner[cited] == 2),
        lines.times[is_plain & is_banner],
        lines.times[is_plain & is_last],
        job[first_of_each(starters, is_plain & (job >= 0))],
        pid[is_plain & (after_banner == 1)],
        schedd=schedds[is_plain[contacts]],
        machine=lines.stream.name,
        slot=names.slot(lines.stream.slot, lines.stream.name),
    )
    return rows, is_plain
