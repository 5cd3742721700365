#include "harness/answers.h"

#include "harness/memory.h"
#include "scenes/maths.h"

#include <stdio.h>
#include <stdlib.h>

#define CONTACT_TOLERANCE 1e-3f  /* metres: where iterative solvers stop */
#define DISTANCE_TOLERANCE 1e-4f /* of a distance, for rays that graze */
#define SAME_NORMAL 0.99f        /* the cosine of 8 degrees; lossy storage tilts small triangles */
#define GRAZING 4                /* how much a slanting approach may magnify an error */
#define ROUNDINGS 2              /* of a coordinate, on the way to an answer */

static bool wrong;

Answers answers_allocate(size_t count) {
    return (Answers){ALLOCATE(float, count), ALLOCATE(fh_vec3, count)};
}

void answers_free(Answers answers) {
    free(answers.values);
    free(answers.normals);
}

float answer_tolerance(const Scene *scene, const Peer *peer, const void *mesh) {
    const fh_aabb bounds = scene->bounds;
    const float reach = sqrtf(fmaxf(dot(bounds.min, bounds.min), dot(bounds.max, bounds.max)));
    const float stored = peer->storage_error ? peer->storage_error(mesh) : 0;
    return CONTACT_TOLERANCE + stored + ROUNDINGS * FLT_EPSILON * reach;
}

static bool same_value(Work work, float ours, float theirs, float tolerance) {
    if (ours == FH_NO_HEIGHT || theirs == FH_NO_HEIGHT) {
        return ours == theirs;
    }
    const float relative = work == WORK_CLOSEST_RAY ? DISTANCE_TOLERANCE * ours : 0;
    return fabsf(ours - theirs) <= GRAZING * tolerance + relative;
}

double answers_agreement(Work work, Answers ours, Answers theirs, size_t count, float tolerance) {
    const bool normals = work == WORK_GROUND || work == WORK_HEIGHTS_NORMALS;
    size_t same = 0;
    for (size_t i = 0; i < count; i++) {
        same += same_value(work, ours.values[i], theirs.values[i], tolerance) &&
                (!normals || ours.values[i] == FH_NO_HEIGHT ||
                 dot(ours.normals[i], theirs.normals[i]) >= SAME_NORMAL);
    }
    return (double)same / (double)count;
}

static Answers sweep_with_radius(Work work, const fh_mesh *mesh, Queries queries, float radius) {
    const Answers answers = answers_allocate(queries.count);
    queries.radius = fmaxf(radius, 0);
    foothold_peer.queries[work](mesh, &queries, answers);
    return answers;
}

double sweeps_agreement(Work work, const fh_mesh *mesh, Queries queries, Answers ours,
                        Answers theirs, float tolerance) {
    const Answers soonest = sweep_with_radius(work, mesh, queries, queries.radius + tolerance);
    const Answers latest = sweep_with_radius(work, mesh, queries, queries.radius - tolerance);
    size_t same = 0;
    for (size_t i = 0; i < queries.count; i++) {
        same += soonest.values[i] <= fminf(ours.values[i], theirs.values[i]) &&
                latest.values[i] >= fmaxf(ours.values[i], theirs.values[i]);
    }
    answers_free(soonest);
    answers_free(latest);
    return (double)same / (double)queries.count;
}

void report_wrong(const char *work, const char *mesh, const char *fault) {
    printf("WRONG: %s on %s: %s.\n", work, mesh, fault);
    wrong = true;
}

bool any_wrong(void) {
    return wrong;
}
