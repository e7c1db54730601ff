/* --record's path, in which {match} and {server} stand for names. */
#ifndef SW_SERVER_DAEMON_RECORD_PATH_H
#define SW_SERVER_DAEMON_RECORD_PATH_H

#include <limits.h>
#include <seaway/base.h>

#define SW_MATCH_PLACEHOLDER "{match}"
#define SW_SERVER_PLACEHOLDER "{server}"

/* Fails unless the folder before the first placeholder can be written to. */
sw_status sw_record_path_check(const char *pattern, sw_error *error);

/* Puts the names in, each as a part of one file name, and makes the folders that they lead to. */
sw_status sw_record_path_make(const char *pattern, const char *match, const char *server,
                              char path[PATH_MAX], sw_error *error);

#endif
