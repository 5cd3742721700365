/* Every query of a hull, alone and in a world in any pose and scale, against brute force. */
#include "support/check.h"
#include "support/polyhedron.h"

#include <stdlib.h>

#ifndef HULL_ROUNDS
#define HULL_ROUNDS 6
#endif

enum { MATERIAL = 9, QUERIES = 30 };

/* Without a world, the questions go to the mesh. */
typedef struct subject {
    fh_mesh *mesh;
    fh_world *world;
    fh_collider collider;
    fh_up up;
    polyhedron solid;
    dvec center;
    double size, tolerance;
} subject;

static size_t hit_count, miss_count, inside_count;

static fh_collider_def random_placement(rng *random, fh_up up, bool upright) {
    fh_collider_def def = {.material = MATERIAL};
    def.pose.position = narrow(random_near(random, dv(0, 0, 0), 20));
    def.pose.rotation =
        upright ? quat_about(up_axis(up), random_between(random, 0, 6)) : random_rotation(random);
    def.scale = (float)random_magnitude(random, 0.3, 10);
    if (random_chance(random, 0.6)) {
        def.axis_scale = narrow(random_near(random, dv(1.2, 1.2, 1.2), 0.9));
        def.axis_scale.x *= random_chance(random, 0.5) ? -1.0f : 1.0f;
        def.axis_scale.y *= random_chance(random, 0.3) ? -1.0f : 1.0f;
    }
    return def;
}

static subject subject_create(rng *random, cloud_kind kind, int round) {
    const size_t count = (size_t)random_magnitude(random, 8, 150);
    fh_vec3 *points = cloud_create(random, kind, count);
    subject s = {.up = random_chance(random, 0.5) ? FH_UP_Y : FH_UP_Z};
    s.mesh = fh_mesh_create_hull(&(fh_mesh_def){points, count, .up = s.up}, NULL);
    free(points);
    assert_non_null(s.mesh);
    fh_collider_def def = {0};
    if (round % 6 >= 2) {
        def = round % 6 == 2 ? def : random_placement(random, s.up, round % 6 == 3);
        s.world = fh_world_create(&(fh_world_def){.up = s.up}, NULL);
        s.collider = fh_world_add_mesh(s.world, s.mesh, &def, NULL);
        assert_that(s.collider != 0);
    }
    s.solid = polyhedron_of(s.mesh, &def);
    s.center = widen(def.pose.position);
    s.size = def.scale == 0 ? 1 : def.scale;
    s.tolerance = ulps(8, dlargest(s.center) + 4 * s.size);
    return s;
}

static void for_each_subject(uint64_t seed, void (*ask)(const subject *s, rng *random)) {
    rng random = {seed};
    hit_count = miss_count = inside_count = 0;
    for (int i = 0; i < HULL_ROUNDS * CLOUD_KINDS; i++) {
        subject s = subject_create(&random, (cloud_kind)(i % CLOUD_KINDS), i / CLOUD_KINDS);
        for (int query = 0; query < QUERIES; query++) {
            check_context("hull %d of kind %d, query %d", i, i % CLOUD_KINDS, query);
            ask(&s, &random);
        }
        polyhedron_free(&s.solid);
        fh_world_destroy(s.world);
        fh_mesh_destroy(s.mesh);
    }
    assert_that(hit_count > 50 && miss_count > 50 && inside_count > 50);
}

static fh_vec3 random_place(const subject *s, rng *random) {
    const double reach = random_chance(random, 0.5) ? 1 : 3;
    return narrow(random_near(random, s->center, reach * s->size));
}

/* Axes along the hull's own make the ties of parallel faces and edges. */
static dvec random_way(rng *random) {
    return random_chance(random, 0.3) ? daxis((int)random_below(random, 3))
                                      : random_direction(random);
}

static fh_capsule random_capsule(const subject *s, rng *random) {
    const fh_vec3 a = random_place(s, random);
    const double length = random_chance(random, 0.3) ? 0 : random_between(random, 0, 2 * s->size);
    const double radius = random_chance(random, 0.1) ? 0 : random_between(random, 0, s->size / 2);
    return (fh_capsule){a, narrow(dmove(widen(a), random_way(random), length)), (float)radius};
}

static fh_vec3 random_aim(const subject *s, rng *random, fh_vec3 from) {
    return narrow(random_chance(random, 0.3) ? random_way(random)
                                             : dsub(widen(random_place(s, random)), widen(from)));
}

/* A hit from outside lies on the triangle that it names, and any other names none. */
static void assert_described(const subject *s, bool found, const fh_hit *hit) {
    miss_count += !found;
    if (!found) {
        return;
    }
    assert_that(hit->collider == s->collider);
    assert_int_equal(hit->material, s->size == 1 ? 0 : MATERIAL);
    assert_unit(hit->normal);
    assert_unit(hit->face_normal);
    if (hit->started_inside) {
        inside_count++;
        assert_that(hit->triangle == FH_NO_TRIANGLE && hit->distance == 0);
        return;
    }
    hit_count++;
    assert_that(hit->triangle < s->solid.count);
    const dtriangle face = s->solid.faces[hit->triangle];
    const dvec on_face =
        dmove(dmove(face.a, dsub(face.b, face.a), hit->u), dsub(face.c, face.a), hit->v);
    assert_vec_near(hit->point, on_face, s->tolerance);
    assert_vec_near(hit->face_normal, s->solid.normals[hit->triangle], 1e-5);
}

/* The point is on the surface, the whole solid is behind it, and the segment is this far before. */
static void assert_closest(const subject *s, dsegment segment, fh_vec3 point, fh_vec3 normal,
                           double distance) {
    const dvec way = widen(normal);
    assert_near(polyhedron_distance(&s->solid, point_segment(widen(point))), 0, s->tolerance);
    assert_near(polyhedron_extent(&s->solid, way), ddot(widen(point), way), s->tolerance);
    assert_near(oracle_point_segment(dmove(widen(point), way, distance), segment), 0, s->tolerance);
    assert_near(fmin(ddot(segment.a, way), ddot(segment.b, way)) - ddot(widen(point), way),
                distance, s->tolerance);
}

/* The answer lies between those for the solid a little larger and a little smaller. */
static void assert_enters(const subject *s, dvec origin, dvec way, bool found, const fh_hit *hit) {
    double first = 0, last = 0, leave = 0;
    const bool may = polyhedron_clip(&s->solid, origin, way, s->tolerance, &first, &leave);
    assert_that(!found || (may && leave >= 0));
    if (polyhedron_clip(&s->solid, origin, way, -s->tolerance, &last, &leave) && leave >= 0) {
        assert_that(found && (last >= 0 || hit->started_inside));
        assert_at_most(hit->distance, fmax(last, 0) + s->tolerance);
    }
    if (found) {
        assert_at_least(hit->distance, first - s->tolerance);
        assert_that(!hit->started_inside || first < 0);
        assert_vec_near(hit->point, dmove(origin, way, hit->distance), s->tolerance);
        assert_vec_near(hit->normal,
                        hit->started_inside ? dscale(way, -1) : widen(hit->face_normal), 1e-6);
    }
    assert_described(s, found, hit);
}

static void ask_ray(const subject *s, rng *random) {
    const fh_vec3 origin = random_place(s, random);
    const fh_vec3 way = random_aim(s, random, origin);
    fh_hit hit, all[2];
    const bool found = s->world ? fh_world_raycast(s->world, origin, way, FLT_MAX, NULL, &hit)
                                : fh_mesh_raycast(s->mesh, origin, way, FLT_MAX, &hit);
    assert_enters(s, widen(origin), dunit(widen(way)), found, &hit);
    assert_int_equal(s->world ? fh_world_raycast_all(s->world, origin, way, FLT_MAX, NULL, all, 2)
                              : fh_mesh_raycast_all(s->mesh, origin, way, FLT_MAX, all, 2),
                     found);
    if (found) {
        assert_that(all[0].distance == hit.distance && all[0].triangle == hit.triangle);
        assert_that(s->world ? fh_world_raycast(s->world, origin, way, hit.distance, NULL, NULL)
                             : fh_mesh_raycast(s->mesh, origin, way, hit.distance, NULL));
    }
    if (found && s->world) {
        const fh_filter fronts = {.front_faces_only = true};
        assert_that(fh_world_raycast(s->world, origin, way, FLT_MAX, &fronts, NULL) ==
                    !hit.started_inside);
    }
}

static void ask_ground(const subject *s, rng *random) {
    const fh_vec3 point = random_place(s, random);
    fh_hit hit, again;
    const bool found = s->world ? fh_world_ground(s->world, point, FLT_MAX, NULL, &hit)
                                : fh_mesh_ground(s->mesh, point, FLT_MAX, &hit);
    assert_enters(s, widen(point), dscale(up_axis(s->up), -1), found, &hit);
    float height = 0;
    fh_vec3 normal;
    assert_int_equal(s->world
                         ? fh_world_heights(s->world, &point, 1, 0, NULL, &height, &normal, NULL)
                         : fh_mesh_heights(s->mesh, &point, 1, 0, &height, &normal, NULL),
                     found);
    if (!found) {
        return;
    }
    assert_that(height == height_of(hit.point, s->up));
    assert_vec_near(normal, widen(hit.normal), 0);
    assert_that(s->world ? fh_world_ground(s->world, hit.point, 0, NULL, &again)
                         : fh_mesh_ground(s->mesh, hit.point, 0, &again));
    assert_that(again.triangle == hit.triangle && again.started_inside == hit.started_inside);
    if (!s->world) {
        uint32_t top = FH_NO_TRIANGLE;
        assert_that(fh_mesh_height(s->mesh, point.x, depth_of(point, s->up), &height));
        assert_that(fh_mesh_locate(s->mesh, point.x, depth_of(point, s->up), &top, 1) >= 2);
        assert_that(hit.started_inside
                        ? height > height_of(point, s->up)
                        : height == height_of(hit.point, s->up) && top == hit.triangle);
    }
}

static void ask_overlap(const subject *s, rng *random) {
    const fh_capsule capsule = random_capsule(s, random);
    const double distance = polyhedron_distance(&s->solid, capsule_axis(capsule));
    fh_contact contacts[2];
    const size_t count = s->world ? fh_world_overlap_capsule(s->world, capsule, NULL, contacts, 2)
                                  : fh_mesh_overlap_capsule(s->mesh, capsule, contacts, 2);
    if (fabs(distance - capsule.radius) > s->tolerance) {
        assert_int_equal(count, distance < capsule.radius);
    }
    if (count > 0) {
        assert_that(contacts[0].triangle == FH_NO_TRIANGLE && contacts[0].collider == s->collider);
        assert_near(contacts[0].depth, capsule.radius - distance, s->tolerance);
        assert_closest(s, capsule_axis(capsule), contacts[0].point, contacts[0].normal, distance);
    }
    *(count == 0 ? &miss_count : distance < 0 ? &inside_count : &hit_count) += 1;
}

static void ask_closest(const subject *s, rng *random) {
    if (s->world) {
        return;
    }
    for (int i = 0; i < 3; i++) {
        const fh_vec3 point = random_place(s, random);
        const double distance = polyhedron_distance(&s->solid, point_segment(widen(point)));
        fh_hit hit;
        const bool found = fh_mesh_closest(s->mesh, point, 1, &hit);
        assert_that(found == (distance <= 1));
        assert_described(s, found, &hit);
        if (found) {
            assert_that(hit.started_inside == (distance < 0));
            assert_near(hit.distance, fmax(distance, 0), s->tolerance);
            const dvec on_surface = dmove(widen(hit.point), widen(hit.normal), fmax(-distance, 0));
            assert_closest(s, point_segment(widen(point)), narrow(on_surface), hit.normal,
                           distance);
        }

        fh_contact contact;
        const fh_two_spheres body = {.lower = {9, 9, 9}, .upper = point, .radius = 1};
        assert_int_equal(fh_mesh_overlap_two_spheres(s->mesh, body, &contact, 1), found);
        assert_that(!found || fabs(contact.depth - (1 - distance)) <= s->tolerance);
    }
}

static bool sweep(const subject *s, fh_capsule capsule, fh_vec3 way, float length, fh_hit *hit) {
    return s->world ? fh_world_sweep(s->world, capsule, way, length, NULL, hit)
                    : fh_mesh_sweep(s->mesh, capsule, way, length, hit);
}

static void ask_sweep(const subject *s, rng *random) {
    const fh_capsule capsule = random_capsule(s, random);
    const fh_vec3 aim = random_aim(s, random, capsule.a);
    const float length = (float)random_between(random, 0, 8 * s->size);
    const dvec way = dunit(widen(aim));
    const dsegment start = capsule_axis(capsule);
    const double distance = polyhedron_distance(&s->solid, start);
    const double touching = s->tolerance + capsule.radius / 4096;
    fh_hit hit, again;
    const bool found = sweep(s, capsule, aim, length, &hit);
    assert_described(s, found, &hit);
    if (distance < capsule.radius - touching) {
        assert_that(found && hit.started_inside);
        assert_closest(s, start, hit.point, hit.normal, distance);
    } else if (distance > capsule.radius + touching) {
        const dvec move = dscale(way, found ? hit.distance : length);
        const double least = polyhedron_swept_distance(&s->solid, start, move);
        assert_at_least(least, capsule.radius - s->tolerance);
        assert_that(found ? !hit.started_inside : least > 0);
        if (!found) {
            return;
        }
        const dsegment end = segment_moved(start, way, hit.distance);
        assert_near(oracle_point_segment(widen(hit.point), end), capsule.radius, s->tolerance);
        assert_closest(s, end, hit.point, hit.normal, capsule.radius);
        assert_that(sweep(s, capsule, aim, hit.distance, &again) && again.distance == hit.distance);

        /* From where it stopped, it may leave but not go in. */
        const fh_capsule resting = {narrow(end.a), narrow(end.b), capsule.radius};
        if (capsule.radius > s->size / 20) {
            assert_that(!sweep(s, resting, hit.normal, length, NULL));
            assert_that(sweep(s, resting, narrow(dscale(widen(hit.normal), -1)), FLT_MAX, &again));
            assert_that(!again.started_inside && again.distance <= s->tolerance);
        }
    }
}

TEST(rays_agree_with_brute_force) {
    for_each_subject(1, ask_ray);
}

TEST(ground_agrees_with_brute_force) {
    for_each_subject(2, ask_ground);
}

TEST(overlaps_agree_with_brute_force) {
    for_each_subject(3, ask_overlap);
}

TEST(closest_points_agree_with_brute_force) {
    for_each_subject(4, ask_closest);
}

TEST(sweeps_agree_with_brute_force) {
    for_each_subject(5, ask_sweep);
}

/* ---- Exact touches, where only a box can say what is right ---- */

static fh_vec3 random_lattice_point(rng *random, double reach) {
    const dvec point = random_near(random, dv(0, 0, 0), 2 * reach);
    return v3(round(point.x) / 2, round(point.y) / 2, round(point.z) / 2);
}

static void assert_hits_alike(const bool found[2], const fh_hit hits[2]) {
    assert_that(found[0] == found[1]);
    if (found[0]) {
        assert_that(hits[0].started_inside == hits[1].started_inside);
        assert_near(hits[1].distance, hits[0].distance, 1e-3); /* a tangent converges slowly */
    }
}

TEST(the_hull_of_a_box_answers_as_the_box_on_its_faces_edges_and_corners) {
    const fh_aabb box = {{-1, -1.5f, -0.5f}, {1, 0.5f, 1}};
    fh_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = aabb_corner(box, i);
    }
    fh_mesh *hull = fh_mesh_create_hull(&(fh_mesh_def){corners, 8, .up = FH_UP_Y}, NULL);
    fh_world *worlds[2] = {fh_world_create(NULL, NULL), fh_world_create(NULL, NULL)};
    assert_that(fh_world_add_box(worlds[0], box, NULL, NULL) != 0);
    assert_that(fh_world_add_mesh(worlds[1], hull, NULL, NULL) != 0);
    rng random = {6};
    for (int i = 0; i < 20000; i++) {
        const fh_vec3 a = random_lattice_point(&random, 2);
        const fh_vec3 b = narrow(dadd(widen(a), widen(random_lattice_point(&random, 0.7))));
        const fh_vec3 way = random_lattice_point(&random, 0.7);
        const fh_capsule capsule = {a, b, 0.5f};
        check_context("%g %g %g to %g %g %g along %g %g %g", a.x, a.y, a.z, b.x, b.y, b.z, way.x,
                      way.y, way.z);
        bool rays[2], grounds[2], sweeps[2];
        fh_hit hits[3][2];
        fh_contact contacts[2];
        size_t counts[2];
        for (int k = 0; k < 2; k++) {
            rays[k] = fh_world_raycast(worlds[k], a, way, FLT_MAX, NULL, &hits[0][k]);
            grounds[k] = fh_world_ground(worlds[k], a, FLT_MAX, NULL, &hits[1][k]);
            sweeps[k] = fh_world_sweep(worlds[k], (fh_capsule){a, b, 0.45f}, way, FLT_MAX, NULL,
                                       &hits[2][k]);
            counts[k] = fh_world_overlap_capsule(worlds[k], capsule, NULL, &contacts[k], 1);
        }
        assert_hits_alike(rays, hits[0]);
        assert_hits_alike(grounds, hits[1]);
        assert_hits_alike(sweeps, hits[2]);
        assert_int_equal(counts[0], counts[1]);
        assert_that(counts[0] == 0 || fabsf(contacts[0].depth - contacts[1].depth) < 1e-6f);
    }
    fh_world_destroy(worlds[0]);
    fh_world_destroy(worlds[1]);
    fh_mesh_destroy(hull);
}

TEST(a_collider_is_solid_while_its_mesh_is_a_hull) {
    const fh_vec3 points[] = {{-1, -1, -1}, {3, -1, -1}, {-1, -1, 3}, {-1, 3, -1}};
    fh_mesh *soup = fh_mesh_create(&(fh_mesh_def){points, 3, .up = FH_UP_Y}, NULL);
    fh_mesh *hull = fh_mesh_create_hull(&(fh_mesh_def){points, 4, .up = FH_UP_Y}, NULL);
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider collider = fh_world_add_mesh(world, soup, NULL, NULL);
    for (int i = 0; i < 4; i++) {
        fh_hit hit;
        assert_that(fh_world_ground(world, v3(0, 0, 0), FLT_MAX, NULL, &hit));
        assert_that(hit.started_inside == (i % 2 == 1));
        assert_that(fh_world_set_mesh(world, collider, i % 2 == 0 ? hull : soup));
    }
    fh_mesh_destroy(soup);
    fh_mesh_destroy(hull);
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_agree_with_brute_force),
        cmocka_unit_test(ground_agrees_with_brute_force),
        cmocka_unit_test(overlaps_agree_with_brute_force),
        cmocka_unit_test(closest_points_agree_with_brute_force),
        cmocka_unit_test(sweeps_agree_with_brute_force),
        cmocka_unit_test(the_hull_of_a_box_answers_as_the_box_on_its_faces_edges_and_corners),
        cmocka_unit_test(a_collider_is_solid_while_its_mesh_is_a_hull),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
