"""Broadside, played in headless Chromium against the daemon."""

import itertools

from game_pages import DESKTOP, PHONE, Player, errors

from tests.programs.conftest import SOURCE, seaway, seaway_json
from tests.programs.inspector_page import browser  # noqa: F401 (a fixture)

WORLD = SOURCE / "examples" / "broadside" / "world.yaml"
ANN, BOB = "<b>Ann</b>", "<img src=x>&amp;"
MARKUP = "<script>document.body.remove()</script><i>ahoy</i> &lt;"


class Server:
    """A daemon that can be stopped, and started again on its recording and its port."""

    def __init__(self, daemon, site, recording):
        self.launch = lambda http: daemon(WORLD, "--http", http, "--static", site,
                                          "--record", recording, "--continue")
        self.running = self.launch("127.0.0.1:0")
        self.http = self.running.http

    def start(self):
        self.running = self.launch(self.http)

    def send(self, *message):
        seaway("ctl", "--server", self.running.address, "send", *message)

    def values(self, holder):
        lines = seaway_json("ctl", "--server", self.running.address, "values", holder)
        return {line["name"]: line["value"] for line in lines}

    def captain(self, name):
        lines = seaway_json("ctl", "--server", self.running.address, "values")
        player, = [line["id"] for line in lines if (line["name"], line["value"]) == ("name", name)]
        return self.values(f"player:{player}")

    def ship(self, name):
        return self.body(name, "ship")

    def body(self, name, which):
        body = int(self.captain(name)[which])
        return seaway_json("ctl", "--server", self.running.address, "inspect", body)[0]

    def sailor_ahead(self, name):
        """How far the sailor stands forward of the ship's middle."""
        sailor, ship = self.body(name, "sailor"), self.ship(name)
        x, y, z, w = ship["rotation"]
        bow = [1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)]
        return sum(b * (p - q) for b, p, q in zip(bow, sailor["position"], ship["position"]))

    def channel(self, name, channel):
        return {each["name"]: each["value"] for each in self.ship(name)["channels"]}[channel]


def fire_until(player, condition):
    player.until(lambda: condition() or player.press(" ", "#fire"))


def check_layout(player):
    """Each control and panel is on the screen, and none covers another."""
    boxes = {name: player.box(name) for name in [
        "#compass", "#board", "#tools", "#coach", "#gauges", "#stick", "#fire", "#pump", "#walk"]}
    for name, box in boxes.items():
        assert 0 <= box["left"] < box["right"] <= player.size[0], name
        assert 0 <= box["top"] < box["bottom"] <= player.size[1], name
    for (name, a), (other, b) in itertools.combinations(boxes.items(), 2):
        assert (a["right"] <= b["left"] or b["right"] <= a["left"] or
                a["bottom"] <= b["top"] or b["bottom"] <= a["top"]), (name, other)


def check_picture(player):
    """Blue water at the sides, and timber in the middle. On a busy machine, drawing it may take so
    long that the page must connect again."""
    player.until(lambda: player["#scene"].get_attribute("aria-busy") == "false")
    sides = [(x, y) for x in (0.1, 0.9) for y in (0.6, 0.9)]
    colors = player.colors(*sides, *[(x, y / 100) for x in (0.47, 0.5) for y in range(56, 74, 2)])
    assert any(blue > red + 30 for red, _, blue in colors[:4]), colors
    assert any(red > blue + 10 for red, _, blue in colors[4:]), colors


def test_two_players_fight_and_play_on(daemon, site, browser, tmp_path):  # noqa: F811
    server = Server(daemon, site, tmp_path / "game.swr")
    server.send("captains", 0)
    server.send("weather", "calm")
    ann, bob = both = [Player(browser, server.http, size) for size in (DESKTOP, PHONE)]
    ann.sign_on(ANN)
    bob.sign_on(BOB)
    assert "Press W" in ann.text("#coach") and "stick" in bob.text("#coach")
    check_layout(bob)

    ann.say(MARKUP)
    ann.until(lambda: ann.texts("#log .text"))
    bob.say("<b>aye")
    for each in both:
        each.until(lambda: each.texts("#log .text") == [MARKUP, "<b>aye"])
        assert each.texts("#log .said .name") == [ANN, BOB]

    first_ship = server.captain(BOB)["ship"]
    server.send("duel")
    fire_until(ann, lambda: bob.scores()[ANN][0] == 1)
    scores = {ANN: (1, server.captain(ANN)["score"]), BOB: (0, 0)}
    assert scores[ANN][1] > 0
    for each in both:
        each.until(lambda: each.scores() == scores)
        assert any(ANN in line and BOB in line for line in each.texts("#log .news"))
        assert each.texts(":is(#log, #board, #coach, #tags) :is(b, i, img, script)") == []
    assert errors(browser) == []

    assert server.running.stop() == 0
    for each in both:
        each.until(lambda: each.shows("#notice") and "gone away" in each.text("#notice"))
    server.start()
    for each in both:
        each.until(lambda: not each.shows("#notice"))
        assert each.scores() == scores
    assert (ann.texts("#scores .me .name"), bob.texts("#scores .me .name")) == ([ANN], [BOB])
    check_picture(ann)

    ship = server.captain(ANN)["ship"]
    ann.driver.refresh()
    ann.sign_on(ANN)
    ann.until(lambda: ann.scores() == scores and ann.texts("#scores .me .name") == [ANN])
    assert server.captain(ANN)["ship"] == ship

    bob.until(lambda: server.captain(BOB)["ship"] != first_ship)
    bob.until(lambda: bob.text("#leaks") == "Sound hull")
    server.send("duel")
    fire_until(bob, lambda: "leak" in ann.text("#leaks"))
    ann.hold_key("r")
    ann.until(lambda: server.channel(ANN, "pump") % 2 == 1)
    bob.choose("f", "#walk")
    bob.until(lambda: bob.shows("#walk .walking"))
    bob.touch("#stick", up=60)
    bob.until(lambda: server.sailor_ahead(BOB) > 0)  # the wheel is aft
    bob.lift()
    bob.choose("f", "#walk")
    for each, name in zip(both, (ANN, BOB)):
        each.until(lambda: server.ship(name)["sails"][0] > 0.4 or
                   each.press("w", "#stick", up=60))
    bob.say("again")
    ann.until(lambda: ann.texts("#log .text") == ["again"])
    assert [line for line in errors(browser) if "WebSocket connection" not in line] == []
    for each in both:
        each.close()
