"""Makes pools for tests: from the recordings, or from a few written lines."""

import io
import re
import tarfile
import textwrap
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

import pandas as pd

import condorlog
from condorlog.model.schema import TABLES
from condorlog.read import Meter, list_inputs, read_sources

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_logs"
CASES = sorted(path.parent.name for path in (ROOT / "tests/cases").glob("*/case.json"))
STAMP = re.compile(rb"^\d\d/\d\d/\d\d \d\d:\d\d:\d\d", re.MULTILINE)
SHORTHAND = {
    "$AP": "<10.0.0.1:9618?alias=ap1.example.org&sock=schedd_1_a>",
    "$EP": "<10.0.0.2:9618?alias=ep1.example.org&sock=startd_1_a>",
    "$SLOT": "slot1@ep1.example.org",
}
SHORTHAND["$MATCH"] = f"{SHORTHAND['$SLOT']} {SHORTHAND['$EP']} for alice"


def path_of(name):
    sample = SAMPLES / f"{name}.tar.xz"
    return sample if sample.exists() else ROOT / "tests/cases" / name / "logs.tar.xz"


@cache
def recorded(name):
    return condorlog.load(path_of(name))


def files_of(name, pattern=r"/(Sched|Shadow|Start|Starter|Negotiator|Match|Master)Log"):
    with tarfile.open(path_of(name)) as tar:
        return {one.name: tar.extractfile(one).read() for one in tar if one.isfile() and re.search(pattern, one.name)}


def load(files, **options):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(data), 1_800_000_000
            tar.addfile(member, io.BytesIO(data))
    packed.seek(0)
    return condorlog.load(packed, **options)


def sources_of(inputs, limits=True, progress=None):
    """Lazy but for the listing, and with plain bytes for text."""
    entries = list_inputs(inputs)
    meter = Meter(sum(entry.size for entry in entries), limits=limits, progress=progress)
    return (replace(source, text=bytes(source.text)) for source in read_sources(entries, meter))


def log(lines):
    """Each line begins with the seconds after 10:00 on 7 March 2026, or with a space if it has no stamp."""
    text = textwrap.dedent(lines).strip("\n")
    for short, full in SHORTHAND.items():
        text = text.replace(short, full)

    def stamp(seconds):
        return f"{datetime(2026, 3, 7, 10) + timedelta(seconds=int(seconds[0])):%m/%d/%y %H:%M:%S}"

    return re.sub(r"(?m)^ ", "", re.sub(r"(?m)^\d+", stamp, text)) + "\n"


def written(**logs):
    return load({name: log(lines) for name, lines in logs.items()})


def restamped(content, move=lambda time: time, form="%m/%d/%y %H:%M:%S"):
    def rewrite(stamp):
        return move(datetime.strptime(stamp[0].decode(), "%m/%d/%y %H:%M:%S")).strftime(form).encode()

    return STAMP.sub(rewrite, content)


def rows(frame, *columns):
    chosen = frame[list(columns)].astype(object)
    return list(chosen.where(chosen.notna(), None).itertuples(index=False, name=None))


def verdicts(logs):
    return rows(logs.jobs, "schedd", "job_id", "cause", "confidence", "n_attempts")


def unpacked_to(folder, name):
    with tarfile.open(path_of(name)) as tar:
        tar.extractall(folder, filter="data")
    return folder


def assert_same_tables(ours, theirs):
    for name in TABLES:
        pd.testing.assert_frame_equal(getattr(ours, name), getattr(theirs, name))
    assert (repr(ours), ours.warnings) == (repr(theirs), theirs.warnings)


def tries(pattern, first=0):
    """A SchedLog with one try on ep1 a minute: `.` runs its job, and `x` cannot reach the machine."""
    ran = """\
{at} Started shadow for job {job} on $MATCH, (shadow pid = {pid})
{end} Shadow pid {pid} for job {job} reports job exit reason 100.
{end} Match record ($MATCH, {job}) deleted
"""
    failed = """\
{at} Failed to send REQUEST_CLAIM to startd $MATCH: SECMAN:2003:TCP connection to startd $MATCH failed.
{at} Match record ($MATCH, {job}) deleted
"""
    text, job = "", first + 1
    for minute, how in enumerate(pattern, first):
        text += (ran if how == "." else failed).format(
            at=60 * minute, end=60 * minute + 30, job=f"{job}.0", pid=minute + 9
        )
        job += how == "."
    return log(text)
