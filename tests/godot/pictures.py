"""Pictures that Godot has rendered, and the geometry to measure them by."""

import json
import math

from PIL import Image

from godot_tools import HERE, complaints
from tests.programs.conftest import seaway_json

COAST = HERE / "drawing" / "coast.yaml"


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def turned(pose, vector):
    """A pose is three axes and an origin."""
    return [dot(vector, row) for row in zip(*pose[:3])]


def to_world(pose, point):
    return [a + b for a, b in zip(turned(pose, point), pose[3])]


def to_local(pose, point):
    return [dot(axis, [a - b for a, b in zip(point, pose[3])]) for axis in pose[:3]]


def water_at(points, tick):
    """The server's answers for the columns of some points, from its world file."""
    return seaway_json("query", "--world", COAST, "--tick", int(tick), "--points", "-",
                       "--fraction", int(tick % 1 * 65536),
                       stdin="".join(f"{x},{z}\n" for x, _, z in points))


class Picture:
    def __init__(self, path):
        self.image = Image.open(path.with_suffix(".png")).convert("RGB")
        facts = json.loads(path.with_suffix(".json").read_text())
        self.tick, self.camera, self.bodies = facts["tick"], facts["camera"], facts["bodies"]
        self.submerged = facts["submerged"]
        self.focal = self.image.height / 2 / math.tan(math.radians(facts["fov"]) / 2)

    def meet(self, x, y, point, normal):
        """Where the ray through a place in the picture meets a plane."""
        width, height = self.image.size
        ray = turned(self.camera, [x - width / 2, height / 2 - y, -self.focal])
        eye = self.camera[3]
        along = (dot(normal, point) - dot(normal, eye)) / dot(normal, ray)
        return [start + along * step for start, step in zip(eye, ray)]

    def place_of(self, point):
        x, y, z = to_local(self.camera, point)
        return self.image.width / 2 - self.focal * x / z, self.image.height / 2 + self.focal * y / z

    def color_of(self, point):
        return self.image.getpixel(tuple(map(math.floor, self.place_of(point))))


def photograph(project, server, folder, renderer, shots):
    """Gives the pictures of drawing/photographer.gd by their names."""
    output = project.godot(
        "--rendering-method", renderer, "--resolution", "400x300", "--max-fps", 60,
        "--script", HERE / "drawing" / "photographer.gd", window=True,
        env={"SERVER": server.address, "FOLDER": str(folder), "SHOTS": json.dumps(shots)})
    assert ("- Forward+ -" if renderer == "forward_plus" else "- Compatibility -") in output
    # Xvfb has no vertical blank, and on a busy machine a frame may outlast the connection.
    assert [line for line in complaints(output)
            if "V-Sync" not in line and "is joining again" not in line] == [], output
    return {shot["name"]: Picture(folder / shot["name"]) for shot in shots}
