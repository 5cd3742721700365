// FBX, Collada, STL, PLY and the rest. assimp only parses: its own triangulation fills notches, and
// its flattening of nodes drops a transform that is within 1% of the identity.
#include "level_internal.h"

#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#include <cstring>
#include <vector>

namespace {

using Transform = aiMatrix4x4t<double>;

bool add_mesh(level_points *corners, const aiMesh &mesh, const Transform &transform,
              fh_error *error) {
    std::vector<fh_vec3> polygon;
    for (unsigned f = 0; f < mesh.mNumFaces; f++) {
        const aiFace &face = mesh.mFaces[f];
        polygon.clear();
        for (unsigned i = 0; i < face.mNumIndices; i++) {
            if (!mesh.mVertices || face.mIndices[i] >= mesh.mNumVertices)
                return level_fail(error, "face %u: index %u is past the %u vertices", f,
                                  face.mIndices[i], mesh.mNumVertices);
            const aiVector3D &local = mesh.mVertices[face.mIndices[i]];
            const auto p = transform * aiVector3t<double>(local.x, local.y, local.z);
            polygon.push_back({float(p.x), float(p.y), float(p.z)});
        }
        if (!level_add_polygon(corners, polygon.data(), polygon.size(), error))
            return false;
    }
    return true;
}

bool add_node(level_points *corners, const aiScene &scene, const aiNode &node,
              const Transform &transform, fh_error *error) {
    for (unsigned i = 0; i < node.mNumMeshes; i++)
        if (node.mMeshes[i] < scene.mNumMeshes &&
            !add_mesh(corners, *scene.mMeshes[node.mMeshes[i]], transform, error))
            return false;
    for (unsigned i = 0; i < node.mNumChildren; i++) {
        const aiNode &child = *node.mChildren[i];
        const Transform local = child.mTransformation;
        if (!add_node(corners, scene, child, transform * local, error))
            return false;
    }
    return true;
}

} // namespace

bool level_read_with_assimp(level_points *corners, level_file *file, fh_error *error) {
    // From memory, assimp cannot reach the files that this one refers to.
    const size_t saved_size = file->size;
    level_decode_text(file);
    const char *dot = std::strrchr(level_file_name(file->path), '.');
    Assimp::Importer importer;
    const aiScene *scene =
        file->size == saved_size
            ? importer.ReadFile(file->path, 0)
            : importer.ReadFileFromMemory(file->data, file->size, 0, dot ? dot + 1 : "");
    if (!scene || !scene->mRootNode)
        return level_fail(error, "no triangles could be read: %s", importer.GetErrorString());

    // These formats have no root of their own. assimp's holds its change of units and of up axis.
    const bool converts = level_has_extension(file->path, ".dae.zae.fbx.3ds.dxf");
    const Transform root = converts ? aiMatrix4x4() : scene->mRootNode->mTransformation;
    return add_node(corners, *scene, *scene->mRootNode, root, error);
}
