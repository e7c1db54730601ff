/* The game of examples/broadside, played as its README says over a slow and lossy link. */

#include <seaway/record.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "content/file.h"
#include "kernel/body/model.h"
#include "kernel/geometry/frame.h"
#include "tests/support/crash.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

#define FULL_SIZE (getenv("SEAWAY_FULL_SIZE") != NULL)

enum { PUMP, FIRE, PORT, STARBOARD, BUTTONS };

typedef struct player {
    sw_client *client;
    sw_player_id id;
    char heard[1 << 16]; /* a line for each message: its name, and then its data */
} player;

static test_rig *rig;
static sw_recorder *recorder;
static sw_client *admin;
static player ann, bob;

static void take_messages(player *who)
{
    for (sw_event message; who->client && sw_client_next_message(who->client, &message);) {
        const size_t used = strlen(who->heard);
        snprintf(who->heard + used, sizeof who->heard - used, "%s %s\n", message.detail->name,
                 (const char *)message.detail->data);
    }
}

static void tick(void)
{
    sw_server_set_durable(rig->server, true, sw_sim_tick(rig->sim));
    rig_tick(rig);
    take_messages(&ann);
    take_messages(&bob);
}

static void run(double seconds)
{
    for (int i = 0; i < seconds * 60; i++) {
        tick();
    }
}

static void tick_before(uint64_t deadline, const char *awaited)
{
    REQUIRE(network_now_ns() < deadline, "gave up waiting for %s; %s", awaited, rig->last_log);
    tick();
}

/* Runs the statement after it in each tick, until the condition holds. */
#define UNTIL(condition, seconds)                                                                  \
    for (const uint64_t deadline_ = network_now_ns() + (seconds)*UINT64_C(1000000000);             \
         !(condition); tick_before(deadline_, #condition))

#define AWAIT(condition, seconds)                                                                  \
    UNTIL(condition, seconds)                                                                      \
    {                                                                                              \
    }

static int times_heard(const player *who, const char *text)
{
    int count = 0;
    for (const char *at = who->heard; (at = strstr(at, text)); at++) {
        count++;
    }
    return count;
}

/* As that player's page has it. 0 if there is none, and 1 for true. */
static double seen(const player *who, sw_holder_kind holder, uint64_t id, const char *name)
{
    sw_value value;
    return sw_client_value(who->client, holder, id, name, &value) ? value.number + value.boolean
                                                                  : 0;
}

static double own(const player *who, const char *name)
{
    return seen(who, SW_HOLDER_PLAYER, who->id, name);
}

static sw_body_id body_of(const player *who, const char *name)
{
    return (sw_body_id)own(who, name);
}

static double of_ship(const player *who, const char *name)
{
    return seen(who, SW_HOLDER_BODY, body_of(who, "ship"), name);
}

static bool is_overboard(const player *who)
{
    return seen(who, SW_HOLDER_BODY, body_of(who, "sailor"), "overboard") != 0;
}

static bool is_in_command(const player *who)
{
    size_t count, held = 0;
    sw_drawn_body drawn;
    const sw_body_id *ids = sw_client_steerable(who->client, &count);
    for (size_t i = 0; i < count; i++) {
        held += (ids[i] == body_of(who, "ship") || ids[i] == body_of(who, "sailor")) &&
                sw_replica_body(sw_client_replica(who->client), ids[i], &drawn);
    }
    return held == 2;
}

static sw_frame frame_of(sw_body_id id)
{
    sw_body body;
    ASSERT_OK(sw_sim_body(rig->sim, id, &body, &error));
    return sw_frame_of(&body.state);
}

static bool exists(sw_body_id id)
{
    sw_body body;
    return sw_sim_body(rig->sim, id, &body, NULL) == SW_OK;
}

static void say(sw_client *client, const char *name, const char *text)
{
    const sw_game_message message = {sizeof message, .name = name, .data = text,
                                     .data_size = strlen(text)};
    ASSERT_OK(sw_client_send(client, &message, NULL, &error));
}

static void sail(const player *who, double throttle, double rudder)
{
    sw_controls controls = {0};
    controls.axes[SW_AXIS_THROTTLE] = (int8_t)(SW_AXIS_FULL * throttle);
    controls.axes[SW_AXIS_RUDDER] = (int8_t)(SW_AXIS_FULL * fmax(-1, fmin(1, rudder)));
    ASSERT_OK(
        sw_replica_steer(sw_client_replica(who->client), body_of(who, "ship"), &controls, &error));
}

/* Straight at it, whatever the wind, as a newcomer does. */
static void sail_for(const player *who, sw_v3 point)
{
    const sw_v3 mark = sw_frame_to_local(frame_of(body_of(who, "ship")), point);
    sail(who, 1, 2 * atan2(mark.z, mark.x));
}

static void hold(const player *who, int button, bool down)
{
    int32_t values[BUTTONS] = {0};
    values[button] = down;
    ASSERT_OK(sw_replica_set_channels(sw_client_replica(who->client), body_of(who, "ship"), values,
                                      BUTTONS, &error));
}

static void hammer(const player *who, int button)
{
    hold(who, button, sw_sim_tick(rig->sim) % 8 < 4);
}

/* Towards a point in the ship's frame. */
static void walk(const player *who, sw_v3 point)
{
    const sw_v3 to = sw_frame_to_world(frame_of(body_of(who, "ship")), point);
    const sw_v3 from = frame_of(body_of(who, "sailor")).origin;
    const double scale = SW_AXIS_FULL / fmax(1.5, hypot(to.x - from.x, to.z - from.z));
    sw_controls controls = {0};
    controls.axes[SW_AXIS_MOVE_X] = (int8_t)(scale * (to.x - from.x));
    controls.axes[SW_AXIS_MOVE_Z] = (int8_t)(scale * (to.z - from.z));
    ASSERT_OK(sw_replica_steer(sw_client_replica(who->client), body_of(who, "sailor"), &controls,
                               &error));
}

static void join(player *who, sw_player_id id)
{
    sw_client_def def = sw_client_def_default();
    def.role = SW_ROLE_PLAYER;
    def.player = who->id = id;
    def.follow = SW_FOLLOW_BODIES;
    def.radius = FULL_SIZE ? def.radius : 5; /* so that it steps little but its own bodies */
    who->client = rig_add(rig, &def);
    who->heard[0] = '\0';
    AWAIT(is_in_command(who), 10);
    sail(who, 0, 0);
}

static sw_record_def record_def(void)
{
    sw_record_def def = sw_record_def_default();
    def.offline = true;
    return def;
}

/* With no computer captains. */
static void start(void)
{
    sw_world *world;
    ASSERT_OK(sw_world_load(test_source_path("examples/broadside/world.yaml"), &world, &error));
    rig = rig_create(world, (rig_def){.seed = 1, .sealed = true, .network = NETWORK_POOR});
    ASSERT_OK(sw_server_load_rules(rig->server, NULL, &error));
    const sw_record_def record = record_def();
    ASSERT_OK(
        sw_recorder_start(rig->sim, test_scratch_path("game.swr"), &record, &recorder, &error));
    sw_server_record_rights(rig->server, recorder);
    ann.client = bob.client = NULL;
    admin = rig_add(rig, NULL);
    say(admin, "captains", "0");
    join(&ann, 7);
}

static void stop_recording(void)
{
    const sw_rules_stats stats = sw_server_statistics(rig->server).rules;
    REQUIRE(stats.errors == 0 && stats.commands_refused == 0, "%s", rig->last_log);
    ASSERT_OK(sw_recorder_stop(recorder, &error));
}

static void finish(void)
{
    stop_recording();
    rig_destroy(rig);
}

/* From a copy of the recording that has no end, as a crash leaves it. */
static void crash(void)
{
    const char *copy = crash_copy(recorder, rig->sim, test_scratch_path("game.swr"));
    stop_recording();
    const sw_record_def record = record_def();
    sw_resume_def def = sw_resume_def_default();
    def.record = &record;
    sw_sim *sim;
    ASSERT_OK(sw_sim_resume(copy, &def, &sim, &recorder, &error));
    rig_restart(rig, sim);
    sw_server_record_rights(rig->server, recorder);
    ASSERT_OK(sw_server_load_rules(rig->server, NULL, &error));
}

static uint64_t epoch_of(const player *who)
{
    sw_connection connection;
    sw_client_connection(who->client, &connection);
    return connection.epoch;
}

static void start_duel(void)
{
    start();
    join(&bob, 8);
    say(admin, "duel", "");
    AWAIT(frame_of(body_of(&ann, "ship")).origin.z > 50, 5);
}

TEST(a_newcomer_tows_loot_home_within_a_minute_and_across_a_crash)
{
    start();
    const sw_body_id ship = body_of(&ann, "ship");
    sail(&ann, 1, 0);
    AWAIT(of_ship(&ann, "towing") == 1, 15);
    const uint64_t epoch = epoch_of(&ann);
    crash();
    AWAIT(epoch_of(&ann) != epoch && is_in_command(&ann), 10);
    ck_assert(body_of(&ann, "ship") == ship && of_ship(&ann, "towing") >= 1);
    UNTIL(own(&ann, "score") >= 20, 30)
    {
        sail_for(&ann, (sw_v3){0});
    }
    AWAIT(times_heard(&ann, "\"kind\":\"scored\"") == 1 && of_ship(&ann, "towing") == 0, 2);
    ck_assert(own(&ann, "away") == 0 && !is_overboard(&ann));
    finish();
}

TEST(a_few_broadsides_sink_a_ship_and_both_players_see_the_score)
{
    start_duel();
    const sw_body_id wreck = body_of(&bob, "ship");
    const uint64_t began = sw_sim_tick(rig->sim);
    UNTIL(of_ship(&bob, "sinking") != 0, 20)
    {
        hammer(&ann, FIRE);
    }
    hold(&ann, FIRE, false);
    const int broadsides = (int)(sw_sim_tick(rig->sim) - began) / (3 * 60) + 1;
    ck_assert_int_le(times_heard(&bob, "shot {"), 3 * broadsides);
    ck_assert_int_ge(times_heard(&bob, "hit {"), 5);
    ck_assert(of_ship(&ann, "leaks") == 0);
    run(5);
    ck_assert_double_lt(frame_of(wreck).origin.y, -2);
    AWAIT(body_of(&bob, "ship") != wreck && is_in_command(&bob), 5);
    ck_assert(!exists(wreck) && of_ship(&bob, "flood") == 0 && own(&bob, "respawn") == 0);
    ck_assert(own(&ann, "score") == 50 && seen(&bob, SW_HOLDER_PLAYER, ann.id, "score") == 50);
    ck_assert(own(&ann, "sinkings") == 1 && own(&bob, "score") == 0);
    finish();
}

TEST_LOOP(the_pump_saves_a_ship_from_one_broadside, FULL_SIZE)
{
    start_duel();
    hold(&ann, STARBOARD, true);
    hold(&bob, STARBOARD, true); /* away from her */
    AWAIT(of_ship(&bob, "flood") > 0.05, 8);
    ck_assert(of_ship(&bob, "leaks") >= 2 && of_ship(&ann, "leaks") == 0);
    hold(&bob, PUMP, true);
    AWAIT(of_ship(&bob, "leaks") == 0 && of_ship(&bob, "flood") == 0, 25);
    finish();
}

TEST(a_sailor_walks_overboard_and_climbs_back_or_is_hauled_in)
{
    start();
    for (int hauled = 0; hauled < 2; hauled++) {
        for (int i = 0; i < 120; i++, tick()) {
            walk(&ann, (sw_v3){-1.5, 0, 0});
        }
        ck_assert(!is_overboard(&ann));
        UNTIL(is_overboard(&ann), 5)
        {
            walk(&ann, (sw_v3){-1.5, 0, 5});
        }
        if (hauled) {
            walk(&ann, sw_frame_to_local(frame_of(body_of(&ann, "ship")),
                                         frame_of(body_of(&ann, "sailor")).origin));
            say(ann.client, "aboard", "");
            AWAIT(!is_overboard(&ann), 2);
        }
        UNTIL(!is_overboard(&ann), 10)
        {
            walk(&ann, (sw_v3){-1.5, 0, 0});
        }
    }
    run(1.5);
    ck_assert(!is_overboard(&ann));
    finish();
}

static void check_name(const player *who, const char *wanted)
{
    sw_value name;
    run(1.5);
    ck_assert(sw_client_value(who->client, SW_HOLDER_PLAYER, who->id, "name", &name));
    ck_assert_str_eq(name.text, wanted);
}

TEST(names_and_chat_are_cut_cleaned_and_limited_and_a_player_is_no_admin)
{
    start();
    join(&bob, 8);
    static char longest[SW_MAX_MESSAGE_DATA + 1];
    for (size_t i = 0; i < SW_MAX_MESSAGE_DATA; i++) {
        longest[i] = i % 2 == 0 ? '\xC3' : '\xA5';
    }
    say(ann.client, "name", " <b>\xFF\n\xE2\x80\xAE\"Ann\"\xE2\x80\xAC\x1B ");
    check_name(&ann, "<b> \"Ann\"");
    say(bob.client, "name", "<b> \"Ann\"");
    say(bob.client, "name", " \t ");
    check_name(&bob, "<b> \"Ann\" 2");
    say(ann.client, "name", longest);
    say(ann.client, "captains", "8");
    say(ann.client, "weather", "storm");
    say(bob.client, "chat", "\\\"\xC0\x80\r\n!");
    for (int i = 0; i < 40; i++) {
        say(bob.client, "chat", "spam");
    }
    run(1.5);
    check_name(&ann, longest + SW_MAX_MESSAGE_DATA - 2 * 20);
    ck_assert_int_eq(times_heard(&ann, "\"text\":\"\\u005c\\u0022 !\""), 1);
    ck_assert_int_eq(times_heard(&ann, "spam"), 4);
    ck_assert_int_eq(times_heard(&bob, "slow_down"), 1);
    ck_assert(seen(&ann, SW_HOLDER_WORLD, 0, "computer_captains") == 0);
    ck_assert(seen(&ann, SW_HOLDER_WORLD, 0, "weather_since") == 0);
    finish();
}

TEST(a_player_who_comes_back_keeps_the_ship_and_one_who_does_not_is_cleared_away)
{
    start();
    const sw_body_id ship = body_of(&ann, "ship"), sailor = body_of(&ann, "sailor");
    rig_remove(rig, ann.client);
    join(&ann, 7);
    ck_assert(body_of(&ann, "ship") == ship);
    if (FULL_SIZE) { /* it falls silent, and has longer */
        rig->frozen[rig->client_count - 1] = true;
        run(70);
        ck_assert(exists(ship));
    } else {
        rig_remove(rig, ann.client);
    }
    ann.client = NULL;
    AWAIT(!exists(ship), 12);
    sw_value value;
    ck_assert(!exists(sailor) &&
              !sw_sim_next_value(rig->sim, SW_HOLDER_PLAYER, 7, &(size_t){0}, &value));
    finish();
}

TEST_LOOP(a_ship_that_is_driven_ashore_is_soon_afloat_again, FULL_SIZE)
{
    start();
    sw_command place = sw_command_default(SW_COMMAND_PLACE);
    place.body = body_of(&ann, "ship");
    place.as.place = (sw_place){.set = SW_PLACE_POSITION | SW_PLACE_ROTATION,
                                .position = {-45, 0, -62},
                                .rotation = {0, 0, 0, 1},
                                .teleport = true};
    ASSERT_OK(sw_server_command(rig->server, &place, 0, NULL, &error));
    sail(&ann, 1, 0);
    AWAIT(times_heard(&ann, "\"kind\":\"aground\"") == 1, 15);
    const sw_v3 beach = frame_of(place.body).origin;
    AWAIT(sw_v3_length(sw_v3_sub(frame_of(place.body).origin, beach)) > 30, 12);
    ck_assert(body_of(&ann, "ship") == place.body && !is_overboard(&ann));
    finish();
}

/* A player may hold only 256 bodies, so this shows that those of its wrecks do not count.
 */
TEST_LOOP(a_player_gets_a_new_ship_after_every_sinking, FULL_SIZE)
{
    start();
    for (int i = 140; i > 0; i--) {
        const sw_body_id wreck = body_of(&ann, "ship");
        say(ann.client, "scuttle", "");
        AWAIT(body_of(&ann, "ship") != wreck && is_in_command(&ann), 10);
    }
    ck_assert(own(&ann, "score") == 0);
    finish();
}
