"""Real nodes on a real broker: what crosses their border, and what an operator is told."""

import base64
import contextlib
import itertools
import json
import math
import os
import shutil
import signal
import socket
import subprocess
import time

import pytest
import recording
from cluster_worlds import SEA, alone
from conftest import BUILD, SOURCE, run, seaway, seaway_json
from local_cluster import LOOPBACK, PATIENCE, Broker, Cluster, Link, until

BOAT = "- {name: boat, model: launch, at: [-30, 0.4, 0], controls: {throttle: 1}}\n"
ISLANDS = """
- {name: tug, model: launch, at: [-10, 0.4, 100], controls: {throttle: 1}}
- {name: tow, model: barge, at: [-28, 0.4, 100]}
- {model: crate, at: [-28, 1.45, 100]}
- {name: ship, model: ship, at: [-16, 0.5, 200], velocity: [4, 0, 0], controls: {throttle: 1}}
- {model: crate, at: [-22, 2.52, 198], velocity: [4, 0, 0], grid: {count: [3, 2, 2], step: 1.02}}
- {model: sailor, at: [-18, 2.92, 202], velocity: [4, 0, 0], controls: {move_x: 0.25}}
- {model: sailor, at: [-10, 2.92, 197], velocity: [4, 0, 0], controls: {move_z: 0.15}}
- {name: ram, model: launch, at: [-20, 0.4, 300], controls: {throttle: 1}}
- {name: rammed, model: launch, at: [20, 0.4, 300.5], rotation: [0, 1, 0, 0],
   controls: {throttle: 1}}
joints:
- {kind: rope, between: [tug, tow], local_at: [-3, 0, 0], local_to: [4, 0, 0], length: 11.5,
   stiffness: 40000}
"""


@pytest.mark.skipif("SEAWAY_FULL_SIZE" not in os.environ, reason="it takes 12 s of real time")
def test_a_boat_a_tow_a_ship_and_a_collision_agree_with_one_process(tmp_path, record_property):
    last = 720
    with Cluster(tmp_path, SEA + BOAT + ISLANDS) as cluster:
        west, east = (cluster.start(name, "--holds", holds, "--record", tmp_path / f"{name}.swr")
                      for name, holds in [("west", "rest"), ("east", "east")])
        until(lambda: min(west.metric("tick"), east.metric("tick")) > last, "the last tick")
        assert east.metric("bodies") >= 19
        assert west.stop() == east.stop() == 0

    def positions(*arguments):
        lines = seaway_json(*arguments, "--every", 1)
        return {(line["tick"], line["id"]): line["position"] for line in lines if "id" in line}

    expected = positions("simulate", cluster.world, "--ticks", last)
    boat, *_, ram, rammed = alone(cluster.world, 0)
    assert 0 < min(expected[last, boat][0], expected[last, boat + 1][0])
    assert min(math.dist(expected[tick, ram], expected[tick, rammed]) for tick in range(last)) < 6.1
    for name in ["west", "east"]:
        seaway("replay", "verify", tmp_path / f"{name}.swr")
        seen = positions("replay", "export", tmp_path / f"{name}.swr", "--to", last)
        assert all(key in seen for key in expected if key[0] >= last - 600)
        assert all(at == expected[key] for key, at in seen.items() if key[1] == boat)
        furthest = max(math.dist(at, expected[key]) for key, at in seen.items())
        record_property("metres_from_one_process", furthest)
        assert furthest <= 0.05


def refusal(node, status=2):
    assert node.process.wait(PATIENCE) == status, node.log()
    return " ".join(json.loads(line)["message"] for line in node.log().splitlines())


def test_an_edited_world_file_is_told_of_and_another_world_or_revision_is_refused(tmp_path):
    with Cluster(tmp_path, SEA + BOAT) as cluster:
        west = cluster.start("west", "--holds", "rest")
        other = tmp_path / "other.yaml"
        other.write_text(cluster.world.read_text().replace("height: 1,", "height: 2,"))
        assert 'a different world: node "west" began it with "world.yaml"' in refusal(
            cluster.begin("stranger", "--holds", "east", world=other))
        other.replace(cluster.world)
        east = cluster.start("east", "--holds", "east")
        assert "`seaway ctl apply` brings it in" in east.events("world_differs")[0]["message"]

        remover = cluster.begin("remover", "--remove-territory", "east")
        assert remover.process.wait(PATIENCE) == 0, remover.log()
        assert remover.events("territory_removed")
        until(lambda: west.metric("cluster_territories") == 1, "one territory")
        assert east.stop() == 0
        for _ in range(2):
            assert west.ctl("set", "world", "laps=-2", "--increment")
        assert west.ctl("values", "world")[0]["value"] == -4
        assert west.stop() == 0

        # Another cluster gets this one's founding, as the next revision would have written it.
        stored = cluster.broker.ask("$JS.API.STREAM.MSG.GET.seaway_log_world", b'{"seq":1}')
        part = base64.b64decode(stored["message"]["data"])
        frame = part.index(b"\x28\xb5\x2f\xfd")  # zstd's; a first byte of 1 means uncompressed
        founding = bytearray(b"\x01" + part[1:frame] + recording.decompress(part[frame:], 1 << 20))
        release = seaway("--version").stdout.split()[1]
        revision = founding.index(f"{release}\x04west".encode()) - 2
        founding[revision] += 1
        cluster.broker.ask("$JS.API.STREAM.CREATE.later_log_world",
                           b'{"name":"later_log_world","subjects":["later.log.world.>"]}')
        cluster.broker.ask("later.log.world.entry.0", bytes(founding))
        assert f"given the cluster simulation revision {founding[revision]} " in refusal(
            cluster.begin("old", "--holds", "rest", "--cluster-name", "later"))


def test_a_node_that_would_admit_other_clients_is_refused_and_leaves_no_territory(tmp_path):
    key, other = tmp_path / "key", tmp_path / "other"
    seaway("token", "--new-key", key)
    seaway("token", "--new-key", other)
    with Cluster(tmp_path, SEA + BOAT) as cluster:
        west = cluster.start("west", "--holds", "rest", "--key-file", key)
        for options, complaint in [([], "has a --key-file, and this node has none"),
                                   (["--key-file", other], "has another key or --match"),
                                   (["--key-file", key, "--match", "m"], "has another key"),
                                   (["--key-file", tmp_path / "absent"], "absent")]:
            assert complaint in refusal(cluster.begin("odd", "--holds", "east", *options))
        spare = cluster.start("spare", "--key-file", key)
        key.unlink()
        assert west.stop() == 0
        until(lambda: spare.holds() and spare.events("node_gone"), "a takeover")
        assert spare.stop() == 0
        again = cluster.start("again", "--holds", "rest", "--key-file", other)
        until(lambda: again.metric("bodies") == 1, "the world, under a new key")
        assert again.metric("cluster_territories") == 1


def test_nodes_tell_of_another_border_other_rules_and_a_name_in_use(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.lua").write_text(f"local {name}")
    with Cluster(tmp_path, SEA + BOAT) as cluster:
        west = cluster.start("west", "--holds", "rest", "--rules", tmp_path / "a.lua")
        cluster.start("twin", "--node", "west", "--holds", "east", "--border", 40,
                      "--rules", tmp_path / "b.lua")
        until(lambda: west.events("rules_differ"), "a warning")
        told = " ".join(event["message"] for event in west.events("node_differs"))
        assert "a --border of 40 m, and this node of 250 m" in told
        assert 'also named "west"' in told


def test_a_node_takes_the_systemd_unit_s_options_and_ctl_outlasts_a_takeover(tmp_path):
    unit = next((SOURCE / "packaging").glob("seawayd@.service*")).read_text()
    words = next(line for line in unit.splitlines() if line.startswith("ExecStart=")).split()
    options = [word.replace("%S/seaway/%i", str(tmp_path)) for word in words[2:-1]]
    with Cluster(tmp_path, SEA + BOAT, "--lease", 1, *options) as cluster:
        assert cluster.start("west", "--holds", "rest").stop() == 0
        spare = cluster.start("spare")  # a join waits until it has taken the territory
        assert spare.ctl("status")[0]["node"] == "spare"
        until(spare.holds, "a takeover")
        until((tmp_path / "session.000001.swr").exists, "its recording")
        assert spare.stop() == 0
    for name in ["session.swr", "session.000001.swr"]:
        seaway("replay", "verify", tmp_path / name)


def test_retention_counts_the_recordings_of_a_node_s_earlier_terms(tmp_path):
    options = ["--record", tmp_path / "sea.swr", "--rotate-seconds", 3600, "--keep-mb", 0.001]
    with Cluster(tmp_path, SEA + BOAT, "--lease", 1, *options) as cluster:
        assert cluster.start("first", "--holds", "rest").stop() == 0
        second = cluster.start("second", "--holds", "rest")
        until(lambda: second.events("recorder_pruned"), "the first term's file to go")
        assert second.stop() == 0
    assert [path.name for path in tmp_path.glob("*.swr")] == ["sea.swr"]


def test_an_absent_broker_is_worth_another_try_and_a_wrong_password_is_not(tmp_path):
    with Cluster(tmp_path, SEA + BOAT, config="authorization {user: node, password: x}") as cluster:
        def complaint(port, status):
            text = run("seawayd", cluster.world, "--node", "west", "--listen", f"{LOOPBACK}:0",
                       "--cluster", f"nats://node:sesame@{LOOPBACK}:{port}", status=status).stderr
            assert "sesame" not in text
            return text

        assert "refuses these credentials" in complaint(cluster.broker.port, 2)
        (tmp_path / "secret").write_text("node:x\n")
        assert cluster.start("west", "--nats-credentials", tmp_path / "secret").stop() == 0
        cluster.broker.stop()
        link = Link(cluster.broker)
        cluster.callback(link.close)
        assert f"no broker answers at {LOOPBACK}:{link.port}" in complaint(link.port, 75)


def test_a_node_waits_out_a_broker_that_restarts_or_comes_back_empty(tmp_path):
    with Cluster(tmp_path, SEA + BOAT, "--lease", 0.5) as cluster:
        def spawn(name):
            return west.ctl("spawn", "crate", "--at", "0,1,50", "--name", name, "--durable")

        west = cluster.start("west", "--holds", "rest")
        until(lambda: spawn("before"), "a durable spawn")
        cluster.broker.stop()
        (tmp_path / "store").rename(tmp_path / "kept")
        cluster.broker.start()
        trouble = until(lambda: west.events("broker_trouble"), "a complaint")
        assert "the broker has lost entries" in trouble[0]["message"]
        assert "has closed the connection" in west.events("broker_lost")[0]["message"]
        until(lambda: not west.is_ready(), "the lease to end")

        cluster.broker.stop()
        shutil.rmtree(tmp_path / "store")
        (tmp_path / "kept").rename(tmp_path / "store")
        cluster.broker.start()
        until(lambda: spawn("after"), "a durable spawn")
        assert west.stop() == 0
        again = cluster.start("again", "--holds", "rest")
        bodies = until(lambda: again.holds() and again.ctl("bodies"), "its bodies")
        assert {body["name"] for body in bodies} == {"boat", "before", "after"}


@pytest.mark.skipif("SEAWAY_FULL_SIZE" not in os.environ, reason="elections take many seconds")
def test_three_replicas_outlive_the_death_of_each_server(tmp_path, record_property):
    with contextlib.ExitStack() as stack:
        ports = [stack.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1]
                 for _ in range(3)]
    routes = [f"nats://{LOOPBACK}:{port}" for port in ports]
    configs = [f'server_name: s{port}\ncluster {{name: c, listen: "{LOOPBACK}:{port}", '
               f"routes: {json.dumps(routes)}}}" for port in ports]
    with Cluster(tmp_path, SEA + BOAT, "--nats-replicas", 3, config=configs[0]) as cluster:
        brokers = [cluster.broker]
        for number in (1, 2):
            (tmp_path / f"broker{number}").mkdir()
            brokers.append(Broker(tmp_path / f"broker{number}", configs[number]))
            cluster.callback(brokers[-1].stop)
        links = [Link(broker) for broker in brokers]
        for link in links:
            cluster.callback(link.close)
        urls = ",".join(f"nats://{LOOPBACK}:{link.port}" for link in links)
        west = cluster.start("west", "--holds", "rest", "--cluster", urls)
        made, numbers = set(), itertools.count()

        def spawn():
            at = f"-90,1,{5 * next(numbers)}"
            if reply := west.is_ready() and west.ctl("spawn", "crate", "--at", at, "--durable"):
                made.add(reply[0]["id"])
            return reply

        for broker in brokers:
            until(spawn, "a durable spawn")
            since = time.monotonic()
            broker.stop()
            until(spawn, "a durable spawn")
            record_property("election_seconds", time.monotonic() - since)
            broker.start()
            time.sleep(3)  # for it to catch up, lest two be away at once
        west.stop(signal.SIGKILL)
        heir = cluster.start("heir", "--holds", "rest", "--cluster", urls)
        bodies = until(lambda: heir.holds() and heir.ctl("bodies"), "its bodies")
        assert made <= {body["id"] for body in bodies}


def test_the_script_starts_a_cluster_of_the_demo_and_stops_it_whole(tmp_path):
    with subprocess.Popen(
        [SOURCE / "scripts/cluster", "--port", "0", "--no-build"], stdout=subprocess.PIPE,
        text=True, env={**os.environ, "BUILD": str(BUILD), "TMPDIR": str(tmp_path)},
    ) as script:
        try:
            nodes = {}
            for line in script.stdout:
                if line.startswith("Ctrl-C"):
                    break
                if len(words := line.split()) == 4 and words[1].isdigit():
                    nodes[words[0]] = words[1:]
            assert list(nodes) == ["west", "east", "spare"]

            def holdings():
                status = seaway("ctl", "status", "--server", nodes["spare"][1]).stdout
                return {tuple(line.split()[:3]) for line in status.splitlines()[-3:]}

            until(lambda: holdings() == {("west", "holding", "rest"), ("east", "holding", "east"),
                                         ("spare", "standby", "-")}, "the nodes to hear each other")
        finally:
            script.send_signal(signal.SIGTERM)
        assert script.wait(PATIENCE) == 0
    assert not any(os.path.exists(f"/proc/{process}") for process, _, _ in nodes.values())
    assert not list(tmp_path.iterdir())
