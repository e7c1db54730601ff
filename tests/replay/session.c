#include "tests/replay/session.h"

#include <stdlib.h>
#include <time.h>
#include <zstd.h>

#include "content/file.h"
#include "kernel/error.h"
#include "sim/access.h"

sw_record_def session_def(void)
{
    sw_record_def def = sw_record_def_default();
    def.checkpoint_seconds = 1;
    return def;
}

sw_sim *session_sim(void)
{
    sw_world *world = test_world("tick_rate: %d\n"
                                 "seas:\n"
                                 "  swell: {waves: [{length: 20, amplitude: 0.5}]}\n"
                                 "  chop: {waves: [{length: 9, amplitude: 0.3, direction: 90}]}\n"
                                 "water: [{name: ocean, kind: ocean, level: 0, sea: swell}]\n"
                                 "models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}}\n"
                                 "bodies:\n"
                                 "  - {name: first, model: crate, at: [0, 1, 0]}\n"
                                 "  - {name: second, model: crate, at: [0, 0, 40]}\n"
                                 "  - {name: third, model: crate, at: [0, 0, 80]}\n",
                                 SESSION_RATE);
    sw_sim *sim;
    ASSERT_OK(sw_sim_create(world, NULL, &sim, &error));
    return sim;
}

session *session_start(const char *name, const sw_record_def *def)
{
    static session runs[8];
    static size_t used;
    session *run = &runs[used++ % SW_COUNT(runs)];
    const sw_record_def usual = session_def();
    *run = (session){.path = test_scratch_path(name), .sim = session_sim()};
    run->hashes[0] = sw_sim_hash(run->sim);
    ASSERT_OK(sw_recorder_start(run->sim, run->path, def ? def : &usual, &run->recorder, &error));
    return run;
}

static sw_command scripted_command(const sw_sim *sim, uint64_t tick)
{
    sw_command command = sw_command_default(SW_COMMAND_IMPULSE);
    if (tick == 7) {
        command = sw_command_default(SW_COMMAND_SPAWN);
        memcpy(command.as.spawn.model, "crate", sizeof "crate");
        command.as.spawn.position[2] = -40;
    } else if (tick == 13) {
        command = sw_command_default(SW_COMMAND_REMOVE);
        command.body = sw_sim_find_body(sim, "third");
    } else if (tick == 25) {
        command = sw_command_default(SW_COMMAND_CHANGE_WATER);
        command.as.change = (sw_change){.water = "ocean", .sea = "chop", .over = 0.5};
    } else {
        command.body = sw_sim_find_body(sim, "first");
        command.as.push.linear[0] = 64;
        command.source = tick % 4;
    }
    return command;
}

void session_step(sw_sim *sim)
{
    const uint64_t tick = sw_sim_tick(sim) + 1;
    if (tick % 6 == 1) {
        const sw_command command = scripted_command(sim, tick);
        ASSERT_OK(sw_sim_command(sim, &command, NULL, &error));
    }
    ASSERT_OK(sw_sim_step(sim, &error));
    size_t count;
    const sw_result *results = sw_sim_results(sim, &count);
    REQUIRE(count == 0 || results->error.status == SW_OK, "%s", results->error.message);
}

void session_sync(session *run)
{
    sw_recorder_flush(run->recorder);
    for (;;) {
        sw_recorder_health health;
        sw_error error;
        const sw_status status = sw_recorder_check(run->recorder, &health, &error);
        REQUIRE(health.failures == 0, "%s: %s", sw_status_name(status), error.message);
        if (health.durable_tick == sw_sim_tick(run->sim)) {
            return;
        }
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

void session_play(session *run, uint64_t tick)
{
    ck_assert_uint_lt(tick, SESSION_MOST_TICKS);
    while (sw_sim_tick(run->sim) < tick) {
        session_step(run->sim);
        run->hashes[sw_sim_tick(run->sim)] = sw_sim_hash(run->sim);
        if (sw_sim_tick(run->sim) % 10 == 0) {
            session_sync(run);
        }
    }
}

void session_stop(session *run)
{
    ASSERT_OK(sw_recorder_stop(run->recorder, &error));
    sw_sim_destroy(run->sim);
    run->recorder = NULL;
    run->sim = NULL;
}

session *session_record(const char *name, const sw_record_def *def, uint64_t ticks)
{
    session *run = session_start(name, def);
    session_play(run, ticks);
    session_stop(run);
    return run;
}

void session_fault(sw_sim *sim, const char *name, float change)
{
    sw_body_state *states = (sw_body_state *)sw_sim_table(sim).states;
    states[SW_SLOT_OF(sw_sim_find_body(sim, name))].velocity[1] += change;
}

sw_recording *open_recording(const char *path)
{
    sw_recording *recording;
    ASSERT_OK(sw_recording_open(path, &recording, &error));
    return recording;
}

sw_status verify_range(const sw_recording *recording, uint64_t from, uint64_t to,
                       sw_verdict *verdict, sw_error *error)
{
    sw_verdict unread;
    const sw_verify_def def = {.from = from, .to = to};
    return sw_verify(recording, &def, verdict ? verdict : &unread, error);
}

sw_status verify_file(const char *path, sw_verdict *verdict, sw_error *error)
{
    sw_recording *recording;
    SW_TRY(sw_recording_open(path, &recording, error));
    const sw_recording_info *info = sw_recording_describe(recording);
    sw_status status = verify_range(recording, info->first_tick, info->last_tick, verdict, error);
    status = status == SW_OK ? sw_recording_check_damage(recording, error) : status;
    sw_recording_close(recording);
    return status;
}

sw_writer read_file(const char *path)
{
    sw_writer file = {0};
    ASSERT_OK(sw_file_read(path, SIZE_MAX / 2, &file.bytes, &file.size, &error));
    file.capacity = file.size;
    return file;
}

size_t find_chunk(const sw_writer *file, sw_chunk_kind kind, uint64_t tick, sw_chunk *chunk)
{
    for (size_t at = SW_PREAMBLE_BYTES;; at += SW_CHUNK_HEADER_BYTES + chunk->stored_size) {
        REQUIRE(at + SW_CHUNK_HEADER_BYTES <= file->size &&
                    sw_chunk_unpack(file->bytes + at, chunk),
                "no chunk of kind %d", kind);
        if (chunk->kind == kind && chunk->last_tick >= tick) {
            return at;
        }
    }
}

const char *edited_copy(const char *path, const char *name, sw_chunk_kind kind, uint64_t tick,
                        void (*edit)(uint8_t *payload, size_t size))
{
    sw_chunk chunk;
    const sw_writer file = read_file(path);
    const size_t start = find_chunk(&file, kind, tick, &chunk);
    const size_t end = start + SW_CHUNK_HEADER_BYTES + chunk.stored_size;
    uint8_t plain[1 << 16], stored[1 << 17], header[SW_CHUNK_HEADER_BYTES];
    ck_assert_uint_eq(chunk.plain_size,
                      ZSTD_decompress(plain, sizeof plain, file.bytes + end - chunk.stored_size,
                                      chunk.stored_size));
    edit(plain, chunk.plain_size);
    chunk.stored_size = (uint32_t)ZSTD_compress(stored, sizeof stored, plain, chunk.plain_size, 1);
    chunk.checksum = sw_checksum(stored, chunk.stored_size);
    sw_chunk_pack(&chunk, header);

    sw_writer copy = {0};
    sw_write_bytes(&copy, file.bytes, start);
    sw_write_bytes(&copy, header, sizeof header);
    sw_write_bytes(&copy, stored, chunk.stored_size);
    sw_write_bytes(&copy, file.bytes + end, file.size - end);
    const char *written = test_scratch_file(name, copy.bytes, copy.size);
    free(copy.bytes);
    free(file.bytes);
    return written;
}

void edit_to_another_revision(uint8_t *head, size_t size)
{
    ck_assert_uint_ge(size, 4);
    sw_store_uint(head, sw_simulation_revision() + 1, 4);
}

double height_at(const sw_world *world, uint64_t tick)
{
    double height;
    sw_water_heights(sw_world_water(world), (sw_time){.tick = tick}, 0, (double[]){3, 4}, 1,
                     &height);
    return height;
}
