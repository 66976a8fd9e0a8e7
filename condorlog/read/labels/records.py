"""Takes log lines out of records in JSON, logfmt or CSV. A sample shows which fields hold the line and its source."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from condorlog.read.labels.parts import Labelled, Part
from condorlog_parsers import records
from condorlog_parsers.margins import WIDEST, find_margin
from condorlog_parsers.patterns import COLOUR, SYSLOG_PROGRAM
from condorlog_parsers.records import Key, Record, records_in
from condorlog_parsers.spans import ZERO_DIGITS

_LARGEST_DOCUMENT = 16 << 20  # one that is not a record to a line has to be held whole
_SAMPLED = 1000
_BROKEN = b"records that are cut short"

_Numbered = tuple[int, Record | bytes]
"""A record, or a line that is none, with its line's number from 0."""


def by_record(part: Part) -> Iterator[Labelled] | None:
    if _is_table(part):
        seen, numbered = list(islice(_rows(part), _SAMPLED)), _rows(part)
    elif seen := _document(part):
        numbered = iter(seen)
    else:
        seen, numbered = _sampled_lines(part), _on_lines(part.lines())
    found = [one for _, one in seen if isinstance(one, dict)]
    found = found[:: len(found) // _SAMPLED + 1]
    if (message := _message_key(found)) is None:
        return None
    return _Unwrapper([record for record in found if message in record], message).labelled(numbered)


def _on_lines(lines: Iterable[bytes]) -> Iterator[_Numbered]:
    for number, line in enumerate(lines):
        found = records.records_on(line.decode(errors="replace").rstrip())
        yield from ((number, one) for one in found) if found else [(number, line)]


def _sampled_lines(part: Part) -> list[_Numbered]:
    """A record that does not begin its line may be a user's text, unless most lines hold one."""
    text = part.sample()
    if text.startswith((b'{"', b'[{"')) or b'\n{"' in text:
        return list(_on_lines(text.splitlines()))
    if 2 * (text.count(b'{"') + text.count(b'="')) <= text.count(b"\n"):
        return []
    seen = list(_on_lines(text.splitlines()))
    return seen if 2 * sum(isinstance(one, bytes) for _, one in seen) < text.count(b"\n") else []


def _is_table(part: Part) -> bool:
    heading = part.text[:1000].decode(errors="replace").partition("\n")[0]
    return "," in heading and any(records.MESSAGE_KEY.fullmatch(name.strip('"@')) for name in heading.split(","))


def _rows(part: Part) -> Iterator[_Numbered]:
    reader = csv.reader(line.decode() for line in part.lines())
    names, number = [(name,) for name in next(reader)], 1
    try:
        for row in reader:
            yield number, dict(zip(names, row, strict=False))
            number = reader.line_num
    except csv.Error:  # a quote that is never closed; the rest is kept as it stands
        yield from islice(enumerate(part.lines()), number, None)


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
                is_broken = record.startswith(b'{"') and not record.rstrip().endswith(b"}")
                yield _BROKEN if is_broken else b"", number, record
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
    chosen = [records.MARGIN] * (records.MARGIN in values) + [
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
