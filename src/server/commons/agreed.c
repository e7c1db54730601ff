#define HASH_NONFATAL_OOM 1
#include "server/commons/agreed.h"

#include <stdlib.h>

#include "kernel/error.h"
#include "net/value_codec.h"

void sw_agreed_free(sw_agreed *agreed)
{
    sw_visit *visit = agreed->visits;
    HASH_CLEAR(hh, agreed->visits);
    for (sw_visit *next; visit; visit = next) {
        next = visit->hh.next;
        free(visit);
    }
    sw_rights_free(&agreed->rights);
    sw_values_free(&agreed->values);
    *agreed = (sw_agreed){0};
}

sw_visit *sw_agreed_visit(const sw_agreed *agreed, const uint64_t client[2])
{
    sw_visit *found;
    HASH_FIND(hh, agreed->visits, client, sizeof found->client, found);
    return found;
}

sw_visit sw_visit_of(uint64_t node, const sw_amendment *join)
{
    return (sw_visit){.client = {join->entry.client[0], join->entry.client[1]},
                      .player = join->entry.player,
                      .role = (sw_role)join->entry.role,
                      .flags = (uint32_t)join->entry.flags,
                      .node = node,
                      .connection = join->connection,
                      .announcer = join->announcer,
                      .home = join->home};
}

sw_visit *sw_agreed_add_visit(sw_agreed *agreed, const sw_visit *visit)
{
    sw_visit *made = malloc(sizeof *made);
    if (made) {
        *made = *visit;
        HASH_ADD(hh, agreed->visits, client, sizeof made->client, made);
    }
    if (made && !made->hh.tbl) {
        free(made);
        return NULL;
    }
    return made;
}

sw_visit *sw_agreed_rival(const sw_agreed *agreed, const sw_rights_entry *join)
{
    if (join->flags & SW_IS_REUSABLE || !sw_rights_holder(&agreed->rights, join->player)) {
        return NULL;
    }
    sw_visit *visit = agreed->visits;
    while (visit && (visit->player != join->player || visit->flags & SW_IS_REUSABLE ||
                     memcmp(visit->client, join->client, sizeof join->client) == 0)) {
        visit = visit->hh.next;
    }
    return visit;
}

sw_status sw_agreed_judge(const sw_agreed *agreed, const sw_rights_entry *join, sw_error *error)
{
    const sw_identity *known = sw_rights_identity(&agreed->rights, join->client);
    const sw_used_token *used = known ? NULL : sw_rights_token(&agreed->rights, join->token);
    if ((known ? known->flags : used ? used->flags : 0) & SW_IS_KICKED) {
        return sw_fail(error, SW_KICKED, "%s", sw_status_description(SW_KICKED));
    }
    if (used && !(join->flags & SW_IS_REUSABLE)) {
        return sw_fail(error, SW_TOKEN_REUSED, SW_TOKEN_REUSED_TEXT);
    }
    return SW_OK;
}

sw_rights_entry sw_visit_entry(const sw_visit *visit, sw_rights_kind kind, sw_status reason)
{
    return (sw_rights_entry){.kind = kind,
                             .player = visit->player,
                             .role = visit->role,
                             .flags = visit->flags,
                             .client = {visit->client[0], visit->client[1]},
                             .status = (uint8_t)reason};
}

static sw_status change(sw_agreed *agreed, sw_news item, sw_news_list *news, sw_error *error)
{
    SW_TRY(sw_rights_apply(&agreed->rights, &item.entry, item.tick, error));
    return SW_LIST_PUSH(*news, item) ? SW_OK : sw_fail_memory(error);
}

static sw_status end_visit(sw_agreed *agreed, sw_visit *visit, sw_status reason,
                           const sw_amendment *cause, sw_news_list *news, sw_error *error)
{
    const sw_news item = {sw_visit_entry(visit, SW_RIGHTS_LEFT, reason), cause->tick,
                          cause->announcer};
    HASH_DEL(agreed->visits, visit); /* NOLINT(clang-analyzer-unix.Malloc) */
    free(visit);
    agreed->visits_serial++;
    return change(agreed, item, news, error);
}

/* Whoever announces the join also announces the leave of its rival, so that this comes first. */
static sw_status join(sw_agreed *agreed, uint64_t node, const sw_amendment *amendment,
                      sw_news_list *news, sw_error *error)
{
    sw_rights_entry entry = amendment->entry;
    if (sw_agreed_judge(agreed, &entry, NULL) != SW_OK) {
        return SW_OK;
    }
    const sw_identity *known = sw_rights_identity(&agreed->rights, entry.client);
    if (known && known->flags & entry.flags & SW_IS_GUEST) {
        entry.player = known->player;
    }
    agreed->visits_serial++;
    sw_visit *visit = sw_agreed_visit(agreed, entry.client);
    if (visit && visit->player == entry.player && visit->role == entry.role) {
        visit->node = node;
        visit->connection = amendment->connection;
        visit->adrift = 0;
        return SW_OK;
    }
    for (sw_visit *ended = visit ? visit : sw_agreed_rival(agreed, &entry); ended;
         ended = sw_agreed_rival(agreed, &entry)) {
        SW_TRY(end_visit(agreed, ended, SW_REPLACED, amendment, news, error));
    }
    SW_TRY(change(agreed, (sw_news){entry, amendment->tick, amendment->announcer}, news, error));
    sw_visit begun = sw_visit_of(node, amendment);
    begun.player = entry.player;
    return sw_agreed_add_visit(agreed, &begun) ? SW_OK : sw_fail_memory(error);
}

static sw_status add_to_grant(sw_agreed *agreed, const sw_amendment *amendment, sw_news_list *news,
                              sw_error *error)
{
    sw_rights_entry entry = amendment->entry;
    const sw_grant before = sw_rights_grant(&agreed->rights, entry.holder, entry.body);
    entry.denied |= before.denied;
    entry.allowed = (entry.allowed | before.allowed) & ~entry.denied;
    return change(agreed, (sw_news){entry, amendment->tick, 0}, news, error);
}

typedef struct setting {
    sw_values *values;
    uint64_t tick;
} setting;

/* One that two nodes have together pushed past a limit is passed over, by all alike. So is an
 * increment to what another node has just made text. */
static sw_status set_value(void *user, const sw_value *value, sw_error *error)
{
    const setting *job = user;
    if (value->holder == SW_HOLDER_BODY) {
        return sw_fail(error, SW_MALFORMED, "a body's value is not common");
    }
    SW_TRY(sw_value_check(value, error));
    sw_value resolved = *value;
    if (sw_values_resolve(job->values, &resolved, NULL) != SW_OK) {
        return SW_OK;
    }
    const sw_status status = sw_values_set(job->values, &resolved, job->tick, error);
    return status == SW_LIMIT ? SW_OK : status;
}

static sw_status set_values(sw_agreed *agreed, const sw_amendment *amendment, sw_error *error)
{
    sw_pb_Values message;
    return sw_values_decode(amendment->values, set_value,
                            &(setting){&agreed->values, amendment->tick}, &message, error);
}

sw_status sw_agreed_apply(sw_agreed *agreed, uint64_t node, const sw_amendment *amendment,
                          sw_news_list *news, sw_error *error)
{
    sw_visit *visit;
    switch (amendment->kind) {
    case SW_AMEND_CHANGE:
        return change(agreed, (sw_news){amendment->entry, amendment->tick, 0}, news, error);
    case SW_AMEND_TOKEN_GRANT:
        return add_to_grant(agreed, amendment, news, error);
    case SW_AMEND_JOIN:
        return join(agreed, node, amendment, news, error);
    case SW_AMEND_LEAVE:
        visit = sw_agreed_visit(agreed, amendment->entry.client);
        return visit && visit->connection == amendment->connection
                   ? end_visit(agreed, visit, (sw_status)amendment->entry.status, amendment, news,
                               error)
                   : SW_OK;
    case SW_AMEND_SEED:
        if (agreed->cluster != 0) {
            return SW_OK;
        }
        agreed->cluster = amendment->connection;
        break;
    case SW_AMEND_VALUES:
        break;
    }
    return set_values(agreed, amendment, error);
}
