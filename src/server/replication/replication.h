/* Replication on the server: what each client is told about bodies, joints and events. It knows no
 * transport. It writes and reads unreliable datagrams, which proto/snapshots.md specifies. */
#ifndef SW_SERVER_REPLICATION_REPLICATION_H
#define SW_SERVER_REPLICATION_REPLICATION_H

#include <seaway/sim.h>

#include "net/snapshot/limits.h"
#include "sim/sight.h"

/* What all views share. */
typedef struct sw_replicator sw_replicator;

/* What one connection has been told. A client that connects again gets a new one. */
typedef struct sw_view sw_view;

/* The simulation must outlast it, and it must outlast its views. */
sw_status sw_replicator_create(sw_sim *sim, sw_replicator **replicator, sw_error *error);
void sw_replicator_destroy(sw_replicator *replicator);

/* Call once after each step, before any view is written. */
sw_status sw_replicator_update(sw_replicator *replicator, sw_error *error);

/* The boat or the like that a body rests on, or 0. Decks are found only while they are wanted, or a
 * view is compact. They are known as soon as they are wanted. */
void sw_replicator_want_decks(sw_replicator *replicator, bool wanted);
sw_body_id sw_replicator_deck_of(const sw_replicator *replicator, sw_body_id id);

#define SW_DEFAULT_VIEW_RADIUS 1000.0
#define SW_DEFAULT_VIEW_BUDGET 128000U

/* All zeroes gives the defaults. Values out of range are brought into it. */
typedef struct sw_view_options {
    bool plain;             /* no exact states: the client asked, or has another revision */
    bool touches;           /* the client reads contact and sensor events */
    bool joint_updates;     /* it takes a record for a joint that it knows as a change */
    bool joint_detail;      /* it reads a joint's gear */
    bool floodwater;        /* it reads floodwater, holes and the events of flooding */
    bool gear;              /* it reads channels, engines and sails, and may send channels */
    bool compact;           /* it reads keyframes; not used if `plain` */
    bool people;            /* it reads the footing of people */
    double radius;          /* metres of interest around the viewpoint */
    uint32_t budget;        /* bits a second, with an allowance for the transport's headers */
    uint32_t max_predicted; /* bodies that the client steps itself; 0 means any number */
    uint32_t max_in_view;   /* the radius shrinks to hold no more; 0 means any number */
    const sw_sight *sight;  /* NULL for all. Its owner renews it before each write. */
} sw_view_options;

sw_status sw_view_create(sw_replicator *replicator, const sw_view_options *options, sw_view **view,
                         sw_error *error);
void sw_view_destroy(sw_view *view);

/* A shown body is in view at any distance. Each of these two lists holds SW_MAX_GRANTS bodies. */
sw_status sw_view_show(sw_view *view, sw_body_id body, bool shown, sw_error *error);

/* A steered body is shown, and is sent so that the client can predict it under its own controls.
 * Call it for a grant, and when an admin's controls are accepted; a repeat changes nothing. */
sw_status sw_view_steer(sw_view *view, sw_body_id body, bool steered, sw_error *error);

/* Gives the circles outside which it has only the bodies that it is shown. False, with none, until
 * the client has said where it looks from. */
typedef void sw_circle_visitor(void *user, const double centre[2], double radius);
bool sw_view_circles(sw_view *view, sw_circle_visitor *visit, void *user);

/* For a while its claims may be as old as on a link that loses packets. */
void sw_view_expect_delay(sw_view *view);

/* Asks for the memory that a write reads even if nothing is due. */
void sw_view_prefetch(const sw_view *view);

/* Call once a tick. Returns the size of the datagram to send, or 0 if none is due. `capacity` is
 * at least SW_MIN_DATAGRAM. Different views may be written at once. */
size_t sw_view_write(sw_view *view, uint64_t now_ns, uint8_t *datagram, size_t capacity);

/* Controls that have not been seen before, in order. The simulation accepts each tick. */
typedef struct sw_view_controls {
    sw_control_change changes[SW_MAX_CONTROL_CHANGES];
    uint32_t count;
} sw_view_controls;

/* Takes an untrusted datagram from the client. A repeated or overtaken one is ignored; a damaged
 * one fails with SW_MALFORMED and changes nothing. The caller checks the controls' grants. */
sw_status sw_view_read(sw_view *view, uint64_t now_ns, const uint8_t *datagram, size_t size,
                       sw_view_controls *controls, sw_error *error);

/* The most seconds by which what an honest client with this measured round trip was seeing, when it
 * sent a message that arrives now, can lie in the past. */
double sw_view_longest_lag(const sw_view *view, uint64_t round_trip_ns);

/* What the client was seeing when it sent a message that arrives now: its own report, but held
 * to sw_view_longest_lag. False until it has reported. */
bool sw_view_seen(const sw_view *view, uint64_t round_trip_ns, sw_time *time);

typedef struct sw_view_stats {
    uint32_t bodies, predicted; /* in view now */
    /* Totals. */
    uint64_t datagrams;
    uint64_t exact_states, poses;
    uint64_t mismatches;     /* predictions that the client found wrong */
    uint64_t late_controls;  /* applied after the tick they were stamped with */
    uint64_t events_dropped; /* for want of room */
} sw_view_stats;

sw_view_stats sw_view_statistics(const sw_view *view);

/* The mismatches, late controls and dropped events of every view that there has been. */
sw_view_stats sw_replicator_totals(const sw_replicator *replicator);

#endif
