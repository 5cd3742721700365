/* One character on a level that stands still. */
#include "generate.h"
#include "parts.h"
#include "shrink.h"

#include <stdio.h>
#include <string.h>

_Static_assert((int)FAULT_COUNT <= (int)MAX_COLUMNS, "each fault needs a column");

static void print_heading(void) {
    printf(" %8s", "grounded");
    for (int kind = FAULT_NONE + 1; kind < FAULT_COUNT; kind++)
        printf(" %7s", fault_names[kind]);
}

static void print_row(const tally *row) {
    printf(" %7.1f%%", 100.0 * (double)row->grounded / (double)row->steps);
    for (int kind = FAULT_NONE + 1; kind < FAULT_COUNT; kind++)
        printf(" %7llu", row->failed[kind]);
}

static tally play(const assignment *work) {
    rng random = {work->seed};
    tally row = {0};
    while (row.steps < work->steps) {
        const scenario script = generate_scenario(work->level, &random);
        const outcome result = scenario_play(work->level, &script, NULL, NULL);
        row.steps += (unsigned)result.ticks;
        row.grounded += (unsigned)result.grounded_ticks;
        row.failed[result.fault]++;
        if (result.fault && row.failed[result.fault] <= work->shown) {
            char test_name[100];
            snprintf(test_name, sizeof test_name, "%s_on_%.*s_%llu", fault_names[result.fault],
                     (int)strcspn(work->level_name, "."), work->level_name,
                     row.failed[result.fault]);
            print_shrunk(work->level, script, test_name);
        }
    }
    return row;
}

const soak_part still_part = {"still", print_heading, play, print_row, has_no_fault};
