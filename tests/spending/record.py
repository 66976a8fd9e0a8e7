#!/usr/bin/env python3
"""Records recorded.tar.xz in this folder: a real pool's daemon logs, with the event log and history of the same jobs.

Needs root and the lab in ../shared/lab, beside the checkout, after its setup.sh. It takes about three minutes.
"""

import importlib
import subprocess
import sys
import tarfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
LAB = HERE.parents[2] / "shared" / "lab"
SLOW_LINK = "root tbf rate 40mbit burst 64kb latency 200ms"
"""5 MB a second, so that transfers take seconds."""
WORK = "#!/bin/sh\nsleep $1\nhead -c ${2}000000 /dev/urandom > out.dat\n"


def work(seconds: int, megabytes_out: int, more: str) -> str:
    return f"executable = work.sh\narguments = {seconds} {megabytes_out}\ntransfer_output_files = out.dat\n{more}"


def run_jobs(pool, lab) -> None:
    for host in ("ap1", "ep1", "ep2"):
        subprocess.run(f"tc -n {pool.name}-{host} qdisc add dev eth0 {SLOW_LINK}".split(), check=True)
    pool.run("ap1", "cat > work.sh; chmod 755 work.sh; head -c 25000000 /dev/urandom > in.dat", stdin=WORK)
    ep1, ep2, big_input = lab.on_machine("ep1"), lab.on_machine("ep2"), "transfer_input_files = in.dat\n"

    transfers = pool.submit(work(6, 20, big_input + ep2), count=3)  # the third waits, and reuses a claim
    wide = pool.submit(work(8, 15, f"request_cpus = 3\n{big_input}initialdir = /home\n{ep1}"))
    lab.until(pool, wide)

    evicted = pool.submit(f"arguments = 20\nrequest_cpus = 2\n{ep1}", user="bob")
    held = pool.submit(f"arguments = 12\n{ep1}", user="bob")
    no_input = pool.submit(f"transfer_input_files = late.dat\n{ep2}", user="bob")
    submitted_held = pool.submit(f"hold = true\n{ep2}")
    local = pool.submit("universe = local\narguments = 5")
    lab.until(pool, evicted + held, "001")
    time.sleep(7)
    pool.run("ap1", f"condor_vacate_job {evicted[0]}; condor_hold {held[0]}")
    lab.until(pool, no_input, "012")
    time.sleep(10)
    pool.run("ap1", f"echo here > late.dat; condor_release {held[0]} {no_input[0]} {submitted_held[0]}")
    lab.until(pool, transfers + evicted + held + no_input + submitted_held + local)
    time.sleep(3)


def main() -> None:
    sys.path.insert(0, str(LAB))
    lab = importlib.import_module("capture")
    hosts = [lab.Host("cm"), lab.Host("ap1"), lab.Host("ep1", lab.PARTITIONABLE), lab.Host("ep2", lab.STATIC)]
    with lab.Pool("spending", hosts) as pool:
        run_jobs(pool, lab)
        for host in pool.hosts:
            pool.power_off(host)
        with tarfile.open(HERE / "recorded.tar.xz", "w:xz") as tar:
            for name in ("Negotiator", "Sched", "Shadow", "Start"):
                for path in sorted(pool.folder.glob(f"*/log/{name}*Log*")):
                    tar.add(path, f"{path.parts[-3]}/{path.name}")
            tar.add(pool.folder / "ap1/lib/EventLog", "ap1/EventLog")
            tar.add(pool.folder / "ap1/lib/spool/history", "ap1/history")


if __name__ == "__main__":
    main()
