/* Carrying a character through one slice of time while the colliders travel. carry.h defines the
 * terms.
 *
 * Within a slice each collider moves steadily and turns little, so the character's path relative to
 * it is nearly straight, and one sweep against the collider at the slice's start finds a hit. Each
 * hit gives a constraint plane on the character's displacement. The answer is the displacement
 * nearest the frame's that no collider objects to. If there is none, the character is being
 * crushed, and the colliders that yield soonest are left out until there is. */
#include "character/carry.h"

/* In one slice the character moves, and is pushed, by no more than this part of its radius. */
#define SLICE_IN_RADII 0.5
/* A remainder of the step that is this short is rounding. */
#define LEAST_SLICE 0x1p-20

/* Who yields to whom: a later kind yields to an earlier one. */
typedef enum pusher_kind {
    PUSHER_STILL,  /* at rest in the world */
    PUSHER_RIDING, /* at rest in the frame, as the walls of a vehicle are */
    PUSHER_MOVING,
    PUSHER_ONE_WAY, /* moving; with no room to lift the character, it passes the feet */
    PUSHER_BODY
} pusher_kind;

/* ---- Choosing a slice ------------------------------------------------------------------------ */

/* A sweep takes the capsule to keep its direction in the collider's frame, and its path there to be
 * a chord. This is the turn that leaves the error of each well under the radius. */
static double greatest_turn(const fh_step_state *state, const fh_travel *travel) {
    const double arm = fh_length(fh_sub(state->centre, fh_widen(travel->mover->pose.position)));
    const double by_tilt = 0.5 * state->radius / (fh_length(state->axis) + state->radius);
    const double by_arc = sqrt(2.0 * state->radius / fh_max(arm, state->radius));
    /* A needle of a character would otherwise follow one turn in a billion pieces. */
    return fh_max(fh_min(by_tilt, by_arc), 0x1p-10);
}

static double end_of_steady_travel(const fh_step_state *state, const fh_travel *travel,
                                   double time) {
    if (travel->seconds == 0.0) {
        return 1.0;
    }
    return fh_travel_steady_until(travel, time,
                                  travel->turns ? greatest_turn(state, travel) : DBL_MAX);
}

static void set_motion_of_travel(fh_rigid_motion *motion, const fh_travel *travel, double from,
                                 double to) {
    if (travel->seconds == 0.0) {
        motion->turns = false;
        motion->shift = (fh_dvec){0.0, 0.0, 0.0};
    } else {
        fh_set_rigid_motion(motion, fh_travel_pose(travel, from), fh_travel_pose(travel, to));
    }
}

typedef struct slice_survey {
    const fh_step_config *config;
    const fh_step_state *state;
    const fh_frame *frame;
    fh_bounds bounds;
    double from, to;
    bool found; /* a collider in the bounds that moves relative to the frame */
} slice_survey;

/* Both paths are straight between the ends of their moves, so it is enough to compare them there.
 */
static bool keeps_up_with_frame(const slice_survey *survey, const fh_travel *travel) {
    const fh_step_state *state = survey->state;
    for (double time = survey->from; time < 1.0 && !travel->turns;) {
        time = fh_min(end_of_steady_travel(state, travel, time),
                      end_of_steady_travel(state, &survey->frame->travel, time));
        fh_rigid_motion motion;
        set_motion_of_travel(&motion, travel, survey->from, time);
        const fh_dvec carried = fh_frame_displacement(state, survey->frame, survey->from, time);
        if (fh_magnitude(fh_sub(motion.shift, carried)) > survey->config->slop) {
            return false;
        }
    }
    return !travel->turns;
}

static bool survey_collider(void *context, const fh_collider_data *collider) {
    slice_survey *survey = context;
    const fh_step_config *config = survey->config;
    const fh_frame *frame = survey->frame;
    const fh_travel travel = *fh_travel_of(config->timeline, collider);
    const bool shares_frame = frame->follows_carrier && travel.mover == frame->travel.mover;
    if (!shares_frame && fh_is_obstacle(config, collider) &&
        fh_travel_touches(config->timeline, collider, &survey->bounds) &&
        !keeps_up_with_frame(survey, &travel)) {
        survey->found = true;
        survey->to = fh_min(survey->to, end_of_steady_travel(survey->state, &travel, survey->from));
    }
    return true;
}

/* Sets the slice's end. Returns whether anything within the character's range, for the rest of the
 * step, moves relative to the frame. If not, only a turn of the carrier cuts the step short. */
static bool choose_slice(const fh_step_config *config, const fh_step_state *state,
                         const fh_frame *frame, fh_dvec own, fh_slice *slice) {
    const bool follows_travel = frame->follows_carrier && frame->travel.seconds > 0.0;
    const double steady =
        follows_travel ? end_of_steady_travel(state, &frame->travel, slice->from) : 1.0;
    slice_survey survey = {config, state, frame, .from = slice->from};
    survey.to = follows_travel && frame->travel.turns ? steady : 1.0;

    /* The range is the frame's path, widened by the capsule, its own move, a step and a snap. */
    fh_dbox path = {state->centre, state->centre};
    const bool frame_moves = follows_travel || !frame->follows_carrier;
    for (double time = slice->from; frame_moves && time < survey.to;) {
        time = follows_travel ? end_of_steady_travel(state, &frame->travel, time) : 1.0;
        const fh_dvec end =
            fh_add(state->centre, fh_frame_displacement(state, frame, slice->from, time));
        path = (fh_dbox){fh_min3(path.min, end), fh_max3(path.max, end)};
    }
    const double length = fh_length(own) * (1.0 - slice->from);
    const fh_dvec above = fh_advance(state->axis, config->up, config->def->step_height);
    const fh_dvec below = fh_scale(config->up, -(double)config->def->snap_distance);
    survey.bounds =
        fh_bounds_around(fh_add(path.min, fh_min3(above, below)),
                         fh_add(path.max, fh_max3(above, below)), 1.25 * state->radius + length);
    fh_world_search_proxies(config->world, &survey.bounds, &config->def->filter, survey_collider,
                            &survey);

    slice->to = survey.to;
    if (survey.found) {
        const double parts = (uint32_t)fh_min(length / (SLICE_IN_RADII * state->radius), 1e6) + 1;
        slice->to = fh_min(fh_min(slice->to, steady), slice->from + (1.0 - slice->from) / parts);
    }
    return survey.found;
}

/* ---- Sweeping relative to each collider ------------------------------------------------------ */

typedef struct pusher {
    fh_obstacle_hit hit; /* turned and moved to the slice's end */
    pusher_kind kind;
    fh_plane plane;   /* on the character's displacement */
    double shortfall; /* by how much the frame's displacement breaks that plane */
} pusher;

typedef struct push_problem {
    const fh_step_config *config;
    const fh_step_state *state;
    const fh_slice *slice;
    const fh_collider_data *teleported; /* the carrier, if the slice is its teleport */
    pusher_kind weakest;                /* that is still taken into account */

    /* Colliders that move, and are left out for having no room to push. */
    uint32_t yielded_count;
    const fh_collider_data *yielded[FH_MAX_PASSES];

    /* One search for the first hit along a displacement. */
    fh_dvec displacement;
    fh_bounds bounds;
    bool found;
    pusher first;
} push_problem;

static bool has_yielded(const push_problem *problem, const fh_collider_data *collider) {
    for (uint32_t i = 0; i < problem->yielded_count; i++) {
        if (problem->yielded[i] == collider) {
            return true;
        }
    }
    return false;
}

static bool sweep_against_collider(void *context, const fh_collider_data *collider) {
    push_problem *problem = context;
    const fh_step_config *config = problem->config;
    const fh_step_state *state = problem->state;
    const fh_slice *slice = problem->slice;
    if (!fh_is_obstacle(config, collider) || has_yielded(problem, collider) ||
        !fh_travel_touches(config->timeline, collider, &problem->bounds) ||
        (problem->teleported != NULL &&
         fh_was_teleported_with(config, state, problem->teleported, collider))) {
        return true;
    }

    /* How the collider moves where the character is. */
    fh_rigid_motion motion;
    set_motion_of_travel(&motion, fh_travel_of(config->timeline, collider), slice->from, slice->to);
    const fh_dvec shift = fh_displacement_of(&motion, state->centre);
    pusher_kind kind = collider->one_way ? PUSHER_ONE_WAY : PUSHER_MOVING;
    const bool keeps_up = fh_magnitude(fh_sub(shift, slice->carried)) <= config->tolerance;
    if (collider->is_body && keeps_up) {
        return true; /* it will give way if the character is pushed into it */
    }
    if (collider->is_body) {
        kind = PUSHER_BODY;
    } else if (!motion.turns && fh_magnitude(shift) == 0.0) {
        kind = PUSHER_STILL;
    } else if (keeps_up && fh_magnitude(slice->carried) > config->tolerance) {
        kind = PUSHER_RIDING;
    }

    /* The sweep, in the collider's frame as that stood at the slice's start. A mover that
     * is deep in the character has crushed it, and does not drag it away from the inside. */
    const fh_dvec relative = fh_direction_before(&motion, fh_sub(problem->displacement, shift));
    const fh_dcapsule inner = fh_capsule_without_skin(config, state);
    fh_obstacle_query body = fh_capsule_query(state, state->centre);
    body.started_in = kind >= PUSHER_MOVING ? &inner : NULL;
    fh_obstacle_hit hit;
    if (kind > problem->weakest || !fh_sweep_collider(config, collider, &body, relative, &hit)) {
        return true;
    }
    /* Nor is it squeezed along by the edges between that mover's triangles. */
    if (kind == PUSHER_MOVING && config->character->stuck && !fh_collider_is_convex(collider) &&
        fh_hit_is_edge(config, &hit) && fh_overlaps_collider(config, collider, &inner)) {
        return true;
    }
    pusher *first = &problem->first;
    if (problem->found && (hit.fraction > first->hit.fraction ||
                           (hit.fraction == first->hit.fraction &&
                            fh_collider_precedes(first->hit.obstacle.collider, collider)))) {
        return true;
    }
    const double approach = fh_dot(hit.normal, relative) * hit.fraction;
    hit.normal = fh_direction_after(&motion, hit.normal);
    hit.point = fh_add(hit.point, fh_displacement_of(&motion, hit.point));
    const double least = fh_dot(hit.normal, shift) + approach;
    *first = (pusher){hit, kind, {hit.normal, least}, least - fh_dot(hit.normal, slice->carried)};
    problem->found = true;
    return true;
}

static bool find_pusher(push_problem *problem, fh_dvec displacement) {
    const fh_step_config *config = problem->config;
    const fh_obstacle_query body = fh_capsule_query(problem->state, problem->state->centre);
    const fh_dbox box = fh_swept_box(&body.capsule, displacement);
    problem->displacement = displacement;
    problem->bounds = fh_bounds_around(box.min, box.max, config->tolerance);
    problem->found = false;
    fh_world_search_proxies(config->world, &problem->bounds, &config->def->filter,
                            sweep_against_collider, problem);
    return problem->found;
}

/* ---- Solving --------------------------------------------------------------------------------- */

typedef struct push_solution {
    fh_dvec displacement;
    uint32_t count;
    pusher pushers[FH_MAX_PASSES];
} push_solution;

/* Adds pushers until the displacement is free, starting with the problem's first. False if they
 * leave no room, or close at so fine an angle that they would shoot the character out. */
static bool solve_push(push_problem *problem, push_solution *solution) {
    const fh_step_config *config = problem->config;
    const fh_dvec carried = problem->slice->carried;
    double deepest = 0.0;
    fh_planes planes = {.count = 0};
    solution->displacement = carried;
    solution->count = 0;
    while (problem->found) {
        FH_ASSERT(solution->count < FH_MAX_PASSES);
        solution->pushers[solution->count++] = problem->first;
        deepest = fh_max(deepest, problem->first.shortfall);

        /* As in a walk, a steep surface pushes a grounded character aside and does not lift it.
         * But one that is being pressed down slides along it. */
        fh_plane plane = problem->first.plane;
        const double vertical = fh_vertical(config, plane.normal);
        const bool sinks = fh_vertical(config, fh_sub(solution->displacement, carried)) < 0.0;
        if (problem->state->grounded && !sinks && vertical > 0.0 &&
            !fh_is_walkable(config, plane.normal)) {
            plane.normal = fh_horizontal(config, plane.normal);
            plane.least -= vertical * fh_vertical(config, carried);
        }
        fh_add_plane(&planes, plane.normal, plane.least);
        if (planes.count == FH_MAX_PASSES ||
            !fh_solve_planes(&planes, carried, 0.25 * config->slop, &solution->displacement) ||
            fh_length(fh_sub(solution->displacement, carried)) > FH_PUSH_LEVERAGE * deepest) {
            return false;
        }
        find_pusher(problem, solution->displacement);
    }
    return true;
}

/* The weakest kind among pushers that leave no room. A one-way floor is among the causes only if
 * something overhangs the character. */
static pusher_kind kind_to_yield(const fh_step_config *config, const push_solution *solution) {
    bool overhung = false;
    for (uint32_t i = 0; i < solution->count; i++) {
        overhung |= fh_vertical(config, solution->pushers[i].hit.normal) < -FH_FLOAT_ROUNDING;
    }
    pusher_kind weakest = PUSHER_STILL;
    for (uint32_t i = 0; i < solution->count; i++) {
        const pusher_kind kind = solution->pushers[i].kind;
        weakest = kind > weakest && (overhung || kind != PUSHER_ONE_WAY) ? kind : weakest;
    }
    return weakest;
}

/* Leaves out the pushers of one kind. Of moving scenery that is only those that have closed on the
 * character, so that a graze by a roof does not let a wall through it. */
static void leave_out(push_problem *problem, const push_solution *solution, pusher_kind kind) {
    if (kind != PUSHER_MOVING || problem->yielded_count + solution->count > FH_MAX_PASSES) {
        problem->weakest = (pusher_kind)(kind - 1);
        return;
    }
    for (uint32_t i = 0; i < solution->count; i++) {
        if (solution->pushers[i].kind == kind) {
            FH_ASSERT(problem->yielded_count < FH_MAX_PASSES);
            problem->yielded[problem->yielded_count++] = solution->pushers[i].hit.obstacle.collider;
        }
    }
}

/* Solves with ever fewer colliders. Returns how far the character is left in the way of
 * the scenery that was left out. What has closed on it goes into the state's report. */
static double solve_or_yield(push_problem *problem, fh_step_state *state, push_solution *solution) {
    double crushed = 0.0;
    while (!solve_push(problem, solution)) {
        const pusher_kind weakest = kind_to_yield(problem->config, solution);
        if (weakest == PUSHER_STILL) {
            /* Going only as far as the first hit is always free of still scenery. */
            problem->weakest = PUSHER_STILL;
            const bool stopped = find_pusher(problem, problem->slice->carried);
            solution->displacement =
                fh_scale(problem->slice->carried, stopped ? problem->first.hit.fraction : 1.0);
            break;
        }
        for (uint32_t i = 0; i < solution->count && weakest != PUSHER_BODY; i++) {
            fh_record_obstacle(problem->config, state, &solution->pushers[i].hit);
            if (weakest != PUSHER_ONE_WAY) {
                crushed = fh_max(crushed, fh_max(solution->pushers[i].shortfall, DBL_MIN));
            }
        }
        leave_out(problem, solution, weakest);
        find_pusher(problem, problem->slice->carried);
    }
    return crushed;
}

/* Reports the pushers, and lets them clip the momentum or be landed on. One that the character's
 * own move would have outrun has only met it because that move comes second. */
static void feel_pushers(const fh_step_config *config, fh_step_state *state,
                         const push_solution *solution, fh_dvec own) {
    fh_slide touched;
    fh_start_slide(&touched, own);
    for (uint32_t i = 0; i < solution->count; i++) {
        const fh_obstacle_hit *hit = &solution->pushers[i].hit;
        if (fh_dot(own, hit->normal) >= solution->pushers[i].shortfall) {
            continue;
        }
        fh_record_obstacle(config, state, hit);
        const fh_dvec velocity =
            fh_relative_velocity(config, state, hit->obstacle.collider, hit->point);
        if (!state->grounded && !config->floating && fh_is_walkable(config, hit->normal) &&
            !fh_points_along(config, fh_sub(state->momentum, velocity), config->up)) {
            state->ground = *hit;
            state->contact = (fh_ground_contact){hit->normal, hit->normal, false, false};
            fh_become_grounded(config, state);
        } else if (!state->grounded || !fh_is_walkable(config, hit->normal)) {
            touched.hit = *hit;
            fh_add_slide_plane(config, state, &touched);
        }
    }
    fh_clip_momentum(state, touched.limits, touched.planes.count);
}

/* ---- Entry points ---------------------------------------------------------------------------- */

FH_INLINE void end_slice_at(const fh_step_state *state, const fh_frame *frame, double to,
                            uint32_t slices_left, fh_slice *slice) {
    FH_ASSERT(slices_left > 0);
    to = fh_max(to, slice->from + (1.0 - slice->from) / slices_left);
    slice->to = to > 1.0 - LEAST_SLICE ? 1.0 : to;
    slice->carried = fh_frame_displacement(state, frame, slice->from, slice->to);
}

FH_INLINE void move_to_slice_end(const fh_step_config *config, fh_step_state *state,
                                 const fh_slice *slice, const fh_dvec *displacement) {
    state->centre = fh_add(state->centre, *displacement);
    fh_see_obstacles_at(config, slice->to, state->centre);
}

void fh_carry_through_slice(const fh_step_config *config, fh_step_state *state,
                            const fh_frame *frame, fh_dvec own, uint32_t slices_left,
                            fh_slice *slice) {
    /* 1. Choose the slice, and sweep the frame's displacement if anything may be in its way. */
    const bool may_be_pushed = choose_slice(config, state, frame, own, slice);
    end_slice_at(state, frame, slice->to, slices_left, slice);
    if (!may_be_pushed) {
        move_to_slice_end(config, state, slice, &slice->carried);
        return;
    }
    push_problem problem = {config, state, slice, .weakest = PUSHER_BODY};
    config->timeline->time = slice->from;
    if (!find_pusher(&problem, slice->carried)) {
        move_to_slice_end(config, state, slice, &slice->carried);
        return;
    }

    /* 2. Cut a long push short, so that the character keeps to the ground on its way. */
    const double longest = SLICE_IN_RADII * state->radius;
    if (problem.first.shortfall > longest) {
        const double before = problem.first.hit.fraction;
        const double part = before + (1.0 - before) * longest / problem.first.shortfall;
        end_slice_at(state, frame, slice->from + (slice->to - slice->from) * part, slices_left,
                     slice);
        find_pusher(&problem, slice->carried);
    }

    /* 3. Move as near to the frame's displacement as the colliders allow. */
    push_solution solution;
    slice->crushed = solve_or_yield(&problem, state, &solution);
    slice->pushed = fh_sub(solution.displacement, slice->carried);
    move_to_slice_end(config, state, slice, &solution.displacement);
    feel_pushers(config, state, &solution, fh_scale(own, slice->to - slice->from));
}

void fh_carry_through_teleport(const fh_step_config *config, fh_step_state *state,
                               const fh_collider_data *carrier, fh_dvec displacement) {
    const fh_slice instant = {.carried = displacement};
    push_problem problem = {config, state, &instant, carrier, .weakest = PUSHER_STILL};
    push_solution solution;
    config->timeline->time = 0.0;
    find_pusher(&problem, displacement);
    solve_or_yield(&problem, state, &solution);
    for (uint32_t i = 0; i < solution.count; i++) {
        fh_record_obstacle(config, state, &solution.pushers[i].hit);
    }
    state->centre = fh_add(state->centre, solution.displacement);
}

/* Without this, a character that keeps pace with what pushes it would cover the distance twice. */
void fh_discount_push(const fh_step_config *config, const fh_step_state *state, fh_dvec pushed,
                      fh_motion *motion) {
    const fh_dvec push = state->grounded ? fh_horizontal(config, pushed) : pushed;
    const double length = fh_length(push);
    if (length <= config->slop) {
        return;
    }
    const fh_dvec direction = fh_scale(push, 1.0 / length);
    const double by_momentum = fh_dot(motion->by_momentum, direction);
    const double made = fh_clamp(by_momentum + fh_dot(motion->walk, direction), 0.0, length);
    const double of_momentum = fh_clamp(by_momentum, 0.0, made);
    motion->by_momentum = fh_advance(motion->by_momentum, direction, -of_momentum);
    if (made > of_momentum) {
        const fh_dvec along = config->floating ? direction : fh_horizontal(config, direction);
        const double squared = fh_max(fh_dot(along, along), DBL_MIN);
        motion->walk = fh_advance(motion->walk, along, (of_momentum - made) / squared);
    }
}
