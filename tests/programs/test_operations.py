"""Health, metrics, systemd and Agones."""

import contextlib
import ctypes
import os
import shutil
import socket
import subprocess
import time

import pytest
import yaml
from conftest import BUILD, PATIENCE, SOURCE, run, seaway
from operator_tools import ANY_PORT, CARGO, HARBOR, get, metric, wait_ticks, wait_until

UNIT = SOURCE / "packaging/seawayd@.service"


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


@contextlib.contextmanager
def tick_stalled(server):
    """Holds the daemon's main thread, as a debugger would, while its other threads run."""
    seize, interrupt, detach = 0x4206, 0x4207, 17
    ptrace, pid = ctypes.CDLL(None).ptrace, server.process.pid
    if ptrace(seize, pid, None, None) != 0:
        pytest.skip("this system does not let a test trace its own child")
    ptrace(interrupt, pid, None, None)
    os.waitpid(pid, 0)
    try:
        yield
    finally:
        ptrace(detach, pid, None, None)


@pytest.fixture
def systemd(tmp_path):
    """The socket on which a service manager hears from its service."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(str(tmp_path / "notify"))
        listener.settimeout(PATIENCE)
        yield listener


def notices(listener):
    """Those that have come so far."""
    listener.setblocking(False)
    heard = []
    with contextlib.suppress(BlockingIOError):
        while True:
            heard.append(listener.recv(256))
    listener.settimeout(PATIENCE)
    return heard


def test_metrics_pass_promtool_and_follow_the_game(daemon, world, tmp_path):
    server = daemon(world(HARBOR + CARGO), "--http", ANY_PORT, "--record", tmp_path / "run.swr")
    seaway("ctl", "--server", server.address, "spawn", "crate", "--at", "50,0,0")
    wait_ticks(server, 20)
    assert get(server, "/readyz") == (200, "ok\n")
    assert metric(server, "bodies") == 5 and metric(server, "islands") == 1
    assert metric(server, "joins_total") == 1 and metric(server, "sent_bytes_total") > 0
    assert metric(server, 'tick_phase_seconds_total{phase="forces"}') > 0
    assert metric(server, "tick_duration_seconds_count") >= 20
    assert metric(server, "prediction_mismatches_total") == 0
    assert metric(server, "recorder_healthy") == 1
    wait_until(lambda: 0 < metric(server, "recorder_lag_seconds") < 1)
    checked = subprocess.run([tool("promtool"), "check", "metrics"], text=True, capture_output=True,
                             input=get(server, "/metrics")[1])
    assert (checked.returncode, checked.stdout + checked.stderr) == (0, "")


def test_refusals_are_counted_by_reason(daemon, world, tmp_path):
    (tmp_path / "key").write_text("ab" * 32)
    server = daemon(world(HARBOR), "--http", ANY_PORT, "--key-file", tmp_path / "key")
    seaway("ctl", "--server", server.address, "status", status=4)
    wait_until(lambda: metric(server, 'refusals_total{reason="token_required"}') == 1)


def test_stalled_tick_fails_health_and_silences_the_supervisors(agones, daemon, world, systemd):
    sidecar = agones()
    env = {**sidecar.env, "NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_USEC": "3000000"}
    server = daemon(world(HARBOR), "--http", ANY_PORT, env=env)
    assert [systemd.recv(256), systemd.recv(256)] == [b"READY=1", b"WATCHDOG=1"]
    assert get(server, "/healthz") == (200, "ok\n")
    with tick_stalled(server):
        wait_until(lambda: get(server, "/healthz") == (503, "the tick has stalled\n"))
        time.sleep(1)  # for a report that was under way
        notices(systemd)
        calls = len(sidecar.calls)
        time.sleep(1.5)
        assert notices(systemd) == [] and len(sidecar.calls) == calls
    wait_until(lambda: get(server, "/healthz")[0] == 200 and len(sidecar.calls) > calls)
    assert server.stop() == 0
    assert b"STOPPING=1" in notices(systemd)


def test_agones_hears_ready_health_and_shutdown(agones, daemon, world):
    sidecar, proxy = agones(), agones()
    sidecar.faults["/ready"] = "refuse"
    env = {**sidecar.env, "no_proxy": "", "http_proxy": f"http://127.0.0.1:{proxy.server_port}"}
    server = daemon(world(HARBOR), env=env)
    wait_until(lambda: "answered /ready with status 503: not now" in server.log())
    sidecar.faults.clear()
    wait_until(lambda: "/health" in sidecar.calls)
    assert server.stop() == 0
    posts = [call for call in sidecar.calls if not call.endswith("/gameserver")]
    assert posts[:2] == ["/ready", "/ready"] and posts[-1] == "/shutdown"
    assert set(posts[posts.index("/health"):-1]) == {"/health"}


def test_agones_can_be_left_to_another_process(agones, daemon, world):
    sidecar = agones()
    assert daemon(world(HARBOR), "--no-agones", env=sidecar.env).stop() == 0
    assert sidecar.calls == []


def test_unit_passes_systemd_analyze(tmp_path):
    unit = tmp_path / "seawayd@harbor.service"
    unit.write_text(UNIT.read_text().replace("ExecStart=", f"ExecStart={BUILD}/"))
    checked = subprocess.run([tool("systemd-analyze"), "verify", unit], text=True,
                             capture_output=True)
    assert checked.returncode == 0 and unit.name not in checked.stderr, checked.stderr


def test_fleet_and_unit_give_options_that_the_daemon_takes():
    fleet, _ = yaml.safe_load_all((SOURCE / "packaging/fleet.yaml").read_text())
    [container] = fleet["spec"]["template"]["spec"]["template"]["spec"]["containers"]
    [start] = [line for line in UNIT.read_text().splitlines() if line.startswith("ExecStart=")]
    for arguments in container["args"], start.split()[1:-1]:
        assert "Usage" in run("seawayd", *arguments, "--usage").stdout
