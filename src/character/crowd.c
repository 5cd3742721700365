/* Giving way to other characters. They step on their own, each seeing the others where their bodies
 * were last put, so they do overlap, and each undoes its share of that.
 *
 * Giving way is a horizontal walk that scenery stops like any other, so no crowd pushes anyone
 * through a wall. It does not see the crowd, so one who is hemmed in passes the overlap on to those
 * further out. Equals share an overlap in halves. A character under pressure, from scenery that
 * moves or from another under pressure, keeps its position, and the next gives way in full: so a
 * push passes along a row. Pressure counts the characters from what pushes, starting at 1. */
#include "character/controller.h"

/* A character is not taken for one that is more than this many times as wide. */
#define WIDEST_CHARACTER 2.0
/* The sine of the angle, 3 degrees, within which a capsule stands as this character does. */
#define STANDS_ALIKE 0.05
/* A body that is left this part of the radius deeper than its own share will undo is a crush. */
#define CRUSHED_BY_BODY 0.25
/* Characters on one spot spread along Vogel's spiral (A better way to construct the sunflower
 * head, 1979). At this pitch, in radii, no two of them touch. */
#define SPIRAL_PITCH 1.3
/* They go no further than this many heights at once. The rest is left to the overlaps. */
#define WIDEST_SPIRAL 2.0
#define GOLDEN_ANGLE_COSINE (-0.7373688780783197)
#define GOLDEN_ANGLE_SINE 0.6754902942615238

/* ---- Finding the crowd ----------------------------------------------------------------------- */

typedef struct crowd_search {
    const fh_step_state *state;
    double rounding; /* of a body's floats */
    fh_crowd *crowd;
} crowd_search;

/* A game may keep its characters' capsules up to date by itself, so that they are not bodies. One
 * that stands beside the character as its like may yet be a character. */
bool fh_stands_like_character(const fh_step_config *config, const fh_collider_data *collider) {
    if (config->def->body == 0 || !fh_collider_is_capsule(collider) || collider->one_way ||
        fh_travel_of(config->timeline, collider)->seconds > 0.0) {
        return false;
    }
    const fh_dcapsule capsule = fh_collider_capsule(collider);
    const fh_dvec axis = fh_sub(capsule.b, capsule.a);
    return capsule.radius <= WIDEST_CHARACTER * (double)config->def->radius &&
           fh_length(fh_horizontal(config, axis)) <= STANDS_ALIKE * fh_length(axis);
}

static bool may_be_character(const fh_step_config *config, const fh_collider_data *collider,
                             fh_dvec normal) {
    return fh_stands_like_character(config, collider) && !fh_is_walkable(config, normal) &&
           !fh_is_walkable(config, fh_negate(normal));
}

static bool is_deeper_in_crowd(const fh_obstacle_hit *a, const fh_obstacle_hit *b) {
    return a->depth != b->depth ? a->depth > b->depth
                                : fh_collider_precedes(a->obstacle.collider, b->obstacle.collider);
}

/* Skins do not count. A walker stops at its own skin, and would otherwise push along anyone whose
 * skin is thicker. */
static void add_to_crowd(const fh_step_config *config, void *context, const fh_obstacle_hit *hit) {
    const crowd_search *search = context;
    const fh_collider_data *collider = hit->obstacle.collider;
    const double skin = search->state->radius - (double)config->def->radius;
    if (!fh_collider_is_capsule(collider) || hit->depth <= skin + search->rounding ||
        !(collider->is_body ? !collider->one_way
                            : may_be_character(config, collider, hit->normal))) {
        return;
    }
    fh_crowd *crowd = search->crowd;
    uint32_t index = crowd->count;
    crowd->count += crowd->count < FH_MAX_NEIGHBOURS;
    for (; index > 0 && is_deeper_in_crowd(hit, &crowd->overlaps[index - 1]); index--) {
        if (index < FH_MAX_NEIGHBOURS) {
            crowd->overlaps[index] = crowd->overlaps[index - 1];
        }
    }
    if (index < FH_MAX_NEIGHBOURS) {
        crowd->overlaps[index] = *hit;
    }
}

void fh_find_crowd(const fh_step_config *config, const fh_step_state *state, fh_crowd *crowd) {
    crowd->count = 0;
    if (config->cache->saw_capsule) {
        const fh_obstacle_query body = fh_capsule_query(state, state->centre);
        const double rounding = 4.0 * (double)FLT_EPSILON * fh_magnitude(state->centre);
        crowd_search search = {state, rounding + config->slop, crowd};
        fh_visit_overlaps(config, &body, add_to_crowd, &search);
    }
    crowd->on_same_spot = config->cache->neighbours.on_same_spot;
    crowd->earlier_on_same_spot = config->cache->neighbours.earlier_on_same_spot;
    crowd->exempt.bodies = true;
    crowd->exempt.count = crowd->count;

    /* A capsule that is no body may be a post, and no body is to push anyone into that. It passes
     * for one of the crowd only when the push comes from its like. */
    crowd->exempt.capsules = false;
    for (uint32_t i = 0; i < crowd->count; i++) {
        crowd->exempt.colliders[i] = crowd->overlaps[i].obstacle.collider;
        crowd->exempt.capsules |= !crowd->exempt.colliders[i]->is_body;
    }
}

/* ---- Giving way ------------------------------------------------------------------------------ */

/* Characters on one spot have nothing to tell them apart but the order of their bodies. The first
 * takes the last position of the spiral, so that the positions also differ if each character leaves
 * before the next one steps. */
static fh_dvec way_off_shared_spot(const fh_step_config *config, const fh_crowd *crowd) {
    const uint32_t count = crowd->on_same_spot + 1;
    const uint32_t index = crowd->earlier_on_same_spot > 0 ? crowd->earlier_on_same_spot : count;

    /* Turn by the golden angle index times, as a power of a complex number. */
    fh_dvec2 direction = {1.0, 0.0};
    fh_dvec2 turn = {GOLDEN_ANGLE_COSINE, GOLDEN_ANGLE_SINE};
    for (uint32_t bits = index; bits != 0; bits >>= 1) {
        if ((bits & 1u) != 0) {
            direction = (fh_dvec2){direction.x * turn.x - direction.z * turn.z,
                                   direction.x * turn.z + direction.z * turn.x};
        }
        turn = (fh_dvec2){turn.x * turn.x - turn.z * turn.z, 2.0 * turn.x * turn.z};
    }
    const double widest = fh_min(SPIRAL_PITCH * (double)config->def->radius * sqrt(count),
                                 WIDEST_SPIRAL * (double)config->def->height);
    const fh_dvec right = fh_any_horizontal(config);
    return fh_scale(
        fh_advance(fh_scale(right, direction.x), fh_cross(right, config->up), direction.z),
        widest * sqrt((double)index / count));
}

/* The pressure that the crowd puts on a character, or 0. One that was nearer to what pushes than a
 * neighbour takes none from it, or the two would hand it to and fro. */
static uint8_t pressure_from_crowd(const fh_step_config *config, const fh_crowd *crowd) {
    const uint8_t former = config->character->internal.pressure;
    uint8_t least = 0;
    for (uint32_t i = 0; i < crowd->count; i++) {
        const uint8_t other = crowd->overlaps[i].obstacle.collider->links.pressure;
        if (other > 0 && other < UINT8_MAX && (former == 0 || other < former) &&
            (least == 0 || other < least - 1)) {
            least = other + 1;
        }
    }
    return least;
}

/* The part of an overlap that this character undoes. A capsule that is no body pushes in full,
 * unless the character has walked into it: two that did so and each undid it all would part and
 * collide for ever. */
static double share_of_overlap(const fh_step_config *config, const fh_obstacle_hit *overlap,
                               fh_dvec heading, uint8_t pressure) {
    const fh_collider_data *other = overlap->obstacle.collider;
    if (!other->is_body) {
        return fh_points_along(config, fh_negate(heading), overlap->normal) ? 0.5 : 1.0;
    }
    if (config->def->body == 0) {
        return 1.0;
    }
    if (pressure == 0 || other->links.pressure == pressure) {
        return 0.5;
    }
    return other->links.pressure > 0 && other->links.pressure < pressure ? 1.0 : 0.0;
}

bool fh_give_way_to_crowd(const fh_step_config *scenery, fh_step_state *state,
                          const fh_crowd *crowd, fh_dvec heading, uint8_t *pressure) {
    FH_ASSERT(scenery->exempt == &crowd->exempt && crowd->count > 0);
    if (*pressure == 0) {
        *pressure = pressure_from_crowd(scenery, crowd);
    }

    /* Add up the shares, but go no further than the greatest asks. One who is on top of another
     * rises, and one underneath leaves it to that one. */
    double shares[FH_MAX_NEIGHBOURS];
    fh_dvec aside = {0.0, 0.0, 0.0};
    double furthest = 0.0;
    double lift = 0.0;
    for (uint32_t i = 0; i < crowd->count; i++) {
        const fh_obstacle_hit *overlap = &crowd->overlaps[i];
        shares[i] = share_of_overlap(scenery, overlap, heading, *pressure);
        if (fh_is_walkable(scenery, overlap->normal)) {
            lift = fh_max(lift, overlap->depth / fh_vertical(scenery, overlap->normal));
        } else if (!fh_is_walkable(scenery, fh_negate(overlap->normal))) {
            const fh_dvec away = fh_unit_or(fh_horizontal(scenery, overlap->normal), aside);
            aside = fh_advance(aside, away, shares[i] * overlap->depth);
            furthest = fh_max(furthest, shares[i] * overlap->depth);
        }
    }
    const double length = fh_length(aside);
    aside = length > furthest ? fh_scale(aside, furthest / length) : aside;
    const bool shares_spot = crowd->on_same_spot > 0 && lift == 0.0;

    const fh_dvec start = state->centre;
    fh_obstacle_hit ceiling;
    fh_move_until_hit(scenery, state, fh_scale(scenery->up, lift), &ceiling);
    fh_walk(scenery, state, shares_spot ? way_off_shared_spot(scenery, crowd) : aside, false);

    /* Report the overlaps, and see whether any is left beyond the other's own share. */
    const fh_dvec moved = fh_sub(state->centre, start);
    if (shares_spot) {
        /* The pile that it has left need not be gathered again. */
        fh_reset_cache(scenery->cache, state->centre);
        scenery->cache->neighbours.middle = fh_advance(state->centre, state->axis, 0.5);
    }
    bool has_room = true;
    for (uint32_t i = 0; i < crowd->count; i++) {
        const fh_obstacle_hit *overlap = &crowd->overlaps[i];
        const double undone = shares_spot ? fh_length(moved) : fh_dot(moved, overlap->normal);
        const double allowed = overlap->obstacle.collider->is_body
                                   ? CRUSHED_BY_BODY * state->radius
                                   : (double)scenery->def->skin + scenery->tolerance;
        has_room &= shares[i] * overlap->depth - fh_max(undone, 0.0) <= allowed;
        fh_record_obstacle(scenery, state, overlap);
    }
    return has_room;
}
