"""The number of workers changes nothing but the time."""

import errno
import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

import condorlog
from condorlog.align.names import mentions_in
from condorlog.align.observations import observed_lines
from condorlog.execution import following, parsing, workers
from condorlog.read import Meter, limits, list_inputs
from pools import ROOT, assert_same_tables, files_of, load, log, path_of, recorded, unpacked_to


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return unpacked_to(tmp_path_factory.mktemp("busy"), "busy")


@pytest.mark.parametrize("count", [2, 3])
def test_files_of_a_folder(folder, count):
    assert_same_tables(condorlog.load(folder, workers=count), condorlog.load(folder, workers=1))


@pytest.mark.parametrize("name", ["busy", "two_schedds_time_zones"])
def test_members_of_an_archive(name):
    assert_same_tables(condorlog.load(path_of(name), workers=2), recorded(name))


def test_blocks_of_one_large_file(tmp_path):
    (tmp_path / "all").write_bytes(b"".join(files_of("busy").values()) * 2)
    alone = condorlog.load(tmp_path, workers=1)
    assert len(alone._diagnosis.pool.aligned.logs[0].text.blocks) > parsing._BLOCKS_IN_A_TASK
    assert_same_tables(condorlog.load(tmp_path, workers=2), alone)


def test_the_limit_for_all_files_together_counts_what_workers_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TOTAL", 1 << 20)
    for number in range(12):
        (tmp_path / f"{number}.tar.xz").write_bytes(path_of("healthy").read_bytes())
    assert "for all files together" in condorlog.load(tmp_path, workers=2).warnings[0]


def test_small_logs_start_no_worker(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 64)
    assert [workers.count_for(size << 20) for size in (10, 100, 1024, 100_000)] == [1, 2, 8, 64]


def test_a_worker_that_is_killed_gives_a_message():
    with pytest.raises(condorlog.InputError, match="worker process was killed"), workers.started(2) as pool:
        pool.submit(os._exit, 9).result()


def test_a_script_needs_no_main_guard(tmp_path, folder):
    (tmp_path / "script.py").write_text(
        f"import condorlog\nprint(len(condorlog.load({str(folder)!r}, workers=2).jobs))"
    )
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, cwd=ROOT)
    assert (done.stdout, done.stderr) == (f"{len(recorded('busy').jobs)}\n", "")


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_worker_outlives_the_command_and_ctrl_c_is_quiet(folder, ending, status):
    command = [
        sys.executable,
        "-c",
        "from condorlog.cli import main; main()",
        "diagnose",
        "--workers",
        "2",
        folder,
        "-",
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        while not any("LokyProcess" in str(one.cmdline()) for one in psutil.Process(process.pid).children()):
            assert process.poll() is None
            time.sleep(0.01)
        (os.killpg if ending == signal.SIGINT else os.kill)(process.pid, ending)
        assert process.wait() == status
        told = process.stderr.read()  # which ends only when the last process that could write to it has gone
    assert told == b"" or ending == signal.SIGKILL


def test_ctrl_c_waits_until_the_workers_have_started_whichever_thread_takes_it():
    steps = []
    with ThreadPoolExecutor(1) as other:
        other.submit(int).result()  # its thread begins without the mask
        with pytest.raises(KeyboardInterrupt), workers._interrupts_held():  # noqa: PT012
            other.submit(signal.raise_signal, signal.SIGINT).result()
            steps.append("started")
    assert steps == ["started"]


def test_ctrl_c_is_quiet_after_work_was_taken_back(capfd, caplog):
    with pytest.raises(KeyboardInterrupt), workers.started(2) as pool:  # noqa: PT012
        for _ in range(20):
            pool.submit(time.sleep, 20)
        assert pool.later(abs, -1, lambda _, result: result)() == 1
        raise KeyboardInterrupt
    assert (capfd.readouterr().err, caplog.text) == ("", "")


def test_a_failure_elsewhere_ends_the_work_here():
    done = []

    def here(batch):
        while not all(errand.done() for errand in errands):
            time.sleep(0.01)
        done.extend(batch)
        return batch

    errands, submit = [], ThreadPoolExecutor.submit
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ThreadPoolExecutor, "submit", lambda *given: errands.append(submit(*given)) or errands[-1])
        with pytest.raises(ZeroDivisionError):
            workers.Workers(2).share(range(50), lambda _: 1, here, lambda _: 1 / 0)
    assert len(done) == 1


def test_loads_that_overlap_leave_the_interpreter_as_it_was():
    before, first, second = sys.getswitchinterval(), workers.started(2), ExitStack()
    with first:
        second.enter_context(workers.started(2))
    second.close()
    assert sys.getswitchinterval() == before


def test_two_threads_can_load_at_once():
    with ThreadPoolExecutor(2) as threads:
        for logs in threads.map(lambda _: condorlog.load(path_of("healthy"), workers=2), range(2)):
            assert_same_tables(logs, recorded("healthy"))
    assert gc.isenabled()


def test_a_daemon_process_works_alone_though_it_asks_for_workers(monkeypatch):
    monkeypatch.setitem(multiprocessing.current_process()._config, "daemon", True)
    assert_same_tables(condorlog.load(path_of("healthy"), workers=2), recorded("healthy"))


def test_members_of_one_name_keep_their_order(tmp_path, monkeypatch):
    monkeypatch.setattr(parsing, "_BLOCKS_IN_A_TASK", 1)
    with tarfile.open(tmp_path / "appended.tar", "w") as tar:
        for second, n_lines in enumerate((1, 30_000)):
            (tmp_path / "StartLog").write_text(log(f"{second} slot1: Changing activity: Idle -> Busy") * n_lines)
            tar.add(tmp_path / "StartLog", "StartLog")
    assert_same_tables(*(condorlog.load(tmp_path / "appended.tar", workers=count) for count in (1, 2)))


def test_where_workers_cannot_start_it_works_alone(folder, monkeypatch):
    def no_semaphores(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("loky.backend.synchronize._SemLock", no_semaphores)
    with workers.started(2) as pool:
        assert pool.others is None
    assert_same_tables(condorlog.load(folder, workers=2), condorlog.load(folder, workers=1))


def test_logs_that_are_much_of_the_whole_are_followed_in_threads(monkeypatch):
    monkeypatch.setattr(following, "_MANY_MESSAGES", 0)
    files = files_of("busy", "ap1/.*/S(ched|hadow)Log")
    assert_same_tables(load(files, workers=2), load(files, workers=1))


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_part_of_an_output(tmp_path, ending):
    script = f"""\
import os, pathlib
from condorlog.cli import main
write = pathlib.Path.write_text
pathlib.Path.write_text = lambda *given, **options: (write(*given, **options), os.kill(os.getpid(), {ending.value}))
main()
"""
    command = [sys.executable, "-c", script, "report", path_of("healthy"), "-o", tmp_path / "report.html"]
    done = subprocess.run(command, capture_output=True, cwd=ROOT)
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (128 + ending, b"", [])


def test_what_several_files_name_is_held_once(tmp_path):
    text = next(text for name, text in files_of("busy").items() if name.endswith("SchedLog"))
    for name in ("SchedLog", "SchedLog.old"):
        (tmp_path / name).write_bytes(text)
    files = parsing.parse_entries(list_inputs([tmp_path]), Meter(0, limits=True), workers.Workers())
    first, second = ([*mentions_in(log).slots, *observed_lines(log).forms] for file in files for log in file.logs)
    assert first
    assert list(map(id, first)) == list(map(id, second))
