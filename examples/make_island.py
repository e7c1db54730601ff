"""Writes island.png, the demo's heightmap: python3 examples/make_island.py

The lake, the river and the extent below match those of demo.yaml.
"""

import math
import pathlib
import random
import struct
import zlib

SIDE = 257
WEST, NORTH, SPACING = -512.0, -256.0, 2.0
LOW, HIGH = -40.0, 88.0
LAKE_X, LAKE_RADIUS, LAKE_LEVEL = -262.0, 34.0, 26.0
LIP_X = -120.0
RIVER = [(-240.0, 26.0, 0.0), (-216.0, 25.4, 0.0), (-190.0, 22.0, 9.0), (-164.0, 17.5, -6.0),
         (-140.0, 13.0, 0.0), (LIP_X, 12.0, 0.0)]

Point = tuple[float, ...]
generator = random.Random(7)
LATTICE = [[generator.uniform(-1, 1) for _ in range(64)] for _ in range(64)]


def ease(low: float, high: float, value: float) -> float:
    t = min(max((value - low) / (high - low), 0.0), 1.0)
    return t * t * (3 - 2 * t)


def mix(a: float, b: float, t: float) -> float:
    return a + (b - a) * t


def noise(x: float, z: float) -> float:
    column, row = math.floor(x), math.floor(z)
    across = [mix(LATTICE[r % 64][column % 64], LATTICE[r % 64][(column + 1) % 64],
                  ease(0, 1, x - column)) for r in (row, row + 1)]
    return mix(across[0], across[1], ease(0, 1, z - row))


def roughness(x: float, z: float) -> float:
    return sum(noise(x / 70 * 2.1**n + 9 * n, z / 70 * 2.1**n) * 0.48**n for n in range(5))


def hills(x: float, z: float) -> float:
    reach = math.hypot((x + 262) / 1.05, z) + 16 * noise(x / 60 + 3, z / 60)
    height = mix(1.0, -32.0, ease(150, 222, reach)) + 25 * (1 - ease(50, 158, reach))
    for peak_x, peak_z, rise, radius in ((-330, -35, 56, 52), (-290, 70, 34, 42),
                                         (-215, -72, 22, 38), (-130, 0, 15, 42)):
        height += rise * math.exp(-((x - peak_x)**2 + (z - peak_z)**2) / radius**2)
    return height + roughness(x, z) * 6 * ease(-6, 30, height)


def course() -> list[Point]:
    """Points along a Catmull-Rom curve through RIVER."""
    knots = [RIVER[0], *RIVER, RIVER[-1]]
    points: list[Point] = [RIVER[-1]]
    for span in zip(knots, knots[1:], knots[2:], knots[3:]):
        for t in (step / 24 for step in range(24)):
            points.append(tuple(
                b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
                for a, b, c, d in zip(*span)))
    return points


def hollow(height: float, level: float, depth: float, inside: float) -> float:
    """Shapes the ground into a bed and banks, `inside` metres from the water's edge."""
    bed = mix(level + 1.2, level - depth, ease(-2.5, 1.5 + depth / 2, inside))
    return mix(height, bed, ease(-30, -3, inside))


def ground(x: float, z: float, river: list[Point]) -> float:
    height = hills(x, z)
    in_lake = LAKE_RADIUS - math.hypot(x - LAKE_X, z)
    lake = hollow(height, LAKE_LEVEL, 7, in_lake)
    if abs(z) > 50 or not -280 < x < LIP_X + 45:
        return lake
    distance, level = min((math.hypot(x - px, z - pz), py) for px, py, pz in river)
    height = hollow(lake, level, 2.2, 5 - distance)
    height = min(height, lake) if in_lake > 0 else height
    in_cove = 24 + 0.8 * max(x - LIP_X - 24, 0) - math.hypot(min(x - LIP_X - 24, 0), z * 0.8)
    return min(height, mix(height, -9, ease(-0.01, 1.5, in_cove)))


def chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def main() -> None:
    river = course()
    rows = b""
    for row in range(SIDE):
        heights = (ground(WEST + column * SPACING, NORTH + row * SPACING, river)
                   for column in range(SIDE))
        # Steps of 3 cm are fine enough, and compress far better than all 16 bits.
        samples = [round((height - LOW) / (HIGH - LOW) * 4095) * 16 for height in heights]
        rows += b"\0" + struct.pack(f">{SIDE}H", *samples)
    header = struct.pack(">IIBBBBB", SIDE, SIDE, 16, 0, 0, 0, 0)
    pathlib.Path(__file__).with_name("island.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9))
        + chunk(b"IEND", b""))


if __name__ == "__main__":
    main()
