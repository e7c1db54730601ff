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

/* In packed order, which is also that of their bits in the mask. */
static const section table[] = {
    {pack_flood, unpack_flood},
};

sw_extension sw_extension_default(const sw_model *model)
{
    return (sw_extension){.flood = sw_flood_default(&model->def->traits)};
}

bool sw_extension_fit(sw_extension *extension, const sw_model *model)
{
    return sw_flood_fit(&extension->flood, model);
}

sw_extension sw_extension_rounded(const sw_extension *extension)
{
    return (sw_extension){.flood = sw_flood_rounded(&extension->flood)};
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
