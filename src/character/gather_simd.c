/* Filling the list of obstacles from the world. */
#include "character/gather.h"

#include "mesh/traverse.h"

typedef struct gathering {
    fh_bounds local; /* the box in the owner's frame; first, for fh_search_box */
    fh_bounds box;
    fh_surroundings *around;
    const fh_collider_data *owner;
    fh_obstacle_scan *scan;
    void *question;
} gathering;

/* A full list is scanned and emptied, so nothing is ever dropped. */
static FH_NOINLINE void empty_list(const gathering *g) {
    fh_list *list = &g->around->list;
    FH_KERNEL(fh_fill_batches)(list);
    g->scan(g->around, g->question);
    list->count = list->quad_count = 0;
    g->around->state = FH_LIST_OVERFLOWED;
}

/* Writes the pair and both its entries, and moves past only those that are wanted: which they are
 * could not be predicted. */
FH_INLINE void add_quad(fh_list *list, const fh_collider_data *owner, const fh_quad *quad,
                        uint32_t halves) {
    const uint32_t place = list->quad_count;
    const uint32_t second = list->count + (halves & 1u);
    list->quads[place] = *quad;
    list->owners[place] = owner;
    list->entries[list->count] = (uint16_t)place;
    list->entries[second] = (uint16_t)(place + FH_SECOND_HALF);
    list->count = second + (halves >> 2 & 1u);
    list->quad_count = place + ((halves & FH_BOTH_TRIANGLES) != 0);
}

/* Returns the list, with room in it for two more pairs. */
FH_INLINE fh_list *make_room(const gathering *g) {
    if (g->around->list.quad_count > FH_MAX_QUADS - 2) {
        empty_list(g);
    }
    return &g->around->list;
}

FH_INLINE bool add_couple(void *query, const fh_quad_packet *couple) {
    const gathering *g = query;
    const uint32_t halves = fh_packet_in_bounds(couple, &g->local);
    fh_list *list = make_room(g);
    add_quad(list, g->owner, couple->first, halves);
    add_quad(list, g->owner, couple->second, halves >> 4);
    return true;
}

static bool add_collider(void *context, const fh_collider_data *placed) {
    /* Its first corner is out of range. */
    static const fh_quad solid = {{{FLT_MAX}}, {{FH_NO_TRIANGLE, 0}}};
    gathering *g = context;
    if (placed->handle == g->around->def->body) {
        return true;
    }
    g->owner = placed;
    g->around->saw_one_way |= placed->one_way;
    if (placed->kind != FH_COLLIDER_MESH) {
        add_quad(make_room(g), placed, &solid, 1);
        return true;
    }
    g->around->list.any_moved |= !placed->is_identity;
    g->local = placed->is_identity ? g->box : fh_bounds_to_local(&placed->transform, &g->box);
    return fh_traverse_box(placed->shape.mesh, &g->local, (fh_quad_visitor){add_couple, NULL, g});
}

void FH_KERNEL(fh_gather)(fh_surroundings *around, fh_obstacle_scan *scan, void *question) {
    fh_list *list = &around->list;
    const fh_region *region = &around->region;
    gathering g = {.box = fh_bounds_around(region->min, region->max, 0.0),
                   .around = around,
                   .scan = scan,
                   .question = question};
    list->origin = fh_narrow3(fh_scale(fh_add(region->min, region->max), 0.5));
    list->count = list->quad_count = 0;
    list->any_moved = false;
    around->state = FH_LIST_WHOLE;
    fh_world_search(around->world, &g.box, &around->def->filter, add_collider, &g);
    FH_KERNEL(fh_fill_batches)(list);
}
