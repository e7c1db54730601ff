"""Seeded runs of kills, full disks and vanished files, which lose nothing acknowledged."""

import contextlib
import json
import os
import random
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from conftest import BUILD, PATIENCE, Daemon, seaway_json
from disk_faults import FULL_DISKS, LOSSES, Disk
from operator_tools import CARGO, HARBOR

RUNS = int(os.environ.get("SEAWAY_RUNS", 8))
REFUSED = 4
ROTATIONS = [[], ["--rotate-mb", 0.001], ["--rotate-mb", 0.001, "--keep-mb", 0.001]]


class Run:
    """One session over several lives of its daemon, and what those have promised of it."""

    def __init__(self, seed: int, start: Callable[[], Daemon], path: Path, disk: Disk) -> None:
        self.chance, self.start, self.path, self.disk = random.Random(seed), start, path, disk
        self.spawns = 0
        self.bodies: dict[str, int | None] = {}  # by name: its ID, or None if it was removed
        self.unsynced: dict[str, int] = {}  # carried out, so promised once anything later is
        self.resumable = True  # false from the loss of the file until a later promise
        self.counts: Counter[str] = Counter()

    def begin(self, *words: object) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [BUILD / "seaway", "ctl", "--server", self.server.address, "--json", *map(str, words)],
            stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def ask(self, *words: object) -> Any:
        """The reply, or None if the command was refused for the recorder's sake."""
        process = self.begin(*words)
        output, complaint = process.communicate(timeout=PATIENCE)
        if process.returncode == REFUSED and b"durable" in complaint:
            return None
        assert process.returncode == 0, complaint
        return json.loads(output)

    def promise(self) -> None:
        self.bodies.update(self.unsynced)
        self.unsynced, self.resumable = {}, True

    def durably(self, *words: object) -> Any:
        reply = self.ask(*words, "--durable")
        if reply:
            self.promise()
            self.counts["acknowledged"] += 1
        return reply

    def new_body(self) -> tuple[str, list[str]]:
        self.spawns += 1
        name = f"crate{self.spawns}"
        return name, ["spawn", "crate", "--at", f"{10 * self.spawns},1,-50", "--name", name]

    def spawn(self) -> bool:
        name, words = self.new_body()
        if reply := self.durably(*words):
            self.bodies[name] = reply["id"]
        return bool(reply)

    def spawn_unsynced(self) -> None:
        name, words = self.new_body()
        self.unsynced[name] = self.ask(*words)["id"]

    def remove(self) -> None:
        if present := [name for name, body in self.bodies.items() if body]:
            name = self.chance.choice(present)
            if self.durably("remove", self.bodies.pop(name)):
                self.bodies[name] = None

    def fill_disk(self) -> None:
        self.disk.turn_on(self.chance.choice([*FULL_DISKS, "no-files"]))
        self.counts["full disks"] += 1

    def lose_file(self) -> None:
        with contextlib.suppress(FileNotFoundError):  # it may be lost already
            self.resumable = False
            LOSSES[self.chance.choice(list(LOSSES))](self.path)
            self.counts["lost files"] += 1

    def recover(self) -> None:
        self.disk.mend()
        deadline = time.monotonic() + PATIENCE
        while not self.spawn():
            assert time.monotonic() < deadline, self.server.log()
            time.sleep(0.7)

    def kill(self) -> None:
        """With a command on its way, which counts if its reply gets out."""
        if not self.resumable:
            self.recover()
        name, words = self.new_body()
        process = self.begin(*words, "--durable")
        time.sleep(self.chance.uniform(0, 0.1))
        self.server.stop(signal.SIGKILL)
        process.kill()
        if output := process.communicate()[0]:
            self.promise()
            self.bodies[name] = json.loads(output)["id"]
            self.counts["acknowledged"] += 1
        self.unsynced = {}
        self.counts["kills"] += 1

    def stop(self) -> None:
        self.disk.mend()
        assert self.server.stop(self.chance.choice([signal.SIGTERM, signal.SIGHUP])) == 0
        self.promise()
        [info] = seaway_json("replay", "info", self.path)
        assert info["complete"] and f"stopped with hash {info['hash']}" in self.server.log()

    def live(self) -> None:
        self.disk.mend()
        if self.chance.random() < 0.15:
            self.fill_disk()
        self.server = self.start()
        steps = {self.spawn: 3, self.spawn_unsynced: 1, self.remove: 2, self.lose_file: 3,
                 self.fill_disk: 1, self.recover: 1}
        for step in self.chance.choices(list(steps), list(steps.values()), k=4):
            step()
        if not self.bodies:
            self.recover()
        (self.kill if self.chance.random() < 0.7 else self.stop)()

    def check(self) -> None:
        self.disk.mend()
        self.server = self.start()
        self.stop()
        [verdict] = seaway_json("replay", "verify", self.path)
        last = seaway_json("replay", "export", self.path, "--from", verdict["last_tick"])
        found = {body["name"]: body["id"] for body in last}
        assert {name: found.get(name) for name in self.bodies} == self.bodies


@pytest.mark.parametrize("seed", range(RUNS))
def test_nothing_acknowledged_is_lost(daemon, world, tmp_path, disk, record_property, seed):
    path = tmp_path / "state/run.swr"
    path.parent.mkdir()
    arguments = [world(HARBOR + (CARGO if seed % 2 else "")), "--record", path, "--continue",
                 "--checkpoint-seconds", 1, *ROTATIONS[seed % 3]]
    run = Run(seed, lambda: daemon(*arguments, env=disk.env), path, disk)
    run.live()
    run.live()
    run.check()
    for name, count in run.counts.items():
        record_property(name, count)
