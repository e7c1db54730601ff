"""A recording whose file goes, whose disk is full, or whose daemon is told to stop."""

import fcntl
import os
import re
import signal
import subprocess

import pytest
from conftest import BUILD, PATIENCE, run, seaway, seaway_json
from disk_faults import FULL_DISKS, LOSSES, replace
from operator_tools import ANY_PORT, HARBOR, get, metric, wait_ticks, wait_until

pytestmark = pytest.mark.usefixtures("hangups_heard")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "state").mkdir()
    return tmp_path / "state/run.swr"


@pytest.fixture
def start(daemon, world, path, disk):
    return lambda *more: daemon(world(HARBOR), "--http", ANY_PORT, "--record", path, *more,
                                env=disk.env)


@pytest.fixture
def preloaded(disk, monkeypatch):
    for name, value in disk.env.items():
        monkeypatch.setenv(name, value)


def spawn(server, name, *more, status=0):
    seaway("ctl", "--server", server.address, "spawn", "crate", "--at", "50,0,0", "--name", name,
           *more, status=status)


def names(path):
    return {body["name"] for body in seaway_json("replay", "export", path)}


def assert_saved_at_the_stop(server, path):
    [verdict] = seaway_json("replay", "verify", path)
    assert verdict["complete"] and f"stopped with hash {verdict['hash']}" in server.log()


@pytest.mark.parametrize("loss", LOSSES)
def test_lost_file_has_a_successor_before_a_command_is_acknowledged(start, path, loss):
    server = start()
    spawn(server, "before", "--durable")
    LOSSES[loss](path)
    spawn(server, "after", "--durable")
    assert {"before", "after"} <= names(path)
    wait_until(lambda: metric(server, "recorder_healthy") == 1)
    assert metric(server, "recorder_failures_total") >= 1
    server.stop(signal.SIGKILL)
    assert re.search(r"error.*run.swr: .*(deleted|replaced|truncated|overwritten)", server.log())
    seaway("replay", "verify", path)

    kept = path.with_name("run.swr.found-1")
    assert not list(path.parent.glob("run.0*"))
    assert kept.exists() == (kept.name in server.log()) == (
        loss in ("replaced", "overwritten", "truncated"))
    if loss in ("replaced", "overwritten"):
        assert kept.read_bytes().startswith(b"precious")


def test_recording_follows_its_link_and_takes_its_place_when_that_goes(start, path, tmp_path):
    target = tmp_path / "target.swr"
    target.touch()
    path.symlink_to(target)
    server = start("--overwrite")
    target.unlink()
    spawn(server, "one", "--durable")
    assert path.is_symlink() and "one" in names(path)
    path.unlink()
    spawn(server, "two", "--durable")
    assert {"one", "two"} <= names(path)


def test_file_of_another_recorder_is_left_alone_and_health_says_so(start, path):
    server = start()
    other = path.with_name("other")
    other.write_text("precious")
    with other.open("r+") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        other.replace(path)
        spawn(server, "refused", "--durable", status=4)
        wait_until(lambda: metric(server, "recorder_healthy") == 0)
        assert server.stop() == 1
    assert "another recorder is writing" in server.log()
    assert path.read_text() == "precious" and os.listdir(path.parent) == ["run.swr"]


@pytest.mark.parametrize("fault", FULL_DISKS)
def test_stop_saves_while_the_recorder_waits_to_retry(start, path, disk, fault):
    server = start()
    disk.turn_on(fault)
    wait_until(lambda: metric(server, "recorder_healthy") == 0)
    spawn(server, "meanwhile")
    assert "another recorder" in run("seawayd", "--resume", path, status=2).stderr
    disk.mend()
    assert server.stop() == 0
    assert_saved_at_the_stop(server, path)
    assert "meanwhile" in names(path)
    seaway("replay", "verify", path.with_name("run.000001.swr"))


def test_stop_that_cannot_save_does_not_exit_0(start, disk):
    server = start()
    disk.turn_on("full")
    assert server.stop() == 1
    assert "No space left on device; the recording is unfinished" in server.log()


def test_stranger_that_comes_while_the_disk_is_full_is_not_taken_for_a_part(start, path, disk):
    server = start()
    disk.turn_on("full")
    wait_until(lambda: metric(server, "recorder_healthy") == 0)
    replace(path)
    disk.mend()
    assert server.stop() == 0
    assert_saved_at_the_stop(server, path)
    assert sorted(os.listdir(path.parent)) == ["run.swr", "run.swr.found-1"]
    assert "run.swr.found-1" in server.log()


@pytest.mark.parametrize("fault", [*FULL_DISKS, "no-files"])
def test_full_disk_does_not_keep_a_new_server_down(start, path, disk, fault):
    disk.turn_on(fault)
    server = start()
    assert get(server, "/readyz")[0] == 200 and metric(server, "recorder_healthy") == 0
    assert "No space left" in server.log() and not path.exists()
    spawn(server, "refused", "--durable", status=4)
    disk.mend()
    if fault == "full":  # the others leave it to the stop
        wait_until(lambda: metric(server, "recorder_healthy") == 1)
        spawn(server, "kept", "--durable")
    assert server.stop() == 0
    assert_saved_at_the_stop(server, path)
    assert os.listdir(path.parent) == ["run.swr"]
    assert seaway_json("replay", "info", path)[0]["part"] == 1


@pytest.mark.parametrize("option, damaged, files", [
    ("--continue", False, 2), ("--continue", True, 2), ("--overwrite", False, 1)])
def test_full_disk_does_not_keep_a_restart_down(start, world, path, disk, option, damaged, files):
    seaway("simulate", world(HARBOR), "--ticks", 700, "--record", path)
    before = bytearray(path.read_bytes())
    before[len(before) // 2] ^= damaged
    path.write_bytes(before)
    disk.turn_on("full")
    server = start(option)
    wait_ticks(server, 2)
    assert metric(server, "recorder_healthy") == 0 and path.read_bytes().startswith(before)
    assert (metric(server, "tick") > 700) or option == "--overwrite"
    disk.mend()
    assert server.stop() == 0
    assert_saved_at_the_stop(server, path)
    assert len(os.listdir(path.parent)) == files
    assert all(part.read_bytes().startswith(before) for part in path.parent.glob("run.0*.swr"))


def test_full_disk_fails_an_offline_run(world, path, disk, preloaded):
    disk.turn_on("full")
    done = seaway("simulate", world(HARBOR), "--ticks", 1, "--record", path, status=2)
    assert "No space left" in done.stderr


@pytest.mark.parametrize("limit", [("--keep-mb", 0.001), ("--keep-seconds", 3600)])
def test_daemon_deletes_old_parts_when_asked(start, path, limit):
    server = start("--rotate-mb", 0.001, "--full-detail")
    wait_until(lambda: metric(server, "recorder_rotations_total") >= 1)
    assert server.stop() == 0
    first = path.with_name("run.000001.swr")
    os.utime(first, (0, 0))
    server = start("--continue", *limit)
    assert not first.exists() and metric(server, "recorder_deleted_parts_total") >= 1
    assert "old parts of the recording deleted" in server.log()


def test_hangup_finishes_the_recording(start, path):
    server = start()
    assert server.stop(signal.SIGHUP) == 0
    assert "stopping on SIGHUP" in server.log()
    assert_saved_at_the_stop(server, path)


def test_hangup_finishes_an_offline_recording(world, path):
    command = [BUILD / "seaway", "simulate", world(HARBOR), "--ticks", "100000", "--every", "1",
               "--record", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as offline:
        offline.stdout.readline()  # the unread pipe keeps it from reaching its end
        offline.send_signal(signal.SIGHUP)
        offline.communicate(timeout=PATIENCE)
    assert offline.returncode == -signal.SIGHUP
    assert seaway_json("replay", "verify", path)[0]["complete"]


def test_hangup_is_ignored_under_nohup(start):
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        server = start()
    finally:
        signal.signal(signal.SIGHUP, before)
    server.process.send_signal(signal.SIGHUP)
    spawn(server, "later", "--durable")


def test_signal_during_the_start_leaves_a_finished_recording(world, path, disk):
    """Each sync waits for a reader of the pipe, so the signal comes before the daemon is ready."""
    pipe = disk.folder / "synced"
    os.mkfifo(pipe)
    command = [BUILD / "seawayd", world(HARBOR), "--listen", ANY_PORT, "--record", path]
    with subprocess.Popen(command, env=os.environ | disk.env, stdout=subprocess.PIPE) as server:
        try:
            wait_until(lambda: os.listdir(path.parent))
            server.terminate()
            with open(pipe, "rb+", buffering=0):
                assert server.communicate(timeout=PATIENCE)[0] == b"" and server.returncode == 0
        finally:
            server.kill()
    assert seaway_json("replay", "verify", path)[0]["complete"]


@pytest.mark.parametrize("fault, cause", [("nfs", "another recorder is writing"),
                                          ("no-locks", "cannot lock run.swr")])
def test_live_file_is_not_taken_on_nfs(start, world, path, disk, preloaded, fault, cause):
    disk.turn_on(fault)
    server = start()
    for option in "--overwrite", "--continue":
        second = [world(HARBOR), "--listen", ANY_PORT, "--ticks", 1, "--record", path, option]
        assert cause in run("seawayd", *second, status=2).stderr
    spawn(server, "kept", "--durable")
    assert metric(server, "recorder_failures_total") == 0 and server.stop() == 0
    run("seawayd", *second, status=0 if fault == "nfs" else 2)


def test_new_key_is_synced_with_its_folder(path, disk, preloaded):
    key = path.with_name("key").resolve()
    disk.turn_on("synced")
    seaway("token", "--new-key", key)
    assert (disk.folder / "synced").read_text().splitlines() == [str(key), str(key.parent)]
    disk.turn_on("no-sync")
    assert "No space left" in seaway("token", "--new-key", path, status=2).stderr
    assert not path.exists()
