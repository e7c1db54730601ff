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

/* What a page needs once: the clock and the lie of the land. */
void sw_packet_world(sw_writer *packet, const sw_inspector_def *def, const sw_sim *sim,
                     const sw_sight *sight);

/* The lakes, pools and rivers that exist at a tick and whose names hold `text`. */
void sw_packet_places(sw_writer *packet, const sw_world *world, uint64_t tick, const char *text);

typedef struct sw_search_request {
    const char *text;
    double target[2];
    uint32_t first_slot;   /* 0, or the last answer's `next` */
    const sw_sight *sight; /* NULL for all */
} sw_search_request;

/* Looks through some of the present bodies for names that hold the text, and gives the best. */
void sw_packet_search(sw_writer *packet, const sw_sim *sim, const sw_search_request *request);

void sw_packet_model(sw_writer *packet, const sw_model *model);

/* The ground and the still water over a square. */
void sw_packet_tile(sw_writer *packet, const sw_world *world, uint64_t tick, const double corner[2],
                    double size);

/* Who is asking. Zeroed, it sees every body, and the values that are for all. */
typedef struct sw_viewer {
    const sw_sight *sight; /* NULL for all */
    sw_role role;
    const char *token;           /* or NULL */
    const sw_inspector_def *def; /* which judges the token */
} sw_viewer;

typedef struct sw_frame_request {
    uint64_t tick; /* the present, or within the rewind window */
    double target[2];
    double reach, flow_reach; /* around the target: of the other overlays, and of the flow */
    uint32_t layers;
    sw_body_id selected;
    bool still; /* the page will pause on it, so it also has the details of the nearest bodies */
    sw_viewer viewer;
    sw_water_id waters[SW_FRAME_WATERS]; /* whose uniforms are wanted; 0 ends them */
    const char *warning;                 /* for the viewer, or NULL */
    const sw_inspector_history *history;
} sw_frame_request;

/* Bodies, overlays, the shader's uniforms, foam and the graphs, at one tick. */
void sw_packet_frame(sw_writer *packet, const sw_sim *sim, const sw_frame_request *request,
                     sw_nearest *nearest);

/* What is cheap to tell of every body in a frame: its velocity, mass, waterline, submerged share,
 * floodwater and name. What the past does not keep is NaN. */
void sw_packet_readings(sw_writer *packet, const sw_sim *sim, uint64_t tick, sw_body_id id);

/* The rest of a body's card, or JSON's null if there is no such body. */
json_t *sw_packet_details(const sw_sim *sim, const sw_viewer *viewer, sw_body_id id);

#endif
