/* Queries and character steps on many threads at once. Build it with -fsanitize=thread to see races
 * as well as wrong answers. */
#include "robustness/town.h"
#include "support/check.h"
#include "support/scenery.h"

#include <foothold/geometry.h>

#include <pthread.h>

enum { THREADS = 4 };

typedef struct worker {
    const town *site;
    uint64_t result;
} worker;

static void assert_threads_agree(void *(*work)(void *), const town *site) {
    pthread_t threads[THREADS];
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){site, 0};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    worker alone = {site, 0};
    work(&alone);
    for (int i = 0; i < THREADS; i++) {
        assert_true(alone.result != 0 && workers[i].result == alone.result);
    }
}

static void *make_first_calls(void *context) {
    builder list = make_terrain(&(rng){1}, 10);
    const fh_sphere sphere = {list.triangles[0].a, 3};
    const bool touches = fh_sphere_triangle(sphere, list.triangles[0], NULL);
    fh_mesh *mesh = builder_finish(&list);
    ((worker *)context)->result =
        touches * fh_mesh_overlap_sphere(mesh, sphere, NULL, 0) * (uint64_t)fh_instruction_set()[0];
    fh_mesh_destroy(mesh);
    return NULL;
}

/* This comes first, so that the threads are the ones to choose the instruction set. */
TEST(the_first_call_may_be_on_many_threads) {
    assert_threads_agree(make_first_calls, NULL);
}

static void *run_errands(void *context) {
    worker *self = context;
    for (size_t i = 0; i < TOWN_QUERIES / 4; i++) {
        errand job;
        errand_start(&job, self->site, i);
        for (size_t call = 0; call < 2 * reading_call_count; call++) {
            reading_calls[call % reading_call_count].make(&job);
            self->result = 31 * self->result + errand_hash(&job);
        }
    }
    return NULL;
}

TEST(queries_and_characters_share_one_world) {
    static town site;
    town_create(&site, (fh_allocator){0});
    assert_threads_agree(run_errands, &site);
    town_destroy(&site);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_call_may_be_on_many_threads),
        cmocka_unit_test(queries_and_characters_share_one_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
