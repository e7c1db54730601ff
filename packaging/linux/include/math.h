/* Players' machines may have an older glibc than this one, so ask for versions that all have. */
#include_next <math.h>

__asm__(".symver exp,exp@GLIBC_2.2.5");
__asm__(".symver hypot,hypot@GLIBC_2.2.5");
