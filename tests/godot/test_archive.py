"""What is in the add-on's archive. No Godot for Windows is packaged, so Wine only loads the DLL."""

import re

import pytest

from godot_tools import HERE
from tests.programs.conftest import SOURCE
from tests.windows.conftest import wine  # noqa: F401 (a fixture)
from tests.windows.windows_tools import MINGW, STRICT, tool

INCLUDE = SOURCE / "build-godot" / "include"


@pytest.fixture
def addon(project):
    return project.path / "addons" / "seaway"


@pytest.fixture
def declared(addon):
    """The keys of seaway.gdextension."""
    return dict(re.findall(r'^([\w.]+) = "(.*)"', (addon / "seaway.gdextension").read_text(), re.M))


def test_the_linux_library_needs_only_libc_and_exports_only_its_entry(addon, declared):
    library = addon / declared["linux.single.x86_64"]
    needed = re.findall(r"NEEDED +(\S+)", tool("objdump", "-p", library))
    assert set(needed) <= {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2"}
    assert tool("nm", "-D", "--defined-only", "-j", library).split() == [declared["entry_symbol"]]


def test_the_dll_imports_only_what_windows_ships_and_exports_only_its_entry(addon, declared):
    described = tool(MINGW + "objdump", "-p", addon / declared["windows.single.x86_64"])
    assert {name.lower() for name in re.findall(r"DLL Name: (\S+)", described)} <= {
        "advapi32.dll", "kernel32.dll", "msvcrt.dll", "winmm.dll", "ws2_32.dll"}
    exports = described.split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
    assert re.findall(r"\] (\w+)$", exports, re.M) == [declared["entry_symbol"]]


def test_the_dll_loads_and_asks_for_nothing_newer_than_the_stated_godot(
        addon, declared, wine, tmp_path):  # noqa: F811
    loader = tmp_path / "loader.exe"
    tool(MINGW + "gcc", *STRICT, "-isystem", INCLUDE, HERE / "loader_windows.c", "-o", loader)

    def load(*missing):
        return tool("wine", loader, addon / declared["windows.single.x86_64"],
                    declared["entry_symbol"], *missing, env=wine).splitlines()

    *asked, verdict = load()
    assert verdict == "accepted" and len(asked) > 40
    since = dict(re.findall(r"@name (\w+)\s+\* @since (\S+)",
                            (INCLUDE / "gdextension_interface.h").read_text()))
    oldest = declared["compatibility_minimum"]
    assert max((since[name] for name in asked), key=lambda v: [*map(int, v.split("."))]) == oldest
    assert f"Godot {oldest} or later" in (addon / "README.md").read_text()
    error, verdict = load("ref_set_object")[-2:]
    assert verdict == "refused"
    assert re.match(f"Seaway needs Godot {oldest} or later.* lacks ref_set_object", error)


def test_all_that_is_linked_in_has_its_licence(addon):
    assert {notice.stem for notice in addon.glob("licenses/*.txt")} >= {
        "cglm", "enet", "libgcc", "libsodium", "mingw-w64", "nanopb", "utf8proc", "uthash",
        "xxhash", "zstd"}
    assert (addon / "LICENSE.txt").read_text() == (SOURCE / "LICENSE").read_text()
