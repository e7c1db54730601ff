"""The game of examples/broadside, with its computer captains alone.

tests/rules/broadside.c has its players.
"""

import collections
import math
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from conftest import PATIENCE, SOURCE, seaway, seaway_json

GAME = SOURCE / "examples" / "broadside"
WORLD = GAME / "world.yaml"
FULL_SIZE = "SEAWAY_FULL_SIZE" in os.environ
RATE = 60


def values_set(commands, name):
    given = (each["set_value"] for each in commands if each["kind"] == "set_value")
    return [each["value"] for each in given if each["name"] == name and each["value"] is not None]


def play(file, seconds):
    """The commands of a game, and the deeds that it lacks."""
    assert seaway("simulate", WORLD, "--ticks", seconds * RATE, "--record", file).stderr == ""
    commands = seaway_json("replay", "export", file, "--commands")
    kinds = {each["kind"] for each in commands}
    deeds = {"towed": "join" in kinds, "hit": "hole" in kinds, "plugged": "patch" in kinds,
             "sank": any(values_set(commands, "sinkings")),
             "landed loot": any(score % 50 for score in values_set(commands, "score"))}
    return commands, [name for name, done in deeds.items() if not done]


def test_computer_captains_tow_fight_pump_and_sink_with_no_fault(tmp_path):
    # A game is chaotic, and Lua's sines are the C library's, so elsewhere it may take longer.
    _, lacking = play(tmp_path / "short.swr", 120)
    assert not lacking or play(tmp_path / "long.swr", 600)[1] == []


@pytest.mark.skipif(not FULL_SIZE, reason="SEAWAY_FULL_SIZE is not set")
def test_rounds_and_weather_go_on_and_no_captain_is_ever_stuck(tmp_path):
    file = tmp_path / "game.swr"
    commands, _ = play(file, 1200)
    assert values_set(commands, "weather")[:18] == 3 * ["breeze", "gale", "storm", "gale",
                                                        "breeze", "calm"]
    assert values_set(commands, "winner") and len(values_set(commands, "aground")) < 10
    tracks = collections.defaultdict(list)
    for line in seaway_json("replay", "export", file, "--every", 10 * RATE):
        if "port_ready" in line.get("values", {}):
            tracks[line["id"]].append(line["position"])
    assert len(tracks) > 10
    for track in tracks.values():
        assert all(max(math.dist(track[i], later) for later in track[i:i + 5]) > 15
                   for i in range(len(track) - 4))


def test_every_run_is_the_same_and_its_recording_verifies(tmp_path):
    file, ticks = tmp_path / "game.swr", (300 if FULL_SIZE else 5) * RATE
    first = seaway("simulate", WORLD, "--ticks", ticks, "--record", file)
    assert seaway("simulate", WORLD, "--ticks", ticks, "--threads", 2).stdout == first.stdout
    seaway("replay", "verify", file)


def test_an_admin_arranges_a_game_that_goes_on_after_a_crash(daemon, tmp_path):
    def ctl(*arguments):
        return seaway_json("ctl", *arguments, "--server", server.address)

    def values(name):
        return {line["id"]: line["value"] for line in ctl("values") if line["name"] == name}

    def wait_until(condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, server.log()
            time.sleep(0.05)

    file = tmp_path / "game.swr"
    server = daemon(WORLD, "--record", file, "--continue")
    for name, text in [("weather", "storm"), ("weather", "fog"), ("captains", "5"),
                       ("captains", "99"), ("duel", "1 2")]:
        ctl("send", name, text)
    wait_until(lambda: len(values("ship")) == 5 and "duel needs two players" in server.log())
    assert "weather needs calm" in server.log() and "captains needs a number" in server.log()
    ships = values("ship")
    ctl("mass", "lighthouse", 1, "--durable")
    server.stop(signal.SIGKILL)
    assert "warning" not in server.log()

    server = daemon(WORLD, "--record", file, "--continue")
    assert values("ship") == ships and values("weather") == {None: "storm"}
    ctl("reload")
    ctl("send", "captains", "1")
    wait_until(lambda: len(values("name")) == 1)
    assert [line["model"] for line in ctl("bodies")].count("ship") == 1
    assert server.stop() == 0 and ".lua:" not in server.log()
    seaway("replay", "verify", file)


def test_the_heightmap_is_what_its_script_makes(tmp_path):
    subprocess.run([sys.executable, shutil.copy(GAME / "make_islands.py", tmp_path)], check=True)
    shutil.copytree(GAME / "rules", tmp_path / "rules")
    again = shutil.copy(WORLD, tmp_path)
    assert seaway_json("check", again)[0]["items"] == seaway_json("check", WORLD)[0]["items"]
