"""A player's sight, through the tools and the inspector."""

import struct
import subprocess
import time

from conftest import BUILD, seaway, seaway_json
from test_inspector import get, head

WORLD = """
water: [{name: sea, kind: ocean}]
models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}
bodies:
  - {name: far, model: crate, at: [3000, 0, 0]}
  - {name: sub, model: crate, at: [10, 2, 0],
     values: {flag: 1, orders: {value: 2, audience: team}, ammo: {value: 3, audience: owner},
              loot: {value: 4, audience: server}}}
  - {name: cargo, model: crate, at: [10.2, 3.2, 0]}
  - {name: buoy, model: crate, at: [-20, 0, 0]}
"""
NAMES = ["buoy", "cargo", "far", "sub"]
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
    """Those that a search finds, which must be those that a frame has."""
    found = head(server.http, "/inspector/search?" + more, token)
    listed = sorted(body["name"] for body in found["bodies"])
    frame = get(server.http, "/inspector/frame?" + more, token)[1]
    assert listed == [name for name in NAMES if bytes([len(name)]) + name.encode() in frame]
    assert found["total"] == len(listed)
    return listed


def test_the_inspector_shows_a_player_only_its_sight(daemon, world, tmp_path):
    server, token, ctl = serve(daemon, world, tmp_path)
    player, observer = token("--player", 42, "--reusable"), token("--role", "observer")
    assert names(server, observer) == ["buoy", "cargo", "far", "sub"]
    assert names(server, player, "x=3000") == ["buoy", "cargo", "sub"]
    assert head(server.http, "/inspector/world", player)["start"][0] < 100
    assert head(server.http, f"/inspector/frame?selected={FAR}", player)["details"] == {}

    ctl("join", "rope", "sub", "buoy", "--at", "10,0,0", "--to", "-20,0,0", "--length", 40)
    ctl("hide", 42, "sub")
    assert "no body is named" in ctl("inspect", "sub", by=player, status=4).stderr
    while head(server.http, "/inspector/frame", observer)["tick"] < 60:
        time.sleep(0.02)
    for ago in [0, 10]:
        path = f"/inspector/frame?layers=255&reach=100&selected={SUB}&ago={ago}&still=1"
        for viewer, shown in [(observer, True), (player, False)]:
            frame = get(server.http, path, viewer)[1]
            assert (struct.pack("<Q", SUB) in frame) == shown
            assert (b"\3sub" in frame) == shown and (shown or b'"sub"' not in frame)
    for text in ["sub", SUB]:
        for viewer, total in [(observer, 1), (player, 0)]:
            found = head(server.http, f"/inspector/search?text={text}", viewer)
            assert found["total"] == len(found["bodies"]) == total

    ctl("sight", 42, "--at", "2900,0,0", "--range", 200)
    assert names(server, player) == ["far"]


def test_the_inspector_shows_a_player_the_values_that_its_client_is_sent(daemon, world, tmp_path):
    server, token, ctl = serve(daemon, world, tmp_path)
    ctl("grant", 1, "sub", "--steer")
    for player, team in [(1, "red"), (2, "red"), (3, "blue")]:
        ctl("set", f"player:{player}", f"team={team}")

    def shown(*flags):
        frame = head(server.http, "/inspector/frame?still=1", token(*flags))
        return {value["audience"] for value in frame["details"][str(SUB)]["values"]}

    assert shown("--role", "admin") == {"all", "team", "owner", "server"}
    assert shown("--player", 1) == {"all", "team", "owner"}
    assert shown("--player", 2) == {"all", "team"}
    assert shown("--player", 3) == shown("--role", "observer") == {"all"}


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


def test_a_recording_is_not_shown_to_a_player(world, tmp_path):
    key, recording = tmp_path / "server.key", tmp_path / "run.swr"
    seaway("token", "--new-key", key)
    seaway("simulate", world(WORLD), "--ticks", 2, "--record", recording)
    command = [BUILD / "seaway", "view", recording, "--http", "127.0.0.1:0", "--key-file", key]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as view:
        try:
            address = view.stdout.readline().split()[-1]
            for role, status in [("player", 401), ("observer", 200)]:
                token = seaway("token", "--key-file", key, "--role", role).stdout.strip()
                assert get(address, "/inspector/frame", token)[0] == status
        finally:
            view.terminate()
