"""Real clients and daemons: moving, draining, and where a node says that it is reached."""

import json
import subprocess

import pytest
from conftest import seaway
from local_cluster import BUILD, PATIENCE, Cluster, until
from test_websocket import upgrade

WORLD = """
regions: [{name: east, min: [0, -500, -5000], max: [5000, 500, 5000]}]
water: [{name: ocean, kind: ocean}]
models: {raft: {shapes: [{box: [4, 1, 2]}], density: 0.3}}
bodies: [{name: raft, model: raft, at: [400, 0.2, 0]}]
"""
RAFT = 1 << 17


def test_a_watcher_sees_across_a_border_and_is_sent_on_by_a_drain(tmp_path):
    key = tmp_path / "key"
    seaway("token", "--new-key", key)
    token = seaway("token", "--key-file", key).stdout.strip()
    with Cluster(tmp_path, WORLD, "--lease", 30, "--key-file", key) as cluster:
        west = cluster.start("west", "--holds", "rest")
        east = cluster.start("east", "--holds", "east")
        with (tmp_path / "seen").open("w") as seen:
            watcher = cluster.enter_context(subprocess.Popen(
                [BUILD / "seaway", "watch", "--server", west.address, "--token", token, "--json"],
                stdout=seen))
        cluster.callback(watcher.kill)

        def lines():
            return (tmp_path / "seen").read_text().split("\n")[:-1]
        until(lambda: lines() and west.events("node_heard"), "the raft")
        assert west.stop() == 0
        count = len(lines())
        until(lambda: lines()[count:], "more of the raft")
        assert west.events("client_moved") and not east.events("client_joined")
        assert {json.loads(line)["id"] for line in lines()} == {RAFT}


def test_a_page_of_one_node_may_join_another(tmp_path):
    with Cluster(tmp_path, WORLD) as cluster:
        west = cluster.start("west", "--holds", "rest")
        spare = cluster.start("spare", "--advertise", "wss://spare.test")
        until(lambda: upgrade(west, Origin="https://spare.test").status == 101, "its origin")
        until(lambda: upgrade(spare, Origin=f"http://{west.http}").status == 101, "the other's")
        assert upgrade(west, Origin="https://evil.test").status == 403


@pytest.mark.parametrize("words, message", [
    (["0.0.0.0"], '--advertise: no client can connect to "0.0.0.0"'),
    (["ws://sea.test"], "--advertise: a URL needs WebSockets on --http"),
    (["127.0.0.1", "--advertise", "127.0.0.2"], "one address and one URL at most"),
])
def test_a_bad_address_is_named_before_the_broker_is_asked(tmp_path, words, message):
    (tmp_path / "world.yaml").write_text("seaway: 1" + WORLD)
    done = subprocess.run(
        [BUILD / "seawayd", tmp_path / "world.yaml", "--listen", "127.0.0.1:0", "--node", "a",
         "--cluster", "nats://127.0.0.1:1", "--advertise", *words],
        capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert done.returncode == 2 and message in done.stderr
