"""The fast path for claims that went from job to job and then ended, with no other word on any of their jobs.

Each line that names a job becomes a letter, and the letters of one run a word.
"""

from itertools import repeat
from typing import NamedTuple

import numpy as np

from condorlog.align import Names
from condorlog.basics.columns import Coded, Flags, Integers, each
from condorlog.correlate.accounts import Claim
from condorlog.correlate.follower import SAME_MOMENT
from condorlog.correlate.followers.schedd import AFTERMATH, NO_SHADOW, REQUEST_FAILURES
from condorlog.correlate.plain.lines import Letters, LineColumns, differs
from condorlog.correlate.rows import Rows
from condorlog.model.identifiers import parse_address

_HANDED, _STARTED, _REUSED, _EXITED, _DELETED, _OTHER = range(1, 7)
_LETTERS = {
    "claim_reused": _HANDED,
    "shadow_started": _STARTED,
    "shadow_reused": _REUSED,
    "shadow_exited": _EXITED,
    "match_deleted": _DELETED,
}
_LONGEST_WORD = 4
_WORDS = [
    sum(letter << 3 * place for place, letter in enumerate((*opening, *ending)))
    for opening in ([_STARTED], [_HANDED, _STARTED], [_HANDED, _REUSED])
    for ending in ([_EXITED], [_EXITED, _DELETED], [_DELETED, _EXITED])
]
_NOWHERE = -1


class _Places(NamedTuple):
    """For each run, the places of its lines."""

    handed: Integers
    start: Integers
    exited: Integers
    farewell: Integers
    deleted: Integers
    claim_start: Integers
    claim_end: Integers


def plain_schedd_claims(lines: LineColumns, names: Names) -> tuple[Rows, Flags]:
    job, (pid, slot, user, code, claim_id) = lines.jobs_and("shadow_pid", "slot", "submitter", "exit_code", "claim_id")
    letters = lines.by_kind(_LETTERS, _OTHER)
    is_unplaced = (slot.codes < 0) & (letters != _EXITED) & (letters != _REUSED)
    letters[is_unplaced | user.equals("DedicatedScheduler") | (claim_id.codes >= 0)] = _OTHER
    runs = _plain_runs(lines, letters, job, pid, slot)

    openings, one, claim_of = np.unique(runs.claim_start, return_index=True, return_inverse=True)
    machines = each(names.machine, slot[openings], Coded.constant(None, len(openings)))
    span = lines.times[openings].tolist(), lines.times[runs.claim_end[one]].tolist()
    claims = map(Claim, machines.tolist(), slot[openings].tolist(), *span, repeat(None), user[openings].tolist())
    job, pid, slot, code = job[runs.start], pid[runs.start], slot[runs.claim_start], code[runs.exited]
    user = user[np.where(letters[runs.start] == _STARTED, runs.start, runs.claim_start)]
    cited = np.sort(np.column_stack([runs.start, runs.exited, runs.farewell, runs.deleted]), axis=1)
    n_lines, cited = (cited != _NOWHERE).sum(axis=1), cited[cited != _NOWHERE]
    rows = lines.runs(
        cited,
        n_lines.cumsum() - n_lines,
        lines.times[runs.start],
        lines.times[runs.exited],
        job,
        pid,
        schedd=lines.stream.name,
        machine=machines[claim_of],
        slot=slot,
        submitter=user,
        claim=Coded(claim_of.astype(np.int32), list(claims)),
        exit_code=code.map(lambda text: text and int(text)),
    )
    # This line matters only beside a shadow that fails to start, or a job of the scheduler universe.
    done = lines.are("shadow_starting")
    done &= ~_is_near(lines.times, lines.times[lines.are(*NO_SHADOW, "scheduler_job_starting")])
    done[cited] = done[runs.handed[runs.handed != _NOWHERE]] = True
    return rows, done


def _plain_runs(lines: LineColumns, letters: Letters, job: Integers, pid: Coded, slot: Coded) -> _Places:
    """Those of the claims on which every run is sound."""
    runs = _Runs(np.flatnonzero((job >= 0) & ~lines.are("shadow_starting")), job, letters)
    closes, farewell, (first, last) = _closes(lines, pid, job), _farewells(lines, runs.deleted), runs.claims()
    is_sound = runs.is_word & closes[runs.exited] & (pid.codes[runs.start] == pid.codes[runs.exited])
    is_sound &= runs.is_linked(farewell != _NOWHERE)
    for own in (runs.handed, np.where(letters[runs.start] == _STARTED, runs.start, _NOWHERE), runs.deleted):
        is_sound &= (own == _NOWHERE) | (slot.codes[own] == slot.codes[runs.start[first]])
    is_sound &= ~np.isin(runs.exited, _looked_back_at(lines, letters, job, closes))
    is_sound &= (runs.deleted == _NOWHERE) | ~_is_disturbed(lines, runs.deleted, farewell)
    restarts = np.flatnonzero(lines.are("starting_up"))
    is_sound &= restarts.searchsorted(runs.start[first]) == restarts.searchsorted(np.maximum(runs.exited, runs.deleted))
    is_sound = np.isin(job[runs.start], job[runs.start[~is_sound]], invert=True)
    chosen = np.isin(first, first[~is_sound], invert=True)
    places = runs.handed, runs.start, runs.exited, farewell, runs.deleted, runs.start[first], runs.deleted[last]
    return _Places(*(column[chosen] for column in places))


class _Runs:
    """All that may be a run, and how they follow each other on claims."""

    def __init__(self, named: Integers, job: Integers, letters: Letters) -> None:
        order = named[np.argsort(job[named], kind="stable")].astype(np.int32)
        spelt = letters[order]
        begins = differs(job[order]) | (spelt == _HANDED) | ((spelt == _STARTED) & (np.roll(spelt, 1) != _HANDED))
        firsts = np.flatnonzero(begins)
        lengths = np.diff(firsts, append=len(order))
        words = np.where(lengths > _LONGEST_WORD, -1 << 3 * _LONGEST_WORD, 0)
        places = np.full((_OTHER + 1, len(firsts)), _NOWHERE, np.int32)
        for step in range(_LONGEST_WORD):
            own = np.flatnonzero(lengths > step)
            words[own] += spelt[firsts[own] + step].astype(np.int64) << 3 * step
            places[spelt[firsts[own] + step], own] = order[firsts[own] + step]
        self.is_word = np.isin(words, _WORDS)
        self.handed, self.exited, self.deleted = places[[_HANDED, _EXITED, _DELETED]]
        self.start = np.where(self.is_word, places[[_STARTED, _REUSED]].max(axis=0), order[firsts])
        # The schedd hands a claim on in the line after the exit of its last job.
        ended_at = np.full(len(job) + 1, _NOWHERE, np.int32)
        ended_at[self.exited[self.is_word]] = np.flatnonzero(self.is_word)
        self._before = np.where(self.is_word & (self.handed > 0), ended_at[self.handed - 1], _NOWHERE)

    def claims(self) -> tuple[Integers, Integers]:
        """For each run, the first and the last run of its claim."""
        own = np.arange(len(self.start))
        first = np.where(self._before == _NOWHERE, own, self._before)
        while (first[first] != first).any():
            first = first[first]
        last, ends = own.copy(), np.flatnonzero(self.deleted != _NOWHERE)
        last[first[ends]] = ends
        return first, last[first]

    def is_linked(self, has_farewell: Flags) -> Flags:
        """It begins a claim or takes one over, and it ends that claim or hands it on, both without a pause."""
        hands_on = np.isin(np.arange(len(self.start)), self._before)
        is_prompt = self.deleted <= self.exited + 1 + has_farewell
        takes_over = self._before != _NOWHERE
        return np.asarray(
            (takes_over == (self.handed != _NOWHERE)) & (hands_on == (self.deleted == _NOWHERE)) & is_prompt
        )


def _closes(lines: LineColumns, pid: Coded, job: Integers) -> Flags:
    """Whether a line's pid was last named by the start of the same job's shadow."""
    order = np.flatnonzero(pid.codes >= 0)
    order = order[np.argsort(pid.codes[order], kind="stable")]
    follows_start = np.roll(lines.are("shadow_started", "shadow_reused")[order], 1)
    closes = np.zeros(len(lines), bool)
    closes[order] = follows_start & ~differs(pid.codes[order]) & ~differs(job[order])
    return closes


def _farewells(lines: LineColumns, deleted: Integers) -> Integers:
    """The line before a claim's deletion, if it says which side gave the claim up."""
    before = np.maximum(deleted - 1, 0)
    is_told = (deleted > 0) & (lines.times[deleted] - lines.times[before] <= SAME_MOMENT)
    released = np.flatnonzero(is_told & lines.are("released_by_startd")[before])
    is_told &= lines.are("claim_unneeded")[before]
    addresses = lines.field("startd_addr", np.append(before[released], deleted[released]))
    ips = addresses.map(lambda address: parse_address(address or "").ip).array(object).reshape(2, -1)
    is_told[released] = ips[0] == ips[1]
    return np.where(is_told, before, _NOWHERE)


def _is_disturbed(lines: LineColumns, deleted: Integers, farewells: Integers) -> Flags:
    """A line that names no job, shortly before a deletion, may belong with it."""
    is_loose = lines.are("claim_unneeded", "released_by_startd", *REQUEST_FAILURES)
    is_loose[farewells[farewells != _NOWHERE]] = False
    is_loose[:-1] &= ~(lines.are("claim_not_accepted")[:-1] & lines.are("match_deleted")[1:])
    loose = np.flatnonzero(is_loose)
    latest = np.append(0, lines.times[loose])[loose.searchsorted(deleted)]
    return np.asarray(lines.times[deleted] - latest <= SAME_MOMENT)


def _looked_back_at(lines: LineColumns, letters: Letters, job: Integers, closes: Flags) -> Integers:
    """The exits that a later line may refer to, as that of the shadow that has just ended."""
    is_exit = lines.are("shadow_exited", "shadow_died")
    looks_back = lines.are(*AFTERMATH, *NO_SHADOW) | (is_exit & ~closes)
    looks_back |= lines.are("claim_reused") & (np.roll(letters, 1) != _EXITED)
    looks_back |= lines.are("shadow_reused") & ((np.roll(letters, 1) != _HANDED) | differs(job))
    exits = np.flatnonzero(is_exit)
    return np.append(_NOWHERE, exits)[exits.searchsorted(np.flatnonzero(looks_back))]


def _is_near(times: Integers, others: Integers) -> Flags:
    if not len(others):
        return np.zeros(len(times), bool)
    others = np.sort(others)
    return np.asarray(others.searchsorted(times - SAME_MOMENT) != others.searchsorted(times + SAME_MOMENT, "right"))
