#include "harness/cache_line.h"

#include "harness/memory.h"
#include "harness/options.h"
#include "harness/race.h"
#include "harness/table.h"
#include "scenes/maths.h"

#include <stdlib.h>

#define WORDS_A_LINE (64 / sizeof(uint32_t))
#define READS 100000

typedef struct Lines {
    uint32_t *words; /* all zero, which the compiler cannot know */
    size_t count;
    size_t *order; /* the word to read, drawn afresh for each run */
    Random random;
    volatile uint32_t sink;
} Lines;

static void draw_order(void *context) {
    Lines *lines = context;
    for (size_t i = 0; i < READS; i++) {
        lines->order[i] = WORDS_A_LINE * random_below(&lines->random, lines->count);
    }
}

static void read_freely(void *context) {
    Lines *lines = context;
    uint32_t sum = 0;
    for (size_t i = 0; i < READS; i++) {
        sum += lines->words[lines->order[i]];
    }
    lines->sink = sum;
}

static void read_in_turn(void *context) {
    Lines *lines = context;
    uint32_t last = 0;
    for (size_t i = 0; i < READS; i++) {
        last = lines->words[lines->order[i] + last];
    }
    lines->sink = last;
}

void report_cache_line(size_t bytes) {
    Lines lines = {.count = bytes / 64 + 1, .order = ALLOCATE(size_t, READS)};
    lines.words = ALLOCATE(uint32_t, WORDS_A_LINE * lines.count);
    /* Pages that were never written would all be the system's one page of zeros. */
    for (size_t i = 0; i < lines.count; i++) {
        lines.words[WORDS_A_LINE * i] = lines.sink;
    }
    Runner runners[] = {{draw_order, read_freely, &lines, 0},
                        {draw_order, read_in_turn, &lines, 0}};
    race(runners, COUNT_OF(runners), options.rounds);
    table_number("line", NANO * runners[0].seconds / READS);
    table_number("line, waited", NANO * runners[1].seconds / READS);
    free(lines.words);
    free(lines.order);
}
