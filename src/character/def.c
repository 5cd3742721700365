/* Defs: the defaults, what makes one usable, and what follows from one. */
#include "character/def.h"

#include "base/core.h"

/* A ramp built at exactly the limit is walkable, though floats tilt it a little. */
#define SLOPE_ALLOWANCE_DEGREES 0.05
/* Walking keeps its level speed, which it could not on an upright floor. */
#define STEEPEST_FLOOR_DEGREES 89.0
#define RADIANS_PER_DEGREE 0.017453292519943295

fh_character_def fh_character_default_def(void) {
    return fh_character_scaled_def(1.0f, FH_UP_Y);
}

static float scaled(double metres, float units_per_metre) {
    return fh_narrow(metres * (double)units_per_metre);
}

fh_character_def fh_character_scaled_def(float units_per_metre, fh_up up) {
    const float gravity = scaled(-9.81, units_per_metre);
    return (fh_character_def){
        .radius = scaled(0.3, units_per_metre),
        .height = scaled(1.8, units_per_metre),
        .crouch_height = scaled(1.0, units_per_metre),
        .step_height = scaled(0.35, units_per_metre),
        .snap_distance = scaled(0.35, units_per_metre),
        .max_slope_degrees = 45.0f,
        .skin = scaled(0.01, units_per_metre),
        .braking = 8.0f,
        .gravity = {0.0f, up == FH_UP_Z ? 0.0f : gravity, up == FH_UP_Z ? gravity : 0.0f}};
}

FH_INLINE bool check_range(const char *name, float value, double least, double most,
                           fh_error *error) {
    return ((double)value >= least && (double)value <= most) ||
           FH_FAIL(error, FH_ERROR_ARGUMENT, "%s is %g, but must be from %g to %g", name,
                   (double)value, least, most);
}

FH_INLINE bool check_vector(const char *name, fh_vec3 v, fh_error *error) {
    return fh_is_finite3(v) || FH_FAIL(error, FH_ERROR_ARGUMENT, "%s is not finite", name);
}

bool fh_check_character_def(const fh_character_def *def, fh_error *error) {
    const double longest = FH_MAX_COORDINATE;
    const double diameter = 2.0 * (double)def->radius * (1.0 - FH_FLOAT_NOISE);
    const double tallest = (double)def->height * (1.0 + FH_FLOAT_NOISE);
    return check_range("radius", def->radius, FLT_MIN, longest, error) &&
           check_range("height", def->height, diameter, longest, error) &&
           check_range("crouch_height", def->crouch_height, diameter, tallest, error) &&
           check_range("step_height", def->step_height, 0.0, longest, error) &&
           check_range("snap_distance", def->snap_distance, 0.0, longest, error) &&
           check_range("max_slope_degrees", def->max_slope_degrees, 0.0, 90.0, error) &&
           check_range("skin", def->skin, 0.0, longest, error) &&
           check_range("braking", def->braking, 0.0, FLT_MAX, error) &&
           check_vector("gravity", def->gravity, error) && check_vector("up", def->up, error);
}

/* Taylor's series, since libm's bits differ between platforms. Within 1e-8 up to a right angle. */
static double cosine(double radians) {
    const double x2 = radians * radians;
    const double x4 = x2 * x2;
    const double high = (1.0 / 40320.0 - x2 * (1.0 / 3628800.0)) + x4 * (1.0 / 479001600.0);
    return (1.0 - x2 * 0.5) + x4 * ((1.0 / 24.0 - x2 * (1.0 / 720.0)) + x4 * high);
}

double fh_walkable_of(const fh_character_def *def) {
    const double degrees = (double)def->max_slope_degrees + SLOPE_ALLOWANCE_DEGREES;
    return cosine(fh_min(degrees, STEEPEST_FLOOR_DEGREES) * RADIANS_PER_DEGREE);
}
