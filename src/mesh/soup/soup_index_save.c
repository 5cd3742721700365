/* The index section of a soup's save, in the layout of FH_SOUP_INDEX_VERSION. No other layout is
 * ever read, so this file may change freely along with that number.
 *
 * The section is a header and then the soup's arrays. Only the quads are not stored whole: their
 * corners and materials come from the geometry. The reader checks just enough to stay within the
 * bytes, and leaves the rest to fh_check_soup. */
#include "mesh/mesh_save.h"
#include "mesh/soup/soup_build.h"

/* A saved quad is the indices of its two triangles, and then the upper halves of their attributes.
 */
#define SAVED_QUAD_BYTES ((size_t)12)

#define WORDS_IN_BVH_NODE (sizeof(fh_bvh_node) / sizeof(uint32_t))
#define XZ_SAVED_LANES 3u

_Static_assert(sizeof(fh_bvh_node) == 7 * sizeof(uint32_t[FH_NODE_WIDTH]),
               "a node is saved as words, so it must have nothing else");
_Static_assert(sizeof(fh_xz_cell) == 8, "a cell is saved in as many bytes as it has");

static size_t stored_normal_count(const fh_soup *soup) {
    return 2 * ((size_t)soup->quad_count + 1);
}

/* ---- Writing ---- */

static void write_xz_cell(fh_writer *writer, fh_xz_cell cell) {
    fh_write_u32(writer, cell.first);
    fh_write_u16(writer, cell.columns);
    fh_write_u16(writer, cell.rows);
}

static void write_soup_index_header(fh_writer *writer, const fh_mesh *mesh) {
    const fh_soup *soup = &mesh->as.soup;
    const fh_xz_index *xz = &soup->xz_index;
    fh_write_u32(writer, soup->quad_count);
    fh_write_u32(writer, mesh->degenerate_count);
    fh_write_u32(writer, soup->node_count);
    fh_write_u32(writer, (uint32_t)xz->cell_count);
    fh_write_u32(writer, (uint32_t)xz->word_count);
    fh_write_array(writer, mesh->bounds.min, 3, sizeof(float));
    fh_write_array(writer, mesh->bounds.max, 3, sizeof(float));
    fh_write_array(writer, xz->scale, XZ_SAVED_LANES, sizeof(double));
    fh_write_array(writer, xz->offset, XZ_SAVED_LANES, sizeof(double));
    fh_write_array(writer, xz->last, XZ_SAVED_LANES, sizeof(double));
    fh_write_f32(writer, xz->top_base);
    fh_write_f32(writer, xz->top_step);
    write_xz_cell(writer, xz->root);
    fh_write_u64(writer, xz->root_bias);
}

void fh_write_soup_index(fh_writer *writer, const fh_mesh *mesh) {
    const fh_soup *soup = &mesh->as.soup;
    const fh_xz_index *xz = &soup->xz_index;
    write_soup_index_header(writer, mesh);

    fh_writer quads = {fh_write_later(writer, soup->quad_count * SAVED_QUAD_BYTES), 0};
    for (uint32_t slot = 0; quads.bytes != NULL && slot < soup->quad_count; slot++) {
        const fh_triangle_info *infos = soup->quads[slot].infos;
        fh_write_u32(&quads, infos[0].triangle);
        fh_write_u32(&quads, infos[1].triangle);
        fh_write_u16(&quads, (uint16_t)(infos[0].attributes >> FH_ORDER_SHIFT));
        fh_write_u16(&quads, (uint16_t)(infos[1].attributes >> FH_ORDER_SHIFT));
    }
    fh_write_array(writer, soup->nodes, soup->node_count * WORDS_IN_BVH_NODE, sizeof(uint32_t));
    fh_write_array(writer, soup->normals, 3 * stored_normal_count(soup), sizeof(float));
    fh_writer cells = {fh_write_later(writer, xz->cell_count * sizeof *xz->cells), 0};
    for (size_t i = 0; cells.bytes != NULL && i < xz->cell_count; i++) {
        write_xz_cell(&cells, xz->cells[i]);
    }
    fh_write_array(writer, xz->words, xz->word_count, sizeof *xz->words);
}

/* ---- Reading ---- */

static void read_xz_cells(fh_reader *index, fh_xz_cell *cells, size_t count) {
    const uint8_t *bytes = fh_read_in_place(index, count * sizeof *cells);
    for (size_t i = 0; bytes != NULL && i < count; i++) {
        const uint8_t *cell = bytes + i * sizeof *cells;
        cells[i] = (fh_xz_cell){fh_u32_at(cell), fh_u16_at(cell + 4), fh_u16_at(cell + 6)};
    }
}

/* Succeeds only if the rest of the section is as long as the counts say. */
static bool read_soup_index_header(fh_reader *index, fh_mesh *mesh, fh_error *error) {
    fh_soup *soup = &mesh->as.soup;
    fh_xz_index *xz = &soup->xz_index;
    soup->quad_count = fh_read_u32(index);
    mesh->degenerate_count = fh_read_u32(index);
    soup->node_count = fh_read_u32(index);
    xz->cell_count = fh_read_u32(index);
    xz->word_count = fh_read_u32(index);
    fh_read_array(index, mesh->bounds.min, 3, sizeof(float));
    fh_read_array(index, mesh->bounds.max, 3, sizeof(float));
    fh_read_array(index, xz->scale, XZ_SAVED_LANES, sizeof(double));
    fh_read_array(index, xz->offset, XZ_SAVED_LANES, sizeof(double));
    fh_read_array(index, xz->last, XZ_SAVED_LANES, sizeof(double));
    xz->top_base = fh_read_f32(index);
    xz->top_step = fh_read_f32(index);
    read_xz_cells(index, &xz->root, 1);
    xz->root_bias = fh_read_u64(index);
    if (soup->quad_count > mesh->triangle_count || xz->cell_count == 0 || xz->word_count == 0) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "the counts of the index disagree");
    }
    const uint64_t size = (uint64_t)soup->quad_count * SAVED_QUAD_BYTES +
                          (uint64_t)soup->node_count * sizeof *soup->nodes +
                          (uint64_t)stored_normal_count(soup) * sizeof *soup->normals +
                          (uint64_t)xz->cell_count * sizeof *xz->cells +
                          (uint64_t)xz->word_count * sizeof *xz->words;
    return fh_check_bytes_left(index, "index", size, error);
}

static bool allocate_loaded_soup(fh_mesh *mesh, fh_error *error) {
    fh_soup *soup = &mesh->as.soup;
    fh_xz_index *xz = &soup->xz_index;
    fh_heap *heap = &mesh->heap;
    soup->quads = fh_allocate(heap, soup->quad_count + 1, sizeof *soup->quads, error);
    soup->quad_of = fh_allocate(heap, mesh->triangle_count, sizeof *soup->quad_of, error);
    soup->nodes = fh_allocate(heap, soup->node_count, sizeof *soup->nodes, error);
    soup->normals = fh_allocate(heap, stored_normal_count(soup), sizeof *soup->normals, error);
    xz->cells = fh_allocate(heap, xz->cell_count, sizeof *xz->cells, error);
    xz->words = fh_allocate(heap, xz->word_count, sizeof *xz->words, error);
    return soup->quads != NULL && soup->quad_of != NULL && soup->nodes != NULL &&
           soup->normals != NULL && xz->cells != NULL && xz->words != NULL;
}

FH_INLINE void read_quad_corner(fh_quad *quad, uint32_t corner, const uint8_t *vertex) {
    fh_copy_little_endian(&quad->corners[0][corner], vertex, 1, sizeof(float));
    fh_copy_little_endian(&quad->corners[1][corner], vertex + 4, 1, sizeof(float));
    fh_copy_little_endian(&quad->corners[2][corner], vertex + 8, 1, sizeof(float));
}

FH_INLINE uint32_t saved_material(const fh_saved_triangles *triangles, size_t triangle) {
    return triangles->materials != NULL ? fh_u16_at(triangles->materials + 2 * triangle) : 0u;
}

/* Corners 0 to 2 are the first triangle's vertices, and corner 3 is one of the second's. False if a
 * triangle does not exist. */
FH_INLINE bool read_soup_quad(const uint8_t *saved, const fh_saved_triangles *triangles,
                              uint32_t slot, fh_quad *quad, uint32_t *quad_of) {
    const uint32_t first = fh_u32_at(saved);
    const uint32_t second = fh_u32_at(saved + 4);
    const uint32_t orders[2] = {fh_u16_at(saved + 8), fh_u16_at(saved + 10)};
    const bool is_lone = second == FH_NO_TRIANGLE;
    const uint32_t last = is_lone ? first : second;
    if (first >= triangles->count || last >= triangles->count) {
        return false;
    }
    const uint8_t *vertices = triangles->vertices + first * FH_SAVED_TRIANGLE_BYTES;
    read_quad_corner(quad, orders[0] & 3u, vertices);
    read_quad_corner(quad, orders[0] >> 2 & 3u, vertices + FH_SAVED_VERTEX_BYTES);
    read_quad_corner(quad, orders[0] >> 4 & 3u, vertices + 2 * FH_SAVED_VERTEX_BYTES);

    /* Only corner 3 has both of its bits set. If no vertex names it, the last one is taken. */
    const uint32_t opposite = fh_lowest_bit((orders[1] & orders[1] >> 1 & 0x05u) | 0x10u) / 2;
    read_quad_corner(quad, 3,
                     triangles->vertices + last * FH_SAVED_TRIANGLE_BYTES +
                         opposite * FH_SAVED_VERTEX_BYTES);

    const uint32_t second_material = is_lone ? 0 : saved_material(triangles, second);
    quad->infos[0] =
        (fh_triangle_info){first, orders[0] << FH_ORDER_SHIFT | saved_material(triangles, first)};
    quad->infos[1] = (fh_triangle_info){second, orders[1] << FH_ORDER_SHIFT | second_material};
    quad_of[first] = quad_of[last] = slot;
    return true;
}

static bool read_soup_quads(fh_reader *index, fh_saved_triangles triangles, fh_soup *soup,
                            fh_error *error) {
    const uint32_t count = soup->quad_count;
    const uint8_t *saved = fh_read_in_place(index, count * SAVED_QUAD_BYTES);
    fh_quad *quads = soup->quads;
    uint32_t *quad_of = soup->quad_of;
    for (uint32_t slot = 0; slot < count; slot++) {
        if (!read_soup_quad(saved + slot * SAVED_QUAD_BYTES, &triangles, slot, &quads[slot],
                            quad_of)) {
            return FH_FAIL(error, FH_ERROR_FORMAT, "quad %u names a triangle past the %u", slot,
                           triangles.count);
        }
    }
    quads[count] = fh_sentinel_quad();
    return true;
}

bool fh_read_soup_index(fh_reader *index, const fh_saved_triangles *triangles, fh_mesh *mesh,
                        fh_error *error) {
    fh_soup *soup = &mesh->as.soup;
    fh_xz_index *xz = &soup->xz_index;
    if (!read_soup_index_header(index, mesh, error) || !allocate_loaded_soup(mesh, error) ||
        !read_soup_quads(index, *triangles, soup, error)) {
        return false;
    }
    fh_read_array(index, soup->nodes, soup->node_count * WORDS_IN_BVH_NODE, sizeof(uint32_t));
    fh_read_array(index, soup->normals, 3 * stored_normal_count(soup), sizeof(float));
    read_xz_cells(index, xz->cells, xz->cell_count);
    fh_read_array(index, xz->words, xz->word_count, sizeof *xz->words);
    FH_ASSERT(fh_reader_is_done(index));
    return true;
}
