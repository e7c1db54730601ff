"""The add-on in Godot's editor, which editor/addons/probe drives."""

import json
import re
import shutil
import socket

import pytest

from godot_tools import HERE, Project, complaints


def test_the_first_import_of_a_project_ends_cleanly(project):
    """Left to itself, Godot crashes as it quits after finding a new extension."""
    assert "first_scan_filesystem" in project.first_import
    assert complaints(project.first_import) == []


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    """What it showed, the scene that it saved, and whether anything came to the scene's server."""
    made = Project(tmp_path_factory.mktemp("editor"),
                   '[editor_plugins]\nenabled=PackedStringArray("res://addons/probe/plugin.cfg")\n')
    shutil.copytree(HERE / "editor", made.path, dirs_exist_ok=True)
    scene = made.path / "mistakes.tscn"
    with socket.socket(type=socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as server:
        server.bind(("127.0.0.1", 0))
        address = "%s:%d" % server.getsockname()
        scene.write_text(scene.read_text().replace("SERVER", address))
        output = made.godot("--editor", "--rendering-driver", "opengl3", "--resolution", "320x240",
                            "--language", "en", window=True)
        try:
            heard = server.recv(2048)
        except BlockingIOError:
            heard = None
    shown = json.loads(re.search(r"^SHOWN (.*)", output, re.M)[1])
    return {**shown, "heard": heard, "saved": scene.read_text(), "output": output}


def test_the_editor_joins_no_server_and_logs_nothing_of_ours(editor):
    assert editor["heard"] is None and editor["closed"]
    assert "Seaway" not in "".join(complaints(editor["output"])), editor["output"]


@pytest.mark.parametrize("node, phrases", [
    ("WrongClient", ["Server: ", "Token: that is not a whole join token",
                     'Scenes: "boat" needs a PackedScene', "should start with res://"]),
    ("WrongSteering", ['no SeawayClient at "../Nobody"', 'Run Action: ', 'no action "sprint"',
                       '"fire" needs an action', 'no action "starboard"']),
    ("StrayBody", ["stands for none"])])
def test_a_mistaken_node_has_configuration_warnings(editor, node, phrases):
    assert set(editor["warnings"]) == {"WrongClient", "WrongSteering", "StrayBody"}
    warning = " ".join(editor["warnings"][node].split())
    assert [phrase for phrase in phrases if phrase not in warning] == [], warning


def test_properties_show_in_the_inspector_and_only_changed_ones_are_saved(editor):
    assert {"server", "token", "scenes", "role"} <= set(editor["inspector"]["SeawayClient"])
    assert {"body_name", "forward_action", "bindings"} <= set(editor["inspector"]["SeawaySteering"])
    assert editor["scene_pickers"] == 1
    assert "state" not in editor["inspector"]["SeawayClient"]
    assert set(re.findall(r"^(\w+) = ", editor["saved"], re.M)) == {
        "server", "token", "scenes", "artwork_folder", "client", "body_name", "run_action",
        "bindings", "script"}


def test_every_class_and_member_has_help(editor):
    assert "the server's very bits" in editor["help"]["SeawayClient"]
    for name, page in editor["help"].items():
        assert "Inherits:" in page and "There is currently no description" not in page, name
        assert not re.search(r"\[/?(code|member|method|signal|param)", page), name
