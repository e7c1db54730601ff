"""The Windows client under Wine, alone and against the Linux daemon."""

import contextlib
import json
import os
import re
import subprocess

import pytest

from tests.programs.conftest import BUILD, PATIENCE, SOURCE, seaway
from windows_tools import HERE, OUT, tool

TRAPS = HERE / "traps_windows.c"
PLAYER, ADMIN = 1, 2


def test_water_bodies_and_people_have_the_golden_hashes(wine):
    items = [BUILD / "tests" / "cross" / f"{name}.items" for name in ("world", "people")]
    assert tool("wine", OUT / "hashes.exe", *items, env=wine) == (
        SOURCE / "tests" / "cross" / "golden.txt").read_text()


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
            assert player.wait(PATIENCE) == 0
        finally:
            player.kill()


@pytest.mark.parametrize("keyed", [False, True], ids=["keyless", "token"])
def test_it_joins_predicts_steers_and_joins_again_after_a_restart(
        program, wine, daemon, tmp_path, keyed):
    options, env = [HERE / "world.yaml", "--record", tmp_path / "run.swr", "--continue"], wine
    if keyed:
        key = tmp_path / "key"
        seaway("token", "--new-key", key)
        token = seaway("token", "--key-file", key, "--player", 2**40, "--steer", 1, "--steer", 4).stdout
        options, env = [*options, "--key-file", key], {**wine, "SEAWAY_TOKEN": token.strip()}
    first = daemon(*options)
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
        package, wine, daemon, tmp_path):
    command = re.search(r"^x86_64-w64-mingw32-gcc .*", (package / "README.md").read_text(), re.M)[0]
    tool("sh", "-c", command, cwd=package, env={"PATH": os.environ["PATH"]})
    key = tmp_path / "key"
    seaway("token", "--new-key", key)
    example = ["wine", package / "client.exe", daemon(HERE / "world.yaml", "--key-file", key).address]
    refused = subprocess.run(example, env=wine, capture_output=True, text=True, timeout=PATIENCE)
    assert refused.returncode == 1 and "token" in refused.stderr
    token = seaway("token", "--key-file", key, "--steer", 1).stdout.strip()
    lines = tool(*example, "boat", 1, env={**wine, "SEAWAY_TOKEN": token}).splitlines()
    assert len(lines) == 2 and all(": boat at " in line for line in lines)
