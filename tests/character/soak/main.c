/* The soak: seeded characters walk, jump and crouch on generated and real levels, alone and in
 * crowds, among things that stand still and things that move, while an oracle in double precision
 * checks every step. It succeeds only if every part that it plays does. */
#include "command_line.h"
#include "generate.h"
#include "parts.h"
#include "support/levels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const soak_part *const parts[] = {&still_part, &movers_part, &rates_part, &twins_part,
                                         &crowds_part};
enum { PART_COUNT = sizeof parts / sizeof(const soak_part *) };

typedef struct soak {
    uint64_t steps, seed, run, shown;
    const char *only;
    bool is_chosen[PART_COUNT];
    unsigned part_count;
    /* The part that is being played. */
    const soak_part *part;
    size_t level_count;
    tally total;
} soak;

static bool parse_parts(soak *run, const char *names) {
    run->part_count = 0;
    memset(run->is_chosen, 0, sizeof run->is_chosen);
    do {
        const size_t length = strcspn(names, ",");
        int i = 0;
        while (i < PART_COUNT &&
               (strlen(parts[i]->name) != length || strncmp(parts[i]->name, names, length) != 0))
            i++;
        if (i == PART_COUNT || run->is_chosen[i])
            return false;
        run->is_chosen[i] = true;
        run->part_count++;
        names += length;
    } while (*names++ == ',');
    return true;
}

static command_result parse_arguments(soak *run, int argc, char **argv) {
    const char *names = NULL;
    const command_option options[] = {
        {"part", "NAMES",
         "play only these parts, with commas between them:\n"
         "  still   one character on a level at rest\n"
         "  movers  one character among machines and in vehicles\n"
         "  rates   the share of calm scenes that end as at 144 Hz (target 95%)\n"
         "  twins   the share that end as on the level at rest (target 98%)\n"
         "  crowds  characters with bodies, among machines and in vehicles",
         .text = &names},
        {"steps", "N", "steps in all, shared among the parts and the levels (10000000)",
         .long_count = &run->steps, .least = 1},
        {"seed", "N", "chooses the generated levels and the scenes (1)", .long_count = &run->seed},
        {"level", "TEXT", "play only the levels whose name holds TEXT, each with its usual share",
         .text = &run->only},
        {"run", "N", "play only that run of a part that moves; FOOTHOLD_TRACE=1 prints its ticks",
         .long_count = &run->run},
        {"show", "N",
         "print up to N faults of each kind on each level (1): from the still part\n"
         "as small tests, and from the others as the options that play them again",
         .long_count = &run->shown},
        {0}};
    command_line line = {.program = "foothold_soak",
                         .synopsis =
                             "[OPTION...]\n"
                             "Real levels come from the folder that FOOTHOLD_DATA_DIR names.\n"
                             "Twins use only those, if there are any and --level is not given.",
                         .options = options};
    const command_result result = command_line_parse(&line, argc, argv);
    if (result != COMMAND_RUN || !names || parse_parts(run, names))
        return result;
    fprintf(stderr, "foothold_soak: '%s' is no list of different parts; see --help\n", names);
    return COMMAND_REFUSED;
}

bool has_no_fault(const tally *total) {
    for (int i = 1; i < MAX_COLUMNS; i++)
        if (total->failed[i] > 0)
            return false;
    return true;
}

static void print_tally(const soak_part *part, const char *name, const tally *row) {
    printf("%-26s %9llu", name, row->steps);
    part->print_row(row);
    printf("\n");
    fflush(stdout);
}

static void add_tally(tally *total, const tally *row) {
    total->steps += row->steps;
    total->grounded += row->grounded;
    total->moved += row->moved;
    total->stuck += row->stuck;
    total->worst_step = fmax(total->worst_step, row->worst_step);
    for (int i = 0; i < MAX_COLUMNS; i++) {
        total->failed[i] += row->failed[i];
        total->tried[i] += row->tried[i];
    }
}

/* Takes the list and the mesh, which may be NULL. */
static void soak_level(soak *run, const char *name, builder list, fh_mesh *mesh) {
    arena ground = arena_create(list.triangles, list.count, mesh);
    const unsigned long long share = 1 + (run->steps - 1) / (run->part_count * run->level_count);
    const tally row = run->part->play(
        &(assignment){run->part->name, name, &ground, share, run->seed, run->run, run->shown});
    print_tally(run->part, name, &row);
    add_tally(&run->total, &row);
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
    const bool only_real = run->part == &twins_part && levels.count > 0 && !*run->only;
    const size_t generated_count = only_real ? 0 : GENERATED_LEVEL_COUNT;
    run->level_count = generated_count + levels.count + heightmaps.count;
    for (size_t i = 0; i < generated_count; i++)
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
    soak run = {.steps = 10000000, .seed = 1, .shown = 1, .only = "", .part_count = PART_COUNT};
    for (int i = 0; i < PART_COUNT; i++)
        run.is_chosen[i] = true;
    const command_result parsed = parse_arguments(&run, argc, argv);
    if (parsed != COMMAND_RUN)
        return parsed == COMMAND_HELPED ? EXIT_SUCCESS : EXIT_FAILURE;
    bool passed = true;
    for (int i = 0; i < PART_COUNT; i++) {
        if (!run.is_chosen[i] || (run.run && parts[i] == &still_part && run.part_count > 1))
            continue;
        run.part = parts[i];
        run.total = (tally){0};
        printf("%-26s %9s", run.part->name, "steps");
        run.part->print_heading();
        printf("\n");
        soak_every_level(&run);
        if (run.total.steps == 0) {
            fprintf(stderr, "no level's name holds '%s'\n", run.only);
            return EXIT_FAILURE;
        }
        print_tally(run.part, "all", &run.total);
        printf("%s: %s\n\n", run.part->name, run.part->passes(&run.total) ? "passed" : "FAILED");
        passed = passed && run.part->passes(&run.total);
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
