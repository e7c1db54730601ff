/* A class for Godot is a struct that starts with a gd_instance, and tables that describe it. The
 * same rows give the editor its help, which is in Godot's BBCode. Each table ends with an empty
 * row.
 */
#ifndef SW_GODOT_BINDING_CLASS_H
#define SW_GODOT_BINDING_CLASS_H

#include "binding/value.h"

typedef struct gd_class gd_class;

typedef struct gd_instance {
    const gd_class *class;
    /* NULL if a script has freed it during a call of ours. The struct lasts until that returns. */
    GDExtensionObjectPtr object;
    int calls; /* that have not returned */
} gd_instance;

/* An argument, a result or a property. */
typedef struct gd_slot {
    const char *name;
    gd_type type;
    /* The class of an object or of an array's items, or the "Class.Enum" of an int. */
    const char *of;
    bool any;      /* it is a Variant */
    bool optional; /* an argument that has a default */
    /* The default: a number or a bool; text; or else the type's empty value. */
    double number;
    const char *text;
} gd_slot;

/* The start of a slot: {GD_SLOT("radius", FLOAT), .optional = true}, or {GD_GIVES(INT)} */
#define GD_SLOT(called, kind) .name = (called), .type = GDEXTENSION_VARIANT_TYPE_##kind
#define GD_GIVES(kind) .type = GDEXTENSION_VARIANT_TYPE_##kind

typedef struct gd_method {
    const char *name;
    /* The arguments have their declared types, and defaults are filled in. */
    gd_value (*call)(void *self, const gd_value *arguments);
    gd_slot result;
    gd_slot arguments[GD_MAX_ARGUMENTS];
    const char *help;
} gd_method;

/* Godot's PropertyHint. */
enum {
    GD_HINT_RANGE = 1,
    GD_HINT_ENUM = 2,
    GD_HINT_DIR = 14,
    GD_HINT_RESOURCE_TYPE = 17,
    GD_HINT_PLACEHOLDER_TEXT = 20,
    GD_HINT_TYPE_STRING = 23,
    GD_HINT_NODE_PATH_VALID_TYPES = 26,
    GD_HINT_ARRAY_TYPE = 31,
    GD_HINT_PASSWORD = 36,
    GD_HINT_INPUT_NAME = 43 /* a Godot before 4.5 passes over it */
};

/* It gets the methods set_NAME and get_NAME, or is_NAME for a bool. */
typedef struct gd_property {
    gd_slot slot;
    /* Either it is a gd_value of the struct, which the inspector shows and a scene stores, */
    size_t offset;
    void (*changed)(void *self); /* optional */
    /* or it can only be read. */
    gd_value (*get)(void *self);
    const char *group; /* of the inspector, from this row on */
    uint32_t hint;
    const char *hint_text;
    const char *help;
} gd_property;

/* The start of a row: {GD_STORED(boat, speed, FLOAT), .slot.number = 5, .help = "..."}, or
 * {GD_READ(depth, FLOAT), .help = "..."} for one that get_depth gives. */
#define GD_STORED(owner, member, kind)                                                             \
    .slot.name = #member, .slot.type = GDEXTENSION_VARIANT_TYPE_##kind,                            \
    .offset = offsetof(owner, member)
#define GD_READ(called, kind)                                                                      \
    .slot.name = #called, .slot.type = GDEXTENSION_VARIANT_TYPE_##kind, .get = get_##called

/* Defines get_NAME, which gives an expression of `self`. */
#define GD_GETTER(owner, name, value)                                                              \
    static gd_value get_##name(void *instance)                                                     \
    {                                                                                              \
        const __typeof__(owner) *self = instance;                                                  \
        return value;                                                                              \
    }

typedef struct gd_signal {
    const char *name;
    gd_slot arguments[GD_MAX_ARGUMENTS];
    const char *help;
} gd_signal;

typedef struct gd_constant {
    const char *enumeration, *name;
    int64_t value;
    const char *help;
} gd_constant;

/* Godot's notifications. */
enum {
    GD_ENTER_TREE = 10,
    GD_EXIT_TREE = 11,
    GD_READY = 13,
    GD_PAUSED = 14,
    GD_INTERNAL_PROCESS = 25, /* each frame, whatever a script on the node does with _process */
    GD_DISABLED = 28
};

/* All but the first three are optional. */
struct gd_class {
    const char *name, *parent; /* the parent is one of Godot's own */
    size_t size;
    const char *brief, *help;
    const gd_method *methods[6]; /* tables, since a class may span files */
    const gd_property *properties;
    const gd_signal *signals;
    const gd_constant *constants;
    void (*create)(void *self);  /* the struct is zeroed, and its properties have their defaults */
    void (*destroy)(void *self); /* the object can no longer be called */
    void (*notify)(void *self, int32_t what);
    /* Appends a node's configuration warnings to a PackedStringArray. */
    void (*warn)(void *self, gd_value warnings);
};

/* False if memory ran out. */
bool gd_class_register(const gd_class *class);
void gd_class_unregister_all(void);

/* help.c: hands the class's reference to the editor. */
void gd_class_document(const gd_class *class);

/* The struct of an object of that class, or NULL for any other value. */
void *gd_instance_of(gd_value value, const gd_class *class);

/* The object of a struct; null for NULL. */
gd_value gd_self(const void *instance);

gd_value gd_slot_default(const gd_slot *slot);

/* The name of a property's setter or getter. */
const char *gd_accessor_name(const gd_property *property, bool setter, char room[64]);

bool gd_in_editor(void);

#define GD_ROWS(type, row, table)                                                                  \
    for (const __typeof__(type) *(row) = (table); (row) && (row)->name; (row)++)
#define GD_PROPERTIES(row, class)                                                                  \
    for (const gd_property *(row) = (class)->properties; (row) && (row)->slot.name; (row)++)

#endif
