#include "tests/replication/agreement.h"

#include "kernel/geometry/frame.h"
#include "tests/replication/pair.h"
#include "tests/support/test.h"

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
        REQUIRE(++at < AGREEMENT_JOINTS, "there are too many joints");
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
        REQUIRE(SW_SLOT_OF(body.id) < AGREEMENT_SLOTS, "there are too many bodies");
        const sw_body_detail detail = true_detail(sim, body.id);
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
    if (sw_replica_body(replica, joint->bodies[end], &on)) {
        ASSERT_OK(sw_sim_body(sim, joint->bodies[end], &body, &error));
        point = sw_frame_to_world((sw_frame){sw_v3_load(on.position), sw_quat_loadf(on.rotation)},
                                  sw_frame_to_local(sw_frame_of(&body.state), point));
    }
    return sw_v3_distance(point, sw_v3_load(drawn->ends[end]));
}

void agreement_require_joints(const agreement *lately, const sw_sim *sim, const sw_replica *replica,
                              int seed)
{
    sw_joint joint;
    sw_drawn_joint drawn;
    int count = 0;
    for (size_t cursor = 0; sw_sim_next_joint(sim, &cursor, &joint);) {
        sw_drawn_body body;
        const bool in_view =
            sw_replica_body(replica, joint.bodies[0], &body) &&
            (joint.bodies[1] == 0 || sw_replica_body(replica, joint.bodies[1], &body));
        REQUIRE(find_drawn(replica, joint.id, &drawn) == in_view, "seed %d: a joint is %s", seed,
                in_view ? "missing" : "drawn without its bodies");
        if (!in_view) {
            continue;
        }
        count++;
        REQUIRE(drawn.kind == joint.kind &&
                    memcmp(drawn.bodies, joint.bodies, sizeof joint.bodies) == 0,
                "seed %d: a joint is described wrongly", seed);
        const double error = outside(&lately->lengths[joint_index(lately, joint.id)], drawn.length);
        REQUIRE(error < 0.01, "seed %d: a rope's length is %g m off", seed, error);
        for (int end = 0; end < 2; end++) {
            const double off = end_error(sim, replica, &joint, &drawn, end);
            REQUIRE(off < 0.01, "seed %d: a joint's end is %g m off", seed, off);
        }
    }
    for (size_t cursor = 0; sw_replica_next_joint(replica, &cursor, &drawn);) {
        REQUIRE(count-- > 0, "seed %d: a joint that is gone is drawn", seed);
    }
}

void agreement_require_floodwater(const agreement *lately, const sw_sim *sim,
                                  const sw_replica *replica, sw_body_id id, int seed)
{
    sw_drawn_body body;
    const sw_body_detail drawn = drawn_detail(replica, id, &body), served = true_detail(sim, id);
    REQUIRE(drawn.interior_count == served.interior_count &&
                drawn.hole_count == served.hole_count &&
                memcmp(drawn.holes, served.holes, served.hole_count * sizeof *served.holes) == 0,
            "seed %d: a body's interiors or holes differ", seed);
    for (uint32_t i = 0; i < served.interior_count; i++) {
        const double error = outside(&lately->water[SW_SLOT_OF(id)][i], drawn.interiors[i].volume);
        REQUIRE(error <= 0.001 * served.interiors[i].capacity,
                "seed %d: an interior's water is %g m3 off", seed, error);
    }
}
