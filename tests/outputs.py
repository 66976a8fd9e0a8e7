"""Saves what every command gives for every recording, so that `diff -r` can hold a restructuring to it.

Usage: outputs.py OUT FOLDER...

Each FOLDER is searched for cases (folders with a case.json) and for archives of logs.
"""

import contextlib
import hashlib
import io
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from unittest import mock

import condorlog
from condorlog import pipeline
from condorlog.cli import app

TABLES = ("attempts", "jobs", "findings", "machines", "cycles", "files", "kinds", "links", "users", "time_spent")
MOST_STORIES = 12


def recordings(folder):
    cases = {path.parent for path in folder.rglob("case.json")}
    yield from ((case, sorted(path.name for path in case.iterdir() if path.name != "case.json")) for case in cases)
    yield from ((path.parent, [path.name]) for path in folder.rglob("*.tar.xz") if path.parent not in cases)


def run(*words):
    with contextlib.redirect_stdout(io.StringIO()) as said, contextlib.redirect_stderr(said):
        try:
            app(list(map(str, words)), standalone_mode=False)
        except condorlog.InputError as error:
            print(error)
    return said.getvalue()


def digest(text):
    return hashlib.sha256(text.encode(errors="replace")).hexdigest() + "\n"


def outputs(paths, scratch):
    try:
        diagnosis = pipeline.analyse(paths)
    except condorlog.InputError as error:
        yield "error", str(error)
        return
    logs = condorlog.Logs(diagnosis)
    jobs = logs.jobs.drop_duplicates(["schedd", "state", "cause", "confidence", "n_failed"])["job_id"].unique()
    stories = [("--job", job) for job in (*jobs[:MOST_STORIES], "1", "999.0")]
    stories += [("--machine", machine) for machine in logs.machines["machine"][:2]]
    with mock.patch.object(pipeline, "analyse", return_value=diagnosis):
        yield "diagnose", run("diagnose", *paths) + run("diagnose", "--all", *paths)
        yield "diagnose.json", run("diagnose", "--json", *paths)
        yield "explain", "\n".join(run("explain", *story, *paths) for story in stories)
        yield "explain.json", run("explain", "--json", *stories[0], *paths)
        yield "coverage", run("coverage", *paths)
        yield "timeline", digest(run("timeline", *paths))
        for table in TABLES:
            run("export", "--table", table, "-o", scratch / "table.csv", *paths)
            yield f"{table}.csv", (scratch / "table.csv").read_text()
        run("report", "-o", scratch / "report.html", *paths)
        yield "report", digest((scratch / "report.html").read_text())
    if len(logs.events) < 5000:  # it diagnoses its own bundle too, so it needs the real pipeline
        yield "redact", run("redact", "-o", scratch / "safe.tar.gz", *paths).replace(str(scratch), "")


def save(out, recording):
    folder, paths = recording
    os.chdir(folder)
    target = out / f"{folder.parent.name}-{folder.name}-{paths[0]}"
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in outputs(paths, Path(scratch)):
            (target / name).write_text(text, errors="backslashreplace")


if __name__ == "__main__":
    out, *folders = (Path(argument).resolve() for argument in sys.argv[1:])
    with ProcessPoolExecutor() as processes:
        list(processes.map(partial(save, out), [one for folder in folders for one in recordings(folder)]))
