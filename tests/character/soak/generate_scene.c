#include "generate_scene.h"

#include "generate.h"

static const int tick_times[] = {SECOND / 30, SECOND / 60, SECOND / 144};

/* ---- Characters ------------------------------------------------------------------------------ */

/* It idles often, so that the machines find it and rest is put to the test. */
static role generate_role(const arena *level, rng *random) {
    const scenario walk = generate_scenario(level, random);
    role part = {.def = scenario_character(&walk).def, .start = walk.start};
    const double idleness = random_between(random, 0, 0.8);
    for (int beat = 0, n = 0; beat < MAX_BEATS; n++) {
        fh_character_input input = walk.segments[n].input;
        if (random_chance(random, idleness))
            input = (fh_character_input){.jump_speed = input.jump_speed};
        for (uint32_t left = 1 + random_below(random, 4); left > 0 && beat < MAX_BEATS; left--) {
            part.inputs[beat++] = input;
            input = (fh_character_input){.walk = input.walk, .crouch = input.crouch};
        }
    }
    return part;
}

/* Most starts are in the air or on steep faces, so a few are tried for one that has a floor. */
static bool has_floor(const arena *level, const role *part) {
    const dvec feet = widen(part->start);
    for (int i = 0; i < 4; i++) {
        const dvec corner = dadd(feet, dv(i & 1 ? 0.1 : -0.1, 0.1, i & 2 ? 0.1 : -0.1));
        if (!arena_crosses(level, (dsegment){corner, dmove(corner, daxis(1), -0.55)}))
            return false;
    }
    return true;
}

void generate_still_scene(generated_scene *made, const arena *level, rng *random) {
    const int tick_time = tick_times[random_below(random, 3)];
    *made = (generated_scene){
        .script = {tick_time, tick_time, MAX_BEATS, .prop_count = 1, .role_count = 1}};
    made->script.props[0] = (prop){"level", PROP_MESH, arena_bounds(level), .mesh = level};
    for (int tries = 0; tries < 10; tries++) {
        made->script.roles[0] = generate_role(level, random);
        if (has_floor(level, &made->script.roles[0]))
            return;
    }
}

void generated_scene_free(generated_scene *made) {
    for (int i = 0; i < made->mesh_count; i++) {
        arena_destroy(&made->meshes[i]);
        builder_free(&made->lists[i]);
    }
}

void add_crowd(scene *script, rng *random) {
    const bool on_one_spot = random_chance(random, 0.3), is_mixed = random_chance(random, 0.5);
    const bool marches = random_chance(random, 0.3);
    script->has_bodies = true;
    script->role_count = (int)random_magnitude(random, 2, MAX_ACTORS);
    for (int i = 1; i < script->role_count; i++) {
        role *part = &script->roles[i];
        *part = marches ? script->roles[0] : generate_role(script->props[0].mesh, random);
        part->def = script->roles[0].def;
        if (is_mixed) {
            const double size = random_between(random, 0.5, 1.4);
            part->def.radius = (float)(0.3 * size);
            part->def.height = (float)(1.8 * size);
            part->def.crouch_height = (float)size;
            part->def.skin = (float)random_magnitude(random, 0.003, 0.04);
        }
        dvec offset = random_near(random, dv(0, 0, 0), on_one_spot ? 0 : 1.2);
        offset.y = 0;
        part->start = narrow(dadd(widen(script->roles[0].start), offset));
    }
}

/* ---- Shapes ---------------------------------------------------------------------------------- */

static prop *add_prop(generated_scene *made, const char *name, fh_aabb box, route path) {
    prop *item = &made->script.props[made->script.prop_count++];
    *item = (prop){name, PROP_BOX, box, .route = path};
    return item;
}

static void turn_into_mesh(generated_scene *made, prop *item, builder list) {
    arena *mesh = &made->meshes[made->mesh_count];
    made->lists[made->mesh_count++] = list;
    *mesh = arena_create(list.triangles, list.count, NULL);
    item->shape = PROP_MESH;
    item->mesh = mesh;
    item->box = arena_bounds(mesh);
}

/* A solid box, a mesh of its faces, or a mesh of only its face toward X. */
static prop *add_slab(generated_scene *made, const char *name, fh_aabb box, route path,
                      rng *random) {
    prop *item = add_prop(made, name, box, path);
    if (random_chance(random, 0.5))
        return item;
    builder list = {0};
    const int *face = aabb_face(1);
    if (box.max.x - box.min.x < 0.1f && random_chance(random, 0.5))
        builder_quad(&list, aabb_corner(box, face[0]), aabb_corner(box, face[1]),
                     aabb_corner(box, face[2]), aabb_corner(box, face[3]));
    else
        builder_box(&list, box);
    turn_into_mesh(made, item, list);
    return item;
}

static void add_bar(generated_scene *made, const char *name, fh_capsule bar, route path) {
    const dvec a = widen(bar.a), b = widen(bar.b), margin = dscale(dv(1, 1, 1), bar.radius + 1e-5);
    const fh_aabb bounds = {narrow(dsub(dlower(a, b), margin)), narrow(dadd(dupper(a, b), margin))};
    prop *item = add_prop(made, name, bounds, path);
    item->shape = PROP_CAPSULE;
    item->capsule = bar;
}

static dvec heading(double angle) {
    return dv(cos(angle), 0, -sin(angle));
}

static double either_sign(rng *random, double value) {
    return random_chance(random, 0.5) ? value : -value;
}

/* At a point, and facing any way; at times exactly along an axis. */
static route route_at(dvec origin, rng *random) {
    route path = {.origin = origin};
    path.angle = random_chance(random, 0.2) ? 0 : random_between(random, 0, 2 * PI);
    path.period = random_magnitude(random, 0.8, 5);
    path.is_abrupt = random_chance(random, 0.5);
    return path;
}

/* ---- Machines, each aimed at the feet of a character ----------------------------------------- */

static void add_wall(generated_scene *made, dvec feet, rng *random) {
    route path = route_at(feet, random);
    path.velocity = dscale(heading(path.angle), random_magnitude(random, 0.5, 100));
    path.origin =
        dmove(dmove(feet, heading(path.angle), -0.6), path.velocity, -random_between(random, 0, 1));
    if (random_chance(random, 0.4))
        path.angle += random_between(random, -1, 1);
    const double thickness = random_magnitude(random, 0.02, 0.5);
    const double half = random_magnitude(random, 0.3, 6), top = random_magnitude(random, 0.5, 8);
    add_slab(made, "wall", (fh_aabb){v3(-thickness, -1, -half), v3(0, top, half)}, path, random);
}

static void add_door(generated_scene *made, dvec feet, rng *random) {
    const double width = random_between(random, 0.8, 3), side = random_between(random, 0, 2 * PI);
    route path = route_at(dmove(feet, heading(side), random_between(random, 0.4, width)), random);
    path.sway = either_sign(random, random_between(random, 1, 3));
    add_slab(made, "door", (fh_aabb){{-0.02f, -0.3f, 0}, v3(0.02, 2.4, width)}, path, random);
}

static void add_blade(generated_scene *made, dvec feet, rng *random) {
    const double length = random_between(random, 1, 6), side = random_between(random, 0, 2 * PI);
    route path = route_at(dmove(feet, heading(side), random_between(random, 0.5, length)), random);
    path.origin.y += random_between(random, 0, 1.6);
    path.spin = either_sign(random, random_magnitude(random, 0.5, 10));
    if (random_chance(random, 0.3))
        path.axis = random_direction(random);
    const double half = random_magnitude(random, 0.01, 0.25);
    if (random_chance(random, 0.5))
        add_bar(made, "bar", (fh_capsule){v3(0, 0, -length), v3(0, 0, length), (float)half}, path);
    else
        add_slab(made, "blade", (fh_aabb){v3(-0.01, -half, -length), v3(0.01, half, length)}, path,
                 random);
}

static fh_aabb random_deck(rng *random) {
    const double half = random_between(random, 0.7, 4);
    return (fh_aabb){v3(-half, -random_magnitude(random, 0.02, 0.5), -half), v3(half, 0, half)};
}

/* It rises from under the feet, or comes down as a press. */
static void add_lift(generated_scene *made, dvec feet, rng *random) {
    const bool one_way = random_chance(random, 0.4), is_press = random_chance(random, 0.2);
    route path = route_at(random_near(random, feet, 0.5), random);
    path.origin.y = feet.y + (is_press ? 3 : -random_between(random, 0.05, 1.5));
    path.swing.y = is_press ? -random_between(random, 1, 4) : random_magnitude(random, 1, 15);
    const fh_aabb deck = random_deck(random);
    if (one_way)
        add_prop(made, "one-way lift", deck, path)->one_way = true;
    else
        add_slab(made, "lift", deck, path, random);
}

static void add_conveyor(generated_scene *made, dvec feet, rng *random) {
    route path = route_at(dmove(feet, daxis(1), -0.02), random);
    if (random_chance(random, 0.3))
        path.spin = random_between(random, -3, 3);
    const fh_aabb deck = random_deck(random);
    prop *belt = add_slab(made, "conveyor", deck, path, random);
    belt->surface_velocity.x = (float)random_magnitude(random, 0.5, 10);
}

static void add_debris(generated_scene *made, dvec feet, rng *random) {
    route path = route_at(random_near(random, dmove(feet, daxis(1), 0.8), 0.7), random);
    const double speed = random_magnitude(random, 1, 40);
    path.velocity = dscale(random_direction(random), speed);
    path.origin = dmove(path.origin, path.velocity, -random_between(random, 0, 1) - 2 / speed);
    path.axis = random_direction(random);
    path.spin = random_between(random, 0, 6);
    const dvec size = random_near(random, dv(0.55, 0.55, 0.55), 0.5);
    if (random_chance(random, 0.4))
        add_bar(made, "log", (fh_capsule){v3(-size.x, 0, 0), v3(size.x, 0, 0), (float)size.y / 2},
                path);
    else
        add_slab(made, "crate", (fh_aabb){narrow(dscale(size, -1)), narrow(size)}, path, random);
}

/* ---- Vehicles -------------------------------------------------------------------------------- */

static route vehicle_route(dvec origin, rng *random) {
    route path = route_at(origin, random);
    const double speed = random_magnitude(random, 1, 80);
    path.velocity = dscale(heading(random_between(random, 0, 2 * PI)), speed);
    if (random_chance(random, 0.3))
        path.velocity.y = random_between(random, -8, 8);
    if (random_chance(random, 0.3))
        path.swing = random_near(random, dv(0, 0, 0), 4);
    const uint32_t turning = random_below(random, 4);
    if (turning == 0)
        path.spin = random_between(random, -1.5, 1.5);
    if (turning == 1) { /* it rolls, as a ship does */
        path.axis = heading(path.angle);
        path.angle = 0;
        path.sway = random_between(random, 0.05, 0.6);
    }
    return path;
}

/* A room with a bench, as one mesh or as a collider for each part. Each part may have its own
 * origin. It drives through the level, or high over it. */
static void add_vehicle(generated_scene *made, rng *random) {
    role *rider = &made->script.roles[0];
    if (random_chance(random, 0.7))
        rider->start.y = made->script.props[0].box.max.y + 30;
    const route path = vehicle_route(dmove(widen(rider->start), daxis(1), -0.05), random);
    const double x = random_between(random, 1.6, 6), z = random_between(random, 1.6, 3);
    const double y = random_between(random, 2, 4), wall = random_magnitude(random, 0.02, 0.3);
    const fh_aabb parts[] = {{v3(-x, -wall, -z), v3(0.7, 0, z)},
                             {v3(0.7, -wall, -z), v3(x, 0, z)},
                             {v3(-x, 0, -z), v3(0.5 - x, random_between(random, 0.1, 0.6), z)},
                             {v3(-x - wall, -wall, -z), v3(-x, y, z)},
                             {v3(x, -wall, -z), v3(x + wall, y, z)},
                             {v3(-x, -wall, -z - wall), v3(x, y, -z)},
                             {v3(-x, -wall, z), v3(x, y, z + wall)},
                             {v3(-x, y, -z), v3(x, y + wall, z)}};
    const uint32_t count = random_chance(random, 0.7) ? 8 : 3 + random_below(random, 5);
    const bool is_one_mesh = random_chance(random, 0.4), has_offsets = random_chance(random, 0.5);
    builder list = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (is_one_mesh) {
            builder_box(&list, parts[i]);
            continue;
        }
        const dvec offset = has_offsets ? widen(parts[i].min) : dv(0, 0, 0);
        const fh_aabb box = {narrow(dsub(widen(parts[i].min), offset)),
                             narrow(dsub(widen(parts[i].max), offset))};
        add_slab(made, "vehicle part", box, path, random)->offset = offset;
    }
    if (is_one_mesh)
        turn_into_mesh(made, add_prop(made, "vehicle", parts[0], path), list);
}

void add_machines(generated_scene *made, rng *random) {
    static void (*const adders[])(generated_scene *, dvec, rng *) = {
        add_wall, add_wall, add_door, add_blade, add_lift, add_lift, add_conveyor, add_debris};
    scene *script = &made->script;
    const bool rides = random_chance(random, 0.35);
    dvec drift = {0};
    if (rides) {
        add_vehicle(made, random);
        drift = script->props[1].route.velocity;
    }
    uint32_t count = (uint32_t)random_magnitude(random, 1, 6);
    if (rides && random_chance(random, 0.7))
        count = 0;
    for (; count > 0; count--) {
        adders[random_below(random, sizeof adders / sizeof *adders)](
            made, widen(script->roles[0].start), random);
        route *path = &script->props[script->prop_count - 1].route;
        path->velocity = dadd(path->velocity, drift);
    }
}

/* ---- Timing ---------------------------------------------------------------------------------- */

void add_rough_timing(scene *script, rng *random) {
    if (random_chance(random, 0.4))
        script->move_time = tick_times[random_below(random, 3)];
    const bool hitches = random_chance(random, 0.3);
    for (int beat = 0; beat < script->beats && hitches; beat++)
        script->hitches |= (uint32_t)random_chance(random, 0.2) << beat;
    if (script->prop_count == 1 || random_chance(random, 0.75))
        return;

    /* The parts of a vehicle go together, and are known by their common origin. */
    const uint32_t chosen = 1 + random_below(random, (size_t)script->prop_count - 1);
    const dvec origin = script->props[chosen].route.origin;
    const int time = 1 + (int)random_below(random, (size_t)2 * SECOND);
    const double distance = random_magnitude(random, 0.1, 30);
    const dvec jump = dscale(random_direction(random), distance);
    for (int i = 1; i < script->prop_count; i++) {
        route *path = &script->props[i].route;
        if (ddistance(path->origin, origin) == 0) {
            path->teleport_at = time;
            path->teleport_by = jump;
        }
    }
}
