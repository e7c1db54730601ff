/* The rules for a model's channels, its engines and hoists, and what its parts are bound to. */
#ifndef SW_KERNEL_BODY_GEAR_CHECK_H
#define SW_KERNEL_BODY_GEAR_CHECK_H

#include "kernel/body/traits.h"

/* A message starts with the keys at fault. */
sw_status sw_gear_check(const sw_traits *traits, sw_error *error);

#endif
