/* Heightmaps in every format. Whatever loads must also pass as stored content. */
#include "import/heightmap/heightmap.h"

#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

static void require_storable(const sw_terrain *terrain, sw_arena *arena)
{
    sw_writer writer = {0};
    sw_terrain_encode(terrain, &writer);
    sw_reader reader = {.bytes = writer.bytes, .size = writer.size};
    sw_terrain stored;
    if (sw_terrain_decode(&reader, arena, &stored, NULL) != SW_OK) {
        abort();
    }
    free(writer.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"map", "map.pgm", "map.raw", "map.r32"};
    for (size_t i = 0; i < SW_COUNT(names); i++) {
        sw_terrain_source source;
        sw_schema_default(&sw_terrain_source_schema, &source);
        source.heightmap = names[i];
        source.max[0] = source.max[1] = source.max[2] = 1;
        source.row_order = SW_ROWS_REVERSED;
        source.metres = size % 4 == 2;
        source.no_data_height = size % 3 == 0 ? -7.0 : NAN;
        sw_arena arena = {0};
        sw_notes notes = {0};
        sw_terrain terrain;
        if (sw_terrain_parse(&source, data, size, &arena, &notes, &terrain, NULL) == SW_OK) {
            require_storable(&terrain, &arena);
        }
        sw_notes_free(&notes);
        sw_arena_free(&arena);
    }
    return 0;
}
