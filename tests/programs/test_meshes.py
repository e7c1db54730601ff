"""A mesh's triangles stay with it through a live define, a recording and a resume."""

import pytest

from conftest import seaway, seaway_json

GROUND = """
models: {ground: {shapes: [{mesh: ground.obj}]}}
bodies: [{name: ground, model: ground, motion: static}]
"""


def write_ground(folder, height):
    """Three plates. The middle one is at that height, which changes nothing else of the model."""
    plates = [(-20, 0), (0, height), (20, 4)]
    (folder / "ground.obj").write_text("".join(
        f"v {x} {y} 0\nv {x + 9} {y} 0\nv {x} {y} 9\nf -1 -2 -3\n" for x, y in plates))


def height(*source, z=1):
    (hit,) = seaway_json("raycast", *source, f"--from=1,50,{z}", f"--to=1,-50,{z}")
    return 50 - hit["distance"]


def test_static_ground_that_is_no_solid_loads_without_a_warning(world, tmp_path):
    write_ground(tmp_path, 1)
    done = seaway("check", world(GROUND))
    assert "collides as 3 triangles" in done.stdout and done.stderr == ""


def test_a_mesh_edited_in_detail_is_defined_recorded_and_resumed(daemon, world, tmp_path):
    path, recording = world(GROUND), tmp_path / "run.swr"

    def model_id():
        return seaway_json("check", path)[0]["items"][-1]["content"]

    write_ground(tmp_path, 1)
    first = model_id()
    server = daemon(path, "--record", recording)
    write_ground(tmp_path, 2)
    assert model_id() == first

    def ctl(*words):
        return seaway_json("ctl", "--server", server.address, *words)[0]

    assert ctl("define", "model", "ground", "--world", path)["content"] != first
    ctl("spawn", "ground", "--at=0,0,100", "--motion", "static", "--durable")
    assert server.stop() == 0
    (tmp_path / "ground.obj").unlink()

    seaway("replay", "verify", recording)
    resumed = daemon("--resume", recording, "--record", tmp_path / "resumed.swr")
    for source in ("--recording", recording), ("--server", resumed.address):
        assert height(*source) == pytest.approx(1, abs=1e-9)
        assert height(*source, z=101) == pytest.approx(2, abs=1e-9)
