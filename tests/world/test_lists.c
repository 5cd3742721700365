/* Every hit of a ray or a sweep, the fronts of triangles, and reading shapes back. The judges in
 * support/judge_lists.c also put these queries to every random world and real level. */
#include "support/judge.h"
#include "support/levels.h"
#include "support/scenery.h"

#include <stdlib.h>

static const fh_vec3 down = {0, -1, 0};
static const fh_aabb everywhere = {{-INFINITY, -INFINITY, -INFINITY},
                                   {INFINITY, INFINITY, INFINITY}};
static const fh_filter fronts = {.front_faces_only = true};

static hit_list ray_hits(hit_source source, fh_vec3 origin, fh_vec3 direction) {
    return ask_all_hits(source, &(query_input){ball_at(origin, 0), direction, FLT_MAX});
}

static size_t count_ray_hits(hit_source source, fh_vec3 origin, fh_vec3 direction) {
    const hit_list list = ray_hits(source, origin, direction);
    free(list.hits);
    return list.count;
}

/* Discs of many triangles round the Y axis, one at each whole height. */
static fh_mesh *stack_of_fans(int layers, int blades) {
    builder list = {0};
    for (int i = 0; i < layers * blades; i++) {
        const int layer = i / blades;
        const double from = 6.283185307179586 * (i % blades) / blades;
        const double to = 6.283185307179586 * ((i + 1) % blades) / blades;
        builder_triangle(&list, v3(0, layer, 0), v3(cos(to), layer, sin(to)),
                         v3(cos(from), layer, sin(from)));
    }
    return builder_finish(&list);
}

TEST(a_shared_edge_or_vertex_is_listed_once_by_its_lowest_triangle) {
    enum { LAYERS = 40, BLADES = 300 };
    fh_mesh *mesh = stack_of_fans(LAYERS, BLADES);
    for (int i = 0; i < 2; i++) {
        const hit_list list = ray_hits((hit_source){.mesh = mesh}, v3(0.5 * i, LAYERS, 0), down);
        assert_int_equal(list.count, LAYERS);
        for (size_t k = 0; k < LAYERS; k++) {
            assert_int_equal(list.hits[k].triangle, (LAYERS - 1 - k) * BLADES);
            assert_near(list.hits[k].distance, (double)k + 1, 0);
        }
        free(list.hits);
    }
    assert_int_equal(fh_mesh_raycast_all(mesh, v3(0, LAYERS, 0), down, 3, NULL, 9), 3);
    fh_mesh_destroy(mesh);
}

TEST(surfaces_that_only_coincide_or_cross_are_each_listed) {
    builder list = {0};
    builder_floor(&list, 0, 4);
    builder_floor(&list, 0, 4);
    builder_quad(&list, v3(1, 0, 2), v3(1, 0, 3), v3(1, 1, 3), v3(1, 1, 2));
    fh_mesh *mesh = builder_finish(&list);
    assert_int_equal(count_ray_hits((hit_source){.mesh = mesh}, v3(2, 1, 1), down), 2);
    assert_int_equal(count_ray_hits((hit_source){.mesh = mesh}, v3(0, 1, 2.5), v3(1, -1, 0)), 3);
    fh_mesh_destroy(mesh);
}

/* The floor is one sheet, so a ray from above goes through it once, however low it comes in. */
TEST(a_floor_with_t_junctions_is_listed_once_along_its_seams) {
    rng random = {1};
    for (int trial = 0; trial < 40; trial++) {
        const fh_pose pose = {v3(30, 0, -20), quat_about(dv(0, 1, 0), 0.37 * trial)};
        builder list = {0};
        builder_quad(&list, v3(-9, 0, -9), v3(-9, 0, 9), v3(0, 0, 9), v3(0, 0, -9));
        for (int z = -9; z < 9; z++) {
            builder_quad(&list, v3(0, 0, z), v3(0, 0, z + 1), v3(1, 0, z + 1), v3(1, 0, z));
        }
        builder_transform(&list, pose, 1);
        fh_mesh *mesh = builder_finish(&list);
        for (int i = 0; i < 200; i++) {
            const double along = i % 2 ? random_between(&random, -8, 8) : i % 16 - 8;
            const dvec target = dtransform(pose, 1, dv(0, 0, along));
            dvec origin = random_near(&random, target, 5);
            origin.y = random_magnitude(&random, 0.05, 5);
            const fh_vec3 direction = narrow(dsub(target, widen(narrow(origin))));
            assert_int_equal(count_ray_hits((hit_source){.mesh = mesh}, narrow(origin), direction),
                             fh_mesh_raycast(mesh, narrow(origin), direction, FLT_MAX, NULL));
        }
        fh_mesh_destroy(mesh);
    }
}

TEST(bad_input_lists_nothing) {
    fh_world *world = fh_world_create(NULL, NULL);
    fh_mesh *mesh = stack_of_fans(2, 4);
    fh_world_add_mesh(world, mesh, NULL, NULL);
    const query_input good = {ball_at(v3(0, 5, 0), 1), down, 9};
    for (size_t way = 0;; way++) {
        query_input bad = good;
        if (!spoil(&bad.direction, sizeof bad.direction, way)) {
            break;
        }
        assert_int_equal(fh_mesh_raycast_all(mesh, bad.capsule.a, bad.direction, 9, NULL, 0), 0);
        assert_int_equal(fh_world_raycast_all(world, bad.direction, down, 9, NULL, NULL, 0), 0);
        assert_int_equal(fh_world_sweep_all(world, bad.capsule, bad.direction, 9, NULL, NULL, 0),
                         0);
    }
    assert_int_equal(fh_mesh_raycast_all(NULL, good.capsule.a, down, 9, NULL, 0), 0);
    assert_int_equal(fh_world_raycast_all(NULL, good.capsule.a, down, 9, NULL, NULL, 0), 0);
    assert_int_equal(fh_world_sweep_all(NULL, good.capsule, down, 9, NULL, NULL, 0), 0);
    assert_int_equal(fh_world_triangles(NULL, everywhere, NULL, NULL, NULL, 0), 0);
    assert_int_equal(
        fh_world_triangles(world, (fh_aabb){{1, 0, 0}, {0, 1, 1}}, NULL, NULL, NULL, 0), 0);
    assert_int_equal(
        fh_world_triangles(world, (fh_aabb){{NAN, 0, 0}, {1, 1, 1}}, NULL, NULL, NULL, 0), 0);
    fh_world_destroy(world);
    fh_mesh_destroy(mesh);
}

/* ---- Closed shapes, in any pose and mirrored or stretched in any way ---- */

enum { CLOSED_SOUP, CLOSED_BOX, CLOSED_CAPSULE, CLOSED_HULL, CLOSED_KINDS };

static const fh_aabb crate = {{-1, -2, -3}, {1, 2, 3}};
static const fh_capsule pill = {{-1, 0.5f, -1}, {1, -0.5f, 1}, 1};

static fh_collider_def random_placement(rng *random, bool may_stretch) {
    fh_collider_def def = {.pose.position = narrow(random_near(random, dv(0, 0, 0), 9))};
    def.pose.rotation = random_rotation(random);
    double parts[3];
    for (int i = 0; i < 3; i++) {
        parts[i] = may_stretch ? random_magnitude(random, 0.5, 2) : 1.5;
        parts[i] *= random_chance(random, 0.5) ? -1 : 1;
    }
    def.axis_scale = v3(parts[0], parts[1], parts[2]);
    return def;
}

/* Each holds its own origin. */
static fh_collider add_closed_shape(fh_world *world, int kind, const fh_collider_def *def) {
    if (kind == CLOSED_BOX || kind == CLOSED_CAPSULE) {
        return kind == CLOSED_BOX ? fh_world_add_box(world, crate, def, NULL)
                                  : fh_world_add_capsule(world, pill, def, NULL);
    }
    builder list = {0};
    builder_box(&list, crate);
    for (size_t i = 0; i < list.count; i++) {
        const fh_triangle face = list.triangles[i];
        if (ddot(oracle_normal(widen_triangle(face)), widen(face.a)) < 0) {
            list.triangles[i] = (fh_triangle){face.a, face.c, face.b};
        }
    }
    const fh_mesh_def corners = builder_def(&list);
    fh_mesh *mesh =
        kind == CLOSED_HULL ? fh_mesh_create_hull(&corners, NULL) : fh_mesh_create(&corners, NULL);
    builder_free(&list);
    assert_int_equal(count_ray_hits((hit_source){.mesh = mesh}, v3(0, 9, 0), down),
                     kind == CLOSED_HULL ? 1 : 2);
    const fh_collider handle = fh_world_add_mesh(world, mesh, def, NULL);
    fh_mesh_destroy(mesh);
    return handle;
}

TEST(a_closed_shape_shows_its_front_only_from_outside) {
    rng random = {2};
    for (int trial = 0; trial < 400; trial++) {
        const int kind = trial % CLOSED_KINDS;
        const fh_collider_def def = random_placement(&random, kind != CLOSED_CAPSULE);
        fh_world *world = fh_world_create(NULL, NULL);
        assert_true(add_closed_shape(world, kind, &def) != 0);
        const fh_vec3 inside = def.pose.position;
        const fh_vec3 direction = narrow(random_direction(&random));
        const fh_vec3 outside = narrow(dmove(widen(inside), widen(direction), -20));
        const hit_source any_side = {.world = world};
        const hit_source front_side = {.world = world, .filter = &fronts};
        assert_int_equal(count_ray_hits(any_side, outside, direction), kind == CLOSED_SOUP ? 2 : 1);
        assert_int_equal(count_ray_hits(any_side, inside, direction), 1);
        assert_int_equal(count_ray_hits(front_side, outside, direction), 1);
        assert_int_equal(count_ray_hits(front_side, inside, direction), 0);

        fh_hit first;
        fh_hit front;
        assert_true(fh_world_raycast(world, outside, direction, 99, NULL, &first));
        assert_true(fh_world_raycast(world, outside, direction, 99, &fronts, &front));
        assert_true(same_hit(&first, &front));
        assert_false(fh_world_raycast(world, inside, direction, 99, &fronts, &front));
        assert_false(fh_world_raycast(world, inside, direction, 99, &fronts, NULL));
        assert_true(fh_world_sweep(world, ball_at(inside, 0.1f), direction, 99, &fronts, NULL));
        assert_true(fh_world_ground(world, inside, 99, &fronts, NULL));
        fh_world_destroy(world);
    }
}

/* Triangles that wind outward and leave no hole sum to the same volume from any point. */
TEST(a_closed_shapes_triangles_enclose_its_volume) {
    rng random = {3};
    for (int trial = 0; trial < 200; trial++) {
        const int kind = trial % CLOSED_KINDS;
        const fh_collider_def def = random_placement(&random, kind != CLOSED_CAPSULE);
        fh_world *world = fh_world_create(NULL, NULL);
        const fh_collider handle = add_closed_shape(world, kind, &def);
        fh_shape_info info;
        assert_true(fh_world_shape(world, handle, &info));
        triangle_list list = ask_world_triangles(world, NULL, everywhere);
        double volume = 0;
        for (size_t i = 0; i < list.count; i++) {
            const dtriangle face = widen_triangle(list.triangles[i]);
            volume += ddot(face.a, dcross(face.b, face.c)) / 6;
            assert_true(list.owners[i] == handle);
            assert_near(oracle_point_box(face.a, info.bounds), 0, 0);
        }
        volume /= fabs((double)def.axis_scale.x * def.axis_scale.y * def.axis_scale.z);
        if (kind == CLOSED_CAPSULE) {
            assert_between(volume / (3.141592653589793 * (3 + 4.0 / 3)), 0.9, 1);
        } else {
            assert_int_equal(list.count, 12);
            assert_near(volume, 48, 1e-3);
        }
        const fh_aabb within = {def.pose.position, def.pose.position};
        assert_int_equal(fh_world_triangles(world, within, NULL, NULL, NULL, 0), 0);
        triangle_list_free(&list);
        fh_world_destroy(world);
    }
}

TEST(a_grids_front_is_its_top_however_it_is_mirrored) {
    static const float heights[9] = {0, 1, 0, 1, 0, 1, 0, 1, 0};
    for (int way = 0; way < 128; way++) {
        const fh_up up = way & 64 ? FH_UP_Z : FH_UP_Y;
        fh_mesh *grid = checked_grid(
            &(fh_grid_def){.heights = heights,
                           .columns = 3,
                           .rows = 3,
                           .scale = v3(way & 1 ? -1 : 1, way & 2 ? -1 : 1, way & 4 ? -1 : 1),
                           .first_column = -1,
                           .first_row = -1,
                           .diagonal = FH_DIAGONAL_ALTERNATE,
                           .up = up});
        const fh_collider_def def = {
            .axis_scale = v3(way & 8 ? -2 : 2, way & 16 ? -1 : 1, way & 32 ? -3 : 3)};
        fh_world *world = fh_world_create(NULL, NULL);
        assert_true(fh_world_add_mesh(world, grid, &def, NULL) != 0);
        const dvec top = dscale(up_axis(up), height_of(def.axis_scale, up));
        for (int side = -1; side <= 1; side += 2) {
            const fh_vec3 origin = narrow(dscale(top, 5 * side));
            const fh_vec3 direction = narrow(dscale(top, -side));
            assert_int_equal(fh_world_raycast(world, origin, direction, 99, &fronts, NULL),
                             side > 0);
            assert_int_equal(
                count_ray_hits((hit_source){.world = world, .filter = &fronts}, origin, direction),
                side > 0);
        }
        triangle_list list = ask_world_triangles(world, NULL, everywhere);
        assert_int_equal(list.count, 8);
        for (size_t i = 0; i < list.count; i++) {
            assert_true(ddot(oracle_normal(widen_triangle(list.triangles[i])), top) > 0);
        }
        triangle_list_free(&list);
        fh_world_destroy(world);
        fh_mesh_destroy(grid);
    }
}

TEST(a_ray_for_fronts_goes_on_to_the_first_front_in_clutter) {
    rng random = {4};
    builder list = make_clutter(&random, 400);
    fh_mesh *mesh = builder_mesh(&list, FH_UP_Y);
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider handle = fh_world_add_mesh(world, mesh, NULL, NULL);
    reference whole = reference_of_mesh(&list, NULL, FH_UP_Y);
    for (int i = 0; i < 300; i++) {
        query_input query = random_query(&random, &whole, 1);
        query.direction = narrow(random_direction(&random));
        builder facing = {0};
        for (size_t k = 0; k < list.count; k++) {
            const fh_triangle face = list.triangles[k];
            const bool is_front =
                ddot(oracle_normal(widen_triangle(face)), widen(query.direction)) < 0;
            builder_triangle(&facing, face.a, is_front ? face.b : face.a, face.c);
        }
        reference scene = {0};
        reference_add_mesh(&scene, &facing, NULL, &(fh_collider_def){.scale = 1}, handle);
        maybe_hit first = {false, blank_hit()};
        record_hit(&first,
                   fh_world_raycast(world, query.capsule.a, query.direction, query.max_distance,
                                    &fronts, &first.hit),
                   fh_world_raycast(world, query.capsule.a, query.direction, query.max_distance,
                                    &fronts, NULL));
        judge_ray(&scene, &query, hit_or_null(&first));
        const hit_list all = ask_all_hits((hit_source){.world = world, .filter = &fronts}, &query);
        check_rays_agree(&all, &first);
        judge_all_ray_hits(&scene, &query, &all);
        free(all.hits);
        reference_free(&scene);
        builder_free(&facing);
    }
    reference_free(&whole);
    builder_free(&list);
    fh_world_destroy(world);
    fh_mesh_destroy(mesh);
}

TEST(real_levels_are_listed_wherever_they_stand) {
    path_list levels = real_levels();
    if (levels.count == 0) {
        skip();
    }
    rng random = {5};
    for (size_t i = 0; i < levels.count; i++) {
        builder list = load_real_level(levels.paths[i]);
        fh_mesh *mesh = builder_mesh(&list, FH_UP_Y);
        fh_world *world = fh_world_create(NULL, NULL);
        const fh_collider_def def = {.pose = {v3(3, 4, 5), random_rotation(&random)}, .scale = 1};
        reference scene = {0};
        reference_add_mesh(&scene, &list, NULL, &def, fh_world_add_mesh(world, mesh, &def, NULL));
        for (int k = 0; k < 10; k++) {
            const query_input query = random_query(&random, &scene, 1);
            judge_world(&scene, world, NULL, &query);
        }
        reference_free(&scene);
        fh_world_destroy(world);
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
    path_list_free(&levels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shared_edge_or_vertex_is_listed_once_by_its_lowest_triangle),
        cmocka_unit_test(surfaces_that_only_coincide_or_cross_are_each_listed),
        cmocka_unit_test(a_floor_with_t_junctions_is_listed_once_along_its_seams),
        cmocka_unit_test(bad_input_lists_nothing),
        cmocka_unit_test(a_closed_shape_shows_its_front_only_from_outside),
        cmocka_unit_test(a_closed_shapes_triangles_enclose_its_volume),
        cmocka_unit_test(a_grids_front_is_its_top_however_it_is_mirrored),
        cmocka_unit_test(a_ray_for_fronts_goes_on_to_the_first_front_in_clutter),
        cmocka_unit_test(real_levels_are_listed_wherever_they_stand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
