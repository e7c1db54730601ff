"""Matches that begin and end, alone and against a stand-in for Agones."""

import asyncio
import re
import signal
import subprocess
import time

import pytest
import websockets
import yaml
from conftest import BUILD, PATIENCE, SOURCE, run, seaway, seaway_json
from operator_tools import ANY_PORT, HARBOR, get, metric, wait_ticks, wait_until
from test_inspector import get as inspect
from test_rights import ctl, new_key, refusal

FLEET, CLAIM = yaml.safe_load_all((SOURCE / "packaging/fleet.yaml").read_text())
GAMESERVER = FLEET["spec"]["template"]["spec"]
POD = GAMESERVER["template"]["spec"]
NAME = "seaway/match"
RULES = """
seaway.on("start", function() print("playing", seaway.match()) end)
seaway.on("message", function(message)
  seaway.set_world("winner", message.data)
  seaway.end_match("won by " .. message.data)
  seaway.after(0, function() print("too late") end)
end)
"""


@pytest.fixture
def game(world, tmp_path):
    (tmp_path / "game.lua").write_text(RULES)
    return world("rules: game.lua\n" + HARBOR)


@pytest.fixture
def client():
    """client(server, token, *words) stays connected. By default it does so twice over."""
    started = []

    def start(server, token, *words):
        words = words or ("load", "--clients", "1", "--seconds", "600", "--idle", "--queries", "0")
        started.append(subprocess.Popen(
            [BUILD / "seaway", *words, "--server", server.address, "--token", token],
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for each in started:
        each.kill()
        each.communicate()


def ended(server):
    """Waits for a daemon to stop by itself."""
    status = server.process.wait(PATIENCE)
    server.process.stdout.close()
    return status


def logged(server, text):
    wait_until(lambda: text in server.log())


def fleet_server(daemon, sidecar, game, key, volume, *more):
    """The Fleet's own options, but for the places."""
    options = [option.replace("0.0.0.0:7447", ANY_PORT).replace("0.0.0.0:7448", ANY_PORT)
               .replace("/etc/seaway/key", str(key)).replace("/var/lib/seaway", str(volume))
               for option in POD["containers"][0]["args"][1:]]
    words = [word for option in options for word in option.split("=")]
    return daemon(game, *words, *more, env=sidecar.env)


def test_fleets_matches_have_their_own_tokens_and_files(agones, daemon, client, game, tmp_path):
    key, token = new_key(tmp_path)
    volume = tmp_path / "volume"
    volume.mkdir()
    lists = {name: {"capacity": str(each["capacity"]), "values": []}
             for name, each in GAMESERVER["lists"].items()}
    first, second = agones("seaway-a", lists=lists), agones("seaway-b", lists=lists)
    one, two = (fleet_server(daemon, each, game, key, volume) for each in (first, second))
    wait_until(lambda: "/health" in first.calls)
    assert get(one, "/healthz")[0] == 200 and metric(one, "tick") == 0
    assert not list(volume.iterdir()) and "playing" not in one.log()
    unnamed = token("--role", "admin", "--reusable")
    assert b"waiting for a match" in inspect(one.http, "/inspector/frame", unnamed)[1]

    # The backend hears of the allocation before the server does.
    player = client(one, token("--match", "regatta-17", "--player", 42, "--reusable"))
    first.allocate(annotations={NAME: "regatta-17"})
    second.allocate()
    wait_until(lambda: first.status["lists"]["players"]["values"] == ["42"])
    admin = token("--match", "regatta-17", "--role", "admin", "--reusable")
    assert "is for the match" in refusal(two, admin, "status")
    assert "names no match" in refusal(one, unnamed, "status")
    assert "playing regatta-17" in one.log() and "playing seaway-b" in two.log()

    recording = volume / "regatta-17" / "seaway-a.swr"
    at_shutdown = []
    first.on_shutdown = lambda: at_shutdown.append(recording.read_bytes())
    first.faults["/shutdown"] = "refuse"
    ctl(one, admin, "send", "finish", "Ada")
    wait_until(lambda: first.calls.count("/shutdown") >= 3)
    first.faults.clear()
    assert ended(one) == 0 and first.state == "Shutdown"
    assert at_shutdown == [recording.read_bytes()]
    assert "won by Ada" in one.log() and "too late" not in one.log()
    assert "the match has ended" in player.communicate(timeout=PATIENCE)[1]
    seaway("replay", "verify", recording)
    assert "Ada" in seaway("replay", "export", recording, "--commands", "--json").stdout

    ctl(two, token("--match", "seaway-b"), "status")
    assert second.state == "Allocated" and two.stop() == 0 and second.calls[-1] == "/shutdown"
    seaway("replay", "verify", volume / "seaway-b" / "seaway-b.swr")

    # A later match of the same name neither resumes that recording nor replaces it.
    third = agones("seaway-c")
    three = fleet_server(daemon, third, game, key, volume, "--ticks", 3)
    third.allocate(labels={NAME: "regatta-17"})
    assert ended(three) == 0 and "resumed" not in three.log()
    assert (recording.parent / "seaway-c.swr").exists() and at_shutdown == [recording.read_bytes()]


def test_fleets_recordings_outlive_its_pods():
    [volume] = [each for each in POD["volumes"] if each["name"] == "recordings"]
    assert volume["persistentVolumeClaim"]["claimName"] == CLAIM["metadata"]["name"]
    assert CLAIM["spec"]["accessModes"] == ["ReadWriteMany"]


def test_an_empty_match_ends_but_only_once_allocated(agones, daemon, client, game, tmp_path):
    key, token = new_key(tmp_path)
    sidecar = agones()
    server = daemon(game, "--key-file", key, "--http", ANY_PORT, "--empty-seconds", 1,
                    env=sidecar.env)
    wait_ticks(server, 70)
    admin = token("--role", "admin", "--reusable")
    client(server, token("--player", 42, "--reusable"))
    watcher = client(server, admin, "watch")
    wait_until(lambda: metric(server, "clients") == 2)
    sidecar.allocate()  # with no name, so tokens that have none go on working
    logged(server, "allocated")
    wait_ticks(server, 70)
    assert "ended" not in server.log()
    ctl(server, admin, "kick", 42)
    assert ended(server) == 0 and sidecar.state == "Shutdown"
    assert "no player for 1 s" in server.log()
    assert watcher.communicate(timeout=PATIENCE)[1] == "" and watcher.returncode == 0


def test_an_empty_match_ends_outside_agones_too(game, tmp_path):
    done = run("seawayd", game, "--listen", ANY_PORT, "--empty-seconds", 1)
    assert "no player for 1 s" in done.stderr and "after 61 ticks" in done.stderr


def test_a_running_server_takes_its_name_from_the_watch(agones, daemon, client, game, tmp_path):
    key, token = new_key(tmp_path)
    sidecar = agones()
    server = daemon(game, "--key-file", key, env=sidecar.env)
    early = client(server, token("--player", 42, "--reusable"))
    logged(server, "player 42 joined")
    wait_until(lambda: sidecar.state == "Ready" and sidecar.watches == 1)
    sidecar.faults["/gameserver"] = "refuse"
    sidecar.restart()
    wait_until(lambda: sidecar.watches == 2)
    sidecar.allocate(annotations={NAME: "first"}, labels={NAME: "other"})
    assert "names no match" in early.communicate(timeout=PATIENCE)[1]
    sidecar.allocate(annotations={NAME: "second"})
    logged(server, "cannot be renamed")
    ctl(server, token("--match", "first"), "status")
    assert "does not run" in refusal(server, token("--match", "second"), "status")


def test_a_browser_that_comes_early_waits_and_hears_the_end(agones, daemon, game):
    sidecar = agones()
    server = daemon(game, "--await-allocation", "--http", ANY_PORT, env=sidecar.env)
    page = (SOURCE / "proto/README.md").read_text()

    async def play():
        async with websockets.connect(f"ws://{server.http}/connect") as connection:
            for packet in re.findall(r"^-> (0[04] 07 00[0-9a-f ]+?)   +\w", page, re.M):
                await connection.send(bytes.fromhex(packet))
            sidecar.allocate()
            logged(server, "as player, by WebSocket")
            seaway("ctl", "--server", server.address, "send", "finish", "Ada")
            while True:
                await connection.recv()

    with pytest.raises(websockets.ConnectionClosed, match="match_ended"):
        asyncio.run(play())
    assert ended(server) == 0


def test_players_are_reported_in_each_declared_place(agones, daemon, client, game, tmp_path):
    key, token = new_key(tmp_path)
    sidecar = agones(lists={"players": {"capacity": "3", "values": ["seat", "1"]}},
                     counters={"players": {"capacity": "2", "count": "0"}},
                     players={"capacity": "8", "ids": []})
    status = sidecar.status

    def reported(values, count, ids):
        wait_until(lambda: (status["lists"]["players"]["values"], sorted(status["players"]["ids"]),
                            status["counters"]["players"]["count"]) == (values, ids, count))

    server = daemon(game, "--key-file", key, env=sidecar.env)
    admin = token("--role", "admin", "--reusable")
    client(server, admin, "watch")
    sidecar.faults["/v1beta1/lists/players:addValue"] = "no answer"
    client(server, token("--player", 1, "--reusable"))
    client(server, token("--player", 2, "--reusable"))
    reported(["seat", "1", "2"], "2", ["1", "2"])
    sidecar.faults.clear()
    client(server, token("--player", 3, "--reusable"))
    reported(["seat", "1", "2"], "2", ["1", "2", "3"])  # the list is full
    ctl(server, admin, "kick", 1)
    reported(["seat", "2", "3"], "2", ["2", "3"])
    ctl(server, admin, "kick", 2)
    reported(["seat", "3"], "1", ["3"])


@pytest.mark.parametrize("state", ["Allocated", "Reserved", "Unhealthy"])
def test_a_restarted_server_does_not_offer_itself_again(agones, daemon, game, state):
    sidecar = agones(state=state)
    server = daemon(game, env=sidecar.env)
    wait_until(lambda: "/health" in sidecar.calls)
    assert server.stop() == 0 and "/ready" not in sidecar.calls


def test_ready_is_not_repeated_when_only_its_answer_was_lost(agones, daemon, game):
    sidecar = agones()
    sidecar.faults = {"/ready": "no answer", "/watch/gameserver": "refuse"}
    server = daemon(game, "--await-allocation", env=sidecar.env)
    sidecar.allocate()
    logged(server, "playing")
    wait_until(lambda: "/health" in sidecar.calls)
    assert sidecar.calls.count("/ready") == 1


def test_a_shutdown_that_the_sidecar_loses_is_asked_for_again(agones, daemon, game):
    sidecar = agones()
    sidecar.faults["/shutdown"] = "forget"
    server = daemon(game, "--await-allocation", "--ticks", 1, env=sidecar.env)
    sidecar.allocate()
    wait_until(lambda: "/shutdown" in sidecar.calls)
    sidecar.faults.clear()
    assert ended(server) == 0 and sidecar.state == "Shutdown"


def test_a_signal_keeps_asking_for_shutdown_and_a_second_gives_up(agones, daemon, game):
    sidecar = agones()
    sidecar.faults["/shutdown"] = "refuse"
    server = daemon(game, "--await-allocation", env=sidecar.env)
    wait_until(lambda: sidecar.state == "Ready")
    server.process.send_signal(signal.SIGTERM)
    wait_until(lambda: sidecar.calls.count("/shutdown") >= 2)
    began = time.monotonic()
    assert server.stop() == 0 and time.monotonic() - began < 15
    assert "has not accepted" in server.log() and "playing" not in server.log()


@pytest.mark.parametrize("options", [[], ["--await-allocation"]])
def test_it_stops_when_agones_shuts_it_down(agones, daemon, game, options):
    sidecar = agones()
    server = daemon(game, *options, env=sidecar.env)
    wait_until(lambda: sidecar.state == "Ready")
    sidecar.publish("Shutdown")
    assert ended(server) == 0


def test_a_crashed_match_can_be_resumed_on_another_server(agones, daemon, game, tmp_path):
    key, token = new_key(tmp_path)
    admin, once = token("--match", "m", "--role", "admin", "--reusable"), token("--match", "m")

    def host():
        sidecar = agones()
        server = daemon(game, "--key-file", key, "--await-allocation", "--http", ANY_PORT,
                        "--record", tmp_path / "{match}.swr", "--continue", env=sidecar.env)
        sidecar.allocate(annotations={NAME: "m"})
        return server

    server = host()
    ctl(server, admin, "spawn", "crate", "--at", "50,0,0")
    ctl(server, once, "status")
    server.stop(signal.SIGKILL)
    server = host()
    assert ctl(server, admin, "status")["bodies"] == 3 == metric(server, "bodies")
    assert "another client has used" in refusal(server, once, "status")
    assert server.stop() == 0
    seaway("replay", "verify", tmp_path / "m.swr")


def test_a_name_cannot_lead_out_of_its_folder(game, tmp_path):
    key, _ = new_key(tmp_path)
    run("seawayd", game, "--listen", ANY_PORT, "--ticks", 1, "--key-file", key,
        "--match", "../Kiel é%", "--record", tmp_path / "{match}/run.swr")
    seaway("replay", "verify", tmp_path / "%2E.%2FKiel%20%C3%A9%25" / "run.swr")


@pytest.mark.parametrize("options", [[], ["--await-allocation"]])
def test_an_allocation_with_a_bad_name_is_given_back(agones, daemon, game, options):
    sidecar = agones()
    server = daemon(game, *options, env=sidecar.env)
    sidecar.allocate(annotations={NAME: "x" * 64})
    assert ended(server) == 2 and sidecar.state == "Shutdown"
    assert "annotation seaway/match: " in server.log()


def test_a_missing_volume_is_found_before_ready(agones, game, tmp_path, monkeypatch):
    sidecar = agones()
    monkeypatch.setenv("AGONES_SDK_HTTP_PORT", sidecar.env["AGONES_SDK_HTTP_PORT"])
    done = run("seawayd", game, "--await-allocation", "--record", tmp_path / "gone/{match}/a.swr",
               status=2)
    assert "gone/: cannot record" in done.stderr and sidecar.calls == []


@pytest.mark.parametrize("options, complaint", [
    (["--await-allocation"], "AGONES_SDK_HTTP_PORT is not set"),
    (["--await-allocation", "--no-agones"], "not both"),
    (["--record", "{match}.swr"], "{match} needs --match"),
    (["--record", "{server}.swr"], "{server} needs --await-allocation"),
])
def test_options_that_cannot_name_a_match_are_refused(game, options, complaint):
    assert complaint in run("seawayd", game, *options, status=2).stderr


def test_rules_end_an_offline_run_after_their_last_commands(game, tmp_path):
    script = tmp_path / "game.lua"
    script.write_text("""
        seaway.on("tick", function(tick)
          if tick >= 5 then seaway.remove("first") seaway.end_match() end
        end)""")
    *bodies, last = seaway_json("simulate", game, "--ticks", 100)
    assert last["tick"] == 6 and len(bodies) == 1
    script.write_text("seaway.end_match()")
    assert "game.lua:1: end_match: " in seaway("simulate", game, "--ticks", 1, status=2).stderr
