"""What is in the Windows archive, and what compilers make of its headers."""

import re

import pytest

from tests.programs.conftest import SOURCE
from windows_tools import HERE, MINGW, STRICT, tool

MSVC = ["clang", "--target=x86_64-pc-windows-msvc", "-ffreestanding"]


@pytest.fixture(scope="module")
def described(package):
    return tool(MINGW + "objdump", "-p", package / "seaway-client.dll")


def includes(package):
    return "".join(f"#include <seaway/{header.name}>\n"
                   for header in sorted(package.glob("include/seaway/*.h")))


def check_syntax(compiler, package, text, language="c"):
    return tool(*compiler, "-fsyntax-only", "-I", package / "include", "-x", language, "-",
                input=text)


def test_the_dll_imports_only_what_windows_ships(described):
    assert {name.lower() for name in re.findall(r"DLL Name: (\S+)", described)} == {
        "advapi32.dll", "kernel32.dll", "msvcrt.dll", "winmm.dll", "ws2_32.dll"}


def test_the_dll_exports_just_the_functions_of_its_headers(package, described):
    declared = {name for header in package.glob("include/seaway/*.h")
                for name in re.findall(r"^SW_API [^(]*?(\w+)\(", header.read_text(), re.M)}
    exported = re.findall(r"\] (\w+)$", described.split("[Ordinal/Name Pointer] Table")[1]
                          .split("\n\n")[0], re.M)
    assert len(declared) > 80 and set(exported) == declared


def test_the_dll_is_protected_and_names_its_version(package, described):
    assert all(flag in described for flag in ("DYNAMIC_BASE", "HIGH_ENTROPY_VA", "NX_COMPAT"))
    version = re.search(r"AC_INIT\(\[seaway\], \[(.*)\]", (SOURCE / "configure.ac").read_text())[1]
    assert f"FileVersion\0\0{version}\0".encode("utf-16-le") in (
        package / "seaway-client.dll").read_bytes()


def test_no_instruction_needs_a_stack_aligned_for_avx(package):
    """Windows aligns the stack to 16 bytes, so such a move would crash in half of all threads."""
    code = tool(MINGW + "objdump", "-d", "--no-show-raw-insn", package / "seaway-client.dll")
    moves = re.findall(r"\tvmov(\w+) .*%ymm", code)
    assert len(moves) > 1000
    assert [move for move in moves if move in ("aps", "apd", "dqa") or move.startswith("nt")] == []


def test_all_that_is_linked_in_has_its_licence(package):
    fetched = re.search(r"debian-source (.*)", (SOURCE / "packaging/windows/build").read_text())[1]
    notices = [notice.stem for notice in package.glob("licenses/*.txt")
               if "copyright" in notice.read_text().lower()]
    for name in [*fetched.split(), "cglm", "uthash", "xxhash", "mingw-w64", "libgcc"]:
        assert name in notices or name.removeprefix("lib") in notices
    assert (package / "LICENSE.txt").read_text() == (SOURCE / "LICENSE").read_text()


def linux_layouts(package):
    """Assertions of the size of each public struct on Linux, and the offset of each member."""
    dump = check_syntax(["clang", "--target=x86_64-linux-gnu", "-ffreestanding", "-Xclang",
                         "-fdump-record-layouts-complete"], package, includes(package))
    for name, members, size in re.findall(r"\| struct (sw_\w+)\n(.*?)\[sizeof=(\d+)", dump, re.S):
        yield f"sizeof({name}) == {size}"
        path = []
        for offset, indent, member in re.findall(r"(\d+) \|   ( *).* (\w+)$", members, re.M):
            path[len(indent) // 2:] = [member]
            yield f"offsetof({name}, {'.'.join(path)}) == {offset}"


@pytest.mark.parametrize("compiler", [[MINGW + "gcc"], MSVC], ids=["mingw", "msvc"])
def test_public_structs_have_the_layouts_of_linux(package, compiler):
    claims = list(linux_layouts(package))
    assert "sizeof(sw_body_state) == 144" in claims
    assert "offsetof(sw_command, as.spawn.position) == 352" in claims
    check_syntax(compiler, package, includes(package) + "".join(
        f'_Static_assert({claim}, "{claim}");\n' for claim in claims))


@pytest.mark.parametrize("language, standard", [("c", "c11"), ("c++", "c++11")])
def test_the_headers_need_no_extension_that_msvc_lacks(package, language, standard):
    text = "#define __attribute__(x) @\n" + includes(package)
    check_syntax([*MSVC, f"-std={standard}", "-pedantic", *STRICT], package,
                 "#include <stddef.h>\n#include <stdint.h>\n" + text, language)
    # MSVC reads other bytes in the machine's code page, and warns in some.
    assert all(header.read_bytes().isascii() for header in package.glob("include/seaway/*.h"))


def test_the_headers_share_no_name_with_the_macros_of_windows_h(package):
    """Its SW_HIDE and SW_SHOW have our prefix, and it also takes words such as `near`."""
    def macros(text):
        return set(re.findall(r"^#define (\w+)(?!\w|\()", tool(
            MINGW + "gcc", "-E", "-dM", "-x", "c", "-", input=text), re.M))

    taken = macros("#include <windows.h>\n#include <rpcndr.h>\n") | {"small"}
    taken -= macros("#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n")
    text = "".join(header.read_text() for header in package.glob("include/seaway/*.h"))
    words = set(re.findall(r"\w+", re.sub(r'/\*.*?\*/|"[^"]*"', " ", text, flags=re.S)))
    assert {"SW_HIDE", "near"} <= taken and words & taken == set()


def test_a_program_for_microsofts_abi_links_and_runs(package, wine):
    tool(*MSVC, *STRICT, "-O1", "-Iinclude", "-c", HERE / "msvc.c", "-o", "msvc.obj", cwd=package)
    tool("lld-link", "/nodefaultlib", "/entry:start", "/subsystem:console", "/opt:ref", "msvc.obj",
         "seaway-client.lib", cwd=package)
    tool("wine", package / "msvc.exe", env=wine)
