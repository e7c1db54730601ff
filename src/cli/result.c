/* Printing a result that is held as JSON, for scripts or for people. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/output.h"
#include "kernel/text.h"

#define CELL_SIZE 400
#define MOST_COLUMNS 16

static void append_value(char cell[CELL_SIZE], const json_t *value)
{
    const size_t used = strlen(cell);
    char *end = cell + used;
    const size_t room = CELL_SIZE - used;
    const char *gap = used > 0 ? ", " : "";
    if (json_is_object(value) ||
        (json_is_string(value) && strpbrk(json_string_value(value), "\t\n\r"))) {
        char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
        snprintf(end, room, "%s%s", gap, text ? text : "");
        free(text);
    } else if (json_is_string(value) && json_string_length(value) > 0) {
        snprintf(end, room, "%s%s", gap, json_string_value(value));
    } else if (json_is_integer(value)) {
        snprintf(end, room, "%s%" JSON_INTEGER_FORMAT, gap, json_integer_value(value));
    } else if (json_is_real(value)) {
        snprintf(end, room, "%s%.3f", gap, json_real_value(value));
    } else if (json_is_boolean(value)) {
        snprintf(end, room, "%s%s", gap, json_is_true(value) ? "yes" : "no");
    } else if (json_array_size(value) == 0) {
        snprintf(end, room, "%s-", gap);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        append_value(cell, json_array_get(value, i));
    }
    if (strlen(cell) == CELL_SIZE - 1) {
        memcpy(cell + CELL_SIZE - sizeof "...", "...", sizeof "...");
        sw_text_mend(cell);
    }
}

/* Prints a row's keys or values. Without `print`, widens the columns to fit them. */
static void lay_out_row(json_t *row, bool keys, bool print, int widths[MOST_COLUMNS])
{
    size_t column = 0;
    for (void *at = json_object_iter(row); at && column < MOST_COLUMNS; column++) {
        char cell[CELL_SIZE] = "";
        append_value(cell, json_object_iter_value(at));
        const char *text = keys ? json_object_iter_key(at) : cell;
        at = json_object_iter_next(row, at);
        if (print) {
            printf("%-*s%s", at ? widths[column] : 0, text, at ? "  " : "\n");
        } else if ((int)strlen(text) > widths[column]) {
            widths[column] = (int)strlen(text);
        }
    }
}

static void print_table(json_t *rows)
{
    int widths[MOST_COLUMNS] = {0};
    for (int pass = 0; pass < 2; pass++) {
        lay_out_row(json_array_get(rows, 0), true, pass == 1, widths);
        for (size_t i = 0; i < json_array_size(rows); i++) {
            lay_out_row(json_array_get(rows, i), false, pass == 1, widths);
        }
    }
}

static void print_for_people(json_t *result)
{
    if (json_is_array(result)) {
        if (json_array_size(result) == 0) {
            puts("none");
        }
        print_table(result);
        return;
    }
    for (void *at = json_object_iter(result); at; at = json_object_iter_next(result, at)) {
        json_t *value = json_object_iter_value(at);
        if (json_is_object(json_array_get(value, 0))) {
            putchar('\n');
            print_table(value);
        } else {
            char cell[CELL_SIZE] = "";
            append_value(cell, value);
            printf("%-14s %s\n", json_object_iter_key(at), cell);
        }
    }
}

void cli_print_result(json_t *result, bool json)
{
    if (!json) {
        print_for_people(result);
    } else if (json_is_array(result)) {
        for (size_t i = 0; i < json_array_size(result); i++) {
            cli_print_json(json_incref(json_array_get(result, i)));
        }
    } else {
        cli_print_json(json_incref(result));
    }
}
