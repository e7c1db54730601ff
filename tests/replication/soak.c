/* Seeded sessions in which clients come, go, freeze and are cut off, on a network that loses,
 * repeats and reorders, while the world is disturbed in every way. They steer a tug with its tow, a
 * leaking lighter with its cargo, and a person. scripts/soak-clients runs many.
 */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/geometry/frame.h"
#include "kernel/random.h"
#include "net/snapshot/limits.h"
#include "sim/access.h"
#include "tests/replication/agreement.h"
#include "tests/support/ferry.h"
#include "tests/support/test.h"

enum { SEATS = 4, WILD_TICKS = 720, QUIET_TICKS = 480, MOST_HEALING_TICKS = 2400 };
#define RADIUS 70.0

static const char scene[] =
    "  " SAILOR "\n"
    "  quay: {shapes: [{box: [8, 6, 20]}], ladders: [{bottom: [4, -1, 0], top: [4, 3, 0],"
    " side: [1, 0, 0]}]}\n"
    "  bale: {shapes: [{box: [0.8, 0.5, 0.8]}], mass: 60}\n"
    "  lighter:\n"
    "    shapes: [{box: [12, 2, 6]}]\n"
    "    mass: 30000\n"
    "    propellers: [{at: [-5.9, -1, 0], thrust: 30000, steer: 30}]\n"
    "    interiors:\n"
    "    - {min: [-2, -1, -2], max: [2, 1, 2], holes: [{at: [0, -1, 0], area: 0.05}],"
    " pumps: [{rate: 0.5}]}\n"
    "    - {min: [2.2, -1, -2], max: [5.8, 1, 2]}\n"
    "bodies:\n"
    "  - {name: quay, model: quay, at: [-32, -1.8, -5], motion: static}\n"
    "  - {name: docker, model: sailor, at: [-32, 2.1, -5]}\n"
    "  - {name: lighter, model: lighter, at: [-5, 0.6, -5]}\n"
    "  - {name: walker, model: sailor, at: [-5, 2.6, -5]}\n"
    "  - {name: hand, model: sailor, at: [-8, 2.6, -4]}\n"
    "  - {model: bale, at: [-3, 1.9, -6], grid: {count: [2, 1, 2], step: 1.2}}\n"
    "  - {name: tow, model: raft, at: [-12, 0.2, -20]}\n"
    "  - {model: bale, at: [-12, 0.8, -20]}\n"
    "  - {name: boat, model: boat, at: [0, 0.3, -20]}\n"
    "  - {name: raft, model: raft, at: [15, 0.2, 10]}\n"
    "  - {name: rider, model: person, at: [15, 1.4, 10], carrier: raft}\n"
    "  - {name: moored, model: buoy, at: [-15, 0, 10]}\n"
    "  - {name: pile, model: crate, at: [0, 0, 30], grid: {count: [2, 2, 1], step: 1.05}}\n"
    "  - {model: buoy, at: [-90, 0, -50], grid: {count: [4, 1, 3], step: [60, 0, 50]}}\n"
    "joints:\n"
    "  - {kind: rope, between: [moored], at: [-15, -5, 10], length: 5.5}\n"
    "  - {kind: rope, between: [boat, tow], at: [-2.5, 0.3, -20], to: [-9.5, 0.3, -20],"
    " stiffness: 2e4}\n";

/* What each seat steers, and so sees at any distance. The last only looks on. */
static const char *const steered_names[SEATS - 1] = {"boat", "walker", "lighter"};

typedef struct seat {
    sw_client *client;
    sw_client_def def;
    double viewpoint[3];
    int trouble_ticks; /* until it thaws and is mended */
} seat;

typedef struct session {
    int seed;
    sw_random random;
    witness *w;
    seat seats[SEATS];
    sw_body_id steered[SEATS]; /* or 0 */
    agreement lately;
    int weather_changes;
} session;

static bool chance(session *s, double per_second)
{
    return sw_random_between(&s->random, 0.0, 60.0) < per_second;
}

static double around(session *s, double reach)
{
    return sw_random_between(&s->random, -reach, reach);
}

static sw_body_id any_body(session *s)
{
    const sw_body_table table = sw_sim_table(s->w->rig->sim);
    for (uint32_t slot = sw_random_below(&s->random, table.slot_count);; slot++) {
        if (table.slots[slot % table.slot_count].id != 0) {
            return table.slots[slot % table.slot_count].id;
        }
    }
}

/* Gives the deck, or 0 if it is no more. */
static sw_body_id put_over(session *s, sw_body_id body, const char *name, double height)
{
    sw_body deck;
    const sw_sim *sim = s->w->rig->sim;
    if (sw_sim_body(sim, sw_sim_find_body(sim, name), &deck, NULL) != SW_OK) {
        return 0;
    }
    const double *at = deck.state.position;
    witness_teleport(s->w, body, at[0] + around(s, 1), at[1] + height, at[2] + around(s, 1));
    return deck.id;
}

/* Some of these are refused, such as a push on a rider, which is part of the exercise. */
static void disturb_world(session *s)
{
    sw_command command = sw_command_default(SW_COMMAND_REMOVE);
    command.body = any_body(s);
    switch (sw_random_below(&s->random, 9)) {
    case 0:
        witness_spawn(s->w, "crate", "spawned", around(s, 90), 3.0, around(s, 90));
        return;
    case 1:
        command.kind = SW_COMMAND_BOARD; /* to leave any deck first */
        witness_command(s->w, &command);
        witness_teleport(s->w, command.body, around(s, 90), 1.0, around(s, 90));
        return;
    case 2:
        break;
    case 3:
        command.kind = SW_COMMAND_BOARD;
        command.as.carrier =
            sw_random_below(&s->random, 3) ? put_over(s, command.body, "raft", 1.0) : 0;
        break;
    case 4:
        command.kind = SW_COMMAND_MOTION;
        command.as.motion = sw_random_below(&s->random, 2) ? SW_MOTION_DYNAMIC : SW_MOTION_STATIC;
        break;
    case 5:
        command.kind = SW_COMMAND_MODEL;
        strcpy(command.as.name, "buoy");
        break;
    case 6:
        command = sw_command_default(SW_COMMAND_CHANGE_WATER);
        command.as.change = (sw_change){SW_CHANGE_WEATHER, .over = 2, .water = "ocean"};
        snprintf(command.as.change.sea, SW_NAME_SIZE, "%s",
                 s->weather_changes++ % 2 ? "swell" : "chop");
        break;
    default:
        witness_push(s->w, command.body, (float)around(s, 300), 0, (float)around(s, 300));
        return;
    }
    witness_command(s->w, &command);
}

static sw_joint_id any_joint(session *s)
{
    sw_joint joint;
    sw_joint_id chosen = 0;
    uint32_t count = 0;
    for (size_t cursor = 0; sw_sim_next_joint(s->w->rig->sim, &cursor, &joint);) {
        chosen = sw_random_below(&s->random, ++count) == 0 ? joint.id : chosen;
    }
    return chosen;
}

/* A boat sails and pumps; a person walks, runs, jumps and dives. */
static sw_controls any_controls(session *s)
{
    sw_controls controls = {0};
    for (int axis = 0; axis < SW_AXIS_COUNT; axis++) {
        controls.axes[axis] = (int8_t)around(s, axis == SW_AXIS_THROTTLE ? 60 : SW_AXIS_FULL);
    }
    return controls;
}

/* Works the ropes, the holes, the cargo and the people that nobody steers. */
static void work_ship(session *s)
{
    const sw_sim *sim = s->w->rig->sim;
    const uint32_t job = sw_random_below(&s->random, 10);
    sw_command command;
    if (job < 2) {
        command = sw_command_default(SW_COMMAND_WINCH);
        command.as.winch.joint = any_joint(s);
        command.as.winch.length = (float)(8.0 + around(s, 6));
        command.as.winch.speed = (float)(1.0 + around(s, 0.9));
        command.as.winch.force = 5000.0F;
    } else if (job == 2) {
        command = sw_command_default(SW_COMMAND_JOIN);
        command.as.joint.kind = SW_JOINT_ROPE;
        command.as.joint.bodies[0] = any_body(s);
        command.as.joint.bodies[1] = any_body(s);
        command.as.joint.local = SW_JOINT_LOCAL_AT | SW_JOINT_LOCAL_TO;
        command.as.joint.breaking_force = 20000.0F;
    } else if (job == 3) {
        command = sw_command_default(SW_COMMAND_UNJOIN);
        command.as.joint_id = any_joint(s);
    } else if (job < 6) {
        command = sw_command_default(SW_COMMAND_HOLE);
        command.body = sw_sim_find_body(sim, "lighter");
        command.as.hole = (sw_hole_def){
            .at = {job == 4 ? 1 : 4, -1, around(s, 1.5)}, .area = 0.03F, .local = true};
    } else if (job == 6) {
        command = sw_command_default(SW_COMMAND_PATCH);
        command.body = sw_sim_find_body(sim, "lighter");
        command.as.patch = (sw_hole_patch){{2.0 + around(s, 2), -1, 0}, 3.0F, .local = true};
    } else if (job == 7) {
        put_over(s, any_body(s), "lighter", 2.5);
        return;
    } else {
        command = sw_command_default(SW_COMMAND_CONTROLS);
        command.body = sw_sim_find_body(sim, job == 8 ? "hand" : "docker");
        command.as.controls = any_controls(s);
    }
    /* What it names may be gone. */
    sw_sim_command(s->w->rig->sim, &command, NULL, NULL);
}

static void look_around(session *s, seat *at)
{
    at->viewpoint[0] = round(around(s, 60));
    at->viewpoint[2] = round(around(s, 60));
    ASSERT_OK(sw_replica_look_from(sw_client_replica(at->client), at->viewpoint, &error));
}

static void take_seat(session *s, seat *at)
{
    *at = (seat){.def = sw_client_def_default()};
    at->def.follow = SW_FOLLOW_BODIES;
    at->def.reconnect = true;
    at->def.timeout_ms = 2500;
    at->def.radius = RADIUS;
    at->def.plain = sw_random_below(&s->random, 4) == 0;
    at->def.max_predicted = sw_random_below(&s->random, 4) == 0 ? 5 : 0;
    at->def.budget = sw_random_below(&s->random, 3) == 0 ? 32000 : 0;
    at->client = rig_add(s->w->rig, &at->def);
    look_around(s, at);
}

static sw_connection connection_of(const seat *at)
{
    sw_connection connection;
    sw_client_connection(at->client, &connection);
    return connection;
}

static void set_trouble(session *s, seat *at, bool cut, bool frozen)
{
    network_cut(sw_client_socket(at->client), cut);
    for (size_t i = 0; i < s->w->rig->client_count; i++) {
        if (s->w->rig->clients[i] == at->client) {
            s->w->rig->frozen[i] = frozen;
        }
    }
}

/* Only a client that has joined once tries again by itself, so only those are troubled. */
static void trouble_seat(session *s, seat *at)
{
    if (at->trouble_ticks > 0) {
        if (--at->trouble_ticks == 0) {
            set_trouble(s, at, false, false);
        }
    } else if (chance(s, 0.08)) {
        rig_remove(s->w->rig, at->client);
        take_seat(s, at);
    } else if (connection_of(at).joins > 0 && chance(s, 0.25)) {
        const bool cut = sw_random_below(&s->random, 3) > 0;
        set_trouble(s, at, cut, !cut);
        at->trouble_ticks = 1 + (int)sw_random_below(&s->random, 240);
    } else if (chance(s, 0.4)) {
        look_around(s, at);
    }
}

static void tick_and_audit(session *s)
{
    witness_tick(s->w);
    for (int i = 0; i < SEATS; i++) {
        seat *at = &s->seats[i];
        if (connection_of(at).state == SW_CLIENT_CLOSED && connection_of(at).joins == 0) {
            rig_remove(s->w->rig, at->client);
            take_seat(s, at);
        }
        if ((sw_sim_tick(s->w->rig->sim) + (uint64_t)i) % 5 == 0) {
            REQUIRE(witness_check(s->w, at->client).false_claims == 0,
                    "seed %d, client %d: a state was wrongly called exact", s->seed, i);
        }
    }
}

static sw_body_id leader_of(const session *s, sw_body_id id)
{
    sw_body body;
    const bool carried =
        sw_sim_body(s->w->rig->sim, id, &body, NULL) == SW_OK && body.state.carrier != 0;
    return carried ? body.state.carrier : id;
}

static int group_size(const session *s, sw_body_id member)
{
    int size = 0;
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(s->w->rig->sim, &cursor, &body);) {
        size += leader_of(s, body.id) == leader_of(s, member);
    }
    return size;
}

/* A rider is drawn in its carrier's frame, which between two ticks is not on the straight line from
 * one of its poses to the next. So it is judged there, and its carrier in the world. */
static double drawn_error(const session *s, const sw_replica *replica, const sw_drawn_body *drawn)
{
    const sw_body *truth = witness_body(s->w, drawn->body.id, drawn->tick);
    sw_drawn_body deck;
    if (!truth || !sw_replica_body(replica, truth->state.carrier, &deck)) {
        return witness_drawn_error(s->w, replica, drawn);
    }
    const sw_frame frame = {sw_v3_load(deck.position), sw_quat_loadf(deck.rotation)};
    return sw_v3_distance(sw_frame_to_local(frame, sw_v3_load(drawn->position)),
                          sw_v3_loadf(truth->state.deck_position));
}

static void require_body_agrees(const session *s, const seat *at, const sw_body *body)
{
    const sw_replica *replica = sw_client_replica(at->client);
    const sw_sim *sim = s->w->rig->sim;
    const sw_body_table table = sw_sim_table(sim);
    const sw_body_state *leader = &table.states[SW_SLOT_OF(leader_of(s, body->id))];
    const double distance =
        hypot(leader->position[0] - at->viewpoint[0], leader->position[2] - at->viewpoint[2]);
    sw_drawn_body drawn;
    if (!sw_replica_body(replica, body->id, &drawn)) {
        REQUIRE(distance > RADIUS - 3.0, "seed %d: a body %g m away is missing", s->seed, distance);
        return;
    }
    const bool granted = leader_of(s, body->id) == leader_of(s, s->steered[at - s->seats]);
    const double near_side =
        distance - table.slots[SW_SLOT_OF(leader_of(s, body->id))].model->radius;
    REQUIRE(granted || near_side < 1.1 * RADIUS + 4.0, "seed %d: a body %g m away stayed", s->seed,
            distance);
    REQUIRE(strcmp(drawn.body.name, body->name) == 0 &&
                drawn.body.state.model == body->state.model &&
                drawn.body.state.motion == body->state.motion,
            "seed %d: a body is described wrongly", s->seed);
    const double error = drawn_error(s, replica, &drawn);
    REQUIRE(error < 0.25, "seed %d: \"%s\" is drawn %g m off by client %d", s->seed, body->name,
            error, (int)(at - s->seats));
    sw_error why;
    REQUIRE(agreement_check_floodwater(&s->lately, sim, replica, body->id, &why) == SW_OK,
            "seed %d: %s", s->seed, why.message);
    const bool calm = table.slots[SW_SLOT_OF(body->id)].disturbed_tick + 180 < drawn.tick;
    if (calm && !at->def.plain && at->def.max_predicted == 0 &&
        group_size(s, body->id) <= SW_MAX_RIDER_GROUP) {
        REQUIRE(
            witness_same_bits(&drawn.body.state, &witness_body(s->w, body->id, drawn.tick)->state),
            "seed %d: \"%s\" is calm, and lacks the server's bits", s->seed, body->name);
    }
}

static void require_agreement(const session *s, const seat *at)
{
    const sw_sim *sim = s->w->rig->sim;
    const sw_replica *replica = sw_client_replica(at->client);
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        require_body_agrees(s, at, &body);
    }
    sw_drawn_body drawn;
    for (size_t cursor = 0; sw_replica_next_body(replica, &cursor, &drawn);) {
        REQUIRE(sw_sim_body(sim, drawn.body.id, &body, NULL) == SW_OK, "seed %d: a ghost", s->seed);
    }
    sw_error why;
    REQUIRE(agreement_check_joints(&s->lately, sim, replica, &why) == SW_OK, "seed %d: %s", s->seed,
            why.message);
    sw_replica_stats stats;
    sw_replica_statistics(replica, &stats);
    REQUIRE(stats.mismatches == 0, "seed %d: a prediction failed its checksum", s->seed);
}

/* Every client must be back and ready in bounded time, and then stay so. */
static void heal(session *s)
{
    network_set_conditions(NETWORK_POOR);
    for (int i = 0; i < SEATS; i++) {
        set_trouble(s, &s->seats[i], false, false);
    }
    for (int tick = 0, quiet = 0; quiet < QUIET_TICKS; tick++, quiet++) {
        tick_and_audit(s);
        for (int i = 0; i < SEATS; i++) {
            const bool back = connection_of(&s->seats[i]).state == SW_CLIENT_JOINED &&
                              sw_replica_ready(sw_client_replica(s->seats[i].client));
            REQUIRE(back || tick < MOST_HEALING_TICKS,
                    "seed %d: client %d is stuck in state %d after %s", s->seed, i,
                    connection_of(&s->seats[i]).state,
                    sw_status_name(connection_of(&s->seats[i]).last_loss));
            quiet = back || quiet < QUIET_TICKS / 2 ? quiet : QUIET_TICKS / 2;
        }
        if (quiet < QUIET_TICKS - AGREEMENT_TICKS) {
            memset(&s->lately, 0, sizeof s->lately);
        } else {
            agreement_note(&s->lately, s->w->rig->sim);
        }
    }
}

static void steer(const session *s, int i, const sw_controls *controls)
{
    sw_replica *replica = sw_client_replica(s->seats[i].client);
    if (s->steered[i] != 0) {
        ASSERT_OK(sw_replica_steer(replica, s->steered[i], controls, &error));
    }
}

static int setting(const char *name, int fallback)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : fallback;
}

/* In seed 67, a raft with five riders must get through to a client that steers on a low budget. */
TEST_LOOP(every_client_ends_up_agreeing_with_the_server, setting("SEAWAY_SOAK_SESSIONS", 4))
{
    session s = {.seed = setting("SEAWAY_SOAK_FIRST", 64) + _i};
    s.random.state = (uint64_t)s.seed;
    network_conditions network = NETWORK_POOR;
    network.loss = sw_random_between(&s.random, 0.05, 0.2);
    network.duplication = network.reordering = 0.05;
    s.w = witness_create(scene, (rig_def){(uint64_t)s.seed, network, .sealed = s.seed % 2 == 0});
    for (int i = 0; i < SEATS; i++) {
        s.steered[i] = i < SEATS - 1 ? witness_find(s.w, steered_names[i]) : 0;
        take_seat(&s, &s.seats[i]);
    }
    for (int tick = 0; tick < WILD_TICKS; tick++) {
        for (int i = 0; i < SEATS; i++) {
            trouble_seat(&s, &s.seats[i]);
        }
        if (chance(&s, 3.0)) {
            disturb_world(&s);
        }
        if (chance(&s, 2.0)) {
            work_ship(&s);
        }
        for (int i = 0; i < SEATS; i++) {
            if (chance(&s, 2.0)) {
                const sw_controls controls = any_controls(&s);
                steer(&s, i, &controls);
            }
        }
        tick_and_audit(&s);
    }
    for (int i = 0; i < SEATS; i++) {
        steer(&s, i, NULL);
    }
    heal(&s);
    for (int i = 0; i < SEATS; i++) {
        require_agreement(&s, &s.seats[i]);
    }
    witness_destroy(s.w);
}
