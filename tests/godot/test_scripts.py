"""All our GDScript, the manual's too, passes Godot's parser with its warnings as errors."""

import re
import shutil

import pytest

from godot_tools import HERE, complaints
from tests.programs.conftest import SOURCE


@pytest.fixture(scope="module")
def strict(project, tmp_path_factory):
    """A copy of the imported project in which all must be typed, in add-ons too."""
    made = project.copy(tmp_path_factory.mktemp("strict"))
    shutil.copy(HERE / "check_scripts.gd", made.path)
    warnings = re.findall(r"^gdscript/\S+", made.godot("--script", "check_scripts.gd"), re.M)
    assert "gdscript/warnings/unused_variable" in warnings
    with open(made.path / "project.godot", "a") as settings:
        print("[debug]", "gdscript/warnings/exclude_addons=false",
              "gdscript/warnings/directory_rules={}", "gdscript/warnings/untyped_declaration=2",
              *(f"{warning}=2" for warning in warnings), sep="\n", file=settings)
    return made


def parse(project, *paths):
    return project.godot("--script", "check_scripts.gd", "--", *paths, stop_at_error=False)


def test_every_script_is_typed_and_has_no_warning(strict):
    shutil.copytree(HERE, strict.path / "tests", ignore=shutil.ignore_patterns("client"))
    shutil.copy(SOURCE / "bench" / "godot_frames.gd", strict.path)
    blocks = re.findall(r"^```gdscript\n(extends .*?)^```", "".join(
        page.read_text() for page in SOURCE.glob("docs/*.md")), re.S | re.M)
    assert len(blocks) >= 4
    for number, block in enumerate(blocks):
        (strict.path / f"manual{number}.gd").write_text(block)
    output = parse(strict, *(f"res://{path.relative_to(strict.path)}"
                             for path in strict.path.rglob("*.gd")))
    assert complaints(output) == [], output


def test_a_warning_in_an_add_on_would_fail_that(strict):
    script = strict.path / "addons" / "careless.gd"
    script.write_text("extends Node\nfunc f() -> void:\n\tvar unused: int = 1\n")
    output = parse(strict, "res://addons/careless.gd")
    script.unlink()
    assert "Warning treated as error" in output
