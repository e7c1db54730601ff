"""Gear through the programs: check, simulate, ctl, watch, replay and trials."""

import re

import pytest
from conftest import SOURCE, seaway, seaway_json

KNOT = 1852 / 3600
DEMO = SOURCE / "examples" / "demo.yaml"
HULL = "shapes: [{box: [6, 1.2, 2]}], mass: 5000, center_of_mass: [0, -0.45, 0]"
YAWL = """
water: [{name: sea, kind: ocean}]
models:
  yawl:
    shapes: [{box: [6, 1, 2]}]
    mass: 3000
    channels: [{name: engine}, {name: pod, kind: angle}, {name: fire, kind: button}, {name: main}]
    propellers: [{at: [-3, -0.7, 0], power: 5000, spool: 0.5, control: engine, steer_control: pod}]
    foils: [{at: [-3, -0.7, 0], area: 0.1, steer: 20, control: engine, steer_time: 0.5}]
    sails: [{at: [0, 2, 0], area: 8, hoist: {control: main, time: 0.5}}]
  crate: {shapes: [{box: 1}], density: 0.5}
bodies:
  - {name: yawl, model: yawl, channels: {main: 1}}
  - {name: crate, model: crate, at: [0, 0, 50]}
"""

CHANNELS = "channels: [{name: lever}, {name: pod, kind: angle}], "
HOLD = "min: [-1, -0.5, -1], max: [1, 0.5, 1]"
FLOODS = ["fill: 0.1", "open: true", "pumps: [{rate: 1}]", "ballast: {rate: 1}",
          "holes: [{at: [0, -0.5, 0], area: 0.1}]"]


def propeller(keys):
    return f"{CHANNELS}propellers: [{{at: [0, 0, 0], {keys}}}]"


def sail(keys):
    return f"{CHANNELS}sails: [{{at: [0, 3, 0], area: 9, {keys}}}]"


def interior(keys):
    return f"{CHANNELS}interiors: [{{{HOLD}, {keys}}}]"


# A model's keys, with ^ before the place of the mistake; the keys that lead there; the cause.
REFUSALS = [
    (propeller("power: ^-5"), "propellers[0].power", "it is in watts"),
    (propeller("power: ^.inf"), "propellers[0].power", "finite"),
    (propeller("power: ^9, thrust: 9"), "propellers[0].power", "not both"),
    ("propellers: [^{at: [0, 0, 0]}]", "propellers[0]", '"thrust" or "power"'),
    (propeller("power: 9, efficiency: ^1.2"), "propellers[0].efficiency", "an ideal disc"),
    (propeller("thrust: 9, efficiency: ^0.5"), "propellers[0].efficiency", 'goes with "power"'),
    (propeller("power: 9, top_speed: ^5"), "propellers[0].top_speed", 'goes with "thrust"'),
    (propeller("power: 2e7, radius: ^0.1"), "propellers[0].radius", "3.99 m is usual"),
    (propeller("power: 9, spool: ^-1"), "propellers[0].spool", "out of range"),
    (propeller("power: 9, control: ^levr"), "propellers[0].control", "aux_2, lever, pod"),
    (propeller("power: 9, control: ^pod"), "propellers[0].control", "is an angle"),
    (propeller("power: 9, steer_control: pod, steer: ^9"), "propellers[0].steer", "by itself"),
    (CHANNELS + "foils: [{at: [0, 0, 0], area: 1, control: pod, steer: ^9}]", "foils[0].steer",
     "by itself"),
    (propeller("power: 9, steer_time: ^5"), "propellers[0].steer_time", "does not turn"),
    ("foils: [{at: [0, 0, 0], area: 1, steer_time: ^5}]", "foils[0].steer_time", "does not turn"),
    (sail("control: ^pod"), "sails[0].control", "is an angle"),
    (sail("hoist: ^{time: 5}"), "sails[0].hoist", '"control"'),
    (sail("hoist: {control: ^pod}"), "sails[0].hoist.control", "is an angle"),
    (sail("hoist: {control: lever, time: ^0}"), "sails[0].hoist.time", "out of range"),
    (sail("hoist: {control: lever, foot: ^4}"), "sails[0].hoist.foot", "above the centre"),
    (interior("pumps: [{rate: 1, control: ^pod}]"), "interiors[0].pumps[0].control", "an angle"),
    (interior("ballast: {rate: 1, control: ^pod}"), "interiors[0].ballast.control", "an angle"),
    ("bilge_keels: {length: ^6.1, height: 0.1}", "bilge_keels.length", "which is 6 m"),
    ("bilge_keels: {length: 2, height: ^1.1}", "bilge_keels.height", "2 m beam"),
    *((f"interiors: [^{{min: [-4, -0.5, -1], max: [1, 0.5, 1], {keys}}}]", "interiors[0]",
       "reaches 1 m outside") for keys in FLOODS),
    *((f"interiors: [{{{HOLD}, open: true}}, ^{{{HOLD}, {keys}}}]", "interiors[1]",
       "overlaps interiors[0]") for keys in FLOODS),
    (f"interiors: [{{{HOLD}, holes: [{{at: [1, 0, 0], area: 0.1}}]}}, "
     "^{min: [1, -0.5, -1], max: [9, 0.5, 1]}]", "interiors[1]", "reaches 6 m outside"),
    ("channels: [{name: a}, {name: ^a}]", "channels[1].name", "channels[0] is also"),
    ("channels: [{name: ^rudder}]", "channels[0].name", "an axis that every body has"),
    ("channels: [{name: ^a=b}]", "channels[0].name", "an equals sign"),
    ("channels: [{name: a, kind: ^buton}]", "channels[0].kind", "one of axis, angle, button"),
    ("channels: [{name: a, start: ^2}]", "channels[0].start", "from -1 to 1"),
    ("channels: [{name: a, kind: button, start: ^0.5}]", "channels[0].start", "0 for up"),
    ("channels: ^[" + ", ".join(f"{{name: c{i}}}" for i in range(33)) + "]", "channels", "32"),
]


def assert_refused(world, line, keys, cause):
    path = world(line.replace("^", ""))
    message = seaway("check", path, status=2).stderr
    assert f"{path}:{1 + len(line.splitlines())}:{line.splitlines()[-1].index('^') + 1}: {keys}: " \
        in message
    assert cause in message


@pytest.mark.parametrize("keys, place, cause", REFUSALS, ids=[case[1] for case in REFUSALS])
def test_impossible_gear_is_refused_with_its_place(world, keys, place, cause):
    assert_refused(world, f"models: {{m: {{{HULL}, {keys}}}}}", f"models.m.{place}", cause)


@pytest.mark.parametrize("values, name, cause", [
    ("^levr: 1", "levr", 'did you mean "lever"'), ("lever: ^1.5", "lever", "from -1 to 1"),
    ("pod: ^400", "pod", "360"), ("pod: ^left", "pod", "expected a number")])
def test_a_bodys_channels_are_refused_with_their_place(world, values, name, cause):
    text = f"models: {{m: {{{CHANNELS}{HULL}}}}}\nbodies: [{{model: m, channels: {{{values}}}}}]"
    assert_refused(world, text, f"bodies[0].channels.{name}", cause)


@pytest.mark.parametrize("key, item, metres", [
    ("propellers", "at: [-300, 0, 0], thrust: 9", 297), ("foils", "at: [0, 0, 8], area: 1", 7),
    ("sails", "at: [0, 40.6, 0], area: 9", 40),
    ("interiors", "min: [0, 0, 0], max: [20, 0.5, 1]", 17)])
def test_a_part_far_outside_its_model_loads_with_a_warning(world, key, item, metres):
    line = f"models: {{m: {{{HULL}, {key}: [{{{item}}}]}}}}"
    path = world(line)
    (warning,) = seaway_json("check", path)[0]["warnings"]
    assert warning.startswith(
        f"{path}:2:{line.index(item)}: models.m.{key}[0]: reaches {metres} m outside")


def test_gear_at_its_limits_and_dry_cabins_load_without_a_word(world):
    path = world(f"""models: {{m: {{{HULL}, bilge_keels: {{length: 6, height: 1}},
        sails: [{{at: [0, 7, 0], area: 9}}],
        interiors: [{{{HOLD}, open: true}}, {{min: [1, -0.5, -1], max: [3.6, 0.5, 1], fill: 0.1}},
                    {{min: [-2, 0, -1], max: [2, 3, 1]}}]}}}}""")
    assert seaway_json("check", path)[0]["warnings"] == []


def values(body):
    return {channel["name"]: channel["value"] for channel in body["channels"]}


def last(lines, name):
    return [line for line in lines if line.get("name") == name][-1]


def test_simulate_shows_gear_only_where_there_is_any(world):
    lines = seaway_json("simulate", world(YAWL), "--ticks", 1)
    yawl = last(lines, "yawl")
    assert yawl["channels"][3] == {"name": "main", "kind": "axis", "value": 1}
    assert (yawl["throttles"], yawl["sails"]) == ([0], [1])
    assert not {"channels", "throttles", "sails", "foil_angles"} & set(last(lines, "crate"))


def test_channels_are_set_inspected_watched_and_replayed(daemon, world, tmp_path):
    recording = tmp_path / "session.swr"
    server = daemon(world(YAWL), "--record", recording)

    def ctl(*words, **options):
        return seaway("ctl", "--server", server.address, *words, **options).stderr

    ctl("channels", "yawl", "--set", "engine=-1,pod=270,main=0", "--press", "fire,fire")
    ctl("channels", "yawl", "--set", "fire=1")
    ctl("channels", "yawl", "--set", "fire=1")
    watched = last(seaway_json("watch", "--server", server.address, "--ticks", 60), "yawl")
    (inspected,) = seaway_json("ctl", "--server", server.address, "inspect", "yawl")

    assert 'did you mean "engine"' in ctl("channels", "yawl", "--set", "engin=1", status=4)
    assert "pod: it is not a button" in ctl("channels", "yawl", "--press", "pod", status=4)
    assert "from -1 to 1" in ctl("channels", "yawl", "--set", "engine=2", status=4)
    assert "no such channel" in ctl("channels", "crate", "--press", "fire", status=4)
    assert "NAME=N" in ctl("channels", "yawl", "--set", "engine", status=2)
    assert "--set or --press" in ctl("channels", "yawl", status=2)

    assert server.stop() == 0
    seaway("replay", "verify", recording)
    for body in watched, inspected, last(seaway_json("replay", "export", recording), "yawl"):
        assert values(body) == {"engine": -1, "pod": -90, "fire": 5, "main": 0}
        assert (body["throttles"], body["sails"]) == ([-1], [0])
        assert (body["propeller_angles"], body["foil_angles"]) == ([-90], [-20])
    commands = seaway_json("replay", "export", recording, "--commands")
    assert [line["channels"] for line in commands[:2]] == [[-32767, -16384, 4, 0], [None, None, 5]]


def trials(world, keys, *options):
    (report,) = seaway_json("trials", world(f"models: {{m: {{{HULL}, {keys}}}}}"), "m", *options)
    return report


def launch(propeller_keys, rudder_keys, more=""):
    return (f"propellers: [{{at: [-2.5, -0.45, 0], power: 4000, {propeller_keys}}}{more}], foils: "
            f"[{{at: [0, -1, 0], area: 1.5}}, {{at: [-3, -0.9, 0], area: 0.6, {rudder_keys}}}]")


@pytest.mark.parametrize("helm, rudder", [
    ("axis", "steer: 35"), ("axis", "steer: -35"), ("angle", "hinge: [0, -1, 0]")])
def test_trials_find_the_channels_that_drive_and_steer(world, helm, rudder):
    only = "--only", "stop,turning,zigzag"
    expected = trials(world, launch("control: throttle", "steer: 35"), *only)
    thruster = ", {at: [2, -0.5, 0], direction: [0, 0, 1], thrust: 900, control: bow}"
    report = trials(world, f"channels: [{{name: bow}}, {{name: helm, kind: {helm}}}, "
                    "{name: engine, start: 1}, {name: main, start: 1}], "
                    "sails: [{at: [0, 2.5, 0], area: 50, hoist: {control: main}}], "
                    + launch("control: engine", f"control: helm, {rudder}", thruster), *only)
    for trial in "stop", "turning", "zigzag":
        assert report[trial]["fault"] is None
        for run, wanted in zip(report[trial]["runs"], expected[trial]["runs"], strict=True):
            assert run == pytest.approx(wanted, rel=0.01, abs=0.01)


def test_spooling_delays_a_start_and_a_stop_and_leaves_the_speed(world):
    prompt, slow = (trials(world, launch(f"spool: {spool}", "steer: 30"), "--only",
                           "acceleration,stop") for spool in (0, 6))
    assert slow["stop"]["runs"][0]["approach_speed"] == prompt["stop"]["runs"][0]["approach_speed"]
    # A thrust that rises evenly for 6 s gives the impulse of one that starts 3 s late.
    delay = slow["acceleration"]["runs"][2]["time"] - prompt["acceleration"]["runs"][2]["time"]
    assert delay == pytest.approx(3, abs=1)
    assert slow["stop"]["runs"][0]["time"] > prompt["stop"]["runs"][0]["time"] + 3


def test_a_slow_rudder_delays_a_turn_and_leaves_the_steady_circle(world):
    prompt, slow = (trials(world, launch("spool: 0", f"steer: 10, steer_time: {time}"), "--only",
                           "turning,zigzag") for time in (0, 4))
    turn, late = prompt["turning"]["runs"][1], slow["turning"]["runs"][1]
    assert late["steady_diameter"] == pytest.approx(turn["steady_diameter"], rel=0.005)
    # A rudder that goes over evenly in 4 s turns the boat as one that goes over 2 s late.
    assert late["time_to_180"] - turn["time_to_180"] == pytest.approx(2, abs=0.6)
    assert (slow["zigzag"]["runs"][0]["first_overshoot"]
            > 2 * prompt["zigzag"]["runs"][0]["first_overshoot"])


@pytest.mark.parametrize("share, area", [(1, 20), (0.5, 10)])
def test_the_polar_sets_a_furled_sail_and_reefs_it_on_request(world, share, area):
    def polar(keys, *options):
        foils = "foils: [{at: [0, -1, 0], area: 1.5}, {at: [-3, -0.9, 0], area: 0.6, steer: 30}]"
        report = trials(world, f"{foils}, {keys}", "--only", "polar", *options)
        return [run["speed"] for run in report["polar"]["runs"] if run["angle"] >= 90]

    hoisted = ("channels: [{name: boom}, {name: main}], sails: [{at: [0, 2.5, 0], area: 20, "
               "control: boom, hoist: {control: main, time: 600, foot: 2.5}}]")
    assert polar(hoisted, "--sail", share) == pytest.approx(
        polar(f"sails: [{{at: [0, 2.5, 0], area: {area}}}]"), rel=0.01)


def test_the_demos_sloop_sails_as_orc_predicts_for_a_j24():
    assert not re.search(r"\b(damping|drag):", DEMO.read_text())
    (report,) = seaway_json("trials", DEMO, "sailing_boat", "--only", "polar", "--wind", 12 * KNOT)
    polar = {run["angle"]: run for run in report["polar"]["runs"]}
    assert max(run["vmg"] for run in polar.values()) == pytest.approx(4.3 * KNOT, rel=0.25)
    assert polar[90]["speed"] == pytest.approx(6.4 * KNOT, rel=0.25)


def test_the_demos_launch_turns_within_five_lengths_below_the_plane():
    (report,) = seaway_json("trials", DEMO, "motor_boat", "--only", "turning", "--throttle", 0.4)
    assert all(run["tactical_diameter_lengths"] < 5 for run in report["turning"]["runs"])
