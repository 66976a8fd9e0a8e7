"""Fails unless the first finding in a case of bigschedd.py is its broken site, with every failure there."""

import json
import sys
from pathlib import Path

import condorlog

folder = Path(sys.argv[1])
case, logs = json.loads((folder / "case.json").read_text()), condorlog.load(folder / "logs")
first = logs.findings.iloc[0]
machines = sorted(set(logs.attempts.loc[logs.attempts["finding_id"] == first["finding_id"], "machine"]))
if (first["site"], machines) != (case["black_hole_site"], case["black_hole_machines"]):
    sys.exit(f"The first finding is not the whole site {case['black_hole_site']}: {first['summary']}")
print(first["summary"])
