"""Tokens, grants, kicks and IDs through a real daemon's crashes, and their export."""

import csv
import io
import signal
import struct
import time

import recording
import tow
from conftest import run, seaway, seaway_json
from operator_tools import ANY_PORT, HARBOR
from test_inspector import get

FIRST, SECOND = 131072, 131073


def new_key(tmp_path):
    """The key's path, and a maker of tokens."""
    key = tmp_path / "server.key"
    seaway("token", "--new-key", key)
    return key, lambda *options: seaway("token", "--key-file", key, *options).stdout.strip()


def ctl(server, token, *words):
    return seaway_json("ctl", "--server", server.address, "--token", token, *words)[0]


def refusal(server, token, *words):
    return seaway("ctl", "--server", server.address, "--token", token, *words, status=4).stderr


def test_rights_survive_a_kill_and_are_exported(daemon, world, tmp_path):
    key, token = new_key(tmp_path)
    path = tmp_path / "run.swr"
    start = [world(HARBOR), "--key-file", key, "--record", path, "--continue",
             "--checkpoint-seconds", 1, "--rotate-seconds", 1]
    admin = token("--role", "admin", "--player", 1, "--reusable")
    player = token("--player", 42, "--steer", FIRST, "--reusable")
    kicked, once = token("--player", 43, "--reusable"), token("--player", 44)
    server = daemon(*start)
    ctl(server, player, "controls", FIRST, "--throttle", 1)
    ctl(server, kicked, "status")
    ctl(server, admin, "grant", 42, SECOND)
    revoked = ctl(server, admin, "revoke", 42, FIRST)
    assert ctl(server, admin, "kick", 43)["player"] == 43
    ctl(server, once, "status")
    server.stop(signal.SIGKILL)

    server = daemon(*start)
    ctl(server, player, "controls", SECOND)
    assert "was not given" in refusal(server, player, "controls", FIRST)
    assert "kicked" in refusal(server, kicked, "status")
    assert "another client has used" in refusal(server, once, "status")
    assert "player 45 has no connection" in refusal(server, admin, "kick", 45)
    assert server.stop() == 0

    parts = sorted(tmp_path.glob("run*.swr"))
    seaway("replay", "verify", *parts)
    commands = seaway_json("replay", "export", *parts, "--commands")
    assert [each["source"] for each in commands if each["kind"] == "controls"] == [42, 42]
    grants = seaway_json("replay", "export", *parts, "--grants")
    assert [(g["event"], g["player"], g["body"], g["steer"], g["admin"]) for g in grants] == [
        ("grant", 42, FIRST, True, None), ("grant", 42, SECOND, True, 1),
        ("revoke", 42, FIRST, False, 1), ("kick", 43, None, False, 1)]
    assert grants[2]["tick"] == revoked["tick"]
    later = seaway("replay", "export", *parts, "--grants", "--csv", "--from", revoked["tick"])
    assert list(csv.reader(io.StringIO(later.stdout)))[-2] == [
        str(revoked["tick"]), "revoke", "42", str(FIRST), "false", "false", "1"]
    joins = seaway_json("replay", "export", *parts, "--joins")
    assert [each["event"] for each in joins if each["player"] == 44] == ["join", "leave"]
    assert {each["role"] for each in joins if each["player"] == 1} == {"admin"}
    table = seaway("replay", "export", *parts, "--joins").stdout.splitlines()
    assert table[0].split() == list(joins[0]) and len(table) == len(joins) + 1


def test_a_token_takes_bodies_by_name_from_the_running_server(daemon, world, tmp_path):
    key, token = new_key(tmp_path)
    path = world("models: {crate: {shapes: [{box: 1}]}}\n"
                 "bodies: [{name: a, model: crate, motion: static}, {name: b, model: crate}]")
    server = daemon(path, "--key-file", key, "--match", "m")
    asking = ["token", "--key-file", key, "--match", "m", "--server", server.address]
    [made] = seaway_json(*asking, "--steer", "b", "--steer", 7, "--see", "a")
    assert (made["steers"], made["sees"]) == ([SECOND, 7], [FIRST])
    ctl(server, made["token"], "controls", SECOND, "--throttle", 1)
    assert '"c"' in seaway(*asking, "--steer", "c", status=4).stderr
    other = seaway(*asking, "--steer", "b", "--match", "other", status=4)
    assert 'only a running server can give the ID of "b"' in other.stderr and not other.stdout


def test_an_id_of_a_lost_tick_is_not_given_again_after_two_crashes(daemon, world, tmp_path):
    path = tmp_path / "run.swr"
    ids = []
    for _ in range(3):
        server = daemon(world(HARBOR), "--record", path, "--continue")
        seaway("ctl", "--server", server.address, "status")
        durable = path.read_bytes()
        [made] = seaway_json("ctl", "--server", server.address, "spawn", "crate", "--at", "9,1,9")
        ids.append(made["id"])
        server.stop(signal.SIGKILL)
        path.write_bytes(durable)
    assert len(set(ids)) == 3
    seaway("replay", "verify", path)


def test_a_named_server_and_its_inspector_admit_only_their_match(daemon, world, tmp_path):
    key, token = new_key(tmp_path)
    server = daemon(world(HARBOR), "--key-file", key, "--match", "regatta", "--http", ANY_PORT)
    ours, other, unnamed = token("--match", "regatta"), token("--match", "race"), token()
    assert seaway_json("token", "--key-file", key, "--check", ours)[0]["match"] == "regatta"
    check = ["token", "--key-file", key, "--match", "regatta", "--check"]
    seaway(*check, ours)
    assert 'for the match "race"' in seaway(*check, other, status=1).stderr
    assert "names no match" in seaway(*check, unnamed, status=1).stderr
    ctl(server, ours, "status")
    assert 'for the match "race"' in refusal(server, other, "status")
    assert "names no match" in refusal(server, unnamed, "status")
    statuses = [get(server.http, "/inspector/world", each)[0] for each in (ours, other, unnamed)]
    assert statuses == [200, 401, 401]
    assert "--key-file" in run("seawayd", world(HARBOR), "--match", "regatta", status=2).stderr


def test_empty_lists_have_headings_and_a_damaged_section_is_named(world, tmp_path):
    path = tmp_path / "run.swr"
    seaway("simulate", world(HARBOR), "--ticks", 3, "--record", path)
    export = ["replay", "export", path]
    assert seaway(*export, "--joins", "--csv").stdout == "tick,event,player,role,reason,admin\n"
    assert seaway(*export, "--grants", "--csv").stdout == "tick,event,player,body,steer,see,admin\n"
    assert seaway(*export, "--grants", "--json").stdout == ""
    assert "only one of" in seaway(*export, "--grants", "--joins", status=2).stderr

    chunks = recording.read(path)
    last = [each for each in chunks if each.kind == recording.CHECKPOINT][-1]
    rights = b"\x03" + struct.pack("<I", 2) + b"\x63\x00"
    (size,) = struct.unpack_from("<I", last.payload, 8)
    sections = struct.pack("<I", size + len(rights)) + rights
    last.payload = last.payload[:8] + sections + last.payload[12:]
    recording.write(path, chunks)
    for failed in (seaway(*export, "--grants", status=2),
                   run("seawayd", "--resume", path, "--listen", ANY_PORT, "--ticks", 0, status=2)):
        assert "run.swr: tick 3: rights, byte 0: 99 is not a kind of entry" in failed.stderr


def test_a_branch_from_an_early_part_has_the_rights_of_the_last(daemon, world, tmp_path):
    key, token = new_key(tmp_path)
    live = tmp_path / "run.swr"
    admin = token("--role", "admin", "--reusable")
    player = token("--player", 42, "--steer", FIRST, "--reusable")
    server = daemon(world(HARBOR), "--key-file", key, "--record", live,
                    "--checkpoint-seconds", 1, "--rotate-seconds", 1)
    ctl(server, player, "controls", FIRST)
    deadline = time.monotonic() + 60
    while not (tmp_path / "run.000001.swr").exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)
    ctl(server, admin, "revoke", 42, FIRST)
    ctl(server, admin, "grant", 42, SECOND)
    assert server.stop() == 0
    parts = sorted(tmp_path.glob("run*.swr"))
    kept = [part.read_bytes() for part in parts]

    server = daemon("--resume", *reversed(parts), "--key-file", key, "--from-tick", 5,
                    "--record", tmp_path / "branch.swr")
    assert "at tick 5" in server.log() and "lacks" not in server.log()
    assert "was not given" in refusal(server, player, "controls", FIRST)
    ctl(server, player, "controls", SECOND)

    brief = ["--listen", ANY_PORT, "--ticks", 1, "--resume"]
    alone = run("seawayd", *brief, parts[0], "--record", tmp_path / "alone.swr")
    assert "the branch lacks any grant, revocation or kick" in alone.stderr
    over = run("seawayd", *brief, *parts, "--from-tick", 5, "--record", live, "--overwrite",
               status=2)
    assert "is a part of the session" in over.stderr
    mixed = run("seawayd", *brief, *parts, tmp_path / "alone.swr", status=2)
    assert "not parts of one session" in mixed.stderr
    assert [part.read_bytes() for part in parts] == kept

    last = seaway_json("replay", "info", live)[0]["last_tick"]
    run("seawayd", *brief, *parts)
    assert seaway_json("replay", "verify", *tmp_path.glob("run*.swr"))[0]["last_tick"] == last + 1


def test_a_file_of_release_1_0_says_why_its_lists_are_empty():
    for option in ("--joins", "--grants"):
        done = seaway("replay", "export", tow.RELEASED / "run.swr", option)
        assert "recorded no joins or grants" in done.stderr
