#include "kernel/labels.h"

const char *const sw_axis_labels[] = {"throttle", "rudder", "sheet", "move_x", "move_y",
                                      "move_z",   "aux_1",  "aux_2", NULL};
const char *const sw_change_labels[] = {"weather", "wind", "tide",   "level",
                                        "storm",   "add",  "remove", NULL};
const char *const sw_channel_labels[] = {"axis", "angle", "button", NULL};
const char *const sw_hit_labels[] = {"nothing", "water", "terrain", "body", "interior", NULL};
const char *const sw_joint_labels[] = {"fixed", "ball", "hinge", "rope", NULL};
const char *const sw_mode_labels[] = {"land", "wading", "swimming", NULL};
const char *const sw_motion_labels[] = {"dynamic", "kinematic", "static", "disabled", NULL};
const char *const sw_role_labels[] = {"observer", "player", "admin", NULL};
const char *const sw_transport_labels[] = {"enet", "custom", "websocket", NULL};

const char *sw_label(const char *const *labels, size_t value)
{
    for (size_t i = 0; labels[i]; i++) {
        if (i == value) {
            return labels[i];
        }
    }
    return "unknown";
}
