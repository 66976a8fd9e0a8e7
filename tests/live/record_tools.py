#!/usr/bin/env python3
"""Records what HTCondor's tools print on a real pool, as recorded.tar.xz, for the tests of `why` and `collect`.

Needs root and the lab in ../shared/lab, beside the checkout. Takes about a minute. Job 1.0 has run, 2.0 keeps failing
on ep1, whose job wrapper is missing, 3.0 fits no slot, and 4.0 is a DAG whose node is on hold.
"""

import io
import json
import shlex
import sys
import tarfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[2] / "shared" / "lab"))

from capture import on_machine, until  # noqa: E402
from pool import DOMAIN, PARTITIONABLE, Host  # noqa: E402
from sites import Site  # noqa: E402

from condorlog.live import tools  # noqa: E402

LOGS = {
    "ap1": "SCHEDD SHADOW MASTER",
    "cm": "NEGOTIATOR COLLECTOR MASTER",
    "ep1": "STARTD MASTER STARTER.slot1_1",
    "ep2": "STARTD MASTER STARTER.slot1_1",
}
FILES = ("log/SchedLog", "log/ShadowLog", "log/MasterLog", "lib/EventLog", "home/*.log", "home/*.dagman.out")
NODE = "executable = /bin/sleep\nshould_transfer_files = yes\ntransfer_input_files = gone\nqueue\n"


def line(tool, **values):
    return shlex.join(tools.command_line(tool, pool=None, schedd=None, **values))


def fetch(host, log):
    return line(tools.FETCH, asked="-master", daemon_name=f"{host}.{DOMAIN}", log=log)


def answer(pool, command, user="root"):
    status = pool.run("ap1", f"{command} >out.{user} 2>err.{user}; echo $?", user)
    out, err = ((pool.folder / "ap1/home" / f"{name}.{user}").read_text() for name in ("out", "err"))
    return {"out": out, "err": err, "status": int(status)}


def break_things(pool):
    until(pool, pool.submit(on_machine("ep1"), user="bob"))
    pool.reconfigure("ep1", "USER_JOB_WRAPPER = /opt/site/wrapper")
    time.sleep(3)
    pool.submit(on_machine("ep1") + '\nlog = job.log\nenvironment = "API_KEY=hunter2"')
    pool.submit("request_memory = 99999")
    pool.write("ap1", "home/node.sub", on_machine("ep2") + "\n" + NODE, 0o644)
    pool.write("ap1", "home/my.dag", "JOB fit node.sub\n", 0o644)
    pool.run("ap1", "condor_submit_dag my.dag", "alice")
    time.sleep(35)
    pool.reconfigure("cm", "NEGOTIATOR_CYCLE_DELAY = 600")  # so that all answers are of one moment
    time.sleep(8)


def record(pool):
    commands = [line(tool) for tool in (tools.SETTINGS, tools.DAEMONS, tools.SLOTS, tools.WAITING_JOBS)]
    for job in ("1.0", "2.0", "3.0", "4.0", "99.0"):
        commands += [line(tool, job=job, count="1") for tool in (tools.JOB, tools.HISTORY, tools.ANALYSIS)]
    commands += [line(tools.NODE_JOBS, nodes="DAGManJobId == 4")]
    commands += [fetch(host, log) for host, logs in LOGS.items() for log in logs.split()]
    answers = {command: answer(pool, command) for command in commands}
    denied = answer(pool, fetch("ep1", "STARTD"), "alice")
    ping = line(tools.PING, address=tools.ADDRESS_IN_ERROR.search(denied["err"])[1])
    answers |= {
        "denied": denied,
        "ping": answer(pool, ping, "alice"),
        "no such file": answer(pool, fetch("ep1", "STARTD.old")),
        "not listed": answer(pool, fetch("ep9", "STARTD")),
        "no schedd": answer(pool, "condor_q -name ep2.example.org"),
        "no collector": answer(pool, "condor_status -pool nowhere"),
    }
    host = pool.folder / "ap1"
    paths = [path for pattern in FILES for path in host.glob(pattern)]
    members = [(str(path.relative_to(host)), path.read_bytes(), path.stat().st_mtime) for path in paths]
    pool.firewall("ep1", "ap1")
    answers |= {"refused": answer(pool, fetch("ep1", "STARTD")), "ping refused": answer(pool, ping)}
    with tarfile.open(HERE / "recorded.tar.xz", "w:xz") as tar:
        for name, text, date in [*members, ("answers.json", json.dumps(answers, indent=1).encode(), time.time())]:
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(text), int(date)
            tar.addfile(member, io.BytesIO(text))


if __name__ == "__main__":
    hosts = [Host("cm"), Host("ap1"), Host("ep1", PARTITIONABLE, "CST6"), Host("ep2", PARTITIONABLE)]
    with Site("tools", hosts, "ALLOW_ADMINISTRATOR = root@*/*, condor@*/*, condor_pool@*/*") as site:
        break_things(site)
        record(site)
