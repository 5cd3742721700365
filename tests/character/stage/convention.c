/* Conversions between a scene's metres, with Y up, and the coordinates of the stage's world. */
#include "stage.h"

double radians(double degrees) {
    return degrees * (PI / 180);
}

dvec heading(double degrees, double length) {
    return dv(length * cos(radians(degrees)), 0, length * sin(radians(degrees)));
}

double horizontal_length(dvec v) {
    return hypot(v.x, v.z);
}

/* Rodrigues' formula. */
static dvec turn(dvec v, dvec axis, double angle) {
    const dvec along = dscale(axis, ddot(axis, v) * (1 - cos(angle)));
    const dvec across = dscale(dcross(axis, v), sin(angle));
    return dadd(dscale(v, cos(angle)), dadd(along, across));
}

dvec transform_point(transform where, dvec point) {
    return dadd(where.position, turn(point, where.axis, where.angle));
}

float world_length(const stage *s, double metres) {
    return (float)(metres * s->convention->units_per_metre);
}

static dvec swap_axes(const stage *s, dvec v) {
    return s->convention->up == FH_UP_Z ? dv(v.x, -v.z, v.y) : v;
}

dvec local_vector(const stage *s, dvec v) {
    return dscale(swap_axes(s, v), s->convention->units_per_metre);
}

fh_vec3 world_point(const stage *s, dvec point) {
    return narrow(local_vector(s, transform_point(s->convention->transform, point)));
}

fh_vec3 world_vector(const stage *s, dvec v) {
    const transform *world = &s->convention->transform;
    return narrow(local_vector(s, turn(v, world->axis, world->angle)));
}

fh_pose world_pose(const stage *s, transform where) {
    const transform *world = &s->convention->transform;
    const dvec outer = dscale(world->axis, sin(world->angle / 2));
    const dvec inner = dscale(where.axis, sin(where.angle / 2));
    const double outer_w = cos(world->angle / 2), inner_w = cos(where.angle / 2);
    const dvec sum = dadd(dscale(inner, outer_w), dscale(outer, inner_w));
    const fh_vec3 v = narrow(swap_axes(s, dadd(sum, dcross(outer, inner))));
    const float w = (float)(outer_w * inner_w - ddot(outer, inner));
    return (fh_pose){world_point(s, where.position), {v.x, v.y, v.z, w}};
}

dvec scene_normal(const stage *s, fh_vec3 normal) {
    const transform *world = &s->convention->transform;
    const dvec v = s->convention->up == FH_UP_Z ? dv(normal.x, normal.z, -normal.y) : widen(normal);
    return turn(v, world->axis, -world->angle);
}

dvec scene_vector(const stage *s, fh_vec3 v) {
    return dscale(scene_normal(s, v), 1 / s->convention->units_per_metre);
}

dvec scene_point(const stage *s, fh_vec3 point) {
    const transform *world = &s->convention->transform;
    return dsub(scene_vector(s, point), turn(world->position, world->axis, -world->angle));
}

double rounding(const stage *s) {
    return FLT_EPSILON * dlength(scene_vector(s, s->character.position));
}
