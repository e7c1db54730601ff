/* OpenEXR heightmaps, through that project's C library. Samples are taken raw. */
#include <openexr.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "import/heightmap/levels.h"

/* The most that all the channels of the image may decode to. */
#define MAX_IMAGE_BYTES ((uint64_t)4 << 30)
#define MAX_CHUNK_BYTES ((uint64_t)1100 << 20)

enum { MAX_TILE_SIDE = 16384 };

typedef struct decoder {
    const sw_heightmap_file *file;
    exr_context_t context;
    char complaint[200]; /* the library's first error */
    int part, channel;
    int colours[2]; /* the green and blue beside a red that was not asked for, or -1 */
    const exr_attr_chlist_t *channels;
    exr_attr_box2i_t window;
    exr_decode_pipeline_t pipeline;
    bool in_colour;
} decoder;

/* The library calls its error handler with its context locked, and asking that context for our
 * data would lock it again. */
static _Thread_local decoder *decoding;

static void on_error(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context, (void)code;
    if (!*decoding->complaint) {
        snprintf(decoding->complaint, sizeof decoding->complaint, "%s", message);
    }
}

static int64_t on_read(exr_const_context_t context, void *user, void *to, uint64_t wanted,
                       uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context, (void)report;
    decoder *self = user;
    const uint64_t left = offset < self->file->size ? self->file->size - offset : 0;
    const uint64_t size = wanted < left ? wanted : left;
    if (size > 0) {
        memcpy(to, self->file->bytes + offset, size);
    }
    return (int64_t)size;
}

static int64_t on_size(exr_const_context_t context, void *user)
{
    (void)context;
    return (int64_t)((decoder *)user)->file->size;
}

static sw_status check(const decoder *self, exr_result_t result, sw_error *error)
{
    if (result == EXR_ERR_SUCCESS) {
        return SW_OK;
    }
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED) {
        return sw_fail(error, SW_MALFORMED,
                       "this system's OpenEXR does not read the image's compression, such as the "
                       "lossy DWAA or DWAB; export it with ZIP or PIZ");
    }
    return sw_fail(error, SW_MALFORMED, "the EXR image is truncated or damaged: %s",
                   *self->complaint ? self->complaint : exr_get_default_error_message(result));
}

/* "R" of "ViewLayer.Combined.R". */
static const char *last_word(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

/* How well a channel will do: 0 not at all, 1 if there is no other, and so on. */
static int merit(const char *name, const char *wanted)
{
    static const char *const companions[] = {"G", "B", "A", "RY", "BY"};
    if (*wanted) {
        return strcmp(name, wanted) == 0;
    }
    for (size_t i = 0; i < SW_COUNT(companions); i++) {
        if (strcasecmp(last_word(name), companions[i]) == 0) {
            return 1;
        }
    }
    return strcmp(name, "R") == 0 ? 4 : (strcmp(name, "Y") == 0 ? 3 : 2);
}

static sw_status choose_channel(decoder *self, sw_error *error)
{
    const char *wanted = self->file->source->channel;
    char names[200] = "";
    int parts, best = 0, equals = 0;
    SW_TRY(check(self, exr_get_count(self->context, &parts), error));
    for (int part = 0; part < parts; part++) {
        const exr_attr_chlist_t *channels;
        SW_TRY(check(self, exr_get_channels(self->context, part, &channels), error));
        for (int i = 0; i < channels->num_channels; i++) {
            const char *name = channels->entries[i].name.str;
            const int found = merit(name, wanted);
            if (found > best) {
                best = found;
                equals = 0;
                self->part = part;
                self->channel = i;
                self->channels = channels;
            }
            equals += found == best;
            const size_t used = strlen(names);
            snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", name);
        }
    }
    if (best == 0 || (equals > 1 && !*wanted && best < 3)) {
        return sw_fail(error, SW_INVALID, "state one of the EXR image's channels as `channel`: %s",
                       names);
    }
    return SW_OK;
}

static void find_colours(decoder *self)
{
    const char *red = self->channels->entries[self->channel].name.str;
    const size_t stem = (size_t)(last_word(red) - red);
    const bool compares = !*self->file->source->channel && strcmp(red + stem, "R") == 0;
    for (int k = 0; k < 2; k++) {
        self->colours[k] = -1;
        for (int i = 0; compares && i < self->channels->num_channels; i++) {
            const exr_attr_chlist_entry_t *other = &self->channels->entries[i];
            if (strncmp(other->name.str, red, stem) == 0 &&
                strcmp(other->name.str + stem, k ? "B" : "G") == 0) {
                self->colours[k] = i;
            }
        }
    }
}

static size_t sample_bytes(const exr_attr_chlist_entry_t *channel)
{
    return channel->pixel_type == EXR_PIXEL_HALF ? 2 : 4;
}

/* What the first `count` channels take of each pixel. */
static size_t pixel_bytes(const decoder *self, int count)
{
    size_t bytes = 0;
    for (int i = 0; i < count; i++) {
        bytes += sample_bytes(&self->channels->entries[i]);
    }
    return bytes;
}

/* A decoded chunk has one row after another, and in each row one channel after another. */
static void take_channel(decoder *self, const exr_chunk_info_t *chunk, const uint8_t *decoded,
                         int index, float *corner, size_t columns)
{
    const exr_attr_chlist_entry_t *channel = &self->channels->entries[index];
    const sw_sample_type type =
        channel->pixel_type == EXR_PIXEL_UINT ? SW_SAMPLES_UNSIGNED : SW_SAMPLES_FLOAT;
    const size_t width = (size_t)chunk->width, bytes = sample_bytes(channel);
    const size_t stride = width * pixel_bytes(self, self->channels->num_channels);
    const uint8_t *first = decoded + width * pixel_bytes(self, index);
    for (size_t row = 0; row < (size_t)chunk->height; row++) {
        for (size_t column = 0; column < width; column++) {
            const uint64_t pattern = sw_load_uint(first + row * stride + column * bytes, bytes);
            const float level = sw_sample_level(pattern, type, (unsigned)bytes * 8);
            float *cell = corner + row * columns + column;
            if (index == self->channel) {
                *cell = level;
            } else {
                self->in_colour |= fabsf(level - *cell) >
                                   fmaxf(1.0F, fabsf(level)) * SW_HEIGHTMAP_DITHER / UINT8_MAX;
            }
        }
    }
}

/* A chunk that compression would not shrink is stored as it is, which release 3.1 of the library
 * overlooks for B44. Its routines for unpacking want every channel, so they are left out too. */
static sw_status decompress(decoder *self, const exr_chunk_info_t *chunk, const uint8_t **decoded,
                            sw_error *error)
{
    sw_reader stored = {self->file->bytes, self->file->size, 0, false};
    sw_read_bytes(&stored, chunk->data_offset);
    *decoded = sw_read_bytes(&stored, chunk->packed_size);
    if (!*decoded) {
        return sw_fail(error, SW_MALFORMED, "the EXR image is truncated after %zu bytes",
                       stored.size);
    }
    if (chunk->packed_size == chunk->unpacked_size) {
        return SW_OK;
    }
    exr_decode_pipeline_t *pipeline = &self->pipeline;
    exr_decoding_destroy(self->context, pipeline);
    SW_TRY(check(self, exr_decoding_initialize(self->context, self->part, chunk, pipeline), error));
    SW_TRY(check(self, exr_decoding_choose_default_routines(self->context, self->part, pipeline),
                 error));
    pipeline->unpack_and_convert_fn = NULL;
    SW_TRY(check(self, exr_decoding_run(self->context, self->part, pipeline), error));
    *decoded = pipeline->unpacked_buffer;
    return SW_OK;
}

static sw_status read_chunk(decoder *self, const exr_chunk_info_t *chunk, size_t x, size_t y,
                            const sw_terrain *terrain, sw_error *error)
{
    const uint64_t size = (uint64_t)chunk->width * (uint64_t)chunk->height *
                          pixel_bytes(self, self->channels->num_channels);
    const bool is_plain = chunk->compression == EXR_COMPRESSION_NONE;
    if (chunk->width <= 0 || chunk->height <= 0 || x + (size_t)chunk->width > terrain->columns ||
        y + (size_t)chunk->height > terrain->rows || chunk->unpacked_size != size ||
        chunk->packed_size == 0 || chunk->packed_size > size ||
        (is_plain && chunk->packed_size != size)) {
        return sw_fail(error, SW_MALFORMED,
                       "the EXR image is damaged: its chunk at row %zu has a wrong size", y);
    }
    const uint8_t *decoded;
    SW_TRY(decompress(self, chunk, &decoded, error));
    float *corner = self->file->levels->at + y * terrain->columns + x;
    take_channel(self, chunk, decoded, self->channel, corner, terrain->columns);
    for (int k = 0; k < 2; k++) {
        if (self->colours[k] >= 0 && !self->in_colour) {
            take_channel(self, chunk, decoded, self->colours[k], corner, terrain->columns);
        }
    }
    return SW_OK;
}

/* Of a mipmap, the largest level is read. Without `decodes` it only sees that each chunk is there.
 */
static sw_status read_chunks(decoder *self, bool tiled, bool decodes, const sw_terrain *terrain,
                             sw_error *error)
{
    int32_t width = (int32_t)terrain->columns, height = 0;
    SW_TRY(check(self,
                 tiled ? exr_get_tile_sizes(self->context, self->part, 0, 0, &width, &height)
                       : exr_get_scanlines_per_chunk(self->context, self->part, &height),
                 error));
    const uint64_t bytes = pixel_bytes(self, self->channels->num_channels);
    if (width <= 0 || height <= 0 || bytes * (uint64_t)width * (uint64_t)height > MAX_CHUNK_BYTES ||
        bytes * terrain->columns * terrain->rows > MAX_IMAGE_BYTES) {
        return sw_fail(
            error, SW_LIMIT,
            "the EXR image's %d channels are too many to decode; export only the heights",
            self->channels->num_channels);
    }
    for (int32_t y = 0; y < (int32_t)terrain->rows; y += height) {
        for (int32_t x = 0; x < (int32_t)terrain->columns; x += width) {
            exr_chunk_info_t chunk;
            SW_TRY(check(self,
                         tiled ? exr_read_tile_chunk_info(self->context, self->part, x / width,
                                                          y / height, 0, 0, &chunk)
                               : exr_read_scanline_chunk_info(self->context, self->part,
                                                              self->window.min.y + y, &chunk),
                         error));
            SW_TRY(decodes ? read_chunk(self, &chunk, (size_t)x, (size_t)y, terrain, error)
                           : SW_OK);
        }
    }
    return SW_OK;
}

static sw_status check_kind(const decoder *self, exr_storage_t storage, sw_error *error)
{
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED) {
        return sw_fail(error, SW_MALFORMED, "a deep EXR image is no heightmap; export it flat");
    }
    for (int i = 0; i < self->channels->num_channels; i++) {
        if (self->channels->entries[i].x_sampling != 1 ||
            self->channels->entries[i].y_sampling != 1) {
            return sw_fail(error, SW_MALFORMED,
                           "the EXR image has subsampled colour; export it in grey or RGB");
        }
    }
    return SW_OK;
}

static sw_status decode(decoder *self, sw_terrain *terrain, sw_error *error)
{
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = on_error;
    options.user_data = self;
    options.read_fn = on_read;
    options.size_fn = on_size;
    options.max_tile_width = options.max_tile_height = MAX_TILE_SIDE;
    options.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    SW_TRY(check(self, exr_start_read(&self->context, "image", &options), error));
    *self->complaint = '\0';
    SW_TRY(choose_channel(self, error));
    find_colours(self);

    exr_storage_t storage;
    exr_attr_box2i_t frame;
    const exr_attr_box2i_t *window = &self->window;
    SW_TRY(check(self, exr_get_storage(self->context, self->part, &storage), error));
    SW_TRY(check(self, exr_get_data_window(self->context, self->part, &self->window), error));
    SW_TRY(check(self, exr_get_display_window(self->context, self->part, &frame), error));
    SW_TRY(check_kind(self, storage, error));
    const bool integers = self->channels->entries[self->channel].pixel_type == EXR_PIXEL_UINT;
    SW_TRY(sw_levels_allocate(self->file, (uint64_t)((int64_t)window->max.x - window->min.x + 1),
                              (uint64_t)((int64_t)window->max.y - window->min.y + 1),
                              integers ? SW_SAMPLES_UNSIGNED : SW_SAMPLES_FLOAT, 32, terrain,
                              error));
    SW_TRY(read_chunks(self, storage == EXR_STORAGE_TILED, false, terrain, error));
    SW_TRY(read_chunks(self, storage == EXR_STORAGE_TILED, true, terrain, error));
    if (self->in_colour) {
        sw_heightmap_warn_of_colour(self->file);
    }
    if (memcmp(&frame, window, sizeof frame) != 0 && self->file->source->size[0] == 0) {
        sw_notes_warn(
            self->file->notes,
            "the %u x %u samples of %s are not its whole frame, and they are what reaches "
            "from min to max; state `size` to keep that",
            terrain->columns, terrain->rows, self->file->source->heightmap);
    }
    return SW_OK;
}

sw_status sw_heightmap_read_exr(const sw_heightmap_file *file, sw_terrain *terrain, sw_error *error)
{
    decoder self = {.file = file};
    decoding = &self;
    const sw_status status = decode(&self, terrain, error);
    if (self.context) {
        exr_decoding_destroy(self.context, &self.pipeline);
        exr_finish(&self.context);
    }
    decoding = NULL;
    return status;
}
