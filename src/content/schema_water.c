#include "content/schema_water.h"

#include <string.h>

#define WAVE_LENGTH .min = SW_MIN_WAVE_LENGTH, .max = SW_MAX_WAVE_LENGTH
#define ANGLE SW_WITHIN(1.0e6)
#define SEA_DEPTH .min = 0.01, .max = 1.0e5, SW_UNSTATED
#define PLACE SW_WITHIN(SW_MAX_DISTANCE)

/* The first stated key that is not in `allowed`, a list with a space either side of each. */
static const char *stray_key(const sw_schema *schema, uint64_t given, const char *allowed)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        const char *key = schema->fields[i].key;
        const char *found = strstr(allowed, key);
        while (found && (found[-1] != ' ' || found[strlen(key)] != ' ')) {
            found = strstr(found + 1, key);
        }
        if ((given >> i & 1) && !found) {
            return key;
        }
    }
    return NULL;
}

static const sw_field wave_fields[] = {
    {SW_MEMBER(sw_wave_def, length, F64), WAVE_LENGTH, .required = true},
    {SW_MEMBER(sw_wave_def, amplitude, F64), .max = SW_MAX_AMPLITUDE, .required = true},
    {SW_MEMBER(sw_wave_def, direction, F64), ANGLE},
    {SW_MEMBER(sw_wave_def, phase, F64), ANGLE},
    {SW_MEMBER(sw_wave_def, choppiness, F64), .max = SW_MAX_CHOPPINESS},
};
static const sw_schema wave_schema = {SW_SCHEMA(sw_wave_def, wave_fields)};

static const sw_field sea_fields[] = {
    {SW_MEMBER(sw_sea_def, name, NAME), .required = true},
    {SW_LIST(sw_sea_def, waves, wave_count, "waves", &wave_schema), .max = SW_MAX_WAVES},
    {SW_MEMBER(sw_sea_def, depth, F64), SEA_DEPTH},
};
const sw_schema sw_sea_schema = {SW_SCHEMA(sw_sea_def, sea_fields)};

static sw_status check_wave_source(void *value, uint64_t given, sw_error *error)
{
    (void)given;
    const sw_wave_source *source = value;
    if (isnan(source->wave.length) == isnan(source->period)) {
        return sw_fail(error, SW_INVALID, "a wave needs either a \"length\" or a \"period\"");
    }
    return SW_OK;
}

static const sw_field wave_source_fields[] = {
    {SW_FIELD(sw_wave_source, wave.length, "length", F64), WAVE_LENGTH, SW_UNSTATED},
    {SW_MEMBER(sw_wave_source, period, F64), .min = 0.1, .max = 200, SW_UNSTATED},
    {SW_FIELD(sw_wave_source, wave.amplitude, "amplitude", F64), .max = SW_MAX_AMPLITUDE,
     .required = true},
    {SW_FIELD(sw_wave_source, wave.direction, "direction", F64), ANGLE, SW_UNSTATED},
    {SW_FIELD(sw_wave_source, wave.phase, "phase", F64), ANGLE},
    {SW_FIELD(sw_wave_source, wave.choppiness, "choppiness", F64), .max = SW_MAX_CHOPPINESS,
     SW_UNSTATED},
};
static const sw_schema wave_source_schema = {SW_SCHEMA(sw_wave_source, wave_source_fields),
                                             .check = check_wave_source};

/* After the names of sw_spectrum come other spellings of its last. */
static const char *const spectra[] = {"",   "jonswap", "pierson-moskowitz", "pierson_moskowitz",
                                      "pm", NULL};

static sw_status check_sea_source(void *value, uint64_t given, sw_error *error)
{
    const sw_schema *schema = &sw_sea_source_schema;
    sw_sea_source *source = value;
    const char *form = "a sea of explicit waves";
    const char *allowed = " waves depth direction choppiness ";
    if (source->spectrum > SW_SPECTRUM_PIERSON_MOSKOWITZ) {
        source->spectrum = SW_SPECTRUM_PIERSON_MOSKOWITZ;
    }
    if (!isnan(source->beaufort)) {
        form = "a Beaufort sea";
        allowed = " beaufort spectrum period direction spread choppiness count seed depth gamma ";
    } else if (!sw_schema_given(schema, given, "waves")) {
        if (isnan(source->height)) {
            return sw_fail(error, SW_INVALID,
                           "a sea needs a spectrum's \"height\", a \"beaufort\" number or a list "
                           "of \"waves\"");
        }
        source->spectrum = source->spectrum ? source->spectrum : SW_SPECTRUM_JONSWAP;
        form = "a spectrum";
        allowed = " height spectrum period direction spread choppiness count seed depth gamma ";
    }
    const char *stray = stray_key(schema, given, allowed);
    if (stray) {
        return sw_fail(error, SW_INVALID, "%s: %s does not take this key", stray, form);
    }
    if (sw_schema_given(schema, given, "gamma") && source->spectrum != SW_SPECTRUM_JONSWAP) {
        return sw_fail(error, SW_INVALID, "gamma: only \"spectrum: jonswap\" takes this key");
    }
    return SW_OK;
}

static const sw_field sea_source_fields[] = {
    {SW_LIST(sw_sea_source, waves, wave_count, "waves", &wave_source_schema), .max = SW_MAX_WAVES},
    {SW_MEMBER(sw_sea_source, depth, F64), SEA_DEPTH},
    {SW_MEMBER(sw_sea_source, beaufort, F64), .max = 12, SW_UNSTATED},
    {SW_MEMBER(sw_sea_source, spectrum, ENUM), .choices = spectra},
    {SW_MEMBER(sw_sea_source, height, F64), .max = 50, SW_UNSTATED},
    {SW_MEMBER(sw_sea_source, period, F64), .min = 0.3, .max = 60, SW_UNSTATED},
    {SW_MEMBER(sw_sea_source, direction, F64), ANGLE},
    {SW_MEMBER(sw_sea_source, spread, F64), .max = 180, .fallback = {25}},
    {SW_MEMBER(sw_sea_source, choppiness, F64), .max = SW_MAX_CHOPPINESS, .fallback = {0.7}},
    {SW_MEMBER(sw_sea_source, gamma, F64), .min = 1, .max = 20, .fallback = {3.3}},
    {SW_MEMBER(sw_sea_source, count, U32), .min = 1, .max = SW_MAX_WAVES, .fallback = {32}},
    {SW_MEMBER(sw_sea_source, seed, U64), .max = 0x1p53, .fallback = {1}},
};
const sw_schema sw_sea_source_schema = {SW_SCHEMA(sw_sea_source, sea_source_fields),
                                        .check = check_sea_source};

static const sw_field corner_fields[] = {{SW_BARE(double[2], F64), PLACE}};
static const sw_schema corner_schema = {SW_SCHEMA(double[2], corner_fields)};

static const sw_field path_fields[] = {
    {SW_MEMBER(sw_path_point, at, F64), PLACE, .required = true},
    {SW_MEMBER(sw_path_point, width, F64), .min = 0.01, .max = 1.0e5, .required = true},
    {SW_MEMBER(sw_path_point, depth, F64), .min = 0.001, .max = 1.0e4, .fallback = {2}},
    {SW_MEMBER(sw_path_point, speed, F64), SW_WITHIN(100), .fallback = {1}},
};
static const sw_schema path_schema = {SW_SCHEMA(sw_path_point, path_fields)};

#define ANY_KIND " name kind priority "
#define WATER ANY_KIND "sea density fade "

static const struct {
    const char *allowed;
    const char *required[2];
} kinds[SW_BASIN_KIND_COUNT] = {
    [SW_BASIN_OCEAN] = {WATER "level bed current outline blend ", {NULL}},
    [SW_BASIN_LAKE] = {WATER "level bed current outline blend ", {"outline"}},
    [SW_BASIN_POOL] = {WATER "level bed current outline blend ", {"outline"}},
    [SW_BASIN_RIVER] = {WATER "path blend ", {"path"}},
    [SW_BASIN_CURRENT] = {ANY_KIND "water current outline path blend ", {NULL}},
    [SW_BASIN_ISLAND] = {ANY_KIND "water outline ", {"outline"}},
    [SW_BASIN_DRY] = {ANY_KIND "water min max ", {"min", "max"}},
};

static sw_status check_basin(void *value, uint64_t given, sw_error *error)
{
    const sw_basin_def *basin = value;
    const char *kind = sw_basin_kinds[basin->kind];
    const char *stray = stray_key(&sw_basin_schema, given, kinds[basin->kind].allowed);
    if (stray) {
        return sw_fail(error, SW_INVALID, "%s: \"kind: %s\" does not take this key", stray, kind);
    }
    for (size_t i = 0; i < SW_COUNT(kinds[0].required); i++) {
        const char *key = kinds[basin->kind].required[i];
        if (key && !sw_schema_given(&sw_basin_schema, given, key)) {
            return sw_fail(error, SW_INVALID, "\"kind: %s\" needs the key \"%s\"", kind, key);
        }
    }
    if (sw_schema_given(&sw_basin_schema, given, "outline") && basin->outline_count == 0) {
        return sw_fail(error, SW_INVALID, "outline: needs at least 3 points");
    }
    if (basin->kind == SW_BASIN_CURRENT &&
        sw_schema_given(&sw_basin_schema, given, "current") == (basin->path_count > 0)) {
        return sw_fail(error, SW_INVALID,
                       "a current needs either a \"path\" or a velocity, \"current: [x, z]\"");
    }
    return SW_OK;
}

static const sw_field basin_fields[] = {
    {SW_MEMBER(sw_basin_def, name, NAME), .required = true},
    {SW_MEMBER(sw_basin_def, kind, ENUM), .choices = sw_basin_kinds, .required = true},
    {SW_MEMBER(sw_basin_def, sea, NAME)},
    {SW_MEMBER(sw_basin_def, level, F64), PLACE},
    {SW_MEMBER(sw_basin_def, density, F64), .min = 1, .max = 1.0e5, .fallback = {1000}},
    {SW_LIST(sw_basin_def, outline, outline_count, "outline", &corner_schema),
     .max = SW_MAX_OUTLINE_POINTS},
    {SW_MEMBER(sw_basin_def, bed, F64), PLACE, SW_UNSTATED},
    {SW_LIST(sw_basin_def, path, path_count, "path", &path_schema), .max = SW_MAX_PATH_POINTS},
    {SW_MEMBER(sw_basin_def, priority, I32), SW_WITHIN(1.0e9)},
    {SW_MEMBER(sw_basin_def, blend, F64), .max = 1.0e5, SW_UNSTATED},
    {SW_MEMBER(sw_basin_def, fade, F64), .max = 1.0e4},
    {SW_MEMBER(sw_basin_def, current, F64), SW_WITHIN(100)},
    {SW_MEMBER(sw_basin_def, min, F64), PLACE},
    {SW_MEMBER(sw_basin_def, max, F64), PLACE},
    {SW_MEMBER(sw_basin_def, water, NAME)},
};
const sw_schema sw_basin_schema = {SW_SCHEMA(sw_basin_def, basin_fields), .check = check_basin};
