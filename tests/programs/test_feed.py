"""The feed and messages, through the programs."""
import json
import signal
import urllib.request

from conftest import seaway, seaway_json

FAR = """
water: [{name: sea, kind: ocean}]
models: {ball: {shapes: [{sphere: 0.5}], density: 0.5, channels: [{name: fire, kind: button}]}}
bodies: [{name: far, model: ball, at: [9000, 0.5, 0], velocity: [0, -3, 0]}]
"""


def feed(server, *arguments):
    lines = seaway_json("watch", "--server", server.address, "--ticks", 1, "--from", 0, *arguments)
    return [line for line in lines if "event" in line]


def test_the_feed_has_messages_inputs_and_far_events_and_outlasts_a_stop(daemon, world, tmp_path):
    recording = tmp_path / "session.swr"
    server = daemon(world(FAR), "--record", recording, "--http", "127.0.0.1:0")
    text = 'a "b"\n\x1b[2J é'
    (sent,) = seaway_json("ctl", "send", "chat", text, "--as", 7, "--server", server.address)
    seaway("ctl", "send", "raw", "\x7f", "--server", server.address)
    seaway("ctl", "channels", "far", "--press", "fire", "--as", 7, "--server", server.address)
    kinds = ("--kinds", "enter,message,input")
    before = feed(server, *kinds)
    assert [line["name"] for line in before if line["event"] == "enter"][:1] == ["far"]
    chat, raw = (line for line in before if line["event"] == "message")
    assert (chat["tick"], chat["player"]) == (sent["tick"], 7)
    assert (chat["name"], chat["data"]) == ("chat", text)
    assert raw["hex"] == "7f" and "data" not in raw
    (press,) = (line for line in before if line["event"] == "input")
    assert (press["name"], press["player"]) == ("far", 7)
    assert (press["channel"], press["presses"]) == ("fire", 1)

    shown = seaway("watch", "--server", server.address, "--ticks", 1, "--from", 0).stdout
    quoted = json.dumps(text, ensure_ascii=False).replace("1b", "1B")
    assert "\x1b" not in shown and "player 7 sent chat, " + quoted in shown
    with urllib.request.urlopen(f"http://{server.http}/metrics") as page:
        assert b"seaway_messages_received_total 2\n" in page.read()
    assert server.stop() == 0

    server = daemon("--resume", recording)
    after = feed(server, *kinds)
    assert after[:len(before)] == before
    server.stop(signal.SIGKILL)
    commands = seaway_json("replay", "export", recording, "--commands")
    assert [each["source"] for each in commands if each["kind"] == "channels"] == [7]
    assert feed(daemon("--resume", recording), *kinds)[0]["event"] == "gap"


def test_a_client_that_is_no_admin_is_told_that_it_gets_only_its_view(daemon, world, tmp_path):
    key = tmp_path / "server.key"
    seaway("token", "--new-key", key)
    token = seaway("token", "--key-file", key, "--reusable").stdout.strip()
    remote = ("--server", daemon(world(FAR), "--key-file", key).address, "--token", token)
    assert "only the events in view" in seaway("watch", *remote, "--ticks", 1, "--events").stderr
    assert "only an admin" in seaway("watch", *remote, "--ticks", 1, "--from", 0, status=4).stderr
    seaway("ctl", "send", "ready", *remote)
    assert "only an admin" in seaway("ctl", "send", "go", "--all", *remote, status=4).stderr
    assert "at most one" in seaway("ctl", "send", "go", "--all", "--team", "red", status=2).stderr


def test_a_misspelt_kind_is_told_all_the_kinds():
    assert "leave, message, gap or void\n" in seaway("watch", "--kinds", "mesage", status=2).stderr
