#include <seaway/debug.h>
#include <stdlib.h>

#include "inspector/packet.h"
#include "sim/state.h"
#include "tests/support/test.h"

#define CRATE "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}\n"

static sw_sim *start(sw_world *world)
{
    sw_sim *sim = NULL;
    ASSERT_OK(sw_sim_create(world, NULL, &sim, &error));
    return sim;
}

static sw_reader after_head(const sw_writer *packet)
{
    ck_assert(!packet->failed);
    sw_reader reader = {.bytes = packet->bytes, .size = packet->size};
    sw_read_bytes(&reader, sw_read_uint(&reader, 4));
    return reader;
}

static sw_reader frame_of(const sw_sim *sim, sw_frame_request request, sw_nearest *nearest,
                          sw_writer *packet)
{
    static const sw_inspector_history empty;
    request.history = request.history ? request.history : &empty;
    packet->size = 0;
    sw_packet_frame(packet, sim, &request, nearest);
    return after_head(packet);
}

static json_t *head_of(const sw_writer *packet)
{
    return json_loadb((char *)packet->bytes + 4, after_head(packet).at - 4, 0, NULL);
}

static void skip_readings(sw_reader *reader)
{
    sw_read_bytes(reader, sw_read_uint(reader, 4));
}

static sw_body_id read_body(sw_reader *reader, double position[3])
{
    const sw_body_id id = sw_read_uint(reader, 8);
    sw_read_uint(reader, 8);
    sw_read_f64s(reader, position, 3);
    sw_read_bytes(reader, 16);
    return id;
}

TEST(a_large_world_gives_its_nearest_bodies_over_several_bounded_frames)
{
    sw_sim *sim = start(test_world(CRATE "bodies: [{name: far, model: crate, at: [-900, 0, 0]},"
                                         "{model: crate, at: [0, 0, 0],"
                                         " grid: {count: [10000, 1, 1], step: [2, 0, 0]}}]"));
    static sw_nearest nearest;
    sw_writer packet = {0};
    const sw_frame_request request = {.target = {15001, 0},
                                      .reach = 1e5,
                                      .layers = SW_DEBUG_EVERYTHING,
                                      .selected = sw_sim_find_body(sim, "far")};
    for (int i = 0; i < 2; i++) {
        sw_reader early = frame_of(sim, request, &nearest, &packet);
        ck_assert_uint_eq(sw_read_uint(&early, 4), 1);
    }
    sw_reader reader = frame_of(sim, request, &nearest, &packet);
    ck_assert_uint_eq(sw_read_uint(&reader, 4), 1 + SW_NEAREST_BODIES);
    double position[3];
    ck_assert_uint_eq(read_body(&reader, position), request.selected);
    for (int i = 0; i < SW_NEAREST_BODIES; i++) {
        read_body(&reader, position);
        ASSERT_NEAR(fabs(position[0] - 15001), 1 + (i & ~1), 0);
    }
    skip_readings(&reader);
    ck_assert_uint_gt(sw_read_uint(&reader, 4), 0); /* shapes */
    ck_assert_uint_lt(packet.size, 600000);
    free(packet.bytes);
    sw_sim_destroy(sim);
}

TEST(a_past_frame_has_the_poses_of_its_tick_and_bodies_since_removed)
{
    sw_sim *sim = start(test_world(CRATE "bodies: [{name: a, model: crate, at: [0, 50, 0]}]"));
    sw_body then;
    sw_command removal = sw_command_default(SW_COMMAND_REMOVE);
    removal.body = sw_sim_find_body(sim, "a");
    removal.tick = 25;
    ASSERT_OK(sw_sim_command(sim, &removal, NULL, &error));
    for (int tick = 1; tick <= 30; tick++) {
        ASSERT_OK(sw_sim_step(sim, &error));
        if (tick == 20) {
            ASSERT_OK(sw_sim_body(sim, removal.body, &then, &error));
        }
    }
    static sw_nearest nearest;
    sw_writer packet = {0};
    sw_reader reader = frame_of(sim, (sw_frame_request){.tick = 20}, &nearest, &packet);
    ck_assert_uint_eq(sw_read_uint(&reader, 4), 1);
    double position[3];
    ck_assert_uint_eq(read_body(&reader, position), removal.body);
    ASSERT_NEAR(position[1], then.state.position[1], 1e-3);
    float readings[7];
    sw_read_uint(&reader, 4);
    sw_read_f32s(&reader, readings, 7);
    ASSERT_NEAR(readings[1], then.state.velocity[1], 0.01);
    ck_assert(isnan(readings[3])); /* its mass then is not kept */
    ck_assert_uint_eq(sw_read_uint(&reader, 1), strlen("a"));
    ck_assert_uint_eq(sw_read_uint(&reader, 1), 'a');
    reader = frame_of(sim, (sw_frame_request){.tick = 30}, &nearest, &packet);
    ck_assert_uint_eq(sw_read_uint(&reader, 4), 0);
    free(packet.bytes);
    sw_sim_destroy(sim);
}

TEST(a_tile_has_a_layer_for_each_of_two_stacked_waters)
{
    sw_world *world = test_world("water: [{name: sea, kind: ocean, level: 1, current: [0, 3]},"
                                 "{name: aqueduct, kind: pool, level: 20, bed: 18,"
                                 " outline: [[9.5, -90], [12.5, -90], [12.5, 90], [9.5, 90]]}]");
    sw_writer packet = {0};
    sw_packet_tile(&packet, world, 0, (double[]){0, 0}, 64);
    sw_reader reader = after_head(&packet);
    ck_assert_uint_eq(sw_read_uint(&reader, 4), 2);
    for (int layer = 0; layer < 2; layer++) {
        const bool sea = sw_read_uint(&reader, 4) == sw_water_find(sw_world_water(world), "sea");
        float base;
        sw_read_f32s(&reader, &base, 1);
        ASSERT_NEAR(base, sea ? 1 : 20, 0);
        for (int i = 0; i < 73 * 73; i++) {
            float sample[5];
            sw_read_f32s(&reader, sample, 5);
            const int x = i % 73 - 4;
            if (sea || (x >= 10 && x <= 12)) {
                ASSERT_NEAR(sample[0], base, 0);
                ASSERT_NEAR(sample[4], sea ? 3 : 0, 1e-6);
            } else {
                REQUIRE(isnan(sample[0]), "the aqueduct is at x = %d", x);
            }
        }
    }
    ck_assert(!reader.failed && reader.at == reader.size);
    free(packet.bytes);
    sw_world_destroy(world);
}

TEST(the_graphs_keep_the_last_minute)
{
    static sw_load_history history;
    for (uint64_t tick = 1; tick <= 70 * 60; tick++) {
        const sw_inspector_load load = {.tick_ns = tick % 30 == 0 ? 3100000 : 100000,
                                        .bytes_sent = 50 * tick,
                                        .bytes_received = tick * tick};
        sw_load_history_add(&history, &load, 60);
    }
    sw_writer packet = {0};
    sw_load_history_write(&history, &packet);
    sw_reader reader = {.bytes = packet.bytes, .size = packet.size};
    ck_assert_uint_eq(sw_read_uint(&reader, 4), 120);
    float oldest[4];
    sw_read_f32s(&reader, oldest, 4);
    ASSERT_NEAR(oldest[0], 0.2, 1e-6);
    ASSERT_NEAR(oldest[1], 3.1, 1e-6);
    ASSERT_NEAR(oldest[2], 3000, 0);
    ASSERT_NEAR(oldest[3], 2 * (630 * 630 - 600 * 600), 0);
    free(packet.bytes);
}

TEST(a_splash_leaves_a_mark_for_a_few_seconds)
{
    sw_sim *sim = start(test_world(CRATE "water: [{name: sea, kind: ocean}]\n"
                                         "bodies: [{model: crate, at: [7, 5.4, -3]}]"));
    static sw_trails trails;
    for (int i = 0; i < 70; i++) {
        ASSERT_OK(sw_sim_step(sim, &error));
        sw_trails_add(&trails, sim);
    }
    sw_writer packet = {0};
    const uint64_t ticks[] = {50, 70 + 60 * SW_TRAIL_SECONDS, 120};
    for (size_t i = 0; i < 3; i++) {
        sw_trails_write(&trails, NULL, ticks[i], 60, &packet);
    }
    sw_reader reader = {.bytes = packet.bytes, .size = packet.size};
    ck_assert_uint_eq(sw_read_uint(&reader, 8), 0); /* none before it, and none long after */
    ck_assert_uint_eq(sw_read_uint(&reader, 4), 1);
    double at[2];
    float mark[3];
    sw_read_f64s(&reader, at, 2);
    sw_read_f32s(&reader, mark, 3);
    ASSERT_NEAR(at[0], 7, 0.01);
    ASSERT_NEAR(mark[2], 1, 0.05); /* it fell 4.9 m, which takes a second */
    free(packet.bytes);
    sw_sim_destroy(sim);
}

TEST(a_sheet_is_drawn_as_its_triangles_and_not_as_the_box_around_them)
{
    static const char ramp[] = "v 0 0 0\nv 0 0 4\nv 4 2 0\nf 1 2 3\n";
    test_scratch_file("ramp.obj", ramp, strlen(ramp));
    sw_world *world = test_world("models: {ramp: {shapes: [{sphere: 1}, {mesh: ramp.obj}]}}");
    sw_writer packet = {0};
    sw_packet_model(&packet, sw_world_model(world, sw_world_find_model(world, "ramp")));
    ck_assert(memmem(packet.bytes, packet.size, "sphere", 6) &&
              !memmem(packet.bytes, packet.size, "box", 3));
    sw_reader reader = after_head(&packet);
    float corners[9];
    ck_assert_uint_eq(sw_read_uint(&reader, 4), 1);
    sw_read_f32s(&reader, corners, 9);
    for (int i = 0; i < 9; i++) {
        ASSERT_NEAR(corners[i], ((float[]){0, 0, 0, 0, 0, 4, 4, 2, 0})[i], 0);
    }
    ck_assert(sw_read_uint(&reader, 4) == 0 && reader.at == reader.size && !reader.failed);
    free(packet.bytes);
    sw_world_destroy(world);
}

static const char *text_of(json_t *touch, const char *key)
{
    return json_string_value(json_object_get(touch, key));
}

TEST(a_frame_lists_and_marks_recent_touches_near_the_camera_and_of_the_selected_body)
{
    sw_sim *sim =
        start(test_world(CRATE "bodies: [{name: a, model: crate, motion: static},"
                               " {name: b, model: crate, at: [500, 0, 0], motion: static}]"));
    const sw_body_id a = sw_sim_find_body(sim, "a"), b = sw_sim_find_body(sim, "b");
    static sw_inspector_history history;
    sw_events_add_touch(&sim->events, SW_EVENT_CONTACT, &(sw_touch_report){{a}, .impulse = 40});
    sw_events_add_touch(&sim->events, SW_EVENT_CONTACT_END, &(sw_touch_report){.bodies = {a}});
    sw_events_add_touch(&sim->events, SW_EVENT_SENSOR_ENTER,
                        &(sw_touch_report){{a, b}, .position = {500, 0, 0}});
    sw_recent_touches_add(&history.touches, sim);
    ASSERT_OK(sw_sim_step(sim, &error));

    static sw_nearest nearest;
    sw_writer packet = {0};
    sw_frame_request request = {
        .tick = 1, .reach = 50, .layers = SW_DEBUG_CONTACTS, .selected = b, .history = &history};
    sw_reader reader = frame_of(sim, request, &nearest, &packet);
    json_t *head = head_of(&packet);
    json_t *ended, *began, *entered;
    ck_assert_int_eq(json_unpack(head, "{s{s[oo!] s[o!]}}", "touches", "near", &ended, &began,
                                 "131073", &entered),
                     0);
    ck_assert_str_eq(text_of(ended, "event"), "contact_end");
    ck_assert_str_eq(text_of(entered, "event"), "sensor_enter");
    ck_assert_str_eq(text_of(json_array_get(json_object_get(entered, "bodies"), 1), "name"), "b");
    ASSERT_NEAR(json_number_value(json_object_get(began, "impulse")), 40.0, 0.0);
    json_decref(head);
    double position[3];
    for (uint64_t left = sw_read_uint(&reader, 4); left > 0; left--) {
        read_body(&reader, position);
    }
    skip_readings(&reader);
    ck_assert_uint_eq(sw_read_uint(&reader, 4), 2); /* a ball and an arrow */

    const sw_touch_filter before = {&history.touches, 0, a, {0}, 0, NULL},
                          long_after = {&history.touches, 400, a, {0}, 0, NULL};
    json_t *lists = json_pack("[oo]", sw_recent_touches_list(sim, &before),
                              sw_recent_touches_list(sim, &long_after));
    ck_assert_int_eq(json_unpack(lists, "[[!][!]]"), 0);
    json_decref(lists);
    free(packet.bytes);
    sw_sim_destroy(sim);
}

TEST(a_still_has_the_details_of_the_selected_body_and_of_the_nearest)
{
    sw_sim *sim = start(test_world(CRATE "bodies: [{name: c, model: crate,"
                                         " grid: {count: [100, 1, 1], step: [2, 0, 0]}}]"));
    static sw_nearest nearest;
    sw_writer packet = {0};
    for (int still = 0; still < 2; still++) {
        const sw_frame_request request = {.selected = sw_sim_find_body(sim, "c-100"),
                                          .still = still};
        frame_of(sim, request, &nearest, &packet);
        json_t *head = head_of(&packet);
        const json_t *details = json_object_get(head, "details");
        ck_assert_uint_eq(json_object_size(details), still ? 33 : 1);
        ck_assert(json_object_get(details, "131171") && !json_object_get(details, "131104"));
        ck_assert(json_is_false(json_object_get(head, "allOverlaid")));
        json_decref(head);
    }
    free(packet.bytes);
    sw_sim_destroy(sim);
}
