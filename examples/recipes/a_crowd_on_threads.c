#include "shown.h"

#include "stage.h"

#ifdef HAVE_PTHREADS
#include <pthread.h>
#endif

enum { PAIRS = 16, COUNT = 2 * PAIRS };

static void step_together(Crowd *crowd) {
    step_range(crowd, 0, COUNT, DT);
}

static void *step_second_half(void *crowd) {
    step_range(crowd, PAIRS, COUNT, DT);
    return NULL;
}

static void step_in_halves(Crowd *crowd) {
#ifdef HAVE_PTHREADS
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, step_second_half, crowd), 0);
    step_range(crowd, 0, PAIRS, DT);
    assert_int_equal(pthread_join(thread, NULL), 0);
#else
    step_second_half(crowd);
    step_range(crowd, 0, PAIRS, DT);
#endif
}

/* Two ranks, one in each half of the array, walk head-on into each other. */
static void clash(fh_character characters[COUNT], void (*step)(Crowd *crowd)) {
    fh_character_input inputs[COUNT];
    Crowd crowd = {world_with_floor(0), characters, inputs, COUNT};
    for (size_t i = 0; i < COUNT; i++) {
        const float side = i < PAIRS ? -1.0f : 1.0f;
        inputs[i] = (fh_character_input){.walk = {-2 * side, 0, 0}};
        const fh_vec3 position = {side, 0.01f, (float)(i % PAIRS)};
        assert_true(spawn(crowd.world, &characters[i], position, NULL));
    }
    for (int tick = 0; tick < 90; tick++) {
        step(&crowd);
        update_bodies(&crowd);
    }
    fh_world_destroy(crowd.world);
}

TEST(bodies_block_however_the_work_is_divided) {
    fh_character whole[COUNT], halved[COUNT];
    clash(whole, step_together);
    clash(halved, step_in_halves);
    for (size_t i = 0; i < COUNT; i++)
        assert_true(fh_character_hash(&whole[i]) == fh_character_hash(&halved[i]));

    const double touching = 0.6, two_steps = 2 * 2 * DT;
    for (size_t i = 0; i < PAIRS; i++)
        assert_near(whole[PAIRS + i].position.x - whole[i].position.x, touching, two_steps);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_block_however_the_work_is_divided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
