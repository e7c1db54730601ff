"""The motion of recordings that another build made, and seaway replay upgrade."""

import contextlib
import csv
import io
import json
import lzma
import math
import shutil
import struct
import subprocess

import pytest
import recording
from conftest import BUILD, PATIENCE, SOURCE, run, seaway, seaway_json
from operator_tools import ANY_PORT
from test_inspector import get

RELEASE = SOURCE / "tests/fixtures/1.0.0"
WORLD = RELEASE / "world.yaml"
FIRST, SECOND, DETAIL = (RELEASE / f"{name}.swr" for name in ("run.000001", "run", "detail"))
ROUNDING = 0.0001  # of the exports that are kept


def released_export(path):
    text = lzma.decompress(path.with_suffix(".jsonl.xz").read_bytes())
    return [json.loads(line) for line in text.splitlines()]


def as_text(lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


def misses(lines, truth):
    """How far each line's body is from the truth, or its point 0.5 m off is turned, in metres."""
    assert [(a["tick"], a["id"], a["name"]) for a in lines] == [
        (b["tick"], b["id"], b["name"]) for b in truth]
    return [max(math.dist(a["position"], b["position"]),
                min(math.dist(a["rotation"], [sign * x for x in b["rotation"]])
                    for sign in (1, -1)))
            for a, b in zip(lines, truth)]


def upgraded(old, tmp_path, lines):
    new = tmp_path / old.name
    seaway("replay", "upgrade", old, new, "--poses", "-", stdin=as_text(lines))
    return new


def with_head(path, edit):
    chunks = recording.read(path)
    chunks[0].payload = edit(chunks[0].payload)
    return recording.write(path, chunks)


def another_revision(head):
    return struct.pack("<I", 9999) + head[4:]


def another_bullet(head):
    return head.replace(b"Bullet", b"Pellet")


def ray_at(line):
    x, _, z = line["position"]
    return ["raycast", "--tick", line["tick"], "--from", f"{x},20,{z}", "--to", f"{x},-20,{z}"]


@contextlib.contextmanager
def viewing(*paths):
    """Gives a function from a tick to the frame's JSON and its bodies' positions, by ID."""
    def frame(tick):
        status, body = get(address, f"/inspector/frame?tick={tick}&layers=255&selected=131072")
        assert status == 200, body
        at = 4 + struct.unpack_from("<I", body)[0]
        bodies = [struct.unpack_from("<QQ3d", body, at + 4 + 56 * i)
                  for i in range(struct.unpack_from("<I", body, at)[0])]
        return json.loads(body[4:at]), {each[0]: each[2:] for each in bodies}

    with subprocess.Popen([BUILD / "seaway", "view", *paths, "--http", ANY_PORT], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as view:
        try:
            address = view.stdout.readline().split()[-1]
            yield frame
        finally:
            view.terminate()
        assert view.wait(PATIENCE) == 0


@pytest.fixture
def simulated(tmp_path):
    """A new recording, and the bodies and events that `simulate` printed."""
    path = tmp_path / "new.swr"
    return path, seaway_json("simulate", WORLD, "--ticks", 320, "--every", 7, "--events",
                             "--record", path)[:-1]


def test_events_are_exported_as_simulate_prints_them(simulated):
    path, lines = simulated
    assert seaway_json("replay", "export", path, "--every", 7, "--events") == lines
    table = seaway("simulate", WORLD, "--ticks", 320, "--events").stdout.splitlines()[:-1]
    assert seaway("replay", "export", path, "--events").stdout.splitlines() == table
    rows = list(csv.DictReader(io.StringIO(
        seaway("replay", "export", path, "--events", "--csv").stdout)))
    events = [line for line in lines if "event" in line]
    assert [(int(row["tick"]), row["event"], float(row["x"])) for row in rows] == [
        (line["tick"], line["event"], line["position"][0]) for line in events]
    assert "contact" in {row["event"] for row in rows}


def test_csv_with_no_rows_has_its_heading(simulated):
    path, _ = simulated
    done = seaway("replay", "export", path, "--checkpoints", "--from", 5, "--to", 6, "--csv")
    assert done.stdout == "tick,id,name,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,submerged\n"


def rounded(value):
    """What a value may become in a track."""
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return [rounded(each) for each in value]
    return pytest.approx(value, abs=0.00025) if isinstance(value, float) else value


@pytest.mark.parametrize("edit", [another_revision, another_bullet])
def test_another_build_shows_the_track(simulated, edit):
    path, lines = simulated
    shown = seaway_json("replay", "export", with_head(path, edit), "--every", 7, "--events")
    assert [a for a in shown if "event" in a] == [rounded(b) for b in lines if "event" in b]
    bodies, truth = ([line for line in each if "id" in line] for each in (shown, lines))
    assert 0 < max(misses(bodies, truth)) < 0.01
    assert not any("reconstructed" in line for line in shown)
    assert max(abs(a["submerged"] - b["submerged"]) for a, b in zip(bodies, truth)) < 0.3
    ranged = seaway_json("replay", "export", path, "--from", 100, "--to", 196)
    assert ranged == [line for line in bodies if line["tick"] == 196]
    [hit] = seaway_json(*ray_at(ranged[0]), "--recording", path)
    assert hit["id"] == ranged[0]["id"] and "reconstructed" not in hit


def test_the_track_of_the_format_fixture_still_shows_its_motion(tmp_path):
    folder, path = SOURCE / "tests/fixtures/v2", tmp_path / "session.swr"
    shutil.copy(folder / "session.swr", path)
    lines = seaway_json("replay", "export", with_head(path, another_revision), "--every", 37)
    truth = json.loads((folder / "expected.json").read_text())["motion"]
    bodies = [[line for line in each if "id" in line] for each in (lines, truth)]
    assert 0 < max(misses(*bodies)) < 0.01


def test_another_revision_resumes_the_format_fixture_whole(tmp_path):
    folder, path = SOURCE / "tests/fixtures/v2", tmp_path / "session.swr"
    expected = json.loads((folder / "expected.json").read_text())
    last = expected["info"]["last_tick"]
    shutil.copy(folder / "session.swr", path)
    with_head(path, another_revision)
    run("seawayd", "--resume", path, "--listen", ANY_PORT, "--ticks", 2)
    for kind, options in ("checkpoints", ["--checkpoints"]), ("values", ["--values", "--every", 1]):
        then = [line for line in expected[kind] if line["tick"] == last]
        now = [line for line in seaway_json("replay", "export", path, *options)
               if line["tick"] == last]
        assert len(now) == len(then) > 5
        assert all(old.items() <= new.items() for old, new in zip(then, now))


def test_stored_motion_wins_where_the_hashes_differ(simulated):
    path, lines = simulated
    chunks = recording.read(path)
    first = next(chunk for chunk in chunks if chunk.kind == recording.TICKS)
    first.payload = bytes(8) + first.payload[8:]
    done = seaway("replay", "export", recording.write(path, chunks), "--every", 7, "--json")
    assert "differs from it at tick 1;" in done.stderr
    shown = [json.loads(line) for line in done.stdout.splitlines()]
    truth = [line for line in lines if "id" in line]
    assert 0 < max(misses(shown, truth)) < 0.01
    assert [a for a in shown if a["tick"] >= 300] == [b for b in truth if b["tick"] >= 300]


def test_released_parts_give_their_states_and_mark_the_rest():
    truth = released_export(FIRST) + [a for a in released_export(SECOND) if a["tick"] > 300]
    lines = seaway_json("replay", "export", FIRST, SECOND, "--every", 1)
    far = misses(lines, truth)
    held = [miss for miss, line in zip(far, lines) if not line.get("reconstructed")]
    assert {line["tick"] for line in lines if not line.get("reconstructed")} == {0, 300, 365}
    assert max(held) < 2 * ROUNDING and max(far) > 0.5
    beside = [miss for miss, line in zip(far, lines) if line["tick"] in (1, 299, 301, 364)]
    assert max(beside) < 0.1, "it is bent to meet each state"

    ranged = ["replay", "export", FIRST, "--from", 100, "--to", 200]
    assert seaway_json(*ranged) == [line for line in lines if line["tick"] == 200]
    assert seaway(*ranged).stdout.count("(reconstructed)") == 6
    rows = csv.DictReader(io.StringIO(seaway("replay", "export", FIRST, "--every", 150,
                                             "--csv").stdout))
    assert {(row["tick"], row["reconstructed"]) for row in rows} == {
        ("0", "false"), ("150", "true"), ("300", "false")}
    events = [line for line in seaway_json(*ranged, "--events") if "event" in line]
    assert events and all(line["reconstructed"] for line in events)


def test_released_full_detail_is_exact():
    lines = seaway_json("replay", "export", DETAIL, "--every", 1)
    assert max(misses(lines, released_export(DETAIL))) < 2 * ROUNDING
    assert not any("reconstructed" in line for line in lines)


def test_released_files_answer_rays_and_are_viewed():
    exact = released_export(DETAIL)[6 * 33]
    [hit] = seaway_json(*ray_at(exact), "--fraction", 1000, "--recording", DETAIL)
    assert hit["id"] == exact["id"] and "reconstructed" not in hit
    guessed = seaway_json("replay", "export", FIRST, "--from", 200, "--to", 200)[0]
    [hit] = seaway_json(*ray_at(guessed), "--recording", FIRST)
    assert hit["id"] == guessed["id"] and hit["reconstructed"]
    ask = ["query", "--tick", 20, "--at", "3,4"]
    assert seaway_json(*ask, "--recording", FIRST)[0]["height"] == seaway_json(
        *ask, "--world", WORLD)[0]["height"]

    with viewing(FIRST, SECOND) as frame:
        last = released_export(SECOND)[-1]
        head, positions = frame(365)
        assert head["warning"] is None
        assert math.dist(positions[last["id"]], last["position"]) < ROUNDING
        head, positions = frame(200)
        assert "reconstructed" in head["warning"] and head["details"]["131072"]["joints"] == 1
        assert list(positions[guessed["id"]]) == guessed["position"]


@pytest.mark.parametrize("with_poses", [False, True])
def test_released_session_resumes_and_keeps_its_earlier_motion(tmp_path, with_poses):
    truth = released_export(SECOND)
    path = upgraded(SECOND, tmp_path, truth) if with_poses else shutil.copy(SECOND, tmp_path)
    run("seawayd", "--resume", path, "--listen", ANY_PORT, "--ticks", 2)
    assert seaway_json("replay", "verify", path)[0]["last_tick"] == 367
    lines = seaway_json("replay", "export", *sorted(tmp_path.glob("*.swr")), "--every", 1)
    assert lines[-1]["tick"] == 367
    assert any("reconstructed" in line for line in lines) != with_poses
    if with_poses:
        assert max(misses(lines[:len(truth)], truth)) < 0.01


@pytest.mark.parametrize("old", [FIRST, SECOND, DETAIL], ids=lambda path: path.name)
def test_upgrade_keeps_all_and_takes_the_released_poses(old, tmp_path):
    truth = released_export(old)
    new = upgraded(old, tmp_path, truth)
    lines = seaway_json("replay", "export", new, "--every", 1)
    assert max(misses(lines, truth)) < (2 * ROUNDING if old == DETAIL else 0.01)
    assert not any("reconstructed" in line for line in lines)
    for what in "--commands", "--checkpoints":
        kept = seaway_json("replay", "export", new, what)
        assert kept == seaway_json("replay", "export", old, what)
    [before], [after] = (seaway_json("replay", "info", path) for path in (old, new))
    assert after["format"] == 2
    differing = {key for key in before if before[key] != after[key]}
    assert differing == {"file", "format", "bytes", "parts"}


def test_upgraded_parts_are_one_session_with_their_true_motion(tmp_path):
    parts = [upgraded(old, tmp_path, released_export(old)) for old in (FIRST, SECOND)]
    truth = next(line for line in released_export(FIRST) if line["tick"] == 200)
    with viewing(*parts) as frame:
        head, positions = frame(200)
        assert head["warning"] is None
        assert math.dist(positions[truth["id"]], truth["position"]) < 0.01
    assert seaway_json(*ray_at(truth), "--recording", parts[0])[0]["id"] == truth["id"]
    events = [a for a in seaway_json("replay", "export", *parts, "--events") if "event" in a]
    assert events and all(line["reconstructed"] for line in events)


def test_upgrade_takes_ten_poses_a_second(tmp_path):
    truth = released_export(FIRST)
    new = upgraded(FIRST, tmp_path, [line for line in truth if line["tick"] % 3 == 0])
    far = sorted(misses(seaway_json("replay", "export", new, "--every", 1), truth))
    assert far[len(far) * 95 // 100] < 0.01


def test_upgrade_without_poses_leaves_them_marked(tmp_path):
    new = tmp_path / "new.swr"
    assert "stay reconstructed" in seaway("replay", "upgrade", FIRST, new).stderr
    assert seaway_json("replay", "info", new)[0]["format"] == 2
    lines = seaway_json("replay", "export", new, "--every", 50)
    assert lines == seaway_json("replay", "export", FIRST, "--every", 50)
    assert lines[-7]["reconstructed"]
    assert "exists already" in seaway("replay", "upgrade", FIRST, new, status=2).stderr


def changed(lines, index, **fields):
    return [*lines[:index], {**lines[index], **fields}, *lines[index + 1:]]


@pytest.mark.parametrize("spoil, complaint", [
    (lambda lines: [], "no lines for ticks 301 to 365"),
    (lambda lines: lines[:60], "no lines for ticks 310 to 365"),
    (lambda lines: [a for a in lines if a["tick"] % 10 == 0], "no lines for ticks 301 to 309"),
    (lambda lines: lines[:13] + lines[14:], "body 131073 has no line at tick 302"),
    (lambda lines: lines[:7] + lines[6:], "poses.jsonl:8: body 131072 has a second line"),
    (lambda lines: lines[:18] + lines, "poses.jsonl:19: tick 300 follows tick 302"),
    (lambda lines: released_export(FIRST), "poses.jsonl:1: tick 0 is not in"),
    (lambda lines: lines + changed(lines[:1], 0, tick=366), "tick 366 is not in"),
    (lambda lines: changed(lines, 0, position=[0, 0, 0]), "export of another recording"),
    (lambda lines: changed(lines, 8, name="other"), 'no body 131074 named "other" at tick 301'),
    (lambda lines: changed(lines, 8, id=131080), "no body 131080"),
    (lambda lines: changed(lines, 8, rotation=[0, 0, 0, 0]), "poses.jsonl:9: rotation"),
    (lambda lines: changed(lines, 8, spin=None), "poses.jsonl:9: not a body's line"),
    (lambda lines: changed(lines, 8, reconstructed=True), "export with the release that made"),
])
def test_upgrade_names_poses_that_do_not_fit_and_leaves_no_file(tmp_path, spoil, complaint):
    poses = tmp_path / "poses.jsonl"
    poses.write_text(as_text(spoil(released_export(SECOND))))
    done = seaway("replay", "upgrade", SECOND, tmp_path / "new.swr", "--poses", poses, status=2)
    assert complaint in done.stderr
    assert list(tmp_path.iterdir()) == [poses]


def test_upgrade_keeps_a_track_that_is_there(simulated, tmp_path):
    path, lines = simulated
    new = tmp_path / "again.swr"
    done = seaway("replay", "upgrade", path, new, "--poses", "-", stdin=as_text(lines), status=2)
    assert "has a track already" in done.stderr
    seaway("replay", "upgrade", path, new)
    assert new.read_bytes() == path.read_bytes()
