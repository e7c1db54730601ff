"""The event lines of seaway simulate and seaway watch."""

import math

import pytest
from conftest import seaway, seaway_json

DROP = """
water: [{name: sea, kind: ocean}]
models: {ball: {shapes: [{sphere: 0.5}], density: 0.5}}
bodies: [{name: ball, model: ball, at: [3, %g, 0]}, {name: bob, model: ball, at: [-9, 50, 0]}]
joints: [{kind: ball, between: [bob], breaking_force: 1}]
"""


def of_kind(lines, kind):
    return [line for line in lines if line.get("event") == kind]


def test_simulate_prints_events_only_when_asked(world):
    path = world(DROP % 5.5)
    plain = seaway_json("simulate", path, "--ticks", 90)
    lines = seaway_json("simulate", path, "--ticks", 90, "--events")
    assert [line for line in lines if "event" not in line] == plain
    (splash,) = of_kind(lines, "splash")
    assert (splash["name"], splash["water"], splash["body"]) == ("ball", "sea", plain[0]["id"])
    assert splash["tick"] / 60 == pytest.approx(math.sqrt(2 * 5 / 9.81), abs=0.04)
    assert splash["position"][0] == pytest.approx(3)
    assert [(line["name"], line["joint"]) for line in of_kind(lines, "joint_broken")] == [
        ("bob", 1)]

    text = seaway("simulate", path, "--ticks", 90, "--events").stdout
    assert f"{splash['tick']} splash: ball at (3.000, " in text
    assert "joint_broken: bob, joint 1, at (-9.000, " in text


def test_watch_prints_the_events_that_simulate_does(daemon, world):
    path = world(DROP % 120)
    lines = seaway_json("watch", "--server", daemon(path).address, "--ticks", 330, "--events")
    offline = seaway_json("simulate", path, "--ticks", 330, "--events")
    (seen,), (true,) = ([line for line in of_kind(each, "splash") if line["name"] == "ball"]
                        for each in (lines, offline))
    assert (seen["tick"], seen["water"]) == (true["tick"], "sea")
    assert seen["speed"] == pytest.approx(true["speed"], abs=0.01)


def test_watch_names_the_bodies_of_its_first_events(daemon, world):
    server = daemon(world("""
seas: {swell: {waves: [{length: 10, amplitude: 0.6}]}}
water: [{name: sea, kind: ocean, sea: swell}]
models: {ball: {shapes: [{sphere: 0.3}], density: 0.5}}
bodies: [{name: ball, model: ball, grid: {count: [6, 1, 1], step: 3}}]
"""))
    lines = seaway_json("watch", "--server", server.address, "--ticks", 30, "--events")
    assert {line["name"][:5] for line in lines if "event" in line and "body" in line} == {"ball-"}


def test_a_ray_gives_its_point_in_the_frame_of_the_body_that_it_hit(world):
    path = world(DROP % 5.5)
    on_ball, on_water = seaway_json("raycast", "--world", path, "--from", "3,9,0", "--to", "3,0,0",
                                    "--from", "0,9,0", "--to=0,-1,0")
    assert on_ball["local_point"] == pytest.approx([0, 0.5, 0], abs=1e-4)
    assert on_water["local_point"] is None


# The ball passes a gate, strikes the wall after 3.01 s, and comes back at half its speed.
STRIKE = """
models:
  ball: {shapes: [{sphere: 0.5}], mass: 10, restitution: 0.5}
  gate: {shapes: [{box: [0.2, 4, 4], sensor: true}]}
  wall: {shapes: [{box: [1, 4, 4]}], restitution: 0.5}
bodies:
  - {name: ball, model: ball, at: [-9.04, 1, 0], velocity: [4, 0, 0], gravity_scale: 0}
  - {name: gate, model: gate, motion: static}
  - {name: wall, model: wall, motion: static, at: [4, 0, 0]}
"""
TOUCHES = ["sensor_enter", "sensor_exit", "contact", "contact_end"]


@pytest.mark.parametrize("role", [None, "admin", "observer"])
def test_contacts_and_sensors_are_printed_with_both_bodies(daemon, world, tmp_path, role):
    path, key = world(STRIKE), tmp_path / "server.key"
    source = ("simulate", path)
    if role:  # an admin gets the feed, and an observer what is in view
        seaway("token", "--new-key", key)
        token = seaway("token", "--key-file", key, "--role", role).stdout.strip()
        source = ("watch", "--server", daemon(path, "--key-file", key).address, "--token", token)
    lines = [line for line in seaway_json(*source, "--ticks", 230, "--events")
             if line.get("event") not in (None, "join")]
    assert [line["event"] for line in lines] == TOUCHES
    enter, _, contact, _ = lines
    assert (enter["name"], enter["other_name"]) == ("gate", "ball")
    assert (contact["name"], contact["other_name"], contact["tick"]) == ("ball", "wall", 181)
    assert contact["position"] == pytest.approx([3.5, 1, 0], abs=0.003)
    assert contact["local_points"][0] == pytest.approx([0.5, 0, 0], abs=0.003)
    assert contact["local_points"][1] == pytest.approx([-0.5, 1, 0], abs=0.003)
    assert contact["normal"] == pytest.approx([-1, 0, 0], abs=0.01)
    assert contact["impulse"] == pytest.approx(1.5 * 10 * 4, rel=0.005)
    assert contact["speed"] == pytest.approx(4, abs=0.01)
