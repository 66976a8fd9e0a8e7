"""A fast path for ordinary runs, which are nearly all of a busy pool's: they are handled as arrays.

Each module gives the same accounts as the daemon's follower would, and flags the lines that it has handled.
Anything unusual is left to the follower, which defines the result. A test checks that the two agree.
"""

import numpy as np

from condorlog.align import Names, Stream
from condorlog.correlate.accounts import Account
from condorlog.correlate.plain.lines import LineColumns
from condorlog.correlate.plain.shadows import plain_shadows
from condorlog.correlate.plain.startds import plain_claims
from condorlog.correlate.plain.starters import plain_starters
from condorlog.events.stamps import Integers

_IN_BULK = {"shadow": plain_shadows, "startd": plain_claims, "starter": plain_starters}
_WORTH_BULK = 300  # lines


def plain_runs(stream: Stream, names: Names, rows: list[Integers]) -> tuple[list[Account] | None, list[Integers]]:
    """Splits a follower's rows into plain runs and the rest. The runs are None if its daemon has no bulk form."""
    if stream.daemon not in _IN_BULK:
        return None, rows
    if sum(map(len, rows)) < _WORTH_BULK:
        return [], rows
    accounts, done = _IN_BULK[stream.daemon](LineColumns(stream, rows), stream, names)
    parts = np.split(done, np.cumsum(list(map(len, rows)))[:-1])
    return accounts, [own[~part] for own, part in zip(rows, parts, strict=True)]
