/* Triangle soups, through assimp. */
#include "level_internal.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

/* In place of assimp's validation, which refuses a whole level for one empty object. */
static bool check_faces(const struct aiScene *scene, fh_error *error) {
    bool has_surface = false;
    for (unsigned m = 0; m < scene->mNumMeshes; m++) {
        const struct aiMesh *mesh = scene->mMeshes[m];
        for (unsigned f = 0; f < mesh->mNumFaces; f++) {
            const struct aiFace face = mesh->mFaces[f];
            has_surface = has_surface || face.mNumIndices >= 3;
            for (unsigned i = 0; i < face.mNumIndices; i++)
                if (face.mIndices[i] >= mesh->mNumVertices)
                    return level_fail(error, "mesh %u, face %u: index %u is past the %u vertices",
                                      m, f, face.mIndices[i], mesh->mNumVertices);
        }
    }
    return has_surface || level_fail(error, "no triangles: it holds no faces");
}

static size_t count_corners(const struct aiScene *scene) {
    size_t count = 0;
    for (unsigned m = 0; m < scene->mNumMeshes; m++)
        for (unsigned f = 0; f < scene->mMeshes[m]->mNumFaces; f++)
            count += scene->mMeshes[m]->mFaces[f].mNumIndices == 3 ? 3 : 0;
    return count;
}

/* A hash set of positions. assimp's own welding is by tolerance, and so would move vertices. */
typedef struct welder {
    uint32_t *slots; /* a vertex's index + 1, or 0 */
    size_t slot_count;
} welder;

static uint32_t weld(const welder *set, level *soup, fh_vec3 position) {
    uint32_t bits[3];
    memcpy(bits, &position, sizeof bits);
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash = (hash + bits[axis]) * 0x9E3779B97F4A7C15u;

    size_t slot = (size_t)(hash >> 32) % set->slot_count;
    for (; set->slots[slot]; slot = (slot + 1) % set->slot_count)
        if (memcmp(&soup->positions[set->slots[slot] - 1], bits, sizeof bits) == 0)
            return set->slots[slot] - 1;
    soup->positions[soup->vertex_count++] = position;
    set->slots[slot] = (uint32_t)soup->vertex_count;
    return set->slots[slot] - 1;
}

static void add_triangles(const welder *set, level *soup, const struct aiMesh *mesh, float scale) {
    for (unsigned f = 0; f < mesh->mNumFaces; f++) {
        if (mesh->mFaces[f].mNumIndices != 3)
            continue; /* a point or a line */
        for (int corner = 0; corner < 3; corner++) {
            const struct aiVector3D p = mesh->mVertices[mesh->mFaces[f].mIndices[corner]];
            /* Adding zero turns -0 into 0, so that the two weld. */
            const fh_vec3 scaled = {p.x * scale + 0.0f, p.y * scale + 0.0f, p.z * scale + 0.0f};
            soup->indices[soup->index_count++] = weld(set, soup, scaled);
        }
    }
}

static bool copy_scene(level *soup, const struct aiScene *scene, float scale, fh_error *error) {
    const size_t corners = count_corners(scene);
    if (corners == 0)
        return level_fail(error, "no triangles: its scene places none of its faces");
    if (corners / 3 > FH_MAX_TRIANGLES)
        return level_fail(error, "%zu triangles are more than one mesh may have", corners / 3);

    const welder set = {calloc(2 * corners, sizeof *set.slots), 2 * corners};
    soup->positions = malloc(corners * sizeof *soup->positions);
    soup->indices = malloc(corners * sizeof *soup->indices);
    const bool allocated = set.slots && soup->positions && soup->indices;
    for (unsigned m = 0; allocated && m < scene->mNumMeshes; m++)
        add_triangles(&set, soup, scene->mMeshes[m], scale);
    free(set.slots);
    return allocated || level_out_of_memory(error);
}

bool level_read_model(level *loaded, const char *path, level_bytes *file,
                      const level_options *options, fh_error *error) {
    level_decode_text(file);
    if (file->size == 0)
        return level_fail(error, "no triangles: the file is empty");
    if (level_has_extension(path, ".obj") && !level_clean_obj(file, error))
        return false;
    const struct aiScene *scene = level_import(path, file);
    if (scene && !check_faces(scene, error)) {
        aiReleaseImport(scene);
        return false;
    }
    if (scene) /* a failure here releases it */
        scene =
            aiApplyPostProcessing(scene, aiProcess_Triangulate | aiProcess_PreTransformVertices);
    if (!scene)
        return level_fail(error, "no triangles could be read: %s", aiGetErrorString());
    const bool copied = copy_scene(loaded, scene, options->scale, error);
    aiReleaseImport(scene);
    return copied;
}
