#include "peers/roster.h"

#include "harness/options.h"
#include "harness/table.h"

#include <stdio.h>

static const Peer *const peers[PEER_COUNT] = {
    [FOOTHOLD] = &foothold_peer, [PLAIN_LOOP] = &loop_peer,
#ifdef BENCH_EMBREE
    [EMBREE] = &embree_peer,     [EMBREE_ROBUST] = &embree_robust_peer,
    [EMBREE_8] = &embree_8_peer, [EMBREE_16] = &embree_16_peer,
#endif
#ifdef BENCH_JOLT
    [JOLT] = &jolt_peer,
#endif
#ifdef BENCH_BOX3D
    [BOX3D] = &box3d_peer,
#endif
};

const Peer *peer_of(PeerId id) {
    return options.alone && id != FOOTHOLD ? NULL : peers[id];
}

static void describe(PeerId id, const char *name) {
    if (peers[id]) {
        table_row(name);
        table_cell("detail", "%s", peers[id]->version());
    } else {
        printf("Skipping %s: it was not found when the benchmark was built.\n", name);
    }
}

void peers_describe(void) {
    describe(FOOTHOLD, "foothold");
    describe(EMBREE, "Embree");
    describe(JOLT, "Jolt");
    describe(BOX3D, "Box3D");
}

const void *subject_mesh(Subject *subject, PeerId id) {
    if (id == EMBREE_8 || id == EMBREE_16) {
        id = EMBREE; /* packets go through the same tree as single rays */
    }
    if (!subject->meshes[id]) {
        subject->meshes[id] = peers[id]->build(&subject->scene);
    }
    return subject->meshes[id];
}

void subject_drop_mesh(Subject *subject, PeerId id) {
    if (subject->meshes[id]) {
        peers[id]->destroy(subject->meshes[id]);
        subject->meshes[id] = NULL;
    }
}

void subject_free(Subject *subject) {
    for (PeerId id = FOOTHOLD; id < PEER_COUNT; id++) {
        subject_drop_mesh(subject, id);
    }
    scene_free(&subject->scene);
}

void subject_row(const Subject *subject) {
    char name[64];
    snprintf(name, sizeof name, "%.60s%s", subject->scene.name,
             subject->scene.held_out ? " *" : "");
    table_row(name);
}
