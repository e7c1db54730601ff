/* What Godot calls to load the add-on. */
#include "draw/classes.h"
#include "nodes/body.h"

static const gd_class *const classes[] = {&sw_body_class,     &sw_request_class, &sw_client_class,
                                          &sw_steering_class, &sw_sail_class,    &sw_survey_class};

/* An editor that has just found a new extension makes its help again, on a thread. If it quits
 * before that is done, as the first `godot --headless --import` does, it crashes (Godot's issue
 * 111048). With no window there is no help to read, so that editor is not told this once. */
static void spare_headless_editor(void)
{
    const gd_value manager = gd_singleton("GDExtensionManager");
    const gd_value signal = gd_name("extensions_reloaded");
    for (gd_walk connections = {.over = gd_call(manager, "get_signal_connection_list", signal)};
         gd_next(&connections);) {
        const gd_value callable = gd_get(connections.item, gd_text("callable"));
        if (gd_is_a(gd_call(callable, "get_object"), "EditorNode") &&
            gd_equal(gd_call(gd_singleton("DisplayServer"), "get_name"), gd_text("headless"))) {
            gd_call(manager, "disconnect", signal, callable);
            gd_call(manager, "call_deferred", gd_name("connect"), signal, callable);
        }
    }
}

static void initialize(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    gd_scope scope;
    gd_scope_open(&scope);
    const bool editor = level == GDEXTENSION_INITIALIZATION_EDITOR && gd_in_editor();
    for (size_t i = 0; i < SW_COUNT(classes); i++) {
        if (level == GDEXTENSION_INITIALIZATION_SCENE && !gd_class_register(classes[i])) {
            gd_error("Seaway: out of memory, so %s is not whole", classes[i]->name);
        }
        if (editor && gd.editor_help_load_xml_from_utf8_chars) {
            gd_class_document(classes[i]);
        }
    }
    if (editor) {
        spare_headless_editor();
    }
    gd_scope_close(&scope);
}

static void deinitialize(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        gd_scope scope;
        gd_scope_open(&scope);
        gd_class_unregister_all();
        gd_scope_close(&scope);
    }
}

SW_API GDExtensionBool seaway_godot_init(GDExtensionInterfaceGetProcAddress find,
                                         GDExtensionClassLibraryPtr library,
                                         GDExtensionInitialization *initialization);

GDExtensionBool seaway_godot_init(GDExtensionInterfaceGetProcAddress find,
                                  GDExtensionClassLibraryPtr library,
                                  GDExtensionInitialization *initialization)
{
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL,
                                                  initialize, deinitialize};
    return gd_interface_load(find, library);
}
