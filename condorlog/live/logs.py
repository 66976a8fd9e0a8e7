"""Fetches one host's logs, each with its rotations, by the first route that works."""

from collections.abc import Iterable
from threading import Lock
from typing import NamedTuple

from condorlog.basics.times import SECOND, to_datetime
from condorlog.events.scan import scan
from condorlog.live.bundle import Bundle, Subject
from condorlog.live.directory import whole_zone
from condorlog.live.routes import Route, Wanted
from condorlog.live.texts import Tail
from condorlog.live.tools import NOT_READABLE, UNSAFE, Gap, is_safe
from condorlog.model.daemons import daemon_of
from condorlog.model.manifest import Outcome
from condorlog.read.pages import Text

_SAMPLE = 4096


class LogName(NamedTuple):
    daemon: str
    slot: str | None = None

    @property
    def suffix(self) -> str:
        return f".{self.slot}" if self.slot else ""

    def __str__(self) -> str:
        return daemon_of(self.daemon).log + self.suffix


def too_large(limit: int) -> Gap:
    return Gap(Outcome.LEFT_OUT, f"only the newest {limit / 2**20:.3g} MB were kept; --max-size keeps more")


class HostLogs:
    """A route that is shut is not tried again, so a host that is down costs one timeout."""

    def __init__(self, name: str, routes: list[Route], bundle: Bundle, limit: int) -> None:
        self._name, self._routes, self._bundle, self._limit = name, routes, bundle, limit
        self._shut: dict[Route, Gap] = {}
        self._tried: set[tuple[LogName, str]] = set()
        self._lock = Lock()
        self.zone: int | None = None
        """Seconds east of UTC, if a file of this host showed it."""

    def fetch(self, logs: Iterable[LogName], since: int | None) -> None:
        """`since` is the host's local time from which lines are wanted."""
        with self._lock:
            for log in (log for log in logs if (log, "") not in self._tried):
                try:
                    self._fetch(log, since)
                except Gap as gap:
                    self._bundle.lack(Subject(self._name, str(log), log.daemon), gap)

    def _fetch(self, log: LogName, since: int | None) -> None:
        """Raises `Gap` for whatever of it is missing."""
        tail = self._take(log, "", self._limit)
        room = self._limit
        while not (tail.gap or tail.is_cut) and (began := _continued_at(tail.text)) is not None:
            if (room := room - len(tail.text)) <= 0:
                raise too_large(self._limit)
            # There is no listing. But a rotation is `.old`, or is named by the time at which the next file begins.
            endings = ".old", f".{to_datetime(began):%Y%m%dT%H%M%S}"
            if (older := self._take_any(log, endings, room)) is None:
                if since is not None and since < began:
                    raise Gap(Outcome.ROTATED_AWAY, "the oldest lines that are left are newer than the job")
                return
            tail = older
        if tail.gap:
            raise Gap(tail.gap.outcome, f"it broke off, so its newest lines are missing ({tail.gap.detail})")
        if tail.is_cut:
            raise too_large(self._limit)

    def _take_any(self, log: LogName, endings: Iterable[str], limit: int) -> Tail | None:
        for ending in (ending for ending in endings if (log, ending) not in self._tried):
            try:
                return self._take(log, ending, limit)
            except Gap as gap:
                if gap.outcome is not Outcome.NOT_FOUND:
                    raise
        return None

    def _take(self, log: LogName, ending: str, limit: int) -> Tail:
        self._tried.add((log, ending))
        if not is_safe("suffix", log.suffix + ending):
            raise Gap(Outcome.LEFT_OUT, UNSAFE)
        tail, via = self._by_any_route(Wanted(log.daemon.upper(), log.suffix + ending, limit))
        self._bundle.add(Subject(self._name, f"{log}{ending}", log.daemon), f"{log}{ending}", tail, via)
        self.zone = _zone_of(tail) if self.zone is None else self.zone
        return tail

    def _by_any_route(self, wanted: Wanted) -> tuple[Tail, str]:
        """A text that broke off counts only if no later route gives a whole one."""
        found, gaps = None, []
        for route in self._routes:
            try:
                if route in self._shut:
                    raise self._shut[route]
                if not (found := route(wanted))[0].gap:
                    break
            except Gap as gap:
                if gap.outcome is Outcome.NOT_FOUND and not found:
                    raise
                gaps.append(gap)
                if gap.detail != NOT_READABLE:  # the other files may be readable
                    self._shut[route] = gap
        if found is None:
            raise Gap(gaps[0].outcome, "; ".join(dict.fromkeys(gap.detail for gap in gaps)))
        return found


def _continued_at(text: bytes) -> int | None:
    """The time of the line that says that this file goes on from an older one."""
    found = scan(Text.of(text[: text.rfind(b"\n", 0, _SAMPLE) + 1] or b"\n"))
    lines = zip(found.messages.shape_ids, found.messages.logged, strict=True)
    return next((int(time) for shape, time in lines if found.shapes[shape].kind == "log_continued"), None)


def _zone_of(tail: Tail) -> int | None:
    """The last line's stamp is local time, and the file's date is the same moment in UTC."""
    if tail.modified is None:
        return None
    found = scan(Text.of(b"\n" + tail.text[-_SAMPLE:].partition(b"\n")[2]))
    lead = int(found.messages.logged[-1]) / SECOND - tail.modified if len(found.messages.logged) else None
    return whole_zone(lead) if lead is not None and abs(lead) < 15 * 3600 and abs(lead - whole_zone(lead)) < 5 else None
