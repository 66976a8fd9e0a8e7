"""On a real Dask scheduler with two worker processes."""

import os
import pickle
import signal
import socket
from pathlib import Path

import pytest
from distributed import Client, WorkerPlugin

import condorlog
from bench.cluster import dask_cluster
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


def test_a_worker_that_is_killed_midway_changes_nothing(client, folder, tmp_path):
    class DiesInItsThirdTask(WorkerPlugin):
        def __init__(self, mark):
            self.mark, self.n_tasks = mark, 0

        def transition(self, key, start, finish, **_):
            self.n_tasks += finish == "executing"
            if self.n_tasks == 3 and not Path(self.mark).exists():
                Path(self.mark).touch()
                os.kill(os.getpid(), signal.SIGKILL)

    client.register_plugin(DiesInItsThirdTask(str(tmp_path / "died")), name="dies")
    logs = condorlog.load(folder, client=client)
    assert (tmp_path / "died").exists()
    assert_same_tables(logs, condorlog.load(folder))


def test_the_command_takes_an_address(address, folder, run):
    assert run("diagnose", folder, "--scheduler", address).out == run("diagnose", folder).out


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
