/* What a player may see, by every route. Its clients ask for more than that. */
#include <stdio.h>

#include "client/client.h"
#include "server/core/state.h"
#include "tests/net/harbor.h"
#include "tests/net/raw.h"
#include "tests/net/wire.h"

enum { PLAYER = 42 };

#define WORLD                                                                                      \
    "water: [{name: ocean, kind: ocean}]\n"                                                        \
    "models:\n"                                                                                    \
    "  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}\n"                                        \
    "  ship: {shapes: [{box: [12, 1, 6]}], density: 0.4}\n"                                        \
    "  sailor: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}}\n"         \
    "bodies:\n"                                                                                    \
    "  - {name: boat, model: crate, at: [5000, 0, 0]}\n"                                           \
    "  - {name: near, model: crate, at: [5990, 0, 0]}\n"                                           \
    "  - {name: far, model: crate, at: [6010, 0, 0]}\n"                                            \
    "  - {name: sub, model: ship, at: [5100, 0.1, 0]}\n"                                           \
    "  - {name: home, model: crate, at: [0, 0, 900]}\n"                                            \
    "  - {name: raft, model: crate, at: [-9000, 0, 3000]}\n"                                       \
    "  - {name: gull, model: crate, at: [-9000, 0, 3500]}\n"

static test_rig *rig;

static sw_body_id id_of(const char *name)
{
    const sw_body_id id = sw_sim_find_body(rig->sim, name);
    REQUIRE(id != 0, "no body is named %s", name);
    return id;
}

static void grant(const char *name, uint32_t rights)
{
    ASSERT_OK(sw_server_grant(rig->server, PLAYER, id_of(name), rights, &error));
}

static void hide(const char *name, bool hidden)
{
    ASSERT_OK(sw_server_hide(rig->server, PLAYER, id_of(name), hidden, &error));
}

/* The player has the boat. */
static void start(const char *more)
{
    rig = rig_create(test_world(WORLD "%s\n", more),
                     (rig_def){.seed = 3, .sealed = true, .network = NETWORK_POOR});
    ASSERT_OK(sw_server_load_rules(rig->server, NULL, &error));
    grant("boat", SW_GRANT_STEER);
}

static sw_client *join_with(sw_role allowed, sw_client_def def)
{
    sw_token_def claims = sw_token_def_default();
    claims.role = allowed;
    claims.player = allowed == SW_ROLE_PLAYER ? PLAYER : 0;
    claims.reusable = true;
    claims.expires = rig_now().unix_seconds + 600;
    char token[SW_TOKEN_SIZE];
    ASSERT_OK(sw_token_make(rig->key, &claims, token, &error));
    def.token = token;
    sw_client *client = rig_join(rig, &def);
    rig_run(rig, 1.5);
    return client;
}

/* It asks for the whole world. */
static sw_client *join(sw_role allowed, sw_role asked)
{
    sw_client_def def = harbor_def(SW_FOLLOW_BODIES, asked, 0);
    def.radius = 3e6;
    return join_with(allowed, def);
}

static sw_client *join_player(void)
{
    return join(SW_ROLE_PLAYER, SW_ROLE_PLAYER);
}

/* In order of slot. */
static const char *in_view(sw_client *client)
{
    static char names[256];
    names[0] = '\0';
    sw_drawn_body drawn;
    for (size_t cursor = 0; sw_replica_next_body(sw_client_replica(client), &cursor, &drawn);) {
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? " " : "", drawn.body.name);
    }
    return names;
}

#define ASSERT_SEES(client, names)                                                                 \
    do {                                                                                           \
        rig_run(rig, 1.2);                                                                         \
        ck_assert_str_eq(in_view(client), names);                                                  \
    } while (0)

static void give(sw_command command)
{
    ASSERT_OK(sw_sim_command(rig->sim, &command, NULL, &error));
    rig_tick(rig);
    size_t count;
    const sw_result *results = sw_sim_results(rig->sim, &count);
    REQUIRE(count > 0 && results[0].error.status == SW_OK, "%s", results[0].error.message);
}

static void place(const char *name, double x, double y, float speed)
{
    sw_command command = sw_command_default(SW_COMMAND_PLACE);
    command.body = id_of(name);
    command.as.place = (sw_place){.position = {x, y, 0},
                                  .velocity = {speed},
                                  .set = SW_PLACE_POSITION | SW_PLACE_VELOCITY,
                                  .teleport = true};
    give(command);
}

static void join_bodies(sw_joint_kind kind, const char *first, const char *second)
{
    sw_command command = sw_command_default(SW_COMMAND_JOIN);
    sw_joint_def *joint = &command.as.joint;
    joint->kind = kind;
    for (int i = 0; i < 2; i++) {
        sw_body body;
        joint->bodies[i] = id_of(i ? second : first);
        ASSERT_OK(sw_sim_body(rig->sim, joint->bodies[i], &body, &error));
        memcpy(i ? joint->to : joint->at, body.state.position, sizeof joint->at);
    }
    give(command);
}

static void board(const char *rider, sw_body_id carrier)
{
    sw_command command = sw_command_default(SW_COMMAND_BOARD);
    command.body = id_of(rider);
    command.as.carrier = carrier;
    give(command);
}

static void remove_body(const char *name)
{
    sw_command command = sw_command_default(SW_COMMAND_REMOVE);
    command.body = id_of(name);
    give(command);
}

/* Also as an observer, and with plain snapshots, which a client of release 1.0 gets. */
TEST_LOOP(a_radius_and_a_viewpoint_choose_only_within_sight, 3)
{
    start("");
    sw_client_def def =
        harbor_def(SW_FOLLOW_BODIES, _i == 1 ? SW_ROLE_OBSERVER : SW_ROLE_PLAYER, 0);
    def.radius = 3e6;
    def.plain = _i == 2;
    sw_client *client = join_with(SW_ROLE_PLAYER, def);
    ASSERT_SEES(client, "boat near sub");
    ASSERT_OK(sw_replica_look_from(sw_client_replica(client), (double[]){6010, 0, 0}, &error));
    ASSERT_SEES(client, "boat near sub");
    def.radius = 50;
    def.role = SW_ROLE_PLAYER;
    client = join_with(SW_ROLE_PLAYER, def);
    ASSERT_OK(sw_replica_look_from(sw_client_replica(client), (double[]){6010, 0, 0}, &error));
    ASSERT_SEES(client, "boat near");
    rig_destroy(rig);
}

TEST(the_tokens_of_observers_and_admins_see_all)
{
    start("");
    const char *all = "boat near far sub home raft gull";
    sw_client *observer = join(SW_ROLE_OBSERVER, SW_ROLE_OBSERVER);
    sw_client *admin = join(SW_ROLE_ADMIN, SW_ROLE_PLAYER);
    ASSERT_SEES(observer, all);
    ASSERT_SEES(admin, all);
    rig_destroy(rig);
}

TEST(without_a_key_the_role_that_a_game_names_decides)
{
    test_wire wire = {.round_trip_ms = 20};
    sw_server_def def = sw_server_def_default();
    def.loaded_world = test_world(WORLD);
    wire_serve(&wire, def);
    sw_client *player = wire_connect(&wire, 0, SW_ROLE_PLAYER, PLAYER, NULL);
    sw_client *observer = wire_connect(&wire, 1, SW_ROLE_OBSERVER, 7, NULL);
    wire_run(&wire, 1);
    ASSERT_OK(sw_replica_look_from(sw_client_replica(player), (double[]){5100, 0, 500}, &error));
    ASSERT_OK(sw_replica_look_from(sw_client_replica(observer), (double[]){5100, 0, 500}, &error));
    wire_run(&wire, 1);
    ck_assert_str_eq(in_view(player), "");
    ck_assert_str_eq(in_view(observer), "boat sub");
    wire_finish(&wire);
}

TEST(a_raw_request_to_change_sight_is_checked)
{
    rig = harbor_rig(NEARBY, false);
    raw_client player = raw_join(rig, SW_ROLE_PLAYER), admin = raw_join(rig, SW_ROLE_ADMIN);
    const sw_pb_Sight sight = {.player = PLAYER, .at_count = 2};
    raw_say(&player, 1, sw_pb_ClientMessage_sight_tag, sw_pb_Sight_fields, &sight);
    raw_say(&admin, 1, sw_pb_ClientMessage_sight_tag, sw_pb_Sight_fields, &sight);
    raw_run(rig, &player, 0.2);
    raw_run(rig, &admin, 0.2);
    ck_assert(player.refusals[SW_FORBIDDEN] == 1 && admin.refusals[SW_INVALID] == 1);
    raw_close(&player);
    raw_close(&admin);
    rig_destroy(rig);
}

TEST(a_player_sees_around_each_body_that_it_steers_or_else_around_the_origin)
{
    start("");
    sw_client *client = join_with(SW_ROLE_PLAYER, harbor_def(SW_FOLLOW_BODIES, SW_ROLE_PLAYER, 0));
    grant("raft", SW_GRANT_SEE);
    ASSERT_SEES(client, "boat near sub raft");
    grant("raft", SW_GRANT_STEER);
    ASSERT_SEES(client, "boat near sub raft gull");
    grant("boat", 0);
    ASSERT_SEES(client, "raft gull");
    remove_body("raft");
    ASSERT_SEES(client, "home");
    rig_destroy(rig);
}

TEST(a_world_states_the_range_and_a_body_at_its_edge_does_not_come_and_go)
{
    start("sight: 200");
    sw_client *client = join_player();
    place("near", 5203, 0, 0);
    ASSERT_SEES(client, "boat sub");
    place("near", 5199, 0, 0);
    ASSERT_SEES(client, "boat near sub");
    place("near", 5203, 0, 0);
    ASSERT_SEES(client, "boat near sub");
    place("near", 5208, 0, 0);
    ASSERT_SEES(client, "boat sub");
    rig_destroy(rig);
}

static sw_reply set_sight(sw_client *by, const double *at, double range)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_set_sight(by, PLAYER, at, range, &ticket, &error));
    return rig_wait(rig, by, ticket);
}

static sw_reply ask_to_hide(sw_client *by, sw_player_id player, sw_body_id body)
{
    uint64_t ticket;
    ASSERT_OK(sw_client_hide(by, player, body, true, &ticket, &error));
    return rig_wait(rig, by, ticket);
}

TEST(only_an_admin_moves_or_widens_a_sight)
{
    start("");
    sw_client *client = join_with(SW_ROLE_PLAYER, harbor_def(SW_FOLLOW_BODIES, SW_ROLE_PLAYER, 0));
    sw_client *admin = join(SW_ROLE_ADMIN, SW_ROLE_ADMIN);
    assert_refused(set_sight(client, NULL, 1e6), SW_FORBIDDEN, "only an admin");
    assert_refused(ask_to_hide(client, 7, id_of("boat")), SW_FORBIDDEN, "only an admin");
    assert_done(set_sight(admin, NULL, 1500));
    ASSERT_SEES(client, "boat near far sub");
    assert_done(set_sight(admin, (double[]){-9000, 0, 3400}, 200));
    ASSERT_SEES(client, "boat sub gull");
    assert_done(set_sight(admin, NULL, 0));
    assert_done(ask_to_hide(admin, PLAYER, id_of("sub")));
    ASSERT_SEES(client, "boat near");

    assert_refused(set_sight(admin, NULL, NAN), SW_INVALID, "range: ");
    assert_refused(set_sight(admin, NULL, -1), SW_INVALID, "range: ");
    assert_refused(set_sight(admin, (double[]){NAN, 0, 0}, 0), SW_INVALID, "at: ");
    assert_refused(ask_to_hide(admin, 0, id_of("sub")), SW_INVALID, "a player's ID");
    assert_refused(ask_to_hide(admin, PLAYER, 5), SW_NOT_FOUND, "no body has the ID 5");
    admin->requests.minor = 0;
    assert_refused(set_sight(admin, NULL, 0), SW_VERSION, "sight: the server is too old");
    rig_destroy(rig);
}

static size_t joints_in_view(sw_client *client)
{
    size_t count = 0, cursor = 0;
    for (sw_drawn_joint joint; sw_replica_next_joint(sw_client_replica(client), &cursor, &joint);) {
        count++;
    }
    return count;
}

TEST_LOOP(a_hidden_ship_takes_its_riders_cargo_and_fittings_but_not_its_tow, 2)
{
    start("  - {name: rider, model: crate, at: [5103, 1.1, 0]}\n"
          "  - {name: cargo, model: crate, at: [5097, 1.1, 0]}\n"
          "  - {name: turret, model: crate, at: [5100, 2, 0]}\n"
          "  - {name: tow, model: crate, at: [5120, 0, 0]}\n");
    board("rider", id_of("sub"));
    join_bodies(SW_JOINT_FIXED, "turret", "sub");
    join_bodies(SW_JOINT_ROPE, "sub", "tow");
    sw_client_def def = harbor_def(SW_FOLLOW_BODIES, SW_ROLE_PLAYER, 0);
    def.plain = _i;
    sw_client *client = join_with(SW_ROLE_PLAYER, def);
    ASSERT_SEES(client, "boat near sub rider cargo turret tow");
    ck_assert_uint_eq(joints_in_view(client), 2);
    hide("sub", true);
    hide("boat", true); /* its own */
    rig_run(rig, 0.6);
    ck_assert_uint_eq(sw_replica_find_body(sw_client_replica(client), "sub"), 0);
    ASSERT_SEES(client, "boat near tow");
    ck_assert_uint_eq(joints_in_view(client), 0);

    grant("rider", SW_GRANT_SEE);
    ASSERT_SEES(client, "boat near tow");
    grant("rider", SW_GRANT_STEER);
    ASSERT_SEES(client, "boat near far sub rider cargo turret tow");
    grant("rider", 0);
    hide("sub", false);
    hide("turret", true);
    hide("rider", true);
    ASSERT_SEES(client, "boat near sub cargo tow");
    sw_replica_stats stats;
    sw_replica_statistics(sw_client_replica(client), &stats);
    ck_assert_uint_eq(stats.mismatches, 0);
    rig_destroy(rig);
}

TEST(a_person_who_jumps_on_a_hidden_deck_stays_hidden)
{
    start("  - {name: hand, model: sailor, at: [5100, 1.55, 0]}\n");
    hide("sub", true);
    rig_run(rig, 1.0);
    sw_client *client = join_player();
    sw_command jump = sw_command_default(SW_COMMAND_CONTROLS);
    jump.body = id_of("hand");
    jump.as.controls.axes[SW_AXIS_MOVE_Y] = 127;
    give(jump);
    double top = 0;
    for (int tick = 0; tick < 120; tick++) {
        sw_body hand;
        rig_tick(rig);
        ASSERT_OK(sw_sim_body(rig->sim, jump.body, &hand, &error));
        top = fmax(top, hand.state.position[1]);
        REQUIRE(strcmp(in_view(client), "boat near") == 0, "it sees %s", in_view(client));
    }
    ck_assert(top > 1.8);
    grant("hand", SW_GRANT_STEER);
    ASSERT_SEES(client, "boat near far sub hand");
    rig_destroy(rig);
}

/* As the inspector asks: with no connection, straight after the hiding and a while later. */
TEST_LOOP(a_hidden_ships_crew_and_cargo_are_hidden_from_a_player_who_is_not_connected, 2)
{
    start("  - {name: hand, model: sailor, at: [5100, 1.55, 0]}\n"
          "  - {name: cargo, model: crate, at: [5097, 1.1, 0]}\n");
    rig_run(rig, 2.0);
    hide("sub", true);
    rig_run(rig, _i);
    const sw_sight *sight = sw_sights_of_player(&rig->server->sights, PLAYER);
    ck_assert(sw_sight_has(sight, id_of("near")));
    ck_assert(!sw_sight_has(sight, id_of("hand")));
    ck_assert(!sw_sight_has(sight, id_of("cargo")));
    rig_destroy(rig);
}

/* How many of its answers are of the body, at `x`. A refusal's text goes in `refusal`. */
static size_t count_found(sw_client *client, sw_query_kind kind, uint64_t ago, sw_body_id id,
                          const char *name, double x, sw_error *refusal)
{
    sw_query query = sw_query_default(kind);
    const double ray[] = {x, 20, 0, x, -20, 0}, point[] = {x, 0.2, 0}, number = (double)id;
    query.ago = ago;
    query.count = 1;
    query.numbers = kind == SW_QUERY_POSES ? &number : kind == SW_QUERY_POINT_TESTS ? point : ray;
    query.radius = kind == SW_QUERY_SWEEPS || kind == SW_QUERY_OVERLAPS ? 2.0F : 0.0F;
    query.at[0] = x;
    query.body = (kind == SW_QUERY_BODY || kind == SW_QUERY_JOINTS) && !name[0] ? id : 0;
    snprintf(query.name, sizeof query.name, "%s", name);
    const sw_reply reply = rig_query(rig, client, &query);
    *refusal = reply.error;
    size_t found = 0;
    for (size_t i = 0; i < reply.count; i++) {
        found += id == (kind == SW_QUERY_BODY     ? ((const sw_inspection *)reply.answers)[i].id
                        : kind == SW_QUERY_POSES  ? ((const sw_body_pose *)reply.answers)[i].id
                        : kind == SW_QUERY_JOINTS ? ((const sw_joint *)reply.answers)[i].bodies[0]
                                                  : ((const sw_hit *)reply.answers)[i].body);
    }
    return found;
}

/* With the tick taken out. */
static bool same_refusal(const sw_error *a, const sw_error *b)
{
    const char *tick = strstr(a->message, "at tick");
    return a->status == b->status &&
           (a->status == SW_OK ||
            strncmp(a->message, b->message, tick ? (size_t)(tick - a->message) : SIZE_MAX) == 0);
}

/* For a body that is too far, then one that is hidden; as a player, then as an observer. */
TEST_LOOP(every_question_is_answered_as_if_an_unseen_body_did_not_exist, 4)
{
    static const struct {
        sw_query_kind kind;
        uint64_t ago;
        bool by_name;
    } questions[] = {
        {SW_QUERY_BODY, 0, false},        {SW_QUERY_BODY, 0, true},     {SW_QUERY_BODY, 3, false},
        {SW_QUERY_BODY, 3, true},         {SW_QUERY_JOINTS, 0, false},  {SW_QUERY_POSES, 3, false},
        {SW_QUERY_RAYS, 0, false},        {SW_QUERY_RAYS, 3, false},    {SW_QUERY_SWEEPS, 3, false},
        {SW_QUERY_POINT_TESTS, 3, false}, {SW_QUERY_OVERLAPS, 3, false}};
    start("");
    const char *name = _i % 2 ? "sub" : "far";
    const double x = _i % 2 ? 5100 : 6010;
    const sw_body_id id = id_of(name);
    join_bodies(SW_JOINT_ROPE, name, "near");
    hide("sub", true);
    sw_client *client = join(SW_ROLE_PLAYER, _i / 2 ? SW_ROLE_OBSERVER : SW_ROLE_PLAYER);
    sw_client *observer = join(SW_ROLE_OBSERVER, SW_ROLE_OBSERVER);
    sw_error unseen[SW_COUNT(questions)], other;
    for (size_t i = 0; i < SW_COUNT(questions); i++) {
        const sw_query_kind kind = questions[i].kind;
        const char *by = questions[i].by_name ? name : "";
        REQUIRE(count_found(observer, kind, questions[i].ago, id, by, x, &other) == 1,
                "question %zu of the observer: %s", i, other.message);
        REQUIRE(!count_found(client, kind, questions[i].ago, id, by, x, &unseen[i]),
                "question %zu found it", i);
    }
    sw_query query = sw_query_default(SW_QUERY_JOINTS);
    ck_assert_uint_eq(rig_query(rig, client, &query).count, 0);
    query = sw_query_default(SW_QUERY_BODY);
    query.body = id_of("near");
    const sw_reply reply = rig_query(rig, client, &query);
    assert_done(reply);
    ck_assert_uint_eq(((const sw_inspection *)reply.answers)->authority.joint_count, 0);
    ck_assert_uint_eq(((const sw_inspection *)reply.answers)->authority.island, 0);
    remove_body(name);
    rig_run(rig, 0.5);
    for (size_t i = 0; i < SW_COUNT(questions); i++) {
        count_found(observer, questions[i].kind, questions[i].ago, id,
                    questions[i].by_name ? name : "", x, &other);
        REQUIRE(same_refusal(&unseen[i], &other), "question %zu: \"%s\", not \"%s\"", i,
                unseen[i].message, other.message);
    }
    ck_assert(count_found(client, SW_QUERY_RAYS, 3, id_of("near"), "", 5990, &other));
    rig_destroy(rig);
}

TEST(a_ray_passes_through_a_hidden_body_and_its_name_is_no_rival)
{
    start("");
    sw_command spawn = spawn_crate(5200, 0);
    strcpy(spawn.as.spawn.name, "sub");
    hide("sub", true);
    give(spawn);
    sw_client *client = join_player();
    sw_query query = sw_query_default(SW_QUERY_BODY);
    strcpy(query.name, "sub");
    const sw_reply named = rig_query(rig, client, &query);
    assert_done(named);
    const sw_body_id decoy = ((const sw_inspection *)named.answers)->id;
    query = sw_query_default(SW_QUERY_RAYS);
    query.numbers = (double[]){5050, 0.3, 0, 5300, 0.3, 0};
    query.count = 1;
    const sw_hit *hit = rig_query(rig, client, &query).answers;
    ck_assert_uint_eq(hit->body, decoy);
    ASSERT_NEAR(hit->distance, 149.5, 0.1);
    rig_destroy(rig);
}

TEST(a_hidden_body_that_is_removed_stays_hidden_while_the_past_holds_it)
{
    start("rewind: 30");
    const sw_body_id sub = id_of("sub");
    hide("sub", true);
    sw_client *client = join(SW_ROLE_PLAYER, SW_ROLE_OBSERVER); /* which may rewind any distance */
    sw_client *observer = join(SW_ROLE_OBSERVER, SW_ROLE_OBSERVER);
    remove_body("sub");
    rig_run(rig, 21);
    sw_error refusal;
    ck_assert(count_found(observer, SW_QUERY_POSES, 23 * 60, sub, "", 0, &refusal));
    ck_assert(!count_found(client, SW_QUERY_POSES, 23 * 60, sub, "", 0, &refusal));
    rig_run(rig, 30);
    ck_assert_uint_eq(sw_rights_holder(&rig->server->rights, PLAYER)->hidden.count, 0);
    rig_destroy(rig);
}

typedef struct heard {
    size_t of_body, knocks_on_boat, knocks_on_others;
} heard;

static void listen_for(sw_client *const clients[2], sw_body_id body, heard totals[2])
{
    for (int tick = 0; tick < 180; tick++) {
        rig_tick(rig);
        for (int i = 0; i < 2; i++) {
            size_t count;
            const sw_event *events = sw_replica_events(sw_client_replica(clients[i]), &count);
            SW_EACH (const sw_event, event, events, count) {
                const bool own = event->body == id_of("boat") || event->other == id_of("boat");
                totals[i].of_body += event->body == body || event->other == body;
                totals[i].knocks_on_boat += event->kind == SW_EVENT_CONTACT && own;
                totals[i].knocks_on_others += event->kind == SW_EVENT_CONTACT && !own;
            }
        }
    }
}

TEST(a_player_feels_a_hidden_body_but_hears_nothing_else_of_it)
{
    start("");
    hide("sub", true);
    sw_client *const clients[2] = {join_player(), join(SW_ROLE_OBSERVER, SW_ROLE_OBSERVER)};
    heard totals[2] = {0};
    place("sub", 5982, 0.1, 5);
    listen_for(clients, id_of("sub"), totals);
    place("sub", 4992, 0.1, 5);
    listen_for(clients, id_of("sub"), totals);
    place("sub", 5300, 5, 0);
    listen_for(clients, id_of("sub"), totals);
    ck_assert(totals[1].of_body > 0 && totals[1].knocks_on_boat > 0 &&
              totals[1].knocks_on_others > 0);
    ck_assert_uint_eq(totals[0].of_body, 0);
    ck_assert_uint_eq(totals[0].knocks_on_others, 0);
    ck_assert_uint_gt(totals[0].knocks_on_boat, 0);
    rig_destroy(rig);
}

TEST(the_splash_of_a_body_that_has_jumped_out_of_sight_is_not_told)
{
    start("");
    sw_client *const clients[2] = {join_player(), join(SW_ROLE_OBSERVER, SW_ROLE_OBSERVER)};
    heard totals[2] = {0};
    sw_command command = sw_command_default(SW_COMMAND_PLACE);
    command.body = id_of("near");
    command.as.place = (sw_place){.position = {20000, 0.55, 0},
                                  .velocity = {0, -10},
                                  .set = SW_PLACE_POSITION | SW_PLACE_VELOCITY,
                                  .teleport = true};
    place("near", 5900, 30, 0);
    rig_run(rig, 1.0);
    give(command);
    listen_for(clients, command.body, totals);
    ck_assert_uint_gt(totals[1].of_body, 0);
    ck_assert_uint_eq(totals[0].of_body, 0);
    rig_destroy(rig);
}

static void set_depth(const char *name, double number)
{
    sw_command command = sw_command_default(SW_COMMAND_SET_VALUE);
    command.as.set_value =
        (sw_value){SW_HOLDER_BODY, SW_VALUE_NUMBER, id_of(name), .number = number};
    strcpy(command.as.set_value.name, "depth");
    give(command);
}

static double depth_at(const sw_client *client, const char *name)
{
    sw_value value;
    sw_client_value(client, SW_HOLDER_BODY, id_of(name), "depth", &value);
    return value.number;
}

/* In a view, and for a client that names the body. */
TEST_LOOP(values_go_with_sight, 2)
{
    start("");
    set_depth("sub", 1);
    set_depth("far", 1);
    sw_client *clients[2];
    for (int i = 0; i < 2; i++) {
        clients[i] =
            _i == 0 ? join_player()
                    : join_with(SW_ROLE_PLAYER, harbor_def(SW_FOLLOW_NOTHING, SW_ROLE_OBSERVER, 0));
        if (_i == 1) {
            ASSERT_OK(sw_client_follow_holder(clients[i], SW_HOLDER_BODY, id_of(i ? "far" : "sub"),
                                              &error));
        }
    }
    rig_run(rig, 1.5);
    ck_assert(depth_at(clients[0], "sub") == 1 && depth_at(clients[1], "far") == 0);
    hide("sub", true);
    set_depth("sub", 2);
    for (int tick = 0; tick < 90; tick++) {
        rig_tick(rig);
        REQUIRE(depth_at(clients[0], "sub") != 2, "a change after it was hidden has arrived");
    }
    ck_assert(depth_at(clients[0], "sub") == 0);
    hide("sub", false);
    place("boat", 5500, 0, 0);
    rig_run(rig, 2);
    ck_assert(depth_at(clients[0], "sub") == 2 && depth_at(clients[1], "far") == 1);
    rig_destroy(rig);
}

TEST(rules_set_a_sight_and_hide_a_body_from_its_first_tick)
{
    static const char script[] =
        "seaway.after(5, function()\n"
        "  seaway.hide(42, seaway.spawn{model = 'crate', name = 'mine', at = {5010, 0, 0}})\n"
        "  seaway.sight(42, {at = {0, 0, 800}, range = 150})\n"
        "end)\n"
        "seaway.after(8, function() seaway.reveal(42, 'mine') seaway.sight(42) end)\n";
    test_scratch_file("game.lua", script, strlen(script));
    start("rules: game.lua");
    sw_client *client = join_player();
    while (sw_sim_tick(rig->sim) < 7 * 60) {
        rig_tick(rig);
        REQUIRE(!strstr(in_view(client), "mine"), "the mine was seen");
    }
    ck_assert_str_eq(in_view(client), "boat sub home");
    rig_run(rig, 1.0);
    ASSERT_SEES(client, "boat near sub mine");
    rig_destroy(rig);
}
