"""A player's sight, through the tools and the inspector."""

import struct
import time

from conftest import seaway, seaway_json
from test_inspector import get, head

WORLD = """
water: [{name: sea, kind: ocean}]
models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}
bodies:
  - {name: far, model: crate, at: [3000, 0, 0]}
  - {name: sub, model: crate, at: [10, 2, 0]}
  - {name: cargo, model: crate, at: [10.2, 3.2, 0]}
  - {name: buoy, model: crate, at: [-20, 0, 0]}
"""
FAR, SUB = 131072, 131073


def serve(daemon, world, tmp_path, *more):
    key = tmp_path / "server.key"
    seaway("token", "--new-key", key)
    server = daemon(world(WORLD), "--http", "127.0.0.1:0", "--key-file", key, *more)

    def token(*flags):
        return seaway("token", "--key-file", key, *flags).stdout.strip()

    admin = token("--role", "admin", "--reusable")

    def ctl(*words, by=admin, **options):
        return seaway("ctl", *words, "--server", server.address, "--token", by, **options)

    return server, token, ctl


def names(server, token, more=""):
    return sorted(body["name"] for body in head(server.http, "/inspector/frame?" + more, token)["named"])


def test_the_inspector_shows_a_player_only_its_sight(daemon, world, tmp_path):
    server, token, ctl = serve(daemon, world, tmp_path)
    player, observer = token("--player", 42, "--reusable"), token("--role", "observer")
    assert names(server, observer) == ["buoy", "cargo", "far", "sub"]
    assert names(server, player, "x=3000") == ["buoy", "cargo", "sub"]
    assert head(server.http, "/inspector/world", player)["start"][0] < 100
    assert head(server.http, f"/inspector/frame?selected={FAR}", player)["selected"] is None

    ctl("join", "rope", "sub", "buoy", "--at", "10,0,0", "--to", "-20,0,0", "--length", 40)
    ctl("hide", 42, "sub")
    assert "no body is named" in ctl("inspect", "sub", by=player, status=4).stderr
    while head(server.http, "/inspector/frame", observer)["tick"] < 60:
        time.sleep(0.02)
    for ago in [0, 10]:
        path = f"/inspector/frame?layers=255&reach=100&selected={SUB}&ago={ago}"
        for viewer, shown in [(observer, True), (player, False)]:
            frame = get(server.http, path, viewer)[1]
            assert (struct.pack("<Q", SUB) in frame) == shown
            assert (b'"sub"' in frame) == shown

    ctl("sight", 42, "--at", "2900,0,0", "--range", 200)
    assert names(server, player) == ["far"]


def test_a_guests_token_has_the_sight_of_the_guest(daemon, world, tmp_path):
    server, token, ctl = serve(daemon, world, tmp_path)
    guest = token("--steer", FAR)
    ctl("status", by=guest)
    assert names(server, guest) == ["far"]


def test_changes_of_sight_are_listed_with_the_grants(daemon, world, tmp_path):
    recording = tmp_path / "run.swr"
    server, _, ctl = serve(daemon, world, tmp_path, "--record", recording)
    ctl("sight", 42, "--at", "-12.5,0,7", "--range", 250)
    ctl("hide", 42, "sub")
    ctl("reveal", 42, "sub")
    assert "--range" in ctl("sight", 42, "--range", -1, status=2).stderr
    server.stop()
    lines = seaway_json("replay", "export", recording, "--grants")
    assert [(line["event"], line["body"]) for line in lines] == [
        ("sight", None), ("hide", SUB), ("reveal", SUB)]
    assert (lines[0]["at"], lines[0]["range"]) == ([-12.5, 0, 7], 250)
