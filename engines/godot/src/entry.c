/* What Godot calls to load the add-on. */
#include "nodes/body.h"

static const gd_class *const classes[] = {&sw_body_class, &sw_request_class, &sw_client_class,
                                          &sw_steering_class};

static void initialize(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    gd_scope scope;
    gd_scope_open(&scope);
    for (size_t i = 0; i < SW_COUNT(classes); i++) {
        if (level == GDEXTENSION_INITIALIZATION_SCENE && !gd_class_register(classes[i])) {
            gd_error("Seaway: out of memory, so %s is not whole", classes[i]->name);
        }
        if (level == GDEXTENSION_INITIALIZATION_EDITOR && gd.editor_help_load_xml_from_utf8_chars &&
            gd_in_editor()) {
            gd_class_document(classes[i]);
        }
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
