#include "travel.h"

/* The turn from one rotation to another, the shorter way round: its axis times its angle. */
static dvec turn_between(fh_quat from, fh_quat to) {
    const dvec a = dv(from.x, from.y, from.z), b = dv(to.x, to.y, to.z);
    const double w = (double)from.w * to.w + ddot(a, b);
    const dvec v = dadd(dsub(dscale(b, from.w), dscale(a, to.w)), dcross(a, b));
    const double sine = dlength(v);
    return sine == 0 ? v : dscale(v, copysign(2 * atan2(sine, fabs(w)), w) / sine);
}

static dvec turned(dvec v, dvec turn) {
    const double angle = dlength(turn);
    if (angle == 0)
        return v;
    const dvec axis = dscale(turn, 1 / angle), across = dcross(axis, v);
    return dmove(dmove(v, across, sin(angle)), dcross(axis, across), 1 - cos(angle));
}

frame prop_frame(const travel *moves, int index, double time) {
    const double when = moves->from + time * (moves->to - moves->from);
    int key = 0;
    while (key + 1 < moves->key_count && moves->times[key + 1] <= when)
        key++;
    const fh_pose pose = moves->poses[key][index];
    frame place = {.origin = widen(pose.position)};
    dvec turn = {0};
    if (key + 1 < moves->key_count) {
        const fh_pose next = moves->poses[key + 1][index];
        const double part =
            (when - moves->times[key]) / (moves->times[key + 1] - moves->times[key]);
        place.origin = dmove(place.origin, dsub(widen(next.position), place.origin), part);
        turn = dscale(turn_between(pose.rotation, next.rotation), part);
    }
    for (int axis = 0; axis < 2; axis++)
        place.axes[axis] = turned(drotate(pose.rotation, daxis(axis)), turn);
    place.axes[2] = dcross(place.axes[0], place.axes[1]);
    return place;
}

dvec to_local(const frame *place, dvec point) {
    const dvec arm = dsub(point, place->origin);
    return dv(ddot(arm, place->axes[0]), ddot(arm, place->axes[1]), ddot(arm, place->axes[2]));
}

dvec to_world(const frame *place, dvec local) {
    return dmove(dmove(dmove(place->origin, place->axes[0], local.x), place->axes[1], local.y),
                 place->axes[2], local.z);
}

double prop_speed(const travel *moves, int index, dvec velocity, dvec point, double distance) {
    double fastest = moves->key_count == 1 ? dlength(velocity) : 0;
    for (int key = 1; key < moves->key_count; key++) {
        const fh_pose from = moves->poses[key - 1][index], to = moves->poses[key][index];
        const dvec start = widen(from.position), end = widen(to.position);
        const double rate = (double)SECOND / (moves->times[key] - moves->times[key - 1]);
        const double arm = fmax(ddistance(point, start), ddistance(point, end)) + distance;
        const double by_turn = dlength(turn_between(from.rotation, to.rotation)) * rate * arm;
        fastest = fmax(fastest, ddistance(dscale(dsub(end, start), rate), velocity) + by_turn);
    }
    return fastest;
}

static dsegment local_axis(const travel *moves, int index, probe body, waypoint at) {
    const frame place = prop_frame(moves, index, at.time);
    return (dsegment){to_local(&place, dmove(at.feet, daxis(1), body.low)),
                      to_local(&place, dmove(at.feet, daxis(1), body.high))};
}

/* No more than the distance from the axis to the prop. */
static double distance_to_bounds(const prop *item, dsegment axis) {
    const dvec below = dsub(widen(item->box.min), dupper(axis.a, axis.b));
    const dvec above = dsub(dlower(axis.a, axis.b), widen(item->box.max));
    return dlength(dupper(dupper(below, above), dv(0, 0, 0)));
}

/* The same, but exact enough to tell whether the distance is less than the radius. */
static double clearance(const prop *item, dsegment axis, double radius) {
    const double rough = distance_to_bounds(item, axis);
    if (rough >= radius)
        return rough;
    if (item->shape == PROP_BOX) /* An axis that is upright in the box's frame fills its bounds. */
        return fabs(axis.a.x - axis.b.x) + fabs(axis.a.z - axis.b.z) < 1e-9
                   ? rough
                   : oracle_segment_box(axis, item->box);
    if (item->shape == PROP_CAPSULE)
        return oracle_segment_segment(axis, capsule_axis(item->capsule)) - item->capsule.radius;
    return arena_overlaps(item->mesh, axis, radius) ? 0 : radius;
}

bool probe_overlaps(const travel *moves, int index, probe body, waypoint at) {
    const dsegment axis = local_axis(moves, index, body, at);
    return clearance(&moves->script->props[index], axis, body.radius) < body.radius;
}

/* Conservative advancement: each stride is as long as the clearance allows. */
bool probe_meets(const travel *moves, int index, probe body, waypoint from, waypoint to) {
    const dvec move = dsub(to.feet, from.feet);
    const double seconds = (to.time - from.time) * (moves->to - moves->from) / SECOND;
    const double longest = seconds > 0
                               ? seconds * prop_speed(moves, index, dscale(move, 1 / seconds),
                                                      from.feet, dlength(move) + body.high)
                               : dlength(move);
    double part = 0;
    for (;;) {
        const waypoint at = {dmove(from.feet, move, part),
                             from.time + part * (to.time - from.time)};
        const double gap = clearance(&moves->script->props[index],
                                     local_axis(moves, index, body, at), body.radius);
        if (gap < body.radius || part == 1)
            return gap < body.radius;
        part = longest > 0 ? fmin(1, part + gap / longest) : 1;
    }
}
