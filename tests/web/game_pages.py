"""Broadside's page in windows of one headless Chromium, worked as a player works it."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from tests.programs.conftest import PATIENCE

DESKTOP, PHONE = (1280, 720), (390, 844)

# Drawing in software would take every core. So the page runs four frames a second, and their draw
# calls reach WebGL only in a frame that a test looks at.
FEW_FRAMES = """
for (const name of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced']) {
  const {prototype} = WebGL2RenderingContext, draw = prototype[name];
  prototype[name] = function(...all) { window.look && draw.apply(this, all); };
}
window.requestAnimationFrame = (frame) => setTimeout(() => {
  frame(performance.now());
  window.look?.();
  window.look = null;
}, 250);
"""

# The next frame's colour at each of some points, given as shares of its width and height.
COLORS = """
return new Promise((resolve) => window.look = () => resolve(arguments[0].map(([x, y]) => {
  const gl = document.querySelector('#scene').getContext('webgl2'), pixel = new Uint8Array(4);
  gl.readPixels(x * gl.canvas.width, (1 - y) * gl.canvas.height, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE,
                pixel);
  return [...pixel.slice(0, 3)];
})));
"""

TEXTS = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"
BOX = "return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()"


def errors(driver):
    """What the pages have logged as errors, or WebGL as warnings, since the last call."""
    return [line["message"] for line in driver.get_log("browser")
            if line["level"] == "SEVERE" or "INVALID" in line["message"]]


class Player:
    """One window. At a phone's size it is worked by touch, and otherwise by keys."""

    def __init__(self, driver, http, size, query="quality=low", scale=0.125, script=FEW_FRAMES):
        self._driver = driver
        self.size = size
        driver.switch_to.new_window("window")
        self.window = driver.current_window_handle
        self.by_touch = min(size) < 500
        self.cdp("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1],
                 deviceScaleFactor=scale, mobile=self.by_touch)
        self.cdp("Emulation.setTouchEmulationEnabled", enabled=self.by_touch)
        self.cdp("Emulation.setFocusEmulationEnabled", enabled=True)
        self.cdp("Page.addScriptToEvaluateOnNewDocument", source=script)
        driver.set_script_timeout(PATIENCE)
        driver.get(f"http://{http}/play/?{query}")

    @property
    def driver(self):
        if self._driver.current_window_handle != self.window:
            self._driver.switch_to.window(self.window)
        return self._driver

    def cdp(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def until(self, condition):
        return WebDriverWait(self._driver, PATIENCE, 0.4).until(lambda _: condition())

    def __getitem__(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.driver.execute_script(TEXTS, selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def box(self, selector):
        return self.driver.execute_script(BOX, selector)

    def shows(self, selector):
        return self.box(selector)["width"] > 0

    def colors(self, *points):
        return self.driver.execute_script(COLORS, points)

    def key(self, key):
        ActionChains(self.driver, duration=0).send_keys(key).perform()

    def hold_key(self, key, down=True):
        chain = ActionChains(self.driver, duration=0)
        (chain.key_down(key) if down else chain.key_up(key)).perform()

    def touch(self, selector, right=0, up=0):
        """Puts a finger on the middle of an element, or so many pixels from there."""
        box = self.box(selector)
        self.cdp("Input.dispatchTouchEvent", type="touchStart", touchPoints=[
            {"x": box["x"] + box["width"] / 2 + right, "y": box["y"] + box["height"] / 2 - up}])

    def lift(self):
        self.cdp("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def press(self, key, control, **offset):
        if self.by_touch:
            self.touch(control, **offset)
            self.lift()
        else:
            self.key(key)

    def choose(self, key, button):
        """For a button that waits for a click. On a busy machine a touch would last too long."""
        if self.by_touch:
            self[button].click()
        else:
            self.key(key)

    def sign_on(self, name):
        self.until(lambda: self.shows("#menu"))
        self["#name"].clear()
        self["#name"].send_keys(name)
        self.choose(Keys.ENTER, "#menu .primary")
        self.until(lambda: self.texts("#scores .me .name") == [name])
        self.choose("m", "#sound")

    def say(self, text):
        self.choose(Keys.ENTER, "[data-action=chat]")
        self.until(lambda: self.shows("#say"))
        self.key(text + Keys.ENTER)

    def scores(self):
        """By name: ships sunk, and points."""
        cells = self.texts("#scores :is(.name, .sinkings, .score)")
        return {name: (int(sunk), int(points)) for name, sunk, points in zip(*[iter(cells)] * 3)}

    def close(self):
        self.driver.close()
        self._driver.switch_to.window(self._driver.window_handles[0])
