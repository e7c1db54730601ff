"""Seeded runs of kills, pauses, partitions, drains and broker restarts, on real processes."""

import contextlib
import json
import math
import os
import random
import signal
import statistics
import threading
import time
from collections import Counter

import pytest
from cluster_worlds import SEA, alone
from conftest import seaway
from local_cluster import PATIENCE, Cluster, until

RUNS = int(os.environ.get("SEAWAY_CLUSTER_RUNS", 1))
FULL_SIZE = "SEAWAY_FULL_SIZE" in os.environ
LEASE = 1.0
MOST_WAITING = 6  # commands, each a process, which would swamp a slow machine
TERRITORIES = ["rest", "east"]
FAULTS = ["kill", "partition", "pause", "broker_restart", "drain", "kill_with_broker"]

# Each circles across the border every few seconds, and touches nothing.
BOATS = 24
WORLD = SEA + "".join(
    f"- {{name: boat{i}, model: launch, at: [0, 0.4, {150 * i}], controls: {{throttle: 1,"
    f" rudder: 0.7}}, rotation: [0, {math.sin(i / 9)}, 0, {math.cos(i / 9)}]}}\n"
    for i in range(BOATS))


class Commander(threading.Thread):
    """Gives durable commands to any node, whatever its state, and notes which were acknowledged."""

    def __init__(self, cluster, seed):
        super().__init__(daemon=True)
        self.cluster, self.chance, self.done = cluster, random.Random(seed), threading.Event()
        self.waiting = []
        self.present, self.doubtful = {}, set()  # crates, by name; any other must be absent
        self.acknowledged = 0

    def give(self, number):
        node = self.chance.choice(self.cluster.living() or self.cluster.nodes[:1])
        if self.present and self.chance.random() < 0.3:
            name = self.chance.choice(sorted(self.present))
            words = ["remove", self.present.pop(name)]
        else:  # it is thrown across the border
            name, side = f"crate{number}", self.chance.choice([-1, 1])
            words = ["spawn", "crate", "--name", name, "--at", f"{2 * side},2,{-100 - 8 * number}",
                     "--velocity", f"{-15 * side},2,0"]
        self.doubtful.add(name)
        self.waiting.append((node.begin_ctl(*words, "--durable"), words[0], name))

    def collect(self, process, verb, name):
        output, _ = process.communicate(timeout=PATIENCE)
        if process.returncode == 0:
            self.acknowledged += 1
            self.doubtful.remove(name)
            if verb == "spawn":
                self.present[name] = json.loads(output)["id"]

    def run(self):
        number = 0
        while not self.done.wait(self.chance.uniform(0.05, 0.35)):
            for each in [each for each in self.waiting if each[0].poll() is not None]:
                self.waiting.remove(each)
                self.collect(*each)
            if len(self.waiting) < MOST_WAITING:
                self.give(number := number + 1)

    def finish(self):
        """One that still waits for a node that has died stays in doubt."""
        self.done.set()
        self.join()
        for each in self.waiting:
            each[0].kill()
            self.collect(*each)


class Run:
    def __init__(self, cluster, seed):
        self.cluster, self.chance = cluster, random.Random(seed)
        self.takeovers = []  # in seconds
        holds = self.chance.sample(TERRITORIES, 2)
        for node in [*(self.begin("--holds", each) for each in holds), self.begin()]:
            node.ready()
        self.settle()

    def begin(self, *options):
        name = f"node{len(self.cluster.nodes)}"
        return self.cluster.begin(name, "--record", self.cluster.folder / f"{name}.swr", *options)

    def holders(self):
        """By territory, once each has one holder and those are in step."""
        nodes = self.cluster.living()
        held = [(territory, node) for node in nodes if (territory := node.holds())]
        if sorted(territory for territory, _ in held) != sorted(TERRITORIES):
            return None
        with contextlib.suppress(OSError):
            ticks = [node.metric("tick") for _, node in held]
            if max(ticks) - min(ticks) < 30 and all(node.is_ready() for node in nodes):
                return dict(held)

    def settle(self):
        return until(self.holders, "a holder of each territory")

    def await_successor(self, victim, territory, since):
        """It serves once it has caught up, and answers a client."""
        def successor():
            return next((node for node in self.cluster.living()
                         if node is not victim and node.holds() == territory), None)

        def serves():
            node = successor()
            others = [each for each in self.cluster.living()
                      if each not in (node, victim) and each.holds()]
            with contextlib.suppress(OSError):
                present = max([each.metric("tick") for each in others], default=0)
                return node and node.metric("tick") > present - 20 and node.is_ready()

        until(serves, f"a successor for {territory}")
        until(lambda: (node := successor()) and node.ctl("status"), "its answer")
        self.takeovers.append(time.monotonic() - since)

    def kill(self, victim, territory):
        since = time.monotonic()
        victim.stop(signal.SIGKILL)
        self.await_successor(victim, territory, since)
        self.begin(*self.chance.choice([[], ["--holds", territory]])).ready()

    def drain(self, victim, territory):
        since = time.monotonic()
        assert victim.stop() == 0, victim.log()
        self.await_successor(victim, territory, since)
        self.begin().ready()

    def outlast(self, victim, territory):
        """Either until the standby serves, or for about a lease, so that the two race."""
        if self.chance.random() < 0.5:
            self.await_successor(victim, territory, time.monotonic())
        else:
            time.sleep(self.chance.uniform(0.3, 1.7) * LEASE)

    def pause(self, victim, territory):
        victim.process.send_signal(signal.SIGSTOP)
        self.outlast(victim, territory)
        victim.process.send_signal(signal.SIGCONT)

    def partition(self, victim, territory):
        victim.link.whole.clear()
        self.outlast(victim, territory)
        victim.link.whole.set()

    def broker_restart(self, victim, territory):
        self.cluster.broker.stop(self.chance.choice([signal.SIGKILL, signal.SIGINT]))
        time.sleep(self.chance.uniform(0, 2) * LEASE)
        self.cluster.broker.start()

    def kill_with_broker(self, victim, territory):
        victim.stop(signal.SIGKILL)
        self.broker_restart(victim, territory)
        self.begin("--holds", territory).ready()

    def suffer(self, fault):
        territory = self.chance.choice(TERRITORIES)
        victim = self.settle()[territory]
        time.sleep(self.chance.uniform(0.1, 0.8))
        getattr(self, fault)(victim, territory)


def census(run):
    """The bodies as each holder lists them, and how many the nodes own between them. That is a
    median, since the nodes are asked at different moments, and some bodies are on their way."""
    first, second = run.settle().values()
    before, counts = first.ctl("bodies"), []
    for _ in range(15):
        counts.append(sum(node.metric("bodies") for node in run.cluster.living()))
        time.sleep(0.02)
    after = second.ctl("bodies")
    if before and after and {body["id"] for body in before} == {body["id"] for body in after}:
        # A mirror whose removal was lost with a message is listed until it expires.
        if (owned := statistics.median(counts)) >= len(before):
            return [before, after], owned


@pytest.mark.parametrize("seed", range(RUNS))
def test_no_body_or_durable_command_is_lost_or_doubled(seed, tmp_path, record_property):
    with Cluster(tmp_path, WORLD, "--lease", LEASE) as cluster:
        run, commander = Run(cluster, seed), Commander(cluster, seed)
        faults = [FAULTS[(2 * seed + i) % len(FAULTS)] for i in range(2)]
        faults += run.chance.choices(FAULTS, k=2 if FULL_SIZE else 0)
        commander.start()
        try:
            for fault in faults:
                run.suffer(fault)
            run.settle()
            until(lambda: commander.acknowledged, "a durable command")
        finally:
            commander.finish()
        views, owned = until(lambda: census(run), "the holders to agree")
        for node in cluster.living():
            assert node.stop() == 0, node.log()

    names = Counter(body["name"] for body in views[0])
    assert max(names.values()) == 1 and owned == len(names)
    for view in views:
        expected = alone(cluster.world, view[0]["tick"])
        bodies = {body["id"]: body for body in view}
        for boat in expected.values():
            assert bodies[boat["id"]]["position"] == boat["position"], boat["name"]
        crates = {body["name"]: id for id, body in bodies.items() if id not in expected}
        assert {name: id for name, id in crates.items()
                if name not in commander.doubtful} == commander.present

    killed = faults.count("kill") + faults.count("kill_with_broker")
    assert Counter(node.process.returncode for node in cluster.nodes) == Counter(
        {0: len(cluster.nodes) - killed, -signal.SIGKILL: killed})
    assert [entry for node in cluster.nodes
            for entry in node.events("takeover_inexact", "handover_failed")] == []
    recordings = sorted(tmp_path.glob("node*.swr"))
    assert len(recordings) >= 2
    for path in recordings:
        seaway("replay", "verify", path)

    for fault, count in Counter(faults).items():
        record_property(fault, count)
    record_property("durable_commands", commander.acknowledged)
    record_property("recordings", len(recordings))
    for seconds in run.takeovers:
        record_property("takeover_seconds", seconds)
    # Only here does the outcome depend on how busy the machine is.
    assert not FULL_SIZE or max(run.takeovers, default=0) < LEASE + 2
