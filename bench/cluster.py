"""Two nodes against one process, and what passes between nodes. bench/cluster.c runs it."""

import contextlib
import json
import math
import operator
import os
import pathlib
import sys
import tempfile
import time
from collections.abc import Iterator

from local_cluster import SOURCE, Cluster, Node, until

RATE = 60
ROUNDS = 3
SPACINGS = {"boat": 100, "crate": 40}  # in metres
MOST_BODIES = 100_000


def report(work: str, value: float, unit: str, **target: float) -> None:
    print(json.dumps({"work": work, "value": value, "unit": unit, **target}), flush=True)


def ocean(model: str, columns: int, rows: int) -> str:
    """A 2 m sea of 32 waves, with the border at x = 0 down the middle of the columns. The boat is
    the demo's motor boat."""
    demo = (SOURCE / "examples/demo.yaml").read_text()
    boat = demo.split("  motor_boat:\n")[1].split("\n\n")[0]
    spacing = SPACINGS[model]
    return f"""
regions: [{{name: east, min: [0, -500, -30000], max: [30000, 500, 30000]}}]
seas: {{swell: {{spectrum: jonswap, height: 2, period: 6, spread: 25, choppiness: 1, count: 32}}}}
water: [{{name: ocean, kind: ocean, sea: swell}}]
models:
  crate: {{shapes: [{{box: [1, 1, 1]}}], density: 0.5}}
  boat:
{boat}
bodies:
- {{model: {model}, at: [{(1 - columns) * spacing / 2}, 0, {-rows * spacing / 2}],
   grid: {{count: [{columns}, 1, {rows}], step: {spacing}}}}}
"""


def processor_seconds(process: int) -> float:
    fields = pathlib.Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def time_ticks(node: Node, processes: list[int], ticks: int) -> tuple[float, list[float]]:
    """What a tick takes by the clock, and of each process's time."""
    def sample() -> list[float]:
        return [node.metric("tick"), time.monotonic(), *map(processor_seconds, processes)]

    first = sample()
    while (last := sample())[0] < first[0] + ticks:
        time.sleep(0.5)
    wall, *each = ((b - a) / (last[0] - first[0]) for a, b in zip(first[1:], last[1:]))
    return wall, each


@contextlib.contextmanager
def cluster_of(model: str, columns: int, rows: int) -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory() as folder, \
            Cluster(pathlib.Path(folder), ocean(model, columns, rows), "--lease", 10) as cluster:
        yield cluster


def start_pair(cluster: Cluster, bodies: int) -> list[Node]:
    nodes = [cluster.begin(name, "--holds", holds, direct=True).ready()
             for name, holds in [("west", "rest"), ("east", "east")]]
    until(lambda: all(node.metric("bodies") == bodies // 2 for node in nodes), "half on each node")
    time_ticks(nodes[0], [], RATE)
    return nodes


def time_one(model: str, columns: int, rows: int, ticks: int) -> tuple[float, float]:
    with cluster_of(model, columns, rows) as cluster:
        node = cluster.begin_alone("alone").ready()
        time_ticks(node, [], RATE)
        wall, (processor,) = time_ticks(node, [node.process.pid], ticks)
    return wall, processor


def time_two_apart(model: str, columns: int, rows: int, ticks: int) -> float:
    """The busier of two processes that share only the machine, whose cores may not be whole."""
    with cluster_of(model, columns, rows) as cluster:
        nodes = [cluster.begin_alone(name).ready() for name in ("one", "other")]
        time_ticks(nodes[0], [], RATE)
        firsts = [(node.metric("tick"), processor_seconds(node.process.pid)) for node in nodes]
        time_ticks(nodes[0], [], ticks)
        return max((processor_seconds(node.process.pid) - seconds) / (node.metric("tick") - tick)
                   for node, (tick, seconds) in zip(nodes, firsts))


def time_pair(model: str, columns: int, rows: int, ticks: int) -> tuple[float, ...]:
    """The busier node's time, the lighter's, the broker's, the clock's, and the most mirrors."""
    with cluster_of(model, 2 * columns, rows) as cluster:
        nodes = start_pair(cluster, 2 * columns * rows)
        processes = [each.process.pid for each in nodes] + [cluster.broker.process.pid]
        wall, (west, east, broker) = time_ticks(nodes[0], processes, ticks)
        mirrors = max(node.metric("node_mirrors") for node in nodes)
    return max(west, east), min(west, east), broker, wall, mirrors


def compare(model: str, **target: float) -> None:
    """Each process gets a square with a fifth more than it can step in time, so that it runs flat
    out. A shared machine's speed wanders, so the sides take turns, and each one's best counts."""
    most = 1.2 * 4900 / (time_one(model, 70, 70, 2 * RATE)[1] * RATE)
    columns = rows = math.isqrt(int(min(most, MOST_BODIES / 2)))
    count, work = columns * rows, (model, columns, rows, 4 * RATE)
    ones, pairs, aparts = zip(*((time_one(*work), time_pair(*work), time_two_apart(*work))
                                for _ in range(ROUNDS)))
    one_wall, one_processor = min(ones, key=operator.itemgetter(1))
    busier, lighter, broker, two_wall, mirrors = min(pairs)

    report(f"one process, {count:,} {model}s {SPACINGS[model]} m apart: a tick",
           1e3 * one_processor, "ms")
    report("  two nodes, with twice as many: the busier's tick", 1e3 * busier, "ms")
    report("  its mirrors, beside its own bodies", 100 * mirrors / count, "%")
    report("  the broker, for each tick", 1e3 * broker, "ms")
    report("  bodies a second on two cores, by processor time",
           2 * one_processor / max(busier, (busier + lighter + broker) / 2), "x one", **target)
    if min(one_wall, two_wall) > 1.02 / RATE:
        report("  and by the clock, flat out", 2 * one_wall / two_wall, "x one", **target)
    report("  two separate processes, which is the machine's best",
           2 * one_processor / min(aparts), "x one")


def bodies() -> None:
    """A crate is the cheapest body, so a node's own work weighs most beside it."""
    compare("boat", at_least=1.7)
    compare("crate", at_least=1.7)


def measure_traffic(columns: int, rows: int) -> float:
    """The bytes between nodes for each second of the world's time."""
    with cluster_of("crate", columns, rows) as cluster:
        west, _ = start_pair(cluster, columns * rows)
        totals = {"topic": 0, "log": 0}
        with cluster.broker.listen("seaway.>") as messages:
            first = tick = west.metric("tick")
            look = time.monotonic()
            while tick < first + 6 * RATE:
                subject, data = next(messages)
                if (kind := subject.split(".")[1]) in totals:
                    totals[kind] += len(data)
                if time.monotonic() > look:
                    tick, look = west.metric("tick"), time.monotonic() + 0.1
    sent, stored = (total * RATE / (tick - first) for total in totals.values())
    border = rows * SPACINGS["crate"] / 1000
    report(f"{columns * rows:,} crates, {border:g} km of border: between nodes",
           sent / 1e3, "kB/s")
    report("  stored in the logs", stored / 1e3, "kB/s")
    return sent


def traffic() -> None:
    base, wide, long = (measure_traffic(*size) for size in [(24, 50), (96, 50), (24, 200)])
    report("between nodes, with four times the world", wide / base, "x", at_most=1.1)
    report("between nodes, with four times the border", long / base, "x", at_most=4.2)


if __name__ == "__main__":
    {"bodies": bodies, "traffic": traffic}[sys.argv[1]]()
