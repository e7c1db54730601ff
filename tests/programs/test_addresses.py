"""Starting on an address that is busy, late or 0.0.0.0, and stopping while the world loads."""

import os
import pathlib
import signal
import socket
import subprocess

import pytest
from conftest import BUILD, PATIENCE, SOURCE, run
from operator_tools import ANY_PORT, HARBOR, metric, wait_until
from test_rights import ctl, new_key

TRY_AGAIN = 75


def unshared(*options):
    """The start of a command that runs in namespaces of its own."""
    command = ["unshare", "--user", "--map-root-user", *options]
    if subprocess.run([*command, "true"], capture_output=True).returncode != 0:
        pytest.skip("this system gives a test no namespaces")
    return command


def test_unit_retries_an_address_for_ever_but_not_a_bad_world(world):
    lines = (SOURCE / "packaging/seawayd@.service").read_text().splitlines()
    unit = dict(line.split("=", 1) for line in lines if "=" in line and line[0] != "#")
    assert (unit["Restart"], unit["StartLimitIntervalSec"]) == ("on-failure", "0")
    final = unit["RestartPreventExitStatus"].split()
    assert str(TRY_AGAIN) not in final and "2" in final
    run("seawayd", world("models: 7"), "--listen", ANY_PORT, status=2)
    run("seawayd", "no-such-world.yaml", "--listen", ANY_PORT, status=2)
    run("seawayd", world(HARBOR), "--listen", "7447", status=2)


@pytest.mark.parametrize("flag", ["--listen", "--http"])
@pytest.mark.parametrize("host", ["192.0.2.1", "late.invalid"])
def test_late_address_is_worth_another_try(world, flag, host):
    done = subprocess.run(
        [*unshared("--net"), "sh", "-c", 'ip link set lo up 2>/dev/null || exit 99; exec "$@"', "-",
         BUILD / "seawayd", world(HARBOR), "--insecure", "--ticks", "0", flag, host + ":7447"],
        capture_output=True, text=True, timeout=PATIENCE)
    if done.returncode == 99:
        pytest.skip("`ip` is not installed")
    assert done.returncode == TRY_AGAIN and host in done.stderr


def test_retries_for_a_busy_port_leave_the_recording_alone(world, tmp_path):
    path = tmp_path / "run.swr"
    start = [world(HARBOR), "--record", path, "--continue", "--ticks", 2, "--listen"]
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", 0))
        run("seawayd", *start, ANY_PORT)
        before = path.read_bytes()
        done = run("seawayd", *start, "%s:%d" % other.getsockname(), status=TRY_AGAIN)
    assert "resumed" not in done.stderr and path.read_bytes() == before


def test_server_on_every_address_answers_from_the_one_that_was_asked(daemon, world, tmp_path):
    key, token = new_key(tmp_path)
    start = [world(HARBOR), "--key-file", key, "--listen"]
    server = daemon(*start, "0.0.0.0:0", "--http", ANY_PORT)
    port = server.address.removeprefix("0.0.0.0:")
    admin = token("--role", "admin", "--reusable")
    watchers = [subprocess.Popen([BUILD / "seaway", "watch", "--server", f"127.0.0.{last}:{port}",
                                  "--token", admin, "--every", "1"], stdout=subprocess.PIPE)
                for last in (1, 2, 3)]
    try:
        assert all(watcher.stdout.readline() for watcher in watchers)
        server.address = "127.0.0.2:" + port
        assert ctl(server, admin, "status")["clients"] == 4
        wait_until(lambda: metric(server, "clients") == 3)
        assert metric(server, "sent_bytes_total") > 0
        for host in "0.0.0.0", "127.0.0.1", "127.0.0.2", "127.0.0.4":
            with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as other:
                other.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                with pytest.raises(OSError, match="in use"):
                    other.bind((host, int(port)))
        run("seawayd", *start, "0.0.0.0:" + port, status=TRY_AGAIN)
        assert server.stop() == 0
        for watcher in watchers:
            watcher.communicate(timeout=PATIENCE)
            assert watcher.returncode == 0
    finally:
        for watcher in watchers:
            watcher.kill()


def test_junk_to_another_address_is_counted(daemon, world, tmp_path):
    server = daemon(world(HARBOR), "--key-file", new_key(tmp_path)[0], "--listen", "0.0.0.0:0",
                    "--http", ANY_PORT)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        for junk in b"", b"\xff" * 2000:
            sender.sendto(junk, ("127.0.0.2", int(server.address.split(":")[1])))
    wait_until(lambda: metric(server, 'refusals_total{reason="malformed"}') == 2)


@pytest.mark.parametrize("as_process_1", [False, True])
def test_sigterm_stops_it_while_it_loads(world, tmp_path, as_process_1):
    """The rules never finish loading, and say when they have begun."""
    (tmp_path / "game.lua").write_text(
        'print("loading") local s = ("x"):rep(1 << 24) local t = s .. "" while s <= t do end')
    prefix = unshared("--pid", "--kill-child") if as_process_1 else []
    with subprocess.Popen([*prefix, BUILD / "seawayd", world("rules: game.lua\n" + HARBOR),
                           "--listen", ANY_PORT, "--record", tmp_path / "run.swr"],
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "loading" in process.stderr.readline()
            pid = process.pid
            if as_process_1:
                pid = int(pathlib.Path(f"/proc/{pid}/task/{pid}/children").read_text())
            os.kill(pid, signal.SIGTERM)
            assert process.communicate(timeout=PATIENCE) == ("", "") and process.returncode == 0
        finally:
            process.kill()
    assert not list(tmp_path.glob("*run.swr*"))


def test_sigterm_that_was_blocked_before_it_began_stops_process_1(world):
    done = subprocess.run(
        [*unshared("--pid", "--kill-child"), "env", "--block-signal=TERM", "bash", "-c",
         'kill -TERM $$; exec "$@"', "-", BUILD / "seawayd", world(HARBOR), "--listen", ANY_PORT,
         "--ticks", "1"], capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
