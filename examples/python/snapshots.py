"""Decodes Seaway's snapshots and inputs, from proto/snapshots.md alone.

    python3 examples/python/snapshots.py proto/golden/snapshot-*.hex proto/golden/input-*.hex

prints each packet as a line of JSON. A file whose name starts with "input" holds an input.
"""

import io
import json
import math
import pathlib
import struct
import sys
from typing import Any

Fields = dict[str, Any]

TOUCH_KINDS = ["contact", "contact_end", "sensor_enter", "sensor_exit"]
EVENT_KINDS = ["enter", "exit", "splash", "wake", "lost", "joint_broken", "joint_split",
               "cannot_float", *TOUCH_KINDS, "flooding", "capsized", "sunk"]
JOINT_KINDS = ["fixed", "ball", "hinge", "rope"]
RECORD_KINDS = ["pose", "exact", "check", "gone"]
MOTION = [("position", "3d"), ("rotation", "4f"), ("velocity", "3f"), ("spin", "3f")]
OPTIONAL = [("controls", "8b"), ("carrier", "Q"), ("deck_position", "3f"), ("deck_rotation", "4f"),
            ("mass", "f"), ("gravity_scale", "f"), ("water", "I"), ("motion", "B"), ("mode", "B"),
            ("wet", "B")]


class Bits:
    """Reads fields, least significant bit first."""

    def __init__(self, data: bytes) -> None:
        self.rest = int.from_bytes(data, "little")
        self.left = 8 * len(data)

    def bits(self, count: int) -> int:
        if count > self.left:
            raise ValueError("the packet ends inside a field")
        value = self.rest & ((1 << count) - 1)
        self.rest >>= count
        self.left -= count
        return value

    def flag(self) -> bool:
        return self.bits(1) == 1

    def code(self, order: int) -> int:
        length = order
        while not self.flag():
            length += 1
        return (1 << length) + self.bits(length) - (1 << order)

    def wide(self) -> int:
        return self.bits(self.bits(6))

    def string(self) -> bytes:
        return bytes(self.bits(8) for _ in range(self.code(4)))

    def point(self) -> list[float]:
        return [signed(self.wide()) / 256 for _ in range(3)]

    def size(self) -> float:
        return self.code(8) / 256

    def finish(self) -> None:
        if self.left >= 8 or self.rest != 0:
            raise ValueError("the packet goes on after its last field")


def signed(value: int) -> int:
    return -(value + 1) // 2 if value & 1 else value // 2


def take(stream: io.BytesIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack("<" + layout, stream.read(struct.calcsize("<" + layout)))


def take_masked(stream: io.BytesIO, mask_layout: str, layout: str) -> list[int]:
    """A mask, and a number for each of its set bits. The others are 0."""
    (mask,) = take(stream, mask_layout)
    return [take(stream, layout)[0] if mask >> bit & 1 else 0
            for bit in range(8 * struct.calcsize("<" + mask_layout))]


def unpack_floodwater(stream: io.BytesIO) -> Fields:
    flood: Fields = {"water": take_masked(stream, "H", "I"),
                     "displaced": take_masked(stream, "H", "I"), "holes": []}
    flood["density"], flood["patched"], count = take(stream, "fIB")
    for _ in range(count):
        *at, area, interior, to = take(stream, "4f2B")
        flood["holes"].append({"at": at, "area": area, "interior": interior,
                               "to": to - 1 if to else None})
    return flood


def unpack_gear(stream: io.BytesIO) -> Fields:
    gear: Fields = {"channels": take_masked(stream, "I", "H")}
    for name in "throttles", "sails", "propeller_angles", "foil_angles":
        gear[name] = [value / 2**30 for value in take_masked(stream, "H", "i")]
    return gear


def unpack_state(data: bytes, with_motion: bool) -> Fields:
    """Optional fields that are at their defaults are left out."""
    stream = io.BytesIO(data)
    state: Fields = {}

    def read(name: str, layout: str) -> None:
        values = take(stream, layout)
        state[name] = list(values) if len(values) > 1 else values[0]

    for name, layout in (MOTION if with_motion else []) + [("model", "Q"), ("mask", "H")]:
        read(name, layout)
    mask = state.pop("mask")
    for bit, (name, layout) in enumerate(OPTIONAL):
        if mask >> bit & 1:
            read(name, layout)
    if mask >> len(OPTIONAL) & 1:
        state["floodwater"] = unpack_floodwater(stream)
    if mask >> len(OPTIONAL) & 2:
        state["gear"] = unpack_gear(stream)
    return state


def read_event(bits: Bits, tick: int) -> Fields:
    kind = EVENT_KINDS[bits.bits(4)]
    return {"kind": kind, "tick": tick - bits.code(2), "body": bits.wide(),
            "interior" if kind == "flooding" else "joint": bits.wide(), "water": bits.code(1),
            "position": bits.point(), "speed": bits.size(), "radius": bits.size()}


def read_normal(bits: Bits) -> list[float]:
    x, z = bits.bits(9) / 255 - 1, bits.bits(9) / 255 - 1
    y = 1 - abs(x) - abs(z)
    if y < 0:
        x, z = math.copysign(1 - abs(z), x), math.copysign(1 - abs(x), z)
    return [part / math.hypot(x, y, z) for part in (x, y, z)]


def read_touch(bits: Bits, tick: int, previous: list[float]) -> Fields:
    """`previous` is the position of the touch before it."""

    def vector(order: int) -> list[float]:
        return [signed(bits.code(order)) / 256 for _ in range(3)]

    def party() -> tuple[int, list[float]]:
        return bits.code(7) | bits.code(0) + 1 << 17, vector(7)

    touch: Fields = {"kind": TOUCH_KINDS[bits.bits(2)], "tick": tick - bits.code(2),
                     "position": [a + b for a, b in zip(previous, vector(10))]}
    touch["body"], first = party()
    touch["other"], second = party() if bits.flag() else (0, touch["position"])
    touch["local_points"] = [first, second]
    touch["normal"] = read_normal(bits) if bits.flag() else [0, 0, 0]
    impulse = bits.bits(15) << 16 if bits.flag() else 0
    touch["impulse"] = struct.unpack("<f", impulse.to_bytes(4, "little"))[0]
    touch["speed"] = signed(bits.code(6)) / 256
    return touch


def read_joint(bits: Bits) -> Fields:
    joint: Fields = {"id": bits.wide(), "gone": bits.flag()}
    if not joint["gone"]:
        kind = bits.bits(4)
        joint["kind"] = JOINT_KINDS[kind] if kind < len(JOINT_KINDS) else kind
        joint["length"] = bits.size()
        joint["ends"] = [{"body": bits.wide(), "anchor": bits.point()} for _ in range(2)]
    return joint


def read_pose(bits: Bits, relative: bool) -> Fields:
    """In whole steps. The largest part of the rotation is left at 0."""
    pose: Fields = {"fineness": 0 if relative else bits.bits(2),
                    "position": [], "velocity": [], "spin": []}
    for _ in range(3):
        pose["position"].append(signed(bits.code(4) if relative else bits.wide()))
        pose["velocity"].append(signed(bits.code(5)))
        pose["spin"].append(signed(bits.code(4)))
    pose["largest"] = bits.bits(2)
    pose["rotation"] = [0 if i == pose["largest"] else signed(bits.code(5)) for i in range(4)]
    return pose


def add_baseline(pose: Fields, old: Fields, age: int, tick_rate: int) -> None:
    pose["fineness"] = old["fineness"]
    for i in range(3):
        travelled = math.trunc(old["velocity"][i] * 4 * age / tick_rate)
        pose["position"][i] += old["position"][i] + travelled
        pose["velocity"][i] += old["velocity"][i]
        pose["spin"][i] += old["spin"][i]
    facing = -1 if old["rotation"][pose["largest"]] < 0 else 1
    for i in range(4):
        pose["rotation"][i] += facing * old["rotation"][i]


def complete_rotation(pose: Fields) -> None:
    rotation, largest = pose["rotation"], pose["largest"]
    others = sum(part * part for i, part in enumerate(rotation) if i != largest)
    rotation[largest] = math.isqrt((512 * 4**pose["fineness"])**2 - others)


def in_metres(pose: Fields) -> Fields:
    length = math.hypot(*pose["rotation"])
    steps = {"position": 256, "rotation": length, "velocity": 64, "spin": 32}
    return {name: [part / per_unit for part in pose[name]] for name, per_unit in steps.items()}


class SnapshotDecoder:
    """Takes one connection's snapshots, in order: later poses refer to earlier ones."""

    def __init__(self, tick_rate: int) -> None:
        self.tick_rate = tick_rate
        self.baselines: dict[tuple[int, int], tuple[int, Fields]] = {}

    def decode(self, data: bytes) -> Fields:
        bits = Bits(data)
        snapshot: Fields = {"sequence": bits.bits(16), "tick": bits.wide(), "input": bits.bits(16),
                            "held_ms": bits.code(5), "events": [], "joints": [], "bodies": []}
        while bits.flag():
            snapshot["events"].append(read_event(bits, snapshot["tick"]))
        while bits.flag():
            snapshot["joints"].append(read_joint(bits))
        slot = -1
        while bits.flag():
            slot += 1 + bits.code(0)
            snapshot["bodies"].append(self.read_body(bits, snapshot["tick"], slot))
        snapshot.update(complete=bits.flag(), ready=bits.flag())
        position = [0.0, 0.0, 0.0]
        while bits.left >= 8:
            if not bits.flag():
                raise ValueError("the packet goes on after its last field")
            snapshot["events"].append(read_touch(bits, snapshot["tick"], position))
            position = snapshot["events"][-1]["position"]
        bits.finish()
        return snapshot

    def read_body(self, bits: Bits, tick: int, slot: int) -> Fields:
        kind = RECORD_KINDS[bits.bits(2)]
        body: Fields = {"slot": slot, "kind": kind}
        if kind == "check":
            body["checksum"] = bits.bits(16)
        if kind in ("check", "gone"):
            return body
        if bits.flag():
            body.update(id=bits.wide() << 17 | slot, name=bits.string().decode())
        if kind == "exact" or bits.flag():
            body["steered"] = bits.flag()
            if bits.flag():
                body["teleported_tick"] = tick - bits.code(2)
            body.update(unpack_state(bits.string(), with_motion=kind == "exact"))
        if kind == "pose":
            body.update(in_metres(self.restore_pose(bits, tick, slot)))
        elif bits.flag():
            body["run_tick"] = tick - bits.code(2)
        return body

    def restore_pose(self, bits: Bits, tick: int, slot: int) -> Fields:
        relative, keep, bank = bits.flag(), bits.flag(), bits.bits(1)
        pose = read_pose(bits, relative)
        if relative:
            old_tick, old = self.baselines[slot, bank]
            add_baseline(pose, old, tick - old_tick, self.tick_rate)
        complete_rotation(pose)
        if keep:
            self.baselines[slot, 1 - bank] = (tick, pose)
        return pose


def read_channels(bits: Bits, changes: list[Fields]) -> None:
    """A channel that a change leaves alone is None."""
    last = [0] * 32
    for change in changes:
        change["channels"] = []
        for index in range(bits.code(2)):
            given = bits.flag()
            if given and bits.flag():
                last[index] = bits.bits(16)
            change["channels"].append(last[index] if given else None)
        if change["channels"] and bits.flag():
            change["seen"] = change["tick"] - bits.code(4) + bits.bits(16) / 65536


def read_changes(bits: Bits) -> list[Fields]:
    count = bits.code(0)
    number, tick, body = (bits.bits(16), bits.wide(), 0) if count > 0 else (0, 0, 0)
    changes: list[Fields] = []
    for index in range(count):
        tick += bits.code(1)
        body = bits.wide() if bits.flag() else body
        axes = [bits.bits(8) - 127 if bits.flag() else 0 for _ in range(8)]
        changes.append({"number": (number + index) % 65536, "tick": tick, "body": body,
                        "controls": axes})
    if changes and bits.left > 0 and bits.flag():
        read_channels(bits, changes)
    return changes


def decode_input(data: bytes) -> Fields:
    bits = Bits(data)
    fields: Fields = {"sequence": bits.bits(16)}
    if bits.flag():
        fields.update(newest=bits.bits(16), earlier=bits.bits(32),
                      seen=bits.wide() + bits.bits(8) / 256)
    if bits.flag():
        fields["viewpoint"] = [signed(bits.wide()), signed(bits.wide())]
    fields["mismatches"] = [{"slot": bits.bits(17), "tick": bits.wide()}
                            for _ in range(bits.code(0))]
    fields["changes"] = read_changes(bits)
    bits.finish()
    return fields


def main() -> None:
    decoder = SnapshotDecoder(tick_rate=60)
    for path in map(pathlib.Path, sys.argv[1:]):
        data = bytes.fromhex(path.read_text())
        decode = decode_input if path.name.startswith("input") else decoder.decode
        print(json.dumps(decode(data)))


if __name__ == "__main__":
    main()
