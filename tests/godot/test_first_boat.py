"""docs/godot-first-boat.md is followed step by step, and the sample is played."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

from godot_tools import ARCHIVE, HERE, Project, complaints
from tests.programs.conftest import BUILD, PATIENCE, SOURCE, seaway, seaway_json

PAGE = (SOURCE / "docs" / "godot-first-boat.md").read_text()


def scene_of(step):
    """The rows of a step's table of nodes."""
    return [{"add": node, "set": {name.lower().replace(" ", "_"): value for name, value in
                                  re.findall(r"([A-Z][\w ]*) to `([^`]*)`", settings)}}
            for node, settings in re.findall(r"^\| `([^`]+)` \|(.*)\|$", step, re.M)]


def play(project, case, scene, server):
    output = project.godot("--max-fps", 30, "--script", HERE / "first_boat" / "sail.gd",
                           env={"CASE": case, "SCENE": scene, "SERVER": server.address})
    assert [line for line in complaints(output) if "is joining again" not in line] == [], output
    return output


def test_the_page_goes_from_a_glb_file_to_sailing_it(tmp_path, daemon):
    project = Project(tmp_path)
    folder = project.path
    shutil.rmtree(folder / "addons")
    shutil.copy(ARCHIVE, folder)
    maker, boat = re.search(r"`python3 (\S+) (\S+)`", PAGE).groups()
    subprocess.run([sys.executable, SOURCE / maker, boat], cwd=folder, check=True)

    scenes, servers = {}, []
    for step in re.split(r"^## \d\. ", PAGE, flags=re.M)[1:]:
        for name, text in re.findall(r"Save this as `(\S+)`.*?```yaml\n(.*?)```", step, re.S):
            (folder / name).write_text(text)
        for line in "".join(re.findall(r"```sh\n(.*?)```", step, re.S)).splitlines():
            program, *arguments = shlex.split(line)
            if program == "seawayd":  # only its port differs
                servers.append(daemon(*[folder / each for each in arguments]))
                continue
            done = subprocess.run(line, shell=True, cwd=folder, capture_output=True, text=True,
                                  env={"PATH": f"{BUILD}:{os.environ['PATH']}"}, timeout=PATIENCE)
            assert (done.returncode, done.stderr) == (0, ""), line
        for name in re.findall(r"save it as `(\S+\.tscn)`", step):
            scenes[name] = scene_of(step)

    (server,) = servers
    assert complaints(project.godot("--import")) == []
    assert complaints(project.godot("--script", HERE / "first_boat" / "build_scenes.gd",
                                    env={"SCENES": json.dumps(scenes)})) == []
    output = play(project, "first_boat", "res://main.tscn", server)
    assert "reached camera" in output
    assert float(re.search(r"misfit (\S+)", output)[1]) < 0.02
    assert float(re.search(r"front (\S+)", output)[1]) > 0.99

    # The server saw it sail too.
    (boat,) = seaway_json("ctl", "inspect", "mine", "--server", server.address)
    assert boat["position"][0] > 2 and abs(boat["position"][1]) < 1
    seaway("ctl", "apply", folder / "world.yaml", "--server", server.address)


def test_the_sample_steers_the_demo_that_comes_with_it(project, daemon):
    server = daemon(project.path / "addons/seaway/sample/server/demo.yaml")
    with zipfile.ZipFile(ARCHIVE.with_name("seaway-godot-sample.zip")) as sample:
        scene = re.search(r'main_scene="res://(.*)"', sample.read("project.godot").decode())[1]
        assert sample.read(scene) == (project.path / scene).read_bytes()
    assert "reached gale" in play(project, "sample", f"res://{scene}", server)
