/* Questions to soups and grids. */
#include "sections.h"

enum { BATCH = 11, MOST_IN_A_BOX = 256 }; /* a batch that fills no whole number of registers */

typedef void question(digest *sum, scene *place, const fh_mesh *mesh);

static void ask_heights(digest *sum, scene *place, const fh_mesh *mesh) {
    fh_vec3 points[BATCH], normals[BATCH];
    float heights[BATCH];
    uint16_t materials[BATCH];
    for (int i = 0; i < BATCH; i++)
        points[i] = to_point(place, draw_spot(place));
    digest_heights(sum, fh_mesh_heights(mesh, points, BATCH, 0, heights, normals, materials),
                   heights, normals, materials, BATCH);

    fh_hit hit;
    digest_hit(sum, fh_mesh_ground(mesh, points[0], draw_length(place, 4 * METRE), &hit), &hit);
    const float x = points[0].x, z = across(place, points[0]);
    if (digest_answer(sum, fh_mesh_height(mesh, x, z, heights)))
        digest_float(sum, heights[0]);

    uint32_t triangles[CAPACITY];
    const size_t found = fh_mesh_locate(mesh, x, z, triangles, CAPACITY);
    digest_answer(sum, found);
    for (size_t i = 0; i < found && i < CAPACITY; i++)
        digest_word(sum, triangles[i]);
}

static void ask_rays(digest *sum, scene *place, const fh_mesh *mesh) {
    const fh_vec3 origin = to_point(place, draw_spot(place));
    const fh_vec3 direction = draw_direction(place);
    fh_hit hit;
    digest_hit(sum, fh_mesh_raycast(mesh, origin, direction, FLT_MAX, &hit), &hit);
    const float reach = draw_length(place, 4 * METRE);
    digest_answer(sum, fh_mesh_raycast(mesh, origin, direction, reach, NULL));
}

static void ask_sweeps(digest *sum, scene *place, const fh_mesh *mesh) {
    const fh_capsule capsule = draw_capsule(place, draw_spot(place));
    const fh_vec3 direction = draw_direction(place);
    const float reach = draw_length(place, 8 * METRE);
    fh_hit hit;
    digest_hit(sum, fh_mesh_sweep(mesh, capsule, direction, reach, &hit), &hit);
    digest_answer(sum, fh_mesh_sweep(mesh, capsule, direction, FLT_MAX, NULL));
    digest_hit(sum, fh_mesh_closest(mesh, capsule.a, reach, &hit), &hit);
}

/* Their order is not promised, so they are summed. */
static void ask_box(digest *sum, const fh_mesh *mesh, fh_aabb box) {
    uint32_t triangles[MOST_IN_A_BOX], total = 0;
    const size_t found = fh_mesh_overlap_aabb(mesh, box, triangles, MOST_IN_A_BOX);
    for (size_t i = 0; found <= MOST_IN_A_BOX && i < found; i++)
        total += triangles[i] * triangles[i];
    digest_answer(sum, found);
    digest_word(sum, total);
}

static void ask_overlaps(digest *sum, scene *place, const fh_mesh *mesh) {
    const spot center = draw_spot(place);
    const fh_capsule capsule = draw_capsule(place, center);
    const fh_two_spheres body = draw_two_spheres(place, center);
    const fh_sphere sphere = {capsule.b, capsule.radius};
    fh_contact found[CAPACITY];
    digest_contacts(sum, fh_mesh_overlap_sphere(mesh, sphere, found, CAPACITY), found, CAPACITY);
    digest_contacts(sum, fh_mesh_overlap_two_spheres(mesh, body, found, CAPACITY), found, CAPACITY);
    digest_contacts(sum, fh_mesh_overlap_capsule(mesh, capsule, found, CAPACITY), found, CAPACITY);
    ask_box(sum, mesh, draw_box(place, center));
}

static void ask_soup(digest *sum, scene *place, question *ask) {
    fh_mesh *soup = make_soup(place);
    for (int i = 0; i < QUESTIONS; i++)
        ask(sum, place, soup);
    fh_mesh_destroy(soup);
}

void hash_heights(digest *sum, scene *place) {
    ask_soup(sum, place, ask_heights);
}

void hash_rays(digest *sum, scene *place) {
    ask_soup(sum, place, ask_rays);
}

void hash_sweeps(digest *sum, scene *place) {
    ask_soup(sum, place, ask_sweeps);
}

void hash_overlaps(digest *sum, scene *place) {
    ask_soup(sum, place, ask_overlaps);
}

/* In half ticks, which a 16-bit grid has to round. */
static void edit_sample(digest *sum, scene *place, fh_mesh *grid) {
    const uint32_t column = (uint32_t)draw_between(place, 0, CELLS);
    const uint32_t row = (uint32_t)draw_between(place, 0, CELLS);
    float height = 0.5f * (float)draw_between(place, 0, 2 * UINT16_MAX);
    fh_error error;
    require(fh_mesh_set_heights(grid, column, row, 1, 1, &height, &error), &error);
    require(fh_mesh_get_heights(grid, column, row, 1, 1, &height, &error), &error);
    digest_float(sum, height);
}

void hash_grids(digest *sum, scene *place) {
    enum { KINDS = 6 };
    for (int kind = 0; kind < KINDS; kind++) {
        fh_mesh *grid = make_grid(place, (fh_diagonal)(kind / 2), kind % 2);
        for (int i = 0; i < QUESTIONS / KINDS; i++) {
            edit_sample(sum, place, grid);
            ask_heights(sum, place, grid);
            ask_rays(sum, place, grid);
            ask_sweeps(sum, place, grid);
            ask_overlaps(sum, place, grid);
        }
        fh_mesh_destroy(grid);
    }
}
