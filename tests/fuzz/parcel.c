/* Parcels. The first byte says who takes one, how late, as what, and whether after a good one. The
 * rest edits a handover of the whole level. */
#include <xxhash.h>

#include "sim/share/departures.h"
#include "sim/share/intake.h"
#include "sim/state.h"
#include "sim/store/saved_state.h"
#include "tests/fuzz/edits.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/level.h"

enum { AS_GIVER = 1, AFTER_MIRRORS = 2, AFTER_HANDOVER = 4, LATE = 8, AS_MIRRORS = 16 };

/* It lends its world to the takers, which are quicker to make for that. */
static sw_sim *giver;
static sw_writer good;

static void write_handover(void)
{
    static sw_departures departures;
    static sw_atlas atlas = {.count = 1};
    sw_region_id rest = SW_REST_OF_WORLD;
    giver = start();
    need(sw_sim_share(giver, 1, NULL));
    need(sw_sim_step(giver, NULL));
    if (!sw_atlas_add(&atlas, &(sw_region_list){&rest, 1, 1}) ||
        !sw_departures_find(&departures, giver, &atlas, UINT64_MAX) ||
        sw_departures_write(&departures, giver, 2, 3, &good) < 4) {
        abort();
    }
}

/* To restore it takes a world of its own, so most inputs only read what is saved. */
static void step_and_read(sw_sim *sim)
{
    need(sw_sim_step(sim, NULL));
    sw_writer saved = {0};
    sw_saved_state state;
    sw_sim_save(sim, &saved);
    need(sw_saved_state_read(sim->world, sw_reader_of(sw_span_of(&saved)), &state, NULL));
    sw_saved_state_free(&state);
    free(saved.bytes);
    sw_sim_destroy(sim);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!giver) {
        write_handover();
    }
    sw_reader input = {.bytes = data, .size = size};
    const uint64_t how = sw_read_uint(&input, 1);
    const sw_span parcel = edited_copy(sw_span_of(&good), &input, 32);
    if (sw_parcel_check(giver->world, sw_reader_of(parcel), NULL) == SW_OK) {
        sw_sim *sim = NULL;
        sw_intake intake = {0};
        need(sw_sim_create_beside(giver, giver->tick, &sim, NULL));
        need(sw_sim_share(sim, how & AS_GIVER ? 1 : 2, NULL));
        if (how & (AFTER_MIRRORS | AFTER_HANDOVER)) {
            need((how & AFTER_MIRRORS ? sw_intake_mirrors : sw_intake_handover)(
                &intake, sim, sw_reader_of(sw_span_of(&good)), NULL));
        }
        need(how & LATE ? sw_sim_step(sim, NULL) : SW_OK);
        (how & AS_MIRRORS ? sw_intake_mirrors : sw_intake_handover)(&intake, sim,
                                                                    sw_reader_of(parcel), NULL);
        (XXH3_64bits(data, size) % 16 == 0 ? step_and_check : step_and_read)(sim);
        sw_intake_free(&intake);
    }
    free((void *)parcel.bytes);
    return 0;
}
