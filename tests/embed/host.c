/* The smallest host: succeeds if it gets the right height on a ramp. */
#include <foothold/foothold.h>

int main(void) {
    const fh_vec3 ramp[] = {{0, 0, 0}, {4, 3, 0}, {0, 0, 4}};
    const fh_mesh_def def = {.positions = ramp, .vertex_count = 3};
    fh_mesh *mesh = fh_mesh_create(&def, NULL);
    float height = 0;
    const bool found = mesh && fh_mesh_height(mesh, 2, 1, &height);
    fh_mesh_destroy(mesh);
    return found && height == 1.5f ? 0 : 1;
}
