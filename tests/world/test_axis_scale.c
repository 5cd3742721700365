/* Colliders that are stretched and mirrored, against their shapes scaled by hand. */
#include "support/judge.h"
#include "support/levels.h"
#include "support/model.h"

/* None, upright, on its side, upside down, and any. */
static fh_quat rotation_of_kind(rng *random, int kind, fh_up up) {
    const fh_quat kinds[] = {{0, 0, 0, 0},
                             quat_about(up_axis(up), random_between(random, 0, 7)),
                             {1, 0, 0, 1},
                             {1, 0, 0, 0}};
    return kind < (int)COUNT_OF(kinds) ? kinds[kind] : random_rotation(random);
}

static void judge_collider(rng *random, entry item, setting where, int query_count) {
    model mirror = model_create(where.up);
    assert_true(model_add(&mirror, item));
    assert_described(&mirror);
    reference scene = model_reference(&mirror, NULL);
    for (int i = 0; i < query_count; i++) {
        const query_input query = random_query(random, &scene, where.unit);
        judge_world(&scene, mirror.world, NULL, &query);
    }
    reference_free(&scene);
    model_free(&mirror);
}

TEST(every_kind_of_shape_answers_as_if_scaled_by_hand) {
    rng random = {1};
    asset assets[ASSET_COUNT];
    make_assets(&random, 1, assets);
    for (int i = 0; i < 600; i++) {
        const setting where = settings[i % SETTING_COUNT];
        const uint32_t shape = random_below(&random, ASSET_COUNT + 2);
        entry item = {.kind = shape < ASSET_COUNT    ? PIECE_TRIANGLE
                              : shape == ASSET_COUNT ? PIECE_BOX
                                                     : PIECE_CAPSULE,
                      .source = &assets[shape % ASSET_COUNT],
                      .box = {{0.5f, -1, -0.3f}, {2, 0.2f, 1}},
                      .capsule = {{1, 0.2f, -1}, {2, 1, 0.5f}, 0.4f},
                      .def = {.scale = (float)where.unit, .material = 9}};
        item.def.pose =
            (fh_pose){where.offset, rotation_of_kind(&random, i / SETTING_COUNT % 6, where.up)};
        item.def.axis_scale = random_axis_scale(&random, i % 4 == 0 ? 30 : 3,
                                                item.kind == PIECE_CAPSULE || i % 7 == 0);
        judge_collider(&random, item, where, 20);
    }
    assets_free(assets);
}

/* The soup stays upright once, and is tilted once. Turning a sliver by hand rounds its normal away,
 * so a soup of those is only scaled, which is exact. */
static void judge_soup(rng *random, builder list, bool has_slivers, setting where,
                       int query_count) {
    const asset source = {.list = list, .mesh = builder_mesh(&list, where.up)};
    for (int kind = 1; kind < 5; kind += 3) {
        entry item = {.source = &source,
                      .def.pose.rotation =
                          rotation_of_kind(random, has_slivers ? 0 : kind, where.up)};
        item.def.axis_scale = random_axis_scale(random, 4, false);
        item.def.axis_scale = at_height(item.def.axis_scale, where.up,
                                        fabsf(height_of(item.def.axis_scale, where.up)));
        judge_collider(random, item, where, query_count);
    }
    fh_mesh_destroy(source.mesh);
    builder_free(&list);
}

TEST(so_does_scenery) {
    rng random = {2};
    for (int i = 0; i < SCENERY_COUNT * SETTING_COUNT; i++) {
        const setting where = settings[i % SETTING_COUNT];
        judge_soup(&random, make_scenery(&random, i / SETTING_COUNT, where),
                   i / SETTING_COUNT == CLUTTER, where, 30);
    }
}

TEST(so_do_real_levels) {
    path_list files = real_levels();
    if (files.count == 0) {
        skip();
    }
    for (size_t i = 0; i < files.count; i++) {
        print_message("%s\n", file_name_of(files.paths[i]));
        judge_soup(&(rng){i}, load_real_level(files.paths[i]), false, settings[0], 15);
    }
    path_list_free(&files);
}

TEST(parts_of_one_size_give_the_bits_of_a_plain_scale) {
    rng random = {3};
    asset assets[ASSET_COUNT];
    make_assets(&random, 1, assets);
    for (int i = 0; i < ASSET_COUNT; i++) {
        entry item = {.source = &assets[i],
                      .def = {.pose.rotation = rotation_of_kind(&random, i, FH_UP_Y), .scale = 3}};
        model plain = model_create(FH_UP_Y), by_axis = model_create(FH_UP_Y);
        assert_true(model_add(&plain, item));
        item.def.scale = 2;
        item.def.axis_scale = v3(1.5, 1.5, 1.5);
        assert_true(model_add(&by_axis, item));
        reference scene = model_reference(&plain, NULL);
        for (int k = 0; k < 50; k++) {
            const query_input query = random_query(&random, &scene, 1);
            assert_models_agree(&plain, &by_axis, (fh_filter){0}, &query);
        }
        reference_free(&scene);
        model_free(&plain);
        model_free(&by_axis);
    }
    assets_free(assets);
}

/* The slope y = x becomes y = -x / 2. Its corners keep their order, so u and v keep their meaning.
 */
TEST(a_stretch_turns_the_normal_and_keeps_u_and_v) {
    fh_mesh *mesh = triangle_mesh((fh_triangle){{0, 0, 0}, {1, 1, 0}, {0, 0, 1}});
    fh_world *world = fh_world_create(NULL, NULL);
    fh_world_add_mesh(world, mesh, &(fh_collider_def){.axis_scale = {-4, 2, 8}}, NULL);
    const dvec normal = dunit(dv(1, 2, 0)), point = {-1, 0.5, 4};
    const fh_vec3 start = narrow(dmove(point, normal, 3)), back = narrow(dscale(normal, -1));
    fh_hit hits[3];
    assert_true(fh_world_ground(world, v3(-1, 3.5, 4), 4, NULL, &hits[0]));
    assert_true(fh_world_raycast(world, start, back, 3.01f, NULL, &hits[1]));
    assert_true(fh_world_sweep(world, ball_at(start, 1), back, 2.01f, NULL, &hits[2]));
    for (int i = 0; i < 3; i++) {
        assert_vec_near(hits[i].point, point, 1e-6);
        assert_vec_near(hits[i].normal, normal, 1e-6);
        assert_vec_near(hits[i].face_normal, normal, 1e-6);
        assert_near(hits[i].distance, i == 2 ? 2 : 3, 1e-6);
        assert_near(hits[i].u, 0.25, 1e-6);
        assert_near(hits[i].v, 0.5, 1e-6);
    }
    assert_false(fh_world_raycast(world, start, back, 2.99f, NULL, NULL));
    assert_false(fh_world_sweep(world, ball_at(start, 1), back, 1.99f, NULL, NULL));
    fh_world_destroy(world);
    fh_mesh_destroy(mesh);
}

/* Stretching by powers of two is exact, so the mesh can be stretched by hand into another. */
TEST(ties_fall_as_in_a_mesh_that_was_built_stretched) {
    rng random = {4};
    builder list = make_building(&random);
    fh_mesh *mesh = builder_mesh(&list, FH_UP_Y);
    fh_world *world = fh_world_create(NULL, NULL);
    fh_world_add_mesh(world, mesh, &(fh_collider_def){.axis_scale = {2, 0.5f, -4}}, NULL);
    builder by_hand = {0};
    for (size_t i = 0; i < list.count; i++) {
        const fh_vec3 a = list.triangles[i].a, b = list.triangles[i].b, c = list.triangles[i].c;
        builder_triangle(&by_hand, v3(2 * a.x, 0.5 * a.y, -4 * a.z),
                         v3(2 * b.x, 0.5 * b.y, -4 * b.z), v3(2 * c.x, 0.5 * c.y, -4 * c.z));
    }
    fh_mesh *built = builder_mesh(&by_hand, FH_UP_Y);
    reference scene = reference_of_mesh(&by_hand, NULL, FH_UP_Y);
    for (int i = 0; i < 2000; i++) {
        const query_input query = random_query(&random, &scene, 1);
        query_announce(&query);
        answers expected = ask_mesh(built, FH_UP_Y, &query);
        answers given = ask_world(world, FH_UP_Y, NULL, &query);
        assert_that(given.sweep.found == expected.sweep.found &&
                    given.ground.found == expected.ground.found);
        assert_that(!given.ground.found ||
                    given.ground.hit.triangle == expected.ground.hit.triangle);
        assert_that(!given.sweep.found ||
                    (given.sweep.hit.triangle == expected.sweep.hit.triangle &&
                     given.sweep.hit.distance == expected.sweep.hit.distance));
        assert_that(given.contact_count == expected.contact_count);
        for (size_t k = 0; k < given.contact_count; k++) {
            assert_that(given.contacts[k].triangle == expected.contacts[k].triangle &&
                        given.contacts[k].depth == expected.contacts[k].depth);
        }
        answers_free(&expected);
        answers_free(&given);
    }
    reference_free(&scene);
    fh_world_destroy(world);
    fh_mesh_destroy(mesh);
    fh_mesh_destroy(built);
    builder_free(&list);
    builder_free(&by_hand);
}

TEST(the_most_uneven_scale_still_answers) {
    builder list = {0};
    builder_box(&list, (fh_aabb){{-1e-11f, -1e11f, -1}, {1e-11f, 1e11f, 1}});
    fh_mesh *mesh = builder_finish(&list);
    fh_world *world = fh_world_create(NULL, NULL);
    assert_true(fh_world_add_mesh(
                    world, mesh, &(fh_collider_def){.axis_scale = {-1e12f, 1e-12f, 1}}, NULL) != 0);
    fh_hit hit;
    assert_true(fh_world_ground(world, v3(9, 5, 0.5), INFINITY, NULL, &hit));
    assert_vec_near(hit.point, dv(9, 0.1, 0.5), 1e-6);
    assert_true(fh_world_raycast(world, v3(5, 4.1, 0), v3(3, -4, 0), INFINITY, NULL, &hit));
    assert_near(hit.distance, 5, 1e-5);
    assert_true(
        fh_world_sweep(world, ball_at(v3(5, 5.1, 0), 1), v3(3, -4, 0), INFINITY, NULL, &hit));
    assert_near(hit.distance, 5, 1e-5);
    assert_vec_near(hit.normal, dv(0, 1, 0), 1e-6);
    assert_true(
        fh_world_sweep(world, ball_at(v3(20, 0, 0), 1), v3(-1, 0.001, 0), INFINITY, NULL, &hit));
    assert_near(hit.distance, 9, 1e-4);
    fh_world_destroy(world);
    fh_mesh_destroy(mesh);
}

/* Mirrored along its up and turned over, a grid is upright again. Mirrored alone, it hangs down. */
TEST(an_edit_of_a_stretched_grid_is_seen_at_once) {
    static const float level[9], high = 100;
    for (int turned = 0; turned < 2; turned++) {
        fh_mesh *grid = checked_grid(&(fh_grid_def){.heights = level, .columns = 3, .rows = 3});
        fh_world *world = fh_world_create(NULL, NULL);
        const fh_collider_def def = {.pose.rotation = {(float)turned, 0, 0, 0},
                                     .axis_scale = {2, -3, turned ? -5.0f : 5.0f}};
        fh_world_add_mesh(world, grid, &def, NULL);
        assert_true(fh_mesh_set_heights(grid, 1, 1, 1, 1, &high, NULL));
        const double peak = turned ? 300 : -300;
        fh_hit hit;
        assert_true(fh_world_ground(world, v3(2, FLT_MAX, 5), INFINITY, NULL, &hit));
        assert_near(hit.point.y, peak, 0);
        assert_true(fh_world_sweep(world, ball_at(v3(2, 2 * peak, 5), 1), v3(0, -peak, 0), 400,
                                   NULL, &hit));
        assert_near(hit.distance, 299, 1e-4);
        fh_world_destroy(world);
        fh_mesh_destroy(grid);
    }
}

TEST(a_bad_axis_scale_is_refused_with_its_cause) {
    static const struct {
        float scale;
        fh_vec3 axis_scale;
        fh_status status;
        const char *text;
    } cases[] = {
        {1, {1, 0, 1}, FH_ERROR_ARGUMENT, "axis_scale has a part that is 0"},
        {1, {0, 0, -1}, FH_ERROR_ARGUMENT, "axis_scale has a part that is 0"},
        {1, {0, NAN, 0}, FH_ERROR_ARGUMENT, "axis_scale is not finite"},
        {1, {1, 1, -INFINITY}, FH_ERROR_ARGUMENT, "axis_scale is not finite"},
        {1e6f, {1, -2e6f, 1}, FH_ERROR_LIMIT, "axis_scale times scale"},
        {1e-6f, {1, 1, 1e-7f}, FH_ERROR_LIMIT, "axis_scale times scale"},
        {1e12f, {FLT_MAX, 1, 1}, FH_ERROR_LIMIT, "axis_scale times scale"},
        {1, {1, 1, -1e12f}, FH_ERROR_LIMIT, "reaches past FH_MAX_COORDINATE"},
    };
    const fh_aabb box = {{0, 0, 0}, {2, 2, 2}};
    fh_world *world = fh_world_create(NULL, NULL);
    fh_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fh_collider_def def = {.scale = cases[i].scale, .axis_scale = cases[i].axis_scale};
        assert_true(fh_world_add_box(world, box, &def, &error) == 0);
        assert_error(error, cases[i].status, cases[i].text);
    }
    const fh_collider_def uneven = {.axis_scale = {2, -2, 3}};
    assert_true(fh_world_add_capsule(world, ball_at(v3(0, 0, 0), 1), &uneven, &error) == 0);
    assert_error(error, FH_ERROR_ARGUMENT, "a capsule must stay round");
    assert_int_equal(fh_world_overlap_colliders(world, ball_at(v3(0, 0, 0), 9), NULL, NULL, 0), 0);
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_shape_answers_as_if_scaled_by_hand),
        cmocka_unit_test(so_does_scenery),
        cmocka_unit_test(so_do_real_levels),
        cmocka_unit_test(parts_of_one_size_give_the_bits_of_a_plain_scale),
        cmocka_unit_test(a_stretch_turns_the_normal_and_keeps_u_and_v),
        cmocka_unit_test(ties_fall_as_in_a_mesh_that_was_built_stretched),
        cmocka_unit_test(the_most_uneven_scale_still_answers),
        cmocka_unit_test(an_edit_of_a_stretched_grid_is_seen_at_once),
        cmocka_unit_test(a_bad_axis_scale_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
