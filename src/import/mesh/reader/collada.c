/* COLLADA is copied for assimp without what only colours or moves it. Besides refusing an image
 * with no file, assimp gives an instance the wrong faces where it binds other materials than the
 * one before, and cannot say where XML is broken. */
#include <expat.h>
#include <stdio.h>
#include <stdlib.h>

#include "import/mesh/reader/reader.h"
#include "import/scanner.h"
#include "kernel/bytes.h"

typedef struct copier {
    sw_scene_source *source;
    XML_Parser parser;
    const uint8_t *text;
    size_t done; /* bytes of it that are copied or dropped */
    sw_writer copy;
    unsigned depth, dropped_depth; /* the second is 0 outside a dropped element */
    bool in_asset, in_up_axis;     /* the whole file's */
    sw_writer up_axis;
    sw_status status;
    sw_error *error;
} copier;

static void refuse(copier *self, sw_status status, const char *cause)
{
    self->status =
        sw_fail(self->error, status, "line %lu: %s", XML_GetCurrentLineNumber(self->parser), cause);
    XML_StopParser(self->parser, XML_FALSE);
}

static size_t position(const copier *self)
{
    return (size_t)XML_GetCurrentByteIndex(self->parser);
}

static void copy_up_to(copier *self, size_t end)
{
    sw_write_bytes(&self->copy, self->text + self->done, end - self->done);
    self->done = end;
}

static const char *attribute(const char **attributes, const char *key)
{
    while (attributes[0] && strcmp(attributes[0], key) != 0) {
        attributes += 2;
    }
    return attributes[0] ? attributes[1] : NULL;
}

static bool is_dropped(const char *tag)
{
    static const char *const tags[] = {
        "asset",           "bind_material",      "extra",
        "instance_camera", "instance_light",     "library_images",
        "library_effects", "library_materials",  "library_cameras",
        "library_lights",  "library_animations", "library_animation_clips"};
    bool found = false;
    for (size_t i = 0; i < SW_COUNT(tags); i++) {
        found |= strcmp(tag, tags[i]) == 0;
    }
    return found;
}

/* assimp calls a node by its ID, so one that has none gets one. */
static void name_node(copier *self, const char **attributes)
{
    const char *id = attribute(attributes, "id"), *name = attribute(attributes, "name");
    char made[48];
    if (!id && name) {
        const size_t start = position(self);
        copy_up_to(self, start + strlen("<node"));
        sw_write_bytes(&self->copy, made, (size_t)sprintf(made, " id=\"#%zu\"", start));
        sprintf(made, "#%zu", start);
        id = made;
    }
    if (id) {
        json_object_set_new(self->source->names, id, json_string(name && name[0] ? name : id));
    }
}

static void read_unit(copier *self, const char *metres)
{
    sw_scanner text = sw_scanner_open((const uint8_t *)metres, strlen(metres));
    if (!sw_word_number(sw_scan_word(&text), &self->source->metres) || self->source->metres <= 0) {
        refuse(self, SW_MALFORMED, "the unit's `meter` must be a number above 0");
    }
    sw_scanner_close(&text);
}

static void read_up_axis(copier *self)
{
    sw_scanner text = sw_scanner_open(self->up_axis.bytes, self->up_axis.size);
    const sw_word axis = sw_scan_next_word(&text);
    if (sw_word_is(axis, "z_up")) {
        self->source->upright = (sw_affine){.axes = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};
    } else if (sw_word_is(axis, "x_up")) {
        self->source->upright = (sw_affine){.axes = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}};
    } else if (axis.size > 0 && !sw_word_is(axis, "y_up")) {
        refuse(self, SW_MALFORMED, "the up_axis must be X_UP, Y_UP or Z_UP");
    }
    sw_scanner_close(&text);
}

static void start_element(void *user, const char *tag, const char **attributes)
{
    copier *self = user;
    self->depth++;
    self->in_asset = self->depth == 2 ? strcmp(tag, "asset") == 0 : self->in_asset;
    self->in_up_axis = self->in_asset && strcmp(tag, "up_axis") == 0;
    if (self->in_asset && strcmp(tag, "unit") == 0 && attribute(attributes, "meter")) {
        read_unit(self, attribute(attributes, "meter"));
    }
    if (self->dropped_depth > 0) {
        return;
    }
    if (self->depth == 1 && strcmp(tag, "COLLADA") != 0) {
        refuse(self, SW_MALFORMED, "this is XML, but not COLLADA");
    } else if (strcmp(tag, "ph") == 0) {
        refuse(self, SW_INVALID, "polygons with holes are not read; export triangles");
    } else if (strcmp(tag, "node") == 0) {
        name_node(self, attributes);
    } else if (is_dropped(tag)) {
        copy_up_to(self, position(self));
        self->dropped_depth = self->depth;
    } else { /* assimp misreads a skin's counts after a blank */
        copy_up_to(self, position(self) + (size_t)XML_GetCurrentByteCount(self->parser));
        self->done += strspn((const char *)self->text + self->done, " \t\r\n");
    }
}

static void end_element(void *user, const char *tag)
{
    copier *self = user;
    (void)tag;
    if (self->in_up_axis && self->up_axis.size > 0) {
        read_up_axis(self);
    }
    self->in_up_axis = false;
    if (self->depth-- == self->dropped_depth) {
        self->done = position(self) + (size_t)XML_GetCurrentByteCount(self->parser);
        self->dropped_depth = 0;
    }
}

static void take_text(void *user, const char *text, int size)
{
    copier *self = user;
    if (self->in_up_axis) {
        sw_write_bytes(&self->up_axis, text, (size_t)size);
    }
}

static void refuse_doctype(void *user, const char *name, const char *system, const char *public,
                           int has_declarations)
{
    (void)name, (void)system, (void)public;
    if (has_declarations) {
        refuse(user, SW_INVALID, "a DOCTYPE that declares entities is not read");
    }
}

sw_status sw_collada_prepare(sw_scene_source *source, sw_error *error)
{
    sw_memory_file *file = source->files.at;
    SW_TRY(sw_memory_file_decode(file, error));
    const size_t blanks = strspn((const char *)file->bytes, " \t\r\n");
    const size_t size = file->size - blanks;
    copier self = {source, XML_ParserCreate("UTF-8"), file->bytes + blanks, .error = error};
    source->names = json_object();
    if (!self.parser || !source->names) {
        return sw_fail_memory(error);
    }
    XML_SetUserData(self.parser, &self);
    XML_SetElementHandler(self.parser, start_element, end_element);
    XML_SetCharacterDataHandler(self.parser, take_text);
    XML_SetStartDoctypeDeclHandler(self.parser, refuse_doctype);
    if (XML_Parse(self.parser, (const char *)self.text, (int)size, XML_TRUE) != XML_STATUS_OK) {
        SW_TRY(self.status);
        return sw_fail(error, SW_MALFORMED, "line %lu: the XML is damaged or truncated: %s",
                       XML_GetCurrentLineNumber(self.parser),
                       XML_ErrorString(XML_GetErrorCode(self.parser)));
    }
    XML_ParserFree(self.parser);
    copy_up_to(&self, size);
    free((void *)file->bytes);
    *file = (sw_memory_file){"mesh.dae", self.copy.bytes, self.copy.size, NULL};
    return self.copy.failed ? sw_fail_memory(error) : SW_OK;
}
