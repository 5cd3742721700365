/* The parts in which the world moves. Each run has a seed of its own, so it can be played alone. */
#include "generate_scene.h"
#include "laws.h"
#include "parts.h"
#include "twins.h"

#include <stdio.h>

_Static_assert((int)BREACH_COUNT <= (int)MAX_COLUMNS, "each breach needs a column");

typedef struct soak_run {
    const assignment *work;
    unsigned long long number;
    rng random;
    generated_scene made;
} soak_run;

static tally play_runs(const assignment *work, void (*play_run)(soak_run *, tally *)) {
    uint64_t seed = random_bits(&(rng){work->seed});
    for (const char *letter = work->level_name; *letter; letter++)
        seed = seed * 31 + (unsigned char)*letter;
    tally row = {0};
    soak_run run = {.work = work, .number = work->run ? work->run : 1};
    do {
        run.random = (rng){random_bits(&(rng){seed + run.number})};
        generate_still_scene(&run.made, work->level, &run.random);
        play_run(&run, &row);
        generated_scene_free(&run.made);
        run.number++;
    } while (!work->run && row.steps < work->steps);
    return row;
}

static void print_command(const soak_run *run) {
    printf("  --part %s --level %s --seed %llu --run %llu: ", run->work->part,
           run->work->level_name, run->work->seed, run->number);
}

/* ---- Movers and crowds: no breach is allowed ------------------------------------------------- */

/* History takes several more playings, which are not counted as steps, so only some runs try it. */
static void judge_run(soak_run *run, tally *row) {
    enum { RUNS_PER_HISTORY = 4 };
    const scene *script = &run->made.script;
    step_counts counts = {.worst_step = row->worst_step};
    verdict found = judge_steps(script, &counts);
    if (!found.breach && run->number % RUNS_PER_HISTORY == 0)
        found = judge_history(script, (int)random_below(&run->random, (size_t)2 * SECOND));
    row->steps += counts.steps;
    row->grounded += counts.grounded;
    row->moved += counts.moved;
    row->stuck += counts.stuck;
    row->worst_step = counts.worst_step;
    if (++row->failed[found.breach] <= run->work->shown && found.breach) {
        print_command(run);
        printf("%s at tick %d, character %d, %d/%d Hz: %s\n", breach_names[found.breach],
               found.tick, found.actor, SECOND / script->step_time, SECOND / script->move_time,
               found.detail);
    }
}

static void play_movers_run(soak_run *run, tally *row) {
    add_machines(&run->made, &run->random);
    add_rough_timing(&run->made.script, &run->random);
    judge_run(run, row);
}

static void play_crowd_run(soak_run *run, tally *row) {
    if (random_chance(&run->random, 0.8))
        add_machines(&run->made, &run->random);
    add_rough_timing(&run->made.script, &run->random);
    add_crowd(&run->made.script, &run->random);
    judge_run(run, row);
}

static tally play_movers(const assignment *work) {
    return play_runs(work, play_movers_run);
}

static tally play_crowds(const assignment *work) {
    return play_runs(work, play_crowd_run);
}

static void print_breach_heading(void) {
    printf(" %8s %7s %7s", "grounded", "moved", "stuck");
    for (int kind = BREACH_NONE + 1; kind < BREACH_COUNT; kind++)
        printf(" %7s", breach_names[kind]);
}

static void print_breach_row(const tally *row) {
    const double per_cent = 100 / (double)row->steps;
    printf(" %7.1f%% %6.1f%% %6.1f%%", per_cent * (double)row->grounded,
           per_cent * (double)row->moved, per_cent * (double)row->stuck);
    for (int kind = BREACH_NONE + 1; kind < BREACH_COUNT; kind++)
        printf(" %7llu", row->failed[kind]);
}

static void print_crowd_heading(void) {
    print_breach_heading();
    printf(" %10s", "worst step");
}

static void print_crowd_row(const tally *row) {
    print_breach_row(row);
    printf(" %7.0f us", 1e6 * row->worst_step);
}

const soak_part movers_part = {"movers", print_breach_heading, play_movers, print_breach_row,
                               has_no_fault};
const soak_part crowds_part = {"crowds", print_crowd_heading, play_crowds, print_crowd_row,
                               has_no_fault};

/* ---- Twins and rates: a share of the runs must end alike ------------------------------------- */

static void count_comparison(const soak_run *run, tally *row, int column, const char *name,
                             comparison result) {
    row->steps += result.steps;
    row->tried[column] += result.likeness != NOT_COMPARABLE;
    if (result.likeness == ENDS_APART && ++row->failed[column] <= run->work->shown) {
        print_command(run);
        printf("%s parts at tick %d, and ends %.3f m away\n", name, result.tick, result.distance);
    }
}

static void print_shares(const tally *row, int columns) {
    printf(" %7llu", row->tried[0]);
    for (int i = 0; i < columns; i++) {
        if (row->tried[i] > 0)
            printf(" %9.1f%%", 100 - 100 * (double)row->failed[i] / (double)row->tried[i]);
        else
            printf(" %10s", "-");
    }
}

/* A short soak has few runs, so two that end apart are allowed whatever their share. */
static bool meets_target(const tally *total, double target) {
    for (int i = 0; i < MAX_COLUMNS; i++) {
        const double allowed = (1 - target) * (double)total->tried[i];
        if ((double)total->failed[i] > fmax(allowed, 2))
            return false;
    }
    return true;
}

static const struct {
    const char *name;
    double level, up;
} twin_speeds[] = {{"2 m/s", 2, 0},
                   {"16 m/s", 16, 0},
                   {"80 m/s", 80, 0},
                   {"8 m/s up", 0, 8},
                   {"8 m/s down", 0, -8}};
enum { TWIN_SPEEDS = sizeof twin_speeds / sizeof *twin_speeds };

static void play_twins_run(soak_run *run, tally *row) {
    const double angle = random_between(&run->random, 0, 2 * PI);
    for (int i = 0; i < TWIN_SPEEDS; i++) {
        const double speed = twin_speeds[i].level;
        const scene twin = moving_twin(
            &run->made.script, dv(speed * cos(angle), twin_speeds[i].up, speed * sin(angle)));
        count_comparison(run, row, i, twin_speeds[i].name, compare_twins(&run->made.script, &twin));
    }
}

static tally play_twins(const assignment *work) {
    return play_runs(work, play_twins_run);
}

static void print_twins_heading(void) {
    printf(" %7s", "runs");
    for (int i = 0; i < TWIN_SPEEDS; i++)
        printf(" %10s", twin_speeds[i].name);
}

static void print_twins_row(const tally *row) {
    print_shares(row, TWIN_SPEEDS);
}

static bool twins_pass(const tally *total) {
    return meets_target(total, 0.98);
}

const soak_part twins_part = {"twins", print_twins_heading, play_twins, print_twins_row,
                              twins_pass};

/* The rates of steps and of moves. Each pair is compared with 144 Hz for both. */
static const struct {
    const char *name;
    int steps, moves;
} rate_pairs[] = {{"30/30 Hz", 30, 30},   {"60/60 Hz", 60, 60}, {"30/60 Hz", 30, 60},
                  {"60/144 Hz", 60, 144}, {"60/30 Hz", 60, 30}, {"144/60 Hz", 144, 60}};
enum { RATE_PAIRS = sizeof rate_pairs / sizeof *rate_pairs };

static void play_rates_run(soak_run *run, tally *row) {
    scene *fine = &run->made.script;
    add_machines(&run->made, &run->random);
    fine->step_time = fine->move_time = SECOND / 144;
    fine->beats = MAX_BEATS / 2;
    if (!is_calm(fine, &row->steps))
        return;
    for (int i = 0; i < RATE_PAIRS; i++) {
        scene coarse = *fine;
        coarse.step_time = SECOND / rate_pairs[i].steps;
        coarse.move_time = SECOND / rate_pairs[i].moves;
        count_comparison(run, row, i, rate_pairs[i].name, compare_rates(fine, &coarse));
    }
}

static tally play_rates(const assignment *work) {
    return play_runs(work, play_rates_run);
}

static void print_rates_heading(void) {
    printf(" %7s", "runs");
    for (int i = 0; i < RATE_PAIRS; i++)
        printf(" %10s", rate_pairs[i].name);
}

static void print_rates_row(const tally *row) {
    print_shares(row, RATE_PAIRS);
}

static bool rates_pass(const tally *total) {
    return meets_target(total, 0.95);
}

const soak_part rates_part = {"rates", print_rates_heading, play_rates, print_rates_row,
                              rates_pass};
