/* Ids, groups, and the order of adding that breaks every tie. */
#include "support/builder.h"
#include "support/check.h"
#include "support/ledger.h"
#include "support/random.h"

#include <foothold/character.h>

static const fh_aabb slab = {{-4, -1, -4}, {4, 0, 4}};
static const fh_vec3 down = {0, -1, 0};

static fh_collider add_slab(fh_world *world, fh_collider_def def) {
    const fh_collider handle = fh_world_add_box(world, slab, &def, NULL);
    assert_true(handle != 0);
    return handle;
}

TEST(an_id_names_one_collider_until_that_is_removed) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider first = add_slab(world, (fh_collider_def){.id = 77, .group = 5});
    add_slab(world, (fh_collider_def){.id = 0});
    add_slab(world, (fh_collider_def){.id = 0});
    assert_true(fh_world_set_enabled(world, first, false) && fh_world_set_box(world, first, slab));
    assert_true(fh_world_find(world, 77) == first);
    assert_true(fh_world_find(world, 0) == 0 && fh_world_find(world, 78) == 0);
    assert_true(fh_world_find(NULL, 77) == 0 && fh_world_colliders(NULL, NULL, 0) == 0);

    fh_collider_def def;
    fh_error error;
    assert_true(fh_world_describe(world, first, &def) && def.id == 77 && def.group == 5);
    assert_true(fh_world_add_box(world, slab, &def, &error) == 0);
    assert_error(error, FH_ERROR_ARGUMENT, "id is 77");
    assert_int_equal(fh_world_colliders(world, NULL, 0), 3);

    assert_true(fh_world_remove(world, first) && fh_world_find(world, 77) == 0);
    const fh_collider again = add_slab(world, def);
    assert_true(again != first && fh_world_find(world, 77) == again);
    fh_world_destroy(world);
}

/* The ids differ only in their high bits, as packed coordinates may. */
TEST(ids_are_found_through_growth_and_churn) {
    enum { IDS = 700 };
    fh_collider handles[IDS] = {0};
    rng random = {1};
    fh_world *world = fh_world_create(NULL, NULL);
    for (int step = 0; step < 6000; step++) {
        const uint64_t index = random_below(&random, IDS);
        if (handles[index] == 0) {
            handles[index] = add_slab(world, (fh_collider_def){.id = (index + 1) << 50});
        } else {
            assert_true(fh_world_remove(world, handles[index]));
            handles[index] = 0;
        }
        for (uint64_t i = 0; i < IDS && step % 50 == 0; i++) {
            assert_true(fh_world_find(world, (i + 1) << 50) == handles[i]);
        }
    }
    fh_world_destroy(world);
}

TEST(an_id_costs_no_allocation_of_its_own) {
    ledger accounts[2] = {{0}, {0}};
    for (uint64_t with_ids = 0; with_ids < 2; with_ids++) {
        const fh_world_def def = {.allocator = ledger_allocator(&accounts[with_ids])};
        fh_world *world = fh_world_create(&def, NULL);
        for (uint64_t i = 1; i <= 100; i++) {
            add_slab(world, (fh_collider_def){.id = i * with_ids});
        }
        fh_world_destroy(world);
    }
    assert_int_equal(accounts[0].requests, accounts[1].requests);
    assert_int_equal(accounts[1].blocks, 0);
}

TEST(every_tie_goes_by_id_and_then_by_age) {
    static const uint64_t ids[] = {0, UINT64_MAX, 9, 0, 1, (uint64_t)1 << 32};
    static const size_t places[] = {4, 3, 1, 5, 0, 2};
    enum { COUNT = COUNT_OF(ids) };
    fh_collider expected[COUNT];
    fh_world *world = fh_world_create(NULL, NULL);
    for (size_t i = 0; i < COUNT; i++) {
        expected[places[i]] = add_slab(world, (fh_collider_def){.id = ids[i]});
    }
    const fh_capsule above = {{0, 2, 0}, {0, 3, 0}, 0.5f};
    const fh_capsule sunk = {{0, 0.25f, 0}, {0, 1, 0}, 0.5f};
    const fh_obb crate = {.center = {0, 2, 0}, .half_size = {1, 1, 1}};
    const fh_obb sunk_crate = {.half_size = {1, 1, 1}};
    for (size_t room = 1; room <= COUNT; room++) {
        fh_collider all[COUNT];
        fh_collider touched[COUNT];
        fh_collider boxed[COUNT];
        fh_contact contacts[COUNT];
        fh_hit rays[COUNT];
        fh_hit sweeps[COUNT];
        assert_int_equal(fh_world_colliders(world, all, room), COUNT);
        assert_int_equal(fh_world_overlap_colliders(world, sunk, NULL, touched, room), COUNT);
        assert_int_equal(fh_world_overlap_capsule(world, sunk, NULL, contacts, room), COUNT);
        assert_int_equal(fh_world_raycast_all(world, above.a, down, 9, NULL, rays, room), COUNT);
        assert_int_equal(fh_world_sweep_all(world, above, down, 9, NULL, sweeps, room), COUNT);
        assert_int_equal(fh_world_overlap_obb(world, sunk_crate, NULL, boxed, room), COUNT);
        for (size_t i = 0; i < room; i++) {
            assert_true(all[i] == expected[i] && touched[i] == expected[i]);
            assert_true(contacts[i].collider == expected[i] && rays[i].collider == expected[i]);
            assert_true(sweeps[i].collider == expected[i] && boxed[i] == expected[i]);
        }
    }
    for (size_t i = 0; i < COUNT; i++) {
        fh_hit hit;
        assert_true(fh_world_ground(world, above.a, 9, NULL, &hit) && hit.collider == expected[i]);
        assert_true(fh_world_raycast(world, above.a, down, 9, NULL, &hit) &&
                    hit.collider == expected[i]);
        assert_true(fh_world_sweep(world, above, down, 9, NULL, &hit) &&
                    hit.collider == expected[i]);
        assert_true(fh_world_sweep_obb(world, crate, down, 9, NULL, &hit) &&
                    hit.collider == expected[i]);
        fh_character walker;
        assert_true(fh_character_init(&walker, NULL, v3(0, 0.02, 0), NULL));
        assert_true(
            fh_character_step(&walker, world, &(fh_character_input){.crouch = false}, 0.1f, NULL));
        assert_true(walker.grounded && walker.ground.collider == expected[i]);
        assert_true(fh_world_remove(world, expected[i]));
    }
    fh_world_destroy(world);
}

enum { CROWD = 5, TILES = 6, PARTS = CROWD + TILES };

/* A crowd spawns on one spot, on floors that coincide, and two walls that coincide sweep through
 * it. A stride that shares no factor with PARTS shuffles the order in which all that is added. */
static uint64_t hash_of_crowd_streamed_in(size_t stride) {
    fh_world *world = fh_world_create(NULL, NULL);
    fh_character crowd[CROWD];
    for (size_t i = 1; i <= PARTS; i++) {
        const size_t part = i * stride % PARTS;
        const fh_collider_def def = {.id = part + 1, .material = (uint16_t)part};
        if (part < CROWD) {
            assert_true(fh_character_init(&crowd[part], NULL, v3(0, 0.02, 0), NULL));
            crowd[part].def.body =
                fh_world_add_capsule(world, fh_character_capsule(&crowd[part]), &def, NULL);
        } else {
            const fh_aabb wall = {{-2, 0, -4}, {-1.5f, 2, 4}};
            assert_true(fh_world_add_box(world, part < PARTS - 2 ? slab : wall, &def, NULL) != 0);
        }
    }
    rng mixer = {0};
    for (int tick = 0; tick < 90; tick++) {
        for (uint64_t id = PARTS - 1; id <= PARTS; id++) {
            const fh_pose pose = {.position = v3(0.03 * tick, 0, 0)};
            assert_true(fh_world_move(world, fh_world_find(world, id), pose, 0.02f));
        }
        for (size_t i = 0; i < CROWD; i++) {
            assert_true(fh_character_step(&crowd[i], world, &(fh_character_input){.crouch = false},
                                          0.02f, NULL));
            mixer.state = random_bits(&mixer) ^ fh_character_hash(&crowd[i]);
        }
        for (size_t i = 0; i < CROWD; i++) {
            assert_true(fh_character_update_body(&crowd[i], world));
        }
    }
    assert_at_least(ddistance(widen(crowd[0].position), widen(crowd[1].position)), 0.3);
    fh_world_destroy(world);
    return mixer.state;
}

TEST(a_crowd_moves_alike_in_whatever_order_it_was_streamed_in) {
    const uint64_t expected = hash_of_crowd_streamed_in(1);
    for (size_t stride = 2; stride < PARTS; stride++) {
        assert_true(hash_of_crowd_streamed_in(stride) == expected);
    }
}

TEST(queries_and_characters_skip_groups_and_one_way_colliders) {
    const fh_collider_def floors[] = {{.pose.position.y = 2, .group = 7},
                                      {.pose.position.y = 0, .one_way = true},
                                      {.pose.position.y = -2}};
    const fh_filter filters[] = {
        {.skip_group = 8}, {.skip_group = 7}, {.skip_group = 7, .skip_one_way = true}};
    fh_world *world = fh_world_create(NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        add_slab(world, floors[i]);
    }
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        fh_hit hit;
        assert_true(fh_world_ground(world, v3(0, 3, 0), 9, &filters[i], &hit));
        assert_near(hit.point.y, floors[i].pose.position.y, 0);
        fh_character walker;
        assert_true(fh_character_init(&walker, NULL, v3(0, 3, 0), NULL));
        walker.def.filter = filters[i];
        for (int tick = 0; tick < 30; tick++) {
            assert_true(fh_character_step(&walker, world, &(fh_character_input){.crouch = false},
                                          0.05f, NULL));
        }
        assert_near(walker.position.y, floors[i].pose.position.y, 0.02);
    }
    fh_world_destroy(world);
}

TEST(a_characters_hash_covers_its_whole_filter) {
    const fh_filter filters[] = {
        {.skip_group = 0}, {.skip_group = 1}, {.skip_one_way = true}, {.front_faces_only = true}};
    uint64_t hashes[COUNT_OF(filters)];
    fh_character walker;
    assert_true(fh_character_init(&walker, NULL, v3(0, 0, 0), NULL));
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        walker.def.filter = filters[i];
        hashes[i] = fh_character_hash(&walker);
        for (size_t k = 0; k < i; k++) {
            assert_true(hashes[k] != hashes[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_id_names_one_collider_until_that_is_removed),
        cmocka_unit_test(ids_are_found_through_growth_and_churn),
        cmocka_unit_test(an_id_costs_no_allocation_of_its_own),
        cmocka_unit_test(every_tie_goes_by_id_and_then_by_age),
        cmocka_unit_test(a_crowd_moves_alike_in_whatever_order_it_was_streamed_in),
        cmocka_unit_test(queries_and_characters_skip_groups_and_one_way_colliders),
        cmocka_unit_test(a_characters_hash_covers_its_whole_filter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
