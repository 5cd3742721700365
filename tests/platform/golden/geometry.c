/* One shape against one shape. */
#include "sections.h"

static void ask_triangle(digest *sum, scene *setup, tick_vector center) {
    const fh_triangle triangle = draw_triangle(setup, center, 2 * METRE);
    const fh_capsule capsule = draw_capsule(setup, center);
    const fh_vec3 from = capsule.b;
    float height;
    fh_hit hit;
    fh_contact contact;

    digest_answer(sum, fh_point_in_triangle_xz(from.x, from.z, triangle));
    if (digest_answer(sum, fh_triangle_height(triangle, from.x, from.z, &height)))
        digest_float(sum, height);
    digest_hit(sum, fh_ray_triangle(from, draw_direction(setup), FLT_MAX, triangle, &hit), &hit);
    const fh_sphere sphere = {from, capsule.radius};
    digest_contacts(sum, fh_sphere_triangle(sphere, triangle, &contact), &contact, 1);
    digest_contacts(sum, fh_capsule_triangle(capsule, triangle, &contact), &contact, 1);
}

static void ask_solids(digest *sum, scene *setup, tick_vector center) {
    const fh_aabb box = draw_box(setup, draw_near(setup, center, METRE));
    const fh_capsule capsule = draw_capsule(setup, center);
    const fh_two_spheres body = draw_two_spheres(setup, center);
    const fh_sphere sphere = {capsule.b, capsule.radius}, other = {body.upper, body.radius};
    const fh_cylinder cylinder = {body.upper, body.radius, draw_length(setup, METRE), setup->up};
    fh_hit hit;
    fh_contact contact;

    digest_hit(sum, fh_ray_aabb(capsule.b, draw_direction(setup), FLT_MAX, box, &hit), &hit);
    digest_answer(sum, fh_point_in_aabb(capsule.b, box));
    digest_answer(sum, fh_two_spheres_aabbs(body, &box, 1, NULL, 0));
    digest_contacts(sum, fh_sphere_aabb(sphere, box, &contact), &contact, 1);
    digest_contacts(sum, fh_two_spheres_aabb(body, box, &contact), &contact, 1);
    digest_contacts(sum, fh_capsule_aabb(capsule, box, &contact), &contact, 1);
    digest_contacts(sum, fh_cylinder_aabb(cylinder, box, &contact), &contact, 1);
    digest_contacts(sum, fh_sphere_sphere(sphere, other, &contact), &contact, 1);
    digest_contacts(sum, fh_sphere_cylinder(sphere, cylinder, &contact), &contact, 1);
}

void hash_geometry(digest *sum, scene *setup) {
    for (int i = 0; i < QUESTIONS; i++) {
        const tick_vector center = draw_point(setup);
        ask_triangle(sum, setup, center);
        ask_solids(sum, setup, center);
    }
}
