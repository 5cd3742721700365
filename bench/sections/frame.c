/* A whole frame of a game, on one thread. The land streams: every few ticks a tile leaves one side
 * with its props, and another arrives at the far side. Its mesh is built beforehand, as a loading
 * thread would. A play repeats exactly, so the least of a tick's timings leaves interrupts out. */
#include "sections/sections.h"

#include "harness/answers.h"
#include "harness/memory.h"
#include "harness/options.h"
#include "harness/race.h"
#include "harness/table.h"
#include "peers/foothold.h"
#include "scenes/generate.h"
#include "scenes/props.h"
#include "scenes/walks.h"

#include <stdlib.h>

#define TILE_CELLS 64
#define TILES_A_SIDE 8
#define RESIDENT_TILES ((size_t)TILES_A_SIDE * TILES_A_SIDE)
#define TICKS 240
#define TICKS_A_TILE 10
#define ALL_TILES (RESIDENT_TILES + TICKS / TICKS_A_TILE)
#define PROPS 20000
#define MOVERS 200
#define CHARACTERS 500
#define RIDERS 100 /* the characters that start on a mover */
#define HEIGHTS 10000
#define TUFT_SIDE 10 /* heights are asked in squares of this many points around characters */
#define LAYER_CHARACTERS 2

typedef struct Game {
    fh_mesh *meshes[ALL_TILES], *rock;
    fh_collider_def prop_defs[ALL_TILES * PROPS / RESIDENT_TILES];
    fh_vec3 mover_homes[MOVERS];
    fh_vec3 *walks; /* by tick, then by character */

    fh_world *world;
    fh_collider tiles[ALL_TILES], props[ALL_TILES * PROPS / RESIDENT_TILES], movers[MOVERS];
    fh_character characters[CHARACTERS];
    fh_vec3 points[HEIGHTS];
    float heights[HEIGHTS];
    size_t grounded_steps, blocked_cameras, found_heights;
} Game;

/* Tiles are numbered in the order in which they arrive: along Z, and then along X. */
static fh_vec3 tile_corner(size_t tile) {
    const size_t column = tile / TILES_A_SIDE, row = tile % TILES_A_SIDE;
    return (fh_vec3){(float)(column * TILE_CELLS), 0, (float)(row * TILE_CELLS)};
}

static size_t first_prop(size_t tile) {
    return tile * PROPS / RESIDENT_TILES;
}

static fh_vec3 random_point_on_tile(const Game *game, size_t tile, Random *random) {
    fh_vec3 point = tile_corner(tile);
    point.x += random_between(random, 0, TILE_CELLS);
    point.z += random_between(random, 0, TILE_CELLS);
    fh_mesh_height(game->meshes[tile], point.x, point.z, &point.y);
    return point;
}

/* On the tiles that never leave, and a whole tile from any edge of the land. */
static fh_vec3 random_point_in_play(const Game *game, Random *random) {
    const size_t first_column = (ALL_TILES - RESIDENT_TILES) / TILES_A_SIDE + 1;
    const size_t column = first_column + random_below(random, TILES_A_SIDE - 1 - first_column);
    const size_t row = 1 + random_below(random, TILES_A_SIDE - 2);
    return random_point_on_tile(game, column * TILES_A_SIDE + row, random);
}

static Game *game_create(void) {
    Game *game = ALLOCATE(Game, 1);
    Random random = {5};
    for (size_t tile = 0; tile < ALL_TILES; tile++) {
        const fh_vec3 corner = tile_corner(tile);
        Scene scene = generate_tile(TILE_CELLS, (int32_t)corner.x, (int32_t)corner.z);
        game->meshes[tile] = foothold_peer.build(&scene);
        scene_free(&scene);
        for (size_t i = first_prop(tile); i < first_prop(tile + 1); i++) {
            const fh_vec3 position = random_point_on_tile(game, tile, &random);
            const float heading = random_between(&random, 0, FULL_TURN);
            game->prop_defs[i] = (fh_collider_def){.pose = upright_pose(position, heading),
                                                   .scale = random_between(&random, 1, 3)};
        }
    }
    for (size_t i = 0; i < MOVERS; i++) {
        game->mover_homes[i] = random_point_in_play(game, &random);
    }
    game->rock = rock_create();
    game->walks = plan_walks(CHARACTERS, TICKS);
    return game;
}

static void game_destroy(Game *game) {
    for (size_t i = 0; i < ALL_TILES; i++) {
        fh_mesh_destroy(game->meshes[i]);
    }
    fh_mesh_destroy(game->rock);
    free(game->walks);
    free(game);
}

static void stream_in(Game *game, size_t tile) {
    game->tiles[tile] = world_add_mesh(game->world, game->meshes[tile], NULL);
    for (size_t i = first_prop(tile); i < first_prop(tile + 1); i++) {
        game->props[i] = prop_add(game->world, i, game->rock, &game->prop_defs[i]);
    }
}

static void stream_out(Game *game, size_t tile) {
    fh_world_remove(game->world, game->tiles[tile]);
    for (size_t i = first_prop(tile); i < first_prop(tile + 1); i++) {
        fh_world_remove(game->world, game->props[i]);
    }
}

/* A platform that turns as it circles at 3 m/s, low enough to push those who are not on it. */
static fh_pose mover_pose(const Game *game, size_t mover, size_t tick) {
    const float angle = (float)mover + 0.5f * TICK * (float)tick;
    return upright_pose(add_scaled(game->mover_homes[mover], on_circle(angle, 6, 1), 1), angle);
}

static void start_play(Game *game) {
    game->world = world_create();
    for (size_t tile = 0; tile < RESIDENT_TILES; tile++) {
        stream_in(game, tile);
    }
    for (size_t i = 0; i < MOVERS; i++) {
        const fh_collider_def def = {.pose = mover_pose(game, i, 0)};
        game->movers[i] =
            fh_world_add_box(game->world, (fh_aabb){{-3, -0.3f, -3}, {3, 0, 3}}, &def, NULL);
        if (!game->movers[i]) {
            fail("frame", "a mover was refused");
        }
    }
    Random random = {6};
    for (size_t i = 0; i < CHARACTERS; i++) {
        fh_vec3 feet =
            i < RIDERS ? mover_pose(game, i, 0).position : random_point_in_play(game, &random);
        fh_hit ground;
        if (fh_world_ground(game->world, (fh_vec3){feet.x, FLT_MAX, feet.z}, FLT_MAX, NULL,
                            &ground)) {
            feet.y = ground.point.y + 0.1f;
        }
        character_init(&game->characters[i], 0, feet);
        character_add_body(&game->characters[i], game->world);
        fh_world_set_layers(game->world, game->characters[i].def.body, LAYER_CHARACTERS);
    }
    game->grounded_steps = game->blocked_cameras = game->found_heights = 0;
}

static void stream(Game *game, size_t tick) {
    if (tick % TICKS_A_TILE == TICKS_A_TILE - 1) {
        stream_out(game, tick / TICKS_A_TILE);
        stream_in(game, tick / TICKS_A_TILE + RESIDENT_TILES);
    }
}

static void move_movers(Game *game, size_t tick) {
    for (size_t i = 0; i < MOVERS; i++) {
        fh_world_move(game->world, game->movers[i], mover_pose(game, i, tick + 1), TICK);
    }
}

static void step_characters(Game *game, size_t tick) {
    for (size_t i = 0; i < CHARACTERS; i++) {
        const fh_character_input input = {.walk = game->walks[tick * CHARACTERS + i]};
        fh_character_step(&game->characters[i], game->world, &input, TICK, NULL);
        game->grounded_steps += game->characters[i].grounded;
    }
    for (size_t i = 0; i < CHARACTERS; i++) {
        fh_character_update_body(&game->characters[i], game->world);
    }
}

static const fh_filter scenery = {.skip_layers = LAYER_CHARACTERS};

static void follow_with_cameras(Game *game, size_t tick) {
    for (size_t i = 0; i < CHARACTERS; i++) {
        const fh_vec3 head = fh_character_capsule(&game->characters[i]).b;
        const fh_vec3 back =
            add_scaled((fh_vec3){0, 0.28f, 0}, game->walks[tick * CHARACTERS + i], -0.192f);
        fh_hit hit;
        game->blocked_cameras +=
            fh_world_sweep(game->world, (fh_capsule){head, head, 0.2f}, back, 4, &scenery, &hit);
    }
}

static void ask_heights(Game *game, size_t tick) {
    (void)tick;
    for (size_t i = 0; i < HEIGHTS; i++) {
        const size_t column = i % TUFT_SIDE, row = i / TUFT_SIDE % TUFT_SIDE;
        const fh_vec3 feet = game->characters[CHARACTERS - 1 - i / TUFT_SIDE / TUFT_SIDE].position;
        game->points[i] = add_scaled(feet, (fh_vec3){(float)column, 20, (float)row}, 0.25f);
    }
    game->found_heights += fh_world_heights(game->world, game->points, HEIGHTS, 0, &scenery,
                                            game->heights, NULL, NULL);
}

static const struct {
    const char *name;
    void (*run)(Game *game, size_t tick);
} parts[] = {{"a tile and its props, every tenth tick", stream},
             {"200 movers", move_movers},
             {"500 characters with bodies", step_characters},
             {"500 cameras", follow_with_cameras},
             {"10,000 heights", ask_heights}};

#define PARTS COUNT_OF(parts)

/* The last row of seconds is for the whole tick. */
static void play(Game *game, size_t ticks, double seconds[PARTS + 1][TICKS], bool is_first) {
    start_play(game);
    for (size_t tick = 0; tick < ticks; tick++) {
        double clock[PARTS + 1] = {thread_seconds()};
        for (size_t i = 0; i < PARTS; i++) {
            parts[i].run(game, tick);
            clock[i + 1] = thread_seconds();
        }
        for (size_t i = 0; i <= PARTS; i++) {
            const double taken = i < PARTS ? clock[i + 1] - clock[i] : clock[PARTS] - clock[0];
            seconds[i][tick] = is_first ? taken : fmin(seconds[i][tick], taken);
        }
    }
    fh_world_destroy(game->world);
}

static void report_ticks(const char *name, double *seconds, size_t ticks) {
    sort_seconds(seconds, ticks);
    table_row(name);
    table_number("median tick, ms", MILLI * seconds[ticks / 2]);
    table_number("worst tick, ms", MILLI * seconds[ticks - 1]);
}

void section_frame(void) {
    const size_t ticks = options.quick ? TICKS / 4 : TICKS;
    Game *game = game_create();
    double seconds[PARTS + 1][TICKS] = {{0}};
    for (int round = 0; round < options.rounds; round++) {
        play(game, ticks, seconds, round == 0);
    }
    /* Falling and missing are cheap. */
    if (2 * game->grounded_steps < ticks * CHARACTERS || game->blocked_cameras == 0 ||
        game->found_heights != ticks * HEIGHTS) {
        report_wrong("frame", "streamed tiles", "characters, cameras or heights missed the land");
    }
    table_begin("frame", "A frame among 64 streamed tiles and 20,000 props", "work");
    report_ticks("The whole frame", seconds[PARTS], ticks);
    for (size_t i = 0; i < PARTS; i++) {
        report_ticks(parts[i].name, seconds[i], ticks);
    }
    table_end();
    game_destroy(game);
}
