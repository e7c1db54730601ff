"""Every tool takes the parts of a session as one recording."""

import dataclasses
import json
import shutil
import struct
import subprocess

import pytest
import recording
import tow
from conftest import BUILD, run, seaway, seaway_json
from operator_tools import ANY_PORT, HARBOR
from test_inspector import head as inspected

WORLD = "tick_rate: 20" + HARBOR  # with a checkpoint every 200 ticks
TOOLS = [["replay", "export"], ["replay", "export", "--commands"], ["view", "--http", ANY_PORT],
         ["replay", "rerun"], ["query", "--at", "0,0", "--recording"]]


def with_head(chunk, part=None, revision=None, named=True):
    """The head of another part or revision, or one with no session ID, as release 1.0 wrote."""
    old_revision, rate, old_part = struct.unpack_from("<III", chunk.payload)
    rest = chunk.payload[12:] if named else chunk.payload[12:recording.session_offset(chunk)]
    return dataclasses.replace(
        chunk, payload=struct.pack("<III", revision or old_revision, rate, part or old_part) + rest)


def split(path, spans, named=True):
    """Writes the spans of a recording, each from a checkpoint to another, as its parts."""
    head, items, *rest = recording.read(path)
    parts = []
    for number, (first, last) in enumerate(spans, 1):
        held = [chunk for chunk in rest if chunk.kind in (recording.TICKS, recording.CHECKPOINT)
                and first + (chunk.kind == recording.TICKS) <= chunk.first_tick <= last]
        end = dataclasses.replace(rest[-1], payload=bytes([number < len(spans)]))
        parts.append(recording.write(path.with_suffix(f".{number:06}.swr"),
                                     [with_head(head, number, named=named), items, *held, end]))
    return parts


@pytest.fixture
def record(world, tmp_path):
    def make(name="run", text=WORLD):
        path = tmp_path / f"{name}.swr"
        seaway("simulate", world(text), "--ticks", 500, "--record", path)
        return path

    return make


THIRDS = [(0, 200), (200, 400), (400, 500)]


@pytest.mark.parametrize("named", [True, False], ids=["with IDs", "without"])
@pytest.mark.parametrize("spans", [THIRDS, [(0, 400), (200, 400), (200, 500)]],
                         ids=["rotated", "overlapping"])
def test_parts_in_any_order_answer_as_the_whole_does(record, spans, named):
    whole = record()
    first, second, third = split(whole, spans, named)
    parts = [third, first, second]
    for job in (["replay", "export", "--every", 50], ["replay", "export", "--checkpoints"],
                ["query", "--at", "3,4", "--tick", 77, "--recording"],
                ["raycast", "--from", "20,9,0", "--to", "20,-9,0", "--tick", 200, "--recording"]):
        assert seaway_json(*job, *parts) == seaway_json(*job, whole)
    for job, keys in ("verify", ["divergence"]), ("info", ["checkpoints", "session"][:1 + named]):
        [joined], [single] = seaway_json("replay", job, *parts), seaway_json("replay", job, whole)
        for key in ["first_tick", "last_tick", "hash", "complete", *keys]:
            assert joined[key] == single[key]
    assert [part["file"] for part in joined["parts"]] == [str(first), str(second), str(third)]
    [same] = seaway_json("replay", "diff", *parts, record("again"))
    assert (same["first_tick"], same["last_tick"]) == (0, 500)


@pytest.mark.parametrize("named", [True, False], ids=["with IDs", "without"])
def test_a_gap_is_an_error_that_names_both_files(record, named):
    first, _, third = split(record(), THIRDS, named)
    for job in *TOOLS, ["replay", "verify"], ["replay", "info"]:
        done = seaway(*job, third, first, status=2)
        assert f"{first} and {third} have a gap" in done.stderr and not done.stdout
        assert "tick 200" in done.stderr and "tick 400" in done.stderr


@pytest.mark.parametrize("named, text, cause", [
    (True, WORLD, "session IDs differ"),
    (False, WORLD.replace("density: 0.5", "density: 0.6"), "worlds differ"),
    (False, WORLD.replace("[20, 1, 0]", "[21, 1, 0]"), "differ at tick 200"),
], ids=["ID", "content", "bodies"])
def test_a_part_of_another_session_is_never_spliced(record, named, text, cause):
    ours = split(record(), THIRDS, named)[0]
    theirs = split(record("other", text), THIRDS, named)[1]
    for job in TOOLS:
        done = seaway(*job, ours, theirs, status=2)
        assert f"{ours} and {theirs} are not parts of one session" in done.stderr
        assert cause in done.stderr and not done.stdout


@pytest.mark.parametrize("named", [True, False], ids=["with IDs", "without"])
def test_verify_and_info_take_unrelated_sessions_in_turn(record, named, tmp_path):
    ours = split(record(), THIRDS, named)
    theirs = split(record("other", WORLD.replace("[20, 1, 0]", "[21, 1, 0]")), THIRDS, named)[:2]
    files = [theirs[1], ours[0], tmp_path / "absent.swr", theirs[0], ours[2], ours[1]]
    for job in "verify", "info":
        reports = seaway_json("replay", job, *files, status=2)
        assert [(each["file"], each["first_tick"], each["last_tick"]) for each in reports] == [
            (str(theirs[1]), 0, 400), (str(ours[2]), 0, 500)]


def test_parts_of_another_revision_are_passed_over_and_named(record):
    first, *later = split(record(), THIRDS)
    head, *rest = recording.read(first)
    recording.write(first, [with_head(head, revision=9999), *rest])
    done = seaway("replay", "verify", first, *later, "--json", status=3)
    assert f"{first}: made by simulation revision 9999" in done.stderr
    assert [json.loads(done.stdout)[key] for key in ("first_tick", "last_tick")] == [200, 500]
    seaway("replay", "verify", first, *later, "--from", 200)


def test_damage_is_named_in_the_part_that_has_it(record):
    parts = split(record(), [(0, 400), (400, 500)])
    hit = next(chunk for chunk in recording.read(parts[0]) if chunk.kind == recording.TICKS)
    data = bytearray(parts[0].read_bytes())
    data[hit.offset + 70] ^= 1
    parts[0].write_bytes(data)
    assert f"{parts[0]}: damaged in 1 place" in seaway("replay", "verify", *parts, status=2).stderr
    assert seaway_json("replay", "verify", *parts, "--from", 200)[0]["last_tick"] == 500


def test_a_resume_keeps_the_session_and_a_branch_starts_another(record, tmp_path):
    path, branch = record(), tmp_path / "branch.swr"
    head, *rest = recording.read(path)
    recording.write(path, [with_head(head, revision=9999), *rest])
    run("seawayd", "--resume", path, "--listen", ANY_PORT, "--ticks", 1)
    run("seawayd", "--resume", path, "--record", branch, "--listen", ANY_PORT, "--ticks", 1)
    ours, branched = seaway_json("replay", "info", *tmp_path.glob("run*.swr"), branch)
    assert [part["part"] for part in ours["parts"]] == [1, 2]
    assert (ours["first_tick"], ours["last_tick"]) == (0, 501)
    assert ours["session"] == "%016x" % struct.unpack_from("<Q", head.payload,
                                                           recording.session_offset(head))
    assert branched["session"] not in (None, ours["session"])


def test_a_session_of_release_1_0_goes_on_in_parts_of_this_build(tmp_path):
    for part in tow.RELEASED.glob("run*.swr"):
        shutil.copy(part, tmp_path)
    run("seawayd", "--resume", tmp_path / "run.swr", "--listen", ANY_PORT, "--ticks", 3)
    parts = sorted(tmp_path.glob("run*.swr"), reverse=True)
    [info] = seaway_json("replay", "info", *parts)
    assert [(part["format"], part["last_tick"]) for part in info["parts"]] == [
        (1, 300), (1, 365), (2, 368)]
    assert seaway_json("replay", "verify", *parts, status=3)[0]["first_tick"] == 365
    lines = seaway_json("replay", "export", *parts, "--every", 1, "--from", 363)
    assert {(line["tick"], "reconstructed" in line) for line in lines} == {
        (tick, tick < 365) for tick in range(363, 369)}
    clip = tmp_path / "clip.swr"
    seaway("replay", "cut", *parts, "--from", 300, "--output", clip)
    kept = seaway_json("replay", "export", clip, "--every", 1, "--from", 363)
    for ours, theirs in zip(kept, lines, strict=True):
        assert ours["position"] == pytest.approx(theirs["position"], abs=0.01)
    assert "judged at 5 of them" in seaway("replay", "rerun", clip, "--tolerance", 1000).stderr


def viewed(files, *ticks):
    """The first and last ticks that `seaway view` offers, and those of the frames asked for."""
    command = [BUILD / "seaway", "view", "--http", ANY_PORT, *files]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as view:
        try:
            address = view.stdout.readline().split()[-1]
            info = inspected(address, "/inspector/world")
            frames = [inspected(address, f"/inspector/frame?tick={tick}") for tick in ticks]
        finally:
            view.terminate()
    return info["firstTick"], info["lastTick"], [frame["tick"] for frame in frames]


def test_view_spans_the_parts(record):
    assert viewed(split(record(), THIRDS), 450, 30) == (0, 500, [450, 30])
