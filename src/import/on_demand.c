/* The client library's sw_world_load and sw_world_parse, which load the importer's module. */
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "import/module.h"
#include "kernel/error.h"

#define MODULE "seaway-import.so"

static char library_path[PATH_MAX];
static const char *library_folder = "";

/* Runs as the library loads, because a relative path to it lasts only until the next chdir. */
__attribute__((constructor)) static void find_library(void)
{
    Dl_info self;
    if (dladdr(library_path, &self) && realpath(self.dli_fname, library_path)) {
        library_folder = dirname(library_path);
    }
}

/* Threads share nothing here but the dynamic loader, which locks. A module that fits is never
 * unloaded, because its worlds may point to its constants. */
static sw_status open_importer(const sw_importer **importer, sw_error *error)
{
    char path[PATH_MAX + sizeof "/seaway/" MODULE];
    snprintf(path, sizeof path, "%s/" MODULE, library_folder);
    if (access(path, F_OK) != 0) {
        snprintf(path, sizeof path, "%s/seaway/" MODULE, library_folder);
    }
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!module) {
        return sw_fail(error, SW_IO,
                       "reading a world file needs " MODULE ", beside libseaway-client or in the "
                       "folder seaway there: %s",
                       dlerror());
    }
    *importer = dlsym(module, "sw_import_module");
    if (*importer && strcmp((*importer)->build, SW_IMPORT_BUILD) == 0) {
        return SW_OK;
    }
    sw_error_set(error, SW_VERSION,
                 "%s is of build %s, and libseaway-client of %s; install both from one build", path,
                 *importer ? (*importer)->build : "unknown", SW_IMPORT_BUILD);
    dlclose(module);
    return SW_VERSION;
}

sw_status sw_world_load(const char *path, sw_world **world, sw_error *error)
{
    const sw_importer *importer;
    *world = NULL;
    SW_TRY(open_importer(&importer, error));
    return importer->load(path, world, error);
}

sw_status sw_world_parse(const char *text, size_t size, const char *path, sw_world **world,
                         sw_error *error)
{
    const sw_importer *importer;
    *world = NULL;
    SW_TRY(open_importer(&importer, error));
    return importer->parse(text, size, path, world, error);
}
