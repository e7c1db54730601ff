/* Files of points and rays. */
#include <stdlib.h>

#include "import/points/points.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sw_rows rows = {0};
    sw_notes notes = {0};
    sw_rows_parse(&rows, SW_ROWS_POINTS, data, size, "points", &notes, NULL);
    sw_rows_parse(&rows, SW_ROWS_RAYS, data, size, "rays", &notes, NULL);
    sw_notes_free(&notes);
    free(rows.at);
    return 0;
}
