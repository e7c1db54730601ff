/* The results of trials on standard output. */
#include <stdio.h>

#include "cli/output.h"
#include "cli/trials/report.h"

enum { CELL = 11, HEADING = 18, SIGNIFICANT = 4 };

void cli_trials_print_heading(const cli_boat *boat)
{
    printf("Trials of %s: %.4g m long, %.7g kg, in calm water of %.6g kg/m3, at %u Hz\n",
           boat->model->def->name, boat->length, boat->model->mass, boat->density,
           sw_world_tick_rate(boat->world));
}

/* Large numbers lose decimals that would mean nothing, and nothing prints as -0. */
static void print_cell(const cli_table *table, size_t row, const cli_column *column)
{
    const double value = cli_table_value(table, row, column) * column->scale;
    if (isnan(value)) {
        printf(" %*s", CELL, "-");
        return;
    }
    const int decimals =
        (int)sw_clamp(SIGNIFICANT - 1 - floor(log10(fabs(value))), 0, column->decimals);
    printf(" %*.*f", CELL, decimals, fabs(value) < 0.5 * pow(10.0, -decimals) ? 0.0 : value);
}

static void print_rows(const cli_table *table)
{
    for (int line = 0; line < 2; line++) {
        for (size_t i = 0; i < table->column_count; i++) {
            printf(" %*s", CELL, line == 0 ? table->columns[i].heading : table->columns[i].unit);
        }
        putchar('\n');
    }
    for (size_t row = 0; row < table->row_count; row++) {
        const cli_fault fault = cli_table_row_fault(table, row);
        for (size_t i = 0; i < table->column_count; i++) {
            if (fault == CLI_FAULT_NONE || table->columns[i].given) {
                print_cell(table, row, &table->columns[i]);
            }
        }
        printf("%s%s\n", fault == CLI_FAULT_NONE ? "" : "   ", cli_faults[fault].reason);
    }
}

static void print_side_by_side(const cli_table *table)
{
    if (table->row_names) {
        printf("  %*s", HEADING, "");
        for (size_t row = 0; row < table->row_count; row++) {
            printf(" %*s", CELL, table->row_names[row]);
        }
        putchar('\n');
    }
    for (const cli_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        printf("  %-*s", HEADING, column->heading);
        for (size_t row = 0; row < table->row_count; row++) {
            print_cell(table, row, column);
        }
        printf("%s%s\n", column->unit[0] ? "  " : "", column->unit);
    }
    for (size_t row = 0; table->row_names && row < table->row_count; row++) {
        const cli_fault fault = cli_table_row_fault(table, row);
        if (fault != CLI_FAULT_NONE) {
            printf("  %s: %s\n", table->row_names[row], cli_faults[fault].reason);
        }
    }
}

void cli_trials_print_trial(const cli_table *table)
{
    const cli_fault fault = cli_table_fault(table);
    if (fault != CLI_FAULT_NONE) {
        printf("\n%s: %s\n", table->title, cli_faults[fault].reason);
        return;
    }
    printf("\n%s\n", table->title);
    if (table->row_names || table->row_count == 1) {
        print_side_by_side(table);
    } else {
        print_rows(table);
    }
}

static json_t *json_of_fault(cli_fault fault)
{
    return fault == CLI_FAULT_NONE ? json_null()
                                   : json_pack("{ss ss}", "code", cli_faults[fault].code, "reason",
                                               cli_faults[fault].reason);
}

static json_t *json_of_row(const cli_table *table, size_t row)
{
    json_t *object = json_object();
    if (table->row_names) {
        json_object_set_new(object, "name", json_string(table->row_names[row]));
    }
    for (const cli_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        if (column->key) {
            json_object_set_new(object, column->key,
                                sw_json_number(cli_table_value(table, row, column)));
        }
    }
    json_object_set_new(object, "fault", json_of_fault(cli_table_row_fault(table, row)));
    return object;
}

static json_t *json_of_trial(const cli_results *results, cli_trial trial)
{
    const cli_table table = cli_table_of(results, trial);
    const cli_fault fault = cli_table_fault(&table);
    json_t *runs = json_array();
    for (size_t row = 0; fault == CLI_FAULT_NONE && row < table.row_count; row++) {
        json_array_append_new(runs, json_of_row(&table, row));
    }
    return json_pack("{so so}", "fault", json_of_fault(fault), "runs", runs);
}

void cli_trials_print_json(const cli_results *results)
{
    const cli_boat *boat = results->boat;
    json_t *object = json_pack("{ss sf sf sf si}", "model", boat->model->def->name, "length",
                               boat->length, "mass", boat->model->mass, "density", boat->density,
                               "tick_rate", (int)sw_world_tick_rate(boat->world));
    for (cli_trial trial = 0; trial < CLI_TRIAL_COUNT; trial++) {
        if (results->plan->chosen >> trial & 1) {
            json_object_set_new(object, cli_trial_names[trial], json_of_trial(results, trial));
        }
    }
    cli_print_json(object);
}
