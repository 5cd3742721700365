/* Getting out of overlaps, which come from a start in one, a changed def or shape, a teleport,
 * another body, a turn, or being crushed.
 *
 * There are two ways out. A push is the shortest straight move that passes through nothing and ends
 * free. A search tries positions in shells around the character, and may pass through surfaces; it
 * is only for a character that was put where it is, by a spawn or a sharp turn of its up. An
 * obstacle that reaches the capsule's axis is said to penetrate it, and no longer tells which side
 * of it the character was on. */
#include "character/controller.h"

/* Sharing an overlap leaves none deeper than this part of it. At a half, the character would need
 * more space than there is between two bodies in a row. */
#define SHARED_OVERLAP 0.75
/* A row would jam with each overlap half as deep as the last, so a nudge is tried too. */
#define SHARED_BY_NUDGE 0.9375

/* The search looks in so many shells, of which all but the last are within the character's height.
 */
#define SEARCH_SHELLS 9
/* Each shell has a position toward every neighbour of a cube. */
#define SEARCH_DIRECTIONS 26
/* With so many obstacles nearby, a whole search could take milliseconds. */
#define DENSE_OBSTACLES 64
/* The search prefers not to go down where there is no floor within so many heights. */
#define FLOOR_WITHIN_HEIGHTS 8.0

static double capsule_height(const fh_step_config *config, const fh_step_state *state) {
    return fh_vertical(config, state->axis) + 2.0 * state->radius;
}

static bool find_own_overlap(const fh_step_config *config, const fh_step_state *state,
                             fh_obstacle_hit *overlap) {
    const fh_obstacle_query body = fh_capsule_query(state, state->centre);
    return fh_deepest_overlap(config, &body, overlap);
}

static bool penetrates_axis(const fh_step_config *config, const fh_step_state *state,
                            const fh_obstacle_hit *overlap) {
    return overlap->depth >= state->radius - config->slop;
}

/* ---- Pushing --------------------------------------------------------------------------------- */

/* The limits of one push. */
typedef struct push_rules {
    double longest;
    double radius;           /* of the character */
    double radius_reduction; /* of capsule colliders */
    bool reported;           /* what the push meets counts as a contact */
} push_rules;

/* Pushes *centre free, or leaves it. Each try that fails, on its way or at its end, gives a
 * constraint plane for the next. */
static bool push_free(const fh_step_config *config, fh_step_state *state, fh_dvec *centre,
                      push_rules rules) {
    const fh_dvec none = {0.0, 0.0, 0.0};
    const fh_obstacle_query before = {
        .capsule = {*centre, fh_add(*centre, state->axis), rules.radius},
        .radius_reduction = rules.radius_reduction};
    fh_dvec push = none;
    fh_planes planes = {.count = 0};
    for (;;) {
        fh_obstacle_query after = before;
        after.capsule.a = fh_add(*centre, push);
        after.capsule.b = fh_add(after.capsule.a, state->axis);
        fh_obstacle_hit hit;
        if (fh_sweep_obstacles(config, &before, push, &hit)) {
            fh_add_plane(&planes, hit.normal, fh_dot(hit.normal, push) * hit.fraction);
        } else if (fh_deepest_overlap(config, &after, &hit)) {
            fh_add_plane(&planes, hit.normal, fh_dot(hit.normal, push) + hit.depth);
        } else {
            *centre = after.capsule.a;
            return true;
        }
        if (rules.reported) {
            hit.depth = 0.0;
            fh_record_obstacle(config, state, &hit);
        }
        if (planes.count == FH_MAX_PASSES ||
            !fh_solve_planes(&planes, none, 0.25 * config->slop, &push) ||
            fh_length(push) > rules.longest) {
            return false;
        }
    }
}

/* In a crowd, the bodies that hem a character in would make way if they were pushed. So it shares
 * its overlap with them, by taking them to be thinner, and they with those further out. */
static bool share_overlap(const fh_step_config *config, fh_step_state *state, double depth,
                          bool reported) {
    return push_free(config, state, &state->centre,
                     (push_rules){depth, state->radius, SHARED_OVERLAP * depth, reported}) ||
           push_free(config, state, &state->centre,
                     (push_rules){depth, state->radius, SHARED_BY_NUDGE * depth, reported});
}

/* ---- Searching ------------------------------------------------------------------------------- */

typedef struct free_position {
    fh_dvec centre;
    double distance; /* or DBL_MAX if there is none */
} free_position;

/* The nearest found so far, of each kind. */
typedef struct free_positions {
    free_position safe, over_void;
} free_positions;

static bool is_position_found(const free_position *position) {
    return position->distance < DBL_MAX;
}

/* Shells and directions count from 0, and the first direction is up. The horizontal ones are turned
 * by an angle that differs from body to body, so that characters started on one spot part. */
static fh_dvec position_in_shell(const fh_step_config *config, const fh_step_state *state,
                                 uint32_t shell, uint32_t direction) {
    const fh_dvec up = config->up;
    const fh_dvec aside =
        fh_longest_axis(up) == 0 ? (fh_dvec){0.0, 1.0, 0.0} : (fh_dvec){1.0, 0.0, 0.0};
    const fh_dvec unturned = fh_unit_or(fh_horizontal(config, aside), aside);
    const uint64_t scattered = config->def->body * UINT64_C(0x9e3779b97f4a7c15);
    const double turn = (double)(int32_t)(scattered >> 48) * 0x1p-15;
    const fh_dvec right = fh_unit_or(fh_advance(unturned, fh_cross(unturned, up), turn), unturned);

    const double steps[3] = {0.0, 1.0, -1.0};
    const uint32_t index = direction + 1;
    FH_ASSERT(direction < SEARCH_DIRECTIONS);
    const fh_dvec horizontal =
        fh_advance(fh_scale(right, steps[index / 3 % 3]), fh_cross(right, up), steps[index / 9]);
    const fh_dvec outward = fh_unit_or(fh_advance(horizontal, up, steps[index % 3]), up);
    return fh_advance(state->centre, outward,
                      capsule_height(config, state) * (shell + 1) / (SEARCH_SHELLS - 1));
}

/* Looks for a free position near centre, and keeps it if it is the nearest of its kind. */
static void try_position(const fh_step_config *config, fh_step_state *state, bool just_spawned,
                         fh_dvec centre, free_positions *found) {
    /* Most positions that are no good have something through the axis, and a thin capsule finds
     * that among far fewer obstacles than the whole one does. */
    fh_obstacle_hit hit;
    const fh_obstacle_query axis = {
        .capsule = {centre, fh_add(centre, state->axis), 2.0 * config->slop}};
    fh_reset_cache(config->cache, centre);
    if (fh_deepest_overlap(config, &axis, &hit) ||
        !push_free(config, state, &centre,
                   (push_rules){2.0 * state->radius, state->radius, 0.0, !just_spawned})) {
        return;
    }

    /* Come back toward the character as far as is free. */
    fh_obstacle_query body = fh_capsule_query(state, centre);
    const fh_dvec back = fh_sub(state->centre, centre);
    if (fh_sweep_obstacles(config, &body, back, &hit)) {
        centre = fh_advance(centre, back, hit.fraction);
        body = fh_capsule_query(state, centre);
    }
    const fh_dvec way = fh_sub(centre, state->centre);
    const double distance = fh_length(way);
    if (distance >= found->safe.distance - config->tolerance) {
        return;
    }

    const double drop = FLOOR_WITHIN_HEIGHTS * capsule_height(config, state);
    const bool over_void = fh_vertical(config, way) < -config->tolerance &&
                           !fh_sweep_vertically(config, &body, -drop, &hit);
    free_position *best = over_void ? &found->over_void : &found->safe;

    /* A capsule whose up has turned still has its middle on the right side of every wall. */
    const fh_obstacle_query middle = fh_sphere_query(fh_advance(state->centre, state->axis, 0.5),
                                                     FH_PROBE_RADIUS * state->radius);
    if (distance < best->distance - config->tolerance &&
        (just_spawned || !fh_sweep_obstacles(config, &middle, way, &hit))) {
        *best = (free_position){centre, distance};
    }
}

/* The cache is filled anew, so that the answer does not depend on what it held. */
static bool is_in_dense_geometry(const fh_step_config *config, const fh_step_state *state) {
    fh_obstacle_hit hit;
    fh_reset_cache(config->cache, state->centre);
    find_own_overlap(config, state, &hit);
    return config->cache->status == FH_CACHE_OVERFLOWED ||
           config->cache->list.triangle_count >= DENSE_OBSTACLES;
}

/* Moves to the nearest free position within about the character's height. */
static bool search_free_position(const fh_step_config *config, fh_step_state *state,
                                 fh_depenetration *depenetration) {
    const bool spawned = depenetration->just_spawned;
    const free_positions none = {.safe.distance = DBL_MAX, .over_void.distance = DBL_MAX};
    free_positions found = none;

    /* A search that has failed is likely to fail again. Until a free position shows, each step
     * retries only the next direction. */
    if (depenetration->searched_shells == SEARCH_SHELLS) {
        for (uint32_t shell = 0; shell < SEARCH_SHELLS; shell++) {
            try_position(config, state, spawned,
                         position_in_shell(config, state, shell, depenetration->retry_direction),
                         &found);
        }
        depenetration->retry_direction =
            (uint16_t)((depenetration->retry_direction + 1) % SEARCH_DIRECTIONS);
        if (!is_position_found(&found.safe) && !is_position_found(&found.over_void)) {
            return false;
        }
        depenetration->searched_shells = 0;
        found = none;
    }

    /* In dense geometry a search takes one shell a step. But it cannot wait for the next step if it
     * has found a position over a void, which would be forgotten, nor after a turn of up, which
     * would be too. */
    const bool may_wait = spawned && is_in_dense_geometry(config, state);
    do {
        for (uint32_t direction = 0; direction < SEARCH_DIRECTIONS; direction++) {
            try_position(
                config, state, spawned,
                position_in_shell(config, state, depenetration->searched_shells, direction),
                &found);
        }
        depenetration->searched_shells++;
    } while (depenetration->searched_shells < SEARCH_SHELLS && !is_position_found(&found.safe) &&
             (!may_wait || is_position_found(&found.over_void)));

    const free_position *best = is_position_found(&found.safe) ? &found.safe : &found.over_void;
    if (is_position_found(best)) {
        state->centre = best->centre;
        depenetration->searched_shells = 0;
    }
    return is_position_found(best);
}

/* Has a search stopped short, to go on in the next step? */
static bool is_still_searching(const fh_depenetration *depenetration) {
    return depenetration->searched_shells > 0 && depenetration->searched_shells < SEARCH_SHELLS;
}

/* ---- Choosing the way out -------------------------------------------------------------------- */

static bool is_within_skin(const fh_step_config *config, const fh_obstacle_hit *overlap) {
    return overlap->depth <= (double)config->def->skin + config->tolerance;
}

/* Any capsule may be another character, which will make way if it sees this one's body. */
static bool is_in_a_capsule(const fh_step_config *config, const fh_obstacle_hit *overlap) {
    return config->def->body != 0 && fh_collider_is_capsule(overlap->obstacle.collider) &&
           overlap->depth > config->tolerance;
}

/* The limits of a push out of an overlap, for a capsule of the given radius. */
static push_rules rules_for_push(const fh_step_config *config, const fh_step_state *state,
                                 const fh_depenetration *depenetration, double depth,
                                 double radius) {
    double longest = fh_vertical(config, state->axis) + 2.0 * radius;
    if (!depenetration->just_spawned && !config->up_turned_far) {
        /* An overlap far too shallow to see is not worth a push that could be seen. */
        const double unseen = 0.5 * config->tolerance;
        longest = depth <= unseen ? unseen : fh_min(FH_PUSH_LEVERAGE * depth, longest);
    }
    return (push_rules){longest, radius, 0.0, !depenetration->just_spawned};
}

/* Tries each way out in turn, from the gentlest. */
static bool resolve_overlap(const fh_step_config *config, fh_step_state *state,
                            fh_depenetration *depenetration, const fh_obstacle_hit *overlap) {
    const bool was_put_here = depenetration->just_spawned || config->up_turned_far;
    const bool penetrated = penetrates_axis(config, state, overlap);
    const bool in_capsule = is_in_a_capsule(config, overlap);
    const bool reported = !depenetration->just_spawned;
    const double depth = overlap->depth;

    /* One that is penetrated waits for the end of its search, since a push might take it under the
     * floor. */
    if (penetrated && was_put_here) {
        const bool found = search_free_position(config, state, depenetration);
        if (found || is_still_searching(depenetration)) {
            return found;
        }
    }
    if (push_free(config, state, &state->centre,
                  rules_for_push(config, state, depenetration, depth, state->radius)) ||
        (in_capsule && !was_put_here && share_overlap(config, state, depth, reported)) ||
        is_within_skin(config, overlap) ||
        push_free(config, state, &state->centre,
                  rules_for_push(config, state, depenetration, depth, config->def->radius))) {
        return true;
    }
    return was_put_here && ((!penetrated && search_free_position(config, state, depenetration)) ||
                            (in_capsule && share_overlap(config, state, depth, reported)));
}

/* Terrain comes up through a character by an edit or a swap of tiles, neither of which is swept.
 * If a mesh now crosses the line from its crown to its lower centre, this puts it on top. */
static bool rise_onto_terrain(const fh_step_config *config, fh_step_state *state,
                              const fh_depenetration *depenetration) {
    /* A capsule that has grown has not been buried, so the crown is that of the last step. */
    const fh_character *character = config->character;
    const double head = fh_min(fh_vertical(config, state->axis), character->internal.axis_length);
    const double crown = head + (double)config->def->radius;
    fh_obstacle_query query =
        fh_sphere_query(fh_advance(state->centre, config->up, crown), 0.25 * config->tolerance);
    fh_obstacle_hit surface;
    query.terrain_only = true;
    if (!fh_sweep_vertically(config, &query, -(crown + config->tolerance), &surface)) {
        return false;
    }

    /* With nothing left to stand on, up is the only way. Otherwise the surface may as well be a
     * ceiling: one that has been pressing on the character, or that is above its head's centre. */
    const double height = fh_vertical(config, fh_sub(surface.point, state->centre));
    const bool is_ceiling =
        depenetration->stuck || depenetration->crushed || config->up_turned ||
        (height > head && surface.obstacle.collider->handle != character->internal.carrier);
    const double depth = state->grounded ? (double)config->def->snap_distance + state->radius
                                         : FLOOR_WITHIN_HEIGHTS * capsule_height(config, state);
    const fh_obstacle_query feet = fh_sphere_query(state->centre, config->def->radius);
    fh_obstacle_hit floor;
    if (is_ceiling && fh_sweep_vertically(config, &feet, -depth, &floor)) {
        return false;
    }
    state->centre = fh_advance(state->centre, config->up, height + state->radius);
    return true;
}

/* False if the character is left overlapping by more than its skin. */
static bool leave_overlaps(const fh_step_config *config, fh_step_state *state,
                           fh_depenetration *depenetration) {
    fh_obstacle_hit overlap;
    if (!find_own_overlap(config, state, &overlap)) {
        return true;
    }
    if (overlap.depth > config->tolerance) {
        fh_record_obstacle(config, state, &overlap);
    }
    if (overlap.depth > (double)config->def->skin && !depenetration->just_spawned &&
        !config->up_turned_far && rise_onto_terrain(config, state, depenetration) &&
        !find_own_overlap(config, state, &overlap)) {
        return true;
    }

    const fh_dvec start = state->centre;
    if (!resolve_overlap(config, state, depenetration, &overlap)) {
        /* A character that is being crushed gives way once, as far as the wall behind it. */
        fh_obstacle_hit behind;
        if (!depenetration->stuck && !penetrates_axis(config, state, &overlap)) {
            fh_move_until_hit(config, state, fh_scale(overlap.normal, overlap.depth), &behind);
        }
    } else if (is_in_a_capsule(config, &overlap) && overlap.obstacle.collider->is_body &&
               !depenetration->just_spawned && !config->up_turned_far) {
        /* The other character steps back at the same time. If each undid the whole overlap, they
         * would part and collide for ever. */
        state->centre = fh_scale(fh_add(start, state->centre), 0.5);
        return true;
    }

    /* In a tight spot the skin thins for this step, so that the character moves as usual. */
    if (!find_own_overlap(config, state, &overlap)) {
        return true;
    }
    const bool fits = is_within_skin(config, &overlap);
    state->radius -= fits ? overlap.depth : 0.0;
    return fits;
}

void fh_depenetrate(const fh_step_config *config, fh_step_state *state,
                    fh_depenetration *depenetration, fh_motion *motion) {
    depenetration->stuck = !leave_overlaps(config, state, depenetration);

    /* A character keeps still while it searches, or it might drop out under a floor. */
    if (depenetration->stuck && is_still_searching(depenetration)) {
        *motion =
            (fh_motion){.substeps = 1, .rising = motion->rising, .may_snap = motion->may_snap};
    }
}
