/* Which peers take part, and the meshes that each has built. */
#ifndef BENCH_ROSTER_H
#define BENCH_ROSTER_H

#include "peers/peer.h"

typedef enum PeerId {
    FOOTHOLD,
    EMBREE,
    EMBREE_ROBUST,
    JOLT,
    EMBREE_8,
    EMBREE_16,
    BOX3D,
    PLAIN_LOOP,
    PEER_COUNT
} PeerId;

/* NULL if the peer was not found at build time, or the options leave it out. */
const Peer *peer_of(PeerId id);
/* Says which peers are missing, and tabulates the versions of the others. */
void peers_describe(void);

/* A scene, with the meshes that have been needed of it so far. */
typedef struct Subject {
    Scene scene;
    void *meshes[PEER_COUNT];
} Subject;

const void *subject_mesh(Subject *subject, PeerId id);
void subject_drop_mesh(Subject *subject, PeerId id);
void subject_free(Subject *subject);
/* Starts a table's row with the scene's name, starred if it is held out. */
void subject_row(const Subject *subject);

#endif
