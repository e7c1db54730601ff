/* The action `fault`, which no generated session has. It shows that each check can fail. */
#include <stdlib.h>

#include "tests/sessions/play.h"

static void *volatile lost;
static volatile bool spinning = true;

void fault_seed(game *g, const part_keys *keys)
{
    const char *kind = key_word(keys, "kind");
    const sw_body_id body = key_body(g, keys, "body");
    if (strcmp(kind, "crash") == 0) {
        abort();
    } else if (strcmp(kind, "hang") == 0) {
        while (spinning) {
        }
    } else if (strcmp(kind, "leak") == 0) {
        lost = malloc((size_t)key_number(keys, "bytes", 1));
    } else if (body != 0) {
        /* With no command, so neither the checks, the clients nor the recorder hear of it. */
        sw_body_state *state = (sw_body_state *)&sw_sim_table(g->rig.sim).states[SW_SLOT_OF(body)];
        const sw_v3 move = key_vector(keys, "move", (sw_v3){0});
        const sw_v3 kick = key_vector(keys, "kick", (sw_v3){0});
        sw_v3_store(sw_v3_add(sw_v3_load(state->position), move), state->position);
        sw_v3_storef(sw_v3_add(sw_v3_loadf(state->velocity), kick), state->velocity);
    }
}
