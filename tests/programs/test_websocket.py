"""The daemon's HTTP port as a stock WebSocket client and a browser meet it."""

import asyncio
import http.client
import os
import re
import socket
import struct
import subprocess

import pytest
import websockets
from conftest import BUILD, PATIENCE, SOURCE, run, seaway, seaway_json
from operator_tools import ANY_PORT, HARBOR, get, metric, wait_until

UPGRADE = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13",
           "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ=="}


def ask(server, path, headers=None, method="GET"):
    """The reply, with its text in `body`. A header of None is left out."""
    connection = http.client.HTTPConnection(server.http, timeout=PATIENCE)
    connection.request(method, path, headers={k: v for k, v in (headers or {}).items() if v})
    reply = connection.getresponse()
    reply.body = "" if reply.status == 101 else reply.read().decode()
    connection.close()
    return reply


def upgrade(server, **headers):
    return ask(server, "/connect", UPGRADE | {k.replace("_", "-"): v for k, v in headers.items()})


def open_socket(server, then=b""):
    host, port = server.http.split(":")
    opened = socket.create_connection((host, int(port)), PATIENCE)
    lines = ["GET /connect HTTP/1.1", f"Host: {host}", *map(": ".join, UPGRADE.items()), "", ""]
    opened.sendall("\r\n".join(lines).encode() + then)
    assert opened.recv(12, socket.MSG_WAITALL) == b"HTTP/1.1 101"
    return opened


def test_a_stock_client_joins_with_the_bytes_of_the_manual(daemon, world):
    server = daemon(world(HARBOR), "--http", ANY_PORT)
    page = (SOURCE / "proto/README.md").read_text()
    opening = re.findall(r"^-> (0[04] 07 00[0-9a-f ]+?)   +\w", page, re.M)
    assert len(opening) == 2

    async def play():
        async with websockets.connect(f"ws://{server.http}/connect") as connection:
            for packet in opening:
                await connection.send(bytes.fromhex(packet))
            while (packet := await connection.recv())[0] != 0:
                assert packet[:3] == b"\3\7\0"
            assert packet[1:7] == b"\7\0" + struct.pack("<I", len(packet) - 7)
            welcome = subprocess.run(
                ["protoc", f"-I{SOURCE}/proto", "--decode=seaway.ServerMessage", "seaway.proto"],
                input=packet[7:], capture_output=True, check=True).stdout.decode()
            assert "welcome" in welcome and "role: PLAYER" in welcome

            clients = seaway_json("ctl", "--server", server.address, "clients")
            assert {(each["role"], each["transport"]) for each in clients} == {
                ("player", "websocket"), ("admin", "enet")}
            wait_until(lambda: metric(server, "websocket_clients") == 1)

            await connection.send("ahoy")
            async for packet in connection:
                pass

    with pytest.raises(websockets.ConnectionClosedError, match="1003.*malformed: .* is text"):
        asyncio.run(asyncio.wait_for(play(), PATIENCE))
    wait_until(lambda: metric(server, "websockets") == 0)
    assert metric(server, 'refusals_total{reason="malformed"}') == 1
    assert re.search(r"joined from 127.0.0.1:\d+ as player, by WebSocket", server.log())


def test_only_its_own_pages_and_those_that_are_allowed_may_open_a_socket(daemon, world):
    server = daemon(world(HARBOR), "--http", ANY_PORT, "--allow-origin", "https://Game.test:443/",
                    "--allow-origin", "http://localhost:5173")
    refusal = upgrade(server, Origin="https://evil.test")
    assert refusal.status == 403
    assert re.match("forbidden: .*another origin.*--allow-origin https://evil.test", refusal.body)
    wait_until(lambda: "--allow-origin https://evil.test" in server.log())

    for origin, host in [(None, None), (f"http://{server.http}", None), ("https://game.test", None),
                         ("http://localhost:80", "localhost:80"), ("http://localhost:5173", None)]:
        assert upgrade(server, Origin=origin, Host=host).status == 101, origin
    foreign = ["null", "http://127.0.0.1:1", "http://localhost:5174", "http://game.test",
               "https://game.test.evil.test", f"http://{server.http}.evil.test", "\x1b[31m\xff"]
    for origin in foreign:
        assert upgrade(server, Origin=origin).status == 403, origin
    rebound = ["evil.test:7448", "localhost.evil.test", "127.0.0.1.evil.test"]
    for host in rebound:
        assert "numeric address" in upgrade(server, Origin=f"http://{host}", Host=host).body
    assert "through a proxy" in upgrade(server, X_Forwarded_For="192.0.2.1").body
    count = len(foreign) + len(rebound) + 2
    wait_until(lambda: metric(server, 'refusals_total{reason="forbidden"}') == count)


def test_a_key_or_insecure_lets_a_proxy_through(daemon, world, tmp_path):
    seaway("token", "--new-key", tmp_path / "key")
    proxied = {"Origin": "https://game.test", "Host": "game.test", "X_Forwarded_For": "192.0.2.1"}
    keyed = daemon(world(HARBOR), "--http", ANY_PORT, "--key-file", tmp_path / "key")
    assert upgrade(keyed, **proxied).status == 101
    assert upgrade(keyed, **proxied | {"Origin": "https://evil.test"}).status == 403
    assert upgrade(keyed, Origin="null").status == 403
    insecure = daemon(world(HARBOR), "--http", ANY_PORT, "--insecure", "--allow-origin", "null")
    assert upgrade(insecure, **proxied).status == 403
    assert upgrade(insecure, **proxied | {"Origin": "null"}).status == 101
    anyone = daemon(world(HARBOR), "--http", ANY_PORT, "--insecure", "--allow-origin", "*")
    assert upgrade(anyone, **proxied).status == 101


def test_a_bad_opening_handshake_is_refused_by_name(daemon, world):
    server = daemon(world(HARBOR), "--http", ANY_PORT)
    for headers, status, text in [
        ({"Upgrade": None}, 426, "invalid: /connect takes only WebSockets"),
        ({"Connection": "close"}, 426, "invalid: "),
        ({"Sec_WebSocket_Version": "8"}, 426, "version: "),
        ({"Sec_WebSocket_Key": None}, 400, "malformed: Sec-WebSocket-Key"),
        ({"Sec_WebSocket_Key": "A" * 24}, 400, "malformed: "),
        ({"Sec_WebSocket_Key": "!" * 22 + "=="}, 400, "malformed: "),
    ]:
        reply = upgrade(server, **headers)
        assert (reply.status, reply.body[:len(text)]) == (status, text)
    assert ask(server, "/connect", UPGRADE, "HEAD").status == 426
    with open_socket(server, then=b"\x82\x80\0\0\0\0") as hasty:
        assert b"\x03\xeamalformed: a frame was sent before" in hasty.makefile("rb").read()
    assert upgrade(daemon(world(HARBOR), "--http", ANY_PORT, "--no-websocket")).status == 404


def test_idle_sockets_use_up_neither_the_probes_places_nor_the_files(world):
    command = [BUILD / "seawayd", world(HARBOR), "--listen", ANY_PORT, "--http", ANY_PORT]
    with subprocess.Popen(["prlimit", "--nofile=64:600", *command], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as server:
        try:
            server.stdout.readline()
            server.http = server.stdout.readline().split()[-1]
            idle = []
            for _ in range(14):
                idle += [open_socket(server) for _ in range(50)]
                abandoned = 'refusals_total{reason="handshake_abandoned"}'
                wait_until(lambda: metric(server, "websockets") + metric(server, abandoned)
                           >= len(idle))
            assert metric(server, "websockets") <= 300
            assert get(server, "/healthz")[0] == 200
            assert b"\x0f\xbahandshake_abandoned: " in idle[0].makefile("rb").read()
        finally:
            server.terminate()
        assert "leaves room for 300 WebSockets" in server.communicate(timeout=PATIENCE)[1]
    assert server.returncode == 0
    for each in idle:
        each.close()


def test_static_serves_its_folder_and_nothing_else(daemon, world, tmp_path):
    site = tmp_path / "site"
    (site / "a b").mkdir(parents=True)
    (site / "empty").mkdir()
    (tmp_path / "site2").mkdir()
    for name in ["index.html", "a b/index.html", "main.js", "m.wasm", ".env", "../site2/secret"]:
        (site / name).write_text(name)
    (site / "inside.js").symlink_to("main.js")
    (site / "outside").symlink_to("../site2")
    os.mkfifo(site / "pipe")
    server = daemon(world(HARBOR), "--http", ANY_PORT, "--static", site)

    for path, text, kind in [("", "index.html", "text/html"),
                             ("m.wasm", "m.wasm", "application/wasm"),
                             ("a%20b/", "a b/index.html", "text/html"),
                             ("inside.js?v=2", "main.js", "text/javascript")]:
        reply = ask(server, "/play/" + path)
        assert (reply.status, reply.body, reply.headers.get_content_type()) == (200, text, kind)
    for path, location in [("/play", "play/"), ("/play/a%20b", "a%20b/")]:
        reply = ask(server, path)
        assert (reply.status, reply.headers["Location"]) == (307, location)
    for path in ["/../site2/secret", "/%2e%2e/site2/secret", "/a%20b/..%2f..%2fsite2/secret",
                 "2/secret", f"/{tmp_path}/site2/secret", "/outside/secret", "/outside", "/.env",
                 "/pipe", "/empty/", "/main.js/", "/missing", "/" + "x" * 5000]:
        assert ask(server, "/play" + path).status == 404, path

    held = {"If-None-Match": ask(server, "/play/main.js").headers["ETag"]}
    assert ask(server, "/play/main.js", held).status == 304
    site.rename(tmp_path / "old")
    site.mkdir()
    (site / "main.js").write_text("built again" * 100000)
    assert ask(server, "/play/main.js", held).body == "built again" * 100000


def test_static_will_not_serve_the_key(daemon, world, tmp_path):
    key = tmp_path / "site2" / "server.key"
    for name in ["site", "site2"]:
        (tmp_path / name).mkdir()
    seaway("token", "--new-key", key)
    options = [world(HARBOR), "--key-file", key, "--listen", ANY_PORT, "--http", ANY_PORT]
    for folder in [tmp_path, key.parent]:
        said = run("seawayd", *options, "--static", folder, "--ticks", 1, status=2).stderr
        assert f"would give the key {key} to anyone" in said
    daemon(*options, "--static", tmp_path / "site")


@pytest.mark.parametrize("arguments, message", [
    (["--static", "."], "--static needs --http"),
    (["--allow-origin", "*"], "--allow-origin needs --http"),
    (["--http", ANY_PORT, "--static", "nowhere"], "--static: nowhere: No such file"),
    (["--http", ANY_PORT, "--allow-origin", "game.test"], '"game.test" is not an origin'),
    (["--http", ANY_PORT, "--allow-origin", "https://game.test/play"], "with no path"),
    (["--http", ANY_PORT, "--allow-origin", "*", "--no-websocket"], "not both"),
])
def test_bad_options_are_named(world, arguments, message):
    assert message in run("seawayd", world(HARBOR), "--listen", ANY_PORT, *arguments,
                          status=2).stderr
