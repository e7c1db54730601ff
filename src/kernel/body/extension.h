/* What a body's step needs beyond sw_body_state, which cannot grow. Like the state, it is hashed,
 * saved and sent exactly.
 *
 * It is made of sections. A section that is all zeroes packs into no bytes, so a body whose
 * extension is empty has the very bytes and hash of a body that has none. To add a section, add a
 * member and a number here and a line to each function in extension.c, name it in
 * sw_model_sections, and advance it in the step. */
#ifndef SW_KERNEL_BODY_EXTENSION_H
#define SW_KERNEL_BODY_EXTENSION_H

#include "kernel/body/flood/state.h"
#include "kernel/body/gear/gear.h"
#include "kernel/body/model.h"
#include "kernel/body/state.h"
#include "kernel/person/state.h"

typedef struct sw_extension {
    sw_flood flood;
    sw_gear gear;
    sw_person person;
} sw_extension;

/* In packed order. A set of sections has a bit for each. */
typedef enum sw_section {
    SW_SECTION_FLOOD,
    SW_SECTION_GEAR,
    SW_SECTION_PERSON,
    SW_SECTION_COUNT
} sw_section;

#define SW_EXTENSION_MAX_BYTES (SW_FLOOD_MAX_BYTES + SW_GEAR_MAX_BYTES + SW_PERSON_MAX_BYTES)
#define SW_BODY_MAX_BYTES (SW_STATE_MAX_BYTES + SW_EXTENSION_MAX_BYTES)

/* The sections that a body of this model uses without any command. */
static inline uint32_t sw_model_sections(const sw_model *model)
{
    return (uint32_t)model->takes_water << SW_SECTION_FLOOD |
           (uint32_t)model->has_gear << SW_SECTION_GEAR |
           (uint32_t)model->walks << SW_SECTION_PERSON;
}

/* Whether a step may fill a body's empty extension. Any other body needs none until a command gives
 * it one. */
static inline bool sw_model_is_extended(const sw_model *model)
{
    return sw_model_sections(model) != 0;
}

/* `extension` may be NULL. */
static inline sw_inputs sw_body_inputs(const sw_model *model, const sw_body_state *state,
                                       const sw_extension *extension)
{
    return (sw_inputs){&model->def->traits, &state->controls, extension ? &extension->gear : NULL};
}

/* That of a new body. */
sw_extension sw_extension_default(const sw_model *model);

/* Drops what the model has no place for. False if there was any such thing. */
bool sw_extension_fit(sw_extension *extension, const sw_model *model);

/* The sections alone; `sections` gets a bit for each that was written. Returns the bytes. */
size_t sw_extension_pack(const sw_extension *extension, uint8_t out[SW_EXTENSION_MAX_BYTES],
                         uint32_t *sections);

/* The packed state, and then each section that is not empty, which has a bit in the state's mask.
 * `extension` may be NULL. Returns the bytes written. Inline, as every body is hashed every tick.
 */
static inline size_t sw_body_pack(const sw_body_state *state, const sw_extension *extension,
                                  uint8_t out[SW_BODY_MAX_BYTES])
{
    size_t size = sw_state_pack(state, out);
    if (extension) {
        uint32_t sections;
        size += sw_extension_pack(extension, out + size, &sections);
        sw_state_mark_sections(out, sections);
    }
    return size;
}

/* Returns whether there was an extension. `extension` is left alone if not. */
bool sw_body_unpack(sw_reader *reader, sw_body_state *state, sw_extension *extension);

/* The bytes that one section packs into. */
size_t sw_extension_section_size(const sw_extension *extension, sw_section which);

/* A copy that has only these sections. */
sw_extension sw_extension_only(const sw_extension *extension, uint32_t sections);

/* A copy in which what drifts from step to step is rounded, to tell when it is worth sending. */
sw_extension sw_extension_rounded(const sw_extension *extension);

#endif
