/* What motion costs characters. The same walkers take the same input, in the level's own frame, on
 * a level that stands still and on one that moves. A tick's time includes every call in it. */
#include "sections/sections.h"

#include "harness/answers.h"
#include "harness/catalog.h"
#include "harness/goals.h"
#include "harness/memory.h"
#include "harness/options.h"
#include "harness/race.h"
#include "harness/table.h"
#include "peers/foothold.h"
#include "scenes/walks.h"

#include <stdio.h>
#include <stdlib.h>

#define WALKERS 200
#define CANDIDATES ((size_t)10 * WALKERS)
#define SPACING 1.0f
#define LIFTS 16
#define SETTLING_TICKS 20
/* A crowd that stalled, or was swept off its level, might look fast. */
#define DISTANCE_TOLERANCE 0.2

typedef struct Variant {
    const char *name;
    float speed, turn_rate; /* of the level, in m/s and radians a second */
    bool has_bodies, has_lifts, lifts_move;
    size_t baseline; /* the variant that it is held against, if it has a goal */
    Goal goal;
} Variant;

static const Variant variants[] = {
    {"still", .has_bodies = true},
    {"16 m/s", .speed = 16, .has_bodies = true,
     .goal = {"Crowd on a moving level over a still one", .floor = 2, .cost = true}},
    {"16 m/s, turning", .speed = 16, .turn_rate = 0.05f, .has_bodies = true,
     .goal = {"Crowd on a turning level over a still one", .floor = 2, .cost = true}},
    {"no bodies, lifts parked", .has_lifts = true},
    {"no bodies, lifts moving", .has_lifts = true, .lifts_move = true, .baseline = 3,
     .goal = {"Steps with movers elsewhere over none", .floor = 1.1, .cost = true}},
};

#define VARIANTS COUNT_OF(variants)

typedef struct Outing {
    const Scene *scene;
    const fh_mesh *mesh;
    fh_vec3 starts[WALKERS];
    fh_vec3 *walks; /* by tick, then by walker */
    size_t ticks;
} Outing;

typedef struct Party {
    const Outing *outing;
    const Variant *variant;
    fh_world *world;
    fh_collider level, lifts[LIFTS];
    fh_character walkers[WALKERS];
    fh_vec3 *walks; /* turned with the level */
} Party;

static float angle_at(const Party *party, size_t tick) {
    return party->variant->turn_rate * TICK * (float)tick;
}

static fh_vec3 level_velocity(const Party *party) {
    return on_circle(0.6f, party->variant->speed, 0);
}

static fh_pose level_pose(const Party *party, size_t tick) {
    const float half_angle = angle_at(party, tick) / 2;
    return (fh_pose){add_scaled((fh_vec3){0, 0, 0}, level_velocity(party), TICK * (float)tick),
                     {0, -sinf(half_angle), 0, cosf(half_angle)}};
}

static fh_vec3 start_in_world(const Party *party, size_t walker, size_t tick) {
    return add_scaled(level_pose(party, tick).position,
                      turn_about_y(party->outing->starts[walker], angle_at(party, tick)), 1);
}

static fh_vec3 feet_on_level(const Party *party, size_t walker, size_t tick) {
    return turn_about_y(subtract(party->walkers[walker].position, level_pose(party, tick).position),
                        -angle_at(party, tick));
}

/* They stand in a row beyond a corner of the level, where no walker comes. */
static void add_lifts(Party *party) {
    for (size_t i = 0; i < LIFTS; i++) {
        const fh_vec3 corner =
            add_scaled(party->outing->scene->bounds.max, (fh_vec3){5, 0, 5}, (float)(10 + i));
        const fh_aabb box = {corner, add_scaled(corner, (fh_vec3){3, 0.2f, 3}, 1)};
        fh_error error;
        party->lifts[i] = fh_world_add_box(party->world, box, NULL, &error);
        if (!party->lifts[i]) {
            fail("adding a lift", error.message);
        }
    }
}

static void step_walkers(Party *party, const fh_vec3 *walks) {
    for (size_t i = 0; i < WALKERS; i++) {
        const fh_character_input input = {.walk = walks[i]};
        fh_character_step(&party->walkers[i], party->world, &input, TICK, NULL);
    }
    for (size_t i = 0; i < WALKERS && party->variant->has_bodies; i++) {
        fh_character_update_body(&party->walkers[i], party->world);
    }
}

/* All board while the level is parked. */
static void board(void *context) {
    static const fh_vec3 standing[WALKERS];
    Party *party = context;
    fh_world_destroy(party->world);
    party->world = world_create();
    party->level = world_add_mesh(party->world, party->outing->mesh, NULL);
    if (party->variant->has_lifts) {
        add_lifts(party);
    }
    for (size_t i = 0; i < WALKERS; i++) {
        character_init(&party->walkers[i], 0, party->outing->starts[i]);
        if (party->variant->has_bodies) {
            character_add_body(&party->walkers[i], party->world);
        }
    }
    for (size_t tick = 0; tick < SETTLING_TICKS; tick++) {
        step_walkers(party, standing);
    }
    /* The level sets off at full speed, which would leave behind those who are in the air. */
    for (fh_character *one = party->walkers; one < party->walkers + WALKERS; one++) {
        if (!one->grounded) {
            one->momentum = add_scaled(one->momentum, level_velocity(party), 1);
        }
    }
}

static void move_colliders(Party *party, size_t tick) {
    if (party->variant->speed > 0) {
        fh_world_move(party->world, party->level, level_pose(party, tick), TICK);
    }
    for (size_t i = 0; i < LIFTS && party->variant->lifts_move; i++) {
        const fh_pose pose = {.position = {0, 2 * TICK * (float)tick, 0}};
        fh_world_move(party->world, party->lifts[i], pose, TICK);
    }
}

static bool has_fallen(const Party *party, size_t walker) {
    return party->walkers[walker].position.y < party->outing->scene->bounds.min.y - 1;
}

/* Ticks count from 1. A walker that has fallen off starts again, since falling is cheap. */
static void play_tick(Party *party, size_t tick) {
    for (size_t i = 0; i < WALKERS; i++) {
        if (has_fallen(party, i)) {
            fh_character_teleport(&party->walkers[i], start_in_world(party, i, tick - 1));
            party->walkers[i].momentum = level_velocity(party);
        }
    }
    move_colliders(party, tick);
    step_walkers(party, party->walks + (tick - 1) * WALKERS);
}

static void play_all_ticks(void *context) {
    Party *party = context;
    for (size_t tick = 1; tick <= party->outing->ticks; tick++) {
        play_tick(party, tick);
    }
}

/* Plays once more, untimed, and returns how far each walker went over the level. */
static double mean_distance(Party *party) {
    double distance = 0;
    board(party);
    for (size_t tick = 1; tick <= party->outing->ticks; tick++) {
        fh_vec3 before[WALKERS];
        for (size_t i = 0; i < WALKERS; i++) {
            before[i] =
                has_fallen(party, i) ? party->outing->starts[i] : feet_on_level(party, i, tick - 1);
        }
        play_tick(party, tick);
        for (size_t i = 0; i < WALKERS; i++) {
            const fh_vec3 moved = subtract(feet_on_level(party, i, tick), before[i]);
            distance += hypotf(moved.x, moved.z);
        }
    }
    return distance / WALKERS;
}

/* Bodies that started in overlap would push each other off their ledges before the level moved. */
static bool find_spaced_starts(Outing *outing) {
    fh_vec3 candidates[CANDIDATES];
    if (!find_starts(outing->scene, outing->mesh, candidates, CANDIDATES)) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < CANDIDATES && count < WALKERS; i++) {
        bool is_free = true;
        for (size_t j = 0; j < count && is_free; j++) {
            const fh_vec3 apart = subtract(candidates[i], outing->starts[j]);
            is_free = hypotf(apart.x, apart.z) >= SPACING || fabsf(apart.y) >= 2 * SPACING;
        }
        if (is_free) {
            outing->starts[count++] = candidates[i];
        }
    }
    return count == WALKERS;
}

static void party_init(Party *party, const Outing *outing, const Variant *variant) {
    party->outing = outing;
    party->variant = variant;
    party->walks = ALLOCATE(fh_vec3, outing->ticks * WALKERS);
    for (size_t i = 0; i < outing->ticks * WALKERS; i++) {
        party->walks[i] = turn_about_y(outing->walks[i], angle_at(party, 1 + i / WALKERS));
    }
}

static void race_variants(Subject *subject, const Outing *outing) {
    Party *parties = ALLOCATE(Party, VARIANTS);
    Runner runners[VARIANTS];
    double distances[VARIANTS];
    for (size_t i = 0; i < VARIANTS; i++) {
        party_init(&parties[i], outing, &variants[i]);
        runners[i] = (Runner){board, play_all_ticks, &parties[i], 0};
        distances[i] = mean_distance(&parties[i]);
    }
    race(runners, VARIANTS, options.rounds);
    for (size_t i = 0; i < VARIANTS; i++) {
        const Variant *variant = &variants[i];
        subject_row(subject);
        table_cell("level", "%s", variant->name);
        table_number("tick", MICRO * runners[i].seconds / (double)outing->ticks);
        table_number("metres each", distances[i]);
        if (variant->goal.name) {
            const double cost = runners[i].seconds / runners[variant->baseline].seconds;
            if (fabs(distances[i] / distances[variant->baseline] - 1) <= DISTANCE_TOLERANCE) {
                table_number("ratio", cost);
                goal_record(&variant->goal, outing->scene, cost);
            } else {
                report_wrong("motion", outing->scene->name, "motion changed how far they walked");
            }
        }
        fh_world_destroy(parties[i].world);
        free(parties[i].walks);
    }
    free(parties);
}

void section_motion(void) {
    table_begin("motion", "200 random walkers on a level that moves, us a whole tick", "mesh");
    size_t cursor = 0;
    for (Subject *subject; (subject = catalog_next(&cursor, USE_WALKS)) != NULL;) {
        Outing outing = {.scene = &subject->scene,
                         .mesh = subject_mesh(subject, FOOTHOLD),
                         .ticks = options.quick ? 30 : 180};
        if (!find_spaced_starts(&outing)) {
            printf("Skipping %s: it has too little room to stand.\n", outing.scene->name);
            continue;
        }
        outing.walks = plan_walks(WALKERS, outing.ticks);
        race_variants(subject, &outing);
        free(outing.walks);
    }
    table_end();
}
