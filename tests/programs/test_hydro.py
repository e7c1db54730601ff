"""seaway hydro, against closed forms and the published figures for DTMB 5415."""

import math

import pytest

from conftest import SOURCE, seaway, seaway_json

DTMB = SOURCE.parent / "shared/data/hulls/dtmb5415.stl"
BARGE = "shapes: [{box: [8, 1, 4]}], mass: 4000"


@pytest.fixture
def model(world):
    return lambda keys: world(f"models: {{m: {{{keys}}}}}")


def hydro(path, *options):
    return seaway_json("hydro", path, "m", *options)[0]


def arms(report):
    return {point["heel"]: point["arm"] for point in report["gz"]}


@pytest.mark.parametrize("size", ["[8, 1, 4]", "[4, 1, 8]"])
def test_barge_has_its_draft_and_gm_about_the_long_axis(model, size):
    report = hydro(model(f"shapes: [{{box: {size}}}], mass: 4000"))
    assert report["volume"] == pytest.approx(32)
    assert report["mass"] == 4000
    assert report["displaced"] == pytest.approx(4)
    assert report["draft"] == pytest.approx(0.125)
    assert report["waterline"] == pytest.approx(-0.375)
    assert report["gm"] == pytest.approx(0.0625 + 4**2 / (12 * 0.125) - 0.5)
    assert list(arms(report)) == list(range(0, 181, 10))


def test_arms_follow_the_wall_sided_formula(model):
    path = model("shapes: [{box: [20, 6, 4]}], density: 0.5, center_of_mass: [0, -2, 0]")
    bm = 4**2 / (12 * 3)
    found = arms(hydro(path))
    for heel in range(0, 51, 10):
        angle = math.radians(heel)
        wanted = math.sin(angle) * (0.5 + bm + bm * math.tan(angle)**2 / 2)
        assert found[heel] == pytest.approx(wanted, abs=1e-6)


def test_water_density_and_waterline_set_the_displacement(model):
    assert hydro(model(BARGE), "--density", 1025)["displaced"] == pytest.approx(4000 / 1025)
    assert hydro(model(BARGE), "--waterline", 0.25)["displaced"] == pytest.approx(24)
    by_share = model("shapes: [{box: 2}], density: 0.1, mass: 5")
    assert hydro(by_share, "--density", 1025)["displaced"] == pytest.approx(0.8)


def test_weight_forward_trims_it_by_the_head(model):
    report = hydro(model("shapes: [{box: [8, 2, 4]}], density: 0.5, center_of_mass: [0.1, 0, 0]"))
    assert report["trim"] == pytest.approx(math.degrees(0.1 / (64 / 12 - 0.5)), rel=1e-3)


def test_sphere_floats_at_its_closed_form_draft_and_is_neutral(model):
    path = model("shapes: [{sphere: 0.5}], density: 0.1")
    assert hydro(path)["draft"] == pytest.approx(0.195800, abs=1e-6)
    assert seaway("hydro", path, "m").stderr == ""


def test_pontoons_and_columns_have_their_own_statics(model):
    spots = ", ".join(f"{{at: [{x}, 0, {z}], radius: 0.5}}" for x in (2, -2) for z in (1, -1))
    report = hydro(model(f"pontoons: [{spots}], density: 0.5"))
    assert report["waterline"] == pytest.approx(0, abs=1e-9)
    assert report["gm"] == pytest.approx(math.pi * 0.25 / (math.pi / 12), rel=1e-5)
    report = hydro(model("shapes: [{box: [1, 2, 1]}], float: column, mass: 500"))
    assert (report["draft"], report["gm"], report["gz"]) == (pytest.approx(0.5), None, [])


@pytest.mark.parametrize("keys, warning", [
    ("shapes: [{box: 1}], mass: 1001", "m will sink"),
    ("shapes: [{box: 1, sensor: true}]", "m will sink"),
    ("shapes: [{box: [8, 4, 1]}], density: 0.5", "m will capsize: GM is -0.958 m"),
    ("shapes: [{box: [8, 1, 1]}], density: 0.25", "rolls to 27 degrees"),
    ("shapes: [{box: [8, 2, 4]}], center_of_mass: [0, 0, 0.2]", "m will list by 13 degrees"),
    ("shapes: [{box: [8, 2, 4]}], center_of_mass: [2, 0, 0]", "m will trim"),
])
def test_trouble_is_warned_of(model, keys, warning):
    assert warning in seaway("hydro", model(keys), "m", "--json").stderr


def test_the_size_and_bounds_are_given(model):
    path = model("shapes: [{box: [8, 1, 4], at: [1, 0.5, 0]}], mass: 4000")
    report = hydro(path)
    assert (report["min"], report["max"]) == ([-3, 0, -2], [5, 1, 2])
    table = seaway("hydro", path, "m").stdout
    assert "8.000 m long (x), 1.000 high (y), 4.000 wide (z)" in table
    assert "[-3.000, 0.000, -2.000] to [5.000, 1.000, 2.000]" in table
    assert "measures 8 x 1 x 4 m" in seaway("check", path).stdout


@pytest.mark.parametrize("size, gear, warning", [
    ("[4, 1, 8]", "sails: [{at: [0, 3, 0], area: 9}]", "go sideways: its bow is +x, but it is 4 m"),
    ("[4, 1, 8]", "propellers: [{at: [0, -0.5, 0], thrust: 9}]", "go sideways"),
    ("[4, 1, 8]", "propellers: [{at: [0, -0.5, 0], thrust: 9, direction: [0, 0, 1]}]", None),
    ("[8, 1, 4]", "propellers: [{at: [-4, 0.25, 0], thrust: 9}]", "propellers[0] 0.25 m above"),
    ("[8, 1, 4]", "propellers: [{at: [-4, -0.1, 0], thrust: 9}]", None),
    # Weight forward lifts the stern by 4 * 0.5 / (64 / 6 - 0.25) = 0.19 m.
    ("[8, 1, 4]", "propellers: [{at: [-4, -0.1, 0], thrust: 9}], center_of_mass: [0.5, 0, 0]",
     "propellers[0] 0.09"),
])
def test_gear_that_does_not_suit_the_hull_is_warned_of(model, size, gear, warning):
    said = seaway("hydro", model(f"shapes: [{{box: {size}}}], mass: 16000, {gear}"), "m").stderr
    assert warning in said if warning else said == ""


def test_curve_is_plotted_in_the_terminal_and_as_a_png(model, tmp_path):
    done = seaway("hydro", model(BARGE), "m", "--plot", tmp_path / "curve.png")
    assert done.stderr == "" and "|+++" in done.stdout and "---|" in done.stdout
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_mistakes_are_named(model):
    path = model(BARGE)
    assert "boat" in seaway("hydro", path, "boat", status=2).stderr
    assert "models" in seaway("hydro", path, status=2).stderr
    assert "-0.5 and 0.5" in seaway("hydro", path, "m", "--waterline", 3, status=2).stderr


@pytest.mark.skipif(not DTMB.exists(), reason="the public data files are absent")
def test_dtmb_5415_matches_its_published_figures_after_reduction(model):
    path = model(f"shapes: [{{mesh: '{DTMB}', up: z}}], mass: 8635000, "
                 "center_of_mass: [71.67, 7.555, 0]")
    design = hydro(path, "--waterline", 6.15)
    assert design["triangles"] <= 512 < design["reduction"]["from"]
    assert design["displaced"] == pytest.approx(8424, rel=0.01)
    assert design["displaced"] == pytest.approx(8386.5, rel=0.001)
    assert design["gm"] == pytest.approx(1.95, abs=0.08)
    found = arms(hydro(path, "--density", 1025))
    assert [found[heel] for heel in range(10, 61, 10)] == pytest.approx(
        [0.339, 0.674, 0.993, 1.077, 0.924, 0.625], abs=0.06)


def test_water_in_an_interior_is_left_out_with_a_warning(model):
    def run(fill):
        tank = f"{{min: [-1, -0.5, -2], max: [1, 0.5, 2], fill: {fill}}}"
        return seaway("hydro", model(f"{BARGE}, interiors: [{tank}]"), "m")

    dry, filled = run(0), run(0.25)
    assert dry.stderr == "" and filled.stdout == dry.stdout
    assert "warning: m is shown dry" in filled.stderr and "2 m3" in filled.stderr
