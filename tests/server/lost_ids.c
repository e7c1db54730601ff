/* The IDs that a resume skips, because a crash may have given them out. */
#include <stdlib.h>

#include "kernel/list.h"
#include "replay/verify.h"
#include "tests/server/recorded.h"

typedef SW_LIST_OF(uint64_t) id_list;

static void add_new_id(id_list *given, sw_reply reply)
{
    assert_done(reply);
    SW_LIST_EACH (const uint64_t, id, *given) {
        ck_assert_uint_ne(*id, reply.id);
    }
    ck_assert(SW_LIST_PUSH(*given, reply.id));
}

static void give_out_ids(id_list *bodies, id_list *joints)
{
    for (int i = 0; i < 3; i++) {
        add_new_id(bodies, give(admin, spawn_crate(100 + 5 * i, 0)));
        sw_command command = sw_command_default(SW_COMMAND_JOIN);
        command.as.joint.bodies[0] = bodies->at[bodies->count - 1];
        add_new_id(joints, give(admin, command));
        if (i == 0) {
            command = sw_command_default(SW_COMMAND_REMOVE);
            command.body = bodies->at[bodies->count - 1];
            assert_done(give(admin, command));
        }
    }
}

TEST(no_id_of_ticks_that_crashes_lost_is_given_again)
{
    start((rig_def){0});
    id_list bodies = {0}, joints = {0};
    for (int crash = 0; crash < 3; crash++) {
        const char *left = crash_copy(recorder, rig->sim, path);
        give_out_ids(&bodies, &joints);
        resume(left, crash == 2 ? test_scratch_path("new.swr") : NULL);
        if (crash > 0) {
            resume(path, NULL); /* a start that ends before its first tick */
        }
        run(2);
    }
    restart(STOP); /* from a checkpoint that has the skip */
    give_out_ids(&bodies, &joints);
    run(1);
    sw_drawn_body drawn;
    ck_assert(sw_replica_body(sw_client_replica(admin), bodies.at[bodies.count - 1], &drawn));
    stop();
    sw_recording *recording;
    ASSERT_OK(sw_recording_open(path, &recording, &error));
    const sw_recording_info *info = sw_recording_describe(recording);
    sw_verdict verdict;
    ASSERT_OK(sw_verify(recording,
                        &(sw_verify_def){.from = info->first_tick, .to = info->last_tick}, &verdict,
                        &error));
    ck_assert_uint_eq(verdict.last_tick, info->last_tick);
    sw_recording_close(recording);
    free(bodies.at);
    free(joints.at);
}

TEST(nobody_is_welcomed_until_the_skip_is_durable)
{
    start((rig_def){0});
    resume(crash_copy(recorder, rig->sim, path), NULL);
    sw_server_set_durable(rig->server, true, sw_sim_tick(rig->sim));
    sw_client *client = rig_add(rig, NULL);
    rig_run(rig, 1);
    ck_assert_int_eq(connection_of(client).state, SW_CLIENT_CONNECTING);
    run(0.5);
    ck_assert_int_eq(connection_of(client).state, SW_CLIENT_JOINED);
    stop();
}

TEST(a_skip_changes_no_hash_until_an_id_is_given_and_stops_short_of_the_limit)
{
    sw_sim *sims[2];
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(sw_sim_create(test_world(GUNBOAT), NULL, &sims[i], &error));
    }
    sw_command skip = sw_command_default(SW_COMMAND_SKIP_IDS);
    skip.as.skip = 1 << 24;
    for (int i = 0; i < 1024; i++) {
        ASSERT_OK(sw_sim_command(sims[0], &skip, NULL, &error));
    }
    ASSERT_OK(sw_sim_step(sims[0], &error));
    ASSERT_OK(sw_sim_step(sims[1], &error));
    ck_assert_uint_eq(sw_sim_hash(sims[0]), sw_sim_hash(sims[1]));
    size_t count;
    const sw_result *results = sw_sim_results(sims[0], &count);
    ck_assert(results[1022].error.status == SW_OK && results[1023].error.status == SW_LIMIT);

    const sw_command spawn = spawn_crate(100, 0);
    ASSERT_OK(sw_sim_command(sims[0], &spawn, NULL, &error));
    ASSERT_OK(sw_sim_step(sims[0], &error));
    ck_assert_uint_eq(sw_sim_results(sims[0], &count)->id,
                      ((1023ULL << 24) + 2) << SW_SLOT_BITS | 2);
    sw_sim_destroy(sims[0]);
    sw_sim_destroy(sims[1]);
}

TEST(a_clean_restart_skips_no_id)
{
    start((rig_def){0});
    restart(STOP);
    ck_assert_uint_eq(give(admin, spawn_crate(100, 0)).id, other + 1);
    stop();
}
