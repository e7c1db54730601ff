#include "server/core/listings.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/list.h"

static sw_listing *find(sw_listings *listings, sw_time time)
{
    SW_EACH (sw_listing, listing, &listings->at[0], SW_LISTINGS) {
        if (listing->poses && listing->time.tick == time.tick &&
            listing->time.fraction == time.fraction) {
            return listing;
        }
    }
    return NULL;
}

/* It takes the place of the one that was read least lately. */
static sw_status keep(sw_listings *listings, const sw_sim *sim, sw_time time, sw_error *error)
{
    sw_listing *stalest = listings->at;
    for (size_t i = 1; i < SW_LISTINGS; i++) {
        stalest = listings->at[i].read_tick < stalest->read_tick ? &listings->at[i] : stalest;
    }
    size_t count;
    SW_TRY(sw_sim_body_poses(sim, time, NULL, 0, &count, error));
    sw_body_pose *poses = malloc((count + 1) * sizeof *poses);
    if (!poses) {
        return sw_fail_memory(error);
    }
    free(stalest->poses);
    *stalest = (sw_listing){time, sw_sim_tick(sim), poses, count};
    return sw_sim_body_poses(sim, time, poses, count, &count, error);
}

static void read_page(const sw_listing *listing, uint64_t cursor, sw_answer *answer)
{
    size_t first = 0;
    for (size_t end = listing->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (SW_SLOT_OF(listing->poses[middle].id) < cursor) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    const bool more = listing->count - first > SW_MAX_QUERY_BODIES;
    answer->count = more ? SW_MAX_QUERY_BODIES : listing->count - first;
    answer->next = more ? SW_SLOT_OF(listing->poses[first + answer->count].id) : 0;
    memcpy(answer->items, listing->poses + first, answer->count * sizeof *listing->poses);
}

sw_status sw_listings_answer(sw_listings *listings, const sw_sim *sim, const sw_query *query,
                             uint64_t cursor, sw_answer *answer, sw_error *error)
{
    sw_listing *listing = find(listings, answer->time);
    if (listing && cursor != 0) {
        read_page(listing, cursor, answer);
    } else {
        SW_TRY(sw_sim_answer(sim, query, cursor, answer, error));
    }
    if (listing) {
        listing->read_tick = sw_sim_tick(sim);
    }
    return !listing && (answer->next != 0 || listings->keeps_all)
               ? keep(listings, sim, answer->time, error)
               : SW_OK;
}

void sw_listings_forget(sw_listings *listings, uint64_t before)
{
    SW_EACH (sw_listing, listing, &listings->at[0], SW_LISTINGS) {
        if (listing->poses && listing->read_tick < before) {
            free(listing->poses);
            *listing = (sw_listing){0};
        }
    }
}
