"""The Python decoder, written from proto/snapshots.md, reads the packets that the C code writes."""

import json
import subprocess
import sys

import pytest
from conftest import SOURCE

TICK = 5_000_000_000
BUOY, BOAT = 1 << 17 | 3, 2 << 17 | 900
TURNED = pytest.approx([0, 0.8, 0, -0.6], abs=1e-3)


@pytest.fixture(scope="module")
def packets():
    names = ["snapshot-1", "snapshot-2", "snapshot-3", "snapshot-4", "snapshot-5",
             "input-1", "input-2"]
    done = subprocess.run(
        [sys.executable, SOURCE / "examples/python/snapshots.py",
         *(SOURCE / f"proto/golden/{name}.hex" for name in names)],
        capture_output=True, text=True, check=True,
    )
    return dict(zip(names, map(json.loads, done.stdout.splitlines())))


def test_first_snapshot_introduces_an_exact_body_and_a_posed_one(packets):
    assert packets["snapshot-1"] == {
        "sequence": 65535, "tick": TICK, "input": 7, "held_ms": 12,
        "events": [{"kind": "splash", "tick": TICK - 2, "body": BUOY, "joint": 0, "water": 1,
                    "position": [1.5, 0, -2], "speed": 6.5, "radius": 0.75}],
        "joints": [{"id": 1 << 17, "gone": False, "kind": "rope", "length": 12.5,
                    "ends": [{"body": BUOY, "anchor": [0, -0.5, 0]},
                             {"body": 0, "anchor": [10, -9, 0]}]}],
        "bodies": [
            {"slot": 3, "kind": "exact", "id": BUOY, "name": "bøje", "steered": False,
             "teleported_tick": TICK - 10, "position": [0.1, 0, 0], "rotation": [0, 0, 0, 1],
             "velocity": [0, 0, 0], "spin": [0, 0, 0], "model": 42, "wet": 1, "run_tick": TICK - 3},
            {"slot": 900, "kind": "pose", "id": BOAT, "name": "", "steered": False,
             "model": 0x1122334455667788, "controls": [0, -40, 0, 0, 0, 0, 0, 0],
             "position": [100, 0.25, -900000.5], "rotation": TURNED, "velocity": [4, 0, 0],
             "spin": [0, -0.5, 0]},
        ],
        "complete": True, "ready": False,
    }


def test_second_snapshot_moves_the_pose_against_its_baseline(packets):
    assert packets["snapshot-2"] == {
        "sequence": 0, "tick": TICK + 15, "input": 9, "held_ms": 0,
        "events": [], "joints": [{"id": 1 << 17, "gone": True}],
        "bodies": [
            {"slot": 3, "kind": "check", "checksum": 0xBEEF},
            {"slot": 4, "kind": "gone"},
            {"slot": 900, "kind": "pose", "position": [101.125, 0.25, -900000.5],
             "rotation": TURNED, "velocity": [4.5, 0, 0], "spin": [0, -0.5, 0]},
        ],
        "complete": True, "ready": True,
    }


def test_third_snapshot_has_touches_after_its_ending(packets):
    assert packets["snapshot-3"]["events"] == [
        {"kind": "contact", "tick": TICK + 17, "position": [102, 0.5, -900000], "body": BOAT,
         "other": BUOY, "local_points": [[2.5, 0.25, 0], [0, -0.5, 0.125]],
         "normal": pytest.approx([0.6, -0.8, 0], abs=0.005), "impulse": 1200, "speed": 4.5},
        {"kind": "contact_end", "tick": TICK + 18, "position": [101, -3, -900001], "body": BUOY,
         "other": 0, "local_points": [[0, -0.5, 0], [101, -3, -900001]], "normal": [0, 1, 0],
         "impulse": 0, "speed": -0.25},
    ]


def test_fourth_snapshot_has_floodwater_and_its_event(packets):
    (event,), (boat,) = packets["snapshot-4"]["events"], packets["snapshot-4"]["bodies"]
    assert (event["kind"], event["body"], event["interior"]) == ("flooding", BOAT, 2)
    assert boat["floodwater"] == {
        "water": [2**32 - 1, 0, 1000] + [0] * 13, "displaced": [0, 0, 7] + [0] * 13,
        "density": 1025, "patched": 5,
        "holes": [{"at": [1.5, -1, 0.25], "area": 0.125, "interior": 2, "to": None}],
    }


def test_fifth_snapshot_has_gear_after_floodwater(packets):
    (boat,) = packets["snapshot-5"]["bodies"]
    assert boat["floodwater"]["patched"] == 1
    assert boat["gear"] == {"channels": [0, 49152] + [0] * 29 + [3],
                            "throttles": [-0.5] + [0] * 15, "sails": [0, 1] + [0] * 14,
                            "propeller_angles": [0.25] + [0] * 15,
                            "foil_angles": [0, 0, -1] + [0] * 13}


def test_second_input_has_channels(packets):
    assert [change["channels"] for change in packets["input-2"]["changes"]] == [
        [40000, None, 1], [40000, 0, 2]]


def test_input_has_acknowledgements_a_mismatch_and_controls(packets):
    assert packets["input-1"] == {
        "sequence": 10, "newest": 0, "earlier": 5, "seen": TICK + 6.5, "viewpoint": [100, -900000],
        "mismatches": [{"slot": 3, "tick": TICK + 15}],
        "changes": [
            {"number": 65535, "tick": TICK + 25, "body": BOAT, "controls": [127, -40] + [0] * 6},
            {"number": 0, "tick": TICK + 27, "body": BOAT, "controls": [-127] + [0] * 7},
        ],
    }
