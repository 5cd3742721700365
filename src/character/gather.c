/* Filling the list of obstacles from the world. */
#include "character/surroundings.h"

typedef struct gathering {
    fh_surroundings *around;
    fh_box box;
    const fh_placed *owner;
    fh_obstacle_scan *scan;
    void *question;
} gathering;

static void finish_list(fh_surroundings *around) {
    FH_DISPATCH(fh_localise_batches)
    (around->batches, around->count, around->origin, around->per_radius);
}

/* A full list is scanned and emptied, so nothing is ever dropped. */
static FH_NOINLINE void empty_list(const gathering *g) {
    finish_list(g->around);
    g->scan(g->around, g->question);
    g->around->count = 0;
    g->around->list = FH_LIST_OVERFLOWED;
}

/* Row by row, since compilers make a slow loop of one long memset. */
FH_INLINE void clear_corner(float rounded[3][FH_BATCH]) {
    memset(rounded[0], 0, sizeof rounded[0]);
    memset(rounded[1], 0, sizeof rounded[1]);
    memset(rounded[2], 0, sizeof rounded[2]);
}

FH_INLINE void copy_corner(const fh_dvec *corner, fh_dvec *exact, float rounded[3][FH_BATCH],
                           uint32_t lane) {
    rounded[0][lane] = (float)(exact->x = corner->x);
    rounded[1][lane] = (float)(exact->y = corner->y);
    rounded[2][lane] = (float)(exact->z = corner->z);
}

static bool add_obstacle(void *context, const fh_face *face) {
    const gathering *g = context;
    fh_surroundings *around = g->around;
    if (around->count == FH_MAX_OBSTACLES) {
        empty_list(g);
    }
    const uint32_t index = around->count++;
    const uint32_t lane = index % FH_BATCH;
    fh_batch *batch = &around->batches[index / FH_BATCH];
    if (lane == 0) {
        clear_corner(batch->corners[0]);
        clear_corner(batch->corners[1]);
        clear_corner(batch->corners[2]);
    }
    fh_face *copy = &around->obstacles[index].face;
    around->obstacles[index].owner = g->owner;
    copy->triangle = face->triangle;
    copy->material = face->material;
    copy_corner(&face->corners.a, &copy->corners.a, batch->corners[0], lane);
    copy_corner(&face->corners.b, &copy->corners.b, batch->corners[1], lane);
    copy_corner(&face->corners.c, &copy->corners.c, batch->corners[2], lane);
    return true;
}

static bool add_collider(void *context, const fh_placed *placed) {
    gathering *g = context;
    g->owner = placed;
    if (placed->handle == g->around->def->body) {
        return true;
    }
    g->around->saw_one_way |= placed->one_way;
    if (placed->kind == FH_SHAPE_MESH) {
        return fh_placed_visit_faces(placed, &g->box, add_obstacle, g);
    }
    const fh_face solid = {{.a = {FLT_MAX, 0.0, 0.0}}, FH_NO_TRIANGLE, placed->material};
    return add_obstacle(g, &solid);
}

static FH_NOINLINE void gather(fh_surroundings *around, fh_obstacle_scan *scan, void *question) {
    const fh_region *region = &around->region;
    gathering g = {around, fh_box_around(region->min, region->max, 0.0), NULL, scan, question};
    fh_to_floats(fh_scale(fh_add(region->min, region->max), 0.5), around->origin);
    around->count = 0;
    around->list = FH_LIST_WHOLE;
    fh_world_visit(around->world, &g.box, &around->def->filter, add_collider, &g);
    finish_list(around);
}

/* A question that strays from the region is seldom the last, so the region grows with a margin. */
static void grow_region(fh_surroundings *around, const fh_region *needed) {
    const double margin = 0.5 * (double)around->def->radius;
    const fh_dvec spare = {margin, margin, margin};
    around->region.min = fh_min3(around->region.min, fh_sub(needed->min, spare));
    around->region.max = fh_max3(around->region.max, fh_add(needed->max, spare));
    around->list = FH_LIST_STALE;
}

void fh_scan_region(fh_surroundings *around, const fh_region *region, fh_obstacle_scan *scan,
                    void *question) {
    if (around->list == FH_LIST_OVERFLOWED) {
        around->region = *region; /* with nothing kept, gather no more than is needed */
    } else if (!fh_region_contains(&around->region, region)) {
        grow_region(around, region);
    }
    if (around->list != FH_LIST_WHOLE) {
        gather(around, scan, question);
    }
    scan(around, question);
}
