"""A recording gives the same verdicts in whatever form its lines come."""

import io
import re
from datetime import timedelta
from functools import cache

import pytest

from condorlog.pipeline import analyse
from condorlog.read.paste.plain import SAMPLED_ABOVE
from condorlog.redact import redact
from condorlog.tables.selection import Selection
from forms import MIXED, SINGLE, lines_of, logs_of, wrapped
from pools import load, log, restamped, rows, verdicts

each_form = pytest.mark.parametrize("form", [*MIXED, *SINGLE])
KEY = "fb58" * 16


def outcome(logs):
    return sorted(verdicts(logs)), rows(logs.findings, "cause", "reason", "severity", "machine")


@cache
def clean(name):
    return outcome(load(logs_of(name)))


@each_form
@pytest.mark.parametrize(("name", "seed"), [("claim_refused", 1), ("starter_killed", 2), ("token_expired", 3)])
def test_small(name, seed, form):
    assert outcome(load(wrapped(logs_of(name), form, seed))) == clean(name)


@cache
def large():
    """The same story, with many routine lines in each main log."""
    files = logs_of("claim_refused")
    for path, text in files.items():
        if re.search("(Sched|Start|Negotiator)Log", path):
            files[path] += (text.splitlines()[-1][:17] + b" Getting monitoring info for pid 14\n") * 5200
            assert len(files[path]) > SAMPLED_ABOVE
    return files, outcome(load(files))


@each_form
def test_large(form):
    files, wanted = large()
    assert outcome(load(wrapped(files, form))) == wanted


@each_form
def test_quotes_have_the_line_numbers_of_the_file_as_given(form):
    files = wrapped(logs_of("claim_refused"), form)
    lines = {name: text.split("\n") for name, text in files.items()}
    for file, line, message in rows(load(files).events, "file", "line", "message"):
        assert re.match(r"[\w ]{0,20}", message)[0] in lines[file.partition("/")[2]][line - 1]


@each_form
def test_no_secret_remains(form):
    claim = f'<10.0.0.2:9619>#1700000000#42#[Encryption="YES";]{KEY}'
    text = log(f'0 slot1: Received match {claim}\n1 The ad:\n ClaimId = "{claim}"\n2 Tables are consistent').encode()
    logs = load(wrapped({"ep1/StartLog": text, "ep2/StartLog": text.replace(b"0.2:", b"0.3:")}, form))
    assert logs.events["message"].str.contains("#42#...", regex=False).sum() == 4
    assert "fb58" not in logs.events.to_csv() + logs.files.to_csv()


@pytest.mark.parametrize("job", [None, "2.0"])
@pytest.mark.parametrize("form", ["compose -t", "pdsh", "grep -H", "syslog", "Fluent Bit", "supervisord"])
def test_redact_keeps_the_verdicts_and_no_label(form, job):
    text = wrapped(logs_of("claim_refused"), form)["all.log"].replace("ep1", "plover").replace("ap1", "heron")
    redaction = redact(analyse([io.StringIO(text)]), Selection(job=job))
    assert not redaction.differences
    shared = load({"bundle.tgz": redaction.bundle.packed})
    assert ("2.0", "claim_refused") in rows(shared.jobs, "job_id", "cause")
    assert not re.search("plover|heron|node-7", shared.events.to_csv())


REFUSED = log("0 Request was NOT accepted for claim $MATCH 3.0\n0 Match record ($MATCH, 3.0) deleted")


@pytest.mark.parametrize(
    ("form", "names"),
    [
        ("{}: ", ["ap1", "ap2"]),
        ("{}: ", ["heron", "plover"]),
        ("{} | ", ["schedd-1", "schedd-2"]),
        ("{}/SchedLog:", ["east", "west"]),
    ],
)
@pytest.mark.parametrize("later", [0, 3600])
def test_two_schedds_that_only_their_labels_name_stay_apart(form, names, later):
    texts = REFUSED, restamped(REFUSED.encode(), lambda time: time + timedelta(seconds=later)).decode()
    text = "".join(re.sub("(?m)^(?=.)", form.format(name), own) for name, own in zip(names, texts, strict=True))
    assert rows(load({"all.txt": text}).jobs, "schedd", "job_id") == [(name, "3.0") for name in names]


def test_a_label_names_the_host_and_the_daemon_where_the_messages_do_not():
    logs = load({"ep1.txt": "ep7 condor_startd: " + log("0 Got SIGHUP.  Re-reading config files.")})
    assert rows(logs.files, "host", "daemon") == [("ep7", "startd")]


def test_other_programs_are_named_and_left_out():
    text = f"db-1     | 2026-03-07 10:00:00 UTC ready\n{re.sub('(?m)^(?=.)', 'submit-1 | ', REFUSED)}"
    [note] = load({"all.txt": text}).files["note"]
    assert "left out, as not understood: db-1" in note


def test_interleaved_event_logs_stay_whole_and_keep_their_schedds():
    entries = """\
000 (007.000.000) 2026-03-07 10:00:00 Job submitted from host: <10.0.0.{0}:9618?alias=ap{0}.example.org>
...
012 (007.000.000) 2026-03-07 10:00:01 Job was held.
\tvia condor_hold (by user user{0})
\tCode 1 Subcode 0
..."""
    logs = load({"all.txt": "".join(f"ap{n}: {line.format(n)}\n" for line in entries.split("\n") for n in (1, 2))})
    assert rows(logs.jobs, "schedd", "state") == [("ap1.example.org", "held"), ("ap2.example.org", "held")]
    assert "all.txt:6" in repr(logs.explain("7.0", schedd="ap2"))


def test_event_logs_without_a_submit_entry_are_told_apart_by_their_labels():
    entry = ["012 (007.000.000) 2026-03-07 10:00:01 Job was held.", "\tvia condor_hold (by user alice)", "..."]
    logs = load({"all.txt": "".join(f"{host}: {line}\n" for host in ("ap1", "ap2") for line in entry)})
    assert rows(logs.jobs, "schedd", "job_id") == [("ap1", "7.0"), ("ap2", "7.0")]


def test_two_machines_under_one_label_draw_a_warning():
    text = wrapped(logs_of("claim_refused"), "compose")["all.log"]
    assert not load({"all.log": text}).warnings
    [warning] = load({"all.log": re.sub(r"(?m)^ep\d-", "ep-", text)}).warnings
    assert all(words in warning for words in ("ep1.example.org", "ep2.example.org", "taken as one"))


@pytest.mark.parametrize("form", ["Loki", "syslog"])
def test_newest_line_first(form):
    lines = wrapped(logs_of("claim_refused"), form)["all.log"].splitlines(keepends=True)
    logs = load({"all.log": "".join(reversed(lines))})
    assert ("2.0", "claim_refused", "start_needs_collector") in rows(logs.jobs, "job_id", "cause", "reason")


@pytest.mark.parametrize("form", ["journal as JSON", "compose -t", "syslog"])
def test_a_few_lines_among_many_of_another_program(form):
    line = next(lines_of("ap1/SchedLog", REFUSED.encode()))
    other = (
        MIXED[form](line._replace(text="GET /index.html 200")).replace("condor_", "").replace("schedd", "httpd") + "\n"
    )
    logs = load({"all.log": other * 7000 + wrapped({"ap1/SchedLog": REFUSED.encode()}, form)["all.log"] + other * 9000})
    assert rows(logs.events, "kind", "line") == [("claim_not_accepted", 7001), ("match_deleted", 7002)]


def test_a_record_that_is_cut_short_is_named_and_costs_no_other():
    text = wrapped(logs_of("claim_refused"), "journal as JSON")["all.log"]
    logs = load({"all.json": text + text[:150]})
    assert outcome(logs) == clean("claim_refused")
    assert "records that are cut short" in logs.files["note"].str.cat()
