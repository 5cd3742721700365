#include "support/loop.h"

#include "support/answers.h"
#include "support/check.h"
#include "support/scenery.h"

#include <foothold/geometry.h>

static bool height_on(fh_triangle t, fh_up up, fh_vec3 point, float *height) {
    const fh_triangle y_up = {turn_up(t.a, up), turn_up(t.b, up), turn_up(t.c, up)};
    return fh_triangle_height(y_up, point.x, depth_of(point, up), height);
}

static bool rounds_either_way(fh_triangle t, fh_up up, fh_vec3 point) {
    const dtriangle face = widen_triangle(t);
    const dvec normal = oracle_normal(face);
    const dvec foot = widen(at_height(point, up, 0));
    const double height = ddot(dsub(face.a, foot), normal) / ddot(normal, up_axis(up));
    const double noise = 1e-12 * (fabs(ddot(dsub(face.b, face.a), up_axis(up))) +
                                  fabs(ddot(dsub(face.c, face.a), up_axis(up))));
    return (float)(height - noise) != (float)(height + noise);
}

bool height_is_delicate(const builder *list, fh_up up, fh_vec3 point) {
    for (size_t i = 0; i < list->count; i++) {
        if (height_on(list->triangles[i], up, point, NULL) &&
            rounds_either_way(list->triangles[i], up, point)) {
            return true;
        }
    }
    return false;
}

static void match_located(const builder *list, fh_up up, fh_vec3 point, const answers *given) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        count += height_on(list->triangles[i], up, point, NULL);
    }
    assert_that(count == given->located_count);
    float above = INFINITY;
    for (size_t i = 0; i < count; i++) {
        float height = NAN;
        assert_that(height_on(list->triangles[given->located[i]], up, point, &height));
        assert_that(height < above ||
                    (height == above && given->located[i - 1] < given->located[i]));
        above = height;
    }
}

static void match_ground(const builder *list, fh_up up, const probe *query, const answers *given) {
    const float top = height_of(query->capsule.a, up);
    for (size_t i = 0; i < given->located_count; i++) {
        float height = NAN;
        height_on(list->triangles[given->located[i]], up, query->capsule.a, &height);
        if (height <= top) {
            const fh_hit *hit = hit_or_null(&given->ground);
            assert_that(hit != NULL || !(top - height < query->max_distance));
            assert_that(hit == NULL || (hit->triangle == given->located[i] &&
                                        height_of(hit->point, up) == height));
            return;
        }
    }
    assert_that(!given->ground.found);
}

static void match_ray(const builder *list, const probe *query, const answers *given) {
    maybe_hit best = {false, blank_hit()};
    for (uint32_t i = 0; i < list->count; i++) {
        fh_hit hit;
        if (fh_ray_triangle(query->capsule.a, query->direction, query->max_distance,
                            list->triangles[i], &hit) &&
            (!best.found || hit.distance < best.hit.distance)) {
            best = (maybe_hit){true, hit};
            best.hit.triangle = i;
        }
    }
    assert_that(same_hit(&best.hit, &given->ray.hit));
}

static void match_contacts(const builder *list, fh_capsule capsule, const answers *given) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        count += fh_capsule_triangle(capsule, list->triangles[i], NULL);
    }
    assert_that(count == given->contact_count);
    for (size_t i = 0; i < count; i++) {
        fh_contact contact;
        assert_that(
            fh_capsule_triangle(capsule, list->triangles[given->contacts[i].triangle], &contact));
        contact.triangle = given->contacts[i].triangle;
        assert_that(same_contact(&contact, &given->contacts[i]));
    }
}

void assert_matches_loop(const builder *list, const fh_mesh *mesh, fh_up up, const probe *query) {
    answers given = ask_mesh(mesh, up, query);
    if (!height_is_delicate(list, up, query->capsule.a)) {
        match_located(list, up, query->capsule.a, &given);
        match_ground(list, up, query, &given);
    }
    match_ray(list, query, &given);
    match_contacts(list, query->capsule, &given);
    answers_free(&given);
}
