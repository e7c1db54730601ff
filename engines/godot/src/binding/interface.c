#include "binding/interface.h"

#include "binding/value.h"

gd_interface gd;

bool gd_interface_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library)
{
    const char *missing = NULL;
    gd.library = library;
#define FIND(name) (gd.name = (__typeof__(gd.name))(void (*)(void))find(#name))
#define NEED(name, type) missing = FIND(name) ? missing : #name;
    GD_FUNCTIONS(NEED)
    FIND(editor_help_load_xml_from_utf8_chars);
    if (missing && gd.print_error) {
        gd_error("Seaway needs Godot 4.3 or later, built with its deprecated functions; "
                 "this one lacks %s",
                 missing);
    }
    return !missing;
}
