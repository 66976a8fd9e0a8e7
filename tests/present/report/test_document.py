"""What the report's file holds, and what it leaves out."""

import io
import json
import re
from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import pytest

from condorlog.diagnose import Diagnosis
from condorlog.pipeline import analyse
from condorlog.present.report import limits, report_html
from condorlog.present.report.handoffs import HANDOFFS
from condorlog.tables.selection import Selection
from condorlog_parsers.catalog import RULES

Recorded = Callable[[str], Diagnosis]

ANALYSIS = """\
003.000:  Run analysis summary.  Of 8 machines,
      8 are rejected by your job's requirements
      0 reject your job because of their own requirements
      0 match but are serving users with a better priority in the pool
      0 match but reject the job for unknown reasons
      0 match but will not currently preempt their existing job
      0 are available to run your job
"""


def data_of(html: str, name: str) -> Any:
    found = re.search(f'id="{name}-data">(.*?)</script>', html)
    assert found
    return json.loads(found[1])


def causes_drawn(html: str) -> Counter[str]:
    columns = data_of(html, "timeline")["attempts"]
    return Counter(columns["outcomes"][outcome][0] for outcome in columns["outcome"])


def test_small_pool_is_whole(recorded: Recorded) -> None:
    html = report_html(recorded("busy"), Selection())
    assert len(data_of(html, "sequence")["byAttempt"]) == len(recorded("busy").verdicts)
    assert 'id="left-out"' not in html


def test_large_pool_keeps_rare_causes_and_examples(recorded: Recorded, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(limits, "MOST_BYTES", 200_000)
    monkeypatch.setattr(limits, "MOST_TIMELINE_BYTES", 15_000)
    html = report_html(recorded("busy"), Selection())
    drawn, told = causes_drawn(html), set(data_of(html, "sequence")["byAttempt"])
    assert len(html.encode()) < 202_000
    assert (drawn["claim_refused"], drawn["starter_failed"]) == (15, 48)
    assert f"{drawn['ok']} of 600 ok" in html
    assert f"Log lines are included for {len(told)} of" in html
    assert set(re.findall(r'href="#attempt-(\d+)"', html)) <= told
    assert all(any(str(one) in told for one in finding.attempt_ids) for finding in recorded("busy").findings)


def test_cut_lists_are_declared(recorded: Recorded, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in ("MOST_FINDINGS", "MOST_STUCK_JOBS", "MOST_CYCLES", "MOST_HOSTS"):
        monkeypatch.setattr(limits, name, 1)
    html = report_html(recorded("busy"), Selection())
    for note in ("1 of 3 findings", "1 of 2 jobs", "1 of 31 cycles", "1 of 9 hosts"):
        assert note in html


def test_filters_narrow_it(recorded: Recorded) -> None:
    html = report_html(recorded("busy"), Selection(machine="ep6"))
    lanes = data_of(html, "timeline")["lanes"]
    assert "--machine ep6" in html
    assert causes_drawn(html) == {"starter_failed": 48}
    assert [lane["label"] for lane in lanes if lane["daemon"] == "startd"] == ["ep6"]


def test_attempts_keep_their_ids_under_filters(recorded: Recorded) -> None:
    selection = Selection(cause="claim_refused")
    columns = data_of(report_html(recorded("busy"), selection), "timeline")["attempts"]
    assert set(accumulate(columns["idSteps"])) == {v.id for v in selection.apply(recorded("busy")).verdicts}


def test_input_without_times_has_findings_and_no_script() -> None:
    html = report_html(analyse([io.StringIO(ANALYSIS)]), Selection())
    assert "no_match" in html
    assert "<script" not in html


def test_log_text_is_escaped(hostile: Diagnosis) -> None:
    html = report_html(hostile, Selection())
    assert "&lt;img/id=injected" in html
    assert "\\u003cimg/id=injected" in html
    assert not re.search("<img|<!--|<script/|\x1b", html)


def test_every_handoff_is_a_known_message() -> None:
    assert {kind for _, kind in HANDOFFS} <= {rule.kind for rule in RULES}
