/* A model's triangles on the wire: to the server in parts, and from it only on request. */
#include <stdio.h>
#include <stdlib.h>

#include "content/world.h"
#include "kernel/error.h"
#include "kernel/geometry/collision_mesh.h"
#include "net/item_stream.h"
#include "net/link.h"
#include "tests/net/harbor.h"
#include "tests/net/raw.h"

enum { LARGE = 30000 }; /* triangles, which take over 1 MiB */

/* A model "litter" of that many loose triangles. */
static sw_world *litter_world(int count)
{
    FILE *file = fopen(test_scratch_path("litter.obj"), "w");
    for (int i = 0; i < count; i++) {
        const int x = i % 200 * 2, z = i / 200 * 2;
        fprintf(file, "v %d 0 %d\nv %d 0 %d\nv %d 0 %d\nf -1 -2 -3\n", x, z, x + 1, z, x, z + 1);
    }
    fclose(file);
    return test_world("models: {litter: {shapes: [{mesh: litter.obj}]}}");
}

static sw_command define_litter(const sw_world *world)
{
    sw_command command = sw_command_default(SW_COMMAND_DEFINE);
    ASSERT_OK(sw_world_export(world, SW_CONTENT_MODEL, "litter", &command.as.content.bytes,
                              &command.as.content.size, &error));
    return command;
}

static uint32_t triangles_served(const test_rig *rig, sw_content_id model)
{
    return sw_world_model(sw_sim_world(rig->sim), model)->mesh->triangle_count;
}

TEST(a_model_too_large_for_a_packet_is_defined_and_clients_get_it_without_its_triangles)
{
    test_rig *rig = harbor_rig(ROUGH, true);
    sw_client *watcher = harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_OBSERVER, 0);
    sw_client *admin = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_client *player = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_PLAYER, 7);
    sw_world *other = litter_world(LARGE);
    const sw_content_id id = sw_world_find_model(other, "litter");
    const sw_command command = define_litter(other);
    ck_assert_uint_gt(command.as.content.size, SW_MAX_MESSAGE_BYTES);
    assert_refused(rig_command(rig, player, &command), SW_FORBIDDEN, "only an admin");
    ck_assert_uint_eq(rig_command(rig, admin, &command).id, id);
    ck_assert_uint_eq(triangles_served(rig, id), LARGE);
    const sw_client *late = harbor_join(rig, SW_FOLLOW_BODIES, SW_ROLE_OBSERVER, 0);
    rig_run(rig, 2);
    for (int i = 0; i < 2; i++) {
        assert_same_world(rig, i ? late : watcher);
        ck_assert_ptr_null(sw_world_model(sw_client_world(i ? late : watcher), id)->mesh);
    }
    sw_world_destroy(other);
    rig_destroy(rig);
}

TEST(a_command_in_parts_starts_again_on_a_new_connection)
{
    test_rig *rig = harbor_rig(ROUGH, false);
    sw_client *admin = harbor_join(rig, SW_FOLLOW_NOTHING, SW_ROLE_ADMIN, 0);
    sw_world *other = litter_world(LARGE);
    const sw_command command = define_litter(other);
    uint64_t ticket;
    ASSERT_OK(sw_client_command(admin, &command, 0, &ticket, &error));
    rig_run(rig, 0.5);
    network_cut(sw_client_socket(admin), true);
    rig_run(rig, 6);
    network_cut(sw_client_socket(admin), false);
    ck_assert_uint_eq(triangles_served(rig, rig_wait(rig, admin, ticket).id), LARGE);
    ck_assert_uint_eq(connection_of(admin).joins, 2);
    sw_world_destroy(other);
    rig_destroy(rig);
}

TEST(parts_that_do_not_make_a_command_are_refused)
{
    static const struct {
        uint64_t size, offset;
        const char *message;
    } faults[] = {{SW_MAX_PARTED_BYTES + 1, 0, "over the limit of 48 MiB"},
                  {8, 4, "before byte 4 were missing"},
                  {8, 0, "must add up"},
                  {3, 0, "must add up"},
                  {4, 0, "must make a command"}};
    test_rig *rig = harbor_rig(NEARBY, false);
    raw_client raw = raw_join(rig, SW_ROLE_ADMIN);
    sw_span a_part = {(const uint8_t[]){8, 1, sw_pb_ClientMessage_part_tag << 3 | 2, 0}, 4};
    for (size_t i = 0; i < SW_COUNT(faults); i++) {
        raw_say(&raw, 1, sw_pb_ClientMessage_part_tag, sw_pb_Part_fields,
                &(sw_pb_Part){faults[i].size, faults[i].offset, sw_span_encoder(&a_part)});
        raw_run(rig, &raw, 0.2);
        ck_assert_uint_eq(raw.messages[sw_pb_ServerMessage_refusal_tag], i + 1);
        REQUIRE(strstr(raw.last_refusal.message, faults[i].message), "%s",
                raw.last_refusal.message);
    }
    ck_assert(!raw.disconnected);
    raw_close(&raw);
    rig_destroy(rig);
}

static void ask(raw_client *raw, sw_content_id model, uint64_t offset)
{
    raw_say(raw, 1, sw_pb_ClientMessage_triangles_tag, sw_pb_TrianglesRequest_fields,
            &(sw_pb_TrianglesRequest){model, offset});
}

TEST(a_stock_client_gets_the_triangles_that_it_asks_for)
{
    test_rig *rig = rig_create(litter_world(2000), (rig_def){.network = NEARBY});
    const sw_item *item = sw_world_item(sw_sim_world(rig->sim), 1);
    const size_t start = 6 + item->size, size = item->bundle_size - start;
    sw_writer triangles = {0};
    raw_client raw = raw_join(rig, SW_ROLE_OBSERVER);
    raw.triangles = &triangles;
    for (size_t offset = 0; offset < size; offset += SW_BLOCK_BYTES) {
        ask(&raw, item->id, offset);
    }
    ask(&raw, item->id, size + 1);
    ask(&raw, sw_world_item(sw_sim_world(rig->sim), 0)->id, 0);
    raw_run(rig, &raw, 1);
    ck_assert(size > 2 * SW_BLOCK_BYTES && triangles.size == size);
    ck_assert_mem_eq(triangles.bytes, item->bundle + start, size);
    ck_assert(raw.refusals[SW_INVALID] == 1 && raw.refusals[SW_NOT_FOUND] == 1);
    free(triangles.bytes);
    raw_close(&raw);
    rig_destroy(rig);
}

TEST(the_triangles_sent_count_against_a_clients_rate)
{
    test_rig *rig = rig_create(litter_world(2000), (rig_def){.network = NEARBY});
    raw_client raw = raw_join(rig, SW_ROLE_OBSERVER);
    for (int i = 0; i < 100; i++) { /* each is 9 of a burst of 600 */
        ask(&raw, sw_world_item(sw_sim_world(rig->sim), 1)->id, 0);
    }
    raw_run(rig, &raw, 5);
    const size_t replies = raw.messages[sw_pb_ServerMessage_triangles_tag];
    ck_assert(replies >= 600 / 9 && replies < 75 && raw.refusals[SW_RATE_LIMITED] == 100 - replies);
    raw_close(&raw);
    rig_destroy(rig);
}
