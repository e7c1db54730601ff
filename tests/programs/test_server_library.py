"""The manual's program runs on the built libseaway-server, beside libseaway-client."""

import re
import subprocess

import pytest

from conftest import BUILD, PATIENCE, SANITIZED, SOURCE, seaway

LIBS = BUILD / ".libs"


@pytest.mark.skipif(SANITIZED, reason="the libraries need the sanitizers' runtime")
@pytest.mark.parametrize("order", [["server", "client"], ["client", "server"]], ids="-".join)
def test_the_manuals_program_serves_records_and_prints_nothing_else(tmp_path, order):
    page = (SOURCE / "docs" / "server-library.md").read_text()
    (tmp_path / "game.c").write_text(re.search(r"^```c\n(.*?)^```", page, re.S | re.M)[1])
    subprocess.run(["cc", "-Wall", "-Werror", "game.c", "-o", "game", f"-I{SOURCE}/include",
                    f"-L{LIBS}", f"-Wl,-rpath,{LIBS}", *[f"-lseaway-{name}" for name in order]],
                   cwd=tmp_path, check=True)
    done = subprocess.run(["./game", SOURCE / "examples" / "demo.yaml", "run.swr"], cwd=tmp_path,
                          text=True, capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.fullmatch(r"listening on 127.0.0.1:\d+\nthe host steers 1 boat\n", done.stdout)
    seaway("replay", "verify", tmp_path / "run.swr")


def test_the_library_cannot_exit_print_or_catch_a_signal():
    used = subprocess.check_output(
        ["nm", "-Du", "--format=just-symbols", LIBS / "libseaway-server.so"], text=True)
    names = {line.split("@")[0] for line in used.split()}
    assert "calloc" in names
    assert not names & {"signal", "sigaction", "exit", "_exit", "puts", "printf", "stdout",
                        "argp_parse", "uv_run", "sd_notify"}
