/* World files. */
#include <seaway/world.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Without a slash, which an escape could also spell, no file that it names can be opened. */
    if (memchr(data, '/', size) || memchr(data, '\\', size)) {
        return 0;
    }
    sw_world *world;
    sw_error error;
    if (sw_world_parse((const char *)data, size, "/nonexistent/world.yaml", &world, &error) ==
        SW_OK) {
        sw_sample sample;
        sw_water_columns(sw_world_water(world), (sw_time){.tick = 700}, 0, (double[]){3, 4}, 1,
                         &sample);
        sw_world_destroy(world);
    } else if (strncmp(error.message, "/nonexistent/world.yaml:", 24) != 0) {
        abort();
    }
    return 0;
}
