#include "harness/options.h"

#include "harness/memory.h"

#include <stdio.h>
#include <string.h>

#define MAX_NAME 64

Options options = {.rounds = 3};

/* Copies the first name out of the list, and returns the rest, or NULL after the last. */
static const char *take_name(const char *list, char name[MAX_NAME]) {
    const size_t length = strcspn(list, ",");
    snprintf(name, MAX_NAME, "%.*s", (int)length, list);
    return list[length] ? list + length + 1 : NULL;
}

bool list_contains(const char *list, const char *name) {
    while (list) {
        char item[MAX_NAME];
        list = take_name(list, item);
        if (strcmp(item, name) == 0) {
            return true;
        }
    }
    return false;
}

void list_check(const char *list, bool (*known)(const char *name), const char *complaint) {
    while (list) {
        char item[MAX_NAME];
        list = take_name(list, item);
        if (!known(item)) {
            fail(item, complaint);
        }
    }
}

command_result options_parse(int argc, char **argv) {
    uint32_t rounds = (uint32_t)options.rounds;
    const command_option table[] = {
        {"only", "A,B", "run these sections", .text = &options.only},
        {"mesh", "A,B", "run on these meshes; \"held-out\" names all the held-out ones",
         .text = &options.meshes},
        {"quick", NULL, "fewer queries and peers; huge and held-out meshes only if named",
         .given = &options.quick},
        {"alone", NULL, "run no peer, for profiling", .given = &options.alone},
        {"rounds", "N", "keep the best of N timings (3)", .counts = {&rounds}, .least = 1},
        {"csv", "FILE", "also write every figure as table,row,column,value", .text = &options.csv},
        {0}};
    command_line line = {
        .program = "foothold_bench",
        .synopsis =
            "[OPTION]... [LEVEL]...\n"
            "Each LEVEL is run in place of the usual meshes, and should come out in metres.\n"
            "Real levels are read from the folder that FOOTHOLD_DATA_DIR names.",
        .options = table,
        .level = &options.level,
        .files = options.files,
        .max_files = MAX_FILES};
    const command_result result = command_line_parse(&line, argc, argv);
    options.rounds = (int)rounds;
    options.file_count = line.file_count;
    return result;
}
