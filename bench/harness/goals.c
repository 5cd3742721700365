#include "harness/goals.h"

#include "harness/memory.h"
#include "harness/table.h"

#include <math.h>
#include <string.h>

#define MAX_GOALS 96

typedef struct Mean {
    double log_sum;
    int count;
} Mean;

typedef struct Tally {
    const Goal *goal;
    const char *kind;
    Mean main, held_out;
    double worst;
    const char *worst_mesh;
} Tally;

static Tally tallies[MAX_GOALS];

static const char *kind_of(const Scene *scene) {
    return scene_is_grid(scene) ? "grids" : scene->hull ? "hulls" : "soups";
}

static Tally *tally_of(const Goal *goal, const char *kind) {
    for (size_t i = 0; i < MAX_GOALS; i++) {
        if (!tallies[i].goal || (tallies[i].goal == goal && strcmp(tallies[i].kind, kind) == 0)) {
            tallies[i].goal = goal;
            tallies[i].kind = kind;
            return &tallies[i];
        }
    }
    fail(goal->name, "too many goals");
}

static bool reaches(const Goal *goal, double value, double target) {
    return target == 0 || (goal->cost ? value <= target : value >= target);
}

void goal_record(const Goal *goal, const Scene *scene, double value) {
    Tally *tally = tally_of(goal, kind_of(scene));
    Mean *mean = scene->held_out ? &tally->held_out : &tally->main;
    mean->log_sum += log(value);
    mean->count++;
    if (!scene->held_out && (!tally->worst_mesh || !reaches(goal, value, tally->worst))) {
        tally->worst = value;
        tally->worst_mesh = scene->name;
    }
}

static double geometric(Mean mean) {
    return exp(mean.log_sum / mean.count);
}

static const char *verdict(const Tally *tally) {
    const Goal *goal = tally->goal;
    const double mean = geometric(tally->main);
    if (!reaches(goal, mean, goal->floor) || !reaches(goal, tally->worst, goal->each)) {
        return "misses floor";
    }
    if (goal->goal == 0) {
        return goal->floor == 0 ? "" : "meets floor";
    }
    if (reaches(goal, mean, goal->goal)) {
        return "meets goal";
    }
    return goal->floor == 0 ? "misses goal" : "meets floor";
}

static void report_target(const char *column, double target) {
    if (target == 0) {
        table_cell(column, "%s", "");
    } else {
        table_cell(column, "%g", target);
    }
}

static void report_main_set(const Tally *tally) {
    table_number("mean", geometric(tally->main));
    table_number("worst", tally->worst);
    table_cell("worst on", "%s", tally->worst_mesh);
    table_cell("meshes", "%d", tally->main.count);
    report_target("floor", tally->goal->floor);
    report_target("floor on each", tally->goal->each);
    report_target("goal", tally->goal->goal);
    table_cell("verdict", "%s", verdict(tally));
}

static void report_table(const char *id, const char *title, bool cost) {
    table_begin(id, title, "work");
    for (const Tally *tally = tallies; tally < tallies + MAX_GOALS && tally->goal; tally++) {
        if (tally->goal->cost != cost) {
            continue;
        }
        table_row(tally->goal->name);
        table_cell("on", "%s", tally->kind);
        if (tally->main.count) {
            report_main_set(tally);
        }
        if (tally->held_out.count) {
            table_number("held out", geometric(tally->held_out));
        }
    }
    table_end();
}

void goals_report(void) {
    report_table("speeds", "Geometric means of speed over the peer's: higher is better", false);
    report_table("costs", "Geometric means of costs: lower is better", true);
}
