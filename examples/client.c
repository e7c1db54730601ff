/* A game's frame loop, without the drawing: joins a server, steers a body in a circle for a few
 * seconds, and prints where it would be drawn and the water there.
 *
 *   cc client.c $(pkg-config --cflags --libs seaway-client) -o client
 *   ./client 127.0.0.1:7447 launch 10 */
#include <seaway/client.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An engine has its own clock and its own wait. */
#ifdef _WIN32
#include <windows.h>

static uint64_t now_ns(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)(1e9 * (double)now.QuadPart / (double)rate.QuadPart);
}

static void wait_a_frame(void)
{
    Sleep(1000 / 60);
}
#else
#include <time.h>

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static void wait_a_frame(void)
{
    const struct timespec frame_time = {0, 1000000000 / 60};
    nanosleep(&frame_time, NULL);
}
#endif

static void draw(sw_client *client, sw_body_id id)
{
    const sw_replica *replica = sw_client_replica(client);
    sw_drawn_body boat;
    if (sw_replica_body(replica, id, &boat)) {
        /* Bodies and water share one time, so that the one sits in the other. */
        const sw_time time = sw_replica_render_time(replica);
        const double column[2] = {boat.position[0], boat.position[2]};
        double height;
        sw_water_heights(sw_world_water(sw_client_world(client)), time, 0, column, 1, &height);
        printf("tick %llu: %s at %.2f %.2f %.2f, water at %.2f\n", (unsigned long long)time.tick,
               boat.body.name, boat.position[0], boat.position[1], boat.position[2], height);
    }
}

static sw_status play(sw_client *client, const char *name, long frames, sw_error *error)
{
    sw_replica *replica = sw_client_replica(client);
    sw_controls controls;
    memset(&controls, 0, sizeof controls);
    controls.axes[SW_AXIS_THROTTLE] = SW_AXIS_FULL / 2;
    controls.axes[SW_AXIS_RUDDER] = SW_AXIS_FULL / 2;
    for (long frame = 0; frame < frames; frame += sw_replica_ready(replica)) {
        const sw_body_id boat = sw_replica_find_body(replica, name);
        if (boat == 0 && sw_replica_ready(replica)) {
            snprintf(error->message, sizeof error->message, "no body in view is named %s", name);
            return SW_NOT_FOUND;
        }
        sw_status status = boat != 0 ? sw_replica_steer(replica, boat, &controls, error) : SW_OK;
        if (status == SW_OK) {
            status = sw_client_update(client, now_ns(), error);
        }
        if (status != SW_OK) {
            return status;
        }
        for (sw_reply reply; sw_client_next_reply(client, &reply);) {
            fprintf(stderr, "%s\n", reply.error.message); /* its controls were refused */
        }
        if (frame % 30 == 1) {
            draw(client, boat);
        }
        wait_a_frame();
    }
    return SW_OK;
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 4) {
        fprintf(stderr, "usage: %s HOST:PORT [BODY [SECONDS]]\n", argv[0]);
        return 2;
    }
    sw_client_def def = sw_client_def_default();
    def.server = argv[1];
    def.token = getenv("SEAWAY_TOKEN");
    def.follow = SW_FOLLOW_BODIES;
    sw_client *client;
    sw_error error;
    sw_status status = sw_client_create(&def, &client, &error);
    if (status == SW_OK) {
        const long seconds = argc > 3 ? strtol(argv[3], NULL, 10) : 2;
        status = play(client, argc > 2 ? argv[2] : "launch", 60 * seconds, &error);
        sw_client_destroy(client);
    }
    if (status != SW_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    return status == SW_OK ? 0 : 1;
}
