#include "cli/rows.h"

#include <stdlib.h>
#include <string.h>

#include "content/file.h"

enum { MAX_FILE_BYTES = 1 << 30 };

sw_status cli_read_rows(sw_rows *rows, sw_row_kind kind, const char *path, sw_error *error)
{
    const bool piped = strcmp(path, "-") == 0;
    uint8_t *bytes;
    size_t size;
    SW_TRY(piped ? sw_stream_read(stdin, MAX_FILE_BYTES, &bytes, &size, error)
                 : sw_file_read(path, MAX_FILE_BYTES, &bytes, &size, error));
    sw_notes notes = {0};
    const sw_status status =
        sw_rows_parse(rows, kind, bytes, size, piped ? "stdin" : path, &notes, error);
    for (size_t i = 0; i < notes.warnings.count; i++) {
        fprintf(stderr, "warning: %s\n", notes.warnings.at[i]);
    }
    sw_notes_free(&notes);
    free(bytes);
    return status;
}
