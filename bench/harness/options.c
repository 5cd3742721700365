#include "harness/options.h"

#include "harness/memory.h"

#include <stdio.h>
#include <string.h>

#define MAX_NAME 64

Options options = {.rounds = 5};

static const char usage[] =
    "usage: foothold_bench [OPTION]... [LEVEL]...\n"
    "  --only A,B   run these sections\n"
    "  --mesh A,B   run on these meshes; \"held-out\" names all the held-out ones\n"
    "  --quick      fewer queries and peers; huge and held-out meshes only if named\n"
    "  --alone      run no peer, for profiling\n"
    "  --rounds N   keep the best of N timings (5)\n"
    "  --csv FILE   also write every figure as table,row,column,value\n"
    "  LEVEL        a file to run on in place of the usual meshes, reported as held out\n"
    "Real levels are read from the folder that FOOTHOLD_DATA_DIR names.\n"
    "These options say how to read each LEVEL, which should come out in metres:\n";

void options_print_usage(void) {
    printf("%s%s", usage, level_options_help);
}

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

static int parse_rounds(const char *text) {
    float rounds = 0;
    if (!level_parse_number(text, &rounds) || rounds < 1 || rounds > 1e6f) {
        fail("--rounds", "needs a number from 1 to 1000000");
    }
    return (int)rounds;
}

static bool parse_flag(const char *option) {
    if (strcmp(option, "--quick") == 0) {
        options.quick = true;
    } else if (strcmp(option, "--alone") == 0) {
        options.alone = true;
    } else if (list_contains("--help,-h", option)) {
        options.help = true;
    } else {
        return false;
    }
    return true;
}

static bool parse_valued(const char *option, const char *value) {
    if (strcmp(option, "--only") == 0) {
        options.only = value;
    } else if (strcmp(option, "--mesh") == 0) {
        options.meshes = value;
    } else if (strcmp(option, "--csv") == 0) {
        options.csv = value;
    } else if (strcmp(option, "--rounds") == 0) {
        options.rounds = parse_rounds(value);
    } else {
        return false;
    }
    return true;
}

static void add_file(const char *path) {
    if (options.file_count == MAX_FILES) {
        fail(path, "too many level files");
    }
    options.files[options.file_count++] = path;
}

/* Returns how many arguments it took. */
static int parse_next(char *const *arguments) {
    fh_error error;
    const int taken = level_parse_option(&options.level, arguments, &error);
    if (taken < 0) {
        fail("bad option", error.message);
    }
    if (taken > 0) {
        return taken;
    }
    if (arguments[1] && parse_valued(arguments[0], arguments[1])) {
        return 2;
    }
    if (arguments[0][0] != '-') {
        add_file(arguments[0]);
    } else if (!parse_flag(arguments[0])) {
        fail(arguments[0], "is no option, or lacks its value; see --help");
    }
    return 1;
}

void options_parse(char *const *arguments) {
    while (*arguments) {
        arguments += parse_next(arguments);
    }
}
