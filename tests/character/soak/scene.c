#include "scene.h"

#include <stdio.h>

bool route_moves(const route *path) {
    return dlength(path->velocity) > 0 || dlength(path->swing) > 0 || path->spin != 0 ||
           path->sway != 0;
}

/* From 0 to 1 and back, once a period. */
static double trip_progress(const route *path, double seconds) {
    if (path->period == 0)
        return 0;
    const double phase = fmod(seconds / path->period, 1);
    if (path->is_abrupt)
        return fmin(1, fmax(0, 2.5 * (phase < 0.5 ? phase : 0.9 - phase)));
    return (1 - cos(2 * PI * phase)) / 2;
}

fh_pose prop_pose(const prop *item, int time, bool after_teleport) {
    const route *path = &item->route;
    const double seconds = fmax(time, 0) / SECOND, trip = trip_progress(path, seconds);
    const fh_quat rotation = quat_about(dlength(path->axis) > 0 ? path->axis : daxis(1),
                                        path->angle + path->spin * seconds + path->sway * trip);
    dvec position = dmove(dmove(path->origin, path->velocity, seconds), path->swing, trip);
    if (after_teleport)
        position = dadd(position, path->teleport_by);
    return (fh_pose){narrow(dadd(position, drotate(rotation, item->offset))), rotation};
}

static void print_vector(const char *name, dvec v) {
    if (dlength(v) > 0)
        printf(", %s %.4f %.4f %.4f", name, v.x, v.y, v.z);
}

static void print_prop(const prop *item, int index) {
    static const char *const shapes[] = {"box", "capsule", "mesh"};
    const route *path = &item->route;
    printf("prop %d: %s, a %s%s", index, item->name, item->one_way ? "one-way " : "",
           shapes[item->shape]);
    const bool is_capsule = item->shape == PROP_CAPSULE;
    print_vector("from", widen(is_capsule ? item->capsule.a : item->box.min));
    print_vector("to", widen(is_capsule ? item->capsule.b : item->box.max));
    if (is_capsule)
        printf(", radius %.4f", item->capsule.radius);
    print_vector("origin", path->origin);
    print_vector("offset", item->offset);
    print_vector("velocity", path->velocity);
    print_vector("swing", path->swing);
    print_vector("axis", path->axis);
    print_vector("angle, spin and sway", dv(path->angle, path->spin, path->sway));
    print_vector("conveyor", widen(item->surface_velocity));
    print_vector("teleport", path->teleport_by);
    printf(", period %.3f%s\n", path->period, path->is_abrupt ? ", abrupt" : "");
}

void print_scene(const scene *script) {
    printf("steps at %d Hz, moves at %d Hz\n", SECOND / script->step_time,
           SECOND / script->move_time);
    for (int i = 0; i < script->prop_count; i++)
        print_prop(&script->props[i], i);
    for (int i = 0; i < script->role_count; i++) {
        const fh_character_def *def = &script->roles[i].def;
        printf("character %d: radius %.3f, height %.3f, skin %.3f, step %.2f, slope %.0f", i,
               def->radius, def->height, def->skin, def->step_height, def->max_slope_degrees);
        print_vector("start", widen(script->roles[i].start));
        printf("\n");
    }
}
