/* The calls that do not move a character: defs, starts and shifts, shapes, body and hash. */
#include "character/controller.h"

/* ---- Defs ------------------------------------------------------------------------------------ */

static float from_metres(double metres, float units_per_metre) {
    return fh_narrow(metres * (double)units_per_metre);
}

fh_character_def fh_character_scaled_def(float units_per_metre, fh_up up) {
    const float gravity = from_metres(-9.81, units_per_metre);
    return (fh_character_def){
        .radius = from_metres(0.3, units_per_metre),
        .height = from_metres(1.8, units_per_metre),
        .crouch_height = from_metres(1.0, units_per_metre),
        .step_height = from_metres(0.35, units_per_metre),
        .snap_distance = from_metres(0.35, units_per_metre),
        .max_slope_degrees = 45.0f,
        .skin = from_metres(0.01, units_per_metre),
        .braking = 8.0f,
        .gravity = {0.0f, up == FH_UP_Z ? 0.0f : gravity, up == FH_UP_Z ? gravity : 0.0f}};
}

fh_character_def fh_character_default_def(void) {
    return fh_character_scaled_def(1.0f, FH_UP_Y);
}

FH_INLINE bool check_def_range(const char *name, float value, double least, double most,
                               fh_error *error) {
    return ((double)value >= least && (double)value <= most) ||
           FH_FAIL(error, FH_ERROR_ARGUMENT, "%s is %g, but must be from %g to %g", name,
                   (double)value, least, most);
}

FH_INLINE bool check_finite_vector(const char *name, fh_vec3 v, fh_error *error) {
    return fh_is_finite3(v) || FH_FAIL(error, FH_ERROR_ARGUMENT, "%s is not finite", name);
}

bool fh_check_character_def(const fh_character_def *def, fh_error *error) {
    const double longest = FH_MAX_COORDINATE;
    const double diameter = 2.0 * (double)def->radius * (1.0 - FH_FLOAT_ROUNDING);
    const double tallest = (double)def->height * (1.0 + FH_FLOAT_ROUNDING);
    return check_def_range("radius", def->radius, FLT_MIN, longest, error) &&
           check_def_range("height", def->height, diameter, longest, error) &&
           check_def_range("crouch_height", def->crouch_height, diameter, tallest, error) &&
           check_def_range("step_height", def->step_height, 0.0, longest, error) &&
           check_def_range("snap_distance", def->snap_distance, 0.0, longest, error) &&
           check_def_range("max_slope_degrees", def->max_slope_degrees, 0.0, 90.0, error) &&
           check_def_range("skin", def->skin, 0.0, longest, error) &&
           check_def_range("braking", def->braking, 0.0, FLT_MAX, error) &&
           check_finite_vector("gravity", def->gravity, error) &&
           check_finite_vector("up", def->up, error);
}

/* ---- Starting -------------------------------------------------------------------------------- */

static bool check_start_position(fh_vec3 position, fh_error *error) {
    return check_finite_vector("position", position, error) &&
           (fh_magnitude(fh_widen(position)) <= (double)FH_MAX_COORDINATE ||
            FH_FAIL(error, FH_ERROR_LIMIT, "position is past the limit of %g",
                    (double)FH_MAX_COORDINATE));
}

/* Clears the padding too, so that equal characters have equal bytes. */
static void start_character(fh_character *character, fh_character_def def, fh_vec3 position,
                            fh_vec3 up, bool crouched) {
    memset(character, 0, sizeof *character);
    character->def = def;
    character->position = position;
    character->up = up;
    character->ground.triangle = FH_NO_TRIANGLE;
    character->crouched = crouched;
    character->internal.just_spawned = true;
}

bool fh_character_init(fh_character *character, const fh_character_def *def, fh_vec3 position,
                       fh_error *error) {
    if (character == NULL) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "character is NULL");
    }
    const fh_character_def chosen = def != NULL ? *def : fh_character_default_def();
    if (!fh_check_character_def(&chosen, error) || !check_start_position(position, error)) {
        return false;
    }
    const fh_dvec up = fh_up_of(&chosen, (fh_vec3){0.0f, 1.0f, 0.0f});
    start_character(character, chosen, position, fh_narrow_unit(up), false);
    return fh_succeed(error);
}

bool fh_character_teleport(fh_character *character, fh_vec3 position) {
    if (character == NULL || !check_start_position(position, NULL)) {
        return false;
    }
    start_character(character, character->def, position, character->up, character->crouched);
    return true;
}

/* ---- Shifting -------------------------------------------------------------------------------- */

bool fh_character_shift(fh_character *character, fh_vec3 offset) {
    if (character == NULL || !fh_is_finite3(offset)) {
        return false;
    }
    /* The carrier's pose is rounded as it is shifted. The character goes exactly as far as that
     * does, and so keeps its place on it. */
    fh_character_internal *internal = &character->internal;
    const fh_vec3 carrier_from = internal->carrier_pose.position;
    const fh_vec3 carrier_to =
        internal->carrier != 0 ? fh_shifted_position(carrier_from, offset) : carrier_from;
    const fh_dvec shift = internal->carrier != 0
                              ? fh_sub(fh_widen(carrier_to), fh_widen(carrier_from))
                              : fh_widen(offset);
    const fh_dvec shifted = fh_add(fh_widen(character->position), shift);
    const fh_dvec remainder = fh_widen(internal->remainder);
    const fh_vec3 position = fh_narrow3(fh_add(shifted, remainder));
    if (!check_start_position(position, NULL) || !check_start_position(carrier_to, NULL)) {
        return false;
    }
    character->position = position;
    internal->remainder = fh_narrow3(fh_add(fh_sub(shifted, fh_widen(position)), remainder));
    internal->carrier_pose.position = carrier_to;
    if (character->grounded || character->sliding) {
        character->ground.point = fh_narrow3(fh_add(fh_widen(character->ground.point), shift));
    }

    /* The frame's velocity came from poses where the carrier was, and has their rounding. Beside
     * the finer poses near the origin, that would pass for a motion of the character's own. So the
     * old error bound holds until a step ends on a carrier. */
    if (fh_magnitude(fh_widen(internal->frame_velocity)) > 0.0) {
        internal->former_distance =
            (float)fh_max(internal->former_distance, fh_magnitude(fh_widen(carrier_from)));
    }
    return true;
}

/* ---- Shapes ---------------------------------------------------------------------------------- */

static fh_dcapsule exact_capsule(const fh_character *character) {
    const fh_character_def *def = &character->def;
    const fh_dvec up = fh_widen(character->up);
    const fh_dvec lower = fh_advance(fh_exact_position(character), up, def->radius);
    const fh_dvec upper = fh_advance(lower, up, fh_axis_length(def, character->crouched));
    return (fh_dcapsule){lower, upper, def->radius};
}

fh_capsule fh_character_capsule(const fh_character *character) {
    if (character == NULL) {
        return (fh_capsule){.radius = 0.0f};
    }
    const fh_dcapsule exact = exact_capsule(character);
    return (fh_capsule){fh_narrow3(exact.a), fh_narrow3(exact.b), character->def.radius};
}

bool fh_character_update_body(const fh_character *character, fh_world *world) {
    if (character == NULL || world == NULL) {
        return false;
    }
    /* A handle from another world may name anything in this one. */
    const fh_character_internal *internal = &character->internal;
    const fh_collider carrier = internal->clock.world == world->identity ? internal->carrier : 0;
    const fh_body_state body = {exact_capsule(character), carrier, internal->carrier_pose,
                                fh_met_serial(&internal->clock), internal->pressure};
    return fh_place_body(world, character->def.body, &body);
}

fh_two_spheres fh_character_two_spheres(const fh_character *character) {
    const fh_capsule capsule = fh_character_capsule(character);
    const bool coincide = fh_magnitude(fh_sub(fh_widen(capsule.b), fh_widen(capsule.a))) == 0.0;
    return (fh_two_spheres){capsule.a, capsule.b, capsule.radius, coincide};
}

size_t fh_character_size(void) {
    return sizeof(fh_character);
}

/* ---- The hash -------------------------------------------------------------------------------- */

/* A member of fh_character, which is one or more numbers of one width. Padding and byte order vary
 * between platforms, so whatever must be the same on all of them goes number by number. */
typedef struct character_field {
    uint16_t offset, size, width;
} character_field;

#define MEMBER_SIZE(member) sizeof(((const fh_character *)NULL)->member)
#define FLOATS_FIELD(member) \
    { offsetof(fh_character, member), MEMBER_SIZE(member), sizeof(float) }
#define INTEGER_FIELD(member) \
    { offsetof(fh_character, member), MEMBER_SIZE(member), MEMBER_SIZE(member) }

/* All but the handles and the clock, whose numbers depend on what else the world has held. A
 * save has its own list, in character_save.c. */
static const character_field character_fields[] = {
    FLOATS_FIELD(def.radius),
    FLOATS_FIELD(def.height),
    FLOATS_FIELD(def.crouch_height),
    FLOATS_FIELD(def.step_height),
    FLOATS_FIELD(def.snap_distance),
    FLOATS_FIELD(def.max_slope_degrees),
    FLOATS_FIELD(def.skin),
    FLOATS_FIELD(def.braking),
    FLOATS_FIELD(def.gravity),
    FLOATS_FIELD(def.up),
    INTEGER_FIELD(def.filter.only_layers),
    INTEGER_FIELD(def.filter.skip_layers),
    INTEGER_FIELD(def.filter.skip_group),
    INTEGER_FIELD(def.filter.skip_one_way),
    INTEGER_FIELD(def.filter.front_faces_only),
    FLOATS_FIELD(position),
    FLOATS_FIELD(velocity),
    FLOATS_FIELD(momentum),
    FLOATS_FIELD(up),
    FLOATS_FIELD(ground.point),
    FLOATS_FIELD(ground.normal),
    FLOATS_FIELD(ground.face_normal),
    FLOATS_FIELD(ground.distance),
    FLOATS_FIELD(ground.u),
    FLOATS_FIELD(ground.v),
    INTEGER_FIELD(ground.triangle),
    INTEGER_FIELD(ground.material),
    INTEGER_FIELD(ground.started_inside),
    FLOATS_FIELD(ground_velocity),
    INTEGER_FIELD(grounded),
    INTEGER_FIELD(sliding),
    INTEGER_FIELD(hit_wall),
    INTEGER_FIELD(hit_ceiling),
    INTEGER_FIELD(crouched),
    INTEGER_FIELD(stuck),
    FLOATS_FIELD(internal.carrier_pose),
    FLOATS_FIELD(internal.frame_velocity),
    FLOATS_FIELD(internal.remainder),
    FLOATS_FIELD(internal.support),
    FLOATS_FIELD(internal.former_distance),
    FLOATS_FIELD(internal.axis_length),
    INTEGER_FIELD(internal.failed_searches),
    INTEGER_FIELD(internal.pressure),
    INTEGER_FIELD(internal.anchored),
    INTEGER_FIELD(internal.wedged),
    INTEGER_FIELD(internal.sinking),
    INTEGER_FIELD(internal.just_spawned),
};

/* The bits of a number that is width bytes wide. */
static uint64_t read_number(const uint8_t *bytes, size_t width) {
    union {
        uint8_t byte;
        uint16_t half;
        uint32_t word;
        uint64_t whole;
    } number = {.whole = 0};
    FH_ASSERT(width == 1 || width == 2 || width == 4 || width == 8);
    memcpy(&number, bytes, width);
    if (width <= 2) {
        return width == 1 ? number.byte : number.half;
    }
    return width == 4 ? number.word : number.whole;
}

uint64_t fh_character_hash(const fh_character *character) {
    if (character == NULL) {
        return 0;
    }
    /* Of a handle, only whether there is one counts. Each round is reversible, so a change to any
     * one number changes the result. */
    uint64_t hash =
        1u + (character->def.filter.skip != 0 ? 2u : 0u) + (character->def.body != 0 ? 4u : 0u) +
        (character->ground.collider != 0 ? 8u : 0u) + (character->internal.carrier != 0 ? 16u : 0u);
    for (size_t i = 0; i < sizeof character_fields / sizeof *character_fields; i++) {
        const character_field field = character_fields[i];
        for (size_t at = 0; at < field.size; at += field.width) {
            const uint64_t number =
                read_number((const uint8_t *)character + field.offset + at, field.width);
            const uint64_t product = (hash ^ number) * UINT64_C(0x9e3779b97f4a7c15);
            hash = product ^ (product >> 32);
        }
    }
    return hash;
}
