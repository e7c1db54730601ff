/* Projected Gauss-Seidel on eight contacts at a time, in single precision. */
#include "kernel/body/lanes.h"
#include "kernel/solver/batches.h"

typedef struct lanes {
    sw_f8 changes[2][SW_LANES];
    sw_f8 largest;
} lanes;

/* The row in a place of one lane of a batch, or NULL. */
SW_INLINE sw_row *row_at(const sw_solver_memory *memory, const sw_batch *batch, uint32_t lane,
                         uint32_t place)
{
    if (lane >= batch->count) {
        return NULL;
    }
    const sw_block *block = &memory->blocks[batch->contacts[lane]];
    if (place >= SW_MANIFOLD_POINTS) {
        return &memory->rows[block->first + block->points + place - SW_MANIFOLD_POINTS];
    }
    return place < block->points ? &memory->rows[block->first + place] : NULL;
}

SW_INLINE uint32_t next_place(const sw_batch *batch, uint32_t place)
{
    return place + 1 == batch->points ? SW_MANIFOLD_POINTS : place + 1;
}

static void pack_row(const sw_solver_memory *memory, sw_batch *batch, uint32_t place)
{
    static const sw_row none;
    sw_batch_row *packed = &batch->rows[place];
    sw_f8 sides[2][SW_LANES];
    float weights[SW_LANES];
    SW_UNROLLED
    for (uint32_t lane = 0; lane < SW_LANES; lane++) {
        const sw_row *found = row_at(memory, batch, lane, place);
        const sw_row *row = found ? found : &none;
        sides[0][lane] = sw_f8_load(row->sides[0]);
        sides[1][lane] = sw_f8_load(row->sides[1]);
        weights[lane] = (float)row->weight;
    }
    for (int side = 0; side < 2; side++) {
        sw_f8_transpose(sides[side]);
        SW_UNROLLED
        for (int i = 0; i < SW_FREEDOMS; i++) {
            packed->sides[side][i] = sides[side][i];
        }
    }
    packed->weight = sw_f8_load(weights);
}

void SW_SIMD(sw_wide_pack)(sw_solver *solver)
{
    const sw_solver_memory *memory = solver->memory;
    for (sw_batch *batch = memory->batches; batch < memory->batches + memory->batch_count;
         batch++) {
        for (uint32_t place = 0; place < SW_CONTACT_ROWS; place = next_place(batch, place)) {
            pack_row(memory, batch, place);
        }
        for (uint32_t lane = 0; lane < SW_LANES; lane++) {
            static const sw_block none;
            const sw_block *block =
                lane < batch->count ? &memory->blocks[batch->contacts[lane]] : &none;
            batch->friction[lane] = block->friction;
            for (int i = 0; i < SW_MANIFOLD_POINTS; i++) {
                batch->radii[i][lane] = block->radii[i];
            }
        }
    }
}

static void load_rows(const sw_solver_memory *memory, sw_batch *batch, uint32_t places)
{
    for (uint32_t place = 0; place < places; place = next_place(batch, place)) {
        sw_batch_row *packed = &batch->rows[place];
        for (uint32_t lane = 0; lane < SW_LANES; lane++) {
            const sw_row *row = row_at(memory, batch, lane, place);
            packed->error[lane] = row ? (float)row->error : 0.0F;
            packed->impulse[lane] = row ? (float)row->impulse : 0.0F;
        }
    }
    for (uint32_t place = 0; place < places; place = next_place(batch, place)) {
        /* Both rows of sliding friction take one step size. */
        const bool slides = place == SW_MANIFOLD_POINTS || place == SW_MANIFOLD_POINTS + 1;
        const sw_f8 weight = slides ? sw_f8_max(batch->rows[SW_MANIFOLD_POINTS].weight,
                                                batch->rows[SW_MANIFOLD_POINTS + 1].weight)
                                    : batch->rows[place].weight;
        batch->rows[place].step = sw_f8_where(weight > 0.0F, 1.0F / sw_f8_at_least(weight, 1e-30F));
    }
}

static void store_rows(const sw_solver_memory *memory, const sw_batch *batch, uint32_t places)
{
    for (uint32_t place = 0; place < places; place = next_place(batch, place)) {
        for (uint32_t lane = 0; lane < batch->count; lane++) {
            sw_row *row = row_at(memory, batch, lane, place);
            if (row) {
                row->impulse = batch->rows[place].impulse[lane];
            }
        }
    }
}

SW_INLINE void gather(const sw_lane_body *bodies, const sw_batch *batch, lanes *l)
{
    SW_UNROLLED
    for (int side = 0; side < 2; side++) {
        SW_UNROLLED
        for (int lane = 0; lane < SW_LANES; lane++) {
            l->changes[side][lane] = sw_f8_load(bodies[batch->bodies[side][lane]].change);
        }
        sw_f8_transpose(l->changes[side]);
    }
}

/* A body without inertia may be in several lanes; its change stays zero in all of them. */
SW_INLINE void scatter(sw_lane_body *bodies, const sw_batch *batch, lanes *l)
{
    SW_UNROLLED
    for (int side = 0; side < 2; side++) {
        l->changes[side][6] = l->changes[side][7] = (sw_f8){0};
        sw_f8_transpose(l->changes[side]);
        SW_UNROLLED
        for (int lane = 0; lane < SW_LANES; lane++) {
            sw_f8_store(l->changes[side][lane], bodies[batch->bodies[side][lane]].change);
        }
    }
}

SW_INLINE void apply(const sw_batch_row *row, sw_f8 impulse, lanes *l)
{
    SW_UNROLLED
    for (int i = 0; i < SW_FREEDOMS; i++) {
        l->changes[0][i] += row->sides[0][i] * impulse;
        l->changes[1][i] += row->sides[1][i] * impulse;
    }
}

/* The impulse that would bring the row to rest, were it unbounded. */
SW_INLINE sw_f8 wanted(const sw_batch_row *row, const lanes *l)
{
    sw_f8 terms[SW_FREEDOMS];
    SW_UNROLLED
    for (int i = 0; i < SW_FREEDOMS; i++) {
        terms[i] = row->sides[0][i] * l->changes[0][i] + row->sides[1][i] * l->changes[1][i];
    }
    const sw_f8 speed = (terms[0] + terms[1]) + (terms[2] + terms[3]) + (terms[4] + terms[5]);
    return row->impulse - row->step * (speed + row->error);
}

SW_INLINE void set_impulse(sw_batch_row *row, sw_f8 impulse, lanes *l)
{
    const sw_f8 change = impulse - row->impulse;
    row->impulse = impulse;
    apply(row, change, l);
    l->largest = sw_f8_max(l->largest, sw_f8_abs(change) * row->weight);
}

SW_INLINE void relax(sw_batch *batch, bool friction, lanes *l)
{
    sw_f8 pressing = {0}, gripping = {0};
    for (uint32_t i = 0; i < batch->points; i++) {
        sw_batch_row *row = &batch->rows[i];
        set_impulse(row, sw_f8_at_least(wanted(row, l), 0.0F), l);
        pressing += row->impulse;
        gripping += row->impulse * batch->radii[i];
    }
    if (!friction) {
        return;
    }
    sw_batch_row *rows = &batch->rows[SW_MANIFOLD_POINTS];
    pressing *= batch->friction;
    gripping *= batch->friction;
    set_impulse(&rows[2], sw_f8_min(sw_f8_max(wanted(&rows[2], l), -gripping), gripping), l);
    const sw_f8 along = wanted(&rows[0], l), across = wanted(&rows[1], l);
    const sw_f8 size = sw_f8_sqrt(along * along + across * across);
    const sw_f8 scale = sw_f8_min(pressing / sw_f8_at_least(size, 1.0e-20F), sw_f8_splat(1.0F));
    set_impulse(&rows[0], along * scale, l);
    set_impulse(&rows[1], across * scale, l);
}

static float sweep(const sw_solver_memory *memory, bool friction)
{
    lanes l = {0};
    for (sw_batch *batch = memory->batches; batch < memory->batches + memory->batch_count;
         batch++) {
        gather(memory->lane_bodies, batch, &l);
        relax(batch, friction, &l);
        scatter(memory->lane_bodies, batch, &l);
    }
    return sw_f8_largest(l.largest)[0];
}

static void warm_start(const sw_solver_memory *memory, const sw_batch *batch, uint32_t places)
{
    lanes l;
    gather(memory->lane_bodies, batch, &l);
    for (uint32_t place = 0; place < places; place = next_place(batch, place)) {
        apply(&batch->rows[place], batch->rows[place].impulse, &l);
    }
    scatter(memory->lane_bodies, batch, &l);
}

double SW_SIMD(sw_wide_sweep)(sw_solver *solver, sw_sweeps plan)
{
    const sw_solver_memory *memory = solver->memory;
    const uint32_t places = plan.friction ? SW_CONTACT_ROWS : SW_MANIFOLD_POINTS;
    for (uint32_t i = 0; i < solver->body_count; i++) {
        for (int k = 0; k < SW_LANES; k++) {
            memory->lane_bodies[i].change[k] =
                k < SW_FREEDOMS ? (float)solver->bodies[i].change[k] : 0.0F;
        }
    }
    for (sw_batch *batch = memory->batches; batch < memory->batches + memory->batch_count;
         batch++) {
        load_rows(memory, batch, places);
        if (plan.warm_start) {
            warm_start(memory, batch, places);
        }
    }
    double largest = INFINITY;
    for (uint32_t i = 0; i < plan.count && !(largest <= plan.tolerance); i++) {
        largest = sweep(memory, plan.friction);
    }
    for (uint32_t i = 0; i < memory->batch_count; i++) {
        store_rows(memory, &memory->batches[i], places);
    }
    for (uint32_t i = 0; i < solver->body_count; i++) {
        for (int k = 0; k < SW_FREEDOMS; k++) {
            solver->bodies[i].change[k] = memory->lane_bodies[i].change[k];
        }
    }
    return largest;
}
