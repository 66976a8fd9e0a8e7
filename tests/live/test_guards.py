"""What `why` and `collect` may run, read and leave behind, and that no other command runs anything."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import sys
import tarfile
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from condorlog.cli import app
from condorlog.live import tools
from condorlog.live.running import Runner
from pools import SAMPLES

CONDORLOG = [sys.executable, "-m", "condorlog"]
READ_ONLY = {
    "condor_config_val",
    "condor_fetchlog",
    "condor_history",
    "condor_ping",
    "condor_q",
    "condor_status",
    "ssh",
}
ODD_NAMES = [
    "-oProxyCommand=x",
    "a b",
    "a;touch made",
    "$(touch made)",
    "`touch made`",
    "../../made",
    "..",
    "a'b",
    "a\n",
    "",
]


def hung(host):
    return [pid for note in host.notes for pid in note.get("pids", ())]


def is_gone(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        for _ in range(100):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                break
            time.sleep(0.02)
        else:
            return False
    return True


def test_the_table_holds_only_commands_that_change_nothing():
    table = [tool for tool in vars(tools).values() if isinstance(tool, tools.Tool)]
    assert {tool.words[0] for tool in table} == READ_ONLY
    assert not {word for tool in table for word in tool.words} & {"-set", "-rset", "-unset", "-runset", "-writeconfig"}


@pytest.mark.parametrize("name", ODD_NAMES)
@pytest.mark.parametrize("kind", ["host", "daemon_name", "log", "suffix", "setting", "job", "address"])
def test_an_odd_name_never_becomes_an_argument(kind, name):
    with pytest.raises(tools.Gap):
        tools.command_line(tools.Tool(("program", f"{{{kind}}}")), **{kind: f".{name}" if kind == "suffix" else name})


@pytest.mark.parametrize("slot", ["slot1@{}", "{}@ep2.example.org", "slot1@{}@ep2.example.org"])
def test_odd_names_in_ads_reach_no_command_and_no_path(run, host, tmp_path, slot):
    ad = host.printed("condor_q -long 3.0")
    names = [name for name in ODD_NAMES if name and "\n" not in name]
    ads = (
        ad.replace("ProcId = 0", f'ProcId = {n}\nLastRemoteHost = "{slot.format(name)}"')
        for n, name in enumerate(names)
    )
    host.change("condor_q -long 3 ", out="".join(ads).replace('GlobalJobId = "ap1.example.org', 'GlobalJobId = "../..'))
    host.change("condor_fetchlog", "denied")
    host.change("ssh -a", remote_shell=True)
    assert "not safe to put into a command" in " ".join(
        run("collect", "--job", "3", "--ssh", "-o", "a.tgz").out.split()
    )
    assert not [word for words in host.calls for word in words if any(name in word for name in names)]
    assert not list(tmp_path.rglob("made"))
    with tarfile.open("a.tgz") as tar:
        assert {Path(name).parent.name for name in tar.getnames()} <= {"bundle", "ap1.example.org", "cm.example.org"}


def test_a_job_cannot_name_anothers_file_as_its_log(run, host):
    (host.folder / "lib/EventLog").unlink()
    host.edit("condor_q -long 2.0", 'Owner = "', 'Owner = "nobody"\nOther = "')
    assert "the file does not belong to the job's owner" in " ".join(run("why", "2.0").out.split())


def test_a_pipe_in_place_of_a_log_does_not_block(run, host):
    (host.folder / "lib/EventLog").unlink()
    (host.folder / "home/job.log").unlink()
    os.mkfifo(host.folder / "home/job.log")
    assert "it is not a plain file" in run("why", "2.0").out


def test_a_timeout_ends_the_whole_process_group(host):
    host.change("condor_q", hangs=True)
    with pytest.raises(tools.Gap) as raised:
        list(Runner(1.5).output(["condor_q"]))
    assert raised.value.outcome == "timed out"
    assert [is_gone(pid) for pid in hung(host)] == [True, True]


def test_a_command_that_never_stops_sending_is_ended():
    with pytest.raises(tools.Gap) as raised:
        sum(map(len, Runner(0.1).output(["yes"], 2)))
    assert raised.value.detail == "not finished in 2.4 s"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_process_and_no_file(host, tmp_path, number):
    host.change("-master ep1", hangs=True)
    words = [*CONDORLOG, "collect", "--job", "2.0", "--timeout", "50", "-o", tmp_path / "out/logs.tar.gz"]
    unignored = partial(signal.signal, number, signal.SIG_DFL)  # a shell's & and nohup pass some on as ignored
    with subprocess.Popen(words, stderr=subprocess.PIPE, umask=0, preexec_fn=unignored) as process:
        while not hung(host):
            assert process.poll() is None
            time.sleep(0.05)
        assert {path.stat().st_mode & 0o777 for path in (tmp_path / "tmp").rglob("*")} == {0o600, 0o700}
        process.send_signal(number)
        assert (process.wait(10), process.stderr.read().strip()) == (128 + number, b"")
    assert all(map(is_gone, hung(host)))
    assert not [*tmp_path.glob("tmp/*"), *tmp_path.glob("out/*")]


def test_a_terminal_shows_who_is_waited_for(host):
    host.change("-master ep1", "no such file", takes=0.5)
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen(
        [*CONDORLOG, "why", "2.0"], stdout=subprocess.DEVNULL, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(theirs)
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"waiting for ep1.example.org" in shown


OTHERS = {
    "diagnose": [],
    "explain": ["--job", "2.0"],
    "timeline": [],
    "coverage": [],
    "report": ["-o", "report.html"],
    "export": ["--table", "jobs", "-o", "jobs.parquet"],
    "redact": ["-o", "public.tar.gz"],
    "watch": ["--once", "--state", "state"],
}
AUDITED = """
import json, sys
from condorlog.cli import app

started = []
starts = ("subprocess.Popen", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.system")
sys.addaudithook(lambda event, details: started.append(repr(details[:2])) if event in starts else None)
for words in json.loads(sys.argv[1]):
    assert not app(words, standalone_mode=False)
print(json.dumps(started), file=sys.stderr)
"""


def started_by(commands, folder):
    done = subprocess.run([sys.executable, "-c", AUDITED, json.dumps(commands)], capture_output=True, cwd=folder)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stderr.splitlines()[-1])


def test_no_other_command_starts_a_process(host, tmp_path):
    names = {command.name or command.callback.__name__ for command in app.registered_commands} - {"why", "collect"}
    inputs = [str(SAMPLES / "claim_refused.tar.xz"), str(host.folder / "log")]
    assert started_by([[name, path, *OTHERS[name]] for name in names for path in inputs], tmp_path) == []
    assert started_by([["why", "2.0"]], tmp_path)
