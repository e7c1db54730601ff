"""scripts/reference, on a copy of the headers. scripts/lint checks the pages that are committed."""

import re
import shutil
import subprocess

import pytest

from conftest import PATIENCE, SOURCE

pytestmark = pytest.mark.skipif(not shutil.which("doxygen"), reason="scripts/lint installs doxygen")


def reference(root, *options):
    done = subprocess.run([SOURCE / "scripts" / "reference", "--root", root, *options], text=True,
                          capture_output=True, timeout=PATIENCE)
    assert done.returncode == bool(done.stderr)
    return done.stderr


@pytest.fixture
def root(tmp_path):
    shutil.copytree(SOURCE / "include", tmp_path / "include")
    assert reference(tmp_path) == ""
    return tmp_path


def test_it_has_every_exported_function_and_public_struct(root):
    pages = "".join(page.read_text() for page in root.glob("docs/reference/*.md"))
    headings = re.findall(r"\w+", " ".join(re.findall(r"^## (.*)", pages, re.M)))
    for name in re.findall(r" (sw_\w+)", (SOURCE / "packaging" / "symbols").read_text()):
        assert name in headings and re.search(rf"^\w.*\b{name}\([^;`]*\);$", pages, re.M), name
    for name in re.findall(r"^sw_\w+", (SOURCE / "packaging" / "layouts").read_text(), re.M):
        assert name in headings and re.search(rf"struct {name} {{[^#]*^}} {name};$", pages, re.M)


def test_bare_declarations_and_stale_pages_are_named(root):
    (root / "docs" / "reference" / "gone.md").touch()
    with open(root / "include" / "seaway" / "world.h", "a") as header:
        header.write("""
SW_API void sw_bare(void);

#define SW_BARE 1

typedef struct sw_bare_def {
    int size; /* a member's */
} sw_bare_def;

/* A note, on nothing in particular. */

enum { SW_BARE_BIT = 1 };

/* This serves both. */
SW_API void sw_one(void);
SW_API void sw_two(void);
""")
    said = reference(root, "--check")
    assert re.findall(r"world.h:\d+: (\w+) has no comment", said) == [
        "sw_bare", "SW_BARE", "sw_bare_def", "SW_BARE_BIT"]
    assert re.findall(r"(\w+).md: stale", said) == ["README", "gone", "world"]
