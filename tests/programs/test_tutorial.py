"""docs/tutorial.md is followed in an empty folder. tests/web has its step in the browser."""

import math
import urllib.request

import pytest

from conftest import PATIENCE, seaway_json
from tutorial import Reader, agrees


def heading(body):
    """In degrees, and positive to starboard of +x."""
    x, y, z, w = body["rotation"]
    return math.degrees(math.atan2(2 * (x * z - w * y), 1 - 2 * (y * y + z * z)))


def check_that_both_raced(bodies):
    """Each boat started at x = 0 and heading along x, which waves alone change little."""
    latest = {body["name"]: body for body in bodies}
    assert sorted(latest) == ["boat-1", "boat-2", "cargo"]
    for name, way in [("boat-1", -1), ("boat-2", 1)]:
        assert latest[name]["position"][0] > 4 and way * heading(latest[name]) > 15, latest[name]


def test_it_leads_from_an_empty_folder_to_two_players_in_boats(tmp_path):
    def inspector_is_at(usual):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        page = opener.open(f"http://{reader.addresses[usual]}/", timeout=PATIENCE).read()
        assert page.startswith(b"<!DOCTYPE html>")

    def served_boats_raced():
        check_that_both_raced(
            seaway_json("ctl", "bodies", "--server", reader.addresses["127.0.0.1:7447"]))

    with Reader(tmp_path) as reader:
        assert list(reader.steps) == list(range(1, 12))
        reader.follow(1, 2, 3, 4, 5, before_stop=lambda: inspector_is_at("127.0.0.1:7448"))
        reader.follow(6, 7, 8, before_stop=served_boats_raced)
        reader.follow(10)
        reader.follow(11, before_stop=lambda: inspector_is_at("127.0.0.1:7449"))
    assert (tmp_path / "bay.png").read_bytes().startswith(b"\x89PNG")
    check_that_both_raced(line for line in seaway_json("replay", "export", tmp_path / "race.swr")
                          if "id" in line)


@pytest.mark.parametrize("shown, printed, varies, expected", [
    ("x 1.0\n", "x 1.1\n", False, False), ("x  1.0\n", "x -12.5\n", True, True),
    ("x 1.0\n", "z 1.0\n", True, False), ("a\n...\n", "a\nb\nc\n", False, True),
    ("a\n", "a\nb\n", True, False), ("", "a warning\n", False, False)])
def test_output_is_compared_as_the_page_says(shown, printed, varies, expected):
    assert agrees(shown, printed, varies) == expected
