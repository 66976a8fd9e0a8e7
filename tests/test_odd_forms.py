"""The same story, as people really hand it over."""

import re
from datetime import timedelta

import pytest

from pools import files_of, load, log, recorded, restamped, rows, verdicts, written


def test_a_denial_while_the_slot_waits_is_one_denial_and_no_timeout():
    logs = written(
        StartLog="""
        1 slot1: Received match <10.0.0.2:1045>#1267900000#12#...
        1 PERMISSION DENIED to unauthenticated user from host 10.0.0.1 for command 442 (REQUEST_CLAIM), access level DAEMON: reason: DAEMON authorization policy contains no matching ALLOW entry for this request
        121 slot1: State change: match timed out
        """
    )
    assert rows(logs.attempts, "cause", "confidence") == [("claim_denied", "certain")]


def test_a_shadow_in_syslog_keeps_its_job():
    text = """\
Mar  7 10:41:03 ap1 condor_shadow[23]: Initializing a VANILLA shadow for job 1.0
Mar  7 10:41:03 ap1 condor_shadow[23]: Request to run on slot1@ep1.example.org <10.0.0.2:9618> was ACCEPTED
Mar  7 10:41:06 ap1 condor_shadow[23]: Job 1.0 terminated: exited with status 0
"""
    assert rows(load({"messages": text}).attempts, "job_id", "cause") == [("1.0", "ok")]


@pytest.mark.parametrize(("answer", "code", "cause"), [("ACCEPTED", 100, "ok"), ("REFUSED", 108, "activation_refused")])
def test_the_standard_universes_shadow(answer, code, cause):
    logs = written(
        ShadowLog=f"""
        0 (12.0) (4711):Shadow: Request to run a job was {answer}
        9 (12.0) (4711):********** Shadow Exiting({code}) **********
        """
    )
    assert rows(logs.attempts, "job_id", "cause") == [("12.0", cause)]


@pytest.mark.parametrize(
    "match",
    [
        "slot1@w1.org <mailto:slot1@w1.org> <10.0.0.5:9618 <http://10.0.0.5:9618>> for bob",
        "slot1@w1.org<mailto:slot1@w1.org> <10.0.0.5:9618<http://10.0.0.5:9618>> for bob",
        "slot1@<hostname> <IP_OF_WORKER:9618> for <user>",
    ],
)
def test_addresses_that_mail_linked_or_people_masked(match):
    text = log(f"0 Request was NOT accepted for claim {match} 3.0\n0 Match record ({match}, 3.0) deleted")
    assert rows(load({"mail.txt": text}).attempts, "job_id", "cause") == [("3.0", "claim_refused")]


def test_a_few_lines_that_are_mostly_unknown_get_a_warning():
    logs = written(SchedLog="0 Negotiating for owner: alice@example.org\n1 Something new\n2 Something newer")
    assert "only 1 of 3 messages" in logs.warnings[0]


@pytest.mark.parametrize(
    ("label", "n_slots", "n_rejected", "last", "cause"),
    [
        ("XXXX.000", 8, 8, "0 are able to run your job", "no_match"),
        ("012.000", 0, 0, "0 are able to run your job", "no_machines"),
        ("012.000", 80, 70, "[snip]", "unknown"),
    ],
)
def test_analyses_that_are_masked_empty_or_cut(label, n_slots, n_rejected, last, cause):
    text = f"""\
{label}:  Run analysis summary ignoring user priority.  Of {n_slots} machines,
      {n_rejected} are rejected by your job's requirements
      0 reject your job because of their own requirements
      {last}
"""
    logs = load({"mail.txt": text})
    assert list(logs.findings.cause) == [cause]
    assert "held" not in str(logs)


def test_one_pasted_denial_of_a_startds_ad_is_a_finding():
    logs = written(
        mail="0 PERMISSION DENIED to unauthenticated@unmapped from host 10.0.0.5 for command 0 (UPDATE_STARTD_AD), access level ADVERTISE_STARTD: reason: no matching ALLOW entry"
    )
    assert list(logs.findings.cause) == ["collector_unreachable"]


@pytest.mark.parametrize("name", ["claim_refused", "starter_killed", "match_timed_out"])
@pytest.mark.parametrize("seconds", [-47, 437])
def test_a_wrong_clock_is_found_though_one_job_is_retried(name, seconds):
    files = files_of(name)
    moved = {
        path: restamped(text, lambda time: time + timedelta(seconds=seconds)) if re.search(r"\bap1/", path) else text
        for path, text in files.items()
    }
    assert moved != files
    assert verdicts(load(moved)) == verdicts(recorded(name))


@pytest.mark.parametrize("heading", ["", "==> {path} <==\n"])
def test_all_hosts_logs_in_one_file_blame_the_same_machine(heading):
    files = files_of("claim_refused", r"/(Sched|Start|Negotiator|Master)Log")
    whole = b"".join(heading.format(path=path).encode() + text for path, text in files.items())
    columns = ("cause", "machine", "severity")
    assert rows(load({"all.txt": whole}).findings, *columns) == rows(load(files).findings, *columns)
