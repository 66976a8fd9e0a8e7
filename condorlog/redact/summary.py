"""The page of `redact`: what was replaced, what was left out, and what stays."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from condorlog.basics.words import counted, listed
from condorlog.present.page import Page, Span
from condorlog.redact import Redaction
from condorlog.redact.evidence import Extent
from condorlog.redact.marks import Role
from condorlog_parsers.vocabulary import is_grammar

CHANGED = "warning: the bundle does not give the same verdicts as the logs."

_NOUNS = {
    Role.USER: ("user", "users"),
    Role.GROUP: ("group", "groups"),
    Role.HOST: ("host", "hosts"),
    Role.DOMAIN: ("domain label", "domain labels"),
    Role.ADDRESS: ("IP address", "IP addresses"),
    Role.HARDWARE: ("hardware address", "hardware addresses"),
    Role.SUBJECT: ("certificate subject or other identity", "certificate subjects and other identities"),
    Role.GLIDEIN: ("glidein", "glideins"),
    Role.DAEMON: ("daemon name", "daemon names"),
    Role.NODE: ("DAG node", "DAG nodes"),
    Role.FOLDER: ("folder", "folders"),
    Role.FILE: ("file name", "file names"),
    Role.REMARK: ("remark", "remarks"),
    Role.WORD: ("other word", "other words"),
}
_LEFT_OUT = {
    Extent.OWN_LINES: "The lines that the verdict does not need.",
    Extent.LINES_AROUND: "All but the job's lines and those around them, which the verdict needs too.",
    Extent.WHOLE_STRETCH: "Little but other hours: the verdict rests on other jobs' lines too.",
}
_LAST_OF_NAMES = Role.GROUP
_MOST_LISTED = 8
_MOST_SHAPES = 10


def summary(redaction: Redaction, output: Path, key: Path | None, keep_paths: bool) -> Page:
    bundle, page = redaction.bundle, Page()
    page.add(f"Wrote {output}: {counted(len(bundle.paths), 'file')}, {-(-len(bundle.packed) // 1000):,} kB.", "bold")
    page.gap()
    entries = bundle.key.roles_in(bundle.replaced)
    roles = Counter(entries.values())
    renamed = [counted(roles[role], *nouns) for role, nouns in _NOUNS.items() if roles[role]]
    n_secrets = sum(file.n_secrets for file in redaction.files if file.path in bundle.paths)
    n_private = sum(role is Role.PRIVATE for role, _ in bundle.replaced)
    private = f", and {counted(n_private, 'other value')}, such as arguments and environments" * bool(n_private)
    names = [old for old, role in entries.items() if role <= _LAST_OF_NAMES and old.isalpha()]
    rows = {
        "Verdicts": list(_verdicts(redaction)),
        "Renamed": [f"{listed(renamed, len(_NOUNS)) if renamed else 'No name in the text'}. The files have new names."],
        "Removed": [f"{counted(n_secrets, 'secret')}{private}."],
        "Left out": list(_left_out(redaction)),
        "Kept": list(_kept(sorted(filter(is_grammar, names)), keep_paths)),
        "Key": [f"{key}. Do not post it." if key else "Not saved. --key FILE saves the old name for each new one."],
    }
    for label, texts in rows.items():
        for number, text in enumerate(texts):
            page.add(text, lead=[Span(f"{'' if number else label:<10}", "bold")])
    if bundle.unknown:
        page.heading("What remains of the lines that no rule knows")
        commonest = bundle.unknown.most_common(_MOST_SHAPES)
        page.table(["Count", "Shape"], [[f"{n:,}", shape[:160] or "(empty)"] for shape, n in commonest], indent=0)
        if (n_more := len(bundle.unknown) - _MOST_SHAPES) > 0:
            page.add(f"... and {counted(n_more, 'more shape')}. `condorlog coverage --top N` on the bundle lists them.")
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
        if not (file.is_understood or file.manifest):
            reason = next((note for note in reversed(file.notes) if "no line end" not in note), "not understood")
            is_copy = "the same as" in reason or (file.logs and not any(map(len, file.logs)))
            reason = "all of it is also in another file" if is_copy else reason.removeprefix("skipped: ")
            by_reason[reason].append(file.name.rpartition("/")[2])
    for reason, names in by_reason.items():
        counts = (f"{name} ({n:,})" if n > 1 else name for name, n in Counter(names).items())
        yield f"{listed(counts, 3 * _MOST_LISTED)}: {reason}."
    if redaction.extent:
        yield _LEFT_OUT[redaction.extent]
    elif redaction.is_uncut:
        yield "No job: the verdict on this one rests on all the logs."
    elif any(file.prose or any(log.is_excerpt for log in file.logs) for file in redaction.files):
        yield "Whatever stood around HTCondor's own text."


def _kept(common_names: list[str], keep_paths: bool) -> Iterator[str]:
    yield "HTCondor's own words, numbers and times."
    if keep_paths:
        yield "Paths and the names of files and images, but for the users and hosts in them. Read them before you post."
    if common_names:
        yield f"Within sentences, these names that are HTCondor's words too: {listed(common_names, _MOST_LISTED)}."
