/* What the world adds to a height query, and what moving its colliders costs. */
#include "sections/sections.h"

#include "harness/answers.h"
#include "harness/goals.h"
#include "harness/memory.h"
#include "harness/options.h"
#include "harness/race.h"
#include "harness/table.h"
#include "peers/foothold.h"
#include "scenes/generate.h"
#include "scenes/maths.h"
#include "scenes/props.h"

#include <stdlib.h>

#define TILES_A_SIDE 8
#define TILES ((size_t)TILES_A_SIDE * TILES_A_SIDE)
#define TILE_CELLS 128
#define SIDE (TILES_A_SIDE * TILE_CELLS)
#define PROPS 10000
#define MOVERS 2000
#define MOVER_SPEED 5.0f
#define TICKS 60
#define QUERIES 200000

typedef struct Prop {
    fh_collider collider;
    fh_vec3 position;
    float heading;
} Prop;

typedef struct Land {
    fh_mesh *tiles[TILES], *rock;
    fh_world *world;
    Prop props[PROPS];
    fh_pose moves[TICKS][MOVERS];
    fh_vec3 points[QUERIES];
    const fh_mesh *tile_under[QUERIES];
    float tile_heights[QUERIES], world_heights[QUERIES];
    Random random;
} Land;

static fh_mesh *build_and_free(Scene scene, bool as_soup) {
    Scene view = scene;
    if (as_soup) {
        view.grid = (fh_grid_def){0};
    }
    fh_mesh *mesh = foothold_peer.build(&view);
    scene_free(&scene);
    return mesh;
}

static void add_tiles(Land *land, bool as_soups) {
    for (int32_t i = 0; i < (int32_t)TILES; i++) {
        const int32_t column = i % TILES_A_SIDE * TILE_CELLS, row = i / TILES_A_SIDE * TILE_CELLS;
        land->tiles[i] = build_and_free(generate_tile(TILE_CELLS, column, row), as_soups);
        world_add_mesh(land->world, land->tiles[i], NULL);
    }
}

static const fh_mesh *tile_under(const Land *land, fh_vec3 point) {
    return land->tiles[(size_t)point.z / TILE_CELLS * TILES_A_SIDE + (size_t)point.x / TILE_CELLS];
}

static fh_vec3 random_point_on_land(Land *land) {
    fh_vec3 point = {random_between(&land->random, 0, SIDE - 1), 0,
                     random_between(&land->random, 0, SIDE - 1)};
    fh_mesh_height(tile_under(land, point), point.x, point.z, &point.y);
    return point;
}

static void add_props(Land *land) {
    land->rock = rock_create();
    for (size_t i = 0; i < PROPS; i++) {
        Prop *prop = &land->props[i];
        prop->position = random_point_on_land(land);
        prop->heading = random_between(&land->random, 0, FULL_TURN);
        const fh_collider_def def = {.pose = upright_pose(prop->position, prop->heading),
                                     .scale = random_between(&land->random, 1, 3)};
        prop->collider = prop_add(land->world, i, land->rock, &def);
    }
}

static Land *land_create(bool soup_tiles) {
    Land *land = ALLOCATE(Land, 1);
    land->world = world_create();
    add_tiles(land, soup_tiles);
    add_props(land);
    for (size_t i = 0; i < QUERIES; i++) {
        land->points[i] = random_point_on_land(land);
        land->points[i].y += START_HEIGHT;
        land->tile_under[i] = tile_under(land, land->points[i]);
    }
    return land;
}

static void land_destroy(Land *land) {
    fh_world_destroy(land->world);
    for (size_t i = 0; i < TILES; i++) {
        fh_mesh_destroy(land->tiles[i]);
    }
    fh_mesh_destroy(land->rock);
    free(land);
}

static void ask_tiles(void *context) {
    Land *land = context;
    for (size_t i = 0; i < QUERIES; i++) {
        fh_hit hit;
        const bool found = fh_mesh_ground(land->tile_under[i], land->points[i], FLT_MAX, &hit);
        land->tile_heights[i] = found ? hit.point.y : FH_NO_HEIGHT;
    }
}

static void ask_world(void *context) {
    Land *land = context;
    for (size_t i = 0; i < QUERIES; i++) {
        fh_hit hit;
        const bool found = fh_world_ground(land->world, land->points[i], FLT_MAX, NULL, &hit);
        land->world_heights[i] = found ? hit.point.y : FH_NO_HEIGHT;
    }
}

static void ask_world_in_a_batch(void *context) {
    Land *land = context;
    fh_world_heights(land->world, land->points, QUERIES, 0, NULL, land->world_heights, NULL, NULL);
}

/* Props cover a few percent of the land, and can only raise the ground. */
static void check_heights(const Land *land, const char *name) {
    size_t raised = 0, lowered = 0;
    for (size_t i = 0; i < QUERIES; i++) {
        raised += land->world_heights[i] > land->tile_heights[i];
        lowered += land->world_heights[i] < land->tile_heights[i];
    }
    if (lowered > 0 || raised == 0 || raised > QUERIES / 10) {
        report_wrong("world", name, "the heights are not those of the tiles and props");
    }
}

/* Movers circle, so that they stay over the land however long the run is. */
static void plan_moves(void *context) {
    Land *land = context;
    for (size_t tick = 0; tick < TICKS; tick++) {
        for (Prop *prop = land->props; prop < land->props + MOVERS; prop++) {
            prop->heading += 0.5f * TICK;
            prop->position =
                add_scaled(prop->position, on_circle(prop->heading, MOVER_SPEED, 0), TICK);
            land->moves[tick][prop - land->props] = upright_pose(prop->position, prop->heading);
        }
    }
}

static void move_props(void *context) {
    Land *land = context;
    for (size_t tick = 0; tick < TICKS; tick++) {
        for (size_t i = 0; i < MOVERS; i++) {
            fh_world_move(land->world, land->props[i].collider, land->moves[tick][i], TICK);
        }
    }
}

static double time_alone(void (*prepare)(void *), void (*run)(void *), Land *land) {
    Runner runner = {prepare, run, land, 0};
    race(&runner, 1, options.rounds);
    return runner.seconds;
}

static void measure(const char *name, bool soup_tiles) {
    static const Goal goal = {"Ground in a world over the bare tile", .floor = 2.5, .goal = 1.5,
                              .cost = true};
    Land *land = land_create(soup_tiles);
    Runner runners[] = {{.run = ask_tiles, .context = land}, {.run = ask_world, .context = land}};
    race(runners, COUNT_OF(runners), options.rounds);
    check_heights(land, name);
    const double cost = runners[1].seconds / runners[0].seconds;
    goal_record(&goal, &(Scene){.name = name, .grid.columns = soup_tiles ? 0 : TILE_CELLS + 1},
                cost);
    table_row(name);
    table_number("bare tile", NANO * runners[0].seconds / QUERIES);
    table_number("world", NANO * runners[1].seconds / QUERIES);
    table_number("ratio", cost);
    table_number("world, batched", NANO * time_alone(NULL, ask_world_in_a_batch, land) / QUERIES);
    check_heights(land, name);
    table_number("2,000 moves, us", MICRO * time_alone(plan_moves, move_props, land) / TICKS);
    table_number("world after moves", NANO * time_alone(NULL, ask_world, land) / QUERIES);
    land_destroy(land);
}

void section_world(void) {
    table_begin("world", "Ground in a world of 64 tiles and 10,000 props, ns a query", "tiles");
    measure("grid tiles", false);
    measure("soup tiles", true);
    table_end();
}
