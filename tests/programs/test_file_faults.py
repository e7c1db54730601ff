"""The files in ../shared/faults/files, which are kept beside the checkout."""

import pytest

from conftest import SOURCE, seaway, seaway_json

FILES = SOURCE.parent / "shared/faults/files"
THREE = [(1.5, 2.75), (1200.5, -30.25), (-7.125, 1500.75)]
pytestmark = pytest.mark.skipif(not FILES.is_dir(), reason="../shared/faults is absent")


@pytest.fixture
def query(tmp_path):
    world = tmp_path / "calm.yaml"
    world.write_text("{seaway: 1, water: [{name: sea, kind: ocean}]}")
    return ["query", "--world", world, "--displace", "--points"]


@pytest.mark.parametrize("name, places", [
    ("similar-headings", [(100, 200)]),
    ("hash-in-label", [(10, 20), (30, 40), (50, 60)]),
    ("numbers-in-quoted-note", [(1, 2)]),
    ("newline-in-name", THREE),
    ("tab-in-name", THREE),
    ("semicolon-in-name", THREE[:1]),
    ("bar-in-name", [(1, 2)]),
    ("year-in-heading", [(1, 2)]),
])
def test_point_file_gives_every_row(query, name, places):
    lines = seaway_json(*query, FILES / f"{name}.csv")
    assert [tuple(line["position"][::2]) for line in lines] == places


@pytest.mark.parametrize("name", ["unknown-headings.csv", "missing-first-row.csv"])
def test_point_file_is_refused_by_line(query, name):
    message = seaway(*query, FILES / name, status=2).stderr
    assert f"{name}:1: " in message and "must name x, z" in message


@pytest.mark.parametrize("name, cause", [
    ("msvc-nan", 'line 8: expected a finite coordinate, not "-1.#IND00"'),
    ("two-merges", "10:5: <<: duplicate key"),
    ("unknown-tag", "the tag !feet"),
])
def test_world_is_refused(name, cause):
    assert cause in seaway("check", FILES / f"{name}.yaml", status=2).stderr


@pytest.mark.parametrize("name, model, volume", [
    ("mirrored-mesh-refused", "port_float", 1),
    ("nul-padded-name", "m", 1 / 6),
    ("open-spare-vertex", "m", 1),
])
def test_shape_has_its_volume(name, model, volume):
    [line] = seaway_json("hydro", FILES / f"{name}.yaml", model)
    assert line["volume"] == pytest.approx(volume, abs=0.001)


def test_comment_is_not_read_as_heights():
    [line] = seaway_json("query", "--world", FILES / "comment-before-raster.yaml", "--at", "0,0")
    assert line["bed"] == -100
