"""seawayd as a process: options, exit statuses, signals, pace and logs."""

import fcntl
import json
import os
import signal
import socket
import subprocess
import time

import pytest
from conftest import BUILD, PATIENCE, run, seaway, seaway_json
from operator_tools import ANY_PORT, HARBOR, metric, wait_ticks, wait_until


@pytest.mark.parametrize("arguments, complaint", [
    ([], "give a world file"),
    (["w.yaml", "--frobnicate"], "--frobnicate"),
    (["w.yaml", "--ticks", "-1"], "--ticks"),
    (["w.yaml", "--threads", "0"], "--threads"),
    (["w.yaml", "--log-level", "loud"], "debug, info, warning or error"),
    (["w.yaml", "x.yaml"], "only one world"),
    (["w.yaml", "--resume", "r.swr"], "not both"),
    (["--resume", "r.swr", "--start-tick", "5"], "--start-tick"),
    (["w.yaml", "--key-file", "k", "--insecure"], "not both"),
    (["w.yaml", "--rotate-mb", "5"], "--rotate-mb needs --record"),
    (["absent.yaml"], "absent.yaml"),
    (["--resume", "absent.swr"], "absent.swr"),
    (["w.yaml", "--key-file", "absent.key"], "absent.key"),
    (["w.yaml", "--http", "8080"], "HOST:PORT"),
])
def test_wrong_options_are_named(arguments, complaint):
    done = run("seawayd", *arguments, "--listen", ANY_PORT, status=2)
    assert complaint in done.stderr and done.stdout == ""


def test_bad_world_is_named_by_place(world):
    path = world("models: {crate: {densty: 1}}\n")
    done = run("seawayd", path, "--listen", ANY_PORT, status=2)
    assert done.stderr.startswith(f"{path}:2:18: ") and "density" in done.stderr


@pytest.mark.parametrize("flag", ["--listen", "--http"])
def test_busy_port_is_named_and_leaves_no_recording(daemon, world, tmp_path, flag):
    first = daemon(world(HARBOR), "--http", ANY_PORT)
    taken = first.address if flag == "--listen" else first.http
    done = run("seawayd", world(HARBOR), "--listen", ANY_PORT, flag, taken,
               "--record", tmp_path / "run.swr", status=75)
    assert taken in done.stderr and "in use" in done.stderr
    assert not list(tmp_path.glob("*run.swr*"))


def test_http_beyond_loopback_needs_a_key(world):
    done = run("seawayd", world(HARBOR), "--listen", ANY_PORT, "--http", "0.0.0.0:0",
               "--ticks", 0, status=2)
    assert "--insecure" in done.stderr


def test_steps_are_counted_from_the_start_tick_at_the_tick_rate(world, tmp_path):
    began = time.monotonic()
    run("seawayd", world(HARBOR), "--listen", ANY_PORT, "--start-tick", 2**32, "--ticks", 30,
        "--threads", 2, "--record", tmp_path / "run.swr")
    assert time.monotonic() - began >= 0.5
    [info] = seaway_json("replay", "info", tmp_path / "run.swr")
    offline = seaway_json("simulate", world(HARBOR), "--start-tick", 2**32, "--ticks", 30)[-1]
    assert (info["first_tick"], info["last_tick"]) == (2**32, 2**32 + 30)
    assert info["hash"] == offline["hash"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_stops_it_cleanly(daemon, world, tmp_path, number):
    server = daemon(world(HARBOR), "--record", tmp_path / "run.swr")
    assert server.stop(number) == 0
    assert seaway_json("replay", "verify", tmp_path / "run.swr")[0]["complete"]


def test_late_ticks_are_counted_and_change_nothing(daemon, world, tmp_path):
    server = daemon(world(HARBOR), "--http", ANY_PORT, "--record", tmp_path / "run.swr")
    wait_until(lambda: metric(server, "tick") > 0)  # before that, no tick is due
    server.process.send_signal(signal.SIGSTOP)
    time.sleep(0.8)
    server.process.send_signal(signal.SIGCONT)
    wait_until(lambda: metric(server, "late_ticks_total") >= 14)
    assert metric(server, "slipped_seconds_total") > 0.4
    assert server.stop() == 0 and "too far behind" in server.log()
    [info] = seaway_json("replay", "info", tmp_path / "run.swr")
    offline = seaway_json("simulate", world(HARBOR), "--ticks", info["last_tick"])[-1]
    assert info["hash"] == offline["hash"]


TROUBLE = """
models:
  'gh"ost': {shapes: [{box: [1, 1, 1], sensor: true}], mass: 1}
bodies:
  - {model: 'gh"ost'}
  - {model: 'gh"ost', at: [999999.9, 0, 0], velocity: [50, 0, 0]}
"""


def test_logs_have_levels_and_a_json_form(world):
    def lines(*options):
        done = run("seawayd", world(TROUBLE), "--listen", ANY_PORT, "--ticks", 3, "--log-json",
                   *options)
        return [json.loads(line) for line in done.stderr.splitlines()]

    logged = [line for line in lines() if line["event"] != "clock_slipped"]
    assert [line["event"] for line in logged] == [
        "world_warning", "started", "body_lost", "stopped"]
    assert 'gh"ost: nothing to float by' in logged[0]["message"]
    assert (logged[2]["level"], logged[2]["tick"]) == ("warning", 1)
    assert {line["level"] for line in lines("--log-level", "warning")} == {"warning"}


def test_a_visit_is_logged_with_its_commands_at_debug(daemon, world):
    server = daemon(world(TROUBLE), "--log-json", "--log-level", "debug")
    seaway("ctl", "--server", server.address, "wind", "--speed", 3)
    wait_until(lambda: "client_left" in server.log())
    lines = [json.loads(line) for line in server.log().splitlines()]
    visit = [line for line in lines if line["event"].startswith("client")]
    assert [line["event"] for line in visit] == ["client_joined", "client_command", "client_left"]
    assert visit[1]["level"] == "debug" and "change_water" in visit[1]["message"]


def test_log_that_nobody_reads_does_not_stop_the_tick(world):
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    done = subprocess.run([BUILD / "seawayd", world(HARBOR), "--listen", ANY_PORT, "--ticks", "5"],
                          stdout=subprocess.DEVNULL, stderr=writer, timeout=PATIENCE)
    os.close(reader)
    os.close(writer)
    assert done.returncode == 0


def test_junk_on_either_port_does_not_stop_the_tick(daemon, world):
    server = daemon(world(HARBOR), "--http", ANY_PORT)
    for address, kind in (server.address, socket.SOCK_DGRAM), (server.http, socket.SOCK_STREAM):
        host, port = address.split(":")
        with socket.socket(type=kind) as junk:
            junk.connect((host, int(port)))
            junk.send(b"\xff" * 4097)
    wait_ticks(server, 5)
    seaway("ctl", "--server", server.address, "status")


def test_closed_standard_streams_do_not_spoil_the_recording(world, tmp_path):
    recording = tmp_path / "run.swr"
    for source in [world(HARBOR), "--record", recording], ["--resume", recording]:
        subprocess.run(["sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh", BUILD / "seawayd", *source,
                        "--listen", ANY_PORT, "--ticks", "3"], check=True, timeout=PATIENCE)
    [verdict] = seaway_json("replay", "verify", recording)
    assert (verdict["last_tick"], verdict["complete"]) == (6, True)
