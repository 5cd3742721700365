/* Shapes, results, errors and allocation. The conventions are in <foothold/foothold.h>. */
#ifndef FOOTHOLD_BASE_H
#define FOOTHOLD_BASE_H

#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FH_VERSION_MAJOR 2
#define FH_VERSION_MINOR 0
#define FH_VERSION_PATCH 0

/* FH_SHARED comes with the CMake target and the pkg-config file of a shared build. */
#if !defined(FH_SHARED)
#define FH_API
#elif !defined(_WIN32)
#define FH_API __attribute__((visibility("default")))
#elif defined(FH_BUILDING)
#define FH_API __declspec(dllexport)
#else
#define FH_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The most triangles in one mesh. */
#define FH_MAX_TRIANGLES 134217728u
/* The largest magnitude of a coordinate in a mesh or a world. */
#define FH_MAX_COORDINATE 1e12f

#define FH_NO_TRIANGLE UINT32_MAX
#define FH_NO_HEIGHT (-FLT_MAX) /* finite, so it compares reliably under -ffast-math */

typedef enum fh_up { FH_UP_Y, FH_UP_Z, FH_UP_FORCE_32 = 0x7fffffff } fh_up;

typedef struct fh_vec3 {
    float x, y, z;
} fh_vec3;

/* Normalised on use. All zero means no rotation. */
typedef struct fh_quat {
    float x, y, z, w;
} fh_quat;

typedef struct fh_pose {
    fh_vec3 position;
    fh_quat rotation;
} fh_pose;

typedef struct fh_triangle {
    fh_vec3 a, b, c;
} fh_triangle;

typedef struct fh_aabb {
    fh_vec3 min, max;
} fh_aabb;

/* A solid box, turned about its centre. A half size of 0 makes it flat, and two or three make it a
 * segment or a point. A negative one is bad input. */
typedef struct fh_obb {
    fh_vec3 center, half_size;
    fh_quat rotation;
} fh_obb;

typedef struct fh_sphere {
    fh_vec3 center;
    float radius;
} fh_sphere;

/* Every point within radius of the segment from a to b. a == b is a sphere. */
typedef struct fh_capsule {
    fh_vec3 a, b;
    float radius;
} fh_capsule;

/* Stands on the disc centred on base and reaches height along up. */
typedef struct fh_cylinder {
    fh_vec3 base;
    float radius, height;
    fh_up up;
} fh_cylinder;

/* A body of two separate spheres. Crouching removes the upper one. */
typedef struct fh_two_spheres {
    fh_vec3 lower, upper;
    float radius;
    bool crouched;
} fh_two_spheres;

/* 0 is none. A removed collider's handle never names another. */
typedef uint64_t fh_collider;

/* Where a ground query, ray or sweep meets a surface. */
typedef struct fh_hit {
    fh_vec3 point;        /* on the surface */
    fh_vec3 normal;       /* unit, from the surface toward the query */
    fh_vec3 face_normal;  /* of the face itself, on the query's side; differs on a swept edge */
    float distance;       /* travelled from the start */
    float u, v;           /* point = a + u (b - a) + v (c - a) */
    uint32_t triangle;    /* the caller's own index, or FH_NO_TRIANGLE with u = v = 0 */
    uint16_t material;    /* 0 where none was given */
    bool started_inside;  /* the query began in overlap; distance is 0 */
    fh_collider collider; /* world queries only; otherwise 0 */
} fh_hit;

/* An overlap of one shape with one triangle or solid. Moving the first by depth along normal
 * leaves the two just touching. */
typedef struct fh_contact {
    fh_vec3 point;  /* on the second shape */
    fh_vec3 normal; /* always unit */
    float depth;
    uint32_t triangle; /* of a mesh; otherwise FH_NO_TRIANGLE */
    uint16_t material;
    fh_collider collider;
} fh_contact;

typedef enum fh_status {
    FH_OK,
    FH_ERROR_ARGUMENT, /* input that makes no sense: a NaN, a wild index, a short stride */
    FH_ERROR_LIMIT,    /* a size or a coordinate past a stated limit */
    FH_ERROR_MEMORY,
    FH_ERROR_FORMAT, /* bytes that are no save of this kind, damaged, or of a newer format */
    FH_STATUS_FORCE_32 = 0x7fffffff
} fh_status;

/* message names the cause: "triangle 17: index 912 is past the 900 vertices". A call that
 * succeeds sets FH_OK and an empty message. */
typedef struct fh_error {
    fh_status status;
    char message[160];
} fh_error;

#define FH_ALIGNMENT 64

/* All zero selects the C library's allocator; otherwise both functions are needed. alignment is
 * always FH_ALIGNMENT, and size a multiple of it. release gets the size that was asked for.
 * Returning NULL gives FH_ERROR_MEMORY. */
typedef struct fh_allocator {
    void *(*allocate)(size_t size, size_t alignment, void *user);
    void (*release)(void *memory, size_t size, void *user);
    void *user;
} fh_allocator;

/* "MAJOR.MINOR.PATCH" of the library that is linked. */
FH_API const char *fh_version(void);

/* The instruction set that queries use on this processor: "avx2", "sse2", "neon" or "c". */
FH_API const char *fh_instruction_set(void);

#ifdef __cplusplus
}
#endif
#endif
