/* Conversions between a scene's metres, with Y up, and the coordinates of the stage's world. */
#include "stage.h"

double radians(double degrees) {
    return degrees * (PI / 180);
}

dvec heading(double degrees, double length) {
    return dv(length * cos(radians(degrees)), 0, length * sin(radians(degrees)));
}

double level_length(dvec v) {
    return hypot(v.x, v.z);
}

/* Rodrigues' formula. */
static dvec turn(dvec v, dvec axis, double angle) {
    const dvec along = dscale(axis, ddot(axis, v) * (1 - cos(angle)));
    const dvec across = dscale(dcross(axis, v), sin(angle));
    return dadd(dscale(v, cos(angle)), dadd(along, across));
}

dvec place(placement where, dvec point) {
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
    return narrow(local_vector(s, place(s->convention->placement, point)));
}

fh_vec3 world_vector(const stage *s, dvec v) {
    const placement *frame = &s->convention->placement;
    return narrow(local_vector(s, turn(v, frame->axis, frame->angle)));
}

fh_pose world_pose(const stage *s, placement where) {
    const placement *frame = &s->convention->placement;
    const dvec outer = dscale(frame->axis, sin(frame->angle / 2));
    const dvec inner = dscale(where.axis, sin(where.angle / 2));
    const double outer_w = cos(frame->angle / 2), inner_w = cos(where.angle / 2);
    const dvec sum = dadd(dscale(inner, outer_w), dscale(outer, inner_w));
    const fh_vec3 v = narrow(swap_axes(s, dadd(sum, dcross(outer, inner))));
    const float w = (float)(outer_w * inner_w - ddot(outer, inner));
    return (fh_pose){world_point(s, where.position), {v.x, v.y, v.z, w}};
}

dvec scene_normal(const stage *s, fh_vec3 normal) {
    const placement *frame = &s->convention->placement;
    const dvec v = s->convention->up == FH_UP_Z ? dv(normal.x, normal.z, -normal.y) : widen(normal);
    return turn(v, frame->axis, -frame->angle);
}

dvec scene_vector(const stage *s, fh_vec3 v) {
    return dscale(scene_normal(s, v), 1 / s->convention->units_per_metre);
}

dvec scene_point(const stage *s, fh_vec3 point) {
    const placement *frame = &s->convention->placement;
    return dsub(scene_vector(s, point), turn(frame->position, frame->axis, -frame->angle));
}

double rounding(const stage *s) {
    return FLT_EPSILON * dlength(scene_vector(s, s->character.position));
}
