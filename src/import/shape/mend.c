#include "import/shape/mend.h"

#include <stdlib.h>

#include "content/shape/measure.h"
#include "import/shape/fill.h"
#include "import/shape/topology.h"

typedef struct mender {
    sw_mesh shells;
    sw_open_edges open;  /* of the current part */
    uint32_t open_edges; /* in all parts */
    sw_holes capped;
    uint32_t sheets;
    double sheet_area;
} mender;

static void keep_shell(mender *self, sw_mesh *shell)
{
    if (sw_mesh_solid(shell).volume < 0.0) {
        sw_mesh_flip(shell);
    }
    sw_mesh_append(&self->shells, shell);
}

static void mend_patch(mender *self, sw_mesh *patch)
{
    const double area = sw_mesh_solid(patch).area;
    const sw_holes holes =
        patch->triangle_count > 2 ? sw_mesh_fill_holes(patch, &self->open) : (sw_holes){0};
    if (patch->triangle_count <= 2 || sw_mesh_is_flat(patch)) {
        self->sheets++;
        self->sheet_area += area;
        return;
    }
    self->capped.count += holes.count;
    self->capped.edges += holes.edges;
    self->capped.area += holes.area;
    keep_shell(self, patch);
}

/* Closed solids that touch face to face are sound once the faces between them cancel. */
static bool keep_if_sound(mender *self, sw_mesh *part)
{
    sw_mesh copy = {0};
    sw_mesh_append(&copy, part);
    sw_mesh_drop_duplicates(&copy, true);
    const bool sound = sw_mesh_count_edges(&copy).unbalanced == 0 && !sw_mesh_is_flat(&copy);
    if (sound) {
        keep_shell(self, &copy);
    }
    part->failed |= copy.failed;
    sw_mesh_free(&copy);
    return sound;
}

/* Where bulkheads, fins or two-sided faces make an edge non-manifold, each patch is closed on its
 * own. */
static void mend_part(mender *self, sw_mesh *part)
{
    const sw_edge_counts edges = sw_mesh_count_edges(part);
    if (edges.non_manifold > 0) {
        if (keep_if_sound(self, part)) {
            return;
        }
        sw_mesh_drop_duplicates(part, false);
    } else if (edges.unbalanced == 0 && !sw_mesh_is_flat(part)) {
        keep_shell(self, part);
        return;
    }
    self->open.count = 0;
    if (edges.boundary > 0 || edges.non_manifold > 0) {
        sw_mesh_find_open_edges(part, &self->open);
    }
    self->open_edges += (uint32_t)self->open.count;
    for (sw_part_search each = sw_mesh_parts(part, SW_PART_PATCH); sw_next_part(&each);) {
        mend_patch(self, &each.part);
    }
}

sw_status sw_mesh_mend(sw_mesh *mesh, const char *name, sw_notes *notes, sw_error *error)
{
    mender self = {0};
    for (sw_part_search each = sw_mesh_parts(mesh, SW_PART_CONNECTED); sw_next_part(&each);) {
        mend_part(&self, &each.part);
    }
    free(self.open.at);
    const double area = sw_mesh_solid(mesh).area;
    sw_mesh_replace(mesh, &self.shells);
    SW_TRY(sw_mesh_status(mesh, error));

    if (mesh->triangle_count == 0 || self.sheet_area > 0.9 * area) {
        return sw_fail(error, SW_INVALID,
                       "the mesh encloses no volume: it is flat, or loose faces with %u open "
                       "edges; close it, or name it in `convex_around` or `box_around`",
                       self.open_edges);
    }
    if (self.capped.area > 1e-6 * area) {
        sw_notes_warn(notes,
                      "%s is open along %u edges, so %u %s capped, adding %.2g%% to its surface; "
                      "check the volume with `seaway hydro`, close the mesh, or state a `hull`",
                      name, self.capped.edges, self.capped.count,
                      self.capped.count == 1 ? "hole was" : "holes were",
                      100.0 * self.capped.area / area);
    }
    if (self.sheet_area > 1e-6 * area) {
        sw_notes_warn(notes,
                      "%s has %u open, flat %s that cannot float, %.2g%% of its "
                      "surface; give thickness to any that should",
                      name, self.sheets, self.sheets == 1 ? "sheet" : "sheets",
                      100.0 * self.sheet_area / area);
    }
    return SW_OK;
}
