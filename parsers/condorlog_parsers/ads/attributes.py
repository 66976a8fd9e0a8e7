"""Ads as `-long`, `-json` and `-xml` print them.

Each attribute is read by itself, so a part of an ad, a cut file or a paste amid prose gives what it holds.
"""

import html
import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from condorlog_parsers.ads.ad import Ad, quoted
from condorlog_parsers.analyze_text import Cursor, Stated, is_prose, lines_of, numbered_matches

_Attribute = tuple[str, Stated] | None
"""None stands between two ads."""

_CUES = ("ClusterId", "JobStatus", "Reason", "Requirements", "NumShadowStarts")
_LONGEST_WRAPPED = 256 << 10  # more than this was not sent by mail
_LONGEST_VALUE = 20_000
_JSON_PART = re.compile(r'"(\w++)" ?: ?|[{}]')
_JSON_EXPRESSION = re.compile(r"/Expr\((.*)\)/", re.DOTALL)
_JSON = json.JSONDecoder(strict=False)
_XML_PART = re.compile(r"""<a n=["'](\w++)["']>|</a>|</?c>""")
_XML_VALUE = re.compile(r'<([sire])>(.*?)</\1>|<b v="([tf])\w*" ?/>|<(un|er) ?/>|(</?l>)|<c>.*</c>', re.DOTALL)
_XML_WORDS = {"t": "true", "f": "false", "un": "undefined", "er": "error"}


def listed_ads(text: str) -> Iterator[Ad]:
    if not any(cue in text for cue in _CUES):
        return
    if " = " in text:
        yield from parse_ads(text)
    if any(f'{cue}":' in text for cue in _CUES):
        yield from _ads(_json(text))
    if "<a n=" in text:
        yield from _ads(_xml(text))


def parse_ads(text: str) -> list[Ad]:
    """The long form. A blank line or prose ends an ad. Lines count from 1."""
    return list(_ads(_wrapped(text) if len(text) <= _LONGEST_WRAPPED else _unwrapped(text, r"\w++")))


def history_ads(text: str, names: Iterable[str]) -> Iterator[Ad]:
    """The ads of a history file, with only these attributes."""
    # Grouped by their first letters, so that each line is compared with few of them.
    groups = groupby(sorted(names), key=lambda name: name[0])
    pattern = "|".join(f"{letter}(?:{'|'.join(name[1:] for name in group)})" for letter, group in groups)
    return _ads(_unwrapped(text, pattern))


def is_cut_short(text: str) -> bool:
    """Whether the text ends within an ad in JSON or XML."""
    return text.rfind("\n{\n") > text.rfind("\n}") or text.rfind("\n<c>\n") > text.rfind("\n</c>")


def _ads(attributes: Iterable[_Attribute]) -> Iterator[Ad]:
    """grep leaves nothing between two ads, so a name that comes again begins the next."""
    ad: Ad = {}
    for attribute in attributes:
        if ad and (attribute is None or attribute[0] in ad):
            yield ad
            ad = {}
        if attribute:
            ad[attribute[0]] = attribute[1]
    if ad:
        yield ad


def _wrapped(text: str) -> Iterator[_Attribute]:
    """What is left over of a wrapped value, or stands for lines that were left out, does not end an ad."""
    cursor = Cursor(lines_of(text))
    spacing = 2 if 5 < text.count("\n\n") > 0.45 * text.count("\n") else 1
    while cursor:
        before = cursor.last
        attribute = cursor.take_attribute()
        line = attribute[1].line if attribute else cursor.take().number
        if line > before.number + spacing or (not attribute and _ends_ad(cursor.last.text)):
            yield None
        if attribute:
            name, (value, _) = attribute
            yield name, Stated(value.removesuffix(";"), line)  # as the Python bindings end a line


def _ends_ad(line: str) -> bool:
    return line.startswith(("***", "]")) or is_prose(line)


def _unwrapped(text: str, names: str) -> Iterator[_Attribute]:
    lines = re.compile(rf"\n(?:[ \t]*+({names}) = (.*+)|\*\*\*|(?=\n))")
    for line, found in numbered_matches(lines, f"\n{text}"):
        yield (found[1], Stated(found[2].rstrip(" ;"), line)) if found[1] else None


def _json(text: str) -> Iterator[_Attribute]:
    done = 0
    for line, found in numbered_matches(_JSON_PART, text):
        if found.start() < done:
            continue
        if not found[1]:
            yield None
            continue
        try:
            value, length = _JSON.raw_decode(text[found.end() : found.end() + _LONGEST_VALUE])
            written = _from_json(value)
        except (ValueError, RecursionError):
            continue
        done = found.end() + length
        yield found[1], Stated(_one_line(written), line)


def _from_json(value: Any) -> str:
    match value:
        case str():
            expression = _JSON_EXPRESSION.fullmatch(value)
            return expression[1] if expression else quoted(value)
        case list():
            return "{ " + ",".join(map(_from_json, value)) + " }"
        case dict():
            return "[ " + "; ".join(f"{name} = {_from_json(inner)}" for name, inner in value.items()) + " ]"
    return "undefined" if value is None else json.dumps(value)


def _xml(text: str) -> Iterator[_Attribute]:
    opened: list[tuple[int, re.Match[str]]] = []
    for line, found in numbered_matches(_XML_PART, text):
        if found[1]:
            is_nested = opened and text[max(found.start() - 200, 0) : found.start()].rstrip().endswith(("<c>", "</a>"))
            opened = [*opened[:8], (line, found)] if is_nested else [(line, found)]
        elif not opened:
            yield None
        elif found[0] == "</a>":
            line, start = opened.pop()
            if not opened and found.start() - start.end() <= _LONGEST_VALUE:
                yield start[1], Stated(_one_line(_from_xml(text[start.end() : found.start()])), line)


def _from_xml(element: str) -> str:
    """An ad within an ad is left undefined."""
    items = []
    for kind, content, truth, word, bracket in _XML_VALUE.findall(element):
        if kind:
            items.append(quoted(html.unescape(content)) if kind == "s" else html.unescape(content))
        elif not bracket:
            items.append(_XML_WORDS[truth or word or "un"])
    return "{ " + ",".join(items) + " }" if element.lstrip().startswith("<l") else "".join(items[:1]) or "undefined"


def _one_line(value: str) -> str:
    """JSON can also spell half a character, which could not be printed."""
    return value if value.isprintable() else " ".join(value.encode(errors="replace").decode().split())
