"""Writes islands.png, Broadside's heightmap: python3 examples/broadside/make_islands.py

The extent below matches that of world.yaml. Shores are steep, so that a ship is either afloat or
against the beach, and never stranded on a flat.
"""

import math
import pathlib
import struct
import zlib

SIDE, SPACING = 161, 4.0
LOW, HIGH = -16.0, 48.0
# x, z, radius at the waterline, height
ISLANDS = [(-10, -62, 13, 5), (135, -75, 36, 24), (95, 135, 30, 15), (-125, 95, 42, 34),
           (-165, -90, 28, 17), (20, -205, 38, 27), (235, 60, 20, 10), (-25, 235, 22, 12)]


def ease(low: float, high: float, value: float) -> float:
    t = min(max((value - low) / (high - low), 0.0), 1.0)
    return t * t * (3 - 2 * t)


def island(x: float, z: float, radius: float, peak: float, seed: int) -> float:
    """The height at (x, z) from an island's centre."""
    angle = math.atan2(z, x)
    shore = radius * (1 + 0.13 * math.sin(2 * angle + 2.4 * seed)
                      + 0.08 * math.sin(3 * angle + 4.1 * seed))
    inland = shore - math.hypot(x, z)
    if inland < 0:
        return LOW * (1 - (1 - min(-inland / 45, 1)) ** 2)
    ridges = (math.sin(x / 7 + seed) * math.sin(z / 9 + 2 * seed)
              + 0.5 * math.sin(x / 3.7 + z / 4.3 + seed))
    hill = ease(3, shore, inland)
    beach = 1.6 * (2 * ease(-3, 3, inland) - 1)
    return beach + (peak - 1.6) * hill * (1 + 0.5 * ridges * (1 - hill))


def ground(x: float, z: float) -> float:
    return max(island(x - at_x, z - at_z, radius, peak, seed)
               for seed, (at_x, at_z, radius, peak) in enumerate(ISLANDS))


def chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def main() -> None:
    places = [(i - SIDE // 2) * SPACING for i in range(SIDE)]
    rows = b""
    for z in places:
        # Steps of 6 cm are fine enough, and compress far better than all 16 bits.
        samples = [round((ground(x, z) - LOW) / (HIGH - LOW) * 1023) * 64 for x in places]
        rows += b"\0" + struct.pack(f">{SIDE}H", *samples)
    header = struct.pack(">IIBBBBB", SIDE, SIDE, 16, 0, 0, 0, 0)
    pathlib.Path(__file__).with_name("islands.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9))
        + chunk(b"IEND", b""))


if __name__ == "__main__":
    main()
