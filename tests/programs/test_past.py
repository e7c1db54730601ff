"""Past poses, sweeps and overlaps from the command line."""

import pytest
from conftest import seaway, seaway_json

RAFTS = """
rewind: 10
models: {crate: {shapes: [{box: [1, 1, 1]}], mass: 100}}
bodies:
  - {name: runner, model: crate, at: [0, 5, 0], motion: kinematic, velocity: [6, 0, 0]}
  - {model: crate, at: [0, 0, 20], motion: static, grid: {count: [30, 1, 20], step: [3, 1, 3]}}
"""


def test_a_removed_body_is_inspected_and_listed_as_it_was(daemon, world):
    ctl = ("ctl", "--server", daemon(world(RAFTS)).address)
    (now,) = seaway_json(*ctl, "inspect", "runner")
    assert "forces" in now
    (removal,) = seaway_json(*ctl, "remove", "runner")
    tick = removal["tick"] - 1
    (then,) = seaway_json(*ctl, "inspect", "runner", "--tick", tick)
    assert then == {
        "tick": tick, "id": now["id"], "name": "runner", "model": "crate", "disabled": False,
        "position": pytest.approx([tick / 10, 5, 0]), "rotation": [0, 0, 0, 1],
        "velocity": [6, 0, 0], "spin": [0, 0, 0]}
    listed = seaway_json(*ctl, "bodies", "--tick", tick)
    assert len(listed) == 601 and listed[0] == then
    assert len(seaway(*ctl, "bodies").stdout.splitlines()) == 1 + 600
    assert "forces" not in seaway_json(*ctl, "inspect", listed[1]["id"], "--ago", 1)[0]
    assert "rewind window" in seaway(*ctl, "inspect", "runner", "--tick", 10**9, status=4).stderr
    assert "not both" in seaway(*ctl, "bodies", "--tick", 1, "--ago", 1, status=2).stderr


def test_sweeps_and_overlaps_agree_on_a_server_a_world_and_a_recording(daemon, world, tmp_path):
    path = world(RAFTS)
    recording = tmp_path / "rafts.swr"
    seaway("simulate", path, "--ticks", 10, "--record", recording)
    server = daemon(path).address
    (status,) = seaway_json("ctl", "--server", server, "status")
    while status["tick"] < 6:
        (status,) = seaway_json("ctl", "--server", server, "status")
    answers = []
    for source in ("--server", server), ("--world", path), ("--recording", recording):
        when = (*source, "--tick", 5, "--fraction", 32768)
        answers.append((
            seaway_json("raycast", *when, "--from", "9,5,0", "--to", "0,5,0", "--radius", 0.25),
            seaway_json("overlap", *when, "--at", "0,9,0", "--radius", 500),
            seaway_json("overlap", *when, "--at", "0,9,0", "--box", "8,1,1"),
            seaway_json("overlap", *when, "--at", "0,9,0", "--box", "8,1,1",
                        "--rotation", "0,0,1,1")))
    assert answers[0] == answers[1] == answers[2]
    (swept,), everything, level, upright = answers[0]
    assert swept["distance"] == pytest.approx(9 - 0.55 - 0.5 - 0.25)
    assert swept["local_point"] == pytest.approx([0.5, 0, 0])
    assert len(everything) == 601 and everything[-1]["local_point"] == [-0.5, 0.5, -0.5]
    assert level == [] and [hit["id"] for hit in upright] == [swept["id"]]
    assert "--radius or --box" in seaway("overlap", "--at", "0,0,0", status=2).stderr
