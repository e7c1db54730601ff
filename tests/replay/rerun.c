#include "replay/rerun/rerun.h"

#include <stdio.h>
#include <stdlib.h>

#include "replay/file/command_log.h"
#include "replay/recorder.h"
#include "tests/replay/session.h"

#define CRATE "crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}"
#define BARREL "barrel: {shapes: [{box: [1, 2, 1]}], density: 0.4}"
#define MODELS CRATE ", " BARREL
#define OCEAN "{name: ocean, kind: ocean, sea: swell}"
#define TUG "{name: tug, model: crate, at: [0, 0, 0]}"
#define OTHERS                                                                                     \
    "{name: buoy, model: barrel, at: [0, 0, 40], water: ocean}, {model: crate, at: [0, 0, 80]}"
#define MOORING "{kind: rope, between: [buoy], at: [0, 0, 40], to: [0, -5, 40]}"

enum { TICKS = 70, TUG_LINE = 0, BUOY_LINE, UNNAMED_LINE, BARGE_LINE };

static sw_world *harbor(const char *waters, const char *models, const char *bodies,
                        const char *joints)
{
    return test_world("tick_rate: 20\n"
                      "seas:\n"
                      "  swell: {waves: [{length: 20, amplitude: 0.3}]}\n"
                      "  chop: {waves: [{length: 9, amplitude: 0.3, direction: 90}]}\n"
                      "water: [%s]\nmodels: {%s}\nbodies: [%s]\njoints: [%s]\n",
                      waters, models, bodies, joints);
}

static void give(sw_sim *sim, sw_command command)
{
    ASSERT_OK(sw_sim_command(sim, &command, NULL, &error));
}

static void give_spawn(sw_sim *sim, const char *name, double x, float vx)
{
    sw_command spawn = sw_command_default(SW_COMMAND_SPAWN);
    snprintf(spawn.as.spawn.model, SW_NAME_SIZE, "crate");
    snprintf(spawn.as.spawn.name, SW_NAME_SIZE, "%s", name);
    spawn.as.spawn.position[0] = x;
    spawn.as.spawn.velocity[0] = vx;
    spawn.as.spawn.motion = vx != 0 ? SW_MOTION_KINEMATIC : SW_MOTION_DYNAMIC;
    give(sim, spawn);
}

/* A barge is spawned and, in the same tick, roped to the tug; later both ropes are worked. */
static void tow(sw_sim *sim, uint64_t tick)
{
    const sw_body_id tug = sw_sim_find_body(sim, "tug"), barge = 1U << SW_SLOT_BITS | 3;
    sw_command command = sw_command_default(SW_COMMAND_IMPULSE);
    if (tick == 3) {
        command = sw_command_default(SW_COMMAND_CHANGE_WATER);
        command.as.change = (sw_change){.water = "ocean", .sea = "chop", .over = 0.5};
    } else if (tick == 5) {
        give_spawn(sim, "barge", -4, 0);
        command = sw_command_default(SW_COMMAND_JOIN);
        command.as.joint = (sw_joint_def){
            .kind = SW_JOINT_ROPE, .bodies = {tug, barge}, .to = {-4, 0, 0}, .axis = {0, 1, 0}};
    } else if (tick == 30) {
        command = sw_command_default(SW_COMMAND_WINCH);
        command.as.winch = (sw_winch){.joint = 1, .length = 3, .speed = 1};
    } else if (tick == 50) {
        command = sw_command_default(SW_COMMAND_UNJOIN);
        command.as.joint_id = 2;
    } else {
        command.body = tug;
        command.as.push.linear[0] = 50;
    }
    give(sim, command);
}

static sw_body_id made_ids[16];
static size_t made_count;

static sw_recording *record(void (*script)(sw_sim *, uint64_t), bool with_ids)
{
    const char *path = test_scratch_path("run.swr");
    sw_record_def def = session_def();
    def.offline = true;
    sw_sim *sim;
    sw_recorder *recorder;
    ASSERT_OK(sw_sim_create(harbor(OCEAN, MODELS, TUG "," OTHERS, MOORING), NULL, &sim, &error));
    ASSERT_OK(sw_recorder_start(sim, path, &def, &recorder, &error));
    if (!with_ids) {
        sw_recorder_set_source(recorder, SW_RECORDED_IDS, (sw_section_source){0});
    }
    made_count = 0;
    for (uint64_t tick = 1; tick <= TICKS; tick++) {
        script(sim, tick);
        ASSERT_OK(sw_sim_step(sim, &error));
        size_t count;
        const sw_result *results = sw_sim_results(sim, &count);
        SW_EACH (const sw_result, result, results, count) {
            REQUIRE(result->error.status == SW_OK || script != tow, "%s", result->error.message);
            made_ids[made_count] = result->id;
            made_count += result->id != 0;
        }
    }
    ASSERT_OK(sw_recorder_stop(recorder, &error));
    sw_sim_destroy(sim);
    return open_recording(path);
}

static char notes[8192];

static void keep_note(void *user, const char *label, const char *text)
{
    (void)user;
    snprintf(notes + strlen(notes), sizeof notes - strlen(notes), "%s: %s\n", label, text);
}

#define ASSERT_NOTED(text) REQUIRE(strstr(notes, text), "no \"%s\" in: %s", text, notes)

/* Closes the recording. The report lasts until the next. */
static const sw_rerun_report *rerun(sw_recording *recording, uint64_t from, sw_world *world)
{
    static sw_rerun_report report;
    free(report.strays.at);
    notes[0] = '\0';
    const sw_rerun_def def = {.from = from, .to = TICKS, .world = world, .note = keep_note};
    ASSERT_OK(sw_rerun(recording, &def, &report, &error));
    sw_recording_close(recording);
    return &report;
}

static void assert_alike(const sw_stray *stray)
{
    REQUIRE(stray->measured && stray->presence == SW_IN_BOTH && stray->distance < 1e-9,
            "\"%s\" strays by %g m", stray->name, stray->distance);
}

static void assert_all_alike(const sw_rerun_report *report, size_t count)
{
    ck_assert_uint_eq(report->strays.count, count);
    REQUIRE(report->refused == 0, "%s", notes);
    SW_LIST_EACH (const sw_stray, stray, report->strays) {
        assert_alike(stray);
    }
}

TEST_LOOP(the_same_build_and_world_repeat_a_session_from_any_checkpoint, 4)
{
    const uint64_t from = _i & 1 ? 25 : 0;
    const sw_rerun_report *report = rerun(
        record(tow, true), from, _i & 2 ? harbor(OCEAN, MODELS, TUG "," OTHERS, MOORING) : NULL);
    assert_all_alike(report, 4);
    ck_assert_uint_eq(report->judged_ticks, from ? TICKS - 20 + 1 : TICKS + 1);
    REQUIRE(!strstr(notes, "changed"), "%s", notes);
}

TEST_LOOP(commands_follow_bodies_and_joints_whose_ids_an_edit_has_shifted, 2)
{
    sw_world *world =
        harbor(OCEAN, MODELS,
               "{model: crate, at: [0, 0, 300]}, {name: far, model: crate, at: [0, 0, 200]}," OTHERS
               "," TUG,
               "{kind: rope, between: [far], at: [0, 0, 200], to: [0, -9, 200]}," MOORING);
    const sw_rerun_report *report = rerun(record(tow, _i), 0, world);
    assert_all_alike(report, 4);
    SW_LIST_EACH (const sw_stray, stray, report->strays) {
        ck_assert_uint_ne(stray->id, stray->rerun_id);
    }
    ASSERT_NOTED("body \"far\" of model \"crate\" is new");
}

static void idle(sw_sim *sim, uint64_t tick)
{
    (void)sim;
    (void)tick;
}

/* The swell runs along x, so a body moves the same at any z. */
TEST(a_stray_is_measured_in_metres)
{
    sw_world *world =
        harbor(OCEAN, MODELS, "{name: tug, model: crate, at: [0, 0, 3]}," OTHERS, MOORING);
    const sw_rerun_report *report = rerun(record(idle, true), 0, world);
    ASSERT_NEAR(report->strays.at[TUG_LINE].distance, 3.0, 1e-3);
    assert_alike(&report->strays.at[BUOY_LINE]);
    ASSERT_NOTED("\"tug\" starts with position[2] 3, not 0");
}

TEST(commands_for_a_body_that_is_gone_are_refused_and_move_no_other)
{
    const sw_rerun_report *report =
        rerun(record(tow, true), 0, harbor(OCEAN, MODELS, OTHERS, MOORING));
    ck_assert_int_eq(report->strays.at[TUG_LINE].presence, SW_ONLY_RECORDED);
    ck_assert(!report->strays.at[TUG_LINE].measured);
    assert_alike(&report->strays.at[BUOY_LINE]);
    assert_alike(&report->strays.at[UNNAMED_LINE]);
    ck_assert(report->strays.at[BARGE_LINE].distance > 0.1);
    ck_assert_uint_eq(report->refused, TICKS - 2); /* all but the weather and the winch */
    ASSERT_NOTED("refused: join from source 0 at tick 5: only the recording has body 131072");
}

/* The weather that a command set before the start must last, and the buoy must keep its water. */
TEST(an_edit_reaches_a_session_that_is_under_way)
{
    sw_world *world = harbor(
        "{name: pond, kind: lake, level: 50, outline: [[900, 0], [950, 0], [950, 50]]}," OCEAN,
        "crate: {shapes: [{box: [1, 1, 1]}], density: 0.9}," BARREL, TUG, "");
    const sw_rerun_report *report = rerun(record(tow, true), 20, world);
    ASSERT_NOTED("changed: model \"crate\" differs");
    ASSERT_NOTED("changed: water \"pond\" is new");
    ck_assert_uint_eq(report->refused, 0);
    assert_alike(&report->strays.at[BUOY_LINE]);
    ck_assert(report->strays.at[UNNAMED_LINE].distance > 0.3); /* it lies 0.4 m deeper */
}

TEST(another_tick_rate_is_refused)
{
    sw_recording *recording = record(idle, true);
    const sw_rerun_def def = {
        .to = TICKS, .world = test_world("tick_rate: 30\n"), .note = keep_note};
    sw_rerun_report report;
    ASSERT_FAILS(sw_rerun(recording, &def, &report, &error), SW_INVALID, "20 ticks a second");
    free(report.strays.at);
    sw_recording_close(recording);
}

/* Slots are freed and used again. A body leaves the world at about tick 45, so no command shows
 * that the spawn at 55 takes its slot. */
static void come_and_go(sw_sim *sim, uint64_t tick)
{
    if (tick == 2 || tick == 9 || tick == 22 || tick == 55 || tick == 65) {
        give(sim, sw_command_default(SW_COMMAND_REMOVE)); /* refused, so not recorded */
        give_spawn(sim, "", 10.0 * (double)tick, 0);
    } else if (tick == 7 || tick == 21) {
        sw_command removal = sw_command_default(SW_COMMAND_REMOVE);
        removal.body = sw_sim_find_body(sim, tick == 7 ? "tug" : "buoy");
        give(sim, removal);
    } else if (tick == 35) {
        give_spawn(sim, "runaway", SW_MAX_DISTANCE - 50, 100);
    }
}

TEST_LOOP(the_ids_that_commands_made_are_stored_or_derived_and_never_wrong, 2)
{
    sw_recording *recording = record(come_and_go, _i);
    sw_cursor cursor;
    sw_command_log log = {0};
    size_t seen = 0;
    sw_cursor_init(&cursor, recording);
    ASSERT_OK(sw_cursor_seek(&cursor, sw_recording_describe(recording)->checkpoints, &error));
    while (cursor.entry.kind != SW_CHUNK_END) {
        ASSERT_OK(sw_command_log_read(&log, &cursor, &error));
        SW_LIST_EACH (const sw_logged_command, entry, log) {
            const bool spawns = entry->command.kind == SW_COMMAND_SPAWN;
            ck_assert_int_eq(entry->guessed, !_i && spawns && cursor.entry.tick == 55);
            ck_assert(entry->guessed || entry->id == (spawns ? made_ids[seen] : 0));
            seen += spawns;
        }
        ASSERT_OK(sw_cursor_next(&cursor, &error));
    }
    ck_assert_uint_eq(seen, 6);
    sw_command_log_free(&log);
    sw_cursor_free(&cursor);
    assert_all_alike(rerun(recording, 0, NULL), 9);
}
