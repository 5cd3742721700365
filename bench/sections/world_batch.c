/* A world's batch of heights beside its own loop of single queries, however the tiles were placed.
 * The two must give the same bits. */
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

#include <stdlib.h>
#include <string.h>

#define TILES_A_SIDE 8
#define TILES ((size_t)TILES_A_SIDE * TILES_A_SIDE)
#define TILE_CELLS 64
#define CRATES 2500
#define POINTS (64 * PATCH_POINTS)
#define ABOVE_THE_HILLS 50.0f

typedef struct Layout {
    const char *name;
    fh_vec3 shift;
    bool scattered; /* each tile at its own height and heading, with gaps between them */
    bool moved;     /* the shift is made by a move, after adding */
} Layout;

static const Layout layouts[] = {
    {.name = "in place"},
    {"scattered", .scattered = true},
    {"shifted", .shift = {-1000.3f, 7.7f, 2000.9f}},
    {"moved", .shift = {0.21f, 0.03f, -0.17f}, .moved = true},
};

typedef struct Survey {
    fh_mesh *tiles[TILES];
    Scene kind; /* only tells the goals whether the tiles are grids */
    fh_world *world;
    fh_vec3 shifts[TILES];
    float headings[TILES];
    fh_vec3 points[POINTS];
    size_t count, batch;
    float looped[POINTS], batched[POINTS];
    Random random;
} Survey;

static fh_vec3 tile_corner(size_t tile) {
    const size_t column = tile % TILES_A_SIDE, row = tile / TILES_A_SIDE;
    return (fh_vec3){(float)(column * TILE_CELLS), 0, (float)(row * TILE_CELLS)};
}

static void build_tiles(Survey *survey, bool as_soups) {
    survey->kind.grid.columns = as_soups ? 0 : TILE_CELLS + 1;
    for (size_t i = 0; i < TILES; i++) {
        const fh_vec3 corner = tile_corner(i);
        Scene scene = generate_tile(TILE_CELLS, (int32_t)corner.x, (int32_t)corner.z);
        scene.grid.columns = survey->kind.grid.columns;
        survey->tiles[i] = foothold_peer.build(&scene);
        scene_free(&scene);
    }
}

static void place_tile(Survey *survey, const Layout *layout, size_t tile) {
    fh_vec3 shift = layout->shift;
    float heading = 0;
    if (layout->scattered) {
        const fh_vec3 middle = add_scaled(tile_corner(tile), (fh_vec3){0.5f, 0, 0.5f}, TILE_CELLS);
        heading = random_between(&survey->random, 0, FULL_TURN);
        shift = add_scaled(turn_about_y(middle, heading + FULL_TURN / 2), middle, 1.5f);
        shift.y = random_between(&survey->random, -10, 10);
    }
    survey->shifts[tile] = shift;
    survey->headings[tile] = heading;
    const fh_collider_def def = {.pose = {shift, {0, -sinf(heading / 2), 0, cosf(heading / 2)}}};
    const fh_collider collider =
        world_add_mesh(survey->world, survey->tiles[tile], layout->moved ? NULL : &def);
    if (layout->moved && !fh_world_move(survey->world, collider, def.pose, TICK)) {
        fail("world-batch", "a move was refused");
    }
}

static fh_vec3 random_point_on_tiles(Survey *survey) {
    const size_t tile = random_below(&survey->random, TILES);
    fh_vec3 point = tile_corner(tile);
    point.x += random_between(&survey->random, 0, TILE_CELLS);
    point.z += random_between(&survey->random, 0, TILE_CELLS);
    fh_mesh_height(survey->tiles[tile], point.x, point.z, &point.y);
    return add_scaled(turn_about_y(point, survey->headings[tile]), survey->shifts[tile], 1);
}

static void lay_out(Survey *survey, const Layout *layout) {
    survey->world = world_create();
    for (size_t i = 0; i < TILES; i++) {
        place_tile(survey, layout, i);
    }
    for (size_t i = 0; i < CRATES; i++) {
        const fh_collider_def def = {.pose.position = random_point_on_tiles(survey)};
        if (!fh_world_add_box(survey->world, (fh_aabb){{-1, 0, -1}, {1, 1, 1}}, &def, NULL)) {
            fail("world-batch", "a crate was refused");
        }
    }
}

static void choose_points(Survey *survey, bool in_patches) {
    survey->count = options.quick ? POINTS / 4 : POINTS;
    survey->batch = in_patches ? PATCH_POINTS : survey->count;
    for (size_t i = 0; i < survey->count; i += in_patches ? PATCH_POINTS : 1) {
        survey->points[i] = random_point_on_tiles(survey);
        survey->points[i].y = ABOVE_THE_HILLS;
        if (in_patches) {
            fill_patch(survey->points + i, survey->points[i]);
        }
    }
}

static void ask_in_a_loop(void *context) {
    Survey *survey = context;
    for (size_t i = 0; i < survey->count; i++) {
        fh_hit hit;
        const bool found = fh_world_ground(survey->world, survey->points[i], FLT_MAX, NULL, &hit);
        survey->looped[i] = found ? hit.point.y : FH_NO_HEIGHT;
    }
}

static void ask_in_batches(void *context) {
    Survey *survey = context;
    for (size_t i = 0; i < survey->count; i += survey->batch) {
        fh_world_heights(survey->world, survey->points + i, survey->batch, 0, NULL,
                         survey->batched + i, NULL, NULL);
    }
}

/* A patch may hang over the edge of its tile, but a miss is cheap, so they must be few. */
static bool answers_hold(const Survey *survey) {
    size_t misses = 0;
    for (size_t i = 0; i < survey->count; i++) {
        misses += survey->looped[i] == FH_NO_HEIGHT;
    }
    return misses < survey->count / 4 &&
           memcmp(survey->looped, survey->batched, survey->count * sizeof(float)) == 0;
}

static void race_batch(Survey *survey, const Layout *layout, bool in_patches) {
    static const Goal goals[2] = {{"World heights at random / its loop", .floor = 2, .goal = 4},
                                  {"World heights in patches / its loop", .floor = 2, .goal = 4}};
    choose_points(survey, in_patches);
    Runner runners[] = {{NULL, ask_in_a_loop, survey, 0}, {NULL, ask_in_batches, survey, 0}};
    race(runners, COUNT_OF(runners), options.rounds);
    table_row(layout->name);
    table_cell("of", "%s", scene_is_grid(&survey->kind) ? "grids" : "soups");
    table_cell("points", "%s", in_patches ? "patches" : "random");
    table_number("loop", NANO * runners[0].seconds / (double)survey->count);
    table_number("batch", NANO * runners[1].seconds / (double)survey->count);
    if (!answers_hold(survey)) {
        report_wrong("world-batch", layout->name, "the batch and the loop differ, or both miss");
        return;
    }
    survey->kind.name = layout->name;
    table_number("x loop", runners[0].seconds / runners[1].seconds);
    goal_record(&goals[in_patches], &survey->kind, runners[0].seconds / runners[1].seconds);
}

static void survey_tiles(bool as_soups) {
    Survey *survey = ALLOCATE(Survey, 1);
    build_tiles(survey, as_soups);
    for (const Layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        lay_out(survey, layout);
        race_batch(survey, layout, false);
        race_batch(survey, layout, true);
        fh_world_destroy(survey->world);
    }
    for (size_t i = 0; i < TILES; i++) {
        fh_mesh_destroy(survey->tiles[i]);
    }
    free(survey);
}

void section_world_batch(void) {
    table_begin("world-batch", "Heights in a world of 64 tiles and 2,500 crates, ns a point",
                "tiles");
    survey_tiles(false);
    survey_tiles(true);
    table_end();
}
