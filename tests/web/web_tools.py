"""Where things are, and how to run Node and its tools."""

import os
import pathlib
import re
import subprocess

from tests.programs.conftest import BUILD, PATIENCE, SOURCE

HERE = pathlib.Path(__file__).parent
OUT = SOURCE / "build-web"
TOOLS = SOURCE / "engines" / "web" / "node_modules" / ".bin"
VERSION = re.search(r"AC_INIT\(\[seaway\], \[(.*)\]", (SOURCE / "configure.ac").read_text())[1]
ARCHIVE = SOURCE / "dist" / f"seaway-client-{VERSION}.tgz"
NODE = ["node", "--experimental-websocket", "--no-warnings"]  # Node 22 needs neither


def tool(*command, **options):
    """Runs a program that must succeed, and returns what it printed."""
    env = {**os.environ, "SEAWAY_BUILD": str(BUILD), "SEAWAY_SOURCE": str(SOURCE)}
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env,
                          timeout=3 * PATIENCE, **options)
    assert done.returncode == 0, f"{command[0]} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout
