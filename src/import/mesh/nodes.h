/* Choosing the parts of a mesh file by the names of its nodes. */
#ifndef SW_IMPORT_MESH_NODES_H
#define SW_IMPORT_MESH_NODES_H

#include "content/arena.h"
#include "kernel/error.h"
#include "kernel/list.h"

#define SW_MAX_NODE_NAMES 256

/* Names, in which `*` stands for any text. */
typedef struct sw_node_names {
    const char **at;
    uint32_t count;
} sw_node_names;

typedef struct sw_node_choice {
    sw_node_names picked; /* none picks the whole file */
    sw_node_names left_out;
} sw_node_choice;

static inline bool sw_node_choice_is_stated(const sw_node_choice *choice)
{
    return choice->picked.count + choice->left_out.count > 0;
}

/* Bits, which a node shares with all below it. */
enum { SW_NODE_PICKED = 1, SW_NODE_LEFT_OUT = 2 };

/* Starts zeroed, but for `choice`. */
typedef struct sw_node_filter {
    sw_node_choice choice;
    bool picked_met[SW_MAX_NODE_NAMES], left_out_met[SW_MAX_NODE_NAMES];
    SW_LIST_OF(const char *) listed;
    sw_arena arena;
    bool failed; /* memory ran out */
} sw_node_filter;

/* The bits that a node has by its own name. */
unsigned sw_node_filter_match(sw_node_filter *filter, const char *name);

bool sw_node_filter_takes(const sw_node_filter *filter, unsigned bits);

/* Keeps a name for errors to offer: that of a node with faces in or below it. */
void sw_node_filter_list(sw_node_filter *filter, const char *name);

/* After the last node: fails if a name met none, or if the choice left no faces. */
sw_status sw_node_filter_check(sw_node_filter *filter, bool has_faces, sw_error *error);

void sw_node_filter_free(sw_node_filter *filter);

#endif
