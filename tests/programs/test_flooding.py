"""Flooding through the programs: simulate, ctl, watch and replay."""

import math

import pytest
from conftest import seaway, seaway_json

BARGE = """
water: [{name: sea, kind: ocean}]
models:
  barge:
    shapes: [{box: [20, 4, 8]}]
    mass: %d
    interiors:
      - {name: cabin, min: [-9, -2, -4], max: [-5, 2, 4]}
      - {name: hold, min: [-2.5, -2, -4], max: [2.5, 2, 4], holes: [%s]}
bodies: [{name: barge, model: barge, at: [0, %g, 0]}]
"""


def last_body(lines):
    return [line for line in lines if "id" in line][-1]


def test_simulate_shows_floodwater_only_where_there_is_a_hole(world):
    path = world(BARGE % (160000, "{at: [0, -2, 0], area: 0.05}", 1))
    lines = seaway_json("simulate", path, "--ticks", 60, "--events")
    (event,) = [line for line in lines if line.get("event") == "flooding"]
    assert (event["tick"], event["name"], event["interior"]) == (1, "barge", 1)
    body = last_body(lines)
    cabin, hold = body["interiors"]
    assert cabin == {"name": "cabin", "capacity": 128, "volume": 0, "level": None}
    assert hold["volume"] == pytest.approx(0.6 * 0.05 * math.sqrt(2 * 9.81), rel=0.005)
    assert body["floodwater"] == pytest.approx(1000 * hold["volume"])
    assert body["holes"] == [
        {"at": [0, -2, 0], "area": pytest.approx(0.05), "interior": 1, "to": None}]
    text = seaway("simulate", path, "--ticks", 1, "--events").stdout
    assert "1 flooding: barge, interior 1, at (" in text

    whole = seaway_json("simulate", world(BARGE % (160000, "", 1)), "--ticks", 60)
    assert not {"floodwater", "interiors", "holes"} & set(last_body(whole))


def test_watch_sees_the_water_and_the_sinking_that_simulate_does(daemon, world):
    path = world(BARGE % (600000, "{at: [0, -2, 0], area: 4}", -1.75))
    seen = seaway_json("watch", "--server", daemon(path).address, "--ticks", 300, "--events")
    true = seaway_json("simulate", path, "--ticks", last_body(seen)["tick"], "--events")
    sinkings = [[(line["tick"], line["water"]) for line in lines if line.get("event") == "sunk"]
                for lines in (seen, true)]
    assert sinkings[0] == sinkings[1] and len(sinkings[0]) == 1
    assert last_body(seen)["floodwater"] == last_body(true)["floodwater"] > 40000


def test_a_hole_is_made_inspected_patched_and_replayed(daemon, world, tmp_path):
    recording = tmp_path / "session.swr"
    server = daemon(world(BARGE % (160000, "", 1)), "--record", recording)

    def ctl(*words):
        return seaway_json("ctl", "--server", server.address, *words)[0]

    assert ctl("inspect", "barge")["floodwater"] == 0
    made = ctl("hole", "barge", "--at", "1,-1,2", "--area", 0.1, "--to", "outside")
    (hole,) = ctl("inspect", "barge")["holes"]
    assert (hole["at"], hole["interior"]) == (pytest.approx([1, -2, 2], abs=1e-3), 1)
    patched = ctl("patch", "barge", "--local-at", "1,-2,0", "--radius", 2.5)
    body = ctl("inspect", "barge")
    flow = 0.6 * 0.1 * math.sqrt(2 * 9.81)
    assert body["holes"] == [] and body["interiors"][1]["name"] == "hold"
    assert body["interiors"][1]["volume"] == pytest.approx(
        flow * (patched["tick"] - made["tick"]) / 60, rel=0.03)
    (weight,) = [force for force in body["forces"] if force["kind"] == "floodwater"]
    assert weight["force"][1] == pytest.approx(-9.81 * body["floodwater"], rel=0.03)

    refusal = seaway("ctl", "--server", server.address, "hole", "barge", "--local-at", "9,-2,0",
                     "--area", 1, status=4)
    assert "at: it is 6.5 m outside interiors[1]" in refusal.stderr
    assert "--area" in seaway("ctl", "hole", "barge", "--at", "0,0,0", status=2).stderr

    assert server.stop() == 0
    seaway("replay", "verify", recording)
    exported = last_body(seaway_json("replay", "export", recording))
    assert exported["floodwater"] == body["floodwater"]
    commands = seaway_json("replay", "export", recording, "--commands")
    assert [line["kind"] for line in commands] == ["hole", "patch"]
    assert commands[0]["hole"]["to"] == "outside"
    assert commands[1]["patch"] == {"local_at": [1, -2, 0], "radius": 2.5}


def test_a_point_test_tells_whether_an_interior_is_flooded_there(world):
    path = world((BARGE % (160000, "", 1)).replace("holes: []", "fill: 0.25"))
    points = seaway_json("query", "--world", path, "--test", "--at=0,-0.1,0", "--at=0,0.1,0")
    assert [(point["hit"], point["flooded"]) for point in points] == [
        ("interior", True), ("interior", False)]
