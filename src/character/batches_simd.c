/* Copying the list's triangles into batches, with one in each lane. */
#include "character/list.h"

#include "base/simd.h"

/* A blur that is wider than the range, and so rules nothing out. */
#define BOUNDLESS (8.0f * FH_BATCH_RANGE)

/* In the world, by corner and then by axis. */
typedef struct triangles {
    fh_f8 corners[3][3];
} triangles;

/* A half has corners 0 and 2 of its pair, and either 1 or 3. */
FH_INLINE void load_as_built(const fh_list *list, uint32_t first, triangles *t) {
    const uint16_t *entries = &list->entries[first];
    const fh_f8 halves = fh_f8_load_shorts(entries, entries + 4);
    for (uint32_t axis = 0; axis < 3; axis++) {
        fh_f8 rows[4];
        for (uint32_t i = 0; i < 4; i++) {
            rows[i] = fh_f8_load_halves(list->quads[entries[i] % FH_SECOND_HALF].corners[axis],
                                        list->quads[entries[i + 4] % FH_SECOND_HALF].corners[axis]);
        }
        fh_f8_transpose(rows);
        t->corners[0][axis] = rows[0];
        t->corners[1][axis] = fh_f8_if_less(halves, fh_f8_splat(FH_SECOND_HALF), rows[1], rows[3]);
        t->corners[2][axis] = rows[2];
    }
}

FH_INLINE void set_corner(float rounded[3][FH_BATCH], uint32_t lane, fh_dvec corner) {
    rounded[0][lane] = (float)corner.x;
    rounded[1][lane] = (float)corner.y;
    rounded[2][lane] = (float)corner.z;
}

/* Placed in doubles, so that a corner is rounded only once. */
FH_INLINE void load_moved(const fh_list *list, uint32_t first, triangles *t) {
    float rounded[3][3][FH_BATCH] = {0};
    for (uint32_t lane = 0; lane < FH_BATCH && first + lane < list->count; lane++) {
        const fh_dtriangle exact = fh_obstacle_of(list, list->entries[first + lane]).face.corners;
        set_corner(rounded[0], lane, exact.a);
        set_corner(rounded[1], lane, exact.b);
        set_corner(rounded[2], lane, exact.c);
    }
    for (uint32_t corner = 0; corner < 3; corner++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            t->corners[corner][axis] = fh_f8_load(rounded[corner][axis]);
        }
    }
}

FH_INLINE void store_batch(const fh_list *list, const triangles *t, float blur, fh_batch *batch) {
    const fh_f8 range = fh_f8_splat(FH_BATCH_RANGE);
    const fh_f8 per_radius = fh_f8_splat(list->per_radius);
    const float origins[3] = {list->origin.x, list->origin.y, list->origin.z};
    fh_f8 size = fh_f8_splat(0.0f);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f8 origin = fh_f8_splat(origins[axis]);
        for (uint32_t corner = 0; corner < 3; corner++) {
            const fh_f8 local = fh_f8_mul(fh_f8_sub(t->corners[corner][axis], origin), per_radius);
            fh_f8_store(batch->corners[corner][axis],
                        fh_f8_min(fh_f8_max(local, fh_f8_splat(-FH_BATCH_RANGE)), range));
            size = fh_f8_max(size, fh_f8_abs(local));
        }
    }
    const fh_f8 rounding = fh_f8_mul_add(size, fh_f8_splat(FH_BATCH_ROUNDING), fh_f8_splat(blur));
    fh_f8_store(batch->blur, fh_f8_if_less(size, range, rounding, fh_f8_splat(BOUNDLESS)));
}

/* In radii, what a corner near the origin loses by being a float, or by being flushed to zero. */
FH_INLINE float blur_at_origin(const fh_list *list) {
    const double remoteness =
        (double)fabsf(list->origin.x) + fabsf(list->origin.y) + fabsf(list->origin.z);
    return (float)fh_min((remoteness * FLT_EPSILON + 8.0 * FLT_MIN) * list->per_radius, BOUNDLESS);
}

/* The spare lanes of the last batch take the first pair. */
void FH_KERNEL(fh_fill_batches)(fh_list *list) {
    const float blur = blur_at_origin(list);
    memset(&list->entries[list->count], 0, FH_BATCH * sizeof *list->entries);
    for (uint32_t first = 0; first < list->count; first += FH_BATCH) {
        triangles t;
        if (list->any_moved) {
            load_moved(list, first, &t);
        } else {
            load_as_built(list, first, &t);
        }
        store_batch(list, &t, blur, &list->batches[first / FH_BATCH]);
    }
}
