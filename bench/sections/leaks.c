/* Height queries aimed exactly at the seams between triangles. */
#include "sections/sections.h"

#include "harness/answers.h"
#include "harness/catalog.h"
#include "harness/table.h"
#include "scenes/seams.h"

/* Well past rounding: an answer this far under the seam is another floor. */
#define LEAK_DEPTH 0.25f

static size_t count_leaks(Subject *subject, PeerId id, Work work, const Queries *seams) {
    const Peer *peer = peer_of(id);
    const void *mesh = subject_mesh(subject, id);
    const float depth = START_HEIGHT + LEAK_DEPTH + answer_tolerance(&subject->scene, peer, mesh);
    const Answers answers = answers_allocate(seams->count);
    peer->queries[work](mesh, seams, answers);
    size_t leaks = 0;
    for (size_t i = 0; i < seams->count; i++) {
        leaks += answers.values[i] < seams->origins[i].y - depth;
    }
    answers_free(answers);
    return leaks;
}

static void report_leaks(Subject *subject) {
    Queries seams = queries_over_seams(&subject->scene);
    subject_row(subject);
    table_cell("queries", "%zu", seams.count);
    const size_t single = count_leaks(subject, FOOTHOLD, WORK_GROUND, &seams);
    const size_t batched = count_leaks(subject, FOOTHOLD, WORK_HEIGHTS, &seams);
    table_cell("foothold", "%zu", single);
    table_cell("foothold batched", "%zu", batched);
    if (single + batched > 0) {
        report_wrong("leaks", subject->scene.name, "a query passed between triangles");
    }
    for (PeerId id = EMBREE; id <= JOLT; id++) {
        if (peer_of(id)) {
            table_cell(peer_of(id)->name, "%zu", count_leaks(subject, id, WORK_HEIGHTS, &seams));
        }
    }
    queries_free(&seams);
}

void section_leaks(void) {
    table_begin("leaks", "Height queries that fall through an inner vertex or edge", "mesh");
    size_t cursor = 0;
    for (Subject *subject; (subject = catalog_next(&cursor, USE_SOUP)) != NULL;) {
        report_leaks(subject);
    }
    table_end();
}
