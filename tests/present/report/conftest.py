"""Reports of recorded pools, and real browsers to open them in."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import Page, sync_playwright

from condorlog.diagnose import Diagnosis
from condorlog.pipeline import analyse
from condorlog.present.report import report_html
from condorlog.tables.selection import Selection
from present.report.tabs import ChromiumTab, Tab, firefox_tab

_ROOT = Path(__file__).parents[3]
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def recorded() -> Callable[[str], Diagnosis]:
    """Analyses a sample or a test case, by its name."""

    @cache
    def diagnosis(name: str) -> Diagnosis:
        sample = _ROOT / "sample_logs" / f"{name}.tar.xz"
        return analyse([sample if sample.exists() else _ROOT / "tests" / "cases" / name / "logs.tar.xz"])

    return diagnosis


def _installed(*names: str) -> str:
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        reason = f"the report's browser tests need {names[0]} on PATH"
        if "CI" in os.environ:
            pytest.fail(reason)
        pytest.skip(reason)
    return program


# Not for the whole session: Playwright's event loop would be in the way of other tests that run one.
@pytest.fixture(scope="module")
def chromium_session() -> Iterator[tuple[ChromiumTab, list[str]]]:
    """Offline and far from UTC. The list takes every console message, script error and request for another file."""
    program = _installed("chromium", "chromium-browser")
    problems: list[str] = []

    def note_request(url: str) -> None:
        if not re.match(r"data:|file:[^#]*/report\.html(#|$)", url):
            problems.append(f"request for {url}")

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=_QUIET) as browser:
        context = browser.new_context(offline=True, timezone_id="Asia/Kolkata")
        context.on("console", lambda message: problems.append(message.text))
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on("request", lambda request: note_request(request.url))
        yield ChromiumTab(context.new_page()), problems


@pytest.fixture
def browse(chromium_session: tuple[ChromiumTab, list[str]], tmp_path: Path) -> Iterator[Callable[..., Page]]:
    """Opens a report in Chromium, with all of Playwright at hand."""
    tab, problems = chromium_session
    problems.clear()
    tab.resize(1280)

    def open_report(html: str, fragment: str = "") -> Page:
        (tmp_path / "report.html").write_text(html, "utf-8")
        tab.open(tmp_path / "report.html", fragment)
        return tab.page

    yield open_report
    assert problems == []


@pytest.fixture(scope="module")
def firefox_session(tmp_path_factory: pytest.TempPathFactory) -> Iterator[tuple[Tab, list[str]]]:
    """Marionette does not pass on script errors, so here they show only by what they break."""
    with firefox_tab(_installed("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")) as tab:
        yield tab, []


@pytest.fixture(params=["chromium-1280", "chromium-400"])
def window(request: pytest.FixtureRequest) -> str:
    """A browser and a width. A test may ask for others."""
    return request.param


@pytest.fixture(scope="session")
def report_file(tmp_path_factory: pytest.TempPathFactory) -> Callable[[Diagnosis, Selection], Path]:
    made: list[tuple[Diagnosis, Selection, Path]] = []

    def path_of(diagnosis: Diagnosis, selection: Selection) -> Path:
        path = next((path for of, chosen, path in made if of is diagnosis and chosen == selection), None)
        if path is None:
            path = tmp_path_factory.mktemp("report") / "report.html"
            path.write_text(report_html(diagnosis, selection), "utf-8")
            made.append((diagnosis, selection, path))
        return path

    return path_of


@pytest.fixture
def show(
    request: pytest.FixtureRequest, window: str, report_file: Callable[[Diagnosis, Selection], Path]
) -> Iterator[Callable[..., Tab]]:
    """Opens the report of a diagnosis, once in each window."""
    browser, width = window.split("-")
    tab, problems = request.getfixturevalue(f"{browser}_session")
    problems.clear()
    tab.resize(int(width))

    def open_report(diagnosis: Diagnosis, fragment: str = "", selection: Selection | None = None) -> Tab:
        tab.open(report_file(diagnosis, selection or Selection()), fragment)
        return tab

    yield open_report
    assert problems == []


@pytest.fixture
def hostile(tmp_path: Path) -> Diagnosis:
    """A job is held, and its hold reason and its user's name are markup."""
    markup = "</script><!--<script/id=injected>alert(1)</script><img/id=injected/src=x>\x1b[2J"
    folder = tmp_path / "logs"
    shutil.unpack_archive(_ROOT / "sample_logs" / "job_held.tar.xz", folder, filter="data")
    for log in folder.rglob("*Log*"):
        text = log.read_text().replace("alice", markup).replace("No such file or directory", markup)
        log.write_text(text)
    return analyse([folder])
