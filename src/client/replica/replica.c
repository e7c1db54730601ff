/* The replica's life and its frame. */
#include "client/replica/replica.h"

#include <stdlib.h>

#include "client/replica/floors.h"
#include "kernel/bounds.h"
#include "kernel/error.h"

/* A held replica goes on without confirmation once it is this far behind the snapshots. */
#define MAX_WAIT_SECONDS 2.0

sw_replica *sw_replica_create(void)
{
    sw_replica *replica = calloc(1, sizeof *replica);
    if (replica) {
        replica->hold_tick = SW_NEVER;
    }
    return replica;
}

void sw_replica_destroy(sw_replica *replica)
{
    if (replica) {
        sw_bodies_remove_all(replica);
        free(replica->bodies.at);
        free(replica->people.at);
        free(replica->body_index.at);
        free(replica->corrected.at);
        free(replica->movers.at);
        free(replica->jobs.at);
        free(replica->rides.at);
        free(replica->joints.at);
        sw_event_list_free(&replica->coming);
        sw_event_list_free(&replica->events);
        sw_steering_free(replica);
        sw_surroundings_free(&replica->surroundings);
        free(replica);
    }
}

void sw_replica_fetch_with(sw_replica *replica, struct sw_meshes *meshes)
{
    replica->surroundings.meshes = meshes;
}

void sw_replica_reset(sw_replica *replica, const sw_world *world, bool new_epoch)
{
    sw_bodies_remove_all(replica);
    replica->corrected.count = replica->joints.count = 0;
    replica->coming.count = replica->events.count = 0;
    replica->world = world;
    replica->tick_rate = world ? sw_world_tick_rate(world) : 0;
    replica->session = (sw_replica_session){.next_gone_tick = SW_NEVER};
    sw_steering_reset(replica);
    replica->surroundings.next_look = 0.0;
    sw_clock_forget(&replica->clock);
    if (new_epoch) {
        replica->clock = (sw_clock){0};
        replica->render = replica->last_render = replica->lead = 0.0;
    }
}

void sw_replica_hold(sw_replica *replica, uint64_t tick)
{
    replica->hold_tick = tick;
}

static double next_render_time(const sw_replica *replica)
{
    double render = replica->clock.render;
    if (replica->hold_tick != SW_NEVER) {
        const sw_replica_session *session = &replica->session;
        const double known = sw_min((double)session->confirmed_tick,
                                    (double)sw_water_settled_tick(sw_world_water(replica->world)));
        const double overdue = (double)session->newest_tick - MAX_WAIT_SECONDS * replica->tick_rate;
        render = sw_min(sw_min(render, (double)replica->hold_tick), sw_max(known, overdue));
    }
    return sw_max(render, replica->render);
}

/* What has been learnt is first applied at the time that was last drawn. The difference that it
 * makes there is the correction, which then fades as time moves on. */
static void reconcile(sw_replica *replica)
{
    sw_predict_follow_world(replica);
    if (replica->corrected.count > 0) {
        sw_predict_to_render_time(replica);
    }
    sw_steering_predict(replica, 0.0);
    sw_corrections_end(replica);
}

static void advance(sw_replica *replica, double now)
{
    const double last_lead = replica->lead;
    sw_stairs_begin(replica);
    sw_clock_advance(&replica->clock, replica->tick_rate, now);
    if (sw_session_has_begun(&replica->session) && now >= replica->session.input_due) {
        sw_steering_stamp(replica, replica->clock.lead);
    }
    replica->last_render = replica->render;
    replica->render = next_render_time(replica);
    replica->lead = replica->clock.lead;
    sw_bodies_remove_gone(replica);
    sw_predict_to_render_time(replica);
    sw_decks_carry(replica);
    sw_steering_predict(replica, replica->lead - last_lead);
    sw_corrections_end(replica);
    sw_stairs_end(replica, last_lead);
    sw_steering_keep_clear(replica);
    sw_keep_people_on_floors(replica);
    sw_release_events(replica);
    sw_surroundings_look_ahead(replica);
}

sw_status sw_replica_update(sw_replica *replica, uint64_t now_ns, sw_error *error)
{
    if (!replica->world) {
        return SW_OK;
    }
    sw_report_waiting_mismatches(replica);
    reconcile(replica);
    advance(replica, (double)now_ns * 1e-9);
    const bool out_of_memory = replica->session.out_of_memory;
    replica->session.out_of_memory = false;
    return out_of_memory ? sw_fail_memory(error) : SW_OK;
}

bool sw_replica_ready(const sw_replica *replica)
{
    return replica->session.told_ready && (double)replica->session.ready_tick <= replica->render;
}

sw_time sw_replica_server_time(const sw_replica *replica)
{
    return sw_time_from_ticks(replica->clock.server);
}

sw_time sw_replica_render_time(const sw_replica *replica)
{
    return sw_time_from_ticks(replica->render);
}

sw_status sw_replica_look_from(sw_replica *replica, const double position[3], sw_error *error)
{
    if (!(fabs(position[0]) <= SW_MAX_DISTANCE && fabs(position[2]) <= SW_MAX_DISTANCE)) {
        return sw_fail(error, SW_LIMIT,
                       "a viewpoint must be finite and within 1,000 km of the origin");
    }
    replica->has_viewpoint = true;
    replica->viewpoint[0] = (int32_t)lround(position[0]);
    replica->viewpoint[1] = (int32_t)lround(position[2]);
    return SW_OK;
}

void sw_replica_statistics(const sw_replica *replica, sw_replica_stats *stats)
{
    *stats = replica->totals;
    stats->newest_tick = replica->session.newest_tick;
    stats->confirmed_tick = replica->session.confirmed_tick;
    stats->round_trip_ms = 1000.0 * replica->clock.round_trip;
    stats->bodies = (uint32_t)replica->bodies.count;
    stats->predicted = replica->session.running_count;
}
