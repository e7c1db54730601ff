/* The page's files, which scripts/embed builds into the program. */
#ifndef SW_INSPECTOR_PAGE_H
#define SW_INSPECTOR_PAGE_H

#include "program/http.h"

typedef struct sw_page_file {
    const char *name; /* under web/, or "shaders/..." */
    const unsigned char *bytes;
    size_t size;
} sw_page_file;

/* Ends with a NULL name. */
extern const sw_page_file sw_page_files[];

/* Serves them as "/" and "/inspector/page/NAME". They hold nothing of a world, so need no token. */
sw_status sw_page_add_routes(sw_http *http, sw_error *error);

#endif
