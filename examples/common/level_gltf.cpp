// glTF 2.0 and GLB, parsed by tinygltf: the default scene, as it stands before any animation.
#include "level_internal.h"

#include <algorithm>
#include <assimp/types.h>
#include <climits>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <tiny_gltf.h>

namespace {

using std::to_string;
using tinygltf::Model;
using Numbers = std::vector<double>;
using Transform = aiMatrix4x4t<double>;
using Vector = aiVector3t<double>;

void require(bool holds, const std::string &problem) {
    if (!holds)
        throw std::runtime_error(problem);
}

template <typename T> const T &item(const std::vector<T> &list, int index, const char *kind) {
    require(size_t(index) < list.size(),
            std::string("there is no ") + kind + " " + to_string(index));
    return list[size_t(index)];
}

/* ---- Accessors ---- */

template <typename T> double load(const unsigned char *bytes, bool normalized) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return normalized ? std::max(double(value) / std::numeric_limits<T>::max(), -1.0) : value;
}

double load_component(const unsigned char *bytes, int type, bool normalized) {
    switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
        return load<int8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return load<uint8_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
        return load<int16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return load<uint16_t>(bytes, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
        return load<uint32_t>(bytes, false);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
        return load<float>(bytes, false);
    default:
        throw std::runtime_error("glTF has no component type " + to_string(type));
    }
}

Numbers read_view(const Model &model, int index, size_t offset, size_t count, size_t width,
                  int type, bool normalized) {
    const auto &view = item(model.bufferViews, index, "buffer view");
    const auto &data = item(model.buffers, view.buffer, "buffer").data;
    const auto size = size_t(std::max(tinygltf::GetComponentSizeInBytes(uint32_t(type)), 1));
    const size_t stride = view.byteStride ? view.byteStride : width * size;
    require(view.byteLength <= data.size() && view.byteOffset <= data.size() - view.byteLength &&
                offset <= view.byteLength && count <= view.byteLength &&
                offset + count * stride + width * size <= view.byteLength + stride,
            "buffer view " + to_string(index) + " is too short for its data");
    Numbers numbers(count * width);
    for (size_t i = 0; i < numbers.size(); i++)
        numbers[i] =
            load_component(&data[view.byteOffset + offset + i / width * stride + i % width * size],
                           type, normalized);
    return numbers;
}

// width numbers for each element, one element after another.
Numbers read_accessor(const Model &model, int index, size_t width) {
    const auto &accessor = item(model.accessors, index, "accessor");
    require(size_t(tinygltf::GetNumComponentsInType(uint32_t(accessor.type))) == width &&
                accessor.count <= size_t(3) * FH_MAX_TRIANGLES,
            "accessor " + to_string(index) + " has the wrong type or count");
    Numbers numbers =
        accessor.bufferView < 0
            ? Numbers(accessor.count * width)
            : read_view(model, accessor.bufferView, accessor.byteOffset, accessor.count, width,
                        accessor.componentType, accessor.normalized);
    const auto &sparse = accessor.sparse;
    if (!sparse.isSparse)
        return numbers;
    const auto count = size_t(sparse.count);
    const Numbers places =
        read_view(model, sparse.indices.bufferView, size_t(sparse.indices.byteOffset), count, 1,
                  sparse.indices.componentType, false);
    const Numbers values =
        read_view(model, sparse.values.bufferView, size_t(sparse.values.byteOffset), count, width,
                  accessor.componentType, accessor.normalized);
    for (size_t i = 0; i < count; i++) {
        require(places[i] >= 0 && places[i] < double(accessor.count),
                "a sparse index is past its accessor");
        std::copy_n(&values[i * width], width, &numbers[size_t(places[i]) * width]);
    }
    return numbers;
}

// Empty if there is no such attribute.
Numbers read_attribute(const Model &model, const std::map<std::string, int> &attributes,
                       const std::string &name, size_t width) {
    const auto found = attributes.find(name);
    return found == attributes.end() ? Numbers() : read_accessor(model, found->second, width);
}

/* ---- Transforms ---- */

Transform from_columns(const double *m) {
    return {m[0], m[4], m[8],  m[12], m[1], m[5], m[9],  m[13],
            m[2], m[6], m[10], m[14], m[3], m[7], m[11], m[15]};
}

// Element i of each list, where it has one.
Transform compose(const Numbers &t, const Numbers &r, const Numbers &s, size_t i) {
    const auto vector = [i](const Numbers &v, double absent) {
        return v.size() >= 3 * i + 3 ? Vector(v[3 * i], v[3 * i + 1], v[3 * i + 2])
                                     : Vector(absent);
    };
    aiQuaterniont<double> rotation;
    if (r.size() >= 4 * i + 4)
        rotation = {r[4 * i + 3], r[4 * i], r[4 * i + 1], r[4 * i + 2]};
    Transform moved, scaled;
    return Transform::Translation(vector(t, 0), moved) *
           Transform(rotation.Normalize().GetMatrix()) * Transform::Scaling(vector(s, 1), scaled);
}

// The nodes of the default scene, and where each is. With no scene, every node counts.
std::map<int, Transform> place_nodes(const Model &model) {
    std::vector<std::pair<int, Transform>> pending;
    std::vector<bool> is_root(model.nodes.size(), model.scenes.empty());
    for (const auto &node : model.nodes)
        for (const int child : node.children)
            if (size_t(child) < is_root.size())
                is_root[size_t(child)] = false;
    for (size_t i = 0; i < is_root.size(); i++)
        if (is_root[i])
            pending.emplace_back(int(i), Transform());
    if (!model.scenes.empty())
        for (const int root : item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes)
            pending.emplace_back(root, Transform());

    std::map<int, Transform> placed;
    for (size_t i = 0; i < pending.size(); i++) {
        const int index = pending[i].first;
        const auto &node = item(model.nodes, index, "node");
        const Transform transform =
            pending[i].second * (node.matrix.size() == 16
                                     ? from_columns(node.matrix.data())
                                     : compose(node.translation, node.rotation, node.scale, 0));
        require(placed.emplace(index, transform).second,
                "node " + to_string(index) + " has two parents");
        for (const int child : node.children)
            pending.emplace_back(child, transform);
    }
    return placed;
}

std::vector<Transform> place_instances(const Model &model, const tinygltf::Node &node,
                                       const Transform &transform) {
    const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
    if (extension == node.extensions.end() || !extension->second.Has("attributes"))
        return {transform};
    const tinygltf::Value &listed = extension->second.Get("attributes");
    std::map<std::string, int> attributes;
    for (const std::string &name : listed.Keys())
        attributes[name] = listed.Get(name).GetNumberAsInt();
    const Numbers t = read_attribute(model, attributes, "TRANSLATION", 3);
    const Numbers r = read_attribute(model, attributes, "ROTATION", 4);
    const Numbers s = read_attribute(model, attributes, "SCALE", 3);
    std::vector<Transform> instances(
        std::max({t.size() / 3, r.size() / 4, s.size() / 3, size_t(1)}));
    for (size_t i = 0; i < instances.size(); i++)
        instances[i] = transform * compose(t, r, s, i);
    return instances;
}

/* ---- Meshes ---- */

std::vector<Vector> read_positions(const Model &model, const tinygltf::Primitive &primitive,
                                   const Numbers &morph_weights) {
    Numbers numbers = read_attribute(model, primitive.attributes, "POSITION", 3);
    for (size_t t = 0; t < std::min(morph_weights.size(), primitive.targets.size()); t++) {
        const Numbers offsets = read_attribute(model, primitive.targets[t], "POSITION", 3);
        for (size_t i = 0; i < std::min(offsets.size(), numbers.size()); i++)
            numbers[i] += morph_weights[t] * offsets[i];
    }
    std::vector<Vector> positions;
    for (size_t i = 0; i < numbers.size(); i += 3)
        positions.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
    return positions;
}

std::vector<Vector> apply_skin(const Model &model, const tinygltf::Primitive &primitive,
                               const tinygltf::Skin &skin, const std::map<int, Transform> &placed,
                               const std::vector<Vector> &positions) {
    const Numbers binds = skin.inverseBindMatrices < 0
                              ? Numbers()
                              : read_accessor(model, skin.inverseBindMatrices, 16);
    std::vector<Transform> joints;
    for (const int node : skin.joints) {
        require(placed.count(node), "joint " + to_string(node) + " is not in the scene");
        const size_t first = 16 * joints.size();
        joints.push_back(placed.at(node) *
                         (first < binds.size() ? from_columns(&binds[first]) : Transform()));
    }
    std::vector<Vector> skinned(positions.size());
    for (int set = 0; primitive.attributes.count("JOINTS_" + to_string(set)); set++) {
        const Numbers indices =
            read_attribute(model, primitive.attributes, "JOINTS_" + to_string(set), 4);
        const Numbers weights =
            read_attribute(model, primitive.attributes, "WEIGHTS_" + to_string(set), 4);
        require(indices.size() == 4 * positions.size() && weights.size() == indices.size(),
                "a skinned mesh lacks joints or weights");
        for (size_t i = 0; i < weights.size(); i++)
            if (weights[i] != 0)
                skinned[i / 4] +=
                    item(joints, int(indices[i]), "joint") * positions[i / 4] * weights[i];
    }
    return skinned;
}

// Three for each triangle. Points and lines have none.
std::vector<size_t> read_indices(const Model &model, const tinygltf::Primitive &primitive,
                                 size_t vertex_count) {
    Numbers listed(vertex_count);
    std::iota(listed.begin(), listed.end(), 0.0);
    if (primitive.indices >= 0)
        listed = read_accessor(model, primitive.indices, 1);
    const int mode = primitive.mode;
    std::vector<size_t> indices;
    for (size_t i = 2; mode >= TINYGLTF_MODE_TRIANGLES && i < listed.size();
         i += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
        const size_t first = mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2;
        const size_t swap = mode == TINYGLTF_MODE_TRIANGLE_STRIP ? i % 2 : 0;
        for (const double index : {listed[first], listed[i - 1 + swap], listed[i - swap]}) {
            if (!(index >= 0 && index < double(vertex_count)))
                throw std::runtime_error("an index is past the " + to_string(vertex_count) +
                                         " vertices");
            indices.push_back(size_t(index));
        }
    }
    return indices;
}

bool add_triangles(level_points *corners, const std::vector<Vector> &positions,
                   const std::vector<size_t> &indices, const Transform &transform,
                   fh_error *error) {
    for (size_t i = 0; i < indices.size(); i += 3) {
        fh_vec3 triangle[3];
        for (size_t corner = 0; corner < 3; corner++) {
            const Vector p = transform * positions[indices[i + corner]];
            triangle[corner] = {float(p.x), float(p.y), float(p.z)};
        }
        if (!level_add_polygon(corners, triangle, 3, error))
            return false;
    }
    return true;
}

bool add_scene(level_points *corners, const Model &model, fh_error *error) {
    const std::map<int, Transform> placed = place_nodes(model);
    for (const auto &entry : placed) {
        const auto &node = item(model.nodes, entry.first, "node");
        if (node.mesh < 0)
            continue;
        const auto &mesh = item(model.meshes, node.mesh, "mesh");
        for (const auto &primitive : mesh.primitives) {
            auto positions = read_positions(model, primitive,
                                            node.weights.empty() ? mesh.weights : node.weights);
            if (positions.empty())
                continue;
            // The joints alone place a skinned mesh.
            const bool skinned = node.skin >= 0 && primitive.attributes.count("JOINTS_0");
            if (skinned)
                positions = apply_skin(model, primitive, item(model.skins, node.skin, "skin"),
                                       placed, positions);
            const auto indices = read_indices(model, primitive, positions.size());
            for (const Transform &instance :
                 place_instances(model, node, skinned ? Transform() : entry.second))
                if (!add_triangles(corners, positions, indices, instance, error))
                    return false;
        }
    }
    return true;
}

/* ---- The file ---- */

bool is_understood(const std::string &extension) {
    for (const char *part : {"KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "material",
                             "texture", "light", "technique"})
        if (extension.find(part) != std::string::npos)
            return true;
    return false;
}

bool skip_image(tinygltf::Image *, int, std::string *, std::string *, int, int,
                const unsigned char *, int, void *) {
    return true;
}

// Returns what went wrong, if anything. The model then holds the parts before the problem.
std::string parse(Model &model, const level_file &file) {
    require(file.size <= UINT_MAX, "a glTF file may have at most 4 GB");
    const auto size = unsigned(file.size);
    const auto *bytes = reinterpret_cast<const unsigned char *>(file.data);
    const std::string folder(file.path, level_file_name(file.path));
    tinygltf::TinyGLTF parser;
    parser.SetImageLoader(skip_image, nullptr);
    std::string problem, warning;
    const bool parsed =
        std::strncmp(file.data, "glTF", 4) == 0
            ? parser.LoadBinaryFromMemory(&model, &problem, &warning, bytes, size, folder)
            : parser.LoadASCIIFromString(&model, &problem, &warning, file.data, size, folder);
    problem = "not a readable glTF: " + problem.substr(0, problem.find('\n'));
    // tinygltf decodes a uri as it would a web form, where a plus stands for a space.
    if (problem.find("File not found") != std::string::npos && std::strchr(file.data, '+'))
        problem += " (in a uri, write + as %2B)";
    return parsed ? "" : problem;
}

// Only assimp reads glTF 1 and Draco. It is right where nothing but nodes moves the vertices.
bool needs_assimp(const Model &model) {
    const auto lists = [](const std::vector<std::string> &names, const char *name) {
        return std::find(names.begin(), names.end(), name) != names.end();
    };
    if (model.asset.version.rfind('1', 0) == 0)
        return true;
    bool is_plain = !lists(model.extensionsUsed, "KHR_mesh_quantization") &&
                    !lists(model.extensionsUsed, "EXT_mesh_gpu_instancing");
    for (const auto &mesh : model.meshes)
        for (const auto &primitive : mesh.primitives)
            is_plain =
                is_plain && primitive.targets.empty() && !primitive.attributes.count("JOINTS_0");
    return is_plain && lists(model.extensionsRequired, "KHR_draco_mesh_compression");
}

} // namespace

bool level_read_gltf(level_points *corners, level_file *file, fh_error *error) {
    level_decode_text(file);
    try {
        Model model;
        const std::string problem = parse(model, *file);
        if (needs_assimp(model))
            return level_read_with_assimp(corners, file, error);
        // First, since an unknown extension may be why the rest could not be parsed.
        for (const std::string &extension : model.extensionsRequired)
            require(is_understood(extension),
                    "it needs the glTF extension " + extension + ": export it without that");
        require(problem.empty(), problem);
        return add_scene(corners, model, error);
    } catch (const std::bad_alloc &) {
        return level_out_of_memory(error);
    } catch (const std::exception &problem) {
        return level_fail(error, "%s", problem.what());
    }
}
