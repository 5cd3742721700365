/* One shape against one shape. */
#include "sections.h"

static void ask_triangle(digest *sum, scene *place, spot center) {
    const fh_triangle triangle = draw_triangle(place, center, 2 * METRE);
    const fh_capsule capsule = draw_capsule(place, center);
    const fh_vec3 from = capsule.b;
    float height;
    fh_hit hit;
    fh_contact contact;

    digest_answer(sum, fh_point_in_triangle_xz(from.x, from.z, triangle));
    if (digest_answer(sum, fh_triangle_height(triangle, from.x, from.z, &height)))
        digest_float(sum, height);
    digest_hit(sum, fh_ray_triangle(from, draw_direction(place), FLT_MAX, triangle, &hit), &hit);
    const fh_sphere sphere = {from, capsule.radius};
    digest_contacts(sum, fh_sphere_triangle(sphere, triangle, &contact), &contact, 1);
    digest_contacts(sum, fh_capsule_triangle(capsule, triangle, &contact), &contact, 1);
}

static void ask_solids(digest *sum, scene *place, spot center) {
    const fh_aabb box = draw_box(place, draw_near(place, center, METRE));
    const fh_capsule capsule = draw_capsule(place, center);
    const fh_two_spheres body = draw_two_spheres(place, center);
    const fh_sphere sphere = {capsule.b, capsule.radius}, other = {body.upper, body.radius};
    const fh_cylinder cylinder = {body.upper, body.radius, draw_length(place, METRE), place->up};
    fh_hit hit;
    fh_contact contact;

    digest_hit(sum, fh_ray_aabb(capsule.b, draw_direction(place), FLT_MAX, box, &hit), &hit);
    digest_answer(sum, fh_point_in_aabb(capsule.b, box));
    digest_answer(sum, fh_two_spheres_aabbs(body, &box, 1, NULL, 0));
    digest_contacts(sum, fh_sphere_aabb(sphere, box, &contact), &contact, 1);
    digest_contacts(sum, fh_two_spheres_aabb(body, box, &contact), &contact, 1);
    digest_contacts(sum, fh_capsule_aabb(capsule, box, &contact), &contact, 1);
    digest_contacts(sum, fh_cylinder_aabb(cylinder, box, &contact), &contact, 1);
    digest_contacts(sum, fh_sphere_sphere(sphere, other, &contact), &contact, 1);
    digest_contacts(sum, fh_sphere_cylinder(sphere, cylinder, &contact), &contact, 1);
}

void hash_geometry(digest *sum, scene *place) {
    for (int i = 0; i < QUESTIONS; i++) {
        const spot center = draw_spot(place);
        ask_triangle(sum, place, center);
        ask_solids(sum, place, center);
    }
}
