"""The inspector's page in headless Chromium, against the real programs."""

from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

from conftest import seaway, seaway_json
from inspector_page import browser, page, viewing  # noqa: F401 (fixtures)

# flake8: noqa: F811 (the fixtures are arguments too)

POND = """
seas: {swell: {waves: [{length: 30, amplitude: 0.4}]}}
water: [{name: "<b>pond</b>", kind: lake, sea: swell,
         outline: [[-20, -20], [20, -20], [20, 20], [-20, 20]]}]
models: {raft: {shapes: [{box: [4, 1, 4]}], density: 0.5}}
bodies: [{name: "<script>", model: raft, at: [0, 0, 0],
          values: {"<b>flag</b>": "<script>x</script><b>!</b>", health: 0}}]
"""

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


def test_a_live_world_moves_and_can_be_inspected(daemon, world, page):
    page.open(daemon(world(POND), "--http", "127.0.0.1:0").http)
    page.says("found", "<script>")
    page.press("<script>")
    page.until(lambda: page["body-name"].text == "<script>" and page.fact("Position"))
    first = page.fact("Position")
    page.until(lambda: page.fact("Position") != first)
    page.until(lambda: page.fact("Water") == "<b>pond</b>")
    assert "pressure" in page["body-forces"].text
    assert (page.fact("<b>flag</b>"), page.fact("health")) == ("<script>x</script><b>!</b>", "0")
    assert len(page.driver.find_elements(By.CSS_SELECTOR, "script, b")) == 1  # the page's own

    page.press("Hulls")
    page.until(lambda: page.shapes() == 18)
    page.until(lambda: "ms" in page["tick-time"].get_attribute("textContent"))
    page["time"].send_keys(Keys.HOME)
    page.until(lambda: "1.00 s ago" in page["clock"].text)
    page.until(lambda: page.shapes() == 0)
    assert page.errors() == []


def test_a_recording_can_be_sought_and_played(world, page, tmp_path):
    recording = tmp_path / "pond.swr"
    lines = seaway_json("simulate", world(POND), "--ticks", 700, "--every", 50,
                        "--record", recording)
    heights = {line["tick"]: line["position"][1] for line in lines if "position" in line}

    def shows(tick):
        height = float(page.fact("Position").split(",")[1])
        return page["clock"].text.startswith(f"tick {tick} ") and abs(height - heights[tick]) < 6e-3

    with viewing(recording) as address:
        page.open(address, "tick=250")
        page.click_picture()
        page.until(lambda: page["body-name"].text == "<script>")
        page.until(lambda: shows(250))
        before, run_on, truth = page.run(PHASES)
        assert abs(truth - before) > 0.01 and abs(truth - run_on) < 1e-5
        page["time"].send_keys(Keys.END)
        page.until(lambda: shows(700))
        page["time"].send_keys(Keys.HOME)
        page.until(lambda: page["clock"].text.startswith("tick 0 "))
        page.press("Play")
        page.until(lambda: page.tick() > 5)
        assert page.errors() == []


def test_a_keyed_server_asks_for_a_token(daemon, world, page, tmp_path):
    key = tmp_path / "key"
    seaway("token", "--new-key", key)
    page.open(daemon(world(POND), "--http", "127.0.0.1:0", "--key-file", key).http, "token=wrong")
    page.until(lambda: "token" in page["refusal"].text)
    assert "wrong" not in page.driver.current_url
    page["token"].send_keys(seaway("token", "--key-file", key).stdout.strip(), Keys.ENTER)
    page.until(lambda: "1 body" in page["summary"].text)
