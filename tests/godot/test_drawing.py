"""What the add-on draws under Xvfb, measured in pixels against the server's answers."""

import os
import random

import pytest

from pictures import COAST, photograph, to_local, to_world, water_at
from tests.programs.conftest import Daemon

FULL_SIZE = bool(os.environ.get("SEAWAY_FULL_SIZE"))
GATE = 0.02
# Forward+ takes half a minute to compile its shaders in software.
RENDERERS = ["gl_compatibility", "forward_plus"][:2 if FULL_SIZE else 1]
HULL, GROUND = (255, 0, 255), (0, 255, 0)
OCEAN, TARN, CREEK = (0, 0, 255), (0, 255, 255), (255, 0, 0)
SKIFF_WATERLINE = -0.2  # a quarter of 0.8 m above its bottom

# The hulls are seen from starboard, in the default material. The skiff first has to settle.
BESIDE = {"at": [0, 3.5, 7], "to": [0, 0, 1], "fov": 22}
ROUNDS = range(6 if FULL_SIZE else 2)
WATERLINES = [
    *[{"name": f"far{i}", "body": "hulk", "near": [30000, 0, -1000], "wait": 20 * i, **BESIDE,
       "origin": [29900 * (i % 2), 0, -777 * (i % 2)]} for i in ROUNDS],
    *[{"name": f"adrift{i}", "body": "skiff", "tick": 420, "wait": 40, **BESIDE} for i in ROUNDS],
    *[{"name": f"steered{i}", "body": "skiff", "throttle": 1, "wait": 70, **BESIDE}
      for i in ROUNDS]]
MAPS = [
    {"name": "horizon", "flat": True, "at": [700, 30, 300], "to": [1700, -150, 800], "fov": 40},
    {"name": "coast", "flat": True, "at": [-325, 130, 0.1], "to": [-325, 0, 0], "fov": 45},
    {"name": "tarn", "flat": True, "at": [-350, 62, -22.9], "to": [-350, 0, -23], "fov": 45},
    {"name": "punts", "flat": True, "body": "punt", "at": [0, 40, 3.1], "to": [0, 0, 3], "fov": 20}]
LOOKS = [
    {"name": "shore", "at": [-240, 14, 40], "to": [-320, 8, 10]},
    {"name": "under", "at": [0, -6, 30], "to": [0, -3, 0]}]


@pytest.fixture(scope="module", params=RENDERERS)
def pictures(request, project, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    server = Daemon(folder / "seawayd.log", [COAST], {})
    try:
        return photograph(project, server, folder, request.param, MAPS + LOOKS + WATERLINES)
    finally:
        assert server.stop() == 0


def is_color(pixel, color):
    return all(abs(a - b) < 8 for a, b in zip(pixel, color))


def waterline(picture, body):
    """The point of a hull's starboard side at which its dry paint ends, for each pixel's column."""
    pose, points = picture.bodies[body], []
    for x in range(picture.image.width):
        dry = [y for y in range(picture.image.height)
               if is_color(picture.image.getpixel((x, y)), HULL)]
        if dry:
            points.append(picture.meet(x + 0.5, dry[-1] + 1, to_world(pose, [0, 0, 1]), pose[2]))
    points = [point for point in points if abs(to_local(pose, point)[0]) < 1.3]
    assert len(points) > 250
    return points


def worst_miss(points, tick):
    return max(abs(point[1] - water["height"])
               for point, water in zip(points, water_at(points, tick)))


@pytest.mark.parametrize("kind, body", [("far", "hulk"), ("adrift", "skiff"), ("steered", "skiff")])
def test_the_sea_meets_a_hull_at_the_height_that_the_server_gives(pictures, kind, body):
    lines = [(waterline(pictures[f"{kind}{i}"], body), pictures[f"{kind}{i}"].tick) for i in ROUNDS]
    worst = max(worst_miss(points, tick) for points, tick in lines)
    print(f"{kind}: within {1000 * worst:.1f} mm of the server's surface")
    assert worst < GATE
    # The measure tells this sea from that of another moment.
    assert max(worst_miss(points, tick + ticks)
               for points, tick in lines for ticks in (-40, 40)) > GATE


@pytest.mark.parametrize("kind", ["adrift", "steered"])
def test_a_skiff_rides_the_drawn_swell_on_its_designed_waterline(pictures, kind):
    worst = max(abs(to_local(picture.bodies["skiff"], point)[1] - SKIFF_WATERLINE)
                for picture in [pictures[f"{kind}{i}"] for i in ROUNDS]
                for point in waterline(picture, "skiff"))
    print(f"{kind}: within {1000 * worst:.1f} mm of its designed waterline")
    assert worst < GATE


def test_the_sea_reaches_the_horizon_past_the_far_plane_with_no_crack(pictures):
    picture = pictures["horizon"]
    eye, forward = picture.camera[3], [-part for part in picture.camera[2]]
    _, horizon = picture.place_of([eye[0] + forward[0], eye[1], eye[2] + forward[2]])
    for y in range(picture.image.height):
        row = {is_color(picture.image.getpixel((x, y)), OCEAN) for x in range(picture.image.width)}
        assert abs(y + 0.5 - horizon) < 1 or row == {y > horizon}, y


def test_each_water_and_the_ground_lie_where_the_server_has_them(pictures):
    picture, chance = pictures["coast"], random.Random(1)
    points = [[chance.uniform(-365, -275), 0, chance.uniform(-35, 35)] for _ in range(1500)]
    seen = {OCEAN: [], TARN: [], CREEK: [], GROUND: []}
    for (x, _, z), water in zip(points, water_at(points, picture.tick)):
        color = {"ocean": OCEAN, "tarn": TARN, "creek": CREEK, None: GROUND}[water["water"]]
        y = water["height"] if water["water"] else water["bed"]
        seen[color].append(is_color(picture.color_of([x, y, z]), color))
    # The rest are on an edge, or behind a water that stands above the ground.
    assert all(len(each) > 30 and sum(each) > 0.9 * len(each) for each in seen.values()), {
        color: (sum(each), len(each)) for color, each in seen.items()}


def test_an_edge_that_nothing_hides_is_drawn_within_20_cm_of_its_outline(pictures):
    corners = [(-360.3, -30.6), (-340.7, -33.2), (-345.4, -12.8)]
    for (x0, z0), (x1, z1) in zip(corners, corners[1:] + corners[:1]):
        length = ((x1 - x0) ** 2 + (z1 - z0) ** 2) ** 0.5
        for step in range(15, 86):
            for inward in (-0.2, 0.2):
                x = x0 + (x1 - x0) * step / 100 - inward * (z1 - z0) / length
                z = z0 + (z1 - z0) * step / 100 + inward * (x1 - x0) / length
                assert is_color(pictures["tarn"].color_of([x, 32, z]), TARN) == (inward > 0), (x, z)


def test_no_sea_is_drawn_inside_a_hull_but_its_floodwater_is(pictures):
    picture = pictures["punts"]

    def is_wet(body, x, z):
        point = to_world(picture.bodies[body], [x, 0, z])
        point[1] = water_at([point], picture.tick)[0]["height"]
        return is_color(picture.color_of(point), OCEAN)

    assert not any(is_wet("punt", x, z) for x, z in [(0, 0), (-2.8, 1.7), (0, -0.85), (2, 0)])
    # Within the interior's box, but beside the bow; and just astern.
    assert all(is_wet("punt", x, z) for x, z in [(0, 1.15), (2.5, -0.5), (2.8, 1.8), (-3.15, 0)])
    assert is_wet("swamped", -1, 0)


def test_the_default_look_has_a_sky_a_blue_sea_land_and_murk_under_water(pictures):
    shore, under = pictures["shore"], pictures["under"]
    red, green, blue = shore.color_of([-262, 0, 30])
    assert red < green and red < blue and 60 < blue < 250
    red, green, blue = shore.color_of([-330, 15.5, -15])
    assert blue < green and 60 < green < 250
    red, green, blue = shore.image.getpixel((200, 5))
    assert red <= blue and blue > 140
    assert under.submerged and not shore.submerged
    red, green, blue = under.image.getpixel((200, 200))
    assert 2 * red < green < 150
