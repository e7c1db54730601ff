#include "server/core/query_work.h"

#include <math.h>

#include "kernel/error.h"
#include "sim/access.h"
#include "sim/rewind/queries.h"

/* Of a query's rays, sweeps or point tests, those after this much work are left for the client to
 * ask again. */
#define LONGEST_ANSWER_NS 1500000
#define LONGEST_RAY_METRES 50000.0
#define RAYS_IN_A_SWEEP 10.0 /* as it searches the water */
#define WIDEST_SWEEP_METRES 100.0

#define QUERY_NS 5000
#define RAY_METRE_NS 100.0 /* across the ground, as if it skimmed the crests */
#define PAST_BODY_NS 20    /* for each body that a query passes over without the broad phase */
#define FOLLOWED_BODY_NS 5 /* for each position that the broad phase catches up with */

static sw_status estimate_probes(int64_t scan_ns, sw_query *query, int64_t *work, sw_error *error)
{
    const bool sweeps = query->kind == SW_QUERY_SWEEPS;
    const double rays = sweeps ? RAYS_IN_A_SWEEP : 1.0;
    if (sweeps && query->radius > WIDEST_SWEEP_METRES) {
        return sw_fail(error, SW_LIMIT, "a sweep's radius of %g m is over a server's limit of %g m",
                       query->radius, WIDEST_SWEEP_METRES);
    }
    for (size_t i = 0; i < query->count; i++) {
        int64_t item = sw_query_type_of(query->kind)->cost_ns + (int64_t)rays * scan_ns;
        if (query->kind != SW_QUERY_POINT_TESTS) {
            const double *ray = query->numbers + 6 * i;
            const double metres = hypot(ray[3] - ray[0], ray[5] - ray[2]);
            if (rays * metres > LONGEST_RAY_METRES) {
                return sw_fail(error, SW_LIMIT, "a %s of %g km is over a server's limit of %g km",
                               sweeps ? "sweep" : "ray", metres / 1000.0,
                               LONGEST_RAY_METRES / rays / 1000.0);
            }
            item += isnan(metres) ? 0 : (int64_t)(RAY_METRE_NS * rays * metres);
        }
        if (i > 0 && *work + item > LONGEST_ANSWER_NS) {
            query->count = i;
        } else {
            *work += item;
        }
    }
    return SW_OK;
}

static bool searches_bodies(const sw_query *query)
{
    return sw_query_rewinds(query) && sw_query_type_of(query->kind)->answer == &sw_hit_schema;
}

sw_status sw_query_estimate(const sw_sim *sim, sw_query *query, int64_t *work, sw_error *error)
{
    const sw_query_type *type = sw_query_type_of(query->kind);
    const int64_t bodies = sw_sim_table(sim).slot_count;
    const int64_t scan_ns =
        searches_bodies(query) ? PAST_BODY_NS * sw_sim_rewind_load(sim).scanned : 0;
    *work = QUERY_NS;
    if (type->answer == &sw_hit_schema && type->numbers > 0) {
        return estimate_probes(scan_ns, query, work, error);
    }
    *work += scan_ns + type->cost_ns * (type->numbers > 0 ? (int64_t)query->count : 1);
    if (query->kind == SW_QUERY_BODY && query->body == 0) {
        *work += 20 * bodies; /* the search for its name */
    }
    return SW_OK;
}

int64_t sw_query_page_work(const sw_sim *sim, const sw_answer *answer, uint64_t cursor)
{
    const sw_query_type *type = sw_query_type_of(answer->kind);
    if (type->scope != SW_SCOPE_REWIND || !sw_query_lists(type)) {
        return 0;
    }
    if (answer->next == 0) {
        return type->cost_ns * (int64_t)answer->count;
    }
    const int64_t bodies = sw_sim_table(sim).slot_count;
    return type->cost_ns * (int64_t)type->most +
           (cursor == 0 || answer->kind == SW_QUERY_OVERLAPS ? PAST_BODY_NS * bodies : 0);
}

int64_t sw_query_upkeep(const sw_sim *sim, const sw_query *query)
{
    return searches_bodies(query) ? FOLLOWED_BODY_NS * sw_sim_rewind_load(sim).followed : 0;
}
