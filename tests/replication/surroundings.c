/* What a client knows of the bodies around its own, and how it comes by their triangles. */
#include <stdio.h>

#include "client/client.h"
#include "client/replica/replica.h"
#include "kernel/geometry/collision_mesh.h"
#include "tests/replication/helm.h"
#include "tests/support/vectors.h"

static char text[1024];

/* It goes on with witness_harbour's models. */
static const char *basins(int cuts)
{
    helm_write_basin(test_scratch_path("near.obj"), cuts);
    helm_write_basin(test_scratch_path("far.obj"), 2);
    snprintf(text, sizeof text,
             "  near: {shapes: [{mesh: '%s'}]}\n"
             "  far: {shapes: [{mesh: '%s'}]}\n"
             "bodies:\n"
             "  - {name: boat, model: boat}\n"
             "  - {name: basin, model: near, motion: static}\n"
             "  - {model: far, motion: static, at: [600, 0, 0]}\n"
             "  - {name: gate, model: raft, motion: kinematic, at: [0, 6, 0], velocity: [1, 0, 0],"
             " spin: [0, 20, 0]}\n",
             test_scratch_path("near.obj"), test_scratch_path("far.obj"));
    return text;
}

static helmsman enter_basin(int cuts)
{
    return helm_take(witness_create(basins(cuts), (rig_def){.seed = 5, .network = NETWORK_POOR}),
                     "boat", 1000.0);
}

static const sw_collision_mesh *mesh_of(const sw_world *world, const char *name)
{
    return sw_world_model(world, sw_world_find_model(world, name))->mesh;
}

static const sw_collision_mesh *await_mesh(helmsman *h)
{
    for (int tick = 0; !mesh_of(sw_client_world(h->client), "near"); tick++) {
        REQUIRE(tick < 1800, "the triangles never came");
        ASSERT_OK(sw_replica_steer(h->replica, h->body, &(sw_controls){0}, &error));
        witness_tick(h->w);
    }
    return mesh_of(sw_client_world(h->client), "near");
}

static void assert_has_the_servers_mesh(helmsman *h)
{
    const sw_collision_mesh *got = await_mesh(h);
    const sw_collision_mesh *served = mesh_of(sw_sim_world(h->w->rig->sim), "near");
    ck_assert(got->triangle_count == served->triangle_count && got->replaced == served->replaced);
    ck_assert(memcmp(got->triangles, served->triangles,
                     got->triangle_count * sizeof *got->triangles) == 0);
    ck_assert(memcmp(got->vertices, served->vertices, got->vertex_count * sizeof *got->vertices) ==
              0);
}

static bool lists(const helmsman *h, const char *name)
{
    size_t count;
    const sw_nearby_body *near =
        sw_surroundings_near(h->replica, (sw_v3){0}, 5.0, (uint64_t)h->replica->lead, &count);
    while (count > 0 && near[count - 1].id != witness_find(h->w, name)) {
        count--;
    }
    return count > 0;
}

TEST(a_client_fetches_the_triangles_near_what_it_steers_and_no_others)
{
    helmsman h = enter_basin(40);
    witness_run(h.w, 1.0);
    ck_assert_ptr_null(mesh_of(sw_client_world(h.client), "near"));
    ck_assert(!lists(&h, "basin"));
    assert_has_the_servers_mesh(&h);
    ck_assert(lists(&h, "basin"));
    helm_hold(&h, (sw_controls){0}, 2.0);
    ck_assert_ptr_null(mesh_of(sw_client_world(h.client), "far"));
    witness_destroy(h.w);
}

TEST(a_kinematic_body_is_listed_where_it_will_be)
{
    helmsman h = enter_basin(1);
    const uint64_t tick = sw_sim_tick(h.w->rig->sim) + 20;
    size_t count;
    const sw_nearby_body *near =
        sw_surroundings_near(h.replica, (sw_v3){3, 7, 0}, 2.5, tick, &count);
    ck_assert(count == 1 && near->id == witness_find(h.w, "gate"));
    const sw_frame listed = sw_frame_of(&near->state);
    witness_run(h.w, 0.5);
    const sw_frame truth = sw_frame_of(&witness_body(h.w, witness_find(h.w, "gate"), tick)->state);
    ASSERT_WITHIN(1e-4, sw_frame_to_world(listed, (sw_v3){2, 0, 2}),
                  sw_frame_to_world(truth, (sw_v3){2, 0, 2}));
    witness_destroy(h.w);
}

static uint64_t rejoin(helmsman *h)
{
    sw_connection before, now;
    sw_client_connection(h->client, &before);
    network_cut(sw_client_socket(h->client), true);
    witness_run(h->w, 6.0);
    network_cut(sw_client_socket(h->client), false);
    witness_run(h->w, 6.0);
    sw_client_connection(h->client, &now);
    ck_assert(now.joins == before.joins + 1 && sw_replica_ready(h->replica));
    return now.bytes_received - before.bytes_received;
}

TEST(triangles_are_fetched_through_a_lost_connection_and_kept_through_the_next)
{
    helmsman h = enter_basin(60);
    helm_hold(&h, (sw_controls){0}, 0.5);
    ck_assert(h.client->meshes.fetch && !mesh_of(sw_client_world(h.client), "near"));
    const uint64_t fetching = rejoin(&h);
    assert_has_the_servers_mesh(&h);
    const sw_collision_mesh *mesh = await_mesh(&h);
    ck_assert_uint_lt(rejoin(&h), fetching / 4);
    ck_assert_ptr_eq(await_mesh(&h), mesh);
    witness_destroy(h.w);
}

/* As after a server was restarted on a mesh that differs only in what its model's item leaves out.
 */
TEST_LOOP(a_new_epoch_keeps_triangles_only_if_they_are_the_same, 2)
{
    helmsman h = enter_basin(10);
    const sw_collision_mesh *mesh = await_mesh(&h);
    const sw_world *served = sw_sim_world(h.w->rig->sim);
    sw_item *item = (sw_item *)sw_world_find_item(served, sw_world_find_model(served, "near"));
    item->bundle_size = _i ? item->size : item->bundle_size;
    item->bundle = _i ? item->bytes : item->bundle;
    sw_meshes_join(&h.client->meshes, h.client->download.world, true, true);
    helm_hold(&h, (sw_controls){0}, 3.0);
    ck_assert_ptr_eq(mesh_of(sw_client_world(h.client), "near"), _i ? NULL : mesh);
    witness_destroy(h.w);
}

TEST(triangles_that_do_not_match_their_hash_are_dropped)
{
    helmsman h = enter_basin(10);
    const sw_world *served = sw_sim_world(h.w->rig->sim);
    ((sw_item *)sw_world_find_item(served, sw_world_find_model(served, "near")))->triangles_hash++;
    ASSERT_OK(sw_replica_steer(h.replica, h.body, &(sw_controls){0}, &error));
    witness_run(h.w, 8.0);
    sw_connection connection;
    sw_client_connection(h.client, &connection);
    ck_assert(connection.last_loss == SW_MALFORMED && connection.joins == 2);
    ck_assert(!mesh_of(sw_client_world(h.client), "near") && lists(&h, "basin"));
    witness_destroy(h.w);
}

TEST(a_server_that_offers_no_triangles_is_not_asked_and_convex_pieces_do)
{
    helmsman h = enter_basin(10);
    sw_meshes_join(&h.client->meshes, h.client->download.world, false, false);
    helm_hold(&h, (sw_controls){0}, 2.0);
    ck_assert(!mesh_of(sw_client_world(h.client), "near") && lists(&h, "basin"));
    witness_destroy(h.w);
}
