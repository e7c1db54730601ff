/* glibc has fstat only since 2.33. Before that, its header gave this. */
#include_next <sys/stat.h>

int __fxstat(int version, int file, struct stat *about);
__asm__(".symver __fxstat,__fxstat@GLIBC_2.2.5");
#define fstat(file, about) __fxstat(1, file, about)
