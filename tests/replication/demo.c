/* The demo's boats and swimmer, each steered from what its client sees, over a poor link. */
#include "kernel/dmath.h"
#include "tests/replication/witness.h"
#include "tests/support/test.h"

#define DEGREE (SW_PI / 180.0)

typedef struct voyage {
    test_rig *rig;
    sw_replica *replica;
    sw_body_id body;
} voyage;

static voyage embark(const char *name)
{
    sw_world *world;
    ASSERT_OK(sw_world_load(test_source_path("examples/demo.yaml"), &world, &error));
    voyage v = {.rig = rig_create(world, (rig_def){.seed = 4, .network = NETWORK_POOR})};
    sw_client_def def = sw_client_def_default();
    def.follow = SW_FOLLOW_BODIES;
    def.radius = 5.0;
    v.replica = sw_client_replica(rig_join(v.rig, &def));
    /* The motor boat starts under way with nobody at its helm, and would run the others down. */
    ASSERT_OK(sw_replica_steer(v.replica, sw_sim_find_body(v.rig->sim, "launch"), &(sw_controls){0},
                               &error));
    v.body = sw_sim_find_body(v.rig->sim, name);
    ASSERT_OK(sw_replica_steer(v.replica, v.body, &(sw_controls){0}, &error));
    for (int tick = 0; !sw_replica_body(v.replica, v.body, &(sw_drawn_body){0}); tick++) {
        REQUIRE(tick < 600, "%s never came into view", name);
        rig_tick(v.rig);
    }
    return v;
}

static sw_v3 served_position(const voyage *v)
{
    sw_body body;
    ASSERT_OK(sw_sim_body(v->rig->sim, v->body, &body, &error));
    return sw_v3_load(body.state.position);
}

/* Holds the controls, with the rudder working towards that heading. Gives the mean velocity that
 * the server saw. */
static sw_v3 make_way(voyage *v, sw_controls controls, double heading, int seconds)
{
    const sw_v3 start = served_position(v);
    for (int tick = 0; tick < 60 * seconds; tick++) {
        sw_drawn_body own;
        REQUIRE(sw_replica_body(v->replica, v->body, &own), "the body is not in view");
        const sw_v3 bow = sw_quat_rotate(sw_quat_loadf(own.rotation), (sw_v3){1.0, 0.0, 0.0});
        const double off = remainder(heading - atan2(bow.z, bow.x), SW_TAU);
        controls.axes[SW_AXIS_RUDDER] =
            (int8_t)(SW_AXIS_FULL * sw_clamp(2.0 * off + own.body.state.spin[1], -1.0, 1.0));
        ASSERT_OK(sw_replica_steer(v->replica, v->body, &controls, &error));
        rig_tick(v->rig);
    }
    return sw_v3_scale(sw_v3_sub(served_position(v), start), 1.0 / seconds);
}

TEST(the_motor_boat_comes_round_to_a_course_and_holds_it)
{
    voyage v = embark("launch");
    const sw_controls full = {.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL};
    make_way(&v, full, 70.0 * DEGREE, 10);
    const sw_v3 way = make_way(&v, full, 70.0 * DEGREE, 5);
    ck_assert_double_gt(hypot(way.x, way.z), 6.0);
    ASSERT_NEAR(atan2(way.z, way.x), 70.0 * DEGREE, 10.0 * DEGREE);
    rig_destroy(v.rig);
}

TEST(the_sailing_boat_makes_way_to_windward)
{
    voyage v = embark("sloop");
    float wind[3];
    sw_water_wind(sw_world_water(sw_sim_world(v.rig->sim)), (sw_time){0}, wind);
    const sw_v3 windward = sw_v3_unit(sw_v3_scale(sw_v3_loadf(wind), -1.0));
    const double beat = atan2(windward.z, windward.x) + 50.0 * DEGREE;
    make_way(&v, (sw_controls){0}, beat, 15);
    ck_assert_double_gt(sw_v3_dot(make_way(&v, (sw_controls){0}, beat, 15), windward), 0.4);
    rig_destroy(v.rig);
}

TEST(the_swimmer_swims_where_it_is_told)
{
    voyage v = embark("bather");
    const sw_v3 out = make_way(&v, (sw_controls){.axes[SW_AXIS_MOVE_Z] = SW_AXIS_FULL}, 0.0, 8);
    const sw_v3 back = make_way(&v, (sw_controls){.axes[SW_AXIS_MOVE_Z] = -SW_AXIS_FULL}, 0.0, 8);
    ASSERT_NEAR(out.z, 1.5, 0.4);
    ASSERT_NEAR(back.z, -1.5, 0.4);
    rig_destroy(v.rig);
}

TEST(the_stroller_walks_from_the_pier_up_the_beach)
{
    voyage v = embark("stroller");
    const sw_controls west = {
        .axes = {[SW_AXIS_MOVE_X] = -SW_AXIS_FULL, [SW_AXIS_THROTTLE] = SW_AXIS_FULL}};
    make_way(&v, west, 0.0, 1);
    ASSERT_NEAR(make_way(&v, west, 0.0, 8).x, -5.0, 0.01);
    ck_assert_double_gt(served_position(&v).y, 3.0);
    rig_destroy(v.rig);
}
