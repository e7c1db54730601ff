#include "tests/body/tank.h"

static void count_events(tank *t, double seconds, int counts[SW_EVENT_LOST])
{
    memset(counts, 0, SW_EVENT_LOST * sizeof *counts);
    for (int i = tank_ticks(t, seconds); i > 0; i--) {
        tank_step(t);
        for (int kind = 0; kind < SW_EVENT_LOST; kind++) {
            counts[kind] += (int)(t->report.events >> kind & 1);
        }
    }
}

TEST_LOOP(dropped_body_enters_once_and_splashes_if_it_is_fast, 6)
{
    static const char *const modes[] = {"hull", "column", "pontoons, pontoon_preset: sphere"};
    tank t =
        tank_open(CALM, "shapes: [{box: [1, 0.8, 1]}], density: 0.6, float: %s", modes[_i / 2]);
    t.state.position[1] = _i % 2 ? 1.2 : 0.01 - t.model->min[1];
    int counts[SW_EVENT_LOST];
    count_events(&t, 10, counts);
    ck_assert_int_eq(counts[SW_EVENT_ENTER], 1);
    ck_assert_int_eq(counts[SW_EVENT_SPLASH], _i % 2);
    ck_assert_int_eq(counts[SW_EVENT_EXIT] + counts[SW_EVENT_WAKE], 0);
    t.state.gravity_scale = -1;
    count_events(&t, 2, counts);
    ck_assert(counts[SW_EVENT_EXIT] == 1 && counts[SW_EVENT_ENTER] == 0 && !t.state.wet);
    tank_close(&t);
}

TEST(wake_comes_four_times_a_second_from_a_body_that_cuts_the_surface)
{
    tank t =
        tank_open("water: [{name: sea, kind: ocean, current: [3, 0]}]\n", "shapes: [{box: 1}]");
    t.state.motion = SW_MOTION_KINEMATIC;
    static const double cases[][3] = {{0, 0, 20}, {0, 3, 0}, {-5, 0, 0}, {5, 0, 0}};
    for (int i = 0; i < 4; i++) {
        int counts[SW_EVENT_LOST];
        t.state.position[1] = cases[i][0];
        t.state.velocity[0] = (float)cases[i][1];
        count_events(&t, 5, counts);
        ck_assert_int_eq(counts[SW_EVENT_WAKE], (int)cases[i][2]);
    }
    tank_close(&t);
}

TEST(event_lies_on_the_surface_under_the_body)
{
    tank t = tank_open("water: [{name: sea, kind: ocean, level: 7}]\n", "shapes: [{sphere: 0.5}]");
    sw_v3_store((sw_v3){3, 7.4, -2}, t.state.position);
    t.state.velocity[1] = -6;
    sw_body_state to;
    const sw_step_job job = {.model = t.model, .from = &t.state, .to = &to, .report = &t.report};
    sw_step_bodies(&t.step, &job, 1);
    ck_assert_uint_eq(t.report.events, 1U << SW_EVENT_ENTER | 1U << SW_EVENT_SPLASH);
    const sw_event event = sw_step_event(&t.step, &job, 42, SW_EVENT_SPLASH);
    ck_assert(event.body == 42 && event.tick == 1 && event.water == 1 && event.speed == 6);
    ASSERT_NEAR(sw_v3_distance(sw_v3_load(event.position), (sw_v3){3, 7, -2}), 0, 1e-6);
    ASSERT_NEAR(event.radius, 0.5, 1e-6);
    tank_close(&t);
}
