"""Accounts as rows of a table. A run takes less memory there, and no Python code until it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import attrgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from condorlog.basics.columns import Coded, Integers, ranges
from condorlog.basics.mapped import mapped_if_long
from condorlog.correlate.accounts import RUN, Account
from condorlog.events.job_keys import NO_JOB, job_ids, job_key

_NUMBERS = "time", "end", "latest", "pid"
CODED = "stream", "schedd", "machine", "slot", "submitter", "claim_id", "claim", "exit_code", "kinds"


@dataclass(frozen=True, eq=False)
class Rows:
    """One daemon's accounts of runs that its log has from start to end. The columns have the names of their facts."""

    numbers: dict[str, NDArray[Any]]
    coded: dict[str, Coded]
    job: Integers
    ids: Integers
    """The lines of all rows in turn."""
    bounds: Integers
    """Where each row's lines begin, and where the last row's end."""

    @staticmethod
    def can_hold(account: Account) -> bool:
        is_whole = account.phase is RUN and account.end is not None and not (account.resumed or account.incidental)
        return is_whole and account.pid is not None and job_key(account.job_id) != NO_JOB

    @classmethod
    def of(cls, accounts: list[Account]) -> Self:
        return cls(
            {name: np.array(list(map(attrgetter(name), accounts)), np.int64) for name in _NUMBERS},
            {name: Coded.of(map(attrgetter(name), accounts)) for name in CODED},
            np.array([job_key(account.job_id) for account in accounts], np.int64),
            np.frombuffer(b"".join([account.packed_ids for account in accounts]), np.int64),
            np.cumsum([0, *(len(account.kinds) for account in accounts)]),
        )

    @classmethod
    def together(cls, parts: Sequence[Self]) -> Self:
        parts = [part for part in parts if len(part)] or [cls.of([])]
        if len(parts) == 1:
            return parts[0]
        return cls(
            {name: _joined([part.numbers[name] for part in parts]) for name in _NUMBERS},
            {name: Coded.together([part.coded[name] for part in parts]).mapped() for name in CODED},
            _joined([part.job for part in parts]),
            _joined([part.ids for part in parts]),
            mapped_if_long(np.concatenate([[0], *(np.diff(part.bounds) for part in parts)]).cumsum()),
        )

    def __len__(self) -> int:
        return len(self.job)

    def accounts(self, rows: Integers, jobs: list[str] | None = None) -> list[Account]:
        """`jobs` are the rows' job IDs, if the caller has them."""
        begins, ends = self.bounds[rows], self.bounds[rows + 1]
        ids, cuts = self.ids[ranges(begins, ends)].tobytes(), (8 * (ends - begins).cumsum()).tolist()
        facts: dict[str, Any] = {name: column[rows].tolist() for name, column in (self.numbers | self.coded).items()}
        facts |= {
            "phase": repeat(RUN),
            "job_id": jobs or job_ids(self.job[rows]),
            "resumed": repeat(False),
            "incidental": repeat(False),
            "cycle": repeat(None),
            "packed_ids": map(ids.__getitem__, map(slice, [0, *cuts], cuts)),
        }
        return list(map(Account, *map(facts.__getitem__, Account.__struct_fields__)))


def _joined(parts: list[Integers]) -> Integers:
    return mapped_if_long(np.concatenate(parts))
