"""Variations on the recordings of tests/cases/services_and_glideins.py."""

import re

import pytest

from pools import files_of, load, recorded, rows

EVERY_LOG = r"/\w+Log"


def changed(name, file, pattern, replacement):
    files = files_of(name, EVERY_LOG)
    [path] = (path for path in files if re.search(file, path))
    files[path], n_changes = re.subn(pattern.encode(), replacement.encode(), files[path])
    assert n_changes
    return load(files)


def reasons(table):
    return set(table["reason"].dropna())


def test_the_claims_are_not_dated_by_the_earlier_loss_of_the_ccb_server():
    [(reason, first, last)] = rows(recorded("ccb_broker_down").findings, "reason", "first_seen", "last_seen")
    assert (reason, (last - first).total_seconds()) == ("ccb_not_registered", 30)


def test_a_ccb_server_that_came_back_is_not_blamed():
    back = r"\g<0>\g<1>CCBListener: registered with CCB server cm.example.org:9620 as ccbid 192.0.2.10:9620#1\n"
    logs = changed("ccb_broker_down", "ep1/.*SharedPortLog", r"(.{18})CCBListener: connection.*\n", back)
    assert reasons(logs.findings) == {"connection_refused"}


def test_a_container_that_was_created_and_then_lost_is_a_run():
    logs = changed(
        "docker_image_missing", "ep1/.*StarterLog.slot", "exited, pid=38, status=1", "exited, pid=39, status=1"
    )
    assert rows(logs.attempts.query("job_id == '1.0'"), "reason", "ran") == [("container_lost", True)]


def test_docker_that_works_at_a_later_check_is_no_fault():
    works = r"\g<0>\g<1>23:59:00 (pid:90) DockerProc::Version() found version 'Docker version 24.0.7'\n"
    logs = changed("docker_socket_denied", "ep1/.*StarterLog.testing", r"(.{9}).*SINGULARITY is undefined.*\n", works)
    assert "docker_unusable" not in reasons(logs.findings)


def test_docker_that_is_down_gets_no_advice_on_its_group():
    logs = changed("docker_socket_denied", "ep1/.*StarterLog.testing", "permission denied while trying to", "Cannot")
    assert "docker_unusable" in reasons(logs.findings)
    assert "docker group" not in " ".join(repr(logs).split())


def test_a_masters_daemon_shutdown_explains_its_startds_end():
    files = files_of("glidein_out_of_time", EVERY_LOG)
    startd, master = "ep1/var/log/condor/StartLog", "ep1/var/log/condor/MasterLog"
    [line] = re.findall(rb".*The DaemonShutdown.*\n", files[startd])
    files[startd] = files[startd].replace(line, b"")
    files[master] = re.sub(rb".*will not restart", lambda end: line + end[0], files[master])
    assert {"evicted_at_end_of_life", "startd_shut_itself_down"} <= reasons(load(files).findings)


def test_a_daemon_that_shut_itself_down_was_not_told_to():
    assert "told to stop" not in " ".join(repr(recorded("glidein_out_of_time")).split())


@pytest.mark.parametrize("kept", [EVERY_LOG, "/SchedLog"])
def test_a_collector_without_an_address_is_not_a_host_called_unknown(kept):
    page = " ".join(repr(load(files_of("flock_misspelt", kept))).split())
    assert "cannot flock to another pool: the name of the collector's host cannot be resolved" in page
    assert "of unknown" not in page


def test_a_plugins_output_does_not_make_a_whole_log_an_excerpt():
    assert "ep1 StarterLog.slot1_1:44" in repr(recorded("upload_forbidden"))
