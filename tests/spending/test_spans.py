"""What is counted, and what is not, where the logs show only a part."""

import io

import pandas as pd
import pytest

import condorlog
from condorlog.diagnose.spending import SPANS
from pools import files_of, load, log, recorded, tries, written

SECOND = pd.Timedelta(seconds=1)
BANNER = "** condor_schedd (CONDOR_SCHEDD) STARTING UP"
CHATTER = "Number of Active Workers 0"


def spans(logs, job="1.0"):
    """In seconds, without those that are NA."""
    return (logs.time_spent.set_index("job_id").loc[job, list(SPANS)].dropna() / SECOND).to_dict()


def ad(**attributes):
    known = {"ClusterId": 1, "ProcId": 0, "Owner": '"alice"', "QDate": 0, "RemoteWallClockTime": 0.0} | attributes
    times = ("Date", "ServerTime", "EnteredCurrentStatus")
    return "".join(
        f"{name} = {1_772_870_000 + value if name.endswith(times) else value}\n" for name, value in known.items()
    )


def of_ad(**attributes):
    return condorlog.load(io.StringIO(ad(**attributes)))


def activation(at, job, slot="slot1"):
    return f"""
        {at} {slot}: Got activate_claim request from shadow (10.0.0.1)
        {at} {slot}: Remote job ID is {job}
        {at} {slot}: State change: claim-activation protocol successful"""


def test_failed_claims_cost_the_wait_until_the_next_try_and_no_cores():
    logs = load({"SchedLog": tries("xx.")})
    assert spans(logs) == {"waiting": 120, "failed_tries": 0, "running": 30}
    assert logs.machines.loc[0, ["lost_waiting", "core_hours_lost"]].tolist() == [120 * SECOND, 0]


def test_a_run_that_began_before_the_logs_has_no_length():
    assert spans(written(SchedLog=f"0 {CHATTER}\n500 Shadow pid 9 for job 1.0 reports job exit reason 100.")) == {}


def test_an_open_run_lasts_as_long_as_its_own_log():
    logs = written(
        SchedLog=f"0 Started shadow for job 1.0 on $MATCH, (shadow pid = 9)\n100 {CHATTER}",
        NegotiatorLog="0 ---------- Started Negotiation Cycle ----------\n9000 ---------- Started Negotiation Cycle ----------",
    )
    assert spans(logs)["running"] == 100
    assert not logs.time_spent["complete"].any()


@pytest.mark.parametrize(("slot", "running"), [("slot1", None), ("slot2", 9000)])
def test_an_open_run_does_not_last_under_a_later_run_on_its_slot(slot, running):
    logs = written(StartLog=activation(0, "1.0") + activation(9000, "2.0", slot))
    assert spans(logs).get("running") == running


def test_a_schedd_names_one_partitionable_slot_for_many_runs():
    logs = written(
        SchedLog="""
            0 Started shadow for job 1.0 on $MATCH, (shadow pid = 9)
            100 Started shadow for job 2.0 on $MATCH, (shadow pid = 10)
        """
    )
    assert spans(logs)["running"] == 100


def test_an_open_run_does_not_outlast_its_schedd():
    logs = written(SchedLog=f"0 Started shadow for job 1.0 on $MATCH, (shadow pid = 9)\n50 {BANNER}\n9000 {CHATTER}")
    assert "running" not in spans(logs)


def test_a_shadow_log_that_goes_on_does_not_show_that_a_run_does():
    logs = written(
        ShadowLog="""
            0 Initializing a VANILLA shadow for job 1.0
            1 (1.0) (9): Request to run on $SLOT $EP was ACCEPTED
            9000 Initializing a VANILLA shadow for job 2.0
        """
    )
    assert spans(logs) == {"failed_tries": 0, "starting": 1}


def test_a_rejection_during_or_after_the_run_is_no_wait():
    cycle = """
        {0} ---------- Started Negotiation Cycle ----------
        {0} Negotiating with alice@example.org at $AP
        {0} Request 00001.00000: autocluster 1 (request count 1 of 2)
        {0} Rejected 1.0 alice@example.org $AP: no match found
        {0} ---------- Finished Negotiation Cycle ----------"""
    logs = written(
        NegotiatorLog="".join(map(cycle.format, (0, 20, 50, 70))),
        SchedLog=f"""
            0 {CHATTER}
            10 Started shadow for job 1.0 on $MATCH, (shadow pid = 9)
            40 Shadow pid 9 for job 1.0 reports job exit reason 100.
        """,
    )
    assert logs.jobs["n_attempts"].tolist() == [5]
    assert spans(logs) == {"waiting": 10, "failed_tries": 0, "running": 30}


def test_a_machine_that_is_only_matched_has_no_known_cost():
    machines = load(files_of("claim_refused", "NegotiatorLog")).machines
    assert len(machines) == 2
    assert machines["lost_in_tries"].isna().all()
    assert recorded("claim_refused").machines["lost_in_tries"].notna().all()


def test_a_logged_release_divides_the_hold_from_the_wait():
    logs = written(
        SchedLog="""
            0 Job 1.0 put on hold: The job attribute PeriodicHold expression evaluated to TRUE
            100 Job 1.0 released from hold: The job attribute PeriodicRelease expression evaluated to TRUE
            130 Started shadow for job 1.0 on $MATCH, (shadow pid = 9)
            140 Shadow pid 9 for job 1.0 reports job exit reason 100.
        """
    )
    assert spans(logs) == {"waiting": 30, "failed_tries": 0, "running": 10, "held": 100}


@pytest.mark.parametrize(("others_end", "held"), [(300, 300), (9000, 20)])
def test_a_hold_outlasts_a_quiet_log_but_not_one_that_stopped(others_end, held):
    logs = written(
        SchedLog=f"0 Job 1.0 put on hold: via condor_hold (by user alice)\n20 {CHATTER}",
        NegotiatorLog=f"0 ---------- Started Negotiation Cycle ----------\n{others_end} ---------- Started Negotiation Cycle ----------",
    )
    assert spans(logs)["held"] == held


def test_a_checkpoint_is_part_of_the_run():
    entries = [
        (0, 0, "Job submitted from host: <10.0.0.1:9618>"),
        (1, 10, "Job executing on host: <10.0.0.2:9618>"),
        (40, 20, "Started transferring output files"),
        (40, 22, "Finished transferring output files"),
        (40, 40, "Entered queue to transfer output files"),
        (40, 45, "Started transferring output files"),
        (40, 47, "Finished transferring output files"),
        (5, 47, "Job terminated.\n\t(1) Normal termination (return value 0)"),
    ]
    text = "".join(f"{code:03} (001.000.000) 2026-03-07 10:00:{at:02} {words}\n...\n" for code, at, words in entries)
    assert spans(load({"job.log": text})) == {
        "waiting": 10,
        "failed_tries": 0,
        "running": 30,
        "transfer_out": 7,
        "held": 0,
    }


def test_a_parallel_job_has_its_time_once_and_the_cores_of_all_nodes():
    logs = recorded("parallel_partitionable")
    nodes = logs.attempts.query("job_id == '1.0' and ran")
    assert len(nodes) > 1
    assert sum(spans(logs).values()) <= (nodes["ended_at"].max() - nodes["started_at"].min()) / SECOND
    assert logs.time_spent.loc[0, "cores"] == len(nodes)


def test_a_dags_own_job_is_not_added_to_its_users_time():
    logs = recorded("dag_nodes_fail")
    is_dag = logs.jobs["dag"].notna()
    assert logs.time_spent["running"][is_dag].min() > pd.Timedelta(0)
    assert logs.users["running"].sum() == logs.time_spent["running"][~is_dag].sum()


def test_the_ads_of_jobs_in_the_queue():
    none = dict.fromkeys(SPANS, 0)
    idle = of_ad(JobStatus=1, ServerTime=500, RemoteWallClockTime=60.0, NumShadowStarts=2, RequestCpus=4)
    assert spans(idle) == none | {"waiting": 440, "failed_tries": 60}
    assert idle.users.loc[0, "core_hours_lost"] == pytest.approx(240 / 3600)
    held = of_ad(JobStatus=5, EnteredCurrentStatus=100, ServerTime=500, NumHolds=1, HoldReason='"via condor_hold"')
    assert spans(held) == none | {"waiting": 100, "held": 400}
    running = of_ad(
        JobStatus=2, NumShadowStarts=1, JobCurrentStartDate=100, JobCurrentStartExecutingDate=105, ServerTime=500
    )
    assert spans(running) == {"waiting": 100, "failed_tries": 0, "starting": 5, "running": 395, "held": 0}


def test_an_ad_that_is_older_than_the_logs_adds_nothing():
    logs = {"SchedLog": tries("x.")}
    assert spans(load(logs | {"job.ad": ad(JobStatus=1, ServerTime=5000)})) == spans(load(logs))


def test_a_user_is_one_row_with_and_without_the_domain():
    text = log("0 Started shadow for job 1.0 on $MATCH, (shadow pid = 9)")
    text += log("5 Started shadow for job 2.0 on $MATCH@example.org, (shadow pid = 10)")
    assert load({"SchedLog": text}).users[["submitter", "n_jobs"]].to_numpy().tolist() == [["alice@example.org", 2]]
