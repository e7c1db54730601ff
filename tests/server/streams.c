/* What becomes of the controls that a player was holding, once it is gone. */
#include "tests/server/recorded.h"

static sw_client *steer_boat(sw_player_id player, int8_t throttle)
{
    sw_client *client = connect_with(boat_token(player, false, 600).text);
    sw_replica *replica = sw_client_replica(client);
    ASSERT_OK(sw_replica_steer(replica, boat, &(sw_controls){{throttle}}, &error));
    ASSERT_OK(sw_replica_set_channels(replica, boat, (int32_t[]){1, 500}, 2, &error));
    run(1);
    ck_assert(throttle_of(boat) == throttle && channel_of(boat, FIRE) % 2 == 1);
    return client;
}

enum { LEAVES = RESTART_KINDS, FALLS_SILENT, IS_REVOKED, IS_KICKED, IS_REPLACED, ENDINGS };

TEST_LOOP(streamed_controls_are_centred_and_buttons_released_when_their_player_is_gone, ENDINGS)
{
    start((rig_def){.sealed = true});
    assert_done(give(admin, throttle_command(other, 60)));
    sw_client *player = steer_boat(PLAYER, 100);
    if (_i == LEAVES) {
        ASSERT_OK(sw_replica_steer(sw_client_replica(player), boat, &(sw_controls){{90}}, &error));
        run(0.01); /* that change is now queued ahead */
        rig_remove(rig, player);
    } else if (_i == IS_REVOKED || _i == IS_KICKED) {
        assert_done(_i == IS_KICKED ? kick(admin, PLAYER) : grant(PLAYER, boat, SW_GRANT_SEE));
    } else if (_i == IS_REPLACED) {
        connect_with(boat_token(PLAYER, false, 600).text);
    } else {
        network_cut(sw_client_socket(player), true);
        _i == FALLS_SILENT ? run(17) : restart(_i);
    }
    run(1);
    ck_assert(throttle_of(boat) == 0 && channel_of(boat, FIRE) == 2);
    ck_assert(channel_of(boat, WINCH) == 500 && throttle_of(other) == 60);
    stop();
}

TEST_LOOP(controls_given_by_a_command_stay_when_one_who_streamed_before_is_gone, 2)
{
    start((rig_def){.sealed = true});
    sw_client *player = steer_boat(PLAYER, 100);
    network_cut(sw_client_socket(player), true);
    assert_done(give(admin, throttle_command(boat, 60)));
    _i == 0 ? run(17) : restart(CRASH);
    ck_assert(throttle_of(boat) == 60 && channel_of(boat, FIRE) == 2);
    stop();
}

TEST(a_branch_centres_the_streams_of_its_tick_and_undoes_no_later_revocation)
{
    start((rig_def){.sealed = true});
    sw_client *player = steer_boat(PLAYER, 100);
    assert_done(grant(PLAYER, other, SW_GRANT_STEER));
    const uint64_t tick = sw_sim_tick(rig->sim);
    assert_done(grant(PLAYER, boat, 0));
    sw_command removal = sw_command_default(SW_COMMAND_REMOVE);
    removal.body = other;
    assert_done(give(admin, removal));
    run(11);
    resume_at(path, test_scratch_path("branch.swr"), tick);
    ck_assert_int_eq(throttle_of(boat), 100);
    run(3);
    ck_assert_int_eq(throttle_of(boat), 0);
    ck_assert(!may_steer(player, boat) && may_steer(player, other));
    stop();
}

TEST(one_of_a_crew_who_leaves_does_not_centre_the_helm_of_another)
{
    start((rig_def){.sealed = true});
    sw_client *first = connect_with(boat_token(PLAYER, false, 600).text);
    ASSERT_OK(sw_replica_steer(sw_client_replica(first), boat, &(sw_controls){{100}}, &error));
    run(2);
    ASSERT_OK(sw_replica_steer(sw_client_replica(first), boat, NULL, &error));
    steer_boat(PLAYER + 1, 100);
    rig_remove(rig, first);
    for (int i = 0; i < 30; i++) {
        run(0.01);
        ck_assert_int_eq(throttle_of(boat), 100);
    }
    stop();
}
