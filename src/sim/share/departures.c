#include "sim/share/departures.h"

#include <stdlib.h>

#include "sim/state.h"

/* Islands are looked at in every tick. Bodies that are alone take turns, and only so many go. */
enum { REVIEW_PERIOD = 16, MOST_ALONE = 2048 };

void sw_departures_free(sw_departures *departures)
{
    free(departures->leaving.at);
    free(departures->handed.cells);
    free(departures->packed.cells);
    free(departures->gift.bytes);
    sw_parcel_maker_free(&departures->maker);
}

/* A leader that is about to come here is waited for. */
static sw_territory destination_of(const sw_sim *sim, const sw_atlas *atlas, uint32_t slot)
{
    const sw_bodies *bodies = &sim->bodies;
    uint32_t leader = sw_islands_leader(&sim->islands, slot);
    leader = bodies->slots[leader].id != 0 ? leader : slot;
    const sw_territory by_region = sw_atlas_holder(atlas, bodies->meta[leader].region);
    return sw_bodies_holds(bodies, leader) || by_region == bodies->holdings->territory
               ? by_region
               : bodies->holdings->holders[leader];
}

static bool consider(sw_departures *departures, const sw_sim *sim, const sw_atlas *atlas,
                     uint64_t open, uint32_t slot)
{
    if (!sw_bodies_holds(&sim->bodies, slot) || sim->bodies.slots[slot].id == 0) {
        return true;
    }
    const sw_territory to = destination_of(sim, atlas, slot);
    if (!(open >> to & 1)) {
        return true;
    }
    departures->destinations |= 1ULL << to;
    return sw_sorter_add(&departures->leaving, to, slot);
}

bool sw_departures_find(sw_departures *departures, const sw_sim *sim, const sw_atlas *atlas,
                        uint64_t open)
{
    const sw_partition *islands = &sim->islands.solved;
    const uint32_t turn = (uint32_t)((sim->tick - 1) % REVIEW_PERIOD); /* as regions' reviews */
    departures->leaving.count = departures->destinations = 0;
    departures->maker.indexed = NULL;
    open &= ~(1ULL << sw_sim_territory(sim) | 1);
    bool has_room = true;
    for (uint32_t slot = turn;
         open != 0 && slot < sim->bodies.slot_count && departures->leaving.count < MOST_ALONE;
         slot += REVIEW_PERIOD) {
        has_room &= islands->accompanied.at[slot] || consider(departures, sim, atlas, open, slot);
    }
    SW_LIST_EACH (const uint32_t, slot, sim->commanded) {
        if (!islands->accompanied.at[*slot] && *slot % REVIEW_PERIOD != turn &&
            departures->leaving.count < MOST_ALONE) {
            has_room &= consider(departures, sim, atlas, open, *slot);
        }
    }
    for (size_t i = 0; open != 0 && i < islands->members.count; i++) {
        has_room &= consider(departures, sim, atlas, open, islands->members.at[i]);
    }
    return has_room;
}

/* The next slots from `first` on that are empty, held here and not promised away; or none. */
static sw_slot_run next_vacancies(const sw_bodies *bodies, uint32_t first)
{
    const sw_holdings *holdings = bodies->holdings;
    while (first < SW_MAX_BODIES) {
        uint32_t end = first;
        while (end < bodies->slot_count && !sw_bodies_is_occupied(bodies, end) &&
               sw_bodies_holds(bodies, end) && holdings->promised[end] == holdings->territory) {
            end++;
        }
        if (end > first) {
            return (sw_slot_run){first, end};
        }
        if (first < bodies->slot_count) {
            first++;
            continue;
        }
        end = sw_holder_changes_at(holdings->promised, (sw_slot_run){first, SW_MAX_BODIES});
        end = sw_holder_changes_at(holdings->holders, (sw_slot_run){first, end});
        if (sw_bodies_holds(bodies, first) && holdings->promised[first] == holdings->territory) {
            return (sw_slot_run){first, end};
        }
        first = end;
    }
    return (sw_slot_run){0};
}

/* The vacancies are counted off in bands that double in length, and the start of each band is
 * given. So every territory has low slots and a short table, and a gift has few runs. */
static void choose_gift(sw_departures *departures, const sw_sim *sim, uint32_t count)
{
    const uint64_t vacant = sw_sim_share_counts(sim).vacancies;
    uint64_t passed = 0, given = 0, band_end = 2;
    sw_slot_run last = {0}, run = {0};
    departures->gift.size = 0;
    while (given < count && passed < vacant) {
        run = run.first < run.end ? run : next_vacancies(&sim->bodies, run.end);
        if (run.first == run.end) {
            return;
        }
        band_end *= passed == band_end ? 2 : 1;
        const uint64_t owed = (band_end < vacant ? band_end : vacant) * count / vacant - given;
        const uint64_t wanted = owed > 0 && owed < band_end - passed ? owed : band_end - passed;
        const uint32_t length =
            wanted < run.end - run.first ? (uint32_t)wanted : run.end - run.first;
        if (owed > 0) {
            sw_gift_add(&departures->gift, &last, (sw_slot_run){run.first, run.first + length});
            given += length;
        }
        passed += length;
        run.first += length;
    }
}

/* What a body that leaves is bound to, or touches, goes along as a mirror. */
static void write_partner(sw_departures *departures, const sw_sim *sim, sw_body_id id,
                          sw_writer *writer)
{
    const uint32_t slot = sw_bodies_find(&sim->bodies, id);
    if (slot != SW_NONE && sw_keymap_get(&departures->packed, slot) == SW_NONE) {
        writer->failed |= !sw_keymap_put(&departures->packed, slot, 0);
        sw_parcel_maker_write(&departures->maker, sim, slot, sw_sim_holder(sim, id),
                              SW_PARCEL_VALUES, writer);
    }
}

static void write_partners(sw_departures *departures, const sw_sim *sim, sw_writer *writer)
{
    const sw_keymap *handed = &departures->handed;
    SW_LIST_EACH (const sw_joint_state, joint, sim->joints) {
        for (int side = 0; joint->bodies[1] != 0 && side < 2; side++) {
            if (sw_keymap_get(handed, SW_SLOT_OF(joint->bodies[side])) != SW_NONE) {
                write_partner(departures, sim, joint->bodies[!side], writer);
            }
        }
    }
    SW_LIST_EACH (const sw_keyed, body, departures->leaving) {
        const sw_extension *extension = sim->bodies.slots[body->index].extension;
        if (sw_keymap_get(handed, body->index) != SW_NONE) {
            write_partner(departures, sim, sim->bodies.states[body->index].carrier, writer);
            write_partner(departures, sim, extension ? extension->person.deck : 0, writer);
        }
    }
    size_t cursor = 0;
    for (sw_body_id id; (id = sw_contacts_next_partner(sim->contacts, handed, &cursor)) != 0;) {
        write_partner(departures, sim, id, writer);
    }
}

uint32_t sw_departures_write(sw_departures *departures, const sw_sim *sim, sw_territory to,
                             uint32_t vacancies, sw_writer *writer)
{
    sw_parcel_head head = {.tick = sim->tick,
                           .from = sw_sim_territory(sim),
                           .generation_floor = sim->bodies.skipped_generation};
    if (vacancies > 0) {
        choose_gift(departures, sim, vacancies);
        head.generation_floor = sw_bodies_highest_generation(&sim->bodies);
        head.gift_to = to;
        head.gift = (sw_reader){.bytes = departures->gift.bytes, .size = departures->gift.size};
        writer->failed |= departures->gift.failed;
    }
    sw_parcel_write_head(&head, writer);
    sw_keymap_clear(&departures->handed);
    sw_keymap_clear(&departures->packed);
    SW_LIST_EACH (const sw_keyed, body, departures->leaving) {
        if (body->key == to) {
            writer->failed |= !sw_keymap_put(&departures->handed, body->index, 0) ||
                              !sw_keymap_put(&departures->packed, body->index, 0);
            const bool jumped = sim->bodies.slots[body->index].teleported_tick == sim->tick;
            sw_parcel_maker_write(
                &departures->maker, sim, body->index, to,
                SW_PARCEL_HANDED | SW_PARCEL_VALUES | (jumped ? SW_PARCEL_JUMPED : 0U), writer);
        }
    }
    write_partners(departures, sim, writer);
    sw_parcel_write_end(writer);
    sw_contacts_write_of(sim->contacts, &departures->handed, writer);
    return (uint32_t)departures->handed.count;
}
