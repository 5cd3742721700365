/* Filling the list of obstacles from the world. */
#include "character/surroundings.h"

#include "mesh/box_search.h"

typedef struct gathering {
    fh_box local; /* the box in the owner's frame; first, for fh_search_box */
    fh_box box;
    fh_surroundings *around;
    const fh_placed *owner;
    uint32_t pair_count;
    bool any_placed; /* some mesh is not where it was built */
    fh_obstacle_scan *scan;
    void *question;
} gathering;

/* A half has corners 0 and 2 of its pair, and either 1 or 3. */
FH_INLINE void fill_batch(const fh_pair *pairs, const uint16_t *halves, fh_batch *batch) {
    const fh_pair *of_lane[FH_BATCH];
    float half_of_lane[FH_BATCH];
    for (uint32_t lane = 0; lane < FH_BATCH; lane++) {
        of_lane[lane] = &pairs[halves[lane] / 2];
        half_of_lane[lane] = (float)(halves[lane] % 2);
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        fh_f8 rows[4];
        for (uint32_t i = 0; i < 4; i++) {
            rows[i] = fh_f8_load_halves(of_lane[i]->corners[axis], of_lane[i + 4]->corners[axis]);
        }
        fh_f8_transpose(rows);
        fh_f8_store(batch->corners[0][axis], rows[0]);
        fh_f8_store(batch->corners[1][axis],
                    fh_f8_if_less(fh_f8_splat(0.0f), fh_f8_load(half_of_lane), rows[3], rows[1]));
        fh_f8_store(batch->corners[2][axis], rows[2]);
    }
}

FH_INLINE void set_corner(float rounded[3][FH_BATCH], uint32_t lane, fh_dvec corner) {
    rounded[0][lane] = (float)corner.x;
    rounded[1][lane] = (float)corner.y;
    rounded[2][lane] = (float)corner.z;
}

static FH_NOINLINE void place_corners(fh_surroundings *around) {
    for (uint32_t i = 0; i < around->count; i++) {
        if (!around->owners[around->halves[i] / 2]->as_built) {
            const fh_dtriangle t = fh_obstacle_at(around, i).face.corners;
            fh_batch *batch = &around->batches[i / FH_BATCH];
            set_corner(batch->corners[0], i % FH_BATCH, t.a);
            set_corner(batch->corners[1], i % FH_BATCH, t.b);
            set_corner(batch->corners[2], i % FH_BATCH, t.c);
        }
    }
}

static void finish_list(const gathering *g) {
    fh_surroundings *around = g->around;
    memset(&around->halves[around->count], 0, FH_BATCH * sizeof *around->halves);
    for (uint32_t first = 0; first < around->count; first += FH_BATCH) {
        fill_batch(around->pairs, &around->halves[first], &around->batches[first / FH_BATCH]);
    }
    if (g->any_placed) {
        place_corners(around);
    }
    FH_KERNEL(fh_localise_batches)
    (around->batches, around->count, around->origin, around->per_radius);
}

/* A full list is scanned and emptied, so nothing is ever dropped. */
static FH_NOINLINE void empty_list(gathering *g) {
    finish_list(g);
    g->scan(g->around, g->question);
    g->around->count = g->pair_count = 0;
    g->around->list = FH_LIST_OVERFLOWED;
}

/* Writes the pair and both its halves, and moves past only those that are wanted: which they are
 * could not be predicted. */
FH_INLINE void add_pair(gathering *g, const fh_pair *pair, uint32_t halves) {
    fh_surroundings *around = g->around;
    const uint32_t place = g->pair_count;
    const uint32_t second = around->count + (halves & 1u);
    around->pairs[place] = *pair;
    around->owners[place] = g->owner;
    around->halves[around->count] = (uint16_t)(2 * place);
    around->halves[second] = (uint16_t)(2 * place + 1);
    around->count = second + (halves >> 2 & 1u);
    g->pair_count = place + ((halves & FH_BOTH_HALVES) != 0);
}

FH_INLINE void make_room(gathering *g) {
    if (g->pair_count > FH_MAX_PAIRS - 2) {
        empty_list(g);
    }
}

FH_INLINE bool add_couple(void *query, const fh_couple *couple) {
    gathering *g = query;
    const uint32_t halves = fh_halves_near_box(couple, &g->local);
    make_room(g);
    add_pair(g, couple->first, halves);
    add_pair(g, couple->second, halves >> 4);
    return true;
}

static bool add_collider(void *context, const fh_placed *placed) {
    static const fh_pair solid = {{{FLT_MAX}}, {{FH_NO_TRIANGLE, 0}}};
    gathering *g = context;
    if (placed->handle == g->around->def->body) {
        return true;
    }
    g->owner = placed;
    g->around->saw_one_way |= placed->one_way;
    if (placed->kind != FH_SHAPE_MESH) {
        make_room(g);
        add_pair(g, &solid, 1);
        return true;
    }
    g->any_placed |= !placed->as_built;
    g->local = placed->as_built ? g->box : fh_box_to_local(&placed->frame, &g->box);
    return fh_search_box(placed->shape.mesh, add_couple, g);
}

void FH_KERNEL(fh_gather)(fh_surroundings *around, fh_obstacle_scan *scan, void *question) {
    const fh_region *region = &around->region;
    gathering g = {.box = fh_box_around(region->min, region->max, 0.0),
                   .around = around,
                   .scan = scan,
                   .question = question};
    fh_to_floats(fh_scale(fh_add(region->min, region->max), 0.5), around->origin);
    around->count = 0;
    around->list = FH_LIST_WHOLE;
    fh_world_search(around->world, &g.box, &around->def->filter, add_collider, &g);
    finish_list(&g);
}
