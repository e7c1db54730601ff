/* The track, read by a build whose forces differ from those of the build that recorded it. This
 * program is linked with a wrapper around the step, which adds a drag and a push when asked. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/body/step.h"
#include "kernel/list.h"
#include "replay/file/track_reader.h"
#include "replay/motion.h"
#include "replay/tracking.h"
#include "tests/replay/session.h"

enum { TICKS = 400, MOST_SLOTS = 12 };

static bool other_forces;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__typeof__(sw_step_with_inertia) __real_sw_step_with_inertia, __wrap_sw_step_with_inertia;

void __wrap_sw_step_with_inertia(const sw_step *step, const sw_step_job *jobs, size_t count,
                                 sw_inertia *const *inertias)
{
    __real_sw_step_with_inertia(step, jobs, count, inertias);
    for (size_t i = 0; other_forces && i < count; i++) {
        if (jobs[i].to->motion == SW_MOTION_DYNAMIC) {
            jobs[i].to->velocity[0] *= 0.98F;
            jobs[i].to->velocity[2] += 0.02F;
        }
    }
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static sw_sim *harbour(uint32_t tick_rate)
{
    sw_sim *sim;
    sw_world *world = test_world(
        "tick_rate: %u\n"
        "seas: {swell: {height: 1.5, period: 5}}\n"
        "water: [{name: ocean, kind: ocean, sea: swell}]\n"
        "models:\n"
        "  crate: {shapes: [{box: 1}], density: 0.5}\n"
        "  ball: {shapes: [{sphere: 0.2}], density: 0.8, restitution: 0.8}\n"
        "  quay: {shapes: [{box: [10, 1, 10]}], mass: 20000, restitution: 0.8}\n"
        "  skiff: {shapes: [{box: [4, 0.8, 1.6]}], mass: 600, center_of_mass: [-0.5, -0.1, 0],\n"
        "          propellers: [{at: [-2, -0.4, 0], thrust: 2500}]}\n"
        "bodies:\n"
        "  - {name: skiff, model: skiff, at: [0, 0.3, 0], controls: {throttle: 1}}\n"
        "  - {name: tow, model: crate, at: [-5, 0, 0]}\n"
        "  - {name: quay, model: quay, at: [0, 3, -30], motion: static}\n"
        "  - {name: bouncer, model: ball, at: [0, 8, -30]}\n"
        "  - {name: shot, model: ball, at: [0, 4, 30], velocity: [250, 5, 0]}\n"
        "  - {name: tumbler, model: crate, at: [0, 20, 60], spin: [9, 20, 4]}\n"
        "  - {name: far, model: crate, at: [-900000, 0, 700000]}\n"
        "joints: [{kind: rope, between: [skiff, tow], at: [-2, 0, 0], to: [-4.5, 0, 0], length: "
        "3}]\n",
        tick_rate);
    ASSERT_OK(sw_sim_create(world, NULL, &sim, &error));
    return sim;
}

enum { SPAWN = 31, TELEPORT = 62, NEW_MODEL = 93, PUSH = 124, DISABLE = 155, REMOVAL = 186 };

static void give_commands(sw_sim *sim)
{
    const uint64_t tick = sw_sim_tick(sim) + 1;
    sw_command command;
    if (tick == SPAWN || tick == REMOVAL + 1) {
        command = sw_command_default(SW_COMMAND_SPAWN);
        strcpy(command.as.spawn.model, "ball");
        snprintf(command.as.spawn.name, SW_NAME_SIZE, "%s", tick == SPAWN ? "guest" : "heir");
        memcpy(command.as.spawn.position, (double[]){0, 5, 90}, sizeof(double[3]));
    } else if (tick == TELEPORT) {
        command = sw_command_default(SW_COMMAND_PLACE);
        command.as.place =
            (sw_place){.set = SW_PLACE_POSITION, .teleport = true, .position = {50, 5, 90}};
    } else if (tick == NEW_MODEL) {
        command = sw_command_default(SW_COMMAND_MODEL);
        strcpy(command.as.name, "crate");
    } else if (tick == PUSH) {
        command = sw_command_default(SW_COMMAND_IMPULSE);
        command.as.push.linear[1] = 5000;
    } else if (tick == DISABLE) {
        command = sw_command_default(SW_COMMAND_MOTION);
        command.as.motion = SW_MOTION_DISABLED;
    } else if (tick == REMOVAL) {
        command = sw_command_default(SW_COMMAND_REMOVE);
    } else {
        return;
    }
    command.body = sw_sim_find_body(sim, "guest");
    ASSERT_OK(sw_sim_command(sim, &command, NULL, &error));
}

/* What the build that recorded it saw, by tick and slot. */
static sw_body truth[TICKS + 1][MOST_SLOTS];
static struct {
    size_t count;
    sw_event last;
} true_events[TICKS + 1];

static void note_truth(const sw_sim *sim)
{
    const uint64_t tick = sw_sim_tick(sim);
    sw_body body;
    memset(truth[tick], 0, sizeof truth[tick]);
    for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
        truth[tick][SW_SLOT_OF(body.id)] = body;
    }
    const sw_event *events = sw_sim_events(sim, &true_events[tick].count);
    if (true_events[tick].count > 0) {
        true_events[tick].last = events[true_events[tick].count - 1];
    }
}

/* With a stop and a resume at `resume_tick`, unless that is 0. */
static const char *record_harbour(uint32_t tick_rate, uint64_t resume_tick)
{
    const char *path = test_scratch_path("run.swr");
    sw_record_def def = sw_record_def_default();
    def.offline = true;
    def.checkpoint_seconds = 200 / tick_rate + 1;
    sw_resume_def resume = sw_resume_def_default();
    resume.record = &def;
    sw_recorder *recorder;
    other_forces = false;
    sw_sim *sim = harbour(tick_rate);
    ASSERT_OK(sw_recorder_start(sim, path, &def, &recorder, &error));
    note_truth(sim);
    while (sw_sim_tick(sim) < TICKS) {
        give_commands(sim);
        ASSERT_OK(sw_sim_step(sim, &error));
        note_truth(sim);
        if (sw_sim_tick(sim) == resume_tick) {
            ASSERT_OK(sw_recorder_stop(recorder, &error));
            sw_sim_destroy(sim);
            ASSERT_OK(sw_sim_resume(path, &resume, &sim, &recorder, &error));
        }
    }
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    sw_sim_destroy(sim);
    return path;
}

/* The furthest that any body's origin is from the truth, or a point 0.5 m from it is turned. */
static double worst_miss(const sw_sim *sim)
{
    const sw_body *expected = truth[sw_sim_tick(sim)];
    double worst = 0.0;
    for (uint32_t slot = 0; slot < MOST_SLOTS; slot++) {
        const sw_body_table table = sw_sim_table(sim);
        ck_assert_uint_eq(slot < table.slot_count ? table.slots[slot].id : 0, expected[slot].id);
        if (expected[slot].id != 0) {
            const sw_body_state *a = &table.states[slot], *b = &expected[slot].state;
            REQUIRE(a->model == b->model && a->motion == b->motion, "slot %u differs", slot);
            const sw_v3 arm = {0.3, 0.4, 0.0};
            const double turned = sw_v3_distance(sw_quat_rotate(sw_quat_loadf(a->rotation), arm),
                                                 sw_quat_rotate(sw_quat_loadf(b->rotation), arm));
            worst = fmax(worst, sw_v3_distance(sw_v3_load(a->position), sw_v3_load(b->position)));
            worst = fmax(worst, turned);
        }
    }
    return worst;
}

static void check_events(const sw_sim *sim)
{
    size_t count;
    const sw_event *events = sw_sim_events(sim, &count);
    const sw_event *last = &true_events[sw_sim_tick(sim)].last;
    ck_assert_uint_eq(count, true_events[sw_sim_tick(sim)].count);
    if (count > 0) {
        const sw_event *shown = &events[count - 1];
        ck_assert(shown->kind == last->kind && shown->tick == last->tick &&
                  shown->body == last->body && shown->other == last->other &&
                  shown->joint == last->joint && shown->water == last->water);
        ASSERT_NEAR(sw_v3_distance(sw_v3_load(shown->position), sw_v3_load(last->position)), 0.0,
                    0.0005);
        ASSERT_NEAR(shown->speed, last->speed, 0.0005);
        ASSERT_NEAR(shown->radius, last->radius, 0.0005);
    }
}

static const uint32_t rates[] = {20, 60, 144};

TEST_LOOP(other_forces_show_every_pose_within_a_centimetre_and_every_event, SW_COUNT(rates))
{
    const char *path = record_harbour(rates[_i], 0);
    other_forces = true;
    sw_replay *replay;
    ASSERT_OK(sw_replay_open(path, NULL, &replay, &error));
    ck_assert_uint_eq(sw_replay_first_tick(replay), 0);
    ck_assert_uint_eq(sw_replay_last_tick(replay), TICKS);
    size_t tracked = 0;
    for (uint64_t tick = 0; tick <= TICKS; tick++) {
        const sw_sim *sim;
        ASSERT_OK(sw_replay_seek(replay, tick, &sim, &error));
        ASSERT_NEAR(worst_miss(sim), 0.0, 0.01);
        check_events(sim);
        tracked += sw_replay_pose_source(replay) == SW_POSES_TRACKED;
    }
    ck_assert_uint_ge(tracked, TICKS - 3);
    sw_replay_close(replay);
}

TEST(the_other_forces_take_their_own_simulation_metres_away)
{
    record_harbour(60, 0);
    other_forces = true;
    sw_sim *sim = harbour(60);
    while (sw_sim_tick(sim) < TICKS) {
        give_commands(sim);
        ASSERT_OK(sw_sim_step(sim, &error));
    }
    sw_body skiff;
    ASSERT_OK(sw_sim_body(sim, truth[TICKS][0].id, &skiff, &error));
    const sw_v3 recorded = sw_v3_load(truth[TICKS][0].state.position);
    ck_assert_double_gt(sw_v3_distance(sw_v3_load(skiff.state.position), recorded), 2.0);
    sw_sim_destroy(sim);
}

TEST(the_same_forces_give_every_bit_unless_the_stored_motion_is_asked_for)
{
    const char *path = record_harbour(60, 0);
    for (int stored = 0; stored < 2; stored++) {
        sw_replay_def def = sw_replay_def_default();
        def.stored = stored;
        sw_replay *replay;
        const sw_sim *sim;
        ASSERT_OK(sw_replay_open(path, &def, &replay, &error));
        ASSERT_OK(sw_replay_seek(replay, 333, &sim, &error));
        ck_assert_int_eq(sw_replay_pose_source(replay),
                         stored ? SW_POSES_TRACKED : SW_POSES_SIMULATED);
        ASSERT_NEAR(worst_miss(sim), 0.0, stored ? 0.01 : 0.0);
        ASSERT_FAILS(sw_replay_seek(replay, TICKS + 1, &sim, &error), SW_OUT_OF_WINDOW, "0 to 400");
        ck_assert_ptr_null(sim);
        sw_replay_close(replay);
    }
}

TEST(a_track_is_read_in_any_order_and_across_a_resume)
{
    const char *path = record_harbour(60, 170);
    other_forces = true;
    sw_replay *replay;
    ASSERT_OK(sw_replay_open(path, NULL, &replay, &error));
    static const uint64_t ticks[] = {399, 3, 241, 240, 239, 171, 170, 190, 0, TICKS, SPAWN};
    for (size_t i = 0; i < SW_COUNT(ticks); i++) {
        const sw_sim *sim;
        ASSERT_OK(sw_replay_seek(replay, ticks[i], &sim, &error));
        ASSERT_NEAR(worst_miss(sim), 0.0, 0.01);
    }
    sw_replay_close(replay);
}

static sw_body_id ray_down(const sw_sim *sim, sw_time time, double x, double z)
{
    sw_hit hit;
    ASSERT_OK(
        sw_sim_raycast(sim, time, (double[]){x, 9, z}, (double[]){x, -9, z}, 0, &hit, &error));
    return hit.body;
}

TEST(a_ray_between_ticks_does_not_meet_a_body_on_its_way_to_a_teleport)
{
    const char *path = record_harbour(60, 0);
    other_forces = true;
    sw_replay *replay;
    const sw_sim *sim;
    ASSERT_OK(sw_replay_open(path, NULL, &replay, &error));
    ASSERT_OK(sw_replay_seek(replay, TELEPORT, &sim, &error));
    const sw_body *before = &truth[TELEPORT - 1][7];
    const double *at = before->state.position;
    ck_assert_uint_eq(sw_sim_find_body(sim, "guest"), before->id);
    ck_assert_uint_eq(ray_down(sim, (sw_time){TELEPORT - 1, 0x8000}, at[0], at[2]), before->id);
    ck_assert_uint_eq(ray_down(sim, (sw_time){TELEPORT, 0}, 50, 90), before->id);
    sw_replay_close(replay);
}

/* The writer works on eight curves at once and the reader on one. The crowd fills two stretches. */
TEST_LOOP(a_reader_has_the_very_curves_of_the_writer_on_any_processor, SW_COUNT(rates))
{
    sw_sim *sim = NULL;
    ASSERT_OK(sw_sim_create(
        test_world("tick_rate: %u\nseas: {swell: {height: 2, period: 5, count: 4}}\n"
                   "water: [{name: ocean, kind: ocean, sea: swell}]\n"
                   "models: {crate: {shapes: [{box: 1}], density: 0.5}}\n"
                   "bodies:\n"
                   "- {model: crate, spin: [1, -3, 0], grid: {count: [41, 1, 1], step: 7}}\n"
                   "- {model: crate, at: [0, 9, 9], motion: static, grid: {count: [1990, 1, 1], "
                   "step: 3}}\n"
                   "- {model: crate, at: [0, 9, 20], motion: kinematic, velocity: [1, 0, 0]}\n"
                   "- {model: crate, at: [9e5, 1, 0], rotation: [1, 0, 1, 0], grid: {count: [27, "
                   "1, 1], step: 7}}\n",
                   rates[_i]),
        NULL, &sim, &error));
    sw_track_writer writers[2] = {{.plain = false}, {.plain = true}};
    sw_writer out[2] = {0};
    sw_track_reader reader = {0};
    sw_track_record_checkpoint(&writers[1], sim, &out[1]);
    sw_track_record_checkpoint(&writers[0], sim, &out[0]);
    ASSERT_OK(sw_track_read_checkpoint(&reader,
                                       (sw_reader){.bytes = out[0].bytes, .size = out[0].size}, 0,
                                       rates[_i], sw_sim_table(sim), &error));
    size_t far = 0;
    for (uint64_t tick = 1; tick <= 80; tick++) {
        ASSERT_OK(sw_sim_step(sim, &error));
        for (int i = 0; i < 2; i++) {
            out[i].size = 0;
            sw_track_record_tick(&writers[i], sim, &out[i]);
        }
        ck_assert(out[0].size == out[1].size &&
                  memcmp(out[0].bytes, out[1].bytes, out[0].size) == 0);
        sw_reader section = {.bytes = out[0].bytes, .size = out[0].size};
        sw_track_entry entry;
        do {
            ASSERT_OK(sw_track_read_entry(&reader, &section, tick, &entry, &error));
        } while (entry.kind != SW_TRACK_END);
        ASSERT_OK(sw_track_read_poses(&reader, section, tick, &error));
        for (size_t slot = 0; slot < reader.curves.count; slot++) {
            const sw_track_curve *read = &reader.curves.at[slot],
                                 *made = &writers[0].curves.at[slot];
            bool same = read->tick == made->tick;
            for (int i = 0; i < SW_LANES; i++) {
                same &= read->value[i] == made->value[i] && read->rate[i] == made->rate[i] &&
                        read->acceleration[i] == made->acceleration[i];
            }
            REQUIRE(same, "slot %zu differs at tick %d", slot, (int)tick);
            const sw_body_state *had = &sw_sim_table(sim).states[slot];
            sw_body_state shown;
            sw_track_evaluate(read, tick, rates[_i], (sw_v3){0}, &shown);
            far += sw_v3_distance(sw_v3_load(shown.position), sw_v3_load(had->position)) > 0.01;
        }
    }
    ck_assert_uint_lt(far, 80 * (41 + 27) / 100); /* of the poses of those that float */
    for (int i = 0; i < 2; i++) {
        sw_track_writer_free(&writers[i]);
        free(out[i].bytes);
    }
    sw_track_reader_free(&reader);
    sw_sim_destroy(sim);
}

TEST(bodies_at_rest_add_no_bytes)
{
    const char *path = test_scratch_path("rest.swr");
    sw_world *world = test_world("water: [{name: ocean, kind: ocean}]\n"
                                 "models: {post: {shapes: [{box: 1}], density: 0.5}}\n"
                                 "bodies: [{model: post, motion: static,\n"
                                 "          grid: {count: [5, 1, 5], step: 3.33}}]\n");
    sw_sim *sim;
    sw_recorder *recorder;
    ASSERT_OK(sw_sim_create(world, NULL, &sim, &error));
    ASSERT_OK(sw_recorder_start(sim, path, NULL, &recorder, &error));
    while (sw_sim_tick(sim) < 100) {
        ASSERT_OK(sw_sim_step(sim, &error));
    }
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    sw_sim_destroy(sim);

    sw_recording *recording = open_recording(path);
    sw_cursor cursor;
    sw_cursor_init(&cursor, recording);
    ASSERT_OK(sw_cursor_seek(&cursor, sw_recording_describe(recording)->checkpoints, &error));
    size_t ticks = 0;
    while (cursor.entry.kind != SW_CHUNK_END) {
        const size_t size =
            sw_record_section_find(cursor.entry.record.sections, SW_RECORDED_TRACK).size;
        ck_assert_int_eq(size > 0, sw_cursor_at_state(&cursor));
        ticks += cursor.entry.kind == SW_CHUNK_TICKS;
        ASSERT_OK(sw_cursor_next(&cursor, &error));
    }
    ck_assert_uint_eq(ticks, 100);
    sw_cursor_free(&cursor);
    sw_recording_close(recording);
}

static size_t spoilt_place;
static uint8_t spoilt_bits;

static void spoil_first_tick(uint8_t *payload, size_t size)
{
    sw_reader ticks = {.bytes = payload, .size = size};
    sw_tick_record record;
    sw_tick_record_read(&ticks, SW_RECORDING_VERSION, &record);
    const sw_reader track = sw_record_section_find(record.sections, SW_RECORDED_TRACK);
    payload[(size_t)(track.bytes - payload) + spoilt_place % track.size] ^= spoilt_bits;
}

static sw_status seek_spoilt(const char *path, size_t place, uint8_t bits, sw_error *cause)
{
    spoilt_place = place;
    spoilt_bits = bits;
    sw_replay_def def = sw_replay_def_default();
    def.stored = true;
    sw_replay *replay;
    const sw_sim *sim;
    ASSERT_OK(sw_replay_open(edited_copy(path, "spoilt.swr", SW_CHUNK_TICKS, 1, spoil_first_tick),
                             &def, &replay, &error));
    const sw_status status = sw_replay_seek(replay, 20, &sim, cause);
    sw_body body;
    for (size_t cursor = 0; status == SW_OK && sw_sim_next_body(sim, &cursor, &body);) {
        ASSERT_OK(sw_state_check(&body.state, &error));
    }
    ASSERT_OK(sw_replay_seek(replay, 300, &sim, &error));
    ASSERT_NEAR(worst_miss(sim), 0.0, 0.01);
    sw_replay_close(replay);
    return status;
}

TEST(a_damaged_track_names_its_place_and_spoils_nothing_past_a_checkpoint)
{
    const char *path = record_harbour(60, 0);
    ASSERT_FAILS(seek_spoilt(path, 0, 0x40, &error), SW_MALFORMED,
                 "spoilt.swr: tick 1: its track is damaged near byte 1: an entry is of no known");
    for (size_t place = 0; place < 60; place++) {
        sw_error error;
        const sw_status status = seek_spoilt(path, place, (uint8_t)(1U << place % 8), &error);
        REQUIRE(status == SW_OK || strstr(error.message, "its track is damaged"), "%s",
                error.message);
    }
}

TEST(a_program_reads_a_sessions_parts_as_one)
{
    const char *paths[] = {test_scratch_path("parted.swr"), test_scratch_path("parted.000001.swr")};
    sw_record_def record = sw_record_def_default();
    record.offline = true;
    record.checkpoint_seconds = 1;
    record.rotate_seconds = 4;
    sw_recorder *recorder;
    other_forces = false;
    sw_sim *live = harbour(60);
    ASSERT_OK(sw_recorder_start(live, paths[0], &record, &recorder, &error));
    while (sw_sim_tick(live) < TICKS) {
        ASSERT_OK(sw_sim_step(live, &error));
        note_truth(live);
    }
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    sw_sim_destroy(live);

    sw_replay_def def = sw_replay_def_default();
    sw_replay *replay;
    const sw_sim *sim;
    ASSERT_OK(sw_replay_open(paths[0], &def, &replay, &error));
    ck_assert_int_eq(sw_replay_seek(replay, 100, &sim, NULL), SW_OUT_OF_WINDOW);
    sw_replay_close(replay);
    def.parts = &paths[1];
    def.part_count = 1;
    ASSERT_OK(sw_replay_open(paths[0], &def, &replay, &error));
    for (uint64_t tick = 100; tick <= TICKS; tick += 100) {
        ASSERT_OK(sw_replay_seek(replay, tick, &sim, &error));
        ASSERT_NEAR(worst_miss(sim), 0.0, 1e-6);
    }
    sw_replay_close(replay);
}
