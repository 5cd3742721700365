/* Random shapes, one against one, before the same judges as meshes and worlds. */
#include "support/judge.h"
#include "support/scenery.h"

#include <foothold/geometry.h>

enum { SHAPES = 1500, QUERIES = 6 };

static const fh_collider_def in_place = {.scale = 1};

static void judge_single_contact(const reference *scene, fh_capsule capsule, bool touched,
                                 fh_contact *contact) {
    assert_that(touched != contact_is_blank(contact));
    contact->triangle = scene->pieces[0].index;
    judge_contacts(scene, capsule, contact, touched);
}

static void judge_triangle(const reference *scene, fh_triangle triangle, const query_input *query) {
    query_announce(query);
    fh_hit hit;
    const bool found =
        fh_ray_triangle(query->capsule.a, query->direction, query->max_distance, triangle, &hit);
    hit.triangle = 0;
    judge_ray(scene, query, found ? &hit : NULL);

    fh_contact contact = blank_contact();
    judge_single_contact(scene, query->capsule,
                         fh_capsule_triangle(query->capsule, triangle, &contact), &contact);
    contact = blank_contact();
    judge_single_contact(scene, ball_at(query->capsule.a, query->capsule.radius),
                         fh_sphere_triangle(query_sphere(query), triangle, &contact), &contact);
}

static void judge_box(const reference *scene, fh_aabb box, const query_input *query) {
    query_announce(query);
    fh_hit hit;
    const bool found =
        fh_ray_aabb(query->capsule.a, query->direction, query->max_distance, box, &hit);
    judge_ray(scene, query, found ? &hit : NULL);

    fh_contact contact = blank_contact();
    judge_single_contact(scene, query->capsule, fh_capsule_aabb(query->capsule, box, &contact),
                         &contact);
    contact = blank_contact();
    judge_single_contact(scene, ball_at(query->capsule.a, query->capsule.radius),
                         fh_sphere_aabb(query_sphere(query), box, &contact), &contact);
}

TEST(triangles_of_every_shape_and_size) {
    rng random = {1};
    for (int i = 0; i < SHAPES * SETTING_COUNT; i++) {
        const setting where = settings[i % SETTING_COUNT];
        builder list = make_clutter(&random, 1);
        builder_adopt(&list, where);
        reference scene = reference_of_mesh(&list, NULL, FH_UP_Y);
        for (int k = 0; k < QUERIES && scene.count > 0; k++) {
            const query_input query = random_query(&random, &scene, where.unit);
            judge_triangle(&scene, list.triangles[0], &query);
        }
        reference_free(&scene);
        builder_free(&list);
    }
}

TEST(boxes_of_every_shape_and_size) {
    rng random = {2};
    for (int i = 0; i < SHAPES; i++) {
        const setting where = settings[i % SETTING_COUNT];
        const dvec first = random_near(&random, widen(where.offset), 5 * where.unit);
        const dvec second =
            random_near(&random, first, where.unit * random_magnitude(&random, 0.01, 100));
        const fh_aabb box = {narrow(dlower(first, second)), narrow(dupper(first, second))};
        reference scene = {0};
        reference_add_box(&scene, box, &in_place, 0);
        for (int k = 0; k < QUERIES; k++) {
            const query_input query = random_query(&random, &scene, where.unit);
            judge_box(&scene, box, &query);
        }
        reference_free(&scene);
    }
}

static fh_vec3 lattice_point(rng *random) {
    const dvec point = random_near(random, dv(0, 0, 0), 2.5);
    return v3(round(point.x), round(point.y), round(point.z));
}

/* Small whole numbers are often exactly parallel, coplanar, touching or equal. */
TEST(shapes_on_a_lattice) {
    rng random = {3};
    for (int i = 0; i < 10 * SHAPES; i++) {
        fh_vec3 points[6];
        for (size_t k = 0; k < COUNT_OF(points); k++) {
            points[k] = lattice_point(&random);
        }
        const fh_vec3 direction = dlargest(widen(points[5])) > 0 ? points[5] : v3(0, -1, 0);
        const query_input query = {
            {points[3], points[4], 0.5f * (float)(i % 4)}, direction, INFINITY};
        fh_triangle triangle = {points[0], points[1], points[2]};
        reference scene = reference_of_mesh(&(builder){&triangle, 1, 1}, NULL, FH_UP_Y);
        if (scene.count > 0) {
            judge_triangle(&scene, triangle, &query);
        }
        reference_free(&scene);
        const fh_aabb box = fh_aabb_of_points(points, 2, 0);
        reference_add_box(&scene, box, &in_place, 0);
        judge_box(&scene, box, &query);
        reference_free(&scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_of_every_shape_and_size),
        cmocka_unit_test(boxes_of_every_shape_and_size),
        cmocka_unit_test(shapes_on_a_lattice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
