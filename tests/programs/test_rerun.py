"""seaway replay rerun, the manual's regression check, and the export of commands."""

import csv
import io
import json
import lzma
import math
import os
import re
import shutil
import subprocess

import pytest
import tow
from conftest import BUILD, PATIENCE, SOURCE, seaway, seaway_json


@pytest.fixture
def session(tmp_path):
    return tow.of_this_build(tmp_path / "run.swr")


def positions(lines):
    return {(line["id"], line["tick"]): line["position"] for line in lines}


def furthest(then, now):
    """For each body, its greatest distance between two sets of positions, and the tick."""
    found = {}
    for (body, tick), position in then.items():
        stray = (math.dist(position, now[body, tick]), -tick)
        found[body] = max(found.get(body, stray), stray)
    return {body: (pytest.approx(distance), -tick) for body, (distance, tick) in found.items()}


def test_the_manuals_regression_check_passes_until_the_world_is_edited(tmp_path):
    section = (SOURCE / "docs/recordings.md").read_text().split("## A regression check")[1]
    check, accept = re.findall(r"^```sh\n(.*?)^```", section.split("\n## ")[0], re.S | re.M)
    shutil.copytree(tow.EXAMPLE, tmp_path, dirs_exist_ok=True)

    def shell(script, status):
        done = subprocess.run(["sh", "-e", "-c", script], cwd=tmp_path, text=True, timeout=PATIENCE,
                              env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"},
                              capture_output=True)
        assert done.returncode == status, done.stderr
        return done.stderr

    assert "changed" not in shell(check, 0)
    tow.edited(tmp_path, "thrust: 2500", "thrust: 2000")
    told = shell(check, 1)
    assert 'model "skiff" differs in propellers' in told and "past the tolerance of 0.25 m" in told
    shell(accept, 0)
    assert "changed" not in shell(check, 0)


def test_the_examples_track_shows_its_session_to_a_build_of_another_revision(tmp_path):
    foreign = tow.of_another_revision(shutil.copy(tow.EXAMPLE / "tow.swr", tmp_path / "tow.swr"))
    done = seaway("replay", "rerun", foreign, "--tolerance", 0.25)
    assert f"judged at {tow.LAST_TICK + 1} of them" in done.stderr


def test_each_line_is_the_furthest_stray_between_the_two_exports(session, tmp_path):
    new, world = tmp_path / "new.swr", tow.edited(tmp_path, "mass: 700", "mass: 900")
    lines = seaway_json("replay", "rerun", session, "--world", world, "--record", new, status=1)
    then, now = (positions(seaway_json("replay", "export", path, "--every", 1))
                 for path in (session, new))
    assert {line["id"]: (line["distance"], line["tick"]) for line in lines} == furthest(then, now)
    assert [line["name"] for line in lines] == ["skiff", "buoy", "barge"]
    worst = max(line["distance"] for line in lines)
    seaway("replay", "rerun", session, "--world", world, "--tolerance", worst * 1.01)
    seaway("replay", "rerun", session, "--world", world, "--tolerance", worst * 0.99, status=1)
    seaway("replay", "verify", new)


def test_an_unedited_rerun_records_the_same_session(session, tmp_path):
    new = tmp_path / "new.swr"
    rerun = ["replay", "rerun", session, "--world", tow.EXAMPLE / "harbor.yaml", "--record", new]
    assert [line["distance"] for line in seaway_json(*rerun, "--tolerance", 0)] == [0, 0, 0]
    assert seaway_json("replay", "diff", session, new)[0]["last_tick"] == tow.LAST_TICK
    before = new.read_bytes()
    assert f"{new}: already exists" in seaway(*rerun, status=2).stderr
    assert new.read_bytes() == before


def test_another_revision_is_judged_by_its_track(session):
    done = seaway("replay", "rerun", tow.of_another_revision(session), "--json")
    assert f"judged at {tow.LAST_TICK + 1} of them" in done.stderr
    assert all(0 < json.loads(line)["distance"] < 0.02 for line in done.stdout.splitlines())


def test_a_body_that_cannot_be_spawned_fails_the_rerun_and_is_named(session, tmp_path):
    world = tow.edited(tmp_path, "  barge:", "  pram:")
    done = seaway("replay", "rerun", session, "--world", world, "--tolerance", 1000, "--json",
                  status=1)
    barge = json.loads(done.stdout.splitlines()[-1])
    assert [barge[key] for key in ("name", "only", "distance", "rerun_id")] == [
        "barge", "recording", None, None]
    assert 'model "barge" is not in the file' in done.stderr
    assert re.findall(r"^refused: (\w+)", done.stderr, re.M) == ["spawn", "join", "unjoin"]


def test_release_1_0_is_judged_only_where_it_stores_poses(tmp_path):
    parts, new = sorted(tow.RELEASED.glob("run*.swr")), tmp_path / "new.swr"
    done = seaway("replay", "rerun", *parts, "--tolerance", 1000, "--record", new, "--json")
    assert "judged at 3 of them" in done.stderr and "1 body came and went" in done.stderr
    lines = map(json.loads, done.stdout.splitlines())
    then = positions(seaway_json("replay", "export", *parts, "--checkpoints"))
    now = positions(seaway_json("replay", "export", new, "--every", 1))
    assert {line["id"]: (line["distance"], line["tick"]) for line in lines} == furthest(then, now)
    assert "nothing to judge" in seaway("replay", "rerun", *parts, "--to", 9, status=3).stderr
    later = seaway("replay", "rerun", parts[1], "--world", tow.RELEASED / "world.yaml",
                   "--tolerance", 1000).stderr
    assert "starts at tick 300" in later and "0 of 0 commands refused" in later


def test_commands_give_the_ids_that_they_made(session):
    lines = seaway_json("replay", "export", session, "--commands")
    commands = {line["kind"]: line for line in lines}
    bodies = {line["name"]: line["id"] for line in seaway_json("replay", "export", session)}
    assert commands["spawn"]["id"] == bodies["barge"]
    assert commands["join"]["id"] == commands["unjoin"]["joint_id"]
    assert "id" not in commands["controls"]


def test_ids_are_derived_for_release_1_0():
    part = tow.RELEASED / "run.000001.swr"
    exported = lzma.decompress(part.with_suffix(".jsonl.xz").read_bytes())
    bodies = map(json.loads, exported.splitlines())
    spawn, *rest = seaway_json("replay", "export", part, "--commands", "--body", "spawned")
    assert {body["id"] for body in bodies if body["name"] == "spawned"} == {spawn["id"]}
    assert [line["kind"] for line in rest] == ["place", "model", "remove"]


def test_commands_are_filtered_by_source_and_body(session):
    export = ["replay", "export", session, "--commands"]
    every = seaway_json(*export)
    spawn = next(line for line in every if line["kind"] == "spawn")
    for body in "barge", spawn["id"]:
        assert [line["kind"] for line in seaway_json(*export, "--body", body)] == ["spawn", "join"]
    assert len({line["source"] for line in every}) > 1
    for source in {line["source"] for line in every}:
        assert seaway_json(*export, "--source", source) == [
            line for line in every if line["source"] == source]
    [row] = csv.DictReader(io.StringIO(seaway(*export, "--csv", "--to", spawn["tick"]).stdout))
    assert json.loads(row["details"])["id"] == spawn["id"]
    assert seaway(*export, "--csv", "--body", "buoy").stdout == "tick,source,kind,body,details\n"
    assert 'no body is named "bouy"' in seaway(*export, "--body", "bouy", status=2).stderr


@pytest.mark.parametrize("arguments, complaint", [
    (["export", "--body", "1"], "--body is for export --commands"),
    (["export", "--commands", "--from", 9999], "not tick 9999"),
    (["verify", "--tolerance", "1"], "--tolerance is not for verify"),
    (["rerun", "--tolerance", "-1"], "--tolerance"),
    (["rerun", "--world", "absent.yaml"], "absent.yaml"),
    (["rerun", "--to", 9999], "not tick 9999"),
])
def test_wrong_usage_is_named(arguments, complaint):
    assert complaint in seaway("replay", *arguments, tow.EXAMPLE / "tow.swr", status=2).stderr
