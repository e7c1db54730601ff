#include "binding/value.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "kernel/assert.h"
#include "kernel/text.h"

/* Room for a String, an Array or a packed array in its own layout. */
typedef struct handle {
    void *words[2];
} handle;

gd_value gd_from(gd_type type, const void *raw)
{
    gd_value value;
    gd.get_variant_from_type_constructor(type)(&value, (void *)raw);
    return gd_own(value);
}

void gd_to(gd_type type, gd_value value, void *raw)
{
    gd.get_variant_to_type_constructor(type)(raw, &value);
}

void gd_destroy(gd_type type, void *raw)
{
    const GDExtensionPtrDestructor destructor = gd.variant_get_ptr_destructor(type);
    if (destructor) {
        destructor(raw);
    }
}

static gd_value move_from(gd_type type, handle *raw)
{
    const gd_value value = gd_from(type, raw);
    gd_destroy(type, raw);
    return value;
}

/* The copy shares its contents with `value`, which keeps them alive. */
static handle borrow(gd_value value)
{
    handle raw = {0};
    gd_to(gd_type_of(value), value, &raw);
    const handle copy = raw;
    gd_destroy(gd_type_of(value), &raw);
    return copy;
}

gd_raw_text *gd_borrow_text(gd_value text, gd_raw_text *room)
{
    room->pointer = borrow(text).words[0];
    return room;
}

gd_value gd_bool(bool truth)
{
    return gd_from(GD_TYPE(BOOL), &(GDExtensionBool){truth});
}

gd_value gd_int(int64_t number)
{
    return gd_from(GD_TYPE(INT), &number);
}

gd_value gd_float(double number)
{
    return gd_from(GD_TYPE(FLOAT), &number);
}

gd_value gd_text(const char *utf8)
{
    handle raw;
    gd.string_new_with_utf8_chars(&raw, utf8);
    return move_from(GD_TYPE(STRING), &raw);
}

/* Declares `text`, one line that is safe to log, from the arguments after `format`. */
#define FORMAT(text, format)                                                                       \
    char text[2048];                                                                               \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(text, sizeof(text), format, arguments);                                              \
    va_end(arguments);                                                                             \
    sw_text_mend(text)

gd_value gd_format(const char *format, ...)
{
    FORMAT(text, format);
    return gd_text(text);
}

void gd_error(const char *format, ...)
{
    FORMAT(text, format);
    gd.print_error(text, "Seaway", "addons/seaway", 0, false);
}

void gd_warning(const char *format, ...)
{
    FORMAT(text, format);
    gd.print_warning(text, "Seaway", "addons/seaway", 0, false);
}

gd_value gd_name(const char *ascii)
{
    handle raw;
    gd.string_name_new_with_latin1_chars(&raw, ascii, false);
    return move_from(GD_TYPE(STRING_NAME), &raw);
}

gd_value gd_vector(const double xyz[3])
{
    return gd_vectorf((float[3]){(float)xyz[0], (float)xyz[1], (float)xyz[2]});
}

gd_value gd_vectorf(const float xyz[3])
{
    return gd_from(GD_TYPE(VECTOR3), xyz);
}

gd_value gd_object(GDExtensionObjectPtr object)
{
    return object ? gd_from(GD_TYPE(OBJECT), &object) : GD_NULL;
}

static gd_value construct(gd_type type, const gd_value *from)
{
    gd_value value = GD_NULL;
    GDExtensionCallError outcome;
    gd.variant_construct(type, &value, (GDExtensionConstVariantPtr[]){from}, from != NULL,
                         &outcome);
    return gd_own(value);
}

gd_value gd_empty(gd_type type)
{
    return construct(type, NULL);
}

gd_value gd_convert(gd_type type, gd_value value)
{
    return gd_type_of(value) == type ? value : construct(type, &value);
}

gd_value gd_array_of(const char *class_name)
{
    const gd_value array = gd_empty(GD_TYPE(ARRAY));
    handle raw = borrow(array);
    gd.array_set_typed(&raw, GD_TYPE(OBJECT), GD_RAW_NAME(class_name), &GD_NULL);
    return array;
}

static void copy_items(gd_type type, handle *raw, const void *items, size_t count)
{
#define COPY(TYPE, name, size)                                                                     \
    case GD_TYPE(PACKED_##TYPE##_ARRAY):                                                           \
        memcpy(gd.packed_##name##_array_operator_index(raw, 0), items, count *(size));             \
        break
    switch (type) {
        COPY(BYTE, byte, 1);
        COPY(INT32, int32, 4);
        COPY(INT64, int64, 8);
        COPY(FLOAT32, float32, 4);
        COPY(FLOAT64, float64, 8);
        COPY(VECTOR2, vector2, 8);
        COPY(VECTOR3, vector3, 12);
        COPY(COLOR, color, 16);
    default:
        SW_ASSERT(false);
    }
}

gd_value gd_packed(gd_type type, const void *items, size_t count)
{
    const gd_value sized = gd_empty(type);
    if (count == 0 || gd_to_int(gd_call(sized, "resize", gd_int((int64_t)count))) != 0) {
        return sized;
    }
    handle raw;
    gd_to(type, sized, &raw);
    gd_call(sized, "clear"); /* or writing would copy the items first */
    copy_items(type, &raw, items, count);
    return move_from(type, &raw);
}

const void *gd_packed_items(gd_value packed, size_t *count)
{
    *count = (size_t)gd_to_int(gd_call(packed, "size"));
    if (*count == 0) {
        return NULL;
    }
    const handle raw = borrow(packed);
    return gd_type_of(packed) == GD_TYPE(PACKED_BYTE_ARRAY)
               ? (const void *)gd.packed_byte_array_operator_index_const(&raw, 0)
               : gd.packed_vector3_array_operator_index_const(&raw, 0);
}

gd_value gd_new(const char *class_name)
{
    return gd_object(gd.classdb_construct_object(GD_RAW_NAME(class_name)));
}

gd_value gd_singleton(const char *name)
{
    return gd_object(gd.global_get_singleton(GD_RAW_NAME(name)));
}

gd_type gd_type_of(gd_value value)
{
    return gd.variant_get_type(&value);
}

bool gd_to_bool(gd_value value)
{
    return gd.variant_booleanize(&value);
}

int64_t gd_to_int(gd_value value)
{
    int64_t number;
    gd_to(GD_TYPE(INT), value, &number);
    return number;
}

double gd_to_float(gd_value value)
{
    double number;
    gd_to(GD_TYPE(FLOAT), value, &number);
    return number;
}

void gd_to_vector(gd_value value, double xyz[3])
{
    float raw[3];
    gd_to(GD_TYPE(VECTOR3), value, raw);
    for (int i = 0; i < 3; i++) {
        xyz[i] = raw[i];
    }
}

GDExtensionObjectPtr gd_to_object(gd_value value)
{
    GDExtensionObjectPtr object = NULL;
    if (gd_type_of(value) == GD_TYPE(OBJECT) && gd_to_bool(value)) {
        gd_to(GD_TYPE(OBJECT), value, &object);
    }
    return object;
}

char *gd_to_text(gd_value value, char *room, size_t size)
{
    handle raw = {0};
    gd.variant_stringify(&value, &raw);
    const size_t length = (size_t)gd.string_to_utf8_chars(&raw, room, (GDExtensionInt)size - 1);
    room[length < size ? length : size - 1] = '\0';
    gd_destroy(GD_TYPE(STRING), &raw);
    return room;
}

bool gd_equal(gd_value a, gd_value b)
{
    return gd.variant_hash_compare(&a, &b);
}

bool gd_is_text(gd_value value)
{
    return gd_type_of(value) == GD_TYPE(STRING) || gd_type_of(value) == GD_TYPE(STRING_NAME);
}

bool gd_is_a(gd_value value, const char *class_name)
{
    return gd_to_object(value) && gd_to_bool(gd_call(value, "is_class", gd_text(class_name)));
}

gd_value gd_type_name(gd_value value)
{
    if (gd_to_object(value)) {
        return gd_call(value, "get_class");
    }
    handle raw;
    gd.variant_get_type_name(gd_type_of(value), &raw);
    return move_from(GD_TYPE(STRING), &raw);
}

gd_value gd_get(gd_value from, gd_value key)
{
    gd_value value;
    GDExtensionBool found;
    gd.variant_get(&from, &key, &value, &found);
    gd_own(value);
    return found ? value : GD_NULL;
}

void gd_set(gd_value in, const char *key, gd_value value)
{
    const gd_value text = gd_text(key);
    GDExtensionBool done;
    gd.variant_set(&in, &text, &value, &done);
}

bool gd_next(gd_walk *walk)
{
    /* Godot writes over the place, which for a dictionary is a key, so it gets a copy. */
    gd_value place;
    GDExtensionBool valid;
    bool more;
    if (walk->begun) {
        gd.variant_new_copy(&place, &walk->place);
        more = gd.variant_iter_next(&walk->over, &place, &valid);
    } else {
        more = gd.variant_iter_init(&walk->over, &place, &valid);
    }
    walk->begun = true;
    walk->place = gd_own(place);
    if (more && valid) {
        gd.variant_iter_get(&walk->over, &place, &walk->item, &valid);
        gd_own(walk->item);
    }
    return more && valid;
}

gd_value gd_call_with(gd_value on, const char *method, const gd_value *arguments, size_t count)
{
    SW_ASSERT(count <= GD_MAX_ARGUMENTS);
    if (gd_type_of(on) == GD_TYPE(OBJECT) && !gd_to_bool(on)) {
        return GD_NULL; /* a script has freed it */
    }
    GDExtensionConstVariantPtr pointers[GD_MAX_ARGUMENTS] = {0};
    for (size_t i = 0; i < count; i++) {
        pointers[i] = &arguments[i];
    }
    handle name;
    gd_value result;
    GDExtensionCallError outcome = {0};
    gd.string_name_new_with_latin1_chars(&name, method, false);
    gd.variant_call(&on, &name, pointers, (GDExtensionInt)count, &result, &outcome);
    gd_destroy(GD_TYPE(STRING_NAME), &name);
    if (outcome.error != GDEXTENSION_CALL_OK) {
        gd_error("Seaway: Godot refused a call of %s.%s", GD_TEXT(gd_type_name(on)), method);
    }
    return gd_own(result);
}
