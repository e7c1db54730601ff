"""Running out of memory ends a run with a message and a finished recording."""

import json
import resource
import subprocess

import pytest
import recording
from conftest import BUILD, PATIENCE, SANITIZED, run, seaway_json
from operator_tools import ANY_PORT, CARGO, HARBOR, wait_ticks, wait_until

pytestmark = pytest.mark.skipif(SANITIZED, reason="ASan cannot run under a cap on memory")

MB = 1 << 20
USAGE = {resource.RLIMIT_AS: "VmSize:", resource.RLIMIT_DATA: "VmData:"}


def leave_only(process, spare, limit=resource.RLIMIT_AS):
    """Caps a running process at what it has now, and `spare` bytes more."""
    with open(f"/proc/{process.pid}/status") as status:
        [used] = [int(line.split()[1]) * 1024 for line in status if line.startswith(USAGE[limit])]
    resource.prlimit(process.pid, limit, (used + spare, used + spare))


def check_finished_and_resumes(path, message):
    """Returns the kinds of its chunks, as it was left."""
    [verdict] = seaway_json("replay", "verify", path)
    assert verdict["complete"]
    assert "out of memory" in message
    assert f"the recording ends at tick {verdict['last_tick']}," in message
    kinds = [chunk.kind for chunk in recording.read(path)]
    resumed = run("seawayd", "--resume", path, "--listen", ANY_PORT, "--ticks", 5)
    assert "warning" not in resumed.stderr
    [later] = seaway_json("replay", "verify", path)
    assert later["complete"] and later["last_tick"] == verdict["last_tick"] + 5
    return kinds


def only_error(server):
    lines = map(json.loads, server.log().splitlines())
    [error] = [line for line in lines if line["level"] == "error"]
    assert error["event"] == "failed"
    return error["message"]


@pytest.mark.parametrize("limit", USAGE)
@pytest.mark.parametrize("spare", [0, 4 * MB])
def test_daemon_that_has_little_left_stops_with_its_last_state(
        daemon, world, tmp_path, limit, spare):
    path = tmp_path / "run.swr"
    server = daemon(world(HARBOR + CARGO), "--record", path, "--http", ANY_PORT, "--log-json")
    wait_ticks(server, 30)
    leave_only(server.process, spare, limit)
    assert server.process.wait(PATIENCE) == 1, server.log()
    kinds = check_finished_and_resumes(path, only_error(server))
    assert kinds[-2] in (recording.CHECKPOINT, recording.STATE)


def test_daemon_whose_step_fails_records_no_half_stepped_state(daemon, world, tmp_path):
    # With a minute of poses at 240 Hz, making room for more bodies takes over 100 MB at once.
    crates = "  - {model: crate, at: [0, 0, 90], grid: {count: [30, 1, 20], step: 5}}\n"
    path = tmp_path / "run.swr"
    server = daemon(world("tick_rate: 240\nrewind: 60\n" + HARBOR + crates), "--record", path,
                    "--http", ANY_PORT, "--log-json")
    wait_ticks(server, 100)
    leave_only(server.process, 24 * MB, resource.RLIMIT_DATA)
    for count in range(400):
        spawn = ["ctl", "--server", server.address, "spawn", "crate", "--at", f"{5 * count},0,-50"]
        if subprocess.run([BUILD / "seaway", *spawn], capture_output=True,
                          timeout=PATIENCE).returncode != 0:
            break
    assert server.process.wait(PATIENCE) == 1, server.log()
    message = only_error(server)
    assert "the step could not be finished" in message
    assert check_finished_and_resumes(path, message)[-2] == recording.TICKS


def test_daemon_without_a_recording_says_why_it_stops(daemon, world):
    server = daemon(world(HARBOR), "--log-json")
    leave_only(server.process, 4 * MB)
    assert server.process.wait(PATIENCE) == 1, server.log()
    assert only_error(server).startswith("out of memory at tick ")


def test_simulate_finishes_its_recording(world, tmp_path):
    path = tmp_path / "run.swr"
    command = [BUILD / "seaway", "simulate", world(HARBOR + CARGO), "--ticks", "10000000",
               "--record", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as process:
        try:
            wait_until(path.exists)
            size = path.stat().st_size
            wait_until(lambda: path.stat().st_size > size)
            leave_only(process, 4 * MB)
            output, message = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    assert process.returncode == 2 and "hash" not in output
    check_finished_and_resumes(path, message)


def test_check_says_so_when_memory_runs_out_amid_the_collision_shapes(world):
    boxes = ", ".join(f"{{box: 1, at: [{i}, 0, 0], buoyant: false}}" for i in range(16))
    path = world("models:\n"
                 f"  m: &m {{pontoons: [{{at: [0, 0, 0], radius: 1}}], shapes: [{boxes}]}}\n"
                 + "".join(f"  m{i}: *m\n" for i in range(1200)))
    low, high = 64 * MB, 320 * MB
    while high - low > 4 * MB:  # it closes in on the least that will do, where Bullet would fail
        cap = (low + high) // 2
        done = subprocess.run([BUILD / "seaway", "check", path], capture_output=True, text=True,
                              preexec_fn=lambda cap=cap: resource.setrlimit(resource.RLIMIT_AS,
                                                                            (cap, cap)))
        assert done.returncode == 0 or done.returncode == 2 and "out of memory" in done.stderr
        low, high = (cap, high) if done.returncode else (low, cap)
    assert 64 * MB < low and high < 320 * MB
