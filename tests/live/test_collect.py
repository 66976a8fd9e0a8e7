import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from itertools import accumulate
from pathlib import Path

import pytest

import condorlog
from condorlog.live import tools
from condorlog.live.directory import Listed
from condorlog.live.texts import tail_of
from condorlog.model.manifest import HostClock

STARTD = "ep1.example.org STARTD"
FILLER = "01/01/26 00:00:00 slot1: Changing activity: Idle -> Benchmarking\n"


@pytest.fixture
def collect(run, host):
    """Gives the bundle's files by name, with the manifest parsed."""

    def command(*words):
        run("collect", "-o", "logs.tar.gz", *words)
        with tarfile.open("logs.tar.gz") as tar:
            files = {one.name.removeprefix("bundle/"): tar.extractfile(one).read().decode() for one in tar}
        return files, json.loads(files["manifest.json"])

    return command


def gaps_in(manifest):
    return {(one["host"], one["name"]): one["outcome"] for one in manifest["items"] if one["outcome"] != "fetched"}


def continued(log, stamp=None):
    return f"{stamp or log[:17]} Now in new log file /var/log/condor/StartLog\n{log}"


def test_the_manifest_lists_each_file_with_its_command_and_time(collect):
    files, manifest = collect("--job", "2.0")
    assert (manifest["condorlog_manifest"], manifest["job"], manifest["schedd"]) == (1, "2.0", "ap1.example.org")
    assert {one["file"] for one in manifest["items"]} == files.keys() - {"manifest.json"}
    (item,) = (one for one in manifest["items"] if one["name"] == "StartLog")
    assert item["via"] == "condor_fetchlog -master ep1.example.org STARTD"
    assert item["size"] == len(files[item["file"]])
    assert item["time"] >= manifest["collected_at"]


def test_the_pool_has_every_host_and_the_waiting_jobs(collect, run):
    files, _ = collect()
    assert {name.partition(".")[0] for name in files} == {"manifest", "ap1", "cm", "ep1", "ep2"}
    assert {"ap1.example.org/jobs.ads", "ep1.example.org/StarterLog.slot1_1"} <= files.keys()
    assert "/opt/site/wrapper" in run("diagnose", "logs.tar.gz").out


def test_machines_with_failures_come_first_within_the_limit(collect, host):
    host.change("JobStatus == 1", out="")
    files, manifest = collect("--max-machines", "1")
    assert [name for name in files if name.endswith("StartLog")] == ["ep1.example.org/StartLog"]
    assert gaps_in(manifest) == {("1 more startd", "the logs"): "left out"}


def test_a_machine_whose_startd_is_down_is_asked_through_its_master(collect, host):
    listed = json.loads(host.printed("-any"))
    host.change("-any", out=json.dumps([one for one in listed if one["Name"] != "slot1@ep2.example.org"]))
    assert "ep2.example.org/StartLog" in collect("--job", "3.0")[0]


@pytest.mark.parametrize("limit", [1, 2])
def test_commands_run_side_by_side_up_to_the_limit(collect, host, limit):
    host.change("-master ep", "no such file", takes=0.5)
    collect("--parallel", limit)
    assert max(accumulate(1 if "words" in note else -1 for note in host.notes)) == limit


def test_the_bundle_and_its_files_are_for_their_owner_only(collect):
    usual = os.umask(0)
    try:
        Path("logs.tar.gz").write_text("an older one, which all may read")
        collect("--job", "2.0")
    finally:
        os.umask(usual)
    assert Path("logs.tar.gz").stat().st_mode & 0o777 == 0o600
    with tarfile.open("logs.tar.gz") as tar:
        assert {(one.mode, one.uname) for one in tar} == {(0o600, "")}


def test_no_secret_gets_into_the_bundle(collect, host):
    claim = 'ClaimId = "<192.0.2.12:9618>#1798515676#11#[Encryption=\\"YES\\";]' + "5ec2e7" * 8 + '"\n'
    host.edit("condor_q -long 2.0", "ClusterId", claim + 'OrigEnvironment = "KEY=hunter2"\nClusterId')
    keys = re.findall(r"\]([0-9a-f]{32,})", host.printed(STARTD) + (host.folder / "log/ShadowLog").read_text())
    assert keys
    text = "".join(collect("--job", "2.0")[0].values())
    assert not [secret for secret in (*keys, "hunter2", "5ec2e7") if secret in text]


@pytest.mark.parametrize(
    "line",
    [
        'Environment = "A=hunter2"',
        'Env = "A=hunter2;B=1"',
        '    SUBMIT_Environment="A=\\"hunter2\\""',
        '  "Environment": "A=hunter2",',
        '<a n="Environment"><s>A=hunter2</s></a>',
        "01/01/26 00:00:00 (pid:7) Env = A=hunter2 B=1",
    ],
)
def test_an_environment_is_removed_in_each_form(line):
    text = tail_of([f"{line}\nCondaEnv = 'x'\nnext\n".replace("'", '"').encode()], 1000).text
    assert b"hunter2" not in text
    assert text.endswith(b'\nCondaEnv = "x"\nnext\n')


def test_a_slots_own_environment_attribute_stays(collect, host):
    host.edit("condor_status -long", "\nArch = ", '\nEnvironment = "production"\nArch = ')
    assert 'Environment = "production"' in collect("--job", "3.0")[0]["cm.example.org/slots.ads"]


@pytest.mark.parametrize("size", range(1, 12))
def test_a_tail_is_of_whole_lines_however_the_text_arrives(size):
    text = b"one\ntwo\nthree\nfour\n"
    chunks = [text[at : at + size] for at in range(0, len(text), size)]
    tails = {limit: tail_of(chunks, limit)[:2] for limit in (4, 10, 11, 18, 19)}
    assert tails == {
        4: (b"", True),
        10: (b"four\n", True),
        11: (text[8:], True),
        18: (text[4:], True),
        19: (text, False),
    }


def test_of_a_huge_log_the_newest_part_is_kept(collect, host, run):
    host.change(STARTD, host.command(STARTD), filler=FILLER * 1000, repeats=500)
    shadows = host.folder / "log/ShadowLog"
    text = shadows.read_bytes()
    with shadows.open("wb") as file:
        file.seek(5 << 30)  # a hole, which takes no room
        file.write(FILLER.encode() * 20_000 + text)
    files, manifest = collect("--job", "2.0", "--max-size", "1")
    assert gaps_in(manifest) == {
        ("ep1.example.org", "StartLog"): "left out",
        ("ap1.example.org", "ShadowLog"): "left out",
    }
    for name in ("ep1.example.org/StartLog", "ap1.example.org/ShadowLog"):
        assert files[name].startswith(FILLER)
        assert 2**20 - 50_000 < len(files[name]) <= 2**20
    assert "/opt/site/wrapper" in run("explain", "logs.tar.gz", "--job", "2.0").out


def test_a_log_that_breaks_off_is_kept_and_said_to(collect, host):
    host.change(STARTD, out=host.printed(STARTD)[:3000], hangs=True)
    files, manifest = collect("--job", "2.0", "--timeout", "2")
    assert gaps_in(manifest) == {("ep1.example.org", "StartLog"): "timed out"}
    assert files["ep1.example.org/StartLog"].endswith("\n")
    assert "ep1.example.org/StarterLog.slot1_1" in files


@pytest.mark.parametrize("ending", [".old", ".20260102T030405"])
def test_rotations_are_fetched(collect, host, ending):
    host.change(STARTD, "no such file")
    host.change(STARTD + ending, host.command(STARTD))
    host.change(STARTD + "$", out=continued(FILLER, "01/02/26 03:04:05"))
    files, manifest = collect("--job", "2.0")
    assert f"ep1.example.org/StartLog{ending}" in files
    assert not gaps_in(manifest)


@pytest.mark.parametrize(("line", "outcome"), [(0, None), (-1, "rotated away")])
def test_lines_are_rotated_away_only_if_the_job_is_older_than_the_log(collect, host, line, outcome):
    host.change(STARTD + "$", out=continued(host.printed(STARTD).splitlines(keepends=True)[line]))
    assert gaps_in(collect("--job", "2.0")[1]).get(("ep1.example.org", "StartLog")) == outcome


def test_too_many_slots_are_left_out_rather_than_judged_in_part(collect, host, monkeypatch):
    monkeypatch.setattr(tools, "MOST_SLOTS", 1)
    host.change("condor_status -long", host.command("condor_status -long"))
    files, manifest = collect("--job", "3.0")
    assert gaps_in(manifest) == {("cm.example.org", "the slots' ads"): "left out"}
    assert "cm.example.org/slots.ads" not in files


def test_standard_output_takes_the_bundle_and_nothing_else(host):
    done = subprocess.run([sys.executable, "-m", "condorlog", "collect", "-o", "-"], capture_output=True, check=True)
    assert "starter_failed" in set(condorlog.load(io.BytesIO(done.stdout)).findings.cause)


def test_clocks_are_recorded(collect):
    clocks = collect("--job", "2.0")[1]["clocks"]
    assert clocks["ap1.example.org"] == {"zone": 0, "skew": 0}
    assert clocks["ep1.example.org"] == {"zone": -6 * 3600, "skew": 0}


@pytest.mark.parametrize("hours", [-10, -3.5, 0, 5.75, 13])
def test_a_slots_ad_gives_its_zone_and_skew(hours):
    sent = 1_798_515_752
    minute = int((sent + hours * 3600 - 200) // 60 % 1440)  # it is only refreshed every few minutes
    assert Listed("Machine", "", "", None, sent, sent - 97, minute).clock == HostClock(int(hours * 3600), 97)


def test_a_recorded_clock_gives_the_offset_only_where_the_logs_do_not(collect, host):
    def offset(name):
        files = condorlog.load("bundle").files
        return files.clock_offset[files.file.str.endswith(name)].item().total_seconds()

    manifest = collect("--job", "2.0")[1]
    shutil.unpack_archive("logs.tar.gz", filter="data")
    manifest["clocks"] |= {"ep1.example.org": {"zone": 3600}, "ep7.example.org": {"zone": 7200, "skew": 97}}
    manifest["items"].append(manifest["items"][-1] | {"host": "ep7.example.org"})
    Path("bundle/manifest.json").write_text(json.dumps(manifest, indent=2, sort_keys=True))
    Path("bundle/ep7.example.org").mkdir()
    quiet = host.printed("ep2.example.org MASTER").replace("ep2", "ep7").replace("192.0.2.13", "192.0.2.77")
    Path("bundle/ep7.example.org/MasterLog").write_text(quiet)
    assert (offset("ep1.example.org/StartLog"), offset("ep7.example.org/MasterLog")) == (-6 * 3600, 7297)


@pytest.mark.parametrize(
    "words",
    [
        ["diagnose"],
        ["diagnose", "--json"],
        ["diagnose", "--cache", "cache"],
        ["explain", "--job", "2.0"],
        ["timeline"],
        ["coverage"],
        ["report", "-o", "report.html"],
        ["export", "--table", "files", "-o", "files.csv"],
        ["redact", "-o", "public.tar.gz"],
    ],
)
def test_every_command_tells_of_the_gaps(collect, host, run, words):
    host.change("-master cm", "denied")
    collect("--job", "2.0")
    for _ in range(1 + ("--cache" in words)):
        out, err = run(*words, "logs.tar.gz")
        assert "warning: not collected (denied): NegotiatorLog, MasterLog and CollectorLog of cm:" in err
        assert "skipped" not in out


def test_the_summary_says_where_and_when_the_bundle_was_made(collect, run):
    day = collect("--job", "2.0")[1]["collected_at"][:10]
    assert f"Collected on ap1 at {day}" in " ".join(run("diagnose", "logs.tar.gz").out.split())


def test_collect_can_redact_and_the_manifest_keeps_its_gaps_and_clocks(collect, host, run):
    host.change("-master cm", "denied")
    _, plain = collect("--job", "2.0")
    files, manifest = collect("--job", "2.0", "--redact", "--key", "key.json")
    assert not re.search(r"alice|\b(?:ap1|ep1|cm)\b|example\.org", "".join([*files, *files.values()]))
    assert sorted(gaps_in(manifest).values()) == sorted(gaps_in(plain).values())
    assert len(manifest["clocks"]) == len(plain["clocks"]) > 0
    assert "ap1" in json.loads(Path("key.json").read_text())["names"].values()
    out, err = run("explain", "logs.tar.gz", "--job", "2.0")
    assert "warning: not collected (denied): NegotiatorLog, MasterLog and CollectorLog of host" in err
    assert "Job 2.0" in out


def test_a_key_needs_redact(run, host):
    assert "need --redact" in run("collect", "-o", "logs.tar.gz", "--key", "key.json", status=2).err


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"condorlog_manifest": 2, "other": 1}', "has format 2, and this condorlog reads format 1"),
        ('{"condorlog_manifest": 1, "collected_at": "2026', "manifest is damaged"),
        ('{"condorlog_manifest": 1, "collected_at": [], "collected_on": ""}', "manifest is damaged"),
    ],
)
def test_a_manifest_that_cannot_be_read_costs_a_warning_and_no_log(run, host, text, said):
    (host.folder / "log/manifest.json").write_text(text)
    out, err = run("diagnose", host.folder / "log")
    assert said in err
    assert "ep1" in out


def test_the_traces_of_being_turned_away_are_no_finding(run):
    denial = (
        "PERMISSION DENIED to alice@example.org from host 192.0.2.11 for command 60013 (DC_FETCH_LOG), access level "
        "ADMINISTRATOR: reason: ADMINISTRATOR authorization policy contains no matching ALLOW entry for this request"
    )
    lines = (denial, "DaemonCore: handle_fetch_log: can't open file /var/log/condor/StartLog.old")
    Path("MasterLog").write_text("".join(f"01/01/26 00:0{n}:00 {line}\n" for n in range(6) for line in lines))
    assert condorlog.load("MasterLog").findings.empty
