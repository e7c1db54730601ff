#include "content/file.h"

#include <errno.h>
#include <stdlib.h>
#include <windows.h>

/* fopen would read the path in the machine's own code page. */
FILE *sw_file_open(const char *path)
{
    const int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    wchar_t *wide = length > 0 ? calloc((size_t)length, sizeof *wide) : NULL;
    if (!wide) {
        errno = length > 0 ? ENOMEM : EILSEQ;
        return NULL;
    }
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
    FILE *file = _wfopen(wide, L"rbN");
    const int cause = errno;
    free(wide);
    errno = cause;
    return file;
}
