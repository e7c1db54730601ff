/* Calling assimp on files in memory, and noticing what it passes over. */
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/encoding.h"
#include "import/mesh/reader/reader.h"

typedef struct import {
    const sw_scene_source *source;
    const char *missing;  /* of a file that assimp asked for */
    char last_error[512]; /* if that was the latest line of its log */
    char loss[512];       /* the first line that tells of lost geometry */
} import;

typedef struct open_file {
    struct aiFile calls;
    const sw_memory_file *file;
    size_t at;
} open_file;

sw_status sw_memory_file_decode(sw_memory_file *file, sw_error *error)
{
    char *text;
    SW_TRY(sw_text_decode(file->bytes, file->size, &text, &file->size, NULL, error));
    file->bytes = (const uint8_t *)text;
    return SW_OK;
}

static size_t read_items(struct aiFile *calls, char *to, size_t size, size_t count)
{
    open_file *self = (open_file *)calls;
    const size_t left = size > 0 ? (self->file->size - self->at) / size : 0;
    const size_t taken = count < left ? count : left;
    if (taken > 0) {
        memcpy(to, self->file->bytes + self->at, taken * size);
        self->at += taken * size;
    }
    return taken;
}

static size_t tell(struct aiFile *calls)
{
    return ((open_file *)calls)->at;
}

static size_t measure(struct aiFile *calls)
{
    return ((open_file *)calls)->file->size;
}

static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin)
{
    open_file *self = (open_file *)calls;
    const size_t from = origin == aiOrigin_SET   ? 0
                        : origin == aiOrigin_CUR ? self->at
                                                 : measure(calls);
    if (from + offset > measure(calls)) {
        return aiReturn_FAILURE;
    }
    self->at = from + offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_by_name(struct aiFileIO *files, const char *name, const char *mode)
{
    import *self = (import *)(void *)files->UserData;
    SW_LIST_EACH (const sw_memory_file, file, self->source->files) {
        if (strcmp(file->name, name) != 0 || mode[0] != 'r') {
            continue;
        }
        self->missing = self->missing ? self->missing : file->missing;
        open_file *opened = file->missing ? NULL : malloc(sizeof *opened);
        if (opened) {
            *opened = (open_file){{.ReadProc = read_items,
                                   .TellProc = tell,
                                   .FileSizeProc = measure,
                                   .SeekProc = seek},
                                  .file = file};
        }
        return (struct aiFile *)opened;
    }
    return NULL;
}

static void close_file(struct aiFileIO *files, struct aiFile *file)
{
    (void)files;
    free(file);
}

/* assimp drops a part that it cannot read, and says so only in its log. A boat would then float
 * without it. */
static void watch_log(const char *line, char *user)
{
    static const char *const losses[] = {
        "Some faces had out-of-range indices", "not compatible with the TRIANGLES mode",
        "Unable to find geometry for ID", "Unable to resolve reference to instanced node",
        "Unresolved reference format of node"};
    import *self = (import *)(void *)user;
    const char *text = strstr(line, ": ") ? strstr(line, ": ") + 2 : line; /* past the level */
    const char *loss = NULL;
    for (size_t i = 0; i < SW_COUNT(losses) && !loss; i++) {
        loss = strstr(text, losses[i]) ? text : NULL;
    }
    /* An FBX object that fails to parse is logged, and then so is the link to it. */
    if (strstr(text, "source object") && strstr(text, "Model link") && self->last_error[0]) {
        loss = self->last_error;
    }
    if (loss && !self->loss[0]) {
        snprintf(self->loss, sizeof self->loss, "%.*s", (int)strcspn(loss, "\n"), loss);
    }
    snprintf(self->last_error, sizeof self->last_error, "%s",
             strncmp(line, "Error", 5) == 0 ? text : "");
}

static struct aiPropertyStore *shape_only(void)
{
    static const char *const unwanted[] = {
        AI_CONFIG_IMPORT_FBX_READ_MATERIALS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES,
        AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS,
        AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS};
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    for (size_t i = 0; i < SW_COUNT(unwanted); i++) {
        aiSetImportPropertyInteger(properties, unwanted[i], 0);
    }
    /* Or a file with no meshes gets one that draws its nodes. */
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    return properties;
}

sw_status sw_scene_import(const sw_scene_source *source, const char *format,
                          const struct aiScene **scene, sw_error *error)
{
    static import self; /* the log outlives this call */
    self.source = source;
    struct aiFileIO files = {open_by_name, close_file, (char *)&self};
    aiAttachLogStream(&(struct aiLogStream){watch_log, (char *)&self});
    *scene = aiImportFileExWithProperties(source->files.at[0].name, 0, &files, shape_only());
    if (self.missing) {
        return sw_fail(error, SW_IO, "%s", self.missing);
    }
    const char *cause = *scene ? self.loss : aiGetErrorString();
    if (strstr(cause, "bad_alloc") || strstr(cause, "bad_array_new_length")) {
        return sw_fail(error, SW_LIMIT,
                       "reading it takes far more memory than a file of its size should, so it is "
                       "damaged or repeats its parts without end; export it again");
    }
    if (!*scene || cause[0]) {
        return sw_fail(error, SW_MALFORMED,
                       "the %s file is damaged, truncated or of a kind that assimp cannot read: %s",
                       format, cause);
    }
    return SW_OK;
}
