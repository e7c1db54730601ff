/* The server's datagram, as proto/snapshots.md specifies it: a heading, lists of events, joints
 * and bodies, and an ending. Each `sw_get_` function for a list gives false at the list's end or on
 * a failure. */
#ifndef SW_NET_SNAPSHOT_SNAPSHOT_H
#define SW_NET_SNAPSHOT_SNAPSHOT_H

#include <seaway/command.h>

#include "kernel/body/extension.h"
#include "kernel/list.h"
#include "net/snapshot/keyframe.h"

typedef struct sw_snapshot_heading {
    uint16_t sequence;
    uint64_t tick;
    uint16_t input;   /* the newest that the server has read */
    uint32_t held_ms; /* since it did */
    bool compact;     /* its body records are */
} sw_snapshot_heading;

#define SW_MAX_HELD_MS 60000

typedef struct sw_snapshot_ending {
    bool complete; /* every prediction that is not mentioned still holds at this tick */
    bool ready;    /* the client has all that was in view when it joined */
} sw_snapshot_ending;

/* Room for closing all three lists, and for the ending. */
#define SW_SNAPSHOT_CLOSING_BITS(compact) ((compact) ? 7U : 5U)

/* What else it takes to predict a joint, as in sw_joint_state. It is all floats. */
typedef struct sw_joint_gear {
    float breaking_force, stiffness, motor_torque, winch_length, winch_speed, winch_force;
    float motor_speed, limits[2]; /* from here on they may be negative */
    float rotations[2][4];        /* zeroes for a rope or a ball */
} sw_joint_gear;

typedef struct sw_joint_record {
    sw_joint_id id;
    bool gone; /* nothing else is set */
    sw_joint_kind kind;
    sw_body_id bodies[2];
    float length;
    double anchors[2][3]; /* in each body's frame, or in the world */
    bool geared;
    sw_joint_gear gear; /* zeroes unless it is `geared` */
} sw_joint_record;

typedef enum sw_record_kind {
    SW_RECORD_POSE,
    SW_RECORD_EXACT,
    SW_RECORD_CHECK,
    SW_RECORD_GONE
} sw_record_kind;

/* A teleport longer ago than this is not mentioned. */
#define SW_MAX_TELEPORT_AGE 1023

typedef struct sw_body_record {
    sw_record_kind kind;
    uint32_t slot;
    uint16_t checksum; /* SW_RECORD_CHECK */

    /* Poses and exact states. */
    bool introduces;
    sw_body_id id;           /* if it `introduces` */
    char name[SW_NAME_SIZE]; /* likewise */
    bool describes;          /* always, for an exact state */
    bool steered;            /* this and the next five, if it `describes` */
    bool teleported;
    uint64_t teleported_tick;
    sw_body_state state; /* for a pose, all but the pose and velocities */
    bool extended;
    sw_extension extension; /* if it is `extended` */

    /* SW_RECORD_EXACT. A run is a stretch of ticks in which the client may step the body. */
    bool starts_run;
    uint64_t run_tick; /* names the run: the tick at which it was first sent */

    /* SW_RECORD_POSE. The client holds two baselines for each body. */
    bool relative; /* to baseline `bank` */
    bool keep;     /* as the other baseline */
    uint8_t bank;
    sw_packed_pose pose;

    /* In a compact snapshot, a checksum has only its low 8 bits and a pose is a keyframe. */
    bool compact;
    bool same_model;    /* the description leaves the model out, and it reads as 0 */
    uint64_t tick;      /* the keyframe's */
    bool steps;         /* the kernel carries the body on from it */
    bool stepped_guess; /* it is `relative` to where the kernel takes the baseline */
    bool parity;        /* of the whole pose, with a `stepped_guess` */
    uint32_t deck_slot; /* in whose frame it is, or SW_NONE; the baseline's if it is `relative` */
    const sw_coded_bits *residual; /* for a writer: a `relative` pose, coded already; or NULL */
} sw_body_record;

/* An earlier tick, by how long it is before the snapshot's. */
#define SW_AGE_ORDER 2

static inline void sw_put_age(sw_bit_writer *writer, uint64_t tick, uint64_t earlier)
{
    sw_put_code(writer, tick - earlier, SW_AGE_ORDER);
}

static inline uint64_t sw_get_age(sw_bit_reader *reader, uint64_t tick)
{
    return tick - sw_get_code(reader, SW_AGE_ORDER, tick);
}

void sw_put_heading(sw_bit_writer *writer, const sw_snapshot_heading *heading);
void sw_put_event(sw_bit_writer *writer, uint64_t tick, const sw_event *event);
void sw_put_joint(sw_bit_writer *writer, const sw_joint_record *joint);

/* Bodies go in order of slot. `next_slot` is 0 for the first, then 1 more than the last one's. */
void sw_put_body(sw_bit_writer *writer, uint64_t tick, uint32_t next_slot,
                 const sw_body_record *body);
void sw_put_list_end(sw_bit_writer *writer);
void sw_put_bodies_end(sw_bit_writer *writer, bool compact);
void sw_put_ending(sw_bit_writer *writer, sw_snapshot_ending ending);

sw_snapshot_heading sw_get_heading(sw_bit_reader *reader);
bool sw_get_event(sw_bit_reader *reader, uint64_t tick, sw_event *event, sw_event_detail *detail);
bool sw_get_joint(sw_bit_reader *reader, sw_joint_record *joint);
bool sw_get_body(sw_bit_reader *reader, uint64_t tick, uint32_t next_slot, sw_body_record *body);
bool sw_get_compact_body(sw_bit_reader *reader, uint64_t tick, uint32_t next_slot,
                         sw_body_record *body);
sw_snapshot_ending sw_get_ending(sw_bit_reader *reader);

/* What a check carries. `extension` may be NULL, here and below. */
uint16_t sw_state_checksum(const sw_body_state *state, const sw_extension *extension);

/* A hash of all but the pose and velocities. It overlooks small changes in the extension. */
uint64_t sw_description_hash(const sw_body_state *state, const sw_extension *extension);

#endif
