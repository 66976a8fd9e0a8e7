"""Things that two hosts both log, such as a job's start. Comparing them gives clock offsets and host names."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from condorlog.align.names import Names
from condorlog.basics.columns import Integers
from condorlog.basics.numbering import Numbering
from condorlog.events import Log, strings
from condorlog.events.job_keys import NO_JOB, clusters_and_procs, job_keys
from condorlog.events.log import cached_in_log
from condorlog.model.daemons import Host, daemon_of
from condorlog.model.identifiers import user

_JOB_BITS = 40


class ObservationKind(NamedTuple):
    """What was logged. Without a job's ID it is ambiguous, since cycles and claims recur."""

    role: str
    what: str
    has_job: bool = False


RUN = ObservationKind("startd", "run", has_job=True)
_CLAIM = ObservationKind("startd", "claim")
_DENIED = ObservationKind("schedd", "denied")
KINDS = {
    "negotiator": ("matched", "submitter_started", "negotiate_not_sent"),
    "schedd": (
        "negotiating",
        "shadow_started",
        "claim_reused",
        "claim_not_accepted",
        "claim_not_sent",
        "permission_denied",
    ),
    "shadow": ("run_accepted", "run_refused"),
    "startd": ("remote_job", "claim_accepted", "claim_failed", "claim_not_found", "permission_denied"),
    "starter": ("job_launching",),
}

Label = tuple[str | None, ObservationKind]
"""The host that an observation is about (None for the log's own host), and its kind."""


class Observations(NamedTuple):
    """The time of each observation, and a key that encodes its kind and its job."""

    keys: Integers
    times: Integers

    @classmethod
    def together(cls, parts: Iterable["Observations"]) -> Self:
        return cls._make(map(np.concatenate, zip(_NONE, *parts, strict=True)))

    @property
    def jobs(self) -> Integers:
        """Each observation's job number, or 0 if it has no job."""
        return self.keys & (1 << _JOB_BITS) - 1

    def select(self, rows: Integers | NDArray[np.bool_] | slice) -> "Observations":
        return Observations(self.keys[rows], self.times[rows])

    def by_key(self) -> "Observations":
        return self.select(np.argsort(self.keys))

    def ranges(self, keys: Integers) -> tuple[Integers, Integers]:
        """Where each key's observations begin and end, once they are sorted `by_key`."""
        return self.keys.searchsorted(keys), self.keys.searchsorted(keys, "right")

    def with_keys(self, keys: Integers) -> "Observations":
        begins, ends = self.ranges(keys)
        counts = ends - begins
        return self.select(np.arange(counts.sum()) + (ends - counts.cumsum()).repeat(counts))


_NONE = Observations(np.empty(0, np.int64), np.empty(0, np.int64))


def logs_to_compare(logs: list[Log]) -> list[Log]:
    """Leaves out a starter's log (it lags by the input transfer) or a shadow's, if its parent's log is there."""
    daemons = {log.daemon for log in logs if log.daemon}
    return [log for log in logs if log.daemon in KINDS and daemon_of(log.daemon).parent not in daemons]


class _Form(NamedTuple):
    kind: str
    slot: str | None
    startd_addr: str | None
    schedd_addr: str | None
    submitter: str | None
    command: str | None


_FIELDS = _Form._fields[1:]


class _ObservedLines(NamedTuple):
    """The lines that give observations, before host names are resolved."""

    rows: Integers
    jobs: Integers
    forms: list[_Form]
    """Each kind and set of fields that occurs."""
    which: NDArray[np.int32]


@cached_in_log
def observed_lines(log: Log) -> _ObservedLines:
    kinds = KINDS.get(log.daemon or "", ())
    rows = log.rows(kinds)
    # An execute host's lines are always about that host, so only the command matters.
    fields = _FIELDS[-1:] if daemon_of(log.daemon).host is Host.EXECUTE else _FIELDS
    kind_numbers = log.by_shape([kinds.index(s.kind) if s.kind in kinds else 0 for s in log.shapes], rows)
    forms, jobs, which = Numbering[_Form](), np.empty(len(rows), np.int64), np.empty(len(rows), np.int32)
    unread, done = [None] * (len(_FIELDS) - len(fields)), 0
    for job_column, *columns in log.in_parts(("job_id", *fields), rows):
        span = slice(done, done := done + len(job_column))
        own, values = strings.combinations([strings.of_integers(kind_numbers[span]), *_telling(fields, columns)])
        distinct = [forms[_Form(kinds[int(kind or 0)], *unread, *one)] for kind, *one in values]
        which[span], jobs[span] = np.array(distinct)[own], _job_numbers(job_keys(job_column))
    return _ObservedLines(rows, jobs, list(forms), which)


def _telling(fields: tuple[str, ...], columns: list[pa.Array]) -> list[pa.Array]:
    """A slot's name says more than its address, which is long, and of its name only the host matters."""
    if "slot" not in fields:
        return columns
    slot, address, *others = columns
    which, slots = strings.numbered(slot)
    hosts = pc.replace_substring_regex(slots, "^.*@", "@").take(strings.of_integers(which))
    return [hosts, pc.if_else(slot.is_valid(), pa.nulls(len(slot), address.type), address), *others]


Labeller = Callable[[_Form], list[Label]]


def labeller(names: Names) -> Labeller:
    """For many logs, which then share their labels."""
    return cache(lambda form: list(_labels(form, names)))


class LogObservations:
    """One log's observations, in the order of its lines."""

    def __init__(self, log: Log, labels_of: Labeller) -> None:
        rows, jobs, forms, which = observed_lines(log)
        self.labels: list[Label] = []
        table = np.full((len(forms), 2), -1, np.int32)
        for at, form in enumerate(forms):
            for place, label in enumerate(labels_of(form)):
                table[at, place] = len(self.labels)
                self.labels.append(label)
        lines, places = np.nonzero((table >= 0)[which])
        self.which = table[which[lines], places]
        """For each observation, its place in `labels`."""
        has_job = np.array([what.has_job for _, what in self.labels], bool)
        self._jobs = np.where(has_job[self.which], jobs[lines], 0)
        self._log, self._rows = log, rows[lines]

    def where(self, test: Callable[[str | None, ObservationKind], bool]) -> NDArray[np.bool_]:
        return np.array([test(*label) for label in self.labels], bool)[self.which]

    def seen(self, number: Callable[[str | None, ObservationKind], int]) -> Observations:
        """With the log's current offset applied. Labels that get the same `number` are compared with each other."""
        numbers = np.array([number(*label) for label in self.labels], np.int64)
        return Observations(numbers[self.which] << _JOB_BITS | self._jobs, self._log.times_at(self._rows))

    def by_subject(
        self, number: Callable[[str | None, ObservationKind], int]
    ) -> Iterator[tuple[str | None, Observations]]:
        subjects = Numbering[str | None]()
        about = np.array([subjects[subject] for subject, _ in self.labels], np.int64)[self.which]
        seen, order = self.seen(number), np.argsort(about)
        parts = np.split(order, about[order].searchsorted(np.arange(1, len(subjects))))
        return zip(subjects, map(seen.select, parts), strict=False)


def _labels(line: _Form, names: Names) -> Iterator[Label]:
    """The observations that a line of this kind gives: at most two."""
    kind = line.kind
    session = ObservationKind("schedd", f"session {user(line.submitter)}")
    match kind:
        case "remote_job" | "job_launching":
            yield None, RUN
        case "claim_accepted" | "claim_failed":
            yield None, _CLAIM
        case "permission_denied" | "claim_not_found":
            if what := {"REQUEST_CLAIM": _CLAIM, "NEGOTIATE": _DENIED}.get(line.command or ""):
                yield None, what
        case "negotiating":
            yield None, session
        case "submitter_started" | "negotiate_not_sent":
            if schedd := names.host(line.schedd_addr):
                yield schedd, session if kind == "submitter_started" else _DENIED
        case "shadow_started" if line.submitter and not line.slot:
            pass  # a reconnect, of which the startd says nothing
        case _ if machine := names.machine(line.slot, line.startd_addr):
            yield machine, RUN if kind in ("shadow_started", "claim_reused", "run_accepted") else _CLAIM
            match = ObservationKind("schedd", f"match {machine}", has_job=True)
            if kind == "matched" and (schedd := names.host(line.schedd_addr)):
                yield schedd, match
            elif kind in ("shadow_started", "claim_not_accepted"):
                yield None, match


def _job_numbers(keys: Integers) -> Integers:
    """Fewer bits than a key has, and 0 for no job."""
    cluster, proc = clusters_and_procs(keys)
    return np.where(keys == NO_JOB, 0, (cluster * 1_000_003 + proc) % ((1 << _JOB_BITS) - 1) + 1)
