#include <inttypes.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "content/items.h"
#include "content/script.h"
#include "content/terrain.h"
#include "kernel/geometry/collision_mesh.h"
#include "kernel/water/define.h"
#include "sim/access.h"

typedef struct request {
    const char *world, *script;
    bool json;
} request;

enum { MOST_LISTED = 24 };

static void describe_sea(const sw_sea_def *sea)
{
    double variance = 0.0;
    for (uint32_t i = 0; i < sea->wave_count; i++) {
        variance += sea->waves[i].amplitude * sea->waves[i].amplitude / 2.0;
    }
    printf("%u wave%s, significant height %.2f m", sea->wave_count, sea->wave_count == 1 ? "" : "s",
           4.0 * sqrt(variance));
}

static void describe_model(const sw_model *model)
{
    static const char *const floats_by[] = {[SW_FLOAT_NONE] = "nothing",
                                            [SW_FLOAT_HULL] = "its hull",
                                            [SW_FLOAT_PONTOONS] = "pontoons",
                                            [SW_FLOAT_COLUMN] = "a column"};
    printf("%.6g kg, %.4g m3, floats by %s", model->mass, model->def->geometry.volume,
           floats_by[model->float_mode]);
    const sw_v3 size = sw_model_size(model);
    printf(", measures %.4g x %.4g x %.4g m", size.x, size.y, size.z);
    const sw_geometry *geometry = &model->def->geometry;
    if (geometry->reduction.triangles > 0) {
        printf(", reduced from %u to %u triangles (displacement within %.2g%%, righting arm within "
               "%.2g m)",
               geometry->reduction.triangles, geometry->hull.triangle_count,
               geometry->reduction.volume_error * 100.0, geometry->reduction.arm_error);
    }
    if (model->mesh) {
        printf(", collides as %u triangle%s", model->mesh->triangle_count,
               model->mesh->triangle_count == 1 ? "" : "s");
    }
}

static void describe_terrain(const sw_terrain *terrain)
{
    uint16_t range[2];
    sw_terrain_sample_range(terrain, range);
    const double step = (terrain->max[1] - terrain->min[1]) / terrain->full_scale;
    printf("%u x %u samples over %g x %g m, from y = %.2f to %.2f", terrain->columns, terrain->rows,
           terrain->max[0] - terrain->min[0], terrain->max[2] - terrain->min[2],
           terrain->min[1] + range[0] * step, terrain->min[1] + range[1] * step);
}

static void describe(const sw_item *item)
{
    printf("  %-8s %016" PRIx64 "  %s%s", sw_item_kind_name(item->kind), item->id, item->name,
           item->name[0] ? ": " : "");
    if (item->kind == SW_ITEM_SEA) {
        describe_sea(item->value);
    } else if (item->kind == SW_ITEM_MODEL) {
        describe_model(item->value);
    } else if (item->kind == SW_ITEM_TERRAIN) {
        describe_terrain(item->value);
    } else {
        const sw_basin_def *basin = item->value;
        printf("%s%s%s", sw_basin_kinds[basin->kind], basin->sea[0] ? ", sea " : "", basin->sea);
    }
    putchar('\n');
}

static void print_table(const char *path, const sw_sim *sim)
{
    const sw_world *world = sw_sim_world(sim);
    size_t counts[SW_ITEM_KIND_END] = {0};
    printf("%s: a valid world at %u Hz\n", path, sw_world_tick_rate(world));
    for (size_t i = 0; i < sw_world_item_count(world); i++) {
        const sw_item *item = sw_world_item(world, i);
        const bool listed = item->kind != SW_ITEM_SETTINGS && item->kind != SW_ITEM_CHANGE;
        if (++counts[item->kind] <= MOST_LISTED && listed) {
            describe(item);
        } else if (counts[item->kind] == MOST_LISTED + 1 && listed) {
            printf("  %-8s ...\n", sw_item_kind_name(item->kind));
        }
    }
    if (sw_world_script(world)->text) {
        printf("  %-8s %s loads\n", "rules", sw_world_script(world)->path);
    }
    const sw_sim_stats placed = sw_sim_statistics(sim);
    printf("seas %zu, waters %zu, timeline entries %zu, models %zu, bodies %u, joints %u\n",
           counts[SW_ITEM_SEA], counts[SW_ITEM_WATER], counts[SW_ITEM_CHANGE],
           counts[SW_ITEM_MODEL], placed.bodies, placed.joints);
}

static void print_json(const sw_sim *sim, json_t *split_joints)
{
    const sw_world *world = sw_sim_world(sim);
    json_t *content = json_array();
    for (size_t i = 0; i < sw_world_item_count(world); i++) {
        const sw_item *item = sw_world_item(world, i);
        if (item->kind != SW_ITEM_CHANGE) {
            json_array_append_new(
                content, json_pack("{ss ss so}", "kind", sw_item_kind_name(item->kind), "name",
                                   item->name, "content", cli_json_hash(item->id)));
        }
    }
    json_t *warnings = json_array();
    for (size_t i = 0; sw_world_warning(world, i); i++) {
        json_array_append_new(warnings, json_string(sw_world_warning(world, i)));
    }
    const sw_sim_stats placed = sw_sim_statistics(sim);
    cli_print_json(
        json_pack("{si so so si si sO so}", "tick_rate", (int)sw_world_tick_rate(world),
                  "content_hash", cli_json_hash(sw_world_hash(world, sw_world_item_count(world))),
                  "items", content, "bodies", (int)placed.bodies, "joints", (int)placed.joints,
                  "split_joints", split_joints, "warnings", warnings));
}

/* Warns of each joint that crosses islands, and returns the pairs of names. */
static json_t *report_split_joints(const char *path, const sw_sim *sim)
{
    json_t *pairs = json_array();
    sw_joint joint;
    for (size_t cursor = 0; sw_sim_next_joint(sim, &cursor, &joint);) {
        sw_body ends[2];
        if (joint.crosses_islands && sw_sim_body(sim, joint.bodies[0], &ends[0], NULL) == SW_OK &&
            sw_sim_body(sim, joint.bodies[1], &ends[1], NULL) == SW_OK) {
            fprintf(
                stderr,
                "warning: %s: the joint between \"%s\" and \"%s\" crosses islands, so each side "
                "is solved against a ghost one tick behind; pin both to one region, or unpin one\n",
                path, ends[0].name, ends[1].name);
            json_array_append_new(pairs, json_pack("[ss]", ends[0].name, ends[1].name));
        }
    }
    return pairs;
}

int cli_check(int argc, char **argv)
{
    static const sw_option options[] = {
        {.argument = "WORLD", SW_OPTION_IN(request, world), .missing = "give a world file"},
        {"rules", "FILE", "Load this Lua script, in place of the world's",
         SW_OPTION_IN(request, script)},
        {"json", NULL, "Print one JSON object", SW_OPTION_IN(request, json)},
        {0}};
    static const sw_command_line line = {
        .options = options,
        .args_doc = "WORLD",
        .doc = "Validate a world file, and list its content with each piece's ID."};
    request r = {0};
    sw_options_parse(&line, argc, argv, &r);

    sw_error error;
    sw_sim *sim;
    cli_exit_on_failure(cli_load_sim(r.world, NULL, &sim, &error), &error);
    sw_rules *rules;
    if (cli_load_rules(sim, r.script, &rules, &error) != SW_OK) {
        sw_sim_destroy(sim);
        return cli_fail(&error);
    }
    sw_rules_destroy(rules);
    json_t *split_joints = report_split_joints(r.world, sim);
    if (r.json) {
        print_json(sim, split_joints);
    } else {
        print_table(r.world, sim);
    }
    json_decref(split_joints);
    sw_sim_destroy(sim);
    return SW_EXIT_DONE;
}
