/* The command line, read once before anything runs. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "command_line.h"

#define MAX_FILES 32

typedef struct Options {
    const char *only;   /* section names between commas, or NULL */
    const char *meshes; /* mesh names between commas, or NULL */
    const char *csv;
    const char *files[MAX_FILES];
    size_t file_count;
    level_options level; /* of the files */
    bool quick, alone;
    int rounds;
} Options;

extern Options options;

command_result options_parse(int argc, char **argv);
bool list_contains(const char *list, const char *name);
/* Ends the program at the first name in the list, which may be NULL, that is not known. */
void list_check(const char *list, bool (*known)(const char *name), const char *complaint);

#endif
