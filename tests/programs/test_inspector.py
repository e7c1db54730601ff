"""The inspector's routes, as any HTTP client meets them."""

import http.client
import json
import socket
import struct
import time

from conftest import PATIENCE, SOURCE, seaway, seaway_json

HARBOUR = """
seas: {swell: {spectrum: jonswap, height: 1, period: 5, count: 8}}
water: [{name: sea, kind: ocean, sea: swell}]
models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}
bodies:
  - {name: top, model: crate, at: [0, 1.2, 0]}
  - {model: crate, at: [0, 0, 0], grid: {count: [6, 1, 6], step: [1.5, 0, 1.5]}}
"""
FIRST = 131072
EVERYTHING = f"/inspector/frame?layers=255&reach=100&flowReach=40&waters=1&selected={FIRST}&still=1"


def get(address, path, token=None, host=None):
    connection = http.client.HTTPConnection(address, timeout=PATIENCE)
    try:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        connection.request("GET", path, headers={"Host": host or address, **headers})
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def head(address, path, token=None):
    """The JSON at the start of an answer."""
    status, body = get(address, path, token)
    assert status == 200, body
    return json.loads(body[4:4 + struct.unpack_from("<I", body)[0]])


def wait_for_tick(server, tick, path="/inspector/frame"):
    deadline = time.monotonic() + PATIENCE
    while head(server.http, path)["tick"] < tick:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_every_file_of_the_page_is_built_in(daemon, world):
    server = daemon(world(""), "--http", "127.0.0.1:0")
    web = SOURCE / "web"
    for path in web.rglob("*"):
        if path.is_file() and path.suffix != ".json":
            served = get(server.http, f"/inspector/page/{path.relative_to(web)}")
            assert served == (200, path.read_bytes()), path
    assert get(server.http, "/")[1] == (web / "index.html").read_bytes()
    shader = get(server.http, "/inspector/page/shaders/seaway.glsl")[1]
    assert shader == (SOURCE / "shaders/seaway.glsl").read_bytes()
    assert head(server.http, "/inspector/world")["live"]
    assert not head(server.http, "/inspector/tile?size=64")["ground"]


def test_a_frame_has_the_share_of_each_sail_that_is_set(daemon, world):
    server = daemon(world("""
water: [{name: sea, kind: ocean}]
models:
  ketch:
    shapes: [{box: [6, 1, 2]}]
    channels: [{name: main}]
    sails: [{at: [1, 3, 0], area: 9, hoist: {control: main}}, {at: [-2, 2, 0], area: 4}]
bodies: [{name: ketch, model: ketch}]
"""), "--http", "127.0.0.1:0")
    frame = head(server.http, "/inspector/frame")
    assert frame["sails"] == {str(FIRST): [0, 1]}


def test_an_open_inspector_changes_no_hash(daemon, world, tmp_path):
    path = world(HARBOUR)
    recording = tmp_path / "watched.swr"
    server = daemon(path, "--http", "127.0.0.1:0", "--record", recording)
    assert head(server.http, EVERYTHING)["details"][str(FIRST)]["motion"] == "dynamic"
    head(server.http, "/inspector/tile?size=64")
    wait_for_tick(server, 60, EVERYTHING)
    head(server.http, EVERYTHING + "&ago=30")
    assert server.stop() == 0
    watched, = seaway_json("replay", "verify", recording)
    alone = seaway_json("simulate", path, "--ticks", watched["last_tick"])[-1]
    assert watched["hash"] == alone["hash"]


def test_browsers_that_never_read_hold_up_no_tick(daemon, world):
    server = daemon(world(HARBOUR), "--http", "127.0.0.1:0")
    host, port = server.http.split(":")
    request = b"GET /inspector/tile?size=64 HTTP/1.1\r\nHost: localhost\r\n\r\n"
    stalled = [socket.socket() for _ in range(2)]
    for browser in stalled:
        browser.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        browser.connect((host, int(port)))
        # 10 MB of answers, far more than the sockets hold: a blocking send would never return.
        browser.sendall(request * 100)
    wait_for_tick(server, head(server.http, "/inspector/frame")["tick"] + 150)
    for browser in stalled:
        assert browser.recv(12) == b"HTTP/1.1 200"
        browser.close()


def test_without_a_key_the_world_is_not_shown_under_another_name(daemon, world):
    server = daemon(world(""), "--http", "127.0.0.1:0")
    assert get(server.http, "/inspector/world", host="localhost:80")[0] == 200
    assert get(server.http, "/inspector/world", host="127.0.0.1.example:80")[0] == 403
    assert get(server.http, "/healthz", host="seaway.example")[0] == 200


def test_with_a_key_the_world_needs_a_good_token(daemon, world, tmp_path):
    keys = [tmp_path / "ours.key", tmp_path / "other.key"]
    for key in keys:
        seaway("token", "--new-key", key)
    ours, other = (seaway("token", "--key-file", key).stdout.strip() for key in keys)
    server = daemon(world(HARBOUR), "--http", "127.0.0.1:0", "--key-file", keys[0])
    assert get(server.http, "/")[0] == 200
    for route in ["world", "frame", "pulse", "search", "places", "tile?size=64", "model?id=1"]:
        assert get(server.http, f"/inspector/{route}")[0] == 401
        assert get(server.http, f"/inspector/{route}", other)[0] == 401
    assert head(server.http, "/inspector/frame", ours)["bodyCount"] == 37


def test_a_bad_request_is_told_what_is_wrong(daemon, world):
    server = daemon(world(HARBOUR), "--http", "127.0.0.1:0")
    for path, status, text in [
        ("frame?x=nan", 400, b"x: must be a number"),
        ("frame?ago=-1", 400, b"ago: must be a number"),
        ("tile?size=1e99", 400, b"size: must be a number"),
        ("search?text=%ff", 400, b"text: must be at most 255 bytes of UTF-8"),
        ("places?text=" + "x" * 256, 400, b"text: must be at most 255 bytes"),
        ("search?from=-1", 400, b"from: must be a number"),
        ("model?id=12", 404, b"no model"),
        ("page/absent.js", 404, b"no such file"),
        ("absent", 404, b"no such route"),
    ]:
        answer = get(server.http, f"/inspector/{path}")
        assert answer[0] == status and text in answer[1], path
    odd = head(server.http, "/inspector/frame?waters=99999,1,x&selected=7&layers=255&ago=1e9")
    assert odd["details"] == {}


def test_view_refuses_what_it_cannot_serve(daemon, world, tmp_path):
    path = world(HARBOUR)
    recording = tmp_path / "short.swr"
    seaway("simulate", path, "--ticks", 2, "--record", recording)
    busy = daemon(path, "--http", "127.0.0.1:0").http
    assert "give a recording" in seaway("view", status=2).stderr
    assert str(path) in seaway("view", path, status=2).stderr
    assert busy in seaway("view", recording, "--http", busy, status=2).stderr
