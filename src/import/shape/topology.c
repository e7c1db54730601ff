#include "import/shape/topology.h"

#include "kernel/sort.h"

static uint64_t edge_key(const sw_mesh *mesh, uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a * mesh->vertex_count + b : (uint64_t)b * mesh->vertex_count + a;
}

sw_side *sw_mesh_sides(sw_mesh *mesh, sw_arena *arena)
{
    const uint32_t count = 3 * mesh->triangle_count;
    sw_side *sides = sw_arena_alloc(arena, count, sizeof *sides);
    sw_keyed *order = sw_arena_alloc(arena, count, sizeof *order);
    for (uint32_t s = 0; order && s < count; s++) {
        order[s] = (sw_keyed){edge_key(mesh, sw_side_from(mesh, s), sw_side_to(mesh, s)), s};
    }
    if (mesh->failed || !sides || !order || !sw_keyed_sort(order, count)) {
        mesh->failed = true;
        return NULL;
    }
    for (uint32_t i = 0, start = 0; i < count; i++) {
        const uint32_t side = order[i].index, first = order[start].index;
        const bool last = i + 1 == count || order[i + 1].key != order[i].key;
        sides[side].next = last ? first : order[i + 1].index;
        sides[first].uses++;
        sides[first].balance += sw_side_from(mesh, side) == sw_side_from(mesh, first) ? 1 : -1;
        start = last ? i + 1 : start;
    }
    return sides;
}

sw_edge_counts sw_mesh_count_edges(sw_mesh *mesh)
{
    sw_arena scratch = {0};
    const sw_side *sides = sw_mesh_sides(mesh, &scratch);
    sw_edge_counts counts = {0};
    for (uint32_t s = 0; sides && s < 3 * mesh->triangle_count; s++) {
        counts.boundary += sides[s].uses == 1;
        counts.non_manifold += sides[s].uses > 2;
        counts.unbalanced += sides[s].balance != 0;
    }
    sw_arena_free(&scratch);
    return counts;
}

/* Adds a triangle's new neighbours, but only one, if `turning`, of those wound against it. */
static uint32_t add_neighbours(sw_part_search *self, uint32_t triangle, bool turning,
                               uint32_t count)
{
    const bool patch = self->kind == SW_PART_PATCH;
    for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; side++) {
        const uint32_t other = self->sides[side].next;
        const bool clash =
            patch && sw_side_from(self->mesh, side) == sw_side_from(self->mesh, other);
        if (self->facing[other / 3] != 0 || (patch && self->sides[other].next != side) ||
            (clash && !turning)) {
            continue;
        }
        self->facing[other / 3] = (int8_t)(self->facing[triangle] * (clash ? -1 : 1));
        self->members[count++] = other / 3;
        turning &= !clash;
    }
    return count;
}

/* Triangles that already agree are gathered before any is turned. Otherwise one twisted spot,
 * which no winding can satisfy, would turn over a whole region that was right. */
static uint32_t gather_part(sw_part_search *self, uint32_t seed)
{
    uint32_t count = 1;
    self->members[0] = seed;
    self->facing[seed] = 1;
    for (uint32_t agreed = 0, turned = 0; turned < count;) {
        if (agreed < count) {
            count = add_neighbours(self, self->members[agreed++], false, count);
        } else {
            count = add_neighbours(self, self->members[turned], true, count);
            turned += agreed == count;
        }
    }
    return count;
}

static void copy_part(sw_part_search *self, uint32_t count, sw_mesh *part)
{
    part->vertex_count = part->triangle_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *old = self->mesh->triangles[self->members[i]];
        uint32_t corners[3];
        for (int k = 0; k < 3; k++) {
            if (self->numbers[old[k]] == 0) {
                self->numbers[old[k]] = 1 + sw_mesh_add_vertex(part, self->mesh->vertices[old[k]]);
            }
            corners[k] = self->numbers[old[k]] - 1;
        }
        const bool turned = self->facing[self->members[i]] < 0;
        sw_mesh_add_triangle(part, corners[0], corners[turned ? 2 : 1], corners[turned ? 1 : 2]);
    }
    for (uint32_t i = 0; i < 3 * count; i++) {
        self->numbers[self->mesh->triangles[self->members[i / 3]][i % 3]] = 0;
    }
}

sw_part_search sw_mesh_parts(sw_mesh *mesh, sw_part_kind kind)
{
    sw_part_search self = {.mesh = mesh, .kind = kind};
    self.sides = sw_mesh_sides(mesh, &self.scratch);
    self.facing = sw_arena_alloc(&self.scratch, mesh->triangle_count, sizeof *self.facing);
    self.members = sw_arena_alloc(&self.scratch, mesh->triangle_count, sizeof *self.members);
    self.numbers = sw_arena_alloc(&self.scratch, mesh->vertex_count, sizeof *self.numbers);
    mesh->failed |= !self.facing || !self.members || !self.numbers;
    return self;
}

bool sw_next_part(sw_part_search *search)
{
    search->mesh->failed |= search->part.failed;
    for (; !search->mesh->failed && search->seed < search->mesh->triangle_count; search->seed++) {
        if (search->facing[search->seed] == 0) {
            copy_part(search, gather_part(search, search->seed), &search->part);
            return true;
        }
    }
    sw_mesh_free(&search->part);
    sw_arena_free(&search->scratch);
    return false;
}

/* A triangle by its lowest vertex, the edge across from it, and the way it faces. */
typedef struct signature {
    uint32_t lowest;
    uint64_t edge;
    int facing;
} signature;

static signature signature_of(const sw_mesh *mesh, uint32_t triangle)
{
    const uint32_t *v = mesh->triangles[triangle];
    const int k = v[0] < v[1] && v[0] < v[2] ? 0 : (v[1] < v[2] ? 1 : 2);
    const uint32_t a = v[(k + 1) % 3], b = v[(k + 2) % 3];
    return (signature){v[k], edge_key(mesh, a, b), a < b ? 1 : -1};
}

static bool sort_by_signature(const sw_mesh *mesh, sw_keyed *order)
{
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        order[t] = (sw_keyed){signature_of(mesh, t).edge, t};
    }
    const bool sorted = sw_keyed_sort(order, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        order[i].key = signature_of(mesh, order[i].index).lowest;
    }
    return sorted && sw_keyed_sort(order, mesh->triangle_count);
}

void sw_mesh_drop_duplicates(sw_mesh *mesh, bool cancel)
{
    sw_arena scratch = {0};
    sw_keyed *order = sw_arena_alloc(&scratch, mesh->triangle_count, sizeof *order);
    mesh->failed |= !order || !sort_by_signature(mesh, order);
    for (uint32_t i = 0; !mesh->failed && i < mesh->triangle_count;) {
        const uint32_t kept = order[i].index;
        const signature first = signature_of(mesh, kept);
        int agreeing = 1;
        for (i++; i < mesh->triangle_count; i++) {
            const signature other = signature_of(mesh, order[i].index);
            if (other.lowest != first.lowest || other.edge != first.edge) {
                break;
            }
            agreeing += other.facing * first.facing;
            sw_mesh_drop_triangle(mesh, order[i].index);
        }
        if (agreeing < 0) {
            sw_mesh_flip_triangle(mesh, kept);
        } else if (agreeing == 0 && cancel) {
            sw_mesh_drop_triangle(mesh, kept);
        }
    }
    sw_arena_free(&scratch);
    sw_mesh_compact(mesh);
}
