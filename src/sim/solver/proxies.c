/* A lane's pool of Bullet bodies. */
#include "kernel/random.h"
#include "sim/solver/lane.h"
#include "sim/trace.h"

#define TERRAIN_FRICTION 0.8
#define TERRAIN_RESTITUTION 0.25

/* Bullet's C API has no kinematic rigid bodies, so they are dynamic and too heavy to notice. */
#define KINEMATIC_MASS 1.0e17
#define KINEMATIC_MOMENT 1.0e22f

/* A proxy that moves further than this between ticks is frozen for the move. */
#define JUMP 0.5

static const float still[3] = {0.0f, 0.0f, 0.0f};

/* Scattered, since Bullet's tree degenerates on a row, in the octant that has no berths. */
static sw_v3 parking_place(uint32_t proxy)
{
    sw_random random = {proxy};
    const double x = sw_random_between(&random, -6.0e4, -1.0e4);
    const double y = sw_random_between(&random, -6.0e4, -1.0e4);
    return (sw_v3){x, y, sw_random_between(&random, -6.0e4, -1.0e4)};
}

static uint64_t pool_key(const sw_solver_solid *solid)
{
    return sw_key_mix(solid->model ? solid->model->id : 0, solid->kind);
}

/* SW_NONE if memory ran out. */
static uint32_t pool_for(sw_lane *lane, const sw_solver_solid *solid)
{
    const uint64_t key = pool_key(solid);
    const uint32_t known = sw_keymap_get(&lane->pool_indices, key);
    if (known != SW_NONE) {
        return known;
    }
    const sw_pool pool = {.key = key,
                          .shape = sw_bullet_add_shape(&lane->bullet, solid),
                          .movable = solid->kind <= SW_SOLID_KINEMATIC,
                          .thickness =
                              solid->model ? (float)sw_model_thickness(solid->model) : 0.0f,
                          .parked = SW_NONE};
    const uint32_t index = (uint32_t)lane->pools.count;
    return SW_LIST_PUSH(lane->pools, pool) && sw_keymap_put(&lane->pool_indices, key, index)
               ? index
               : SW_NONE;
}

static void list_as_parked(sw_lane *lane, uint32_t index)
{
    sw_proxy *proxy = &lane->proxies.at[index];
    sw_pool *pool = &lane->pools.at[proxy->pool];
    proxy->parked = true;
    proxy->position = parking_place(index);
    proxy->next_parked = pool->parked;
    pool->parked = index;
    pool->spare++;
    if (pool->movable) {
        sw_bullet_freeze(&lane->bullet, (int)index);
    }
}

static void park(sw_lane *lane, uint32_t index)
{
    list_as_parked(lane, index);
    const sw_frame frame = {lane->proxies.at[index].position, {0.0, 0.0, 0.0, 1.0}};
    sw_bullet_place(&lane->bullet, (int)index, frame, still, still);
}

static void set_up_proxy(sw_lane *lane, int body, const sw_solver_solid *solid)
{
    const sw_traits *traits = solid->model ? &solid->model->def->traits : NULL;
    sw_bullet_set_surface(&lane->bullet, body, traits ? traits->friction : TERRAIN_FRICTION,
                          traits ? traits->restitution : TERRAIN_RESTITUTION);
    if (solid->kind == SW_SOLID_KINEMATIC) {
        sw_bullet_make_obstacle(&lane->bullet, body);
    }
}

/* A batch costs little more than one body, so a pool that grows again takes a few extra. */
static bool grow_pool(sw_lane *lane, uint32_t index, const sw_solver_solid *solid)
{
    sw_pool *pool = &lane->pools.at[index];
    const uint32_t extra = pool->size > 0 ? 2 + pool->size / 8 : 0;
    const uint32_t count = (uint32_t)-pool->spare + extra;
    const uint32_t first = (uint32_t)lane->proxies.count;
    if (!SW_LIST_RESIZE(lane->positions, 3 * (size_t)count) ||
        !SW_LIST_ROOM(lane->proxies, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        sw_v3_store(parking_place(first + i), &lane->positions.at[3 * i]);
    }
    if (sw_bullet_add_bodies(&lane->bullet, pool->shape, pool->movable, lane->positions.at,
                             (int)count) != (int)first) {
        return false;
    }
    pool->size += count;
    lane->proxies.count += count;
    for (uint32_t proxy = first + count; proxy-- > first;) {
        lane->proxies.at[proxy] = (sw_proxy){.pool = index, .solid = SW_NONE};
        set_up_proxy(lane, (int)proxy, solid);
        list_as_parked(lane, proxy);
    }
    return true;
}

static void keep_or_park_proxies(sw_lane *lane)
{
    for (size_t i = 0; i < lane->proxies.count; i++) {
        lane->proxies.at[i].solid = SW_NONE;
    }
    for (size_t i = 0; i < lane->solids.count; i++) {
        const uint32_t solid = lane->solids.at[i];
        sw_seat *seat = &lane->seats[solid];
        seat->fresh =
            seat->proxy == SW_NONE || lane->pools.at[lane->proxies.at[seat->proxy].pool].key !=
                                          pool_key(&lane->problem->solids.at[solid]);
        if (!seat->fresh) {
            lane->proxies.at[seat->proxy].solid = solid;
        }
    }
    for (uint32_t i = 0; i < lane->proxies.count; i++) {
        if (lane->proxies.at[i].solid == SW_NONE && !lane->proxies.at[i].parked) {
            park(lane, i);
        }
    }
}

static bool take_proxy(sw_lane *lane, uint32_t solid)
{
    const uint32_t index = pool_for(lane, &lane->problem->solids.at[solid]);
    sw_pool *pool = &lane->pools.at[index];
    if (pool->spare < 0 && !grow_pool(lane, index, &lane->problem->solids.at[solid])) {
        return false;
    }
    sw_proxy *proxy = &lane->proxies.at[pool->parked];
    lane->seats[solid].proxy = pool->parked;
    pool->parked = proxy->next_parked;
    proxy->solid = solid;
    return true;
}

bool sw_lane_seat_solids(sw_lane *lane)
{
    keep_or_park_proxies(lane);
    /* Count the needs first, so that each pool grows in one batch. */
    for (size_t i = 0; i < lane->solids.count; i++) {
        if (lane->seats[lane->solids.at[i]].fresh) {
            const uint32_t pool = pool_for(lane, &lane->problem->solids.at[lane->solids.at[i]]);
            if (pool == SW_NONE) {
                return false;
            }
            lane->pools.at[pool].spare--;
        }
    }
    for (size_t i = 0; i < lane->solids.count; i++) {
        if (lane->seats[lane->solids.at[i]].fresh && !take_proxy(lane, lane->solids.at[i])) {
            return false;
        }
    }
    return true;
}

void sw_lane_place(sw_lane *lane, uint32_t solid, sw_v3 lead)
{
    static const float kinematic[3] = {KINEMATIC_MOMENT, KINEMATIC_MOMENT, KINEMATIC_MOMENT};
    const sw_solver_solid *given = &lane->problem->solids.at[solid];
    const sw_seat *seat = &lane->seats[solid];
    sw_proxy *proxy = &lane->proxies.at[seat->proxy];
    const int body = (int)seat->proxy;
    const sw_frame frame = {sw_v3_add(sw_v3_add(given->frame.origin, seat->offset), lead),
                            given->frame.rotation};
    if (given->kind <= SW_SOLID_KINEMATIC && !proxy->parked &&
        sw_v3_distance(proxy->position, frame.origin) > JUMP) {
        sw_bullet_freeze(&lane->bullet, body);
    }
    proxy->parked = false;
    proxy->position = frame.origin;
    sw_bullet_place(&lane->bullet, body, frame, given->body.velocity, given->body.spin);
    if (given->kind == SW_SOLID_DYNAMIC) {
        sw_bullet_set_inertia(&lane->bullet, body, given->body.mass, given->body.moments);
    } else if (given->kind == SW_SOLID_KINEMATIC) {
        sw_bullet_set_inertia(&lane->bullet, body, KINEMATIC_MASS, kinematic);
    }
}
