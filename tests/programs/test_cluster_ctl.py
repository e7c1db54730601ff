"""`seaway ctl` and the metrics against each node of a real cluster."""

import shutil
import subprocess
import urllib.request

from cluster_worlds import SEA
from conftest import seaway
from local_cluster import PATIENCE, Cluster, until

BODIES = """
- {name: home, model: crate, at: [-900, 0, 0]}
- {name: far, model: crate, at: [900, 0, 0], values: {gold: 7}}
- {name: further, model: crate, at: [905, 0, 0]}
- {name: near, model: crate, at: [90, 0, 0]}
rules: game.lua
"""
RULES = 'seaway.on("message", function(message) seaway.set_world("heard", message.data) end)'
ODD_NAME = 'spare "1" \\'


def test_every_node_answers_for_the_whole_cluster(tmp_path):
    (tmp_path / "game.lua").write_text(RULES)
    with Cluster(tmp_path, SEA + BODIES, "--lease", 30) as cluster:
        west = cluster.start("west", "--holds", "rest")
        east, spare = cluster.begin("east", "--holds", "east"), cluster.begin(ODD_NAME)
        east.ready(), spare.ready()
        until(lambda: east.metric("bodies") == 3 and west.metric("node_mirrors") == 1, "a handover")

        def ask(node, *words):
            return until(lambda: node.ctl(*words), " ".join(map(str, words)))

        for node in [west, east, spare]:
            assert [ask(node, "authority", name)[0]["node"] for name in ["home", "far"]] == [
                "west", "east"]
            assert [body["name"] for body in ask(node, "bodies")] == [
                "home", "far", "further", "near"]
        assert ask(spare, "inspect", "far")[0]["values"] == {"gold": 7}
        ask(west, "set", "far", "gold=8", "--durable")
        assert ask(east, "inspect", "far")[0]["values"] == {"gold": 8}
        until(lambda: [row for row in west.ctl("values") or [] if row["value"] == 8], "all values")
        ends = ["--at", "900,0,0", "--to", "905,0,0"]
        rope = ask(spare, "join", "rope", "far", "further", *ends)[0]["id"]
        assert [joint["id"] for joint in ask(west, "joints")] == [rope]
        ask(west, "unjoin", rope)
        ask(spare, "send", "hello", "ahoy")
        until(lambda: "ahoy" in str(east.ctl("values", "world")), "the message")
        ask(spare, "reload")
        until(lambda: east.metric("rules_loads_total") >= 2, "the reload")

        status = until(lambda: [each for each in ask(west, "status") if len(each["nodes"]) == 3],
                       "three nodes")[0]
        assert [status[key] for key in ["node", "bodies", "broker"]] == ["west", 1, "connected"]
        assert status["mirrors"] >= 1
        assert [[each[key] for key in ["name", "state", "holds", "address", "bodies_received"]]
                for each in status["nodes"]] == [
            ["west", "holding", "rest", west.address, 0],
            ["east", "holding", "east", east.address, 3],
            [ODD_NAME, "standby", "", spare.address, 0]]
        assert "holding" in seaway("ctl", "--server", east.address, "status").stdout

        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{spare.http}/metrics", timeout=PATIENCE) as reply:
            text = reply.read().decode()
        assert r'seaway_node_info{node="spare \"1\" \\",holds="",state="standby"} 1' in text
        assert spare.metric("cluster_territories") == 2
        assert spare.metric("node_sent_bytes_total") > 0
        if shutil.which("promtool"):
            subprocess.run(["promtool", "check", "metrics"], input=text, text=True, check=True)
