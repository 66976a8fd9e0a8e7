"""Reports of recorded pools, and a real Chromium to open them in."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, sync_playwright

from condorlog.diagnose import Diagnosis
from condorlog.pipeline import analyse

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


# Not for the whole session: Playwright's event loop would be in the way of other tests that run one.
@pytest.fixture(scope="module")
def chromium() -> Iterator[Browser]:
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        reason = "the report's browser tests need chromium on PATH"
        if "CI" in os.environ:
            pytest.fail(reason)
        pytest.skip(reason)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium: Browser, tmp_path: Path) -> Iterator[Callable[..., Page]]:
    """Opens a report offline and far from UTC. Any console message, script error or request fails the test."""
    context = chromium.new_context(offline=True, timezone_id="Asia/Kolkata", viewport={"width": 1280, "height": 800})
    path = tmp_path / "report.html"
    problems: list[str] = []

    def note_request(url: str) -> None:
        if not url.startswith((path.as_uri(), "data:")):
            problems.append(f"request for {url}")

    context.on("console", lambda message: problems.append(message.text))
    context.on("weberror", lambda error: problems.append(str(error.error)))
    context.on("request", lambda request: note_request(request.url))

    def open_report(html: str, fragment: str = "") -> Page:
        path.write_text(html, "utf-8")
        page = context.new_page()
        page.goto(path.as_uri() + fragment)
        return page

    yield open_report
    context.close()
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
