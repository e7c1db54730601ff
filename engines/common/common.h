/* What the bindings that are written in C, for browsers and for Godot, both make of a client. */
#ifndef SW_ENGINES_COMMON_H
#define SW_ENGINES_COMMON_H

#include <seaway/client.h>

#include "content/world.h"
#include "kernel/tables/queries.h"

static inline double sw_engine_ticks(sw_time time)
{
    return (double)time.tick + time.fraction / 65536.0;
}

/* It counts as joined only once it can be drawn, with its values. */
void sw_engine_connection(sw_client *client, sw_connection *connection);

/* Starts zeroed. */
typedef struct sw_engine_content {
    size_t item_count;
    uint32_t joins;
    uint64_t hash;
} sw_engine_content;

/* Whether a joined client's models, waters or terrain differ from those that were `seen`. Entries
 * on the timeline do not count. */
bool sw_engine_content_changed(sw_engine_content *seen, const sw_client *client);

/* World y of the terrain, or -infinity if there is none. */
double sw_engine_ground(const sw_world *world, double x, double z);

typedef struct sw_engine_detail {
    sw_drawn_body drawn;
    sw_body_detail more;
    double mass;
    double channels[SW_MAX_CHANNELS]; /* as sw_channel_number gives them */
} sw_engine_detail;

/* False if the body is not in view. */
bool sw_engine_read_detail(sw_client *client, sw_body_id id, sw_engine_detail *detail);

/* The index of a model's channel, or -1 with an error that suggests a near one. */
int32_t sw_engine_find_channel(const sw_model *model, const char *name, sw_error *error);

/* An axis is clamped, an angle wrapped, and a button is down unless it is 0. */
int8_t sw_engine_axis_value(double number);
sw_status sw_engine_channel_value(sw_channel_kind kind, double number, int32_t *value,
                                  sw_error *error);

/* A `tick` of NaN is the latest, or what was `seen`. With a player, it is that player's claim. */
void sw_engine_set_time(sw_query *query, bool seen, double tick);

typedef struct sw_engine_statistics {
    sw_replica_stats replica;
    sw_connection connection;
} sw_engine_statistics;

/* In these, a BOOL row whose `if_set` lies in its own member stands for that bit. */
extern const sw_schema sw_engine_detail_schema, sw_engine_joint_schema, sw_engine_sample_schema,
    sw_engine_hit_schema, sw_engine_event_schema, sw_engine_query_schema,
    sw_engine_statistics_schema;

const sw_schema *sw_engine_answer_schema(const sw_query_type *type);

#endif
