#include "engines/common/common.h"

#include "client/replica/clock.h"
#include "content/names.h"
#include "kernel/text.h"

void sw_engine_connection(sw_client *client, sw_connection *connection)
{
    sw_client_connection(client, connection);
    if (connection->state == SW_CLIENT_JOINED &&
        !(sw_replica_ready(sw_client_replica(client)) && sw_client_values_ready(client))) {
        connection->state = SW_CLIENT_LOADING;
    }
}

bool sw_engine_content_changed(sw_engine_content *seen, const sw_client *client)
{
    const sw_world *world = sw_client_world(client);
    sw_connection connection;
    sw_client_connection(client, &connection);
    sw_engine_content now = {sw_world_item_count(world), connection.joins, 0};
    if (now.item_count == seen->item_count && now.joins == seen->joins) {
        return false;
    }
    for (size_t i = 0; i < now.item_count; i++) {
        const sw_item *item = sw_world_item(world, i);
        now.hash = item->kind == SW_ITEM_CHANGE ? now.hash : 31 * now.hash + item->id;
    }
    const bool changed = now.hash != seen->hash;
    *seen = now;
    return changed;
}

double sw_engine_ground(const sw_world *world, double x, double z)
{
    const sw_terrain *terrain = sw_world_terrain(world);
    return !terrain                     ? -INFINITY
           : isfinite(x) && isfinite(z) ? sw_terrain_height(terrain, x, z, NULL)
                                        : NAN;
}

bool sw_engine_read_detail(sw_client *client, sw_body_id id, sw_engine_detail *detail)
{
    const sw_replica *replica = sw_client_replica(client);
    sw_body *body = &detail->drawn.body;
    sw_body_detail *more = &detail->more;
    if (!sw_replica_body(replica, id, &detail->drawn) ||
        sw_replica_body_detail(replica, body, more, sizeof *more, NULL) != SW_OK) {
        return false;
    }
    detail->mass =
        sw_body_mass(sw_world_model(sw_client_world(client), body->state.model), &body->state);
    for (uint32_t i = 0; i < more->channel_count; i++) {
        detail->channels[i] = sw_channel_number(more->channels[i].kind, more->channels[i].value);
    }
    return true;
}

int32_t sw_engine_find_channel(const sw_model *model, const char *name, sw_error *error)
{
    const sw_traits *traits = &model->def->traits;
    const int32_t index = sw_name_find((const char *)traits->channels, traits->channel_count,
                                       sizeof *traits->channels, name);
    if (index < 0) {
        sw_suggestion near = {.word = name};
        SW_EACH (const sw_channel_def, channel, traits->channels, traits->channel_count) {
            sw_suggestion_offer(&near, channel->name);
        }
        (void)sw_fail_near(&near, error, SW_NOT_FOUND, "the model \"%s\" has no channel \"%.64s\"",
                           model->def->name, name);
    }
    return index;
}

int8_t sw_engine_axis_value(double number)
{
    return (int8_t)roundf((float)sw_clamp(number, -1.0, 1.0) * SW_AXIS_FULL);
}

sw_status sw_engine_channel_value(sw_channel_kind kind, double number, int32_t *value,
                                  sw_error *error)
{
    const double stated = kind == SW_CHANNEL_AXIS    ? sw_clamp(number, -1.0, 1.0)
                          : kind == SW_CHANNEL_ANGLE ? fmod(number, 360.0)
                                                     : number != 0.0;
    return sw_channel_from_number(kind, stated, value, error);
}

void sw_engine_set_time(sw_query *query, bool seen, double tick)
{
    query->when = seen ? SW_WHEN_SEEN : SW_WHEN_LATEST;
    if (!isnan(tick)) {
        query->when = query->player != 0 ? SW_WHEN_CLAIMED : SW_WHEN_TIME;
        query->time = sw_time_from_ticks(tick);
    }
}
