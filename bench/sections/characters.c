/* Random walkers, given the same starts and the same input in each controller. */
#include "sections/sections.h"

#include "harness/answers.h"
#include "harness/catalog.h"
#include "harness/goals.h"
#include "harness/memory.h"
#include "harness/options.h"
#include "harness/race.h"
#include "harness/table.h"
#include "scenes/walks.h"

#include <stdio.h>
#include <stdlib.h>

#define WALKERS 200
#define SETTLING_TICKS 10
#define IDLE_TICKS 20
/* Two sound controllers part ways at the first corner, but cover much the same distance. One that
 * stalls would look fast. */
#define LEAST_DISTANCE_SHARE 0.8

typedef struct Course {
    fh_vec3 starts[WALKERS];
    fh_vec3 *walks; /* by tick, then by walker */
    size_t ticks;
    float bottom; /* a walker that falls past this starts again, since falling is cheap */
} Course;

typedef struct Team {
    const Peer *peer;
    const Course *course;
    void *walkers;
    fh_vec3 feet[WALKERS];
    double distance;
    size_t grounded_steps;
    double *step_seconds; /* when not NULL, the least time that each step has taken */
} Team;

static void start_walker(Team *team, size_t walker) {
    team->feet[walker] = team->course->starts[walker];
    team->peer->controller->place(team->walkers, walker, team->feet[walker]);
}

static void stand(Team *team, size_t ticks) {
    for (size_t i = 0; i < ticks * WALKERS; i++) {
        team->peer->controller->step(team->walkers, i % WALKERS, (fh_vec3){0, 0, 0});
    }
}

static void line_up(void *context) {
    Team *team = context;
    for (size_t walker = 0; walker < WALKERS; walker++) {
        start_walker(team, walker);
    }
    stand(team, SETTLING_TICKS);
    team->distance = 0;
    team->grounded_steps = 0;
}

static void idle(void *context) {
    stand(context, IDLE_TICKS);
}

static WalkerState take_step(const Team *team, size_t step) {
    const double start = team->step_seconds ? wall_seconds() : 0;
    const WalkerState state =
        team->peer->controller->step(team->walkers, step % WALKERS, team->course->walks[step]);
    if (team->step_seconds) {
        team->step_seconds[step] = fmin(team->step_seconds[step], wall_seconds() - start);
    }
    return state;
}

static void walk(void *context) {
    Team *team = context;
    for (size_t step = 0; step < team->course->ticks * WALKERS; step++) {
        const size_t walker = step % WALKERS;
        const WalkerState state = take_step(team, step);
        const fh_vec3 moved = subtract(state.feet, team->feet[walker]);
        team->distance += sqrtf(moved.x * moved.x + moved.z * moved.z);
        team->grounded_steps += state.grounded;
        team->feet[walker] = state.feet;
        if (state.feet.y < team->course->bottom) {
            start_walker(team, walker);
        }
    }
}

/* A walk repeats exactly, so the lesser of two timings of a step leaves interrupts out. */
static double slow_step_seconds(Team *team) {
    const size_t steps = team->course->ticks * WALKERS;
    double *seconds = ALLOCATE(double, steps);
    for (size_t i = 0; i < steps; i++) {
        seconds[i] = INFINITY;
    }
    team->step_seconds = seconds;
    race(&(Runner){line_up, walk, team, 0}, 1, 2);
    team->step_seconds = NULL;
    sort_seconds(seconds, steps);
    const double percentile = seconds[steps - 1 - steps / 1000];
    free(seconds);
    return percentile;
}

static void report_team(Team *team, double walk_seconds, double idle_seconds) {
    const double steps = (double)(team->course->ticks * WALKERS);
    table_cell("controller", "%s", team->peer->name);
    table_number("step", NANO * walk_seconds / steps);
    table_number("99.9th percentile", NANO * slow_step_seconds(team));
    table_number("idle", NANO * idle_seconds / (IDLE_TICKS * WALKERS));
    table_number("metres each", team->distance / WALKERS);
    table_number("grounded %", 100 * (double)team->grounded_steps / steps);
}

static void compare(const Team teams[2], const Runner walks[2], const Scene *scene) {
    static const Goal goal = {"Character step / Jolt", .floor = 10, .goal = 15};
    if (teams[0].distance < LEAST_DISTANCE_SHARE * teams[1].distance) {
        report_wrong("characters", scene->name, "they walked much less far than Jolt's");
        return;
    }
    table_number("x Jolt", walks[1].seconds / walks[0].seconds);
    goal_record(&goal, scene, walks[1].seconds / walks[0].seconds);
}

static void race_teams(Subject *subject, const Course *course) {
    static const PeerId ids[2] = {FOOTHOLD, JOLT};
    const size_t count = peer_of(JOLT) ? 2 : 1;
    Team teams[2];
    Runner walks[2], idles[2];
    for (size_t i = 0; i < count; i++) {
        teams[i] = (Team){.peer = peer_of(ids[i]), .course = course};
        teams[i].walkers =
            teams[i].peer->controller->create(subject_mesh(subject, ids[i]), WALKERS);
        walks[i] = (Runner){line_up, walk, &teams[i], 0};
        idles[i] = (Runner){NULL, idle, &teams[i], 0};
        line_up(&teams[i]);
    }
    race(idles, count, options.rounds);
    race(walks, count, options.rounds);
    for (size_t i = 0; i < count; i++) {
        subject_row(subject);
        report_team(&teams[i], walks[i].seconds, idles[i].seconds);
        if (i == 0 && count == 2) {
            compare(teams, walks, &subject->scene);
        }
        teams[i].peer->controller->destroy(teams[i].walkers);
    }
}

static void walk_on(Subject *subject) {
    Course course = {.ticks = options.quick ? 50 : 180, .bottom = subject->scene.bounds.min.y - 1};
    if (!find_starts(&subject->scene, subject_mesh(subject, FOOTHOLD), course.starts, WALKERS)) {
        printf("Skipping %s: it has too little room to stand.\n", subject->scene.name);
        return;
    }
    course.walks = plan_walks(WALKERS, course.ticks);
    race_teams(subject, &course);
    free(course.walks);
}

void section_characters(void) {
    table_begin("characters", "200 random walkers at 5 m/s, ns a step", "mesh");
    size_t cursor = 0;
    for (Subject *subject; (subject = catalog_next(&cursor, USE_WALKS)) != NULL;) {
        walk_on(subject);
    }
    table_end();
}
