"""How each measured program is started."""

import re
import shutil
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measure import CommandError, Run, run

CONDORLOG = Path(sysconfig.get_path("scripts")) / "condorlog"
LNAV_QUERY = ";select count(*), sum(log_body like '%NOT accepted%') from condor"


def condorlog(*arguments: str | Path) -> Run:
    return run(CONDORLOG, *arguments)


def python(*arguments: str | Path) -> Run:
    return run(sys.executable, *arguments)


def lnav(log: Path) -> Run:
    with TemporaryDirectory() as home:
        formats = Path(home, ".lnav/formats/installed")
        formats.mkdir(parents=True)
        shutil.copy(Path(__file__).with_name("lnav_format.json"), formats)
        result = run("lnav", "-n", "-c", LNAV_QUERY, log, env={"HOME": home, "XDG_CONFIG_HOME": home, "TMPDIR": home})
    if not re.search(r"^\s*[1-9]", result.stdout, re.MULTILINE):
        raise CommandError(f"lnav counted no message in {log}, so its time says nothing.")
    return result


def gunzip(archive: Path) -> Run:
    return run("gzip", "-dc", archive, quiet=True)


def version(tool: str) -> str:
    return run(tool, "--version").stdout.splitlines()[0] if shutil.which(tool) else f"no {tool}"
