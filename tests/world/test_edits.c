/* A world sees each edit of its grids at once, and its colliders keep their meshes alive. */
#include "support/judge.h"
#include "support/ledger.h"
#include "support/model.h"

#include <foothold/character.h>

enum { SIDE = 5, SAMPLES = SIDE * SIDE };

static const float level[SAMPLES];
static const fh_grid_def level_grid = {.heights = level, .columns = SIDE, .rows = SIDE};

/* Moves the whole surface, often far from where it was, and reads it back for the oracle. */
static void reshape(rng *random, const fh_grid_def *def, asset *ground) {
    float heights[SAMPLES];
    const double base = random_between(random, -40, 40);
    for (size_t i = 0; i < SAMPLES; i++) {
        heights[i] = (float)random_between(random, base, base + 2);
    }
    assert_true(fh_mesh_set_heights(ground->mesh, 0, 0, SIDE, SIDE, heights, NULL));
    fh_grid_def edited = *def;
    edited.heights = heights;
    builder_free(&ground->list);
    ground->list = read_back_grid(&edited, ground->mesh);
}

/* In turn: as built, shifted, turned about the up axis and tilted. */
static fh_pose pose_of_kind(rng *random, size_t kind, fh_up up) {
    const fh_vec3 position = narrow(random_near(random, dv(0, 0, 0), 6));
    const fh_quat yaw = quat_about(up_axis(up), random_between(random, 0, 7));
    const fh_pose poses[] = {{.position = {0, 0, 0}},
                             {.position = position},
                             {position, yaw},
                             {position, random_rotation(random)}};
    return poses[kind % COUNT_OF(poses)];
}

static void compare_with_a_later_world(rng *random, const model *mirror) {
    reference scene = model_reference(mirror, NULL);
    model later = model_rebuild(mirror);
    for (int i = 0; i < 30; i++) {
        const query_input query = random_query(random, &scene, 1);
        judge_world(&scene, mirror->world, NULL, &query);
        assert_models_agree(mirror, &later, (fh_filter){0}, &query);
    }
    model_free(&later);
    reference_free(&scene);
}

/* The grid lies on its side, so that its heights run along X. */
TEST(a_tilted_16_bit_grid_is_found_at_either_end_of_its_range) {
    for (int sign = -1; sign <= 1; sign += 2) {
        const uint16_t middle[4] = {30000, 30000, 30000, 30000};
        const fh_grid_def def = {
            .heights16 = middle, .columns = 2, .rows = 2, .scale = {1, (float)sign / 64, 1}};
        fh_mesh *grid = checked_grid(&def);
        fh_world *world = fh_world_create(NULL, NULL);
        fh_world_add_mesh(world, grid, &(fh_collider_def){.pose.rotation = {0, 0, -1, 1}}, NULL);
        for (int sample = 0; sample <= UINT16_MAX; sample += UINT16_MAX) {
            const float h = (float)sample;
            const float x = h * def.scale.y;
            assert_true(fh_mesh_set_heights(grid, 0, 0, 2, 2, (float[]){h, h, h, h}, NULL));
            fh_hit hit;
            assert_true(
                fh_world_raycast(world, v3(x + 1, -0.5, 0.25), v3(-1, 0, 0), 1, NULL, &hit));
            assert_near(hit.distance, 1, 0);
        }
        fh_world_destroy(world);
        fh_mesh_destroy(grid);
    }
}

/* Forty grids in one place overflow the spatial hash, and four do not. */
TEST(an_edit_gives_the_same_answers_before_and_after_the_add) {
    rng random = {1};
    for (int trial = 0; trial < 4; trial++) {
        fh_grid_def def = level_grid;
        def.up = trial % 2 == 0 ? FH_UP_Y : FH_UP_Z;
        asset ground = {.mesh = checked_grid(&def)};
        model mirror = model_create(def.up);
        for (size_t i = 0; i < (trial < 2 ? 4u : 40u); i++) {
            entry tile = {
                .kind = PIECE_TRIANGLE, .source = &ground, .def.scale = i < 20 ? 1 : 1.5f};
            tile.def.pose = pose_of_kind(&random, i, def.up);
            assert_true(model_add(&mirror, tile));
        }
        for (size_t round = 0; round < 8; round++) {
            reshape(&random, &def, &ground);
            compare_with_a_later_world(&random, &mirror);
            for (size_t i = 0; i < mirror.count; i++) {
                assert_true(
                    model_move(&mirror, i, pose_of_kind(&random, i + round / 3, def.up), 0.1f));
            }
        }
        model_free(&mirror);
        fh_mesh_destroy(ground.mesh);
        builder_free(&ground.list);
    }
}

static void set_level(fh_mesh *grid, float height) {
    float heights[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        heights[i] = height;
    }
    assert_true(fh_mesh_set_heights(grid, 0, 0, SIDE, SIDE, heights, NULL));
}

TEST(every_world_sees_an_edit_to_either_limit) {
    fh_mesh *grid = checked_grid(&level_grid);
    fh_world *worlds[2];
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        worlds[i] = fh_world_create(NULL, NULL);
        fh_world_add_mesh(worlds[i], grid, NULL, NULL);
    }
    const float heights[] = {FH_MAX_COORDINATE, -FH_MAX_COORDINATE, 3};
    for (size_t i = 0; i < COUNT_OF(heights) * COUNT_OF(worlds); i++) {
        const float height = heights[i / 2];
        set_level(grid, height);
        fh_hit hit;
        assert_true(fh_world_ground(worlds[i % 2], v3(1, FLT_MAX, 1), INFINITY, NULL, &hit));
        assert_near(hit.point.y, height, 0);
        assert_true(
            fh_world_raycast(worlds[i % 2], v3(1, 0, 1), v3(0, height, 0), INFINITY, NULL, &hit));
        assert_near(hit.distance, fabsf(height), 0);
    }
    fh_world_destroy(worlds[0]);
    fh_world_destroy(worlds[1]);
    fh_mesh_destroy(grid);
}

/* Returns the hash of a character that rides a turning grid whose surface is at -30. */
static uint64_t ride_a_sunken_grid(bool edits_first, double tilt) {
    fh_mesh *grid = checked_grid(&level_grid);
    fh_world *world = fh_world_create(NULL, NULL);
    set_level(grid, edits_first ? -30.0f : 0.0f);
    const fh_collider tile = fh_world_add_mesh(world, grid, NULL, NULL);
    set_level(grid, -30);
    fh_character rider;
    assert_true(fh_character_init(&rider, NULL, v3(2, -30, 2), NULL));
    const fh_character_input idle = {.jump_speed = 0};
    fh_pose pose = {.position = {0, 0, 0}};
    for (int tick = 0; tick < 60; tick++) {
        assert_true(fh_character_step(&rider, world, &idle, 0.02f, NULL));
        assert_that(rider.grounded);
        assert_vec_near(rider.position, dtransform(pose, 1, dv(2, -30, 2)), 0.05);
        pose = (fh_pose){v3(0.2 * tick, 0, 0), quat_about(dunit(dv(tilt, 1, 0)), 0.01 * tick)};
        assert_true(fh_world_move(world, tile, pose, 0.02f));
    }
    fh_world_destroy(world);
    fh_mesh_destroy(grid);
    return fh_character_hash(&rider);
}

TEST(a_character_rides_an_edited_grid) {
    assert_that(ride_a_sunken_grid(true, 0) == ride_a_sunken_grid(false, 0));
    assert_that(ride_a_sunken_grid(true, 0.1) == ride_a_sunken_grid(false, 0.1));
}

static fh_mesh *counted_grid(ledger *account) {
    fh_grid_def def = level_grid;
    def.allocator = ledger_allocator(account);
    return checked_grid(&def);
}

TEST(a_mesh_is_freed_with_its_last_hold) {
    for (int last = 0; last < 4; last++) {
        ledger account = {0};
        fh_mesh *grid = counted_grid(&account);
        fh_mesh *other = checked_grid(&level_grid);
        fh_world *world = fh_world_create(NULL, NULL);
        fh_world *second = fh_world_create(NULL, NULL);
        const fh_collider removed = fh_world_add_mesh(world, grid, NULL, NULL);
        const fh_collider swapped = fh_world_add_mesh(world, other, NULL, NULL);
        assert_true(fh_world_set_mesh(world, swapped, grid));
        assert_true(
            fh_world_set_enabled(second, fh_world_add_mesh(second, grid, NULL, NULL), false));
        for (int i = 1; i <= 4; i++) {
            assert_that(account.blocks > 0 && fh_mesh_height(grid, 1, 1, NULL));
            const int hold = (last + i) % 4;
            if (hold == 0) {
                fh_mesh_destroy(grid);
            } else if (hold == 1) {
                assert_true(fh_world_remove(world, removed));
            } else if (hold == 2) {
                assert_true(fh_world_set_mesh(world, swapped, grid));
                assert_true(fh_world_set_mesh(world, swapped, other));
            } else {
                fh_world_destroy(second);
            }
        }
        assert_int_equal(account.blocks, 0);
        fh_mesh_destroy(other);
        fh_world_destroy(world);
    }
}

TEST(a_refused_call_takes_no_hold_and_gives_up_none) {
    ledger kept = {0};
    ledger refused = {0};
    ledger of_world = {0};
    fh_mesh *first = counted_grid(&kept);
    fh_mesh *second = counted_grid(&refused);
    fh_world *world =
        fh_world_create(&(fh_world_def){.allocator = ledger_allocator(&of_world)}, NULL);
    const fh_collider tile = fh_world_add_mesh(world, first, &(fh_collider_def){.scale = 2}, NULL);
    fh_mesh_destroy(first);

    set_level(second, FH_MAX_COORDINATE);
    assert_false(fh_world_set_mesh(world, tile, second) || fh_world_set_mesh(world, tile, NULL));
    assert_false(fh_world_set_mesh(world, 0, second) || fh_world_set_mesh(NULL, tile, second));
    assert_that(fh_world_add_mesh(world, second, &(fh_collider_def){.scale = -1}, NULL) == 0);
    of_world.byte_cap = of_world.bytes;
    while (fh_world_add_capsule(world, (fh_capsule){.radius = 0}, NULL, NULL) != 0) {
    }
    assert_that(fh_world_add_mesh(world, second, NULL, NULL) == 0);
    fh_mesh_destroy(second);
    assert_int_equal(refused.blocks, 0);

    assert_that(kept.blocks > 0 && fh_world_ground(world, v3(7, 1, 7), 2, NULL, NULL));
    fh_world_destroy(world);
    assert_int_equal(kept.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_gives_the_same_answers_before_and_after_the_add),
        cmocka_unit_test(every_world_sees_an_edit_to_either_limit),
        cmocka_unit_test(a_tilted_16_bit_grid_is_found_at_either_end_of_its_range),
        cmocka_unit_test(a_character_rides_an_edited_grid),
        cmocka_unit_test(a_mesh_is_freed_with_its_last_hold),
        cmocka_unit_test(a_refused_call_takes_no_hold_and_gives_up_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
