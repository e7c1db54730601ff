"""seaway watch and seaway load against the real daemon."""

import subprocess

import pytest
from conftest import BUILD, PATIENCE, seaway, seaway_json

SEA = """
seas: {swell: {spectrum: jonswap, height: 2, period: 8}}
water: [{name: ocean, kind: ocean, sea: swell}]
models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}
bodies:
  - {name: near, model: crate, at: [0, 1, 0], grid: {count: [3, 1, 1], step: 20}}
  - {name: far, model: crate, at: [3000, 1, 0]}
"""


def simulated(path, lines):
    """What simulate prints for the ticks and bodies of those lines."""
    every = seaway_json("simulate", path, "--ticks", lines[-1]["tick"], "--every", 1)[:-1]
    by_key = {(line["tick"], line["id"]): line for line in every}
    return [by_key[line["tick"], line["id"]] for line in lines]


def test_watch_prints_the_lines_of_simulate_for_every_tick(daemon, world):
    path = world(SEA)
    lines = seaway_json("watch", "--server", daemon(path).address, "--ticks", 30, "--every", 1)
    first = lines[0]["tick"]
    assert [(line["tick"], line["name"]) for line in lines] == [
        (tick, f"near-{n}") for tick in range(first, first + 31) for n in (1, 2, 3)]
    assert lines == simulated(path, lines)


def test_plain_watch_is_close_to_simulate(daemon, world):
    path = world(SEA)
    lines = seaway_json("watch", "--server", daemon(path).address, "--ticks", 30, "--every", 10,
                        "--plain", "--radius", 5000)
    assert {line["name"] for line in lines} == {"near-1", "near-2", "near-3", "far"}
    assert all(line["tick"] % 10 == 0 for line in lines[:-4])
    for line, truth in zip(lines, simulated(path, lines)):
        assert line["position"] == pytest.approx(truth["position"], abs=0.25)
        assert line["position"] != truth["position"]


def test_watch_from_elsewhere_prints_a_table(daemon, world):
    done = seaway("watch", "--server", daemon(world(SEA)).address, "--ticks", 0, "--at", "3000,0",
                  "--radius", 50)
    heading, row = done.stdout.splitlines()
    assert heading.split()[:2] == ["tick", "id"] and row.endswith("  far")


def test_a_watch_with_no_end_stops_with_the_server(daemon, world):
    server = daemon(world(SEA))
    with subprocess.Popen([BUILD / "seaway", "watch", "--server", server.address, "--every", "5"],
                          stdout=subprocess.PIPE) as watch:
        assert watch.stdout.readline()
        assert server.stop() == 0
        watch.communicate(timeout=PATIENCE)
    assert watch.returncode == 0


def test_load_reports_what_its_clients_did(daemon, world):
    server = daemon(world(SEA))
    [report] = seaway_json("load", "--server", server.address, "--clients", 4, "--seconds", 2,
                           "--churn", 2, "--predict")
    assert report["clients"] == 4 and report["bodies"] == 4 and report["fewest_in_view"] == 1
    assert 0 < report["tick_p50_ms"] <= report["tick_p99_ms"]
    assert report["queries_per_second"] > 0 and report["controls_per_second"] > 0
    assert report["replaced"] > 0 and report["mismatches"] == 0
    assert report["snapshots_malformed"] == 0 and report["own_cores"] > 0


def test_a_load_counts_bodies_only_in_the_views_of_its_decoders(daemon, world):
    server = daemon(world(SEA))
    [report] = seaway_json("load", "--server", server.address, "--clients", 4, "--seconds", 1,
                           "--decoders", 1)
    assert report["fewest_in_view"] > 0 and report["snapshots_malformed"] == 0
    assert report["controls_per_second"] > 0 and report["mismatches"] == 0


@pytest.mark.parametrize("arguments, complaint", [
    (["watch", "--every", "0"], "--every"),
    (["watch", "--radius", "wide"], "--radius"),
    (["load", "--clients", "1025"], "1024"),
    (["load", "--seconds", "inf"], "--seconds"),
])
def test_a_wrong_flag_is_named(arguments, complaint):
    assert complaint in seaway(*arguments, status=2).stderr


def test_a_server_that_has_gone_exits_4(daemon, world):
    server = daemon(world(SEA))
    server.stop()
    assert server.address in seaway("load", "--server", server.address, status=4).stderr
