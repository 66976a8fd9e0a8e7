"""The benchmark's grown pools give the sample's verdicts, scaled."""

import json
from functools import cache

import pytest
from typer.testing import CliRunner

import condorlog
from bench import grow, variety, verdicts
from bench.recording import BUSY
from condorlog.cli import app


@cache
def diagnosis_of(path):
    return json.loads(CliRunner().invoke(app, ["diagnose", str(path), "--json"], catch_exceptions=False).stdout)


def test_counts_scale_with_machines_and_duration(tmp_path):
    grow.grow_pool(tmp_path, racks=2, shifts=2)
    diagnosis = diagnosis_of(tmp_path)
    assert verdicts.counts(diagnosis) == verdicts.of_copies(diagnosis_of(BUSY), 4)
    assert len(diagnosis["machines"]) == 2 * len(diagnosis_of(BUSY)["machines"])
    assert diagnosis["warnings"] == []


def test_every_retry_is_an_attempt_of_the_same_job(tmp_path):
    grow.grow_retries(tmp_path, 50)
    verdicts.check(diagnosis_of(tmp_path), verdicts.of_retries(50))


def test_the_unknown_lines_are_unknown(tmp_path):
    variety.write_unknown(tmp_path / "logs", 0.1)
    files = condorlog.load(tmp_path).files
    assert files["n_recognised"].item() == 1 < files["n_lines"].item() / 500


def test_the_small_files_are_all_read(tmp_path):
    grow.grow_small_files(tmp_path, 60, 3000)
    assert condorlog.load(tmp_path).files["n_recognised"].gt(0).sum() == 60


def test_a_lost_job_is_a_wrong_result():
    sample = diagnosis_of(BUSY)
    with pytest.raises(verdicts.WrongResultError, match="jobs: 601, not 602"):
        verdicts.check(sample | {"jobs": sample["jobs"][1:]}, verdicts.of_copies(sample, 1))
