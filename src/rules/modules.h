/* Running a script's files: its own, and those that it requires. */
#ifndef SW_RULES_MODULES_H
#define SW_RULES_MODULES_H

#include "content/script.h"
#include "rules/program.h"

/* Defines `require`. It finds files only while the program has its `loading`. */
void sw_lua_open_modules(lua_State *lua);

/* Pushes the function that a file's text compiles to, or raises an error. `text` ends with a 0. */
void sw_lua_compile(lua_State *lua, const char *file, const char *text, size_t size);

#endif
