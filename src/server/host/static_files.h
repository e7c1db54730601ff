/* A folder of the operator's, such as a game's page, served under /play/. */
#ifndef SW_SERVER_HOST_STATIC_FILES_H
#define SW_SERVER_HOST_STATIC_FILES_H

#include "program/http.h"

/* Gives the folder's absolute path in *kept, to free once the HTTP server is destroyed. The folder
 * is looked up anew for each request, so it may be replaced. */
sw_status sw_static_files_add(sw_http *http, const char *folder, char **kept, sw_error *error);

/* Whether that folder would give out the file at `path`. */
bool sw_static_files_expose(const char *folder, const char *path);

#endif
