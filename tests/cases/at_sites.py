"""Scenarios for record.py with the faults of real sites: security, hooks, policies, CCB and flocking."""

import time
from dataclasses import dataclass, field

from after_start import running
from capture import (
    LONG,
    NO_MATCH_SESSIONS,
    Expectation,
    attempt,
    finding,
    job_events,
    on_machine,
    runs,
    scenario,
    until,
    verdict,
)
from pool import DOMAIN, PARTITIONABLE, STATIC, Host
from sites import SIGNS, TOKENS, Late, Site

PROMPT_POLICY = "PERIODIC_EXPR_INTERVAL = 5\n"
SECOND_POOL = f"CONDOR_HOST = cm2.{DOMAIN}\n"
EP1_IS_ABSENT = r"(?=[\s\S]*\bep1\b)[\s\S]*(collector|(?<!/)advertis|absent|not in the pool)"

Saying = dict[str, str | bool | None]


@dataclass
class Case:
    """The right answers for a recording, under the names that case.json gives them."""

    expect: list[Expectation]
    says: list[Saying]
    also: list[Expectation] = field(default_factory=list)
    quiet: bool = False
    never_launched: list[str] = field(default_factory=list)
    """Jobs whose starts in the job event log are not runs."""


def says(jobs: list[str] | None, pattern: str) -> list[Saying]:
    """What `explain` must say of the first of these jobs or, with none, what `diagnose` must say."""
    return [{"job": jobs[0] if jobs else None, "pattern": pattern}]


def never_says(pattern: str) -> list[Saying]:
    return [{"job": None, "pattern": pattern, "never": True}]


def note(cause: str, machine: str | None = None) -> list[Expectation]:
    """A finding of any severity."""
    return [label | {"level": "note"} for label in finding(cause, machine)]


def times(pool: Site, jobs: list[str], code: str) -> int:
    """How often the jobs have logged an event."""
    return sum(logged == code and job in jobs for logged, job, _ in job_events(pool, "ap1"))


def script(pool: Site, name: str, text: str) -> str:
    """Writes a program on the submit host, and returns the submit commands that run it."""
    pool.write("ap1", f"home/{name}", text)
    return f"executable = /home/{name}\narguments =\n"


def large_input(pool: Site, megabytes: int) -> str:
    pool.run("ap1", f"head -c {megabytes}M /dev/zero >input.dat", "alice")
    return "transfer_input_files = input.dat\n"


def one_job_for_ep1(pool: Site, seconds: int, description: str = "") -> tuple[list[str], list[str]]:
    """Submits a job that needs ep1 and two that finish on ep2, then waits."""
    bad, fine = pool.submit(description + on_machine("ep1")), pool.submit(on_machine("ep2"), count=2, user="bob")
    until(pool, fine)
    time.sleep(seconds)
    return bad, fine


def ep1_cannot_join(pool: Site, reason: str) -> Case:
    pool.start("ep1")
    bad, fine = one_job_for_ep1(pool, 45)
    assert "ep1" not in pool.run("cm", "condor_status -af Machine")
    return Case(
        verdict(bad, "no_match|collector_unreachable") + verdict(fine, "ok") + finding("collector_unreachable", "ep1"),
        says(bad, EP1_IS_ABSENT) + says(None, reason),
    )


def join_with_tokens(pool: Site, *names: str) -> None:
    for name in names:
        pool.give_token(name)
    pool.join(*names)


@scenario(Host("ep1", PARTITIONABLE))
def negotiator_off(pool: Site) -> Case:
    """The negotiator is turned off with condor_off. Jobs submitted later wait beside an idle machine."""
    fine = pool.submit(count=2)
    until(pool, fine)
    time.sleep(22)
    pool.run("cm", "condor_off -daemon negotiator")
    time.sleep(5)
    waiting = pool.submit(count=2, user="bob")
    time.sleep(100)
    assert not times(pool, waiting, "001")
    reason = r"negotiator.{0,80}(\boff\b|\bdown\b|stopped|exited|not running)|no negotiat"
    return Case(
        verdict(fine, "ok") + verdict(waiting, "negotiator_down") + finding("negotiator_down"),
        says(waiting, reason) + says(None, reason),
    )


@scenario(
    Host("cm", SIGNS + f"ALLOW_DAEMON = condor@{DOMAIN}, root@{DOMAIN}\n"),
    Late("ap1"),
    Late("ep1", PARTITIONABLE),
    Late("ep2", PARTITIONABLE),
    config=TOKENS + "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, IDTOKENS, ANONYMOUS\n",
)
def token_request_pending(pool: Site) -> Case:
    """A new machine has no token and asks the collector for one. Nobody approves the request."""
    join_with_tokens(pool, "ap1", "ep2")
    case = ep1_cannot_join(pool, r"token.request|approv")
    assert "RequestId" in pool.run("cm", "condor_token_request_list")
    return case


@scenario(Host("cm", SIGNS), Late("ap1"), Late("ep1", PARTITIONABLE), Late("ep2", PARTITIONABLE), config=TOKENS)
def token_expired(pool: Site) -> Case:
    """One machine starts with an IDTOKEN that has expired."""
    pool.give_token("ep1", "-lifetime 1")
    join_with_tokens(pool, "ap1", "ep2")
    time.sleep(3)
    return ep1_cannot_join(pool, r"IDTOKEN|\btokens?\b")


@scenario(
    Host("cm", f"ALLOW_DAEMON = cm.{DOMAIN}, ap1.{DOMAIN}\nALLOW_ADVERTISE_MASTER = *\nALLOW_ADVERTISE_STARTD = ep2.*"),
    Late("ep1", PARTITIONABLE),
    Host("ep2", PARTITIONABLE),
)
def startd_not_allowed(pool: Site) -> Case:
    """The collector's ALLOW_ADVERTISE_STARTD leaves one machine out."""
    return ep1_cannot_join(pool, "ADVERTISE_STARTD")


@scenario(Late("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE))
def collector_name_unresolved(pool: Site) -> Case:
    """One machine cannot resolve the name of the central manager."""
    hosts = pool.folder / "ep1" / "hosts"
    hosts.write_text("".join(line for line in hosts.read_text().splitlines(True) if f" cm.{DOMAIN}" not in line))
    return ep1_cannot_join(pool, r"(?<![/_])(un)?resol[vu]|\bDNS\b|unknown host|look.?up")


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE))
def user_ceiling(pool: Site) -> Case:
    """A user has a ceiling of two cores, so her other jobs wait beside idle cores. Another user's jobs run."""
    first = running(pool, LONG, count=2)
    pool.run("cm", f"condor_userprio -setceiling alice@{DOMAIN} 2")
    time.sleep(12)
    waiting, fine = pool.submit(count=3), pool.submit(count=2, user="bob")
    until(pool, fine)
    time.sleep(35)
    return Case(
        verdict(first + fine, "ok") + verdict(waiting, "quota_exceeded") + note("quota_exceeded"),
        says(waiting, "ceiling") + says(None, r"alice.{0,120}ceiling|ceiling.{0,120}alice"),
    )


@scenario(Host("ap1", "JOB_START_DELAY = 600\n"), Host("ep1", PARTITIONABLE), Host("ep2", STATIC))
def job_start_delay(pool: Site) -> Case:
    """JOB_START_DELAY is ten minutes, so one job starts and the others hold claims that stay idle."""
    jobs = pool.submit(LONG, count=4)
    pool.wait(lambda: runs(pool))
    time.sleep(100)
    started = [job for job in jobs if times(pool, [job], "001")]
    waiting = [job for job in jobs if job not in started]
    assert waiting
    return Case(
        verdict(started, "ok") + verdict(waiting, "schedd_limit") + note("schedd_limit"),
        says(waiting, "JOB_START_DELAY") + says(None, "JOB_START_DELAY"),
    )


@scenario(Host("ep1", PARTITIONABLE + "USER_JOB_WRAPPER = /opt/site/run_job\n"), Host("ep2", PARTITIONABLE))
def wrapper_missing(pool: Site) -> Case:
    """One machine's USER_JOB_WRAPPER names a file that does not exist."""
    bad, fine = one_job_for_ep1(pool, 25)
    return Case(
        verdict(bad, "starter_failed") + verdict(fine, "ok") + finding("starter_failed", "ep1"),
        says(bad, "wrapper") + says(None, "wrapper"),
        never_launched=bad,
    )


@scenario(
    Late("ep1", PARTITIONABLE + "STARTER_JOB_HOOK_KEYWORD = SITE\nSITE_HOOK_PREPARE_JOB = /var/lib/condor/mounts\n"),
    Host("ep2", PARTITIONABLE),
)
def prepare_hook_fails(pool: Site) -> Case:
    """One machine's prepare-job hook exits with status 1."""
    pool.write("ep1", "lib/mounts", "#!/bin/sh\ncat >/dev/null\necho 'cannot mount /data' >&2\nexit 1\n")
    pool.join("ep1")
    bad, fine = one_job_for_ep1(pool, 20)
    until(pool, bad, "012", seconds=10)
    return Case(
        verdict(bad, "job_held|starter_failed") + verdict(fine, "ok"),
        says(bad, r"\bhook|PREPARE_JOB") + says(None, r"\bhook|PREPARE_JOB"),
        never_launched=bad,
    )


@scenario(Host("ap1", PROMPT_POLICY + "MAX_TRANSFER_INPUT_MB = 2\n"), Host("ep1", PARTITIONABLE + "NUM_CPUS = 8\n"))
def output_missing(pool: Site) -> Case:
    """Jobs are held for an unwritten output, no #!, a bad #!, too much input, no output folder, too long a run."""
    unwritten = pool.submit("transfer_output_files = result.dat")
    no_shebang = pool.submit(script(pool, "plain.sh", "echo done\n"))
    bad_shebang = pool.submit(script(pool, "fit.py", "#!/opt/python/bin/python\nprint('done')\n"))
    too_large = pool.submit(large_input(pool, 5))
    writes = script(pool, "sum.sh", "#!/bin/sh\nsleep 2\necho 42 >sum.txt\n")
    no_folder = pool.submit(writes + 'transfer_output_remaps = "sum.txt = /data/results/sum.txt"')
    too_long = pool.submit(LONG + "\nallowed_execute_duration = 10")
    fine = pool.submit(count=2, user="bob")
    held = unwritten + no_shebang + bad_shebang + too_large + no_folder + too_long
    until(pool, held, "012", seconds=90)
    until(pool, fine)
    time.sleep(8)
    return Case(
        verdict(held, "job_held") + verdict(fine, "ok"),
        [
            *says(unwritten, r"result\.dat"),
            *says(no_shebang, r"Exec format|#!"),
            *says(bad_shebang, r"interpreter|#!"),
            *says(too_large, r"MAX_?TRANSFER_?INPUT_?MB|max total (download|upload)"),
            *says(no_folder, "/data/results"),
            *says(too_long, "allowed.?execute.?duration"),
        ],
        never_launched=no_shebang + bad_shebang + too_large,
    )


@scenario(Host("ap1", PROMPT_POLICY), Host("ep1", PARTITIONABLE))
def release_loop(pool: Site) -> Case:
    """A job never writes its output file, and its periodic_release lets it run and be held again and again."""
    bad = pool.submit("transfer_output_files = result.dat\nperiodic_release = time() - EnteredCurrentStatus > 10")
    fine = pool.submit(count=2, user="bob")
    until(pool, fine)
    pool.wait(lambda: times(pool, bad, "012") >= 4, 180)
    return Case(
        verdict(bad, "job_held") + verdict(fine, "ok"),
        says(bad, r"result\.dat") + says(bad, r"periodic_?release|released.{0,60}(again|times)|held (again|\w+ times)"),
    )


@scenario(Host("ep1", PARTITIONABLE))
def requeue_loop(pool: Site) -> Case:
    """Three jobs exit with status 3: on_exit_remove requeues one for ever, one has max_retries, one on_exit_hold."""
    fails = script(pool, "solve.sh", "#!/bin/sh\nsleep 8\nexit 3\n")
    looping = pool.submit(fails + "on_exit_remove = ExitCode =?= 0")
    retried = pool.submit(fails + "max_retries = 2")
    held = pool.submit(fails + "on_exit_hold = ExitCode =!= 0")
    fine = pool.submit(count=2, user="bob")
    until(pool, retried + fine)
    until(pool, held, "012")
    starts = times(pool, looping, "001")
    pool.wait(lambda: times(pool, looping, "001") >= starts + 3)
    return Case(
        [
            *attempt(looping + retried, "job_requeued"),
            *verdict(looping, "job_requeued"),
            *verdict(retried, "ok|job_requeued"),
            *verdict(held, "job_held"),
            *verdict(fine, "ok"),
        ],
        says(looping, r"on_?exit_?remove|re-?queue") + says(held, "on_?exit_?hold"),
    )


@scenario(
    Host(
        "ap1",
        PROMPT_POLICY + "SYSTEM_PERIODIC_HOLD = time() - EnteredCurrentStatus > "
        "(JobStatus == 2 ? 15 : RequestMemory > 16000 ? 30 : 3600)\n",
    ),
    Host("ep1", PARTITIONABLE),
)
def system_hold(pool: Site) -> Case:
    """SYSTEM_PERIODIC_HOLD holds a job that runs too long, and an idle one that asks for too much memory."""
    started, idle = pool.submit(LONG), pool.submit("request_memory = 20000")
    fine = pool.submit(count=2, user="bob")
    until(pool, started + idle, "012")
    until(pool, fine)
    time.sleep(22)
    return Case(
        verdict(started + idle, "job_held") + verdict(fine, "ok"),
        says(started, "SYSTEM_PERIODIC_HOLD") + says(idle, "SYSTEM_PERIODIC_HOLD"),
    )


@scenario(
    Host("ep1", PARTITIONABLE + "CCB_ADDRESS = $(COLLECTOR_HOST)\nPRIVATE_NETWORK_NAME = annex\n"),
    Host("ep2", PARTITIONABLE),
)
def ccb_broken(pool: Site) -> Case:
    """A machine is behind CCB, and the submit host's firewall refuses the connections that it makes back."""
    pool.firewall("ep1", against="ap1")
    pool.firewall("ap1", against="ep1")
    bad, fine = one_job_for_ep1(pool, 45)
    reason = r"\bCCB\b|revers\w+ connect|connect\w* back"
    return Case(
        verdict(bad, "startd_unreachable") + verdict(fine, "ok") + finding("startd_unreachable", "ep1"),
        says(bad, reason) + says(None, reason),
    )


@scenario(
    Host("ap1", f"FLOCK_TO = cm2.{DOMAIN}\n"),
    Host("cm2", SECOND_POOL + f"FLOCK_FROM = ap1.{DOMAIN}\n"),
    Host("ep1", STATIC),
    Host("ep2", PARTITIONABLE + SECOND_POOL),
)
def flock_healthy(pool: Site) -> Case:
    """No fault: the home pool is full, so jobs flock to a second pool and run there."""
    at_home = running(pool, f"{LONG}\n{on_machine('ep1')}", count=2)
    flocked = pool.submit("arguments = 5", count=6)
    until(pool, flocked, seconds=200)
    time.sleep(12)
    return Case(verdict(at_home + flocked, "ok"), says(flocked, r"\bep2\b"), quiet=True)


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE))
def execute_disk_full(pool: Site) -> Case:
    """One machine's EXECUTE has too little space left for the input of a job that asks for less disk than it needs."""
    pool.run("ep1", "mount -t tmpfs -o size=16m,mode=755,uid=$(id -u condor) scratch /var/lib/condor/execute")
    bad, fine = one_job_for_ep1(pool, 25, large_input(pool, 24) + "request_disk = 2MB\n")
    until(pool, bad, "012", seconds=10)
    reason = r"No space left|disk.{0,20}full|out of (disk )?space"
    return Case(
        verdict(bad, "job_held|starter_failed") + verdict(fine, "ok"),
        says(bad, reason) + says(None, reason),
        never_launched=bad,
    )


@scenario(Host("ep1", PARTITIONABLE + "MEMORY = 65536\n"), Host("ep2", PARTITIONABLE))
def machine_switched_off(pool: Site) -> Case:
    """The only large machine is turned off peacefully. Its job finishes, and the next large job waits."""
    last = running(pool, "arguments = 20\nrequest_memory = 32000")
    pool.run("ep1", "condor_off -startd -peaceful")
    until(pool, last)
    time.sleep(5)
    waiting, fine = pool.submit("request_memory = 32000"), pool.submit(count=2, user="bob")
    until(pool, fine)
    time.sleep(35)
    return Case(
        verdict(last + fine, "ok") + verdict(waiting, "no_match|machine_drained"),
        says(waiting, r"(?=[\s\S]*\bep1\b)[\s\S]*(\boff\b|condor_off|shut ?down|stopped|peaceful)"),
        also=note("machine_drained", "ep1"),
    )


@scenario(Host("ep1", PARTITIONABLE), Host("ep2", PARTITIONABLE), Host("ep3", STATIC))
def failing_jobs_everywhere(pool: Site) -> Case:
    """No fault of the pool: one user's jobs exit with status 1 at once on every machine, and another's succeed."""
    failing = pool.submit("executable = /bin/false", count=60)
    pool.wait(lambda: runs(pool))
    fine = pool.submit("arguments = 10", count=12, user="bob")
    until(pool, fine + failing)
    assert len({run["machine"] for run in runs(pool) if run["job"] in failing}) == 3
    time.sleep(5)
    return Case(
        verdict(fine + failing, "ok"), says(failing, r"(status|code) 1\b") + never_says("black.?hole"), quiet=True
    )


@scenario(
    Host("ap1", "SEC_DEFAULT_ENCRYPTION = NEVER\n"),
    Host("ep1", PARTITIONABLE + "SEC_DEFAULT_ENCRYPTION = REQUIRED\n"),
    Host("ep2", PARTITIONABLE),
    config=NO_MATCH_SESSIONS,
)
def encryption_clash(pool: Site) -> Case:
    """One machine requires encryption, and the submit host never allows it."""
    bad, fine = one_job_for_ep1(pool, 30)
    reason = r"encrypt|security polic|SEC_\w+"
    return Case(
        verdict(bad, "claim_denied") + verdict(fine, "ok") + finding("claim_denied", "ep1"),
        says(bad, reason) + says(None, reason),
    )


@scenario(Host("ep1", PARTITIONABLE))
def dollar_dollar(pool: Site) -> Case:
    """A job's arguments have $$(Missing), an attribute that the matched machine lacks."""
    bad, fine = pool.submit("arguments = $$(Missing)"), pool.submit(count=2, user="bob")
    until(pool, bad, "012")
    until(pool, fine)
    time.sleep(10)
    return Case(verdict(bad, "job_held") + verdict(fine, "ok"), says(bad, r"\$\$\(Missing\)|(cannot|not) expand"))
