/* The results of trials as tables, from which the text, the JSON and the figure are made. */
#ifndef SW_CLI_TRIALS_REPORT_H
#define SW_CLI_TRIALS_REPORT_H

#include "cli/trials/plan.h"

typedef struct cli_column {
    const char *key; /* in JSON; NULL for a column that only restates another for people */
    size_t offset;   /* of its double in a row */
    const char *heading, *unit;
    double scale; /* from the row's unit to `unit` */
    int decimals;
    bool given; /* it is a condition of the run, not a measurement */
} cli_column;

typedef struct cli_table {
    const char *title;
    const cli_column *columns;
    size_t column_count;
    const void *rows; /* each starts with its cli_fault */
    size_t row_size, row_count;
    const char *const *row_names; /* or NULL; named rows are printed side by side */
} cli_table;

cli_table cli_table_of(const cli_results *results, cli_trial trial);

double cli_table_value(const cli_table *table, size_t row, const cli_column *column);
cli_fault cli_table_row_fault(const cli_table *table, size_t row);

/* Why the trial gave no measurement at all, or CLI_FAULT_NONE if it gave any. */
cli_fault cli_table_fault(const cli_table *table);

/* For people: a heading, then each trial as it ends. */
void cli_trials_print_heading(const cli_boat *boat);
void cli_trials_print_trial(const cli_table *table);

/* For scripts: one object. */
void cli_trials_print_json(const cli_results *results);

/* A PNG: a graph for each trial that ran, and the reason for each that did not. */
sw_status cli_trials_draw(const cli_results *results, const char *path, sw_error *error);

#endif
