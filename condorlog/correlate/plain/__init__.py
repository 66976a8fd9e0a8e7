"""A fast path through one daemon's log: its commonest lines are handled as arrays.

Each module gives the same accounts as the daemon's follower would, and flags the lines that it has handled.
Anything unusual is left to the follower, which defines the result. A test checks that the two agree.
"""

import numpy as np

from condorlog.align import Names, Stream
from condorlog.basics.columns import Integers
from condorlog.correlate.plain.lines import LineColumns
from condorlog.correlate.plain.schedds import plain_schedd_claims
from condorlog.correlate.plain.shadows import plain_shadows
from condorlog.correlate.plain.startds import plain_startd_claims
from condorlog.correlate.plain.starters import plain_starters
from condorlog.correlate.rows import Rows

_IN_BULK = {
    "schedd": plain_schedd_claims,
    "shadow": plain_shadows,
    "startd": plain_startd_claims,
    "starter": plain_starters,
}
_WORTH_BULK = 300  # lines


def plain_runs(stream: Stream, names: Names, rows: list[Integers]) -> tuple[list[Rows], list[Integers]]:
    """Splits a follower's rows into a table of plain runs, if that is worth it, and the rest."""
    if stream.daemon not in _IN_BULK or sum(map(len, rows)) < _WORTH_BULK:
        return [], rows
    rows[:] = (own.astype(np.int32) for own in rows)  # half the memory
    table, done = _IN_BULK[stream.daemon](LineColumns(stream, rows), names)
    parts = np.split(done, np.cumsum(list(map(len, rows)))[:-1])
    return [table], [own[~part].astype(np.int64) for own, part in zip(rows, parts, strict=True)]
