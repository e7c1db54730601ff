/* What the shared code takes from an operating system. A page has no UDP and no name lookup. */
#include <sodium.h>

#include "content/names.h"
#include "engines/web/glue/glue.h"
#include "net/sockets.h"
#include "net/transports/enet.h"

/* crypto.getRandomValues, which gives up to 64 KiB at once. */
SW_IMPORT(random) void sw_web_random(void *bytes, size_t size);

/* These stand in for libsodium's own, which need Emscripten's JavaScript. There is only the
 * portable code to choose from, so nothing needs starting. */

int sodium_init(void)
{
    return 0;
}

void sodium_misuse(void)
{
    __builtin_trap();
}

void randombytes_buf(void *const buf, const size_t size)
{
    sw_web_random(buf, size);
}

uint32_t randombytes_random(void)
{
    uint32_t number;
    sw_web_random(&number, sizeof number);
    return number;
}

/* String.prototype.normalize, which spares the module 330 KB of tables. False if the name does
 * not fit. */
SW_IMPORT(normalise) bool sw_web_normalise(const char *name, bool composed, char *to, size_t size);

const char *sw_name_normalise(const char *name, sw_normal_form form, char room[SW_NORMAL_NAME_SIZE])
{
    return sw_web_normalise(name, form == SW_NFC, room, SW_NORMAL_NAME_SIZE) ? room : name;
}

bool sw_host_lookup(const char *host, uint32_t *ip)
{
    (void)host;
    *ip = 0;
    return false;
}

sw_status sw_enet_create(const sw_address *listen, size_t peer_count, uint64_t timeout_ns,
                         sw_transport **transport, sw_error *error)
{
    (void)listen, (void)peer_count, (void)timeout_ns, (void)transport;
    return sw_fail(error, SW_UNSUPPORTED, "a page cannot send UDP");
}
