/* The extensions of the bodies that have any. */
#include <stdlib.h>

#include "client/replica/replica.h"
#include "kernel/body/flood/detail.h"
#include "kernel/error.h"

static bool allocate_extensions(sw_replica *replica, sw_known_body *body)
{
    if (!body->extensions) {
        body->extensions = calloc(1, sizeof *body->extensions);
    }
    replica->session.out_of_memory |= !body->extensions;
    return body->extensions != NULL;
}

void sw_body_find_model(sw_replica *replica, sw_known_body *body, sw_content_id id)
{
    const sw_model *before = body->model;
    body->model = sw_world_model(replica->world, id);
    if (body->model != before) {
        body->stairs = (sw_stairs){0};
        if (body->model && body->model->walks) {
            sw_people_add(replica, body->id);
        }
    }
    if (body->model && sw_model_is_extended(body->model)) {
        allocate_extensions(replica, body);
    }
}

void sw_body_set_extension(sw_replica *replica, sw_known_body *body, const sw_extension *extension)
{
    if (body->extensions || (extension && allocate_extensions(replica, body))) {
        body->extensions->now = extension ? *extension : (sw_extension){0};
    }
}

sw_status sw_replica_body_detail(const sw_replica *replica, sw_body *body, sw_body_detail *detail,
                                 uint32_t size, sw_error *error)
{
    const sw_known_body *known = sw_body_known(replica, body->id);
    if (!known || !sw_body_is_drawn(replica, known)) {
        return sw_fail(error, SW_NOT_FOUND, "body %llu is not in view",
                       (unsigned long long)body->id);
    }
    const sw_steered_body *steered = sw_steering_find(replica, body->id);
    const sw_extension *extension = steered && steered->group[0].extended
                                        ? &steered->group[0].extension
                                        : sw_body_extension(known);
    return sw_body_add_detail(body, known->model, extension, detail, size, error);
}
