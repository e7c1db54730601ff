#include "content/file.h"

FILE *sw_file_open(const char *path)
{
    return fopen(path, "rbe");
}
