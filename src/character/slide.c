/* Collide and slide: sweep, stop at the first hit, and go on along every surface met there.
 *
 * A fall slides in three dimensions. A walk is a problem in two: the floor gives the height for any
 * horizontal displacement, so speed on a slope is the speed asked for. A wall, a steep slope or a
 * ceiling limits the walk by the line where it cuts that floor, so none of them can lift the
 * character. In the air, with nothing met that faces upward, a walk slides as a fall does, so that
 * a ceiling turns it down as a floor turns it up. */
#include "character/controller.h"

/* After a move longer than this part of the tolerance, the planes met before it may be out of date.
 * One that still matters is met again at once. */
#define SAME_POSITION 0x1p-6
/* The vertical part of the normal of a surface that overhangs by 30 degrees. More is a ceiling. */
#define CEILING_NORMAL (-0.5)
/* Surfaces that close on a character speed it up by no more than this many times their own speed.
 */
#define MOMENTUM_LEVERAGE 2.0

/* ---- The report ------------------------------------------------------------------------------ */

void fh_record_contact(const fh_step_config *config, fh_step_state *state,
                       const fh_obstacle_hit *hit) {
    if (config->contacts == NULL || state->contact_count == FH_MAX_CONTACTS) {
        return;
    }
    const fh_obstacle *obstacle = &hit->obstacle;
    for (uint32_t i = 0; i < state->contact_count; i++) {
        if (config->contacts[i].collider == obstacle->collider->handle &&
            config->contacts[i].triangle == obstacle->face.triangle) {
            return;
        }
    }
    const double depth = hit->depth - (double)config->def->skin;
    FH_ASSERT(state->contact_count < FH_MAX_CONTACTS);
    config->contacts[state->contact_count++] =
        (fh_contact){.point = fh_narrow3(hit->point),
                     .normal = fh_narrow_unit(hit->normal),
                     .depth = fh_narrow(fh_clamp(depth, 0.0, FLT_MAX)),
                     .triangle = obstacle->face.triangle,
                     .material = obstacle->face.material,
                     .collider = obstacle->collider->handle};
}

void fh_record_obstacle(const fh_step_config *config, fh_step_state *state,
                        const fh_obstacle_hit *hit) {
    if (fh_vertical(config, hit->normal) < CEILING_NORMAL) {
        state->hit_ceiling = true;
    } else if (!fh_is_walkable(config, hit->normal)) {
        state->hit_wall = true;
    }
    fh_record_contact(config, state, hit);
}

/* ---- Sliding --------------------------------------------------------------------------------- */

bool fh_move_until_hit(const fh_step_config *config, fh_step_state *state, fh_dvec displacement,
                       fh_obstacle_hit *hit) {
    const fh_obstacle_query body = fh_capsule_query(state, state->centre);
    const bool stopped = fh_sweep_obstacles(config, &body, displacement, hit);
    state->centre = fh_advance(state->centre, displacement, stopped ? hit->fraction : 1.0);
    return stopped;
}

/* The round foot meets the edge of a floor at any angle, and clipping momentum by a steep one would
 * turn a fall that grazes a ledge into a throw. So to momentum such an edge is a wall, and the
 * capsule slips by. */
static fh_dvec normal_for_momentum(const fh_step_config *config, const fh_step_state *state,
                                   const fh_obstacle_hit *hit) {
    const bool is_ledge =
        !state->grounded && !config->floating && fh_vertical(config, hit->normal) > 0.0 &&
        !fh_is_walkable(config, hit->normal) && fh_is_walkable(config, fh_hit_face(config, hit));
    return is_ledge ? fh_unit_or(fh_horizontal(config, hit->normal), hit->normal) : hit->normal;
}

void fh_add_slide_plane(const fh_step_config *config, const fh_step_state *state, fh_slide *slide) {
    const fh_obstacle_hit *hit = &slide->hit;
    const fh_dvec normal = normal_for_momentum(config, state, hit);
    const fh_dvec velocity =
        fh_relative_velocity(config, state, hit->obstacle.collider, hit->point);
    fh_add_plane(&slide->planes, hit->normal, 0.0);
    slide->limits[slide->planes.count - 1] = (fh_plane){normal, fh_dot(normal, velocity)};
}

/* One pass, by the given displacement. True if it met something, which is not yet among the planes.
 * No pass is longer than what remains of the slide, so neither is the whole path. */
static bool slide_by(const fh_step_config *config, fh_step_state *state, fh_slide *slide,
                     fh_dvec displacement) {
    if (slide->passes == FH_MAX_PASSES ||
        !fh_move_until_hit(config, state, displacement, &slide->hit)) {
        return false;
    }
    slide->passes++;
    slide->remaining = fh_scale(slide->remaining, 1.0 - slide->hit.fraction);
    if (fh_magnitude(displacement) * slide->hit.fraction > SAME_POSITION * config->tolerance) {
        slide->planes.count = 0;
    }
    return true;
}

bool fh_slide_once(const fh_step_config *config, fh_step_state *state, fh_slide *slide) {
    const fh_dvec allowed = fh_clip_to_planes(&slide->planes, slide->remaining, config->slop);
    if (!slide_by(config, state, slide, allowed)) {
        return false;
    }
    fh_add_slide_plane(config, state, slide);
    return true;
}

/* A surface that comes on hands its speed to a character in the air. One on the ground is only
 * pushed, and stops when the surface does; so does one between surfaces that close on it. */
void fh_clip_momentum(fh_step_state *state, const fh_plane *limits, uint32_t count) {
    fh_planes moving;
    double fastest = 0.0;
    moving.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        fh_add_plane(&moving, limits[i].normal, limits[i].least);
        fastest = fh_max(fastest, limits[i].least);
    }
    const double speed = fh_magnitude(state->momentum);
    const double rounding = FH_FLOAT_ROUNDING * (speed + fastest);
    fh_dvec clipped;
    if (fastest > 0.0 && !state->grounded &&
        fh_solve_planes(&moving, state->momentum, rounding, &clipped) &&
        fh_length(clipped) <= fh_length(state->momentum) + MOMENTUM_LEVERAGE * fastest) {
        state->momentum = clipped;
        return;
    }
    for (uint32_t i = 0; i < moving.count; i++) {
        moving.planes[i].least = fh_min(limits[i].least, 0.0);
    }
    state->momentum = fh_clip_to_planes(&moving, state->momentum, rounding);
}

/* ---- Walking --------------------------------------------------------------------------------- */

/* The vertical planes through the lines where the walls cut the floor. */
static void cut_with_floor(const fh_step_config *config, const fh_planes *walls, fh_dvec floor,
                           fh_planes *lines) {
    lines->count = 0;
    for (uint32_t i = 0; i < walls->count; i++) {
        const fh_dvec wall = walls->planes[i].normal;
        const double lean = fh_vertical(config, wall) / fh_vertical(config, floor);
        fh_add_plane(lines, fh_advance(wall, floor, -lean), 0.0);
    }
}

/* Is the hit a floor to walk onto? A wide foot meets a low kerb at a walkable angle, even one that
 * is higher than step_height. */
static bool is_floor_ahead(const fh_step_config *config, const fh_step_state *state, fh_dvec base,
                           const fh_obstacle_hit *hit) {
    return fh_is_walkable(config, hit->normal) &&
           (!state->grounded || fh_step_height_left(config, state, base, hit->point) >= 0.0 ||
            !fh_is_ledge(config, hit->point, hit->normal, config->def->step_height));
}

/* In a trench, the floor is the crease between the last two walls. One that rises is not entered
 * from other ground: that would be walking up two steep slopes. */
static fh_dvec follow_crease(const fh_step_config *config, const fh_step_state *state,
                             const fh_slide *walk, fh_dvec floor) {
    const fh_planes *walls = &walk->planes;
    if (!state->grounded || walls->count < 2) {
        return floor;
    }
    const fh_planes last_two = {2,
                                {walls->planes[walls->count - 2], walls->planes[walls->count - 1]}};
    fh_dvec crease;
    const bool holds = fh_planes_hold(config, &last_two, &crease);
    return holds && (state->contact.wedged || fh_dot(crease, walk->remaining) >= 0.0) ? crease
                                                                                      : floor;
}

bool fh_walk(const fh_step_config *config, fh_step_state *state, fh_dvec displacement,
             bool may_climb) {
    const fh_dvec base = fh_support_point(state);
    fh_dvec floor = fh_walking_plane(config, state);
    fh_dvec allowed = fh_along_plane(config, floor, displacement);
    bool has_floor = state->grounded;
    bool climbed = false;
    fh_slide walk;
    fh_start_slide(&walk, displacement);
    while (slide_by(config, state, &walk, allowed)) {
        /* What was hit is a new floor, a step or a wall. */
        if (is_floor_ahead(config, state, base, &walk.hit)) {
            floor = walk.hit.normal;
            has_floor = true;
            fh_record_contact(config, state, &walk.hit);
        } else if (may_climb && fh_step_up(config, state, base, &walk)) {
            floor = config->up;
            walk.planes.count = 0;
            climbed = true;
        } else {
            has_floor |= fh_vertical(config, walk.hit.normal) > FH_FLOAT_ROUNDING;
            fh_add_slide_plane(config, state, &walk);
            floor = follow_crease(config, state, &walk, floor);
            fh_record_obstacle(config, state, &walk.hit);
        }

        fh_planes lines;
        cut_with_floor(config, &walk.planes, floor, &lines);
        for (uint32_t i = 0; i < lines.count && state->grounded; i++) {
            walk.limits[i].normal = lines.planes[i].normal;
        }
        fh_clip_momentum(state, walk.limits, lines.count);
        allowed = has_floor
                      ? fh_along_plane(config, floor,
                                       fh_clip_to_planes(&lines, walk.remaining, config->slop))
                      : fh_clip_to_planes(&walk.planes, walk.remaining, config->slop);

        /* Only feet on the ground climb at no cost in speed. */
        if (!state->grounded && fh_length(allowed) > fh_length(walk.remaining)) {
            allowed = fh_scale(allowed, fh_length(walk.remaining) / fh_length(allowed));
        }
    }
    return climbed;
}
