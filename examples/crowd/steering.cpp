#include "steering.h"

#include "navmesh.hpp"

#include <DetourCommon.h>
#include <DetourCrowd.h>
#include <algorithm>
#include <cfloat>
#include <memory>

namespace {

constexpr int MAX_PATH_POLYGONS = 255; // what a corridor of dtCrowd holds
constexpr int MAX_SEARCH_NODES = 65535;
constexpr float PATIENCE_SECONDS = 2, RIGHT_OF_WAY_SECONDS = 4;

struct agent_link {
    int index = -1; // in dtCrowd
    fh_vec3 position = {}, goal = {}, walk = {};
    fh_vec3 waiting_at = {};
    float waited = 0, right_of_way = 0; // seconds: spent near waiting_at, and left
    bool directed = false;              // by a right of way, in this update
};

} // namespace

struct steering {
    dtCrowd detour;
    dtNavMeshQuery query;
    dtCrowdAgentParams params = {};
    std::vector<agent_link> agents;
    std::vector<agent_link *> queue; // with room for all
};

namespace {

dtCrowdAgentParams agent_params(const fh_character_def &def, float speed) {
    dtCrowdAgentParams params = {};
    params.radius = 1.1f * (def.radius + def.skin); // so that avoidance acts before bodies touch;
    params.height = def.height;
    params.maxSpeed = speed;
    params.maxAcceleration = 4 * speed;
    params.collisionQueryRange = 8 * def.radius;
    params.pathOptimizationRange = 30 * def.radius;
    params.separationWeight = 1;
    params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE |
                         DT_CROWD_SEPARATION | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
    return params;
}

// Fewer samples than the default, which is meant for a few dozen agents.
void set_avoidance(dtCrowd &detour) {
    dtObstacleAvoidanceParams avoidance = *detour.getObstacleAvoidanceParams(0);
    avoidance.velBias = 0.5f;
    avoidance.adaptiveDivs = 5;
    avoidance.adaptiveRings = 2;
    avoidance.adaptiveDepth = 2;
    detour.setObstacleAvoidanceParams(0, &avoidance);
}

dtPolyRef nearest_polygon(const steering &crowd, fh_vec3 point, float *nearest) {
    const float reach[3] = {3 * crowd.params.radius, crowd.params.height / 2,
                            3 * crowd.params.radius};
    dtPolyRef polygon = 0;
    crowd.query.findNearestPoly(&point.x, reach, crowd.detour.getFilter(0), &polygon, nearest);
    return polygon;
}

// dtCrowd's own queue finds a few paths an update, which would keep hundreds of agents waiting.
// It is left to extend those that are too long for a corridor.
bool plan(steering &crowd, const agent_link &link) {
    float start[3], goal[3], end[3];
    const dtPolyRef first = nearest_polygon(crowd, link.position, start);
    const dtPolyRef last = nearest_polygon(crowd, link.goal, goal);
    if (!first || !last)
        return false;
    dtPolyRef path[MAX_PATH_POLYGONS];
    int length = 0;
    const dtStatus status = crowd.query.findPath(
        first, last, start, goal, crowd.detour.getFilter(0), path, &length, MAX_PATH_POLYGONS);
    if (dtStatusFailed(status) || dtStatusDetail(status, DT_PARTIAL_RESULT))
        return false;
    crowd.query.closestPointOnPoly(path[length - 1], goal, end, nullptr);

    crowd.detour.requestMoveTarget(link.index, last, goal);
    dtCrowdAgent &agent = *crowd.detour.getEditableAgent(link.index);
    agent.corridor.reset(first, start);
    agent.corridor.setCorridor(end, path, length);
    agent.boundary.reset();
    agent.state = DT_CROWDAGENT_STATE_WALKING;
    agent.targetState = DT_CROWDAGENT_TARGET_VALID;
    dtVcopy(agent.npos, start);
    return true;
}

fh_vec3 direction(const float *from, const float *to) {
    const float distance = std::max(dtVdist2D(from, to), FLT_EPSILON);
    return {(to[0] - from[0]) / distance, 0, (to[2] - from[2]) / distance};
}

fh_vec3 path_direction(const dtCrowdAgent &agent) {
    return agent.ncorners > 0 ? direction(agent.npos, agent.cornerVerts) : fh_vec3{};
}

// Heading for a point of the navigation mesh keeps a character away from ledges.
void head_for(const steering &crowd, agent_link &link, const float *point, float dt) {
    const float seconds = std::max(dt, dtVdist2D(point, &link.position.x) / crowd.params.maxSpeed);
    link.walk = {(point[0] - link.position.x) / seconds, 0, (point[2] - link.position.z) / seconds};
}

// Overrules Detour's avoidance for one update.
void direct(steering &crowd, agent_link &link, fh_vec3 heading, float dt) {
    const dtCrowdAgent &agent = *crowd.detour.getAgent(link.index);
    float wanted[3], reached[3];
    dtVmad(wanted, agent.npos, &heading.x, crowd.params.maxSpeed * dt);
    dtVcopy(reached, agent.npos);
    dtPolyRef visited[16];
    int count = 0;
    crowd.query.moveAlongSurface(agent.corridor.getFirstPoly(), agent.npos, wanted,
                                 crowd.detour.getFilter(0), reached, visited, &count, 16);
    head_for(crowd, link, reached, dt);
    link.directed = true;
    crowd.queue.push_back(&link);
}

// Detour's agents squeeze through each other, but bodies cannot, so two streams would block a
// narrow passage for good. The leader goes straight on, and the row in front of it backs off.
void clear_the_way(steering &crowd, agent_link &leader, float dt) {
    crowd.queue.clear();
    const fh_vec3 heading = path_direction(*crowd.detour.getAgent(leader.index));
    direct(crowd, leader, heading, dt);
    for (size_t next = 0; next < crowd.queue.size(); next++) {
        const agent_link &behind = *crowd.queue[next];
        const dtCrowdAgent &agent = *crowd.detour.getAgent(behind.index);
        const float zero[3] = {};
        const fh_vec3 push = next ? direction(zero, &behind.walk.x) : heading;
        for (int i = 0; i < agent.nneis; i++) {
            const dtCrowdAgent &neighbour = *crowd.detour.getAgent(agent.neis[i].idx);
            agent_link &other = *static_cast<agent_link *>(neighbour.params.userData);
            const fh_vec3 away = direction(&behind.position.x, &other.position.x);
            if (other.directed || dtVdot(&away.x, &push.x) <= 0 ||
                dtVdist2D(&behind.position.x, &other.position.x) > 3 * crowd.params.radius)
                continue;
            const float aside[3] = {away.x + push.x, 0, away.z + push.z};
            direct(crowd, other, direction(zero, aside), dt);
        }
    }
}

// One that has got nowhere for a while has the right of way for a while. It may have been
// jostled into a dead end, so it also gets a new path.
void track_waiting(steering &crowd, agent_link &link, float dt) {
    link.waited += dt;
    if (dtVdist2D(&link.position.x, &link.waiting_at.x) > 3 * crowd.params.radius) {
        link.waiting_at = link.position;
        link.waited = 0;
    }
    link.right_of_way -= dt;
    if (link.waited > PATIENCE_SECONDS) {
        link.waited = 0;
        link.right_of_way = RIGHT_OF_WAY_SECONDS;
        plan(crowd, link);
    }
}

} // namespace

steering *steering_create(navmesh *mesh, const fh_character_def *def, float speed,
                          uint32_t count) try {
    auto crowd = std::make_unique<steering>();
    crowd->params = agent_params(*def, speed);
    crowd->agents.resize(count);
    crowd->queue.reserve(count);
    if (!crowd->detour.init(int(count), crowd->params.radius, &mesh->detour) ||
        dtStatusFailed(crowd->query.init(&mesh->detour, MAX_SEARCH_NODES)))
        return nullptr;
    set_avoidance(crowd->detour);
    return crowd.release();
} catch (const std::bad_alloc &) {
    return nullptr;
}

void steering_destroy(steering *crowd) {
    delete crowd;
}

bool steering_add(steering *crowd, uint32_t agent, fh_vec3 position, fh_vec3 goal) {
    agent_link &link = crowd->agents[agent];
    dtCrowdAgentParams params = crowd->params;
    params.userData = &link;
    link = {crowd->detour.addAgent(&position.x, &params), position, goal};
    if (link.index >= 0 && plan(*crowd, link))
        return true;
    steering_remove(crowd, agent);
    return false;
}

void steering_remove(steering *crowd, uint32_t agent) {
    crowd->detour.removeAgent(crowd->agents[agent].index);
    crowd->agents[agent] = {};
}

void steering_follow(steering *crowd, uint32_t agent, const fh_character *character) {
    agent_link &link = crowd->agents[agent];
    link.position = character->position;
    dtCrowdAgent &followed = *crowd->detour.getEditableAgent(link.index);
    followed.corridor.movePosition(&link.position.x, &crowd->query, crowd->detour.getFilter(0));
    dtVcopy(followed.npos, followed.corridor.getPos());

    // A character that has dropped off a ledge is no longer anywhere along its path.
    const bool lost = dtVdist2D(followed.npos, &link.position.x) > 2 * crowd->params.radius ||
                      dtAbs(followed.npos[1] - link.position.y) > crowd->params.height / 2;
    if (lost && character->grounded)
        plan(*crowd, link);
}

void steering_update(steering *crowd, float dt) {
    for (agent_link &link : crowd->agents)
        if (link.index >= 0)
            track_waiting(*crowd, link, dt);
    crowd->detour.update(dt, nullptr);
    for (agent_link &link : crowd->agents) {
        if (link.index < 0)
            continue;
        head_for(*crowd, link, crowd->detour.getAgent(link.index)->npos, dt);
        link.directed = false;
    }
    // The lower number wins, so that the same side keeps winning until it is through.
    for (agent_link &link : crowd->agents)
        if (link.right_of_way > 0 && !link.directed)
            clear_the_way(*crowd, link, dt);
}

fh_vec3 steering_walk(const steering *crowd, uint32_t agent) {
    return crowd->agents[agent].walk;
}
