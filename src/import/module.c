#include "import/module.h"

const sw_importer sw_import_module = {SW_IMPORT_BUILD, sw_world_load, sw_world_parse};
