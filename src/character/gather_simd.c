/* Filling the list of obstacles from the world. */
#include "character/gather.h"

#include "mesh/traverse.h"

typedef struct gathering {
    fh_box local; /* the box in the owner's frame; first, for fh_search_box */
    fh_box box;
    fh_surroundings *around;
    const fh_placed *owner;
    fh_obstacle_scan *scan;
    void *question;
} gathering;

/* A full list is scanned and emptied, so nothing is ever dropped. */
static FH_NOINLINE void empty_list(const gathering *g) {
    fh_list *list = &g->around->list;
    FH_KERNEL(fh_fill_batches)(list);
    g->scan(g->around, g->question);
    list->count = list->pair_count = 0;
    g->around->state = FH_LIST_OVERFLOWED;
}

/* Writes the pair and both its entries, and moves past only those that are wanted: which they are
 * could not be predicted. */
FH_INLINE void add_pair(fh_list *list, const fh_placed *owner, const fh_pair *pair,
                        uint32_t halves) {
    const uint32_t place = list->pair_count;
    const uint32_t second = list->count + (halves & 1u);
    list->pairs[place] = *pair;
    list->owners[place] = owner;
    list->entries[list->count] = (uint16_t)place;
    list->entries[second] = (uint16_t)(place + FH_SECOND_HALF);
    list->count = second + (halves >> 2 & 1u);
    list->pair_count = place + ((halves & FH_BOTH_HALVES) != 0);
}

/* Returns the list, with room in it for two more pairs. */
FH_INLINE fh_list *make_room(const gathering *g) {
    if (g->around->list.pair_count > FH_MAX_PAIRS - 2) {
        empty_list(g);
    }
    return &g->around->list;
}

FH_INLINE bool add_couple(void *query, const fh_couple *couple) {
    const gathering *g = query;
    const uint32_t halves = fh_halves_near_box(couple, &g->local);
    fh_list *list = make_room(g);
    add_pair(list, g->owner, couple->first, halves);
    add_pair(list, g->owner, couple->second, halves >> 4);
    return true;
}

static bool add_collider(void *context, const fh_placed *placed) {
    /* Its first corner is out of range. */
    static const fh_pair solid = {{{FLT_MAX}}, {{FH_NO_TRIANGLE, 0}}};
    gathering *g = context;
    if (placed->handle == g->around->def->body) {
        return true;
    }
    g->owner = placed;
    g->around->saw_one_way |= placed->one_way;
    if (placed->kind != FH_SHAPE_MESH) {
        add_pair(make_room(g), placed, &solid, 1);
        return true;
    }
    g->around->list.any_moved |= !placed->as_built;
    g->local = placed->as_built ? g->box : fh_box_to_local(&placed->frame, &g->box);
    return fh_search_box(placed->shape.mesh, add_couple, g);
}

void FH_KERNEL(fh_gather)(fh_surroundings *around, fh_obstacle_scan *scan, void *question) {
    fh_list *list = &around->list;
    const fh_region *region = &around->region;
    gathering g = {.box = fh_box_around(region->min, region->max, 0.0),
                   .around = around,
                   .scan = scan,
                   .question = question};
    list->origin = fh_narrow3(fh_scale(fh_add(region->min, region->max), 0.5));
    list->count = list->pair_count = 0;
    list->any_moved = false;
    around->state = FH_LIST_WHOLE;
    fh_world_search(around->world, &g.box, &around->def->filter, add_collider, &g);
    FH_KERNEL(fh_fill_batches)(list);
}
