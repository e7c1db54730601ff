#include "sim/share/intake.h"

#include <stdlib.h>

#include "kernel/body/coast.h"
#include "kernel/error.h"
#include "sim/commands/handlers.h"

/* Obstacles count for a late island if it could reach them at its speed and this much more. */
#define SPARE_SPEED 10.0 /* m/s */

void sw_intake_free(sw_intake *intake)
{
    sw_parcel_maker_free(&intake->maker);
    free(intake->parcel.bytes);
    free(intake->local.bytes);
    sw_event_list_free(&intake->unseen);
}

static sw_reader reader_of(const sw_writer *writer)
{
    return (sw_reader){.bytes = writer->bytes, .size = writer->size, .failed = writer->failed};
}

static sw_status give(sw_sim *sim, sw_reader parcel, sw_error *error)
{
    sw_command command = sw_command_default(SW_COMMAND_PARCEL);
    command.as.content.bytes = parcel.bytes;
    command.as.content.size = parcel.size;
    return parcel.failed ? sw_fail_memory(error) : sw_sim_command(sim, &command, NULL, error);
}

static sw_status open_parcel(const sw_sim *sim, sw_reader *parcel, sw_parcel_head *head,
                             sw_error *error)
{
    SW_TRY(sw_parcel_check(sim->world, *parcel, error));
    SW_TRY(sw_parcel_read_head(parcel, head, error));
    return head->tick > sim->tick ? sw_fail(error, SW_MALFORMED, "a parcel is of a later tick")
                                  : SW_OK;
}

/* From now on, commands for these bodies go to their new holder. */
static void promise(sw_intake *intake, sw_sim *sim, const sw_parcel_head *head, sw_reader entries)
{
    sw_holdings *holdings = sim->bodies.holdings;
    sw_parcel_entry entry;
    while (sw_parcel_next(sim->world, &entries, &entry)) {
        holdings->heard[SW_SLOT_OF(entry.id)] = (uint32_t)sim->tick;
        if (entry.flags & SW_PARCEL_HANDED) {
            holdings->promised[SW_SLOT_OF(entry.id)] = (uint8_t)entry.holder;
            holdings->handed[SW_SLOT_OF(entry.id)] = head->tick;
            intake->bodies += entry.holder == holdings->territory;
        }
    }
    sw_reader gift = head->gift;
    for (sw_slot_run run = {0}; sw_gift_next(&gift, &run);) {
        for (uint32_t slot = run.first; slot < run.end; slot++) {
            holdings->promised[slot] = (uint8_t)head->gift_to;
            holdings->handed[slot] = head->tick;
        }
    }
}

typedef struct reach {
    sw_v3 min, max;
} reach;

static reach reach_of(const sw_sim *sim, sw_reader entries, double seconds)
{
    reach all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    sw_parcel_entry entry;
    while (sw_parcel_next(sim->world, &entries, &entry)) {
        if (entry.body.model) {
            const sw_body_state *state = &entry.body.state;
            const double speed = sw_v3_length(sw_v3_loadf(state->velocity)) + SPARE_SPEED;
            const double far = sw_model_reach(entry.body.model) + speed * seconds;
            const sw_v3 at = sw_v3_load(state->position);
            all.min = sw_v3_min(all.min, sw_v3_sub(at, (sw_v3){far, far, far}));
            all.max = sw_v3_max(all.max, sw_v3_add(at, (sw_v3){far, far, far}));
        }
    }
    return all;
}

static void write_obstacles(sw_intake *intake, const sw_sim *sim, reach within, sw_writer *writer)
{
    const sw_bodies *bodies = &sim->bodies;
    writer->size = 0;
    sw_parcel_write_head(&(sw_parcel_head){0}, writer);
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        if (bodies->slots[slot].id == 0 || bodies->states[slot].motion != SW_MOTION_STATIC) {
            continue;
        }
        const sw_v3 at = sw_v3_load(bodies->states[slot].position);
        if (sw_v3_distance(at, sw_v3_min(sw_v3_max(at, within.min), within.max)) <=
            sw_model_reach(bodies->slots[slot].model)) {
            sw_parcel_maker_write(&intake->maker, sim, slot, SW_FIRST_TERRITORY, 0, writer);
        }
    }
    sw_parcel_write_end(writer);
}

/* The same entries, as they are in `transit` now. */
static bool write_again(const sw_sim *transit, sw_parcel_head head, sw_reader entries,
                        sw_writer *writer)
{
    sw_parcel_maker maker = {0};
    sw_keymap handed = {0};
    bool has_room = true;
    writer->size = 0;
    head.tick = transit->tick;
    sw_parcel_write_head(&head, writer);
    sw_parcel_entry entry;
    while (sw_parcel_next(transit->world, &entries, &entry)) {
        const uint32_t slot = sw_bodies_find(&transit->bodies, entry.id);
        if (slot != SW_NONE) {
            sw_parcel_maker_write(&maker, transit, slot, entry.holder,
                                  entry.flags & ~(uint32_t)SW_PARCEL_TOUCHING, writer);
            has_room &= !(entry.flags & SW_PARCEL_HANDED) || sw_keymap_put(&handed, slot, 0);
        } else {
            sw_parcel_write_gone(entry.id, entry.holder, entry.flags, writer);
        }
    }
    sw_parcel_write_end(writer);
    sw_contacts_write_of(transit->contacts, &handed, writer);
    free(handed.cells);
    sw_parcel_maker_free(&maker);
    return has_room;
}

static sw_status keep_unseen_events(sw_intake *intake, const sw_sim *sim, const sw_sim *transit,
                                    sw_error *error)
{
    if (intake->unseen_tick != sim->tick) {
        intake->unseen_tick = sim->tick;
        intake->unseen.count = 0;
    }
    SW_LIST_EACH (const sw_event, event, transit->events.list) {
        const sw_time then = {.tick = event->tick};
        sw_body_pose pose;
        const bool was_seen =
            sw_sim_body_pose(sim, then, event->body, &pose, NULL) == SW_OK &&
            (event->other == 0 || sw_sim_body_pose(sim, then, event->other, &pose, NULL) == SW_OK);
        if (!was_seen && event->kind != SW_EVENT_CANNOT_FLOAT &&
            !sw_event_list_add(&intake->unseen, event)) {
            return sw_fail_memory(error);
        }
    }
    return SW_OK;
}

/* It holds nothing, so that it takes every entry. */
static sw_status simulate(sw_intake *intake, const sw_sim *sim, sw_sim *transit, sw_reader parcel,
                          sw_error *error)
{
    sw_reader entries = parcel;
    sw_parcel_head head;
    SW_TRY(sw_parcel_read_head(&entries, &head, error));
    const double seconds = (double)(sim->tick - head.tick) / sim->settings->tick_rate;
    write_obstacles(intake, sim, reach_of(sim, entries, seconds), &intake->local);
    SW_TRY(sw_sim_share(transit, 0, error));
    SW_TRY(give(transit, reader_of(&intake->local), error));
    SW_TRY(give(transit, parcel, error));
    while (transit->tick < sim->tick) {
        SW_TRY(sw_sim_step(transit, error));
        SW_TRY(keep_unseen_events(intake, sim, transit, error));
    }
    return transit->commands.refused == 0 && write_again(transit, head, entries, &intake->parcel)
               ? SW_OK
               : sw_fail_memory(error);
}

sw_status sw_intake_handover(sw_intake *intake, sw_sim *sim, sw_reader parcel, sw_error *error)
{
    sw_reader entries = parcel;
    sw_parcel_head head;
    SW_TRY(open_parcel(sim, &entries, &head, error));
    if (head.tick < sim->tick && entries.bytes[entries.at] != 0) {
        sw_sim *transit = NULL;
        SW_TRY(sw_sim_create_beside(sim, head.tick, &transit, error));
        const sw_status status = simulate(intake, sim, transit, parcel, error);
        sw_sim_destroy(transit);
        SW_TRY(status);
        parcel = reader_of(&intake->parcel);
        intake->late++;
    }
    SW_TRY(give(sim, parcel, error));
    promise(intake, sim, &head, entries);
    return SW_OK;
}

static void coast(sw_body_record *body, double seconds)
{
    sw_body_state moved = body->state;
    sw_coast(&moved, body->model, seconds);
    if (sw_state_check(&moved, NULL) == SW_OK) {
        body->state = moved;
    }
}

static void step_freely(const sw_sim *sim, sw_body_record *body, uint64_t from_tick)
{
    sw_step step = sw_sim_next_step(sim);
    if (!body->extended) {
        body->extension = (sw_extension){0};
    }
    body->extended |= sw_model_is_extended(body->model);
    for (step.tick = from_tick; step.tick < sim->tick; step.tick++) {
        sw_body_state state;
        sw_extension extension;
        sw_step_report report;
        const sw_step_job job = {.model = body->model,
                                 .from = &body->state,
                                 .to = &state,
                                 .report = &report,
                                 .extension = body->extended ? &body->extension : NULL,
                                 .next_extension = body->extended ? &extension : NULL};
        sw_step_bodies(&step, &job, 1);
        if (sw_step_is_lost(&report)) {
            return;
        }
        body->state = state;
        body->flotation = report.flotation;
        if (body->extended) {
            body->extension = extension;
        }
    }
}

static void bring_forward(const sw_sim *sim, sw_parcel_entry *entry, uint64_t from_tick)
{
    sw_body_record *body = &entry->body;
    if (from_tick == sim->tick || !body->model) {
        return;
    }
    if ((entry->flags & SW_PARCEL_TOUCHING) || body->state.carrier != 0) {
        coast(body, (double)(sim->tick - from_tick) / sim->settings->tick_rate);
    } else {
        step_freely(sim, body, from_tick);
    }
}

/* Whether the entry that ends `intake->parcel`, from `start` on, would change anything. An earlier
 * parcel for this tick may be about to change the body. */
static bool is_news(sw_intake *intake, const sw_sim *sim, const sw_parcel_entry *entry,
                    size_t start)
{
    const sw_holdings *holdings = sim->bodies.holdings;
    const uint32_t slot = SW_SLOT_OF(entry->id);
    if (holdings->promised[slot] == holdings->territory) {
        return false;
    }
    const bool is_here = sw_bodies_find(&sim->bodies, entry->id) != SW_NONE;
    if (holdings->heard[slot] == (uint32_t)sim->tick || (entry->flags & SW_PARCEL_JUMPED)) {
        return true;
    }
    if (!is_here || !entry->body.model) {
        return is_here || entry->body.model;
    }
    intake->local.size = 0;
    sw_parcel_maker_write(&intake->maker, sim, slot, holdings->holders[slot], entry->flags,
                          &intake->local);
    return intake->local.failed || intake->local.size != intake->parcel.size - start ||
           memcmp(intake->local.bytes, intake->parcel.bytes + start, intake->local.size) != 0;
}

static size_t begin_parcel(sw_intake *intake, const sw_sim *sim, sw_territory from)
{
    intake->parcel.size = 0;
    sw_parcel_write_head(&(sw_parcel_head){.tick = sim->tick, .from = from}, &intake->parcel);
    return intake->parcel.size;
}

static sw_status give_unless_empty(sw_intake *intake, sw_sim *sim, size_t head_size,
                                   sw_error *error)
{
    if (intake->parcel.size == head_size && !intake->parcel.failed) {
        return SW_OK;
    }
    sw_parcel_write_end(&intake->parcel);
    return give(sim, reader_of(&intake->parcel), error);
}

sw_status sw_intake_mirrors(sw_intake *intake, sw_sim *sim, sw_reader parcel, sw_error *error)
{
    sw_parcel_head head;
    SW_TRY(open_parcel(sim, &parcel, &head, error));
    const size_t head_size = begin_parcel(intake, sim, head.from);
    sw_parcel_entry entry;
    while (!intake->parcel.failed && sw_parcel_next(sim->world, &parcel, &entry)) {
        const size_t start = intake->parcel.size;
        entry.flags &= ~(uint32_t)SW_PARCEL_HANDED;
        bring_forward(sim, &entry, head.tick);
        sw_parcel_write_entry(&entry, &intake->parcel);
        if (!intake->parcel.failed && !is_news(intake, sim, &entry, start)) {
            intake->parcel.size = start;
        }
        if (!sw_sim_holds(sim, entry.id)) {
            sim->bodies.holdings->heard[SW_SLOT_OF(entry.id)] = (uint32_t)sim->tick;
        }
    }
    return give_unless_empty(intake, sim, head_size, error);
}

sw_status sw_intake_expire(sw_intake *intake, sw_sim *sim, uint64_t territories, uint32_t ticks,
                           sw_error *error)
{
    const sw_bodies *bodies = &sim->bodies;
    const sw_holdings *holdings = bodies->holdings;
    const size_t head_size = begin_parcel(intake, sim, 0);
    for (uint32_t slot = 0; slot < bodies->slot_count; slot++) {
        const sw_territory holder = holdings->promised[slot];
        if (holder != holdings->territory && (territories >> holder & 1) &&
            bodies->slots[slot].id != 0 && (uint32_t)sim->tick - holdings->heard[slot] > ticks) {
            sw_parcel_write_gone(bodies->slots[slot].id, holder, 0, &intake->parcel);
        }
    }
    return give_unless_empty(intake, sim, head_size, error);
}
