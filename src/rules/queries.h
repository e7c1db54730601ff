/* The shape of the functions that queries.c makes, for the annotations. */
#ifndef SW_RULES_QUERIES_H
#define SW_RULES_QUERIES_H

#include "kernel/tables/queries.h"

#define SW_MOST_QUERY_OPTIONS 24

/* One item of a query, as the arguments of a function. */
typedef struct sw_query_item {
    size_t numbers;
    const char *what;
    struct {
        const char *name, *type;
    } arguments[2];
} sw_query_item;

const sw_query_item *sw_lua_query_item(size_t numbers);

/* NULL if bodies.c answers it. */
const char *sw_lua_query_name(sw_query_kind kind);

/* That of the function for a single item; false if it has none. */
bool sw_lua_single_query_name(sw_query_kind kind, char name[SW_NAME_SIZE]);

/* The keys of a query's last argument. It points at `rows`. */
sw_schema sw_lua_query_options(sw_field rows[SW_MOST_QUERY_OPTIONS]);

#endif
