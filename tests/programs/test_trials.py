"""seaway trials as a command. tests/trials checks the measuring itself."""

import math
import os
import pty
import subprocess

import pytest
from PIL import Image

from conftest import BUILD, PATIENCE, SOURCE, seaway, seaway_json

DEMO = SOURCE / "examples" / "demo.yaml"
TRIALS = ["resistance", "speed", "acceleration", "stop", "turning", "zigzag", "roll", "polar"]
HULL = "shapes: [{box: [6, 1.2, 2]}], mass: 5000, center_of_mass: [0, -0.45, 0]"
FOILS = "foils: [{at: [0, -1, 0], area: 1.5}, {at: [-3, -0.9, 0], area: 0.6, steer: 30}]"
LAUNCH = f"{HULL}, {FOILS}, propellers: [{{at: [-2.5, -0.45, 0], thrust: 1000}}]"


@pytest.fixture
def model(world):
    return lambda keys, rest="": world(f"{rest}\nmodels: {{m: {{{keys}}}}}")


def trials(path, *options, name="m", **expected):
    (report,) = seaway_json("trials", path, name, *options, **expected)
    return report


def faults(report):
    return {name: report[name]["fault"]["code"] for name in TRIALS
            if name in report and report[name]["fault"]}


def test_a_motor_boat_runs_every_trial_but_the_polar(model):
    report = trials(model(LAUNCH))
    assert faults(report) == {"polar": "no_sails"} and report["polar"]["runs"] == []
    for name in TRIALS[:-1]:
        for run in report[name]["runs"]:
            assert run.pop("fault") is None and None not in run.values(), name
    speeds = [run["speed"] for run in report["speed"]["runs"]]
    assert speeds == sorted(speeds)
    assert report["resistance"]["runs"][9]["speed"] == pytest.approx(speeds[-1])
    assert report["stop"]["runs"][0]["approach_speed"] == speeds[-1]
    assert [(run["name"], run["rudder"]) for run in report["turning"]["runs"]] == [
        ("port", -30), ("starboard", 30)]
    assert [run["angle"] for run in report["zigzag"]["runs"]] == [10, 20]


def test_the_demo_sloop_beats_and_runs_in_the_wind_that_is_asked_for():
    report = trials(DEMO, "--only", "polar,turning", "--wind", 5, name="sailing_boat")
    assert faults(report) == {"turning": "no_propeller"}
    polar = {run["angle"]: run for run in report["polar"]["runs"]}
    assert polar[50]["wind"] == 5 and polar[50]["vmg"] > 0 and polar[50]["heel"] > 0
    assert polar[50]["sheet"] < polar[120]["sheet"]
    assert 0 < polar[180]["speed"] < 5
    assert polar[180]["vmg"] == pytest.approx(-polar[180]["speed"], rel=0.01)


def test_the_worlds_density_counts_and_its_weather_does_not(model):
    tow = "--only", "resistance", "--speeds", "2,1"
    rough = trials(model(HULL, "seas: {gale: {beaufort: 8}}\nwind: {speed: 20}\n"
                         "water: [{name: sea, kind: ocean, sea: gale, density: 1100}]"), *tow)
    assert rough == trials(model(HULL), *tow, "--density", 1100)
    assert rough["resistance"] != trials(model(HULL), *tow)["resistance"]
    assert rough["density"] == 1100 and set(rough) & set(TRIALS) == {"resistance"}
    assert [run["froude"] for run in rough["resistance"]["runs"]] == pytest.approx(
        [speed / math.sqrt(9.81 * 6) for speed in (1, 2)], rel=1e-3)


def test_a_deckhouse_adds_the_drag_of_still_air(model):
    def resistance(shapes):
        path = model(f"shapes: [{{box: [6, 1.2, 2]}}{shapes}], mass: 5000, "
                     "center_of_mass: [0, -0.45, 0]")
        return trials(path, "--only", "resistance", "--speeds", 1)["resistance"]["runs"][0]

    bare, housed = resistance(""), resistance(", {box: [1, 2, 2], at: [0, 1.6, 0], buoyant: false}")
    # A bluff body has a drag coefficient of about 1.
    assert housed["resistance"] - bare["resistance"] == pytest.approx(0.5 * 1.225 * 4, rel=0.3)


def test_throttle_and_rudder_set_the_manoeuvre(model):
    hard, easy = (trials(model(LAUNCH), "--only", "turning", *options)["turning"]["runs"][1]
                  for options in ([], ["--throttle", 0.5, "--rudder", 0.3]))
    assert easy["rudder"] == pytest.approx(9, abs=0.2)
    assert easy["approach_speed"] < hard["approach_speed"]
    assert easy["tactical_diameter"] > hard["tactical_diameter"]


def test_the_table_has_the_figures_of_the_json_and_the_reasons(model):
    options = model(LAUNCH), "m", "--only", "roll", "--only", "polar"
    done = seaway("trials", *options)
    period = seaway_json("trials", *options)[0]["roll"]["runs"][0]["period"]
    assert f"{period:.2f}  s" in done.stdout and "Sailing polar: it has no sails" in done.stdout
    assert "Resistance" not in done.stdout and done.stderr == ""


def test_a_model_that_can_run_nothing_fails_with_reasons(model, tmp_path):
    path = model("shapes: [{box: 1}], mass: 2000")
    assert faults(trials(path, status=1)) == dict.fromkeys(TRIALS, "sinks")
    done = seaway("trials", path, "m", "--plot", tmp_path / "none.png", status=1)
    assert "does not float" in done.stdout and (tmp_path / "none.png").exists()


@pytest.mark.parametrize("name", ["1e3", "null", 'båt "2" %s'])
def test_a_models_name_stays_text(world, name):
    path = world(f"models: {{'{name}': {{{HULL}}}}}")
    assert trials(path, "--only", "roll", name=name)["model"] == name


def test_the_turning_circle_is_drawn_with_port_on_the_left(model, tmp_path):
    seaway("trials", model(LAUNCH), "m", "--only", "turning", "--plot", tmp_path / "turn.png")
    with Image.open(tmp_path / "turn.png") as image:
        pixels, width = list(image.convert("RGB").getdata()), image.width
    port, starboard = ([at % width for at, pixel in enumerate(pixels) if pixel == colour]
                       for colour in [(0xC8, 0x55, 0x3D), (0x2E, 0x8B, 0x57)])
    assert len(port) > 300 and len(starboard) == pytest.approx(len(port), rel=0.3)
    assert sum(port) / len(port) + 100 < sum(starboard) / len(starboard)


def test_progress_shows_on_a_terminal():
    screen, terminal = pty.openpty()
    with subprocess.Popen([BUILD / "seaway", "trials", DEMO, "sailing_boat", "--only", "polar"],
                          stdout=subprocess.DEVNULL, stderr=terminal) as process:
        os.close(terminal)
        shown = os.read(screen, 100)
        process.terminate()
        process.wait(PATIENCE)
    os.close(screen)
    assert shown.startswith(b"\rpolar: ")


@pytest.mark.parametrize("options, message", [
    ([], "one of its models"),
    (["boat"], "boat"),
    (["m", "--only", "turnign"], 'did you mean "turning"'),
    (["m", "--only", "roll,"], "there are resistance, speed"),
    (["m", "--speeds", "1,fast"], "--speeds"),
    (["m", "--speeds", ",".join(["1"] * 65)], "at most 64"),
    (["m", "--wind", "0"], "--wind"),
    (["m", "--throttle", "2"], "--throttle"),
    (["m", "--only", "roll", "--plot", "/nowhere/roll.png"], "cannot write"),
])
def test_mistakes_are_named(model, options, message):
    assert message in seaway("trials", model(HULL), *options, status=2).stderr
