// Bakes tile by tile, as Recast's own sample does, with every size taken from the character.
#include "navmesh.hpp"

#include <DetourAlloc.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <unordered_set>

namespace {

constexpr int TILE_CELLS = 96, CELLS_A_RADIUS = 2, CELLS_A_STEP = 14;
constexpr int REFERENCE_BITS = 22; // that Detour has for a tile's number and a polygon's together

// Recast's area ids. Characters stand on either side of a triangle, so both sides are walkable.
constexpr unsigned char FRONT = RC_WALKABLE_AREA, BACK = 1;

template <class T> using owner = std::unique_ptr<T, void (*)(T *)>;

void require(bool done, const char *problem = "Recast failed, or ran out of memory") {
    if (!done)
        throw std::runtime_error(problem);
}

template <class T> owner<T> own(T *made, void (*destroy)(T *)) {
    require(made != nullptr);
    return owner<T>(made, destroy);
}

float cell_size(const fh_character_def &def) {
    return (def.radius + def.skin) / CELLS_A_RADIUS;
}

// A tile reads a border round itself, so that its edges match those of its neighbours.
rcConfig tile_config(const fh_character_def &def, fh_vec3 origin, int column, int row) {
    rcConfig config = {};
    config.cs = cell_size(def);
    config.walkableSlopeAngle = def.max_slope_degrees;
    config.walkableRadius = CELLS_A_RADIUS;
    config.borderSize = CELLS_A_RADIUS + 3;
    config.width = config.height = TILE_CELLS + 2 * config.borderSize;
    config.maxEdgeLen = 16 * CELLS_A_RADIUS;
    config.maxSimplificationError = 1.1f;
    config.minRegionArea = 8 * 8;
    config.mergeRegionArea = 20 * 20;
    config.maxVertsPerPoly = DT_VERTS_PER_POLYGON;
    config.detailSampleDist = 6 * config.cs;
    config.detailSampleMaxError = config.cs;
    config.bmin[0] = origin.x + config.cs * float(column * TILE_CELLS - config.borderSize);
    config.bmin[2] = origin.z + config.cs * float(row * TILE_CELLS - config.borderSize);
    config.bmax[0] = config.bmin[0] + config.cs * float(config.width);
    config.bmax[2] = config.bmin[2] + config.cs * float(config.height);
    return config;
}

// Recast counts heights in 13 bits, so a very tall tile gets coarser cells.
void fit_heights(rcConfig &config, const fh_character_def &def,
                 const std::vector<fh_triangle> &triangles) {
    float lowest = FLT_MAX, highest = -FLT_MAX;
    for (const fh_triangle &t : triangles) {
        lowest = std::min({lowest, t.a.y, t.b.y, t.c.y});
        highest = std::max({highest, t.a.y, t.b.y, t.c.y});
    }
    config.bmin[1] = lowest - def.radius;
    config.bmax[1] = highest + def.radius;
    config.ch = std::max(std::max(def.step_height, def.radius) / CELLS_A_STEP,
                         (config.bmax[1] - config.bmin[1]) / RC_SPAN_MAX_HEIGHT);
    config.walkableHeight = int(std::ceil((def.height + 2 * def.skin) / config.ch));
    // Rounding hides up to a cell of a step, and no path may lead up one that is too high.
    config.walkableClimb = std::max(0, int(def.step_height / config.ch - 0.99f));
}

unsigned char area_id(const fh_triangle &t, float max_slope_degrees) {
    float ab[3], ac[3], normal[3];
    rcVsub(ab, &t.b.x, &t.a.x);
    rcVsub(ac, &t.c.x, &t.a.x);
    rcVcross(normal, ab, ac);
    const float least = std::cos(max_slope_degrees * RC_PI / 180) - FLT_EPSILON;
    if (std::fabs(normal[1]) <= least * std::sqrt(rcVdot(normal, normal)))
        return RC_NULL_AREA;
    return normal[1] > 0 ? FRONT : BACK;
}

owner<rcCompactHeightfield> find_walkable(rcContext *context, const rcConfig &config,
                                          const std::vector<fh_triangle> &triangles) {
    const auto solid = own(rcAllocHeightfield(), rcFreeHeightField);
    require(rcCreateHeightfield(context, *solid, config.width, config.height, config.bmin,
                                config.bmax, config.cs, config.ch));
    for (const fh_triangle &t : triangles)
        require(rcRasterizeTriangle(context, &t.a.x, &t.b.x, &t.c.x,
                                    area_id(t, config.walkableSlopeAngle), *solid,
                                    config.walkableClimb));
    rcFilterLowHangingWalkableObstacles(context, config.walkableClimb, *solid);
    rcFilterLedgeSpans(context, config.walkableHeight, config.walkableClimb, *solid);
    rcFilterWalkableLowHeightSpans(context, config.walkableHeight, *solid);

    auto open = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    require(rcBuildCompactHeightfield(context, config.walkableHeight, config.walkableClimb, *solid,
                                      *open) &&
            rcErodeWalkableArea(context, config.walkableRadius, *open));
    return open;
}

void add_tile(dtNavMesh &detour, const fh_character_def &def, const rcPolyMesh &polygons,
              const rcPolyMeshDetail &detail, int column, int row) {
    require(polygons.npolys <= detour.getParams()->maxPolys,
            "a tile has too many polygons for so large an area");
    dtNavMeshCreateParams tile = {};
    tile.verts = polygons.verts;
    tile.vertCount = polygons.nverts;
    tile.polys = polygons.polys;
    tile.polyFlags = polygons.flags;
    tile.polyAreas = polygons.areas;
    tile.polyCount = polygons.npolys;
    tile.nvp = polygons.nvp;
    tile.detailMeshes = detail.meshes;
    tile.detailVerts = detail.verts;
    tile.detailVertsCount = detail.nverts;
    tile.detailTris = detail.tris;
    tile.detailTriCount = detail.ntris;
    tile.tileX = column;
    tile.tileY = row;
    rcVcopy(tile.bmin, polygons.bmin);
    rcVcopy(tile.bmax, polygons.bmax);
    tile.walkableHeight = def.height;
    tile.walkableRadius = def.radius;
    tile.walkableClimb = def.step_height;
    tile.cs = polygons.cs;
    tile.ch = polygons.ch;
    tile.buildBvTree = true; // without it, a search misses a hilltop above its polygon's corners

    unsigned char *bytes = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&tile, &bytes, &size));
    const bool added = dtStatusSucceed(detour.addTile(bytes, size, DT_TILE_FREE_DATA, 0, nullptr));
    if (!added)
        dtFree(bytes);
    require(added);
}

void bake_tile(dtNavMesh &detour, const fh_world *world, fh_aabb box, const fh_character_def &def,
               int column, int row) {
    rcConfig config = tile_config(def, box.min, column, row);
    const fh_aabb part = {{config.bmin[0], box.min.y, config.bmin[2]},
                          {config.bmax[0], box.max.y, config.bmax[2]}};
    std::vector<fh_triangle> triangles(
        fh_world_triangles(world, part, &def.filter, nullptr, nullptr, 0));
    if (triangles.empty())
        return;
    fh_world_triangles(world, part, &def.filter, triangles.data(), nullptr, triangles.size());
    fit_heights(config, def, triangles);

    rcContext context(false);
    const auto open = find_walkable(&context, config, triangles);
    const auto contours = own(rcAllocContourSet(), rcFreeContourSet);
    require(rcBuildDistanceField(&context, *open) &&
            rcBuildRegions(&context, *open, config.borderSize, config.minRegionArea,
                           config.mergeRegionArea) &&
            rcBuildContours(&context, *open, config.maxSimplificationError, config.maxEdgeLen,
                            *contours));
    if (contours->nconts == 0)
        return;
    const auto polygons = own(rcAllocPolyMesh(), rcFreePolyMesh);
    const auto detail = own(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    require(rcBuildPolyMesh(&context, *contours, config.maxVertsPerPoly, *polygons) &&
            rcBuildPolyMeshDetail(&context, *polygons, *open, config.detailSampleDist,
                                  config.detailSampleMaxError, *detail));
    if (polygons->npolys > 0)
        add_tile(detour, def, *polygons, *detail, column, row);
}

void bake_tiles(dtNavMesh &detour, const fh_world *world, fh_aabb box,
                const fh_character_def &def) {
    const float side = TILE_CELLS * cell_size(def);
    const float columns = std::floor((box.max.x - box.min.x) / side) + 1;
    const float rows = std::floor((box.max.z - box.min.z) / side) + 1;
    require(columns * rows <= 4096, "the area is too large for one navigation mesh");
    const int tile_bits = std::max(6, int(std::ceil(std::log2(columns * rows))));
    const dtNavMeshParams layout = {
        {box.min.x, 0, box.min.z}, side, side, 1 << tile_bits, 1 << (REFERENCE_BITS - tile_bits)};
    require(dtStatusSucceed(detour.init(&layout)));
    for (int row = 0; row < int(rows); row++)
        for (int column = 0; column < int(columns); column++)
            bake_tile(detour, world, box, def, column, row);
}

float area_from_above(const fh_triangle &t) {
    return std::fabs((t.b.x - t.a.x) * (t.c.z - t.a.z) - (t.c.x - t.a.x) * (t.b.z - t.a.z)) / 2;
}

void append_surface(std::vector<fh_triangle> &triangles, const dtMeshTile &tile,
                    const dtPoly &polygon) {
    const dtPolyDetail &detail = tile.detailMeshes[&polygon - tile.polys];
    const auto corner = [&](unsigned index) {
        const float *p = index < polygon.vertCount
                             ? &tile.verts[3 * polygon.verts[index]]
                             : &tile.detailVerts[3 * (detail.vertBase + index - polygon.vertCount)];
        return fh_vec3{p[0], p[1], p[2]};
    };
    for (unsigned i = 0; i < detail.triCount; i++) {
        const unsigned char *indices = &tile.detailTris[4 * (detail.triBase + i)];
        triangles.push_back({corner(indices[0]), corner(indices[1]), corner(indices[2])});
    }
}

struct island {
    std::vector<dtPolyRef> polygons;
    std::vector<fh_triangle> triangles;
    float weight = 0;
};

// The back of a ceiling is as large as the room under it, so backs count for little.
island flood(const dtNavMesh &detour, dtPolyRef first, std::unordered_set<dtPolyRef> &seen) {
    island found;
    if (seen.insert(first).second)
        found.polygons.push_back(first);
    for (size_t next = 0; next < found.polygons.size(); next++) {
        const dtMeshTile *tile = nullptr;
        const dtPoly *polygon = nullptr;
        detour.getTileAndPolyByRefUnsafe(found.polygons[next], &tile, &polygon);
        const size_t before = found.triangles.size();
        append_surface(found.triangles, *tile, *polygon);
        for (size_t i = before; i < found.triangles.size(); i++)
            found.weight +=
                area_from_above(found.triangles[i]) * (polygon->getArea() == FRONT ? 1 : 0.01f);
        for (unsigned i = polygon->firstLink; i != DT_NULL_LINK; i = tile->links[i].next)
            if (seen.insert(tile->links[i].ref).second)
                found.polygons.push_back(tile->links[i].ref);
    }
    return found;
}

island largest_island(const dtNavMesh &detour) {
    island largest;
    std::unordered_set<dtPolyRef> seen;
    for (int i = 0; i < detour.getMaxTiles(); i++) {
        const dtMeshTile *tile = detour.getTile(i);
        for (int j = 0; tile->header && j < tile->header->polyCount; j++) {
            island found = flood(detour, detour.getPolyRefBase(tile) | dtPolyRef(j), seen);
            if (found.weight > largest.weight)
                largest = std::move(found);
        }
    }
    return largest;
}

} // namespace

navmesh *navmesh_bake(const fh_world *world, fh_aabb box, const fh_character_def *def,
                      fh_error *error) try {
    auto mesh = std::make_unique<navmesh>();
    bake_tiles(mesh->detour, world, box, *def);
    island kept = largest_island(mesh->detour);
    for (const dtPolyRef polygon : kept.polygons)
        mesh->detour.setPolyFlags(polygon, ON_ISLAND);
    mesh->triangles = std::move(kept.triangles);
    for (const fh_triangle &triangle : mesh->triangles)
        mesh->areas.push_back(navmesh_area(mesh.get()) + area_from_above(triangle));
    return mesh.release();
} catch (const std::exception &problem) {
    std::snprintf(error->message, sizeof error->message, "%s", problem.what());
    return nullptr;
}

void navmesh_destroy(navmesh *mesh) {
    delete mesh;
}

const fh_triangle *navmesh_triangles(const navmesh *mesh, size_t *count) {
    *count = mesh->triangles.size();
    return mesh->triangles.data();
}

float navmesh_area(const navmesh *mesh) {
    return mesh->areas.empty() ? 0 : mesh->areas.back();
}

fh_vec3 navmesh_point(const navmesh *mesh, float which, float u, float v) {
    const auto found =
        std::lower_bound(mesh->areas.begin(), mesh->areas.end() - 1, which * navmesh_area(mesh));
    const fh_triangle &t = mesh->triangles[size_t(found - mesh->areas.begin())];
    fh_vec3 point = t.a, along;
    rcVsub(&along.x, &t.b.x, &t.a.x);
    rcVmad(&point.x, &point.x, &along.x, std::sqrt(u));
    rcVsub(&along.x, &t.c.x, &t.b.x);
    rcVmad(&point.x, &point.x, &along.x, std::sqrt(u) * v);
    return point;
}
