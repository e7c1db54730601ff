/* The files that a session's world names. Each mesh fills the box of its `size`. */
#include <limits.h>
#include <string.h>

#include "kernel/dmath.h"
#include "tests/sessions/session.h"

double session_hills(double seed, double roughness, double u, double v)
{
    const double broad = sw_sin_turns(1.3 * u + 0.37 * seed) * sw_cos_turns(1.1 * v + 0.61 * seed);
    const double fine = sw_sin_turns(7.3 * u + 2.9 * v) * sw_sin_turns(6.1 * v + 0.13 * seed);
    return sw_clamp(0.5 + 0.45 * broad + roughness * fine, 0.0, 1.0);
}

static void write_hills(FILE *file, const part_keys *keys, int side)
{
    const double seed = key_number(keys, "seed", 0), roughness = key_number(keys, "roughness", 0);
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            const double share =
                session_hills(seed, roughness, column / (side - 1.0), row / (side - 1.0));
            const uint16_t sample = (uint16_t)(65535.0 * share);
            fwrite(&sample, sizeof sample, 1, file);
        }
    }
}

static void write_vertex(FILE *file, sw_v3 size, sw_v3 share)
{
    fprintf(file, "v %.4f %.4f %.4f\n", size.x * share.x, size.y * share.y, size.z * share.z);
}

/* Joins rows of vertices, the first of which is number `first`. A closed row is a ring. */
static void write_strips(FILE *file, int first, int rows, int width, bool closed)
{
    for (int row = 0; row + 1 < rows; row++) {
        for (int i = 0; i + !closed < width; i++) {
            const int a = first + row * width + i, b = first + row * width + (i + 1) % width;
            fprintf(file, "f %d %d %d\nf %d %d %d\n", a, b, b + width, a, b + width, a + width);
        }
    }
}

/* A closed solid, from its sections along x. Each narrows towards the bow by `taper`. */
static void write_loft(FILE *file, sw_v3 size, const double (*section)[2], int corners,
                       int stations, double taper)
{
    for (int station = 0; station < stations; station++) {
        const double along = station / (stations - 1.0);
        const double beam = 1.0 - taper * along * along * along;
        for (int i = 0; i < corners; i++) {
            write_vertex(file, size, (sw_v3){along - 0.5, section[i][1], beam * section[i][0]});
        }
    }
    write_strips(file, 1, stations, corners, true);
    for (int end = 0; end < 2; end++) {
        fputc('f', file);
        for (int i = 0; i < corners; i++) {
            fprintf(file, " %d", end ? (stations - 1) * corners + 1 + i : corners - i);
        }
        fputc('\n', file);
    }
}

/* Surfaces with no thickness. */
static void write_sheet(FILE *file, sw_v3 size, int cells, bool stairs)
{
    const int rows = stairs ? 2 * cells + 1 : cells + 1;
    for (int row = 0; row < rows; row++) {
        for (int i = 0; i <= cells; i++) {
            const int step = stairs ? row / 2 : row, rise = (row + 1) / 2;
            const double x = (double)step / cells - 0.5, z = (double)i / cells - 0.5;
            const double y = stairs ? (double)rise / cells : 2.0 * (x * x + z * z);
            write_vertex(file, size, (sw_v3){x, y - 0.5, z});
        }
    }
    write_strips(file, 1, rows, cells + 1, false);
}

static sw_status write_form(FILE *file, const part_keys *keys, sw_error *error)
{
    static const double hull[][2] = {{-0.5, 0.5}, {-0.4, -0.2}, {0, -0.5}, {0.4, -0.2}, {0.5, 0.5}};
    static const double trough[][2] = {{-0.5, 0.5}, {-0.5, -0.5}, {0.5, -0.5},  {0.5, 0.5},
                                       {0.4, 0.5},  {0.4, -0.1},  {-0.4, -0.1}, {-0.4, 0.5}};
    const char *form = key_word(keys, "form");
    const sw_v3 size = key_vector(keys, "size", (sw_v3){1, 1, 1});
    const int cells = (int)sw_clamp(key_number(keys, "cells", 1), 1, 256);
    if (strcmp(form, "hills") == 0) {
        write_hills(file, keys, cells + 1);
    } else if (strcmp(form, "hull") == 0) {
        write_loft(file, size, hull, SW_COUNT(hull), cells + 1, 0.9);
    } else if (strcmp(form, "trough") == 0) {
        write_loft(file, size, trough, SW_COUNT(trough), cells + 1, 0.0);
    } else if (strcmp(form, "bowl") == 0 || strcmp(form, "stairs") == 0) {
        write_sheet(file, size, cells, form[0] == 's');
    } else {
        return sw_fail(error, SW_INVALID, "#file: no form is named \"%s\"", form);
    }
    return SW_OK;
}

static sw_status create(const char *folder, const char *name, FILE **file, sw_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    *file = fopen(path, "wb");
    return *file ? SW_OK : sw_fail(error, SW_INVALID, "cannot write %s", path);
}

static sw_status write_file(const char *text, const char *folder, sw_error *error)
{
    part_keys keys;
    FILE *file;
    SW_TRY(part_read(text, &keys, error));
    SW_TRY(create(folder, key_word(&keys, "name"), &file, error));
    const sw_status status = write_form(file, &keys, error);
    fclose(file);
    return status;
}

sw_status session_save(const session *all, const char *folder, sw_error *error)
{
    FILE *file;
    SW_TRY(create(folder, "world.yaml", &file, error));
    session_print(all, file);
    fclose(file);
    SW_TRY(create(folder, "rules.lua", &file, error));
    for (size_t i = 0; i < all->count; i++) {
        const char *line = part_after(all->parts[i], "#rules");
        if (line) {
            fprintf(file, "%s\n", line);
        }
    }
    fclose(file);
    for (size_t i = 0; i < all->count; i++) {
        const char *text = part_after(all->parts[i], "#file");
        SW_TRY(text ? write_file(text, folder, error) : SW_OK);
    }
    return SW_OK;
}
