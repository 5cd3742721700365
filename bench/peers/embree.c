/* Embree 4 as its manual recommends for a static scene: single rays where they are incoherent and
 * packets where they are not, the default build quality, and denormals flushed. It builds on one
 * thread, as the others do. */
#include "peers/peer.h"

#include "harness/memory.h"
#include "scenes/maths.h"

#include <embree4/rtcore.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SSE2__
#include <xmmintrin.h>

/* Flushing is switched on around Embree's queries only, to leave the others as they were. */
static void flush_denormals(bool flush) {
    const unsigned int flush_bits = 0x8040; /* FTZ and DAZ */
    _mm_setcsr(flush ? _mm_getcsr() | flush_bits : _mm_getcsr() & ~flush_bits);
}
#else
static void flush_denormals(bool flush) {
    (void)flush;
}
#endif

typedef struct Mesh {
    RTCScene scene;
    size_t bytes;
} Mesh;

static ssize_t bytes_in_use;

static bool count_bytes(void *user, ssize_t change, bool after) {
    (void)user;
    (void)after;
    bytes_in_use += change;
    return true;
}

static void report_error(void *user, enum RTCError code, const char *message) {
    (void)user;
    (void)code;
    fail("Embree", message);
}

static RTCDevice device(void) {
    static RTCDevice shared;
    if (!shared) {
        shared = rtcNewDevice("threads=1");
        if (!shared) {
            fail("Embree", "no device");
        }
        rtcSetDeviceErrorFunction(shared, report_error, NULL);
        rtcSetDeviceMemoryMonitorFunction(shared, count_bytes, NULL);
    }
    return shared;
}

static const char *version(void) {
    return RTC_VERSION_STRING;
}

static void fill_buffer(RTCGeometry geometry, enum RTCBufferType type, enum RTCFormat format,
                        const void *triples, size_t count) {
    const size_t stride = 12;
    memcpy(rtcSetNewGeometryBuffer(geometry, type, 0, format, stride, count), triples,
           stride * count);
}

/* Embree is faster on a grid's quads than on its triangles. It splits a quad from its second corner
 * to its fourth, which must be the cell's diagonal. */
static void fill_quads(RTCGeometry geometry, const Scene *scene) {
    const size_t cells = scene->triangle_count / 2;
    uint32_t *quad = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4,
                                             4 * sizeof(uint32_t), cells);
    for (size_t cell = 0; cell < cells; cell++, quad += 4) {
        const uint32_t first = scene->indices[6 * cell], columns = scene->grid.columns;
        const uint32_t corners[4] = {first + 1, first, first + columns, first + columns + 1};
        memcpy(quad, corners, sizeof corners);
    }
}

/* The bytes are those of the tree, which holds its own copy of each triangle. The buffers are left
 * out, since a game can share them with its renderer. */
static Mesh *build_with(const Scene *scene, enum RTCSceneFlags flags) {
    RTCGeometry geometry = rtcNewGeometry(
        device(), scene_is_grid(scene) ? RTC_GEOMETRY_TYPE_QUAD : RTC_GEOMETRY_TYPE_TRIANGLE);
    fill_buffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, scene->positions,
                scene->vertex_count);
    if (scene_is_grid(scene)) {
        fill_quads(geometry, scene);
    } else {
        fill_buffer(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, scene->indices,
                    scene->triangle_count);
    }
    rtcCommitGeometry(geometry);

    const ssize_t bytes_before = bytes_in_use;
    Mesh *mesh = ALLOCATE(Mesh, 1);
    mesh->scene = rtcNewScene(device());
    rtcSetSceneFlags(mesh->scene, flags);
    rtcAttachGeometry(mesh->scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(mesh->scene);
    mesh->bytes = (size_t)(bytes_in_use - bytes_before);
    return mesh;
}

static void *build_default(const Scene *scene) {
    return build_with(scene, RTC_SCENE_FLAG_NONE);
}

static void *build_robust(const Scene *scene) {
    return build_with(scene, RTC_SCENE_FLAG_ROBUST);
}

static void destroy(void *handle) {
    Mesh *mesh = handle;
    rtcReleaseScene(mesh->scene);
    free(mesh);
}

static size_t bytes(const void *handle) {
    const Mesh *mesh = handle;
    return mesh->bytes;
}

static inline struct RTCRay endless_ray(fh_vec3 origin, fh_vec3 direction) {
    return (struct RTCRay){.org_x = origin.x,
                           .org_y = origin.y,
                           .org_z = origin.z,
                           .dir_x = direction.x,
                           .dir_y = direction.y,
                           .dir_z = direction.z,
                           .tfar = INFINITY,
                           .mask = UINT32_MAX};
}

static inline bool cast(const Mesh *mesh, fh_vec3 origin, fh_vec3 direction,
                        struct RTCRayHit *result) {
    result->ray = endless_ray(origin, direction);
    result->hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(mesh->scene, result, NULL);
    return result->hit.geomID != RTC_INVALID_GEOMETRY_ID;
}

static inline void cast_down(const Mesh *mesh, const Queries *queries, float *heights,
                             fh_vec3 *normals) {
    flush_denormals(true);
    for (size_t i = 0; i < queries->count; i++) {
        struct RTCRayHit result;
        const bool found = cast(mesh, queries->origins[i], (fh_vec3){0, -1, 0}, &result);
        heights[i] = found ? queries->origins[i].y - result.ray.tfar : FH_NO_HEIGHT;
        if (found && normals) {
            normals[i] = upward((fh_vec3){result.hit.Ng_x, result.hit.Ng_y, result.hit.Ng_z});
        }
    }
    flush_denormals(false);
}

static void ground(const void *mesh, const Queries *queries, Answers answers) {
    cast_down(mesh, queries, answers.values, answers.normals);
}

static void heights(const void *mesh, const Queries *queries, Answers answers) {
    cast_down(mesh, queries, answers.values, NULL);
}

/* Embree has a type and a function for each width of packet. A cast changes only tfar and the hit,
 * so the rest of a packet is filled once. The count must be a multiple of the width. */
#define DEFINE_PACKET_HEIGHTS(width)                                                           \
    static void heights_##width(const void *handle, const Queries *queries, Answers answers) { \
        const Mesh *mesh = handle;                                                             \
        struct RTCIntersectArguments arguments;                                                \
        rtcInitIntersectArguments(&arguments);                                                 \
        arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;                                         \
        struct RTCRayHit##width packet = {0};                                                  \
        _Alignas(64) int valid[width];                                                         \
        for (size_t lane = 0; lane < (width); lane++) {                                        \
            valid[lane] = -1;                                                                  \
            packet.ray.dir_y[lane] = -1;                                                       \
            packet.ray.mask[lane] = UINT32_MAX;                                                \
        }                                                                                      \
        flush_denormals(true);                                                                 \
        for (size_t i = 0; i + (width) <= queries->count; i += (width)) {                      \
            for (size_t lane = 0; lane < (width); lane++) {                                    \
                packet.ray.org_x[lane] = queries->origins[i + lane].x;                         \
                packet.ray.org_y[lane] = queries->origins[i + lane].y;                         \
                packet.ray.org_z[lane] = queries->origins[i + lane].z;                         \
                packet.ray.tfar[lane] = INFINITY;                                              \
                packet.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;                             \
            }                                                                                  \
            rtcIntersect##width(valid, mesh->scene, &packet, &arguments);                      \
            for (size_t lane = 0; lane < (width); lane++) {                                    \
                const float height = packet.ray.org_y[lane] - packet.ray.tfar[lane];           \
                answers.values[i + lane] = height > FH_NO_HEIGHT ? height : FH_NO_HEIGHT;      \
            }                                                                                  \
        }                                                                                      \
        flush_denormals(false);                                                                \
    }

DEFINE_PACKET_HEIGHTS(8)
DEFINE_PACKET_HEIGHTS(16)

static void closest_ray(const void *mesh, const Queries *queries, Answers answers) {
    flush_denormals(true);
    for (size_t i = 0; i < queries->count; i++) {
        struct RTCRayHit result;
        const bool found = cast(mesh, queries->origins[i], queries->directions[i], &result);
        answers.values[i] = found ? result.ray.tfar : FH_NO_HEIGHT;
    }
    flush_denormals(false);
}

static void any_ray(const void *handle, const Queries *queries, Answers answers) {
    const Mesh *mesh = handle;
    flush_denormals(true);
    for (size_t i = 0; i < queries->count; i++) {
        struct RTCRay ray = endless_ray(queries->origins[i], queries->directions[i]);
        rtcOccluded1(mesh->scene, &ray, NULL);
        answers.values[i] = ray.tfar < 0 ? 0 : FH_NO_HEIGHT;
    }
    flush_denormals(false);
}

const Peer embree_peer = {
    .name = "Embree",
    .version = version,
    .build = build_default,
    .destroy = destroy,
    .bytes = bytes,
    .queries = {ground, heights, ground, closest_ray, any_ray},
};

const Peer embree_robust_peer = {
    .name = "Embree robust",
    .build = build_robust,
    .destroy = destroy,
    .bytes = bytes,
    .queries = {ground, heights, ground, closest_ray, any_ray},
};

const Peer embree_8_peer = {
    .name = "Embree by 8",
    .family = "Embree packets",
    .queries = {[WORK_HEIGHTS] = heights_8},
};

const Peer embree_16_peer = {
    .name = "Embree by 16",
    .family = "Embree packets",
    .queries = {[WORK_HEIGHTS] = heights_16},
};
