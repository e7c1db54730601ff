#include <seaway/base.h>

const char *sw_version(void)
{
    return PACKAGE_VERSION;
}

uint32_t sw_simulation_revision(void)
{
    return 2;
}
