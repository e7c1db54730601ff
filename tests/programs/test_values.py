"""A game's values through the daemon, its recordings and the tools."""

import csv
import io
import json
import signal
import struct
import urllib.request

import pytest

import recording
from conftest import seaway, seaway_json

HARBOR = """
water: [{name: sea, kind: ocean}]
models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}
values: {round: 1}
bodies:
  - {name: boat, model: crate, values: {health: 100, plan: {value: north, audience: server}}}
  - {name: buoy, model: crate, at: [9, 0, 0]}
"""
TAUNT = '=HYPERLINK("x"),\n<b>é</b>'


def values_in(lines):
    holders = [line for line in lines if "values" in line]
    return {line.get("name") or line["holder"]: line["values"] for line in holders}


def cells(*arguments):
    return list(csv.DictReader(io.StringIO(seaway(*arguments, "--csv").stdout)))


def test_a_world_file_gives_values_and_is_told_of_its_mistakes(world):
    assert values_in(seaway_json("simulate", world(HARBOR), "--ticks", 1)) == {
        "boat": {"health": 100, "plan": "north"}, "world": {"round": 1}}
    for text, complaint in [("[1]", "values.x: expected a number, true, false or text"),
                            ("{value: 1, audience: team}", "the world has no team"),
                            ("{audience: all}", "values.x.value"),
                            ('"a\\eb"', "control character")]:
        assert complaint in seaway("check", world(f"values: {{x: {text}}}"), status=2).stderr


def test_a_session_is_killed_resumed_and_read_with_its_values(daemon, world, tmp_path):
    path = tmp_path / "run.swr"
    server = daemon(world(HARBOR), "--record", path)

    def ctl(*words, **options):
        return seaway_json("ctl", *words, "--server", server.address, **options)

    hit = ctl("set", "boat", "health=-2.5")[0]["tick"]
    ctl("set", "player:7", f"taunt={TAUNT}")
    ctl("set", "player:7", "pin=1234", "--text", "--audience", "owner")
    ctl("set", "buoy", "lit=true")
    ctl("unset", "buoy", "--all")
    last = ctl("set", "world", "round=2", "--durable")[0]["tick"]
    assert "control character" in seaway("ctl", "set", "world", "x=\x1b[2J", "--server",
                                         server.address, status=4).stderr
    server.stop(signal.SIGKILL)

    server = daemon("--resume", path)
    whole = {"boat": {"health": -2.5, "plan": "north"}, "world": {"round": 2},
             "player": {"pin": "1234", "taunt": TAUNT}}
    assert ctl("inspect", "boat")[0]["values"] == whole["boat"]
    assert "values" not in ctl("inspect", "buoy")[0]
    assert [row["name"] for row in ctl("values")] == ["round", "health", "plan", "pin", "taunt"]
    assert [(row["value"], row["since"]) for row in ctl("values", "boat")] == [
        (-2.5, hit), ("north", 0)]
    assert len(seaway("ctl", "values", "--server", server.address).stdout.splitlines()) == 6
    assert values_in(seaway_json("watch", "--ticks", 0, "--server", server.address)) == {
        "boat": {"health": -2.5}, "world": {"round": 2}, "player": {"taunt": TAUNT}}
    assert server.stop() == 0
    seaway("replay", "verify", path)

    # As another revision would see it: from the track, with no simulation.
    chunks = recording.read(path)
    head = chunks[0].payload
    at = head.index(struct.pack("<I", seaway_json("replay", "info", path)[0]["revision"]))
    chunks[0].payload = head[:at] + struct.pack("<I", 99) + head[at + 4:]
    foreign = recording.write(tmp_path / "foreign.swr", chunks)
    assert seaway_json("replay", "info", foreign)[0]["revision"] == 99
    for each in (path, foreign):
        def at_tick(tick, source=each):
            return values_in(seaway_json("replay", "export", source, "--from", tick, "--to", tick))
        assert [at_tick(tick)["boat"]["health"] for tick in (hit - 1, hit)] == [100, -2.5]
        assert at_tick(last) == whole
        clip = tmp_path / f"clip-{each.name}"
        seaway("replay", "cut", each, "--output", clip, "--from", hit + 1, "--to", last)
        assert at_tick(last, clip) == whole

    server = daemon("--resume", foreign)
    assert ctl("inspect", "boat")[0]["values"] == whole["boat"]
    server = daemon("--resume", path, "--from-tick", hit, "--record", tmp_path / "branch.swr")
    assert [row["value"] for row in ctl("values")] == [1, -2.5, "north"]

    boat, buoy = cells("replay", "export", path)
    assert (json.loads(boat["values"]), buoy["values"]) == (whole["boat"], "")
    assert [row["value"] for row in cells("replay", "export", path, "--values")] == [
        "2", "-2.5", "north", "1234", "'" + TAUNT]
    (command,) = seaway_json("replay", "export", path, "--commands", "--body", "boat")
    assert command["set_value"] == {"holder": "body", "body": int(boat["id"]), "name": "health",
                                    "audience": "same", "value": -2.5}

    # In the edited world the boat has another ID, and player 7 is still player 7.
    edited = world(HARBOR.replace("bodies:", "bodies:\n  - {model: crate, at: [0, 0, 50]}"))
    seaway("replay", "rerun", path, "--world", edited, "--record", tmp_path / "rerun.swr")
    assert values_in(seaway_json("replay", "export", tmp_path / "rerun.swr")) == whole


@pytest.mark.parametrize("role", ["player", "admin"])
def test_the_inspector_keeps_narrow_audiences_for_admins(daemon, world, tmp_path, role):
    key = tmp_path / "key"
    seaway("token", "--new-key", key)
    path = world(HARBOR)
    boat = seaway_json("simulate", path, "--ticks", 0)[0]["id"]
    server = daemon(path, "--http", "127.0.0.1:0", "--key-file", key)
    token = seaway("token", "--key-file", key, "--role", role).stdout.strip()
    request = urllib.request.Request(f"http://{server.http}/inspector/frame?selected={boat}",
                                     headers={"Authorization": f"Bearer {token}"})
    with urllib.request.urlopen(request) as response:
        frame = response.read()
    assert b"health" in frame and (b"north" in frame) == (role == "admin")
