"""`condorlog watch`: looks at live logs, and reports what has changed since the last look."""

import logging
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import xxhash
from msgspec.structs import replace

from condorlog.live import state as states
from condorlog.live.state import SETTLING, State
from condorlog.model.causes import Severity
from condorlog.present.page import printable
from condorlog.read import Entry, list_inputs

if TYPE_CHECKING:
    from condorlog.diagnose import Diagnosis
    from condorlog.live.changes import Change

_DATED_ROTATION = re.compile(r"[.-]\d{8}(?:T\d{6})?(?:\.\w+)?$")
_OLDEST_ROTATION = 24 * 3600  # seconds


@dataclass
class Watch:
    paths: Sequence[str]
    analyse: "Callable[[list[Entry]], Diagnosis]"
    report: "Callable[[Change], None]"
    level: Severity = Severity.warning
    state_file: Path | None = None
    _state: State | None = None

    def look(self) -> State:
        """Reports before it saves: if it is killed in between, a change is repeated and not lost."""
        if self.state_file is None:
            self._state = self._after(self._state or State(format=states.FORMAT))
            return self._state
        with states.locked(self.state_file):
            before = states.load(self.state_file)
            if (after := self._after(before)) is not before:
                states.save(after, self.state_file)
        return after

    def _after(self, before: State) -> State:
        now, entries = time.time(), self._entries()
        is_unchanged = (files := _digest(entries)) == before.files
        if is_unchanged and abs(now - (before.unsettled_at or now)) < SETTLING:
            return before
        from condorlog.live.changes import Comparison  # not before: this import takes most of a second

        fresh = {one.source.name for one in entries if abs(now - (one.source.modified or 0)) < SETTLING}
        fresh = set() if is_unchanged else fresh
        diagnosis = self.analyse(entries)
        is_whole = _inodes(entries) == _inodes(self._entries())
        comparison = Comparison(before, diagnosis, self.level, fresh)
        for change in comparison.changes(is_whole):
            self.report(change)
        unreadable = {file.name: file for file in diagnosis.pool.aligned.files if file.damaged and not file.logs}
        for name in unreadable.keys() - before.unreadable if is_whole else ():
            logging.getLogger("condorlog").warning("%s: %s.", printable(name), "; ".join(unreadable[name].notes))
        return replace(
            comparison.state(),
            files=files,
            unsettled_at=now if fresh or not is_whole else None,
            unreadable=list(unreadable) if is_whole else before.unreadable,
        )

    def _entries(self) -> list[Entry]:
        """A site may keep months of dated rotations, and reading them all at each look would have no bound."""
        oldest = time.time() - _OLDEST_ROTATION
        own = states.files_of(self.state_file.resolve()) if self.state_file else ()
        return [
            entry
            for entry in list_inputs(self.paths)
            if not (_DATED_ROTATION.search(entry.source.name) and (entry.source.modified or 0) < oldest)
            and Path(entry.source.name).resolve() not in own
        ]


def _inodes(entries: list[Entry]) -> dict[str, int]:
    return {entry.source.name: entry.inode for entry in entries}


def _digest(entries: list[Entry]) -> str:
    """Without the files' times, since a daemon touches its log every minute even if it writes nothing."""
    return xxhash.xxh3_64_hexdigest(repr([(one.source.name, one.size, one.inode) for one in entries]).encode())
