/* Prints a hash of the library's answers, one line a section. Every platform must print the same.
 * With --trace it prints every word that it hashes, so that diff can find the first to differ. */
#include "sections.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* No input is a denormal, but in the last three scenes much of what follows from them would be. */
static const scene scenes[] = {
    {"metres", 0x1p-16f, 0x1p-16f, 0, FH_UP_Y, 1},
    {"z-up", 0x1p-9f, 0x1p-9f, -FIELD / 2, FH_UP_Z, 2},
    {"far", 0x1p-16f, 0x1p-16f, 10000 * METRE, FH_UP_Y, 3},
    {"huge", 0x1p16f, 0x1p16f, 0, FH_UP_Y, 4},
    {"nearly-flat", 0x1p-16f, 0x1p-126f, 0, FH_UP_Y, 5},
    {"tiny", 0x1p-80f, 0x1p-80f, 0, FH_UP_Z, 6},
    {"vanishing", 0x1p-126f, 0x1p-126f, -FIELD / 2, FH_UP_Y, 7},
};

typedef struct section {
    const char *name;
    void (*hash)(digest *sum, scene *setup);
} section;

static const section sections[] = {
    {"geometry", hash_geometry}, {"heights", hash_heights},   {"rays", hash_rays},
    {"sweeps", hash_sweeps},     {"overlaps", hash_overlaps}, {"grids", hash_grids},
    {"world", hash_world},       {"crowd", hash_crowd},       {"stretch", hash_stretches},
    {"lists", hash_lists},       {"hulls", hash_hulls},       {"travels", hash_travels},
    {"baked", hash_baked},       {"kept", hash_kept_meshes},
};

static bool flushes_denormals(void) {
    volatile float smallest = FLT_MIN;
    const float half = smallest * 0.5f;
    uint32_t bits;
    memcpy(&bits, &half, sizeof bits);
    return bits == 0;
}

/* False if the questions found so little that the hash would prove nothing. */
static bool run_section(const section *part, bool trace) {
    digest sum = {0};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        scene setup = scenes[i];
        char label[64];
        snprintf(label, sizeof label, "%s %s", part->name, setup.name);
        sum.trace = trace ? label : NULL;
        part->hash(&sum, &setup);
    }
    printf("%-8s %016" PRIx64 " %u of %u hit\n", part->name, sum.hash, sum.hits, sum.questions);
    return sum.hits > sum.questions / 10;
}

int main(int argc, char **argv) {
    const bool trace = argc > 1 && strcmp(argv[1], "--trace") == 0;
    fprintf(stderr, "running on %s, %s denormals\n", fh_instruction_set(),
            flushes_denormals() ? "flushes" : "keeps");
    bool meaningful = true;
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++)
        meaningful = run_section(&sections[i], trace) && meaningful;
    if (!meaningful)
        fputs("golden: a section hit almost nothing\n", stderr);
    return meaningful ? 0 : 1;
}
