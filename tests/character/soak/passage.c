#include "passage.h"

#include "support/random.h"

enum { ARC_PIECES = 8, MOST_WAYPOINTS = 400, TRIES = 6000, PARENT_TRIES = 4 };

static int first_met(const travel *moves, const passage *way, waypoint from, waypoint to) {
    for (int i = 0; i < moves->script->prop_count; i++)
        if ((way->solids >> i & 1) && probe_meets(moves, i, way->core, from, to))
            return i;
    return -1;
}

/* Part of the way along the path that is straight in a prop's frame, or with -1 in the world. */
static waypoint along_chord(const travel *moves, const passage *way, int index, double part,
                            double time) {
    if (index < 0)
        return (waypoint){dmove(way->from, dsub(way->to, way->from), part), time};
    const frame start = prop_frame(moves, index, 0), end = prop_frame(moves, index, 1);
    const frame now = prop_frame(moves, index, time);
    const dvec from = to_local(&start, way->from), to = to_local(&end, way->to);
    return (waypoint){to_world(&now, dmove(from, dsub(to, from), part)), time};
}

static bool is_clear_with_carrier(const travel *moves, const passage *way) {
    waypoint last = {way->from, 0};
    for (int i = 1; i <= ARC_PIECES; i++) {
        const double time = (double)i / ARC_PIECES;
        const waypoint next = along_chord(moves, way, way->carrier, time, time);
        if (first_met(moves, way, last, next) >= 0)
            return false;
        last = next;
    }
    return true;
}

static waypoint random_waypoint(const travel *moves, const passage *way, rng *random) {
    const double time = random_between(random, 0, 1);
    const double part = fmin(1, fmax(0, random_between(random, -0.2, 1.2)));
    const int index = random_chance(random, 0.5) ? way->carrier : -1;
    waypoint point = along_chord(moves, way, index, part, time);
    const double stray = random_between(random, 0, way->leeway);
    point.feet = dmove(point.feet, random_direction(random), stray);
    return point;
}

/* Grows a random tree of clear paths from the start, until one of them sees the end. */
static bool has_detour(const travel *moves, const passage *way) {
    rng random = {1};
    waypoint reached[MOST_WAYPOINTS] = {{way->from, 0}};
    size_t count = 1;
    for (int tries = 0; tries < TRIES; tries++) {
        const waypoint next = random_waypoint(moves, way, &random);
        bool is_reached = false;
        for (int i = 0; i < PARENT_TRIES && !is_reached; i++) {
            const waypoint parent = reached[i == 0 ? 0 : random_below(&random, count)];
            is_reached = parent.time < next.time && first_met(moves, way, parent, next) < 0;
        }
        if (!is_reached)
            continue;
        if (first_met(moves, way, next, (waypoint){way->to, 1}) < 0)
            return true;
        reached[count < MOST_WAYPOINTS ? count++ : 1 + random_below(&random, count - 1)] = next;
    }
    return false;
}

int passage_blocker(const travel *moves, const passage *way) {
    const int met = first_met(moves, way, (waypoint){way->from, 0}, (waypoint){way->to, 1});
    if (met < 0 || (way->carrier >= 0 && is_clear_with_carrier(moves, way)))
        return -1;
    return has_detour(moves, way) ? -1 : met;
}
