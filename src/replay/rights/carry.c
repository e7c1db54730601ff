#include "replay/rights/carry.h"

#include <time.h>

#include "kernel/assert.h"
#include "kernel/error.h"
#include "replay/rights/section.h"

/* Enough for a body that is replaced at every tick of an hour. */
#define LEAST_SKIP (1U << 18)

static void write_tick(void *user, const sw_sim *sim, sw_writer *writer)
{
    (void)sim;
    sw_rights_write_changes(user, writer);
}

/* At a stop there may be changes that no tick will follow. */
static void write_checkpoint(void *user, const sw_sim *sim, sw_writer *writer)
{
    sw_rights_write_changes(user, writer);
    sw_rights_write_state(user, sw_sim_tick(sim), writer);
}

static void record(sw_recorder *recorder, sw_rights *rights)
{
    sw_recorder_set_source(recorder, SW_RECORDED_RIGHTS,
                           (sw_section_source){.user = rights,
                                               .write_tick = write_tick,
                                               .write_checkpoint = write_checkpoint});
}

sw_status sw_recorder_inherit_rights(sw_recorder *recorder, const sw_recording *recording,
                                     uint64_t tick, sw_error *error)
{
    const sw_recording_info *info = sw_recording_describe(recording);
    sw_rights *rights = sw_recorder_own_rights(recorder);
    SW_TRY(sw_rights_load(rights, recording, tick, error));
    if (!info->complete || info->rotated || tick < info->last_tick) {
        rights->skip_tick = UINT64_MAX;
    }
    record(recorder, rights);
    return SW_OK;
}

/* While the disk fails, two runs can start from one state and leave no trace for each other. The
 * clock then keeps their IDs apart, as it does TCP's initial sequence numbers (RFC 793). */
static uint32_t skip_for_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t ms = (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
    return LEAST_SKIP + (uint32_t)(ms % LEAST_SKIP);
}

sw_status sw_recorder_skip_lost_ids(sw_recorder *recorder, sw_sim *sim, sw_error *error)
{
    sw_rights *rights = sw_recorder_own_rights(recorder);
    sw_recorder_health health;
    if (rights->skip_tick == 0 && sw_recorder_check(recorder, &health, NULL) == SW_OK) {
        return SW_OK;
    }
    sw_command command = sw_command_default(SW_COMMAND_SKIP_IDS);
    command.as.skip = skip_for_now();
    rights->skip_tick = sw_sim_tick(sim) + 1;
    return sw_sim_command(sim, &command, NULL, error);
}

void sw_recorder_share_rights(sw_recorder *recorder, sw_rights *rights)
{
    SW_ASSERT(!rights->identities && !rights->holders && !rights->changes.bytes);
    sw_rights *own = sw_recorder_own_rights(recorder);
    own->listener = rights->listener;
    *rights = *own;
    *own = (sw_rights){.skip_tick = rights->skip_tick};
    record(recorder, rights);
}
