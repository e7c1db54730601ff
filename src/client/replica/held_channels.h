/* The channels that a client holds on a body that it steers.
 *
 * Every change that is sent has them all, so a later one makes up for a lost one. A button's
 * presses are added to the count that the body has, since another client may have pressed it
 * before. */
#ifndef SW_CLIENT_REPLICA_HELD_CHANNELS_H
#define SW_CLIENT_REPLICA_HELD_CHANNELS_H

#include "kernel/body/gear/channels.h"

typedef struct sw_held_channels {
    sw_channel_values wanted;
    /* How often each has left 0 since the last stamp. Only the model says which are buttons. */
    uint16_t presses[SW_MAX_CHANNELS];
    sw_channel_change stamped;
    const sw_traits *traits; /* that `stamped` is for; never read through */
    sw_time
        seen; /* the render time when a button first changed since then; a tick of 0 if none has */
} sw_held_channels;

/* Call before setting `values`. A press outranks a release. */
void sw_held_channels_note_time(sw_held_channels *held, const sw_traits *traits,
                                const sw_channel_values *values, sw_time now);

void sw_held_channels_set(sw_held_channels *held, const int32_t *values, uint32_t count);

/* Releases the buttons. */
void sw_held_channels_release(sw_held_channels *held, const sw_traits *traits);

/* Forgets what was stamped, so that counting starts again from the body's own counts. */
void sw_held_channels_restart(sw_held_channels *held);

/* What a stamp would send now, to a body that the server last showed with `gear`. */
sw_channel_change sw_held_channels_next(const sw_held_channels *held, const sw_traits *traits,
                                        const sw_gear *gear);

/* Notes that what sw_held_channels_next gave has been stamped. */
void sw_held_channels_stamp(sw_held_channels *held, const sw_traits *traits,
                            const sw_channel_change *change);

#endif
