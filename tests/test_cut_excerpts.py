"""An excerpt still gives what its messages mean when its stamps, job IDs or line ends were cut."""

import io
import re

import pytest

from condorlog.model.schema import TABLES
from condorlog.pipeline import analyse
from condorlog.redact import redact
from condorlog.tables.selection import Selection
from condorlog_parsers.catalog import RULES
from condorlog_parsers.lines import parse_line
from pools import files_of, load, log, rows

REFUSED = log("0 Request was NOT accepted for claim $MATCH 41.0\n9 Match record ($MATCH, 41.0) deleted")
STAMP = r"(?m)^\d\d/\d\d/\d\d (\d\d:\d\d:\d\d) "
UNDATED = re.sub(STAMP, "", REFUSED)


@pytest.mark.parametrize("left", ["", r"\1 ", "XX/XX/XX XX:XX:XX ", "... ", "> ", "# "])
def test_without_stamps(left):
    logs = load({"mail.txt": f"It says:\n\n{re.sub(STAMP, left, REFUSED)}\nWhy?\n"})
    assert rows(logs.jobs, "job_id", "cause") == [("41.0", "claim_refused")]
    assert logs.events["line"].tolist() == [3, 4]


@pytest.mark.parametrize("name", ["claim_refused", "starter_killed", "schedd_crash", "full_pool", "vacate_loop"])
def test_no_time_and_no_duration_is_invented(name, run, tmp_path):
    for path, text in files_of(name, r"/(Sched|Shadow|Start|Negotiator)Log$").items():
        (tmp_path / path.replace("/", "-")).write_text(re.sub(STAMP, "", text.decode()))
    logs = load({path.name: path.read_text() for path in tmp_path.iterdir()})
    assert len(logs.jobs)
    assert "No fault" not in str(logs)
    for table in TABLES:
        assert getattr(logs, table).select_dtypes(["datetime", "timedelta"]).isna().all(axis=None)
    job = logs.jobs["job_id"].iloc[-1]
    commands = ["diagnose"], ["diagnose", "--json"], ["explain", "--job", job], ["timeline"], ["report", "-o", "r.html"]
    said = "".join(run(*command, ".").out for command in commands) + (tmp_path / "r.html").read_text()
    assert not re.findall(r"\b(?:2200-|(?<![+\d])00:00:00|(?<![\d.])0 s\b|\d days).{0,30}", said)


def test_beside_dated_input_they_are_named_and_left_out():
    logs = load({"mail.txt": UNDATED, "SchedLog": log("0 Removing job 1.0")})
    assert "no date and time" in logs.files.set_index("file")["note"]["stream/mail.txt"]
    assert "41.0" not in logs.jobs["job_id"].tolist()


def test_redact_adds_no_stamp():
    redaction = redact(analyse([io.StringIO(UNDATED)]), Selection())
    events = load({"bundle.tgz": redaction.bundle.packed}).events
    assert (len(events), redaction.differences) == (2, [])
    assert events["time"].isna().all()
    assert not events["message"].str.contains("alice|ep1").any()


@pytest.mark.parametrize("mask", ["XXXX.0", "4xx.x", "<jobid>", "NNN.N"])
def test_a_masked_job_id_gives_the_failure_and_no_job(mask):
    logs = load({"mail.txt": REFUSED.replace("41.0", mask)})
    assert rows(logs.attempts, "job_id", "cause") == [(None, "claim_refused")]


def test_a_message_that_ends_in_dots_keeps_its_kind_and_the_fields_that_are_whole():
    line = log("0 Request was NOT accepted for claim $SLOT $EP ...").strip()
    parsed = parse_line(line)
    assert (parsed.rule.kind, set(parsed.fields)) == ("claim_not_accepted", {"slot", "startd_addr"})
    assert parse_line(log("0 (1.0) (23): Request to run on $SLOT $EP was ...").strip()).rule is None


def test_any_message_may_be_cut():
    lines = [
        f"0 {' '.join(words[:-n])} ..." for rule in RULES for n in (1, 3) if len(words := rule.example.split()) > 7
    ]
    logs = load(dict.fromkeys(["mail.txt"], "Here:\n" + log("\n".join(lines))))
    assert logs.events["kind"].notna().mean() > 0.5


def test_an_excerpt_of_an_unknown_daemon_that_cannot_reach_its_ccb_server():
    text = log(
        """
        0 attempt to connect to <10.0.0.9:9618> failed: No route to host (connect errno = 113).
        0 CCBListener: connection to CCB server cm.example.org failed; will try to reconnect in 60 seconds.
        """
    )
    assert rows(load({"mail.txt": f"I see:\n{text}"}).findings, "cause") == [("collector_unreachable",)]
    assert not len(load({"MasterLog": text + log("1 Got SIGHUP.  Re-reading config files.") * 60}).findings)
