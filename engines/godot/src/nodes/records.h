/* Between structs and dictionaries, by the structs' schemas. Three real numbers are a Vector3, a
 * rotation is a Quaternion, and an enum is its label. */
#ifndef SW_GODOT_NODES_RECORDS_H
#define SW_GODOT_NODES_RECORDS_H

#include "binding/value.h"
#include "kernel/body/traits.h"
#include "kernel/tables/schema.h"
#include "kernel/vec.h"

/* A dictionary, or for a bare schema its one value. Points of the world are measured from `shift`.
 */
gd_value sw_record(const sw_schema *schema, const void *value, sw_v3 shift);
void sw_record_add(gd_value dictionary, const sw_schema *schema, const void *value, sw_v3 shift);

/* The same for a model's traits, whose parts name its channels. */
gd_value sw_record_of_traits(const sw_schema *schema, const sw_traits *traits);

/* Writes what a dictionary states over a struct's defaults. `others` are keys that the caller
 * reads, ending with NULL. */
sw_status sw_record_write(gd_value dictionary, const sw_schema *schema, void *value,
                          const char *const *others, sw_error *error);
sw_status sw_record_write_field(gd_value stated, const sw_field *field, void *owner,
                                sw_error *error);

/* Adds `shift` to the points of the world in a struct that has been written. */
void sw_record_shift(const sw_schema *schema, void *value, sw_v3 shift);

/* Appends the numbers of a number, a vector, a quaternion, a SeawayBody or an array of them. */
typedef SW_LIST_OF(double) sw_numbers;
sw_status sw_record_numbers(gd_value stated, sw_numbers *numbers, sw_error *error);

#endif
