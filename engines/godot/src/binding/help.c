/* A class's tables as the XML of Godot's class reference. */
#include "binding/class.h"

/* The XML is gathered in a PackedStringArray. */
static void put(gd_value xml, gd_value text)
{
    gd_call(xml, "append", text);
}

static gd_value escaped(gd_value text)
{
    return gd_call(text, "xml_escape", gd_bool(true));
}

/* Ends an opening tag, and gives its text and its closing tag. */
static void put_help(gd_value xml, const char *help, const char *tag)
{
    put(xml, gd_text(">\n"));
    put(xml, escaped(gd_text(help ? help : "")));
    put(xml, gd_format("</%s>", tag));
}

static void put_type(gd_value xml, const gd_slot *slot)
{
    if (slot->type == GD_TYPE(NIL)) {
        put(xml, gd_format(" type=\"%s\"", slot->any ? "Variant" : "void"));
    } else if (!slot->of) {
        put(xml, gd_format(" type=\"%s\"", GD_TEXT(gd_type_name(gd_empty(slot->type)))));
    } else if (slot->type == GD_TYPE(INT)) {
        put(xml, gd_format(" type=\"int\" enum=\"%s\"", slot->of));
    } else {
        put(xml, gd_format(" type=\"%s%s\"", slot->of, slot->type == GD_TYPE(ARRAY) ? "[]" : ""));
    }
}

static void put_default(gd_value xml, const gd_slot *slot)
{
    const gd_value value = gd_slot_default(slot);
    const bool quoted = gd_is_text(value) || slot->type == GD_TYPE(NODE_PATH);
    const char *text = slot->any || slot->type == GD_TYPE(OBJECT) ? "null" : GD_TEXT(value);
    put(xml, gd_text(" default=\""));
    put(xml, escaped(quoted ? gd_format("\"%s\"", text) : gd_text(text)));
    put(xml, gd_text("\""));
}

static void put_arguments(gd_value xml, const gd_slot *arguments)
{
    GD_ROWS (gd_slot, slot, arguments) {
        put(xml, gd_format("<param index=\"%d\" name=\"%s\"", (int)(slot - arguments), slot->name));
        put_type(xml, slot);
        if (slot->optional) {
            put_default(xml, slot);
        }
        put(xml, gd_text("/>"));
    }
    put(xml, gd_text("<description"));
}

static void put_methods(gd_value xml, const gd_class *class)
{
    for (size_t i = 0; i < SW_COUNT(class->methods); i++) {
        GD_ROWS (gd_method, method, class->methods[i]) {
            put(xml, gd_format("<method name=\"%s\"><return", method->name));
            put_type(xml, &method->result);
            put(xml, gd_text("/>"));
            put_arguments(xml, method->arguments);
            put_help(xml, method->help, "description");
            put(xml, gd_text("</method>"));
        }
    }
}

static void put_properties(gd_value xml, const gd_class *class)
{
    char names[2][64];
    GD_PROPERTIES (property, class) {
        put(xml, gd_format("<member name=\"%s\" setter=\"%s\" getter=\"%s\"", property->slot.name,
                           gd_accessor_name(property, true, names[0]),
                           gd_accessor_name(property, false, names[1])));
        put_type(xml, &property->slot);
        if (!property->get) {
            put_default(xml, &property->slot);
        }
        put_help(xml, property->help, "member");
    }
}

void gd_class_document(const gd_class *class)
{
    const gd_value xml = gd_empty(GD_TYPE(PACKED_STRING_ARRAY));
    put(xml, gd_format("<class name=\"%s\" inherits=\"%s\"><brief_description", class->name,
                       class->parent));
    put_help(xml, class->brief, "brief_description");
    put(xml, gd_text("<description"));
    put_help(xml, class->help, "description");
    put(xml, gd_text("<methods>"));
    put_methods(xml, class);
    put(xml, gd_text("</methods><members>"));
    put_properties(xml, class);
    put(xml, gd_text("</members><signals>"));
    GD_ROWS (gd_signal, signal, class->signals) {
        put(xml, gd_format("<signal name=\"%s\">", signal->name));
        put_arguments(xml, signal->arguments);
        put_help(xml, signal->help, "description");
        put(xml, gd_text("</signal>"));
    }
    put(xml, gd_text("</signals><constants>"));
    GD_ROWS (gd_constant, constant, class->constants) {
        put(xml, gd_format("<constant name=\"%s\" value=\"%d\" enum=\"%s\"", constant->name,
                           (int)constant->value, constant->enumeration));
        put_help(xml, constant->help, "constant");
    }
    put(xml, gd_text("</constants></class>"));

    const gd_value bytes = gd_call(gd_call(gd_text(""), "join", xml), "to_utf8_buffer");
    gd_call(bytes, "append", gd_int(0));
    size_t size;
    gd.editor_help_load_xml_from_utf8_chars(gd_packed_items(bytes, &size));
}
