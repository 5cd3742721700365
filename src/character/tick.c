/* The order of a step, and what the input does to momentum and posture. */
#include "character/mover.h"

/* Braking ends at this speed, in parts of the slack a second. */
#define STANDSTILL 0.25
/* Standing up may graze a surface by this part of the slack: a wall is never exactly upright. */
#define GRAZE 0.25

static bool is_usable(const fh_character *character) {
    return character != NULL && fh_check_character_def(&character->def, NULL) &&
           fh_is_finite3(character->momentum) && fh_is_finite3(character->position);
}

static bool is_finite_input(const fh_character_input *input, float dt) {
    return fh_is_finite3(input->walk) && fh_is_finite3(input->impulse) &&
           fh_is_finite(input->jump_speed) && fh_is_finite(dt);
}

/* No move needs to be longer than the world is wide. */
FH_INLINE fh_dvec within_world(fh_dvec move) {
    const double width = 2.0 * (double)FH_MAX_COORDINATE;
    const double size = fh_magnitude(move);
    return size > width ? fh_scale(move, width / size) : move;
}

static void try_to_stand(fh_mover *m) {
    const fh_character_def *def = &m->character->def;
    const fh_dvec head = fh_add(m->now.centre, m->axis);
    const fh_dcapsule sphere = {head, head, m->radius - GRAZE * m->around.slack};
    const double growth = (double)def->height - (double)def->crouch_height;
    fh_touch ceiling;
    if (!fh_probe(m, &sphere, growth, &ceiling)) {
        fh_set_crouched(m, false);
    }
}

static void brake(fh_mover *m, double dt) {
    const double slowing = (double)m->character->def.braking * dt;
    const fh_dvec level = fh_level(m, m->now.momentum);
    const bool stops = slowing > 0.0 && fh_magnitude(level) < STANDSTILL * m->around.slack;
    m->now.momentum = stops ? (fh_dvec){0.0, 0.0, 0.0} : fh_scale(level, 1.0 / (1.0 + slowing));
}

/* Updates the momentum, and returns the move that it makes. In the air that is by its mean over the
 * step, which gives the same arc at any tick rate. */
FH_INLINE fh_dvec accelerate(fh_mover *m, const fh_character_input *input, double dt) {
    fh_progress *now = &m->now;
    const fh_dvec gravity = fh_widen(m->character->def.gravity);
    if (input->jump_speed > 0.0f && (now->grounded || input->jump_in_air)) {
        now->momentum = fh_advance(fh_level(m, now->momentum), m->up, input->jump_speed);
    }
    now->momentum = fh_add(now->momentum, fh_widen(input->impulse));
    const fh_dvec mean = fh_advance(now->momentum, gravity, 0.5 * dt);
    if (now->grounded && !fh_f8x3_up(m, mean)) {
        brake(m, dt);
        return fh_scale(now->momentum, dt);
    }
    now->grounded = false;
    now->momentum = fh_advance(now->momentum, gravity, dt);
    return fh_scale(mean, dt);
}

/* A character cannot land while it rises: by its move or, if that is level, by its momentum. */
static bool is_rising(const fh_mover *m, fh_dvec move) {
    return fh_f8x3_up(m, move) ||
           (!fh_f8x3_up(m, fh_negate(move)) && fh_f8x3_up(m, m->now.momentum));
}

/* A floor that has risen into a jump has made that much of its rise for it. If that is all of it,
 * the floor is the faster, and the character lands. */
static void count_push_as_rise(fh_mover *m, fh_course *course, fh_dvec push) {
    const double lifted = fh_rise(m, push) / course->count;
    if (m->rising && !m->character->internal.just_placed && fh_rise(m, push) > m->around.slack &&
        fh_is_walkable(&m->around, fh_unit_or(push, m->up))) {
        const double rise = fh_rise(m, course->drift);
        m->rising = lifted < rise;
        course->drift = fh_advance(course->drift, m->up, -fh_min(lifted, rise));
    }
}

/* A character keeps still while it searches for room, or it might drop out under a floor. */
static void recover(fh_mover *m, fh_course *course) {
    const fh_dvec start = m->now.centre;
    m->character->stuck = !fh_recover(m);
    count_push_as_rise(m, course, fh_sub(m->now.centre, start));
    if (m->character->stuck && fh_is_searching(m)) {
        *course = (fh_course){.count = 1};
    }
}

static void move_by(fh_mover *m, fh_course *course) {
    fh_character *character = m->character;
    m->rising = !m->now.grounded && is_rising(m, course->drift);
    fh_divide_course(m, course);
    if (fh_look_along(m, course)) {
        character->stuck = false;
    } else {
        recover(m, course);
    }
    if (!character->stuck || !character->internal.just_placed) {
        character->internal.just_placed = false;
        character->internal.searched_shells = 0;
    }
    fh_travel(m, course);
}

bool fh_character_step(fh_character *character, const fh_world *world,
                       const fh_character_input *input, float dt, fh_move_report *report) {
    static const fh_character_input still = {.crouch = false};
    const fh_character_input *asked = input != NULL ? input : &still;
    if (!is_usable(character) || !is_finite_input(asked, dt) || dt < 0.0f) {
        return false;
    }
    fh_mover m;
    fh_load_mover(&m, character, world, report);
    const fh_dvec start = m.now.centre;
    if (asked->crouch) {
        fh_set_crouched(&m, true);
    }
    fh_ride_platform(&m, dt);
    fh_course course;
    course.walk = within_world(fh_scale(fh_level(&m, fh_widen(asked->walk)), dt));
    course.drift = within_world(accelerate(&m, asked, dt));
    move_by(&m, &course);
    if (character->crouched && !asked->crouch) {
        try_to_stand(&m);
    }
    if (!m.now.grounded) {
        m.now.momentum = fh_add(m.now.momentum, fh_widen(character->ground_velocity));
    }
    if (dt > 0.0f) {
        character->velocity =
            fh_narrow_velocity(fh_scale(fh_sub(m.now.centre, start), 1.0 / (double)dt));
    }
    fh_store_mover(&m);
    return true;
}

bool fh_character_move(fh_character *character, const fh_world *world, fh_vec3 displacement,
                       fh_move_report *report) {
    if (!is_usable(character) || !fh_is_finite3(displacement)) {
        return false;
    }
    fh_mover m;
    fh_load_mover(&m, character, world, report);
    const fh_dvec move = within_world(fh_widen(displacement));
    const bool level = !fh_f8x3_up(&m, move) && !fh_f8x3_up(&m, fh_negate(move));
    fh_course course;
    course.walk = fh_level(&m, move);
    course.drift = fh_scale(m.up, level ? 0.0 : fh_rise(&m, move));
    m.now.grounded = m.now.grounded && !fh_f8x3_up(&m, move);
    m.may_stride = m.now.grounded;
    move_by(&m, &course);
    fh_store_mover(&m);
    return true;
}
