/* The built-in course: a level yard among hills, with a deck that can be reached in four ways,
 * and a railway behind it. */
#include "scene.h"

static const colour grass = {0.47f, 0.64f, 0.38f, 1};
static const colour stone = {0.8f, 0.79f, 0.76f, 1};
static const colour timber = {0.76f, 0.6f, 0.4f, 1};
static const colour machine = {0.25f, 0.56f, 0.86f, 1};
static const colour paint = {0.85f, 0.27f, 0.22f, 1};
static const colour steel = {0.35f, 0.36f, 0.4f, 1};
static const colour glass = {0.45f, 0.9f, 0.95f, 0.55f};
static const colour water = {0.15f, 0.45f, 0.85f, 0.5f};

static const float deck_height = 3;
static const float deck_front = -3;
/* The railway runs along x. The car's floor is level with the deck, and its door opens onto it. */
static const float track_z = -8.05f;
static const float track_reach = 56;
static const float station_x = -9;

static const sign signs[] = {
    {"stairs", {-6, 3.6f, -3}},       {"25 deg", {-9.5f, 3.6f, -3}},
    {"40 deg", {-12.5f, 3.6f, -3}},   {"55 deg", {-15.5f, 3.6f, -3}},
    {"bridge", {0, 4.6f, -5}},        {"lift", {8.5f, 4, -4.5f}},
    {"one-way", {2.5f, 2.7f, -1.5f}}, {"crouch tunnel", {-0.5f, 2, 4.5f}},
    {"turntable", {9, 1.9f, 3}},      {"train", {-9, 6.9f, -8}},
    {"spinning bar", {13, 1.9f, -2}}, {"ladder and pool", {0, 3.4f, 13}},
};

static float smooth_step(float from, float to, float value) {
    const float share = fminf(fmaxf((value - from) / (to - from), 0), 1);
    return share * share * (3 - 2 * share);
}

/* Level in the yard, rolling beyond it, and too steep to climb at the rim. A cutting lets
 * the railway through. */
static float hill_height(float x, float z) {
    const float distance = hypotf(x, z);
    const float swell = 1 + sinf(0.21f * x + 1.3f * sinf(0.13f * z)) * cosf(0.17f * z + 0.8f);
    const float ripple = sinf(0.55f * x + 0.2f * z) * sinf(0.47f * z);
    const float cutting = smooth_step(3, 9, fabsf(z - track_z));
    return cutting * smooth_step(19, 36, distance) * (2.6f * swell + 0.5f * ripple) +
           smooth_step(70, 76, distance) * 6.5f;
}

static bool add_hills(scene *course, fh_error *error) {
    enum { HALF = 84, SIDE = 2 * HALF + 1 };
    static float heights[SIDE][SIDE];
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            heights[row][column] = hill_height((float)(column - HALF), (float)(row - HALF));
    const fh_grid_def def = {.heights = &heights[0][0],
                             .columns = SIDE,
                             .rows = SIDE,
                             .origin = {-HALF, 0, -HALF},
                             .diagonal = FH_DIAGONAL_ALTERNATE};
    fh_mesh *mesh = fh_mesh_create_grid(&def, error);
    return mesh && scene_add(course, (prop){mesh, .colour = grass}, error);
}

/* Adds the prop with a mesh: a convex outline, drawn out along a vector and closed at both ends. */
static bool add_prism(scene *course, prop added, const fh_vec3 *outline, size_t corners,
                      fh_vec3 depth, fh_error *error) {
    enum { MAX_CORNERS = 48 };
    fh_triangle triangles[4 * MAX_CORNERS];
    for (size_t i = 0; i < corners; i++) {
        const fh_vec3 a = outline[i], b = outline[(i + 1) % corners];
        const fh_vec3 far_a = offset(a, depth, 1), far_b = offset(b, depth, 1);
        triangles[4 * i] = (fh_triangle){a, b, far_b};
        triangles[4 * i + 1] = (fh_triangle){a, far_b, far_a};
        triangles[4 * i + 2] = (fh_triangle){outline[0], b, a};
        triangles[4 * i + 3] = (fh_triangle){offset(outline[0], depth, 1), far_a, far_b};
    }
    const fh_mesh_def def = {.positions = triangles, .vertex_count = 12 * corners};
    added.mesh = fh_mesh_create(&def, error);
    return added.mesh && scene_add(course, added, error);
}

static bool add_ramp(scene *course, float left, float degrees, fh_error *error) {
    const float foot = deck_front + deck_height / tanf(degrees * TURN / 360);
    const fh_vec3 outline[] = {
        {left, 0, deck_front}, {left, deck_height, deck_front}, {left, 0, foot}};
    return add_prism(course, (prop){.colour = stone}, outline, COUNT_OF(outline),
                     (fh_vec3){2.6f, 0, 0}, error);
}

static bool add_stairs(scene *course, fh_error *error) {
    enum { STEPS = 12 };
    const float rise = deck_height / STEPS, run = 0.4f;
    for (int i = 0; i < STEPS; i++) {
        const float back = deck_front + run * (float)i;
        const fh_aabb step = {{-7.5f, 0, back}, {-4.5f, deck_height - rise * (float)i, back + run}};
        if (!scene_add(course, (prop){.box = step, .colour = stone}, error))
            return false;
    }
    return true;
}

static fh_pose turntable_motion(double time) {
    const double half_angle = 0.35 * time;
    return (fh_pose){{9, 0, 3}, {0, (float)sin(half_angle), 0, (float)cos(half_angle)}};
}

static bool add_turntable(scene *course, fh_error *error) {
    fh_vec3 outline[32];
    const size_t corners = COUNT_OF(outline);
    for (size_t i = 0; i < corners; i++)
        outline[i] = scaled(facing(TURN * (float)i / (float)corners), 3);
    return add_prism(course, (prop){.colour = machine, .motion = turntable_motion}, outline,
                     corners, scaled(UP, 0.25f), error);
}

/* It waits a while at the top and at the bottom. */
static fh_pose lift_motion(double time) {
    const float raised = smooth_step(-0.85f, 0.85f, (float)sin(0.7 * time - 1));
    return (fh_pose){.position = {0, 0.1f + (deck_height - 0.1f) * raised, 0}};
}

/* It stands at the station for 8 seconds. Then it runs to each end of the track and back in 16, at
 * up to 30 m/s. */
static fh_pose train_motion(double time) {
    const float swing = sinf(TURN * smooth_step(8, 24, (float)fmod(time, 24)));
    const float reach = track_reach - 6;
    const float x = station_x + swing * reach - swing * swing * station_x;
    return (fh_pose){.position = {x, deck_height, track_z}};
}

static fh_pose bar_motion(double time) {
    const double half_angle = 1.5 * time;
    return (fh_pose){{13, 0, -2}, {0, (float)sin(half_angle), 0, (float)cos(half_angle)}};
}

static bool add_props(scene *course, const prop *props, size_t count, fh_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!scene_add(course, props[i], error))
            return false;
    return true;
}

/* The car is many colliders that are given the same pose. Its roof is low enough to jump against.
 */
static bool add_train(scene *course, fh_error *error) {
    const prop parts[] = {
        /* The floor and the roof. */
        {.box = {{-5, -0.3f, -1.5f}, {5, 0, 1.5f}}, .colour = timber, .motion = train_motion},
        {.box = {{-5, 2.9f, -1.5f}, {5, 3, 1.5f}}, .colour = paint, .motion = train_motion},
        /* The ends. */
        {.box = {{-5, 0, -1.5f}, {-4.9f, 2.9f, 1.5f}}, .colour = paint, .motion = train_motion},
        {.box = {{4.9f, 0, -1.5f}, {5, 2.9f, 1.5f}}, .colour = paint, .motion = train_motion},
        /* The sides, open above the waist. The near one has the door. */
        {.box = {{-4.9f, 0, -1.5f}, {4.9f, 1.2f, -1.4f}}, .colour = paint, .motion = train_motion},
        {.box = {{-4.9f, 0, 1.4f}, {1, 1.2f, 1.5f}}, .colour = paint, .motion = train_motion},
        {.box = {{4.2f, 0, 1.4f}, {4.9f, 1.2f, 1.5f}}, .colour = paint, .motion = train_motion},
        /* The beam that it runs on. */
        {.box = {{-track_reach, 2.3f, track_z - 0.4f}, {track_reach, 2.68f, track_z + 0.4f}},
         .colour = steel},
    };
    for (int i = -3; i <= 3; i++) {
        const float x = (track_reach - 2) * (float)i / 3;
        const fh_aabb pier = {{x - 0.3f, 0, track_z - 0.3f}, {x + 0.3f, 2.3f, track_z + 0.3f}};
        if (!scene_add(course, (prop){.box = pier, .colour = stone}, error))
            return false;
    }
    return add_props(course, parts, COUNT_OF(parts), error);
}

static bool add_boxes(scene *course, fh_error *error) {
    const prop boxes[] = {
        /* The two decks, and the bridge between them with its rails. */
        {.box = {{-17, 0, -6.5f}, {-4, 3, -3}}, .colour = stone},
        {.box = {{4, 0, -6.5f}, {7, 3, -3}}, .colour = stone},
        {.box = {{-4, 2.8f, -6}, {4, 3, -4}}, .colour = timber},
        {.box = {{-4, 3.85f, -6}, {4, 3.95f, -5.9f}}, .colour = timber},
        {.box = {{-4, 3, -6}, {-3.9f, 3.85f, -5.9f}}, .colour = timber},
        {.box = {{-0.05f, 3, -6}, {0.05f, 3.85f, -5.9f}}, .colour = timber},
        {.box = {{3.9f, 3, -6}, {4, 3.85f, -5.9f}}, .colour = timber},
        /* The tunnel. */
        {.box = {{-1.7f, 0, 2.5f}, {-1.4f, 1.2f, 6}}, .colour = timber},
        {.box = {{0.4f, 0, 2.5f}, {0.7f, 1.2f, 6}}, .colour = timber},
        {.box = {{-1.7f, 1.2f, 2.5f}, {0.7f, 1.4f, 6}}, .colour = timber},
        /* One block that can be stepped on, and one that must be jumped on. */
        {.box = {{2.5f, 0, 7}, {4, 0.3f, 8.5f}}, .colour = stone},
        {.box = {{4, 0, 7}, {5.5f, 0.9f, 8.5f}}, .colour = stone},
        {.box = {{7.02f, -0.2f, -6}, {10, 0, -3}}, .colour = machine, .motion = lift_motion},
        {.box = {{0.8f, 0, -0.15f}, {2.6f, 1.2f, 0.15f}},
         .colour = timber,
         .motion = turntable_motion},
        /* The bar, too high to step over, and its post. */
        {.box = {{-2.5f, 0.5f, -0.04f}, {2.5f, 0.62f, 0.04f}},
         .colour = paint,
         .motion = bar_motion},
        {.box = {{-0.15f, 0, -0.15f}, {0.15f, 0.8f, 0.15f}}, .colour = steel, .motion = bar_motion},
        /* Platforms to jump up through. */
        {.box = {{1.3f, 0.9f, -2.8f}, {3.7f, 1, -0.4f}}, .colour = glass, .one_way = true},
        {.box = {{1.3f, 1.9f, -2.8f}, {3.7f, 2, -0.4f}}, .colour = glass, .one_way = true},
    };
    return add_props(course, boxes, COUNT_OF(boxes), error);
}

/* The pool stands on the ground. Its ladder leads up the outside of a wall and down the inside. */
static bool add_pool(scene *course, fh_error *error) {
    const prop parts[] = {
        {.box = {{-3, 0, 13}, {3, 2.4f, 13.5f}}, .colour = stone},
        {.box = {{-3, 0, 17.5f}, {3, 2.4f, 18}}, .colour = stone},
        {.box = {{-3, 0, 13.5f}, {-2.5f, 2.4f, 17.5f}}, .colour = stone},
        {.box = {{2.5f, 0, 13.5f}, {3, 2.4f, 17.5f}}, .colour = stone},
        {.box = {{-2.55f, -0.1f, 13.45f}, {2.55f, 2.2f, 17.55f}},
         .colour = water,
         .sensor_layer = WATER_LAYER},
    };
    for (int i = 1; i <= 8; i++) {
        const float y = 0.3f * (float)i;
        const prop rung = {.box = {{-0.35f, y - 0.03f, 12.85f}, {0.35f, y + 0.03f, 13.65f}},
                           .colour = paint,
                           .sensor_layer = LADDER_LAYER};
        if (!scene_add(course, rung, error))
            return false;
    }
    return add_props(course, parts, COUNT_OF(parts), error);
}

bool scene_build_course(scene *made, fh_error *error) {
    *made = (scene){.title = "the built-in course; drop a level file here to walk it",
                    .world = fh_world_create(NULL, error),
                    .signs = signs,
                    .sign_count = COUNT_OF(signs),
                    .spawn = {-6, 0.01f, 9},
                    .view_range = 170,
                    .crowd = 16};
    if (made->world && add_hills(made, error) && add_stairs(made, error) &&
        add_ramp(made, -10.8f, 25, error) && add_ramp(made, -13.8f, 40, error) &&
        add_ramp(made, -16.8f, 55, error) && add_turntable(made, error) && add_boxes(made, error) &&
        add_train(made, error) && add_pool(made, error))
        return true;
    scene_free(made);
    return false;
}
