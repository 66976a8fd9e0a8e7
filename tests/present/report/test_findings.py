"""What the report says of findings, stuck jobs and DAGs."""

import html
import io
import re

import condorlog
from condorlog.present.report import report_html
from condorlog.present.report.marks import marks_of
from condorlog.tables.selection import Selection
from pools import files_of, load, recorded, tries

ANALYSIS = """\
003.000:  Run analysis summary.  Of 8 machines,
      8 are rejected by your job's requirements
      0 are available to run your job

The Requirements expression for your job is:

( TARGET.HasScratch == true ) && ( TARGET.Memory >= 4096 )

"""


def section(logs, name, **filters):
    """Its text, or None if the page has no such section."""
    page = report_html(logs._diagnosis, Selection(**filters))
    found = re.search(f'<section id="{name}">(.*?)</section>', page, re.DOTALL)
    assert found or f'href="#{name}"' not in page
    return found and " ".join(html.unescape(re.sub("<[^>]*>", "", found[1].replace("</td>", " "))).split())


def test_a_finding_has_its_reason():
    assert "starter_failed, wrapper_missing, certain" in section(recorded("wrapper_missing"), "findings")


def test_a_resolved_finding_is_no_warning():
    text = section(load({"SchedLog": tries("..xxxx...")}), "findings")
    assert "1. resolved" in text
    assert "Resolved at 10:06:00" in text
    assert "warning" not in text


def test_a_stuck_job_points_to_the_machine_that_is_missing():
    logs = recorded("token_expired")
    absent = logs.findings.query("cause == 'collector_unreachable'")["finding_id"].item()
    assert "missing from the pool" in section(logs, "stuck")
    assert f"Possible cause: finding {absent}." in section(logs, "stuck")


def test_a_dag_lists_the_nodes_that_failed_or_wait():
    text = section(recorded("dag_nodes_fail"), "dags")
    assert re.search(r"outer\.dag \(job \d+\.0\) failed", text)
    assert "fetch none The PRE script of node fetch exited with status 1" in text
    assert "fit 9.0 It is on hold" in text
    assert "outer.dag" not in section(recorded("dag_nodes_fail"), "dags", job="9.0")


def test_advice_on_clauses_shows_the_expression():
    text = section(condorlog.load(io.StringIO(ANALYSIS)), "findings")
    assert "( TARGET.HasScratch == true ) && ( TARGET.Memory >= 4096 ). Check each clause" in text


def test_an_empty_section_is_left_out():
    assert [section(recorded("healthy"), name) for name in ("findings", "stuck", "dags")] == [None] * 3
    assert section(recorded("healthy"), "flow")


def test_the_headline_does_not_give_a_failed_container_test_as_a_jobs_cause():
    headline = " ".join(repr(recorded("apptainer_test_fails")).partition("\n\n")[0].split())
    assert "That matters only to jobs that need a container." in headline


def test_each_of_many_absent_machines_is_marked():
    files = files_of("token_expired")
    own = {name: text for name, text in files.items() if name.startswith("ep1/")}
    for host in ("ep7", "ep8", "ep9"):
        for name, text in own.items():
            moved = text.replace(b"192.0.2.12", f"192.0.2.2{host[-1]}".encode())
            files[name.replace("ep1", host)] = moved.replace(b"ep1", host.encode())
    diagnosis = load(files)._diagnosis
    assert [finding.cause for finding in diagnosis.findings].count("collector_unreachable") == 1
    absent = {mark.lane.name for mark in marks_of(diagnosis.pool, diagnosis.findings) if mark.kind == "absent"}
    assert absent == {f"{host}.example.org" for host in ("ep1", "ep7", "ep8", "ep9")}
