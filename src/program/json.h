/* Numbers as JSON. Each round-trips, or is null if it is not finite. */
#ifndef SW_PROGRAM_JSON_H
#define SW_PROGRAM_JSON_H

#include <jansson.h>
#include <math.h>

static inline json_t *sw_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static inline json_t *sw_json_doubles(const double *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, sw_json_number(values[i]));
    }
    return array;
}

static inline json_t *sw_json_floats(const float *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, sw_json_number(values[i]));
    }
    return array;
}

#endif
