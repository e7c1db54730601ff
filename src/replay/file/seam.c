#include "replay/file/seam.h"

#include <inttypes.h>
#include <stdlib.h>

#include "replay/file/body_list.h"
#include "replay/file/scan.h"

/* What a file holds of the tick at which two parts meet. */
typedef struct side {
    bool has_hash, has_bodies;
    uint64_t hash;
    sw_body_list bodies;
} side;

/* What cannot be read is left out here, and reported by whoever reads that tick. */
static side look_at(const sw_recording *file, uint64_t tick, bool with_bodies)
{
    side seen = {0};
    const sw_checkpoint *from;
    if (sw_recording_checkpoint_for(file, tick, 0, &from, NULL) != SW_OK) {
        return seen;
    }
    sw_cursor cursor;
    const sw_cursor_entry *entry = &cursor.entry;
    sw_cursor_init(&cursor, file);
    for (sw_status status = sw_cursor_seek(&cursor, from, NULL);
         status == SW_OK && entry->kind != SW_CHUNK_END && entry->tick <= tick;
         status = sw_cursor_next(&cursor, NULL)) {
        if (entry->tick == tick) {
            seen.has_hash = true;
            seen.hash = entry->record.hash;
            seen.has_bodies = with_bodies && sw_cursor_at_state(&cursor) &&
                              sw_body_list_decode(&seen.bodies, &cursor, NULL) == SW_OK;
        }
    }
    sw_cursor_free(&cursor);
    return seen;
}

/* A resume may restore the same bodies under another hash, as another revision does. */
static sw_seam compare_states(const sw_recording *earlier, const sw_recording *later)
{
    const uint64_t tick = later->info.first_tick;
    const bool same_revision = earlier->info.head.revision == later->info.head.revision;
    side before = look_at(earlier, tick, false), after = look_at(later, tick, false);
    if (!before.has_hash || !after.has_hash) {
        return SW_SEAM_RESTART;
    }
    if (before.hash == after.hash) {
        return same_revision ? SW_SEAM_EXACT : SW_SEAM_RESTART;
    }
    before = look_at(earlier, tick, true);
    after = look_at(later, tick, true);
    const bool alike = before.has_bodies && after.has_bodies
                           ? sw_body_list_compare(&before.bodies, &after.bodies).body_count == 0
                           : !same_revision;
    free(before.bodies.at);
    free(after.bodies.at);
    return alike ? SW_SEAM_RESTART : SW_SEAM_FOREIGN;
}

/* NULL unless the heads, the content or the ticks show two sessions. */
static const char *sign_of_two_sessions(const sw_recording *earlier, const sw_recording *later)
{
    const sw_recording_info *a = &earlier->info, *b = &later->info;
    const bool both_named = a->head.session != 0 && b->head.session != 0;
    if (both_named && a->head.session != b->head.session) {
        return "their session IDs differ";
    }
    if (!sw_item_logs_agree(&earlier->items, &later->items, b->checkpoints[0].item_count)) {
        return "their worlds differ";
    }
    if (b->head.part <= a->head.part) {
        return both_named ? "they are copies of the same part" : "they have the same part number";
    }
    if (b->first_tick < a->first_tick && a->damage_count == 0) {
        return "the later part starts at an earlier tick";
    }
    if (!both_named && b->first_tick > a->last_tick && a->complete && !a->rotated) {
        return "the first was closed before the tick at which the second starts";
    }
    return NULL;
}

sw_seam sw_seam_between(const sw_recording *earlier, const sw_recording *later, sw_error *why)
{
    const sw_recording_info *a = &earlier->info, *b = &later->info;
    const char *sign = sign_of_two_sessions(earlier, later);
    if (sign) {
        sw_error_set(why, SW_INVALID, "%s and %s are not parts of one session: %s", a->path,
                     b->path, sign);
        return SW_SEAM_FOREIGN;
    }
    if (b->first_tick > a->last_tick) {
        sw_error_set(why, SW_INVALID,
                     "%s and %s have a gap between them: part %" PRIu32 " ends at tick %" PRIu64
                     " and part %" PRIu32 " starts at tick %" PRIu64
                     "; give the parts in between, or only those on one side",
                     a->path, b->path, a->head.part, a->last_tick, b->head.part, b->first_tick);
        return SW_SEAM_GAP;
    }
    const sw_seam seam = compare_states(earlier, later);
    if (seam == SW_SEAM_FOREIGN) {
        sw_error_set(why, SW_INVALID,
                     "%s and %s are not parts of one session: they differ at tick %" PRIu64
                     ", where the second starts",
                     a->path, b->path, b->first_tick);
    }
    return seam;
}
