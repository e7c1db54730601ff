"""Crashes, restarts and a failing disk."""

import json
import os
import random
import resource
import signal
import subprocess
import threading
import time

import pytest
from conftest import BUILD, PATIENCE, run, seaway, seaway_json
from operator_tools import ANY_PORT, CARGO, HARBOR, metric, wait_ticks, wait_until

KILLS = 200 if os.environ.get("SEAWAY_FULL_SIZE") else 4
RATE = 60


class Spawner(threading.Thread):
    """Spawns bodies durably, one after another, and keeps those that were acknowledged."""

    def __init__(self, address):
        super().__init__()
        self.address, self.acknowledged = address, []
        self.lock, self.stopped, self.process = threading.Lock(), False, None

    def run(self):
        while True:
            with self.lock:
                if self.stopped:
                    return
                self.process = subprocess.Popen(
                    [BUILD / "seaway", "ctl", "--server", self.address, "--durable", "--json",
                     "spawn", "crate", "--at", f"{10 * len(self.acknowledged)},1,-50"],
                    stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            output = self.process.communicate()[0]
            self.acknowledged += [json.loads(output)] if output else []
            time.sleep(0.05)

    def stop(self):
        with self.lock:
            self.stopped = True
            if self.process:
                self.process.kill()
        if self.ident:
            self.join()


@pytest.mark.parametrize("seed", range(KILLS))
def test_killed_daemon_resumes_and_verifies(daemon, world, tmp_path, seed):
    chance = random.Random(seed)
    path = tmp_path / "run.swr"
    options = ["--checkpoint-seconds", 1] + (["--rotate-seconds", 1] if seed % 4 >= 2 else [])
    server = daemon(world(HARBOR + (CARGO if seed % 3 == 0 else "")), "--http", ANY_PORT,
                    "--record", path, *options)
    spawner = Spawner(server.address)
    if seed % 2:  # durable commands hurry the disk, so half of the runs have none
        spawner.start()
    time.sleep(chance.uniform(0, 2))
    reached = metric(server, "tick")
    server.stop(signal.SIGKILL)
    spawner.stop()

    [torn] = seaway_json("replay", "verify", path)
    assert not torn["complete"] and torn["last_tick"] >= reached - RATE
    assert all(spawn["tick"] <= torn["last_tick"] for spawn in spawner.acknowledged)
    print(f"lost {max(0, reached - torn['last_tick']):.0f} ticks,",
          f"kept {len(spawner.acknowledged)} durable commands")

    # The resume is killed too, often before it is ready.
    resume = ["--resume", path, "--listen", ANY_PORT, *options]
    with subprocess.Popen([BUILD / "seawayd", *map(str, resume)], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as doomed:
        time.sleep(chance.uniform(0, 0.1))
        doomed.kill()
    run("seawayd", *resume, "--ticks", 5)
    *_, whole = seaway_json("replay", "verify", *sorted(tmp_path.glob("run.0*.swr")), path)
    assert whole["complete"] and whole["last_tick"] >= torn["last_tick"] + 5
    bodies = {body["id"] for body in seaway_json("replay", "export", path)}
    assert {spawn["id"] for spawn in spawner.acknowledged} <= bodies


def test_announced_weather_survives_a_crash_and_clients_come_back(daemon, world, tmp_path):
    path = tmp_path / "run.swr"
    start = [world(HARBOR), "--record", path, "--continue", "--http", ANY_PORT]
    server = daemon(*start)
    with open(tmp_path / "watched", "w") as output:
        watcher = subprocess.Popen(
            [BUILD / "seaway", "watch", "--server", server.address, "--json"], stdout=output)
    try:
        wait_until(lambda: "first" in (tmp_path / "watched").read_text())
        [change] = seaway_json("ctl", "--server", server.address, "weather", "ocean", "storm",
                               "--over", 0.1)
        ask = ["query", "--tick", change["tick"] + 10, "--at", "3,4"]
        [before] = seaway_json(*ask, "--server", server.address)
        server.stop(signal.SIGKILL)

        server = daemon(*start, "--listen", server.address)
        assert "resumed" in server.log() and "torn" in server.log()
        [after] = seaway_json(*ask, "--server", server.address)
        [unchanged] = seaway_json(*ask, "--world", world(HARBOR))
        assert after["height"] == before["height"] != unchanged["height"]
        seaway("ctl", "--server", server.address, "spawn", "crate", "--at", "5,1,5", "--name=new")
        wait_until(lambda: '"new"' in (tmp_path / "watched").read_text())
    finally:
        watcher.terminate()
        watcher.wait(PATIENCE)


def test_game_goes_on_through_a_full_disk(daemon, world, tmp_path):
    path = tmp_path / "run.swr"
    server = daemon(world(HARBOR), "--http", ANY_PORT, "--record", path)
    spawn = ["ctl", "--server", server.address, "spawn", "crate", "--at", "50,0,0"]
    pid, size = server.process.pid, resource.RLIMIT_FSIZE
    limits = resource.prlimit(pid, size)
    resource.prlimit(pid, size, (path.stat().st_size - 200, limits[1]))  # the log still fits
    wait_until(lambda: metric(server, "recorder_failures_total") >= 1)
    assert metric(server, "recorder_healthy") == 0
    assert "error" in server.log() and "run.swr: cannot write: File too large" in server.log()
    wait_ticks(server, 5)
    seaway(*spawn)
    seaway(*spawn, "--durable", status=4)

    resource.prlimit(pid, size, limits)
    wait_until(lambda: metric(server, "recorder_healthy") == 1)
    seaway(*spawn, "--durable")
    assert server.stop() == 0
    parts = [tmp_path / "run.000001.swr", path]
    assert "gap" in seaway("replay", "verify", *parts, status=2).stderr
    verdicts = [seaway_json("replay", "verify", part)[0] for part in parts]
    assert [verdict["complete"] for verdict in verdicts] == [False, True]


def test_existing_recording_is_not_overwritten_unasked(world, tmp_path):
    start = [world(HARBOR), "--listen", ANY_PORT, "--ticks", 1, "--record", tmp_path / "run.swr"]
    (tmp_path / "run.swr").write_text("precious")
    assert "already exists" in run("seawayd", *start, status=2).stderr
    assert "not a Seaway recording" in run("seawayd", *start, "--continue", status=2).stderr
    assert (tmp_path / "run.swr").read_text() == "precious"
    run("seawayd", *start, "--overwrite")
    seaway("replay", "verify", tmp_path / "run.swr")
