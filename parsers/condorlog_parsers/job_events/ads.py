"""The XML and JSON forms of the job event log, in which each entry is a ClassAd.

Each is written out as the text form would have it, so that there is one reader of what entries mean.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

Ad = dict[str, Any]

MARK = "EventTypeNumber"
"""Every entry has this attribute."""

_JSON_START = re.compile(r"^[ \t\[,]*+(?=\{)", re.MULTILINE)
# No XML parser will do: the file has no root, ends wherever its writer is, and a paste has lost its escapes.
_XML_LINE = re.compile(
    r'^[ \t]*+(?:(?P<start><c>)|<a n="(?P<name>\w++)"><(?:b v="(?P<truth>[tf])"/>|[sirt]>(?P<value>.*)</[sirt]>)</a>)',
    re.MULTILINE,
)
_TRANSFERS = [
    f"{step} {way} files"
    for way in ("input", "output")
    for step in ("Entered queue to transfer", "Started transferring", "Finished transferring")
]
_CODES = "Code {HoldReasonCode} Subcode {HoldReasonSubCode}"
_ENDING = (
    "(1) Normal termination (return value {ReturnValue})",
    "(0) Abnormal termination (signal {TerminatedBySignal})",
)
_USAGE = (
    "Partitionable Resources : Usage Request",
    "Cpus : {Cpus}",
    "Disk (KB) : {DiskUsage} {RequestDisk}",
    "Memory (MB) : {MemoryUsage} {RequestMemory}",
)
_LINES = {
    0: ("Job submitted from host: {SubmitHost}", "{LogNotes}"),
    1: ("Job executing on host: {ExecuteHost}", "SlotName: {SlotName}", "Cpus = {Cpus}"),
    2: ("Job file not executable.",),
    4: ("Job was evicted.", "(0) {Requeued}", *_ENDING, "{Reason}", "Code {ReasonCode} Subcode {ReasonSubCode}", *_USAGE),
    5: ("Job terminated.", *_ENDING, *_USAGE),
    6: ("Image size of job updated: {Size}", "{MemoryUsage}  -  MemoryUsage of job (MB)"),
    7: ("Shadow exception!", "{Message}"),
    9: ("Job was aborted.", "{Reason}"),
    10: ("Job was suspended.",),
    11: ("Job was unsuspended.",),
    12: ("Job was held.", "{HoldReason}", _CODES),
    13: ("Job was released.", "{Reason}"),
    14: ("Node {Node} executing on host: {ExecuteHost}", "SlotName: {SlotName}"),
    15: ("Node {Node} terminated.", *_ENDING),
    16: ("POST Script terminated.", *_ENDING, "DAG Node: {DAGNodeName}"),
    21: ("{Gravity} from {Daemon} on {ExecuteHost}:", "{ErrorMsg}", _CODES),
    22: ("Job disconnected, attempting to reconnect", "{DisconnectReason}", "Trying to reconnect to {StartdName} {StartdAddr}"),
    23: ("Job reconnected to {StartdName}", "startd address: {StartdAddr}"),
    24: ("Job reconnection failed", "{Reason}", "Can not reconnect to {StartdName}, rescheduling job"),
    26: ("Detected Down Grid Resource", "GridResource: {GridResource}"),
    27: ("Job submitted to grid resource", "GridResource: {GridResource}"),
    40: ("{Transfer}", "Transferring to host: {Host}"),
}  # fmt: skip
"""By event code. A line is left out if the ad lacks one of its attributes."""


def as_text_entries(text: str) -> Iterator[tuple[int, str]]:
    """Where each entry begins, and its text form. One that is cut short is left out."""
    for start, ad in sorted([*_json_ads(text), *_xml_ads(text)], key=lambda found: found[0]):
        with suppress(KeyError, ValueError):
            yield start, _as_text(ad)


def _json_ads(text: str) -> Iterator[tuple[int, Ad]]:
    decoder, starts = json.JSONDecoder(strict=False), [found.end() for found in _JSON_START.finditer(text)]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        with suppress(ValueError, RecursionError):
            yield start, decoder.raw_decode(text[start:end])[0]


def _xml_ads(text: str) -> list[tuple[int, Ad]]:
    ads: list[tuple[int, Ad]] = []
    for line in _XML_LINE.finditer(text):
        if line["start"]:
            ads.append((line.start(), {}))
        elif ads:  # a nested ad's attributes stand among the others, and none of those is read
            ads[-1][1].setdefault(line["name"], line["truth"] == "t" if line["truth"] else line["value"])
    return ads


def _as_text(ad: Ad) -> str:
    if isinstance(slot := ad.get("ExecuteProps"), dict):
        ad = slot | ad
    values = {name: " ".join(str(value).split()) for name, value in ad.items()}
    code = int(values[MARK])
    values["Gravity"] = "Message" if values.get("CriticalError") in ("0", "False") else "Error"
    if values.get("TerminatedAndRequeued") == "True":
        values["Requeued"] = "Job terminated and was requeued"
    if code == 40:
        values["Transfer"] = dict(enumerate(_TRANSFERS, 1))[int(values["Type"])]
    headline, *others = _LINES.get(code, ["{MyType}"])
    job = f"{int(values['Cluster']):03}.{int(values.get('Proc', -1)):03}.000"
    lines = [f"{code:03} ({job}) {values['EventTime']} {headline.format_map(values)}"]
    for line in others:
        with suppress(KeyError):
            lines.append(f"\t{line.format_map(values)}")
    return "\n".join(lines).encode(errors="replace").decode()  # JSON can spell half of a character
