/* Steps. A round foot meets a step at a steep angle, on its edge, its bevel or its riser, and the
 * hit alone cannot tell a step from a wall or a cliff. So the character drops a small probe sphere
 * from above, just beyond the hit. Where the probe can stand, there is a tread: the step's top.
 *
 * fh_step_up only lifts the capsule to the tread's height. The rest of the walk then takes it
 * forward, and fh_snap_down sets it down on the tread or on its edge. */
#include "character/controller.h"

/* How often the probe is dropped, one probe radius apart. Inward must cross the gentlest riser that
 * is too steep to walk; outward, the widest opening that the character can stand over. */
#define DROPS_INWARD 5
#define DROPS_OUTWARD 7
/* The vertical part of the normal of a wall that overhangs by 20 degrees. A wall that overhangs
 * less deflects a climb, and one that overhangs more stops it. */
#define LEANING_WALL (-0.35)

static fh_obstacle_query probe_standing_at(const fh_step_config *config, const fh_step_state *state,
                                           fh_dvec point) {
    const double radius = FH_PROBE_RADIUS * state->radius;
    return fh_sphere_query(fh_advance(point, config->up, radius), radius);
}

/* Horizontal and unit, from a surface toward the character. Zero on flat ground. */
static fh_dvec outward_from(const fh_step_config *config, fh_dvec normal) {
    return fh_unit_or(fh_horizontal(config, normal), (fh_dvec){0.0, 0.0, 0.0});
}

/* Drops the probe by depth from points along a line, until it stands or starts in a wall. */
static bool drop_probes(const fh_step_config *config, const fh_step_state *state, fh_dvec start,
                        fh_dvec direction, uint32_t drops, double depth, fh_obstacle_hit *floor) {
    for (uint32_t i = 0; i < drops; i++) {
        const fh_dvec point = fh_advance(start, direction, i * FH_PROBE_RADIUS * state->radius);
        const fh_obstacle_query probe = probe_standing_at(config, state, point);
        if (fh_deepest_overlap(config, &probe, floor)) {
            return false;
        }
        if (fh_sweep_vertically(config, &probe, -depth, floor) &&
            fh_is_walkable(config, floor->normal)) {
            return true;
        }
    }
    return false;
}

/* On ground that rises toward the point, a step is measured from that ground. */
double fh_step_height_left(const fh_step_config *config, const fh_step_state *state, fh_dvec base,
                           fh_dvec point) {
    FH_ASSERT(state->grounded);
    const fh_dvec from_base = fh_sub(point, base);
    const fh_dvec ground = fh_walkable_or_up(config, state->contact.face);
    const double gain = fh_plane_gain(config, ground, from_base);
    const double limit = (double)config->def->step_height + config->tolerance;
    return limit + fh_max(gain, 0.0) - fh_vertical(config, from_base);
}

bool fh_find_tread(const fh_step_config *config, const fh_step_state *state,
                   const fh_obstacle_hit *hit, double height, fh_obstacle_hit *tread) {
    const fh_dvec start = fh_advance(hit->point, config->up, height);
    const fh_dvec inward = fh_negate(outward_from(config, hit->normal));
    const fh_obstacle_query probe = probe_standing_at(config, state, start);
    /* Most walls show themselves at once, by being in the way of the first probe. */
    return height >= 0.0 && !fh_overlaps_obstacle(config, &probe.capsule, &hit->obstacle) &&
           drop_probes(config, state, start, inward, DROPS_INWARD, height + config->tolerance,
                       tread) &&
           fh_vertical(config, fh_sub(tread->point, start)) <= 0.0;
}

bool fh_has_floor_below(const fh_step_config *config, const fh_step_state *state,
                        const fh_obstacle_hit *hit) {
    const fh_dvec outward = outward_from(config, hit->normal);
    const fh_dvec start =
        fh_advance(hit->point, outward, FH_PROBE_RADIUS * state->radius + config->tolerance);
    const double depth = (double)config->def->snap_distance + config->tolerance;
    fh_obstacle_hit floor;
    return drop_probes(config, state, start, outward, DROPS_OUTWARD, depth, &floor);
}

/* Drops a tiny sphere just beside the point, by depth and what a walkable slope would lose. */
bool fh_is_ledge(const fh_step_config *config, fh_dvec point, fh_dvec normal, double depth) {
    const double aside = 2.0 * config->tolerance;
    const fh_dvec beside = fh_advance(point, outward_from(config, normal), aside);
    const fh_obstacle_query probe =
        fh_sphere_query(fh_advance(beside, config->up, aside), 0.25 * aside);
    const double drop = aside + aside / config->slope_cosine + depth;
    fh_obstacle_hit floor;
    return !fh_sweep_vertically(config, &probe, -drop, &floor);
}

/* Without this test, a character would climb half way onto a step that it cannot stand on. */
static bool has_headroom(const fh_step_config *config, const fh_step_state *state,
                         const fh_obstacle_hit *tread) {
    const double radius = FH_PROBE_RADIUS * state->radius;
    const fh_obstacle_query probe =
        fh_sphere_query(fh_advance(tread->point, tread->normal, radius), radius);
    const double to_crown =
        fh_vertical(config, state->axis) + 2.0 * (state->radius - radius) - config->tolerance;
    fh_obstacle_hit ceiling;
    return !fh_sweep_vertically(config, &probe, to_crown, &ceiling) ||
           fh_vertical(config, ceiling.normal) > LEANING_WALL;
}

/* A leaning wall beside the step turns the lift aside. That sideways part is taken from the rest of
 * the walk, and may use at most half of it. */
static void lift_capsule(const fh_step_config *config, fh_step_state *state, double height,
                         fh_dvec *walk) {
    fh_obstacle_hit wall;
    if (!fh_move_until_hit(config, state, fh_scale(config->up, height), &wall) ||
        fh_vertical(config, wall.normal) < LEANING_WALL) {
        return;
    }
    const fh_dvec along_wall =
        fh_advance(config->up, wall.normal, -fh_vertical(config, wall.normal));
    const double cost = fh_length(fh_horizontal(config, along_wall)) / fh_length(*walk);
    const double rest = fh_min(height * (1.0 - wall.fraction), 0.5 / fh_max(cost, DBL_MIN));
    fh_move_until_hit(config, state, fh_scale(along_wall, rest), &wall);
    *walk = fh_scale(*walk, 1.0 - rest * cost);
}

bool fh_step_up(const fh_step_config *config, fh_step_state *state, fh_dvec base, fh_slide *walk) {
    /* Climb only a step that the walk heads into. If a wall deflected it onto one, it would slip
     * off again. */
    const fh_obstacle_hit *hit = &walk->hit;
    if (fh_dot(walk->remaining, hit->normal) >= -config->slop) {
        return false;
    }

    /* Find the tread. An edge that the character already stands on needs no second look. */
    fh_obstacle_hit tread;
    if (fabs(fh_vertical(config, fh_sub(hit->point, base))) <= config->tolerance &&
        fh_is_walkable(config, fh_hit_face(config, hit))) {
        tread = *hit;
    } else if (!fh_find_tread(config, state, hit,
                              fh_step_height_left(config, state, base, hit->point), &tread) ||
               !has_headroom(config, state, &tread)) {
        return false;
    }

    /* Lift the capsule's bottom to the tread's height. */
    const fh_dvec start = state->centre;
    const double height = fh_vertical(config, fh_sub(tread.point, start)) + state->radius;
    lift_capsule(config, state, fh_max(height, 0.0), &walk->remaining);
    return fh_vertical(config, fh_sub(state->centre, start)) > config->slop;
}
