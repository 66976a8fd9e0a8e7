"""Failures that share a site, a version, a user or a submit host are one finding, and others are not."""

import random
from collections import defaultdict
from typing import NamedTuple

import pytest

from pools import load, log, rows

NORTH, SOUTH, WEST = ([f"node{n}.{site}.example" for n in range(1, 7)] for site in ("north", "south", "west"))
USERS = "alice", "bob", "carol"


class Try(NamedTuple):
    at: int
    machine: str
    user: str
    schedd: str
    job: str


def pool(
    fails, machines=NORTH + SOUTH + WEST, n=360, glidein="", failure=None, versions=None, user_of=None, retries=False
):
    """Tries on random machines, ten seconds apart. By default, the starter of one that fails is lost at once."""
    dice, files, waiting = random.Random(1), defaultdict(list), {}
    for number in range(n):
        machine = dice.choice(machines)
        user = user_of(machine) if user_of else dice.choice(USERS)
        schedd = dice.choice(("ap1", "ap2"))
        job = waiting.pop((schedd, user), f"{1 + USERS.index(user)}.{number}")
        one = Try(10 * number + 10, machine, user, schedd, job)
        slot, address = f"slot1@{glidein}{machine}", f"<10.0.0.{machines.index(machine) + 2}:9618>"
        pid, match, status = number + 100, f"{slot} {address} for {one.user}", 100
        shadow = [f"Request to run on {slot} {address} was ACCEPTED"]
        if fails(one):
            lines, status = failure or LOST
            if retries:
                waiting[schedd, user] = job
            shadow += [line.format(job=one.job, slot=slot, address=address) for line in lines]
        else:
            shadow.append(f"Job {one.job} terminated: exited with status 0")
        files[f"{one.schedd}/ShadowLog"] += [f"{one.at} ({one.job}) ({pid}): {line}" for line in shadow]
        files[f"{one.schedd}/SchedLog"] += [
            f"{one.at} Started shadow for job {one.job} on {match}, (shadow pid = {pid})",
            f"{one.at + 1} Shadow pid {pid} for job {one.job} exited with status {status}",
            f"{one.at + 1} Match record ({match}, {one.job}) deleted",
        ]
    for number, schedd in enumerate(("ap1", "ap2")):
        files[f"{schedd}/SchedLog"].insert(0, own_address(f"10.1.0.{number + 1}", f"{schedd}.pool.example"))
    for machine, version in (versions or {}).items():
        files[f"{machine}/StartLog"] = [
            f"0 ** $CondorVersion: {version} 2024-08-08 $",
            own_address(f"10.0.0.{machines.index(machine) + 2}", machine),
        ]
    return load({name: log("\n".join(lines)) for name, lines in files.items()})


def own_address(ip, host):
    return f"0 DaemonCore: command socket at <{ip}:9618?alias={host}>"


LOST = ["Can no longer talk to condor_starter {address}", "Reconnect FAILED: Job not found at execution machine"], 107
HELD = ["Job {job} going into Hold state (code 13,2): Error from {slot}: failed to receive file /data/in"], 112


def problems(logs):
    return logs.findings.query("cause != 'unknown'")


def shared(logs):
    return sorted(key.split(":", 1)[1] for key in logs.findings["key"] if key.count(":") == 2 and "unknown" not in key)


def test_a_broken_site_is_one_finding_with_both_rates():
    logs = pool(lambda one: one.machine in NORTH)
    [finding] = problems(logs).itertuples()
    n = logs.attempts["machine"].isin(NORTH).sum()
    assert (finding.site, finding.cause, finding.n_attempts) == ("north.example", "starter_failed", n)
    assert finding.summary.startswith("The site north.example cannot start any job")
    assert f"{n} of {n} tries at the site north.example failed like this, on 6 machines" in finding.detail
    assert "In that time, 0 of " in finding.detail
    assert "tries at 2 other sites did" in finding.detail
    assert '!regexp("[.]north[.]example$", Machine, "i")' in finding.advice
    assert "condor_off" not in finding.advice


def test_two_broken_sites_do_not_hide_each_other():
    assert shared(pool(lambda one: one.machine not in WEST)) == ["site:north.example", "site:south.example"]


@pytest.mark.parametrize(("broken", "site"), [("a", "a.north.example"), ("ab", "north.example")])
def test_the_site_is_the_smallest_domain_that_holds_the_failures(broken, site):
    racks = [f"node{n}.{rack}.north.example" for rack in "ab" for n in range(4)]
    logs = pool(lambda one: one.machine.split(".")[1] in broken, racks + SOUTH)
    assert rows(problems(logs), "site") == [(site,)]


def test_a_site_is_not_blamed_on_the_jobs_that_it_sends_back():
    assert rows(problems(pool(lambda one: one.machine in NORTH, retries=True)), "site") == [("north.example",)]


def test_a_country_is_no_site():
    north, south = ([f"node{n}.{site}.ac.uk" for n in range(4)] for site in ("north", "south"))
    logs = pool(lambda one: one.machine not in WEST, north + south + WEST)
    assert sorted(problems(logs)["site"]) == ["north.ac.uk", "south.ac.uk"]


def test_a_few_broken_machines_of_a_site_are_named_themselves():
    logs = pool(lambda one: one.machine in NORTH[:3])
    assert sorted(rows(problems(logs), "machine", "site")) == [(machine, None) for machine in NORTH[:3]]


def test_a_site_that_fails_only_some_tries_is_found():
    dice = random.Random(2)
    logs = pool(lambda one: dice.random() < (0.3 if one.machine in NORTH else 0.01))
    assert shared(logs) == ["site:north.example"]
    assert "cannot start any job" not in repr(logs)


def test_a_site_that_works_again_is_resolved():
    [finding] = problems(pool(lambda one: one.machine in NORTH and one.at < 1500, retries=True)).itertuples()
    assert (finding.site, finding.status, finding.advice) == ("north.example", "resolved", "")


def test_a_version_that_fails_at_every_site():
    versions = {name: "25.0.1" if name < "node3" else "24.0.5" for name in NORTH + SOUTH + WEST}
    logs = pool(lambda one: versions[one.machine] == "25.0.1", versions=versions)
    assert shared(logs) == ["version:25.0.1"]
    assert "HTCondor 25.0.1" in logs.findings["summary"][0]
    assert logs.findings["site"].isna().all()


def test_a_site_that_alone_has_a_version_names_both():
    versions = {name: "25.0.1" if name in NORTH else "24.0.5" for name in NORTH + SOUTH + WEST}
    [finding] = problems(pool(lambda one: one.machine in NORTH, versions=versions)).query("site.notna()").itertuples()
    assert "also the only tries on machines with HTCondor 25.0.1" in finding.detail


def test_one_user_who_fails_where_others_run():
    [finding] = problems(pool(lambda one: one.user == "bob")).itertuples()
    assert finding.key == "starter_failed:user:bob"
    assert "jobs of bob" in finding.summary
    assert "tries of 2 other users on the same machines" in finding.detail


def test_one_submit_host_that_fails_where_another_runs():
    [finding] = problems(pool(lambda one: one.schedd == "ap2")).itertuples()
    assert (finding.key, finding.schedd) == ("starter_failed:ap2", "ap2.pool.example")
    assert "tries from 1 other submit host on the same machines" in finding.detail


def test_a_user_who_alone_goes_to_a_broken_site_is_not_blamed():
    logs = pool(lambda one: one.machine in NORTH, user_of=lambda machine: "bob" if machine in NORTH else "alice")
    assert shared(logs) == ["site:north.example"]
    assert "also the only tries of bob's jobs" in logs.findings["detail"][0]


def test_holds_are_a_sites_only_if_the_same_clusters_run_elsewhere():
    def at_north(one):
        return one.machine in NORTH

    assert shared(pool(at_north, failure=HELD)) == ["site:north.example"]
    assert shared(pool(at_north, failure=HELD, user_of=lambda name: "bob" if name in NORTH else "alice")) == []
    assert shared(pool(lambda one: one.user == "bob", failure=HELD)) == []


def test_an_outage_of_the_whole_pool_is_not_put_down_to_who_was_there():
    class Shifts:
        """Bob's jobs come only while the pool is broken."""

        n = 0

        def __call__(self, _):
            self.n += 1
            return "bob" if 100 < self.n <= 160 else "alice"

    assert shared(pool(lambda one: one.user == "bob", user_of=Shifts())) == []


def test_an_outage_of_the_whole_pool_is_one_finding():
    logs = pool(lambda one: 300 < one.at < 3000, retries=True)
    [finding] = problems(logs).itertuples()
    assert finding.summary.startswith("Jobs failed to start 269 times, on 18 machines")


def test_many_broken_machines_beside_working_ones_are_each_named():
    broken = NORTH[:3] + SOUTH[:3] + WEST[:3]
    assert sorted(problems(pool(lambda one: one.machine in broken))["machine"]) == sorted(broken)


@pytest.mark.parametrize("seed", range(12))
def test_failures_by_chance_have_nothing_in_common(seed):
    dice = random.Random(seed)
    rate = dice.choice((0.03, 0.1, 0.5, 0.9))
    assert shared(pool(lambda _: dice.random() < rate)) == []


def test_no_command_is_aimed_at_a_glidein():
    def advice(**options):
        return " ".join(problems(pool(lambda one: one.machine == NORTH[0], **options))["advice"])

    assert "condor_off" in advice()
    assert "condor_" not in advice(glidein="glidein_12_34@")
    assert f'Machine =!= "{NORTH[0]}"' in advice(glidein="glidein_12_34@")


def test_a_name_is_shortened_only_where_it_stays_unique():
    logs = pool(lambda one: one.machine == NORTH[0], [*NORTH[:2], SOUTH[0]])
    assert rows(problems(logs), "key") == [("starter_failed:node1.north.example",)]
    logs = pool(lambda one: one.machine == NORTH[1], [*NORTH[:2], SOUTH[0]])
    assert rows(problems(logs), "key") == [("starter_failed:node2",)]


def passing_through(glidein, n_slots):
    """Each cycle matches a job to a new machine, which is never seen again, and rejects job 1.0."""
    negotiator, schedd = [], []
    for number in range(8):
        at, slot, address = 600 * number, f"slot1@{glidein}node{number}.north.example", f"<10.0.1.{number}:9618>"
        job, match = f"2.{number}", f"{slot} {address} for bob"
        negotiator += [
            f"{at} ---------- Started Negotiation Cycle ----------",
            f"{at} Public ads include 2 submitter, {n_slots} startd",
            f"{at}       Matched {job} bob@example.org $AP preempting none {address} {slot}",
            f"{at}       Rejected 1.0 alice@example.org $AP: no match found",
            f"{at} ---------- Finished Negotiation Cycle ----------",
        ]
        schedd += [
            f"{at} Started shadow for job {job} on {match}, (shadow pid = {number + 9})",
            f"{at + 60} Shadow pid {number + 9} for job {job} exited with status 100",
            f"{at + 60} Match record ({match}, {job}) deleted",
        ]
    logs = load({"NegotiatorLog": log("\n".join(negotiator)), "SchedLog": log("\n".join(schedd))})
    return logs.findings.query("cause == 'no_match'")["detail"].item()


def test_a_glidein_that_has_left_is_no_idle_slot():
    assert "The idle slots on node0, node1" in passing_through("", 20)
    assert "idle slots" not in passing_through("glidein_12_34@", 20)


def test_no_more_slots_are_idle_than_the_negotiator_has():
    assert "The idle slots on node0 and node1 did not match" in passing_through("", 2)
