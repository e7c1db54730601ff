#include "tests/replication/helm.h"

#include <stdio.h>
#include <stdlib.h>

static void require(bool met, const char *message)
{
    if (!met) {
        fprintf(stderr, "helm: %s\n", message);
        abort();
    }
}

helmsman helm_take(witness *w, const char *name, double radius)
{
    helmsman h = {.w = w, .body = witness_find(w, name)};
    sw_client_def def = sw_client_def_default();
    def.role = SW_ROLE_PLAYER;
    def.player = h.body;
    def.radius = radius;
    sw_client *admin = rig_join(w->rig, NULL);
    uint64_t ticket;
    require(sw_client_grant(admin, def.player, h.body, SW_GRANT_STEER, &ticket, NULL) == SW_OK &&
                rig_wait(w->rig, admin, ticket).error.status == SW_OK,
            "the grant was refused");
    rig_remove(w->rig, admin);
    h.client = witness_join(w, &def);
    h.replica = sw_client_replica(h.client);
    return h;
}

sw_drawn_body helm_steer(helmsman *h, sw_controls controls)
{
    sw_error error;
    require(sw_replica_steer(h->replica, h->body, &controls, &error) == SW_OK, error.message);
    witness_tick(h->w);
    sw_drawn_body drawn;
    require(sw_replica_body(h->replica, h->body, &drawn), "the steered body is not in view");
    return drawn;
}

sw_drawn_body helm_hold(helmsman *h, sw_controls controls, double seconds)
{
    const int ticks = (int)(sw_world_tick_rate(sw_sim_world(h->w->rig->sim)) * seconds);
    for (int tick = 1; tick < ticks; tick++) {
        helm_steer(h, controls);
    }
    return helm_steer(h, controls);
}

void helm_write_basin(const char *path, int cuts)
{
    static const int corners[5][2] = {{-30, -30}, {30, -30}, {30, 30}, {-30, 30}, {-30, -30}};
    FILE *file = fopen(path, "w");
    require(file != NULL, "the basin cannot be written");
    const int ring = 4 * cuts;
    for (int i = 0; i < ring * (cuts + 1); i++) {
        const int *from = corners[i % ring / cuts], *to = corners[i % ring / cuts + 1];
        const int row = i / ring;
        const double along = (double)(i % cuts) / cuts;
        fprintf(file, "v %g %g %g\n", from[0] + along * (to[0] - from[0]), -3.0 + 7.0 * row / cuts,
                from[1] + along * (to[1] - from[1]));
    }
    for (int i = 0; i < ring * cuts; i++) {
        const int next = i - i % ring + (i + 1) % ring;
        fprintf(file, "f %d %d %d %d\n", 1 + i, 1 + next, 1 + next + ring, 1 + i + ring);
    }
    fclose(file);
}
