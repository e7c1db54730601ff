/* What a person's step needs beyond its state: one section of its extension. */
#ifndef SW_KERNEL_PERSON_STATE_H
#define SW_KERNEL_PERSON_STATE_H

#include <seaway/body.h>

#include "kernel/bytes.h"

/* All zero for one who swims or falls, and has no channel to face or jump by. Its *foot* is the
 * centre of its capsule's lower end, which keeps its place on a deck however that leans. */
typedef struct sw_person {
    /* The moving body that it stands on, climbs or has jumped from, or 0. While it has one, the
     * next three say where it is, and its state follows from them. */
    sw_body_id deck;
    float foot[3];     /* in the deck's frame */
    float forward[3];  /* likewise */
    float velocity[3]; /* over the deck, in world axes */
    float load[3];     /* newtons that it puts on the deck in the next step, in world axes */
    /* Metres from its foot up to the last firm ground that it stood on, or the ledge it climbs. */
    float level;
    float grace;      /* seconds for which it can still jump, having lost its footing */
    float jump;       /* seconds for which a jump that was asked for still waits */
    float soaked;     /* seconds for which it still counts as wading */
    uint32_t footing; /* sw_footing */
    /* 1 + the last values that it saw of its channels; 0 before it has seen them. */
    uint32_t presses, facing;
    uint32_t unused[3];
} sw_person;

#define SW_PERSON_WORDS 24
#define SW_PERSON_MAX_BYTES (SW_PERSON_WORDS / 8 + 4 * SW_PERSON_WORDS)

/* Writes nothing if all is zero. Returns the bytes written. */
size_t sw_person_pack(const sw_person *person, uint8_t out[SW_PERSON_MAX_BYTES]);

/* Fails the reader on numbers that are out of range. */
void sw_person_unpack(sw_reader *reader, sw_person *person);

/* Only what does not change as it walks. */
static inline sw_person sw_person_rounded(const sw_person *person)
{
    return (sw_person){.deck = person->deck, .footing = person->footing};
}

/* Takes it off its feet, so that its state alone says where it is. */
static inline void sw_person_let_go(sw_person *person)
{
    *person =
        (sw_person){.jump = person->jump, .presses = person->presses, .facing = person->facing};
}

#endif
