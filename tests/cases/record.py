#!/usr/bin/env python3
"""Records the cases in this folder on a real HTCondor pool, each as NAME/logs.tar.xz and NAME/case.json.

Usage: record.py [SCENARIO ...]

Needs root and the lab in ../shared/lab, beside the checkout, after its setup.sh. A scenario takes a minute or two.
Labels come from the injected fault and the job event log, never from condorlog.
"""

import functools
import importlib
import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).resolve().parent
LAB = CASES.parents[2] / "shared" / "lab"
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


def main() -> None:
    sys.path[:0] = [str(CASES), str(LAB)]
    capture = importlib.import_module("capture")
    capture.SCENARIOS.clear()  # the lab's own scenarios are recorded elsewhere
    for scenarios in ("before_start", "after_start"):
        importlib.import_module(scenarios)
    for name, (script, hosts, config) in capture.SCENARIOS.items():
        capture.SCENARIOS[name] = (ending_in_silence(script), hosts, config)
    sys.argv.insert(1, str(CASES))
    capture.main()


if __name__ == "__main__":
    main()
