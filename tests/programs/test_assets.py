"""What `seaway check` says of meshes and heightmaps that are misnamed, or not what was meant."""

import struct

import pytest

from conftest import seaway

TERRAIN = "terrain: {heightmap: '%s', min: [0, -10, 0], max: [8, 10, 8]}"
either = pytest.mark.parametrize(
    "keys", ["models: {m: {shapes: [{mesh: '%s'}]}}", TERRAIN], ids=["mesh", "heightmap"])


@either
def test_a_mistaken_path_is_explained(world, tmp_path, keys):
    def refusal(path):
        return seaway("check", world(keys % path), status=2).stderr

    (tmp_path / "Art [v2]").mkdir()
    (tmp_path / "Art [v2]" / "Isle.GLB").touch()
    assert 'Art [v2]/Isle.GLB"?' in refusal("art [v2]/isle.glb")
    assert "No such file" in refusal("art [v2]/*.glb")
    assert "knows no res://" in refusal("res://isle.glb")


@either
@pytest.mark.parametrize("name", ["a.glb", "a.obj", "a.r16"])
def test_a_web_page_in_a_files_place_is_named(world, tmp_path, keys, name):
    (tmp_path / name).write_text("\n<!DOCTYPE html><title>Sign in</title>")
    assert "is a web page" in seaway("check", world(keys % name), status=2).stderr


def test_a_terrains_heights_are_given_and_a_nearly_flat_one_is_warned_of(world, tmp_path):
    def check(*samples):
        (tmp_path / "a.r16").write_bytes(struct.pack("<4H", *samples))
        return seaway("check", world(TERRAIN % "a.r16"))

    hilly = check(16384, 20000, 30000, 49151)
    assert "from y = -5.00 to 5.00" in hilly.stdout and hilly.stderr == ""
    assert "nearly flat; state `metres: true`, or `range: [3, 250]`" in check(3, 9, 99, 250).stderr
