"""Writes a small open sloop as an artist would export it: make_boat.py FILE.glb

Its front is +z, as glTF asks, and it has the nodes Hull, Inside, Mast and Sails.
"""

import json
import math
import struct
import sys

LENGTH, BEAM, DRAFT, FREEBOARD = 6.0, 2.2, 0.35, 0.55
STATIONS, RIBS = 17, 13


def skin(inset, floor):
    """Rows of points from the stern to the bow, each from one gunwale to the other."""
    rows = []
    for i in range(STATIONS):
        along = i / (STATIONS - 1)
        full = 1 - max(0, (along - 0.35) / 0.65) ** 2.4 - 0.2 * max(0, 1 - along / 0.35) ** 2
        half = max(BEAM / 2 * full - inset, 0)
        top = FREEBOARD + 0.2 * along ** 2
        keel = -DRAFT + 0.6 * max(0, (along - 0.7) / 0.3) ** 3 + inset
        z = (LENGTH / 2 - 2 * inset) * (2 * along - 1)
        angles = [math.pi * j / (RIBS - 1) for j in range(RIBS)]
        rows.append([(half * math.copysign(abs(math.cos(a)) ** 0.6, math.cos(a)),
                      max(top - (top - keel) * math.sin(a) ** 0.6, floor), z) for a in angles])
    return rows


def quads(rows):
    return [corner for a, b in zip(rows, rows[1:]) for j in range(len(a) - 1)
            for corner in (a[j], a[j + 1], b[j], a[j + 1], b[j + 1], b[j])]


def closed(rows):
    return quads([[(0, FREEBOARD, rows[0][0][2])] * RIBS, *rows])


def parts():
    outer, inner = skin(0, -1), skin(0.06, -0.25)
    rim = [[row[0] for row in rows][::-1] + [row[-1] for row in rows] for rows in (outer, inner)]
    mast = [[(0.05 * math.cos(a), y, 0.9 + 0.05 * math.sin(a))
             for a in (math.pi * j / 4 for j in range(9))] for y in (7, -0.25)]
    sails = [(0, 1.3, 0.85), (0, 6.9, 0.85), (-0.9, 1.3, -2.2),
             (0, 0.8, 2.95), (0, 5.8, 0.95), (-0.7, 1, 0.8)]
    return [("Hull", closed(outer), (0.5, 0.04, 0.03)),
            ("Inside", closed(inner) + quads(rim), (0.5, 0.27, 0.1)),
            ("Mast", quads(mast), (0.3, 0.15, 0.05)), ("Sails", sails, (0.85, 0.83, 0.75))]


def normals(corners):
    for a, b, c in zip(*[iter(corners)] * 3):
        u, v = [[q - p for p, q in zip(a, other)] for other in (b, c)]
        cross = [u[k - 2] * v[k - 1] - u[k - 1] * v[k - 2] for k in range(3)]
        size = math.hypot(*cross)
        yield from [[part / size for part in cross] if size > 1e-12 else [0, 1, 0]] * 3


def glb():
    names = ["nodes", "meshes", "materials", "accessors", "bufferViews"]
    gltf, data = {name: [] for name in names}, b""
    for i, (name, corners, color) in enumerate(parts()):
        for vectors in (corners, list(normals(corners))):
            gltf["accessors"].append({
                "bufferView": len(gltf["bufferViews"]), "componentType": 5126, "type": "VEC3",
                "count": len(vectors), "min": list(map(min, zip(*vectors))),
                "max": list(map(max, zip(*vectors)))})
            gltf["bufferViews"].append(
                {"buffer": 0, "byteOffset": len(data), "byteLength": 12 * len(vectors)})
            data += b"".join(struct.pack("<3f", *vector) for vector in vectors)
        gltf["nodes"].append({"name": name, "mesh": i})
        gltf["meshes"].append({"primitives": [
            {"attributes": {"POSITION": 2 * i, "NORMAL": 2 * i + 1}, "material": i}]})
        gltf["materials"].append({"doubleSided": True, "pbrMetallicRoughness": {
            "baseColorFactor": [*color, 1], "metallicFactor": 0, "roughnessFactor": 0.6}})
    gltf.update(asset={"version": "2.0"}, buffers=[{"byteLength": len(data)}], scene=0,
                scenes=[{"nodes": list(range(len(gltf["nodes"])))}])
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    return (struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(data))
            + struct.pack("<I4s", len(text), b"JSON") + text
            + struct.pack("<I4s", len(data), b"BIN") + data)


if __name__ == "__main__":
    with open(sys.argv[1], "wb") as file:
        file.write(glb())
