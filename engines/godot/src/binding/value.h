/* Godot's Variant, for C.
 *
 * Each call from Godot opens a scope, which owns every value that is made during that call. So a
 * gd_value is copied and dropped like a number, and lasts until the call returns. To hold one for
 * longer, use gd_keep. */
#ifndef SW_GODOT_BINDING_VALUE_H
#define SW_GODOT_BINDING_VALUE_H

#include "binding/interface.h"
#include "kernel/error.h"
#include "kernel/list.h"

/* All zero is null. This is its size in Godot's usual builds, whose vectors are floats. */
typedef struct gd_value {
    uint64_t opaque[3];
} gd_value;

#define GD_NULL ((gd_value){{0}})
#define GD_TYPE(name) GDEXTENSION_VARIANT_TYPE_##name
typedef GDExtensionVariantType gd_type;

/* Making values. */
gd_value gd_bool(bool truth);
gd_value gd_int(int64_t number);
gd_value gd_float(double number);
gd_value gd_text(const char *utf8);
gd_value gd_format(const char *format, ...) SW_PRINTF(1, 2);
gd_value gd_name(const char *ascii); /* a StringName */
gd_value gd_vector(const double xyz[3]);
gd_value gd_vectorf(const float xyz[3]);
gd_value gd_object(GDExtensionObjectPtr object);
gd_value gd_empty(gd_type type);
gd_value gd_array_of(const char *class_name); /* an empty Array[class_name] */
/* A packed array of bytes, numbers, vectors or colours, with a copy of `items`. */
gd_value gd_packed(gd_type type, const void *items, size_t count);
/* From the type's own layout, such as four floats for a Quaternion. */
gd_value gd_from(gd_type type, const void *raw);
/* Null if Godot has no such conversion. */
gd_value gd_convert(gd_type type, gd_value value);
/* A RefCounted goes with its last value. A node is the caller's, until it has a parent. */
gd_value gd_new(const char *class_name);
gd_value gd_singleton(const char *name);

/* Reading them. A value of another type is converted as GDScript would, or else reads as zero. */
gd_type gd_type_of(gd_value value);
bool gd_to_bool(gd_value value); /* false for what is null, freed, zero or empty */
int64_t gd_to_int(gd_value value);
double gd_to_float(gd_value value);
void gd_to_vector(gd_value value, double xyz[3]);
GDExtensionObjectPtr gd_to_object(gd_value value); /* NULL unless it is an object that lives */
/* Writes any value as UTF-8, cut to fit, and returns `room`. */
char *gd_to_text(gd_value value, char *room, size_t size);
#define GD_TEXT(value) gd_to_text((value), (char[1024]){0}, 1024)
/* The items of a PackedByteArray or a PackedVector3Array, or NULL if it is empty. */
const void *gd_packed_items(gd_value packed, size_t *count);
/* Into the type's own layout. Whatever that holds of Godot's is then the caller's to destroy. */
void gd_to(gd_type type, gd_value value, void *raw);
void gd_destroy(gd_type type, void *raw);

bool gd_equal(gd_value a, gd_value b);
bool gd_is_text(gd_value value); /* a String or a StringName */
bool gd_is_a(gd_value value, const char *class_name);
gd_value gd_type_name(gd_value value);

/* The items of arrays and dictionaries, and the properties of objects. A missing one is null. */
gd_value gd_get(gd_value from, gd_value key);
void gd_set(gd_value in, const char *key, gd_value value);

/* Walks an array's items or a dictionary's keys:
 *     for (gd_walk walk = {.over = array}; gd_next(&walk);) { use(walk.item); } */
typedef struct gd_walk {
    gd_value over, item, place;
    bool begun;
} gd_walk;
bool gd_next(gd_walk *walk);

/* Calls a method by its name, which unlike its hash is the same in every release of Godot:
 *     gd_call(node, "add_child", child) */
#define gd_call(on, ...) GD_WITH_LIST(gd_call_with, on, __VA_ARGS__, GD_NULL)
gd_value gd_call_with(gd_value on, const char *method, const gd_value *arguments, size_t count);

/* Emits a signal as the scope closes, when our state is whole and a handler may do anything:
 *     gd_emit(object, "joined") */
#define gd_emit(object, ...) GD_WITH_LIST(gd_emit_with, object, __VA_ARGS__, GD_NULL)
void gd_emit_with(GDExtensionObjectPtr object, const char *signal, const gd_value *arguments,
                  size_t count);

#define GD_MAX_ARGUMENTS 8
#define GD_WITH_LIST(function, on, name, ...)                                                      \
    function((on), (name), (const gd_value[]){__VA_ARGS__},                                        \
             sizeof((const gd_value[]){__VA_ARGS__}) / sizeof(gd_value) - 1)

/* Holds a value in `slot`, which starts zeroed, in place of the last. Keep GD_NULL to let go. */
void gd_keep(gd_value *slot, gd_value value);

/* To Godot's log, and the editor's debugger. */
void gd_error(const char *format, ...) SW_PRINTF(1, 2);
void gd_warning(const char *format, ...) SW_PRINTF(1, 2);

/* The rest is for class.c. */

typedef struct gd_emission {
    GDObjectInstanceID object;
    gd_value arguments[GD_MAX_ARGUMENTS]; /* the signal's name first */
    size_t count;
} gd_emission;

/* It lies on the stack, with room enough that a frame in which nothing happens allocates nothing.
 */
typedef struct gd_scope {
    struct gd_scope *outer;
    size_t count;
    gd_value first[128];
    SW_LIST_OF(gd_value) more;
    SW_LIST_OF(gd_emission) emissions;
} gd_scope;

void gd_scope_open(gd_scope *scope);
void gd_scope_close(gd_scope *scope);

/* A String or a StringName in its own layout, which lasts with the scope. */
typedef struct gd_raw_text {
    void *pointer;
} gd_raw_text;
#define GD_RAW_NAME(ascii) gd_borrow_text(gd_name(ascii), &(gd_raw_text){0})
#define GD_RAW_TEXT(utf8) gd_borrow_text(gd_text(utf8), &(gd_raw_text){0})
gd_raw_text *gd_borrow_text(gd_value text, gd_raw_text *room);

/* Gives a value that Godot has just made to the scope. */
gd_value gd_own(gd_value value);

#endif
