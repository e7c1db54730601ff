/* A broker in memory, on a virtual clock. It keeps the contract of server/cluster/broker.h and
 * takes its freedoms: numbers have gaps, entries that may be dropped are, and an append's outcome
 * comes before or after its entry. It does not need Check. */
#ifndef SW_TESTS_SUPPORT_MEMORY_BROKER_H
#define SW_TESTS_SUPPORT_MEMORY_BROKER_H

#include "server/cluster/broker.h"

/* How long a connection takes to notice that it is cut. */
#define MEMORY_NOTICE_NS 1000000000ULL

typedef struct memory_hub memory_hub;

memory_hub *memory_hub_create(uint64_t seed);

/* Also frees the connections that are still open. */
void memory_hub_destroy(memory_hub *hub);

/* Moves the clock on, and does what is due. Nothing travels except in this call. */
void memory_hub_advance(memory_hub *hub, uint64_t now_ns);

/* It starts with no latency. What it sent before its `destroy` still arrives, unless it is cut. */
sw_broker *memory_hub_connect(memory_hub *hub);

/* Each way takes `latency_ns`, and up to `jitter_ns` more. Order is kept. */
void memory_hub_set_latency(sw_broker *broker, uint64_t latency_ns, uint64_t jitter_ns);

/* While cut, its messages are lost both ways, and all else waits for the mend. An append that is
 * on its way at the cut is either stored then or tried at the mend. */
void memory_hub_cut(sw_broker *broker, bool cut);

/* As if every connection were cut, and noticed at once. The logs are kept. */
void memory_hub_stop(memory_hub *hub);
void memory_hub_restart(memory_hub *hub);

/* How often all hubs together have allocated for a message or an entry. */
size_t memory_hub_allocations(void);

/* How many entries a log keeps now. */
size_t memory_hub_kept(const memory_hub *hub, const char *log);

#endif
