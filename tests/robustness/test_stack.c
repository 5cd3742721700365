/* Measures and prints the most stack that each call uses. A thread is given a stack full of a known
 * pattern, and what is left of the pattern shows how deep the calls went. */
#define _POSIX_C_SOURCE 200112L

#include "robustness/town.h"
#include "support/baked.h"
#include "support/check.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || !defined(__OPTIMIZE__)
#define FRAMES_ARE_INFLATED true
#else
#define FRAMES_ARE_INFLATED false
#endif

enum { STACK_SIZE = 1 << 20, PAGE_SIZE_BOUND = 1 << 16, PATTERN = 0xa7 };

/* The fibers of a job system often have 64 KiB. */
enum { QUERY_LIMIT = 24 << 10, WORLD_BATCH_LIMIT = 48 << 10, CHARACTER_LIMIT = 48 << 10 };

static int limit_of(const char *call) {
    if (strcmp(call, "fh_world_heights") == 0) {
        return WORLD_BATCH_LIMIT;
    }
    return strstr(call, "character") != NULL ? CHARACTER_LIMIT : QUERY_LIMIT;
}

typedef struct trial {
    const reading_call *call;
    errand *jobs;
    uintptr_t top; /* of the stack as the calls find it */
} trial;

/* A character needs a few steps to land before it can climb and slide. */
static void *make_calls(void *context) {
    trial *run = context;
    const int repeats = strstr(run->call->name, "character") != NULL ? 4 : 1;
    run->top = (uintptr_t)__builtin_frame_address(0);
    for (int i = 0; i < repeats * TOWN_QUERIES; i++) {
        run->call->make(&run->jobs[i / repeats]);
    }
    return NULL;
}

static size_t stack_used(trial *run) {
    void *stack = NULL;
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(posix_memalign(&stack, PAGE_SIZE_BOUND, STACK_SIZE), 0);
    const unsigned char *deepest = memset(stack, PATTERN, STACK_SIZE);
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, STACK_SIZE), 0);
    assert_int_equal(pthread_create(&thread, &attributes, make_calls, run), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    while (*deepest == PATTERN) {
        deepest++;
    }
    const size_t used = run->top - (uintptr_t)deepest;
    free(stack);
    return used;
}

TEST(every_call_fits_a_small_stack) {
    if (FRAMES_ARE_INFLATED) {
        skip();
    }
    static town site;
    static errand jobs[TOWN_QUERIES];
    town_create(&site, (fh_allocator){0});
    for (size_t i = 0; i < TOWN_QUERIES; i++) {
        errand_start(&jobs[i], &site, i);
    }
    print_message("bytes of stack, with %s\n", fh_instruction_set());
    for (size_t i = 0; i < reading_call_count; i++) {
        trial run = {&reading_calls[i], jobs, 0};
        make_calls(&run); /* the dynamic linker has frames of its own the first time */
        const size_t used = stack_used(&run);
        print_message("%-28s %6zu\n", run.call->name, used);
        assert_between((double)used, 1, limit_of(run.call->name));
    }
    town_destroy(&site);
}

TEST(a_step_among_movers_fits_a_small_stack) {
    if (FRAMES_ARE_INFLATED) {
        skip();
    }
    static town site;
    static errand jobs[TOWN_QUERIES];
    town_create(&site, (fh_allocator){0});
    for (size_t i = 0; i < TOWN_QUERIES; i++) {
        errand_start(&jobs[i], &site, i);
        assert_true(fh_character_step(&jobs[i].body, site.world, &jobs[i].input, 0.1f, NULL));
    }
    for (size_t i = 0; i < reading_call_count; i++) {
        trial run = {&reading_calls[i], jobs, 0};
        if (strstr(run.call->name, "character") != NULL) {
            town_move(&site, (int)i);
            const size_t used = stack_used(&run);
            print_message("%-28s %6zu\n", run.call->name, used);
            assert_between((double)used, 1, CHARACTER_LIMIT);
        }
    }
    town_destroy(&site);
}

/* The second load builds the index again. */
static void bake_and_load(const fh_mesh *mesh) {
    const baked save = bake_mesh(mesh);
    const baked foreign = baked_with_foreign_index(save, UINT32_MAX, 0);
    fh_mesh_destroy(baked_load(save));
    fh_mesh_destroy(baked_load(foreign));
    free(save.bytes);
    free(foreign.bytes);
}

static void build_and_move_a_town(errand *unused) {
    static town site;
    static bool is_done;
    (void)unused;
    if (!is_done) {
        town_create(&site, (fh_allocator){0});
        for (size_t i = 0; i < TOWN_MESHES; i++) {
            bake_and_load(site.meshes[i]);
        }
        town_move(&site, 1);
        town_destroy(&site);
        is_done = true;
    }
}

TEST(building_a_level_fits_a_small_stack) {
    if (FRAMES_ARE_INFLATED) {
        skip();
    }
    static errand jobs[TOWN_QUERIES];
    const reading_call building = {"building", build_and_move_a_town};
    trial run = {&building, jobs, 0};
    const size_t used = stack_used(&run);
    print_message("%-28s %6zu\n", building.name, used);
    assert_between((double)used, 1, 56 << 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_fits_a_small_stack),
        cmocka_unit_test(a_step_among_movers_fits_a_small_stack),
        cmocka_unit_test(building_a_level_fits_a_small_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
