"""Drives the inspector's page in headless Chromium."""

import contextlib
import os
import shutil
import signal
import subprocess

import pytest
from selenium import webdriver
from selenium.common.exceptions import TimeoutException, WebDriverException
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from tests.programs.conftest import BUILD, PATIENCE

FROM_ABOVE = "at=0,0,0&distance=20&pitch=80"
DESKTOP = (800, 400)

# Pictures are drawn in software, so unchecked they would take every core.
FEW_FRAMES = "requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 200);"


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, address, options=""):
        self.driver.get(f"http://{address}/#{FROM_ABOVE}&{options}")

    def resize(self, width, height, scale=0.125):
        """Room for the cards, but few pixels: they are drawn in software."""
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": scale, "mobile": False})

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def until(self, condition):
        """A look that fails because the page is loading is tried again."""
        wait = WebDriverWait(self.driver, PATIENCE, 0.15, [WebDriverException])
        try:
            return wait.until(lambda _: condition())
        except TimeoutException:
            pytest.fail("The page says: " + repr(self.run("return document.body.innerText")))

    def __getitem__(self, element_id):
        return self.driver.find_element(By.ID, element_id)

    def text(self, element_id):
        return self.run("return document.getElementById(arguments[0]).textContent", element_id)

    def shows(self, element_id):
        return self.run("return document.getElementById(arguments[0]).offsetWidth > 0", element_id)

    def says(self, element_id, words):
        """Waits until an element's text holds the words."""
        self.until(lambda: words in self.text(element_id))

    def press(self, label):
        self.driver.find_element(By.XPATH, f"//button[text()='{label}']").click()

    def type(self, *keys):
        """To whatever has the focus."""
        ActionChains(self.driver).send_keys(*keys).perform()

    def fact(self, label):
        """A value of the selected body's card."""
        return self.run(
            "return [...document.querySelectorAll('#body dt')]"
            ".find((dt) => dt.textContent === arguments[0])?.nextSibling.textContent", label)

    def tick(self):
        return int(self.text("clock").split()[1])

    def shapes(self):
        """How many of the overlays' shapes the picture has."""
        return int(self["scene"].get_dom_attribute("data-shapes"))

    def wait_for_picture(self):
        self.until(lambda: self["scene"].get_dom_attribute("aria-busy") == "false")
        self.says("clock", "tick")

    def click_picture(self, right=0, down=0):
        """Pixels from its middle."""
        self.wait_for_picture()
        chain = ActionChains(self.driver, duration=0)
        chain.move_to_element_with_offset(self["scene"], right, down).click().perform()

    def errors(self):
        return [line["message"] for line in self.driver.get_log("browser")
                if line["level"] == "SEVERE"]


@contextlib.contextmanager
def viewing(recording, address="127.0.0.1:0"):
    """Runs `seaway view`, and gives its address."""
    command = [BUILD / "seaway", "view", recording, "--http", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as view:
        try:
            yield view.stdout.readline().split()[-1]
        finally:
            view.send_signal(signal.SIGINT)
    assert view.returncode == 0


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or pytest.fail("chromium is not on PATH")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in [
        "--headless", "--disable-quic", "--no-first-run", "--disable-background-networking",
        "--disable-component-update", "--disable-sync", "--enable-unsafe-swiftshader",
        "--force-prefers-reduced-motion", "--disable-gpu-compositing",
        f"--user-data-dir={tmp_path_factory.mktemp('profile')}",
    ] + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    program = shutil.which("chromedriver") or pytest.fail("chromedriver is not on PATH")
    driver = webdriver.Chrome(service=Service(program), options=options)
    driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": FEW_FRAMES})
    yield driver
    driver.quit()


@pytest.fixture
def page(browser):
    opened = Page(browser)
    opened.resize(*DESKTOP)
    opened.errors()
    yield opened
    browser.get("about:blank")
