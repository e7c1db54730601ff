/* Commands that are given on one node, for what another holds. */
#include "tests/cluster/orders.h"

#define HARBOURS                                                                                   \
    VOYAGE_MODELS "- {name: boat, model: boat, at: [600, 0.4, 0]}\n"                               \
                  "- {name: far, model: crate, at: [2000, 0, 0]}\n"                                \
                  "- {name: further, model: crate, at: [2004, 0, 0]}\n"                            \
                  "- {name: home, model: crate, at: [-2000, 0, 0]}\n"

static sw_command set_number(sw_body_id body, const char *name, double number)
{
    sw_command command = sw_command_default(SW_COMMAND_SET_VALUE);
    command.as.set_value = (sw_value){SW_HOLDER_BODY, SW_VALUE_NUMBER, body, .number = number};
    set_name(command.as.set_value.name, name);
    return command;
}

static double number_on(const fleet_node *node, sw_body_id body, const char *name)
{
    sw_value value;
    return sw_sim_value(node->sim, SW_HOLDER_BODY, body, name, &value) ? value.number : NAN;
}

static sw_command rope(sw_body_id first, sw_body_id second, float length)
{
    sw_command command = sw_command_default(SW_COMMAND_JOIN);
    command.as.joint.kind = SW_JOINT_ROPE;
    command.as.joint.bodies[0] = first;
    command.as.joint.bodies[1] = second;
    command.as.joint.local = SW_JOINT_LOCAL_AT | SW_JOINT_LOCAL_TO;
    command.as.joint.length = length;
    return command;
}

TEST_LOOP(commands_reach_the_holder_with_their_true_results, 2)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = HARBOURS, .broker_latency_ms = 3});
    sw_client *admin = join_admin(_i ? fleet_start(trip.fleet, "spare", NULL) : trip.west);
    const sw_body_id far = scene_body(trip.fleet, "far");

    const sw_reply set = done(&trip, admin, set_number(far, "gold", 7));
    sw_value value;
    ck_assert(sw_sim_value(trip.east->sim, SW_HOLDER_BODY, far, "gold", &value));
    ck_assert_uint_eq(value.tick, set.time.tick);

    sw_command ahead = set_number(far, "gold", 8);
    ahead.tick = sw_sim_tick(trip.west->sim) + 40;
    ck_assert_uint_eq(done(&trip, admin, ahead).time.tick, ahead.tick);

    sw_command model = on_body(SW_COMMAND_MODEL, far);
    set_name(model.as.name, "whale");
    expect_refusal(fleet_command(trip.fleet, admin, &model), SW_NOT_FOUND, "whale");

    const sw_body_id made =
        done(&trip, admin, spawn_command("crate", "new", (sw_v3){900, 0, 0})).id;
    done(&trip, admin, set_number(made, "gold", 9));
    fleet_run(trip.fleet, 0.2);
    ck_assert_ptr_eq(fleet_holder(trip.fleet, made), trip.east);
    ck_assert_double_eq(number_on(trip.east, made, "gold"), 9);

    const sw_command removal = on_body(SW_COMMAND_REMOVE, far);
    done(&trip, admin, removal);
    expect_refusal(fleet_command(trip.fleet, admin, &removal), SW_NOT_FOUND, "no body has the ID");
    fleet_destroy(trip.fleet);
}

TEST(joints_are_made_and_found_from_any_node)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = HARBOURS, .broker_latency_ms = 3});
    sw_client *admin = join_admin(trip.west);
    const sw_body_id far = scene_body(trip.fleet, "far"), home = scene_body(trip.fleet, "home");
    const sw_joint_id near = done(&trip, admin, rope(far, scene_body(trip.fleet, "further"), 9)).id;
    ck_assert_ptr_null(sw_sim_joint_state(trip.west->sim, near));
    sw_command winch = sw_command_default(SW_COMMAND_WINCH);
    winch.as.winch = (sw_winch){near, 6, 20, .force = 0};
    done(&trip, admin, winch);
    fleet_run(trip.fleet, 0.3);
    ASSERT_NEAR(joint_at(trip.east->sim, 0).length, 6, 1e-4);

    sw_command unjoin = sw_command_default(SW_COMMAND_UNJOIN);
    unjoin.as.joint_id = near;
    done(&trip, admin, unjoin);
    expect_refusal(fleet_command(trip.fleet, admin, &unjoin), SW_NOT_FOUND, "no joint has the ID");

    const sw_joint_id across = done(&trip, admin, rope(home, far, 4100)).id;
    WITHIN(&trip, 2,
           fleet_holder(trip.fleet, far) &&
               fleet_holder(trip.fleet, far) == fleet_holder(trip.fleet, home));
    ck_assert_ptr_nonnull(sw_sim_joint_state(fleet_holder(trip.fleet, far)->sim, across));
    const sw_command missing =
        rope(home, scene_body(trip.fleet, "boat") + (9ULL << SW_SLOT_BITS), 9);
    expect_refusal(fleet_command(trip.fleet, admin, &missing), SW_NOT_FOUND, "no body has the ID");
    fleet_destroy(trip.fleet);
}

TEST(new_content_is_used_at_once_on_every_node)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = HARBOURS, .broker_latency_ms = 3});
    memory_hub_set_latency(trip.east->broker, 30000000, 0);
    sw_client *admin = join_admin(trip.west);
    sw_world *edited = test_world(CALM "models: {crate: {shapes: [{box: [2, 1, 1]}], mass: 700}}");
    sw_command define = sw_command_default(SW_COMMAND_DEFINE);
    ASSERT_OK(sw_world_export(edited, SW_CONTENT_MODEL, "crate", &define.as.content.bytes,
                              &define.as.content.size, &error));
    ASSERT_OK(sw_client_command(admin, &define, 0, NULL, &error));
    const uint64_t old = state_of(trip.east->sim, "far").model;
    sw_command update = sw_command_default(SW_COMMAND_UPDATE_BODIES);
    set_name(update.as.name, "crate");
    done(&trip, admin, update);
    ck_assert_uint_ne(state_of(trip.east->sim, "far").model, old);
    ck_assert_uint_eq(state_of(trip.west->sim, "home").model,
                      state_of(trip.east->sim, "far").model);
    sw_world_destroy(edited);
    fleet_destroy(trip.fleet);
}

/* Each command sets the next number, so a wrong order shows in the ticks of their results. */
TEST_LOOP(commands_keep_their_order_while_the_body_changes_hands, 3)
{
    enum { COUNT = 300 };
    voyage trip;
    voyage_begin(&trip, (fleet_def){.seed = (uint64_t)_i, .world = HARBOURS, .lease = 2});
    fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    fleet_node *nodes[] = {trip.west, trip.east, spare};
    sw_client *admin = join_admin(nodes[_i]), *mover = join_admin(spare);
    for (size_t i = 0; i < SW_COUNT(nodes); i++) {
        memory_hub_set_latency(nodes[i]->broker, 2000000, 20000000);
    }
    const sw_body_id far = scene_body(trip.fleet, "far");
    uint64_t tickets[COUNT], ticks[COUNT] = {0};
    size_t replies = 0;
    for (int tick = 0; replies < COUNT; tick++) {
        REQUIRE(tick < 900, "only %zu replies", replies);
        const sw_command set = set_number(far, "count", tick);
        const sw_command jump = teleport(far, tick % 50 ? -1500 : 1500);
        if (tick < COUNT) {
            ASSERT_OK(sw_client_command(admin, &set, 0, &tickets[tick], &error));
        }
        if (tick < COUNT && tick % 25 == 0) {
            ASSERT_OK(sw_client_command(mover, &jump, 0, NULL, &error));
        }
        if (tick == 130 || tick == 140) { /* what is sent meanwhile is lost */
            memory_hub_cut(trip.east->broker, tick == 130);
        }
        fleet_tick(trip.fleet);
        for (sw_reply reply; sw_client_next_reply(admin, &reply); replies++) {
            REQUIRE(reply.error.status == SW_OK, "%s", reply.error.message);
            ticks[reply.ticket - tickets[0]] = reply.time.tick;
        }
    }
    for (int i = 1; i < COUNT; i++) {
        REQUIRE(ticks[i] >= ticks[i - 1], "command %d overtook the one before", i);
    }
    WITHIN(&trip, 2, fleet_holder(trip.fleet, far));
    ck_assert_double_eq(number_on(fleet_holder(trip.fleet, far), far, "count"), COUNT - 1);
    ck_assert_uint_ge(sw_node_statistics(trip.west->node).bodies_received, 4);
    fleet_destroy(trip.fleet);
}

TEST(durable_reply_outlives_the_holder_and_later_commands_wait_for_its_successor)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = HARBOURS, .lease = 2});
    fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    sw_client *admin = join_admin(trip.west);
    memory_hub_set_latency(trip.east->broker, 40000000, 0);
    const sw_body_id far = scene_body(trip.fleet, "far");
    sw_command command = set_number(far, "kept", 1);
    uint64_t ticket;
    ASSERT_OK(sw_client_command(admin, &command, SW_DURABLE, &ticket, &error));
    const sw_reply reply = fleet_wait(trip.fleet, admin, ticket);
    ck_assert_int_eq(reply.error.status, SW_OK);
    ck_assert_uint_ge(sw_node_durable_tick(trip.east->node, trip.east->sim), reply.time.tick);

    fleet_kill(trip.east);
    command = set_number(far, "doubtful", 1);
    ASSERT_OK(sw_client_command(admin, &command, 0, &ticket, &error));
    fleet_run(trip.fleet, 1.3);
    command = set_number(far, "later", 1);
    ASSERT_OK(sw_client_command(admin, &command, 0, NULL, &error));
    expect_refusal(fleet_wait(trip.fleet, admin, ticket), SW_TIMED_OUT, "may or may not");
    ck_assert_int_eq(fleet_wait(trip.fleet, admin, ticket + 1).error.status, SW_OK);
    ck_assert_double_eq(number_on(spare, far, "kept"), 1);
    ck_assert_double_eq(number_on(spare, far, "later"), 1);
    ck_assert(isnan(number_on(spare, far, "doubtful")));

    fleet_kill(spare);
    fleet_run(trip.fleet, 1.3);
    expect_refusal(fleet_command(trip.fleet, admin, &command), SW_UNREACHABLE,
                   "not carried out: no node holds \"east\"");
    fleet_destroy(trip.fleet);
}

TEST(no_command_is_in_doubt_when_its_holder_is_drained)
{
    enum { COUNT = 40 };
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = HARBOURS, .broker_latency_ms = 10});
    fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    sw_client *admin = join_admin(trip.west);
    const sw_body_id far = scene_body(trip.fleet, "far");
    for (int i = 0; i < COUNT; i++) {
        sw_command command = set_number(far, "count", i);
        command.tick = sw_sim_tick(trip.west->sim) + 8;
        ASSERT_OK(sw_client_command(admin, &command, i % 2 ? SW_DURABLE : 0, NULL, &error));
        fleet_tick(trip.fleet);
        if (i == COUNT / 2) {
            sw_node_leave(trip.east->node);
        }
    }
    for (int i = 0; i < COUNT; i++) {
        sw_reply reply;
        WITHIN(&trip, 2, sw_client_next_reply(admin, &reply));
        REQUIRE(reply.error.status == SW_OK, "%s", reply.error.message);
    }
    ck_assert_double_eq(number_on(spare, far, "count"), COUNT - 1);
    fleet_destroy(trip.fleet);
}

static void fail_on_difference(fleet_node *node)
{
    const voyage *trip = node->fleet->user;
    if (sw_sim_tick(trip->west->sim) == sw_sim_tick(trip->east->sim)) {
        const sw_body_state mirror = state_of(trip->west->sim, "boat");
        const sw_body_state real = state_of(trip->east->sim, "boat");
        ck_assert_mem_eq(&mirror, &real, sizeof real);
    }
}

TEST(steering_moves_the_mirror_in_the_same_tick_and_ends_with_the_grant)
{
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = HARBOURS, .broker_latency_ms = 3});
    sw_client *admin = join_admin(trip.west);
    const sw_body_id boat = scene_body(trip.fleet, "boat");
    let_steer(&trip, admin, VOYAGER, boat);
    sw_client *player = join_player(trip.west, VOYAGER);
    fleet_run(trip.fleet, 0.5);

    trip.fleet->stepped = fail_on_difference;
    sw_command steer = on_body(SW_COMMAND_CONTROLS, boat);
    steer.as.controls.axes[SW_AXIS_THROTTLE] = 90;
    steer.tick = sw_sim_tick(trip.west->sim) + 8;
    done(&trip, player, steer);
    steer.as.controls.axes[SW_AXIS_THROTTLE] = -90;
    steer.tick = sw_sim_tick(trip.west->sim) + 14;
    uint64_t ticket;
    ASSERT_OK(sw_client_command(player, &steer, 0, &ticket, &error));
    fleet_run(trip.fleet, 0.07);
    ASSERT_OK(sw_client_grant(admin, VOYAGER, boat, SW_GRANT_SEE, NULL, &error));
    expect_refusal(fleet_wait(trip.fleet, player, ticket), SW_FORBIDDEN, "lost the right");
    fleet_run(trip.fleet, 0.5);
    ck_assert_int_eq(state_of(trip.east->sim, "boat").controls.axes[SW_AXIS_THROTTLE], 90);
    fleet_destroy(trip.fleet);
}
