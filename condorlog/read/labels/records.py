"""Takes log lines out of JSON records. A sample shows which field holds the line, and which fields name its source."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from condorlog.read.labels.parts import Labelled, Part
from condorlog_parsers import records
from condorlog_parsers.margins import WIDEST, find_margin
from condorlog_parsers.patterns import COLOUR, SYSLOG_PROGRAM
from condorlog_parsers.records import Key, Record, records_in
from condorlog_parsers.spans import ZERO_DIGITS

_LARGEST_DOCUMENT = 16 << 20  # one that is not a record to a line has to be held whole
_SAMPLED = 1000

_Numbered = tuple[int, Record | bytes]
"""A record, or a line that is none, with its line's number from 0."""


def by_record(part: Part) -> Iterator[Labelled] | None:
    lines = part.sample()
    if b'{"' not in lines and not lines.lstrip().startswith((b"{", b"[")):
        return None
    document = _document(part)
    seen = [one for _, one in document or _on_lines(lines.splitlines()) if isinstance(one, dict)]
    seen = seen[:: len(seen) // _SAMPLED + 1]
    if (message := _message_key(seen)) is None:
        return None
    seen = [record for record in seen if message in record]
    return _Unwrapper(seen, message).labelled(document or _on_lines(part.lines()))


def _parsed(text: bytes) -> list[Record]:
    with suppress(ValueError, RecursionError):
        return list(records_in(json.loads(text)))
    return []


def _on_lines(lines: Iterable[bytes]) -> Iterator[_Numbered]:
    for number, line in enumerate(lines):
        found = _parsed(line.strip(b" \t\n,\x1e")) if b"{" in line[:10] else []
        yield from ((number, one) for one in found) if found else [(number, line)]


def _document(part: Part) -> list[_Numbered]:
    """The records of JSON that was printed over many lines, each numbered by where its longest value stands."""
    if len(part.text) > _LARGEST_DOCUMENT or part.text[:100].split(b"\n")[0].strip() not in (b"{", b"[", b"[{"):
        return []
    text, found = bytes(part.text).decode(), list[Record]()
    with suppress(ValueError, RecursionError):
        end = 0
        while (start := min((at for mark in "{[" if (at := text.find(mark, end, end + 100)) >= 0), default=-1)) >= 0:
            value, end = json.JSONDecoder().raw_decode(text, start)
            found += records_in(value)
    numbered: list[_Numbered] = []
    at = number = 0
    for record in found:
        opening = next((value[:17] for value in record.values() if " " in value and _is_htcondors(value)), None)
        if opening and (place := text.find(f'"{opening}', at + 1, at + 100_000)) >= 0:
            at, number = place, number + text.count("\n", at, place)
        numbered.append((number, record))
    return numbered


def _is_htcondors(value: str) -> bool:
    return find_margin(_clean(value[:WIDEST]).translate(ZERO_DIGITS).decode("latin-1").partition("\n")[0]) is not None


def _clean(value: str) -> bytes:
    text = value.encode(errors="replace").replace(b"\r\n", b"\n").replace(b"\r", b" ").replace(b"\0", b"")
    return COLOUR.sub(b"", text) if b"\x1b" in text else text


def _message_key(seen: list[Record]) -> Key | None:
    """The field in which HTCondor's text most often begins, or the usual one if a record names one of its daemons."""
    votes = Counter(
        key
        for record in seen
        for key, value in record.items()
        if records.may_hold_line(record, key)
        and " " in value
        and (_is_htcondors(value) or (records.MESSAGE_KEY.fullmatch(key[-1]) and _names_a_daemon(record.values())))
    )
    return max(votes, key=lambda key: (votes[key], bool(records.MESSAGE_KEY.fullmatch(key[-1]))), default=None)


def _names_a_daemon(values: Iterable[str]) -> bool:
    return any(map(SYSLOG_PROGRAM.fullmatch, values))


class _Unwrapper:
    def __init__(self, seen: list[Record], message: Key) -> None:
        self._message = message
        self._names = _source_keys(seen, message)
        self._keeps_line_ends = 2 * sum(record[message].endswith("\n") for record in seen) > len(seen)
        """Then a line without one is a piece of a long line, as in Docker's files."""
        self._stamped: set[bytes] = set()

    def labelled(self, numbered: Iterable[_Numbered]) -> Iterator[Labelled]:
        for number, record in numbered:
            if isinstance(record, bytes):
                yield b"", number, record
            elif (message := record.get(self._message)) is not None:
                names = [record[key] for key in self._names if key in record]
                label = _clean(" ".join(" ".join(names).split()))
                text = _clean(self._header(label, names, record) + message)
                is_whole = text.endswith(b"\n") or (self._keeps_line_ends and text)
                for line in (text if is_whole else text + b"\n").splitlines(keepends=True):
                    yield label, number, line

    def _header(self, label: bytes, names: list[str], record: Record) -> str:
        if label not in self._stamped and _is_htcondors(record[self._message]):
            self._stamped.add(label)
        return (label not in self._stamped and _names_a_daemon(names) and records.header_for(record)) or ""


def _source_keys(seen: list[Record], message: Key) -> list[Key]:
    """Those that are named so, and any other that divides the sample further, into a few sources."""
    values = {key: value for record in seen for key, value in record.items() if key != message}
    chosen = [
        key
        for name in records.SOURCE_KEYS
        for key in values
        if (name.fullmatch(key[-1]) or name.fullmatch("_".join(key[-2:]))) and records.is_name(values[key])
    ]

    def n_sources(keys: list[Key]) -> int:
        return len({tuple(map(record.get, keys)) for record in seen})

    for key, value in values.items():
        is_a_candidate = records.may_name_source(key, value) and all(key in record for record in seen)
        if is_a_candidate and n_sources(chosen) < n_sources([*chosen, key]) <= max(len(seen) // 5, 2):
            chosen.append(key)
    return chosen
