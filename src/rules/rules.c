#include <stdlib.h>
#include <string.h>

#include "kernel/tables/commands.h"
#include "kernel/text.h"
#include "rules/calls.h"
#include "sim/support/clock.h"

enum { RESTART_SECONDS = 10, AWAY_SECONDS = 60 };

static sw_script *script_of(const sw_rules *rules)
{
    return sw_world_script(sw_sim_world(rules->sim));
}

static sw_status replace_program(sw_rules *rules, sw_script *script, bool reads_files,
                                 sw_error *error)
{
    sw_program *program;
    sw_error cause;
    rules->put_off = false;
    if (sw_program_load(rules, script, reads_files, &program, &cause) != SW_OK) {
        if (rules->put_off) {
            return SW_OK;
        }
        sw_text_mend(cause.message);
        return sw_fail(error, cause.status, "%s", cause.message);
    }
    sw_program_destroy(rules->program);
    rules->program = program;
    rules->stats.loads++;
    return SW_OK;
}

/* The world's script changes only if the new one loads. */
static sw_status load_file(sw_rules *rules, const char *path, sw_error *error)
{
    sw_script script = {.edition = script_of(rules)->edition};
    sw_status status = sw_script_read(&script, path, error);
    if (status == SW_OK) {
        status = replace_program(rules, &script, true, error);
    }
    sw_script_free(status == SW_OK ? script_of(rules) : &script);
    if (status == SW_OK) {
        *script_of(rules) = script;
    }
    return status;
}

sw_status sw_rules_create(sw_sim *sim, const char *path, const sw_rules_host *host,
                          sw_rules **rules, sw_error *error)
{
    sw_rules *made = calloc(1, sizeof *made);
    if (!made) {
        return sw_fail_memory(error);
    }
    made->sim = sim;
    made->host = *host;
    made->log = (sw_rules_log){.host = &made->host, .sim = sim};
    sw_script *script = script_of(made);
    const sw_status status = path           ? load_file(made, path, error)
                             : script->text ? replace_program(made, script, false, error)
                             : script->path && !script->withheld
                                 ? load_file(made, script->path, error)
                                 : SW_OK;
    if (status != SW_OK) {
        sw_rules_destroy(made);
        return status;
    }
    *rules = made;
    return SW_OK;
}

void sw_rules_destroy(sw_rules *rules)
{
    if (rules) {
        sw_program_destroy(rules->program);
        sw_pending_free(&rules->pending);
        free(rules->grants.at);
        free(rules->answers.at);
        free(rules->details.at);
        free(rules->holders.at);
        free(rules);
    }
}

/* The first load stopped short of any module that is required after the command. */
static void load_again(sw_rules *rules)
{
    sw_error error;
    if (replace_program(rules, script_of(rules), true, &error) != SW_OK) {
        sw_rules_log_write(&rules->log, true, "rules_refused", "%s", error.message);
    }
}

void sw_rules_start(sw_rules *rules)
{
    if (sw_rules_are_idle(rules)) {
        return;
    }
    rules->awake = true;
    if (rules->put_off) {
        load_again(rules);
    }
    if (rules->program && !rules->program->started) {
        rules->program->started = true;
        sw_program_raise(rules->program, SW_ON_START, NULL);
    }
}

static size_t count_waiting_calls(const sw_program *program)
{
    size_t count = 0;
    for (size_t i = 0; program && i < program->timers.count; i++) {
        const sw_timer *timer = &program->timers.at[i];
        count += timer->period == 0 && timer->callback.reference != LUA_NOREF;
    }
    return count;
}

sw_status sw_rules_reload(sw_rules *rules, sw_error *error)
{
    if (!script_of(rules)->path) {
        return sw_fail(error, SW_NOT_FOUND,
                       "the server has no rules to reload; start it with --rules, or with "
                       "\"rules\" in its world file");
    }
    const size_t waiting = count_waiting_calls(rules->program);
    sw_error cause;
    if (load_file(rules, script_of(rules)->path, &cause) != SW_OK) {
        sw_rules_log_write(&rules->log, true, "rules_refused", "%s; the old rules go on",
                           cause.message);
        return sw_fail(error, cause.status, "%s; the old rules go on", cause.message);
    }
    memset(rules->log.sites, 0, sizeof rules->log.sites);
    sw_rules_log_write(&rules->log, false, "rules_reloaded", "reloaded %s", script_of(rules)->path);
    if (waiting > 0) {
        sw_rules_log_write(&rules->log, true, "rules_timers_dropped",
                           "the reload dropped %zu of seaway.after's timers; keep what must "
                           "outlast a reload or a restart as a seaway.deadline",
                           waiting);
    }
    sw_rules_start(rules);
    return SW_OK;
}

static void report_refusals(sw_rules *rules)
{
    size_t count;
    const sw_result *results = sw_sim_results(rules->sim, &count);
    for (size_t i = 0; i < count; i++) {
        sw_pending_entry *entry = sw_pending_find(&rules->pending, results[i].ticket);
        if (entry) {
            entry->away = false;
        }
        if (entry && results[i].error.status != SW_OK) {
            sw_error told;
            sw_error_set(&told, SW_INVALID, "%s:%d: %s was refused: %s", entry->place.file,
                         entry->place.line, sw_command_type_of(entry->command.kind)->name,
                         results[i].error.message);
            sw_rules_log_fault(&rules->log, "rules_command_refused", &entry->place, told.message);
            rules->stats.commands_refused++;
        }
    }
    const uint64_t longest = AWAY_SECONDS * sw_world_tick_rate(sw_sim_world(rules->sim));
    SW_LIST_EACH (sw_pending_entry, entry, rules->pending) {
        entry->away = entry->away && sw_sim_tick(rules->sim) < entry->tick + longest;
        rules->stats.commands += !entry->away;
    }
    sw_pending_clear(&rules->pending);
}

/* Its variables and timers are lost, as in a resume. */
static void restart_if_hoarding(sw_rules *rules)
{
    const uint64_t tick = sw_sim_tick(rules->sim);
    if (!rules->program->hoards || tick < rules->restart_tick) {
        return;
    }
    rules->restart_tick = tick + RESTART_SECONDS * sw_world_tick_rate(sw_sim_world(rules->sim));
    sw_error error;
    if (replace_program(rules, script_of(rules), false, &error) == SW_OK) {
        sw_rules_start(rules);
    } else {
        sw_rules_log_write(&rules->log, true, "rules_refused", "%s", error.message);
    }
}

void sw_rules_settle(sw_rules *rules)
{
    if (rules->program) {
        const uint64_t began = sw_now_ns();
        report_refusals(rules);
        sw_rules_make_grants(rules);
        rules->stats.busy_ns += sw_now_ns() - began;
    }
}

void sw_rules_raise(sw_rules *rules, const sw_event *events, size_t count)
{
    if (!rules->program || sw_rules_match_end(rules) || sw_rules_are_idle(rules)) {
        return;
    }
    const uint64_t began = sw_now_ns();
    for (size_t i = 0; i < count; i++) {
        sw_program_raise(rules->program, (int)events[i].kind, &events[i]);
        restart_if_hoarding(rules);
    }
    sw_program_run_deadlines(rules->program);
    sw_program_run_timers(rules->program);
    sw_program_raise(rules->program, SW_ON_TICK, NULL);
    restart_if_hoarding(rules);
    rules->stats.busy_ns += sw_now_ns() - began;
}

void sw_rules_tick(sw_rules *rules, const sw_event *events, size_t count)
{
    sw_rules_settle(rules);
    sw_rules_raise(rules, events, count);
}

sw_rules_stats sw_rules_statistics(const sw_rules *rules)
{
    sw_rules_stats stats = rules->stats;
    stats.running = rules->program != NULL;
    stats.memory = rules->program ? rules->program->sandbox.memory.used : 0;
    stats.lines_dropped = rules->log.dropped;
    return stats;
}
