/* Filling the list of obstacles from the world. */
#include "character/surroundings.h"

typedef struct gathering {
    fh_surroundings *around;
    fh_box box;
    const fh_placed *owner;
    fh_obstacle_scan *scan;
    void *question;
} gathering;

/* A full list is scanned and emptied, so nothing is ever dropped. */
FH_INLINE uint32_t add_obstacle(const gathering *g, const fh_face *face) {
    fh_surroundings *around = g->around;
    if (around->count == FH_MAX_OBSTACLES) {
        g->scan(around, g->question);
        around->count = 0;
        around->list = FH_LIST_OVERFLOWED;
    }
    const uint32_t index = around->count++;
    if (index % FH_BATCH == 0) {
        memset(&around->batches[index / FH_BATCH], 0, sizeof(fh_batch));
    }
    around->obstacles[index].owner = g->owner;
    around->obstacles[index].face = *face;
    around->batches[index / FH_BATCH].size[index % FH_BATCH] = FH_UNKNOWN_SIZE;
    return index;
}

FH_INLINE void set_corner(float corner[3][FH_BATCH], uint32_t lane, fh_dvec point) {
    corner[0][lane] = (float)point.x;
    corner[1][lane] = (float)point.y;
    corner[2][lane] = (float)point.z;
}

static bool add_triangle(void *context, const fh_face *face) {
    const gathering *g = context;
    const uint32_t index = add_obstacle(g, face);
    const fh_dvec a = fh_in_radii(g->around, face->corners.a);
    const fh_dvec b = fh_in_radii(g->around, face->corners.b);
    const fh_dvec c = fh_in_radii(g->around, face->corners.c);
    const double size = fh_magnitude(fh_max3(fh_max3(fh_abs3(a), fh_abs3(b)), fh_abs3(c)));
    if (size <= FH_CULL_RANGE) {
        fh_batch *batch = &g->around->batches[index / FH_BATCH];
        set_corner(batch->corners[0], index % FH_BATCH, a);
        set_corner(batch->corners[1], index % FH_BATCH, b);
        set_corner(batch->corners[2], index % FH_BATCH, c);
        batch->size[index % FH_BATCH] = (float)size;
    }
    return true;
}

static bool add_collider(void *context, const fh_placed *placed) {
    gathering *g = context;
    g->owner = placed;
    if (placed->handle == g->around->def->body) {
        return true;
    }
    if (placed->kind == FH_SHAPE_MESH) {
        return fh_placed_visit_faces(placed, &g->box, add_triangle, g);
    }
    add_obstacle(g, &(fh_face){.triangle = FH_NO_TRIANGLE, .material = placed->material});
    return true;
}

static void gather(fh_surroundings *around, fh_obstacle_scan *scan, void *question) {
    const fh_region *region = &around->region;
    gathering g = {.around = around,
                   .box = fh_box_around(region->min, region->max, 0.0),
                   .scan = scan,
                   .question = question};
    around->origin = fh_scale(fh_add(region->min, region->max), 0.5);
    around->count = 0;
    around->list = FH_LIST_WHOLE;
    fh_world_visit(around->world, &g.box, &around->def->filter, add_collider, &g);
}

static bool contains(const fh_region *outer, const fh_region *inner) {
    const fh_dvec room = fh_min3(fh_sub(inner->min, outer->min), fh_sub(outer->max, inner->max));
    return fh_min(fh_min(room.x, room.y), room.z) >= 0.0;
}

/* A question that strays from the region is seldom the last, so the region grows with a margin. */
static void grow_region(fh_surroundings *around, const fh_region *needed) {
    const double margin = 0.5 * (double)around->def->radius;
    const fh_dvec spare = {margin, margin, margin};
    around->region.min = fh_min3(around->region.min, fh_sub(needed->min, spare));
    around->region.max = fh_max3(around->region.max, fh_add(needed->max, spare));
    around->list = FH_LIST_STALE;
}

void fh_expect_region(fh_surroundings *around, const fh_region *region) {
    if (around->list != FH_LIST_WHOLE || !contains(&around->region, region)) {
        around->region = *region;
        around->list = FH_LIST_STALE;
    }
}

void fh_scan_region(fh_surroundings *around, const fh_region *region, fh_obstacle_scan *scan,
                    void *question) {
    if (around->list == FH_LIST_OVERFLOWED) {
        around->region = *region; /* with nothing kept, gather no more than is needed */
    } else if (!contains(&around->region, region)) {
        grow_region(around, region);
    }
    if (around->list != FH_LIST_WHOLE) {
        gather(around, scan, question);
    }
    scan(around, question);
}
