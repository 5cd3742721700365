/* Which colliders a query sees, and which of several equal ones it reports. */
#include "support/judge.h"

static const fh_aabb slab = {{-5, -1, -5}, {5, 0, 5}};

/* Every query reaches the top of any slab. */
static const query_input from_above = {{{1, 0.5f, 1}, {1, 2, 1}, 0.25f}, {0, -1, 0}, 9};
static const query_input sunk = {{{1, 0.125f, 1}, {1, 2, 1}, 0.25f}, {0, -1, 0}, 9};

/* The collider that every query reports first, or 0. */
static fh_collider seen(const fh_world *world, const fh_filter *filter) {
    answers clear = ask_world(world, FH_UP_Y, filter, &from_above);
    answers inside = ask_world(world, FH_UP_Y, filter, &sunk);
    const fh_collider first = inside.collider_count > 0 ? inside.colliders[0] : 0;
    const maybe_hit hits[] = {clear.ground, clear.ray, clear.sweep, inside.sweep};
    for (size_t i = 0; i < COUNT_OF(hits); i++) {
        assert_that((hits[i].found ? hits[i].hit.collider : 0) == first);
    }
    assert_that(first == 0 || inside.contacts[0].collider == first);
    answers_free(&clear);
    answers_free(&inside);
    return first;
}

static fh_collider add_slab(fh_world *world, fh_collider_def def) {
    return fh_world_add_box(world, slab, &def, NULL);
}

TEST(no_world_and_an_empty_one_have_nothing) {
    fh_world *world = fh_world_create(NULL, NULL);
    assert_true(seen(NULL, NULL) == 0 && seen(world, NULL) == 0);
    fh_world_remove(world, add_slab(world, (fh_collider_def){0}));
    assert_true(seen(world, NULL) == 0);
    fh_mesh *empty = builder_finish(&(builder){0});
    const fh_collider nothing = fh_world_add_mesh(world, empty, NULL, NULL);
    assert_true(fh_world_teleport(world, nothing, (fh_pose){{1, 2, 3}, {1, 2, 3, 4}}));
    assert_true(seen(world, NULL) == 0);
    fh_world_destroy(world);
    fh_mesh_destroy(empty);
}

TEST(layers_select_and_skip) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider plain = add_slab(world, (fh_collider_def){0});
    const fh_collider both = add_slab(world, (fh_collider_def){.layers = 2 | 4});
    const fh_collider top_bit = add_slab(world, (fh_collider_def){.layers = 1u << 31});
    assert_true(seen(world, NULL) == plain && seen(world, &(fh_filter){0}) == plain);
    assert_true(seen(world, &(fh_filter){.only_layers = 1}) == plain);
    assert_true(seen(world, &(fh_filter){.only_layers = 4 | 8}) == both);
    assert_true(seen(world, &(fh_filter){.only_layers = 8}) == 0);
    assert_true(seen(world, &(fh_filter){.skip_layers = 1 | 2}) == top_bit);
    assert_true(seen(world, &(fh_filter){.only_layers = 2, .skip_layers = 4}) == 0);
    assert_true(seen(world, &(fh_filter){.skip = plain}) == both);

    assert_true(fh_world_set_layers(world, plain, 8) && fh_world_set_layers(world, top_bit, 0));
    assert_true(seen(world, &(fh_filter){.only_layers = 8}) == plain);
    assert_true(seen(world, &(fh_filter){.only_layers = 1}) == top_bit);
    fh_world_destroy(world);
}

TEST(a_sensor_is_seen_only_by_a_filter_that_names_its_layer) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider water = add_slab(world, (fh_collider_def){.layers = 2, .sensor = true});
    assert_true(seen(world, NULL) == 0 && seen(world, &(fh_filter){.skip_layers = 1}) == 0);
    assert_true(seen(world, &(fh_filter){.only_layers = 1}) == 0);
    assert_true(seen(world, &(fh_filter){.only_layers = 3}) == water);
    assert_true(seen(world, &(fh_filter){.only_layers = 2, .skip = water}) == 0);
    fh_world_destroy(world);
}

TEST(queries_see_a_one_way_collider_from_every_side) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider ledge = add_slab(world, (fh_collider_def){.one_way = true});
    assert_true(seen(world, NULL) == ledge);
    assert_true(fh_world_raycast(world, v3(0, -5, 0), v3(0, 1, 0), 9, NULL, NULL));
    assert_true(fh_world_sweep(world, ball_at(v3(0, -5, 0), 1), v3(0, 1, 0), 9, NULL, NULL));
    fh_world_destroy(world);
}

TEST(a_disabled_collider_can_be_moved_and_keeps_its_place) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider first = add_slab(world, (fh_collider_def){.pose.position.x = 100});
    const fh_collider second = add_slab(world, (fh_collider_def){0});
    assert_true(fh_world_set_enabled(world, first, false) &&
                fh_world_set_enabled(world, first, false));
    assert_true(fh_world_teleport(world, first, (fh_pose){0}));
    assert_true(seen(world, NULL) == second);
    assert_true(fh_world_set_enabled(world, first, true) &&
                fh_world_set_enabled(world, first, true));
    assert_true(seen(world, NULL) == first);
    assert_true(fh_world_set_enabled(world, first, false) && fh_world_remove(world, first));
    assert_true(seen(world, NULL) == second);
    fh_world_destroy(world);
}

TEST(ties_go_to_the_collider_added_first_whatever_its_kind_or_slot) {
    enum { COUNT = 40 };
    builder list = {0};
    builder_floor(&list, 0, 5);
    fh_mesh *sheet = builder_finish(&list);
    fh_world *world = fh_world_create(NULL, NULL);
    fh_collider queue[COUNT] = {0};
    for (int i = 0; i < 4 * COUNT; i++) {
        fh_world_remove(world, queue[i % COUNT]);
        const fh_collider_def def = {.pose.position.x = (float)(i % 5)};
        queue[i % COUNT] =
            i % 3 ? add_slab(world, def) : fh_world_add_mesh(world, sheet, &def, NULL);
        assert_true(seen(world, NULL) == queue[i < COUNT ? 0 : (i + 1) % COUNT]);
    }
    fh_world_destroy(world);
    fh_mesh_destroy(sheet);
}

TEST(touched_colliders_come_in_the_order_of_adding_at_any_capacity) {
    enum { COUNT = 300 };
    fh_world *world = fh_world_create(NULL, NULL);
    fh_collider added[COUNT];
    rng random = {1};
    for (int i = 0; i < COUNT; i++) {
        added[i] = add_slab(world, (fh_collider_def){.pose.position = narrow(
                                                         random_near(&random, dv(0, 0, 0), 50))});
    }
    for (size_t capacity = 0; capacity <= COUNT; capacity++) {
        fh_collider found[COUNT + 1] = {0};
        assert_int_equal(
            fh_world_overlap_colliders(world, ball_at(v3(0, 0, 0), 100), NULL, found, capacity),
            COUNT);
        assert_memory_equal(found, added, capacity * sizeof(fh_collider));
        assert_true(found[capacity] == 0);
    }
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_world_and_an_empty_one_have_nothing),
        cmocka_unit_test(layers_select_and_skip),
        cmocka_unit_test(a_sensor_is_seen_only_by_a_filter_that_names_its_layer),
        cmocka_unit_test(queries_see_a_one_way_collider_from_every_side),
        cmocka_unit_test(a_disabled_collider_can_be_moved_and_keeps_its_place),
        cmocka_unit_test(ties_go_to_the_collider_added_first_whatever_its_kind_or_slot),
        cmocka_unit_test(touched_colliders_come_in_the_order_of_adding_at_any_capacity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
