/* A world of moving colliders, and a crowd that walks in it. */
#include "sections.h"

enum { PROPS = 40, WALKERS = 8, TICKS = 400, TICKS_A_WHIM = 25 };

typedef struct town {
    fh_world *world;
    fh_mesh *soup, *grid;
    fh_collider props[PROPS];
    tick_vector homes[PROPS];
} town;

static fh_pose draw_pose(scene *setup, tick_vector at) {
    const bool upright = draw_between(setup, 0, 1);
    fh_quat rotation = draw_rotation(setup);
    if (upright)
        rotation = setup->up == FH_UP_Z ? (fh_quat){0, 0, rotation.z, rotation.w}
                                        : (fh_quat){0, rotation.y, 0, rotation.w};
    return (fh_pose){to_point(setup, at), rotation};
}

/* Boxes, capsules and small copies of the soup. */
static fh_collider add_prop(scene *setup, const town *built, int index) {
    const tick_vector origin = {-setup->offset, 0, -setup->offset};
    fh_collider_def def = {.pose = draw_pose(setup, built->homes[index]),
                           .material = (uint16_t)index,
                           .one_way = index % 9 == 0};
    fh_error error;
    fh_collider prop;
    if (index % 10 == 5) {
        def.scale = 0.3f;
        prop = fh_world_add_mesh(built->world, built->soup, &def, &error);
    } else if (index % 4 == 1) {
        prop = fh_world_add_capsule(built->world, draw_capsule(setup, origin), &def, &error);
    } else {
        prop = fh_world_add_box(built->world, draw_box(setup, origin), &def, &error);
    }
    require(prop, &error);
    return prop;
}

static town make_town(scene *setup) {
    fh_error error;
    town built = {.world = fh_world_create(&(fh_world_def){.up = setup->up}, &error)};
    require(built.world, &error);
    built.soup = make_soup(setup);
    built.grid = make_grid(setup, FH_DIAGONAL_ALTERNATE, true);
    require(fh_world_add_mesh(built.world, built.soup, NULL, &error), &error);
    require(fh_world_add_mesh(built.world, built.grid, NULL, &error), &error);
    for (int i = 0; i < PROPS; i++) {
        built.homes[i] = draw_point(setup);
        built.props[i] = add_prop(setup, &built, i);
    }
    return built;
}

static void destroy_town(town *built) {
    fh_world_destroy(built->world);
    fh_mesh_destroy(built->soup);
    fh_mesh_destroy(built->grid);
}

/* It draws from a copy of the scene, so that the other questions do not depend on it. */
static void ask_with_box(digest *sum, const scene *setup, const fh_world *world, fh_vec3 direction,
                         float max_distance) {
    scene own = *setup;
    fh_obb box = {.center = to_point(&own, draw_point(&own))};
    box.half_size.x = draw_length(&own, METRE);
    box.half_size.y = draw_between(&own, 0, 3) == 0 ? 0 : draw_length(&own, METRE);
    box.half_size.z = draw_length(&own, METRE);
    if (draw_between(&own, 0, 1))
        box.rotation = draw_rotation(&own);
    fh_hit hit;
    digest_hit(sum, fh_world_sweep_obb(world, box, direction, max_distance, NULL, &hit), &hit);
    fh_collider first;
    if (digest_answer(sum, fh_world_overlap_obb(world, box, NULL, &first, 1)))
        digest_long(sum, first);
}

static void ask_world(digest *sum, scene *setup, const fh_world *world) {
    const fh_capsule capsule = draw_capsule(setup, draw_point(setup));
    const fh_vec3 direction = draw_direction(setup), points[2] = {capsule.a, capsule.b};
    const float max_distance = draw_length(setup, 8 * METRE);
    fh_hit hit;
    digest_hit(sum, fh_world_ground(world, capsule.a, FLT_MAX, NULL, &hit), &hit);
    digest_hit(sum, fh_world_raycast(world, capsule.a, direction, FLT_MAX, NULL, &hit), &hit);
    digest_hit(sum, fh_world_sweep(world, capsule, direction, max_distance, NULL, &hit), &hit);

    float heights[2];
    fh_vec3 normals[2];
    uint16_t materials[2];
    digest_heights(sum, fh_world_heights(world, points, 2, 0, NULL, heights, normals, materials),
                   heights, normals, materials, 2);

    fh_contact contacts[CAPACITY];
    digest_contacts(sum, fh_world_overlap_capsule(world, capsule, NULL, contacts, CAPACITY),
                    contacts, CAPACITY);
    fh_collider first;
    if (digest_answer(sum, fh_world_overlap_colliders(world, capsule, NULL, &first, 1)))
        digest_long(sum, first);
    ask_with_box(sum, setup, world, direction, max_distance);
}

void hash_world(digest *sum, scene *setup) {
    town built = make_town(setup);
    for (int i = 0; i < questions_in(setup); i++) {
        const int prop = draw_between(setup, 0, PROPS - 1);
        if (i % 8 == 0) {
            digest_word(sum, fh_world_remove(built.world, built.props[prop]));
            built.props[prop] = add_prop(setup, &built, prop);
        } else if (i % 8 == 1) {
            const tick_vector origin = {-setup->offset, 0, -setup->offset};
            const fh_mesh *mesh = i % 16 == 1 ? built.grid : built.soup;
            digest_word(sum,
                        fh_world_set_box(built.world, built.props[prop], draw_box(setup, origin)));
            digest_word(sum, fh_world_set_mesh(built.world, built.props[prop], mesh));
        } else if (i % 8 == 2) {
            const float height = (float)draw_between(setup, 0, UINT16_MAX);
            const uint32_t column = (uint32_t)draw_between(setup, 0, CELLS);
            const uint32_t row = (uint32_t)draw_between(setup, 0, CELLS);
            digest_word(sum, fh_mesh_set_heights(built.grid, column, row, 1, 1, &height, NULL));
        } else {
            const fh_pose pose = draw_pose(setup, draw_point(setup));
            digest_word(sum,
                        fh_world_move(built.world, built.props[prop], pose, i % 2 ? 0.25f : 0));
        }
        ask_world(sum, setup, built.world);
    }
    destroy_town(&built);
}

/* Halves, from -2 to 2 but not 0. */
static float draw_axis_scale(scene *setup) {
    const int32_t halves = draw_between(setup, -4, 3);
    return 0.5f * (float)(halves < 0 ? halves : halves + 1);
}

void hash_stretches(digest *sum, scene *setup) {
    const tick_vector origin = {-setup->offset, 0, -setup->offset};
    town built = make_town(setup);
    for (int i = 0; i < PROPS / 2; i++) {
        fh_collider_def def = {.pose = draw_pose(setup, built.homes[i]), .scale = 0.7f};
        def.axis_scale.x = draw_axis_scale(setup);
        def.axis_scale.y = draw_axis_scale(setup);
        def.axis_scale.z = draw_axis_scale(setup);
        fh_error error;
        const fh_mesh *mesh = i % 2 ? built.soup : built.grid;
        require(i % 3 == 0 ? fh_world_add_box(built.world, draw_box(setup, origin), &def, &error)
                           : fh_world_add_mesh(built.world, mesh, &def, &error),
                &error);
    }
    for (int i = 0; i < questions_in(setup) / 2; i++)
        ask_world(sum, setup, built.world);
    destroy_town(&built);
}

/* Every fourth prop rises, drifts and turns. Some move at a third of the rate of the steps, some
 * are teleported now and then, and some are conveyors. */
static void move_platforms(const scene *setup, const town *built, int tick) {
    for (int i = 0; i < PROPS; i += 4) {
        const tick_vector home = built->homes[i];
        const tick_vector at = {home.x + tick % 100 * i * (METRE / 1024),
                                home.y + tick * (METRE / 256), home.z};
        const fh_vec3 axis = to_vector(setup, (tick_vector){0, tick, 0});
        const fh_quat turn = {axis.x, axis.y, axis.z, to_length(setup, 300)};
        const fh_pose pose = {to_point(setup, at), turn};
        if (tick % 100 == 0)
            fh_world_teleport(built->world, built->props[i], pose);
        else if (i % 12 != 0)
            fh_world_move(built->world, built->props[i], pose, 0.0167f);
        else if (tick % 3 == 0)
            fh_world_move(built->world, built->props[i], pose, 0.05f);
        if (i % 8 == 0)
            fh_world_set_surface_velocity(
                built->world, built->props[i],
                to_vector(setup, (tick_vector){tick / 50 * (METRE / 4), 0, METRE}));
    }
}

static fh_character make_walker(scene *setup, const town *built, int index) {
    fh_character_def def = fh_character_scaled_def(to_length(setup, METRE), setup->up);
    if (index % 2)
        def.braking = 4000; /* momentum then passes through the denormal range between shoves */
    tick_vector start = built->homes[2 * index];
    start.y += 3 * METRE / 2;
    fh_character walker;
    fh_error error;
    require(fh_character_init(&walker, &def, to_point(setup, start), &error), &error);
    walker.def.body =
        fh_world_add_capsule(built->world, fh_character_capsule(&walker), NULL, &error);
    require(walker.def.body, &error);
    return walker;
}

static fh_character_input draw_input(scene *setup) {
    fh_character_input input = {0};
    const int32_t whim = draw_between(setup, 0, 7);
    const tick_vector heading = draw_near(setup, (tick_vector){0, 0, 0}, 4 * METRE);
    if (whim == 0)
        input.impulse = to_vector(setup, (tick_vector){heading.x, 0, heading.z});
    else
        input.walk = to_vector(setup, heading);
    input.jump_speed = whim == 1 ? to_length(setup, 5 * METRE) : 0;
    input.crouch = whim == 2;
    return input;
}

static void digest_step(digest *sum, const fh_character *walker, const fh_move_report *report) {
    digest_hit(sum, walker->grounded, &walker->ground);
    digest_vec3(sum, walker->position);
    digest_vec3(sum, walker->velocity);
    digest_vec3(sum, walker->momentum);
    digest_contacts(sum, report->contact_count, report->contacts, FH_MAX_CONTACTS);
    digest_vec3(sum, (fh_vec3){report->turned.x, report->turned.y, report->turned.z});
    digest_float(sum, report->turned.w);
    digest_float(sum, report->stepped);
    digest_long(sum, fh_character_hash(walker));
}

void hash_crowd(digest *sum, scene *setup) {
    const fh_error refused = {FH_ERROR_ARGUMENT, "a character's step was refused"};
    town built = make_town(setup);
    fh_character walkers[WALKERS];
    fh_character_input inputs[WALKERS];
    for (int i = 0; i < WALKERS; i++)
        walkers[i] = make_walker(setup, &built, i);

    for (int tick = 0; tick < TICKS; tick++) {
        move_platforms(setup, &built, tick);
        for (int i = 0; i < WALKERS; i++) {
            if (tick % TICKS_A_WHIM == 0)
                inputs[i] = draw_input(setup);
            const bool is_slow = i % 4 == 2; /* so it meets several moves in one step */
            if (is_slow && tick % 4 != 0)
                continue;
            fh_move_report report;
            require(fh_character_step(&walkers[i], built.world, &inputs[i],
                                      is_slow ? 0.0668f : 0.0167f, &report),
                    &refused);
            digest_word(sum, fh_character_update_body(&walkers[i], built.world));
            inputs[i].impulse = (fh_vec3){0, 0, 0};
            digest_step(sum, &walkers[i], &report);
        }
    }
    destroy_town(&built);
}
