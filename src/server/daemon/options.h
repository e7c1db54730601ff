/* seawayd's command line. */
#ifndef SW_SERVER_DAEMON_OPTIONS_H
#define SW_SERVER_DAEMON_OPTIONS_H

#include <seaway/record.h>

#include "program/log.h"

typedef struct sw_daemon_options {
    const char *world, *resume, *record;
    const char *const *parts; /* the other files of the session in `resume` */
    size_t part_count;
    bool continue_recording;
    const char *listen, *http;
    const char *key_file;
    char match[SW_NAME_SIZE];
    bool insecure;
    uint32_t max_clients;
    uint64_t ticks;     /* UINT64_MAX for no end */
    uint64_t from_tick; /* of a branch; UINT64_MAX for the last */
    sw_sim_def sim;
    sw_record_def recorder;
    sw_log_level log_level;
    bool log_json;
    bool no_agones;
} sw_daemon_options;

/* Ends the program on a mistake, and after --help. */
sw_daemon_options sw_daemon_options_parse(int argc, char **argv);

#endif
