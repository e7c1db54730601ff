#include "binding/class.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Godot's PropertyUsageFlags. */
enum { USAGE_DEFAULT = 6, USAGE_ENUM = 1 << 16, USAGE_ANY = 1 << 17 };

/* A method as Godot knows it: a row of `methods`, or one of a property's two. */
typedef struct bound_method {
    gd_method method;
    const gd_property *property;
    size_t count, required; /* of its arguments */
} bound_method;

static SW_LIST_OF(bound_method *) bound_methods;
static SW_LIST_OF(const gd_class *) classes;

static gd_value *stored(gd_instance *self, const gd_property *property)
{
    return (gd_value *)(void *)((char *)self + property->offset);
}

gd_value gd_slot_default(const gd_slot *slot)
{
    const bool numeric = slot->type >= GD_TYPE(BOOL) && slot->type <= GD_TYPE(FLOAT);
    return numeric      ? gd_convert(slot->type, gd_float(slot->number))
           : slot->text ? gd_convert(slot->type, gd_text(slot->text))
                        : gd_empty(slot->type);
}

bool gd_in_editor(void)
{
    return gd_to_bool(gd_call(gd_singleton("Engine"), "is_editor_hint"));
}

gd_value gd_self(const void *instance)
{
    return instance ? gd_object(((const gd_instance *)instance)->object) : GD_NULL;
}

void *gd_instance_of(gd_value value, const gd_class *class)
{
    GDExtensionObjectPtr object = gd_to_object(value);
    gd_instance *self = object ? gd.object_get_instance_binding(object, gd.library, NULL) : NULL;
    return self && self->class == class ? self : NULL;
}

/* An instance's life. */

static void enter(gd_instance *self, gd_scope *scope)
{
    self->calls++;
    gd_scope_open(scope);
}

static void destroy(gd_instance *self)
{
    gd_scope scope;
    gd_scope_open(&scope);
    if (self->class->destroy) {
        self->class->destroy(self);
    }
    GD_PROPERTIES (property, self->class) {
        if (!property->get) {
            gd_keep(stored(self, property), GD_NULL);
        }
    }
    gd_scope_close(&scope);
    free(self);
}

static void leave(gd_instance *self, gd_scope *scope)
{
    gd_scope_close(scope);
    if (--self->calls == 0 && !self->object) {
        destroy(self);
    }
}

static GDExtensionObjectPtr create_instance(void *user)
{
    static const GDExtensionInstanceBindingCallbacks no_callbacks;
    const gd_class *class = user;
    gd_instance *self = calloc(1, class->size);
    if (!self) {
        return NULL;
    }
    gd_scope scope;
    gd_scope_open(&scope);
    self->class = class;
    self->object = gd.classdb_construct_object(GD_RAW_NAME(class->parent));
    gd.object_set_instance(self->object, GD_RAW_NAME(class->name), self);
    gd.object_set_instance_binding(self->object, gd.library, self, &no_callbacks);
    GD_PROPERTIES (property, class) {
        if (!property->get) {
            gd_keep(stored(self, property), gd_slot_default(&property->slot));
        }
    }
    if (class->create) {
        class->create(self);
    }
    gd_scope_close(&scope);
    return self->object;
}

static void free_instance(void *user, GDExtensionClassInstancePtr instance)
{
    (void)user;
    gd_instance *self = instance;
    self->object = NULL;
    if (self->calls == 0) {
        destroy(self);
    }
}

static void notify(GDExtensionClassInstancePtr instance, int32_t what, GDExtensionBool reversed)
{
    (void)reversed;
    gd_instance *self = instance;
    gd_scope scope;
    enter(self, &scope);
    self->class->notify(self, what);
    leave(self, &scope);
}

/* Calls. */

/* Writes over a result that Godot has made ready. */
static void put_result(const gd_slot *slot, gd_value value, void *raw)
{
    if (slot->any) {
        gd.variant_destroy(raw);
        gd.variant_new_copy(raw, &value);
    } else if (slot->type == GD_TYPE(OBJECT) && gd_is_a(value, "RefCounted")) {
        gd.ref_set_object(raw, gd_to_object(value));
    } else if (slot->type == GD_TYPE(OBJECT)) {
        *(GDExtensionObjectPtr *)raw = gd_to_object(value);
    } else if (slot->type != GD_TYPE(NIL)) {
        gd_destroy(slot->type, raw);
        gd_to(slot->type, value, raw);
    }
}

static gd_value invoke(const bound_method *bound, gd_instance *self, const gd_value *arguments)
{
    const gd_property *property = bound->property;
    if (!property) {
        return bound->method.call(self, arguments);
    }
    if (bound->count == 0) {
        return property->get ? property->get(self) : *stored(self, property);
    }
    const bool same = gd_equal(*stored(self, property), arguments[0]);
    gd_keep(stored(self, property), arguments[0]);
    if (property->changed && !same) {
        property->changed(self);
    }
    if (self->class->warn) {
        gd_call(gd_self(self), "update_configuration_warnings");
    }
    return GD_NULL;
}

static GDExtensionCallError take_arguments(const bound_method *bound,
                                           const GDExtensionConstVariantPtr *given, size_t count,
                                           gd_value *arguments)
{
    if (count > bound->count) {
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0,
                                      (int32_t)bound->count};
    }
    if (count < bound->required) {
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0,
                                      (int32_t)bound->required};
    }
    for (size_t i = 0; i < bound->count; i++) {
        const gd_slot *slot = &bound->method.arguments[i];
        arguments[i] = i < count ? *(const gd_value *)given[i] : gd_slot_default(slot);
        if (slot->any) {
            continue;
        }
        if (!gd.variant_can_convert_strict(gd_type_of(arguments[i]), slot->type)) {
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, (int32_t)i,
                                          (int32_t)slot->type};
        }
        arguments[i] = gd_convert(slot->type, arguments[i]);
    }
    return (GDExtensionCallError){GDEXTENSION_CALL_OK, 0, 0};
}

static void call_with_values(void *user, GDExtensionClassInstancePtr self,
                             const GDExtensionConstVariantPtr *given, GDExtensionInt count,
                             GDExtensionVariantPtr result, GDExtensionCallError *outcome)
{
    gd_value arguments[GD_MAX_ARGUMENTS] = {0};
    gd_scope scope;
    enter(self, &scope);
    *outcome = take_arguments(user, given, (size_t)count, arguments);
    if (outcome->error == GDEXTENSION_CALL_OK) {
        put_result(&(gd_slot){.any = true}, invoke(user, self, arguments), result);
    }
    leave(self, &scope);
}

/* For typed GDScript and other languages, which have checked the arguments. */
static void call_with_pointers(void *user, GDExtensionClassInstancePtr self,
                               const GDExtensionConstTypePtr *given, GDExtensionTypePtr result)
{
    const bound_method *bound = user;
    gd_value arguments[GD_MAX_ARGUMENTS] = {0};
    gd_scope scope;
    enter(self, &scope);
    for (size_t i = 0; i < bound->count; i++) {
        const gd_slot *slot = &bound->method.arguments[i];
        if (given[i]) {
            arguments[i] = slot->any ? *(const gd_value *)given[i] : gd_from(slot->type, given[i]);
        }
    }
    const gd_value value = invoke(bound, self, arguments);
    if (result) {
        put_result(&bound->method.result, value, result);
    }
    leave(self, &scope);
}

static void get_warnings(GDExtensionClassInstancePtr instance, const GDExtensionConstTypePtr *given,
                         GDExtensionTypePtr result)
{
    (void)given;
    gd_instance *self = instance;
    gd_scope scope;
    enter(self, &scope);
    const gd_value warnings = gd_empty(GD_TYPE(PACKED_STRING_ARRAY));
    self->class->warn(self, warnings);
    put_result(&(gd_slot){.type = GD_TYPE(PACKED_STRING_ARRAY)}, warnings, result);
    leave(self, &scope);
}

static GDExtensionClassCallVirtual find_virtual(void *user, GDExtensionConstStringNamePtr name)
{
    const gd_class *class = user;
    gd_scope scope;
    gd_scope_open(&scope);
    const bool warns = class->warn && gd_equal(gd_from(GD_TYPE(STRING_NAME), name),
                                               gd_name("_get_configuration_warnings"));
    gd_scope_close(&scope);
    return warns ? get_warnings : NULL;
}

/* Registration. */

/* What an info points at. */
typedef gd_raw_text info_room[3];

static GDExtensionPropertyInfo describe(const gd_slot *slot, info_room room)
{
    const bool list = slot->type == GD_TYPE(ARRAY) && slot->of;
    const bool choice = slot->type == GD_TYPE(INT) && slot->of;
    return (GDExtensionPropertyInfo){
        .type = slot->type,
        .name = gd_borrow_text(gd_name(slot->name ? slot->name : ""), &room[0]),
        .class_name = gd_borrow_text(gd_name(slot->of && !list ? slot->of : ""), &room[1]),
        .hint = list ? GD_HINT_ARRAY_TYPE : 0,
        .hint_string = gd_borrow_text(gd_text(list ? slot->of : ""), &room[2]),
        .usage = USAGE_DEFAULT | (slot->any ? USAGE_ANY : 0) | (choice ? USAGE_ENUM : 0)};
}

static bool register_method(const gd_class *class, const gd_method *method,
                            const gd_property *property)
{
    bound_method *bound = calloc(1, sizeof *bound);
    if (!bound || !SW_LIST_PUSH(bound_methods, bound)) {
        free(bound);
        return false;
    }
    *bound = (bound_method){.method = *method, .property = property};
    bound->method.name = NULL; /* an accessor's does not last */

    info_room rooms[GD_MAX_ARGUMENTS + 1];
    GDExtensionPropertyInfo infos[GD_MAX_ARGUMENTS];
    GDExtensionClassMethodArgumentMetadata metadata[GD_MAX_ARGUMENTS] = {0};
    gd_value defaults[GD_MAX_ARGUMENTS];
    GDExtensionVariantPtr pointers[GD_MAX_ARGUMENTS];
    GD_ROWS (gd_slot, slot, method->arguments) {
        const size_t i = bound->count++;
        infos[i] = describe(slot, rooms[i]);
        defaults[i] = gd_slot_default(slot);
        pointers[i] = &defaults[i];
        bound->required += !slot->optional;
    }
    GDExtensionPropertyInfo result = describe(&method->result, rooms[GD_MAX_ARGUMENTS]);
    const GDExtensionClassMethodInfo info = {
        .name = GD_RAW_NAME(method->name),
        .method_userdata = bound,
        .call_func = call_with_values,
        .ptrcall_func = call_with_pointers,
        .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
        .has_return_value = method->result.any || method->result.type != GD_TYPE(NIL),
        .return_value_info = &result,
        .argument_count = (uint32_t)bound->count,
        .arguments_info = infos,
        .arguments_metadata = metadata,
        .default_argument_count = (uint32_t)(bound->count - bound->required),
        .default_arguments = pointers + bound->required};
    gd.classdb_register_extension_class_method(gd.library, GD_RAW_NAME(class->name), &info);
    return true;
}

const char *gd_accessor_name(const gd_property *property, bool setter, char room[64])
{
    const char *verb = setter ? "set" : property->slot.type == GD_TYPE(BOOL) ? "is" : "get";
    snprintf(room, 64, "%s_%s", verb, property->slot.name);
    return setter && property->get ? "" : room;
}

static bool register_property(const gd_class *class, const gd_property *property)
{
    char names[2][64];
    const gd_method getter = {gd_accessor_name(property, false, names[0]),
                              .result = property->slot};
    const gd_method setter = {gd_accessor_name(property, true, names[1]),
                              .arguments = {property->slot}};
    if (!register_method(class, &getter, property) ||
        (!property->get && !register_method(class, &setter, property))) {
        return false;
    }
    if (property->group) {
        gd.classdb_register_extension_class_property_group(
            gd.library, GD_RAW_NAME(class->name), GD_RAW_TEXT(property->group), GD_RAW_TEXT(""));
    }
    info_room room;
    GDExtensionPropertyInfo info = describe(&property->slot, room);
    if (property->hint) {
        info.hint = property->hint;
        gd_borrow_text(gd_text(property->hint_text ? property->hint_text : ""), info.hint_string);
    }
    if (property->get) {
        info.usage &= ~(uint32_t)USAGE_DEFAULT;
    }
    gd.classdb_register_extension_class_property(gd.library, GD_RAW_NAME(class->name), &info,
                                                 GD_RAW_NAME(setter.name),
                                                 GD_RAW_NAME(getter.name));
    return true;
}

static void register_signal(const gd_class *class, const gd_signal *signal)
{
    info_room rooms[GD_MAX_ARGUMENTS];
    GDExtensionPropertyInfo infos[GD_MAX_ARGUMENTS] = {0};
    GDExtensionInt count = 0;
    GD_ROWS (gd_slot, slot, signal->arguments) {
        infos[count] = describe(slot, rooms[count]);
        count++;
    }
    gd.classdb_register_extension_class_signal(gd.library, GD_RAW_NAME(class->name),
                                               GD_RAW_NAME(signal->name), infos, count);
}

bool gd_class_register(const gd_class *class)
{
    bool whole = SW_LIST_PUSH(classes, class);
    if (!whole) {
        return false;
    }
    const GDExtensionClassCreationInfo3 info = {.is_exposed = true,
                                                .notification_func = class->notify ? notify : NULL,
                                                .create_instance_func = create_instance,
                                                .free_instance_func = free_instance,
                                                .get_virtual_func = find_virtual,
                                                .class_userdata = (void *)class};
    gd.classdb_register_extension_class3(gd.library, GD_RAW_NAME(class->name),
                                         GD_RAW_NAME(class->parent), &info);
    GD_ROWS (gd_constant, constant, class->constants) {
        gd.classdb_register_extension_class_integer_constant(
            gd.library, GD_RAW_NAME(class->name), GD_RAW_NAME(constant->enumeration),
            GD_RAW_NAME(constant->name), constant->value, false);
    }
    for (size_t i = 0; i < SW_COUNT(class->methods); i++) {
        GD_ROWS (gd_method, method, class->methods[i]) {
            whole = whole && register_method(class, method, NULL);
        }
    }
    GD_PROPERTIES (property, class) {
        whole = whole && register_property(class, property);
    }
    GD_ROWS (gd_signal, signal, class->signals) {
        register_signal(class, signal);
    }
    return whole;
}

void gd_class_unregister_all(void)
{
    while (classes.count > 0) {
        gd.classdb_unregister_extension_class(gd.library,
                                              GD_RAW_NAME(classes.at[--classes.count]->name));
    }
    SW_LIST_EACH (bound_method *, bound, bound_methods) {
        free(*bound);
    }
    free(bound_methods.at);
    free(classes.at);
    memset(&bound_methods, 0, sizeof bound_methods);
    memset(&classes, 0, sizeof classes);
}
