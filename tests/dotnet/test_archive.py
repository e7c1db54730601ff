"""What is in the archives, and the binding's declarations against C's."""

import json
import re

import pytest

from tests.dotnet.conftest import HERE, WORLD, full_size, tool, unpack
from tests.programs.conftest import SOURCE

HEADERS = [header for header in sorted(SOURCE.glob("include/seaway/*.h"))
           if header.stem not in ("debug", "record", "server", "sim")]
C = re.sub(r"/\*.*?\*/", "", "".join(header.read_text() for header in HEADERS), flags=re.S)
WRITTEN = "".join(path.read_text() for path in SOURCE.glob("engines/dotnet/src/**/*.cs"))


@pytest.fixture(scope="module")
def described(cases):
    lines = [line.split(" ", 1) for line in cases("Describe").splitlines()]
    return lambda kind: [rest for first, rest in lines if first == kind]


@pytest.fixture(scope="module")
def library(package):
    return package / "runtimes/linux-x64/native/libseaway-client.so"


def test_every_exported_function_is_declared_and_wrapped(described, library):
    exported = set(tool("nm", "-D", "--defined-only", "--format=just-symbols", library).split())
    assert exported == set(re.findall(r"^SW_API [^(]*?(\w+)\(", C, re.M))
    assert len(exported) > 80 and set(described("function")) == exported
    assert exported - set(re.findall(r"\w+", WRITTEN)) == set(), "wrap these in engines/dotnet/src"


def test_every_member_of_a_wrapped_struct_is_used(described):
    generated = (SOURCE / "build-dotnet/Native.g.cs").read_text()
    wrapped = set(re.findall(r"internal unsafe partial struct (\w+)", generated))
    members = set(re.findall(r"offsetof\((\w+), (?:\S+\.)?(\w+)\)", "".join(described("claim"))))
    used = {*re.findall(r"\w+", WRITTEN), "reserved", "padding"}
    # The shader's words are opaque, and only a server skips IDs.
    assert {(owner, name) for owner, name in members if owner in wrapped and name not in used} == {
        ("sw_shader_uniforms", "words"), ("sw_command", "skip")}


def test_every_kind_of_query_can_be_asked():
    kinds = re.findall(r"^    SW_QUERY_(?!KIND_END)(\w+)", C, re.M)
    asked = re.findall(r"Begin\(QueryKind\.(\w+)", WRITTEN)
    assert {kind.title().replace("_", "") for kind in kinds} == set(asked)


@pytest.mark.parametrize("compiler", ["cc", "x86_64-w64-mingw32-gcc"])
def test_every_struct_and_constant_is_as_c_has_it(described, compiler):
    claims = described("claim")
    assert "offsetof(sw_command, as.content.size) == 40" in claims
    named = {claim.split(" == ")[0] for claim in claims}
    structs = re.findall(r"^typedef struct (\w+) \{", C, re.M)
    assert {f"sizeof({name})" for name in structs} <= named
    for line in (SOURCE / "packaging/layouts").read_text().splitlines():
        name, _, *members = line.split()
        assert name not in structs or {
            f"offsetof({name}, {member.split('=')[0]})" for member in members} <= named
    constants = re.findall(r"SW_\w+", "".join(re.findall(r"enum(?: \w+)? \{(.*?)\}", C, re.S)))
    constants += re.findall(r"X\((SW_\w+)", C)
    assert {name for name in constants
            if not name.endswith(("_KIND_END", "_COUNT", "_MAP", "_CONSTANT"))} <= named

    tool(compiler, "-fsyntax-only", f"-I{SOURCE}/include", "-x", "c", "-", input="".join(
        [f"#include <seaway/{header.name}>\n" for header in HEADERS]
        + [f'_Static_assert({claim}, "{claim}");\n' for claim in claims]))


def test_no_public_name_is_common_in_an_engine(described):
    taken = set(re.sub("#.*", "", (HERE / "taken.txt").read_text()).split())
    assert "SeawayClient" in described("public") and "Time" in taken
    assert taken & set(described("public")) == set()


@full_size
def test_no_public_name_is_any_of_godots(described, tmp_path):
    tool(SOURCE / "scripts/godot", "--headless", "--dump-extension-api", cwd=tmp_path)
    api = json.loads((tmp_path / "extension_api.json").read_text())
    taken = {each["name"].lower() for kind in ("classes", "builtin_classes", "global_enums")
             for each in api[kind]}
    assert "node3d" in taken and taken & set(map(str.lower, described("public"))) == set()


def test_the_linux_library_needs_only_an_old_glibc(library):
    dump = tool("objdump", "-p", library)
    assert set(re.findall(r"NEEDED +(\S+)", dump)) == {"libc.so.6", "libm.so.6"}
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", dump))) <= 25


@pytest.mark.parametrize("link", ["libseaway-client.a -lm", "-L. -lseaway-client -Wl,-rpath,."])
def test_a_c_program_joins_with_the_linux_archive_alone(link, daemon, tmp_path):
    unpack("seaway-client-linux-x64.zip", tmp_path)
    tool("cc", "client.c", "-Iinclude", *link.split(), "-o", "client", cwd=tmp_path)
    assert "launch at" in tool("./client", daemon(WORLD).address, "launch", 1, cwd=tmp_path)


def test_the_archive_has_both_libraries_with_their_licences(package):
    assert (package / "runtimes/win-x64/native/seaway-client.dll").read_bytes() == (
        SOURCE / "build-windows/seaway-client.dll").read_bytes()
    assert {notice.stem for notice in package.glob("licenses/*.txt")
            if "copyright" in notice.read_text().lower()} == {
        "cglm", "enet", "libgcc", "libsodium", "mingw-w64", "nanopb", "utf8proc", "uthash",
        "xxhash", "zstd"}
    for name in ("LICENSE.txt", "README.md", "shaders/seaway.hlsl",
                 "lib/netstandard2.1/Seaway.Client.xml"):
        assert (package / name).stat().st_size > 0
