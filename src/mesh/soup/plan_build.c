/* Building a plan: whether a soup gets one, and how a point is measured in it. */
#include "mesh/soup/soup_build.h"

#include "mesh/soup/soup_ground.h"

/* The plan gets what the rest of the mesh leaves of this many bytes a triangle. */
#define MESH_BYTES_PER_TRIANGLE 95.0

/* What any plan spends: the empty list, the spare run, and the rounding of its blocks of memory. */
#define FIXED_BYTES 256.0

/* With less room than this, the tree serves better than the few long lists that would fit. */
#define MIN_ENTRIES_PER_QUAD 2.0

/* The memory of a mesh with fewer triangles is mostly a fixed cost, and is held to no budget. */
#define FEW_TRIANGLES 100u

#define QUAD_NORMALS_BYTES (2 * sizeof(fh_vec3))

/* The error of a place across the root: the fixed point's last bits. Far from the origin, the
 * rounding of doubles adds to it. */
#define ROOT_BLUR 0x1p-39

/* Keeps a step between levels a normal float. */
#define LEAST_RISE 0x1p-60

/* Makes a lane of a query run from 0 at the origin up to `last`. */
static void fit_lane(fh_xz_index *xz_index, uint32_t lane, double origin, double scale,
                     double last) {
    xz_index->scale[lane] = scale;
    xz_index->offset[lane] = FH_DOUBLE_TO_WHOLE - origin * scale;
    xz_index->last[lane] = FH_DOUBLE_TO_WHOLE + last;
}

/* Ceilings span a little more than the floors do, so that rounding stays inside. */
static void fit_levels(fh_xz_index *xz_index, double lowest, double highest) {
    const double rounding = fh_max(-lowest, highest) * (double)FLT_EPSILON;
    const double rise = fh_max(highest - lowest + rounding, LEAST_RISE);
    const double margin = 0x1p-14 * rise + rounding;
    xz_index->base = (float)(lowest - margin);
    xz_index->step = (float)((rise + 3.0 * margin) / FH_PLAN_LAST_LEVEL);
    fit_lane(xz_index, FH_PLAN_DEPTH, highest, -(double)FH_PLAN_LAST_LEVEL / rise,
             FH_PLAN_LAST_LEVEL);
}

/* A little wide, so that the far sides stay under 1. */
static fh_window window_on(const fh_mesh *mesh, const fh_bounds *box) {
    fh_window window = {.blur = ROOT_BLUR};
    for (uint32_t side = 0; side < 2; side++) {
        const double min = box->min[side * mesh->side_axis];
        const double max = box->max[side * mesh->side_axis];
        window.origin[side] = min;
        window.per_length[side] = (1.0 - 0x1p-36) / (max - min);
        window.blur += 4.0 * DBL_EPSILON * fh_max(-min, max) * window.per_length[side];
    }
    return window;
}

/* Lists the pairs that can be stood on, and fits the plan round them. */
static fh_patch survey_ground(fh_mesh *mesh, uint32_t *quads) {
    const fh_soup *soup = &mesh->as.soup;
    fh_xz_index *xz_index = &mesh->as.soup.xz_index;
    fh_patch root = {.quads = quads};
    fh_bounds box = fh_bounds_empty();
    for (uint32_t slot = 0; slot < soup->quad_count; slot++) {
        fh_prepare_quad(mesh, slot);
        if (fh_is_floor(mesh, slot, 0) || fh_is_floor(mesh, slot, 1)) {
            quads[root.count++] = slot;
            box = fh_bounds_merge(box, fh_quad_bounds(&soup->quads[slot]));
        }
    }
    fh_make_stand_in(mesh);
    if (root.count == 0) {
        return root;
    }
    root.window = window_on(mesh, &box);
    fit_levels(xz_index, box.min[mesh->up_axis], box.max[mesh->up_axis]);
    return root;
}

static void fit_side(fh_xz_index *xz_index, const fh_window *window, uint32_t side,
                     uint32_t cells) {
    const double end = (double)cells * (double)FH_PLAN_ONE;
    fit_lane(xz_index, side, window->origin[side], window->per_length[side] * end, end - 1.0);
}

static bool can_afford(const fh_mesh *mesh, const fh_patch *root, double budget) {
    return (mesh->triangle_count < FEW_TRIANGLES && root->count <= FH_PLAN_BLOCK) ||
           budget >= MIN_ENTRIES_PER_QUAD * FH_PLAN_ENTRY_BYTES * root->count;
}

static void release_normals(fh_mesh *mesh) {
    fh_xz_index *xz_index = &mesh->as.soup.xz_index;
    if (xz_index->has_normals) {
        fh_release(&mesh->heap, xz_index->normals, mesh->as.soup.quad_count + 1,
                   QUAD_NORMALS_BYTES);
    }
    xz_index->has_normals = false;
    xz_index->normals = (fh_vec3 *)mesh->as.soup.quads;
}

/* A soup whose triangles share few edges spends its memory on pairs. The normals are then the first
 * to go, and the whole plan the next. */
static bool make_plan(fh_mesh *mesh, uint32_t *quads, double budget, fh_error *error) {
    fh_xz_index *xz_index = &mesh->as.soup.xz_index;
    const fh_patch root = survey_ground(mesh, quads);
    const bool keeps_normals = can_afford(mesh, &root, budget);
    budget += keeps_normals ? 0.0 : (double)QUAD_NORMALS_BYTES * mesh->as.soup.quad_count;
    if (root.count == 0 || !can_afford(mesh, &root, budget)) {
        fh_release_plan(mesh);
        return true;
    }
    if (!fh_make_plan_cells(mesh, &root, budget, error)) {
        return false;
    }
    if (!keeps_normals) {
        release_normals(mesh);
    }
    fit_side(xz_index, &root.window, FH_PLAN_ACROSS, xz_index->root.columns);
    fit_side(xz_index, &root.window, FH_PLAN_ALONG, xz_index->root.rows);
    xz_index->root_bias = (FH_BITS_OF_WHOLE >> FH_PLAN_BITS) * (xz_index->root.columns + 1u);
    return true;
}

bool fh_build_plan(fh_mesh *mesh, fh_error *error) {
    const uint32_t count = mesh->as.soup.quad_count;
    fh_xz_index *xz_index = &mesh->as.soup.xz_index;
    xz_index->normals = fh_allocate(&mesh->heap, count + 1, QUAD_NORMALS_BYTES, error);
    xz_index->has_normals = xz_index->normals != NULL;
    if (!xz_index->has_normals) {
        return false;
    }
    const double budget =
        MESH_BYTES_PER_TRIANGLE * mesh->triangle_count - (double)mesh->heap.bytes - FIXED_BYTES;
    uint32_t *quads = fh_allocate(&mesh->heap, count, sizeof *quads, error);
    const bool built = quads != NULL && make_plan(mesh, quads, budget, error);
    fh_release(&mesh->heap, quads, count, sizeof *quads);
    return built;
}

void fh_release_plan(fh_mesh *mesh) {
    fh_xz_index *xz_index = &mesh->as.soup.xz_index;
    release_normals(mesh);
    fh_release(&mesh->heap, xz_index->cells, xz_index->cell_count, sizeof *xz_index->cells);
    fh_release(&mesh->heap, xz_index->words, xz_index->word_count, sizeof *xz_index->words);
    *xz_index = (fh_xz_index){.cells = NULL};
}
