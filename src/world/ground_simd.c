/* The ground under a point: the highest of the floors that the colliders over it offer. */
#include "world/ground.h"

#include "base/lanes.h"
#include "world/floor.h"

/* A batch fetches the buckets of the point that is this far ahead. */
#define POINTS_AHEAD 8

typedef struct search {
    const fh_world *world;
    const fh_filter *filter;
    fh_drop drop;
    fh_collider collider; /* of the best floor, or 0 */
    float height;         /* of the best floor, or FH_NO_HEIGHT */
    uint32_t best;        /* which of floors it is; the other takes the next candidate */
    fh_placed_floor floors[2];
} search;

FH_INLINE void try_collider(search *s, uint32_t item) {
    const fh_placed *placed = &s->world->slots[item].placed;
    const uint32_t up = fh_up_axis(s->drop.up);
    fh_placed_floor *found = &s->floors[s->best ^ 1];
    if (!fh_filter_sees(s->filter, placed) || placed->bounds.min[up] > s->drop.top ||
        placed->bounds.max[up] < s->height || !fh_floor_of(placed, &s->drop, found)) {
        return;
    }
    const float height = found->floor.height;
    if (height > s->height || (height == s->height && placed->handle < s->collider)) {
        s->collider = placed->handle;
        s->height = height;
        s->best ^= 1;
    }
}

/* A cast down the tree, which ends at the best floor so far. */
typedef struct descent {
    search *search;
    double start, max_distance;
} descent;

static bool try_on_descent(void *context, uint32_t item) {
    descent *down = context;
    try_collider(down->search, item);
    down->max_distance = down->start - (double)down->search->height;
    return true;
}

static FH_NOINLINE void search_tree(search *s) {
    const fh_tree *tree = &s->world->index.tree;
    const double start = fh_min(s->drop.top, fh_tree_bounds(tree).max[fh_up_axis(s->drop.up)]);
    const fh_dvec from = fh_drop_at(&s->drop, start);
    descent down = {s, start, FLT_MAX};
    const fh_tree_path path = {{from, from, 0.0}, fh_down(s->drop.up), &down.max_distance};
    FH_KERNEL(fh_tree_cast)(tree, &path, try_on_descent, &down);
}

FH_INLINE bool is_on_map(const fh_drop *drop) {
    return fabsf(drop->x) <= FH_INDEX_REACH && fabsf(drop->z) <= FH_INDEX_REACH;
}

/* Where to look for a point on one level of the columns. */
typedef struct probe {
    const fh_bucket *bucket;
    uint32_t area;
} probe;

/* Also starts to fetch the buckets, so that those of the props arrive while a tile is searched. */
FH_INLINE void aim_probes(const fh_columns *columns, const fh_drop *drop, probe *probes) {
    const fh_steps finest = fh_steps_at(columns, drop->x, drop->z);
    for (uint32_t i = 0; i < columns->level_count; i++) {
        const fh_steps place = fh_steps_on_level(finest, columns->levels[i]);
        probes[i] = (probe){fh_bucket_at(columns, place, columns->levels[i]), fh_area_between(place, place)};
        fh_prefetch(probes[i].bucket);
    }
}

FH_INLINE void search_columns(search *s) {
    const fh_columns *columns = &s->world->index.columns;
    const uint32_t count = columns->level_count;
    probe probes[FH_COLUMN_LEVELS];
    aim_probes(columns, &s->drop, probes);
    for (uint32_t i = 0; i < count; i++) {
        const fh_bucket *bucket = probes[i].bucket;
        uint32_t lanes = fh_bytes_within(bucket->areas, probes[i].area);
        if (lanes >> FH_CROWDED_LANE != 0) {
            search_tree(s);
            return;
        }
        for (; lanes != 0; lanes &= lanes - 1) {
            try_collider(s, bucket->items[fh_lowest_bit(lanes)]);
        }
    }
}

FH_INLINE bool find_ground(search *s, const fh_world *world, const fh_filter *filter,
                           fh_vec3 point) {
    s->world = world;
    s->filter = filter;
    s->drop = fh_drop_from(point, world->up);
    s->collider = 0;
    s->height = FH_NO_HEIGHT;
    s->best = 0;
    if (is_on_map(&s->drop) && s->drop.top >= -FLT_MAX) {
        search_columns(s);
    }
    return s->collider != 0;
}

bool FH_KERNEL(fh_find_ground)(const fh_world *world, fh_vec3 point, float max_distance,
                               const fh_filter *filter, fh_hit *hit) {
    search s;
    if (world == NULL || !find_ground(&s, world, filter, point)) {
        return false;
    }
    const float distance = fh_narrow(fh_min((double)s.drop.top - (double)s.height, FLT_MAX));
    if (!(distance <= max_distance)) {
        return false;
    }
    if (hit != NULL) {
        const fh_floor *floor = &s.floors[s.best].floor;
        hit->point = point;
        *(world->up == FH_UP_Z ? &hit->point.z : &hit->point.y) = s.height;
        hit->normal = hit->face_normal = fh_narrow_unit(floor->normal);
        hit->distance = distance;
        hit->u = fh_narrow_fraction(floor->u);
        hit->v = fh_narrow_fraction(floor->v);
        hit->triangle = floor->triangle;
        hit->material = floor->material;
        hit->started_inside = s.floors[s.best].inside;
        hit->collider = s.collider;
    }
    return true;
}

FH_INLINE void prefetch_buckets(const fh_columns *columns, fh_drop drop) {
    if (is_on_map(&drop)) {
        probe probes[FH_COLUMN_LEVELS];
        aim_probes(columns, &drop, probes);
    }
}

size_t FH_KERNEL(fh_find_heights)(const fh_world *world, const fh_filter *filter,
                                  const fh_batch *batch) {
    size_t hits = 0;
    for (size_t i = 0; i < batch->count; i++) {
        if (i + POINTS_AHEAD < batch->count) {
            const fh_vec3 ahead = fh_point_at(batch->points, batch->stride, i + POINTS_AHEAD);
            prefetch_buckets(&world->index.columns, fh_drop_from(ahead, world->up));
        }
        search s;
        const bool found =
            find_ground(&s, world, filter, fh_point_at(batch->points, batch->stride, i));
        fh_height_batch_set(batch, i, found ? &s.floors[s.best].floor : NULL);
        hits += found;
    }
    return hits;
}
