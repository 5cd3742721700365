/* Getting out of overlaps, which come from a start in one, a changed def or shape, a teleport, a
 * turn, another character, or being crushed. Scenery is dealt with here, and characters in crowd.c.
 *
 * The usual way out is a push: the shortest straight move that passes through nothing and ends
 * free. A character that was put where it is, by a spawn or a sharp turn of its up, may also search
 * the positions around it. An obstacle that reaches the capsule's axis is said to penetrate it, and
 * no longer tells which side of it the character was on. */
#include "character/controller.h"

/* The search looks in shells, which are less than a capsule's width apart and end a little past its
 * height. Each has a position toward every neighbour of a cube. */
#define SEARCH_SHELLS 4
#define SEARCH_DIRECTIONS 26
#define SHELL_IN_HEIGHTS 0.28
/* Where there is no floor within so many heights, there is a void. */
#define FLOOR_WITHIN_HEIGHTS 8.0

static double capsule_height(const fh_step_config *config, const fh_step_state *state) {
    return fh_vertical(config, state->axis) + 2.0 * state->radius;
}

static bool find_own_overlap(const fh_step_config *config, const fh_step_state *state,
                             fh_obstacle_hit *overlap) {
    const fh_obstacle_query body = fh_capsule_query(state, state->centre);
    return fh_deepest_overlap(config, &body, overlap);
}

/* An earlier slice may have given up some of the skin already. */
static bool is_within_skin(const fh_step_config *config, const fh_step_state *state,
                           const fh_obstacle_hit *overlap) {
    return overlap->depth <= state->radius - (double)config->def->radius + config->tolerance;
}

/* ---- Pushing --------------------------------------------------------------------------------- */

/* Pushes a capsule free by at most longest, or leaves it. Each try that fails, on its way or at its
 * end, gives a constraint plane for the next. What it meets goes into the report of reporter,
 * unless that is NULL. */
static bool push_free(const fh_step_config *config, fh_dcapsule *capsule, double longest,
                      fh_step_state *reporter) {
    const fh_dvec none = {0.0, 0.0, 0.0};
    const fh_obstacle_query before = {.capsule = *capsule};
    fh_dvec push = none;
    fh_planes planes = {.count = 0};
    for (;;) {
        const fh_obstacle_query after = {
            .capsule = {fh_add(capsule->a, push), fh_add(capsule->b, push), capsule->radius}};
        fh_obstacle_hit hit;
        if (fh_sweep_obstacles(config, &before, push, &hit)) {
            fh_add_plane(&planes, hit.normal, fh_dot(hit.normal, push) * hit.fraction);
        } else if (fh_deepest_overlap(config, &after, &hit)) {
            fh_add_plane(&planes, hit.normal, fh_dot(hit.normal, push) + hit.depth);
        } else {
            *capsule = after.capsule;
            return true;
        }
        if (reporter != NULL) {
            hit.depth = 0.0;
            fh_record_obstacle(config, reporter, &hit);
        }
        if (planes.count == FH_MAX_PASSES ||
            !fh_solve_planes(&planes, none, 0.25 * config->slop, &push) ||
            fh_length(push) > longest) {
            return false;
        }
    }
}

/* Pushes the character, with its skin or without, out of an overlap of the given depth. */
static bool push_character(const fh_step_config *config, fh_step_state *state,
                           const fh_depenetration *depenetration, double depth, double radius) {
    double longest = capsule_height(config, state);
    if (!depenetration->just_spawned && !depenetration->up_turned_far) {
        /* An overlap far too shallow to see is not worth a push that could be seen. */
        const double unseen = 0.5 * config->tolerance;
        longest = depth <= unseen ? unseen : fh_min(FH_PUSH_LEVERAGE * depth, longest);
    }
    fh_dcapsule capsule = {state->centre, fh_add(state->centre, state->axis), radius};
    const bool freed =
        push_free(config, &capsule, longest, depenetration->just_spawned ? NULL : state);
    state->centre = capsule.a;
    return freed;
}

/* ---- Searching ------------------------------------------------------------------------------- */

/* What the search has found so far. A later one is better. */
typedef enum found_position { FOUND_NOTHING, FOUND_OVER_VOID, FOUND_OVER_FLOOR } found_position;

typedef struct position_search {
    fh_obstacle_query path; /* a small sphere, which must be able to get there */
    fh_dvec centre;         /* the best position so far */
    double distance;
    found_position found;
} position_search;

/* Looks for a free position near the one that lies a distance away in a direction. */
static void try_position(const fh_step_config *config, const fh_step_state *state,
                         uint32_t direction, double distance, position_search *search) {
    FH_ASSERT(direction < SEARCH_DIRECTIONS);
    const double parts[3] = {0.0, 1.0, -1.0};
    const uint32_t neighbour = direction + 1; /* so the first direction is up */
    const fh_dvec right = fh_any_horizontal(config);
    const fh_dvec horizontal = fh_advance(fh_scale(right, parts[neighbour / 3 % 3]),
                                          fh_cross(right, config->up), parts[neighbour / 9]);
    const fh_dvec outward =
        fh_unit_or(fh_advance(horizontal, config->up, parts[neighbour % 3]), config->up);
    fh_obstacle_query body = fh_capsule_query(state, fh_advance(state->centre, outward, distance));

    /* Most positions that are no good have something through the axis, and a thin capsule finds
     * that among far fewer obstacles than the whole one does. */
    const fh_obstacle_query axis = {
        .capsule = {body.capsule.a, body.capsule.b, 2.0 * config->slop}};
    fh_obstacle_hit hit;
    fh_reset_cache(config->cache, body.capsule.a);
    if (fh_deepest_overlap(config, &axis, &hit) ||
        !push_free(config, &body.capsule, 2.0 * state->radius, NULL)) {
        return;
    }

    /* Come back toward the character as far as is free. */
    const fh_dvec back = fh_sub(state->centre, body.capsule.a);
    if (fh_sweep_obstacles(config, &body, back, &hit)) {
        body = fh_capsule_query(state, fh_advance(body.capsule.a, back, hit.fraction));
    }
    const fh_dvec way = fh_sub(body.capsule.a, state->centre);
    const bool is_nearer = fh_length(way) < search->distance - config->tolerance;
    if ((!is_nearer && search->found == FOUND_OVER_FLOOR) ||
        fh_sweep_obstacles(config, &search->path, way, &hit)) {
        return;
    }

    const double drop = FLOOR_WITHIN_HEIGHTS * capsule_height(config, state);
    const found_position found =
        fh_sweep_vertically(config, &body, -drop, &hit) ? FOUND_OVER_FLOOR : FOUND_OVER_VOID;
    if (found > search->found || (found == search->found && is_nearer)) {
        search->centre = body.capsule.a;
        search->distance = fh_length(way);
        search->found = found;
    }
}

/* Moves to the nearest free position within about the character's height. The way there leads
 * through no surface but those that a spawn has put the character in. */
static bool search_free_position(const fh_step_config *config, fh_step_state *state,
                                 fh_depenetration *depenetration) {
    /* The point that a capsule has turned on is still on the right side of every wall. */
    const fh_dcapsule start = fh_capsule_without_skin(config, state);
    const fh_dvec pivot = fh_advance(state->centre, state->axis, state->grounded ? 0.0 : 0.5);
    position_search search = {fh_sphere_query(pivot, FH_PROBE_RADIUS * state->radius),
                              .distance = DBL_MAX, .found = FOUND_NOTHING};
    if (depenetration->just_spawned) {
        search.path.started_in = &start;
    }
    const double spacing = SHELL_IN_HEIGHTS * capsule_height(config, state);

    /* A search that has failed is likely to fail again. Until a free position shows, each step
     * retries only the next direction. */
    if (depenetration->failed_searches > 0) {
        const uint32_t direction = depenetration->failed_searches % SEARCH_DIRECTIONS;
        for (uint32_t shell = 1; shell <= SEARCH_SHELLS; shell++) {
            try_position(config, state, direction, shell * spacing, &search);
        }
    }
    if (depenetration->failed_searches == 0 || search.found != FOUND_NOTHING) {
        for (uint32_t shell = 1;
             shell <= SEARCH_SHELLS && (shell == 1 || search.found != FOUND_OVER_FLOOR); shell++) {
            for (uint32_t direction = 0; direction < SEARCH_DIRECTIONS; direction++) {
                try_position(config, state, direction, shell * spacing, &search);
            }
        }
    }
    if (search.found == FOUND_NOTHING) {
        depenetration->failed_searches =
            (uint8_t)(depenetration->failed_searches % SEARCH_DIRECTIONS + 1);
        return false;
    }
    state->centre = search.centre;
    return true;
}

/* ---- Terrain that has come up ---------------------------------------------------------------- */

/* Terrain comes up through a character by an edit or a swap of tiles, neither of which is swept.
 * If a mesh, or the character's own ground, now crosses the line from its crown to its lower
 * centre, this puts it on top. */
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

    /* What is under way has been swept. It is in the character only if it has crushed it, or has
     * grazed its head in turning. */
    const fh_collider_data *collider = surface.obstacle.collider;
    const fh_travel *travel = fh_travel_of(config->timeline, collider);
    const bool is_carrier = collider->handle == character->internal.carrier;
    const double height = fh_vertical(config, fh_sub(surface.point, state->centre));
    if ((travel->turns && height > head) ||
        (travel->seconds > 0.0 && depenetration->crushed && !is_carrier)) {
        return false;
    }

    /* One who is being crushed against a ceiling would rise through that. */
    const bool was_pressing = depenetration->stuck || depenetration->crushed;
    if (was_pressing && character->hit_ceiling && !collider->is_grid) {
        return false;
    }

    /* With nothing left to stand on, up is the only way. Otherwise the surface may as well be a
     * ceiling: one that has been pressing on the character, or that is above its head's centre.
     * There it is terrain only if it is a grid, or takes the place of the character's ground. */
    const double depth = state->grounded ? (double)config->def->snap_distance + state->radius
                                         : FLOOR_WITHIN_HEIGHTS * capsule_height(config, state);
    const fh_obstacle_query feet = fh_sphere_query(state->centre, config->def->radius);
    fh_obstacle_hit floor;
    if ((was_pressing || height > head) && fh_sweep_vertically(config, &feet, -depth, &floor)) {
        const fh_collider former = character->internal.carrier;
        const bool replaces_ground =
            is_carrier ? floor.obstacle.collider != collider
                       : former != 0 && fh_lookup_collider(config->world, former) == NULL;
        if (was_pressing || config->up_turned || !(collider->is_grid || replaces_ground)) {
            return false;
        }
    }
    state->centre = fh_advance(state->centre, config->up, height + state->radius);
    return true;
}

/* ---- Choosing the way out -------------------------------------------------------------------- */

/* Tries each way out in turn, from the gentlest. */
static void resolve_overlap(const fh_step_config *config, fh_step_state *state,
                            fh_depenetration *depenetration, const fh_obstacle_hit *overlap) {
    const bool may_search = depenetration->just_spawned || depenetration->up_turned_far;
    const bool penetrated = overlap->depth >= state->radius - config->slop;
    const bool is_buried = penetrated && fh_collider_is_convex(overlap->obstacle.collider);

    /* A push out of a wall that has crushed the character this far might go either way. */
    if (penetrated && !is_buried && !may_search &&
        (depenetration->stuck || depenetration->crushed) &&
        fh_is_steep_triangle(config, &overlap->obstacle)) {
        return;
    }

    /* One that is penetrated searches first, since a push might take it under the floor. */
    if ((may_search && penetrated && search_free_position(config, state, depenetration)) ||
        push_character(config, state, depenetration, overlap->depth, state->radius) ||
        is_within_skin(config, state, overlap) ||
        push_character(config, state, depenetration, overlap->depth, config->def->radius) ||
        (may_search && !penetrated && search_free_position(config, state, depenetration))) {
        return;
    }

    /* A character that is being crushed gives way once, as far as the wall behind it. */
    fh_obstacle_hit behind;
    if (!depenetration->stuck && !penetrated) {
        fh_move_until_hit(config, state, fh_scale(overlap->normal, overlap->depth), &behind);
    }
}

/* False if the character is left overlapping scenery by more than its skin. */
static bool leave_scenery(const fh_step_config *scenery, fh_step_state *state,
                          fh_depenetration *depenetration) {
    fh_obstacle_hit overlap;
    if (!find_own_overlap(scenery, state, &overlap)) {
        return true;
    }
    if (overlap.depth > scenery->tolerance) {
        fh_record_obstacle(scenery, state, &overlap);
    }
    if (overlap.depth > (double)scenery->def->skin && !depenetration->just_spawned &&
        !depenetration->up_turned_far && rise_onto_terrain(scenery, state, depenetration) &&
        !find_own_overlap(scenery, state, &overlap)) {
        return true;
    }
    resolve_overlap(scenery, state, depenetration, &overlap);

    /* In a tight spot the skin thins for this step, so that the character moves as usual. */
    if (!find_own_overlap(scenery, state, &overlap)) {
        return true;
    }
    const bool fits = is_within_skin(scenery, state, &overlap);
    if (fits) {
        /* The tolerance of a very thick skin can exceed the radius itself. */
        state->radius = fh_max(state->radius - overlap.depth, 0.5 * (double)scenery->def->radius);
    }
    return fits;
}

void fh_depenetrate(const fh_step_config *config, fh_step_state *state, fh_dvec heading,
                    fh_depenetration *depenetration) {
    /* Scenery holds and the crowd gives way, so the first is left as if there were no crowd. */
    fh_crowd crowd;
    fh_find_crowd(config, state, &crowd);
    fh_step_config scenery = *config;
    scenery.exempt = &crowd.exempt;
    const fh_dvec start = state->centre;
    depenetration->stuck = !leave_scenery(&scenery, state, depenetration);
    depenetration->just_spawned &= depenetration->stuck;

    const fh_dvec pushed = fh_sub(state->centre, start);
    if (fh_length(fh_horizontal(config, pushed)) > config->tolerance) {
        depenetration->pressure = 1;
    }
    depenetration->squeezed =
        crowd.count > 0 &&
        !fh_give_way_to_crowd(&scenery, state, &crowd, heading, &depenetration->pressure);
}
