#include "support/random.h"

/* SplitMix64. */
uint64_t random_bits(rng *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

uint32_t random_below(rng *random, size_t count) {
    return (uint32_t)(random_bits(random) % count);
}

bool random_chance(rng *random, double probability) {
    return random_between(random, 0, 1) < probability;
}

double random_between(rng *random, double low, double high) {
    return low + (high - low) * ((double)(random_bits(random) >> 11) * 0x1p-53);
}

double random_magnitude(rng *random, double low, double high) {
    return exp(random_between(random, log(low), log(high)));
}

dvec random_near(rng *random, dvec center, double half_width) {
    const double x = random_between(random, -half_width, half_width);
    const double y = random_between(random, -half_width, half_width);
    const double z = random_between(random, -half_width, half_width);
    return dadd(center, dv(x, y, z));
}

dvec random_direction(rng *random) {
    const double y = random_between(random, -1, 1);
    const double angle = random_between(random, 0, 2 * PI);
    const double across = sqrt(1 - y * y);
    return dv(across * cos(angle), y, across * sin(angle));
}

dvec random_on_triangle(rng *random, fh_triangle triangle) {
    const double from_a = sqrt(random_between(random, 0, 1));
    const double toward_c = random_between(random, 0, 1);
    const dvec a = widen(triangle.a);
    const dvec b = widen(triangle.b);
    const dvec opposite = dmove(b, dsub(widen(triangle.c), b), toward_c);
    return dmove(a, dsub(opposite, a), from_a);
}

fh_quat random_rotation(rng *random) {
    const dvec axis = random_direction(random);
    return quat_about(axis, random_between(random, 0, 2 * PI));
}

fh_triangle random_triangle_near(rng *random, dvec center, double half_width) {
    const fh_vec3 a = narrow(random_near(random, center, half_width));
    const fh_vec3 b = narrow(random_near(random, center, half_width));
    return (fh_triangle){a, b, narrow(random_near(random, center, half_width))};
}

fh_vec3 random_axis_scale(rng *random, double most, bool even) {
    double parts[3];
    for (int i = 0; i < 3; i++) {
        const double size =
            even && i > 0 ? fabs(parts[0]) : random_magnitude(random, 1 / most, most);
        parts[i] = random_chance(random, 0.4) ? -size : size;
    }
    return v3(parts[0], parts[1], parts[2]);
}
