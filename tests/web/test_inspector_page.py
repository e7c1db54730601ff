"""The inspector's page never shows one thing and says another."""

import os
import re
import signal
import urllib.parse

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

from tests.programs.conftest import seaway, world  # noqa: F401 (a fixture)
from tests.programs.inspector_page import DESKTOP, browser, page, viewing  # noqa: F401 (fixtures)
from tests.programs.local_cluster import Cluster

# flake8: noqa: F811 (the fixtures are arguments too)

# The barge and the 40 t in its hold displace 200 m3, so over 160 m2 it draws 1.25 m. The crate on
# its deck lies within the box around its mast.
HARBOUR = """
tick_rate: 30
water:
  - {name: sea, kind: ocean, density: 1000}
  - {name: tarn, kind: pool, level: 9, bed: 8, outline: [[200, 0], [209, 0], [200, 9]]}
models:
  barge:
    shapes: [{box: [20, 2, 8]}, {box: [0.2, 6, 0.2], at: [8, 4, 0], buoyant: false}]
    mass: 159990
    center_of_mass: [0, -0.5, 0]
    interiors: [{name: "<i>hold", min: [-5, -1, -4], max: [5, 1, 4], fill: 0.25}]
  crate: {shapes: [{box: [2, 1, 2]}], mass: 10}
bodies:
  - {name: barge, model: barge, at: [0, -0.25, 0], values: {cargo: "<b>tea"}}
  - {name: box, model: crate, at: [0, 1.25, 0], carrier: barge}
  - {name: pôst, model: crate, at: [60, 0, 9], motion: static, grid: {count: [300, 1, 1], step: 3}}
  - {name: boat-2, model: crate, at: [300, 0, 0], motion: static}
  - {name: U-96, model: crate, at: [310, 0, 0], motion: static}
  - {name: "<b>Ægir & 大和+", model: crate, at: [320, 0, 0], motion: static}
"""
STREAM = """
water: [{name: sea, kind: ocean, current: [0.3, 0]}]
models: {raft: {shapes: [{box: [4, 1, 4]}], mass: 8000}}
bodies: [{name: raft, model: raft, values: {health: 7}}]
"""
POND = """
tick_rate: 30
water: [{name: pond, kind: lake, outline: [[-20, -20], [20, -20], [20, 20], [-20, 20]]}]
models: {log: {shapes: [{box: [4, 1, 1]}], density: 0.5}}
bodies: [{name: log, model: log, grid: {count: [1, 1, 2], step: 3}}]
"""
ANY_PORT = "127.0.0.1:0"

# Software takes seconds to build and run the shaders of the sea, the ground and the sky, which the
# plain suite's tests draw. Here only bodies and overlays are drawn.
NO_SCENERY = """
const gl = WebGL2RenderingContext.prototype;
const {shaderSource} = gl;
gl.drawElements = gl.drawArrays = () => {};
gl.shaderSource = function(shader, text) {
  const empty = '#version 300 es\\nvoid main() {}';
  shaderSource.call(this, shader, text.includes('uPatch') ? empty : text);
};
const request = fetch;
const noTile = '\\x02\\0\\0\\0{}\\0\\0\\0\\0';
fetch = async (url, how) => (url.includes('/tile?') ? new Response(noTile) : request(url, how));
"""

# As from a game that serves its server but does not tick it.
SAME_FRAME_AGAIN = """
const request = fetch;
const frame = await request('inspector/frame', {headers: {Authorization: arguments[0]}});
window.ticking = false;
fetch = async (url, how) => (ticking || !/frame/.test(url) ? request(url, how) : frame.clone());
"""

# The share of a picture's pixels that have the flow's yellow.
YELLOW = """
const bytes = Uint8Array.from(atob(arguments[0]), (letter) => letter.charCodeAt(0));
const image = await createImageBitmap(new Blob([bytes]));
const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
pen.drawImage(image, 0, 0);
const {data} = pen.getImageData(0, 0, image.width, image.height);
const yellow = data.filter((red, i) => i % 4 === 0 && red > 180 && data[i + 2] < 0.6 * red);
return yellow.length / (data.length / 4);
"""


@pytest.fixture(scope="module", autouse=True)
def scenery(browser):
    if not os.environ.get("SEAWAY_FULL_SIZE"):
        browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": NO_SCENERY})


def address_of(page):
    return dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(page.driver.current_url).fragment))


def found(page):
    return page.run("return [...document.querySelectorAll('#found *')].map((b) => b.textContent)")


def go_to(page, text, name):
    page["scene"].send_keys("/")
    page.type(text, Keys.ENTER)
    page.until(lambda: page["body-name"].text == name)


def record(world, text, name, ticks):
    path = world(text, f"{name}.yaml")
    seaway("simulate", path, "--ticks", ticks, "--record", path.with_suffix(".swr"))
    return path.with_suffix(".swr")


def check_search(page):
    """Any body can be found, whatever its name and however many are nearer."""
    page.until(lambda: found(page) == [
        "≈ tarn", "<b>Ægir & 大和+", "barge", "boat-2", "box", "U-96", "pôst-1", "pôst-2", "pôst-3"])
    page["search"].send_keys("POST")
    page.says("found-note", "40 of 300 matches")  # which takes two requests
    page["search"].send_keys("-30")
    page.until(lambda: found(page) == ["pôst-30", "pôst-300"])
    page["search"].send_keys("1")
    page.says("found-note", "Nothing")
    for text, name in [("u-96", "U-96"), ("æGIR & 大和+", "<b>Ægir & 大和+")]:
        go_to(page, text, name)
    page.until(lambda: page.fact("Position") == "320.00, 0.00, 0.00")


def check_card(page):
    go_to(page, "barge", "barge")
    page.until(lambda: page.fact("cargo") == "<b>tea")
    page.until(lambda: page.fact("Draft") == "1.25 m")
    assert (page.fact("Mass"), page.fact("Floodwater")) == ("160 t", "40 t")
    assert page.text("body-flood") == "<i>hold40.00 m³, 25.0%"
    assert page.run("return document.querySelectorAll('b, i').length") == 0


def check_keys(page):
    """Each moves the camera or works the focused control, and never both."""
    def after(key, name):
        before = address_of(page).get(name)
        page["scene"].send_keys(key)
        page.until(lambda: address_of(page).get(name) != before)
        return address_of(page).get(name)

    assert float(after(Keys.DOWN, "pitch")) < 80
    assert float(after("+", "distance")) < 20
    assert float(after("w", "at").split(",")[0]) > 0
    view = address_of(page)

    page["search"].send_keys("w f+r", Keys.LEFT)
    page["speed"].send_keys("4")
    page.press("Hulls")
    page.type(Keys.SPACE, Keys.SPACE)
    page["time"].send_keys(Keys.RIGHT)
    page.until(lambda: address_of(page) == {**view, "overlays": "hulls", "tick": "41"})
    page["keys"].find_element(By.TAG_NAME, "summary").send_keys(Keys.SPACE)
    assert page["keys"].get_property("open") and page.text("play") == "Play"
    page["play"].send_keys(Keys.SPACE)
    page.says("clock", "tick 120 ")
    assert after("r", "distance") is None


def check_address(page):
    page.run("""const request = fetch;
        window.asked = [];
        fetch = (url, how) => asked.push(url) && request(url, how);
        location.hash = 'at=0,0,0&distance=20&pitch=80&tick=77'""")
    page.says("clock", "tick 77 ")
    # The shores are sampled again for that tick, though it is near the last.
    page.until(lambda: page.run("return asked.some((url) => /tile.*tick=77/.test(url))"))
    page.run("location.hash = 'distance=20&pitch=80&tick=9999'")
    page.says("notice", "runs from 0 to 120")
    page.until(lambda: page.tick() == 120 and address_of(page)["tick"] == "120")
    page.run("location.hash = 'distance=20&pitch=80&tick=soon'")
    page.says("notice", "“tick” must be a number")


def check_phone(page):
    page.click_picture()
    page.until(lambda: page["body-name"].text == "raft")
    for size in [(667, 375), (390, 700)]:
        page.resize(*size)
        for tab in ["Overlays", "Body"]:
            page.press(tab)
            scene = page["scene"].rect
            assert page.run("""
                const {left, top, width, height} = arguments[0].getBoundingClientRect();
                return [0.02, 0.5, 0.98].every((x) => [0.2, 0.5, 0.98].every((y) =>
                  document.elementFromPoint(left + x * width, top + y * height) === arguments[0]));
                """, page["scene"])
            assert min(scene["width"], scene["height"]) > 250 and page["time"].rect["width"] > 250
        assert page.shows("body-facts") and not page.shows("layers")
        assert page.run("return document.documentElement.scrollWidth") == size[0]


def check_flow(page):
    def yellow():
        return page.run(YELLOW, page["scene"].screenshot_as_base64)

    page.resize(390, 400, 0.5)
    page.press("Overlays")
    assert yellow() < 0.002
    page.press("Flow")
    page.says("layers-note", "0.30\xa0m/s")
    page.until(lambda: yellow() > 0.02)


# Loading a page costs more than any check, so each test makes several.
def test_a_recordings_page_is_true_to_its_controls_and_to_the_next_recording(world, page):
    with viewing(record(world, STREAM, "stream", 120)) as address:
        page.open(address, "tick=40")
        page.says("clock", "tick 40 ")
        check_keys(page)
        check_address(page)
        check_phone(page)
        check_flow(page)
        page.resize(*DESKTOP)
        assert page.errors() == []
    page.says("notice", "not answering")
    page["time"].send_keys(Keys.LEFT)
    page.says("clock", "tick 120 · 0:02 · seeking")
    with viewing(record(world, HARBOUR, "harbour", 90), address):
        page.says("clock", "tick 90 · 0:03")
        assert page.driver.title.startswith("harbour.swr") and page.text("title") == "harbour.swr"
        assert page["time"].get_property("max") == "90" and not page.shows("body")
        page.run("location.hash = 'at=0,0,0&distance=20&pitch=80&tick=90'")
        page.until(lambda: page.click_picture() or page["body-name"].text == "box")
        check_search(page)
        check_card(page)


def check_pause(page):
    page.says("clock", "live")
    page.press("Pause")
    page.says("clock", "paused")
    page.click_picture()
    page.until(lambda: page.fact("health") == "7")
    tick = page.tick()
    assert page.fact("Mass") == "8 t" and re.fullmatch(r"0\.\d\d m/s", page.fact("Speed"))
    assert "pressure" in page.text("body-forces")
    for shapes in [18, 0, 18]:
        page.press("Hulls")
        page.until(lambda: page.shapes() == shapes)
    assert page.tick() == tick

    page.press("Play")
    page.until(lambda: "live" in page.text("clock") and page.tick() > tick + 20)
    page.press("Regions")  # which no frame so far has
    page.press("Pause")
    page.says("clock", "paused")
    page["time"].send_keys(Keys.HOME)
    page.says("clock", "before the pause")
    oldest, age = re.match(r"tick (\d+) · (\S+) s", page.text("clock")).groups()
    page.says("layers-note", "Only the tick at which you paused")
    assert page.fact("Mass") == "8 t"
    page["time"].send_keys(Keys.END)
    page.says("clock", "paused")
    assert int(oldest) > tick and float(age) == pytest.approx((page.tick() - int(oldest)) / 60,
                                                              abs=0.006)
    page.press("Play")


def test_a_live_page_is_true_when_paused_frozen_and_restarted(daemon, world, page, tmp_path):
    key = tmp_path / "key"
    seaway("token", "--new-key", key)
    token = seaway("token", "--key-file", key, "--role", "admin", "--reusable").stdout.strip()
    server = daemon(world("rewind: 20" + STREAM.replace("0.3", "0.01"), "stream.yaml"),
                    "--http", ANY_PORT, "--key-file", key)
    page.open(server.http, f"token={token}")
    check_pause(page)

    page.says("clock", "live")
    server.process.send_signal(signal.SIGSTOP)
    try:
        page.says("clock", "no answer")
        page.says("notice", "has stopped")
    finally:
        server.process.send_signal(signal.SIGCONT)
    page.until(lambda: "live" in page.text("clock") and not page.shows("notice"))
    page.run(SAME_FRAME_AGAIN, f"Bearer {token}")
    page.says("clock", "stopped")
    page.run("ticking = true")

    seaway("ctl", "remove", "raft", "--server", server.address, "--token", token)
    page.says("body-note", "not in the world")
    assert page.fact("Mass") is None and page.text("summary").startswith("0 bodies")
    assert page.errors() == []

    page.press("Pause")
    server.stop()
    daemon(world(POND, "pond.yaml"), "--http", server.http, "--key-file", key)
    page.until(lambda: found(page) == ["≈ pond", "log-1", "log-2"])
    assert page.text("title") == "pond.yaml" and page["time"].get_property("min") == "-30"
    assert not page.shows("body") and token not in page.driver.current_url

    page.run("document.getElementById('scene').getContext('webgl2')"
             ".getExtension('WEBGL_lose_context').loseContext()")
    page.says("notice", "GPU")
    assert not page.shows("clock")


def test_a_cluster_is_shown_with_who_holds_what(page, tmp_path):
    east_of_the_log = "regions: [{name: east, min: [9, -99, -99], max: [99, 99, 99]}]\n"
    bodies = "bodies: [{name: log, model: log}, {name: far, model: log, at: [15, 0, 0]}]\n"
    text = POND[:POND.index("bodies:")] + east_of_the_log + bodies
    with Cluster(tmp_path, text, "--lease", 30) as cluster:
        west = cluster.start("west", "--holds", "rest")
        east = cluster.start("<b>east", "--holds", "east")
        page.open(west.http)
        page.says("members", "<b>eastholds east1 body · 1 mirror")
        go_to(page, "far", "far")
        page.until(lambda: page.fact("Node") == "<b>east (a mirror here)")
        east.process.kill()
        page.says("members", "No nodeeast")
        assert not page.errors()
