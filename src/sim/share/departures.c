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

/* Spread evenly over the vacant slots, so that every territory has low ones, and a short table. */
static void choose_gift(sw_departures *departures, const sw_sim *sim, uint32_t count)
{
    const uint32_t vacant = sw_sim_share_counts(sim).vacancies;
    memset(departures->gift, 0, sizeof departures->gift);
    for (uint32_t slot = 0, owed = 0; slot < SW_MAX_BODIES; slot++) {
        if (sw_sim_holds(sim, slot) && sw_bodies_holds(&sim->bodies, slot) &&
            !sw_bodies_is_occupied(&sim->bodies, slot) && (owed += count) >= vacant) {
            owed -= vacant;
            departures->gift[slot / 8] |= (uint8_t)(1U << slot % 8);
        }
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
        head.gift = departures->gift;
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
