/* The library's whole server, with its recording. The program is linked so that the disk's pace
 * changes nothing: what the server sees as durable rises only when this has waited for it. */
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "kernel/tables/commands.h"
#include "replay/recorder.h"
#include "replay/verify.h"
#include "server/core/state.h"
#include "server/host/host.h"
#include "sim/share/share.h"
#include "tests/sessions/play.h"

#define SYNC_SECONDS 0.5

enum { HASHES = 1024 };

static char path[PATH_MAX];
static sw_record_def recording;
static uint64_t durable_tick, hashes[HASHES];
static off_t durable_bytes;
static bool flush_wanted;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
__typeof__(sw_recorder_flush) __real_sw_recorder_flush, __wrap_sw_recorder_flush;
__typeof__(sw_recorder_inspect) __real_sw_recorder_inspect, __wrap_sw_recorder_inspect;
int __wrap_fsync(int file), __wrap_fdatasync(int file);

void __wrap_sw_recorder_flush(sw_recorder *recorder)
{
    (void)recorder;
    flush_wanted = true;
}

sw_status __wrap_sw_recorder_inspect(sw_recorder *recorder, sw_recorder_health *health,
                                     bool *replacing, sw_error *latest)
{
    const sw_status status = __real_sw_recorder_inspect(recorder, health, replacing, latest);
    health->durable_tick =
        durable_tick < health->durable_tick ? durable_tick : health->durable_tick;
    return status;
}

int __wrap_fsync(int file)
{
    return file < 0 ? -1 : 0;
}

int __wrap_fdatasync(int file)
{
    return __wrap_fsync(file);
}

static void sync_recording(const game *g)
{
    sw_recorder *recorder = g->rig.server->host->recorder;
    __real_sw_recorder_flush(recorder);
    // NOLINTEND(bugprone-reserved-identifier)
    durable_tick = sw_sim_tick(g->rig.sim);
    for (sw_recorder_health health;; nanosleep(&(struct timespec){.tv_nsec = 300000}, NULL)) {
        MUST(DIVERGED, sw_recorder_check(recorder, &health, &error));
        if (health.durable_tick >= durable_tick) {
            break;
        }
    }
    struct stat about;
    durable_bytes = stat(path, &about) == 0 ? about.st_size : 0;
    flush_wanted = false;
}

static void mark(game *g, sw_body_id body, bool placed)
{
    if (body != 0 && SW_SLOT_OF(body) < MOST_SLOTS) {
        g->driven[SW_SLOT_OF(body)] = true;
        g->placed[SW_SLOT_OF(body)] |= placed;
    }
}

/* The checks see for themselves what is spawned, teleported or given another model. */
static void hear_command(void *user, const sw_command *command)
{
    game *g = user;
    result->commands |= UINT64_C(1) << command->kind;
    if (command->kind == SW_COMMAND_JOIN) {
        mark(g, command->as.joint.bodies[0], false);
        mark(g, command->as.joint.bodies[1], false);
    } else if (sw_command_is_on_body(sw_command_type_of(command->kind))) {
        mark(g, command->body, command->kind == SW_COMMAND_PLACE);
    }
}

static void hear_log(void *user, sw_log_level level, const char *event, const char *text)
{
    (void)user;
    if (level == SW_LOG_ERROR) {
        fail(FAILED_CALL, "the server logged %s: %s", event, text);
    }
    if (strcmp(event, "rules_error") == 0 || strcmp(event, "rules_stopped") == 0) {
        fail(FAILED_CALL, "the rules failed: %s", text);
    }
}

static sw_sim_def threads_of(const part_keys *keys)
{
    sw_sim_def sim = sw_sim_def_default();
    sim.threads = (uint32_t)key_number(keys, "threads", 1);
    sim.start_tick = (uint64_t)key_number(keys, "start_tick", 0);
    note(FEATURE_THREADS, sim.threads > 1);
    return sim;
}

/* `world` is NULL for a resume. */
static void open_server(game *g, const part_keys *keys, const char *world)
{
    const sw_sim_def sim = threads_of(keys);
    sw_server_def def = sw_server_def_default();
    def.sim = &sim;
    def.world = world;
    *(world ? &def.record : &def.resume) = path;
    def.recording = &recording;
    def.listen = RIG_ADDRESS;
    def.max_clients = 4 * SEATS;
    def.key = g->rig.def.sealed ? g->rig.key : NULL;
    def.log = hear_log;
    durable_tick = UINT64_MAX;
    MUST(world ? INVALID : DIVERGED, sw_server_create(&def, &g->rig.server, &error));
    g->rig.sim = g->rig.server->host->sim;
    g->tick_rate = sw_world_tick_rate(sw_sim_world(g->rig.sim));
    sw_sim_set_tap(g->rig.sim, &(sw_sim_listener){.user = g, .command = hear_command});
    const sw_query status = sw_query_default(SW_QUERY_STATUS);
    sw_reply reply;
    MUST(FAILED_CALL, sw_server_query(g->rig.server, &status, &reply, &error));
    g->epoch = ((const sw_server_status *)reply.answers)->epoch;
    sync_recording(g);
}

static void keep_hash(const sw_sim *sim)
{
    hashes[sw_sim_tick(sim) % HASHES] = sw_sim_hash(sim);
}

void host_start(game *g, const part_keys *keys)
{
    char world[PATH_MAX];
    snprintf(world, sizeof world, "%s/world.yaml", g->folder);
    snprintf(path, sizeof path, "%s/run.swr", g->folder);
    recording = sw_record_def_default();
    recording.checkpoint_seconds = (uint32_t)key_number(keys, "checkpoint_seconds", 10);
    recording.full_detail = key_number(keys, "full_detail", 0) != 0;
    g->rig.def.sealed = key_number(keys, "sealed", 0) != 0;
    memset(g->rig.key, 7, sizeof g->rig.key);
    open_server(g, keys, world);
    keep_hash(g->rig.sim);
    witness_remember(&g->witness);
}

void host_tick(game *g)
{
    MUST(FAILED_CALL, sw_server_tick(g->rig.server, network_now_ns(), &error));
    keep_hash(g->rig.sim);
    if (flush_wanted ||
        (double)(sw_sim_tick(g->rig.sim) - durable_tick) >= SYNC_SECONDS * g->tick_rate) {
        sync_recording(g);
    }
}

/* Gives the last tick. */
static uint64_t verify(void)
{
    sw_recording *file;
    sw_verdict judged;
    MUST(DIVERGED, sw_recording_open(path, &file, &error));
    const sw_recording_info *info = sw_recording_describe(file);
    const sw_verify_def whole = {.from = info->first_tick, .to = info->last_tick};
    MUST(DIVERGED, sw_verify(file, &whole, &judged, &error));
    MUST(DIVERGED, sw_recording_check_damage(file, &error));
    sw_recording_close(file);
    result->effort.ticks_verified += judged.last_tick - judged.first_tick;
    return judged.last_tick;
}

/* A crash tells no client, and leaves what was durable with the start of the next chunk. A stop
 * runs one more tick if there are rules. */
void host_restart(game *g, const part_keys *keys, bool crashes)
{
    const uint64_t last = sw_sim_tick(g->rig.sim), kept = crashes ? durable_tick : last;
    const off_t bytes = durable_bytes + (off_t)key_number(keys, "torn", 0);
    network_cut(sw_server_socket(g->rig.server), crashes);
    MUST(DIVERGED, sw_server_destroy(g->rig.server, &error));
    struct stat about;
    if (crashes && (stat(path, &about) != 0 || (about.st_size > bytes && truncate(path, bytes)))) {
        fail(INVALID, "cannot cut %s", path);
    }
    open_server(g, keys, NULL);
    const uint64_t tick = sw_sim_tick(g->rig.sim);
    if (tick < kept || tick > last + 1) {
        fail(DIVERGED, "it resumed at tick %" PRIu64 ", not %" PRIu64, tick, kept);
    }
    if (tick <= last && sw_sim_hash(g->rig.sim) != hashes[tick % HASHES]) {
        fail(DIVERGED, "it resumed at tick %" PRIu64 " with another hash", tick);
    }
    keep_hash(g->rig.sim);
    witness_remember(&g->witness);
    note(crashes ? FEATURE_CRASH : FEATURE_STOP, true);
}

void host_finish(game *g)
{
    const uint64_t last = sw_sim_tick(g->rig.sim);
    note(FEATURE_RULES, sw_server_statistics(g->rig.server).rules.commands > 0);
    MUST(DIVERGED, sw_server_destroy(g->rig.server, &error));
    if (verify() < last) {
        fail(DIVERGED, "the recording ends before tick %" PRIu64, last);
    }
}
