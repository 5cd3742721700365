/* Queries and character steps on many threads at once. Build it with -fsanitize=thread to see races
 * as well as wrong answers. */
#include "robustness/town.h"
#include "support/check.h"
#include "support/ledger.h"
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

/* Takes and gives up many holds on a mesh that only this world's first collider keeps for it. */
typedef struct tenant {
    fh_world *world;
    const fh_mesh *mesh;
    int hits;
} tenant;

enum { TENANT_ROUNDS = 3000 };

static void *use_shared_mesh(void *context) {
    tenant *self = context;
    const fh_collider_def raised = {.pose.position = {0, 1, 0}};
    for (int i = 0; i < TENANT_ROUNDS; i++) {
        const fh_collider tile = fh_world_add_mesh(self->world, self->mesh, &raised, NULL);
        self->hits += fh_world_set_mesh(self->world, tile, self->mesh) &&
                      fh_world_ground(self->world, v3(0.5, 2, 0.5), 1.5f, NULL, NULL);
        fh_world_remove(self->world, tile);
    }
    fh_world_destroy(self->world);
    return NULL;
}

TEST(worlds_on_different_threads_share_one_mesh) {
    static const float level[4];
    ledger account = {0};
    fh_mesh *grid = fh_mesh_create_grid(
        &(fh_grid_def){
            .heights = level, .columns = 2, .rows = 2, .allocator = ledger_allocator(&account)},
        NULL);
    pthread_t threads[THREADS];
    tenant tenants[THREADS];
    for (int i = 0; i < THREADS; i++) {
        tenants[i] = (tenant){fh_world_create(NULL, NULL), grid, 0};
        assert_true(fh_world_add_mesh(tenants[i].world, grid, NULL, NULL) != 0);
        assert_int_equal(pthread_create(&threads[i], NULL, use_shared_mesh, &tenants[i]), 0);
    }
    fh_mesh_destroy(grid);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(tenants[i].hits, TENANT_ROUNDS);
    }
    assert_int_equal(account.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_call_may_be_on_many_threads),
        cmocka_unit_test(queries_and_characters_share_one_world),
        cmocka_unit_test(worlds_on_different_threads_share_one_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
