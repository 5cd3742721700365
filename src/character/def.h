/* What follows from a def and from a character's plain data. */
#ifndef FH_CHARACTER_DEF_H
#define FH_CHARACTER_DEF_H

#include "base/vector.h"

#include <foothold/character.h>

/* A part this small of a length is the rounding of the caller's floats. */
#define FH_FLOAT_NOISE 0x1p-18

bool fh_check_character_def(const fh_character_def *def, fh_error *error);

/* The least part along up of a walkable normal. */
double fh_walkable_of(const fh_character_def *def);

/* The up that a def asks for, or the former one if it asks for none. */
FH_INLINE fh_dvec fh_up_of(const fh_character_def *def, fh_vec3 former) {
    fh_dvec up = fh_widen(def->up);
    if (fh_magnitude(up) == 0.0) {
        up = fh_sub(up, fh_widen(def->gravity));
    }
    return fh_unit_or(fh_magnitude(up) == 0.0 ? fh_widen(former) : up, (fh_dvec){0.0, 1.0, 0.0});
}

FH_INLINE fh_dvec fh_exact_position(const fh_character *character) {
    return fh_add(fh_widen(character->position), fh_widen(character->internal.remainder));
}

/* The distance between the two spheres. */
FH_INLINE double fh_axis_length(const fh_character *character) {
    const fh_character_def *def = &character->def;
    const double height = character->crouched ? def->crouch_height : def->height;
    const double length = height - 2.0 * (double)def->radius;
    return length > FH_FLOAT_NOISE * height ? length : 0.0;
}

FH_INLINE fh_dvec fh_within(fh_dvec v, double limit) {
    return fh_min3(fh_max3(v, (fh_dvec){-limit, -limit, -limit}), (fh_dvec){limit, limit, limit});
}

/* Rounds, within the range of a float. */
FH_INLINE fh_vec3 fh_narrow_velocity(fh_dvec v) {
    return fh_narrow3(fh_within(v, FLT_MAX));
}

#endif
