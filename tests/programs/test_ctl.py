"""seaway ctl and seaway token against a real daemon."""

import socket
import stat

import pytest
from conftest import seaway, seaway_json

HARBOR = """
seas: {swell: {spectrum: jonswap, height: 1, period: 8}, storm: {beaufort: 8}}
water:
  - {name: ocean, kind: ocean, level: 0}
  - {name: tarn, kind: lake, level: 40, outline: [[100, 100], [150, 100], [150, 150], [100, 150]]}
regions: [{name: dock, min: [-50, -50, -50], max: [50, 50, 50]}]
models:
  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}
  raft:
    shapes: [{box: [3, 0.3, 3]}]
    mass: 260
    pontoons: [{at: [1, 0, 1], radius: 0.4}, {at: [-1, 0, 1], radius: 0.4},
               {at: [1, 0, -1], radius: 0.4}, {at: [-1, 0, -1], radius: 0.4}]
bodies:
  - {name: first, model: crate, at: [0, 0, 0]}
  - {name: second, model: crate, at: [5, 0, 0]}
  - {name: raft, model: raft, at: [-20, 0, 0]}
"""


class Ctl:
    def __init__(self, server, *more):
        self.options = ("--server", server.address, *more)

    def lines(self, *words):
        return seaway_json("ctl", *self.options, *words)

    def __call__(self, *words):
        (result,) = self.lines(*words)
        return result

    def refused(self, *words):
        return seaway("ctl", *self.options, *words, status=4).stderr

    def water(self, at, tick):
        return seaway_json("query", *self.options, "--tick", tick, f"--at={at}")[0]


@pytest.fixture
def ctl(daemon, world):
    return Ctl(daemon(world(HARBOR)))


def test_a_body_is_spawned_changed_and_removed(ctl):
    made = ctl("spawn", "crate", "--at", "-9,30,2", "--name", "new", "--motion", "static")
    assert ctl("status")["bodies"] == 4
    body = ctl("inspect", made["id"])
    assert (body["name"], body["position"], body["motion"]) == ("new", [-9, 30, 2], "static")

    ctl("place", "new", "--at", "1,500,3", "--rotation", "0,1,0,0", "--teleport")
    ctl("gravity", "new", "--gravity-scale", 0)
    ctl("mass", "new", 2e6)
    ctl("controls", "new", "--throttle", -1, "--move", "0,1,0")
    ctl("motion", "new", "dynamic")
    ctl("push", "new", "--impulse", "4e6,0,0")
    ctl("push", "new", "--force", "0,0,1.2e8")
    body = ctl("inspect", "new")
    assert body["velocity"] == pytest.approx([2, 0, 1], abs=1e-3)
    assert body["position"][1] == 500 and body["controls"] == [-1, 0, 0, 0, 1, 0, 0, 0]

    ctl("model", "new", "raft")
    assert ctl("inspect", "new")["model"] == "raft"
    assert ctl("remove", made["id"])["tick"] > made["tick"]
    assert str(made["id"]) in ctl.refused("remove", made["id"])
    assert 'did you mean "crate"' in ctl.refused("spawn", "crat", "--at", "0,0,0")


def test_a_name_that_two_bodies_share_stands_for_neither(ctl):
    twin = ctl("spawn", "crate", "--at", "9,0,9", "--name", "first")["id"]
    assert f'{twin} are both named "first"' in ctl.refused("remove", "first")
    ctl("remove", twin)
    ctl("remove", "first")


def test_inspect_shows_forces_by_kind_and_wet_pontoons(ctl):
    forces = {each["kind"]: each["force"] for each in ctl("inspect", "first")["forces"]}
    assert forces["gravity"][1] == pytest.approx(-500 * 9.81, rel=1e-3)
    assert forces["pressure"][1] == pytest.approx(500 * 9.81, rel=0.01)
    assert ctl("inspect", "raft")["wet_pontoons"] == [0, 1, 2, 3]
    table = seaway("ctl", *ctl.options, "inspect", "raft").stdout
    assert "wet_pontoons   0, 1, 2, 3" in table and "\npressure " in table


def test_joints_islands_and_regions_can_be_asked_about(ctl):
    assert not ctl("authority", "first", "second")["same_island"]
    rope = ctl("join", "rope", "first", "second", "--at", "0,0,0", "--to", "5,0,0", "--length", 6)
    both = ctl("authority", "first", "second")
    assert (both["region"], both["joints"], both["same_island"]) == ("dock", 1, True)
    assert [each["id"] for each in ctl.lines("joints", "second")] == [rope["id"]]
    assert ctl.lines("joints", "raft") == ctl.lines("joints", "--crossing") == []
    ctl("unjoin", rope["id"])
    assert ctl.lines("joints") == []

    ctl("pin", "first", "dock")
    assert ctl("authority", "first")["pinned"]
    ctl("cohesion", "second", "crew")
    ctl("cohesion", "raft", "crew")
    assert ctl("authority", "second", "raft")["same_island"]
    rider = ctl("spawn", "crate", "--at", "-20,1,0")["id"]
    ctl("board", rider, "raft")
    assert ctl("inspect", rider)["carrier"] == ctl("inspect", "raft")["id"]
    [held] = seaway_json("query", *ctl.options, "--test", "--at", "0,0.1,0")
    assert held["id"] == ctl("inspect", "first")["id"]


def test_joints_take_local_anchors_and_gear_which_a_recording_keeps(daemon, world, tmp_path):
    recording = tmp_path / "gear.swr"
    server = daemon(world(HARBOR), "--record", recording)
    ctl = Ctl(server)
    rope = ctl("join", "rope", "first", "second", "--local-at", "0.5,0,0", "--local-to=-0.5,0,0",
               "--stiffness", 2000)["id"]
    hinge = ctl("join", "hinge", "raft", "--local-at", "0,0,0", "--local-axis", "0,1,0",
                "--limits=-10,45", "--torque", 50)["id"]
    listed = ctl.lines("joints")
    assert listed[0]["length"] == pytest.approx(4, abs=0.01) and listed[0]["angle"] is None
    assert listed[1]["angle"] == pytest.approx(0, abs=0.5)
    assert ctl("winch", rope, "--length", 6, "--speed", 0.5, "--force", 800)["id"] == rope
    assert ctl("motor", hinge, "--speed=-5", "--torque", 100)["id"] == hinge
    assert "only a rope has a winch" in ctl.refused("winch", hinge, "--speed", 0)
    assert server.stop() == 0

    joined, hinged, wound, driven = seaway_json("replay", "export", recording, "--commands")
    assert (joined["joint"]["local_to"], joined["joint"]["stiffness"]) == ([-0.5, 0, 0], 2000)
    assert (hinged["joint"]["limits"], hinged["joint"]["motor"]["torque"]) == ([-10, 45], 50)
    assert wound["winch"] == {"joint": rope, "length": 6, "speed": 0.5, "force": 800}
    assert (driven["kind"], driven["motor"]) == (
        "motor", {"joint": hinge, "speed": -5, "torque": 100})
    seaway("replay", "verify", recording)


def test_the_water_changes_from_the_tick_that_is_reported(ctl):
    start = ctl("level", "tarn", "--level", 30, "--over", 1)["tick"]
    assert ctl.water("120,120", start - 1)["height"] == 40
    assert ctl.water("120,120", start + 60)["height"] == 30
    start = ctl("remove-water", "tarn", "--tick", 90000)["tick"]
    assert (start, ctl.water("120,120", start)["water"]) == (90000, "ocean")
    ctl("add-water", "tarn", "--tick", 90100)
    assert ctl.water("120,120", 90100)["water"] == "tarn"

    start = ctl("weather", "ocean", "swell", "--over", 2)["tick"]
    assert ctl.water("0,0", start - 1)["height"] == 0 != ctl.water("0,0", start + 120)["height"]
    heights = [ctl.water("0,0", 80000)["height"]]
    ctl("tide", "ocean", "--amplitude", 2, "--period", 600)
    heights.append(ctl.water("0,0", 80000)["height"])
    ctl("storm", "ocean", "--at", "0,0", "--radius", 500, "--duration", 5000)
    assert len({*heights, ctl.water("0,0", 80000)["height"]}) == 3
    assert ctl("wind", "--speed", 8, "--direction", -90)["tick"] > start
    assert "settled" in ctl.refused("weather", "ocean", "storm", "--tick", 1)


def test_content_is_defined_from_another_world_file(ctl, world):
    other = world("models: {ball: {shapes: [{sphere: 1}], density: 0.3}}", "other.yaml")
    assert len(ctl("define", "model", "ball", "--world", other)["content"]) == 16
    assert ctl("inspect", ctl("spawn", "ball", "--at", "9,0,9")["id"])["model"] == "ball"
    missing = seaway("ctl", *ctl.options, "define", "sea", "ball", "--world", other, status=2)
    assert "ball" in missing.stderr


def test_a_durable_command_is_in_the_recording_when_it_is_acknowledged(daemon, world, tmp_path):
    assert "not recording" in Ctl(daemon(world(HARBOR))).refused("remove", "first", "--durable")
    ctl = Ctl(daemon(world(HARBOR), "--record", tmp_path / "run.swr"))
    tick = ctl("remove", "first", "--durable")["tick"]
    assert seaway_json("replay", "info", tmp_path / "run.swr")[0]["last_tick"] >= tick


@pytest.mark.parametrize("words, complaint", [
    ([], "a verb is needed"),
    (["channels", "1", "--set", "a=1", "--set", "b=1"], "give --set once"),
    (["spwan"], 'did you mean "spawn"'),
    (["spawn", "crate"], "spawn needs --at"),
    (["spawn", "crate", "--at", "1,2"], "is not 3 numbers"),
    (["remove", "1", "2"], "one word too many"),
    (["remove", "1", "--over", "3"], "--over does not go with this"),
    (["push", "1", "--force", "1,0,0", "--impulse", "1,0,0"], "either impulses or forces"),
    (["controls", "1", "--rudder", "2"], "not from -1 to 1"),
    (["motion", "1", "fast"], "not one of dynamic, kinematic"),
    (["place", "1", "--rotation", "0,0,0,0"], "cannot be zero"),
    (["weather", "ocean", "storm", "--over", "-1"], "--over: -1 is below 0"),
    (["status", "--server", "nowhere"], "not HOST:PORT"),
    (["join", "ball", "a", "--at", "0,0,0", "--local-at", "0,0,0"], "--at does not go with this"),
    (["join", "hinge", "a", "--at", "0,0,0", "--limits", "9,1"], "the lower first"),
    (["winch", "1", "--speed", "1"], "winch needs --length"),
    (["motor", "1", "--speed", "1"], "motor needs --torque"),
    (["status", "--token", "abc"], "not a whole join token"),
])
def test_a_mistake_is_named_before_anything_is_sent(words, complaint):
    assert complaint in seaway("ctl", *words, status=2).stderr


def test_a_bad_token_in_the_environment_is_named(monkeypatch):
    monkeypatch.setenv("SEAWAY_TOKEN", "abc")
    assert "SEAWAY_TOKEN" in seaway("ctl", "status", "--server", "127.0.0.1:1", status=2).stderr


def test_a_server_that_does_not_answer_is_named():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        address = "127.0.0.1:%d" % silent.getsockname()[1]
        assert address in seaway("ctl", "--server", address, "status", status=4).stderr


def test_a_server_with_a_key_admits_by_token(daemon, world, tmp_path):
    key, other_key = tmp_path / "server.key", tmp_path / "other.key"
    seaway("token", "--new-key", key)
    seaway("token", "--new-key", other_key)
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert "exists" in seaway("token", "--new-key", key, status=2).stderr
    server = daemon(world(HARBOR), "--key-file", key)

    def holder(*options, key_file=key):
        token = seaway("token", "--key-file", key_file, *options).stdout.strip()
        return Ctl(server, "--token", token)

    admin = holder("--role", "admin", "--reusable")
    first, second = admin("inspect", "first")["id"], admin("inspect", "second")["id"]
    assert "needs a join token" in Ctl(server).refused("status")
    assert "expired" in holder("--lifetime", 0).refused("status")
    assert "key" in holder(key_file=other_key).refused("status")

    player = holder("--player", 42, "--steer", first)
    claims = seaway_json("token", "--key-file", key, "--check", player.options[-1])[0]
    assert (claims["role"], claims["player"], claims["steers"]) == ("player", 42, [first])
    seaway("token", "--key-file", other_key, "--check", player.options[-1], status=1)
    player("controls", first, "--throttle", 1)
    assert "another client has used" in player.refused("status")
    assert "was not given" in holder("--player", 42).refused("controls", second)
    admin("grant", 42, second)
    holder("--player", 42)("controls", second)
    admin("revoke", 42, second)
    assert "was not given" in holder("--player", 42).refused("controls", second)
    assert "admin" in [each["role"] for each in admin.lines("clients")]


def test_a_teleport_takes_a_joined_body_along_at_rest(daemon, world):
    ctl = Ctl(daemon(world("""
water: [{name: ocean, kind: ocean}]
models: {crate: {shapes: [{box: 1}]}}
bodies: [{name: a, model: crate}, {name: b, model: crate, at: [1.1, 0, 0]}]
joints: [{kind: fixed, between: [a, b], at: [0.55, 0, 0]}]
""")))
    ctl("place", "a", "--at", "200,0,0", "--teleport")
    for name, x in (("a", 200), ("b", 201.1)):
        body = ctl("inspect", name)
        assert body["position"] == pytest.approx([x, 0, 0], abs=0.001)
        assert body["velocity"] == pytest.approx([0, 0, 0], abs=0.001)
