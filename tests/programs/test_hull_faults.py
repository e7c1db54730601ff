"""The shared worlds in which hulls once went wrong, each against its right answer."""

import math

import pytest
from conftest import SOURCE, seaway_json

FAULTS = SOURCE.parent / "shared/faults/hulls"
pytestmark = pytest.mark.skipif(not FAULTS.exists(), reason="the shared worlds are absent")


def paths(name, ticks, every):
    """The lines of each body, by its name."""
    found = {}
    for line in seaway_json("simulate", FAULTS / f"{name}.yaml", "--ticks", ticks,
                            "--every", every):
        if "position" in line:
            found.setdefault(line["name"], []).append(line)
    return found


def test_an_iron_ball_ricochets():
    end = paths("ball-never-ricochets", 30, 30)["ball"][-1]
    assert end["position"][1] > 0.075 and math.hypot(*end["velocity"]) > 100


def test_neutral_bodies_hold_their_depth():
    bodies = paths("neutral-body-surfaces", 7200, 20)
    for name in "ball", "sub":
        assert all(-20.7 < line["position"][1] < -19.9 for line in bodies[name])


def test_an_overhang_costs_no_lift():
    bodies = paths("overhang-loses-lift", 3600, 3600)
    for name, z in ("in_canal", 0), ("at_quay", 105.25), ("in_open", 150):
        end = bodies[name][-1]
        assert end["position"] == pytest.approx([0, 0.5, z], abs=0.01)
        assert end["rotation"][:3] == pytest.approx([0, 0, 0], abs=0.001)


def test_drifters_follow_a_bend():
    bodies = paths("river-bend-throws-out", 3600, 20)
    for name in "ball", "raft":
        for x, y, z in (line["position"] for line in bodies[name]):
            assert abs(math.hypot(max(x, 0), z) - 30) < 2 and abs(y) < 0.5
        assert z == pytest.approx(30, abs=2)


def test_a_destroyer_carries_her_way():
    end = paths("ship-resistance", 3600, 3600)["ship"][-1]
    assert end["velocity"][0] == pytest.approx(4.4, abs=0.2)


def test_shots_slow_alike_from_above_and_below():
    bodies = paths("shot-skips-first-drag", 6, 6)
    above, below = (-bodies[name][-1]["position"][1] for name in ("from_above", "from_below"))
    assert 1.8 < above < 3.3 and 1.8 < below < 3.3 and abs(above - below) < 0.2


def test_a_boat_crosses_a_flooded_mouth():
    path = [line["position"] for line in paths("tide-leaves-trench", 3600, 20)["boat"]]
    assert all(abs(y - 1.75) < 0.1 for _, y, _ in path) and path[-1][2] > 6
