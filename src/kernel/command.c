#include <seaway/command.h>

#include <string.h>

#include "kernel/sized.h"

static sw_change change_default(void)
{
    /* 44,712 s is the principal lunar tide. */
    return (sw_change){.over = 10.0, .period = 44712.0, .gain = 2.0, .duration = 600.0};
}

void sw_command_init(sw_command *command, uint32_t size, sw_command_kind kind)
{
    sw_command full;
    memset(&full, 0, sizeof full);
    full.kind = kind;
    switch (kind) {
    case SW_COMMAND_SPAWN:
        full.as.spawn.rotation[3] = 1.0f;
        full.as.spawn.gravity_scale = 1.0f;
        break;
    case SW_COMMAND_PLACE:
        full.as.place.rotation[3] = 1.0f;
        break;
    case SW_COMMAND_GRAVITY_SCALE:
        full.as.value = 1.0f;
        break;
    case SW_COMMAND_JOIN:
        full.as.joint.axis[1] = 1.0f;
        break;
    case SW_COMMAND_CHANGE_WATER:
        full.as.change = change_default();
        break;
    case SW_COMMAND_PATCH:
        full.as.patch.radius = 1.0f;
        break;
    default:
        break;
    }
    sw_sized_give(command, size, &full, sizeof full);
}
