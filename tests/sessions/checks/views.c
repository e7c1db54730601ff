/* A client's replica agrees with the server: always in what it calls exact, and in everything once
 * its link has been sound for a while. */
#include "client/client.h"
#include "tests/replication/agreement.h"
#include "tests/sessions/checks/checks.h"

/* A body that is not predicted goes as 10 keyframes a second, so one that changes its speed by so
 * much between them may be drawn off by that for so long. */
#define DRAWN_ERROR 0.05 /* metres */
#define LAG_SECONDS 0.2

static agreement lately;
static sw_v3 viewpoint;
static bool has_viewpoint;
static uint64_t first_noted_tick;

bool is_of_this_server(const game *g, const sw_client *client)
{
    return client->connection.epoch == g->epoch && client->connection.state == SW_CLIENT_JOINED;
}

void check_frame(const game *g, sw_client *client)
{
    const sw_replica *replica = sw_client_replica(client);
    sw_drawn_body drawn;
    for (size_t cursor = 0; sw_replica_next_body(replica, &cursor, &drawn);) {
        const sw_quat rotation = sw_quat_loadf(drawn.rotation);
        if (!sw_v3_within(sw_v3_load(drawn.position), 2.0 * SW_MAX_DISTANCE) ||
            !(fabs(sw_quat_dot(rotation, rotation) - 1.0) < 0.01)) {
            fail(NOT_FINITE, "%s is drawn at no pose", drawn.body.name);
        }
        note(FEATURE_STEERING, drawn.flags & SW_DRAWN_STEERED);
    }
    sw_replica_stats stats;
    sw_replica_statistics(replica, &stats);
    if (stats.mismatches > 0 || stats.snapshots_malformed > 0) {
        fail(DISAGREED, "a %s",
             stats.mismatches ? "prediction failed its checksum" : "snapshot was malformed");
    }
    if (is_of_this_server(g, client)) {
        const witness_audit audit = witness_check(&g->witness, client);
        result->effort.exact_claims += audit.exact;
        if (audit.false_claims > 0) {
            fail(DISAGREED, "a state was wrongly called exact");
        }
    }
}

sw_v3 choose_viewpoint(const game *g)
{
    sw_body body;
    if (!has_viewpoint && sw_sim_next_body(g->rig.sim, &(size_t){0}, &body)) {
        viewpoint = (sw_v3){round(body.state.position[0]), 0.0, round(body.state.position[2])};
    }
    has_viewpoint = true;
    return viewpoint;
}

void note_views(const game *g, bool is_lately)
{
    if (is_lately) {
        first_noted_tick = first_noted_tick ? first_noted_tick : sw_sim_tick(g->rig.sim);
        agreement_note(&lately, g->rig.sim);
    } else if (first_noted_tick != 0) {
        memset(&lately, 0, sizeof lately);
        first_noted_tick = 0;
    }
}

/* How much its velocity, and its carrier's, has changed around the render time. */
static double speed_change(const game *g, const sw_body *body, uint64_t tick)
{
    const sw_model *model = sw_world_model(sw_sim_world(g->rig.sim), body->state.model);
    double most = 0.0;
    for (uint64_t t = tick - g->tick_rate / 3; t <= sw_sim_tick(g->rig.sim); t++) {
        const sw_body *then = witness_body(&g->witness, body->id, t);
        if (then) {
            const sw_twist change =
                sw_twist_along(sw_twist_of(&then->state), sw_twist_of(&body->state), -1.0);
            most = sw_max(most, sw_twist_top_speed(change, model->radius) +
                                    sw_v3_length(sw_v3_loadf(then->state.spin)) * model->radius);
        }
    }
    return most;
}

static bool is_in_place(const game *g, const sw_replica *replica, const sw_drawn_body *drawn)
{
    sw_body body, carrier;
    if (sw_sim_body(g->rig.sim, drawn->body.id, &body, NULL) != SW_OK) {
        return false;
    }
    const bool carried = sw_sim_body(g->rig.sim, body.state.carrier, &carrier, NULL) == SW_OK;
    const double change = speed_change(g, &body, drawn->tick) +
                          (carried ? speed_change(g, &carrier, drawn->tick) : 0.0);
    const sw_model *model = sw_world_model(sw_sim_world(g->rig.sim), body.state.model);
    const double step = model->walks ? model->def->traits.swimmer->step_height : 0.0;
    return witness_drawn_error(&g->witness, replica, drawn) <=
           DRAWN_ERROR + step + LAG_SECONDS * change;
}

bool corrections_have_faded(const game *g)
{
    bool all = true;
    for (size_t i = 0; i < g->rig.client_count; i++) {
        const sw_replica *replica = g->rig.clients[i] ? sw_client_replica(g->rig.clients[i]) : NULL;
        sw_drawn_body drawn;
        for (size_t cursor = 0; replica && sw_replica_next_body(replica, &cursor, &drawn);) {
            all &= is_in_place(g, replica, &drawn);
        }
        /* A joint goes a moment before a body that is leaving the view. */
        all &= !replica || agreement_check_joints(&lately, g->rig.sim, replica, NULL) == SW_OK;
    }
    return all;
}

static void check_values(const game *g, sw_client *client, sw_holder_kind holder, uint64_t id)
{
    sw_value served, held;
    for (size_t cursor = 0; sw_sim_next_value(g->rig.sim, holder, id, &cursor, &served);) {
        const bool has = sw_client_value(client, holder, served.id, served.name, &held);
        const bool is_admin = client->connection.role == SW_ROLE_ADMIN;
        if (has ? held.number != served.number || strcmp(held.text, served.text) != 0 ||
                      (served.audience == SW_AUDIENCE_SERVER && !is_admin)
                : served.audience == SW_AUDIENCE_ALL || is_admin) {
            fail(DISAGREED, "the value \"%s\" is %s", served.name, has ? "wrong" : "missing");
        }
    }
    for (size_t cursor = 0; sw_client_next_value(client, holder, id, &cursor, &held);) {
        if (!sw_sim_value(g->rig.sim, holder, held.id, held.name, &served)) {
            fail(DISAGREED, "the value \"%s\" is gone, and is still held", held.name);
        }
    }
}

static void check_body(const game *g, sw_client *client, const sw_body *body)
{
    const sw_sim *sim = g->rig.sim;
    const sw_replica *replica = sw_client_replica(client);
    sw_body leader = *body;
    sw_sim_body(sim, body->state.carrier, &leader, NULL);
    sw_drawn_body drawn;
    const double away = sw_v3_distance(sw_v3_load(leader.state.position), viewpoint) +
                        sw_v3_length(sw_v3_loadf(leader.state.velocity));
    const bool well_in_view = away < (client->def.radius > 0.0 ? client->def.radius : 1000.0) - 3.0;
    if (!sw_replica_body(replica, body->id, &drawn)) {
        if (well_in_view) {
            fail(DISAGREED, "%s is %g m away, and is missing", body->name, away);
        }
        return;
    }
    if (strcmp(drawn.body.name, body->name) != 0 || drawn.body.state.model != body->state.model ||
        drawn.body.state.motion != body->state.motion) {
        fail(DISAGREED, "%s is described wrongly", body->name);
    }
    if (!is_in_place(g, replica, &drawn)) {
        fail(DISAGREED, "%s is drawn %g m off, with flags %u", body->name,
             witness_drawn_error(&g->witness, replica, &drawn), drawn.flags);
    }
    MUST(DISAGREED, agreement_check_floodwater(&lately, sim, replica, body->id, &error));
    if (well_in_view) {
        check_values(g, client, SW_HOLDER_BODY, body->id);
    }
    result->effort.bodies_agreed++;
}

void check_view(const game *g, sw_client *client)
{
    const sw_sim *sim = g->rig.sim;
    const sw_replica *replica = sw_client_replica(client);
    const sw_world *served = sw_sim_world(sim), *held = sw_client_world(client);
    const size_t items = sw_world_item_count(served);
    if (sw_world_item_count(held) != items ||
        sw_world_hash(held, items) != sw_world_hash(served, items)) {
        fail(DISAGREED, "its world is not the server's");
    }
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        check_body(g, client, &body);
    }
    sw_drawn_body drawn;
    for (size_t cursor = 0; sw_replica_next_body(replica, &cursor, &drawn);) {
        if (sw_sim_body(sim, drawn.body.id, &body, NULL) != SW_OK) {
            fail(DISAGREED, "%s is gone, and is still drawn", drawn.body.name);
        }
    }
    MUST(DISAGREED, agreement_check_joints(&lately, sim, replica, &error));
    check_values(g, client, SW_HOLDER_WORLD, 0);
    check_values(g, client, SW_HOLDER_PLAYER, SW_EVERY_HOLDER);
}
