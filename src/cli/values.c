#include "cli/values.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "kernel/sort.h"
#include "kernel/tables/commands.h"

json_t *cli_json_body_values(const sw_values *values, sw_body_id id)
{
    return values ? sw_json_values(sw_values_holder(values, sw_holder_key_of(SW_HOLDER_BODY, id)))
                  : NULL;
}

void cli_print_inline(json_t *value, bool csv)
{
    char *text = value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    if (text && csv) {
        cli_print_csv_text(text);
    } else if (text) {
        fputs(text, stdout);
    }
    free(text);
    json_decref(value);
}

/* The indices of the holders, by kind and then by ID. Free `at`. */
static sw_sorter sort_holders(const sw_values *values, bool bodies)
{
    sw_sorter order = {0};
    for (uint32_t i = 0; i < values->holders.count; i++) {
        const sw_holder_key key = values->holders.at[i]->key;
        const uint64_t kind = sw_holder_key_kind(key);
        sw_error error;
        if ((bodies || kind != SW_HOLDER_BODY) &&
            !sw_sorter_add(&order, kind << 60 | sw_holder_key_id(key), i)) {
            cli_exit_on_failure(sw_fail_memory(&error), &error);
        }
    }
    sw_sorter_sort(&order);
    return order;
}

void cli_print_holders(const cli_body_lines *lines, uint64_t tick)
{
    const sw_sorter order = sort_holders(lines->values, false);
    SW_LIST_EACH (const sw_keyed, each, order) {
        const sw_value_holder *holder = lines->values->holders.at[each->index];
        const char *kind = sw_holder_names[sw_holder_key_kind(holder->key)];
        const uint64_t player = sw_holder_key_id(holder->key);
        if (lines->json) {
            cli_print_json(json_pack("{sI ss so* so}", "tick", (json_int_t)tick, "holder", kind,
                                     "player", player ? cli_json_id(player) : NULL, "values",
                                     sw_json_values(holder)));
            continue;
        }
        printf("%8" PRIu64 " %9s ", tick, kind);
        if (player != 0) {
            printf("%" PRIu64 " ", player);
        }
        cli_print_inline(sw_json_values(holder), false);
        putchar('\n');
    }
    free(order.at);
}

static void add_rows(json_t *rows, const sw_value_holder *holder, uint64_t tick)
{
    for (uint32_t i = 0; holder && i < holder->count; i++) {
        const sw_value value = sw_value_describe(holder->key, &holder->values[i]);
        json_array_append_new(
            rows, json_pack("{sI ss so ss so ss sI}", "tick", (json_int_t)tick, "holder",
                            sw_holder_names[value.holder], "id", cli_json_id(value.id), "name",
                            value.name, "value", sw_json_value(&value), "audience",
                            sw_audience_names[value.audience], "since", (json_int_t)value.tick));
    }
}

json_t *cli_json_value_rows(const sw_values *values, const sw_holder_key *only, uint64_t tick)
{
    json_t *rows = json_array();
    if (only) {
        add_rows(rows, sw_values_holder(values, *only), tick);
        return rows;
    }
    const sw_sorter order = sort_holders(values, true);
    SW_LIST_EACH (const sw_keyed, each, order) {
        add_rows(rows, values->holders.at[each->index], tick);
    }
    free(order.at);
    return rows;
}

void cli_print_value_csv(const json_t *rows)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        json_t *value = json_object_get(row, "value");
        printf("%" JSON_INTEGER_FORMAT ",%s,%" JSON_INTEGER_FORMAT ",",
               json_integer_value(json_object_get(row, "tick")),
               json_string_value(json_object_get(row, "holder")),
               json_integer_value(json_object_get(row, "id")));
        cli_print_csv_text(json_string_value(json_object_get(row, "name")));
        if (json_is_string(value)) {
            fputs(",text,", stdout);
            cli_print_csv_text(json_string_value(value));
        } else {
            fputs(json_is_boolean(value) ? ",boolean," : ",number,", stdout);
            cli_print_inline(json_incref(value), false);
        }
        printf(",%s,%" JSON_INTEGER_FORMAT "\n",
               json_string_value(json_object_get(row, "audience")),
               json_integer_value(json_object_get(row, "since")));
    }
}
