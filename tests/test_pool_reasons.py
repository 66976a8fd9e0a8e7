"""Near misses and sequels of the reasons about slots, throttles, quotas and ceilings."""

import pytest

from condorlog.reasons import samples as s
from condorlog_parsers.samples import AP, EP, SLOT1, USER
from pools import load

HALT = "Halting negotiation: no slots available to match (preemption disabled,4 trimmed slots,pieLeft=0.000)"
CEILING = f"Negotiation with {USER} skipped because submitterCeiling remaining is 0"
NO_CLAIM_ID = f"{SLOT1} has no claim id"
REJECTED = f"Rejected 1.0 {USER} {AP}: no match found"
STATS = "TransferQueueManager stats: active up=1/1 down=0/100; waiting up={} down=0; wait time up=7s down=0s"
PARENT = "Group a with accept_surplus=false has total usage = 8 and config quota of 8 -- constraining allocation in subgroup a.b to {}"


def reasons(files):
    return sorted(load(files).findings["reason"].dropna())


def changed(sample, old, new):
    return {name: text.replace(old, new) for name, text in sample.items()}


@pytest.mark.parametrize(
    "files",
    [
        changed(s.cycles(HALT), "1 submitter", "0 submitter"),
        s.cycles("Group physics - BEGIN NEGOTIATION", HALT),
        s.cycles("Group physics - skipping, zero slots allocated"),
        s.cycles("physics 0 0 N N N 0 0 0 0", "Group physics - skipping, zero slots allocated"),
        s.startd("OfflineUniverses = {}"),
        s.startd('OfflineUniverses = {"Docker"}', "+60 OfflineUniverses = {}"),
        s.startd('"/usr/sbin/condor_starter.std -classad" did not produce any output, ignoring'),
        s.schedd("Pausing job factory 1 job.digest code=3"),
        s.schedd(*s.every_minute(STATS.format(0))),
    ],
)
def test_routine_lines_give_no_reason(files):
    assert reasons(files) == []


@pytest.mark.parametrize(
    ("last_words", "reason"),
    [
        ("stat() failed on execute path (/scratch), errno: 2 (No such file or directory)", "execute_dir_unusable"),
        (
            "ERROR: Can't allocate 5th slot of type 1\n\tRequesting: Cpus: 1\n\tAvailable:  Cpus: 0",
            "slots_exceed_machine",
        ),
        ("Error: computed MEMORY <= 0. detected_memory=4096, RESERVED_MEMORY=8192", "all_memory_reserved"),
    ],
)
def test_a_fatal_setting_is_the_reason_for_the_crash(last_words, reason):
    findings = load(s.startd(last_words, 'ERROR "Cannot go on" at line 99 in file util.cpp')).findings
    assert findings[["cause", "reason"]].values.tolist() == [["daemon_crashed", reason]]


def test_a_starter_that_prints_nothing_is_unusable():
    assert reasons(s.startd('"/usr/sbin/condor_starter -classad" did not produce any output, ignoring')) == [
        "starter_unusable"
    ]


def test_an_idle_shutdown_is_one_finding():
    exiting = "**** condor_startd (condor_STARTD) pid 15 EXITING WITH STATUS 0"
    files = s.startd("No resources have been claimed for 1200 seconds", exiting) | s.log(
        "MasterLog", "+900 Sent SIGHUP to SCHEDD (pid 14)"
    )
    assert reasons(files) == ["unclaimed_too_long"]


def test_the_load_lines_do_not_hide_the_transfer_queue():
    io_load = "+9 TransferQueueManager download 1m I/O load: 0 bytes/s  0.000 disk load  0.000 net load"
    assert reasons(s.shadow() | s.schedd("+9 " + STATS.format(3), io_load)) == ["upload_queue_full"]


def test_a_missing_claim_id_is_not_blamed_for_the_next_job():
    assert (
        reasons(s.cycles(NO_CLAIM_ID, f"Matched 2.0 {USER} {AP} preempting none {EP} slot2@ep1.example.org", REJECTED))
        == []
    )


def test_a_missing_claim_id_that_keeps_a_job_idle_is_one_warning():
    [finding] = load(s.cycles(NO_CLAIM_ID, REJECTED, times=4)).findings.itertuples()
    assert (finding.reason, finding.severity) == ("slot_has_no_claim_id", "warning")


@pytest.mark.parametrize(("limits", "setting"), [("lic.fluent", "lic"), ("db, a.b.c", "a.b"), ("matlab", None)])
def test_a_limit_of_a_set_names_the_default_of_the_set(limits, setting):
    [advice] = load(s.rejected(f"concurrency limit {limits} reached")).findings["advice"]
    assert f"CONCURRENCY_LIMIT_DEFAULT_{setting} " in advice if setting else "DEFAULT_" not in advice


def test_a_limit_is_told_with_its_numbers():
    usage = "Concurrency Limit matlab is 4.000000, requesting 2.000000, but cannot exceed 5.000000"
    assert "hold 4 of the 5" in " ".join(
        repr(load(s.rejected("concurrency limit matlab reached", usage)).explain("1.0")).split()
    )


@pytest.mark.parametrize(("setting", "is_told"), [(f"{USER} to 2", True), ("bob@example.org to 2", False)])
def test_a_ceiling_is_told_with_its_own_size(setting, is_told):
    [detail] = load(s.cycles(f"Setting the ceiling of {setting}", CEILING)).findings["detail"]
    assert ("ceiling of 2" in detail) == is_told


def test_a_group_that_wants_slots_and_has_no_quota_is_turned_away():
    files = s.cycles("physics 0 0 N N N 0 5 1 0", "Group physics - skipping, zero slots allocated")
    assert reasons(files) == ["group_without_quota"]


@pytest.mark.parametrize(("left", "cause"), [(0, "quota_exceeded"), (4, "no_match")])
def test_a_parent_is_blamed_only_if_it_leaves_the_subgroup_nothing(left, cause):
    logs = load(s.cycles(PARENT.format(left), "Group a.b - BEGIN NEGOTIATION", REJECTED))
    assert list(logs.jobs["cause"]) == [cause]


@pytest.mark.parametrize("line", [HALT, CEILING])
def test_a_job_that_is_no_longer_asked_for_is_not_taken_for_removed(line):
    text = s.cycles(line, times=5)["NegotiatorLog"].replace(line, REJECTED, 1)
    assert "request_withdrawn" not in reasons({"NegotiatorLog": text})
