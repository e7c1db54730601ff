/* The wire format. The golden packets are also read by the Python decoder, which shares no code
 * with this one. SEAWAY_WRITE_GOLDEN=1 writes them afresh. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/body/state.h"
#include "kernel/bounds.h"
#include "kernel/dmath.h"
#include "kernel/random.h"
#include "kernel/vec.h"
#include "net/snapshot/input.h"
#include "net/snapshot/snapshot.h"
#include "net/snapshot/touch.h"
#include "tests/support/test.h"

#define BODY(generation, slot) ((sw_body_id)(generation) << SW_SLOT_BITS | (slot))

static void require_golden(const char *name, const uint8_t *bytes, size_t size)
{
    char path[64];
    char text[2 * SW_MAX_DATAGRAM + 2] = "";
    char kept[sizeof text] = "";
    snprintf(path, sizeof path, "proto/golden/%s.hex", name);
    for (size_t i = 0; i < size; i++) {
        snprintf(text + 2 * i, 4, "%02x\n", bytes[i]);
    }
    const bool writing = getenv("SEAWAY_WRITE_GOLDEN") != NULL;
    FILE *file = fopen(test_source_path(path), writing ? "w" : "r");
    ck_assert_ptr_nonnull(file);
    ck_assert(writing ? fputs(text, file) > 0 : fgets(kept, sizeof kept, file) != NULL);
    fclose(file);
    ck_assert_str_eq(text, writing ? text : kept);
}

TEST(codes_of_every_length_come_back)
{
    sw_random random = {1};
    for (unsigned length = 0; length < 53; length++) {
        const uint64_t value = sw_low_bits(sw_random_next(&random), length) | UINT64_C(1) << length;
        sw_bit_writer writer;
        sw_bit_writer_start(&writer, SW_MAX_DATAGRAM);
        sw_put_bits(&writer, 0, length % 8);
        sw_put_code(&writer, value, length % 6);
        sw_put_signed_code(&writer, -(int64_t)value, 0);
        sw_put_signed_wide(&writer, -(int64_t)value);
        sw_put_wide(&writer, value);
        uint8_t bytes[SW_MAX_DATAGRAM];
        sw_bit_reader reader = {.bytes = bytes, .size = sw_bit_writer_finish(&writer, bytes)};
        sw_get_bits(&reader, length % 8);
        ck_assert_uint_eq(sw_get_code(&reader, length % 6, value), value);
        ck_assert_int_eq(sw_get_signed_code(&reader, 0, value), -(int64_t)value);
        ck_assert_int_eq(sw_get_signed_wide(&reader, value), -(int64_t)value);
        ck_assert(!reader.failed);
        ck_assert_uint_eq(sw_get_wide(&reader, value - 1), 0);
        ck_assert(reader.failed);
    }
}

static sw_body_state random_state(sw_random *random, double speed)
{
    sw_body_state state = sw_state_default(1);
    double q[4];
    for (int i = 0; i < 4; i++) {
        q[i] = sw_random_between(random, -1, 1);
        state.position[i % 3] = sw_random_between(random, -SW_MAX_DISTANCE, SW_MAX_DISTANCE);
        state.velocity[i % 3] = (float)sw_random_between(random, -speed, speed);
        state.spin[i % 3] = (float)sw_random_between(random, -speed, speed);
    }
    sw_quat_storef(sw_quat_unit((sw_quat){q[0], q[1], q[2], q[3]}), state.rotation);
    return state;
}

/* Even against a baseline at the far side of the world, at the greatest speed and age. */
TEST(any_pose_comes_back_within_its_steps_against_any_baseline)
{
    sw_random random = {2};
    for (int round = 0; round < 20000; round++) {
        const float radius = (float[]){1.5F, 6.0F, 24.0F, 96.0F}[round % 4];
        const sw_body_state old = random_state(&random, SW_MAX_SPEED);
        const sw_body_state state = random_state(&random, SW_MAX_SPEED);
        const sw_baseline baseline = {sw_pose_pack(&old, radius), 100, true, 0};
        const uint64_t tick = 100 + SW_MAX_BASELINE_AGE;
        const sw_packed_pose whole = sw_pose_pack(&state, radius);
        sw_packed_pose pose = sw_pose_subtract(&whole, &baseline, tick, SW_MIN_TICK_RATE);

        sw_bit_writer writer;
        sw_bit_writer_start(&writer, SW_MAX_DATAGRAM);
        sw_put_pose(&writer, &pose, true);
        uint8_t bytes[SW_MAX_DATAGRAM];
        sw_bit_reader reader = {.bytes = bytes, .size = sw_bit_writer_finish(&writer, bytes)};
        sw_get_pose(&reader, &pose, true);
        REQUIRE(sw_bit_reader_done(&reader) &&
                    sw_pose_restore(&pose, &baseline, tick, SW_MIN_TICK_RATE) &&
                    sw_pose_equal(&pose, &whole),
                "round %d", round);

        sw_body_state back;
        sw_pose_unpack(&pose, &back);
        const sw_v3 tip = {radius, 0.0, 0.0};
        ASSERT_NEAR(back.position[0], state.position[0], 0.5 / 256);
        ASSERT_NEAR(back.velocity[1], state.velocity[1], 0.5 / 64);
        ASSERT_NEAR(back.spin[2], state.spin[2], 0.5 / 32);
        ASSERT_NEAR(sw_v3_distance(sw_quat_rotate(sw_quat_loadf(back.rotation), tip),
                                   sw_quat_rotate(sw_quat_loadf(state.rotation), tip)),
                    0.0, 0.015);
    }
}

static void finish_snapshot(const char *name, sw_bit_writer *writer, sw_snapshot_ending ending)
{
    sw_put_list_end(writer);
    sw_put_ending(writer, ending);
    uint8_t bytes[SW_MAX_DATAGRAM];
    require_golden(name, bytes, sw_bit_writer_finish(writer, bytes));
}

static sw_body_state golden_boat(double x, float speed)
{
    sw_body_state state = sw_state_default(0x1122334455667788);
    sw_v3_store((sw_v3){x, 0.25, -900000.5}, state.position);
    sw_quat_storef((sw_quat){0.0, -0.8, 0.0, 0.6}, state.rotation);
    state.velocity[0] = speed;
    state.spin[1] = -0.5F;
    state.controls.axes[SW_AXIS_RUDDER] = -40;
    return state;
}

static void put_first_snapshot(sw_bit_writer *writer)
{
    sw_put_heading(writer, &(sw_snapshot_heading){65535, 5000000000, 7, 12, false});
    sw_put_event(
        writer, 5000000000,
        &(sw_event){
            SW_EVENT_SPLASH, 1, 4999999998, BODY(1, 3), 0, {1.5, 0, -2}, 6.5F, .radius = 0.75F});
    sw_put_list_end(writer);
    sw_put_joint(writer, &(sw_joint_record){BODY(1, 0),
                                            false,
                                            SW_JOINT_ROPE,
                                            {BODY(1, 3), 0},
                                            12.5F,
                                            {{0, -0.5, 0}, {10, -9, 0}},
                                            .geared = false});
    sw_put_list_end(writer);
    sw_body_record body = {.kind = SW_RECORD_EXACT,
                           .slot = 3,
                           .introduces = true,
                           .id = BODY(1, 3),
                           .name = "bøje",
                           .state = sw_state_default(42),
                           .teleported = true,
                           .teleported_tick = 4999999990,
                           .starts_run = true,
                           .run_tick = 4999999997};
    body.state.position[0] = 0.1;
    body.state.wet = 1;
    sw_put_body(writer, 5000000000, 0, &body);
    body = (sw_body_record){.kind = SW_RECORD_POSE,
                            .slot = 900,
                            .introduces = true,
                            .id = BODY(2, 900),
                            .describes = true,
                            .state = golden_boat(100.0, 4.0F),
                            .keep = true};
    body.pose = sw_pose_pack(&body.state, 3.0F);
    sw_put_body(writer, 5000000000, 4, &body);
}

TEST(snapshots_are_written_as_the_golden_packets)
{
    sw_bit_writer writer;
    sw_bit_writer_start(&writer, SW_MAX_DATAGRAM);
    put_first_snapshot(&writer);
    finish_snapshot("snapshot-1", &writer, (sw_snapshot_ending){.complete = true});

    const sw_body_state states[2] = {golden_boat(100.0, 4.0F), golden_boat(101.125, 4.5F)};
    const sw_baseline baseline = {sw_pose_pack(&states[0], 3.0F), 5000000000, true, 0};
    const sw_packed_pose pose = sw_pose_pack(&states[1], 3.0F);
    const uint64_t tick = 5000000015;
    sw_bit_writer_start(&writer, SW_MAX_DATAGRAM);
    sw_put_heading(&writer, &(sw_snapshot_heading){0, tick, 9, 0, false});
    sw_put_list_end(&writer);
    sw_put_joint(&writer, &(sw_joint_record){.id = BODY(1, 0), .gone = true});
    sw_put_list_end(&writer);
    sw_put_body(&writer, tick, 0, &(sw_body_record){SW_RECORD_CHECK, 3, .checksum = 0xBEEF});
    sw_put_body(&writer, tick, 4, &(sw_body_record){.kind = SW_RECORD_GONE, .slot = 4});
    sw_put_body(&writer, tick, 5,
                &(sw_body_record){SW_RECORD_POSE, 900, .relative = true, .bank = 1,
                                  .pose = sw_pose_subtract(&pose, &baseline, tick, 60)});
    finish_snapshot("snapshot-2", &writer, (sw_snapshot_ending){true, true});
}

TEST(touches_are_written_as_the_golden_packet)
{
    sw_touch_context context = {.tick = 5000000018};
    sw_bit_writer writer;
    sw_bit_writer_start(&writer, SW_MAX_DATAGRAM);
    sw_put_heading(&writer, &(sw_snapshot_heading){1, context.tick, 9, 50, false});
    for (int list = 0; list < 3; list++) {
        sw_put_list_end(&writer);
    }
    sw_put_ending(&writer, (sw_snapshot_ending){true, true});
    const sw_event_detail details[2] = {{.impulse = 1200.0F,
                                         .local_points = {{2.5, 0.25, 0}, {0, -0.5, 0.125}},
                                         .normal = {0.6F, -0.8F, 0}},
                                        {.local_points = {{0, -0.5, 0}}, .normal = {0, 1, 0}}};
    const sw_event events[2] = {{SW_EVENT_CONTACT, .tick = 5000000017, .body = BODY(2, 900),
                                 .position = {102, 0.5, -900000}, .speed = 4.5F,
                                 .other = BODY(1, 3), .detail = &details[0]},
                                {SW_EVENT_CONTACT_END, .tick = 5000000018, .body = BODY(1, 3),
                                 .position = {101, -3, -900001}, .speed = -0.25F,
                                 .detail = &details[1]}};
    ck_assert(sw_put_touch(&writer, &context, &events[0]));
    ck_assert(sw_put_touch(&writer, &context, &events[1]));
    uint8_t bytes[SW_MAX_DATAGRAM];
    require_golden("snapshot-3", bytes, sw_bit_writer_finish(&writer, bytes));
}

TEST(any_normal_and_impulse_come_back_within_their_steps)
{
    sw_random random = {5};
    for (int i = 0; i < 5000; i++) {
        const sw_v3 normal = sw_v3_unit((sw_v3){sw_random_below(&random, 201) - 100.0,
                                                sw_random_below(&random, 201) - 100.0,
                                                sw_random_below(&random, 201) - 100.5});
        sw_event_detail detail = {.impulse = (float)pow(1.01, i - 1500)}, read;
        sw_v3_storef(normal, detail.normal);
        sw_event event = {SW_EVENT_SENSOR_EXIT, .body = SW_MAX_ID, .detail = &detail};
        sw_bit_writer writer;
        sw_bit_writer_start(&writer, SW_MIN_DATAGRAM);
        REQUIRE(sw_put_touch(&writer, &(sw_touch_context){0}, &event), "it does not fit");
        uint8_t bytes[SW_MIN_DATAGRAM];
        sw_bit_reader reader = {.bytes = bytes, .size = sw_bit_writer_finish(&writer, bytes)};
        REQUIRE(sw_get_touch(&reader, &(sw_touch_context){0}, &event, &read) &&
                    sw_bit_reader_done(&reader) && event.kind == SW_EVENT_SENSOR_EXIT &&
                    event.body == SW_MAX_ID,
                "it does not come back");
        ASSERT_NEAR(sw_v3_distance(sw_v3_loadf(read.normal), normal), 0.0, 0.5 * SW_PI / 180.0);
        ASSERT_NEAR(read.impulse / detail.impulse, 1.0, 1.0 / 256);
    }
}

TEST(an_input_is_written_as_the_golden_packet)
{
    const sw_input input = {
        .sequence = 10,
        .acknowledges = true,
        .newest = 0,
        .earlier = 5,
        .seen = {5000000006, 0x8000},
        .looks = true,
        .viewpoint = {100, -900000},
        .mismatch_count = 1,
        .mismatches = {{3, 5000000015}},
        .change_count = 2,
        .first_change = 65535,
        .changes = {{.body = BODY(2, 900), .tick = 5000000025, .controls = {{127, -40}}},
                    {.body = BODY(2, 900), .tick = 5000000027, .controls = {{-127}}}},
    };
    uint8_t bytes[SW_MIN_DATAGRAM];
    require_golden("input-1", bytes, sw_input_encode(&input, bytes));
}

TEST(the_largest_input_fits_the_smallest_datagram)
{
    sw_input input = {.acknowledges = true,
                      .seen = {SW_MAX_TICK, 0},
                      .looks = true,
                      .viewpoint = {-1000000, 1000000},
                      .mismatch_count = SW_MAX_MISMATCH_REPORTS,
                      .change_count = SW_MAX_CONTROL_CHANGES};
    for (uint32_t i = 0; i < SW_MAX_CONTROL_CHANGES; i++) {
        input.mismatches[i % SW_MAX_MISMATCH_REPORTS] = (sw_mismatch){SW_MAX_SLOT, SW_MAX_TICK};
        input.changes[i] = (sw_control_change){.body = SW_MAX_ID - i,
                                               .tick = SW_MAX_TICK / 2 + 100000000ULL * i,
                                               .controls = {{1, 2, 3, 4, 5, 6, 7, -127}}};
    }
    uint8_t bytes[SW_MIN_DATAGRAM];
    sw_input back;
    ASSERT_OK(sw_input_decode(bytes, sw_input_encode(&input, bytes), &back, &error));
    ck_assert_mem_eq(back.changes, input.changes, sizeof input.changes);
}

TEST(floodwater_has_its_golden_bytes_and_comes_back)
{
    const uint64_t tick = 5000000030;
    sw_bit_writer writer;
    sw_bit_writer_start(&writer, SW_MAX_DATAGRAM);
    sw_put_heading(&writer, &(sw_snapshot_heading){2, tick, 9, 0, false});
    sw_put_event(&writer, tick,
                 &(sw_event){.kind = SW_EVENT_FLOODING,
                             .water = 1,
                             .tick = tick - 1,
                             .body = BODY(2, 900),
                             .position = {102, -1, -900000},
                             .detail = &(sw_event_detail){.interior = 2}});
    sw_put_list_end(&writer);
    sw_put_list_end(&writer);
    const sw_body_record boat = {
        .kind = SW_RECORD_EXACT,
        .slot = 900,
        .state = golden_boat(102.0, 4.0F),
        .extended = true,
        .extension.flood = {.water = {SW_FULL, 0, 1000},
                            .displaced = {0, 0, 7},
                            .density = 1025.0F,
                            .patched = 5,
                            .hole_count = 1,
                            .holes = {{{1.5F, -1.0F, 0.25F}, 0.125F, 2, SW_OUTSIDE}}}};
    sw_put_body(&writer, tick, 0, &boat);
    finish_snapshot("snapshot-4", &writer, (sw_snapshot_ending){true, true});

    uint8_t bytes[SW_MAX_DATAGRAM];
    sw_bit_reader reader = {.bytes = bytes, .size = sw_bit_writer_finish(&writer, bytes)};
    sw_event event;
    sw_event_detail detail;
    sw_body_record back;
    sw_get_heading(&reader);
    ck_assert(sw_get_event(&reader, tick, &event, &detail) && event.detail->interior == 2);
    ck_assert(!sw_get_flag(&reader) && !sw_get_flag(&reader));
    ck_assert(sw_get_body(&reader, tick, 0, &back) && back.extended);
    ck_assert_mem_eq(&back.extension, &boat.extension, sizeof boat.extension);
}

TEST(gear_and_channels_are_written_as_the_golden_packets)
{
    const uint64_t tick = 5000000040;
    sw_bit_writer writer;
    sw_bit_writer_start(&writer, SW_MAX_DATAGRAM);
    sw_put_heading(&writer, &(sw_snapshot_heading){3, tick, 9, 0, false});
    sw_put_list_end(&writer);
    sw_put_list_end(&writer);
    const sw_body_record boat = {.kind = SW_RECORD_EXACT,
                                 .slot = 900,
                                 .state = golden_boat(103.0, 4.0F),
                                 .extended = true,
                                 .extension = {.flood = {.patched = 1},
                                               .gear = {.channels = {[1] = 49152, [31] = 3},
                                                        .engines = {-SW_GEAR_FULL / 2},
                                                        .sails = {0, SW_GEAR_FULL},
                                                        .propeller_angles = {SW_GEAR_FULL / 4},
                                                        .foil_angles = {0, 0, -SW_GEAR_FULL}}}};
    sw_put_body(&writer, tick, 0, &boat);
    finish_snapshot("snapshot-5", &writer, (sw_snapshot_ending){true, true});

    const sw_input input = {
        .sequence = 11,
        .change_count = 2,
        .first_change = 1,
        .changes = {{.body = BODY(2, 900), .tick = tick, .channels = {5, {40000, 0, 1}}},
                    {.body = BODY(2, 900), .tick = tick + 1, .channels = {7, {40000, 0, 2}}}}};
    uint8_t bytes[SW_MIN_DATAGRAM];
    require_golden("input-2", bytes, sw_input_encode(&input, bytes));
}

TEST(any_keyframe_comes_back_against_any_baseline)
{
    sw_random random = {3};
    for (int round = 0; round < 20000; round++) {
        const float radius = (float[]){1.5F, 6.0F, 24.0F, 96.0F}[round % 4];
        const double speed = round % 3 == 0 ? SW_MAX_SPEED : 2.0;
        const sw_body_state old = random_state(&random, speed);
        const sw_body_state state = random_state(&random, speed);
        const sw_baseline baseline = {sw_keyframe_pack(&old, radius), 100, true, 0};
        const sw_guess guess =
            sw_guess_from(&baseline, 100 + (uint64_t)round % 200, SW_MIN_TICK_RATE);
        const sw_packed_pose whole = sw_keyframe_pack(&state, radius);
        sw_packed_pose pose = sw_keyframe_subtract(&whole, &guess);

        sw_bit_writer writer;
        sw_bit_writer_start(&writer, SW_MAX_DATAGRAM);
        sw_put_residual(&writer, &pose);
        uint8_t bytes[SW_MAX_DATAGRAM];
        sw_bit_reader reader = {.bytes = bytes, .size = sw_bit_writer_finish(&writer, bytes)};
        sw_get_residual(&reader, &pose);
        REQUIRE(sw_bit_reader_done(&reader) && sw_keyframe_restore(&pose, &guess) &&
                    sw_pose_equal(&pose, &whole),
                "round %d", round);
        sw_body_state back;
        sw_keyframe_unpack(&pose, &back);
        REQUIRE(speed > 2.0 || fabsf(back.spin[1] - state.spin[1]) * radius < 0.024F, "round %d",
                round);
    }
}

TEST(a_compact_snapshot_has_its_golden_bytes_and_comes_back)
{
    const uint64_t tick = 5000000050;
    const sw_body_state states[2] = {golden_boat(100.0, 4.0F), golden_boat(101.125, 4.5F)};
    const sw_baseline baseline = {sw_keyframe_pack(&states[0], 3.0F), tick - 17, true, 0};
    const sw_guess guess = sw_guess_from(&baseline, tick - 2, 60);
    const sw_packed_pose pose = sw_keyframe_pack(&states[1], 3.0F);
    sw_body_state cargo = sw_state_default(0);
    cargo.position[1] = 1.5;
    cargo.mass = 50.0F;
    const sw_body_record records[] = {{SW_RECORD_CHECK, 3, .checksum = 0xEF, .compact = true},
                                      {SW_RECORD_POSE, 900, .relative = true, .keep = true,
                                       .compact = true, .tick = tick - 2, .steps = true,
                                       .pose = sw_keyframe_subtract(&pose, &guess)},
                                      {SW_RECORD_POSE, 901, .describes = true, .state = cargo,
                                       .compact = true, .same_model = true, .tick = tick,
                                       .deck_slot = 900, .pose = sw_keyframe_pack(&cargo, 1.0F)}};
    const sw_event touch = {
        SW_EVENT_CONTACT_END,  .tick = tick - 1,
        .body = BODY(1, 901),  .position = {102, 0.5, -900000},
        .other = BODY(2, 900), .detail = &(sw_event_detail){.normal = {0, 1, 0}}};
    sw_bit_writer writer;
    sw_bit_writer_start(&writer, SW_MAX_DATAGRAM);
    sw_put_heading(&writer, &(sw_snapshot_heading){4, tick, 9, 0, true});
    sw_put_list_end(&writer);
    sw_put_list_end(&writer);
    for (int i = 0; i < 3; i++) {
        sw_put_body(&writer, tick, i > 0 ? records[i - 1].slot + 1 : 0, &records[i]);
    }
    sw_put_bodies_end(&writer, true);
    sw_put_ending(&writer, (sw_snapshot_ending){true, true});
    ck_assert(sw_put_touch(&writer, &(sw_touch_context){tick, .compact = true}, &touch));
    uint8_t bytes[SW_MAX_DATAGRAM];
    sw_bit_reader reader = {.bytes = bytes, .size = sw_bit_writer_finish(&writer, bytes)};
    require_golden("snapshot-compact", bytes, reader.size);

    sw_body_record back;
    ck_assert(sw_get_heading(&reader).compact && !sw_get_flag(&reader) && !sw_get_flag(&reader));
    ck_assert(sw_get_compact_body(&reader, tick, 0, &back) && back.checksum == 0xEF);
    ck_assert(sw_get_compact_body(&reader, tick, 4, &back) && back.steps && back.tick == tick - 2);
    ck_assert(sw_keyframe_restore(&back.pose, &guess) && sw_pose_equal(&back.pose, &pose));
    ck_assert(sw_get_compact_body(&reader, tick, 901, &back) && back.deck_slot == 900);
    ck_assert(back.same_model && back.state.mass == 50.0F && back.pose.position[1] == 384);
    ck_assert(!sw_get_compact_body(&reader, tick, 902, &back) && sw_get_ending(&reader).ready);
    sw_event heard;
    ck_assert(sw_get_touch(&reader, &(sw_touch_context){tick, .compact = true}, &heard,
                           &(sw_event_detail){0}));
    ck_assert(heard.body == touch.body && heard.other == touch.other && heard.position[1] == 0.5);
    ck_assert(sw_bit_reader_done(&reader));
}

TEST_LOOP(an_event_of_a_later_kind_keeps_its_kind_and_its_water, 3)
{
    static const unsigned kinds[] = {15, 16, 270};
    const sw_event sent = {.kind = (sw_event_kind)kinds[_i], .tick = 7, .body = 9, .water = 65535};
    uint8_t bytes[SW_MAX_DATAGRAM];
    sw_bit_writer writer;
    sw_bit_writer_start(&writer, sizeof bytes);
    sw_put_event(&writer, 8, &sent);
    sw_bit_reader reader = {.bytes = bytes, .size = sw_bit_writer_finish(&writer, bytes)};
    ck_assert_uint_eq(bytes[0] >> 1 & 15, 15);
    sw_event got;
    ck_assert(sw_get_event(&reader, 8, &got, &(sw_event_detail){0}));
    ck_assert_uint_eq(got.kind, sent.kind);
    ck_assert_uint_eq(got.water, sent.water);
}
