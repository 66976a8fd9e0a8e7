"""Sorts lines by their margins. A sample shows which forms of margin the text has, since one line can mislead."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from condorlog.read.labels.parts import Labelled, Part
from condorlog.read.paste import wording
from condorlog.read.paste.plain import SAMPLED_ABOVE
from condorlog_parsers import margins
from condorlog_parsers.header import parse_header
from condorlog_parsers.job_events import without_job_events
from condorlog_parsers.margins import Margin, fields_of, find_margin, form_of, keys_of
from condorlog_parsers.spans import ZERO_DIGITS

_SHAPE = 2 * margins.WIDEST
_REMEMBERED = 30_000
_MAIL_MARKS = ">|#/`.\"' "
_BARE_PRINTOUT = "\n"  # no form begins so
_LONGEST_MAIL = 16 << 10


class _Seen(NamedTuple):
    line: str
    margin: Margin


class _Cut(NamedTuple):
    """How to take the margin off all lines of one shape."""

    quote_marks: int
    label: list[slice]
    text_start: int
    is_piece: bool = False
    pid: slice | None = None
    stamp_end: int = 0


_UNLABELLED = _Cut(0, [], 0)


def by_margin(part: Part) -> Iterator[Labelled] | None:
    sample = part.sample()
    if not margins.MAY_HAVE_MARGIN.search(b"\n" + sample):
        return None
    is_large = len(part.text) > SAMPLED_ABOVE
    forms = _credible(_evidence(sample.decode("latin-1")), is_large)
    return _Sorter(forms, len(part.text)).labelled(part) if forms else None


def _evidence(sample: str) -> dict[str, list[_Seen]]:
    """For each form, the lines that speak for it."""
    lines = sample.split("\n")
    unquoted = without_job_events("\n".join(line.lstrip("> ") and line.removeprefix("> ") for line in lines))
    shapes = sample.encode("latin-1").translate(ZERO_DIGITS).decode("latin-1").split("\n")
    forms: defaultdict[str, list[_Seen]] = defaultdict(list)
    keys, previous, in_bare_log = set(), None, False
    for line, shape, following, kept in zip(lines, shapes, [*shapes[1:], ""], unquoted.split("\n"), strict=False):
        margin = find_margin(shape[:_SHAPE]) if kept else None
        if margin is None:
            in_bare_log = in_bare_log and bool(kept) and not wording.is_heading(line)
        elif not margin.is_stamped:
            if not margin.key:
                forms[_BARE_PRINTOUT].append(_Seen(line, margin))
            elif any(key == margin.key for key, _ in keys_of(following)):
                forms[margin.form].append(_Seen(line, margin))
        else:
            # Where a mail ran lines together, the end of one message stands before the stamp of the next.
            is_marked = not margin.form.endswith(("w", ".", ",", ")", "'", '"')) or margin.gap != " "
            is_alone = margin.key != previous if in_bare_log and margin.gap else not (is_marked or margin.key in keys)
            if not (margin.key and is_alone) and _is_a_message(shape[:_SHAPE], margin, is_marked):
                forms[margin.form].append(_Seen(line, margin))
            keys.add(margin.key)
            in_bare_log = in_bare_log and margin.key != previous if margin.key else margins.has_own_stamp(shape, margin)
        previous = margin and margin.key
    return forms


@lru_cache(maxsize=_REMEMBERED)
def _is_a_message(shape: str, margin: Margin, is_marked: bool) -> bool:
    return (is_marked and margins.has_own_stamp(shape, margin)) or margins.has_known_message(shape, margin)


def _credible(forms: dict[str, list[_Seen]], is_large: bool) -> dict[str, list[_Seen]]:
    """A form that only lengthens a commoner one is the start of a message that quotes a stamp."""

    def is_outweighed(form: str) -> bool:
        shorter = (other for other in forms if other != form and form.startswith(other or "T"))  # T is a time
        return any(len(forms[other]) >= len(forms[form]) for other in shorter)

    least = sum(map(len, forms.values())) / 10 if is_large else 0
    # In a mail, mere quote and comment marks are left to `split_paste`, which tells the excerpts apart by them.
    is_shifted = is_large and _nearly_all_have_a_margin(forms)
    return {
        form: seen
        for form, seen in forms.items()
        if len(seen) > least
        and not is_outweighed(form)
        and (seen[0].margin.key.strip(_MAIL_MARKS) or (is_shifted and seen[0].margin.end))
    }


def _nearly_all_have_a_margin(forms: dict[str, list[_Seen]]) -> bool:
    """HTCondor indents some lines itself, such as the attributes in a startd's analysis of a refused claim."""
    ends = [one.margin.end for seen in forms.values() for one in seen]
    return 10 * ends.count(0) < len(ends)


class _Sorter:
    def __init__(self, forms: dict[str, list[_Seen]], size: int) -> None:
        self._is_large = size > SAMPLED_ABOVE
        # Any wrapped line begins with a word or two, so in a mail such a form tells nothing.
        self._telling = {form for form in forms if form.strip("w ") or size > _LONGEST_MAIL}
        self._numbered = {form: _naming_numbers(seen) for form, seen in forms.items()}
        every = [one for seen in forms.values() for one in reversed(seen)]
        self._gaps = {margin.key: margin.gap for _, margin in every}
        """The keys of the sources met so far, by which their unstamped lines are known."""
        if indents := [line[: margin.end].rpartition(">")[2] for line, margin in every if not margin.key]:
            self._gaps[""] = min(indents, key=len)  # what is beyond it is HTCondor's own indentation
        self._cut = lru_cache(maxsize=_REMEMBERED)(self._find_cut)

    def labelled(self, part: Part) -> Iterator[Labelled]:
        label = b""
        for number, line in enumerate(part.lines()):
            cut = self._cut(line[:_SHAPE].translate(ZERO_DIGITS))
            if cut is None:
                yield label, number, line
                continue
            quote_marks, names, start, is_piece, pid, stamp_end = cut
            label = b" ".join([line[name] for name in names])
            text = b"%s (pid:%s)%s" % (line[start:stamp_end], line[pid], line[stamp_end:]) if pid else line[start:]
            yield label, number, line[:quote_marks] + (text[:-1] if is_piece else text)

    def _find_cut(self, zeroed: bytes) -> _Cut | None:
        """None for a line that goes with the one before it, such as the rest of one that a mail wrapped."""
        shape = zeroed.decode("latin-1").removesuffix("\n")
        margin, keys = find_margin(shape), list(keys_of(shape))
        known = [(key, end) for key, end in keys if key in self._gaps and _has_gap(shape, end, self._gaps[key])]
        is_placed = margin is not None and bool(margin.key or margin.is_stamped)
        if margin and is_placed and (margin.form in self._numbered or (self._is_large and margin.key and not known)):
            if margin.key not in self._gaps:
                self._gaps[margin.key] = margin.gap
                self._cut.cache_clear()
            if not known or margin.end >= known[-1][1]:
                gap = margin.gap if margin.is_stamped else self._gaps[margin.key]
                return self._cut_at(shape, margin.key, margin.end, gap)
        if known:
            return self._cut_at(shape, *known[-1], self._gaps[known[-1][0]])
        if "" in self._gaps:
            return self._cut_at(shape, "", shape.rfind(">", 0, margins.text_start(shape)) + 1, self._gaps[""])
        text = shape[margins.text_start(shape) :].strip()
        is_anothers = any(form_of(key) in self._telling and shape[end : end + 1] in " \t" for key, end in keys)
        return _UNLABELLED if margin or is_anothers or not text or wording.is_heading(text) else None

    def _cut_at(self, shape: str, key: str, end: int, gap: str) -> _Cut:
        names, numbers, pid = fields_of(shape[:end])
        label = [*names, *(numbers[at] for at in self._numbered.get(form_of(key), ()) if at < len(numbers))]
        start = end + (len(gap) if shape.startswith(gap, end) else shape[end : end + 1] in (" ", "\t"))
        header = parse_header(shape, start) if pid else None
        return _Cut(
            0 if self._is_large else shape.rfind(">", 0, margins.text_start(shape) + 1) + 1,
            label,
            start,
            margins.PIECE_OF_A_LINE.search(shape, 0, end) is not None,
            pid if header and not header.fields else None,
            len(shape[: header.end].rstrip()) if header else 0,
        )


def _has_gap(shape: str, end: int, gap: str) -> bool:
    return end == len(shape) or shape.startswith(gap[:1], end)


def _naming_numbers(seen: list[_Seen]) -> list[int]:
    """Which of a form's numbers name a source: a container's ID, or a task's rank, but no counter."""
    values: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for line, margin in seen:
        names, numbers, _ = fields_of(line[: margin.end])
        for at, number in enumerate(numbers):
            if not names or not line[number].isdigit():
                values[at][line[number]] += 1
    return [at for at, counts in values.items() if 3 * len(counts) <= len(seen)]
