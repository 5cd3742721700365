/* What counts as ground, and getting down to it. A character stands on one of three things: a
 * walkable surface, the edge of a step, or a wedge of steep surfaces. It finds them by sliding
 * down, whether it is falling or snapping to the ground after a walk. */
#include "character/controller.h"

/* A falling character catches a tread that is at most this part of its radius above the hit. */
#define CATCH_HEIGHT 0.25

/* How the character comes to be sliding down. */
typedef struct ground_approach {
    fh_dvec heading;
    fh_dvec base; /* if it is grounded: the support point that its walk began on */
    bool stalled; /* a wall has stopped that walk dead */
} ground_approach;

FH_INLINE fh_dvec face_of_hit(const fh_step_config *config, const fh_obstacle_hit *hit) {
    if (fh_collider_is_convex(hit->obstacle.collider)) {
        return fh_collider_top_face(fh_posed(config->timeline, hit->obstacle.collider), hit->normal,
                                    config->up);
    }
    const fh_dvec face = fh_unit_or(fh_area_normal(&hit->obstacle.face.corners), hit->normal);
    return fh_dot(face, hit->normal) < 0.0 ? fh_negate(face) : face;
}

fh_dvec fh_hit_face(const fh_step_config *config, const fh_obstacle_hit *hit) {
    return face_of_hit(config, hit);
}

bool fh_hit_is_edge(const fh_step_config *config, const fh_obstacle_hit *hit) {
    return fh_dot(hit->normal, fh_hit_face(config, hit)) < 1.0 - FH_FLOAT_ROUNDING;
}

/* Makes state->ground the character's ground contact. */
FH_INLINE void accept_ground(const fh_step_config *config, fh_step_state *state, fh_dvec support,
                             bool wedged) {
    state->contact.face = face_of_hit(config, &state->ground);
    state->contact.support = support;
    state->contact.wedged = wedged;
    state->contact.is_new = true;
    fh_record_contact(config, state, &state->ground);
}

/* A walking character looks step_height above the hit, and never finds less than a falling one. So
 * what is ground once is ground again in the next tick. */
static bool find_tread_behind_edge(const fh_step_config *config, const fh_step_state *state,
                                   fh_dvec base, const fh_obstacle_hit *hit,
                                   fh_obstacle_hit *tread) {
    const double step = (double)config->def->step_height + config->tolerance;
    *tread = *hit;
    if (state->grounded && (fh_is_walkable(config, fh_hit_face(config, hit)) ||
                            fh_find_tread(config, state, hit, step, tread))) {
        return fh_step_height_left(config, state, base, tread->point) >= 0.0;
    }
    return fh_find_tread(config, state, hit, CATCH_HEIGHT * state->radius, tread) &&
           (!state->grounded || fh_step_height_left(config, state, base, hit->point) >= 0.0);
}

/* The edge of a tread is ground, however steep the contact. A character on its way off it stays on
 * it only to walk down to a floor. Otherwise it slips: it falls from a ledge, and is not dragged
 * round it. One that a wall has stopped dead is on its way nowhere, and stays. */
static bool stand_on_edge(const fh_step_config *config, fh_step_state *state,
                          const ground_approach *approach, const fh_obstacle_hit *hit) {
    const bool leaving =
        !approach->stalled && fh_points_along(config, approach->heading, hit->normal);
    fh_obstacle_hit tread;
    if (fh_vertical(config, hit->normal) <= FH_FLOAT_ROUNDING || (leaving && !state->grounded) ||
        !find_tread_behind_edge(config, state, approach->base, hit, &tread) ||
        (leaving && !fh_has_floor_below(config, state, hit))) {
        return false;
    }
    state->ground = tread;
    state->ground.normal = hit->normal;
    accept_ground(config, state, hit->normal, false);
    return true;
}

/* What the planes take away from a fall is the sum of their reactions. For one plane that lies
 * along its normal, for a trench it leans as the crease does, and in a pit it is straight up. */
bool fh_planes_hold(const fh_step_config *config, const fh_planes *planes, fh_dvec *normal) {
    const fh_dvec down = fh_negate(config->up);
    const fh_dvec reaction = fh_add(fh_clip_to_planes(planes, down, FH_FLOAT_ROUNDING), config->up);
    *normal = fh_unit_or(reaction, down);
    return fh_is_walkable(config, *normal);
}

/* If what a downward slide has just met is ground of any kind, stands the character on it. */
static bool stand_on_hit(const fh_step_config *config, fh_step_state *state,
                         const ground_approach *approach, fh_slide *slide) {
    FH_ASSERT(slide->planes.count > 0);
    const fh_obstacle_hit *hit = &slide->hit;
    if (fh_is_walkable(config, hit->normal)) {
        state->ground = *hit;
        accept_ground(config, state, hit->normal, false);
        return true;
    }
    if (slide->planes.count == 1 ||
        fh_vertical(config, fh_sub(hit->normal, slide->flattest.normal)) > 0.0) {
        slide->flattest = *hit;
    }
    if (stand_on_edge(config, state, approach, hit)) {
        return true;
    }
    fh_dvec support;
    if (!fh_planes_hold(config, &slide->planes, &support)) {
        return false;
    }
    state->ground = slide->flattest;
    accept_ground(config, state, support, true);
    return true;
}

bool fh_keep_ground(const fh_step_config *config, fh_step_state *state) {
    const fh_obstacle_query body = fh_capsule_query(state, state->centre);
    if (!fh_touches_former_ground(config, &body.capsule, &state->ground) ||
        !fh_is_walkable(config, state->ground.normal)) {
        return false;
    }
    accept_ground(config, state, state->ground.normal, false);
    return true;
}

/* The character takes the ground's vertical speed, so a fall onto a slope does not slide. */
void fh_become_grounded(const fh_step_config *config, fh_step_state *state) {
    const fh_dvec ground_velocity =
        fh_relative_velocity(config, state, state->ground.obstacle.collider, state->centre);
    state->grounded = true;
    state->sliding = false;
    state->momentum = fh_advance(fh_horizontal(config, state->momentum), config->up,
                                 fh_vertical(config, ground_velocity));
}

void fh_land_on(const fh_step_config *config, fh_step_state *state, const fh_obstacle_hit *hit) {
    FH_ASSERT(!state->grounded && fh_is_walkable(config, hit->normal));
    state->ground = *hit;
    accept_ground(config, state, hit->normal, false);
    fh_become_grounded(config, state);
}

bool fh_land(const fh_step_config *config, fh_step_state *state, fh_dvec heading, fh_slide *fall) {
    FH_ASSERT(!state->grounded);
    const ground_approach approach = {.heading = heading};
    if (!stand_on_hit(config, state, &approach, fall)) {
        return false;
    }
    fh_become_grounded(config, state);
    return true;
}

/* The drop is between the support points: the capsule's own is less, as it sinks round an edge
 * first. What the first ground's own slope would have lost does not count. */
static bool is_within_snap_distance(const fh_step_config *config, const fh_step_state *start,
                                    const fh_step_state *end) {
    const fh_dvec between = fh_sub(fh_support_point(end), fh_support_point(start));
    const fh_dvec ground = fh_walkable_or_up(config, start->contact.face);
    const double drop =
        fh_min(fh_plane_gain(config, ground, between), 0.0) - fh_vertical(config, between);
    return drop <= (double)config->def->snap_distance + config->tolerance;
}

bool fh_snap_down(const fh_step_config *config, fh_step_state *state, const fh_step_state *start,
                  fh_dvec heading, bool climbed) {
    FH_ASSERT(start->grounded && state->grounded);
    /* A walk that only a wall has turned is most likely still on its floor. */
    if (state->hit_wall && !climbed && fh_keep_ground(config, state)) {
        return true;
    }
    const fh_dvec moved = fh_sub(state->centre, start->centre);
    const ground_approach approach = {.heading = heading,
                                      .base = fh_support_point(start),
                                      .stalled = state->hit_wall &&
                                                 fh_magnitude(moved) <= 4.0 * config->slop};

    /* Slide down by snap_distance, and by whatever the walk has risen. */
    const double risen = fh_max(fh_vertical(config, moved), 0.0);
    const double depth = risen + (double)config->def->snap_distance + config->tolerance;
    fh_slide slide;
    fh_start_slide(&slide, fh_scale(config->up, -depth));
    while (fh_slide_once(config, state, &slide)) {
        if (stand_on_hit(config, state, &approach, &slide)) {
            return is_within_snap_distance(config, start, state);
        }
        fh_record_contact(config, state, &slide.hit);
    }
    return false;
}
