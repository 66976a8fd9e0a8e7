"""The page of `redact`: what was replaced, what was left out, and what to read before posting."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from condorlog.basics.words import counted, listed
from condorlog.present.page import Page, Span
from condorlog.redact import Redaction
from condorlog.redact.marks import Role
from condorlog.redact.wording import is_wording

_NOUNS = {
    Role.USER: ("user", "users"),
    Role.GROUP: ("group", "groups"),
    Role.HOST: ("host", "hosts"),
    Role.DOMAIN: ("domain label", "domain labels"),
    Role.ADDRESS: ("IP address", "IP addresses"),
    Role.HARDWARE: ("hardware address", "hardware addresses"),
    Role.SUBJECT: ("certificate subject or other identity", "certificate subjects and other identities"),
    Role.DAEMON: ("daemon name", "daemon names"),
}
_MOST_LISTED = 8
_SELDOM_PERSONAL = ("/tmp/", "/var/", "/opt/")


def summary(redaction: Redaction, output: Path, key: Path | None) -> Page:
    bundle, page = redaction.bundle, Page()
    page.add(f"Wrote {output}: {counted(len(bundle.paths), 'file')}, {-(-len(bundle.packed) // 1000):,} kB.", "bold")
    page.gap()
    roles = Counter(entry.role for entry in bundle.entries)
    renamed = [counted(roles[role], *nouns) for role, nouns in _NOUNS.items() if roles[role]]
    n_secrets = roles[Role.SECRET] + sum(file.n_secrets for file in redaction.files if file.path in bundle.paths)
    rows = {
        "Verdicts": list(_verdicts(redaction)),
        "Renamed": [f"{listed(renamed, len(_NOUNS)) if renamed else 'No name in the text'}. The files have new names."],
        "Removed": [f"{counted(n_secrets, 'secret')}."],
        "Left out": list(_left_out(redaction)),
        "Key": [f"{key}. Do not post it." if key else "Not saved. --key FILE saves the old name for each new one."],
    }
    for label, texts in rows.items():
        for number, text in enumerate(texts):
            page.add(text, lead=[Span(f"{'' if number else label:<10}", "bold")])
    page.heading("Read it before you post it")
    for warning in _warnings(redaction):
        page.add(warning, lead=["  - "])
    return page


def _verdicts(redaction: Redaction) -> Iterator[str]:
    if not redaction.jobs:
        changed = listed(redaction.differences)
        yield f"Not the same as from the logs, for {changed}." if changed else "The same as from the logs."
        return
    for before, after in redaction.jobs[:_MOST_LISTED]:
        surer = f" ({before.confidence.name} from the whole logs)" if before.confidence != after.confidence else ""
        n_kept, n_all = len(after.attempt_ids), len(before.attempt_ids)
        kept = f", from {n_kept:,} of its {n_all:,} attempts" if n_kept < n_all else ""
        whose = f" of {after.schedd}" if after.schedd else ""
        yield f"Job {after.job_id}{whose}: {after.cause}, {after.confidence.name}{surer}{kept}."
    if len(redaction.jobs) > _MOST_LISTED:
        yield f"... and the same for {counted(len(redaction.jobs) - _MOST_LISTED, 'more job')}."


def _left_out(redaction: Redaction) -> Iterator[str]:
    by_reason: defaultdict[str, list[str]] = defaultdict(list)
    for file in redaction.files:
        if not file.is_understood:
            reason = next((note for note in reversed(file.notes) if "no line end" not in note), "not understood")
            is_copy = "the same as" in reason or (file.logs and not any(map(len, file.logs)))
            reason = "all of it is also in another file" if is_copy else reason.removeprefix("skipped: ")
            by_reason[reason].append(file.name.rpartition("/")[2])
    for reason, names in by_reason.items():
        counts = (f"{name} ({n:,})" if n > 1 else name for name, n in Counter(names).items())
        yield f"{listed(counts, 3 * _MOST_LISTED)}: {reason}."
    if redaction.jobs:
        yield "The lines that the verdict does not need."
    elif any(file.prose or any(log.is_excerpt for log in file.logs) for file in redaction.files):
        yield "Whatever stood around HTCondor's own text."


def _warnings(redaction: Redaction) -> Iterator[str]:
    remains = redaction.bundle.remains
    yield (
        "A name that never stands as a user, host or domain cannot be known, and stays: in paths, arguments, hold "
        "reasons, and the names of attributes and limits."
    )
    if remains.folders:
        folders = sorted(remains.folders, key=lambda folder: (folder.startswith(_SELDOM_PERSONAL), folder))
        yield f"Paths remain in {listed(folders, _MOST_LISTED)}."
    if remains.has_arguments:
        yield "It holds jobs' command lines or environments, which may have passwords of any form."
    if remains.n_unknown_wordings:
        yield (
            f"It holds {counted(remains.n_unknown_wordings, 'wording')} that condorlog does not know. "
            "`condorlog coverage` on the bundle lists the commonest."
        )
    words = {entry.old for entry in redaction.bundle.entries if entry.role in (Role.USER, Role.HOST, Role.GROUP)}
    if common := sorted(word for word in words if is_wording(word) and word.isalpha()):
        yield f"Renamed only where a name stands, being also HTCondor's own words: {listed(common, _MOST_LISTED)}."
