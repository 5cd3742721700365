// What the C++ files share.
#ifndef FOOTHOLD_CROWD_NAVMESH_HPP
#define FOOTHOLD_CROWD_NAVMESH_HPP

#include "navmesh.h"

#include <DetourNavMesh.h>
#include <vector>

// Polygon flags. Those off the island have none.
enum : unsigned short { ON_ISLAND = 1 };

struct navmesh {
    dtNavMesh detour;
    std::vector<fh_triangle> triangles;
    std::vector<float> areas; // of each triangle and all before it
};

#endif
