"""The add-on's nodes in a real Godot, against the daemon. The scripts are in client/."""

import signal

from godot_tools import HERE
from tests.programs.conftest import seaway


def test_a_client_joins_and_leaves_with_the_tree(case, harbor):
    case("joining.joins_and_leaves", harbor())


def test_a_wrong_address_gets_a_clear_error(case, harbor):
    case("joining.wrong_addresses", harbor(), logs=[
        r'could not join "127.0.0.1:70000": .*port', r'could not join "ws://.*HOST:PORT',
        r'could not join "": ', r"timeout is -1",
        r"could not join .*no answer from 127.0.0.1:\d+ in 2 s; is seawayd running there\?",
        r"the message: no answer"])


def test_a_wrong_token_gets_a_clear_error_and_a_right_one_mends_it(case, harbor, tmp_path):
    tokens = {}
    for name in "FORGED", "TOKEN":
        seaway("token", "--new-key", tmp_path / name)
        tokens[name] = seaway("token", "--key-file", tmp_path / name, "--player", 42).stdout.strip()
    output = case("joining.wrong_tokens", harbor("--key-file", tmp_path / "TOKEN"), **tokens,
                  logs=["could not join .*token", "could not join .*token", "could not join .*key"])
    assert not any(token in output for token in tokens.values())


def test_a_token_outlasts_a_change_of_scene_and_admits_one_client(case, harbor, tmp_path):
    seaway("token", "--new-key", tmp_path / "key")
    token = seaway("token", "--key-file", tmp_path / "key").stdout.strip()
    case("joining.keeps_its_token_across_scenes", harbor("--key-file", tmp_path / "key"),
         TOKEN=token, logs=["another client has used"] * 2)


def test_a_slow_first_frame_is_not_taken_for_a_wrong_address(case, harbor):
    server = harbor()
    server.process.send_signal(signal.SIGSTOP)
    try:
        case("joining.outlasts_a_slow_first_frame", server,
             steps={"STALLED": lambda: server.process.send_signal(signal.SIGCONT)})
    finally:
        server.process.send_signal(signal.SIGCONT)


def test_a_client_joins_a_restarted_server_and_keeps_its_nodes(case, harbor, daemon, tmp_path):
    server = harbor()
    edited = tmp_path / "edited.yaml"
    edited.write_text((HERE / "client" / "harbor.yaml").read_text()
                      .replace("name: crate", "name: box").replace("rules: harbor.lua", ""))
    case("joining.joins_again", server, logs=["is joining again: .*shutting down"], steps={
        "STOP": server.stop, "START": lambda: daemon(edited, "--listen", server.address)})


def test_scripts_may_leave_and_free_nodes_at_any_moment(case, harbor):
    case("joining.takes_anything_in_a_handler", harbor())


def test_bodies_are_placed_where_the_server_has_them(case, harbor):
    case("bodies.are_placed", harbor())


def test_an_origin_keeps_positions_precise_at_the_edge_of_the_world(case, harbor):
    case("bodies.keep_their_precision_far_out", harbor(), logs=["origin: it must be finite"])


def test_the_view_follows_the_camera(case, harbor):
    case("bodies.follow_the_camera", harbor())


def test_a_camera_with_nothing_to_follow_starts_above_the_sea(case, harbor):
    case("bodies.are_overlooked_by_a_camera_with_none_to_follow", harbor())


def test_a_model_gets_its_scene_by_name_or_artwork(case, harbor):
    case("bodies.get_their_scenes", harbor())


def test_artwork_that_is_missing_or_outside_its_folder_is_told_of_once(case, harbor):
    case("bodies.get_no_other_files", harbor(), logs=[
        '"crate" needs a PackedScene, a Mesh or null, and has a Curve',
        'model "ghost" .*no scene or mesh at res://art/ghost',
        'model "intruder" .*outside the artwork_folder, res://art/'])


def test_actions_steer_a_boat(case, harbor):
    case("steering.a_boat", harbor(), logs=[
        'did you mean "throttle"', 'did you mean "fire"', "rudder: needs a number", "finite"])


def test_actions_work_buttons_angles_and_levers(case, harbor):
    case("steering.channels", harbor(), logs=[
        'no channel "wench"; did you mean "winch"', 'Run Action: .* no action "sprint"'])


def test_a_person_walks_as_the_camera_looks(case, harbor):
    case("steering.a_person", harbor())


def test_a_player_steers_what_it_is_granted(case, harbor):
    case("steering.what_is_granted", harbor(), logs=[
        "the server refuses", 'named "boot"; did you mean "boat"'])


def test_heights_have_the_servers_bits(case, harbor):
    case("game.water", harbor(), logs=['did you mean "ocean"', "nan is not a time"])


def test_an_aimed_shot_hits_what_was_drawn(case, harbor):
    case("game.shots", harbor(), logs=["SeawayClient.sweep: "])


def test_values_events_and_messages_come_as_signals(case, harbor):
    case("game.values_events_and_messages", harbor())


def test_a_mistaken_request_says_where_and_why(case, harbor):
    case("game.mistakes", harbor(), logs=["^SeawayClient: "] * 13 + ['spawn: .*"kraken"'])


def test_calls_leak_none_of_godots_memory(case, harbor):
    case("game.nothing_leaks", harbor())
