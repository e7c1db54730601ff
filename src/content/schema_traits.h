/* The table for a model's mass, floats and parts. */
#ifndef SW_CONTENT_SCHEMA_TRAITS_H
#define SW_CONTENT_SCHEMA_TRAITS_H

#include "content/schema.h"
#include "kernel/body/model.h"

extern const sw_schema sw_traits_schema; /* sw_traits: keys of a model, and as stored */

#endif
