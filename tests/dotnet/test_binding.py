"""The binding at work: the cases in cases/, and the archive's example."""

import re
import shutil
import socket

import pytest

from tests.dotnet.conftest import DOTNET, WORLD, conda, full_size, tool
from tests.programs.conftest import BUILD, seaway, seaway_json
from tests.windows.conftest import wine  # noqa: F401 (a fixture)


@pytest.mark.parametrize("name", ["Playing", "Reading", "Commanding", "Misusing", "Mirroring"])
def test_on_a_virtual_clock(cases, name):
    cases(name)


@pytest.mark.parametrize("name", ["Playing", "Manual"])
def test_against_the_daemon(cases, daemon, name):
    cases(name, SERVER=daemon(WORLD).address)


def test_with_an_installed_library_it_reads_world_files(cases, built, tmp_path):
    folder = shutil.copytree(built, tmp_path / "out")
    for library in ("libseaway-client.so", "seaway-import.so"):
        shutil.copy(BUILD / ".libs" / library, folder)
    cases("Importing", folder)


@pytest.fixture(scope="module")
def example(package):
    """It is published, and then run with nothing of the archive in reach."""
    tool(DOTNET, "publish", "-warnaserror", "--output", "published", cwd=package / "example")
    return shutil.move(package / "example" / "published", package.parent) + "/Example.dll"


def test_the_example_joins_with_a_token_steers_and_gets_values_and_events(
        example, daemon, tmp_path):
    key = tmp_path / "server.key"
    seaway("token", "--new-key", key)
    token = seaway("token", "--key-file", key, "--role", "admin").stdout.strip()
    server = daemon(WORLD, "--key-file", key).address
    assert "token" in tool(DOTNET, example, server, status=4)

    printed = tool(DOTNET, example, server, "launch", 3, env={"SEAWAY_TOKEN": token})
    assert re.findall(r"value health of Body \d+ is (.*)", printed) == ["100", "70"]
    assert "value motto of World 0 is Sjøen – 海\n" in printed
    assert "event Wake of launch" in printed and "message echo: ahoy\n" in printed
    time, x, _, z, height = map(float, re.search(
        r"tick (\S+): launch at \((\S+), (\S+), (\S+)\), water at (\S+)\n", printed).groups())
    assert x > 13
    [sample] = seaway_json("query", "--world", WORLD, "--tick", int(time), "--fraction",
                           int(time % 1 * 65536), "--at", f"{x},{z}")
    assert height == sample["height"]


@full_size
def test_the_example_names_a_server_that_does_not_answer(example):
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        address = "%s:%d" % silent.getsockname()
        assert f"no answer from {address}" in tool(DOTNET, example, address, status=4)


@full_size
def test_on_the_runtime_for_windows_under_wine(built, daemon, wine):  # noqa: F811
    [dotnet] = conda("dotnet-windows", "dotnet-runtime=8", "--platform=win-64").rglob("dotnet.exe")
    # Wine needs its mscoree to map an assembly.
    env = {**wine, "SERVER": daemon(WORLD).address, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
           "WINEDLLOVERRIDES": wine["WINEDLLOVERRIDES"].replace("mscoree,", "")}
    assert tool("wine", dotnet, built / "Cases.dll", "Playing", env=env).count("passed ") == 2
    assert tool("wine", dotnet, built / "Cases.dll", "Describe", env=env).splitlines() == tool(
        DOTNET, built / "Cases.dll", "Describe").splitlines()
