#include "sim/people.h"

#include <stdlib.h>
#include <string.h>

/* One that a joint holds fast is an ordinary body. A rope leaves it on its feet. */
static void stop_the_fastened(sw_bodies *bodies, const sw_joints *joints)
{
    for (size_t i = 0; i < 2 * joints->count; i++) {
        const sw_joint_state *joint = &joints->at[i / 2];
        if (joint->kind != SW_JOINT_ROPE && joint->bodies[i % 2] != 0) {
            bodies->meta[SW_SLOT_OF(joint->bodies[i % 2])].walking = false;
        }
    }
}

/* A command may have moved its deck, or taken that away. */
static void put_on_deck(sw_bodies *bodies, uint32_t slot)
{
    sw_person *person = &bodies->slots[slot].extension->person;
    const sw_model *model = bodies->slots[slot].model;
    const uint32_t deck = sw_bodies_find(bodies, person->deck);
    if (deck == SW_NONE || bodies->meta[deck].walking ||
        !sw_person_heeds(model, &bodies->states[slot], bodies->slots[deck].model,
                         &bodies->states[deck], bodies->meta[deck].joint_count > 0)) {
        sw_person_let_go(person);
        sw_bodies_disturb(bodies, slot);
        return;
    }
    sw_person_follow(model, person, bodies->slots[deck].model, &bodies->states[deck],
                     &bodies->states[slot]);
    if (bodies->slots[deck].teleported_tick == bodies->next_tick) {
        sw_bodies_note_jump(bodies, slot);
    }
    if (sw_v3_length(sw_v3_loadf(person->load)) > 0.0) {
        sw_person_weigh(person, bodies->slots[deck].model, &bodies->states[deck],
                        sw_bodies_load(bodies, deck));
        sw_bodies_disturb(bodies, deck);
    }
}

bool sw_people_weigh(sw_people *people, sw_bodies *bodies, const sw_joints *joints)
{
    people->walkers.count = 0;
    if (bodies->people.count == 0) {
        return true;
    }
    if (!SW_LIST_ROOM(people->walkers, bodies->people.count)) {
        return false;
    }
    SW_LIST_EACH (const sw_keyed, person, bodies->people) {
        bodies->meta[person->index].walking =
            sw_body_walks(bodies->slots[person->index].model, &bodies->states[person->index]);
    }
    stop_the_fastened(bodies, joints);
    SW_LIST_EACH (const sw_keyed, person, bodies->people) {
        const uint32_t slot = person->index;
        sw_person *state = &bodies->slots[slot].extension->person;
        if (!bodies->meta[slot].walking) {
            *state = (sw_person){0};
            continue;
        }
        people->walkers.at[people->walkers.count++].slot = slot;
        if (state->deck != 0) {
            put_on_deck(bodies, slot);
        }
    }
    return true;
}

void sw_people_lean(sw_people *people, const sw_step *step, sw_bodies *bodies)
{
    SW_LIST_EACH (sw_walker, walker, people->walkers) {
        const sw_step_job job = sw_bodies_job(bodies, walker->slot);
        walker->free = *job.to;
        sw_v3_storef(sw_person_lean(step, &job), job.to->velocity);
        walker->lean = sw_v3_loadf(job.to->velocity);
    }
}

/* Two upright capsules meet only from nearer than their spheres do. */
static bool are_abreast(const sw_broad_phase *broad, uint32_t slot, uint32_t other, sw_v3 apart)
{
    const sw_model *own = broad->bodies->slots[slot].model;
    const double travel =
        broad->proxies.at[slot].radius - own->outer.radius - 2.0 * own->capsule.radius;
    const double reach = 2.0 * own->capsule.radius +
                         broad->bodies->slots[other].model->capsule.radius + 2.0 * travel;
    return apart.x * apart.x + apart.z * apart.z <= reach * reach;
}

/* Neighbours have a history, and only their spheres say who counts. */
static inline bool add_neighbour(sw_people *people, const sw_broad_phase *broad, uint32_t slot,
                                 uint32_t other)
{
    const sw_bodies *bodies = broad->bodies;
    const sw_proxy *own = &broad->proxies.at[slot], *its = &broad->proxies.at[other];
    if (!bodies->meta[slot].walking) {
        return true;
    }
    const sw_v3 apart = sw_v3_sub(own->center, its->center);
    const double reach = (double)own->radius + its->radius;
    return sw_v3_dot(apart, apart) > reach * reach ||
           (bodies->meta[other].walking && !are_abreast(broad, slot, other, apart)) ||
           sw_step_is_lost(&bodies->reports[other]) ||
           !sw_person_heeds(bodies->slots[slot].model, &bodies->states[slot],
                            bodies->slots[other].model, &bodies->states[other],
                            bodies->meta[other].joint_count > 0) ||
           sw_sorter_add(&people->neighbours, (uint64_t)slot << SW_SLOT_BITS | other, other);
}

static bool list_obstacles(sw_people *people, const sw_broad_phase *broad)
{
    const sw_bodies *bodies = broad->bodies;
    people->neighbours.count = 0;
    SW_LIST_EACH (const sw_pair, pair, broad->neighbours) {
        if (!add_neighbour(people, broad, pair->a, pair->b) ||
            !add_neighbour(people, broad, pair->b, pair->a)) {
            return false;
        }
    }
    sw_sorter_sort(&people->neighbours);
    if (!SW_LIST_RESIZE(people->obstacles, people->neighbours.count)) {
        return false;
    }
    uint32_t next = 0;
    SW_LIST_EACH (sw_walker, walker, people->walkers) {
        walker->first_obstacle = next;
        for (; next < people->neighbours.count &&
               people->neighbours.at[next].key >> SW_SLOT_BITS == walker->slot;
             next++) {
            const uint32_t other = people->neighbours.at[next].index;
            const bool person = bodies->meta[other].walking;
            people->obstacles.at[next] =
                (sw_obstacle){bodies->slots[other].id, bodies->slots[other].model,
                              &bodies->states[other], person ? NULL : &bodies->next[other], person};
        }
        walker->obstacle_count = next - walker->first_obstacle;
    }
    return true;
}

static void step_walker(const sw_people *people, sw_walker *walker)
{
    sw_bodies *bodies = people->bodies;
    sw_slot *slot = &bodies->slots[walker->slot];
    const sw_step_job job = sw_bodies_job(bodies, walker->slot);
    sw_person_scene around = {.self = slot->id,
                              .terrain = people->terrain,
                              .obstacles = walker->obstacle_count > 0
                                               ? &people->obstacles.at[walker->first_obstacle]
                                               : NULL,
                              .obstacle_count = walker->obstacle_count};
    if (slot->touching) {
        const sw_v3 way = sw_v3_sub(sw_v3_load(job.to->position), sw_v3_load(job.from->position));
        around.shove = sw_v3_sub(sw_v3_loadf(job.to->velocity), walker->lean);
        around.drag = sw_v3_along(way, walker->lean, -1.0 / people->step->settings->tick_rate);
        around.roped = bodies->meta[walker->slot].joint_count > 0;
    }
    *job.to = walker->free;
    sw_person_step(people->step, &job, &around, &walker->touches);
    if (memcmp(job.to, &walker->free, sizeof walker->free) != 0 ||
        memcmp(&job.extension->person, &job.next_extension->person, sizeof(sw_person)) != 0) {
        sw_bodies_disturb(bodies, walker->slot);
    }
    slot->touching |= walker->touches.count > 0;
}

static void step_walkers(void *user, size_t first, size_t end)
{
    const sw_people *people = user;
    for (size_t i = first; i < end; i++) {
        step_walker(people, &people->walkers.at[i]);
    }
}

bool sw_people_step(sw_people *people, const sw_step *step, sw_bodies *bodies,
                    const sw_broad_phase *broad, sw_contacts *contacts, sw_workers *workers)
{
    if (people->walkers.count == 0) {
        return true;
    }
    if (!list_obstacles(people, broad)) {
        return false;
    }
    people->step = step;
    people->bodies = bodies;
    people->terrain = broad->terrain;
    sw_workers_run_chunks(workers, people->walkers.count, step_walkers, people);
    SW_LIST_EACH (const sw_walker, walker, people->walkers) {
        SW_EACH (const sw_person_touch, touch, walker->touches.at, walker->touches.count) {
            if (!sw_contacts_add_touch(contacts, walker->slot, touch)) {
                return false;
            }
        }
    }
    return true;
}

void sw_people_free(sw_people *people)
{
    free(people->walkers.at);
    free(people->neighbours.at);
    free(people->obstacles.at);
}
