/* The logs from which a node takes a territory over. They are those of a real cluster. An odd first
 * byte gives the node a later revision, and each record is the number of an entry and an edit to
 * it. */
#include "tests/fuzz/cluster.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_ENTRIES = 32, MOST_EDITS = 16 };

typedef struct kept_entry {
    const char *log;
    sw_writer bytes;
} kept_entry;

static kept_entry kept[MOST_ENTRIES];
static size_t kept_count;

static void spawn_at(sw_sim *sim, double x)
{
    sw_command spawn = sw_command_default(SW_COMMAND_SPAWN);
    spawn.as.spawn.model[0] = 'm';
    spawn.as.spawn.position[0] = x;
    spawn.as.spawn.position[2] = -5.0;
    need(sw_sim_command(sim, &spawn, NULL, NULL));
}

static void keep_log(const cluster *all, const char *log)
{
    sw_broker *reader = memory_hub_connect(all->hub);
    reader->follow(reader, log);
    memory_hub_advance(all->hub, network_now_ns());
    for (sw_heard heard; reader->next(reader, &heard) && heard.kind == SW_HEARD_ENTRY;) {
        need(kept_count < MOST_ENTRIES ? SW_OK : SW_LIMIT);
        kept[kept_count].log = log;
        sw_write_bytes(&kept[kept_count++].bytes, heard.bytes.bytes, heard.bytes.size);
    }
}

/* The eastern log ends up with a checkpoint, and three ticks with a handover each way. */
static void keep_logs(void)
{
    static cluster all;
    start_cluster(&all);
    sw_node *east = all.members[EAST].node;
    sw_command wind = sw_command_default(SW_COMMAND_CHANGE_WATER);
    wind.as.change.kind = SW_CHANGE_WIND;
    need(sw_sim_command(all.members[EAST].sim, &wind, NULL, NULL));
    pass_ticks(&all, 10);
    while (east->ledger.coming.size == 0) {
        pass_ticks(&all, 1);
    }
    spawn_at(all.members[WEST].sim, -5.0);
    spawn_at(all.members[EAST].sim, 5.0);
    pass_ticks(&all, 3);
    sw_node_leave(east);
    pass_ticks(&all, 3);
    static char ledger[SW_LEDGER_NAME_SIZE];
    sw_ledger_name(east->home, ledger);
    keep_log(&all, SW_CHARTER_LOG);
    keep_log(&all, ledger);
    end_cluster(&all);
}

static void fill(memory_hub *hub, sw_reader input)
{
    sw_writer entries[MOST_ENTRIES] = {0};
    for (size_t i = 0; i < kept_count; i++) {
        sw_write_bytes(&entries[i], kept[i].bytes.bytes, kept[i].bytes.size);
    }
    for (int i = 0; i < MOST_EDITS && !input.failed; i++) {
        apply_edit(&input, &entries[sw_read_uint(&input, 1) % kept_count]);
    }
    sw_broker *writer = memory_hub_connect(hub);
    for (size_t i = 0; i < kept_count; i++) {
        writer->append(writer, kept[i].log, SW_AFTER_ANY, SW_ENTRY_LASTING,
                       sw_span_of(&entries[i]));
        memory_hub_advance(hub, network_now_ns());
        free(entries[i].bytes);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (kept_count == 0) {
        keep_logs();
    }
    network_start(1, (network_conditions){0});
    memory_hub *hub = memory_hub_create(1);
    sw_reader input = {.bytes = data, .size = size};
    const uint32_t revision = sw_simulation_revision() + sw_read_uint(&input, 1) % 2;
    fill(hub, input);
    static const char edited[] = "seaway: 1\n"; /* which is quick to load */
    sw_world *file = NULL;
    need(sw_world_parse(edited, sizeof edited - 1, "level", &file, NULL));
    member heir = {.node = create_node(hub, "r", file, revision)};
    for (int turn = 0; turn < 16 && !heir.sim; turn++) {
        network_advance(SW_SECOND_NS / 4);
        memory_hub_advance(hub, network_now_ns());
        run_member(&heir, NULL);
    }
    need(size > 1 || sw_node_has_resumed(heir.node) ? SW_OK : SW_NOT_READY);
    end_member(&heir);
    memory_hub_destroy(hub);
    return 0;
}
