"""Where things are, and how to run a compiler or Wine."""

import pathlib
import subprocess

from tests.programs.conftest import PATIENCE, SOURCE

HERE = pathlib.Path(__file__).parent
OUT = SOURCE / "build-windows"
MINGW = "x86_64-w64-mingw32-"
STRICT = ["-Wall", "-Wextra", "-Werror"]


def tool(*command, **options):
    """Runs a program that must succeed, and returns what it printed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True,
                          timeout=PATIENCE, **options)
    assert done.returncode == 0, f"{command[0]} gave {done.returncode}:\n{done.stderr}"
    return done.stdout
