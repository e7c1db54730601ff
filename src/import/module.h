/* The importer as a private module, for a library that links no parser. */
#ifndef SW_IMPORT_MODULE_H
#define SW_IMPORT_MODULE_H

#include <seaway/world.h>

#include "import/checksum.h"

/* The module makes a world that the library then uses, so both must have the same build. */
#define SW_IMPORT_BUILD PACKAGE_VERSION "+" SW_SOURCE_CHECKSUM

typedef struct sw_importer {
    const char *build; /* first in every release */
    __typeof__(sw_world_load) *load;
    __typeof__(sw_world_parse) *parse;
} sw_importer;

/* All that the module exports. */
SW_API const sw_importer sw_import_module;

#endif
