/* The files that --points and --rays name. */
#ifndef SW_CLI_ROWS_H
#define SW_CLI_ROWS_H

#include "import/points/points.h"

/* Appends the rows of a file, or of standard input for "-", and prints its warnings. */
sw_status cli_read_rows(sw_rows *rows, sw_row_kind kind, const char *path, sw_error *error);

#endif
