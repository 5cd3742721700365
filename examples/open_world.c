/* Runs a character for 100 km over baked tiles, which stream in round it while the origin follows.
 *
 * It makes the journey twice. The second time the game is also saved and loaded into a new world,
 * and mispredicted ticks are rolled back across a tile's border and a shift of the origin. Both
 * journeys end with the same hash, and neither holds more memory at the end than at the start. */
#include <foothold/foothold.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TILE_CELLS = 8, TILE_SAMPLES = TILE_CELLS + 1, TILE_METRES = 64, TILE_KINDS = 5 };
enum { TILES_A_SHIFT = 16, TILES_A_JOURNEY = 1563, MOST_TILES = 9 };

#define DT (1.0f / 32)

static void require(bool succeeded, const fh_error *error) {
    if (!succeeded) {
        fprintf(stderr, "open_world: %s\n", error != NULL ? error->message : "a call failed");
        exit(1);
    }
}

/* ---- Baking, which a game does in its tools ---- */

typedef struct Baked {
    void *bytes;
    size_t size;
} Baked;

/* A hill that falls to 0 at every border, so that any two tiles meet. */
static Baked bake_tile(int kind) {
    fh_vec3 positions[TILE_SAMPLES * TILE_SAMPLES];
    uint32_t indices[6 * TILE_CELLS * TILE_CELLS];
    size_t index_count = 0;
    for (uint32_t i = 0; i < TILE_SAMPLES * TILE_SAMPLES; i++) {
        const uint32_t column = i % TILE_SAMPLES, row = i / TILE_SAMPLES;
        const float u = (float)column / TILE_CELLS, v = (float)row / TILE_CELLS;
        const float height = (float)(kind - 1) * 24 * u * (1 - u) * v * (1 - v);
        positions[i] = (fh_vec3){u * TILE_METRES, height, v * TILE_METRES};
        const uint32_t cell[6] = {0, TILE_SAMPLES, 1, 1, TILE_SAMPLES, TILE_SAMPLES + 1};
        for (int k = 0; k < 6 && column < TILE_CELLS && row < TILE_CELLS; k++)
            indices[index_count++] = i + cell[k];
    }
    const fh_mesh_def def = {.positions = positions,
                             .vertex_count = sizeof positions / sizeof *positions,
                             .indices = indices,
                             .index_count = index_count};
    fh_error error;
    fh_mesh *mesh = fh_mesh_create(&def, &error);
    require(mesh != NULL, &error);
    const size_t size = fh_mesh_save(mesh, NULL, 0);
    const Baked baked = {malloc(size), size};
    require(baked.bytes != NULL && fh_mesh_save(mesh, baked.bytes, size) == size, NULL);
    fh_mesh_destroy(mesh);
    return baked;
}

/* ---- An allocator that counts. The byte before a block says how far it was moved to align it. */

static void *allocate_counted(size_t size, size_t alignment, void *held) {
    uint8_t *start = malloc(size + alignment);
    if (start == NULL)
        return NULL;
    uint8_t *block = start + (alignment - (uintptr_t)start % alignment);
    block[-1] = (uint8_t)(block - start);
    *(size_t *)held += size;
    return block;
}

static void release_counted(void *memory, size_t size, void *held) {
    uint8_t *block = memory;
    *(size_t *)held -= size;
    free(block - block[-1]);
}

/* ---- Streaming ---- */

typedef struct Place {
    int32_t x, z; /* in tiles */
} Place;

typedef struct Game {
    const Baked *baked;
    fh_allocator allocator;
    fh_world *world;
    fh_character player;
    uint32_t tick;
    Place origin; /* the tile whose corner is the world's origin */
    Place centre; /* the tile under the player; its eight neighbours are loaded too */
} Game;

/* Never 0, and the same whenever the tile is loaded. */
static uint64_t id_of_tile(Place tile) {
    return (uint64_t)(uint32_t)(tile.x + (1 << 30)) << 32 | (uint32_t)tile.z;
}

static Place neighbour(Place centre, int index) {
    return (Place){centre.x + index % 3 - 1, centre.z + index / 3 - 1};
}

/* Whole tiles, which floats hold exactly. So tiles meet after any number of shifts. */
static fh_vec3 metres_between(Place from, Place to) {
    return (fh_vec3){(float)((to.x - from.x) * TILE_METRES), 0,
                     (float)((to.z - from.z) * TILE_METRES)};
}

static void load_tile(Game *game, Place tile) {
    const Baked *baked = &game->baked[(uint32_t)(tile.x * 3 + tile.z) % TILE_KINDS];
    const fh_collider_def def = {.pose.position = metres_between(game->origin, tile),
                                 .id = id_of_tile(tile)};
    fh_error error;
    fh_mesh *mesh = fh_mesh_load(baked->bytes, baked->size, &game->allocator, &error);
    require(mesh != NULL && fh_world_add_mesh(game->world, mesh, &def, &error) != 0, &error);
    fh_mesh_destroy(mesh); /* the collider holds it, until that is removed */
}

static void stream_tiles_round(Game *game, Place centre) {
    for (int i = 0; i < MOST_TILES; i++) {
        const Place tile = neighbour(game->centre, i);
        if (abs(tile.x - centre.x) > 1 || abs(tile.z - centre.z) > 1)
            fh_world_remove(game->world, fh_world_find(game->world, id_of_tile(tile)));
    }
    for (int i = 0; i < MOST_TILES; i++) {
        if (fh_world_find(game->world, id_of_tile(neighbour(centre, i))) == 0)
            load_tile(game, neighbour(centre, i));
    }
    game->centre = centre;
}

static void move_origin(Game *game, Place origin) {
    const fh_vec3 offset = metres_between(origin, game->origin);
    fh_error error;
    require(fh_world_shift(game->world, offset, &error), &error);
    require(fh_character_shift(&game->player, offset), NULL);
    game->origin = origin;
}

/* ---- Playing ---- */

static void start_world(Game *game) {
    fh_error error;
    fh_world_destroy(game->world);
    game->world = fh_world_create(&(fh_world_def){.allocator = game->allocator}, &error);
    require(game->world != NULL && fh_world_reserve(game->world, MOST_TILES, &error), &error);
    require(fh_character_init(&game->player, NULL, (fh_vec3){0, 1, 0}, &error), &error);
}

/* Along x at the speed of a car, weaving and jumping. */
static fh_character_input true_input(uint32_t tick) {
    return (fh_character_input){.walk = {32, 0, tick / 500 % 2 ? -7.0f : 7.0f},
                                .jump_speed = tick % 90 == 0 ? 6.0f : 0.0f};
}

static void advance(Game *game, fh_character_input input) {
    require(fh_character_step(&game->player, game->world, &input, DT, NULL), NULL);
    game->tick++;
    const fh_vec3 position = game->player.position;
    const Place under = {game->origin.x + (int32_t)floorf(position.x / TILE_METRES),
                         game->origin.z + (int32_t)floorf(position.z / TILE_METRES)};
    if (under.x != game->centre.x || under.z != game->centre.z)
        stream_tiles_round(game, under);
    if (abs(under.x - game->origin.x) >= TILES_A_SHIFT ||
        abs(under.z - game->origin.z) >= TILES_A_SHIFT)
        move_origin(game, under);
}

/* ---- Saving and rolling back ---- */

typedef struct Snapshot {
    uint32_t tick;
    Place origin, centre;
    size_t size;
    uint8_t player[FH_CHARACTER_SAVE_SIZE];
} Snapshot;

static Snapshot take_snapshot(const Game *game) {
    Snapshot taken = {.tick = game->tick, .origin = game->origin, .centre = game->centre};
    taken.size = fh_character_save(&game->player, game->world, taken.player, sizeof taken.player);
    return taken;
}

/* The tiles come first, since the character looks for its ground by id. */
static void restore_snapshot(Game *game, const Snapshot *taken) {
    move_origin(game, taken->origin);
    stream_tiles_round(game, taken->centre);
    fh_error error;
    require(fh_character_load(&game->player, game->world, taken->player, taken->size, &error),
            &error);
    game->tick = taken->tick;
}

static void quit_and_load(Game *game) {
    const Snapshot saved = take_snapshot(game);
    start_world(game);
    restore_snapshot(game, &saved);
}

/* Goes the wrong way until the tile underfoot has been unloaded and the origin has moved. */
static void mispredict_and_roll_back(Game *game) {
    const Snapshot confirmed = take_snapshot(game);
    while (game->centre.x < confirmed.centre.x + 2 || game->origin.x == confirmed.origin.x)
        advance(game, (fh_character_input){.walk = {32, 0, 3}});
    restore_snapshot(game, &confirmed);
}

/* Prints a row of the table, and returns the hash. */
static uint64_t make_journey(const Baked *baked, bool interrupted) {
    size_t held = 0, most_held[2] = {0, 0}; /* in each half of the journey */
    unsigned loads = 0, rollbacks = 0;
    Game game = {.baked = baked, .allocator = {allocate_counted, release_counted, &held}};
    start_world(&game);
    stream_tiles_round(&game, game.centre);
    while (game.centre.x < TILES_A_JOURNEY) {
        advance(&game, true_input(game.tick));
        if (interrupted && game.tick % 7001 == 0) {
            quit_and_load(&game);
            loads++;
        } else if (interrupted && game.tick % 9001 == 0) {
            mispredict_and_roll_back(&game);
            rollbacks++;
        }
        size_t *most = &most_held[game.centre.x > TILES_A_JOURNEY / 2];
        *most = held > *most ? held : *most;
    }
    const uint64_t hash = fh_character_hash(&game.player);
    printf("%5.1f %6.2f %5u %9u %10zu %10zu %016" PRIx64 "\n", game.centre.x * TILE_METRES / 1000.0,
           (double)game.player.position.y, loads, rollbacks, most_held[0], most_held[1], hash);
    fh_world_destroy(game.world);
    return hash;
}

int main(void) {
    Baked baked[TILE_KINDS];
    for (int kind = 0; kind < TILE_KINDS; kind++)
        baked[kind] = bake_tile(kind);
    puts("   km height loads rollbacks bytes<50km bytes>50km hash");
    const uint64_t plain = make_journey(baked, false);
    const uint64_t interrupted = make_journey(baked, true);
    for (int kind = 0; kind < TILE_KINDS; kind++)
        free(baked[kind].bytes);
    return plain == interrupted ? 0 : 1;
}
