/* What files, tools and logs call the values of the public enumerations. */
#ifndef SW_KERNEL_LABELS_H
#define SW_KERNEL_LABELS_H

#include <stddef.h>

/* Each is in the order of its enumeration, and ends with NULL. */
extern const char *const sw_axis_labels[];
extern const char *const sw_change_labels[];
extern const char *const sw_channel_labels[];
extern const char *const sw_hit_labels[];
extern const char *const sw_joint_labels[];
extern const char *const sw_mode_labels[];
extern const char *const sw_motion_labels[];
extern const char *const sw_role_labels[];
extern const char *const sw_transport_labels[];

/* "unknown" past the end, where a recording or a later server may reach. */
const char *sw_label(const char *const *labels, size_t value);

#endif
