/* A fuzzer would never get past the checksums, so an input is a list of edits to a real recording:
 * to its chunks before they are sealed, and to the file's bytes afterwards. */
#include <seaway/record.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "replay/file/input.h"
#include "replay/file/output.h"
#include "replay/motion.h"
#include "replay/rights/section.h"
#include "replay/script_section.h"
#include "replay/verify.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_CHUNKS = 32, MOST_PAYLOAD = 4096, TICKS = 24 };
enum { SET_PAYLOAD, RESIZE, SET_HEADER, COPY_CHUNK, SET_FILE_BYTE, CUT_FILE, EDIT_COUNT };

typedef struct open_chunk {
    sw_chunk header;
    uint8_t payload[MOST_PAYLOAD];
} open_chunk;

static open_chunk original[MOST_CHUNKS];
static size_t chunk_count;

static void require(bool condition)
{
    if (!condition) {
        abort();
    }
}

static void record(const char *path)
{
    static const char text[] = "seaway: 1\ntick_rate: 20\n"
                               "seas: {swell: {waves: [{length: 20, amplitude: 0.5}]}}\n"
                               "water: [{name: ocean, kind: ocean, sea: swell}]\n"
                               "models: {buoy: {shapes: [{box: 1}], density: 0.5, column: {}}}\n"
                               "bodies: [{name: first, model: buoy}]\n";
    sw_world *world;
    sw_sim *sim = NULL;
    sw_recorder *recorder = NULL;
    sw_record_def def = sw_record_def_default();
    def.checkpoint_seconds = 1;
    def.full_detail = true;
    require(sw_world_parse(text, sizeof text - 1, "fuzz.yaml", &world, NULL) == SW_OK &&
            sw_sim_create(world, NULL, &sim, NULL) == SW_OK &&
            sw_recorder_start(sim, path, &def, &recorder, NULL) == SW_OK);
    sw_command push = sw_command_default(SW_COMMAND_IMPULSE);
    push.body = sw_sim_find_body(sim, "first");
    push.as.push.linear[0] = 100;
    sw_command wind = sw_command_default(SW_COMMAND_CHANGE_WATER);
    wind.as.change.kind = SW_CHANGE_WIND;
    require(sw_sim_command(sim, &push, NULL, NULL) == SW_OK &&
            sw_sim_command(sim, &wind, NULL, NULL) == SW_OK);
    for (int tick = 0; tick < TICKS; tick++) {
        require(sw_sim_step(sim, NULL) == SW_OK);
    }
    require(sw_recorder_stop(recorder, NULL) == SW_OK);
    sw_sim_destroy(sim);
}

static void make_original(void)
{
    char folder[] = "/tmp/seaway-fuzz-XXXXXX", path[64];
    require(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/original", folder);
    record(path);
    FILE *file = fopen(path, "rbe");
    require(file && unlink(path) == 0 && rmdir(folder) == 0 && fseek(file, 0, SEEK_END) == 0);
    sw_chunk_input input = {.fd = fileno(file), .size = (uint64_t)ftell(file), .path = path};
    for (uint64_t offset = SW_PREAMBLE_BYTES; offset < input.size; chunk_count++) {
        open_chunk *chunk = &original[chunk_count];
        sw_reader payload;
        require(chunk_count < MOST_CHUNKS &&
                sw_input_load(&input, offset, &chunk->header, NULL) == SW_OK &&
                sw_input_unpack(&input, offset, &chunk->header, &payload, NULL) == SW_OK &&
                payload.size <= MOST_PAYLOAD);
        memcpy(chunk->payload, payload.bytes, payload.size);
        offset = sw_chunk_end(offset, &chunk->header);
    }
    sw_input_free(&input);
    fclose(file);
}

typedef struct edit {
    unsigned kind;
    size_t chunk, place;
    uint8_t value;
} edit;

static bool next_edit(sw_reader *edits, edit *next)
{
    next->kind = (unsigned)sw_read_uint(edits, 1) % EDIT_COUNT;
    next->chunk = sw_read_uint(edits, 1) % chunk_count;
    next->place = sw_read_uint(edits, 2);
    next->value = (uint8_t)sw_read_uint(edits, 1);
    return !edits->failed;
}

static void edit_chunks(open_chunk *chunks, sw_reader edits)
{
    for (edit next; next_edit(&edits, &next);) {
        open_chunk *chunk = &chunks[next.chunk];
        if (next.kind == SET_PAYLOAD) {
            chunk->payload[next.place % (chunk->header.plain_size + 1)] = next.value;
        } else if (next.kind == RESIZE) {
            chunk->header.plain_size = (uint32_t)(next.place % MOST_PAYLOAD);
        } else if (next.kind == SET_HEADER) {
            ((uint8_t *)&chunk->header)[next.place % offsetof(sw_chunk, stored_size)] = next.value;
        } else if (next.kind == COPY_CHUNK) {
            *chunk = original[next.place % chunk_count];
        }
    }
}

static void write_file(int fd, const open_chunk *chunks, sw_reader edits)
{
    sw_packer packer;
    sw_output output = {.packer = &packer, .fd = fd, .size = SW_PREAMBLE_BYTES};
    require(sw_packer_init(&packer, "fuzz", NULL) == SW_OK &&
            write(fd, SW_RECORDING_MAGIC "\2\0\0\0", SW_PREAMBLE_BYTES) == SW_PREAMBLE_BYTES);
    for (const open_chunk *chunk = chunks; chunk < chunks + chunk_count; chunk++) {
        output.sequence = chunk->header.sequence;
        require(sw_output_chunk(&output, chunk->header, chunk->payload, chunk->header.plain_size,
                                NULL) == SW_OK);
    }
    sw_packer_free(&packer);
    for (edit next; next_edit(&edits, &next);) {
        const off_t place = (off_t)(next.place % output.size);
        require(next.kind != SET_FILE_BYTE || pwrite(fd, &next.value, 1, place) == 1);
        require(next.kind != CUT_FILE || ftruncate(fd, place) == 0);
    }
}

/* Whatever the track says, the bodies that it gives are valid and can be queried. */
static void show_stored_motion(const sw_recording *recording)
{
    const sw_recording_info *info = sw_recording_describe(recording);
    sw_motion_reader *reader;
    require(sw_motion_reader_create(recording, NULL, &reader, NULL) == SW_OK);
    sw_motion_reader_prefer_stored(reader);
    for (uint64_t tick = info->first_tick; tick <= info->first_tick + TICKS; tick++) {
        sw_error error;
        if (sw_motion_reader_seek(reader, tick, 1, &error) != SW_OK) {
            tick += TICKS / 3; /* each try would start again from a checkpoint */
            continue;
        }
        const sw_sim *sim = sw_motion_reader_sim(reader);
        sw_body body;
        for (size_t cursor = 0; sw_sim_next_body(sim, &cursor, &body);) {
            sw_authority authority;
            require(sw_state_check(&body.state, NULL) == SW_OK &&
                    sw_sim_authority(sim, body.id, &authority, NULL) == SW_OK);
        }
        sw_hit hit;
        sw_sim_raycast(sim, (sw_time){tick - 1, 1}, (double[]){0, 9, 0}, (double[]){0, -9, 0}, 0,
                       &hit, &error);
    }
    sw_motion_reader_destroy(reader);
}

static void use(const sw_recording *recording)
{
    const sw_recording_info *info = sw_recording_describe(recording);
    sw_error error;
    sw_verdict verdict;
    sw_world *world;
    sw_verify(recording, &(sw_verify_def){.from = info->first_tick, .to = info->last_tick},
              &verdict, &error);
    require(sw_diff(recording, recording, &verdict, &error) != SW_DIVERGED);
    show_stored_motion(recording);
    sw_rights rights = {0};
    sw_writer state = {0};
    sw_rights_load(&rights, recording, info->last_tick, &error);
    sw_rights_write_state(&rights, info->last_tick, &state);
    sw_rights_free(&rights);
    sw_script script = {0};
    sw_script_load(&script, recording, info->last_tick, &error);
    sw_script_free(&script);
    free(state.bytes);
    if (sw_recording_world(recording, &world, &error) == SW_OK) {
        double height;
        sw_water_heights(sw_world_water(world), (sw_time){.tick = info->last_tick}, 0,
                         (double[]){0, 0}, 1, &height);
        sw_world_destroy(world);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static open_chunk chunks[MOST_CHUNKS];
    if (chunk_count == 0) {
        make_original();
    }
    const sw_reader edits = {.bytes = data, .size = size};
    const int fd = memfd_create("recording", MFD_CLOEXEC);
    require(fd >= 0);
    memcpy(chunks, original, chunk_count * sizeof *chunks);
    edit_chunks(chunks, edits);
    write_file(fd, chunks, edits);

    char path[64];
    sw_recording *recording;
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    if (sw_recording_open(path, &recording, NULL) == SW_OK) {
        use(recording);
        sw_recording_close(recording);
    }
    close(fd);
    return 0;
}
