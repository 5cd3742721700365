#include "support/judge.h"

#include <stdlib.h>

/* A world as one filter sees it. */
typedef struct view {
    const fh_world *world;
    const fh_filter *filter;
} view;

static maybe_hit ask_ground(view seen, fh_vec3 point, float max_distance) {
    maybe_hit answer = {false, blank_hit()};
    record_hit(&answer, fh_world_ground(seen.world, point, max_distance, seen.filter, &answer.hit),
               fh_world_ground(seen.world, point, max_distance, seen.filter, NULL));
    return answer;
}

static void check_batch_and_repeat(view seen, fh_up up, fh_vec3 point) {
    const maybe_hit ground = ask_ground(seen, point, INFINITY);
    float height;
    fh_vec3 normal;
    uint16_t material;
    assert_that(fh_world_heights(seen.world, &point, 1, 0, seen.filter, &height, &normal,
                                 &material) == ground.found);
    check_batch_of_one(&ground, up, height, normal, material);
    if (ground.found) {
        maybe_hit again = ask_ground(seen, ground.hit.point, 0);
        assert_that(again.found && again.hit.distance == 0);
        assert_that(again.hit.collider == ground.hit.collider &&
                    again.hit.triangle == ground.hit.triangle);
        again = ask_ground(seen, point, ground.hit.distance);
        assert_that(same_hit(&again.hit, &ground.hit));
    }
}

static void ask_contacts(view seen, fh_capsule capsule, answers *given) {
    const size_t count = fh_world_overlap_capsule(seen.world, capsule, seen.filter, NULL, 0);
    given->contacts = checked_realloc(NULL, count, sizeof(fh_contact));
    given->contact_count = count;
    fh_contact kept[SHORT_CAPACITY];
    assert_that(fh_world_overlap_capsule(seen.world, capsule, seen.filter, given->contacts,
                                         count) == count);
    assert_that(fh_world_overlap_capsule(seen.world, capsule, seen.filter, kept, SHORT_CAPACITY) ==
                count);
    check_kept_contacts(given, kept, SHORT_CAPACITY);
}

static void ask_colliders(view seen, fh_capsule capsule, answers *given) {
    const size_t count = fh_world_overlap_colliders(seen.world, capsule, seen.filter, NULL, 0);
    given->colliders = checked_realloc(NULL, count, sizeof(fh_collider));
    given->collider_count = count;
    fh_collider kept[SHORT_CAPACITY];
    assert_that(fh_world_overlap_colliders(seen.world, capsule, seen.filter, given->colliders,
                                           count) == count);
    assert_that(fh_world_overlap_colliders(seen.world, capsule, seen.filter, kept,
                                           SHORT_CAPACITY) == count);
    for (size_t i = 0; i < count && i < SHORT_CAPACITY; i++) {
        assert_that(kept[i] == given->colliders[i]);
    }
}

/* The colliders are just those that have contacts, each once. */
static void check_colliders_have_contacts(const answers *given) {
    size_t accounted_for = 0;
    for (size_t i = 0; i < given->collider_count; i++) {
        const size_t before = accounted_for;
        for (size_t k = 0; k < given->contact_count; k++) {
            accounted_for += given->contacts[k].collider == given->colliders[i];
        }
        assert_that(accounted_for > before);
    }
    assert_that(accounted_for == given->contact_count);
}

answers ask_world(const fh_world *world, fh_up up, const fh_filter *filter,
                  const query_input *query) {
    query_announce(query);
    const view seen = {world, filter};
    const fh_vec3 point = query->capsule.a;
    const fh_vec3 direction = query->direction;
    const float limit = query->max_distance;
    answers given = blank_answers();
    given.ground = ask_ground(seen, point, limit);
    record_hit(&given.ray, fh_world_raycast(world, point, direction, limit, filter, &given.ray.hit),
               fh_world_raycast(world, point, direction, limit, filter, NULL));
    record_hit(&given.sweep,
               fh_world_sweep(world, query->capsule, direction, limit, filter, &given.sweep.hit),
               fh_world_sweep(world, query->capsule, direction, limit, filter, NULL));
    check_batch_and_repeat(seen, up, point);
    ask_contacts(seen, query->capsule, &given);
    ask_colliders(seen, query->capsule, &given);
    check_colliders_have_contacts(&given);
    return given;
}

/* The reference lists its pieces in the order of adding. */
static void judge_collider_order(const reference *scene, const answers *given) {
    size_t next = 0;
    for (size_t i = 0; i < scene->count && next < given->collider_count; i++) {
        next += scene->pieces[i].collider == given->colliders[next];
    }
    assert_that(next == given->collider_count);
}

void judge_world(const reference *scene, const fh_world *world, const fh_filter *filter,
                 const query_input *query) {
    answers given = ask_world(world, scene->up, filter, query);
    judge_answers(scene, query, &given);
    judge_collider_order(scene, &given);

    const hit_list surfaces = ask_all_hits((hit_source){NULL, world, filter, false}, query);
    const hit_list impacts = ask_all_hits((hit_source){NULL, world, filter, true}, query);
    triangle_list triangles = ask_world_triangles(world, filter, query_box(query));
    check_rays_agree(&surfaces, &given.ray);
    judge_all_ray_hits(scene, query, &surfaces);
    judge_all_sweep_hits(scene, query, &impacts);
    judge_world_triangles(scene, query_box(query), &triangles);
    free(surfaces.hits);
    free(impacts.hits);
    triangle_list_free(&triangles);
    answers_free(&given);
}
