"""The fast path for claims that were granted at once, and whose runs all ended with the starter's exit.

Each line becomes a letter and each slot's lines a string, in which a regular expression finds such claims.
"""

import re
from itertools import repeat

import numpy as np

from condorlog.align import Names
from condorlog.basics.columns import Coded, Flags, Integers
from condorlog.basics.times import HOUR
from condorlog.correlate.accounts import Claim
from condorlog.correlate.followers.startd import WITH_A_STARTER
from condorlog.correlate.plain.lines import Letters, LineColumns
from condorlog.correlate.rows import Rows
from condorlog.events.stamps import run_starts
from condorlog.model.identifiers import parent_slot_id

_LETTERS = {
    "claim_accepted": "a",
    "claim_owner": "o",
    "claim_established": "e",
    "activation_requested": "Q",
    "remote_job": "J",
    "activated": "A",
    "deactivated": "d",
    "claim_released": "d",
    "state_changed": "p",  # P if the slot preempts a running job, and u if it does not preempt
    "starter_exited": "X",
    "starter_gone": "G",
    "claim_over": "c",
    "slot_deleted": "c",
    **dict.fromkeys(("activation_delayed", "eviction_reason", "want_hold", "lease_expired"), "?"),  # odd for its slot
    **dict.fromkeys(("claim_already_gone", "work_fetched", "connect_failed", "command_received"), "-"),  # for no slot
}
_ODD_FOR_ALL = "!"
_PLAIN_CLAIM = re.compile(
    rb"""(?: \|[pu]*+ | c[cdpu]*+ )                                 # the slot is new, or its last claim is over
        (?= (aoe (?:QJA[dP]*+XG[dp]*+)++ c[cdpu]*+) (?:aoe|\||\Z) )""",
    re.VERBOSE,
)


def plain_startd_claims(lines: LineColumns, names: Names) -> tuple[Rows, Flags]:
    job, fields = lines.jobs_and("slot", "shadow_addr", "submitter", "starter_pid", "state", "old_activity")
    slot, shadow, owner, pid, state, activity = fields
    machine = lines.stream.name
    letters = lines.by_kind({kind: ord(letter) for kind, letter in _LETTERS.items()}, ord(_ODD_FOR_ALL))
    letters[_are(letters, "p") & ~state.where(lambda name: name == "Preempting")] = ord("u")
    letters[_are(letters, "p") & activity.where(WITH_A_STARTER.__contains__)] = ord("P")
    letters[_are(letters, "P") & (lines.are("startd_stopping", "drain_requested").cumsum() > 0)] = ord("?")
    letters[_are(letters, "J") & (job < 0)] = ord("?")
    slots = _slots(letters, slot)
    places = _plain_lines(lines, letters, slots)
    word = letters[places]

    def where(letter: str) -> Integers:
        return places[_are(word, letter)]

    slot_names, owners = slot[where("e")].map(lambda prefix: names.slot(prefix, machine)), owner[where("o")]
    claim_of = _are(word, "a").cumsum() - 1
    overs = where("c")[run_starts(claim_of[_are(word, "c")])]
    starts, ends = lines.times[where("e")].tolist(), lines.times[overs].tolist()
    claims = list(map(Claim, repeat(machine), slot_names.tolist(), starts, ends, repeat(None), owners.tolist()))
    claim_of = claim_of[_are(word, "Q")]

    is_running = (_are(word, "A").cumsum() - _are(word, "X").cumsum()).astype(bool)
    is_cited = is_running | _are(word, "aoeQJX")
    cited = word[is_cited]
    rows = lines.runs(
        places[is_cited],
        np.flatnonzero(np.roll(_are(cited, "X"), 1)),
        lines.times[where("Q")],
        lines.times[where("G")],
        job[where("J")],
        pid[where("X")],
        schedd=shadow[where("Q")].map(names.submit_host),
        machine=machine,
        claim=Coded(claim_of, claims),
        slot=slot_names[claim_of],
        submitter=owners[claim_of],
    )
    done = np.zeros(len(lines), bool)
    done[places] = True
    unclaimed = np.flatnonzero(_are(letters, "u") & state.where(lambda name: name == "Unclaimed"))
    done[unclaimed[np.unique(slots[unclaimed], return_index=True)[1]]] = False  # the follower notes a slot's first
    return rows, done


def _are(letters: Letters, wanted: str) -> Flags:
    flags: Flags = np.logical_or.reduce([letters == letter for letter in wanted.encode()])
    return flags


def _slots(letters: Letters, slot: Coded) -> Integers:
    """Each line's slot. It is the next line's for an accepted request (which names the parent) and a starter's exit.

    If that next line is missing, the line is marked as unusual.
    """
    slots, is_whole = slot.codes.copy(), np.zeros(len(letters), bool)
    for group in ("aoe", "XG"):
        firsts = np.array([found.start() for found in re.finditer(group.encode(), letters.tobytes())], np.int64)
        if group == "aoe":
            parents = (slot[firsts + step].map(parent_slot_id).array(object) for step in (0, 1))
            firsts = firsts[np.equal(*parents) & (slots[firsts + 1] == slots[firsts + 2])]
        slots[firsts] = slots[firsts + 1]
        is_whole[firsts[:, None] + np.arange(len(group))] = True
    letters[_are(letters, "aoeX") & ~is_whole] = ord(_ODD_FOR_ALL)
    return slots


def _plain_lines(lines: LineColumns, letters: Letters, slots: Integers) -> Integers:
    """The places of the plain claims' lines, claim after claim."""
    order = np.flatnonzero(~_are(letters, "-"))
    order = order[np.argsort(slots[order], kind="stable")]
    gaps = run_starts(slots[order])
    words, order = np.insert(letters[order], gaps, ord("|")).tobytes(), np.insert(order, gaps, 0)
    begins, ends = np.array([found.span(1) for found in _PLAIN_CLAIM.finditer(words)], np.int64).reshape(-1, 2).T

    # An unusual line can affect any claim within an hour of it. A banner affects only the claims that span it.
    firsts, lasts = order[begins], order[ends - 1]
    banners = np.flatnonzero(lines.are("starting_up"))
    odd_times = np.sort(lines.times[_are(letters, _ODD_FOR_ALL) & ~lines.are("starting_up")])
    is_calm = odd_times.searchsorted(lines.times[firsts] - HOUR) == odd_times.searchsorted(lines.times[lasts] + HOUR)
    is_calm &= banners.searchsorted(firsts) == banners.searchsorted(lasts)
    inside = np.zeros(len(order) + 1, np.int64)
    inside[begins[is_calm]] += 1
    inside[ends[is_calm]] -= 1
    return order.compress(inside.cumsum()[:-1])
