#include "shown.h"

#include "stage.h"

static struct {
    fh_collider trigger;
    bool entered;
} events[4];
static size_t event_count;

void on_trigger(fh_collider trigger, bool entered) {
    assert_true(event_count < COUNT_OF(events));
    events[event_count].trigger = trigger;
    events[event_count++].entered = entered;
}

TEST(each_entry_and_exit_is_reported_once) {
    fh_world *world = world_with_floor(0);
    const fh_collider_def def = {.layers = LAYER_TRIGGERS, .sensor = true};
    const fh_collider porch = add_box(world, (fh_aabb){{1, 0, -1}, {3, 2, 1}}, def);
    const fh_collider hall = add_box(world, (fh_aabb){{2, 0, -1}, {9, 2, 1}}, def);
    fh_character walker = settled_character(world, (fh_vec3){0, 0.1f, 0});
    Triggers triggers = {0};
    for (int tick = 0; tick < 120; tick++) {
        assert_true(
            fh_character_step(&walker, world, &(fh_character_input){.walk.x = 3}, DT, NULL));
        update_triggers(world, &walker, &triggers);
    }
    assert_int_equal(event_count, 3);
    assert_true(fh_world_remove(world, hall));
    update_triggers(world, &walker, &triggers);
    assert_int_equal(event_count, 4);
    for (size_t i = 0; i < 4; i++)
        assert_true(events[i].trigger == (i % 2 == 0 ? porch : hall) &&
                    events[i].entered == (i < 2));
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_entry_and_exit_is_reported_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
