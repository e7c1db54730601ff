/* Who owns values, and when signals are emitted. */
#include <stdlib.h>
#include <string.h>

#include "binding/value.h"
#include "kernel/assert.h"

/* Godot may load a scene, and so set its properties, on any thread. */
static _Thread_local gd_scope *current;

void gd_scope_open(gd_scope *scope)
{
    scope->outer = current;
    scope->count = 0;
    memset(&scope->more, 0, sizeof scope->more);
    memset(&scope->emissions, 0, sizeof scope->emissions);
    current = scope;
}

void gd_scope_close(gd_scope *scope)
{
    SW_ASSERT(scope == current);
    SW_LIST_EACH (const gd_emission, emission, scope->emissions) {
        GDExtensionObjectPtr object = gd.object_get_instance_from_id(emission->object);
        if (object) {
            gd_call_with(gd_object(object), "emit_signal", emission->arguments, emission->count);
        }
    }
    current = scope->outer;
    SW_EACH (gd_value, value, scope->first, scope->count) {
        gd.variant_destroy(value);
    }
    SW_LIST_EACH (gd_value, value, scope->more) {
        gd.variant_destroy(value);
    }
    free(scope->more.at);
    free(scope->emissions.at);
}

/* If memory has run out, the value is leaked. */
gd_value gd_own(gd_value value)
{
    const gd_type type = gd_type_of(value);
    if (type <= GD_TYPE(FLOAT) || type == GD_TYPE(VECTOR3)) {
        return value;
    }
    if (current->count < SW_COUNT(current->first)) {
        current->first[current->count++] = value;
    } else {
        (void)SW_LIST_PUSH(current->more, value);
    }
    return value;
}

void gd_keep(gd_value *slot, gd_value value)
{
    gd_own(*slot); /* the caller may still hold a copy */
    gd.variant_new_copy(slot, &value);
}

void gd_emit_with(GDExtensionObjectPtr object, const char *signal, const gd_value *arguments,
                  size_t count)
{
    SW_ASSERT(count < GD_MAX_ARGUMENTS);
    if (!object) {
        return;
    }
    gd_emission emission = {gd.object_get_instance_id(object), {gd_name(signal)}, count + 1};
    memcpy(emission.arguments + 1, arguments, count * sizeof *arguments);
    if (!SW_LIST_PUSH(current->emissions, emission)) {
        gd_error("Seaway: out of memory, so the signal %s is lost", signal);
    }
}
