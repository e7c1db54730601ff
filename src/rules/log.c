#include "rules/log.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

#include "kernel/list.h"
#include "kernel/text.h"

enum { QUIET_SECONDS = 10, PRINTS_A_SECOND = 100, PRINTS_AT_ONCE = 1000 };

void sw_rules_log_write(const sw_rules_log *log, bool is_fault, const char *event,
                        const char *format, ...)
{
    char text[1280];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sw_text_mend(text);
    log->host->log(log->host->user, is_fault, event, text);
}

static uint32_t tick_rate(const sw_rules_log *log)
{
    return sw_world_tick_rate(sw_sim_world(log->sim));
}

static bool is_quiet(const sw_rules_log *log, const sw_fault_site *site)
{
    return site->event && sw_sim_tick(log->sim) - site->tick < QUIET_SECONDS * tick_rate(log);
}

/* That of this line, or else one that is free to be taken, or NULL. */
static sw_fault_site *find_site(sw_rules_log *log, const char *event, const sw_script_place *place)
{
    sw_fault_site *spare = NULL;
    for (sw_fault_site *site = log->sites; site < log->sites + SW_COUNT(log->sites); site++) {
        if (site->event == event && sw_script_places_equal(&site->place, place)) {
            return site;
        }
        spare = !site->event || (!spare && !is_quiet(log, site)) ? site : spare;
    }
    if (spare) {
        *spare = (sw_fault_site){0};
    }
    return spare;
}

void sw_rules_log_fault(sw_rules_log *log, const char *event, const sw_script_place *place,
                        const char *text)
{
    sw_fault_site *site = find_site(log, event, place);
    if (!site || is_quiet(log, site)) {
        log->dropped++;
        if (site) {
            site->untold++;
        }
        return;
    }
    if (site->untold > 0) {
        sw_rules_log_write(log, true, event, "%s (and %" PRIu64 " more since tick %" PRIu64 ")",
                           text, site->untold, site->tick);
    } else {
        sw_rules_log_write(log, true, event, "%s", text);
    }
    *site = (sw_fault_site){event, *place, sw_sim_tick(log->sim), 0};
}

bool sw_rules_log_may_print(sw_rules_log *log)
{
    const uint64_t tick = sw_sim_tick(log->sim);
    const double paid = (double)(tick - log->print_tick) * PRINTS_A_SECOND / tick_rate(log);
    log->prints_owed = fmax(0.0, log->prints_owed - paid);
    log->print_tick = tick;
    /* Once it is over the limit it waits for a second's worth, so the notices are few. */
    if (log->prints_owed + (log->prints_dropped > 0 ? PRINTS_A_SECOND : 1) > PRINTS_AT_ONCE) {
        if (log->prints_dropped++ == 0) {
            sw_rules_log_write(log, true, "rules_print_dropped",
                               "the rules print over %d lines a second, so some are dropped",
                               PRINTS_A_SECOND);
        }
        log->dropped++;
        return false;
    }
    log->prints_dropped = 0;
    log->prints_owed++;
    return true;
}
