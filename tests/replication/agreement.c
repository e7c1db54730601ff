#include "tests/replication/agreement.h"

#include <assert.h>
#include <string.h>

#include "kernel/body/model.h"
#include "kernel/error.h"

#define AGREE(condition, ...) SW_TRY((condition) ? SW_OK : sw_fail(error, SW_DIVERGED, __VA_ARGS__))

static sw_body_detail served_detail(const sw_sim *sim, sw_body_id id)
{
    sw_body body;
    sw_body_detail detail = {0};
    if (sw_sim_body(sim, id, &body, NULL) == SW_OK) {
        sw_sim_body_detail(sim, &body, &detail, sizeof detail, NULL);
    }
    return detail;
}

static void widen(agreement_range *range, uint64_t id, double value)
{
    *range = range->id == id
                 ? (agreement_range){id, fmin(range->least, value), fmax(range->most, value)}
                 : (agreement_range){id, value, value};
}

static double outside(const agreement_range *range, double value)
{
    return fabs(value - sw_clamp(value, range->least, range->most));
}

/* Its place, or else the first that is free. */
static size_t joint_index(const agreement *lately, sw_joint_id id)
{
    size_t at = 0;
    while (lately->lengths[at].id != id && lately->lengths[at].id != 0) {
        at++;
        assert(at < AGREEMENT_JOINTS);
    }
    return at;
}

void agreement_note(agreement *lately, const sw_sim *sim)
{
    sw_joint joint;
    for (size_t cursor = 0; sw_sim_next_joint(sim, &cursor, &joint);) {
        widen(&lately->lengths[joint_index(lately, joint.id)], joint.id, joint.length);
    }
    sw_body body;
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        assert(SW_SLOT_OF(body.id) < AGREEMENT_SLOTS);
        const sw_body_detail detail = served_detail(sim, body.id);
        for (uint32_t i = 0; i < detail.interior_count; i++) {
            widen(&lately->water[SW_SLOT_OF(body.id)][i], body.id, detail.interiors[i].volume);
        }
    }
}

static bool find_drawn(const sw_replica *replica, sw_joint_id id, sw_drawn_joint *drawn)
{
    for (size_t cursor = 0; sw_replica_next_joint(replica, &cursor, drawn);) {
        if (drawn->id == id) {
            return true;
        }
    }
    return false;
}

/* How far an end is drawn from its place on its body, or in the world. */
static double end_error(const sw_sim *sim, const sw_replica *replica, const sw_joint *joint,
                        const sw_drawn_joint *drawn, int end)
{
    sw_v3 point = sw_v3_load(joint->ends[end]);
    sw_body body;
    sw_drawn_body on;
    if (sw_replica_body(replica, joint->bodies[end], &on) &&
        sw_sim_body(sim, joint->bodies[end], &body, NULL) == SW_OK) {
        point = sw_frame_to_world((sw_frame){sw_v3_load(on.position), sw_quat_loadf(on.rotation)},
                                  sw_frame_to_local(sw_frame_of(&body.state), point));
    }
    return sw_v3_distance(point, sw_v3_load(drawn->ends[end]));
}

sw_status agreement_check_joints(const agreement *lately, const sw_sim *sim,
                                 const sw_replica *replica, sw_error *error)
{
    sw_joint joint;
    sw_drawn_joint drawn;
    int count = 0;
    for (size_t cursor = 0; sw_sim_next_joint(sim, &cursor, &joint);) {
        sw_drawn_body body;
        const bool in_view =
            sw_replica_body(replica, joint.bodies[0], &body) &&
            (joint.bodies[1] == 0 || sw_replica_body(replica, joint.bodies[1], &body));
        AGREE(find_drawn(replica, joint.id, &drawn) == in_view, "a joint is %s",
              in_view ? "missing" : "drawn without its bodies");
        if (!in_view) {
            continue;
        }
        count++;
        AGREE(drawn.kind == joint.kind &&
                  memcmp(drawn.bodies, joint.bodies, sizeof joint.bodies) == 0,
              "a joint is described wrongly");
        const double stray = outside(&lately->lengths[joint_index(lately, joint.id)], drawn.length);
        AGREE(stray < 0.01, "a rope's length is %g m off", stray);
        for (int end = 0; end < 2; end++) {
            const double off = end_error(sim, replica, &joint, &drawn, end);
            AGREE(off < 0.01, "a joint's end is %g m off", off);
        }
    }
    for (size_t cursor = 0; sw_replica_next_joint(replica, &cursor, &drawn);) {
        AGREE(count-- > 0, "a joint that is gone is drawn");
    }
    return SW_OK;
}

sw_status agreement_check_floodwater(const agreement *lately, const sw_sim *sim,
                                     const sw_replica *replica, sw_body_id id, sw_error *error)
{
    sw_drawn_body body;
    sw_body_detail drawn;
    const sw_body_detail served = served_detail(sim, id);
    AGREE(sw_replica_body(replica, id, &body), "a body is not in view");
    SW_TRY(sw_replica_body_detail(replica, &body.body, &drawn, sizeof drawn, error));
    AGREE(drawn.interior_count == served.interior_count && drawn.hole_count == served.hole_count &&
              memcmp(drawn.holes, served.holes, served.hole_count * sizeof *served.holes) == 0,
          "a body's interiors or holes differ");
    for (uint32_t i = 0; i < served.interior_count; i++) {
        const double stray = outside(&lately->water[SW_SLOT_OF(id)][i], drawn.interiors[i].volume);
        AGREE(stray <= 0.001 * served.interiors[i].capacity, "an interior's water is %g m3 off",
              stray);
    }
    return SW_OK;
}
