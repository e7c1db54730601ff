/* The files that --points and --rays name. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "content/file.h"
#include "import/points/points.h"

enum { MAX_FILE_BYTES = 1 << 30 };

void cli_parse_rows(struct argp_state *state, const char *flag, const char *path, void *rows)
{
    (void)state;
    const sw_row_kind kind = strcmp(flag, "--rays") == 0 ? SW_ROWS_RAYS : SW_ROWS_POINTS;
    sw_error error;
    const bool piped = strcmp(path, "-") == 0;
    uint8_t *bytes;
    size_t size;
    cli_exit_on_failure(piped ? sw_stream_read(stdin, MAX_FILE_BYTES, &bytes, &size, &error)
                              : sw_file_read(path, MAX_FILE_BYTES, &bytes, &size, &error),
                        &error);
    sw_notes notes = {0};
    const sw_status status =
        sw_rows_parse(rows, kind, bytes, size, piped ? "stdin" : path, &notes, &error);
    for (size_t i = 0; i < notes.warnings.count; i++) {
        fprintf(stderr, "warning: %s\n", notes.warnings.at[i]);
    }
    sw_notes_free(&notes);
    free(bytes);
    cli_exit_on_failure(status, &error);
}
