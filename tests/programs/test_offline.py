"""seaway check, query, raycast and simulate on world files."""

import math
import subprocess

import pytest

from conftest import BUILD, SOURCE, seaway, seaway_json

DEMO = SOURCE / "examples" / "demo.yaml"
ONE_WAVE = """
seas: {w1: {waves: [{length: 20, amplitude: 1, choppiness: 0}]}}
water: [{name: ocean, kind: ocean, sea: w1}]
"""
STACKED = """
wind: {speed: 5, direction: 90}
water:
  - {name: sea, kind: ocean}
  - {name: aqueduct, kind: pool, level: 20, bed: 18,
     outline: [[-2, -90], [2, -90], [2, 90], [-2, 90]]}
models: {crate: {shapes: [{box: [2, 1, 2]}], density: 0.5}}
bodies: [{name: 'a "crate"', model: crate, at: [30, 0, 0]}]
"""


def commands():
    lines = seaway("--help").stdout.splitlines()
    return [line.split()[0] for line in lines if line.startswith("  ")]


def test_every_command_has_help_and_refuses_an_unknown_flag():
    assert {"check", "query", "ctl", "replay"} <= set(commands())
    for command in commands():
        assert f"seaway {command}" in seaway(command, "--help").stdout
        assert "--frobnicate" in seaway(command, "--frobnicate", status=2).stderr


@pytest.mark.parametrize("command", ["simulate", "watch"])
def test_help_lists_the_kinds_of_event(command):
    rows = [line.split(maxsplit=1) for line in seaway(command, "--help").stdout.splitlines()]
    assert ["enter", "It came into the water"] in rows
    assert ["sunk", "It went under for good"] in rows


@pytest.mark.parametrize("arguments, message", [
    (["qeury"], 'did you mean "query"'),
    (["query", "--world", DEMO], "--at or --points"),
    (["query", "--world", DEMO, "--at", "1"], '--at: "1" is not 2 or 3 numbers'),
    (["query", "--world", DEMO, "--at", "1000001,0"], "limit of 1,000 km"),
    (["query", "--world", DEMO, "--at", "0,0", "--tick", "-1"], "--tick"),
    (["query", "--world", DEMO, "--at", "0,0", "--ago", "1"], "past tick 0"),
    (["query", "--world", DEMO, "--at", "0,0", "--fraction", "65536"], "0 to 65535"),
    (["query", "--world", DEMO, "--at", "0,0", "--water", "ocan"], 'did you mean "ocean"'),
    (["query", "--world", DEMO, "--recording", "x", "--at", "0,0"], "only one of"),
    (["query", DEMO, "--at", "0,0"], "such as --world"),
    (["raycast", "--world", DEMO, "--from", "0,0,0"], "--from and --to"),
    (["simulate", DEMO], "--ticks"),
    (["check", "absent.yaml"], "absent.yaml: cannot open it"),
])
def test_bad_usage_exits_2_with_the_cause(arguments, message):
    done = seaway(*arguments, status=2)
    assert message in done.stderr and done.stdout == ""


def test_every_example_is_valid_without_a_warning():
    for path in (SOURCE / "examples").glob("*.yaml"):
        assert seaway("check", path).stderr == ""


def test_a_query_gives_the_closed_form_at_any_fraction(world):
    [line] = seaway_json("query", "--world", world(ONE_WAVE), "--at", "-3,7", "--tick", 594,
                         "--fraction", 16384, "--bound")
    k = 2 * math.pi / 20
    assert line["height"] == pytest.approx(math.cos(-3 * k - math.sqrt(9.81 * k) * 594.25 / 60),
                                           abs=1e-4)
    assert (line["tick"], line["water"], line["bed"]) == (594, "ocean", None)
    assert line["bound"] == pytest.approx(1, abs=0.01) and "wet" not in line


def test_columns_and_points_keep_their_order(world):
    lines = seaway_json("query", "--world", world(STACKED), "--at", "0,19,0", "--points", "-",
                        stdin="0,0\n0,10,0\n9,9\n0,-1,0\n")
    assert [(line["water"], line.get("wet")) for line in lines] == [
        ("aqueduct", True), ("aqueduct", None), ("sea", False), ("sea", None), ("sea", True)]


def test_dry_land_is_no_water():
    [line] = seaway_json("query", "--world", DEMO, "--at", "-330,-35")
    assert line["water"] is None and line["height"] is None and line["bed"] > 40


def test_extra_fields_are_added_on_request(world):
    [line] = seaway_json("query", "--world", world(STACKED), "--at", "30,0,0", "--water", "sea",
                         "--capsule", "0.3,1.8", "--wind", "--displace", "--test")
    assert line["immersion"] == pytest.approx(0.5, abs=1e-4)
    assert line["wind"] == pytest.approx([0, 0, 5]) and line["position"] == [30, 0, 0]
    assert line["hit"] == "body" and line["id"] > 0


def test_a_ray_meets_the_first_of_bodies_and_water(world):
    rays = ["--world", world(STACKED), "--tick", 30, "--from", "30,5,0", "--to", "30,-5,0",
            "--from", "50,5,0", "--to", "50,9,0"]
    body, nothing = seaway_json("raycast", *rays)
    assert body["hit"] == "body" and body["distance"] == pytest.approx(4.5, abs=0.01)
    assert nothing["hit"] is None and nothing["position"] is None
    for flags in (["--no-bodies"], ["--ignore", body["id"]]):
        water = seaway_json("raycast", *rays, *flags)[0]
        assert (water["hit"], water["id"], water["water"]) == ("water", None, "sea")


def test_simulate_prints_every_kth_tick_and_the_end_once(world):
    path = world(STACKED)
    *bodies, last = seaway_json("simulate", path, "--ticks", 25, "--every", 10)
    assert [body["tick"] for body in bodies] == [0, 10, 20, 25]
    assert bodies[-1]["name"] == 'a "crate"'
    assert bodies[-1]["submerged"] == pytest.approx(0.5, abs=0.005)
    assert last["tick"] == 25 and len(last["hash"]) == 16
    assert [line["tick"] for line in seaway_json("simulate", path, "--ticks", 10, "--every", 10)] \
        == [0, 10, 10]


def test_closed_standard_streams_do_not_spoil_a_recording(world, tmp_path):
    subprocess.run(["bash", "-c", '"$0" simulate "$1" --ticks 200 --every 1 --record "$2" <&- >&-',
                    BUILD / "seaway", world(STACKED), tmp_path / "run.swr"])
    assert seaway_json("replay", "verify", tmp_path / "run.swr")[0]["complete"]


def test_check_reports_a_joint_between_regions(world):
    path = world("""
regions: [{name: west, min: [-9, -9, -9], max: [0, 9, 9]},
          {name: east, min: [0, -9, -9], max: [9, 9, 9]}]
models: {ball: {shapes: [{sphere: 0.4}], mass: 5}}
bodies: [{name: a, model: ball, at: [-1, 0, 0], region: west},
         {name: b, model: ball, at: [1, 0, 0], region: east}]
joints: [{kind: rope, between: [a, b]}, {kind: ball, between: [a]}]
""")
    assert seaway("check", path).stderr.count("crosses islands") == 1
    assert seaway_json("check", path)[0]["split_joints"] == [["a", "b"]]


def test_check_counts_the_bodies_and_joints(world):
    path = world("""models: {crate: {shapes: [{box: 1}]}}
bodies: [{name: a, model: crate}, {model: crate, at: [5, 0, 0], grid: {count: [2, 1, 1], step: 2}}]
joints: [{kind: ball, between: [a]}]""")
    assert seaway("check", path).stdout.endswith("bodies 3, joints 1\n")
    (summary,) = seaway_json("check", path)
    assert (summary["bodies"], summary["joints"]) == (3, 1)
