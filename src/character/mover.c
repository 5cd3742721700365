/* Between the fh_character, in floats, and the mover, in doubles. */
#include "character/mover.h"

/* The two tolerances are parts of the radius. Slop, 0.3 micrometres for a person, is far above the
 * rounding of doubles. Slack, 1.2 mm, is above the rounding of a level's floats 10 km out, so a
 * step built at exactly step_height is climbed there too. */
#define SLOP 0x1p-20
#define SLACK 0x1p-8
/* The cosine of a turn, 18 degrees, that can swing the capsule deep into a wall beside it. */
#define SWING 0.95
/* A position with its remainder is exact to a quarter of this part of its magnitude. */
#define POSITION_ROUNDING 0x1p-46

void fh_set_crouched(fh_mover *m, bool crouched) {
    m->character->crouched = crouched;
    m->axis = fh_scale(m->up, fh_axis_length(m->character));
}

/* ---- Loading --------------------------------------------------------------------------------- */

static void load_surroundings(fh_mover *m, const fh_world *world) {
    fh_surroundings *around = &m->around;
    around->world = world;
    around->def = &m->character->def;
    around->up = m->up;
    around->walkable = fh_walkable_of(around->def);
    around->slop = fh_max(SLOP * m->radius, POSITION_ROUNDING * fh_magnitude(m->now.centre));
    around->slack = SLACK * m->radius;
    around->list.per_radius = (float)(1.0 / m->radius);
    around->floor = m->character->grounded ? m->now.footing.support : m->up;
    around->passing = m->character->internal.passing;
    around->saw_one_way = false;
    around->carrier = NULL;
    around->give = 0.0;
    fh_start_afresh(around, m->now.centre);
}

static void load_progress(fh_mover *m) {
    const fh_character *character = m->character;
    fh_progress *now = &m->now;
    now->centre = fh_advance(fh_exact_position(character), m->up, character->def.radius);
    now->momentum = fh_widen(character->momentum);
    now->footing =
        (fh_footing){fh_widen(character->ground.face_normal), fh_widen(character->internal.support),
                     character->internal.wedged, false};
    now->grounded = character->grounded;
    now->sliding = now->hit_wall = now->hit_ceiling = now->climbed = false;
    now->contact_count = 0;
    now->stepped = 0.0;
}

/* Momentum along the ground stays along it, or a walk round a planet would take off. */
static void turn_on_centre(fh_mover *m, fh_dvec former_up) {
    fh_progress *now = &m->now;
    const double to_centre = (double)m->character->def.radius + 0.5 * fh_axis_length(m->character);
    now->centre = fh_advance(now->centre, fh_sub(former_up, m->up), to_centre);
    m->swung = fh_rise(m, former_up) < SWING;
    now->grounded = now->grounded && fh_is_walkable(&m->around, former_up);
    if (now->grounded) {
        now->momentum =
            fh_advance(fh_level(m, now->momentum), m->up, fh_dot(now->momentum, former_up));
    }
}

void fh_load_mover(fh_mover *m, fh_character *character, const fh_world *world,
                   fh_move_report *report) {
    m->character = character;
    m->report = report;
    m->swung = false;
    m->may_stride = true;
    m->ahead.fresh = false;
    m->up = fh_up_of(&character->def, character->up);
    m->radius = (double)character->def.radius + (double)character->def.skin;
    fh_set_crouched(m, character->crouched);
    load_progress(m);
    load_surroundings(m, world);
    const fh_dvec former_up = fh_widen(character->up);
    if (fh_magnitude(fh_sub(m->up, former_up)) > (double)FLT_EPSILON) {
        turn_on_centre(m, former_up);
        character->up = fh_narrow_unit(m->up);
    }
    if (report != NULL) {
        report->turned = (fh_quat){0.0f, 0.0f, 0.0f, 1.0f};
    }
}

/* ---- Storing --------------------------------------------------------------------------------- */

static void store_position(const fh_mover *m) {
    fh_character *character = m->character;
    const fh_dvec lowest = fh_advance(m->now.centre, m->up, -(double)character->def.radius);
    const fh_dvec exact = fh_within(lowest, FH_MAX_COORDINATE);
    character->position = fh_narrow3(exact);
    character->internal.remainder = fh_narrow3(fh_sub(exact, fh_widen(character->position)));
}

static void store_ground(const fh_mover *m) {
    const fh_touch *touch = &m->now.ground;
    fh_dhit hit = {.point = touch->point,
                   .normal = touch->normal,
                   .triangle = touch->on.face.triangle,
                   .material = touch->on.face.material};
    if (fh_is_solid(&touch->on)) {
        hit.face_normal = fh_touched_face(touch, m->up);
    } else {
        fh_describe_face(&touch->on.face.corners, &hit);
    }
    fh_report_hit(&hit, touch->on.owner->handle, &m->character->ground);
}

/* On the same collider as before, the pose is left to fh_ride_platform. */
static void store_footing(const fh_mover *m) {
    fh_character *character = m->character;
    fh_character_internal *internal = &character->internal;
    const fh_progress *now = &m->now;
    const bool same_ground = now->grounded && character->grounded &&
                             now->ground.on.owner->handle == character->ground.collider;
    if (!same_ground) {
        internal->ground_pose = now->grounded ? now->ground.on.owner->pose : (fh_pose){0};
        character->ground_velocity = (fh_vec3){0.0f, 0.0f, 0.0f};
    }
    internal->support = fh_narrow_unit(now->grounded ? now->footing.support : m->up);
    internal->wedged = now->grounded && now->footing.wedged;
    internal->just_landed = now->grounded && (internal->just_landed || !character->grounded);
}

void fh_store_mover(fh_mover *m) {
    fh_character *character = m->character;
    const fh_progress *now = &m->now;
    const fh_dcapsule body = fh_body_at(m, now->centre);
    character->internal.passing = m->around.saw_one_way && fh_is_inside_one_way(&m->around, &body);
    store_position(m);
    store_footing(m);
    if (now->grounded || now->sliding) {
        store_ground(m);
    } else {
        character->ground = (fh_hit){.triangle = FH_NO_TRIANGLE};
    }
    character->momentum = fh_narrow_velocity(now->momentum);
    character->grounded = now->grounded;
    character->sliding = now->sliding && !now->grounded;
    character->hit_wall = now->hit_wall;
    character->hit_ceiling = now->hit_ceiling;
    if (m->report != NULL) {
        m->report->contact_count = now->contact_count;
        m->report->stepped = fh_narrow(now->stepped);
    }
}
