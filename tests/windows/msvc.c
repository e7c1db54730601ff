/* Built for Microsoft's ABI, with no C runtime. It passes what compilers could disagree on: a
 * struct returned by value, bools, a float among integers, and a callback. Its exit status is the
 * check that failed, or 0. */
#include <seaway/client.h>

/* The C runtime would define the first, and call a main from the second. */
int _fltused; // NOLINT(bugprone-reserved-identifier)
int start(void);

static bool count_packet(void *user, uint64_t peer, const void *bytes, size_t size, bool reliable)
{
    *(int *)user += peer == 0 && bytes && size > 0 && reliable;
    return true;
}

int start(void)
{
    static sw_transport_def transport;
    static sw_client_def def;
    static sw_error error;
    static int packets;
    sw_transport_def_init(&transport, sizeof transport);
    transport.user = &packets;
    transport.send = count_packet;
    sw_client_def_init(&def, sizeof def);
    def.transport = &transport;
    sw_client *client;
    if (sw_client_create(&def, &client, &error) != SW_OK ||
        sw_client_update(client, 1, &error) != SW_OK || packets == 0) {
        return 1;
    }
    sw_replica *replica = sw_client_replica(client);
    const sw_time time = sw_replica_render_time(replica);
    if (time.tick != 0 || time.fraction != 0 || sw_replica_ready(replica)) {
        return 2;
    }
    static const double segment[6] = {0, 1, 0, 0, -1, 0};
    static sw_hit hit;
    if (sw_replica_sweep(replica, segment, segment + 3, 0.5F, 0, &hit, &error) != SW_NOT_READY ||
        error.status != SW_NOT_READY) {
        return 3;
    }
    sw_client_destroy(client);
    return 0;
}
