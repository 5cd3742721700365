#include "harness/contest.h"

#include "harness/answers.h"
#include "harness/cache_line.h"
#include "harness/options.h"
#include "harness/race.h"
#include "harness/table.h"

#include <math.h>
#include <stdio.h>

/* Peers round, leak and graze differently, but only rarely. */
#define LEAST_AGREEMENT 0.98
/* How many triangles a round of the plain loop may visit. */
#define LINEAR_BUDGET 2000000

typedef struct Entrant {
    const Peer *peer;
    const Goal *goal;
    const void *mesh;
    Work work;
    Queries queries;
    Answers answers;
} Entrant;

/* foothold comes first. */
typedef struct Field {
    Entrant entrants[1 + 2 * MAX_RIVALS];
    Runner runners[1 + 2 * MAX_RIVALS];
    size_t count;
} Field;

static void run_queries(void *context) {
    const Entrant *entrant = context;
    entrant->peer->queries[entrant->work](entrant->mesh, &entrant->queries, entrant->answers);
}

static void enter(Field *field, PeerId id, const Goal *goal, Subject *subject, Work work,
                  Queries queries) {
    const Peer *peer = peer_of(id);
    const size_t affordable = 1 + LINEAR_BUDGET / subject->scene.triangle_count;
    if (peer->linear && affordable < queries.count) {
        queries.count = affordable;
    }
    Entrant *entrant = &field->entrants[field->count];
    *entrant = (Entrant){peer, goal,    subject_mesh(subject, id),
                         work, queries, answers_allocate(queries.count)};
    field->runners[field->count++] = (Runner){.run = run_queries, .context = entrant};
}

static void gather(Field *field, const Contest *contest, Subject *subject, Queries queries) {
    enter(field, FOOTHOLD, NULL, subject, contest->work, queries);
    for (size_t i = 0; i < MAX_RIVALS && contest->rivals[i].peer != FOOTHOLD; i++) {
        const Rival *rival = &contest->rivals[i];
        const Peer *peer = peer_of(rival->peer);
        if (peer && !(peer->soups_only && scene_is_grid(&subject->scene)) &&
            (rival->goal.name || rival->peer == PLAIN_LOOP || !options.quick)) {
            enter(field, rival->peer, &rival->goal, subject, contest->work, queries);
            if (rival->alternative != FOOTHOLD) {
                enter(field, rival->alternative, &rival->goal, subject, contest->work, queries);
            }
        }
    }
}

static double seconds_a_query(const Field *field, size_t index) {
    return field->runners[index].seconds / (double)field->entrants[index].queries.count;
}

static double agreement(const Field *field, size_t index, const Scene *scene) {
    const Entrant *rival = &field->entrants[index];
    const Entrant *ours = &field->entrants[0];
    const float tolerance = answer_tolerance(scene, rival->peer, rival->mesh);
    if (rival->work == WORK_SWEEP || rival->work == WORK_BOX_SWEEP) {
        return sweeps_agreement(rival->work, ours->mesh, rival->queries, ours->answers,
                                rival->answers, tolerance);
    }
    return answers_agreement(rival->work, ours->answers, rival->answers, rival->queries.count,
                             tolerance);
}

static bool is_fastest_way(const Field *field, size_t index) {
    for (size_t i = 1; i < field->count; i++) {
        if (field->entrants[i].goal == field->entrants[index].goal &&
            seconds_a_query(field, i) < seconds_a_query(field, index)) {
            return false;
        }
    }
    return true;
}

static void report_speed(const Field *field, size_t index, const Scene *scene) {
    const Entrant *rival = &field->entrants[index];
    const double speed = seconds_a_query(field, index) / seconds_a_query(field, 0);
    char column[64];
    snprintf(column, sizeof column, "x %s",
             rival->peer->family ? rival->peer->family : rival->peer->name);
    table_number(column, speed);
    goal_record(rival->goal, scene, speed);
}

static void judge(const Field *field, const Contest *contest, const Scene *scene) {
    double least = 1;
    for (size_t i = 1; i < field->count; i++) {
        const double share = agreement(field, i, scene);
        least = fmin(least, share);
        if (share < LEAST_AGREEMENT) {
            char fault[96];
            snprintf(fault, sizeof fault, "only %.1f%% of the answers agree with %s", 100 * share,
                     field->entrants[i].peer->name);
            report_wrong(contest->id, scene->name, fault);
        } else if (field->entrants[i].goal->name && is_fastest_way(field, i)) {
            report_speed(field, i, scene);
        }
    }
    if (field->count > 1) {
        table_cell("agree %", "%.2f", floor(1e4 * least) / 100);
    }
}

double contest_run_on(const Contest *contest, Subject *subject) {
    const bool brief = options.quick || subject->scene.held_out;
    const size_t count = contest->query_count / (brief ? 4 : 1);
    Queries queries = contest->make_queries
                          ? contest->make_queries(&subject->scene, count, contest->length)
                          : queries_create(&subject->scene, count);
    queries.length = contest->length;
    queries.radius = contest->radius;
    if (queries.count == 0) {
        printf("Skipping %s: it has only walls.\n", subject->scene.name);
        queries_free(&queries);
        return NAN;
    }
    Field field = {0};
    gather(&field, contest, subject, queries);
    race(field.runners, field.count, options.rounds);
    for (size_t i = 0; i < field.count; i++) {
        table_number(field.entrants[i].peer->name, NANO * seconds_a_query(&field, i));
    }
    if (contest->cache_line) {
        report_cache_line(foothold_peer.bytes(field.entrants[0].mesh));
    }
    judge(&field, contest, &subject->scene);
    for (size_t i = 0; i < field.count; i++) {
        answers_free(field.entrants[i].answers);
    }
    const double seconds = seconds_a_query(&field, 0);
    queries_free(&queries);
    return seconds;
}

void contest_run(const Contest *contest) {
    table_begin(contest->id, contest->title, "mesh");
    size_t cursor = 0;
    for (Subject *subject; (subject = catalog_next(&cursor, contest->use)) != NULL;) {
        subject_row(subject);
        contest_run_on(contest, subject);
    }
    table_end();
}
