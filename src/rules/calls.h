/* Loading a script, and calling its functions. A call that fails is logged. */
#ifndef SW_RULES_CALLS_H
#define SW_RULES_CALLS_H

#include "content/script.h"
#include "rules/program.h"

/* Runs the script's text. If that fails, its commands are taken back. With `reads_files`, the
 * script gains the modules that it requires from its folder; without, it has only those that it
 * holds. */
sw_status sw_program_load(sw_rules *rules, sw_script *script, bool reads_files,
                          sw_program **program, sw_error *error);

void sw_program_destroy(sw_program *program);

/* Calls the handlers of a kind of event, or with NULL those of SW_ON_START or SW_ON_TICK. */
void sw_program_raise(sw_program *program, int kind, const sw_event *event);

void sw_program_run_timers(sw_program *program);

void sw_program_call_deadline(sw_program *program, sw_callback callback, const sw_value *deadline);

/* deadlines.c. The second pushes a handler's arguments, and gives their number. */
void sw_program_run_deadlines(sw_program *program);
int sw_lua_push_holder(lua_State *lua, const sw_value *value);

#endif
