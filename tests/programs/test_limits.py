"""Each limit, at its edge and just past it, under a cap on memory and processor time."""

import resource
import struct
import subprocess
import zlib

import pytest

from conftest import BUILD, SANITIZED

OCEAN = "water: [{name: ocean, kind: ocean}]\n"
BALL = "models: {ball: {shapes: [{sphere: 0.4}], mass: 5}}\n"
TERRAIN = "terrain: {heightmap: %s, min: [0, 0, 0], max: [100, 1, 100]}\n"


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    if not SANITIZED:  # ASan reserves terabytes of address space
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def check(path):
    return subprocess.run([BUILD / "seaway", "check", path], preexec_fn=cap, capture_output=True,
                          text=True)


def listed(item, count):
    return "[" + ", ".join(item(i) for i in range(count)) + "]"


def blends(count):
    seas = ", ".join(f"s{i}: {{beaufort: {i + 1}}}" for i in range(count))
    weather = listed(lambda i: f"{{tick: {i + 1}, water: ocean, sea: s{i + 1}, over: 60}}",
                     count - 1)
    return (f"seas: {{{seas}}}\nwater: [{{name: ocean, kind: ocean, sea: s0}}]\n"
            f"weather: {weather}\n")


def storms(count):
    storm = "{tick: 1, water: ocean, at: [0, 0], radius: 100}"
    return OCEAN + f"storms: {listed(lambda _: storm, count)}\n"


def waves(count):
    wave = "{length: 20, amplitude: 0.01}"
    return f"seas: {{s: {{waves: {listed(lambda _: wave, count)}}}}}\n"


def bodies(count):
    return (BALL + "bodies: [{model: ball, grid: {count: [1000, 1, 99], step: 9}},\n"
            f"  {{model: ball, at: [0, 9, 0], grid: {{count: [{count - 99000}, 1, 1], step: 9}}}}]")


@pytest.mark.parametrize("text, edge, step, named", [
    (lambda n: f"tick_rate: {n}", 240, 1, "240"),
    (lambda n: f"tick_rate: {n}", 20, -1, "20"),
    (lambda n: BALL + f"bodies: [{{model: ball, at: [{n}, 0, 0]}}]", 1000000, 1, "1000000"),
    (lambda n: f"seas: {{s: {{beaufort: 5, count: {n}}}}}", 64, 1, "64"),
    (waves, 64, 1, "limit of 64"),
    (blends, 3, 1, "more than 3 seas"),
    (storms, 4, 1, "more than 4 storms"),
    (bodies, 100000, 1, "limit of 100000"),
    (lambda n: "#" * (n - len("seaway: 1\n")), 32 << 20, 1, "limit of 32 MB"),
])
def test_a_world_loads_at_the_edge_and_is_refused_past_it(world, text, edge, step, named):
    at_edge = check(world(text(edge)))
    assert at_edge.returncode == 0, at_edge.stderr
    past = check(world(text(edge + step)))
    assert past.returncode == 2 and named in past.stderr, past.stderr


@pytest.mark.parametrize("text, named", [
    ("models: " + "[" * 32 + "]" * 32, "limit of 32 levels"),
    ("models: " + "[" * 30_000_000, "limit of 32 levels"),
    ("a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(29)),
     "limit of 32 MB"),
], ids=["one level too deep", "endlessly deep", "aliases"])
def test_a_structure_past_a_limit_is_refused(world, text, named):
    done = check(world(text))
    assert done.returncode == 2 and named in done.stderr, done.stderr


def blank_png(side):
    def chunk(kind, body):
        return (struct.pack(">I", len(body)) + kind + body
                + struct.pack(">I", zlib.crc32(kind + body)))

    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header)
            + chunk(b"IDAT", zlib.compress(bytes((side + 1) * side), 1)) + chunk(b"IEND", b""))


@pytest.mark.skipif(SANITIZED, reason="too slow under the sanitizers")
def test_the_largest_heightmap_loads(world, tmp_path):
    (tmp_path / "map.png").write_bytes(blank_png(8193))
    done = check(world(TERRAIN % "map.png"))
    assert done.returncode == 0, done.stderr


def test_a_larger_heightmap_is_refused(world, tmp_path):
    (tmp_path / "map.png").write_bytes(blank_png(8194))
    done = check(world(TERRAIN % "map.png"))
    assert done.returncode == 2 and "8193" in done.stderr.replace(",", ""), done.stderr


def test_a_mesh_of_too_many_triangles_is_refused(world, tmp_path):
    (tmp_path / "big.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * 1_000_001)
    done = check(world("models: {big: {shapes: [{mesh: big.obj}], mass: 1}}"))
    assert done.returncode == 2 and "1000000" in done.stderr.replace(",", ""), done.stderr
