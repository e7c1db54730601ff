"""The meshes of models that have no artwork, ropes, and the warning about a material."""

import json
import math
import re

from pytest import approx

from godot_tools import HERE, complaints
from tests.programs.conftest import SOURCE

WORLD = """
seaway: 1
water: [{name: ocean, kind: ocean}]
models:
  box: {shapes: [{box: [1, 2, 3], at: [0, 1, 0], rotation: [0, 0.7071, 0, 0.7071]},
                 {sphere: 9, sensor: true}], density: 0.5}
  drum: {shapes: [{cylinder: {radius: 1, height: 3}}], density: 0.5}
  capsule: {shapes: [{capsule: {radius: 1, height: 4}}], density: 0.5}
  wedge: {shapes: [{convex: [[0, 0, 0], [3, 0, 0], [0, 2, 0], [0, 0, 1]]}], density: 0.5}
  trough: {shapes: [{mesh: trough.obj}], density: 0.5}
bodies:
  - {name: box, model: box, at: [0, 0, 20]}
  - {name: drum, model: drum, at: [10, 0, 0]}
  - {name: capsule, model: capsule, at: [20, 0, 0]}
  - {name: wedge, model: wedge, at: [30, 0, 0]}
  - {name: trough, model: trough, at: [40, 0, 0]}
joints: [{kind: rope, between: [drum, capsule], length: 14}]
"""
SECTION = [(0, 0), (4, 0), (4, 3), (2, 1), (0, 3)]  # 8 m2, where its convex hull has 12


def test_a_model_is_drawn_as_its_shapes_or_its_triangles(project, daemon, tmp_path):
    sides = [f"f {i + 1} {(i + 1) % 5 + 1} {(i + 1) % 5 + 6} {i + 6}" for i in range(5)]
    (tmp_path / "trough.obj").write_text("\n".join(
        [*(f"v {x} {y} {z}" for z in (0, 2) for x, y in SECTION), *sides, "f 5 4 3 2 1",
         "f 6 7 8 9 10", ""]))
    (tmp_path / "world.yaml").write_text(WORLD)
    page = (SOURCE / "docs" / "godot-drawing.md").read_text()
    shaders = [re.search(r"```gdshader\n(.*?)```", page, re.S)[1], "shader_type spatial;"]
    output = project.godot("--max-fps", 30, "--script", HERE / "drawing" / "shapes.gd", env={
        "SERVER": daemon(tmp_path / "world.yaml").address, "TRIANGLES": "16",
        "SHADERS": json.dumps(shaders)})
    assert complaints(output) == [], output
    facts = json.loads(re.search(r"^\{.*", output, re.M)[0])

    assert facts["box"]["size"] == approx([3, 2, 1], abs=1e-3)
    assert facts["box"]["top"] == approx(2, abs=1e-3)
    for name, volume in {"box": 6, "wedge": 1, "trough": 16}.items():
        assert facts[name]["volume"] == approx(volume, rel=1e-3), name
    # Their flat faces lie within the true shape.
    for name, volume in {"drum": 3 * math.pi, "capsule": (2 + 4 / 3) * math.pi}.items():
        assert 0.96 * volume < facts[name]["volume"] < volume, name
    assert facts["rope_pieces"] > 1
    assert facts["warnings"] == [0, 1]


def test_no_local_of_an_include_has_a_name_that_a_game_would_give_a_uniform(project):
    """Forward+ would read the uniform in its place."""
    text = "".join(path.read_text() for path in project.path.rglob("*.gdshaderinc"))
    names = re.findall(r"(?<!const )\b(?:bool|int|float|[iu]?vec\d) (\w+)(?:[,)]| =)", text)
    assert len(names) > 100 and [name for name in names if not name.endswith("_")] == []
