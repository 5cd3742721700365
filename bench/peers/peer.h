/* What each library is asked to do. An adapter runs a whole array of queries in one call, so that
 * no library pays for an indirect call a query. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "scenes/queries.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A capsule is upright and centred on its query's origin, with the default character's axis.
 * A box is the capsule's bounds, turned. */
#define CAPSULE_HALF_AXIS 0.6f
#define OVERLAP_CAPACITY 64
#define TICK (1.0f / 60)

/* Each kind of work, with the value that answers it. */
typedef enum Work {
    WORK_GROUND,          /* the height or FH_NO_HEIGHT, and a normal */
    WORK_HEIGHTS,         /* the same in a batch, with no normals */
    WORK_HEIGHTS_NORMALS, /* the same in a batch, with normals */
    WORK_CLOSEST_RAY,     /* the distance, or FH_NO_HEIGHT */
    WORK_ANY_RAY,         /* zero, or FH_NO_HEIGHT */
    WORK_SWEEP,           /* the distance travelled, which is the whole length on a miss */
    WORK_OVERLAP,         /* the greatest depth of all contacts, or zero */
    WORK_BOX_SWEEP,       /* as WORK_SWEEP */
    WORK_COUNT
} Work;

typedef struct Answers {
    float *values;
    fh_vec3 *normals;
} Answers;

typedef void Query(const void *mesh, const Queries *queries, Answers answers);

typedef struct WalkerState {
    fh_vec3 feet;
    bool grounded;
} WalkerState;

/* Characters of the default size on one mesh, which do not see each other. */
typedef struct Controller {
    void *(*create)(const void *mesh, size_t count);
    void (*destroy)(void *walkers);
    /* Starts a character afresh, at rest. */
    void (*place)(void *walkers, size_t index, fh_vec3 feet);
    WalkerState (*step)(void *walkers, size_t index, fh_vec3 walk);
} Controller;

typedef struct Peer {
    const char *name;
    const char *family; /* what it shares with its alternatives, or NULL */
    const char *(*version)(void);
    void *(*build)(const Scene *scene);
    void (*destroy)(void *mesh);
    size_t (*bytes)(const void *mesh);
    /* Returns bytes from malloc, which load makes a mesh of. Both are NULL if it has no saves. */
    void *(*save)(const void *mesh, size_t *size);
    void *(*load)(const Scene *scene, const void *bytes, size_t size);
    /* How far lossy storage may move the surface; NULL if the storage is exact. */
    float (*storage_error)(const void *mesh);
    Query *queries[WORK_COUNT];
    const Controller *controller;
    bool linear; /* visits every triangle, and so gets only the first few queries */
    bool soups_only;
} Peer;

extern const Peer foothold_peer, embree_peer, embree_robust_peer, embree_8_peer, embree_16_peer,
    jolt_peer, box3d_peer, loop_peer;

#ifdef __cplusplus
}
#endif
#endif
