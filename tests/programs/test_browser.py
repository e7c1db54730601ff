"""The inspector's page in headless Chromium, against the real programs."""

import os
import shutil
import signal
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from conftest import BUILD, PATIENCE, seaway, seaway_json

POND = """
seas: {swell: {waves: [{length: 30, amplitude: 0.4}]}}
water: [{name: "<b>pond</b>", kind: lake, sea: swell,
         outline: [[-20, -20], [20, -20], [20, 20], [-20, 20]]}]
models: {raft: {shapes: [{box: [4, 1, 4]}], density: 0.5}}
bodies: [{name: "<script>", model: raft, at: [0, 0, 0],
          values: {"<b>flag</b>": "<script>x</script><b>!</b>", health: 0}}]
"""
FROM_ABOVE = "at=0,0,0&distance=20&pitch=80"

# The first wave's phase in turns: at tick 100, run on from there by the page, and at tick 104.
PHASES = """
const files = ['packets.js', 'render/seas.js'].map((name) => import(`/inspector/page/${name}`));
const [{decodeFrame}, {uniformsAfter}] = await Promise.all(files);
const [from, to] = await Promise.all([100, 104].map(async (tick) => {
  const response = await fetch(`/inspector/frame?waters=1&tick=${tick}`);
  return decodeFrame(await response.arrayBuffer()).seas.get(1);
}));
return [from.early, uniformsAfter(from, 4.25), to.early].map((words) => words[12] / 2 ** 32);
"""


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, address, options=""):
        self.driver.get(f"http://{address}/#{FROM_ABOVE}&{options}")

    def until(self, condition):
        WebDriverWait(self.driver, PATIENCE, 0.2).until(lambda _: condition())

    def __getitem__(self, element_id):
        return self.driver.find_element(By.ID, element_id)

    def press(self, label):
        self.driver.find_element(By.XPATH, f"//button[text()='{label}']").click()

    def fact(self, label):
        """A value of the selected body's card."""
        return self.driver.execute_script(
            "return [...document.querySelectorAll('dt')]"
            ".find((dt) => dt.textContent === arguments[0])?.nextSibling.textContent", label)

    def select_middle(self):
        self.until(lambda: self["scene"].get_attribute("aria-busy") == "false")
        ActionChains(self.driver).move_to_element(self["scene"]).click().perform()
        self.until(lambda: self["body-name"].text == "<script>")

    def errors(self):
        return [line["message"] for line in self.driver.get_log("browser")
                if line["level"] == "SEVERE"]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or pytest.fail("chromium is not on PATH")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in [
        "--headless", "--disable-quic", "--no-first-run", "--disable-background-networking",
        "--disable-component-update", "--disable-sync", "--enable-unsafe-swiftshader",
        f"--user-data-dir={tmp_path_factory.mktemp('profile')}",
    ] + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    program = shutil.which("chromedriver") or pytest.fail("chromedriver is not on PATH")
    driver = webdriver.Chrome(service=Service(program), options=options)
    # Room for the cards, but few pixels: they are drawn in software.
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": 720, "height": 400, "deviceScaleFactor": 0.125, "mobile": False})
    yield driver
    driver.quit()


@pytest.fixture
def page(browser):
    opened = Page(browser)
    opened.errors()
    yield opened
    browser.get("about:blank")


def test_a_live_world_moves_and_can_be_inspected(daemon, world, page):
    page.open(daemon(world(POND), "--http", "127.0.0.1:0").http)
    page.select_middle()
    first = page.fact("Position")
    page.until(lambda: page.fact("Position") != first)
    page.until(lambda: page.fact("Water") == "<b>pond</b>")
    assert "pressure" in page["body-forces"].text
    assert (page.fact("<b>flag</b>"), page.fact("health")) == ("<script>x</script><b>!</b>", "0")
    assert len(page.driver.find_elements(By.CSS_SELECTOR, "script, b")) == 1  # the page's own

    page.press("Hulls")
    page.until(lambda: page["scene"].get_attribute("data-shapes") == "18")
    page.until(lambda: "ms" in page["tick-time"].get_attribute("textContent"))
    page["time"].send_keys(Keys.HOME)
    page.until(lambda: "1.00 s ago" in page["clock"].text)
    page.until(lambda: page["scene"].get_attribute("data-shapes") == "0")
    assert page.errors() == []


def test_a_recording_can_be_sought_and_played(world, page, tmp_path):
    recording = tmp_path / "pond.swr"
    lines = seaway_json("simulate", world(POND), "--ticks", 700, "--every", 50,
                        "--record", recording)
    heights = {line["tick"]: line["position"][1] for line in lines if "position" in line}

    def shows(tick):
        height = float(page.fact("Position").split(",")[1])
        return page["clock"].text.startswith(f"tick {tick} ") and abs(height - heights[tick]) < 6e-3

    command = [BUILD / "seaway", "view", recording, "--http", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as view:
        try:
            page.open(view.stdout.readline().split()[-1], "tick=250")
            page.select_middle()
            page.until(lambda: shows(250))
            before, run_on, truth = page.driver.execute_script(PHASES)
            assert abs(truth - before) > 0.01 and abs(truth - run_on) < 1e-5
            page["time"].send_keys(Keys.END)
            page.until(lambda: shows(700))
            page["time"].send_keys(Keys.HOME)
            page.until(lambda: page["clock"].text.startswith("tick 0 "))
            page.press("Play")
            page.until(lambda: int(page["clock"].text.split()[1]) > 5)
            assert page.errors() == []
        finally:
            view.send_signal(signal.SIGINT)
    assert view.returncode == 0


def test_a_keyed_server_asks_for_a_token(daemon, world, page, tmp_path):
    key = tmp_path / "key"
    seaway("token", "--new-key", key)
    page.open(daemon(world(POND), "--http", "127.0.0.1:0", "--key-file", key).http, "token=wrong")
    page.until(lambda: "token" in page["refusal"].text)
    assert "wrong" not in page.driver.current_url
    page["token"].send_keys(seaway("token", "--key-file", key).stdout.strip(), Keys.ENTER)
    page.until(lambda: "1 body" in page["summary"].text)
