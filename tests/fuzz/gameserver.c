/* A GameServer as Agones' sidecar gives it, whose annotations any backend may have written. */
#include "server/agones/gameserver.h"

#include <stdlib.h>

#include "kernel/text.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_t *json = json_loadb((const char *)data, size, JSON_ALLOW_NUL, NULL);
    const sw_allocation read = sw_gameserver_read(json).allocation;
    if (sw_name_check(read.match, NULL) != SW_OK || sw_name_check(read.server, NULL) != SW_OK) {
        abort();
    }
    json_decref(json);
    return 0;
}
