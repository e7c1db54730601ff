#include "replay/rights/entry.h"

#include <inttypes.h>
#include <seaway/token.h>

#include "kernel/assert.h"
#include "kernel/bounds.h"
#include "kernel/error.h"
#include "kernel/list.h"
#include "kernel/settings.h"

enum { MOST_FIELDS = 8 };

typedef struct field {
    const char *name;
    size_t offset;
    uint64_t min, max;
} field;

// clang-format off
#define FIELD(member, min, max) {#member, offsetof(sw_rights_entry, member), (min), (max)}
#define ANY(member) FIELD(member, 0, UINT64_MAX)
#define ID(member) FIELD(member, 1, SW_MAX_ID)
#define FLAGS FIELD(flags, 0, UINT8_MAX)
#define TICK FIELD(tick, 0, SW_MAX_TICK)
#define WHO ID(player), FIELD(role, 0, SW_ROLE_ADMIN), ANY(client[0]), ANY(client[1])
#define GRANT FIELD(holder, 1, UINT64_MAX), ID(body), FIELD(allowed, 0, SW_MAY_ALL), \
    FIELD(denied, 0, SW_MAY_ALL)
#define STREAM ID(player), ID(body), FIELD(inputs, 0, 2 * SW_INPUT_CONTROLS - 1)
#define STEPS(member, metres) FIELD(member, 0, (uint64_t)((metres) * SW_SIGHT_STEPS))
#define SIGHT ID(player), FIELD(has_point, 0, 1), STEPS(at[0], 2 * SW_MAX_DISTANCE), \
    STEPS(at[1], 2 * SW_MAX_DISTANCE), STEPS(range, SW_MAX_SIGHT)
#define HIDDEN ID(player), ID(body), FIELD(hidden, 0, 1)

static const field layouts[SW_RIGHTS_KIND_END][MOST_FIELDS] = {
    [SW_RIGHTS_JOINED] = {WHO, FLAGS, ANY(token), ANY(expires)},
    [SW_RIGHTS_LEFT] = {WHO, FIELD(status, 0, UINT8_MAX)},
    [SW_RIGHTS_KICKED] = {ID(player), FIELD(admin, 0, SW_MAX_ID)},
    [SW_RIGHTS_GRANTED] = {GRANT, FIELD(admin, 0, SW_MAX_ID)},
    [SW_RIGHTS_STREAMED] = {STREAM},
    [SW_RIGHTS_CLIENT] = {WHO, FLAGS, ANY(token), ANY(expires), TICK},
    [SW_RIGHTS_TOKEN] = {FIELD(token, SW_TOKEN_BIT, UINT64_MAX), FIELD(player, 0, SW_MAX_ID),
                         FLAGS, ANY(expires)},
    [SW_RIGHTS_PLAYER] = {ID(player), FLAGS, ANY(token), TICK},
    [SW_RIGHTS_GRANT] = {GRANT},
    [SW_RIGHTS_STREAM] = {STREAM},
    [SW_RIGHTS_SIGHT_SET] = {SIGHT, FIELD(admin, 0, SW_MAX_ID)},
    [SW_RIGHTS_SIGHT] = {SIGHT},
    [SW_RIGHTS_HIDDEN_SET] = {HIDDEN, FIELD(admin, 0, SW_MAX_ID)},
    [SW_RIGHTS_HIDDEN] = {HIDDEN},
};
// clang-format on

static size_t field_count(sw_rights_kind kind)
{
    size_t count = 0;
    while (count < MOST_FIELDS && layouts[kind][count].name) {
        count++;
    }
    return count;
}

void sw_rights_entry_write(sw_writer *writer, const sw_rights_entry *entry)
{
    const size_t count = field_count(entry->kind);
    sw_write_varint(writer, entry->kind);
    sw_write_varint(writer, count);
    SW_EACH (const field, each, layouts[entry->kind], count) {
        const uint64_t value = sw_load_uint((const uint8_t *)entry + each->offset, sizeof value);
        SW_ASSERT(value >= each->min && value <= each->max);
        sw_write_varint(writer, value);
    }
}

/* An unknown kind may take a right away, so unlike an unknown field it cannot be passed over. */
static sw_status read_entry(sw_reader *section, sw_rights_entry *entry, sw_error *error)
{
    const uint64_t kind = sw_read_varint(section), stored = sw_read_varint(section);
    if (section->failed || stored > section->size - section->at) {
        return sw_fail(error, SW_MALFORMED, "an entry is cut short");
    }
    if (kind == 0 || kind >= SW_RIGHTS_KIND_END) {
        return sw_fail(error, SW_MALFORMED, "%" PRIu64 " is not a kind of entry", kind);
    }
    *entry = (sw_rights_entry){.kind = (sw_rights_kind)kind};
    const size_t known = field_count(entry->kind);
    for (size_t i = 0; i < stored || i < known; i++) {
        const uint64_t value = i < stored ? sw_read_varint(section) : 0;
        if (section->failed) {
            return sw_fail(error, SW_MALFORMED, "an entry is cut short");
        }
        if (i >= known) {
            continue;
        }
        const field *each = &layouts[kind][i];
        if (value < each->min || value > each->max) {
            return sw_fail(error, SW_MALFORMED, "%s cannot be %" PRIu64, each->name, value);
        }
        sw_store_uint((uint8_t *)entry + each->offset, value, sizeof value);
    }
    if (entry->holder > SW_MAX_ID && !(entry->holder & SW_TOKEN_BIT)) {
        return sw_fail(error, SW_MALFORMED, "holder cannot be %" PRIu64, entry->holder);
    }
    return SW_OK;
}

sw_status sw_rights_entry_read(sw_reader *section, sw_rights_entry *entry, sw_error *error)
{
    const size_t start = section->at;
    return sw_locate(read_entry(section, entry, error), error, "rights, byte %zu", start);
}
