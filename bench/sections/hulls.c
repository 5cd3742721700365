/* Capsule sweeps against convex hulls, from a pebble's few corners to the most that Jolt takes. */
#include "sections/sections.h"

#include "harness/contest.h"
#include "harness/memory.h"
#include "harness/table.h"
#include "scenes/maths.h"

#define HULL_QUERIES 40000
#define HULL_SWEEP_RADIUS 0.3f

static const struct {
    const char *name;
    size_t corners;
} rocks[] = {{"hull_8", 8}, {"hull_16", 16}, {"hull_32", 32}, {"hull_64", 64}, {"hull_250", 250}};

static fh_vec3 random_unit(Random *random) {
    const float y = random_between(random, -1, 1);
    return on_circle(random_between(random, 0, FULL_TURN), sqrtf(1 - y * y), y);
}

/* On an ellipsoid about 2 m across, so that every point is a corner. */
static Scene generate_rock(const char *name, size_t corners) {
    Scene scene = {.name = name,
                   .positions = ALLOCATE(fh_vec3, corners),
                   .vertex_count = corners,
                   .triangle_count = 2 * corners - 4,
                   .hull = true};
    Random random = {corners};
    for (size_t i = 0; i < corners; i++) {
        const fh_vec3 unit = random_unit(&random);
        scene.positions[i] = (fh_vec3){1.3f * unit.x, 0.8f * unit.y, unit.z};
    }
    scene_finish(&scene);
    return scene;
}

/* Each starts clear of the hull by up to half its length, and heads for a point near it. */
static Queries sweeps_toward_hull(const Scene *scene, size_t count, float length) {
    const Queries queries = {.origins = ALLOCATE(fh_vec3, count),
                             .directions = ALLOCATE(fh_vec3, count),
                             .count = count};
    Random random = {4};
    for (size_t i = 0; i < count; i++) {
        const fh_vec3 outward = random_unit(&random);
        fh_vec3 corner = scene->positions[0];
        for (const fh_vec3 *p = scene->positions; p < scene->positions + scene->vertex_count; p++) {
            corner = dot(*p, outward) > dot(corner, outward) ? *p : corner;
        }
        corner.y += copysignf(CAPSULE_HALF_AXIS, outward.y);
        const float gap = random_between(&random, 0.002f, length / 2);
        queries.origins[i] = add_scaled(corner, outward, HULL_SWEEP_RADIUS + gap);
        const fh_vec3 way =
            add_scaled(subtract((fh_vec3){0}, queries.origins[i]), random_unit(&random), 2);
        queries.directions[i] = add_scaled((fh_vec3){0}, way, 1 / sqrtf(dot(way, way)));
    }
    return queries;
}

static void run_on_rocks(const Contest *contest) {
    table_begin(contest->id, contest->title, "hull");
    for (size_t i = 0; i < COUNT_OF(rocks); i++) {
        Subject subject = {.scene = generate_rock(rocks[i].name, rocks[i].corners)};
        subject_row(&subject);
        contest_run_on(contest, &subject);
        subject_free(&subject);
    }
    table_end();
}

void section_hulls(void) {
    static const Contest short_sweep = {
        "short-hull-sweep",
        "Capsule sweeps of 0.1 m against a hull, ns a sweep",
        WORK_SWEEP,
        .query_count = HULL_QUERIES,
        .length = 0.1f,
        .radius = HULL_SWEEP_RADIUS,
        .make_queries = sweeps_toward_hull,
        .rivals = {{JOLT, {"Hull sweep of 0.1 m / Jolt", .floor = 2}}}};
    static const Contest long_sweep = {
        "long-hull-sweep",
        "Capsule sweeps of 5 m against a hull, ns a sweep",
        WORK_SWEEP,
        .query_count = HULL_QUERIES,
        .length = 5,
        .radius = HULL_SWEEP_RADIUS,
        .make_queries = sweeps_toward_hull,
        .rivals = {{JOLT, {"Hull sweep of 5 m / Jolt", .floor = 2}}}};
    run_on_rocks(&short_sweep);
    run_on_rocks(&long_sweep);
}
