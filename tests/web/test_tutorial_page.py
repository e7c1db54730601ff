"""The tutorial's step in the browser: two windows get a boat each, and the keys steer it."""

import shutil

from selenium.webdriver import Keys

from game_pages import Player, errors
from tests.programs.conftest import seaway_json
from tests.programs.inspector_page import browser  # noqa: F401 (a fixture)
from tests.programs.tutorial import Reader
from web_tools import TOOLS


def test_two_windows_steer_a_boat_each(project, browser, tmp_path):  # noqa: F811
    modules = tmp_path / "site" / "node_modules"
    shutil.copytree(project / "node_modules" / "seaway-client", modules / "seaway-client")
    shutil.copytree(TOOLS.parent / "three" / "build", modules / "three" / "build")

    def boats():
        """The speed of each along x."""
        bodies = seaway_json("ctl", "bodies", "--server", reader.addresses["127.0.0.1:7447"])
        return [body["velocity"][0] for body in bodies if body["model"] == "boat"]

    def play():
        players = []
        for key in [Keys.ARROW_UP, Keys.ARROW_DOWN]:
            players.append(Player(browser, reader.addresses["127.0.0.1:7448"], (640, 500)))
            players[-1].until(lambda: len(boats()) == len(players))
            players[-1].hold_key(key)
        players[0].until(lambda: boats()[0] > 3 and boats()[1] < -1)
        assert [error for error in errors(browser) if "favicon" not in error] == []
        for player in players:
            player.close()

    with Reader(tmp_path) as reader:
        reader.write_files(1, 2, 3, 4, 6)
        reader.follow(9, before_stop=play)
