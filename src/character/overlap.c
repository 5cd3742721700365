/* What a capsule that does not move overlaps or touches. */
#include "character/search.h"

/* A one-way platform that is further into the character, in radii, has passed its feet. */
#define DEEPEST_LIFT 1.5

/* However much a capsule gives, its axis keeps off the character's: no rail is jostled through. */
fh_closest fh_solid_gap(const fh_surroundings *around, const fh_collider_data *solid,
                        const fh_dvec *a, const fh_dvec *b) {
    fh_closest gap = fh_collider_distance(solid, a, b);
    if (solid->kind == FH_COLLIDER_CAPSULE) {
        const double radius = (double)solid->shape.capsule.radius * solid->transform.scale;
        gap.distance += fh_min(around->give, radius + 0.5 * (double)around->def->radius);
    }
    return gap;
}

/* A one-way platform that the character has not gone into has risen into its feet, and lifts it. */
static bool is_sought(const fh_surroundings *around, const fh_search *s,
                      const fh_collider_data *owner, const fh_closest *gap) {
    if (!owner->one_way || s->one_way_only) {
        return owner->one_way == s->one_way_only;
    }
    const double radius = s->capsule->radius;
    const double deepest = around->passing ? around->slack : DEEPEST_LIFT * radius;
    return radius - gap->distance <= deepest && fh_is_walkable(around, gap->normal);
}

static void offer_overlap(const fh_surroundings *around, fh_search *s,
                          const fh_obstacle *obstacle) {
    const fh_closest gap = fh_obstacle_gap(around, obstacle, &s->capsule->a, &s->capsule->b);
    const double depth = s->capsule->radius - gap.distance;
    if (depth > around->slop && is_sought(around, s, obstacle->owner, &gap) &&
        fh_offer(s, obstacle, &gap, gap.distance)) {
        s->best->depth = depth;
    }
}

static void scan_for_deepest(const fh_surroundings *around, void *question) {
    fh_search *s = question;
    fh_suspect suspects[FH_MAX_OBSTACLES];
    const uint32_t count = fh_list_suspects(around, s, suspects);
    for (uint32_t i = 0; i < count; i++) {
        const fh_obstacle obstacle = fh_obstacle_of(&around->list, suspects[i].entry);
        if (!fh_is_cleared(around, s, &obstacle)) {
            offer_overlap(around, s, &obstacle);
        }
    }
}

bool fh_deepest_touch(fh_surroundings *around, const fh_dcapsule *capsule, fh_touch *touch) {
    fh_search s = {.capsule = capsule, .best = touch};
    fh_run_search(around, &s, scan_for_deepest);
    return s.found;
}

bool fh_is_inside_one_way(fh_surroundings *around, const fh_dcapsule *capsule) {
    fh_touch touch;
    fh_search s = {.capsule = capsule, .best = &touch, .one_way_only = true};
    fh_run_search(around, &s, scan_for_deepest);
    return s.found && touch.depth > around->slack;
}

bool fh_overlaps_obstacle(const fh_surroundings *around, const fh_dcapsule *capsule,
                          const fh_obstacle *obstacle) {
    const fh_closest gap = fh_obstacle_gap(around, obstacle, &capsule->a, &capsule->b);
    return capsule->radius - gap.distance > around->slop;
}

typedef struct named_search {
    const fh_dcapsule *capsule;
    const fh_hit *name;
    fh_touch *touch;
    bool touches;
} named_search;

static void scan_for_named(const fh_surroundings *around, void *question) {
    named_search *s = question;
    const fh_list *list = &around->list;
    for (uint32_t i = 0; i < list->count; i++) {
        const uint32_t quad = list->entries[i] % FH_SECOND_HALF;
        const uint32_t half = list->entries[i] / FH_SECOND_HALF;
        if (list->quads[quad].infos[half].triangle == s->name->triangle &&
            list->owners[quad]->handle == s->name->collider) {
            const fh_obstacle obstacle = fh_obstacle_of(list, list->entries[i]);
            const fh_closest gap =
                fh_obstacle_gap(around, &obstacle, &s->capsule->a, &s->capsule->a);
            s->touches = fabs(gap.distance - s->capsule->radius) <= around->slop;
            fh_set_touch(s->touch, &obstacle, &gap);
            return;
        }
    }
}

bool fh_still_touches(fh_surroundings *around, const fh_dcapsule *capsule, const fh_hit *hit,
                      fh_touch *touch) {
    const fh_dcapsule reach = {capsule->a, capsule->a, capsule->radius + around->slop};
    const fh_region region = fh_region_swept(&reach, (fh_dvec){0.0, 0.0, 0.0});
    named_search s = {capsule, hit, touch, false};
    fh_scan_region(around, &region, scan_for_named, &s);
    return s.touches;
}
