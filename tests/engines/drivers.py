"""Chromium, Firefox and WebKitGTK, each behind its own WebDriver."""

import os
import signal
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.common.utils import free_port, is_connectable
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.support.wait import WebDriverWait

from tests.web.party import wait_until

ENGINES = ("chromium", "firefox", "webkit")
PAPERS = {"a4": (21.0, 29.7), "letter": (21.59, 27.94)}


def _chromium(_home):
    options = webdriver.ChromeOptions()
    for argument in (
        "--headless",
        "--hide-scrollbars",
        "--no-sandbox",
        "--remote-debugging-pipe",
        "--no-proxy-server",
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(argument)
    return ["chromedriver"], options


def _firefox(_home):
    # geckodriver's own profile turns off updates and telemetry.
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.set_preference("network.proxy.type", 0)
    options.set_preference("network.dns.disabled", True)
    return ["geckodriver", "--host=127.0.0.1", "--binary=/usr/bin/firefox-esr"], options


def _webkit(home):
    # Or its toolbar would keep the window wider than a phone.
    (home / ".config/gtk-3.0").mkdir(parents=True)
    (home / ".config/gtk-3.0/gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0; }")
    return ["WebKitWebDriver", "--host=127.0.0.1"], webdriver.WebKitGTKOptions()


@contextmanager
def launched(engine, home):
    command, options = {"chromium": _chromium, "firefox": _firefox, "webkit": _webkit}[engine](home)
    # Nothing of the user's: no proxy, profile or desktop, and English, in which GTK's printer has its name.
    environment = {name: os.environ[name] for name in ("PATH", "DISPLAY", "XAUTHORITY")}
    environment |= {"HOME": str(home), "LANG": "C.UTF-8", "NO_AT_BRIDGE": "1", "GTK_PRINT_BACKENDS": "file"}
    port = free_port()
    with subprocess.Popen([*command, f"--port={port}"], env=environment, start_new_session=True) as process:
        try:
            wait_until(lambda: is_connectable(port, "127.0.0.1"), f"the start of {command[0]}")
            direct = ClientConfig(f"http://127.0.0.1:{port}", proxy=Proxy({"proxyType": "direct"}))
            with webdriver.Remote(direct.remote_server_addr, options=options, client_config=direct) as driver:
                yield Browser(engine, driver, environment)
        finally:
            os.killpg(process.pid, signal.SIGKILL)


class Browser:
    def __init__(self, engine, driver, environment):
        self.engine, self.driver, self._environment = engine, driver, environment
        if engine == "firefox":
            # Only its pop-ups can be as narrow as a phone.
            self.evaluate("void open('about:blank', '', 'popup')")
            driver.switch_to.window(self.wait(lambda: driver.window_handles[1:], "the pop-up")[0])

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def resize(self, width, height):
        """The room for the page, without the window's frame and bars."""
        self.driver.set_window_size(width, height)
        window, (inner_width, inner_height) = self.driver.get_window_size(), self.evaluate("[innerWidth, innerHeight]")
        self.driver.set_window_size(width + window["width"] - inner_width, height + window["height"] - inner_height)
        self.wait(lambda: self.evaluate("[innerWidth, innerHeight]") == [width, height], f"a size of {width}x{height}")

    def wait(self, holds, what):
        """The page redraws itself, so an element may be gone by the time that it is used."""
        waiting = WebDriverWait(self.driver, 20, 0.05, [StaleElementReferenceException])
        return waiting.until(lambda _: holds(), f"{what} never happened")

    def find(self, selector, text=""):
        """The first that is visible and has the text."""
        script = """return [...document.querySelectorAll(arguments[0])].find(
            (each) => each.checkVisibility() && !each.closest("[inert]") && each.innerText.includes(arguments[1]))"""
        return self.driver.execute_script(script, selector, text)

    def shows(self, selector, text=""):
        return self.wait(lambda: self.find(selector, text), f"{text!r} in {selector}")

    def tap(self, *names):
        for name in names:
            # A click elsewhere stands in for a person's pause, without which this could be taken for a double tap.
            self.evaluate("document.head.click()")
            self.wait(lambda name=name: self.shows("button", name).click() or True, f"a tap on {name!r}")

    def too_wide(self):
        """What reaches past a side of the screen. A fixed panel can do so without making the page scroll."""
        return self.evaluate("""[...document.querySelectorAll("html, body *")].filter((each) => {
            const { left, right } = each.getBoundingClientRect();
            const reach = each.matches("html") ? each.scrollWidth : right;
            return each.checkVisibility() && (left < -1 || reach > innerWidth + 1);
        }).map((each) => `${each.localName}.${each.className}`)""")

    def print(self, page, pdf, paper):
        if self.engine == "webkit":
            command = ["/usr/bin/python3", Path(__file__).with_name("webkit_print.py"), page.as_uri(), pdf, paper]
            subprocess.run(command, env=self._environment, check=True, timeout=120)
        else:
            options = PrintOptions()
            options.page_width, options.page_height = PAPERS[paper]
            self.driver.get(page.as_uri())
            pdf.write_bytes(b64decode(self.driver.print_page(options)))
