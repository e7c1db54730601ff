/* Which territories a query reaches into. A holder has all that is in its territory or within the
 * border of it, as its own or as mirrors. */
#include "server/routing/state.h"

enum { MOST_PIECES = 64 };

static uint64_t territories_in(const sw_routing *routing, sw_v3 a, sw_v3 b, sw_v3 margin)
{
    double min[3], max[3];
    sw_v3_store(sw_v3_sub(sw_v3_min(a, b), margin), min);
    sw_v3_store(sw_v3_add(sw_v3_max(a, b), margin), max);
    return sw_node_territories_in(routing->node, min, max);
}

static bool is_mirrored_here(const sw_routing *routing, sw_v3 from, sw_v3 to, double radius)
{
    const double spare = sw_node_border(routing->node) - radius, length = sw_v3_distance(from, to);
    const double pieces = ceil(4.0 * length / spare) + 1.0;
    if (sw_sim_territory(routing->sim) == 0 || spare <= 0.0 || pieces > MOST_PIECES) {
        return false;
    }
    const double margin = spare - 0.5 * length / pieces;
    for (int i = 0; i < (int)pieces; i++) {
        const sw_v3 at = sw_v3_add(from, sw_v3_scale(sw_v3_sub(to, from), (i + 0.5) / pieces));
        const uint64_t near = territories_in(routing, at, at, (sw_v3){margin, 0.0, margin});
        if (!(near >> sw_sim_territory(routing->sim) & 1)) {
            return false;
        }
    }
    return true;
}

typedef struct reach {
    uint64_t territories;
    bool beyond; /* what is mirrored here */
} reach;

/* What is out of range is left for this node to refuse. A body in a region that no territory names
 * may be anyone's. */
static void add_capsule(const sw_routing *routing, const double from[3], const double to[3],
                        double radius, reach *found)
{
    const sw_v3 a = sw_v3_load(from), b = sw_v3_load(to);
    if (!sw_v3_within(a, SW_MAX_DISTANCE) || !sw_v3_within(b, SW_MAX_DISTANCE) ||
        !(radius >= 0.0 && radius <= 4.0 * SW_MAX_DISTANCE)) {
        return;
    }
    const uint64_t here = territories_in(routing, a, b, (sw_v3){radius, radius, radius});
    const uint64_t closing = 1ULL << sw_node_closing_territory(routing->node) & ~1ULL;
    const uint64_t territories = here & 1 ? sw_node_territories(routing->node) : here | closing;
    found->territories |= territories;
    found->beyond = found->beyond || (territories != 1ULL << sw_sim_territory(routing->sim) &&
                                      !is_mirrored_here(routing, a, b, radius));
}

static uint64_t reach_in_space(const sw_routing *routing, const sw_query *query)
{
    reach found = {0};
    const size_t numbers = sw_query_type_of(query->kind)->numbers;
    for (size_t i = 0; numbers > 0 && i < query->count; i++) {
        const double *item = query->numbers + i * numbers;
        add_capsule(routing, item, item + numbers - 3,
                    query->kind == SW_QUERY_SWEEPS ? query->radius : 0.0, &found);
    }
    if (query->kind == SW_QUERY_OVERLAPS) {
        const double half = 0.5 * (query->height + sw_v3_length(sw_v3_loadf(query->box)));
        add_capsule(routing, query->at, query->at, half + query->radius, &found);
    }
    return found.beyond ? found.territories : 0;
}

bool sw_routing_reaches_past_border(const sw_routing *routing, const sw_query *query)
{
    return sw_query_type_of(query->kind)->answer == &sw_hit_schema &&
           reach_in_space(routing, query) != 0;
}

static bool is_held(const sw_routing *routing, sw_body_id body, sw_time time)
{
    return sw_sim_holds(routing->sim, body) &&
           sw_sim_claim(routing->sim, body, time.tick) == SW_CLAIM_HELD;
}

static bool holds_each(const sw_routing *routing, const sw_query *query, sw_time time)
{
    SW_EACH (const double, id, query->numbers, query->count) {
        if (*id >= 1.0 && *id <= (double)SW_MAX_ID && !is_held(routing, (sw_body_id)*id, time)) {
            return false;
        }
    }
    return true;
}

uint64_t sw_query_reach(const sw_routing *routing, const sw_query *query, sw_time time)
{
    const sw_query_type *type = sw_query_type_of(query->kind);
    if (type->scope == SW_SCOPE_WATER || query->kind == SW_QUERY_STATUS) {
        return 0;
    }
    if (type->answer == &sw_hit_schema) {
        return reach_in_space(routing, query);
    }
    const bool is_here =
        query->kind == SW_QUERY_POSES
            ? holds_each(routing, query, time)
            : query->kind == SW_QUERY_BODY &&
                  (query->body != 0 ? is_held(routing, query->body, time) : !query->name[0]);
    const uint64_t all = sw_node_territories(routing->node);
    const bool is_alone =
        all == 1ULL << sw_sim_territory(routing->sim) && query->kind != SW_QUERY_CLIENTS;
    return is_here || is_alone ? 0 : all;
}
