/* The bodies that a client knows of, packed in an array and found by slot. */
#include <stdlib.h>

#include "client/replica/replica.h"
#include "kernel/assert.h"

sw_known_body *sw_body_in_slot(const sw_replica *replica, uint32_t slot)
{
    const uint32_t place = slot < replica->body_index.count ? replica->body_index.at[slot] : 0;
    return place > 0 ? &replica->bodies.at[place - 1] : NULL;
}

sw_known_body *sw_body_known(const sw_replica *replica, sw_body_id id)
{
    sw_known_body *body = sw_body_in_slot(replica, SW_SLOT_OF(id));
    return body && body->id == id ? body : NULL;
}

void sw_body_set_running(sw_replica *replica, sw_known_body *body, bool running)
{
    SW_ASSERT(!body->running || replica->session.running_count > 0);
    replica->session.running_count += (uint32_t)running - (uint32_t)body->running;
    body->running = running;
    body->provisional = false;
    body->checking = false;
}

/* It takes the place of any other body in its slot. NULL if memory ran out. */
sw_known_body *sw_body_add(sw_replica *replica, sw_body_id id, uint64_t tick)
{
    const uint32_t slot = SW_SLOT_OF(id);
    sw_known_body *body = sw_body_in_slot(replica, slot);
    if (body) {
        sw_body_unload(replica, body);
        sw_body_set_running(replica, body, false);
        free(body->extensions);
    } else {
        if ((slot >= replica->body_index.count &&
             !SW_LIST_RESIZE(replica->body_index, slot + 1U)) ||
            !SW_LIST_ROOM(replica->bodies, 1) || !replica->bodies.at) {
            replica->session.out_of_memory = true;
            return NULL;
        }
        body = &replica->bodies.at[replica->bodies.count++];
        replica->body_index.at[slot] = (uint32_t)replica->bodies.count;
    }
    *body = (sw_known_body){.id = id,
                            .first_tick = tick,
                            .gone_tick = SW_NEVER,
                            .fade = {.since = -INFINITY, .seconds = 1.0}};
    return body;
}

void sw_body_note_gone(sw_replica *replica, sw_known_body *body, uint64_t tick)
{
    if (body && body->gone_tick == SW_NEVER) {
        /* Its run goes on to that render time, but as a guess: its riders may have left. */
        body->checking = false;
        body->gone_tick = tick;
        if (tick < replica->session.next_gone_tick) {
            replica->session.next_gone_tick = tick;
        }
    }
}

void sw_bodies_remove_gone(sw_replica *replica)
{
    sw_replica_session *session = &replica->session;
    if ((double)session->next_gone_tick > replica->render) {
        return;
    }
    session->next_gone_tick = SW_NEVER;
    for (size_t i = replica->bodies.count; i-- > 0;) {
        sw_known_body *body = &replica->bodies.at[i];
        if ((double)body->gone_tick <= replica->render) {
            sw_body_unload(replica, body);
            sw_body_set_running(replica, body, false);
            free(body->extensions);
            const sw_known_body *last = &replica->bodies.at[--replica->bodies.count];
            replica->body_index.at[SW_SLOT_OF(last->id)] = (uint32_t)i + 1;
            replica->body_index.at[SW_SLOT_OF(body->id)] = 0;
            memmove(body, last, sizeof *body);
        } else if (body->gone_tick < session->next_gone_tick) {
            session->next_gone_tick = body->gone_tick;
        }
    }
}

void sw_bodies_remove_all(sw_replica *replica)
{
    for (size_t i = 0; i < replica->bodies.count; i++) {
        replica->body_index.at[SW_SLOT_OF(replica->bodies.at[i].id)] = 0;
        free(replica->bodies.at[i].extensions);
    }
    replica->bodies.count = 0;
}

void sw_people_add(sw_replica *replica, sw_body_id id)
{
    SW_LIST_EACH (const sw_body_id, each, replica->people) {
        if (*each == id) {
            return;
        }
    }
    replica->session.out_of_memory |= !SW_LIST_PUSH(replica->people, id);
}

sw_known_body *sw_next_drawn_person(sw_replica *replica, size_t *cursor)
{
    while (*cursor < replica->people.count) {
        sw_known_body *body = sw_body_known(replica, replica->people.at[*cursor]);
        if (!body || !body->model || !body->model->walks) {
            replica->people.at[*cursor] = replica->people.at[--replica->people.count];
            continue;
        }
        ++*cursor;
        if (sw_body_is_drawn(replica, body)) {
            return body;
        }
    }
    return NULL;
}

/* One that finds no room waits with its body. If there is none, the next record finds it again. */
void sw_report_mismatch(sw_replica *replica, uint32_t slot, uint64_t tick)
{
    sw_replica_session *session = &replica->session;
    for (uint32_t i = 0; i < session->mismatch_count; i++) {
        if (session->mismatches[i].mismatch.slot == slot) {
            return;
        }
    }
    if (session->mismatch_count < SW_MAX_MISMATCH_REPORTS) {
        session->mismatches[session->mismatch_count++] =
            (sw_pending_mismatch){{slot, tick}, session->inputs_sent + 1};
        session->owes_ack = true;
    } else if (sw_body_in_slot(replica, slot)) {
        sw_body_in_slot(replica, slot)->mismatch_tick = tick;
        session->mismatches_wait = true;
    }
}

void sw_report_waiting_mismatches(sw_replica *replica)
{
    if (!replica->session.mismatches_wait) {
        return;
    }
    replica->session.mismatches_wait = false;
    SW_LIST_EACH (sw_known_body, body, replica->bodies) {
        const uint64_t tick = body->mismatch_tick;
        if (tick != 0) {
            body->mismatch_tick = 0;
            sw_report_mismatch(replica, SW_SLOT_OF(body->id), tick);
        }
    }
}
