/* The narrow phase that a mesh's sweeps and overlaps share.
 *
 * A candidate is a triangle that culling in floats could not rule out. Candidates are queued, and
 * their distances from a capsule's axis are then measured in doubles, a group of four at a time.
 * The file ends with the collector that keeps the best hit of a sweep or a closest-point query. */
#ifndef FH_MESH_NARROW_PHASE_H
#define FH_MESH_NARROW_PHASE_H

#include "geometry/hit.h"
#include "geometry/triangle.h"
#include "mesh/quad.h"
#include "mesh/traverse.h"

#define FH_QUEUE_GROUPS 6u
#define FH_QUEUE_CAPACITY (FH_QUEUE_GROUPS * FH_DISTANCE_LANES)

_Static_assert(FH_QUEUE_CAPACITY < 32, "a mask has a bit for each candidate");

/* Start with count 0. */
typedef struct fh_candidate_queue {
    /* Each candidate's quad, and which triangle of it. The extra group is for padding. */
    const fh_quad *quad[FH_QUEUE_CAPACITY + FH_DISTANCE_LANES];
    uint32_t which[FH_QUEUE_CAPACITY + FH_DISTANCE_LANES];
    uint32_t count;
    fh_closest4 closest[FH_QUEUE_GROUPS]; /* set by fh_queue_measure */
    fh_quad scratch[FH_QUEUE_CAPACITY];   /* a grid's quads, each at its first candidate's index */
} fh_candidate_queue;

/* Might the four triangles of another packet not fit? */
FH_INLINE bool fh_queue_is_full(const fh_candidate_queue *queue) {
    return queue->count > FH_QUEUE_CAPACITY - 4;
}

/* Where a grid's next quad can be decoded so that it lasts as long as its candidates. */
FH_INLINE fh_quad *fh_queue_scratch_quad(fh_candidate_queue *queue) {
    FH_ASSERT(queue->count < FH_QUEUE_CAPACITY);
    return &queue->scratch[queue->count];
}

/* Writes all four triangles and advances only past those in the mask, since a branch on the mask
 * could not be predicted. */
FH_INLINE void fh_queue_add(fh_candidate_queue *queue, const fh_quad_packet *packet,
                            uint32_t mask) {
    FH_ASSERT(!fh_queue_is_full(queue));
    uint32_t count = queue->count;
    for (uint32_t bit = 0; bit < 8; bit += 2) {
        queue->quad[count] = fh_quad_of_bit(packet, bit);
        queue->which[count] = fh_triangle_of_bit(bit);
        count += mask >> bit & 1u;
    }
    queue->count = count;
}

/* The single-cell case, a shortcut. A capsule that is small beside a grid's cells mostly lies over
 * just one. Its two triangles are measured as one group, so no traversal or culling could save what
 * it would cost to set up.
 *
 * If everything within the radius of a box is over one cell of a grid, this queues what the box may
 * touch and returns true. low and high are the box's corners, with an axis in each lane. */
FH_INLINE bool fh_queue_single_cell(fh_candidate_queue *queue, const fh_mesh *mesh, fh_d4 low,
                                    fh_d4 high, double radius) {
    FH_ASSERT(queue->count == 0);
    if (mesh->kind != FH_MESH_GRID) {
        return false;
    }

    /* Widen the box by the margin that a rounded AABB would have. */
    const fh_d4 magnitude = fh_d4_max(high, fh_d4_sub(fh_d4_splat(0.0), low));
    const fh_d4 margin = fh_d4_add(fh_d4_mul(magnitude, fh_d4_splat((double)FLT_EPSILON)),
                                   fh_d4_splat(radius * (1.0 + (double)FH_CULL_ERROR)));
    double min[4];
    double max[4];
    fh_d4_store(min, fh_d4_sub(low, margin));
    fh_d4_store(max, fh_d4_add(high, margin));

    uint32_t cell[2];
    for (uint32_t i = 0; i < 2; i++) {
        const fh_grid_axis *axis = &mesh->as.grid.axes[i];
        const fh_cell_range cells =
            fh_cells_between(axis, min[axis->mesh_axis], max[axis->mesh_axis]);
        if (cells.first != cells.last) {
            return false;
        }
        cell[i] = cells.first;
    }

    /* Queue both triangles, unless the cell is a hole or all its corners are to one side. */
    fh_quad *quad = fh_queue_scratch_quad(queue);
    if (!fh_grid_quad(&mesh->as.grid, cell[0], cell[1], quad)) {
        return true;
    }
    bool apart = false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_d4 corners = fh_d4_load_floats(quad->corners[axis]);
        apart |= fh_d4_less(corners, fh_d4_splat(min[axis])) == 15u;
        apart |= fh_d4_less(fh_d4_splat(max[axis]), corners) == 15u;
    }
    if (!apart) {
        fh_queue_add(queue, &(fh_quad_packet){quad, quad, FH_BOTH_TRIANGLES}, FH_BOTH_TRIANGLES);
    }
    return true;
}

/* Transposes four candidates into lanes. Their vertices go in the caller's order, on which the
 * rounding of a distance depends. */
FH_INLINE void fh_queue_load_group(const fh_candidate_queue *queue, size_t first,
                                   fh_triangle4 *group) {
    fh_f4 rows[3][FH_DISTANCE_LANES];
    for (uint32_t lane = 0; lane < FH_DISTANCE_LANES; lane++) {
        const fh_quad *quad = queue->quad[first + lane];
        const uint32_t order = quad->infos[queue->which[first + lane]].attributes >> FH_ORDER_SHIFT;
        for (uint32_t axis = 0; axis < 3; axis++) {
            rows[axis][lane] = fh_f4_load_picked(quad->corners[axis], order);
        }
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        fh_f4_transpose(rows[axis]);
        for (uint32_t vertex = 0; vertex < 3; vertex++) {
            fh_f4_store(group->corners[vertex][axis], rows[axis][vertex]);
        }
    }
}

/* Measures every candidate against the capsule's axis, and returns a mask with a bit for each. It
 * empties the queue, whose candidates stay readable until the next one is added. */
FH_INLINE uint32_t fh_queue_measure(fh_candidate_queue *queue, const fh_dcapsule *capsule) {
    FH_ASSERT(queue->count > 0 && queue->count <= FH_QUEUE_CAPACITY);
    const uint32_t mask = (1u << queue->count) - 1;

    /* Repeat the first candidate in whatever lanes the last group has to spare. */
    const fh_quad *first_quad = queue->quad[0];
    const uint32_t first_which = queue->which[0];
    const size_t count = queue->count;
    for (size_t spare = 0; spare < FH_DISTANCE_LANES - 1; spare++) {
        queue->quad[count + spare] = first_quad;
        queue->which[count + spare] = first_which;
    }

    for (uint32_t group = 0; group * FH_DISTANCE_LANES < queue->count; group++) {
        fh_triangle4 triangles;
        fh_queue_load_group(queue, group * FH_DISTANCE_LANES, &triangles);
        FH_KERNEL(fh_triangle_distance4)
        (&triangles, mask >> group * FH_DISTANCE_LANES & 15u, capsule, &queue->closest[group]);
    }
    queue->count = 0;
    return mask;
}

FH_INLINE fh_face fh_queued_face(const fh_candidate_queue *queue, uint32_t index) {
    return fh_quad_face(queue->quad[index], queue->which[index]);
}

FH_INLINE fh_closest fh_queued_closest(const fh_candidate_queue *queue, uint32_t index) {
    return fh_closest_in_lane(&queue->closest[index / FH_DISTANCE_LANES],
                              index % FH_DISTANCE_LANES);
}

/* ---- Keeping the best hit ---- */

/* Start with hit set and found false. The best hit is kept where the query's caller wants it, so
 * that the first one found is never copied. */
typedef struct fh_hit_collector {
    fh_dhit *hit;
    bool found;
    uint32_t which;
    fh_quad quad; /* a copy, since a grid's quads do not last */
    fh_dhit candidate;
} fh_hit_collector;

/* Where to write a hit before offering it. */
FH_INLINE fh_dhit *fh_collector_next_hit(fh_hit_collector *best) {
    return best->found ? &best->candidate : best->hit;
}

/* Keeps the hit just written if it is the best, and says whether it was. The lower triangle index
 * breaks a tie. */
FH_INLINE bool fh_collector_offer(fh_hit_collector *best, const fh_quad *quad, uint32_t which,
                                  double scale) {
    if (best->found) {
        const int32_t order = fh_compare_hits(&best->candidate, best->hit, scale);
        if (order > 0 ||
            (order == 0 && quad->infos[which].triangle > best->quad.infos[best->which].triangle)) {
            return false;
        }
        *best->hit = best->candidate;
    }
    best->found = true;
    best->which = which;
    best->quad = *quad;
    return true;
}

/* Completes the best hit with what its triangle says. Returns false if there is none. */
FH_INLINE bool fh_collector_finish(const fh_hit_collector *best) {
    if (best->found) {
        const fh_face face = fh_quad_face(&best->quad, best->which);
        best->hit->triangle = face.triangle;
        best->hit->material = face.material;
        fh_describe_face(&face.corners, best->hit);
    }
    return best->found;
}

#endif
