"""scripts/play, as the README has it."""

import contextlib
import os
import re
import signal
import subprocess
import urllib.request

import pytest

from tests.programs.conftest import BUILD, PATIENCE, SOURCE, seaway, seaway_json

PLAY = SOURCE / "scripts" / "play"


@contextlib.contextmanager
def playing(saves, *options):
    """Gives the tools' address and the page's."""
    env = {**os.environ, "BUILD": str(BUILD), "BROADSIDE_SAVES": str(saves)}
    with subprocess.Popen([PLAY, "--port", "0", *options], env=env, text=True,
                          stdout=subprocess.PIPE) as process:
        try:
            printed = ""
            for line in process.stdout:
                printed += line
                if line.startswith("Ctrl-C"):
                    break
            yield re.search(r"listening on (\S+)", printed)[1], re.search(r"http:\S+", printed)[0]
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0


def marks(server):
    lines = seaway_json("ctl", "--server", server, "values", "world")
    return [line["value"] for line in lines if line["name"] == "mark"]


def test_it_serves_the_page_and_carries_on_unless_told_not_to(tmp_path):
    with playing(tmp_path) as (server, page):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for name, start in [("", b"<!doctype"), ("lib/seaway-client/seaway.wasm", b"\0asm")]:
            assert opener.open(page + name, timeout=PATIENCE).read().startswith(start)
        seaway("ctl", "--server", server, "set", "world", "mark=7")
    with playing(tmp_path) as (server, _):
        assert marks(server) == [7]
    with playing(tmp_path, "--new") as (server, _):
        assert marks(server) == []


@pytest.mark.parametrize("options, said", [
    (["--port"], "--port needs"), (["--port", "70000"], '"70000"'), (["--wan"], '"--wan"')])
def test_a_bad_option_is_named(options, said):
    done = subprocess.run([PLAY, *options], capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 2 and said in done.stderr and "usage:" in done.stderr
