/* The first entry of a cluster's log. It has the world as it was compiled, and its first tick, so
 * no later node depends on the world's files or on how a release reads them. */
#ifndef SW_SERVER_CLUSTER_FOUNDING_H
#define SW_SERVER_CLUSTER_FOUNDING_H

#include "content/script.h"
#include "server/cluster/node.h"

/* Starts zeroed. */
typedef struct sw_founding {
    /* This node's own world file. */
    sw_world *file; /* NULL once the cluster's is known */
    uint64_t file_identity;
    char file_name[256];
    sw_script script;

    /* The cluster's. */
    uint64_t id; /* random; 0 until the entry is heard */
    bool file_differs;
    uint64_t tick;
    sw_writer entry;
    sw_span items, values, state; /* within that: each a span; the world's own; a saved state */
} sw_founding;

/* Takes the world, even on failure. */
sw_status sw_founding_start(sw_founding *founding, sw_world *file, const char *path,
                            sw_error *error);
void sw_founding_free(sw_founding *founding);

/* These have all of the entry that follows its edition. Writing uses up the file. */
sw_status sw_founding_write(sw_founding *founding, const sw_sim_def *def, sw_writer *entry,
                            sw_error *error);
sw_status sw_founding_read(sw_founding *founding, const char *founder, sw_span entry,
                           sw_error *error);

/* The world as it was at the start, with this node's rules and with no bodies. */
sw_status sw_founding_make_world(const sw_founding *founding, sw_world **world, sw_error *error);

#endif
