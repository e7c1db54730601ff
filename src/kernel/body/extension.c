#include "kernel/body/extension.h"

#include "kernel/body/flood/holes.h"
#include "kernel/error.h"

typedef struct section {
    size_t (*pack)(const sw_extension *extension, uint8_t *out); /* 0 bytes if it is empty */
    void (*unpack)(sw_reader *reader, sw_extension *extension);
} section;

static size_t pack_flood(const sw_extension *extension, uint8_t *out)
{
    return sw_flood_pack(&extension->flood, out);
}

static void unpack_flood(sw_reader *reader, sw_extension *extension)
{
    sw_flood_unpack(reader, &extension->flood);
}

static size_t pack_gear(const sw_extension *extension, uint8_t *out)
{
    return sw_gear_pack(&extension->gear, out);
}

static void unpack_gear(sw_reader *reader, sw_extension *extension)
{
    sw_gear_unpack(reader, &extension->gear);
}

static const section table[SW_SECTION_COUNT] = {
    [SW_SECTION_FLOOD] = {pack_flood, unpack_flood},
    [SW_SECTION_GEAR] = {pack_gear, unpack_gear},
};

sw_extension sw_extension_default(const sw_model *model)
{
    return (sw_extension){.flood = sw_flood_default(&model->def->traits),
                          .gear = sw_gear_default(&model->def->traits)};
}

bool sw_extension_fit(sw_extension *extension, const sw_model *model)
{
    const bool flood_fits = sw_flood_fit(&extension->flood, model);
    return sw_gear_fit(&extension->gear, &model->def->traits) && flood_fits;
}

sw_extension sw_extension_rounded(const sw_extension *extension)
{
    return (sw_extension){.flood = sw_flood_rounded(&extension->flood),
                          .gear = sw_gear_rounded(&extension->gear)};
}

sw_extension sw_extension_only(const sw_extension *extension, uint32_t sections)
{
    static const sw_extension empty;
    return (sw_extension){.flood = (sections >> SW_SECTION_FLOOD & 1 ? extension : &empty)->flood,
                          .gear = (sections >> SW_SECTION_GEAR & 1 ? extension : &empty)->gear};
}

size_t sw_extension_section_size(const sw_extension *extension, sw_section which)
{
    uint8_t bytes[SW_EXTENSION_MAX_BYTES];
    return table[which].pack(extension, bytes);
}

size_t sw_extension_pack(const sw_extension *extension, uint8_t out[SW_EXTENSION_MAX_BYTES],
                         uint32_t *sections)
{
    size_t size = 0;
    *sections = 0;
    for (size_t i = 0; i < SW_COUNT(table); i++) {
        const size_t written = table[i].pack(extension, out + size);
        *sections |= (uint32_t)(written > 0) << i;
        size += written;
    }
    return size;
}

bool sw_body_unpack(sw_reader *reader, sw_body_state *state, sw_extension *extension)
{
    const uint32_t sections = sw_state_unpack_front(reader, state);
    if (sections == 0) {
        return false;
    }
    reader->failed |= sections >> SW_COUNT(table) != 0;
    *extension = (sw_extension){0};
    for (size_t i = 0; i < SW_COUNT(table); i++) {
        if (sections >> i & 1) {
            table[i].unpack(reader, extension);
        }
    }
    return true;
}
