#include "tests/support/ferry.h"

#include <stdio.h>
#include <stdlib.h>

#include "kernel/vec.h"

static void write_box(FILE *file, sw_v3 min, sw_v3 max)
{
    for (int i = 0; i < 8; i++) {
        fprintf(file, "v %g %g %g\n", (i & 1 ? max : min).x, (i & 2 ? max : min).y,
                (i & 4 ? max : min).z);
    }
    fputs("f -8 -4 -2 -6\nf -7 -5 -1 -3\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -6 -5 -7\n"
          "f -4 -3 -1 -2\n",
          file);
}

const char *write_ferry(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file) {
        abort();
    }
    write_box(file, (sw_v3){-20, -2, -5}, (sw_v3){20, -1, 5});
    write_box(file, (sw_v3){-20, -1, -5}, (sw_v3){20, 3, -4.8});
    write_box(file, (sw_v3){-20, -1, 4.8}, (sw_v3){-7, 3, 5});
    write_box(file, (sw_v3){-7, -1, 4.8}, (sw_v3){-5, 2, 5});
    write_box(file, (sw_v3){-5, -1, 4.8}, (sw_v3){20, 3, 5});
    write_box(file, (sw_v3){-20, -1, -4.8}, (sw_v3){-19.8, 3, 4.8});
    write_box(file, (sw_v3){19.8, -1, -4.8}, (sw_v3){20, 3, 4.8});
    for (int x = -20; x < 20; x += 2) {
        for (int z = -5; z < 5; z += 2) {
            if (z != -1 || x < -4 || x >= 2) {
                write_box(file, (sw_v3){x, 1.9, z}, (sw_v3){x + 2, 2, z + 2});
            }
        }
    }
    for (int step = 0; step < 14; step++) {
        write_box(file, (sw_v3){-4 + 0.3 * step, -1, -1},
                  (sw_v3){-3.7 + 0.3 * step, 1.8 - 0.2 * step, 1});
    }
    if (fclose(file) != 0) {
        abort();
    }
    return path;
}
