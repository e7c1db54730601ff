#include "content/shape/mend.h"

#include "content/shape/fill.h"
#include "content/shape/measure.h"
#include "content/shape/topology.h"

typedef struct mender {
    sw_mesh shells;
    uint32_t open_edges;
    bool part_is_open;
    uint32_t holes, sheets;
    double cap_area, sheet_area;
} mender;

static sw_status keep_shell(mender *self, sw_mesh *shell, sw_error *error)
{
    if (sw_mesh_solid(shell).volume < 0.0) {
        for (uint32_t t = 0; t < shell->triangle_count; t++) {
            sw_mesh_flip_triangle(shell, t);
        }
    }
    sw_mesh_append(&self->shells, shell);
    return sw_mesh_status(&self->shells, error);
}

static sw_status mend_patch(sw_mesh *patch, void *user, sw_error *error)
{
    mender *self = user;
    const double area = sw_mesh_solid(patch).area;
    uint32_t holes = 0;
    if (patch->triangle_count > 2) {
        SW_TRY(sw_mesh_fill_holes(patch, &holes, error));
    }
    if (patch->triangle_count <= 2 || sw_mesh_is_flat(patch)) {
        self->sheets++;
        self->sheet_area += area;
        return SW_OK;
    }
    if (self->part_is_open) {
        self->holes += holes;
        self->cap_area += sw_mesh_solid(patch).area - area;
    }
    return keep_shell(self, patch, error);
}

/* Closed solids that touch face to face are sound once the faces between them cancel. */
static sw_status keep_if_sound(mender *self, const sw_mesh *part, bool *kept, sw_error *error)
{
    sw_mesh copy = {0};
    sw_edge_census edges;
    sw_mesh_append(&copy, part);
    sw_status status = sw_mesh_drop_twins(&copy, true, error);
    if (status == SW_OK) {
        status = sw_mesh_census(&copy, &edges, error);
    }
    *kept = status == SW_OK && edges.unbalanced == 0 && !sw_mesh_is_flat(&copy);
    if (*kept) {
        status = keep_shell(self, &copy, error);
    }
    sw_mesh_free(&copy);
    return status;
}

/* Where bulkheads, fins or two-sided faces crowd an edge, each patch is closed on its own. */
static sw_status mend_part(sw_mesh *part, void *user, sw_error *error)
{
    mender *self = user;
    sw_edge_census edges;
    SW_TRY(sw_mesh_census(part, &edges, error));
    if (edges.crowded > 0) {
        bool kept;
        SW_TRY(keep_if_sound(self, part, &kept, error));
        if (kept) {
            return SW_OK;
        }
        SW_TRY(sw_mesh_drop_twins(part, false, error));
        SW_TRY(sw_mesh_census(part, &edges, error));
    } else if (edges.unbalanced == 0 && !sw_mesh_is_flat(part)) {
        return keep_shell(self, part, error);
    }
    self->open_edges += edges.lone;
    self->part_is_open = edges.lone > 0;
    return sw_mesh_each_part(part, SW_PART_PATCH, mend_patch, self, error);
}

static sw_status report(const mender *self, double area, const char *name, sw_notes *notes,
                        sw_error *error)
{
    if (self->shells.triangle_count == 0 || self->sheet_area > 0.9 * area) {
        return sw_fail(error, SW_INVALID,
                       "the mesh encloses no volume: it is flat, or loose faces with %u open "
                       "edges; close it, or name it in `convex_around` or `box_around`",
                       self->open_edges);
    }
    if (self->cap_area > 1e-6 * area) {
        sw_notes_warn(notes,
                      "%s is open along %u edges, so %u %s capped, adding %.2g%% to its surface; "
                      "check the volume with `seaway hydro`, close the mesh, or state a `hull`",
                      name, self->open_edges, self->holes,
                      self->holes == 1 ? "hole was" : "holes were", 100.0 * self->cap_area / area);
    }
    if (self->sheet_area > 1e-6 * area) {
        sw_notes_warn(notes,
                      "%s has %u open, flat %s that cannot float or collide, %.2g%% of its "
                      "surface; give thickness to any that should",
                      name, self->sheets, self->sheets == 1 ? "sheet" : "sheets",
                      100.0 * self->sheet_area / area);
    }
    return SW_OK;
}

sw_status sw_mesh_mend(sw_mesh *mesh, const char *name, sw_notes *notes, sw_error *error)
{
    mender self = {0};
    sw_status status = sw_mesh_each_part(mesh, SW_PART_CONNECTED, mend_part, &self, error);
    if (status == SW_OK) {
        status = report(&self, sw_mesh_solid(mesh).area, name, notes, error);
    }
    sw_mesh_replace(mesh, &self.shells);
    return status;
}
