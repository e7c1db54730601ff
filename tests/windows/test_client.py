"""The Windows client under Wine, alone and against the Linux daemon."""

import contextlib
import json
import os
import pathlib
import re
import subprocess

import pytest

from tests.programs.conftest import BUILD, PATIENCE, SOURCE, seaway, seaway_json
from windows_tools import HERE, OUT, tool

TRAPS = HERE / "traps_windows.c"
PLAYER, ADMIN = 1, 2


def test_water_bodies_and_people_have_the_golden_hashes(wine):
    items = [BUILD / "tests" / "cross" / f"{name}.items" for name in ("world", "people")]
    done = subprocess.run(["wine", OUT / "hashes.exe", *items], env=wine, capture_output=True,
                          text=True, timeout=PATIENCE)
    assert done.stdout == (SOURCE / "tests" / "cross" / "golden.txt").read_text(), done.stderr
    assert ("AVX2" in done.stderr) == (" avx2 " in pathlib.Path("/proc/cpuinfo").read_text())


@pytest.mark.parametrize("case", re.findall(r"CASE\((\w{5,})\)", TRAPS.read_text()))
def test_trap(program, wine, tmp_path, case):
    tool("wine", program(TRAPS), case, env=wine, cwd=tmp_path)


@contextlib.contextmanager
def playing(command, env):
    """Gives a function that waits for the player's next line. The player must end well."""
    with subprocess.Popen(["wine", *command], env=env, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT) as player:
        def report():
            line = player.stdout.readline()
            assert line.startswith("{"), f"{line} (status {player.wait(PATIENCE)})"
            return json.loads(line)

        try:
            yield report
            assert (player.stdout.read(), player.wait(PATIENCE)) == ("", 0)
        finally:
            player.kill()


@pytest.fixture
def key(tmp_path):
    seaway("token", "--new-key", tmp_path / "key")
    return tmp_path / "key"


def with_token(env, key, server):
    """The environment of one who may steer the boat and the sailor."""
    def token(*options):
        return seaway("token", "--key-file", key, *options).stdout.strip()

    def id_of(name):
        return seaway_json("ctl", "inspect", name, "--server", server.address,
                           "--token", token("--role", "admin"))[0]["id"]

    return {**env, "SEAWAY_TOKEN": token("--player", 2**40, "--steer", id_of("boat"),
                                         "--steer", id_of("sailor"))}


@pytest.mark.parametrize("keyed", [False, True], ids=["keyless", "token"])
def test_it_joins_predicts_steers_and_joins_again_after_a_restart(
        program, wine, daemon, key, tmp_path, keyed):
    options = [HERE / "world.yaml", "--record", tmp_path / "run.swr", "--continue"]
    options += ["--key-file", key] if keyed else []
    first = daemon(*options)
    env = with_token(wine, key, first) if keyed else wine
    address = first.address.replace("127.0.0.1", "localhost")
    with playing([program(HERE / "player_windows.c"), address, "2"], env) as report:
        before = report()
        assert first.stop() == 0
        daemon(*options, "--listen", first.address)
        after = report()
    assert before["role"] == after["role"] == (PLAYER if keyed else ADMIN)
    assert not keyed or before["player"] == after["player"] == 2**40
    assert before["epoch"] != after["epoch"]
    assert before["last_loss"] == "ok" and after["last_loss"] != "ok"


def test_the_manuals_command_builds_the_example_which_steers_or_says_why_not(
        package, wine, daemon, key):
    command = re.search(r"^x86_64-w64-mingw32-gcc .*", (package / "README.md").read_text(), re.M)[0]
    tool("sh", "-c", command, cwd=package, env={"PATH": os.environ["PATH"]})
    server = daemon(HERE / "world.yaml", "--key-file", key)

    def example(env):
        return subprocess.run(["wine", package / "client.exe", server.address, "boat", "1"],
                              env=env, capture_output=True, text=True, timeout=PATIENCE)

    refused = example(wine)
    assert refused.returncode == 1 and "token" in refused.stderr
    played = example(with_token(wine, key, server))
    assert (played.returncode, played.stderr, played.stdout.count(": boat at ")) == (0, "", 2)
