#include "scenes/props.h"

#include "harness/memory.h"
#include "peers/peer.h"
#include "scenes/generate.h"

#include <math.h>

fh_pose upright_pose(fh_vec3 position, float heading) {
    return (fh_pose){position, {0, sinf(heading / 2), 0, cosf(heading / 2)}};
}

fh_mesh *rock_create(void) {
    Scene scene = generate_terrain(8);
    for (size_t i = 0; i < scene.vertex_count; i++) {
        const fh_vec3 p = scene.positions[i];
        scene.positions[i] = (fh_vec3){p.x / 8, 0.6f - (p.x * p.x + p.z * p.z) / 50, p.z / 8};
    }
    fh_mesh *rock = foothold_peer.build(&scene);
    scene_free(&scene);
    return rock;
}

fh_collider prop_add(fh_world *world, size_t index, const fh_mesh *rock,
                     const fh_collider_def *def) {
    const fh_aabb crate = {{-0.5f, 0, -0.5f}, {0.5f, 0.8f, 0.5f}};
    const fh_capsule post = {{0, 0, 0}, {0, 2, 0}, 0.5f};
    fh_error error;
    const fh_collider prop = index % 3 == 0   ? fh_world_add_box(world, crate, def, &error)
                             : index % 3 == 1 ? fh_world_add_capsule(world, post, def, &error)
                                              : fh_world_add_mesh(world, rock, def, &error);
    if (!prop) {
        fail("adding a prop", error.message);
    }
    return prop;
}
