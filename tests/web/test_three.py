"""seaway-client/three, by the pixels that it draws in headless Chromium."""

import shutil

import pytest
from game_pages import errors
from web_tools import HERE

from tests.programs.conftest import PATIENCE, SOURCE, Daemon, seaway
from tests.programs.inspector_page import browser  # noqa: F401 (a fixture)

CALL = """
const checks = await import('./checks.js');
await checks.joined();
return checks[arguments[0]](...arguments[1]);
"""
SHOWN_ABOVE_AND_HIDDEN_BELOW = [True, False]


@pytest.fixture(scope="module")
def server(site):
    folder = shutil.copytree(HERE / "view", site / "view")
    shutil.copy(SOURCE / "tests" / "fixtures" / "v1" / "wedge.obj", folder)
    (folder / "isle.pgm").write_bytes(b"P5 3 3 255\n" + bytes([0, 0, 0, 0, 255, 0, 0, 0, 0]))
    arguments = [folder / "world.yaml", "--http", "127.0.0.1:0", "--static", site]
    started = Daemon(folder / "log", arguments, {})
    yield started
    assert started.stop() == 0


@pytest.fixture(scope="module")
def check(server, browser):  # noqa: F811
    browser.set_script_timeout(PATIENCE)
    browser.get(f"http://{server.http}/play/view/")
    yield lambda name, *arguments: browser.execute_script(CALL, name, arguments)
    assert errors(browser) == []
    browser.get("about:blank")


@pytest.mark.parametrize("x, z", [(7, 3), (-21, 13), (900_011, -700_005), (120, 20), (230, 1)],
                         ids=["ocean", "elsewhere", "far out", "lake", "river"])
def test_water_is_drawn_within_3_cm_of_its_height(check, x, z):
    assert check("water", x, z) == SHOWN_ABOVE_AND_HIDDEN_BELOW


def test_ground_is_drawn_within_3_cm_of_its_height(check):
    assert check("ground", 20, 293) == SHOWN_ABOVE_AND_HIDDEN_BELOW


def test_an_interior_is_dry_but_for_its_floodwater(check):
    assert check("inside") == {"dry": True, "beside": False, "level": pytest.approx(-2, abs=0.01),
                               "flood": SHOWN_ABOVE_AND_HIDDEN_BELOW}


def test_only_high_quality_sees_into_the_water(check):
    shallow, deep, low = check("throughWater")
    assert shallow > 100 + max(deep, low)


def test_bodies_are_drawn_from_their_shapes_and_can_be_picked(check):
    assert check("bodies") == {"found": 12, "top": pytest.approx(11), "wedge": pytest.approx(10.5),
                               "dock": "dock", "between": None}


def test_a_slack_rope_sags_as_a_catenary_does(check):
    assert check("lowestOfRope") == pytest.approx(20 - 2.92, abs=0.15)  # 12 m over a span of 10


def test_the_sky_darkens_with_the_wind(check, server):
    calm, storm = check("sky", None), check("sky", 1)
    assert calm == check("sky", 0) and sum(storm) < 0.9 * sum(calm)
    seaway("ctl", "--server", server.address, "wind", "--speed", 25, "--over", 0.1)
    check("windOver", 24)
    assert sum(check("sky", None)) < 0.9 * sum(calm)


def test_a_factorys_object_goes_with_its_body(check, server):
    seaway("ctl", "--server", server.address, "remove", "dock")
    assert check("afterRemoval", "dock") == {"made": 1, "disposed": 1}


def test_misuse_is_named(check):
    factory, camera, quality = check("misuse")
    assert '"block"' in factory and "PerspectiveCamera" in camera and '"best"' in quality


def test_disposal_frees_all(check):
    found = check("afterDisposal")
    assert found["after"] == found["before"] != found["during"]
    assert found["left"] == [1, None]
