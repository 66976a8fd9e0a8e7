from datetime import datetime, timedelta

import pandas as pd
import pytest

import condorlog
from pools import files_of, load, log, recorded, restamped, rows, verdicts, written


def offsets(logs):
    main = logs.files[logs.files["daemon"].isin(["schedd", "startd"])]
    return {
        host.partition(".")[0]: None if offset is None else offset.total_seconds()
        for host, offset in rows(main, "host", "clock_offset")
    }


def moved(name, host, move):
    return {path: restamped(text, move) if path.startswith(host) else text for path, text in files_of(name).items()}


def test_each_hosts_time_zone_is_found():
    assert offsets(recorded("two_schedds_time_zones")) == {"ap1": -21600, "ap2": 3600, "ep1": 32400, "ep2": 19800}


def test_a_host_that_shares_no_event_gets_its_zone_from_a_claim_id():
    assert offsets(recorded("mixed_kill_firewall_zones"))["ep2"] == 20700


@pytest.mark.parametrize(("host", "seconds"), [("ep1", 97), ("ep1", -11), ("ap1", 40), ("ap1", -3 * 3600 - 20)])
def test_a_wrong_clock_is_measured_and_changes_no_verdict(host, seconds):
    logs = load(moved("claim_refused", host, lambda time: time + timedelta(seconds=seconds)))
    assert offsets(logs) == {"ap1": 0, "ep1": 0, "ep2": 0} | {host: seconds}
    assert verdicts(logs) == verdicts(recorded("claim_refused"))


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("host", ["ep1", "ap1", ""])
def test_daylight_saving_within_a_log_changes_no_verdict(host, step):
    change = datetime(2026, 12, 25, 10, 46, 15)

    def local(time):
        return time - change + datetime(2026, 10, 25, 2) + timedelta(hours=step * (time >= change))

    def steady(time):
        return time - change + datetime(2026, 10, 25, 2)

    logs = load(
        {path: restamped(text, local if path.startswith(host) else steady) for path, text in files_of("busy").items()}
    )
    assert [row[:3] + row[4:] for row in verdicts(logs)] == [row[:3] + row[4:] for row in verdicts(recorded("busy"))]


def test_a_given_offset_overrides_and_is_shown():
    logs = load(files_of("claim_refused"), offsets={"ep2": "+01:00"})
    assert offsets(logs)["ep2"] == 3600
    assert "ep2 +01:00" in " ".join(repr(logs).split())
    with pytest.raises(condorlog.InputError, match="ep9"):
        load(files_of("claim_refused"), offsets={"ep9": "+01:00"})


def test_retries_of_different_hours_are_not_slid_over_each_other():
    logs = written(
        SchedLog="\n".join(f"{60 * n} Request was NOT accepted for claim $MATCH 2.0" for n in range(4)),
        StartLog="\n".join(f"{2000 + 60 * n} slot1: State change: claiming protocol failed" for n in range(4)),
    )
    assert len(logs.attempts) == 8
    assert "do not overlap" in logs.warnings[0]


def test_the_year_turns_within_a_log():
    text = "12/31 23:59:59 slot1: Received match <10.0.0.2:41>#1230700000#5\n1/1 00:00:01 slot1: Request accepted.\n"
    logs = load({"StartLog": text})
    assert logs.events["time"].tolist() == [pd.Timestamp("2008-12-31 23:59:59"), pd.Timestamp("2009-01-01 00:00:01")]
    assert "2008 to 2009 was inferred" in " ".join(repr(logs).split())
    assert load({"StartLog": text}, year=2012).events["time"].dt.year.tolist() == [2011, 2012]


def test_a_yearless_log_takes_the_year_of_the_others():
    logs = load(
        {"SchedLog": log("0 Negotiating for owner: alice"), "StartLog": "03/07 10:00:00 slot1: Request accepted.\n"}
    )
    assert logs.events["time"].nunique() == 1


def cycles(start, seconds, refused_job=False):
    """Each daemon's lines for cycles at the given seconds after `start`."""
    negotiator = (
        "{0} ---------- Started Negotiation Cycle ----------\n{0}   Negotiating with alice@example.org at $AP\n"
    )
    schedd = "{0} Negotiating for owner: alice@example.org\n"
    if refused_job:
        negotiator += "{0}       Matched 2.0 alice@example.org $AP preempting none $EP $SLOT\n"
        schedd += "{0} Request was NOT accepted for claim $MATCH 2.0\n"
    return [log("".join(lines.format(start + second) for second in seconds)) for lines in (negotiator, schedd)]


@pytest.mark.parametrize("refused_job", [False, True])
@pytest.mark.parametrize("length", [10, 60])
@pytest.mark.parametrize("gap", [2, 6, 12, 15, 21, 30, 60, 171, 1440])
def test_periodic_events_give_no_offset_to_logs_that_do_not_overlap(gap, length, refused_job):
    _, schedd = cycles(0, range(0, 60 * length, 60), refused_job)
    negotiator, _ = cycles(60 * (length - 1 + gap), range(0, 600, 60), refused_job)
    assert offsets(load({"cm/NegotiatorLog": negotiator, "ap1.example.org/SchedLog": schedd})) == {"ap1": None}


def test_irregular_cycles_show_a_time_zone():
    seconds = [0, 23, 83, 114, 174, 221, 250, 310]
    files = {"cm/NegotiatorLog": cycles(0, seconds)[0], "ap1.example.org/SchedLog": cycles(7200, seconds)[1]}
    assert offsets(load(files)) == {"ap1": 7200}


def test_a_job_that_ran_once_shows_a_time_zone_amid_periodic_cycles():
    files = {
        path: cycles(start, range(0, 600, 60))[side] + cycles(start, [600], refused_job=True)[side]
        for side, (path, start) in enumerate([("cm/NegotiatorLog", 0), ("ap1.example.org/SchedLog", 7200)])
    }
    assert offsets(load(files)) == {"ap1": 7200}
