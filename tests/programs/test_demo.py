"""The demo world, served and recorded."""

import time

from conftest import SOURCE, seaway_json

DEMO = SOURCE / "examples" / "demo.yaml"


def test_the_server_and_the_file_give_the_same_bits_for_a_past_tick(daemon):
    server = daemon(DEMO).address
    while seaway_json("query", "--server", server, "--at", "0,0")[0]["tick"] < 10:
        time.sleep(0.05)
    # More points than one message holds, over sea, shore, river and land.
    points = "".join(f"{-300 + i * 0.07},{i % 23 - 11}\n" for i in range(5000))
    place = ["--at", "0,0", "--at", "3,-2,1", "--points", "-", "--fraction", 999, "--bound"]
    served = seaway_json("query", "--server", server, "--ago", 6, *place, stdin=points)
    local = seaway_json("query", "--world", DEMO, "--tick", served[0]["tick"], *place, stdin=points)
    assert served == local
    assert {line["water"] for line in served} == {"ocean", "tarn", "creek", None}


def test_a_crate_rides_the_river_over_the_fall_and_the_recording_verifies(tmp_path):
    recording = tmp_path / "demo.swr"
    *lines, last = seaway_json("simulate", DEMO, "--ticks", 4200, "--every", 30,
                               "--record", recording)
    path = [line for line in lines if line["name"] == "traveller"]
    assert path[0]["position"][1] > 25
    falling = [step for step in path if step["submerged"] == 0 and step["velocity"][1] < -5]
    assert falling and all(-121 < step["position"][0] < -105 for step in falling)
    for step in path[-10:]:
        assert abs(step["position"][1]) < 2 and 0.2 < step["submerged"] < 0.8
    assert len({round(step["position"][1], 2) for step in path[-10:]}) > 3

    [verified] = seaway_json("replay", "verify", recording)
    assert verified["hash"] == last["hash"] and verified["complete"]
    x, y, z = path[-1]["position"]
    [hit] = seaway_json("raycast", "--recording", recording, "--from", f"{x},{y + 3},{z}",
                        "--to", f"{x},{y - 3},{z}")
    assert hit["id"] == path[-1]["id"]
