/* The exact signs of predicates.h.
 *
 * An expansion is a sum of doubles whose digits do not overlap, the smallest first, so it holds any
 * sum of doubles exactly. The product of two floats fits a double, and that of three fits two. So a
 * determinant is multiplied out into such products, which are then summed. */
#include "geometry/predicates.h"

/* The 24 products of a determinant, in two parts each. */
#define MAX_EXPANSION_TERMS 48u

typedef struct expansion {
    double terms[MAX_EXPANSION_TERMS];
    uint32_t count;
} expansion;

static void grow_expansion(expansion *sum, double value) {
    if (value == 0.0) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sum->count; i++) {
        const double term = sum->terms[i];
        const double rounded = value + term;
        const double of_term = rounded - value;
        const double error = (value - (rounded - of_term)) + (term - of_term);
        sum->terms[kept] = error;
        kept += error != 0.0;
        value = rounded;
    }
    FH_ASSERT(kept < MAX_EXPANSION_TERMS);
    sum->terms[kept] = value;
    sum->count = kept + (value != 0.0);
}

/* factor is a widened float. The double is cut in halves, so that neither product rounds. */
static void add_exact_product(expansion *sum, double value, double factor) {
    const double high = fh_double_from_bits(fh_double_bits(value) >> 27 << 27);
    grow_expansion(sum, (value - high) * factor);
    grow_expansion(sum, high * factor);
}

static double expansion_value(const expansion *sum) {
    double value = 0.0;
    for (uint32_t i = 0; i < sum->count; i++) {
        value += sum->terms[i];
    }
    return value;
}

/* Adds the dot product of c with the cross product of a and b. */
static void add_triple_product(expansion *sum, fh_dvec a, fh_dvec b, fh_dvec c) {
    add_exact_product(sum, a.y * b.z, c.x);
    add_exact_product(sum, a.z * b.y, -c.x);
    add_exact_product(sum, a.z * b.x, c.y);
    add_exact_product(sum, a.x * b.z, -c.y);
    add_exact_product(sum, a.x * b.y, c.z);
    add_exact_product(sum, a.y * b.x, -c.z);
}

static FH_NOINLINE double exact_volume(fh_dvec a, fh_dvec b, fh_dvec c, fh_dvec point) {
    expansion sum = {.count = 0};
    add_triple_product(&sum, a, b, point);
    add_triple_product(&sum, b, c, point);
    add_triple_product(&sum, c, a, point);
    add_triple_product(&sum, b, a, c);
    return expansion_value(&sum);
}

int32_t fh_side_of_plane(fh_vec3 a, fh_vec3 b, fh_vec3 c, fh_vec3 point) {
    const fh_dvec u = fh_sub(fh_widen(b), fh_widen(a));
    const fh_dvec v = fh_sub(fh_widen(c), fh_widen(a));
    const fh_dvec offset = fh_sub(fh_widen(point), fh_widen(a));
    const fh_dvec sizes = {fabs(u.y * v.z) + fabs(u.z * v.y), fabs(u.z * v.x) + fabs(u.x * v.z),
                           fabs(u.x * v.y) + fabs(u.y * v.x)};
    double volume = fh_dot(fh_cross(u, v), offset);
    if (fabs(volume) < 8.0 * DBL_EPSILON * fh_dot(sizes, fh_abs3(offset))) {
        volume = exact_volume(fh_widen(a), fh_widen(b), fh_widen(c), fh_widen(point));
    }
    return (volume > 0.0) - (volume < 0.0);
}

/* Twice the signed area of a triangle as it is seen along an axis. */
static double exact_projected_area(const fh_dvec corners[3], uint32_t axis) {
    const uint32_t first = (axis + 1) % 3;
    const uint32_t second = (axis + 2) % 3;
    expansion sum = {.count = 0};
    for (uint32_t i = 0; i < 3; i++) {
        const fh_dvec from = corners[i];
        const fh_dvec to = corners[(i + 1) % 3];
        grow_expansion(&sum, fh_component(from, first) * fh_component(to, second));
        grow_expansion(&sum, -fh_component(from, second) * fh_component(to, first));
    }
    return expansion_value(&sum);
}

fh_dvec fh_exact_area_normal(fh_vec3 a, fh_vec3 b, fh_vec3 c) {
    const fh_dvec corners[3] = {fh_widen(a), fh_widen(b), fh_widen(c)};
    return (fh_dvec){exact_projected_area(corners, 0), exact_projected_area(corners, 1),
                     exact_projected_area(corners, 2)};
}

double fh_exact_rise(fh_dvec direction, fh_vec3 from, fh_vec3 to) {
    expansion sum = {.count = 0};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double along = fh_component(direction, axis);
        add_exact_product(&sum, along, fh_component(fh_widen(to), axis));
        add_exact_product(&sum, along, -fh_component(fh_widen(from), axis));
    }
    return expansion_value(&sum);
}
