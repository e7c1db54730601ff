/* SeawaySurvey, through which addon/draw/sea.gd reads a survey. */
#include <seaway/shader.h>
#include <stdlib.h>

#include "draw/classes.h"
#include "draw/noise.h"
#include "draw/survey.h"
#include "nodes/client.h"
#include "nodes/records.h"

#define NOISE_REPEAT 1024.0 /* metres, and seconds */
#define NO_SEA_LEVEL (-1.0e3)

typedef struct survey_object {
    gd_instance instance;
    sw_survey survey;
} survey_object;

static void destroy(void *self)
{
    sw_survey_free(&((survey_object *)self)->survey);
}

/* NULL unless it is a client that has a world. */
static sw_client *client_of(gd_value node)
{
    const sw_client_node *found = gd_instance_of(node, &sw_client_class);
    return found && sw_client_node_world(found) ? found->client : NULL;
}

static bool fitted(bool done)
{
    if (!done) {
        gd_error("SeawaySea: out of memory");
    }
    return done;
}

static gd_value find_client(void *self, const gd_value *arguments)
{
    (void)self;
    return gd_is_a(arguments[0], "Node") ? gd_self(sw_client_node_find(arguments[0], GD_NULL))
                                         : GD_NULL;
}

static gd_value look(void *self, const gd_value *arguments)
{
    sw_client *client = client_of(arguments[0]);
    double eye[3];
    gd_to_vector(arguments[1], eye);
    const double detail = gd_to_float(arguments[3]);
    sw_viewpoint view = {.eye = sw_v3_load(eye), .detail = fmin(fmax(detail, 1.5), 8.0)};
    if (!client || !sw_v3_within(view.eye, 1.0e8)) {
        return gd_bool(false);
    }
    int count = 0;
    for (gd_walk sides = {.over = arguments[2]}; count < SW_VIEW_PLANES && gd_next(&sides);) {
        float plane[4];
        gd_to(GD_TYPE(PLANE), sides.item, plane);
        view.outward[count] = sw_v3_loadf(plane);
        view.beyond[count] = plane[3] - sw_v3_dot(view.outward[count], view.eye);
        count++;
    }
    const sw_client_node *node = gd_instance_of(arguments[0], &sw_client_class);
    view.eye = sw_v3_add(view.eye, node->shift);
    const sw_time time = sw_replica_render_time(sw_client_replica(client));
    return gd_bool(fitted(sw_survey_look(&((survey_object *)self)->survey, client, time, &view)));
}

static gd_value sample(void *self, const gd_value *arguments)
{
    sw_survey *survey = &((survey_object *)self)->survey;
    const sw_client *client = client_of(arguments[0]);
    const gd_value pictures = gd_empty(GD_TYPE(DICTIONARY));
    if (client && fitted(sw_survey_sample(survey, client, gd_to_bool(arguments[1])))) {
        SW_EACH (const sw_painted, each, survey->tiles.painted, survey->tiles.painted_count) {
            const gd_value slot = gd_int(each->slot);
            const gd_value bytes =
                gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), each->picture, sizeof *each->picture);
            gd_call(pictures, "get_or_add", slot, bytes);
        }
    }
    return pictures;
}

static gd_value describe_batch(const sw_survey *survey, const sw_water *water,
                               const sw_batch *batch)
{
    const gd_value record = gd_empty(GD_TYPE(DICTIONARY));
    gd_set(record, "water", gd_int(batch->water));
    gd_set(record, "first", gd_int(batch->first));
    gd_set(record, "count", gd_int(batch->count));
    if (batch->water != SW_GROUND) {
        sw_shader_uniforms uniforms = {0};
        const double origin[2] = {survey->origin.x, survey->origin.z};
        const char *name = sw_water_name(water, batch->water);
        sw_shader_fill(water, survey->time, batch->water, origin, &uniforms);
        gd_set(record, "words",
               gd_packed(GD_TYPE(PACKED_INT32_ARRAY), uniforms.words, 4 * SW_SHADER_WORDS));
        gd_set(record, "name", gd_text(name ? name : ""));
        gd_set(record, "wave_bound", gd_float(sw_survey_wave_bound(survey, water, batch->water)));
    }
    return record;
}

static void describe_foam(sw_survey *survey, gd_value frame)
{
    const size_t size = sw_survey_draw_foam(survey) ? sizeof survey->foam.map : 0;
    const double area[3] = {survey->foam.middle[0] - survey->origin.x,
                            survey->foam.middle[1] - survey->origin.z, SW_FOAM_REACH};
    gd_set(frame, "foam", gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), survey->foam.map, size));
    gd_set(frame, "foam_area", gd_vector(area));
}

static gd_value lay_out(void *self, const gd_value *arguments)
{
    sw_survey *survey = &((survey_object *)self)->survey;
    const sw_client *client = client_of(arguments[0]);
    const gd_value frame = gd_empty(GD_TYPE(DICTIONARY)), batches = gd_empty(GD_TYPE(ARRAY));
    if (!client || !fitted(sw_survey_lay_out(survey, client, gd_to_bool(arguments[1]),
                                             gd_to_bool(arguments[2])))) {
        return frame;
    }
    const sw_layout *layout = &survey->layout;
    SW_LIST_EACH (const sw_batch, batch, layout->batches) {
        gd_call(batches, "append",
                describe_batch(survey, sw_world_water(sw_client_world(client)), batch));
    }
    const sw_conditions *now = &survey->conditions;
    const float shift[2] = {(float)fmod(survey->origin.x, NOISE_REPEAT),
                            (float)fmod(survey->origin.z, NOISE_REPEAT)};
    gd_set(frame, "batches", batches);
    gd_set(frame, "texels",
           gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), layout->texels.at,
                     layout->texels.count * sizeof(sw_texel)));
    gd_set(frame, "origin",
           sw_origin_to_godot(gd_instance_of(arguments[0], &sw_client_class),
                              (double[3]){survey->origin.x, 0.0, survey->origin.z}));
    gd_set(frame, "noise_shift", gd_from(GD_TYPE(VECTOR2), shift));
    gd_set(frame, "seconds", gd_float(fmod(survey->seconds, NOISE_REPEAT)));
    gd_set(frame, "coarsest", gd_float(3.0 / (survey->view.detail * SW_PATCH_CELLS)));
    gd_set(frame, "floor", gd_float(now->floor));
    gd_set(frame, "sea_level", gd_float(isnan(now->sea_level) ? NO_SEA_LEVEL : now->sea_level));
    gd_set(frame, "wind", gd_vectorf(now->wind));
    gd_set(frame, "wave_bound", gd_float(now->wave_bound));
    gd_set(frame, "submerged", gd_bool(now->submerged));
    gd_set(frame, "loading", gd_bool(survey->loading));
    describe_foam(survey, frame);
    return frame;
}

static gd_value add_foam(void *self, const gd_value *arguments)
{
    sw_survey *survey = &((survey_object *)self)->survey;
    double at[3];
    gd_to_vector(arguments[0], at);
    sw_foam_add(&survey->foam,
                (sw_foam_mark){at[0], at[2], survey->seconds, (float)gd_to_float(arguments[1]),
                               (float)gd_to_float(arguments[2])});
    return GD_NULL;
}

static gd_value paint_noise(void *self, const gd_value *arguments)
{
    (void)self;
    (void)arguments;
    const size_t size = (size_t)4 * SW_NOISE_SIDE * SW_NOISE_SIDE;
    void *texels = malloc(size);
    if (fitted(texels)) {
        sw_noise_paint(texels);
    }
    const gd_value bytes = gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), texels, texels ? size : 0);
    free(texels);
    return bytes;
}

#define CLIENT GD_SLOT("client", OBJECT), .of = "SeawayClient"

static const gd_method methods[] = {
    {"find_client",
     find_client,
     {GD_GIVES(OBJECT), .of = "SeawayClient"},
     {{GD_SLOT("node", OBJECT), .of = "Node"}},
     "The nearest client above a node, or else the tree's first."},
    {"look",
     look,
     {GD_GIVES(BOOL)},
     {{CLIENT}, {GD_SLOT("eye", VECTOR3)}, {GD_SLOT("sides", ARRAY)}, {GD_SLOT("detail", FLOAT)}},
     "Begins a frame. False if there is nothing to draw."},
    {"sample",
     sample,
     {GD_GIVES(DICTIONARY)},
     {{CLIENT}, {GD_SLOT("hurried", BOOL)}},
     "The pictures of the tile that is most needed, by their slots. It is empty if none is."},
    {"lay_out",
     lay_out,
     {GD_GIVES(DICTIONARY)},
     {{CLIENT}, {GD_SLOT("water", BOOL)}, {GD_SLOT("ground", BOOL)}},
     "Ends a frame, and gives what its shaders need."},
    {"add_foam", add_foam,
     .arguments = {{GD_SLOT("at", VECTOR3)}, {GD_SLOT("radius", FLOAT)}, {GD_SLOT("speed", FLOAT)}},
     "See [method SeawaySea.add_foam]."},
    {"paint_noise",
     paint_noise,
     {GD_GIVES(PACKED_BYTE_ARRAY)},
     .help = "See [method SeawaySea.get_noise]."},
    {0}};

const gd_class sw_survey_class = {
    "SeawaySurvey",
    "RefCounted",
    sizeof(survey_object),
    .brief = "The inner part of a [SeawaySea].",
    .help = "It chooses and samples what one camera sees of the water and the ground. A game has "
            "no need of it, and it may change in any release.",
    .methods = {methods},
    .destroy = destroy};
