/* What the page is sent: a 32-bit length, that many bytes of JSON, then little-endian arrays.
 * web/packets.js reads them. Each function here takes a bounded time, whatever the world holds. */
#ifndef SW_INSPECTOR_PACKET_H
#define SW_INSPECTOR_PACKET_H

#include "inspector/history.h"
#include "inspector/inspector.h"
#include "inspector/nearest.h"
#include "program/json.h"

#define SW_FRAME_WATERS 12

/* Starts a packet and releases `head`. NULL, from a failed json_pack, fails the writer. */
void sw_packet_begin(sw_writer *packet, json_t *head);

/* Leaves room for the count of a list, and returns where, for sw_packet_end_list. */
size_t sw_packet_begin_list(sw_writer *packet);
void sw_packet_end_list(sw_writer *packet, size_t list, size_t count);

/* Anything that is not finite becomes 0. */
json_t *sw_packet_number(double value);

/* What a page needs once: the clock, the lie of the land and places to go to. */
void sw_packet_world(sw_writer *packet, const sw_inspector_def *def, const sw_sim *sim,
                     const sw_sight *sight);

void sw_packet_model(sw_writer *packet, const sw_model *model);

/* The ground and the still water over a square. */
void sw_packet_tile(sw_writer *packet, const sw_world *world, uint64_t tick, const double corner[2],
                    double size);

typedef struct sw_frame_request {
    uint64_t tick; /* the present, or within the rewind window */
    double target[2];
    double reach; /* of the overlays, around the target */
    uint32_t layers;
    sw_body_id selected;
    bool admin;                          /* so it is shown values of every audience */
    const sw_sight *sight;               /* NULL for all */
    sw_water_id waters[SW_FRAME_WATERS]; /* whose uniforms are wanted; 0 ends them */
    const char *warning;                 /* for the viewer, or NULL */
    const sw_inspector_history *history;
} sw_frame_request;

/* Bodies, overlays, the shader's uniforms, foam and the graphs, at one tick. */
void sw_packet_frame(sw_writer *packet, const sw_sim *sim, const sw_frame_request *request,
                     sw_nearest *nearest);

/* All that the panel says about a body, or JSON's null if there is none. */
json_t *sw_packet_details(const sw_sim *sim, const sw_sight *sight, sw_body_id id, bool admin);

#endif
