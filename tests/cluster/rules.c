/* One script on every node, and the game's messages between nodes. */
#include <stdio.h>
#include <stdlib.h>

#include "client/client.h"
#include "tests/cluster/orders.h"
#include "tests/support/allocations.h"

#define RULES "rules: game.lua\n"

static void write_rules(const char *text)
{
    test_scratch_file("game.lua", text, strlen(text));
}

static double value_of(const fleet_node *node, sw_holder_kind holder, uint64_t id, const char *name)
{
    sw_value value;
    return sw_sim_value(node->sim, holder, id, name, &value) ? value.number : 0.0;
}

static uint64_t send_text(sw_client *client, const char *name, const char *text)
{
    const sw_game_message message = {sizeof message, .name = name, .data = text,
                                     .data_size = strlen(text)};
    uint64_t ticket;
    ASSERT_OK(sw_client_send(client, &message, &ticket, &error));
    return ticket;
}

static const char *next_text(const voyage *trip, sw_client *client)
{
    sw_event message;
    WITHIN(trip, 1, sw_client_next_message(client, &message));
    return message.detail->data;
}

static void begin_quietly(voyage *trip, fleet_def def)
{
    voyage_begin(trip, def);
    trip->fleet->stepped = NULL;
}

typedef struct tally {
    uint64_t last_tick;
    unsigned kinds[SW_EVENT_KIND_END];
} tally;

static void count_all(tally *counts, const sw_event *events, size_t count)
{
    SW_EACH (const sw_event, event, events, count) {
        counts->kinds[event->kind] += event->tick <= counts->last_tick;
    }
}

static void count_own(fleet_node *node)
{
    size_t count;
    const sw_event *events = sw_server_events(node->server, &count);
    count_all(node->fleet->user, events, count);
}

/* The crates fall in one after another just as they cross, so some are between nodes as they do. */
TEST_LOOP(each_event_is_told_once_even_while_its_body_is_between_nodes, 2)
{
    static const char world[] = EAST CALM
        "models:\n  " CRATE "\n  " LAUNCH
        "\n  gate: {shapes: [{box: [4, 9, 9], sensor: true}]}\nbodies:\n"
        "- {model: crate, at: [-30, 9, 100], velocity: [30, 0, 0], grid: {count: [16, 1, 1], step: "
        "1.5}}\n"
        "- {model: crate, at: [-30, 7, 200], velocity: [30, 0, 0], grid: {count: [1, 8, 1], step: "
        "1.5}}\n"
        "- {model: gate, at: [3, 0, 50], motion: static}\n"
        "- {model: launch, at: [-7, 0.4, 50], velocity: [5, 0, 0], controls: {throttle: 1}}\n"
        "- {model: launch, at: [-6, 0.4, 0], velocity: [3, 0, 0]}\n"
        "- {model: launch, at: [6, 0.4, 0], velocity: [-3, 0, 0]}\n";
    tally alone = {.last_tick = 240}, together = alone;
    sw_sim *single = sim_of("%s", world);
    while (sw_sim_tick(single) < alone.last_tick) {
        run_ticks(single, 1);
        size_t count;
        const sw_event *events = sw_sim_events(single, &count);
        count_all(&alone, events, count);
    }
    sw_sim_destroy(single);
    test_fleet *fleet =
        fleet_create((fleet_def){.world = world, .broker_latency_ms = _i ? 15 : 0.1});
    fleet->user = &together;
    fleet->stepped = count_own;
    fleet_start(fleet, "west", "rest");
    const fleet_node *east = fleet_start(fleet, "east", "east");
    fleet_start(fleet, "spare", NULL);
    WITHIN(&(voyage){.fleet = fleet}, 5, sw_sim_tick(east->sim) > alone.last_tick + 2);
    ck_assert_uint_ge(sw_node_statistics(east->node).late_handovers, _i ? 5 : 0);
    const sw_event_kind kinds[] = {SW_EVENT_ENTER, SW_EVENT_SPLASH, SW_EVENT_CONTACT,
                                   SW_EVENT_SENSOR_ENTER, SW_EVENT_SENSOR_EXIT};
    SW_EACH (const sw_event_kind, kind, kinds, SW_COUNT(kinds)) {
        REQUIRE(alone.kinds[*kind] > 0 && together.kinds[*kind] == alone.kinds[*kind],
                "kind %d: %u events, and not %u", *kind, together.kinds[*kind], alone.kinds[*kind]);
    }
    fleet_destroy(fleet);
}

TEST(rules_run_where_something_is_held_and_one_node_holds_the_world)
{
    write_rules(
        "local buoy = seaway.spawn{model = 'crate', at = {-900, 9 * seaway.tick() % 99, 0}}\n"
        "seaway.on('start', function()\n"
        "  if seaway.holds() then seaway.set_world('starts', (seaway.get_world('starts') or 0) + "
        "1) end\n"
        "end)\n"
        "seaway.on('tick', function(tick)\n"
        "  local boat = seaway.find('boat')\n"
        "  if tick > 100 and tick <= 120 and seaway.holds('boat') then\n"
        "    seaway.set(boat, 'ticks', (seaway.get(boat, 'ticks') or 0) + 1)\n"
        "  end\n"
        "end)\n");
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = RULES VOYAGE_MODELS
                                    "- {name: boat, model: boat, at: [30, 0.4, 0]}\n"});
    const fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    WITHIN(&trip, 3, sw_sim_tick(trip.east->sim) > 125);
    ck_assert_double_eq(value_of(trip.east, SW_HOLDER_BODY, id_of(trip.east->sim, "boat"), "ticks"),
                        20);
    ck_assert_double_eq(value_of(spare, SW_HOLDER_WORLD, 0, "starts"), 1);
    ck_assert_uint_eq(sw_sim_share_counts(trip.west->sim).bodies, 2);
    ck_assert_uint_eq(sw_server_statistics(spare->server).rules.calls, 0);
    ck_assert_str_eq(spare->last_log, "");
    ck_assert_str_eq(trip.east->last_log, "");
    fleet_destroy(trip.fleet);
}

/* Neither node is ever without an increment on its way, and each must still see the other's. */
TEST_LOOP(increments_from_all_nodes_add_up_and_show_meanwhile, 2)
{
    write_rules("seaway.on('tick', function(tick)\n"
                "  if tick == 90 and seaway.holds() then\n"
                "    seaway.increment_world('sum', 7)\n"
                "    seaway.set_world('sum', 1000, 'server')\n"
                "    seaway.increment_world('sum', 500)\n"
                "  elseif tick > 120 and tick <= 220 then\n"
                "    seaway.increment_world('sum')\n"
                "    seaway.increment_player(3, 'score', seaway.holds() and 2 or -0.5)\n"
                "  end\n"
                "end)\n");
    voyage trip;
    begin_quietly(&trip, (fleet_def){.world = RULES VOYAGE_MODELS "- {model: crate}\n",
                                     .broker_latency_ms = _i ? 30 : 0.1});
    const fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    WITHIN(&trip, 3, sw_sim_tick(trip.east->sim) > 120);
    sw_command bonus = on_body(SW_COMMAND_SET_VALUE, 0);
    bonus.as.set_value =
        (sw_value){.type = SW_VALUE_NUMBER, .name = "sum", .number = 1, .increment = true};
    ASSERT_OK(sw_server_command(spare->server, &bonus, 0, NULL, &error));
    for (double last = 1500; sw_sim_tick(trip.east->sim) < 220; fleet_tick(trip.fleet)) {
        const double sum = value_of(trip.east, SW_HOLDER_WORLD, 0, "sum");
        const double exact = 1500 + 2 * ((double)sw_sim_tick(trip.east->sim) - 121);
        REQUIRE(sum >= last && sum <= exact + 5 && sum >= exact - 15, "%g after %g, for %g", sum,
                last, exact);
        last = sum;
    }
    fleet_run(trip.fleet, 0.5);
    SW_EACH (const fleet_node, node, trip.fleet->nodes, 3) {
        sw_value sum;
        ck_assert(sw_sim_value(node->sim, SW_HOLDER_WORLD, 0, "sum", &sum));
        ck_assert_double_eq(sum.number, 1701);
        ck_assert_int_eq(sum.audience, SW_AUDIENCE_SERVER);
        ck_assert_double_eq(value_of(node, SW_HOLDER_PLAYER, 3, "score"), 150);
    }
    fleet_destroy(trip.fleet);
}

TEST(a_ray_of_the_rules_that_passes_the_border_is_logged_with_its_line)
{
    write_rules("seaway.on('tick', function(tick)\n"
                "  seaway.ray({-10, 9, 0}, {200, 9, 0})\n"
                "  if tick > 100 then seaway.ray({-10, 9, 0}, {400, 9, 0}) end\n"
                "end)\n");
    voyage trip;
    begin_quietly(&trip, (fleet_def){.world = RULES VOYAGE_MODELS "- {model: crate}\n"});
    WITHIN(&trip, 3, sw_sim_tick(trip.west->sim) > 102);
    ck_assert_ptr_nonnull(strstr(trip.west->last_log, "game.lua:3: rays: it reaches further"));
    ck_assert_str_eq(trip.east->last_log, "");
    fleet_destroy(trip.fleet);
}

/* The broker in memory allocates for each message, where the real one does not. */
TEST(steady_nodes_allocate_nothing)
{
    write_rules("seaway.on('tick', function(tick)\n"
                "  if tick % 9 == 0 then seaway.increment_world('ticks') end\n"
                "  local far = seaway.find('far')\n"
                "  if far and not seaway.holds(far) then seaway.set(far, 'word', tick % 2 == 0 and "
                "'ebb' or 'low') end\n"
                "end)\n");
    voyage trip;
    begin_quietly(&trip, (fleet_def){.world = RULES VOYAGE_MODELS
                                     "- {name: far, model: crate, at: [30, 0, 0]}\n"
                                     "- {model: crate, at: [-30, 0, 0]}\n"});
    fleet_run(trip.fleet, 9.0);
    const size_t before = test_allocations() - memory_hub_allocations();
    const uint64_t heard = sw_node_statistics(trip.west->node).bytes_received;
    fleet_run(trip.fleet, 4.0);
    const size_t after = test_allocations() - memory_hub_allocations();
    ck_assert_uint_eq(after, before);
    ck_assert_uint_gt(sw_node_statistics(trip.west->node).bytes_received, heard + 20000);
    fleet_destroy(trip.fleet);
}

TEST(rules_read_their_own_changes_to_a_mirror_and_hear_of_refusals)
{
    write_rules("local rope\n"
                "seaway.on('tick', function(tick)\n"
                "  local far = seaway.holds() and seaway.find('far')\n"
                "  if not far then return end\n"
                "  if tick > 70 and tick <= 90 then seaway.set(far, 'log', (seaway.get(far, 'log') "
                "or '') .. 'x') end\n"
                "  if tick == 80 then seaway.model(far, 'whale') end\n"
                "  if tick == 95 then\n"
                "    seaway.set_world('length', #seaway.get(far, 'log'))\n"
                "    rope = seaway.join{kind = 'rope', between = {far, 'home'}, length = 90}\n"
                "    seaway.winch(rope, {length = 80, speed = 100})\n"
                "    seaway.set_world('rope', rope)\n"
                "  end\n"
                "end)\n");
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = RULES VOYAGE_MODELS
                                    "- {name: far, model: crate, at: [30, 0, 0], region: east}\n"
                                    "- {name: home, model: crate, at: [-30, 0, 0]}\n",
                                    .broker_latency_ms = 12});
    WITHIN(&trip, 3, sw_sim_tick(trip.east->sim) > 130);
    ck_assert_double_eq(value_of(trip.east, SW_HOLDER_WORLD, 0, "length"), 20);
    ck_assert_ptr_nonnull(strstr(trip.west->last_log, "game.lua:6: model was refused"));
    const sw_joint rope = joint_at(trip.east->sim, 0);
    ck_assert_double_eq((double)rope.id, value_of(trip.east, SW_HOLDER_WORLD, 0, "rope"));
    ASSERT_NEAR(rope.length, 80, 1e-4);
    fleet_destroy(trip.fleet);
}

#define ANSWERING                                                                                  \
    "local function place() return seaway.exists('boat') and seaway.holds('boat') and 'aboard' "   \
    "or 'ashore' end\n"                                                                            \
    "seaway.on('join', function(player) seaway.send(player, 'hello', place()) end)\n"              \
    "seaway.on('leave', function(player) seaway.broadcast('gone', place()) end)\n"                 \
    "seaway.on('message', function(message)\n"                                                     \
    "  if message.name == 'where' then seaway.send(message.player, 'here', place()) end\n"         \
    "  if message.name == 'all' then seaway.broadcast('all', message.data .. #seaway.players()) "  \
    "end\n"                                                                                        \
    "  if message.name == 'stranger' then seaway.broadcast('sent', tostring(seaway.send(99, "      \
    "'x'))) end\n"                                                                                 \
    "end)\n"

TEST(player_is_heard_where_its_boat_is_and_answered_where_it_is)
{
    write_rules(ANSWERING);
    voyage trip;
    begin_quietly(&trip, (fleet_def){.world = RULES VOYAGE_MODELS
                                     "- {name: boat, model: boat, at: [900, 0.4, 0]}\n",
                                     .broker_latency_ms = 3});
    fleet_node *spare = fleet_start(trip.fleet, "spare", NULL);
    sw_client *admin = join_admin(trip.west);
    ck_assert_str_eq(next_text(&trip, admin), "ashore");
    let_steer(&trip, admin, VOYAGER, scene_body(trip.fleet, "boat"));
    sw_client *player = join_player(spare, VOYAGER);
    ck_assert_str_eq(next_text(&trip, player), "aboard");
    await_ticket(&trip, player, send_text(player, "where", ""));
    ck_assert_str_eq(next_text(&trip, player), "aboard");

    sw_client *walker = join_player(spare, VOYAGER + 1);
    ck_assert_str_eq(next_text(&trip, walker), "ashore");
    await_ticket(&trip, walker, send_text(walker, "all", "we are "));
    sw_client *everyone[] = {admin, player, walker};
    for (size_t i = 0; i < SW_COUNT(everyone); i++) {
        ck_assert_str_eq(next_text(&trip, everyone[i]), "we are 3");
    }
    send_text(admin, "stranger", "");
    ck_assert_str_eq(next_text(&trip, admin), "false");
    voyage_remove(&trip, player);
    ck_assert_str_eq(next_text(&trip, admin), "aboard");
    fleet_destroy(trip.fleet);
}

TEST(reload_reaches_every_node_or_none)
{
    write_rules("");
    voyage trip;
    voyage_begin(&trip, (fleet_def){.world = RULES VOYAGE_MODELS "- {model: crate}\n"});
    sw_client *admin = join_admin(fleet_start(trip.fleet, "spare", NULL));
    uint64_t ticket;
    write_rules("seaway.on(");
    ASSERT_OK(sw_client_reload_rules(admin, &ticket, &error));
    expect_refusal(fleet_wait(trip.fleet, admin, ticket), SW_INVALID, "the old rules go on");
    write_rules("seaway.on('start', function() seaway.set_world(seaway.holds() and 'first' or "
                "'other', 1) end)");
    ASSERT_OK(sw_client_reload_rules(admin, &ticket, &error));
    await_ticket(&trip, admin, ticket);
    ck_assert_uint_eq(sw_server_statistics(trip.east->server).rules.loads, 2);
    WITHIN(&trip, 1,
           value_of(trip.west, SW_HOLDER_WORLD, 0, "other") == 1 &&
               value_of(trip.east, SW_HOLDER_WORLD, 0, "first") == 1);
    fleet_destroy(trip.fleet);
}

/* Both nodes count aloud in every tick, to all and to the player alone. */
TEST(moving_player_gets_each_message_once_and_its_presses_keep_their_time)
{
    write_rules("seaway.on('tick', function(tick)\n"
                "  local node = seaway.holds() and 'a' or 'b'\n"
                "  if tick % 2 == 0 then seaway.broadcast(node, tostring(tick)) else "
                "seaway.send(7, node, tostring(tick)) end\n"
                "end)\n"
                "seaway.on('input', function(input)\n"
                "  seaway.ray({0, 9, 0}, {1, 9, 0}, {time = input.time, seen_by = input.player})\n"
                "  seaway.set(input.body, 'presses', (seaway.get(input.body, 'presses') or 0) + "
                "input.presses)\n"
                "  seaway.set(input.body, 'lag', input.tick - input.time)\n"
                "end)\n");
    voyage trip;
    begin_quietly(&trip, (fleet_def){.world = RULES VOYAGE_MODELS
                                     "- {name: boat, model: boat, at: [60, 0.4, 0]}\n",
                                     .broker_latency_ms = 5,
                                     .network = {.round_trip_ms = 80}});
    const sw_body_id boat = scene_body(trip.fleet, "boat");
    let_steer(&trip, join_admin(trip.west), VOYAGER, boat);
    sw_client *player = voyage_join(&trip, trip.west);
    ASSERT_OK(sw_replica_steer(sw_client_replica(player), boat, &(sw_controls){0}, &error));
    long last[2] = {0};
    for (int tick = 0; tick < 240; tick++) {
        const int32_t down = tick == 10 || tick == 200;
        ASSERT_OK(sw_replica_set_channels(sw_client_replica(player), boat, &down, 1, &error));
        fleet_tick(trip.fleet);
        for (sw_event message; sw_client_next_message(player, &message);) {
            long *count = &last[message.detail->name[0] == 'b'];
            const long number = strtol(message.detail->data, NULL, 10);
            REQUIRE(tick < 5 || number == *count + 1, "%s sent %ld after %ld", message.detail->name,
                    number, *count);
            *count = number;
        }
        if (tick == 30) {
            ck_assert_ptr_eq(node_of(&trip, player), trip.west);
            ck_assert_double_eq(value_of(trip.east, SW_HOLDER_BODY, boat, "presses"), 1);
            ck_assert_double_ge(value_of(trip.east, SW_HOLDER_BODY, boat, "lag"), 5);
        }
    }
    ck_assert_ptr_eq(node_of(&trip, player), trip.east);
    ck_assert_int_gt(last[0] < last[1] ? last[0] : last[1], (long)sw_sim_tick(trip.east->sim) - 9);
    ck_assert_double_eq(value_of(trip.east, SW_HOLDER_BODY, boat, "presses"), 2);
    ck_assert_uint_eq(sw_server_statistics(trip.east->server).rules.errors, 0);
    fleet_destroy(trip.fleet);
}

/* The example as it is, with a border between the hunter and its prize. */
TEST(harpoon_strikes_across_a_border)
{
    char world[2048];
    snprintf(world, sizeof world,
             "rules: %s\nregions: [{name: east, min: [-7, -99, -99], max: [99, 99, 99]}]\n" CALM
             "models:\n  boat: {shapes: [{box: [4, 0.8, 2]}], mass: 1000}\n  " CRATE "\n"
             "bodies: [{name: prize, model: crate, at: [-30, 0, 0], values: {health: 100}}]\n",
             test_source_path("examples/harpoon/rules.lua"));
    voyage trip;
    begin_quietly(&trip, (fleet_def){.world = world, .broker_latency_ms = 3});
    sw_client *hunter = join_player(trip.west, VOYAGER);
    fleet_run(trip.fleet, 0.5);
    const sw_body_id boat = id_of(trip.east->sim, "boat-7"),
                     prize = scene_body(trip.fleet, "prize");
    ck_assert_ptr_eq(fleet_holder(trip.fleet, boat), trip.east);
    ck_assert_ptr_eq(fleet_holder(trip.fleet, prize), trip.west);
    await_ticket(&trip, hunter, send_text(hunter, "fire", "-30 0.3 0"));
    fleet_run(trip.fleet, 0.5);
    const fleet_node *holder = fleet_holder(trip.fleet, prize);
    ck_assert_ptr_eq(fleet_holder(trip.fleet, boat), holder);
    ck_assert_uint_eq(joint_at(holder->sim, 0).bodies[1], prize);
    ck_assert_double_eq(value_of(holder, SW_HOLDER_BODY, prize, "health"), 75);
    fleet_destroy(trip.fleet);
}

/* The crates cross one after another, so some are between nodes when their deadline comes. */
TEST_LOOP(each_deadline_is_met_once_and_a_teleport_takes_cargo_to_another_node, 2)
{
    write_rules("seaway.on_deadline('due', function(id, holder)\n"
                "  if holder == 'body' then\n"
                "    seaway.set(id, 'met', (seaway.get(id, 'met') or 0) + 1)\n"
                "  else\n"
                "    seaway.set_world('met', (seaway.get_world('met') or 0) + 1)\n"
                "    seaway.place('boat', {at = {300, 0.4, 0}, teleport = true})\n"
                "  end\n"
                "end)\n");
    voyage trip;
    begin_quietly(&trip,
                  (fleet_def){.world = RULES
                              "values: {due: 150}\n" VOYAGE_MODELS
                              "- {name: boat, model: boat, at: [-300, 0.4, 0]}\n"
                              "- {name: cargo, model: crate, at: [-300, 1.6, 0]}\n"
                              "- {name: c, model: crate, at: [-95, 30, 100], gravity_scale: 0,"
                              " velocity: [30, 0, 0], values: {due: 180},"
                              " grid: {count: [16, 1, 1], step: 1.5}}\n",
                              .broker_latency_ms = _i ? 15 : 0.1});
    WITHIN(&trip, 6, sw_sim_tick(trip.east->sim) > 260);
    for (int i = 1; i <= 16; i++) {
        char name[8];
        snprintf(name, sizeof name, "c-%d", i);
        ck_assert_double_eq(value_of(trip.east, SW_HOLDER_BODY, id_of(trip.east->sim, name), "met"),
                            1);
    }
    ck_assert_double_eq(value_of(trip.east, SW_HOLDER_WORLD, 0, "met"), 1);
    ASSERT_NEAR(position_of(trip.east->sim, "cargo").x, 300.0, 3.0);
    fleet_destroy(trip.fleet);
}
