"""seaway plot, judged by the colours at known places on its maps."""

import pytest
from PIL import Image

from conftest import seaway

# Land at +z, with the shore at z = 50. With --size 200 a pixel is a metre.
COAST = """
terrain: {heightmap: slope.pgm, min: [-100, -30, -100], max: [100, 10, 100]}
seas: {swell: {waves: [{length: 40, amplitude: 1, direction: 0, choppiness: 0}]}}
water:
  - {name: ocean, kind: ocean, sea: swell, current: [%g, 0]}
  - {name: tårn, kind: pool, level: 30, bed: 28, outline: [[0, 70], [20, 70], [20, 90], [0, 90]]}
"""
CHART, WAVES, TOP = 76, 702, 112


@pytest.fixture
def plot(world, tmp_path):
    (tmp_path / "slope.pgm").write_text("P2 2 2 1 0 0 1 1")

    def draw(*options, current=0):
        seaway("plot", world(COAST % current), "-o", tmp_path / "map.png", "--size", 200, *options)
        with Image.open(tmp_path / "map.png") as image:
            return image.convert("RGB")

    return draw


def warmth(image, panel, x, z):
    red, _, blue = image.getpixel((panel + 100 + x, TOP + 100 + z))
    return red - blue


def test_land_is_warm_and_water_darkens_with_depth(plot):
    image = plot()
    assert warmth(image, CHART, -50, 57) > 0 > warmth(image, CHART, -50, 45)
    assert warmth(image, CHART, 10, 80) < 0
    shades = [sum(image.getpixel((CHART + 100, TOP + 100 + z))) for z in (40, 0, -40, -90)]
    assert shades == sorted(set(shades), reverse=True)
    assert warmth(plot("--water", "ocean"), CHART, 10, 82) > 0


def test_crests_are_red_and_move_with_the_tick(plot):
    now, half_a_period_on = plot(), plot("--tick", 152)
    assert warmth(now, WAVES, 0, -80) > 100 and warmth(now, WAVES, 20, -80) < -100
    assert warmth(half_a_period_on, WAVES, 0, -80) < -100


def test_a_current_gets_arrows_and_waves_alone_do_not(plot):
    def pale_pixels(image):
        deep = image.crop((CHART, TOP, CHART + 200, TOP + 50))
        return sum(count for count, colour in deep.getcolors(10000) if sum(colour) > 600)

    assert pale_pixels(plot()) == 0
    assert pale_pixels(plot(current=1)) > 100


def test_an_empty_world_and_a_thin_area_are_drawn(world, plot, tmp_path):
    drawn = seaway("plot", world("", "empty.yaml"), "-o", tmp_path / "a.png")
    assert "x -220 to 220" in drawn.stdout
    assert plot("--area", "0,0,1000,0.1").height > TOP


def test_mistakes_are_named_and_no_other_file_is_overwritten(world, tmp_path):
    path = world("")
    assert ".png" in seaway("plot", path, "-o", path, status=2).stderr
    assert path.read_text() == "seaway: 1\n"
    assert "cannot write" in seaway("plot", path, "-o", tmp_path / "no/a.png", status=2).stderr
    assert "mere" in seaway("plot", path, "--water", "mere", status=2).stderr
    assert "--area" in seaway("plot", path, "--area", "5,5,0,0", status=2).stderr
