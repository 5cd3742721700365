#include "support/judge.h"

#include <stdlib.h>

static maybe_hit ask_ground(const fh_mesh *mesh, fh_vec3 point, float max_distance) {
    maybe_hit answer = {false, blank_hit()};
    record_hit(&answer, fh_mesh_ground(mesh, point, max_distance, &answer.hit),
               fh_mesh_ground(mesh, point, max_distance, NULL));
    return answer;
}

static void check_batch_and_repeat(const fh_mesh *mesh, fh_up up, fh_vec3 point) {
    const maybe_hit ground = ask_ground(mesh, point, INFINITY);
    float height;
    fh_vec3 normal;
    uint16_t material;
    assert_that(fh_mesh_heights(mesh, &point, 1, 0, &height, &normal, &material) == ground.found);
    check_batch_of_one(&ground, up, height, normal, material);
    if (ground.found) {
        maybe_hit again = ask_ground(mesh, ground.hit.point, 0);
        assert_that(again.found && again.hit.distance == 0);
        assert_that(again.hit.triangle == ground.hit.triangle);
        again = ask_ground(mesh, point, ground.hit.distance);
        assert_that(same_hit(&again.hit, &ground.hit));
    }
}

static void ask_column(const fh_mesh *mesh, fh_up up, fh_vec3 point, answers *given) {
    const float depth = depth_of(point, up);
    const size_t count = fh_mesh_locate(mesh, point.x, depth, NULL, 0);
    given->located = checked_realloc(NULL, count, sizeof(uint32_t));
    given->located_count = count;
    assert_that(fh_mesh_locate(mesh, point.x, depth, given->located, count) == count);

    uint32_t kept[SHORT_CAPACITY];
    assert_that(fh_mesh_locate(mesh, point.x, depth, kept, SHORT_CAPACITY) == count);
    for (size_t i = 0; i < count && i < SHORT_CAPACITY; i++) {
        assert_that(kept[i] == given->located[i]);
    }

    float height = FH_NO_HEIGHT;
    const maybe_hit top = ask_ground(mesh, at_height(point, up, FLT_MAX), INFINITY);
    assert_that(fh_mesh_height(mesh, point.x, depth, &height) == top.found &&
                top.found == (count > 0));
    assert_near(height, top.found ? height_of(top.hit.point, up) : FH_NO_HEIGHT, 0);
}

static void ask_contacts(const fh_mesh *mesh, fh_capsule capsule, answers *given) {
    const size_t count = fh_mesh_overlap_capsule(mesh, capsule, NULL, 0);
    given->contacts = checked_realloc(NULL, count, sizeof(fh_contact));
    given->contact_count = count;
    fh_contact kept[SHORT_CAPACITY];
    assert_that(fh_mesh_overlap_capsule(mesh, capsule, given->contacts, count) == count);
    assert_that(fh_mesh_overlap_capsule(mesh, capsule, kept, SHORT_CAPACITY) == count);
    check_kept_contacts(given, kept, SHORT_CAPACITY);
}

static int compare_indices(const void *first, const void *second) {
    const uint32_t a = *(const uint32_t *)first;
    const uint32_t b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static void ask_box(const fh_mesh *mesh, fh_aabb box, answers *given) {
    const size_t count = fh_mesh_overlap_aabb(mesh, box, NULL, 0);
    given->in_box = checked_realloc(NULL, count, sizeof(uint32_t));
    given->in_box_count = count;
    assert_that(fh_mesh_overlap_aabb(mesh, box, given->in_box, count) == count);
    qsort(given->in_box, count, sizeof(uint32_t), compare_indices);
}

answers ask_mesh(const fh_mesh *mesh, fh_up up, const query_input *query) {
    query_announce(query);
    const fh_vec3 point = query->capsule.a;
    const fh_vec3 direction = query->direction;
    const float limit = query->max_distance;
    answers given = blank_answers();
    given.ground = ask_ground(mesh, point, limit);
    record_hit(&given.ray, fh_mesh_raycast(mesh, point, direction, limit, &given.ray.hit),
               fh_mesh_raycast(mesh, point, direction, limit, NULL));
    record_hit(&given.sweep,
               fh_mesh_sweep(mesh, query->capsule, direction, limit, &given.sweep.hit),
               fh_mesh_sweep(mesh, query->capsule, direction, limit, NULL));
    record_hit(&given.closest, fh_mesh_closest(mesh, point, limit, &given.closest.hit),
               fh_mesh_closest(mesh, point, limit, NULL));
    check_batch_and_repeat(mesh, up, point);
    ask_column(mesh, up, point, &given);
    ask_contacts(mesh, query->capsule, &given);
    ask_box(mesh, query_box(query), &given);
    return given;
}

static answers ask_twin(const reference *scene, const fh_mesh *mesh, const query_input *query) {
    answers given = ask_mesh(mesh, scene->up, query);
    if (query_makes_sense(query)) {
        judge_ground(scene, query, hit_or_null(&given.ground));
    }
    given.ground = blank_answers().ground;
    qsort(given.located, given.located_count, sizeof(uint32_t), compare_indices);
    return given;
}

void judge_twins(const reference *scene, const fh_mesh *first, const fh_mesh *second,
                 const query_input *query) {
    answers of_first = ask_twin(scene, first, query);
    answers of_second = ask_twin(scene, second, query);
    assert_same_answers(&of_first, &of_second);
    answers_free(&of_first);
    answers_free(&of_second);
}

void judge_mesh_missed_nothing(const reference *scene, const fh_mesh *mesh,
                               const query_input *query) {
    answers given = ask_mesh(mesh, scene->up, query);
    judge_nothing_missed(scene, query, &given);
    answers_free(&given);
}

void judge_mesh(const reference *scene, const fh_mesh *mesh, const query_input *query) {
    answers given = ask_mesh(mesh, scene->up, query);
    judge_answers(scene, query, &given);
    judge_closest(scene, query, hit_or_null(&given.closest));
    judge_triangles_in_box(scene, query_box(query), given.in_box, given.in_box_count);
    const hit_list surfaces = ask_all_hits((hit_source){.mesh = mesh}, query);
    check_rays_agree(&surfaces, &given.ray);
    judge_all_ray_hits(scene, query, &surfaces);
    free(surfaces.hits);
    answers_free(&given);
}

void judge_mesh_at_random(rng *random, const reference *scene, const fh_mesh *mesh, double unit,
                          int query_count) {
    for (int i = 0; i < query_count; i++) {
        const query_input query = random_query(random, scene, unit);
        judge_mesh(scene, mesh, &query);
    }
}
