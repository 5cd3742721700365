/* Characters that block each other. Each tick they all step, on one thread or two, while the world
 * is only read; then one thread moves their bodies. Times are by the wall clock. */
#include "sections/sections.h"

#include "harness/answers.h"
#include "harness/memory.h"
#include "harness/options.h"
#include "harness/race.h"
#include "harness/table.h"
#include "peers/foothold.h"
#include "peers/roster.h"
#include "scenes/generate.h"
#include "scenes/walks.h"

#include <pthread.h>
#include <stdlib.h>

#define CROWD_SIDE 100
#define CROWD ((size_t)CROWD_SIDE * CROWD_SIDE)
#define SPACING 2.0f
#define TERRAIN_CELLS 320

typedef struct Crowd {
    fh_world *world;
    fh_character characters[CROWD];
} Crowd;

typedef struct Share {
    Crowd *crowd;
    const fh_vec3 *walks;
    size_t first, end;
} Share;

typedef struct Outcome {
    double step_seconds, body_seconds;
    uint64_t hash;
} Outcome;

static void add_character(Crowd *crowd, const fh_mesh *terrain, size_t index) {
    const size_t column = index % CROWD_SIDE, row = index / CROWD_SIDE;
    fh_vec3 feet = {SPACING * ((float)column - 0.5f * CROWD_SIDE), 0,
                    SPACING * ((float)row - 0.5f * CROWD_SIDE)};
    fh_mesh_height(terrain, feet.x, feet.z, &feet.y);
    feet.y += 0.05f;
    fh_character *character = &crowd->characters[index];
    character_init(character, 0, feet);
    character_add_body(character, crowd->world);
}

static Crowd *crowd_create(const fh_mesh *terrain) {
    Crowd *crowd = ALLOCATE(Crowd, 1);
    crowd->world = world_create();
    world_add_mesh(crowd->world, terrain, NULL);
    for (size_t i = 0; i < CROWD; i++) {
        add_character(crowd, terrain, i);
    }
    return crowd;
}

static void *step_share(void *context) {
    const Share *share = context;
    for (size_t i = share->first; i < share->end; i++) {
        const fh_character_input input = {.walk = share->walks[i]};
        fh_character_step(&share->crowd->characters[i], share->crowd->world, &input, TICK, NULL);
    }
    return NULL;
}

static void step_all(Crowd *crowd, const fh_vec3 *walks, size_t threads) {
    Share ours = {crowd, walks, 0, CROWD / threads}, theirs = {crowd, walks, ours.end, CROWD};
    if (threads == 1) {
        step_share(&ours);
        return;
    }
    pthread_t thread;
    if (pthread_create(&thread, NULL, step_share, &theirs) != 0) {
        fail("crowd", "cannot start a thread");
    }
    step_share(&ours);
    pthread_join(thread, NULL);
}

static void move_bodies(Crowd *crowd) {
    for (const fh_character *one = crowd->characters; one < crowd->characters + CROWD; one++) {
        fh_character_update_body(one, crowd->world);
    }
}

static Outcome play(const fh_mesh *terrain, const fh_vec3 *walks, size_t ticks, size_t threads) {
    Crowd *crowd = crowd_create(terrain);
    Outcome outcome = {0};
    for (size_t tick = 0; tick < ticks; tick++) {
        const double start = wall_seconds();
        step_all(crowd, walks + tick * CROWD, threads);
        const double stepped = wall_seconds();
        move_bodies(crowd);
        outcome.step_seconds += (stepped - start) / (double)ticks;
        outcome.body_seconds += (wall_seconds() - stepped) / (double)ticks;
    }
    for (size_t i = 0; i < CROWD; i++) {
        outcome.hash = scramble(outcome.hash + fh_character_hash(&crowd->characters[i]));
    }
    fh_world_destroy(crowd->world);
    free(crowd);
    return outcome;
}

static double tick_seconds(Outcome outcome) {
    return outcome.step_seconds + outcome.body_seconds;
}

static void report(const char *threads, Outcome outcome) {
    table_row(threads);
    table_number("steps", MILLI * outcome.step_seconds);
    table_number("moving bodies", MILLI * outcome.body_seconds);
    table_number("tick", MILLI * tick_seconds(outcome));
}

void section_crowd(void) {
    const size_t ticks = options.quick ? 15 : 40;
    Subject subject = {.scene = generate_terrain(TERRAIN_CELLS)};
    fh_vec3 *walks = plan_walks(CROWD, ticks);
    Outcome best[2] = {{.step_seconds = INFINITY}, {.step_seconds = INFINITY}};
    for (size_t run = 0; run < 2 * (size_t)options.rounds; run++) {
        const Outcome outcome = play(subject_mesh(&subject, FOOTHOLD), walks, ticks, 1 + run % 2);
        if (tick_seconds(outcome) < tick_seconds(best[run % 2])) {
            best[run % 2] = outcome;
        }
    }
    if (best[0].hash != best[1].hash) {
        report_wrong("crowd", "terrain", "two threads gave another result than one");
    }
    table_begin("crowd", "10,000 walkers with bodies, 2 m apart on a soup, ms a tick", "threads");
    report("1", best[0]);
    report("2", best[1]);
    table_end();
    free(walks);
    subject_free(&subject);
}
