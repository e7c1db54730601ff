#include "tests/replication/course.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* A transom of five corners, the same section amidships, and a raked stem. */
static const double vee_corners[12][3] = {{-2.5, 0.5, -1.1}, {-2.5, -0.2, -1.1}, {-2.5, -0.5, 0},
                                          {-2.5, -0.2, 1.1}, {-2.5, 0.5, 1.1},   {1, 0.5, -1.1},
                                          {1, -0.2, -1.1},   {1, -0.5, 0},       {1, -0.2, 1.1},
                                          {1, 0.5, 1.1},     {3, 0.5, 0},        {2.3, -0.3, 0}};

static const char vee_faces[] = "f 5 4 3 2 1\nf 1 2 7 6\nf 2 3 8 7\nf 3 4 9 8\nf 4 5 10 9\n"
                                "f 5 1 6 11 10\nf 6 7 12\nf 6 12 11\nf 7 8 12\nf 8 9 12\n"
                                "f 9 10 12\nf 10 11 12\n";

static const char models[] =
    "models:\n"
    "  box: {shapes: [{box: [5, 1, 2.2]}], mass: 2000,\n"
    "        propellers: [{at: [-2.4, -0.4, 0], thrust: 9000, steer: 15}]}\n"
    "  vee: {shapes: [{mesh: vee.obj}], mass: 2000, center_of_mass: [-0.3, -0.15, 0],\n"
    "        propellers: [{at: [-2.4, -0.4, 0], thrust: 9000, steer: 15}]}\n"
    "  pier: {shapes: [{box: [10, 8, 400]}]}\n"
    "  basin: {shapes: [{mesh: basin.obj}]}\n"
    "  barge: {shapes: [{box: [5, 1, 2.5]}], mass: 2500}\n"
    "  crate: {shapes: [{box: [0.7, 0.4, 0.7]}], mass: 150, friction: 1.5}\n"
    "  drum: {shapes: [{box: [0.4, 0.3, 0.4]}], mass: 30, friction: 1.5}\n";

static FILE *create(const char *folder, const char *name, char path[static 1024])
{
    snprintf(path, 1024, "%s%s", folder, name);
    FILE *file = fopen(path, "w");
    if (!file) {
        perror(path);
        abort();
    }
    return file;
}

static void write_files(const char *folder)
{
    char path[1024];
    FILE *file = create(folder, "vee.obj", path);
    for (int i = 0; i < 12; i++) {
        fprintf(file, "v %g %g %g\n", vee_corners[i][0], vee_corners[i][1], vee_corners[i][2]);
    }
    fputs(vee_faces, file);
    fclose(file);
    file = create(folder, "beach.r16", path);
    for (int i = 0; i < 52 * 52; i++) {
        fwrite(&(uint16_t){(uint16_t)(i % 52 * 1285)}, 2, 1, file);
    }
    fclose(file);
    snprintf(path, sizeof path, "%sbasin.obj", folder);
    helm_write_basin(path, 8);
}

witness *course_create(const char *folder, bool waves, uint64_t seed, const char *more, ...)
{
    write_files(folder);
    char path[1024];
    FILE *file = create(folder, "course.yaml", path);
    fprintf(file,
            "seaway: 1\n"
            "seas: {chop: {spectrum: jonswap, height: 1, period: 5, direction: 20, seed: 7}}\n"
            "water: [{name: ocean, kind: ocean%s}]\n%s",
            waves ? ", sea: chop" : "", models);
    va_list arguments;
    va_start(arguments, more);
    vfprintf(file, more, arguments);
    va_end(arguments);
    fclose(file);
    sw_world *world;
    sw_error error;
    if (sw_world_load(path, &world, &error) != SW_OK) {
        fprintf(stderr, "course: %s\n", error.message);
        abort();
    }
    return witness_create_on(world, (rig_def){.seed = seed, .network = NETWORK_POOR});
}

double course_reach(bool vee, sw_frame pose, sw_v3 direction)
{
    double most = -INFINITY;
    for (int i = 0; i < 12; i++) {
        const sw_v3 corner =
            vee ? sw_v3_load(vee_corners[i])
                : (sw_v3){i & 1 ? 2.5 : -2.5, i & 2 ? 0.5 : -0.5, i & 4 ? 1.1 : -1.1};
        most = sw_max(most, sw_v3_dot(sw_frame_to_world(pose, corner), direction));
    }
    return most;
}

sw_frame course_drawn(const helmsman *h, const char *name)
{
    sw_drawn_body drawn;
    if (!sw_replica_body(h->replica, witness_find(h->w, name), &drawn)) {
        fprintf(stderr, "course: %s is not in view\n", name);
        abort();
    }
    return (sw_frame){sw_v3_load(drawn.position), sw_quat_loadf(drawn.rotation)};
}

void course_look_back(course_hindsight *log, const helmsman *h, sw_drawn_body drawn)
{
    sw_drawn_body *old = &log->predicted[log->count++ % 32];
    if (log->count > 32) {
        log->worst =
            fmax(log->worst,
                 sw_v3_distance(sw_v3_load(witness_body(h->w, h->body, old->tick)->state.position),
                                sw_v3_load(old->body.state.position)));
    }
    *old = drawn;
}
