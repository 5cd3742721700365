#include "support/builder.h"

#include <stdio.h>
#include <stdlib.h>

void *checked_realloc(void *memory, size_t count, size_t size) {
    void *grown = realloc(memory, count > 0 ? count * size : 1);
    if (grown == NULL) {
        (void)fprintf(stderr, "the test itself is out of memory\n");
        abort();
    }
    return grown;
}

void builder_free(builder *list) {
    free(list->triangles);
    *list = (builder){0};
}

void builder_triangle(builder *list, fh_vec3 a, fh_vec3 b, fh_vec3 c) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        list->triangles = checked_realloc(list->triangles, list->capacity, sizeof(fh_triangle));
    }
    list->triangles[list->count++] = (fh_triangle){a, b, c};
}

void builder_quad(builder *list, fh_vec3 a, fh_vec3 b, fh_vec3 c, fh_vec3 d) {
    builder_triangle(list, a, b, c);
    builder_triangle(list, a, c, d);
}

void builder_floor(builder *list, double y, double half_width) {
    builder_quad(list, v3(-half_width, y, -half_width), v3(-half_width, y, half_width),
                 v3(half_width, y, half_width), v3(half_width, y, -half_width));
}

void builder_box(builder *list, fh_aabb box) {
    for (int i = 0; i < 6; i++) {
        const int *face = aabb_face(i);
        builder_quad(list, aabb_corner(box, face[0]), aabb_corner(box, face[1]),
                     aabb_corner(box, face[2]), aabb_corner(box, face[3]));
    }
}

void builder_transform(builder *list, fh_pose pose, double scale) {
    for (size_t i = 0; i < list->count; i++) {
        fh_triangle *triangle = &list->triangles[i];
        triangle->a = narrow(dtransform(pose, scale, widen(triangle->a)));
        triangle->b = narrow(dtransform(pose, scale, widen(triangle->b)));
        triangle->c = narrow(dtransform(pose, scale, widen(triangle->c)));
    }
}

fh_mesh_def builder_def(const builder *list) {
    return (fh_mesh_def){.positions = list->triangles, .vertex_count = 3 * list->count};
}

static fh_mesh *or_abort(fh_mesh *mesh, const fh_error *error) {
    if (mesh == NULL) {
        (void)fprintf(stderr, "a test's mesh was refused: %s\n", error->message);
        abort();
    }
    return mesh;
}

fh_mesh *builder_mesh(const builder *list, fh_up up) {
    return builder_mesh_with(list, NULL, up);
}

fh_mesh *builder_mesh_with(const builder *list, const uint16_t *materials, fh_up up) {
    fh_mesh_def def = builder_def(list);
    def.materials = materials;
    def.up = up;
    fh_error error;
    return or_abort(fh_mesh_create(&def, &error), &error);
}

fh_mesh *builder_finish(builder *list) {
    fh_mesh *mesh = builder_mesh(list, FH_UP_Y);
    builder_free(list);
    return mesh;
}

fh_mesh *triangle_mesh(fh_triangle triangle) {
    return builder_mesh(&(builder){&triangle, 1, 1}, FH_UP_Y);
}

fh_mesh *checked_grid(const fh_grid_def *def) {
    fh_error error;
    return or_abort(fh_mesh_create_grid(def, &error), &error);
}
