#include "engine.h"

#include <foothold/foothold.h>

float height_on_triangle(const vec3 (&corners)[3], float x, float z) {
    fh_mesh_def def = {};
    def.positions = corners;
    def.vertex_count = 3;
    def.stride = sizeof(vec3);
    float height = FH_NO_HEIGHT;
    if (fh_mesh *mesh = fh_mesh_create(&def, nullptr)) {
        fh_mesh_height(mesh, x, z, &height);
        fh_mesh_destroy(mesh);
    }
    return height;
}
