/* A client's query gets the answer that the server's own game gets for the same time. */
#include "kernel/tables/field.h"
#include "kernel/tables/queries.h"
#include "tests/sessions/checks/checks.h"

void question_make(const game *g, const part_keys *keys, question *made)
{
    sw_query_kind kind = SW_QUERY_HEIGHTS;
    while (strcmp(sw_query_type_of(kind)->name, key_word(keys, "kind")) != 0) {
        if (++kind == SW_QUERY_KIND_END) {
            fail(INVALID, "no query is named \"%s\"", key_word(keys, "kind"));
        }
    }
    sw_body body = {0};
    sw_sim_body(g->rig.sim, key_body(g, keys, "near"), &body, NULL);
    const size_t width = sw_query_type_of(kind)->numbers;
    sw_query *query = &made->query;
    *query = sw_query_default(kind);
    query->when = key_number(keys, "seen", 0) != 0 ? SW_WHEN_SEEN : SW_WHEN_LATEST;
    query->ago = (uint64_t)key_number(keys, "ago", 0);
    query->body = kind == SW_QUERY_BODY ? body.id : 0;
    query->radius = kind == SW_QUERY_OVERLAPS ? 5.0F : 0.3F;
    query->height = kind == SW_QUERY_IMMERSIONS ? 1.8F : 0.0F;
    query->numbers = made->numbers;
    query->count = width > 0 ? QUESTION_ITEMS : 0;
    memcpy(query->at, body.state.position, sizeof query->at);
    for (size_t i = 0; i < query->count; i++) {
        const sw_v3 at = sw_v3_along(sw_v3_load(query->at), (sw_v3){0.4, -0.2, 0.3}, (double)i);
        const sw_v3 from = sw_v3_add(at, (sw_v3){4.0 * (double)i, 9.0, -3.0});
        const sw_v3 to = sw_v3_lerp(from, at, 2.0);
        const double items[7][6] = {[1] = {(double)body.id},
                                    [2] = {at.x, at.z},
                                    [3] = {at.x, at.y, at.z},
                                    [6] = {from.x, from.y, from.z, to.x, to.y, to.z}};
        memcpy(made->numbers + i * width, items[width], width * sizeof(double));
    }
}

/* The first field in which two answers differ, or NULL. */
static const char *difference(const sw_schema *schema, const char *got, const char *wanted)
{
    SW_EACH (const sw_field, field, schema->fields, schema->field_count) {
        const bool is_number = field->type <= SW_FIELD_HASH;
        for (size_t i = 0; is_number && field->tag != 0 && i < sw_field_count(field, got); i++) {
            const double a = sw_field_get(field, got, i), b = sw_field_get(field, wanted, i);
            if (a != b && !(isnan(a) && isnan(b))) {
                return field->key;
            }
        }
    }
    return NULL;
}

/* A player's answers leave out what it may not see. A report is of the present. */
void check_answer(const game *g, const question *asked, const sw_reply *reply, bool sees_all)
{
    const sw_query_type *type = sw_query_type_of(asked->query.kind);
    note(FEATURE_QUERY, true);
    if (reply->provisional || type->scope == SW_SCOPE_REPORT ||
        (type->scope == SW_SCOPE_REWIND && !sees_all)) {
        return;
    }
    sw_query again = asked->query;
    again.when = SW_WHEN_TIME;
    again.time = reply->time;
    again.ago = 0;
    sw_reply own;
    sw_error error;
    const sw_status status = sw_server_query(g->rig.server, &again, &own, &error);
    if (status == SW_OUT_OF_WINDOW) {
        return;
    }
    if (status != SW_OK || own.count != reply->count) {
        fail(DISAGREED, "%s: the server's own answer is another: %s", type->name,
             status != SW_OK ? error.message : "in its count");
    }
    for (size_t i = 0; i < own.count; i++) {
        const char *key =
            difference(type->answer, (const char *)reply->answers + i * type->answer->size,
                       (const char *)own.answers + i * type->answer->size);
        if (key) {
            fail(DISAGREED, "%s: answer %zu differs in \"%s\"", type->name, i, key);
        }
    }
    result->effort.answers += own.count;
}
