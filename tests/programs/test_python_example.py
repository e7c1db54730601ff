"""A client made of stock ENet, protobuf and proto/ alone."""

import json
import subprocess
import sys

import pytest
from conftest import PATIENCE, SOURCE, seaway_json

PROTO = SOURCE / "proto"
SEA = """
seas: {swell: {spectrum: jonswap, height: 2, period: 8}}
water:
  - {name: bay, kind: lake, level: 0, sea: swell, outline: [[-99, -99], [99, -99], [0, 99]]}
"""


def example(*arguments, status=0):
    done = subprocess.run(
        [sys.executable, SOURCE / "examples/python/query.py", *map(str, arguments)],
        capture_output=True, text=True, timeout=PATIENCE,
    )
    assert done.returncode == status, done.stderr
    return done


def test_it_gets_the_bits_of_a_past_tick_from_the_daemon(daemon, world):
    path = world(SEA)
    server = daemon(path, "--start-tick", 1000)
    places = ["--at", "0,0", "--at", "12.5,-3", "--at", "500,0"]
    lines = example("ask", server.address, "--ago", 600, *places).stdout.splitlines()
    served = [json.loads(line) for line in lines]
    tick = served[0]["tick"]
    assert 400 <= tick <= seaway_json("ctl", "--server", server.address, "status")[0]["tick"] - 600
    expected = seaway_json("query", "--world", path, "--tick", tick, *places)
    assert served[:2] == [{key: each[key] for key in served[0]} for each in expected[:2]]
    assert (served[0]["water"], served[2]["water"], served[2]["height"]) == ("bay", None, None)
    assert "before tick 0" in example("ask", server.address, "--ago", 10**9, *places,
                                      status=1).stderr


def encode(envelope, text):
    return subprocess.run(
        ["protoc", f"-I{PROTO}", f"--encode=seaway.{envelope}", "seaway.proto"],
        input=text.encode(), capture_output=True, check=True,
    ).stdout


@pytest.mark.parametrize("name", [
    "client-hello", "client-query", "client-spawn", "client-weather",
    "server-welcome", "server-answer", "server-result", "server-refusal",
])
def test_it_decodes_each_golden_packet_to_the_text_beside_it(name):
    packet = PROTO / "golden" / f"{name}.hex"
    envelope = name.split("-")[0].title() + "Message"
    golden = bytes.fromhex(packet.read_text())
    assert encode(envelope, packet.with_suffix(".txt").read_text()) == golden
    assert encode(envelope, example("decode", packet).stdout) == golden
