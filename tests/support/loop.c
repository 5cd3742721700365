#include "support/loop.h"

#include "support/judge.h"
#include "support/scenery.h"

#include <foothold/geometry.h>

static bool height_on(fh_triangle t, fh_up up, fh_vec3 point, float *height) {
    const fh_triangle y_up = {turn_up(t.a, up), turn_up(t.b, up), turn_up(t.c, up)};
    return fh_triangle_height(y_up, point.x, depth_of(point, up), height);
}

/* The heights that a mesh may give a triangle at a point. They are one for a level triangle. */
typedef struct height_range {
    double low, high;
} height_range;

static height_range heights_allowed(fh_triangle triangle, fh_up up, fh_vec3 point) {
    float height = NAN;
    assert_that(height_on(triangle, up, point, &height));
    const double error = ground_height_error(&(piece){.triangle = widen_triangle(triangle)}, up);
    const double tolerance = error > 0 ? error + ulps(1, height) + FLT_MIN : 0;
    return (height_range){height - tolerance, height + tolerance};
}

static void match_located(const builder *list, fh_up up, fh_vec3 point, const answers *given) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        count += height_on(list->triangles[i], up, point, NULL);
    }
    assert_that(count == given->located_count);
    double above = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const height_range range = heights_allowed(list->triangles[given->located[i]], up, point);
        assert_that(range.low < above ||
                    (range.low == above && given->located[i - 1] < given->located[i]));
        above = range.high;
    }
}

/* The ground is the first of the located triangles that is not above the point. */
static void match_ground(const builder *list, fh_up up, const query_input *query,
                         const answers *given) {
    const fh_hit *hit = hit_or_null(&given->ground);
    const double top = height_of(query->capsule.a, up);
    for (size_t i = 0; i < given->located_count; i++) {
        const height_range range =
            heights_allowed(list->triangles[given->located[i]], up, query->capsule.a);
        if (hit != NULL && hit->triangle == given->located[i]) {
            assert_between(height_of(hit->point, up), range.low, range.high);
            return;
        }
        assert_that(!(range.high <= top) ||
                    (hit == NULL && !(top - range.low < query->max_distance)));
    }
    assert_that(hit == NULL);
}

static uint32_t highest_triangle(const fh_mesh *mesh, fh_up up, fh_vec3 point) {
    fh_hit hit = {.triangle = FH_NO_TRIANGLE};
    fh_mesh_ground(mesh, at_height(point, up, FLT_MAX), INFINITY, &hit);
    return hit.triangle;
}

static void match_ray(const builder *list, const query_input *query, const answers *given) {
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

void assert_matches_loop(const builder *list, const fh_mesh *mesh, fh_up up,
                         const query_input *query) {
    answers given = ask_mesh(mesh, up, query);
    match_located(list, up, query->capsule.a, &given);
    match_ground(list, up, query, &given);
    assert_that(given.located_count == 0 ||
                highest_triangle(mesh, up, query->capsule.a) == given.located[0]);
    match_ray(list, query, &given);
    match_contacts(list, query->capsule, &given);
    answers_free(&given);
}
