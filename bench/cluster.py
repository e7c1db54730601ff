"""Two nodes against one process, and what passes between nodes. bench/cluster.c runs it."""

import contextlib
import json
import math
import os
import pathlib
import sys
import tempfile
import time
from collections.abc import Iterator

from local_cluster import Cluster, Node, until

RATE = 60
SPACING = 40  # metres between bodies, which is 625 to the square kilometre
MOST_BODIES = 100_000


def report(work: str, value: float, unit: str, **target: float) -> None:
    print(json.dumps({"work": work, "value": value, "unit": unit, **target}), flush=True)


def ocean(columns: int, rows: int) -> str:
    """Crates in a 2 m sea of 32 waves, with the border at x = 0 down the middle of the columns."""
    return f"""
regions: [{{name: east, min: [0, -500, -30000], max: [30000, 500, 30000]}}]
seas: {{swell: {{spectrum: jonswap, height: 2, period: 6, spread: 25, choppiness: 1, count: 32}}}}
water: [{{name: ocean, kind: ocean, sea: swell}}]
models: {{crate: {{shapes: [{{box: [1, 1, 1]}}], density: 0.5}}}}
bodies:
- {{model: crate, at: [{(1 - columns) * SPACING / 2}, 0, {-rows * SPACING / 2}],
   grid: {{count: [{columns}, 1, {rows}], step: {SPACING}}}}}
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
def cluster_of(columns: int, rows: int) -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory() as folder, \
            Cluster(pathlib.Path(folder), ocean(columns, rows)) as cluster:
        yield cluster


def start_pair(cluster: Cluster, bodies: int) -> list[Node]:
    nodes = [cluster.begin(name, "--holds", holds, direct=True).ready()
             for name, holds in [("west", "rest"), ("east", "east")]]
    until(lambda: cluster.own_counts(nodes) == [bodies // 2] * 2, "half of the bodies on each node")
    time_ticks(nodes[0], [], RATE)
    return nodes


def time_one(columns: int, rows: int, ticks: int) -> tuple[float, float]:
    with cluster_of(columns, rows) as cluster:
        node = cluster.begin_alone("alone").ready()
        time_ticks(node, [], RATE)
        wall, (processor,) = time_ticks(node, [node.process.pid], ticks)
    return wall, processor


def bodies() -> None:
    """Each process gets a fifth more than it can step in time, so that it runs flat out."""
    each = 1.2 * 10_000 / (time_one(100, 100, 2 * RATE)[1] * RATE)
    columns = math.isqrt(int(min(each, MOST_BODIES / 2) / 2))
    rows, ticks = 2 * columns, 8 * RATE
    count = columns * rows
    one_wall, one_processor = time_one(columns, rows, ticks)
    with cluster_of(2 * columns, rows) as cluster:
        nodes = start_pair(cluster, 2 * count)
        processes = [each.process.pid for each in nodes] + [cluster.broker.process.pid]
        two_wall, (west, east, broker) = time_ticks(nodes[0], processes, ticks)

    report(f"one process, {count:,} crates: a tick", 1e3 * one_processor, "ms")
    report(f"two nodes, {2 * count:,} crates: the busier's tick", 1e3 * max(west, east), "ms")
    report("  the broker, for each tick", 1e3 * broker, "ms")
    report("  bodies a second on two cores, by processor time",
           2 * one_processor / max(west, east, (west + east + broker) / 2), "x one", at_least=1.7)
    if min(one_wall, two_wall) > 1.02 / RATE:
        report("  and by the clock, flat out", 2 * one_wall / two_wall, "x one", at_least=1.7)


def measure_traffic(columns: int, rows: int) -> float:
    """The bytes between nodes for each second of the world's time."""
    with cluster_of(columns, rows) as cluster:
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
    report(f"{columns * rows:,} crates, {rows * SPACING / 1000:g} km of border: between nodes",
           sent / 1e3, "kB/s")
    report("  stored in the logs", stored / 1e3, "kB/s")
    return sent


def traffic() -> None:
    base, wide, long = (measure_traffic(*size) for size in [(24, 50), (96, 50), (24, 200)])
    report("between nodes, with four times the world", wide / base, "x", at_most=1.1)
    report("between nodes, with four times the border", long / base, "x", at_most=4.2)


if __name__ == "__main__":
    {"bodies": bodies, "traffic": traffic}[sys.argv[1]]()
