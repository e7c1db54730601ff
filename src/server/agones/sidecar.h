/* Requests to the REST form of the Agones SDK, which its sidecar serves on loopback. One thread at
 * a time may use it, but for sw_sidecar_wake. */
#ifndef SW_SERVER_AGONES_SIDECAR_H
#define SW_SERVER_AGONES_SIDECAR_H

#include <jansson.h>
#include <seaway/base.h>

typedef struct sw_sidecar sw_sidecar;

/* `on_update` gets each GameServer that the watch brings, within sw_sidecar_wait. */
sw_status sw_sidecar_create(uint16_t port, void (*on_update)(void *user, const json_t *gameserver),
                            void *user, sw_sidecar **sidecar, sw_error *error);
void sw_sidecar_destroy(sw_sidecar *sidecar);

/* Each blocks for 2 s at most. It fails with SW_UNREACHABLE if there is no answer, SW_UNSUPPORTED
 * if the sidecar knows no such thing, and SW_IO if it refuses. The caller frees `reply`. */
sw_status sw_sidecar_get(sw_sidecar *sidecar, const char *path, json_t **reply, sw_error *error);
sw_status sw_sidecar_send(sw_sidecar *sidecar, const char *method, const char *path,
                          const char *body, sw_error *error);

/* Whether it has ever answered a request. */
bool sw_sidecar_has_answered(const sw_sidecar *sidecar);

/* Opens the stream of updates, unless it is open. */
void sw_sidecar_watch(sw_sidecar *sidecar);

/* Whether the stream is open, and has brought an update. */
bool sw_sidecar_is_watching(const sw_sidecar *sidecar);

/* Returns once the stream has been read, on sw_sidecar_wake, or after that long. */
void sw_sidecar_wait(sw_sidecar *sidecar, int milliseconds);
void sw_sidecar_wake(sw_sidecar *sidecar);

#endif
