/* The rules' lines in the log. Its limits go by ticks. */
#ifndef SW_RULES_LOG_H
#define SW_RULES_LOG_H

#include "kernel/error.h"
#include "rules/rules.h"
#include "rules/sandbox/place.h"

/* A line of the script at which something failed lately. */
typedef struct sw_fault_site {
    const char *event; /* NULL if the entry is free */
    sw_script_place place;
    uint64_t tick;   /* when it was last logged */
    uint64_t untold; /* failures since then */
} sw_fault_site;

typedef struct sw_rules_log {
    const sw_rules_host *host;
    const sw_sim *sim;
    sw_fault_site sites[64];
    double prints_owed; /* falls with each tick */
    uint64_t print_tick;
    uint64_t prints_dropped; /* since the last that was logged */
    uint64_t dropped;        /* lines of either kind, in all */
} sw_rules_log;

/* With no limit. */
void sw_rules_log_write(const sw_rules_log *log, bool is_fault, const char *event,
                        const char *format, ...) SW_PRINTF(4, 5);

/* Logs each line's failures at most once in 10 s, with their count. */
void sw_rules_log_fault(sw_rules_log *log, const char *event, const sw_script_place *place,
                        const char *text);

/* Whether `print` may write a line now. */
bool sw_rules_log_may_print(sw_rules_log *log);

#endif
