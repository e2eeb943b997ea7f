"""Builds the page, serves it on loopback and opens it in headless Chromium."""

import contextlib
import functools
import io
import subprocess
import threading
from base64 import b64decode
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import pytest
from PIL import Image

from support import program

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 120  # seconds; only a failure waits this long
BROWSER_FLAGS = (
    "--headless=new",
    "--no-sandbox",  # containers seldom allow it, and the browser opens only our page
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


@pytest.fixture(scope="session")
def site():
    cmake, build = program("cmake"), ROOT / "build" / "web"
    ninja = f"-DCMAKE_MAKE_PROGRAM={program('ninja')}"
    configure = [program("emcmake"), cmake, "-S", ROOT, "-B", build, "-G", "Ninja", ninja]
    for command in [*configure, "-DPONOR_OPENMP=OFF"], [cmake, "--build", build, "--target", "web"]:
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    return build / "site"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def address(site):
    handler = functools.partial(QuietHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in BROWSER_FLAGS:
        options.add_argument(flag)
    # Given the driver's path, Selenium does not start the manager that downloads and reports.
    service = webdriver.ChromeService(program("chromedriver"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_AVOID_STATS", "true")
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        with webdriver.Chrome(options, service) as driver:
            driver.set_script_timeout(PATIENCE)
            yield driver


class Page:
    """The demo as a visitor meets it: nothing here reaches into its modules."""

    def __init__(self, browser, address):
        self.browser, self.address = browser, address

    def screen(self, width, height, scale=1, touch=False):
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": touch}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        touches = {"enabled": touch, "maxTouchPoints": 5}
        self.browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", touches)

    def open(self, query="", **settings):
        self.browser.get(f"{self.address}?{query or urlencode(settings)}")
        self.settle()

    def __getitem__(self, name):
        return self.browser.find_element("id", name)

    def text(self, name):
        return self.script("return document.getElementById(arguments[0]).textContent", name)

    def script(self, source, *arguments):
        return self.browser.execute_script(source, *arguments)

    def until(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.browser, PATIENCE, 0.02).until(lambda _: condition())

    def settle(self):
        """Wait until all input is drawn, and the digests and the address have caught up."""
        self.browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
        busy = "return document.getElementById('proof').ariaBusy"
        self.until(lambda: "cannot run" in self.text("status") or self.script(busy) == "false")

    def actions(self):
        from selenium.webdriver import ActionChains

        return ActionChains(self.browser, duration=0)

    def touch(self, kind, *points):
        """Send a touch event with a finger at each (x, y) of the screen."""
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        event = {"type": f"touch{kind}", "touchPoints": fingers}
        self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", event)

    def type(self, name, text):
        """Replace a field's text in one edit, as pasting does."""
        self.script("arguments[0].focus(); arguments[0].select()", self[name])
        self.browser.execute_cdp_cmd("Input.insertText", {"text": text})
        self.settle()

    def settings(self):
        return dict(parse_qsl(urlsplit(self.browser.current_url).query, keep_blank_values=True))

    def pose(self):
        """The (x, y) and the angle in the address."""
        self.settle()
        settings = self.settings()
        return (float(settings["x"]), float(settings["y"])), float(settings["angle"])

    def pixels(self, name="view"):
        png = b64decode(self.script("return arguments[0].toDataURL()", self[name]).split(",")[1])
        return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))

    def run_python(self):
        """Run the script on show, check that it prints the digests on show, and give its names."""
        names = {}
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(self.text("python"), names)
        assert printed.getvalue().split() == [self.text("tiles-digest"), self.text("pixels-digest")]
        return names

    def complaints(self):
        """What the browser's console has gathered since the last call."""
        return [line for line in self.browser.get_log("browser") if line["level"] == "SEVERE"]


@pytest.fixture
def page(browser, address):
    page = Page(browser, address)
    page.screen(720, 360)
    yield page
    page.actions().reset_actions()
    assert page.complaints() == []
