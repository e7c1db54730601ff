"""glTF, FBX and COLLADA through the tools: one boat in each, odd files, and broken ones."""

import base64
import json
import os
import resource
import shutil
import struct
import subprocess

import pytest

from conftest import BUILD, PATIENCE, SANITIZED, SOURCE, seaway, seaway_json

BOAT = SOURCE / "tests/fixtures/boat"
READER = "seaway-read-mesh"

# A tetrahedron of 1 m3.
CORNERS = [0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 1]
FACES = [0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3]
BUFFER = struct.pack("<12f12H", *CORNERS, *FACES)


def gltf(uri=None, data=BUFFER, **changes):
    uri = uri or "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5123, "count": (len(data) - 48) // 2,
                       "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48},
                        {"buffer": 0, "byteOffset": 48, "byteLength": len(data) - 48}],
        "buffers": [{"uri": uri, "byteLength": len(data)}], **changes}, indent=1)


def spaced(numbers):
    return " ".join(map(str, numbers))


def collada(scene='<node name="a"><instance_geometry url="#g"/></node>', libraries="", asset=""):
    halves = "".join(
        f'<triangles material="m{i}" count="2"><input semantic="VERTEX" source="#v" offset="0"/>'
        f"<p>{spaced(FACES[6 * i:6 * i + 6])}</p></triangles>" for i in range(2))
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset>{asset}</asset>{libraries}
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="f" count="12">{spaced(CORNERS)}</float_array><technique_common>
<accessor source="#f" count="4" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>{halves}
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s">{scene}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>
"""


def fbx(settings=(), properties="", faces=FACES):
    """As text, with the mesh under two nodes, of which the second is 10 units along x."""
    ends = [~corner if i % 3 == 2 else corner for i, corner in enumerate(faces)]
    rows = "".join(f'P: "{key}", "{"double" if "Unit" in key else "int"}", "", "", {value}\n'
                   for key, value in settings)
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{\nFBXVersion: 7400\n}}
GlobalSettings: {{\nProperties70: {{\n{rows}}}\n}}
Objects: {{
Geometry: 1, "Geometry::g", "Mesh" {{
Vertices: *12 {{\na: {str(CORNERS)[1:-1]}\n}}
PolygonVertexIndex: *12 {{\na: {str(ends)[1:-1]}\n}}
}}
Model: 2, "Model::a", "Mesh" {{\nProperties70: {{\n{properties}\n}}\n}}
Model: 3, "Model::b", "Mesh" {{\nProperties70: {{
P: "Lcl Translation", "Lcl Translation", "", "A", 10, 0, 0\n}}\n}}
}}
Connections: {{\nC: "OO", 2, 0\nC: "OO", 3, 0\nC: "OO", 1, 2\nC: "OO", 1, 3\n}}
"""


@pytest.fixture
def model(world, tmp_path):
    """Writes a mesh file, and gives a world whose model "m" has it for a shape."""
    def write(name, content, keys=""):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return world(f"models: {{m: {{shapes: [{{mesh: {name}, {keys}}}]}}}}\n"
                     "bodies: [{model: m, motion: static}]")
    return write


def volume(path):
    return seaway_json("hydro", path, "m")[0]["volume"]


def top(path, x, z):
    (hit,) = seaway_json("raycast", "--world", path, f"--from={x},50,{z}", f"--to={x},-50,{z}")
    return 50 - hit["distance"]


def refusal(path):
    return seaway("check", path, status=2).stderr


@pytest.mark.parametrize("name", sorted(
    path.name for path in BOAT.glob("boat*") if path.suffix != ".bin"))
def test_one_boat_has_the_same_volume_and_draft_in_each_format(world, name):
    """At y = 0.05 the keel is under, with 0.3 m of the hull's 5.625 m2 and half of each float."""
    keys = "" if name.endswith("stl") else "without: [Sail, UCX_*]"
    displaced = 0.05 + 0.3 * 5.625 + 0.16
    buoyancy_x = (0.05 * 0.5 - 0.3 * 5.625 * 0.1 - 0.16 / 3) / displaced
    path = world(f"models: {{m: {{shapes: [{{mesh: '{BOAT / name}', {keys}}}], "
                 f"mass: {1000 * displaced}, center_of_mass: [{buoyancy_x}, 0, 0]}}}}")
    done = seaway("hydro", path, "m", "--json")
    found = json.loads(done.stdout)
    assert done.stderr == ""
    assert found["volume"] == pytest.approx(4.87, abs=1e-5)
    assert found["draft"] == pytest.approx(0.8, abs=1e-4)


def test_a_glb_is_served_and_a_broken_edit_of_it_leaves_the_server_running(daemon, model):
    boat = (BOAT / "boat.glb").read_bytes()
    path = model("m.glb", boat, "nodes: Hull")
    server = daemon(path)

    def ctl(*words, **options):
        return seaway("ctl", "--server", server.address, *words, **options)

    def deck():
        (hit,) = seaway_json("raycast", "--server", server.address, "--from=0,50,1.6",
                             "--to=0,-50,1.6")
        return hit.get("distance")

    assert deck() is None
    model("m.glb", boat[:-100], "nodes: Hull")
    assert "m.glb: the GLB file is truncated" in ctl("apply", path, status=2).stderr
    ctl("apply", model("m.glb", boat, "nodes: [Hull, Float.R]"))
    assert deck() == pytest.approx(49.75, abs=1e-4)


def test_gltf_nodes_nest_mirror_and_share_a_mesh(model):
    nodes = [{"children": [1, 2], "scale": [2, 2, 2], "name": "pair"},
             {"mesh": 0, "translation": [1, 0, 0]},
             {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 5, 0, 1]},
             {"mesh": 0, "name": "in another scene", "translation": [0, 0, 30]}]
    text = gltf(nodes=nodes, scenes=[{"nodes": [3]}, {"nodes": [0]}], scene=1)
    path = model("m.gltf", text)
    assert volume(path) == pytest.approx(16)
    assert top(path, -3.5, 0.5) == pytest.approx(12, abs=1e-4)
    assert volume(model("m.gltf", text, "without: 'nodes[2]'")) == pytest.approx(8)


@pytest.mark.parametrize("axis, height", [("Y_UP", 1), ("\n Z_UP ", 0.5), ("X_UP", 1.5)])
def test_collada_has_its_unit_and_up_axis(model, axis, height):
    """The ray meets the sloping face a quarter of the way along the other two edges."""
    x, z = {1: (0.75, 0.25), 0.5: (0.75, -0.5), 1.5: (-0.5, 0.25)}[height]
    path = model("m.dae", collada(asset=f'<unit meter="2.5"/><up_axis>{axis}</up_axis>'))
    assert top(path, 2.5 * x, 2.5 * z) == pytest.approx(2.5 * height, abs=1e-4)


def test_collada_instances_keep_their_faces_whatever_materials_they_bind(model):
    def painted(x, colour):
        return (f'<node><translate>{x} 0 0</translate><instance_geometry url="#g"><bind_material>'
                '<technique_common><instance_material symbol="m0" target="#white"/>'
                f'<instance_material symbol="m1" target="#{colour}"/></technique_common>'
                "</bind_material></instance_geometry></node>")
    library = f'<library_nodes><node id="n">{painted(0, "red")}</node></library_nodes>'
    scene = ('<node name="left one"><scale>-1 1 1</scale><instance_node url="#n"/></node>'
             + painted(5, "blue"))
    assert volume(model("m.dae", collada(scene, library))) == pytest.approx(2)
    assert volume(model("m.dae", collada(scene, library), "nodes: left one")) == pytest.approx(1)


def test_a_collada_skin_may_start_its_lists_with_a_blank(model):
    text = (BOAT / "boat.dae").read_text().replace("<vcount>", "<vcount>\n ")
    assert volume(model("m.dae", text, "nodes: Keel")) == pytest.approx(0.05, abs=1e-6)


def test_text_fbx_has_its_unit_axes_and_pivots(model):
    z_up = [("UpAxis", 2), ("FrontAxis", 1), ("FrontAxisSign", -1), ("UnitScaleFactor", 200)]
    turned = ('P: "RotationPivot", "Vector3D", "Vector", "", -1, 0, 0\n'
              'P: "Lcl Rotation", "Lcl Rotation", "", "A", 0, 0, 180\n'
              'P: "GeometricTranslation", "Vector3D", "Vector", "", 0, 0, 4')
    path = model("m.fbx", fbx(z_up, turned))
    assert volume(path) == pytest.approx(16)
    assert top(path, 21.5, -1) == pytest.approx(1, abs=1e-4)
    assert top(path, -5.5, 1) == pytest.approx(9, abs=1e-4)
    assert refusal(model("m.fbx", fbx(z_up, turned), "nodes: c")).rstrip().count('"a", "b"') == 1


@pytest.mark.parametrize("name, text", [
    ("m.gltf", gltf()), ("m.dae", collada()), ("m.fbx", fbx([("UnitScaleFactor", 100)]))])
def test_text_loads_however_it_was_saved(model, name, text):
    expected = 2 if name == "m.fbx" else 1
    for saved in (text.encode("utf-8-sig"), text.encode("utf-16"),
                  text.replace("\n", "\r\n").encode()):
        assert volume(model(name.upper(), saved)) == pytest.approx(expected)


def test_textures_are_never_needed(model):
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 9}, "indices": 1, "material": 0}
    scene = json.loads(gltf(
        meshes=[{"primitives": [primitive]}], extensionsRequired=["KHR_texture_basisu"],
        materials=[{"normalTexture": {"index": 0}}], textures=[{"source": 7}]))
    scene["buffers"].append({"uri": "textures.bin", "byteLength": 100})
    assert volume(model("m.gltf", json.dumps(scene))) == pytest.approx(1)
    images = """<library_images><image id="i"><init_from/></image></library_images>
        <library_effects><effect id="e"><profile_COMMON><technique><phong><diffuse>
        <texture texture="i" texcoord="uv"/></diffuse></phong></technique></profile_COMMON></effect>
        </library_effects><library_materials><material id="m0"><instance_effect url="#e"/>
        </material></library_materials>"""
    assert volume(model("m.dae", collada(libraries=images))) == pytest.approx(1)


def test_a_buffer_is_found_by_its_escaped_name(model, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/my ba\u030at.bin").write_bytes(BUFFER)
    for uri in ("parts/my%20b%C3%A5t.bin", ".\\parts\\my b\u00e5t.bin"):
        assert volume(model("m.gltf", gltf(uri))) == pytest.approx(1)


def test_a_mesh_cannot_name_other_files(model, tmp_path):
    (tmp_path / "key").write_bytes(BUFFER)
    (tmp_path / "m.bin").write_bytes(BUFFER)
    (tmp_path / "below").mkdir()
    around = f"../{tmp_path.name}/m.bin"
    for uri in ("key", f"{tmp_path}/m.bin", f"file://{tmp_path}/m.bin", around, "key%00.bin",
                "below/../" + around, around.replace("..", "%2e%2E"), around.replace("/", "\\")):
        assert "a buffer must be a .bin file" in refusal(model("m.gltf", gltf(uri)))
    os.mkfifo(tmp_path / "pipe.bin")
    assert "pipe.bin: cannot open it: it is not a plain file" in refusal(
        model("m.gltf", gltf("pipe.bin")))


def doubling(levels):
    """A scene in which each node holds the next twice."""
    twice = "".join(f'<node id="n{i}">' + 2 * f'<instance_node url="#n{i + 1}"/>' + "</node>"
                    for i in range(levels))
    return collada('<node><instance_node url="#n0"/></node>',
                   f'<library_nodes>{twice}<node id="n{levels}"/></library_nodes>')


BROKEN = {
    "absent.gltf": (gltf("gone.bin"), "gone.bin: cannot open it: No such file"),
    "syntax.gltf": (gltf().replace('"scenes":', '"scenes"'), "line 5, column 11: the JSON is"),
    "old.gltf": (gltf(asset={"version": "1.0"}), "this is glTF 1.0; export glTF 2.0"),
    "packed.gltf": (gltf(extensionsRequired=["EXT_meshopt_compression"]),
                    "extension EXT_meshopt_compression"),
    "scattered.gltf": (gltf(nodes=[{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {}}}]),
                       "EXT_mesh_gpu_instancing"),
    "quantized.gltf": (gltf().replace("5126", "5122"), "meshes[0] has its POSITION as integers"),
    "index.gltf": (gltf(data=BUFFER[:-2] + b"\x09\0"), "out-of-range indices"),
    "nan.gltf": (gltf(data=b"\xff" * 4 + BUFFER[4:], nodes=[{"mesh": 0, "name": "bow"}]),
                 'node "bow": a coordinate or a transform is not finite'),
    "empty.gltf": (gltf(nodes=[{}]), "has no faces"),
    "pointer.glb": ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    "tag.dae": (collada().replace("</mesh>", ""), "line 9: the XML is damaged"),
    "page.dae": ("<html></html>", "is a web page"),
    "drawing.dae": ("<svg></svg>", "not COLLADA"),
    "unit.dae": (collada(asset='<unit meter="inch"/>'), "line 3: the unit's `meter`"),
    "part.dae": (collada('<node><instance_geometry url="#g"/><instance_geometry url="#h"/></node>'),
                 'Unable to find geometry for ID "h"'),
    "entity.dae": ('<!DOCTYPE a [<!ENTITY b SYSTEM "key">]><COLLADA/>', "declares entities"),
    "cycle.dae": (collada('<node id="n"><instance_node url="#n"/></node>'), "crashes assimp"),
    "index.fbx": (fbx(faces=FACES[:-1] + [9]), "index out of range"),
    "axes.fbx": (fbx([("UpAxis", 2)]), "not three different axes"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_refused_with_its_name_and_the_cause(model, name):
    content, cause = BROKEN[name]
    message = refusal(model(name, content))
    assert f"{name}: " in message and cause in message and message.count("\n") == 1


@pytest.mark.skipif(SANITIZED, reason="the sanitizer's heap is beyond the reader's limit")
def test_a_file_that_multiplies_without_end_is_stopped(model):
    assert "than a file of its size should" in refusal(model("m.dae", doubling(60)))


def test_the_limit_on_triangles_counts_instances_of_the_chosen_nodes(model):
    nodes = [{"mesh": 0, "name": f"part {i}"} for i in range(1001)]
    text = gltf(data=BUFFER + BUFFER[48:] * 249, nodes=nodes, scenes=[{"nodes": [*range(1001)]}])
    assert "limit of 1,000,000 triangles" in refusal(model("m.gltf", text))
    assert volume(model("m.gltf", text, "nodes: part 7")) == pytest.approx(1)
    message = refusal(model("m.gltf", text, "nodes: keel"))
    assert 'the file has "part 0", "part 1", ' in message and message.endswith(" more\n")


def test_an_oversized_file_is_refused_unread(model, tmp_path):
    path = model("m.gltf", gltf("m.bin"))
    for name in ("m.bin", "m.gltf"):
        with open(tmp_path / name, "ab") as file:
            file.truncate(513 << 20)
        assert f"{name}: " in refusal(path) and "limit of 512 MB" in refusal(path)


def test_only_the_reader_links_assimp():
    for name in ("seaway", "seawayd", ".libs/libseaway-client.so", ".libs/seaway-import.so",
                 READER):
        needed = subprocess.check_output(["ldd", BUILD / name], text=True)
        assert ("libassimp" in needed) == (name == READER)


def test_the_reader_can_open_no_file_and_has_five_seconds(tmp_path):
    """Its reply is more than a pipe holds, so it waits to be looked at."""
    (tmp_path / "m.gltf").write_text(gltf(data=BUFFER + BUFFER[48:] * 10000))
    with open(tmp_path / "m.gltf") as file, subprocess.Popen(
            [BUILD / READER, "1", "glTF", "m.gltf", "stated-up"], stdin=file,
            stdout=subprocess.PIPE) as reader:
        assert reader.stdout.read(1) == b"\0"
        assert resource.prlimit(reader.pid, resource.RLIMIT_NOFILE) == (0, 0)
        assert resource.prlimit(reader.pid, resource.RLIMIT_CPU)[0] == 5


def test_a_reader_that_is_missing_or_is_stopped_is_explained(model, tmp_path):
    (tmp_path / "bin").mkdir()
    program, reader = shutil.copy(BUILD / "seaway", tmp_path / "bin"), tmp_path / "bin" / READER

    def complaint():
        return subprocess.run([program, "check", model("m.gltf", gltf())], capture_output=True,
                              text=True, timeout=PATIENCE).stderr

    assert f"m.gltf: reading glTF needs the program {READER}, in {reader.parent}" in complaint()
    reader.write_text("#!/bin/sh\nulimit -c 0\nkill -s XCPU $$\n")
    assert "Permission denied" in complaint()
    reader.chmod(0o755)
    assert "takes far longer than a file of its size should" in complaint()
