import io

import nbformat
import pandas as pd
import pytest
from matplotlib.figure import Figure
from nbclient import NotebookClient

import condorlog
from condorlog.model.schema import TABLES
from pools import ROOT, SAMPLES, files_of, recorded, verdicts, written


@pytest.mark.parametrize("name", TABLES)
def test_a_table_has_one_schema_with_rows_and_without(name):
    full, sparse = (
        getattr(recorded("claim_refused"), name),
        getattr(written(MasterLog="0 All daemons are gone.  Exiting."), name),
    )
    assert list(full.columns) == list(TABLES[name].columns)
    assert not full.empty
    assert full.dtypes.to_dict() == sparse.dtypes.to_dict()
    assert {column for column in full if full[column].dtype == "category"} <= {"severity", "confidence"}


def test_open_files_and_lists_are_read_like_paths():
    with (SAMPLES / "claim_refused.tar.xz").open("rb") as file:
        assert verdicts(condorlog.load(file)) == verdicts(recorded("claim_refused"))
    texts = [io.StringIO(text.decode()) for text in files_of("claim_refused").values()]
    assert verdicts(condorlog.load(texts)) == verdicts(recorded("claim_refused"))


def test_fields_are_typed_and_kinds_list_them():
    logs = recorded("claim_refused")
    assert logs.fields("pool_size")["n_slots"].tolist() == [0, 3, 3, 3, 3, 3]
    assert logs.kinds.set_index("kind").loc["pool_size", ["n_events", "fields"]].tolist() == [
        6,
        "n_submitters, n_slots",
    ]
    assert logs.fields("quota_row")["quota"].dtype == "float64"
    with pytest.raises(condorlog.InputError, match="pool_size"):
        logs.fields("pool_sise")


def test_no_table_holds_a_claim_secret():
    secret = files_of("starter_failed", "StartLog")["ep1/var/log/condor/StartLog"].partition(b'";]')[2][:64].decode()
    assert len(bytes.fromhex(secret)) == 32
    assert not any(secret[:16] in getattr(recorded("starter_failed"), name).to_csv() for name in TABLES)


def test_log_text_stays_text_in_a_notebook():
    logs = written(SchedLog="0 Job 1.0 put on hold: <script>\x1b[2J")
    for page in (logs._repr_html_(), logs.explain("1.0")._repr_html_()):
        assert "&lt;script&gt;\\x1b[2J" in page


def test_a_job_that_no_log_names_is_explained_by_its_cluster():
    story = str(recorded("claim_refused").explain("2.7"))
    assert "Job 2.7 is not named in these logs" in story
    assert "Job 2.0 is refused by ep1.example.org" in story


def test_each_schedds_job_of_one_id_is_explained():
    logs = recorded("two_schedds_time_zones")
    assert str(logs.explain("1.0")).count("Job 1.0 (") == 2
    assert str(logs.explain("1.0", schedd="ap2")).count("Job 1.0 (") == 1


@pytest.mark.parametrize("plot", ["plot_timeline", "plot_flow", "plot_cycles"])
def test_plots_are_figures_even_with_nothing_to_show(plot):
    for logs in (recorded("claim_refused"), written(MasterLog="0 All daemons are gone.  Exiting.")):
        figure = getattr(logs, plot)()
        assert isinstance(figure, Figure)
        assert figure._repr_png_().startswith(b"\x89PNG")


def test_the_timeline_plot_counts_each_outcome():
    legend = recorded("busy").plot_timeline().legends[0]
    assert [text.get_text() for text in legend.get_texts()] == [
        "ran (600)",
        "starter_failed (48)",
        "claim_refused (15)",
    ]


def test_the_example_notebook_runs():
    notebook = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": ROOT / "docs"}}).execute()
    results = [cell.outputs[-1]["data"] for cell in notebook.cells if cell.cell_type == "code"]
    assert "ep6.example.org cannot start any job" in results[0]["text/html"]
    assert sum("image/png" in result for result in results) == 2
    costliest = [line.split()[0] for line in results[-2]["text/plain"].splitlines() if line.startswith("ep")][:2]
    assert costliest == ["ep5.example.org", "ep6.example.org"]


def test_times_are_naive_microseconds():
    assert recorded("healthy").attempts["started_at"].dtype == pd.api.types.pandas_dtype("datetime64[us]")


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "logs").symlink_to(SAMPLES / "claim_refused.tar.xz")
    condorlog.load("~/logs", cache="~/kept").report("~/report.html")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["kept", "logs", "report.html"]


def test_slips_in_a_notebook_are_explained():
    with pytest.raises(condorlog.InputError, match="as text"):
        recorded("claim_refused").explain(2.0)
    with pytest.raises(condorlog.InputError, match="empty"):
        condorlog.load([])


@pytest.mark.parametrize(("slot", "is_named"), [("slot1", True), ("-slot1", False)])
def test_a_slots_name_cannot_pose_as_an_option(slot, is_named):
    logs = written(
        SchedLog=f"1 Request was NOT accepted for claim {slot}@ep1.example.org $EP for alice 1.0",
        StartLog="""
            1 slot1: Job requirements not satisfied.
            1 slot1: Request to claim resource refused.
        """,
    )
    advice = "\n".join(logs.findings["advice"])
    assert "-better-analyze" in advice
    assert (f"-machine {slot}@" in advice) == is_named
