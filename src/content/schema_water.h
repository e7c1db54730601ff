/* The tables for seas and waters. */
#ifndef SW_CONTENT_SCHEMA_WATER_H
#define SW_CONTENT_SCHEMA_WATER_H

#include "content/schema.h"
#include "kernel/water/define.h"

extern const sw_schema sw_sea_source_schema; /* sw_sea_source: a value of `seas` */
extern const sw_schema sw_sea_schema;        /* sw_sea_def */
extern const sw_schema sw_basin_schema;      /* sw_basin_def: an item of `water`, and as stored */

#endif
