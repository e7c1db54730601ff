"""Seeded runs of kills, full disks and vanished files, which lose nothing acknowledged."""

import contextlib
import dataclasses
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
from conftest import BUILD, PATIENCE, Daemon, seaway, seaway_json
from disk_faults import FULL_DISKS, LOSSES, Disk
from operator_tools import CARGO, HARBOR

RUNS = int(os.environ.get("SEAWAY_RUNS", 8))
REFUSED = 4
ROTATIONS = [[], ["--rotate-mb", 0.001], ["--rotate-mb", 0.001, "--keep-mb", 0.001]]
PLAYER = 42
pytestmark = pytest.mark.usefixtures("hangups_heard")


@dataclasses.dataclass
class Harbor:
    """What all runs share. The player's token names the first of the two boats."""

    key: Path
    boats: list[int]
    admin: str
    player: str


@pytest.fixture(scope="module")
def harbor(tmp_path_factory: pytest.TempPathFactory) -> Harbor:
    key = tmp_path_factory.mktemp("harbor") / "key"
    key.with_name("world.yaml").write_text("seaway: 1\n" + HARBOR)
    *bodies, _ = seaway_json("simulate", key.with_name("world.yaml"), "--ticks", 1)
    boats = [body["id"] for body in bodies]
    seaway("token", "--new-key", key)
    token = ["token", "--key-file", key, "--reusable", "--lifetime", 86400]
    return Harbor(key, boats, seaway(*token, "--role", "admin").stdout.strip(),
                  seaway(*token, "--player", PLAYER, "--steer", boats[0]).stdout.strip())


class Run:
    """One session over several lives of its daemon, and what those have promised of it."""

    def __init__(self, seed: int, start: Callable[[], Daemon], path: Path, disk: Disk,
                 harbor: Harbor) -> None:
        self.chance, self.start, self.path, self.disk = random.Random(seed), start, path, disk
        self.harbor, self.spawns = harbor, 0
        self.steers: dict[int, bool] = {}  # by boat: whether the player may
        self.bodies: dict[str, int | None] = {}  # by name: its ID, or None if it was removed
        self.unsynced: dict[str, int] = {}  # carried out, so promised once anything later is
        self.resumable = True  # false from the loss of the file until a later promise
        self.counts: Counter[str] = Counter()

    def begin(self, *words: object) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [BUILD / "seaway", "ctl", "--server", self.server.address, "--json",
             "--token", self.harbor.admin, *map(str, words)],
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

    def durably(self, kind: str, *words: object) -> Any:
        """A grant or a revocation is durable unasked."""
        reply = self.ask(*words, *(["--durable"] if kind == "commands" else []))
        if reply:
            self.promise()
            self.counts[kind] += 1
        return reply

    def change_grant(self) -> None:
        """To the opposite of the last promise, so that a lost change shows."""
        boat = self.chance.choice(self.harbor.boats)
        steers = not self.steers.pop(boat, boat == self.harbor.boats[0])
        kind, verb = ("grants", "grant") if steers else ("revocations", "revoke")
        if self.durably(kind, verb, PLAYER, boat):
            self.steers[boat] = steers

    def new_body(self) -> tuple[str, list[str]]:
        self.spawns += 1
        name = f"crate{self.spawns}"
        return name, ["spawn", "crate", "--at", f"{10 * self.spawns},1,-50", "--name", name]

    def spawn(self) -> bool:
        name, words = self.new_body()
        if reply := self.durably("commands", *words):
            self.bodies[name] = reply["id"]
        return bool(reply)

    def spawn_unsynced(self) -> None:
        name, words = self.new_body()
        self.unsynced[name] = self.ask(*words)["id"]

    def remove(self) -> None:
        if present := [name for name, body in self.bodies.items() if body]:
            name = self.chance.choice(present)
            if self.durably("commands", "remove", self.bodies.pop(name)):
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
            self.counts["commands"] += 1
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
        steps = {self.spawn: 2, self.spawn_unsynced: 1, self.remove: 1, self.change_grant: 3,
                 self.lose_file: 3, self.fill_disk: 1, self.recover: 1}
        for step in self.chance.choices(list(steps), list(steps.values()), k=4):
            step()
        if not self.bodies:
            self.recover()
        (self.kill if self.chance.random() < 0.7 else self.stop)()

    def check(self) -> None:
        self.disk.mend()
        self.server = self.start()
        for boat, steers in self.steers.items():
            done = seaway("ctl", "--server", self.server.address, "--token", self.harbor.player,
                          "controls", boat, status=0 if steers else REFUSED)
            assert steers or "steer" in done.stderr
        self.stop()
        [verdict] = seaway_json("replay", "verify", self.path)
        last = seaway_json("replay", "export", self.path, "--from", verdict["last_tick"])
        found = {body["name"]: body["id"] for body in last}
        assert {name: found.get(name) for name in self.bodies} == self.bodies


@pytest.mark.parametrize("seed", range(RUNS))
def test_nothing_acknowledged_is_lost(daemon, world, tmp_path, disk, harbor, record_property,
                                      seed):
    path = tmp_path / "state/run.swr"
    path.parent.mkdir()
    arguments = [world(HARBOR + (CARGO if seed % 2 else "")), "--record", path, "--continue",
                 "--key-file", harbor.key, "--checkpoint-seconds", 1, *ROTATIONS[seed % 3]]
    run = Run(seed, lambda: daemon(*arguments, env=disk.env), path, disk, harbor)
    run.live()
    run.live()
    run.check()
    for name, count in run.counts.items():
        record_property(name, count)
