#include "kernel/body/extension.h"

#include "kernel/body/flood/holes.h"

/* NOLINTNEXTLINE(misc-redundant-expression): each is a limit of its own */
_Static_assert(SW_MAX_INTERIORS == 16 && SW_MAX_CHANNELS == 32 && SW_MAX_PARTS == 16 &&
                   SW_PERSON_WORDS == 24,
               "recordings hold a bit for each of these, so more of them need a new section");

sw_extension sw_extension_default(const sw_model *model)
{
    return (sw_extension){.flood = sw_flood_default(&model->def->traits),
                          .gear = sw_gear_default(&model->def->traits)};
}

bool sw_extension_fit(sw_extension *extension, const sw_model *model)
{
    const bool flood_fits = sw_flood_fit(&extension->flood, model);
    uint8_t unused[SW_PERSON_MAX_BYTES];
    const bool person_fits = model->walks || sw_person_pack(&extension->person, unused) == 0;
    if (!person_fits) {
        extension->person = (sw_person){0};
    }
    return sw_gear_fit(&extension->gear, &model->def->traits) && flood_fits && person_fits;
}

sw_extension sw_extension_rounded(const sw_extension *extension)
{
    return (sw_extension){.flood = sw_flood_rounded(&extension->flood),
                          .gear = sw_gear_rounded(&extension->gear),
                          .person = sw_person_rounded(&extension->person)};
}

sw_extension sw_extension_only(const sw_extension *extension, uint32_t sections)
{
    static const sw_extension empty;
    return (sw_extension){.flood = (sections >> SW_SECTION_FLOOD & 1 ? extension : &empty)->flood,
                          .gear = (sections >> SW_SECTION_GEAR & 1 ? extension : &empty)->gear,
                          .person =
                              (sections >> SW_SECTION_PERSON & 1 ? extension : &empty)->person};
}

size_t sw_extension_section_size(const sw_extension *extension, sw_section which)
{
    uint8_t bytes[SW_EXTENSION_MAX_BYTES];
    return which == SW_SECTION_FLOOD  ? sw_flood_pack(&extension->flood, bytes)
           : which == SW_SECTION_GEAR ? sw_gear_pack(&extension->gear, bytes)
                                      : sw_person_pack(&extension->person, bytes);
}

size_t sw_extension_pack(const sw_extension *extension, uint8_t out[SW_EXTENSION_MAX_BYTES],
                         uint32_t *sections)
{
    const size_t flood = sw_flood_pack(&extension->flood, out);
    const size_t gear = sw_gear_pack(&extension->gear, out + flood);
    const size_t person = sw_person_pack(&extension->person, out + flood + gear);
    *sections = (uint32_t)(flood > 0) << SW_SECTION_FLOOD |
                (uint32_t)(gear > 0) << SW_SECTION_GEAR |
                (uint32_t)(person > 0) << SW_SECTION_PERSON;
    return flood + gear + person;
}

bool sw_body_unpack(sw_reader *reader, sw_body_state *state, sw_extension *extension)
{
    const uint32_t sections = sw_state_unpack(reader, state);
    if (sections == 0) {
        return false;
    }
    reader->failed |= sections >> SW_SECTION_COUNT != 0;
    *extension = (sw_extension){0};
    if (sections >> SW_SECTION_FLOOD & 1) {
        sw_flood_unpack(reader, &extension->flood);
    }
    if (sections >> SW_SECTION_GEAR & 1) {
        sw_gear_unpack(reader, &extension->gear);
    }
    if (sections >> SW_SECTION_PERSON & 1) {
        sw_person_unpack(reader, &extension->person);
    }
    return true;
}
