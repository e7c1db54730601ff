#!/usr/bin/python3
"""Asks a Seaway server for the water at a past tick, with no Seaway library.

It needs python3-enet, python3-protobuf, protoc and the proto/ folder.

    query.py ask 127.0.0.1:7447 --ago 6 --at 0,0 --at 12.5,-3
    query.py decode ../../proto/golden/server-answer.hex
"""

import argparse
import importlib
import json
import math
import pathlib
import subprocess
import sys
import tempfile
import time
from typing import Any

import enet  # type: ignore

PROTO = pathlib.Path(__file__).resolve().parents[2] / "proto"
CONTROL_CHANNEL = 0
PATIENCE_SECONDS = 10


class ServerError(Exception):
    """The server could not be reached, or it refused."""


def load_schema() -> Any:
    """Compiles seaway.proto. A real program would do this once, when it is built."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["protoc", f"-I{PROTO}", f"--python_out={folder}", "seaway.proto"], check=True
        )
        sys.path.insert(0, folder)
        return importlib.import_module("seaway_pb2")


class Connection:
    """A client that follows nothing, on a server without a key."""

    def __init__(self, schema: Any, server: str) -> None:
        name, port = server.rsplit(":", 1)
        self.schema = schema
        self.host = enet.Host(None, 1, 1, 0, 0)
        self.peer = self.host.connect(enet.Address(name.encode(), int(port)), 1)
        self.wait_for(enet.EVENT_TYPE_CONNECT)
        self.exchange(schema.ClientMessage(hello=schema.Hello(protocol=1)), "welcome")

    def wait_for(self, event_type: int) -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            event = self.host.service(100)
            if event.type == event_type:
                return event
            if event.type == enet.EVENT_TYPE_DISCONNECT:
                raise ServerError(f"the server disconnected, with status {event.data}")
        raise ServerError("no answer from the server")

    def exchange(self, message: Any, reply_field: str) -> Any:
        packet = enet.Packet(message.SerializeToString(), enet.PACKET_FLAG_RELIABLE)
        self.peer.send(CONTROL_CHANNEL, packet)
        while True:
            event = self.wait_for(enet.EVENT_TYPE_RECEIVE)
            reply = self.schema.ServerMessage.FromString(event.packet.data)
            if reply.HasField("refusal"):
                raise ServerError(f"{reply.refusal.name}: {reply.refusal.message}")
            if reply.id == message.id and reply.HasField(reply_field):
                return getattr(reply, reply_field)

    def close(self) -> None:
        self.peer.disconnect_now()


def ask(schema: Any, arguments: argparse.Namespace) -> None:
    query = schema.Query(kind=schema.Query.COLUMNS, ago=arguments.ago)
    if arguments.tick is not None:
        query.when, query.tick = schema.Query.TIME, arguments.tick
    for point in arguments.at:
        query.numbers.extend(point)

    connection = Connection(schema, arguments.server)
    try:
        answer = connection.exchange(schema.ClientMessage(id=1, query=query), "answer")
    finally:
        connection.close()

    names = {water.id: water.name for water in answer.waters}
    for i, height in enumerate(answer.height):
        print(json.dumps({
            "tick": answer.tick,
            "water": names.get(answer.water[i]),
            "height": None if math.isnan(height) else height,
            "normal": answer.normal[3 * i:3 * i + 3],
            "velocity": answer.velocity[3 * i:3 * i + 3],
        }))


def decode(schema: Any, arguments: argparse.Namespace) -> None:
    path = arguments.file
    envelope = schema.ClientMessage if path.name.startswith("client") else schema.ServerMessage
    print(envelope.FromString(bytes.fromhex(path.read_text())), end="")


def column(text: str) -> tuple[float, float]:
    x, z = text.split(",")
    return float(x), float(z)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    jobs = parser.add_subparsers(required=True)
    asking = jobs.add_parser("ask", help="query a server")
    asking.add_argument("server", metavar="HOST:PORT")
    asking.add_argument("--at", metavar="X,Z", type=column, action="append", required=True)
    when = asking.add_mutually_exclusive_group()
    when.add_argument("--ago", type=int, default=0, help="ticks before the latest")
    when.add_argument("--tick", type=int)
    asking.set_defaults(job=ask)
    decoding = jobs.add_parser("decode", help="print a golden packet: client-*.hex or server-*.hex")
    decoding.add_argument("file", type=pathlib.Path)
    decoding.set_defaults(job=decode)
    arguments = parser.parse_args()
    try:
        arguments.job(load_schema(), arguments)
    except ServerError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
