/* foothold beside Embree, Jolt, Box3D and a plain loop. docs/performance.md gives the method. */
#include "harness/answers.h"
#include "harness/catalog.h"
#include "harness/goals.h"
#include "harness/memory.h"
#include "harness/options.h"
#include "harness/table.h"
#include "sections/sections.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Building comes first, since it leaves behind the meshes that the others need. */
static const struct {
    const char *name;
    void (*run)(void);
} sections[] = {
    {"build", section_build},
    {"load", section_load},
    {"ground", section_ground},
    {"lone", section_lone},
    {"heights", section_heights},
    {"coherent", section_coherent},
    {"leaks", section_leaks},
    {"grids", section_grids},
    {"grid-coherent", section_grid_coherent},
    {"rays", section_rays},
    {"sweeps", section_sweeps},
    {"box-sweeps", section_box_sweeps},
    {"hulls", section_hulls},
    {"overlap", section_overlap},
    {"characters", section_characters},
    {"crowd", section_crowd},
    {"frame", section_frame},
    {"motion", section_motion},
    {"world", section_world},
    {"world-batch", section_world_batch},
    {"cliffs", section_cliffs},
    {"memory", section_memory},
    {"stress", section_stress},
    {"scaling", section_scaling},
};

static bool is_section(const char *name) {
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (strcmp(sections[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void print_names(void) {
    printf("\nSections:");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        printf("%s%s", i % 7 ? " " : "\n  ", sections[i].name);
    }
    printf("\nMeshes (* is held out of the means):");
    catalog_print_names();
}

static void describe_processor(void) {
    char line[256], model[96] = "unknown";
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (file) {
        while (fgets(line, sizeof line, file) &&
               sscanf(line, "model name : %95[^\n]", model) != 1) {
        }
        fclose(file);
    }
    table_row("processor");
    table_cell("detail", "%s, with foothold on %s", model, fh_instruction_set());
}

static void describe_setup(void) {
    table_begin("setup", "Set-up (* marks a mesh that is held out of the means)", "part");
    describe_processor();
    table_row("compiler");
    table_cell("detail", "%s", BENCH_COMPILER);
    peers_describe();
    table_row("run");
    table_cell("detail", "%s, best of %d", options.quick ? "quick" : "full", options.rounds);
    table_end();
}

int main(int argc, char **argv) {
    const command_result parsed = options_parse(argc, argv);
    if (parsed == COMMAND_REFUSED) {
        return EXIT_FAILURE;
    }
    if (parsed == COMMAND_HELPED) {
        print_names();
        return EXIT_SUCCESS;
    }
    list_check(options.only, is_section, "is no section; see --help");
    catalog_open();
    if (options.csv) {
        tables_open_csv(options.csv);
    }
    describe_setup();
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (!options.only || list_contains(options.only, sections[i].name)) {
            sections[i].run();
        }
    }
    goals_report();
    tables_close_csv();
    catalog_close();
    if (any_wrong()) {
        fail("wrong answers", "see the lines that start with WRONG");
    }
    return EXIT_SUCCESS;
}
