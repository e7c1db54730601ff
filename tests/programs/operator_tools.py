"""What the tests of a running daemon share."""

import time
import urllib.error
import urllib.request

from conftest import PATIENCE

HARBOR = """
seas:
  swell: {spectrum: jonswap, height: 1, period: 6, count: 8}
  storm: {beaufort: 6, count: 8}
water: [{name: ocean, kind: ocean, sea: swell}]
models:
  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}
  raft: {shapes: [{box: [5, 0.6, 5]}], density: 0.25}
bodies:
  - {name: first, model: crate, at: [0, 1, 0]}
  - {name: 'a "b", c', model: crate, at: [20, 1, 0]}
"""
CARGO = """
  - {name: raft, model: raft, at: [0, 0, 40]}
  - {name: cargo, model: crate, at: [0, 0.9, 40]}
"""
ANY_PORT = "127.0.0.1:0"

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def get(server, path):
    """The status and the text of one of a daemon's pages."""
    try:
        with _direct.open(f"http://{server.http}{path}", timeout=PATIENCE) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as refusal:
        return refusal.code, refusal.read().decode()


def metric(server, name):
    lines = get(server, "/metrics")[1].splitlines()
    return float(dict(line.rsplit(" ", 1) for line in lines if line[0] != "#")["seaway_" + name])


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def wait_ticks(server, count):
    target = metric(server, "tick") + count
    wait_until(lambda: metric(server, "tick") >= target)
