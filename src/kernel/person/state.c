/* The packed form, which proto/snapshots.md specifies. */
#include "kernel/person/state.h"

#include <string.h>

#include "kernel/body/traits.h"
#include "kernel/bounds.h"

_Static_assert(sizeof(sw_person) == 4 * SW_PERSON_WORDS, "a person is packed word by word");

size_t sw_person_pack(const sw_person *person, uint8_t out[SW_PERSON_MAX_BYTES])
{
    uint32_t words[SW_PERSON_WORDS], any = 0;
    memcpy(words, person, sizeof words);
    for (int i = 0; i < SW_PERSON_WORDS; i++) {
        any |= words[i];
    }
    return any != 0 ? (size_t)(sw_store_sparse(out, words, SW_PERSON_WORDS, 4) - out) : 0;
}

static bool is_short_time(float seconds)
{
    return seconds >= 0.0F && seconds <= 10.0F;
}

void sw_person_unpack(sw_reader *reader, sw_person *person)
{
    sw_read_sparse(reader, person, SW_PERSON_WORDS, 4);
    const bool sound = person->deck <= SW_MAX_ID &&
                       sw_v3_within(sw_v3_loadf(person->foot), 4.0 * SW_MAX_DISTANCE) &&
                       sw_v3_within(sw_v3_loadf(person->forward), 2.0) &&
                       sw_v3_within(sw_v3_loadf(person->velocity), SW_MAX_SPEED) &&
                       sw_v3_within(sw_v3_loadf(person->load), 1.0e30) &&
                       fabsf(person->level) <= 4.0 * SW_MAX_MODEL_SIZE &&
                       is_short_time(person->grace) && is_short_time(person->jump) &&
                       is_short_time(person->soaked) && person->footing <= SW_FOOTING_LEDGE &&
                       person->presses <= SW_CHANNEL_TURN && person->facing <= SW_CHANNEL_TURN &&
                       (person->unused[0] | person->unused[1] | person->unused[2]) == 0;
    if (!sound) {
        reader->failed = true;
        *person = (sw_person){0};
    }
}
