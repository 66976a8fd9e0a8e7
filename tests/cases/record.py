#!/usr/bin/env python3
"""Records the cases in this folder on a real HTCondor pool, each as NAME/logs.tar.xz and NAME/case.json.

Usage: record.py [SCENARIO ...]

Needs root and the lab in ../shared/lab, beside the checkout, after its setup.sh. A scenario takes a minute or two.
Labels come from the injected fault and the job event log, never from condorlog.
"""

import functools
import importlib
import json
import re
import subprocess
import sys
import tarfile
import time
from pathlib import Path

CASES = Path(__file__).resolve().parent
LAB = CASES.parents[2] / "shared" / "lab"
SITES = (
    "at_sites",
    "more_at_sites",
    "limits_and_policy",
    "misconfigured_hosts",
    "services_and_glideins",
    "everyday_faults",
    "workflows",
)
NAME_JOBS = ("NegotiatorLog", "MatchLog", "SchedLog", "ShadowLog", "StartLog", "StarterLog.slot")
MORE_STAGES = {"schedd_limit": "negotiation", "job_requeued": "execution", "removed_by_policy": "execution"}
"""Of the causes that the lab's own table lacks."""
SILENCE = 'table inet end {\nchain i {\ntype filter hook input priority -1\niifname "eth0" drop\n}\n}\n'


def ending_in_silence(script):
    """Cuts the network after a scenario, or one host could log another's shutdown as an unlabelled fault."""

    @functools.wraps(script)
    def run(pool):
        labels = script(pool)
        for host in pool.hosts:
            nft = ["ip", "netns", "exec", f"{pool.name}-{host}", "nft", "-f", "-"]
            subprocess.run(nft, input=SILENCE, text=True, check=True)
        return labels

    return run


def is_named(job: str, logs: str) -> bool:
    """Whether the logs mention a job. The negotiator pads its ID with zeros."""
    cluster, proc = job.split(".")
    return bool(re.search(rf"(?<![\w.:$-])(?<!Cpus: )0*{cluster}\.0*{proc}(?!\w|\.\d| seconds)", logs))


def record_site(name: str) -> None:
    """Records a scenario of a site, which returns a whole case and may have hosts that never join."""
    capture, sites = importlib.import_module("capture"), importlib.import_module("sites")
    script, hosts, config = capture.SCENARIOS[name]
    with sites.Site(name[:12], hosts, config) as pool:
        version = pool.run("cm", "condor_version").split()[1]
        case = script(pool)
        time.sleep(3)
        for host in pool.hosts:
            pool.power_off(host)
        runs = [run for run in capture.runs(pool) if run["job"] not in case.never_launched]
        for label in case.expect:
            if label["job"] and (label["cause"] == "ok" or label["stage"] in ("negotiation", "match", "claim")):
                ran = any(run["job"] == label["job"] for run in runs)
                assert ran == (label["cause"] == "ok"), f"{name}: the event log contradicts {label}"
        files = [path for log in NAME_JOBS for path in pool.folder.glob(f"*/log/{log}*")]
        of_dags = [path for end in ("dagman.out", "nodes.log") for path in pool.folder.glob(f"*/home/*.{end}")]
        logs = "".join(path.read_text(errors="replace") for path in files + of_dags)
        (CASES / name).mkdir(exist_ok=True)
        with tarfile.open(CASES / name / "logs.tar.xz", "w:xz") as tar:
            for host in pool.hosts:
                tar.add(pool.folder / host / "log", f"{host}/var/log/condor")
            for path in of_dags:
                tar.add(path, path.relative_to(pool.folder))
    unnamed = [label for label in case.expect if label["job"] and not is_named(label["job"], logs)]
    answers = {
        "version": version,
        "about": script.__doc__,
        "labels": "injected fault; runs from the job event log",
        "expect": [label for label in case.expect if label not in unnamed],
        "runs": runs,
    }
    optional = {"unnamed": unnamed, "also": case.also, "says": case.says, "quiet": case.quiet}
    answers |= {key: value for key, value in optional.items() if value}
    (CASES / name / "case.json").write_text(json.dumps(answers, indent=1) + "\n")


def main() -> None:
    sys.path[:0] = [str(CASES), str(LAB)]
    capture = importlib.import_module("capture")
    capture.STAGE_OF |= MORE_STAGES
    capture.SCENARIOS.clear()  # the lab's own scenarios are recorded elsewhere
    for scenarios in ("before_start", "after_start", *SITES):
        importlib.import_module(scenarios)
    for name in sys.argv[1:] or list(capture.SCENARIOS):
        script, hosts, config = capture.SCENARIOS[name]
        capture.SCENARIOS[name] = (ending_in_silence(script), hosts, config)
        if script.__module__ in SITES:
            record_site(name)
        else:
            capture.capture(name, CASES / name)
        print("captured", name, flush=True)


if __name__ == "__main__":
    main()
