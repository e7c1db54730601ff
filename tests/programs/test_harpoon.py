"""The game of examples/harpoon, in its three forms, played over a slow and lossy link."""

import collections
import contextlib
import json
import math
import random
import re
import select
import socket
import subprocess
import threading
import time

import pytest

from conftest import BUILD, PATIENCE, SANITIZED, SOURCE, seaway, seaway_json

GAME = SOURCE / "examples" / "harpoon"
LIBS = BUILD / ".libs"
PRIZE_HALF_SIDES = (0.6, 0.25, 0.4)


def build(source, library, folder):
    makefile = (BUILD / "Makefile").read_text().replace("\\\n", " ")
    warnings = re.search(r"^WARNINGS = (.*)\$\(WERROR\)", makefile, re.M)[1].split()
    sanitizers = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
    subprocess.run(["cc", *warnings, "-Werror", *(sanitizers if SANITIZED else []), source,
                    "-o", folder / source.stem, f"-I{SOURCE}/include", f"-L{LIBS}",
                    f"-Wl,-rpath,{LIBS}", f"-lseaway-{library}", "-lm"], check=True)
    return folder / source.stem


@contextlib.contextmanager
def lossy_link(address, delay=0.075, loss=0.05):
    """Relays one client's datagrams to a server on loopback and back. Yields its own address."""
    server = ("127.0.0.1", int(address.split(":")[1]))
    dice, done = random.Random(17), threading.Event()

    def relay(link):
        client, waiting = None, collections.deque()
        while not done.is_set():
            wait = waiting[0][0] - time.monotonic() if waiting else delay
            if select.select([link], [], [], max(wait, 0))[0]:
                data, sender = link.recvfrom(65536)
                client = client if sender == server else sender
                if dice.random() >= loss:
                    waiting.append((time.monotonic() + delay, data,
                                    client if sender == server else server))
            while waiting and waiting[0][0] <= time.monotonic():
                link.sendto(*waiting.popleft()[1:])

    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
        link.bind(("127.0.0.1", 0))
        thread = threading.Thread(target=relay, args=(link,))
        thread.start()
        try:
            yield f"127.0.0.1:{link.getsockname()[1]}"
        finally:
            done.set()
            thread.join()


@pytest.fixture
def start(tmp_path):
    """start(*command) runs a program until the test ends. All share the file `log`."""
    with contextlib.ExitStack() as stack:
        log = stack.enter_context(open(tmp_path / "log", "a"))

        def run(*command):
            process = stack.enter_context(
                subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True))
            stack.callback(process.kill)
            return process

        yield run


def to_local(pose, point):
    x, y, z, w = pose["rotation"]
    axes = [(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
            (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
            (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y))]
    return [sum(a * (p - o) for a, p, o in zip(axis, point, pose["position"])) for axis in axes]


def strike(poses, boat, prize, when, aim):
    """Where a shot at that tick meets the prize's box, in its frame; None for a miss."""
    def pose(body):
        before, after = poses[body, int(when)], poses[body, int(when) + 1]
        return {key: [a + (b - a) * (when % 1) for a, b in zip(before[key], after[key])]
                for key in ("position", "rotation")}

    x, y, z = pose(boat)["position"]
    start, end = to_local(pose(prize), (x, y + 1, z)), to_local(pose(prize), aim)
    slabs = [sorted((side - a) / (b - a) for side in (-half, half))
             for a, b, half in zip(start, end, PRIZE_HALF_SIDES)]
    enter, leave = max(slab[0] for slab in slabs), min(slab[1] for slab in slabs)
    return [a + (b - a) * enter for a, b in zip(start, end)] if enter <= leave else None


@pytest.mark.parametrize("way", ["beside", "single", "rules"])
def test_a_player_harpoons_what_it_saw_and_tows_it_home_across_a_restart(way, start, tmp_path):
    recording, log = tmp_path / "game.swr", tmp_path / "log"
    player_program = build(SOURCE / "tests/programs/harpoon_player.c", "client", tmp_path)
    if way == "single":
        serve = [build(GAME / "single.c", "server", tmp_path), GAME / "world.yaml", recording]
    else:
        rules = ["--rules", GAME / "rules.lua"] if way == "rules" else []
        serve = [BUILD / "seawayd", GAME / "world.yaml", *rules, "--record", recording,
                 "--continue", "--listen"]

    def line_of(process):
        line = process.stdout.readline()
        assert line, log.read_text()
        return line

    def stop(process):
        process.terminate()
        assert process.wait(PATIENCE) == 0, log.read_text()

    beside = build(GAME / "beside.c", "client", tmp_path) if way == "beside" else None
    server = start(*serve, "127.0.0.1:0")
    address = line_of(server).split()[-1]
    game = start(beside, address) if beside else None
    with lossy_link(address) as far:
        player = start(player_program, far)
        joined, rope = json.loads(line_of(player)), json.loads(line_of(player))
        feed = seaway_json("watch", "--server", address, "--from", 0, "--ticks", 1,
                           "--kinds", "message")
        stop(server)
        server = start(*serve, address)
        back, scored = json.loads(line_of(player)), json.loads(line_of(player))
        assert player.wait(PATIENCE) == 0, log.read_text()
    assert not game or game.poll() is None, log.read_text()
    stop(server)

    boat, prize = joined["boat"], joined["prize"]
    assert joined["health"] == 100 and rope["between"] == [boat, prize]
    assert back == {"boat": boat, "health": 75, "score": 0}
    assert scored == {"score": 75}
    assert "rules.lua:" not in log.read_text()
    seaway("replay", "verify", recording)

    commands = seaway_json("replay", "export", recording, "--commands")
    assert [each["kind"] for each in commands if each["kind"] in ("spawn", "join", "remove")] == [
        "spawn", "join", "remove"]
    poses = {(line["id"], line["tick"]): line
             for line in seaway_json("replay", "export", recording, "--every", 1)
             if line.get("id") in (boat, prize) and "position" in line}
    shots = [(line, [float(number) for number in line["data"].split()]) for line in feed
             if line.get("name") == "fire"
             and re.fullmatch(r"(-?\d+\.\d{4} ?){3}", line.get("data", ""))]
    shot, aim = next((line, aim) for line, aim in shots
                     if strike(poses, boat, prize, line["seen"], aim))
    struck = strike(poses, boat, prize, shot["seen"], aim)
    assert math.dist(to_local(rope, rope["end"]), struck) < 0.02
    assert strike(poses, boat, prize, shot["tick"] - 1, aim) is None
