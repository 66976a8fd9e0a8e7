"""On a real Dask scheduler with two worker processes."""

import os
import pickle
import signal
import socket
from pathlib import Path
from queue import Queue

import pytest
from distributed import Client, WorkerPlugin

import condorlog
from bench.cluster import dask_cluster
from condorlog import pipeline
from condorlog.execution import cluster, parsing
from condorlog.read import Entry, Source, list_inputs
from pools import assert_same_tables, unpacked_to


@pytest.fixture(scope="module")
def address():
    with dask_cluster() as address:
        yield address


@pytest.fixture
def client(address):
    with Client(address) as client:
        client.wait_for_workers(2, timeout=60)
        yield client


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return unpacked_to(tmp_path_factory.mktemp("busy"), "busy")


def test_the_tables_are_those_of_a_local_run(client, folder, monkeypatch):
    monkeypatch.chdir(folder.parent)  # where the workers are not
    local = condorlog.load(folder.name)
    monkeypatch.setattr(parsing, "parse_source", None)  # no file is parsed here
    assert_same_tables(condorlog.load(folder.name, client=client), local)


@pytest.fixture
def has_died(client, tmp_path):
    """The first worker to begin a third task is killed."""

    class Dies(WorkerPlugin):
        def __init__(self, mark):
            self.mark, self.n_tasks = mark, 0

        def transition(self, key, start, finish, **_):
            self.n_tasks += finish == "executing"
            if self.n_tasks == 3 and not Path(self.mark).exists():
                Path(self.mark).touch()
                os.kill(os.getpid(), signal.SIGKILL)

    client.register_plugin(Dies(str(tmp_path / "died")), name="dies")
    yield (tmp_path / "died").exists
    client.unregister_worker_plugin("dies")


def test_a_worker_that_is_killed_midway_changes_nothing(client, folder, has_died):
    logs = condorlog.load(folder, client=client)
    assert has_died()
    assert_same_tables(logs, condorlog.load(folder))


def test_nor_does_it_change_what_a_command_prints(address, folder, has_died, run):
    remote = run("diagnose", folder, "--scheduler", address)
    assert has_died()
    assert remote == run("diagnose", folder)


def test_the_leading_task_is_repeated_if_its_worker_is_killed(client, tmp_path):
    def dies_once(own_client, _):
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return own_client.submit(abs, -7).result()

    assert cluster.lead(client, dies_once, None) == 7
    assert (tmp_path / "died").exists()


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("diagnose --fail-on note", 1),
        ("diagnose --json --since 10m", 0),
        ("diagnose --nagios", 2),
        ("explain --job 1.0", 0),
        ("diagnose --year 12", 2),
        ("timeline --job 1.0", 0),
        ("coverage --json", 0),
    ],
)
def test_a_command_leaves_all_stages_to_the_cluster(client, address, folder, run, monkeypatch, words, status):
    command, *options = words.split()
    monkeypatch.chdir(folder.parent)  # where the workers are not
    local = run(command, folder.name, *options, status=status)
    monkeypatch.setattr(pipeline, "analyse", None)
    assert run(command, folder.name, *options, "--scheduler", address, status=status) == local


@pytest.mark.parametrize("words", ["report -o out.html", "export --table jobs -o out.parquet"])
def test_an_output_file_is_written_here(client, address, folder, run, monkeypatch, words):
    command, *options = words.split()
    run(command, folder, *options)
    local = Path(options[-1]).rename("local").read_bytes()
    monkeypatch.setattr(pipeline, "analyse", None)
    run(command, folder, *options, "--scheduler", address)
    assert Path(options[-1]).read_bytes() == local


def test_a_log_in_the_folder_is_not_written_over(client, address, folder, run):
    log = next(folder.rglob("SchedLog"))
    assert "one of the inputs" in run("report", folder, "-o", log, "--scheduler", address, status=2).err


def test_what_only_this_machine_has_is_used_here(client, address, folder, run):
    assert run("diagnose", folder, "--json", "--cache", "kept", "--scheduler", address) == run(
        "diagnose", folder, "--json"
    )
    assert list(Path("kept").iterdir())
    with next(folder.rglob("SchedLog")).open() as log:
        piped = f"/dev/fd/{log.fileno()}"
        assert run("coverage", piped, "--scheduler", address) == run("coverage", piped)


def test_progress_is_passed_on(client):
    told = Queue()
    cluster.lead(client, lambda _, progress: progress(3, 4), lambda *both: told.put(both))
    assert told.get(timeout=30) == (3, 4)


def test_another_timeout_is_not_blamed_on_the_scheduler(address):
    with pytest.raises(TimeoutError), cluster.connected(address):
        raise TimeoutError


def test_what_comes_back_is_a_fraction_of_the_logs_and_holds_no_secret(folder):
    entries = list_inputs([folder])
    parsed = parsing._parse_on_cluster(entries, True)
    assert len(pickle.dumps(parsed)) < 0.25 * sum(entry.size for entry in entries)
    assert sum(file.n_secrets for file in parsed.files)
    assert not any(
        b"#[Crypto" in bytes(log.text) or b"#[Encryption" in bytes(log.text)
        for file in parsed.files
        for log in file.logs
    )


def test_a_worker_that_does_not_see_the_logs_or_has_another_version_says_so():
    with pytest.raises(condorlog.InputError, match="does not see /nowhere/StartLog"):
        parsing._parse_on_cluster([Entry(Source("StartLog"), "/nowhere/StartLog", 1)], True)
    with pytest.raises(condorlog.InputError, match="must be the same"):
        cluster._run(list, "0.0.1")


def test_no_scheduler_gives_a_message(folder, run, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        told = run("diagnose", folder, "--scheduler", f"tcp://127.0.0.1:{unused.getsockname()[1]}", status=2)
    assert "No Dask scheduler answers" in told.err
