#include "support/query_input.h"

#include "support/check.h"

#include <string.h>

typedef struct target {
    dvec point;
    dvec edge; /* from one corner to another, and so along the surface; may be zero */
} target;

static target random_target(rng *random, const reference *scene) {
    if (scene->count == 0) {
        return (target){dv(0, 0, 0), dv(0, 0, 0)};
    }
    dvec corners[8];
    const int count = piece_corners(&scene->pieces[random_below(random, scene->count)], corners);
    const dvec first = corners[random_below(random, (size_t)count)];
    target aim = {first, dsub(corners[random_below(random, (size_t)count)], first)};
    for (uint32_t blends = random_below(random, 5); blends > 0; blends--) {
        const dvec toward = dsub(corners[random_below(random, (size_t)count)], aim.point);
        aim.point = dmove(aim.point, toward, random_between(random, 0, 1));
    }
    return aim;
}

/* Directions along an axis or an edge find the faults that general ones do not. */
static dvec random_heading(rng *random, dvec edge) {
    const uint32_t kind = random_below(random, 8);
    if (kind < 2) {
        const dvec axis = daxis((int)random_below(random, 3));
        return dscale(axis, kind == 0 ? 1 : -1);
    }
    return kind == 2 && dlength(edge) > 0 ? dunit(edge) : random_direction(random);
}

static double random_length(rng *random, double unit, double chance_of_zero) {
    return random_chance(random, chance_of_zero) ? 0 : unit * random_magnitude(random, 0.02, 2);
}

static float random_limit(rng *random, double unit) {
    const uint32_t kind = random_below(random, 6);
    return kind == 0   ? INFINITY
           : kind == 1 ? FLT_MAX
                       : (float)random_length(random, 10 * unit, 0.03);
}

query_input random_query(rng *random, const reference *scene, double unit) {
    const target aim = random_target(random, scene);
    const dvec away = random_heading(random, aim.edge);
    const dvec start = dmove(aim.point, away, random_length(random, 5 * unit, 0.05));
    const dvec axis = random_heading(random, aim.edge);
    const dvec heading =
        random_chance(random, 0.6) ? dscale(away, -1) : random_heading(random, aim.edge);
    query_input query = {.capsule.a = narrow(start)};
    query.capsule.b = narrow(dmove(start, axis, random_length(random, unit, 0.25)));
    query.capsule.radius = (float)random_length(random, 0.5 * unit, 0.03);
    query.direction = narrow(dscale(heading, random_magnitude(random, 1e-6, 1e6)));
    query.max_distance = random_limit(random, unit);
    return query;
}

bool query_makes_sense(const query_input *query) {
    const fh_capsule *shape = &query->capsule;
    const double length = dlength(widen(query->direction));
    return isfinite(dlength(widen(shape->a)) + dlength(widen(shape->b)) + shape->radius + length) &&
           shape->radius >= 0 && length > 0 && query->max_distance >= 0;
}

void query_announce(const query_input *query) {
    const fh_capsule *shape = &query->capsule;
    check_context(
        "query_input {{{%.9g, %.9g, %.9g}, {%.9g, %.9g, %.9g}, %.9g}, {%.9g, %.9g, %.9g}, %.9g}",
        shape->a.x, shape->a.y, shape->a.z, shape->b.x, shape->b.y, shape->b.z, shape->radius,
        query->direction.x, query->direction.y, query->direction.z, query->max_distance);
}

fh_aabb query_box(const query_input *query) {
    const piece shape = {.kind = PIECE_CAPSULE,
                         .axis = capsule_axis(query->capsule),
                         .radius = query->capsule.radius};
    const dbox bounds = piece_bounds(&shape);
    return (fh_aabb){narrow(bounds.low), narrow(bounds.high)};
}

fh_capsule capsule_moved(fh_capsule capsule, fh_vec3 direction, double distance) {
    const dsegment axis = segment_moved(capsule_axis(capsule), dunit(widen(direction)), distance);
    return (fh_capsule){narrow(axis.a), narrow(axis.b), capsule.radius};
}

bool spoil(void *floats, size_t size, size_t way) {
    const float values[] = {NAN, INFINITY, -INFINITY};
    const size_t offset = way / COUNT_OF(values) * sizeof(float);
    if (offset < size) {
        memcpy((char *)floats + offset, &values[way % COUNT_OF(values)], sizeof(float));
        check_context("float %zu set to %f", offset / sizeof(float),
                      values[way % COUNT_OF(values)]);
    }
    return offset < size;
}
