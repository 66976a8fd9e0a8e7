"""Fails unless enough of the three main logs' messages have a kind, as a mean over the given sets of logs.

Usage: recognised.py LEAST_SHARE ARCHIVE...
"""

import sys

import pandas as pd

import condorlog

least, *archives = sys.argv[1:]
files = pd.concat({archive: condorlog.load(archive).files for archive in archives}, names=["set"])
main_logs = files[files["daemon"].isin(["negotiator", "schedd", "startd"])]
counts = main_logs.groupby(["daemon", "set"])[["n_recognised", "n_lines"]].sum()
shares = (counts["n_recognised"] / counts["n_lines"]).groupby("daemon").mean()
print(f"recognised in {len(archives)} sets:", ", ".join(f"{daemon} {share:.2%}" for daemon, share in shares.items()))
sys.exit(0 if len(shares) == 3 and (shares >= float(least)).all() else 1)
