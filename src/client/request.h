/* One request, as requests.c keeps it and requests_send.c sends it. */
#ifndef SW_CLIENT_REQUEST_H
#define SW_CLIENT_REQUEST_H

#include <uthash.h>

#include "client/requests.h"

/* The most queries that may be awaiting a reply. */
#define SW_QUERIES_OUT 64

struct sw_request {
    uint64_t ticket;
    sw_request_def def;
    bool left_behind;
    sw_query query; /* its kind is 0 for any other request */
    size_t part;    /* the items in the message that is out */
    uint64_t cursor;
    unsigned retries;
    size_t bytes_sent; /* of a message that goes in parts */

    sw_time time;
    uint64_t id;
    bool provisional;
    uint8_t *answers;
    size_t answer_count, answer_capacity; /* the capacity is in bytes */
    sw_hit_detail *details;               /* beside the answers, if the query wants them */
    size_t detail_capacity;
    sw_status status;
    char *why;

    sw_request *prev, *next;
    UT_hash_handle hh;
    size_t size;
    double payload[]; /* a query's numbers, or the bytes of a message */
};

/* Moves a request that is in no list to the replies. `error` is NULL if all went well. */
void sw_request_conclude(sw_requests *requests, sw_request *request, const sw_error *error);

#endif
