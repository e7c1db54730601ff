/* The track's section of a checkpoint: every curve, so that a reader can start there. */
#include "kernel/error.h"
#include "kernel/prefetch.h"
#include "replay/file/track_writer.h"

enum { SLOTS_AHEAD = 8 };

/* Its values are given as differences from the saved pose. */
SW_INLINE void write_curve(sw_track_bits *bits, const sw_track_curve *curve, uint64_t tick,
                           const sw_body_state *saved)
{
    double units[SW_LANES];
    sw_track_measure(saved, curve->scale, units);
    sw_track_put_bits(bits, curve->resting, 1);
    if (!curve->resting) {
        sw_track_put_bits(bits, curve->turning, 1);
        sw_track_put_code(bits, tick - curve->tick, SW_TRACK_KEY_ORDER);
    }
    for (int i = 0; i < SW_LANES; i = sw_track_next_lane(i)) {
        const uint32_t difference = (uint32_t)curve->value[i] - (uint32_t)(int32_t)units[i];
        sw_track_put_signed(bits, (int32_t)difference, SW_TRACK_CURVE_ORDER);
        if (sw_track_moves(curve, i)) {
            sw_track_put_signed(bits, (int32_t)curve->rate[i], SW_TRACK_CURVE_ORDER);
            sw_track_put_signed(bits, (int32_t)curve->acceleration[i], SW_TRACK_CURVE_ORDER);
        }
    }
}

void sw_track_write_checkpoint(sw_track_writer *track, const sw_track_frame *frame, sw_writer *out)
{
    if (!track->started || track->tick != frame->tick) {
        const size_t start = out->size;
        track->started = false;
        sw_track_write_tick(track, frame, out); /* only to make the curves */
        out->size = start;
    }
    if (out->failed) {
        return;
    }
    sw_write_uint(out, SW_TRACK_VERSION, 1);
    sw_write_uint(out, track->flags, 1);
    uint32_t scale = 0;
    for (uint32_t slot = 0; slot < frame->table.slot_count; slot++) {
        sw_written_body *body = &track->bodies.at[slot];
        SW_PREFETCH_ITEM(&track->curves.at[slot], SLOTS_AHEAD);
        SW_PREFETCH_ITEM(&frame->table.states[slot], SLOTS_AHEAD);
        SW_PREFETCH_ITEM(&frame->table.slots[slot], SLOTS_AHEAD);
        SW_ASSERT(body->id == frame->table.slots[slot].id);
        if (body->id == 0 || !sw_track_make_room(&track->keys, 1)) {
            continue;
        }
        const sw_track_curve *curve = &track->curves.at[slot];
        sw_track_bits bits = track->keys; /* so that it stays in registers */
        sw_track_put_signed(&bits, (int32_t)curve->scale - (int32_t)scale, 0);
        write_curve(&bits, curve, frame->tick, &frame->table.states[slot]);
        track->keys = bits;
        scale = curve->scale;
        if (body->stirred || frame->table.slots[slot].extension) {
            body->settings_hash = 0; /* a reader takes the saved ones, which may be newer */
        }
    }
    sw_track_move_bits(&track->keys, out);
}

sw_status sw_track_writer_adopt(sw_track_writer *track, const sw_track_curve *curves, size_t count,
                                const sw_track_frame *frame, sw_error *error)
{
    if (!SW_LIST_RESIZE(track->bodies, frame->table.slot_count) ||
        !SW_LIST_RESIZE(track->curves, frame->table.slot_count)) {
        return sw_fail_memory(error);
    }
    for (uint32_t slot = 0; slot < frame->table.slot_count; slot++) {
        const sw_slot *given = &frame->table.slots[slot];
        const sw_track_curve curve = slot < count ? curves[slot] : (sw_track_curve){0};
        if ((given->id != 0) != (curve.scale != 0)) {
            return sw_fail(error, SW_MALFORMED, "its track does not fit its bodies");
        }
        track->curves.at[slot] = curve;
        track->bodies.at[slot] = (sw_written_body){.id = given->id, .model = given->model};
    }
    track->started = true;
    track->tick = frame->tick;
    return SW_OK;
}
