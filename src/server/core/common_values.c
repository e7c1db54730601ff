/* The values of the world and of players in a cluster. Those of the log enter the simulation as
 * commands, so that its recording verifies alone. */
#include <sodium.h>

#include "content/names.h"
#include "net/value_codec.h"
#include "server/core/state.h"

/* In place of a name's key: any of a holder's values. "" is the removal of them all. */
#define ANY_NAME 0

static uint64_t key_of(sw_holder_key holder, const char *name)
{
    return sw_key_mix(~holder, name ? sw_name_key(name) | 1 : ANY_NAME);
}

static void add_value(sw_common *common, const sw_value *value)
{
    common->scratch.failed |= sw_value_encode(value, &common->scratch, NULL) != SW_OK;
}

/* The commons fail for good if one is lost. */
static void propose(sw_server *server, sw_amendment_kind kind, uint64_t cluster)
{
    sw_common *common = &server->common;
    sw_commons_propose(common->commons,
                       &(sw_amendment){kind, sw_sim_tick(server->sim), .connection = cluster,
                                       .values = {common->scratch.bytes, common->scratch.size}});
    common->commons->open.bytes.failed |= common->scratch.failed;
    common->scratch.size = 0;
}

void sw_common_seed(sw_server *server)
{
    sw_common *common = &server->common;
    if (common->commons->agreed.cluster != 0) {
        return;
    }
    const sw_holder_kind kinds[] = {SW_HOLDER_WORLD, SW_HOLDER_PLAYER};
    SW_EACH (const sw_holder_kind, kind, kinds, SW_COUNT(kinds)) {
        sw_value value;
        for (size_t at = 0; sw_sim_next_value(server->sim, *kind, SW_EVERY_HOLDER, &at, &value);) {
            add_value(common, &value);
        }
    }
    uint64_t cluster;
    randombytes_buf(&cluster, sizeof cluster);
    propose(server, SW_AMEND_SEED, cluster | 1);
}

static void unsettle(sw_common *common, sw_holder_key holder)
{
    if (sw_holder_key_kind(holder) != SW_HOLDER_BODY && !SW_LIST_PUSH(common->unsettled, holder)) {
        common->values_stale = true;
    }
}

/* It looks at each waiting command, and cancels only one that there is no memory to follow. */
static bool note_if_due(void *user, const sw_command *command, uint64_t ticket)
{
    sw_server *server = user;
    sw_common *common = &server->common;
    const sw_value *value = &command->as.set_value;
    if (command->kind != SW_COMMAND_SET_VALUE || value->holder == SW_HOLDER_BODY ||
        command->tick != sw_sim_tick(server->sim) + 1 || sw_value_check(value, NULL) != SW_OK) {
        return false;
    }
    sw_due_value due = {ticket,
                        sw_holder_key_of(value->holder, value->id),
                        "",
                        value->increment,
                        value->number,
                        value->audience};
    memcpy(due.name, value->name, sizeof due.name);
    const uint64_t batch = common->commons->open.serial, key = key_of(due.holder, due.name);
    if (!due.increment) {
        sw_common_note_proposal(common, key, batch);
    } else if (!SW_LIST_PUSH(common->increments, (sw_increment){.key = key, .batch = batch})) {
        return true;
    }
    sw_common_note_proposal(common, key_of(due.holder, NULL), batch);
    unsettle(common, due.holder);
    return !SW_LIST_PUSH(common->due, due);
}

/* Without room in the map, the log's value shows until this server's increments are heard. */
static void sum_increments(sw_common *common)
{
    sw_keymap_clear(&common->keys);
    uint32_t kept = 0;
    SW_LIST_EACH (const sw_increment, each, common->increments) {
        if (each->batch <= common->commons->heard_serial) {
            continue;
        }
        const uint32_t first = sw_keymap_get(&common->keys, each->key);
        common->increments.at[kept] = *each;
        common->increments.at[kept].sum = 0.0;
        common->increments.at[first != SW_NONE ? first : kept].sum += each->amount;
        if (first == SW_NONE) {
            (void)sw_keymap_put(&common->keys, each->key, kept);
        }
        kept++;
    }
    common->increments.count = kept;
}

/* Others' increments come as one more, since this step may have some of the server's own. False if
 * none is needed, or can be given. */
static bool make_up(const sw_stored_value *have, double own, sw_value *wanted)
{
    const bool are_numbers =
        wanted->type <= SW_VALUE_NUMBER && (!have || have->type == SW_VALUE_NUMBER);
    wanted->number += own - (have ? have->number : 0.0);
    wanted->type = SW_VALUE_NUMBER;
    wanted->increment = true;
    wanted->audience = have ? SW_AUDIENCE_SAME : wanted->audience;
    return are_numbers && wanted->number != 0.0;
}

/* True if a command was needed. A failure is found by the next comparison. `have` may be NULL. */
static bool bring(sw_server *server, sw_holder_key holder, const sw_stored_value *have,
                  const sw_stored_value *wanted)
{
    const sw_common *common = &server->common;
    const uint64_t key = key_of(holder, wanted->name);
    const uint32_t own = sw_keymap_get(&common->keys, key);
    const bool is_so =
        have && have->audience == wanted->audience && sw_stored_values_equal(have, wanted);
    if ((is_so && own == SW_NONE) || sw_common_is_pending(common, key)) {
        return false;
    }
    sw_command command = sw_command_default(SW_COMMAND_SET_VALUE);
    command.as.set_value = sw_value_describe(holder, wanted);
    if (own != SW_NONE && !make_up(have, common->increments.at[own].sum, &command.as.set_value)) {
        return false;
    }
    sw_sim_command(server->sim, &command, NULL, NULL);
    return true;
}

/* Gives the commands that bring a holder to what is agreed. True once it needs none, and none of
 * this server's own is on its way. */
static bool settle(sw_server *server, sw_holder_key key)
{
    const sw_common *common = &server->common;
    if (sw_common_is_pending(common, key_of(key, ""))) {
        return false;
    }
    const sw_value_holder *mine = sw_values_holder(sw_sim_values(server->sim), key);
    const sw_value_holder *agreed = sw_values_holder(&common->commons->agreed.values, key);
    bool changed = false;
    for (uint32_t i = 0; mine && i < mine->count; i++) {
        if (!sw_holder_value(agreed, mine->values[i].name)) {
            sw_stored_value removal = {.type = SW_VALUE_NONE};
            memcpy(removal.name, mine->values[i].name, sizeof removal.name);
            changed |= bring(server, key, &mine->values[i], &removal);
        }
    }
    for (uint32_t i = 0; agreed && i < agreed->count; i++) {
        const sw_stored_value *wanted = &agreed->values[i];
        changed |= bring(server, key, sw_holder_value(mine, wanted->name), wanted);
    }
    return !changed && !sw_common_is_pending(common, key_of(key, NULL));
}

static void unsettle_all(sw_common *common, const sw_values *values)
{
    for (size_t i = 0; i < values->holders.count; i++) {
        unsettle(common, values->holders.at[i]->key);
    }
}

void sw_common_values_before_step(sw_server *server)
{
    sw_common *common = &server->common;
    sw_agreed *agreed = &common->commons->agreed;
    common->due.count = 0;
    sw_sim_cancel(server->sim, note_if_due, server);
    sum_increments(common);
    if (agreed->cluster == 0) {
        return;
    }
    if (common->values_stale) {
        common->values_stale = false;
        unsettle_all(common, &agreed->values);
        unsettle_all(common, sw_sim_values(server->sim));
    }
    SW_LIST_EACH (const sw_holder_key, key, agreed->values.changed) {
        unsettle(common, *key);
    }
    sw_values_forget_changes(&agreed->values);
    if (common->unsettled.count > 1) {
        qsort(common->unsettled.at, common->unsettled.count, sizeof(sw_holder_key),
              sw_compare_keys);
    }
    size_t kept = 0;
    sw_holder_key last = UINT64_MAX;
    SW_LIST_EACH (const sw_holder_key, key, common->unsettled) {
        if (*key != last && !settle(server, *key)) {
            common->unsettled.at[kept++] = *key;
        }
        last = *key;
    }
    common->unsettled.count = kept;
}

/* NULL unless it is that of a due value, which has been carried out. */
static const sw_due_value *carried_out(const sw_common *common, const sw_result *result)
{
    return result->error.status == SW_OK
               ? bsearch(&result->ticket, common->due.at, common->due.count, sizeof *common->due.at,
                         sw_compare_keys)
               : NULL;
}

/* A value goes as the step has left it, so with its audience settled. That includes the step's
 * increments to it, and any others go as they are. */
static void add_due_value(sw_server *server, const sw_due_value *due)
{
    sw_common *common = &server->common;
    const uint64_t key = key_of(due->holder, due->name);
    sw_stored_value given = {.type = SW_VALUE_NONE};
    memcpy(given.name, due->name, sizeof given.name);
    const bool adds = due->increment && sw_keymap_get(&common->keys, key) == SW_NONE;
    const sw_stored_value *stored =
        sw_holder_value(sw_values_holder(sw_sim_values(server->sim), due->holder), due->name);
    sw_value value = sw_value_describe(due->holder, stored && !adds ? stored : &given);
    if (adds) {
        value.type = SW_VALUE_NUMBER;
        value.number = due->amount;
        value.audience = due->audience;
        value.increment = true;
        common->scratch.failed |=
            !SW_LIST_PUSH(common->increments, (sw_increment){.key = key,
                                                             .batch = common->commons->open.serial,
                                                             .amount = due->amount});
    }
    add_value(common, &value);
}

/* A batch goes even if all were refused, since their keys wait for it. */
void sw_common_values_after_step(sw_server *server)
{
    sw_common *common = &server->common;
    if (common->due.count == 0) {
        return;
    }
    size_t count;
    const sw_result *results = sw_sim_results(server->sim, &count);
    sw_keymap_clear(&common->keys);
    SW_EACH (const sw_result, result, results, count) {
        const sw_due_value *due = carried_out(common, result);
        if (due && !due->increment) {
            common->scratch.failed |=
                !sw_keymap_put(&common->keys, key_of(due->holder, due->name), 0);
        }
    }
    SW_EACH (const sw_result, result, results, count) {
        const sw_due_value *due = carried_out(common, result);
        if (due) {
            add_due_value(server, due);
        }
    }
    propose(server, SW_AMEND_VALUES, 0);
}
