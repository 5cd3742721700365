/* The soak: seeded characters walk, jump and crouch on generated and real levels while an oracle in
 * double precision checks every step. It succeeds only if it finds no fault. */
#include "generate.h"
#include "level.h"
#include "shrink.h"
#include "support/levels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: foothold_soak [--steps N] [--seed N] [--level TEXT] [--shrink N]\n"
    "  --steps N      steps in all, shared among the levels (10000000)\n"
    "  --seed N       chooses the generated levels and the walks (1)\n"
    "  --level TEXT   play only the levels whose name holds TEXT, each with its usual share\n"
    "  --shrink N     print up to N faults of each kind on each level as small tests (1)\n"
    "Real levels come from the folder that FOOTHOLD_DATA_DIR names.\n";

typedef struct tally {
    unsigned long long steps, grounded_steps, faults[FAULT_COUNT];
} tally;

typedef struct soak {
    unsigned long long steps, seed, shrink;
    const char *only;
    size_t level_count;
    tally total;
} soak;

static bool parse_count(const char *text, unsigned long long *count) {
    char *end;
    *count = strtoull(text, &end, 10);
    return text[0] >= '0' && text[0] <= '9' && *end == '\0';
}

static bool parse_option(soak *run, const char *name, const char *value) {
    if (strcmp(name, "--level") == 0) {
        run->only = value;
        return true;
    }
    return (strcmp(name, "--steps") == 0 && parse_count(value, &run->steps)) ||
           (strcmp(name, "--seed") == 0 && parse_count(value, &run->seed)) ||
           (strcmp(name, "--shrink") == 0 && parse_count(value, &run->shrink));
}

static void print_heading(void) {
    printf("%-26s %9s %8s", "level", "steps", "grounded");
    for (int kind = FAULT_NONE + 1; kind < FAULT_COUNT; kind++)
        printf(" %7s", fault_names[kind]);
    printf("\n");
}

static void print_tally(const char *name, const tally *counts) {
    printf("%-26s %9llu %7.1f%%", name, counts->steps,
           100.0 * (double)counts->grounded_steps / (double)counts->steps);
    for (int kind = FAULT_NONE + 1; kind < FAULT_COUNT; kind++)
        printf(" %7llu", counts->faults[kind]);
    printf("\n");
    fflush(stdout);
}

static void count_outcome(tally *counts, const outcome *result) {
    counts->steps += (unsigned)result->ticks;
    counts->grounded_steps += (unsigned)result->grounded_ticks;
    counts->faults[result->fault]++;
}

/* Takes the list and the mesh, which may be NULL. */
static void soak_level(soak *run, const char *name, builder list, fh_mesh *mesh) {
    arena ground = arena_create(list.triangles, list.count, mesh);
    rng random = {run->seed};
    tally counts = {0};
    while (counts.steps * run->level_count < run->steps) {
        const scenario script = generate_scenario(&ground, &random);
        const outcome result = scenario_play(&ground, &script, NULL, NULL);
        count_outcome(&counts, &result);
        count_outcome(&run->total, &result);
        if (result.fault && counts.faults[result.fault] <= run->shrink) {
            char test_name[100];
            snprintf(test_name, sizeof test_name, "%s_on_%.*s_%llu", fault_names[result.fault],
                     (int)strcspn(name, "."), name, counts.faults[result.fault]);
            print_shrunk(&ground, script, test_name);
        }
    }
    print_tally(name, &counts);
    arena_destroy(&ground);
    builder_free(&list);
}

static void soak_generated(soak *run, const generated_level *generated) {
    builder list = {0};
    generated->build(&list, &(rng){run->seed});
    soak_level(run, generated->name, list, NULL);
}

static fh_vec3 grid_point(const fh_grid_def *grid, uint32_t column, uint32_t row) {
    return v3((double)grid->scale.x * column,
              (double)grid->scale.y * grid->heights16[row * grid->columns + column],
              (double)grid->scale.z * row);
}

/* A heightmap is shrunk until its cells are a pace wide, and only its first rows are walked. */
static void soak_heightmap(soak *run, const char *path) {
    enum { MOST_CELLS = 60000 };
    level loaded;
    fh_error error;
    if (!level_load(&loaded, path, &(level_options){.cell_x = 0.75f, .height_scale = 0.03125f},
                    &error)) {
        fprintf(stderr, "%s: %s\n", path, error.message);
        exit(EXIT_FAILURE);
    }
    fh_grid_def grid = level_grid_def(&loaded);
    if (grid.rows > 2 + MOST_CELLS / grid.columns)
        grid.rows = 2 + MOST_CELLS / grid.columns;
    builder list = {0};
    for (uint32_t row = 1; row < grid.rows; row++)
        for (uint32_t column = 1; column < grid.columns; column++)
            builder_quad(&list, grid_point(&grid, column - 1, row - 1),
                         grid_point(&grid, column - 1, row), grid_point(&grid, column, row),
                         grid_point(&grid, column, row - 1));
    soak_level(run, file_name_of(path), list, fh_mesh_create_grid(&grid, NULL));
    level_free(&loaded);
}

static void soak_every_level(soak *run) {
    path_list levels = real_levels(), heightmaps = real_heightmaps();
    run->level_count = GENERATED_LEVEL_COUNT + levels.count + heightmaps.count;
    for (size_t i = 0; i < GENERATED_LEVEL_COUNT; i++)
        if (strstr(generated_levels[i].name, run->only))
            soak_generated(run, &generated_levels[i]);
    for (size_t i = 0; i < levels.count; i++)
        if (strstr(file_name_of(levels.paths[i]), run->only))
            soak_level(run, file_name_of(levels.paths[i]), load_real_level(levels.paths[i]), NULL);
    for (size_t i = 0; i < heightmaps.count; i++)
        if (strstr(file_name_of(heightmaps.paths[i]), run->only))
            soak_heightmap(run, heightmaps.paths[i]);
    path_list_free(&levels);
    path_list_free(&heightmaps);
}

int main(int argc, char **argv) {
    soak run = {.steps = 10000000, .seed = 1, .shrink = 1, .only = ""};
    for (int i = 1; i < argc; i += 2) {
        if (i + 1 == argc || !parse_option(&run, argv[i], argv[i + 1]) || run.steps == 0) {
            fputs(usage, stderr);
            return EXIT_FAILURE;
        }
    }
    print_heading();
    soak_every_level(&run);
    if (run.total.steps == 0) {
        fprintf(stderr, "no level's name holds '%s'\n", run.only);
        return EXIT_FAILURE;
    }
    print_tally("all", &run.total);
    for (int kind = FAULT_NONE + 1; kind < FAULT_COUNT; kind++)
        if (run.total.faults[kind] > 0)
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
