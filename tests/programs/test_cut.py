"""seaway replay cut."""

import json
import math

import pytest
import recording
import tow
from conftest import run, seaway, seaway_json
from operator_tools import ANY_PORT, HARBOR
from test_parts import viewed


@pytest.fixture
def session(tmp_path):
    return tow.of_this_build(tmp_path / "run.swr")


def cut(clip, *files, first, last):
    seaway("replay", "cut", *files, "--from", first, "--to", last, "--output", clip)
    return clip


def bodies(*files, first, last):
    return seaway_json("replay", "export", *files, "--every", 1, "--from", first, "--to", last)


@pytest.mark.parametrize("first, last", [(0, 40), (77, 333), (300, tow.LAST_TICK), (123, 123)])
def test_a_clip_stands_alone(session, tmp_path, first, last):
    clip = cut(tmp_path / "clip.swr", session, first=first, last=last)
    expected = bodies(session, first=first, last=last)
    commands = seaway_json("replay", "export", session, "--commands", "--to", last)
    water = ["query", "--tick", last, "--at", "3,4", "--recording"]
    assert seaway_json(*water, clip) == seaway_json(*water, session)
    seaway("replay", "diff", clip, session)
    session.unlink()
    [info], [verdict] = (seaway_json("replay", job, clip) for job in ("info", "verify"))
    assert (verdict["first_tick"], verdict["last_tick"], verdict["complete"]) == (first, last, True)
    assert (info["checkpoints"][0], info["checkpoints"][-1]) == (first, last)
    assert seaway_json("replay", "export", clip, "--every", 1) == expected
    assert seaway_json("replay", "export", clip, "--commands") == [
        line for line in commands if line["tick"] > first]
    assert viewed([clip], last) == (first, last, [last])
    seaway("replay", "rerun", clip, "--world", tow.EXAMPLE / "harbor.yaml", "--tolerance", 0)
    run("seawayd", "--resume", clip, "--listen", ANY_PORT, "--ticks", 1)
    assert seaway_json("replay", "verify", clip)[0]["last_tick"] == last + 1


@pytest.mark.parametrize("first", [1, 2])
def test_a_clip_keeps_the_track_of_bodies_that_start_it_at_rest(session, tmp_path, first):
    foreign = tow.of_another_revision(session)
    clip = cut(tmp_path / "clip.swr", foreign, first=first, last=60)
    kept, whole = (bodies(each, first=first, last=60) for each in (clip, foreign))
    assert [line["position"] for line in kept] == [line["position"] for line in whole]


def test_a_clip_of_another_revision_keeps_the_track_unchanged(session, tmp_path):
    foreign = tow.of_another_revision(session)
    clip = cut(tmp_path / "clip.swr", foreign, first=77, last=333)
    again = cut(tmp_path / "again.swr", clip, first=100, last=200)
    for path, first, last in (clip, 77, 333), (again, 100, 200):
        kept, whole = (bodies(each, first=first, last=last) for each in (path, foreign))
        for key in "tick", "id", "position", "rotation":
            assert [line[key] for line in kept] == [line[key] for line in whole]
        assert not any(line.get("reconstructed") for line in kept)
    assert "revision 9999" in seaway("replay", "verify", clip, status=3).stderr
    assert "exact one at tick 300" in seaway("replay", "rerun", clip, "--tolerance", 0.02).stderr
    told = seaway("replay", "rerun", again, "--tolerance", 0.25).stderr  # the tow holds
    assert "tick 100 is an estimate" in told
    run("seawayd", "--resume", clip, "--listen", ANY_PORT, "--ticks", 1)


def test_the_build_that_made_a_session_does_not_verify_from_an_estimate(session, tmp_path):
    clip = cut(tmp_path / "clip.swr", tow.of_another_revision(session), first=77, last=333)
    recording.write(clip, [recording.read(session)[0], *recording.read(clip)[1:]])
    done = seaway("replay", "verify", clip, "--json", status=3)
    assert "tick 77 is an estimate" in done.stderr
    assert [json.loads(done.stdout)[key] for key in ("first_tick", "last_tick")] == [300, 333]


def test_a_clip_of_release_1_0_keeps_what_was_stored_and_marks_the_rest(tmp_path):
    parts = sorted(tow.RELEASED.glob("run*.swr"))
    clip = cut(tmp_path / "clip.swr", *parts, first=280, last=320)
    kept, whole = bodies(clip, first=280, last=320), bodies(*parts, first=280, last=320)
    assert {line["tick"] for line in kept if not line.get("reconstructed")} == {300}
    for ours, theirs in zip(kept, whole, strict=True):
        reach = 0 if ours["tick"] in (280, 300, 320) else 0.25
        assert math.dist(ours["position"], theirs["position"]) <= reach
    stored = seaway_json("replay", "export", clip, "--checkpoints")
    assert {line["tick"] for line in stored if not line.get("reconstructed")} == {300}
    assert "nothing to judge" in seaway("replay", "rerun", clip, status=3).stderr

    detail = tow.RELEASED / "detail.swr"
    clip = cut(tmp_path / "detail.swr", detail, first=7, last=33)
    assert [(line["position"], line.get("reconstructed")) for line in bodies(clip, first=7, last=33)
            ] == [(line["position"], None) for line in bodies(detail, first=7, last=33)]


def test_a_clip_has_no_rights(daemon, world, tmp_path):
    path, clip = tmp_path / "run.swr", tmp_path / "clip.swr"
    server = daemon(world(HARBOR), "--record", path)
    seaway("ctl", "--server", server.address, "grant", 7, "first")
    assert server.stop() == 0
    seaway("replay", "cut", path, "--output", clip)
    for option in "--joins", "--grants":
        assert seaway_json("replay", "export", path, option)
        assert not seaway_json("replay", "export", clip, option)
    assert recording.RIGHTS in recording.section_kinds(recording.read(path))
    assert recording.RIGHTS not in recording.section_kinds(recording.read(clip))


def test_a_failed_cut_leaves_no_file_and_loses_none(session, tmp_path):
    before, clip = session.read_bytes(), tmp_path / "clip.swr"
    for arguments, complaint in [
        (["--output", session], f"{session}: already exists"),
        (["--to", 9999, "--output", clip], "not tick 9999"),
        (["--from", 9999, "--output", clip], "not tick 9999"),
        (["--output", tmp_path / "absent/clip.swr"], "absent/clip.swr"),
        ([], "--output"),
    ]:
        assert complaint in seaway("replay", "cut", session, *arguments, status=2).stderr
    assert session.read_bytes() == before

    hit = next(chunk for chunk in recording.read(session) if chunk.kind == recording.TICKS)
    session.write_bytes(before[:hit.offset + 70] + b"spoilt" + before[hit.offset + 76:])
    told = seaway("replay", "cut", session, "--output", clip, status=2).stderr
    assert f"lost to the damage at offset {hit.offset}" in told
    assert list(tmp_path.iterdir()) == [session]
    seaway("replay", "verify", cut(clip, session, first=310, last=320))
