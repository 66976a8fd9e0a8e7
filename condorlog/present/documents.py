"""What the commands print for --json. Rows have the tables' column names, and NA is null."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import msgspec

from condorlog.diagnose import Diagnosis
from condorlog.diagnose.ordinary import NO_ROWS, Jobs
from condorlog.diagnose.outcome import verdict_line
from condorlog.present.caveats import caveats
from condorlog.present.coverage import unknown_shapes
from condorlog.present.explain import explanation
from condorlog.present.exports import exportable, records
from condorlog.present.facts import what_was_read
from condorlog.present.flow import flow_of
from condorlog.present.overview import secrets_in
from condorlog.tables.selection import Selection

Document = dict[str, Any]
"""A value that is an iterator gives the rows of one list, some at a time."""

_ROWS_AT_ONCE = 5000


def json_text(document: Document) -> Iterator[str]:
    """What `json.dumps(document, indent=2)` gives, piece by piece."""

    def indented(value: object) -> str:
        return msgspec.json.format(json.dumps(value), indent=2).replace("\n", "\n  ")

    for number, (key, value) in enumerate(document.items()):
        yield f'{"," if number else "{"}\n  "{key}": '
        if isinstance(value, Iterator):
            opening = "["
            for rows in value:
                yield opening + indented(rows).removeprefix("[").removesuffix("\n  ]")
                opening = ","
            yield "[]" if opening == "[" else "\n  ]"
        else:
            yield indented(value)
    yield "\n}\n"


def _tables(diagnosis: Diagnosis, selection: Selection, *names: str) -> Document:
    return {name: records(exportable(name, diagnosis, selection)) for name in names}


def diagnosis_document(diagnosis: Diagnosis, selection: Selection) -> Document:
    selected = selection.apply(diagnosis)
    return {
        "verdict": verdict_line(selected),
        "read": " ".join(what_was_read(diagnosis.pool)),
        "warnings": caveats(diagnosis.pool),
        "n_secrets": secrets_in(diagnosis.pool),
        "flow": flow_of(selected)._asdict(),
        **_tables(diagnosis, selection, "findings"),
        "jobs": _job_rows(selected),
        **_tables(diagnosis, selection, "machines"),
    }


def _job_rows(selected: Diagnosis) -> Iterator[list[Document]]:
    """A busy pool's jobs would double its memory, were their rows all made at once."""
    jobs = iter(selected.jobs)
    while some := list(islice(jobs, _ROWS_AT_ONCE)):
        part = replace(selected, jobs=Jobs(some, NO_ROWS, selected.pool.ordinary))
        yield records(exportable("jobs", part, Selection()))
        selected.pool.ordinary.forget()


def explanation_document(diagnosis: Diagnosis, selection: Selection) -> Document:
    text = str(explanation(diagnosis, selection))
    document = _tables(diagnosis, selection, "jobs", "findings", "attempts")
    for row, verdict in zip(document["attempts"], selection.apply(diagnosis).verdicts, strict=True):
        row["evidence"] = [
            f"{event.log.file}:{event.line}" for event in sorted(verdict.attempt.events, key=lambda event: event.time)
        ]
    return {"text": text} | document


def coverage_document(diagnosis: Diagnosis, most: int) -> Document:
    unknown = [
        {
            "shape": one.shape,
            "n_lines": one.n_messages,
            "daemon": one.daemon,
            "file": one.example.file,
            "line": one.example.line,
        }
        for one in unknown_shapes(diagnosis.pool, most)
    ]
    return _tables(diagnosis, Selection(), "files") | {"unknown": unknown}
