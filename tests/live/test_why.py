import json
import os

import pytest

WRAPPER = "the machine's job wrapper /opt/site/wrapper is missing"
FOR_THE_ADMINISTRATOR = "condorlog why 2.0 --name ap1.example.org"


def flowing(text):
    return " ".join(text.split())


def fetched_from(host):
    return {words[-2].partition(".")[0] for words in host.calls if words[0] == "condor_fetchlog"}


def test_it_names_the_fault_from_the_logs_of_the_machine_that_the_job_touched(run, host):
    out, err = run("why", "2.0")
    assert WRAPPER in flowing(out)
    assert "ep1 StarterLog.slot1_1:" in out
    assert "9 logs from ap1, cm and ep1." in flowing(out)
    assert fetched_from(host) == {"cm", "ep1"}
    assert "Not collected" not in out
    assert "condorlog-" not in out
    assert err == ""


def test_it_says_what_explain_says_of_the_bundle(run, host):
    out = run("why", "2.0", "-o", "kept.tar.gz").out
    assert out.startswith(run("explain", "kept.tar.gz", "--job", "2.0").out)


def test_json_has_the_tables_and_the_manifest(run, host):
    document = json.loads(run("why", "2.0", "--json").out)
    assert [job["cause"] for job in document["jobs"]] == ["starter_failed"]
    assert {item["outcome"] for item in document["manifest"]["items"]} == {"fetched"}


def test_an_owner_who_may_fetch_nothing_gets_the_machine_and_one_command(run, host):
    host.change("condor_fetchlog", "denied")
    out = run("why", "2.0").out
    assert "cannot run on ep1.example.org" in out
    assert "denied 6 logs of cm and ep1: only an administrator may fetch logs." in flowing(out)
    assert {line.strip() for line in out.splitlines() if "condorlog " in line} == {FOR_THE_ADMINISTRATOR}
    assert "condor_fetchlog" not in out
    assert sum(words[0] == "condor_fetchlog" for words in host.calls) == 2  # a host is not asked twice


def test_an_owner_who_cannot_read_even_the_local_logs_is_answered_from_the_event_log(run, host, monkeypatch):
    opened = os.open

    def refusing(path, *others, **options):
        if "/log/" in str(path):
            raise PermissionError(13, "Permission denied")
        return opened(path, *others, **options)

    monkeypatch.setattr(os, "open", refusing)
    host.change("condor_fetchlog", "denied")
    out = run("why", "2.0").out
    assert "ep1" in out.partition("Verdict")[0]
    assert "of ap1: you may not read the file; only an administrator may fetch logs" in flowing(out)
    assert FOR_THE_ADMINISTRATOR in out


def test_a_firewall_is_told_from_a_denial(run, host):
    host.change("ep1.example.org ST", "refused")
    host.change("condor_ping", "ping refused")
    out = run("why", "2.0").out
    assert "unreachable StartLog, StarterLog.slot1_1 and MasterLog of ep1: it takes no connection" in flowing(out)
    assert FOR_THE_ADMINISTRATOR not in out


def test_a_machine_that_drops_all_packets_costs_one_timeout(run, host):
    host.change("-master ep1.example.org", hangs=True)
    out = run("why", "2.0", "--timeout", "2").out
    assert "cannot run on ep1.example.org" in out
    assert "timed out StartLog, StarterLog.slot1_1 and MasterLog of ep1: no answer in 2 s." in flowing(out)
    assert sum("pids" in note for note in host.notes) == 1


def test_with_the_collector_silent_no_fetch_waits_for_it(run, host):
    host.change("condor_status", hangs=True)
    out = run("why", "2.0", "--timeout", "2").out
    assert "cannot run on ep1.example.org" in out
    assert "while the collector does not answer" in flowing(out)
    assert not fetched_from(host)


def test_with_the_schedd_down_its_logs_still_answer(run, host):
    host.change("condor_q", "no schedd")
    host.change("condor_history", out="")
    out = flowing(run("why", "2.0").out)
    assert WRAPPER in out
    assert "unreachable the job's ad from ap1: Collector has no record of schedd" in out


def test_an_idle_job_is_tried_against_the_slots(run, host):
    assert "TARGET.Memory >= RequestMemory" in run("why", "3.0").out
    assert fetched_from(host) == {"cm", "ep1", "ep2"}


@pytest.mark.parametrize(("clause", "hosts"), [("true", {"cm"}), ('Name == "slot1@EP2.example.org"', {"cm", "ep2"})])
def test_in_a_large_pool_an_idle_job_brings_only_the_machines_that_it_names(run, host, clause, hosts):
    host.edit("condor_q -long 3.0", "\nRequirements = ", f"\nRequirements = ({clause}) && ")
    assert "Not collected" not in run("why", "3.0", "--max-machines", "1").out
    assert fetched_from(host) == hosts


def test_a_job_that_has_left_the_queue_comes_from_the_history(run, host):
    out = flowing(run("why", "1.0").out)
    assert "slot1_1@ep1.example.org" in out.partition("Verdict")[0]
    assert "Read the job's history" in out


def test_a_dag_brings_its_nodes(run, host):
    out = flowing(run("why", "4.0").out)
    assert "node fit" in out
    assert "/home/gone" in out
    assert fetched_from(host) == {"cm", "ep2"}


def test_a_job_that_does_not_exist(run, host):
    out, err = run("why", "99.0", status=2)
    assert (out, err) == ("", "condorlog: ap1.example.org has no job 99.0 in its queue or its history. Check the ID.\n")


def test_name_and_pool_reach_every_tool_that_takes_them(run, host):
    host.edit("condor_config_val", "FULL_HOSTNAME = ap1", "FULL_HOSTNAME = desk")
    assert WRAPPER in flowing(run("why", "2.0", "-name", "ap1", "--pool", "cm.example.org:9618").out)
    assert fetched_from(host) == {"ap1", "cm", "ep1"}
    for program, *words in host.calls[1:]:
        assert words[:2] == ["-pool", "cm.example.org:9618"]
        assert (words[2:4] == ["-name", "ap1"]) == (program == "condor_q")


def test_a_schedd_with_a_name_of_its_own_has_its_logs_read_here(run, host):
    host.edit("condor_config_val", "SCHEDD_NAME = ", "SCHEDD_NAME = jobs")
    host.edit("condor_q -long 2.0", 'GlobalJobId = "ap1', 'GlobalJobId = "jobs@ap1')
    out = flowing(run("why", "2.0").out)
    assert WRAPPER in out
    assert "Not collected" not in out
    assert fetched_from(host) == {"cm", "ep1"}


def test_it_works_from_a_folder_that_is_gone(run, host, tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    assert WRAPPER in flowing(run("why", "2.0").out)


def test_a_host_without_a_schedd_names_those_that_have_one(run, host):
    host.change("condor_q", "no schedd")
    host.change("condor_history", "no schedd")
    err = run("why", "2.0", "--name", "ep2", status=2).err
    assert "No schedd answers as ep2" in err
    assert "For a job of ap1.example.org, give that name with --name." in err


def test_a_pool_that_does_not_exist(run, host):
    host.change("condor_q", "no collector")
    host.change("condor_status", "no collector")
    assert "No collector answers at nowhere: unknown host" in run("why", "2.0", "--pool", "nowhere", status=2).err


def test_the_startlog_tells_the_dynamic_slot_if_nothing_else_does(run, host):
    for name in ("log/ShadowLog", "home/job.log", "lib/EventLog"):
        (host.folder / name).unlink()
    host.edit("condor_q -long 2.0", "LastRemoteHost", "Other")
    assert WRAPPER in flowing(run("why", "2.0").out)
    assert not any(words[-1] == "STARTER.slot1" for words in host.calls)


def test_a_startd_is_asked_itself_if_its_master_is_not_listed(run, host):
    for log in ("STARTD", "STARTER.slot1_1"):
        host.change(f"-startd slot1@ep1.example.org {log}", host.command(f"ep1.example.org {log}"))
    host.change("-master ep1.example.org", "not listed")
    assert WRAPPER in flowing(run("why", "2.0").out)


def test_ssh_serves_where_fetching_is_denied(run, host):
    remote = host.folder / "remote logs"
    remote.mkdir()
    (remote / "STARTD_LOG").write_text(host.printed("ep1.example.org STARTD"))
    (remote / "STARTER_LOG.slot1_1").write_text(host.printed("ep1.example.org STARTER"))
    host.change("condor_fetchlog", "denied")
    host.change("condor_config_val ST", logs=str(remote))
    host.change("-- ep1.example.org", remote_shell=True)
    host.change("-- cm.example.org", err="alice@cm.example.org: Permission denied (publickey).\r\n", status=255)
    out = flowing(run("why", "2.0", "--ssh").out)
    assert WRAPPER in out
    assert "of cm: only an administrator may fetch logs; ssh: alice@cm.example.org: Permission denied" in out
    assert "add --ssh" not in out


@pytest.mark.parametrize("words", [("why", "2.0"), ("collect", "-o", "logs.tar.gz")])
def test_without_htcondor_it_says_so_in_one_line(run, monkeypatch, tmp_path, words):
    monkeypatch.setenv("PATH", str(tmp_path))
    out, err = run(*words, status=2)
    assert (out, err.count("\n")) == ("", 1)
    assert "HTCondor is not installed here" in err


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["2.0;id"], "is not a job ID"),
        (["2.0", "--name=-debug"], "--name takes a name"),
        (["2.0", "--pool", "cm -debug"], "--pool takes a name"),
        (["2.0", "--timeout", "nan"], "--timeout must be more than 0"),
        (["2.0", "--parallel", "0"], "--parallel must be more than 0"),
        (["2.0", "-o", "logs.zip"], "must end in .tar.gz"),
    ],
)
def test_bad_arguments_are_refused_before_anything_runs(run, host, words, said):
    assert said in run("why", *words, status=2).err
    assert not host.calls
