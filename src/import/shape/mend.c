#include "import/shape/mend.h"

#include <xxhash.h>

#include "content/shape/measure.h"
#include "import/shape/fill.h"
#include "import/shape/topology.h"
#include "kernel/sort.h"

/* The holes that are in the file, as against the seams where patches were parted. */
typedef struct holes {
    uint32_t count, edges;
    double area;
} holes;

typedef struct mender {
    sw_mesh shells;
    uint32_t open_edges;
    /* The current part's edges of one triangle, by edge_key, since its patches renumber them. */
    sw_keyed *boundary;
    uint32_t boundary_count;
    holes of_patch, capped;
    uint32_t sheets;
    double sheet_area;
} mender;

static uint64_t edge_key(const sw_mesh *mesh, uint32_t from, uint32_t to)
{
    const sw_v3 sum = sw_v3_add(mesh->vertices[from], mesh->vertices[to]);
    return XXH3_64bits(&sum, sizeof sum);
}

static bool is_boundary(const mender *self, uint64_t key)
{
    const size_t at = sw_keyed_find(self->boundary, self->boundary_count, key);
    return at < self->boundary_count && self->boundary[at].key == key;
}

static void cap_hole(sw_mesh *patch, uint32_t *ring, size_t count, void *user)
{
    mender *self = user;
    bool is_open = false;
    for (size_t i = 0; i < count && !is_open; i++) {
        is_open = is_boundary(self, edge_key(patch, ring[i], ring[(i + 1) % count]));
    }
    const uint32_t first = patch->triangle_count;
    sw_mesh_fill_ring(patch, ring, count);
    if (is_open) {
        self->of_patch.count++;
        self->of_patch.edges += (uint32_t)count;
        for (uint32_t t = first; t < patch->triangle_count; t++) {
            self->of_patch.area += sw_v3_length(sw_mesh_normal(patch, t)) / 2.0;
        }
    }
}

static sw_status keep_shell(mender *self, sw_mesh *shell, sw_error *error)
{
    if (sw_mesh_solid(shell).volume < 0.0) {
        sw_mesh_flip(shell);
    }
    sw_mesh_append(&self->shells, shell);
    return sw_mesh_status(&self->shells, error);
}

static sw_status mend_patch(sw_mesh *patch, void *user, sw_error *error)
{
    mender *self = user;
    const double area = sw_mesh_solid(patch).area;
    self->of_patch = (holes){0};
    if (patch->triangle_count > 2) {
        SW_TRY(sw_mesh_each_hole(patch, cap_hole, self, error));
    }
    if (patch->triangle_count <= 2 || sw_mesh_is_flat(patch)) {
        self->sheets++;
        self->sheet_area += area;
        return SW_OK;
    }
    self->capped.count += self->of_patch.count;
    self->capped.edges += self->of_patch.edges;
    self->capped.area += self->of_patch.area;
    return keep_shell(self, patch, error);
}

static bool find_boundary(mender *self, const sw_mesh *part, uint32_t count, sw_arena *arena)
{
    sw_arena scratch = {0};
    const sw_side *sides = sw_mesh_sides(part, &scratch);
    self->boundary = sides ? sw_arena_alloc(arena, count, sizeof *self->boundary) : NULL;
    for (uint32_t s = 0; self->boundary && s < 3 * part->triangle_count; s++) {
        if (sides[s].uses == 1) {
            self->boundary[self->boundary_count++].key =
                edge_key(part, sw_side_from(part, s), sw_side_to(part, s));
        }
    }
    sw_arena_free(&scratch);
    return self->boundary && sw_keyed_sort(self->boundary, self->boundary_count);
}

static sw_status mend_patches(mender *self, const sw_mesh *part, uint32_t boundary, sw_error *error)
{
    sw_arena arena = {0};
    self->open_edges += boundary;
    self->boundary_count = 0;
    const sw_status status = boundary == 0 || find_boundary(self, part, boundary, &arena)
                                 ? sw_mesh_each_part(part, SW_PART_PATCH, mend_patch, self, error)
                                 : sw_fail_memory(error);
    sw_arena_free(&arena);
    return status;
}

/* Closed solids that touch face to face are sound once the faces between them cancel. */
static sw_status keep_if_sound(mender *self, const sw_mesh *part, bool *kept, sw_error *error)
{
    sw_mesh copy = {0};
    sw_edge_counts edges;
    sw_mesh_append(&copy, part);
    sw_status status = sw_mesh_drop_duplicates(&copy, true, error);
    if (status == SW_OK) {
        status = sw_mesh_count_edges(&copy, &edges, error);
    }
    *kept = status == SW_OK && edges.unbalanced == 0 && !sw_mesh_is_flat(&copy);
    if (*kept) {
        status = keep_shell(self, &copy, error);
    }
    sw_mesh_free(&copy);
    return status;
}

/* Where bulkheads, fins or two-sided faces make an edge non-manifold, each patch is closed on its
 * own. */
static sw_status mend_part(sw_mesh *part, void *user, sw_error *error)
{
    mender *self = user;
    sw_edge_counts edges;
    SW_TRY(sw_mesh_count_edges(part, &edges, error));
    if (edges.non_manifold > 0) {
        bool kept;
        SW_TRY(keep_if_sound(self, part, &kept, error));
        if (kept) {
            return SW_OK;
        }
        SW_TRY(sw_mesh_drop_duplicates(part, false, error));
        SW_TRY(sw_mesh_count_edges(part, &edges, error));
    } else if (edges.unbalanced == 0 && !sw_mesh_is_flat(part)) {
        return keep_shell(self, part, error);
    }
    return mend_patches(self, part, edges.boundary, error);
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
    if (self->capped.area > 1e-6 * area) {
        sw_notes_warn(notes,
                      "%s is open along %u edges, so %u %s capped, adding %.2g%% to its surface; "
                      "check the volume with `seaway hydro`, close the mesh, or state a `hull`",
                      name, self->capped.edges, self->capped.count,
                      self->capped.count == 1 ? "hole was" : "holes were",
                      100.0 * self->capped.area / area);
    }
    if (self->sheet_area > 1e-6 * area) {
        sw_notes_warn(notes,
                      "%s has %u open, flat %s that cannot float, %.2g%% of its "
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
