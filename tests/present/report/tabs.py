"""One way to use a page in Chromium and in Firefox.

Playwright drives only its own build of Firefox, so Marionette drives the one that is installed.
"""

import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import Page

_HEIGHT = 800
_PATIENCE = 30  # seconds
_FIREFOX_PREFERENCES = """\
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("toolkit.legacyUserProfileCustomizations.stylesheets", true);
"""


class Tab(ABC):
    @abstractmethod
    def resize(self, width: int) -> None: ...

    @abstractmethod
    def go(self, address: str) -> None: ...

    @abstractmethod
    def reload(self) -> None: ...

    @abstractmethod
    def value_of(self, expression: str) -> Any: ...

    @abstractmethod
    def click(self, selector: str) -> None: ...

    @abstractmethod
    def press(self, *keys: str) -> None:
        """Each is a character, `Enter` or `ArrowRight`."""

    def open(self, path: Path, fragment: str = "") -> None:
        if self.value_of("location.href").startswith(path.as_uri()):  # or the page would not be loaded again
            self.go("about:blank")
        self.go(path.as_uri() + fragment)

    def back(self) -> None:
        before = self.address
        self.value_of("history.back()")
        self.wait_for(f"location.hash !== {before!r}")

    def type(self, selector: str, text: str, *keys: str) -> None:
        """Replaces what the field holds."""
        self.click(selector)
        self.value_of("document.activeElement.select()")
        self.press(*text, *keys)

    def each(self, selector: str, expression: str) -> list[Any]:
        return self.value_of(f"[...document.querySelectorAll({selector!r})].map((it) => {expression})")

    def texts(self, selector: str) -> list[str]:
        return self.each(selector, "it.innerText")

    def text(self, selector: str) -> str:
        (text,) = self.texts(selector)
        return text

    def boxes(self, selector: str) -> list[dict[str, float]]:
        return self.each(selector, "it.getBoundingClientRect().toJSON()")

    def wait_for(self, condition: str) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not self.value_of(condition):
            assert time.monotonic() < deadline, condition
            time.sleep(0.02)

    @property
    def address(self) -> str:
        return self.value_of("location.hash")

    @property
    def focused(self) -> str:
        return self.value_of("document.activeElement.id || document.activeElement.innerText")


class ChromiumTab(Tab):
    def __init__(self, page: Page) -> None:
        self.page = page

    def resize(self, width: int) -> None:
        self.page.set_viewport_size({"width": width, "height": _HEIGHT})

    def go(self, address: str) -> None:
        self.page.goto(address)

    def reload(self) -> None:
        self.page.reload()

    def value_of(self, expression: str) -> Any:
        return self.page.evaluate(f"() => {expression}")

    def click(self, selector: str) -> None:
        self.page.locator(selector).first.click()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)


class FirefoxTab(Tab):
    def __init__(self, driver: Marionette) -> None:
        self.driver = driver

    def resize(self, width: int) -> None:
        if self.value_of("innerWidth") != width:
            self.driver.set_window_rect(width=width, height=_HEIGHT)
            self.wait_for(f"innerWidth === {width}")

    def go(self, address: str) -> None:
        self.driver.navigate(address)

    def reload(self) -> None:
        self.driver.refresh()

    def value_of(self, expression: str) -> Any:
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def click(self, selector: str) -> None:
        self.driver.find_element(By.CSS_SELECTOR, selector).click()

    def press(self, *keys: str) -> None:
        named = {"Enter": Keys.RETURN, "ArrowRight": Keys.ARROW_RIGHT}
        self.driver.actions.sequence("key", "keyboard").send_keys([named.get(key, key) for key in keys]).perform()


@contextmanager
def firefox_tab(program: str, profile: Path) -> Iterator[FirefoxTab]:
    (profile / "user.js").write_text(_FIREFOX_PREFERENCES)
    (profile / "chrome").mkdir()
    # Firefox's toolbars would keep its window 500 px wide.
    (profile / "chrome" / "userChrome.css").write_text(
        ":root { min-width: 0 !important; } #navigator-toolbox { display: none !important; }"
    )
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", str(profile)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            driver = Marionette(port=int(Wait(None, 4 * _PATIENCE).until(lambda _: port.exists() and port.read_text())))
            driver.start_session()
            yield FirefoxTab(driver)
            driver.delete_session()
        finally:
            process.terminate()
