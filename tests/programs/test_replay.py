"""seaway replay."""

import csv
import io
import json
import os
import shutil
import struct
import subprocess

import pytest
import recording
from conftest import BUILD, PATIENCE, SOURCE, run, seaway, seaway_json
from operator_tools import ANY_PORT, CARGO, HARBOR, wait_ticks

FIXTURES = sorted((SOURCE / "tests/fixtures").glob("v*"))


@pytest.fixture
def simulated(world, tmp_path):
    """A recording of 1,300 ticks, and the lines that `simulate --every 100` printed."""
    path = tmp_path / "run.swr"
    return path, seaway_json("simulate", world(HARBOR), "--ticks", 1300, "--every", 100,
                             "--record", path)


def test_session_with_clients_verifies_until_a_command_is_altered(daemon, world, tmp_path):
    path = tmp_path / "run.swr"
    server = daemon(world(HARBOR + CARGO), "--http", ANY_PORT, "--record", path, "--full-detail")
    ctl = ["ctl", "--server", server.address]
    [spawn] = seaway_json(*ctl, "spawn", "crate", "--at", "-30,3,41", "--name", "pushed")
    [push] = seaway_json(*ctl, "push", spawn["id"], "--impulse", "1234,0,0")
    seaway(*ctl, "weather", "ocean", "storm", "--over", 1)
    wait_ticks(server, 70)
    assert server.stop() == 0
    [verdict] = seaway_json("replay", "verify", path)
    assert verdict["complete"] and verdict["divergence"] is None
    commands = seaway_json("replay", "export", path, "--commands")
    assert [each["kind"] for each in commands] == ["spawn", "impulse", "change_water"]
    assert (commands[1]["tick"], commands[1]["push"]["linear"]) == (push["tick"], [1234, 0, 0])

    chunks = recording.read(path)
    for chunk in chunks:
        if chunk.kind == recording.TICKS and chunk.first_tick <= push["tick"] <= chunk.last_tick:
            chunk.payload = chunk.payload.replace(struct.pack("<f", 1234), struct.pack("<f", 1334))
    altered = recording.write(tmp_path / "altered.swr", chunks)
    found = seaway_json("replay", "verify", altered, status=1)[0]["divergence"]
    assert (found["tick"], found["id"]) == (push["tick"], spawn["id"])
    assert found["field"] == "velocity[0]"
    assert found["values"][0] < found["values"][1]
    told = seaway("replay", "verify", altered, status=1)
    assert f"diverged at tick {push['tick']}" in told.stderr and '"pushed"' in told.stdout


def test_recording_holds_what_simulate_printed(simulated, world):
    path, lines = simulated
    assert lines == seaway_json("simulate", world(HARBOR), "--ticks", 1300, "--every", 100)
    assert seaway_json("replay", "export", path, "--every", 100) == lines[:-1]
    assert recording.hashes(recording.read(path))[1300] == lines[-1]["hash"]
    for job in "verify", "info":
        [report] = seaway_json("replay", job, path)
        assert [report[key] for key in ("first_tick", "last_tick", "hash", "complete")] == [
            0, 1300, lines[-1]["hash"], True]
    ranged = seaway_json("replay", "export", path, "--every", 100, "--from", 650, "--to", 850)
    assert [line["tick"] for line in ranged] == [700, 700, 800, 800, 850, 850]


def test_csv_keeps_names_and_numbers(simulated):
    path, lines = simulated
    rows = list(csv.DictReader(io.StringIO(seaway("replay", "export", path, "--csv").stdout)))
    assert [row["name"] for row in rows] == ["first", 'a "b", c']
    assert [float(rows[1][key]) for key in ("x", "y", "z")] == lines[-2]["position"]
    assert [float(rows[1][key]) for key in ("wx", "wy", "wz")] == lines[-2]["spin"]


def test_rotated_files_export_as_one(world, tmp_path):
    run("seawayd", world("tick_rate: 20" + HARBOR), "--listen", ANY_PORT, "--ticks", 25,
        "--record", tmp_path / "run.swr", "--rotate-seconds", 1)
    parts = [tmp_path / "run.000001.swr", tmp_path / "run.swr"]
    offline = seaway_json("simulate", tmp_path / "world.yaml", "--ticks", 25, "--every", 10)
    assert seaway_json("replay", "export", *parts, "--every", 10) == offline[:-1]


def test_diff_names_tick_body_and_field(simulated, world, tmp_path):
    path, _ = simulated
    other = tmp_path / "other.swr"
    seaway("simulate", world(HARBOR), "--ticks", 50, "--record", other)
    assert seaway_json("replay", "diff", path, other)[0]["last_tick"] == 50
    seaway("simulate", world(HARBOR.replace("[20, 1, 0]", "[20, 1, 0.5]")), "--ticks", 50,
           "--record", other, "--overwrite")
    found = seaway_json("replay", "diff", path, other, status=1)[0]["divergence"]
    assert [found[key] for key in ("tick", "name", "field", "values")] == [
        0, 'a "b", c', "position[2]", [0, 0.5]]


def test_torn_tail_verifies_with_a_warning(simulated):
    path, _ = simulated
    path.write_bytes(path.read_bytes()[:-10])
    done = seaway("replay", "verify", path, "--json")
    assert "torn tail" in done.stderr and not json.loads(done.stdout)["complete"]


def test_damage_is_named_by_offset_and_later_checkpoints_stay_readable(simulated):
    path, lines = simulated
    hit = next(c for c in recording.read(path) if c.kind == recording.TICKS and c.last_tick > 600)
    data = bytearray(path.read_bytes())
    data[hit.offset + 70] ^= 1
    path.write_bytes(data)
    for job in "verify", "info", "export":
        assert f"offset {hit.offset}" in seaway("replay", job, path, status=2).stderr
    seaway("replay", "verify", path, "--to", 600)
    assert seaway_json("replay", "verify", path, "--from", 1200)[0]["hash"] == lines[-1]["hash"]
    readable = seaway_json("replay", "export", path, "--every", 100, status=2)
    assert readable == [line for line in lines[:-1] if not 600 < line["tick"] < 1200]


def test_spoilt_file_never_crashes_a_tool(world, tmp_path):
    path, spoilt = tmp_path / "run.swr", tmp_path / "spoilt.swr"
    seaway("simulate", world(HARBOR), "--ticks", 5, "--record", path)
    data = path.read_bytes()
    for at in range(0, len(data), 1 if os.environ.get("SEAWAY_FULL_SIZE") else len(data) // 6):
        for variant in data[:at], data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1:]:
            spoilt.write_bytes(variant)
            for job in (["replay", "verify"], ["replay", "info"], ["replay", "export"],
                        ["replay", "diff", path], ["query", "--at", "0,0", "--recording"]):
                done = subprocess.run([BUILD / "seaway", *job, spoilt, "--json"], text=True,
                                      capture_output=True, timeout=PATIENCE)
                assert done.returncode in (0, 2) and done.stderr, (at, job, done.stderr)
                assert '"complete":true' not in done.stdout


def test_another_revision_is_not_judged_but_stays_useful(simulated, world):
    path, lines = simulated
    chunks = recording.read(path)
    chunks[0].payload = struct.pack("<I", 9999) + chunks[0].payload[4:]
    recording.write(path, chunks)
    assert "revision 9999" in seaway("replay", "verify", path, status=3).stderr
    assert seaway_json("replay", "info", path)[0]["revision"] == 9999
    stored = [line for line in lines[:-1] if line["tick"] in (0, 600, 1200, 1300)]
    assert seaway_json("replay", "export", path) == stored
    ask = ["query", "--tick", 77, "--at", "3,4"]
    assert seaway_json(*ask, "--recording", path) == seaway_json(*ask, "--world", world(HARBOR))
    run("seawayd", "--resume", path, "--listen", ANY_PORT, "--ticks", 2)
    assert seaway_json("replay", "verify", path)[0]["last_tick"] == 1302


@pytest.mark.parametrize("arguments, complaint", [
    ([], "verify, info, export or diff"),
    (["verfy", "a"], "verfy"),
    (["verify"], "give a recording"),
    (["diff", "a"], "two recordings"),
    (["info", "a", "--every", "2"], "--every is not for info"),
    (["verify", "a", "--from", "5", "--to", "4"], "--from is after --to"),
    (["verify", "absent.swr"], "absent.swr"),
])
def test_wrong_usage_is_named(arguments, complaint):
    assert complaint in seaway("replay", *arguments, status=2).stderr


@pytest.mark.parametrize("folder", FIXTURES, ids=lambda folder: folder.name)
def test_files_of_every_format_version_still_open(folder, tmp_path):
    """Nothing here depends on the bits of a step, but for the verdict on the same revision."""
    expected = json.loads((folder / "expected.json").read_text())
    path = shutil.copy(folder / "session.swr", tmp_path)
    [info] = seaway_json("replay", "info", path)
    assert expected["info"].items() <= info.items()
    for option in sorted(expected.keys() & {"commands", "checkpoints", "grants"}):
        exported = seaway_json("replay", "export", path, f"--{option}")
        assert len(exported) == len(expected[option])
        assert all(then.items() <= now.items() for then, now in zip(expected[option], exported))
    for source, file in ("recording", path), ("world", folder / "world.yaml"):
        [answer] = seaway_json("query", f"--{source}", file, *expected["query"])
        assert answer["height"] == pytest.approx(expected["heights"][source], abs=0.002)

    seaway("simulate", folder / "world.yaml", "--ticks", 1, "--record", tmp_path / "now.swr")
    [now] = seaway_json("replay", "info", tmp_path / "now.swr")
    seaway("replay", "verify", path, status=0 if now["revision"] == info["revision"] else 3)
    run("seawayd", "--resume", path, "--listen", ANY_PORT, "--ticks", 2)
    more = 3 if (folder / "rules.lua").exists() else 2  # a stop gives rules a last tick
    assert seaway_json("replay", "verify", path)[0]["last_tick"] == info["last_tick"] + more
