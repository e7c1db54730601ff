/* Makes one answer of the parts that nodes have sent. */
#include <inttypes.h>

#include "server/routing/state.h"

/* The parts' items lie end to end in the scratch of `gather`, with their claims and details. */
typedef struct merger {
    sw_gather *gather;
    const sw_gathering *gathering;
    const sw_query_type *type;
    sw_answer *answer;
    size_t count;
    uint64_t next;  /* the lowest cursor that any part goes on from, or 0 */
    sw_time latest; /* of the part with the best claim */
} merger;

static void *item_at(const merger *job, size_t index)
{
    return job->gather->items.at + index * job->type->answer->size;
}

static sw_claim claim_at(const merger *job, size_t index)
{
    return (sw_claim)job->gather->claims.at[index];
}

static void copy_item(const merger *job, size_t from, size_t to)
{
    const size_t size = job->type->answer->size;
    memcpy((uint8_t *)job->answer->items + to * size, item_at(job, from), size);
    if (job->answer->details) {
        job->answer->details[to] = job->gather->details.at[from];
    }
}

static void ignore_water_name(void *user, sw_water_id id, const char *name)
{
    (void)user;
    (void)id;
    (void)name;
}

static sw_status read_part(merger *job, sw_span claims, sw_span encoded, sw_error *error)
{
    sw_gather *gather = job->gather;
    const size_t size = job->type->answer->size, end = job->count + claims.size;
    const size_t wanted = job->type->numbers > 0 ? job->gathering->asking.query.count : 1;
    if (sw_query_lists(job->type) ? claims.size > job->type->most : claims.size != wanted) {
        return sw_fail(error, SW_MALFORMED, "it has the wrong number of items");
    }
    if (!SW_LIST_RESERVE(gather->items, (end + 1) * size) ||
        !SW_LIST_RESERVE(gather->claims, end + 1) || !SW_LIST_RESERVE(gather->details, end + 1)) {
        return sw_fail_memory(error);
    }
    sw_answer part = {.kind = job->answer->kind,
                      .items = memset(item_at(job, job->count), 0, claims.size * size),
                      .count = claims.size,
                      .details = job->answer->details ? gather->details.at + job->count : NULL};
    sw_message message;
    SW_TRY(sw_message_open(encoded, &message, error));
    SW_TRY(sw_answer_read(message.body, &part, &(sw_water_namer){NULL, ignore_water_name}, error));
    if (part.count != claims.size) {
        return sw_fail(error, SW_MALFORMED, "it has the wrong number of items");
    }
    for (size_t i = 0; i < claims.size; i++) {
        gather->claims.at[job->count++] = claims.bytes[i];
    }
    if (claims.size > 0 && (claims.bytes[0] == SW_CLAIM_HELD || job->latest.tick == 0)) {
        job->latest = part.time;
    }
    job->next = part.next != 0 && (job->next == 0 || part.next < job->next) ? part.next : job->next;
    job->answer->provisional |= part.provisional;
    return SW_OK;
}

static sw_status fail_as(const sw_error *why, sw_error *error)
{
    return why->status == SW_OK ? SW_OK : sw_fail(error, why->status, "%s", why->message);
}

static sw_status merge_body(const merger *job, sw_error *error)
{
    const sw_query *query = &job->gathering->asking.query;
    const sw_inspection *found = NULL;
    size_t best = 0;
    for (size_t i = 0; i < job->count; i++) {
        const sw_inspection *each = item_at(job, i);
        if (claim_at(job, i) != SW_CLAIM_NONE && found && found->id != each->id) {
            return sw_fail(error, SW_INVALID,
                           "bodies %" PRIu64 " and %" PRIu64 " are both named \"%s\"; give an ID",
                           found->id, each->id, query->name);
        }
        if (claim_at(job, i) > (found ? claim_at(job, best) : SW_CLAIM_NONE)) {
            found = each;
            best = i;
        }
    }
    if (!found) {
        SW_TRY(fail_as(&job->gathering->absence, error));
        SW_TRY(fail_as(&job->gathering->refusal, error));
        return sw_fail(error, SW_NOT_FOUND, "no node holds such a body");
    }
    copy_item(job, best, 0);
    sw_inspection_attach_detail(job->answer->items);
    job->answer->count = 1;
    job->answer->time = job->latest;
    return SW_OK;
}

/* A mirror counts only while a node is absent, which may be its holder. */
static sw_status merge_poses(const merger *job, sw_error *error)
{
    const size_t count = job->answer->count = job->gathering->asking.query.count;
    sw_body_pose *poses = job->answer->items;
    for (size_t item = 0; item < count; item++) {
        int best = -1;
        poses[item] = (sw_body_pose){0};
        for (size_t i = item; i < job->count; i += count) {
            if (((const sw_body_pose *)item_at(job, i))->id != 0 && (int)claim_at(job, i) > best) {
                best = (int)claim_at(job, i);
                copy_item(job, i, item);
            }
        }
        if (best <= SW_CLAIM_NONE && job->gathering->absence.status == SW_OK) {
            poses[item] = (sw_body_pose){0};
        } else if (best < SW_CLAIM_NONE) {
            return fail_as(&job->gathering->absence, error);
        }
    }
    return SW_OK;
}

/* Water that its own territory's holder does not hit is inside a hull. So of hits that are not
 * sure, the one that got furthest is right. */
static bool is_better_hit(const merger *job, size_t index, size_t than)
{
    const sw_hit *hit = item_at(job, index), *other = item_at(job, than);
    const bool is_sure = hit->body != 0 || claim_at(job, index) != SW_CLAIM_NONE;
    if (is_sure != (other->body != 0 || claim_at(job, than) != SW_CLAIM_NONE)) {
        return is_sure;
    }
    if (hit->body != 0 && hit->body == other->body) {
        return claim_at(job, index) > claim_at(job, than);
    }
    if (job->answer->kind == SW_QUERY_POINT_TESTS) {
        return hit->body != 0 && (other->body == 0 || hit->kind == SW_HIT_BODY);
    }
    return is_sure ? hit->distance < other->distance
                   : other->kind != SW_HIT_NOTHING &&
                         (hit->kind == SW_HIT_NOTHING || hit->distance > other->distance);
}

static void merge_hits(const merger *job)
{
    const size_t count = job->answer->count = job->gathering->asking.query.count;
    for (size_t item = 0; item < count; item++) {
        size_t best = item;
        for (size_t i = item + count; i < job->count; i += count) {
            best = is_better_hit(job, i, best) ? i : best;
        }
        copy_item(job, best, item);
    }
}

/* What its list is ordered by, and its cursor counts. */
static uint64_t key_at(const merger *job, size_t index)
{
    const void *item = item_at(job, index);
    const sw_query_kind kind = job->answer->kind;
    return kind == SW_QUERY_OVERLAPS ? SW_SLOT_OF(((const sw_hit *)item)->body)
           : kind == SW_QUERY_BODIES ? SW_SLOT_OF(((const sw_body_pose *)item)->id)
           : kind == SW_QUERY_JOINTS ? ((const sw_joint *)item)->id
                                     : ((const sw_client_info *)item)->player;
}

/* Only the holders of the volume are asked for overlaps, so their mirrors count too. */
static bool order_list(const merger *job)
{
    sw_sorter *order = &job->gather->order;
    order->count = 0;
    for (uint32_t i = 0; i < job->count; i++) {
        const uint64_t key = key_at(job, i);
        const bool counts =
            claim_at(job, i) != SW_CLAIM_NONE || job->answer->kind == SW_QUERY_OVERLAPS;
        if (counts && key >= job->gathering->asking.cursor && (job->next == 0 || key < job->next) &&
            !sw_sorter_add(order, key, i)) {
            return false;
        }
    }
    sw_sorter_sort(order);
    return true;
}

/* A player may have several clients. They go on one page, or as many as fit. */
static sw_status merge_list(const merger *job, sw_error *error)
{
    if (!order_list(job)) {
        return sw_fail_memory(error);
    }
    const sw_sorter *order = &job->gather->order;
    const bool may_repeat = job->answer->kind == SW_QUERY_CLIENTS;
    sw_answer *answer = job->answer;
    answer->next = job->next;
    for (size_t first = 0, end = 0; first < order->count; first = end) {
        uint32_t best = order->at[first].index;
        while (++end < order->count && order->at[end].key == order->at[first].key) {
            best = claim_at(job, order->at[end].index) > claim_at(job, best) ? order->at[end].index
                                                                             : best;
        }
        const size_t count = may_repeat ? end - first : 1;
        if (answer->count > 0 && answer->count + count > job->type->most) {
            answer->next = order->at[first].key;
            break;
        }
        for (size_t i = 0; i < count && answer->count < job->type->most; i++) {
            copy_item(job, may_repeat ? order->at[first + i].index : best, answer->count++);
        }
    }
    return SW_OK;
}

sw_status sw_gather_merge(sw_routing *routing, const sw_gathering *gathering, sw_answer *answer,
                          sw_error *error)
{
    merger job = {&routing->gather, gathering, sw_query_type_of(answer->kind), .answer = answer};
    if (gathering->parts.failed) {
        return sw_fail_memory(error);
    }
    if (gathering->refusal.status != SW_NOT_FOUND && !gathering->settled) {
        SW_TRY(fail_as(&gathering->refusal, error));
    }
    for (sw_reader parts = sw_reader_of(sw_span_of(&gathering->parts)); parts.at < parts.size;) {
        const sw_span claims = sw_read_span(&parts);
        SW_TRY(sw_locate(read_part(&job, claims, sw_read_span(&parts), error), error,
                         "another node's answer"));
    }
    if (answer->kind == SW_QUERY_BODY) {
        return merge_body(&job, error);
    }
    if (answer->kind == SW_QUERY_POSES) {
        return merge_poses(&job, error);
    }
    /* The clients of a node that has gone are no longer connected. */
    SW_TRY(answer->kind != SW_QUERY_CLIENTS ? fail_as(&gathering->absence, error) : SW_OK);
    SW_TRY(gathering->parts.size == 0 ? fail_as(&gathering->refusal, error) : SW_OK);
    if (sw_query_lists(job.type)) {
        return merge_list(&job, error);
    }
    merge_hits(&job);
    return SW_OK;
}
