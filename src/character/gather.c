/* Filling the list of obstacles from the world. */
#include "character/surroundings.h"

typedef struct gathering {
    fh_surroundings *around;
    fh_box box;
    fh_dvec viewpoint;
    const fh_placed *owner;
    fh_obstacle_scan *scan;
    void *question;
} gathering;

/* A full list is scanned and emptied, so nothing is ever dropped. */
static fh_obstacle *next_obstacle(const gathering *g) {
    fh_surroundings *around = g->around;
    if (around->count == FH_MAX_OBSTACLES) {
        g->scan(around, g->question);
        around->count = 0;
        around->list = FH_LIST_OVERFLOWED;
    }
    return &around->obstacles[around->count++];
}

/* A triangle's first plane is its own, facing the character. */
static bool add_triangle(void *context, const fh_face *face) {
    const gathering *g = context;
    const fh_dvec area = fh_area_normal(&face->corners);
    const double squared = fh_dot(area, area);
    if (squared < DBL_MIN) {
        return true; /* placing it rounded its area away */
    }
    const double side = fh_dot(area, fh_sub(g->viewpoint, face->corners.a)) < 0.0 ? -1.0 : 1.0;
    fh_obstacle *obstacle = next_obstacle(g);
    obstacle->owner = g->owner;
    obstacle->face = *face;
    obstacle->normal = fh_scale(area, side / sqrt(squared));
    obstacle->offset = fh_dot(obstacle->normal, face->corners.a);
    obstacle->tilt = 1.0 - fabs(fh_dot(obstacle->normal, g->around->up));
    return true;
}

static bool add_collider(void *context, const fh_placed *placed) {
    gathering *g = context;
    if (placed->handle == g->around->def->body) {
        return true;
    }
    if (placed->kind == FH_SHAPE_MESH) {
        g->owner = placed;
        return fh_placed_visit_faces(placed, &g->box, add_triangle, g);
    }
    /* A solid has no plane until its gap is measured: a zero normal rules nothing out. */
    *next_obstacle(g) = (fh_obstacle){
        .owner = placed, .face = {.triangle = FH_NO_TRIANGLE, .material = placed->material}};
    return true;
}

static void gather(fh_surroundings *around, fh_obstacle_scan *scan, void *question) {
    const fh_region *region = &around->region;
    gathering g = {.around = around,
                   .box = fh_box_around(region->min, region->max, 0.0),
                   .viewpoint = fh_scale(fh_add(region->min, region->max), 0.5),
                   .scan = scan,
                   .question = question};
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
