"""A Godot project with the add-on in it, and how to run Godot on that."""

import os
import pathlib
import re
import shutil
import signal
import subprocess
import threading
import zipfile

from tests.programs.conftest import PATIENCE, SOURCE

HERE = pathlib.Path(__file__).parent
ARCHIVE = SOURCE / "dist" / "seaway-godot.zip"


def complaints(output):
    """The errors and warnings in what Godot printed."""
    return re.findall(r"^(?:[A-Z]+ )?(?:ERROR|WARNING): (.*)", output, re.M)


class Project:
    """An empty project with the archive unzipped into it. Godot's own files go beside it."""

    def __init__(self, folder, settings=""):
        self.path = folder / "project"
        self.env = {**os.environ, "NO_COLOR": "1", **{
            f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CACHE", "CONFIG", "DATA")}}
        with zipfile.ZipFile(ARCHIVE) as archive:
            archive.extractall(self.path)
        (self.path / "project.godot").write_text("config_version=5\n" + settings)

    def copy(self, folder):
        """One that has been imported as far as this has, which takes Godot seconds."""
        made = Project(folder)
        shutil.copytree(self.path, made.path, dirs_exist_ok=True)
        return made

    def godot(self, *arguments, env=None, steps=None, window=False, stop_at_error=True):
        """Runs Godot, which must succeed, and returns all that it printed. When it prints a line
        that is a key of `steps`, that function is called."""
        command = [SOURCE / "scripts" / "godot", "--path", self.path, *arguments]
        command = (["xvfb-run", "--auto-servernum", *command, "--audio-driver", "Dummy"] if window
                   else [command[0], "--headless", *command[1:]])
        lines = []
        with subprocess.Popen(list(map(str, command)), env={**self.env, **(env or {})}, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, start_new_session=True) as process:
            def end():
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)

            watchdog = threading.Timer(3 * PATIENCE, end)
            watchdog.start()
            try:
                for line in process.stdout:
                    lines.append(line)
                    if stop_at_error and line.startswith("SCRIPT ERROR"):  # it would never finish
                        lines.append(process.stdout.readline())
                        end()
                    (steps or {}).get(line.strip(), lambda: None)()
                process.wait()
            finally:
                watchdog.cancel()
                end()
        output = "".join(lines)
        assert process.returncode == 0, f"Godot gave {process.returncode}:\n{output}"
        return output
