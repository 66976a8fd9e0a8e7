"""The page of `coverage`: how much of each file the rules know, and the commonest shapes that they do not."""

from collections import Counter
from typing import NamedTuple

from condorlog.basics.words import counted
from condorlog.diagnose import Pool, Quote
from condorlog.present.page import Page
from condorlog_parsers.unknown import masked


class Unknown(NamedTuple):
    shape: str
    n_messages: int
    daemon: str | None
    example: Quote


def unknown_shapes(pool: Pool, most: int) -> list[Unknown]:
    counts: Counter[tuple[str, str | None]] = Counter()
    examples: dict[tuple[str, str | None], Quote] = {}
    for log in pool.aligned.logs:
        for event in log.events({None}):
            key = masked(event.words), log.daemon
            counts[key] += 1
            if key not in examples:
                examples[key] = Quote(log.file, event.line, "", event)
    return [Unknown(shape, n, daemon, examples[shape, daemon]) for (shape, daemon), n in counts.most_common(most)]


def coverage_page(pool: Pool, most: int) -> Page:
    page, rows = Page(), []
    n_messages = n_known = 0
    for file in pool.aligned.files:
        logs = file.logs + file.event_logs
        total, known = sum(map(len, logs)), sum(log.n_recognised for log in logs)
        n_messages, n_known = n_messages + total, n_known + known
        daemons = ", ".join(dict.fromkeys(log.daemon or "?" for log in logs))
        notes = [*file.notes, *file.other_content, *(note for log in file.logs for note in log.notes)]
        rows.append(
            [
                _share(known, total),
                f"{total:,}" if total else "",
                daemons,
                file.name + (f"  ({'; '.join(notes)})" if notes else ""),
            ]
        )
    page.add(f"{_share(n_known, n_messages) or 'None'} of {counted(n_messages, 'message')} have a kind.", "bold")
    page.gap()
    page.table(["Known", "Messages", "Daemon", "File"], rows, indent=0)
    if unknown := unknown_shapes(pool, most):
        page.heading("Commonest unknown shapes")
        page.table(
            ["Count", "First at", "Shape"],
            [[f"{one.n_messages:,}", one.example.source, one.shape[:160] or "(empty)"] for one in unknown],
            indent=0,
        )
    return page


def _share(known: int, total: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{known * 1000 // total / 10:g}%" if total else ""
