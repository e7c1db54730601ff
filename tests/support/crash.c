#include "tests/support/crash.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "content/file.h"
#include "tests/support/test.h"

const char *crash_copy(sw_recorder *recorder, const sw_sim *sim, const char *path)
{
    static int copies;
    for (sw_recorder_health health = {0}; health.durable_tick < sw_sim_tick(sim); usleep(500)) {
        sw_recorder_flush(recorder);
        ASSERT_OK(sw_recorder_check(recorder, &health, &error));
    }
    uint8_t *bytes;
    size_t size;
    ASSERT_OK(sw_file_read(path, 1 << 26, &bytes, &size, &error));
    char name[32];
    snprintf(name, sizeof name, "crash%d.swr", ++copies);
    const char *copy = test_scratch_file(name, bytes, size);
    free(bytes);
    return copy;
}
