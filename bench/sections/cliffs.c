/* Cliffs in cost. Each row times a call in a hard setting and in an easy one that asks much the
 * same of it, and holds their ratio against a target. */
#include "sections/sections.h"

#include "harness/memory.h"
#include "harness/options.h"
#include "harness/race.h"
#include "harness/table.h"
#include "scenes/maths.h"

#include <stdio.h>
#include <stdlib.h>

#define CLIFF_COLLIDERS (options.quick ? 20000u : 200000u)
#define CLIFF_QUERIES 20000

static void report_cliff(const char *name, double easy, double hard, double target) {
    table_row(name);
    table_number("easy, us", easy * MICRO);
    table_number("hard, us", hard * MICRO);
    table_number("ratio", hard / easy);
    table_cell("target", "%g", target);
    table_cell("verdict", "%s", hard <= target * easy ? "meets target" : "misses target");
}

/* run makes the given number of calls, in either setting. */
static void race_cliff(const char *name, void (*run)(void *), void *easy, void *hard, int calls,
                       double target) {
    Runner runners[2] = {{.run = run, .context = easy}, {.run = run, .context = hard}};
    race(runners, 2, options.rounds);
    report_cliff(name, runners[0].seconds / calls, runners[1].seconds / calls, target);
}

/* ---- Scenery ---- */

/* Level, of 256 x 256 cells and 16 bits. */
static fh_mesh *create_level_grid(float cell) {
    static const uint16_t heights[257 * 257];
    const fh_grid_def def = {
        .heights16 = heights, .columns = 257, .rows = 257, .scale = {cell, 0.004f, cell}};
    return fh_mesh_create_grid(&def, NULL);
}

/* A rough floor of cells x cells squares and, with three faces, two such walls beside it. */
static fh_mesh *create_rough_faces(size_t faces, size_t cells, float cell) {
    static const size_t steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    const size_t count = 6 * faces * cells * cells;
    fh_vec3 *corners = ALLOCATE(fh_vec3, count);
    for (size_t k = 0; k < count; k++) {
        const size_t face = k / 6 / cells / cells;
        const size_t i = k / 6 / cells % cells + steps[k % 6][0];
        const size_t j = k / 6 % cells + steps[k % 6][1];
        const float bump = random_between(&(Random){face << 40 | i << 20 | j}, -0.004f, 0.004f);
        const float u = (float)i * cell - 0.1f, v = (float)j * cell - 0.1f;
        corners[k] = face == 0   ? (fh_vec3){u, bump, v}
                     : face == 1 ? (fh_vec3){bump, u, v}
                                 : (fh_vec3){u, v, bump};
    }
    fh_mesh *mesh =
        fh_mesh_create(&(fh_mesh_def){.positions = corners, .vertex_count = count}, NULL);
    free(corners);
    return mesh;
}

/* The world takes over the mesh. */
static fh_world *create_world_of(fh_mesh *mesh, fh_collider_def def) {
    fh_world *world = fh_world_create(NULL, NULL);
    fh_world_add_mesh(world, mesh, &def, NULL);
    fh_mesh_destroy(mesh);
    return world;
}

static fh_collider add_crate(fh_world *world, fh_vec3 place, float half) {
    return fh_world_add_box(world, (fh_aabb){{-half, -half, -half}, {half, half, half}},
                            &(fh_collider_def){.pose.position = place}, NULL);
}

static fh_vec3 random_place(Random *random, float side) {
    const float x = random_between(random, 0, side);
    return (fh_vec3){x, 0, random_between(random, 0, side)};
}

/* ---- A 50 m beam along a diagonal, over one along an axis ---- */

#define BEAM_QUERIES 20

typedef enum BeamQuery {
    CAPSULE_OVERLAP,
    CAPSULE_NUDGE,
    CAPSULE_THRUST,
    BOX_OVERLAP,
    BOX_NUDGE,
    BOX_THRUST,
    BALL_THRUST,
    BEAM_QUERY_COUNT
} BeamQuery;

typedef struct Beam {
    const fh_world *world;
    BeamQuery query;
    float angle;
} Beam;

/* The beam slants down to just above the ground, so that no hit ends a query early. */
static void query_beam(void *context) {
    const Beam *beam = context;
    const fh_vec3 start = {5, 5, 5}, along = on_circle(beam->angle, 50, -4.7f), down = {0, -1, 0};
    const fh_capsule capsule = {start, add_scaled(start, along, 1), 0.1f};
    const float yaw = -beam->angle / 2, pitch = -atan2f(4.7f, 50) / 2;
    const fh_obb box = {add_scaled(start, along, 0.5f),
                        {25.1f, 0.1f, 0.1f},
                        {sinf(yaw) * sinf(pitch), sinf(yaw) * cosf(pitch), cosf(yaw) * sinf(pitch),
                         cosf(yaw) * cosf(pitch)}};
    const fh_capsule ball = {start, start, 0.1f};
    fh_contact contacts[64];
    fh_collider colliders[64];
    fh_hit hit;
    for (int i = 0; i < BEAM_QUERIES; i++) {
        switch (beam->query) {
        case CAPSULE_OVERLAP:
            fh_world_overlap_capsule(beam->world, (fh_capsule){start, capsule.b, 0.35f}, NULL,
                                     contacts, COUNT_OF(contacts));
            break;
        case CAPSULE_NUDGE:
            fh_world_sweep(beam->world, capsule, down, 0.2f, NULL, &hit);
            break;
        case CAPSULE_THRUST:
            fh_world_sweep(beam->world, capsule, along, 10, NULL, &hit);
            break;
        case BOX_OVERLAP: {
            const fh_obb lower = {add_scaled(box.center, down, 0.25f), box.half_size, box.rotation};
            fh_world_overlap_obb(beam->world, lower, NULL, colliders, COUNT_OF(colliders));
            break;
        }
        case BOX_NUDGE:
            fh_world_sweep_obb(beam->world, box, down, 0.25f, NULL, &hit);
            break;
        case BOX_THRUST:
            fh_world_sweep_obb(beam->world, box, along, 10, NULL, &hit);
            break;
        default:
            fh_world_sweep(beam->world, ball, along, 60, NULL, &hit);
            break;
        }
    }
}

static void race_beams_in(const char *place, fh_world *world) {
    static const char *const queries[BEAM_QUERY_COUNT] = {
        "capsule overlap", "short capsule sweep", "long capsule sweep", "box overlap",
        "short box sweep", "long box sweep",      "sphere sweep"};
    for (BeamQuery query = 0; query < BEAM_QUERY_COUNT; query++) {
        char name[80];
        snprintf(name, sizeof name, "diagonal %s, %s", queries[query], place);
        race_cliff(name, query_beam, &(Beam){world, query, 0}, &(Beam){world, query, FULL_TURN / 8},
                   BEAM_QUERIES, 5);
    }
    fh_world_destroy(world);
}

static void race_beams(void) {
    race_beams_in("grid", create_world_of(create_level_grid(0.25f), (fh_collider_def){0}));
    race_beams_in("soup", create_world_of(create_rough_faces(1, 256, 0.25f), (fh_collider_def){0}));
    race_beams_in("stretched", create_world_of(create_level_grid(0.25f),
                                               (fh_collider_def){.axis_scale = {1, 2, 1.1f}}));
    fh_world *pebbles = fh_world_create(NULL, NULL);
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        add_crate(pebbles, random_place(&random, 64), 0.02f);
    }
    race_beams_in("pebbles", pebbles);
}

/* ---- A long tick over a short one, pressed into a corner of 2 cm triangles ---- */

typedef struct Tick {
    const fh_world *world;
    fh_character character;
    fh_character_input input;
    float dt;
} Tick;

static void step_once(void *context) {
    Tick *tick = context;
    fh_character_step(&tick->character, tick->world, &tick->input, tick->dt, NULL);
}

static void race_ticks(void) {
    fh_world *world = create_world_of(create_rough_faces(3, 110, 0.02f), (fh_collider_def){0});
    for (int floating = 0; floating < 2; floating++) {
        Tick tick = {world, .input = {.walk = {-3.5f, 0, -3.5f}, .floating = floating}, 1.0f / 60};
        fh_character_init(&tick.character, NULL, (fh_vec3){0.5f, 0.02f, 0.5f}, NULL);
        for (int i = 0; i < 30; i++) {
            step_once(&tick);
        }
        Tick hitch = tick;
        hitch.dt = 0.25f;
        race_cliff(floating ? "0.25 s tick in a corner, floating" : "0.25 s tick in a corner",
                   step_once, &tick, &hitch, 1, 3);
    }
    fh_world_destroy(world);
}

/* ---- Queries all over a world ---- */

typedef struct Survey {
    fh_world *world;
    float side;
    fh_filter filter;
    bool endless;
} Survey;

static void cast_level_rays(void *context) {
    const Survey *survey = context;
    Random random = {2};
    fh_hit hit;
    for (int i = 0; i < CLIFF_QUERIES; i++) {
        const fh_vec3 origin = random_place(&random, survey->side);
        const fh_vec3 direction = on_circle(random_between(&random, 0, FULL_TURN), 1, 0);
        fh_world_raycast(survey->world, origin, direction, survey->endless ? FLT_MAX : 30,
                         &survey->filter, &hit);
    }
}

static void find_ground(void *context) {
    const Survey *survey = context;
    Random random = {3};
    fh_hit hit;
    for (int i = 0; i < CLIFF_QUERIES; i++) {
        const fh_vec3 place = random_place(&random, survey->side);
        fh_world_ground(survey->world, (fh_vec3){place.x, 50, place.z}, FLT_MAX, &survey->filter,
                        &hit);
    }
}

/* ---- The same crates in another order, over tile by tile ---- */

static int compare_floats(float a, float b) {
    return (a > b) - (a < b);
}

static int by_x(const void *a, const void *b) {
    return compare_floats(((const fh_vec3 *)a)->x, ((const fh_vec3 *)b)->x);
}

static int by_tile(const void *a, const void *b) {
    const fh_vec3 *p = a, *q = b;
    const int rows = compare_floats(floorf(p->z / 64), floorf(q->z / 64));
    return rows != 0 ? rows : compare_floats(floorf(p->x / 64), floorf(q->x / 64));
}

/* Clusters of 16 m, which come in no order. */
static int by_cluster(const void *a, const void *b) {
    const fh_vec3 *p = a, *q = b;
    const uint64_t first = scramble((uint64_t)(p->x / 16) << 32 | (uint64_t)(p->z / 16));
    const uint64_t second = scramble((uint64_t)(q->x / 16) << 32 | (uint64_t)(q->z / 16));
    return (first > second) - (first < second);
}

/* With no order they come at random. Each respawn then takes one to a new place, and the movers
 * travel 20 m. */
static Survey scatter_crates(int (*order)(const void *, const void *), size_t respawns,
                             size_t movers) {
    const size_t count = CLIFF_COLLIDERS;
    const Survey survey = {.world = fh_world_create(NULL, NULL), .side = 4 * sqrtf((float)count)};
    fh_vec3 *places = ALLOCATE(fh_vec3, count);
    fh_collider *crates = ALLOCATE(fh_collider, count);
    Random random = {4};
    for (size_t i = 0; i < count; i++) {
        places[i] = random_place(&random, survey.side);
    }
    if (order) {
        qsort(places, count, sizeof *places, order);
    }
    for (size_t i = 0; i < count; i++) {
        crates[i] = add_crate(survey.world, places[i], 0.5f);
    }
    for (int tick = 0; tick < 40; tick++) {
        for (size_t i = 0; i < movers; i++) {
            places[i] = add_scaled(places[i], on_circle((float)i, 1, 0), 0.5f);
            fh_world_move(survey.world, crates[i], (fh_pose){.position = places[i]}, 0.02f);
        }
    }
    for (size_t i = 0; i < respawns; i++) {
        fh_collider *crate = &crates[random_below(&random, count)];
        fh_world_remove(survey.world, *crate);
        *crate = add_crate(survey.world, random_place(&random, survey.side), 0.5f);
    }
    free(crates);
    free(places);
    return survey;
}

static void race_order(const char *name, Survey *tiled, Survey other) {
    race_cliff(name, cast_level_rays, tiled, &other, CLIFF_QUERIES, 2);
    fh_world_destroy(other.world);
}

static void race_orders(void) {
    Survey tiled = scatter_crates(by_tile, 0, 0);
    race_order("ray, added at random", &tiled, scatter_crates(NULL, 0, 0));
    race_order("ray, added along x", &tiled, scatter_crates(by_x, 0, 0));
    race_order("ray, added in clusters", &tiled, scatter_crates(by_cluster, 0, 0));
    race_order("ray, after respawns", &tiled, scatter_crates(NULL, CLIFF_COLLIDERS, 0));
    race_order("ray, among movers", &tiled, scatter_crates(NULL, 0, CLIFF_COLLIDERS / 10));
    Survey endless = tiled;
    endless.endless = true;
    race_cliff("endless ray", cast_level_rays, &tiled, &endless, CLIFF_QUERIES, 2);
    fh_world_destroy(tiled.world);
}

/* ---- Ground under map-wide volumes that the query does not see, over none ---- */

/* The terrain comes last, when the volumes have taken what room there is. */
static Survey cover_terrain(int volumes, bool sensors) {
    const Survey survey = {fh_world_create(NULL, NULL), 1000, {.skip_layers = 2}, false};
    Random random = {5};
    for (int i = 0; i < 20000; i++) {
        add_crate(survey.world, random_place(&random, survey.side), 0.5f);
    }
    for (int i = 0; i < volumes; i++) {
        fh_world_add_box(survey.world, (fh_aabb){{0, -10, 0}, {1024, 100, 1024}},
                         &(fh_collider_def){.layers = sensors ? 4 : 2, .sensor = sensors}, NULL);
    }
    fh_mesh *grid = create_level_grid(4);
    fh_world_add_mesh(survey.world, grid, NULL, NULL);
    fh_mesh_destroy(grid);
    return survey;
}

static void race_unseen_volumes(void) {
    Survey bare = cover_terrain(0, false);
    for (int i = 0; i < 4; i++) {
        const int volumes = i % 2 ? 80 : 8;
        char name[80];
        snprintf(name, sizeof name, "ground under %d %s", volumes,
                 i < 2 ? "sensors" : "volumes of a skipped layer");
        Survey covered = cover_terrain(volumes, i < 2);
        race_cliff(name, find_ground, &bare, &covered, CLIFF_QUERIES, 3);
        fh_world_destroy(covered.world);
    }
    fh_world_destroy(bare.world);
}

/* ---- Ground on 400 grids that are tilted a little, over upright ones ---- */

static Survey lay_grids(float tilt) {
    const Survey survey = {.world = fh_world_create(NULL, NULL), .side = 20 * 64};
    fh_mesh *grid = create_level_grid(0.25f);
    for (int row = 0; row < 20; row++) {
        for (int column = 0; column < 20; column++) {
            const fh_pose pose = {{64.0f * (float)column, 0, 64.0f * (float)row},
                                  {tilt, 0, tilt, 1}};
            fh_world_add_mesh(survey.world, grid, &(fh_collider_def){.pose = pose}, NULL);
        }
    }
    fh_mesh_destroy(grid);
    return survey;
}

static void race_tilted_grids(void) {
    Survey upright = lay_grids(0), tilted = lay_grids(0.01f);
    race_cliff("ground on 400 tilted 16-bit grids", find_ground, &upright, &tilted, CLIFF_QUERIES,
               10);
    race_cliff("ray on 400 tilted 16-bit grids", cast_level_rays, &upright, &tilted, CLIFF_QUERIES,
               10);
    fh_world_destroy(tilted.world);
    fh_world_destroy(upright.world);
}

/* ---- The slowest change to a reserved world, over the mean ---- */

typedef struct Respawn {
    fh_world *world;
    Random random;
    fh_collider *crate;
    float growth;
} Respawn;

/* One crate in 20 is large. */
static void respawn_crate(void *context) {
    Respawn *respawn = context;
    const float half = random_below(&respawn->random, 20) ? 0.5f : 15.0f;
    fh_world_remove(respawn->world, *respawn->crate);
    *respawn->crate =
        add_crate(respawn->world, random_place(&respawn->random, 2000), half * respawn->growth);
}

/* The first pass fills the world. The second replaces each crate with a larger one, so that the
 * spatial hash needs other cells. */
static void race_changes(void) {
    const size_t count = CLIFF_COLLIDERS;
    fh_collider *crates = ALLOCATE(fh_collider, count);
    Respawn respawn = {.world = fh_world_create(NULL, NULL), .random = {6}};
    fh_world_reserve(respawn.world, count, NULL);
    for (int pass = 0; pass < 2; pass++) {
        double total = 0, worst = 0;
        respawn.growth = pass == 0 ? 1.0f : 2.0f;
        for (respawn.crate = crates; respawn.crate < crates + count; respawn.crate++) {
            Runner runner = {.run = respawn_crate, .context = &respawn};
            race(&runner, 1, 1);
            total += runner.seconds;
            worst = fmax(worst, runner.seconds);
        }
        report_cliff(pass == 0 ? "slowest add" : "slowest respawn", total / (double)count, worst,
                     1000);
    }
    fh_world_destroy(respawn.world);
    free(crates);
}

void section_cliffs(void) {
    table_begin("cliffs", "Cliffs: a call in a hard setting over the same in an easy one", "call");
    race_beams();
    race_ticks();
    race_orders();
    race_unseen_volumes();
    race_tilted_grids();
    race_changes();
    table_end();
}
