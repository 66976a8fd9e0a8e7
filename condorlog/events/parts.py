"""Leaves out what only the other inputs show to be of no use, and says so."""

from collections import defaultdict

from condorlog.basics.words import listed
from condorlog.events.files import File


def without_other_programs(files: list[File]) -> list[File]:
    """The sources that hold nothing of HTCondor's are named in a note on their file."""
    by_name: defaultdict[str, list[File]] = defaultdict(list)
    for file in files:
        by_name[file.name].append(file)
    others: set[File] = set()
    for parts in (parts for parts in by_name.values() if any(part.label for part in parts)):
        kept = [part for part in parts if part.logs or part.is_understood] or parts[:1]
        left = [part for part in parts if part not in kept]
        for part in left:
            kept[0].notes += [note for note in part.notes if not note.startswith("skipped")]
            kept[0].damaged |= part.damaged
        if left and kept[0].is_understood:
            labels = listed(part.label or "those with another label or none" for part in left)
            kept[0].notes.append(f"lines left out, as not understood: {labels}")
        others.update(left)
        for part in kept:
            part.notes += [f"the lines labelled {part.label}"] * bool(part.label)
    return [file for file in files if file not in others]


def drop_undated(files: list[File]) -> None:
    """Messages without stamps cannot be put in order with anything else, so they count only by themselves."""
    timed = [log for file in files for log in (*file.logs, *file.event_logs) if not log.is_undated]
    for file in files:
        if timed and file.event_logs and file.event_logs[0].is_undated:
            file.job_events, file.event_logs = [], []
            file.notes.append("its job events were skipped: they have no date and time")
    undated = {file: file.logs for file in files if file.logs and file.logs[0].is_undated}
    for file in undated:
        file.logs = []
    has_others = any(file.is_understood for file in files)
    for file, logs in undated.items():
        if not has_others:
            file.logs = logs
        elif not file.is_understood:
            file.notes.append("skipped: its messages have no date and time; paste them whole, or by themselves")
