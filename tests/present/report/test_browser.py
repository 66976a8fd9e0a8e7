"""The report in a real browser."""

import re
from collections.abc import Callable
from pathlib import Path

import pytest
from playwright.sync_api import Locator, Page, expect

from condorlog.basics.times import to_datetime
from condorlog.diagnose import Diagnosis
from condorlog.diagnose.outcome import verdict_line
from condorlog.pipeline import analyse
from condorlog.present.report import limits, report_html
from condorlog.tables.selection import Selection

Browse = Callable[..., Page]
Recorded = Callable[[str], Diagnosis]


@pytest.fixture(scope="module")
def busy_html(recorded: Recorded) -> str:
    return report_html(recorded("busy"), Selection())


@pytest.fixture
def busy(browse: Browse, busy_html: str) -> Page:
    return browse(busy_html)


def lane(page: Page, label: str) -> Locator:
    return page.locator(".lane").filter(has=page.get_by_text(label, exact=True))


def n_showing(page: Page) -> int:
    return int(page.locator("#showing").inner_text().split()[0].replace(",", ""))


def point_on(track: Locator, across: float, down: float) -> tuple[float, float]:
    track.scroll_into_view_if_needed()
    box = track.bounding_box()
    assert box
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


@pytest.mark.parametrize("name", ["healthy", "two_schedds_time_zones", "no_machines", "mixed_kill_firewall_zones"])
def test_opens_with_the_verdict(browse: Browse, recorded: Recorded, name: str) -> None:
    page = browse(report_html(recorded(name), Selection()))
    expect(page.locator("h1")).to_have_text(verdict_line(recorded(name)))
    assert n_showing(page) == len(recorded(name).verdicts)
    expect(page.locator("#attempt .line").first).to_be_visible()


def test_times_ignore_the_browsers_zone(busy: Page, recorded: Recorded) -> None:
    start = to_datetime(recorded("busy").pool.start or 0)
    expect(busy.locator("#showing")).to_contain_text(f"{start:%Y-%m-%d %H:%M:%S}")


def test_black_hole_stands_out(busy: Page) -> None:
    expect(busy.locator(".at-fault").last).to_have_text(re.compile("^ep6.*48 starter_failed, 0 ok, finding 1$"))


def test_filters_agree_with_the_commands(busy: Page, recorded: Recorded) -> None:
    for name, value in [("user", "bob"), ("machine", "ep5.example.org"), ("cause", "claim_refused"), ("job", "2")]:
        field = busy.locator(f"#{name}")
        if name == "job":
            field.fill(value)
        else:
            field.select_option(value)
        assert n_showing(busy) == len(Selection(**{name: value}).apply(recorded("busy")).verdicts) > 0  # type: ignore[arg-type]
        busy.get_by_role("button", name="Clear filters").click()
        expect(field).to_have_value("")
    assert n_showing(busy) == len(recorded("busy").verdicts)


def test_zoom_by_button_key_and_drag(busy: Page) -> None:
    everything = n_showing(busy)
    busy.get_by_role("button", name="Zoom in").click()
    half = n_showing(busy)
    busy.locator("#lanes").press("+")
    assert 0 < n_showing(busy) < half < everything
    busy.locator("#lanes").press("0")
    assert n_showing(busy) == everything

    track = lane(busy, "ep4").locator(".track")
    busy.mouse.move(*point_on(track, 0.2, 0.75))
    busy.mouse.down()
    busy.mouse.move(*point_on(track, 0.3, 0.75))
    busy.mouse.up()
    assert 0 < n_showing(busy) < half
    assert "attempt" not in busy.url, "a drag is no click"


def test_hover_and_click_open_an_attempt(busy: Page) -> None:
    point = point_on(lane(busy, "ep4").locator(".track"), 0.3, 0.75)
    busy.mouse.move(*point)
    title = busy.locator("#tooltip").inner_text().splitlines()[0]
    assert title.endswith("@ep4.example.org")
    busy.mouse.click(*point)
    expect(busy.locator("#attempt h3")).to_have_text(title)
    expect(busy.locator("#attempt")).to_be_in_viewport()


def test_machine_opens_to_its_slots_by_keyboard(busy: Page) -> None:
    busy.get_by_role("button", name="ep6").press("Enter")
    expect(busy.locator(".slot > :first-child")).to_have_text(["slot1", "slot2"])
    busy.keyboard.press("Enter")
    expect(busy.locator(".slot")).to_have_count(0)


def test_job_search(busy: Page) -> None:
    search = busy.get_by_label("Job")
    search.fill("999.0")
    expect(busy.locator("#advice")).to_contain_text("No attempt here names that job")
    search.fill("1.0")
    busy.get_by_label("Schedd").select_option("ap1.example.org")
    search.press("Enter")
    expect(busy.locator("#attempt h3")).to_contain_text("Job 1.0 (bob, ap1.example.org)")
    expect(busy.locator("#attempt .failing")).to_contain_text("claim_refused")


def test_link_opens_the_diagram_at_the_failing_line(browse: Browse, busy_html: str, recorded: Recorded) -> None:
    verdict = [verdict for verdict in recorded("busy").verdicts if verdict.cause == "starter_failed"][-1]
    page, failing = browse(busy_html, f"#attempt-{verdict.id}"), verdict.evidence[0]
    expect(page.locator("#attempt .failing")).to_contain_text(f"{Path(failing.log.file).name}:{failing.line} ")
    expect(page.locator("#attempt .failing")).to_contain_text(failing.headline)
    expect(page.locator("#attempt .lifelines b")).to_have_text(["negotiator", "schedd", "startd", "shadow", "starter"])
    expect(page.locator("#attempt .arrow")).to_contain_text(["start shadow", "activate", "start starter"])


def test_finding_leads_to_its_attempts(busy: Page) -> None:
    busy.get_by_role("link", name="48 attempts on the timeline").click()
    expect(busy.locator("#showing")).to_contain_text("48 of")
    expect(busy.locator(".lane > button")).to_have_text(["ep6"])


def test_crash_and_restart_are_marked(browse: Browse, recorded: Recorded) -> None:
    schedd = lane(browse(report_html(recorded("schedd_crash"), Selection())), "schedd ap1")
    for mark in (".crash", ".down", ".restart"):
        expect(schedd.locator(mark)).to_have_count(1)


def test_missing_log_differs_from_quiet_time(browse: Browse, recorded: Recorded, tmp_path: Path) -> None:
    (log,) = (log for log in recorded("claim_refused").pool.aligned.logs if log.daemon == "schedd")
    (tmp_path / "SchedLog").write_bytes(bytes(log.text))
    page = browse(report_html(analyse([tmp_path / "SchedLog"]), Selection()))
    expect(lane(page, "schedd ap1").locator(".uncovered")).to_have_count(0)
    expect(lane(page, "ep1").locator(".uncovered")).to_have_count(1)
    expect(lane(page, "ep1")).to_contain_text("no StartLog")


def test_attempt_without_lines_says_how_to_get_them(
    browse: Browse, recorded: Recorded, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(limits, "MOST_BYTES", 200_000)
    last = [verdict for verdict in recorded("busy").verdicts if verdict.cause == "ok"][-1]
    page = browse(report_html(recorded("busy"), Selection()), f"#attempt-{last.id}")
    expect(page.locator("#attempt")).to_contain_text(f"--job {last.attempt.job_id}")
    page.get_by_role("link", name="See a like attempt").click()
    expect(page.locator("#attempt .sequence")).to_be_visible()


def test_empty_selection(browse: Browse, recorded: Recorded) -> None:
    page = browse(report_html(recorded("healthy"), Selection(user="nobody")))
    expect(page.locator("h1")).to_have_text("Nothing in these logs fits the filters.")
    assert n_showing(page) == 0


def test_log_text_stays_text(browse: Browse, hostile: Diagnosis) -> None:
    page = browse(report_html(hostile, Selection()))
    expect(page.locator("#attempt")).to_contain_text("<img/id=injected")
    expect(page.locator("img, #injected")).to_have_count(0)
