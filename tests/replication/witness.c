#include "tests/replication/witness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/body/state.h"
#include "kernel/list.h"
#include "sim/access.h"

const char witness_harbour[] =
    "seaway: 1\n"
    "seas:\n"
    "  swell: {spectrum: jonswap, height: 2, period: 8, direction: 30, seed: 7}\n"
    "  chop: {spectrum: jonswap, height: 2, period: 6, direction: 120, seed: 3}\n"
    "water: [{name: ocean, kind: ocean, sea: swell}]\n"
    "models:\n"
    "  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}\n"
    "  buoy: {shapes: [{sphere: 0.4}], density: 0.3}\n"
    "  raft: {shapes: [{box: [5, 0.6, 5]}], mass: 3000}\n"
    "  person: {shapes: [{box: [0.4, 1.7, 0.4]}], mass: 80}\n"
    "  boat:\n"
    "    shapes: [{box: [5, 1, 2.2]}]\n"
    "    mass: 2000\n"
    "    propellers: [{at: [-2.4, -0.5, 0], thrust: 4000, steer: 30}]\n";

static void require(sw_status status, const sw_error *error)
{
    if (status != SW_OK) {
        fprintf(stderr, "witness: %s\n", error->message);
        abort();
    }
}

static void *present(void *memory)
{
    if (!memory) {
        abort();
    }
    return memory;
}

void witness_remember(witness *w)
{
    const sw_body_table table = sw_sim_table(w->rig->sim);
    const uint64_t tick = sw_sim_tick(w->rig->sim);
    witness_tick_record *record = &w->past[tick % WITNESS_TICKS];
    if (!SW_RESERVE(record->bodies, record->capacity, table.slot_count)) {
        abort();
    }
    record->tick = tick;
    record->count = table.slot_count;
    for (uint32_t slot = 0; slot < table.slot_count; slot++) {
        record->bodies[slot] = (sw_body){.id = table.slots[slot].id,
                                         .state = table.states[slot],
                                         .flotation = table.reports[slot].flotation};
    }
}

sw_world *witness_world(const char *more)
{
    char *text;
    if (asprintf(&text, "%s%s", witness_harbour, more) < 0) {
        abort();
    }
    sw_world *world;
    sw_error error;
    require(sw_world_parse(text, strlen(text), "witness.yaml", &world, &error), &error);
    free(text);
    return world;
}

witness *witness_create(const char *more, rig_def def)
{
    return witness_create_on(witness_world(more), def);
}

witness *witness_create_on(sw_world *world, rig_def def)
{
    witness *w = present(calloc(1, sizeof *w));
    w->rig = rig_create(world, def);
    witness_remember(w);
    return w;
}

void witness_forget(witness *w)
{
    for (size_t i = 0; i < WITNESS_TICKS; i++) {
        free(w->past[i].bodies);
        w->past[i] = (witness_tick_record){0};
    }
}

void witness_destroy(witness *w)
{
    witness_forget(w);
    rig_destroy(w->rig);
    free(w);
}

void witness_tick(witness *w)
{
    rig_tick(w->rig);
    witness_remember(w);
}

void witness_run(witness *w, double seconds)
{
    for (long left = lround(seconds * sw_world_tick_rate(sw_sim_world(w->rig->sim))); left > 0;
         left--) {
        witness_tick(w);
    }
}

sw_client *witness_join(witness *w, const sw_client_def *def)
{
    sw_client_def chosen = def ? *def : sw_client_def_default();
    chosen.follow = SW_FOLLOW_BODIES;
    sw_client *client = rig_add(w->rig, &chosen);
    for (int ticks = 0; !sw_replica_ready(sw_client_replica(client)); ticks++) {
        if (ticks == 3600) {
            require(SW_TIMED_OUT, &(sw_error){.message = "a client's replica never became ready"});
        }
        witness_tick(w);
    }
    return client;
}

void witness_command(witness *w, const sw_command *command)
{
    sw_error error;
    require(sw_sim_command(w->rig->sim, command, NULL, &error), &error);
}

void witness_spawn(witness *w, const char *model, const char *name, double x, double y, double z)
{
    sw_command command = sw_command_default(SW_COMMAND_SPAWN);
    snprintf(command.as.spawn.model, SW_NAME_SIZE, "%s", model);
    snprintf(command.as.spawn.name, SW_NAME_SIZE, "%s", name);
    sw_v3_store((sw_v3){x, y, z}, command.as.spawn.position);
    witness_command(w, &command);
}

void witness_push(witness *w, sw_body_id body, float x, float y, float z)
{
    sw_command command = sw_command_default(SW_COMMAND_IMPULSE);
    command.body = body;
    sw_v3_storef((sw_v3){x, y, z}, command.as.push.linear);
    witness_command(w, &command);
}

void witness_teleport(witness *w, sw_body_id body, double x, double y, double z)
{
    sw_command command = sw_command_default(SW_COMMAND_PLACE);
    command.body = body;
    command.as.place.set = SW_PLACE_POSITION;
    command.as.place.teleport = true;
    sw_v3_store((sw_v3){x, y, z}, command.as.place.position);
    witness_command(w, &command);
}

sw_body_id witness_find(const witness *w, const char *name)
{
    const sw_body_id id = sw_sim_find_body(w->rig->sim, name);
    if (id == 0) {
        fprintf(stderr, "witness: no body is named %s\n", name);
        abort();
    }
    return id;
}

const sw_body *witness_body(const witness *w, sw_body_id id, uint64_t tick)
{
    const witness_tick_record *record = &w->past[tick % WITNESS_TICKS];
    const uint32_t slot = SW_SLOT_OF(id);
    const bool known =
        record->tick == tick && slot < record->count && record->bodies[slot].id == id;
    return known ? &record->bodies[slot] : NULL;
}

/* At a point in the body's frame. */
static double error_at(const witness *w, const sw_replica *replica, const sw_drawn_body *drawn,
                       sw_v3 point)
{
    const sw_time time = sw_replica_render_time(replica);
    const sw_body *before = witness_body(w, drawn->body.id, time.tick);
    const sw_body *after = witness_body(w, drawn->body.id, time.tick + 1);
    if (!before || !after) {
        return NAN;
    }
    const sw_frame pose = {sw_v3_load(drawn->position), sw_quat_loadf(drawn->rotation)};
    return sw_v3_distance(sw_frame_to_world(pose, point),
                          sw_v3_lerp(sw_frame_to_world(sw_frame_of(&before->state), point),
                                     sw_frame_to_world(sw_frame_of(&after->state), point),
                                     time.fraction / 65536.0));
}

double witness_drawn_error(const witness *w, const sw_replica *replica, const sw_drawn_body *drawn)
{
    return error_at(w, replica, drawn, (sw_v3){0});
}

double witness_corner_error(const witness *w, const sw_replica *replica, const sw_drawn_body *drawn)
{
    const sw_model *model = sw_world_model(sw_sim_world(w->rig->sim), drawn->body.state.model);
    const float *const ends[2] = {model->min, model->max};
    double worst = NAN;
    for (int i = 0; i < 8; i++) {
        const sw_v3 corner = {ends[i & 1][0], ends[i >> 1 & 1][1], ends[i >> 2][2]};
        worst = fmax(worst, error_at(w, replica, drawn, corner));
    }
    return worst;
}

bool witness_same_bits(const sw_body_state *a, const sw_body_state *b)
{
    uint8_t bytes[2][SW_STATE_MAX_BYTES];
    const size_t size = sw_state_pack(a, bytes[0]);
    return sw_state_pack(b, bytes[1]) == size && memcmp(bytes[0], bytes[1], size) == 0;
}

witness_audit witness_check(const witness *w, sw_client *client)
{
    const sw_replica *replica = sw_client_replica(client);
    witness_audit audit = {0};
    sw_drawn_body drawn;
    for (size_t cursor = 0; sw_replica_next_body(replica, &cursor, &drawn);) {
        const sw_body *truth = witness_body(w, drawn.body.id, drawn.tick);
        const bool equal = truth && witness_same_bits(&truth->state, &drawn.body.state);
        const bool remembered = w->past[drawn.tick % WITNESS_TICKS].tick == drawn.tick;
        audit.bodies++;
        audit.predicted += (drawn.flags & SW_DRAWN_PREDICTED) != 0;
        audit.equal += (drawn.flags & SW_DRAWN_PREDICTED) && equal;
        audit.exact += (drawn.flags & SW_DRAWN_EXACT) != 0;
        audit.false_claims += (drawn.flags & SW_DRAWN_EXACT) && remembered && !equal;
        if (!(drawn.flags & SW_DRAWN_STEERED)) {
            audit.worst_error = fmax(audit.worst_error, witness_drawn_error(w, replica, &drawn));
        }
    }
    return audit;
}

double witness_ticks(sw_time time)
{
    return (double)time.tick + time.fraction / 65536.0;
}

uint64_t witness_bytes(const sw_client *client)
{
    const network_traffic traffic = network_traffic_of(sw_client_socket(client));
    return traffic.bytes_from + traffic.bytes_to;
}
