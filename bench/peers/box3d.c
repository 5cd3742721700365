/* Box3D's capsule sweep against its mesh, with the default tree. It is queried directly, and sees
 * both sides of a triangle. */
#include "peers/peer.h"

#include "harness/memory.h"

#include <box3d/collision.h>
#include <box3d/constants.h>
#include <stdio.h>

static const char *version(void) {
    static char text[64];
    const b3Version number = b3GetVersion();
    snprintf(text, sizeof text, "%d.%d.%d, built from source", number.major, number.minor,
             number.revision);
    return text;
}

static void *build(const Scene *scene) {
    const b3MeshDef def = {.vertices = (b3Vec3 *)scene->positions,
                           .indices = (int32_t *)scene->indices,
                           .vertexCount = (int)scene->vertex_count,
                           .triangleCount = (int)scene->triangle_count};
    b3MeshData *mesh = b3CreateMesh(&def, NULL, 0);
    if (!mesh) {
        fail("Box3D", "it refused a mesh");
    }
    return mesh;
}

static void destroy(void *mesh) {
    b3DestroyMesh(mesh);
}

/* A sweep stops anywhere within a quarter of the slop. */
static float storage_error(const void *mesh) {
    (void)mesh;
    return B3_LINEAR_SLOP / 4;
}

/* Box3D lets a capsule sink in by its slop, so it is given one that is fatter by as much. */
static void sweep(const void *data, const Queries *queries, Answers answers) {
    const b3Mesh mesh = {data, {1, 1, 1}};
    const float radius = queries->radius + B3_LINEAR_SLOP, length = queries->length;
    for (size_t i = 0; i < queries->count; i++) {
        const fh_vec3 from = queries->origins[i], way = queries->directions[i];
        const b3Vec3 axis[2] = {{from.x, from.y - CAPSULE_HALF_AXIS, from.z},
                                {from.x, from.y + CAPSULE_HALF_AXIS, from.z}};
        const b3ShapeCastInput input = {
            .proxy = {axis, 2, radius},
            .translation = {way.x * length, way.y * length, way.z * length},
            .maxFraction = 1};
        const b3CastOutput output = b3ShapeCastMesh(&mesh, &input);
        answers.values[i] = length * (output.hit ? output.fraction : 1);
    }
}

const Peer box3d_peer = {
    .name = "Box3D",
    .version = version,
    .build = build,
    .destroy = destroy,
    .storage_error = storage_error,
    .queries = {[WORK_SWEEP] = sweep},
    .soups_only = true,
};
