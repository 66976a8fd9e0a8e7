"""Measures condorlog against its speed targets, and prints a Markdown table. Progress goes to stderr.

The exit status is 1 if a result was wrong or a command failed. A missed target shows only in the table.
"""

import argparse
import platform
import sys
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import psutil

from bench import tools
from bench.measure import CommandError
from bench.table import HEADING, Row, yes_or_no
from bench.targets import GROUPS, Settings
from bench.verdicts import WrongResultError


def main() -> int:
    settings = _settings()
    rows, status = [], 0
    for group in dict.fromkeys(GROUPS[name] for name in settings.groups):
        name = ", ".join(name for name in settings.groups if GROUPS[name] is group)
        print(name, file=sys.stderr)
        try:
            for row in group(settings):
                rows.append(row)
        except (CommandError, TimeoutError, WrongResultError) as error:
            problem = "wrong result" if isinstance(error, WrongResultError) else "failed"
            rows.append(Row(name, f"{problem}: {error}", holds=yes_or_no(False)))
            status = 1
    print(_conditions(settings), "", HEADING, *rows, sep="\n")
    return status


def _settings() -> Settings:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    option = parser.add_argument
    option("--size", type=int, default=1000, metavar="MB", help="of the large pool; the others follow (default: 1000)")
    option("--only", nargs="+", choices=GROUPS, default=list(GROUPS), metavar="GROUP", help=f"of: {', '.join(GROUPS)}")
    option("--repeats", type=int, default=3, metavar="N", help="runs of each side (default: 3)")
    option("--logs", type=Path, metavar="DIR", help="uncompressed logs of your own, in place of the large pool")
    given = parser.parse_args()
    if min(given.size, given.repeats) < 1:
        parser.error("--size and --repeats must be at least 1")
    if given.logs and not given.logs.is_dir():
        parser.error(f"{given.logs} is not a folder")
    return Settings(given.size, given.repeats, given.only, given.logs and given.logs.resolve())


def _conditions(settings: Settings) -> str:
    machine = f"{psutil.cpu_count()} cores, {psutil.virtual_memory().total / 1e9:.0f} GB"
    versions = [
        tools.condorlog("--version").stdout.strip(),
        f"Python {platform.python_version()}",
        *map(_installed, ("pandas", "pyarrow", "dask")),
        tools.version("lnav"),
    ]
    return (
        f"{platform.system()} {platform.machine()}, {machine}; {', '.join(versions)}.\n"
        f"Median and range of alternating runs, {settings.repeats} of each side. Memory is summed RSS."
    )


def _installed(package: str) -> str:
    try:
        return f"{package} {version(package)}"
    except PackageNotFoundError:
        return f"no {package}"


if __name__ == "__main__":
    sys.exit(main())
