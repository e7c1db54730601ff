"""An edited world file and a session that goes on: --continue, ctl apply and branches."""

import shutil
import time

import pytest
from conftest import SOURCE, run, seaway, seaway_json

WORLD = """
notice: 0.1
seas: {swell: {waves: [{amplitude: %(amplitude)s, length: 40}]}}
water:
  - {name: ocean, kind: ocean, sea: swell}
  - {name: tarn, kind: lake, level: %(level)s, outline: [[100, 0], [150, 0], [150, 50], [100, 50]]}
  %(more)s
weather: [{tick: 500000, water: ocean, over: 0}, {tick: 900000, water: ocean, sea: swell, over: 0}]
%(extra)s
models:
  crate: {shapes: [{box: 1}], mass: %(mass)s}
  pier: {shapes: [{mesh: pier.obj}], hull: {box: 4}}
bodies: [{name: a, model: crate, at: [120, 40, 20]}, {name: pier, model: pier, motion: static}]
"""
FIRST = dict(amplitude=0.5, level=40, mass=250, more="", extra="")
POND = "- {name: pond, kind: lake, level: 9, outline: [[-90, 0], [-50, 0], [-50, 50]]}"
EDITED = dict(amplitude=1.5, level=42, mass=750, more=POND,
              extra="rewind: 2\nlevels: [{water: pond, level: 8, over: 0}]")
PIER = "v 0 0 0\nv 3 0 0\nv 0 3 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"


@pytest.fixture
def write(world, tmp_path):
    (tmp_path / "pier.obj").write_text(PIER)
    return lambda values, name="world.yaml": world(WORLD % values, name)


def ctl(server, *words):
    return seaway_json("ctl", "--server", server.address, *words)


def height(source, tick, at):
    return seaway_json("query", *source, "--tick", tick, f"--at={at}")[0]["height"]


def test_continue_says_what_differs(write, tmp_path):
    def log_of(path):
        return run("seawayd", path, "--listen", "127.0.0.1:0", "--record", tmp_path / "run.swr",
                   "--continue", "--ticks", 2).stderr

    log_of(write(FIRST))
    assert "world.yaml" not in log_of(write(FIRST))
    log = log_of(write(EDITED))
    for text in ("the settings differ in rewind; the session keeps", 'water "pond" is new',
                 'model "crate" differs in mass; `seaway ctl apply`', 'sea "swell" differs'):
        assert text in log.replace('\\"', '"')
    assert "goes on with its own content" in log_of(tmp_path / "gone.yaml")


def test_apply_brings_a_session_up_to_the_file(daemon, write, tmp_path):
    first, edited = write(FIRST), write(EDITED, "edited.yaml")
    session = tmp_path / "run.swr"
    server = daemon(first, "--record", session)
    live = ("--server", server.address)
    assert ctl(server, "apply", first) == []
    before = ctl(server, "status")[0]["tick"]

    lines = ctl(server, "apply", edited, "--over", 0)
    assert [(line["kind"], line["name"], line["applied"]) for line in lines] == [
        ("settings", "", False), ("sea", "swell", True), ("water", "pond", True),
        ("water", "tarn", True), ("model", "crate", True)]
    done = max(line["tick"] or 0 for line in lines) + 1
    for at in ("7,7", "120,20", "-55,10"):
        assert height(live, before, at) == height(("--world", first), before, at)
        for tick in (done, 600000, 900001):
            assert height(live, tick, at) == pytest.approx(height(("--world", edited), tick, at))
    assert [line["kind"] for line in ctl(server, "apply", edited)] == ["settings"]

    deadline = time.monotonic() + 60
    while abs((body := ctl(server, "inspect", "a")[0])["submerged"] - 0.75) > 0.02:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert body["waterline"] == pytest.approx(42)

    assert {line["name"] for line in ctl(server, "apply", first) if line["applied"]} == {
        "swell", "tarn", "crate"}
    assert height(live, 900001, "7,7") == height(("--world", first), 900001, "7,7")
    assert server.stop() == 0
    seaway("replay", "verify", session)


def test_apply_notices_a_mesh_that_differs_only_in_its_triangles(daemon, write, tmp_path):
    path = write(FIRST)
    server = daemon(path)
    (tmp_path / "pier.obj").write_text(PIER + "v 1 1 0\nv 1 0.5 0.1\nv 0.5 1 0.1\nf 5 6 7\n")
    assert [line["name"] for line in ctl(server, "apply", path)] == ["pier"]
    assert ctl(server, "apply", path) == []


def test_a_server_branches_from_any_tick(write, tmp_path):
    session, branch = tmp_path / "run.swr", tmp_path / "branch.swr"
    seaway("simulate", write(FIRST), "--ticks", 700, "--record", session)
    kept = session.read_bytes()
    resume = ["--listen", "127.0.0.1:0", "--resume", session, "--ticks", 3]
    run("seawayd", *resume, "--record", branch, "--from-tick", 123)
    wanted = seaway_json("simulate", write(FIRST), "--ticks", 126)[-1]
    [info] = seaway_json("replay", "info", branch)
    assert (info["last_tick"], info["hash"]) == (126, wanted["hash"])
    assert session.read_bytes() == kept
    assert "--record" in run("seawayd", *resume, "--from-tick", 123, status=2).stderr
    late = run("seawayd", *resume, "--record", tmp_path / "late.swr", "--from-tick", 701, status=2)
    assert "701" in late.stderr and not (tmp_path / "late.swr").exists()


def test_a_resume_across_revisions_starts_from_the_state_saved_at_the_stop(tmp_path):
    old, session = SOURCE / "tests/fixtures/v1/stopped.swr", tmp_path / "run.swr"
    stored = [body for body in seaway_json("replay", "export", old, "--checkpoints")
              if body["tick"] == 500]
    assert len(stored) == 4
    shutil.copy(old, session)
    run("seawayd", "--listen", "127.0.0.1:0", "--resume", session, "--ticks", 1)
    resumed = [body for body in seaway_json("replay", "export", session, "--checkpoints")
               if body["tick"] == 500]
    keys = ("id", "position", "rotation", "velocity", "spin")
    assert [[body[key] for key in keys] for body in resumed] == [
        [body[key] for key in keys] for body in stored]


def test_bodies_that_a_file_adds_are_not_passed_over_in_silence(daemon, write, tmp_path):
    path = write(FIRST)
    seaway("simulate", path, "--ticks", 2, "--record", tmp_path / "run.swr")
    path.write_text(path.read_text().replace("bodies: [", "bodies: [{name: b, model: crate}, "))
    server = daemon(path, "--record", tmp_path / "run.swr", "--continue")
    assert 'lacks 1 of its named bodies, first "b"' in server.log().replace('\\"', '"')
    assert "were not compared" in seaway("ctl", "--server", server.address, "apply", path).stderr


def test_a_start_warns_of_a_session_left_behind_and_of_a_limit_that_bounds_nothing(write, tmp_path):
    def log_of(*options):
        return run("seawayd", write(FIRST), "--listen", "127.0.0.1:0", "--ticks", 1, "--continue",
                   "--record", tmp_path / "run.swr", *options).stderr

    assert "warning" not in log_of("--keep-mb", 5, "--rotate-mb", 1)
    assert "grows without bound" in log_of("--keep-seconds", 5)
    shutil.copy(tmp_path / "run.swr", tmp_path / "run.000002.swr")
    assert "warning" not in log_of()
    (tmp_path / "run.swr").rename(tmp_path / "run.000010.swr")
    log = log_of()
    assert "a new session starts" in log and "run.000010.swr" in log


def test_a_rerun_and_an_export_across_an_apply(daemon, world, tmp_path):
    def write(name, amplitude, mass, level=40):
        return world(f"""
notice: 0.1
seas: {{swell: {{waves: [{{amplitude: {amplitude}, length: 20}}]}}}}
water:
  - {{name: ocean, kind: ocean, sea: swell}}
  - {{name: tarn, kind: lake, level: {level}, outline: [[100, 0], [150, 0], [150, 50]]}}
models:
  crate: {{shapes: [{{box: 1}}], mass: 400}}
  spare: {{shapes: [{{box: 1}}], mass: {mass}}}
bodies: [{{name: a, model: crate}}]
""", name)

    session, clip = tmp_path / "run.swr", tmp_path / "clip.swr"
    server = daemon(write("first.yaml", 0.1, 100), "--record", session)
    applied = write("applied.yaml", 1, 200)
    done = max(line["tick"] for line in ctl(server, "apply", applied, "--over", 30))
    while ctl(server, "status")[0]["tick"] < done + 20:
        time.sleep(0.05)
    assert server.stop() == 0

    commands = seaway_json("replay", "export", session, "--commands")
    assert [(line["defines"], line["name"]) for line in commands if line["kind"] == "define"] == [
        ("sea", "swell"), ("model", "spare")]

    # The sea is still blending in the clip, and neither edit reaches the body that floats on it.
    seaway("replay", "cut", session, "--from", done, "--output", clip)
    other = write("other.yaml", 1, 300)
    for path in (other, write("lower.yaml", 1, 200, level=39)):
        [body] = seaway_json("replay", "rerun", clip, "--world", path)
        assert body["distance"] == 0

    told = seaway("replay", "rerun", session, "--world", other, "--tolerance", 100).stderr
    assert 'took the file\'s sea "swell"' in told
    assert 'defines its own model "spare", which replaces the file\'s' in told
