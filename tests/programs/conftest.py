"""Fixtures that run the built programs as a user would."""

import json
import os
import pathlib
import signal
import subprocess

import pytest
from agones_sidecar import agones  # noqa: F401 (a fixture)
from disk_faults import disk, fault_library, hangups_heard  # noqa: F401 (fixtures)

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("SEAWAY_BUILD", SOURCE / "build"))
PATIENCE = 300
SANITIZED = b"__asan_init" in (BUILD / "seaway").read_bytes()


def run(program, *arguments, status=0, stdin=None):
    """Runs a program to its end and checks its exit status."""
    done = subprocess.run(
        [BUILD / program, *map(str, arguments)],
        input=stdin, capture_output=True, text=True, timeout=PATIENCE,
    )
    assert done.returncode == status, done.stderr
    return done


def seaway(*arguments, **options):
    return run("seaway", *arguments, **options)


def seaway_json(*arguments, **options):
    """The objects that a subcommand prints with --json."""
    lines = seaway(*arguments, "--json", **options).stdout.splitlines()
    return [json.loads(line) for line in lines]


class Daemon:
    """A seawayd on free loopback ports: `address`, and `http` if it was given --http."""

    def __init__(self, log_path, arguments, env):
        self.log_path = log_path
        arguments = list(map(str, arguments))
        if "--listen" not in arguments:
            arguments += ["--listen", "127.0.0.1:0"]
        with open(log_path, "w") as log:
            self.process = subprocess.Popen(
                [BUILD / "seawayd", *arguments], stdout=subprocess.PIPE, stderr=log, text=True,
                env={**os.environ, **env},
            )
        self.address = self._announced("listening on ")
        self.http = self._announced("http on ") if "--http" in arguments else None

    def _announced(self, prefix):
        line = self.process.stdout.readline()
        assert line.startswith(prefix), self.log()
        return line[len(prefix):].strip()

    def log(self):
        return self.log_path.read_text()

    def stop(self, with_signal=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(with_signal)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.process.stdout.close()


@pytest.fixture
def daemon(tmp_path):
    """daemon(*arguments) starts a seawayd. One still running at the end must stop cleanly."""
    started = []

    def start(*arguments, env=None):
        started.append(Daemon(tmp_path / f"seawayd{len(started)}.log", arguments, env or {}))
        return started[-1]

    yield start
    ended = [(each.stop(), each) for each in started if each.process.poll() is None]
    for status, each in ended:
        assert status == 0, each.log()


@pytest.fixture
def world(tmp_path):
    """world(text) writes a world file, with "seaway: 1" put first, and returns its path."""

    def write(text, name="world.yaml"):
        path = tmp_path / name
        path.write_text("seaway: 1\n" + text)
        return path

    return write
