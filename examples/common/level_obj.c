/* Wavefront OBJ. A line is either understood or named in an error: assimp and tinyobjloader drop a
 * vertex that they cannot parse, or take it for zero. */
#include "level_internal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct obj_reader {
    char *unread;
    size_t line; /* the number of the last line read */
    level_points vertices, polygon;
    size_t vertices_above; /* this line, from which a negative index counts back */
    fh_error *error;
} obj_reader;

/* Takes the next line, joined to those that a final backslash continues, without its comment. */
static char *next_line(obj_reader *obj) {
    char *line = obj->unread;
    bool continued = true;
    while (continued) {
        char *start = obj->unread;
        char *end = start + strcspn(start, "\r\n");
        obj->unread = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        obj->line++;
        char *comment = memchr(start, '#', (size_t)(end - start));
        continued = !comment && end > start && end[-1] == '\\';
        if (continued)
            memset(end - 1, ' ', (size_t)(obj->unread - end) + 1);
        else
            *(comment ? comment : end) = '\0';
    }
    return line;
}

/* Takes the next word off the line, or gives NULL at its end. */
static char *next_word(char **line) {
    static const char blanks[] = " \t\v\f\xC2\xA0"; /* the last two: a no-break space */
    char *word = *line + strspn(*line, blanks);
    char *end = word + strcspn(word, blanks);
    *line = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

/* A weight or a colour after the position is dropped. */
static bool read_vertex(obj_reader *obj, char *line) {
    float position[3];
    for (int axis = 0; axis < 3; axis++) {
        const char *word = next_word(&line);
        if (!word)
            return level_fail(obj->error, "line %zu: a vertex needs three numbers", obj->line);
        char *end;
        position[axis] = strtof(word, &end);
        if (*end || !isfinite(position[axis]))
            return level_fail(obj->error, "line %zu: '%.40s' is not a finite number%s", obj->line,
                              word, strchr(word, ',') ? " (write 1.5, with no comma)" : "");
    }
    return level_add_point(&obj->vertices, (fh_vec3){position[0], position[1], position[2]},
                           obj->error);
}

/* The indices of the texture coordinate and normal are dropped. */
static bool read_corner(obj_reader *obj, const char *word) {
    char *end;
    long long index = strtoll(word, &end, 10);
    if (index < 0)
        index += (long long)obj->vertices_above + 1;
    if (index <= 0 || (*end && *end != '/'))
        return level_fail(obj->error, "line %zu: '%.40s' names no vertex", obj->line, word);
    if (index > (long long)obj->vertices.count)
        return level_fail(obj->error, "line %zu: index %lld is past the %zu vertices", obj->line,
                          index, obj->vertices.count);
    return level_add_point(&obj->polygon, obj->vertices.items[index - 1], obj->error);
}

static bool read_face(obj_reader *obj, char *line, level_points *corners) {
    obj->polygon.count = 0;
    for (const char *word = next_word(&line); word; word = next_word(&line))
        if (!read_corner(obj, word))
            return false;
    if (obj->polygon.count == 0)
        return level_fail(obj->error, "line %zu: an empty face", obj->line);
    return level_add_polygon(corners, obj->polygon.items, obj->polygon.count, obj->error);
}

static bool is_keyword(const char *word, char letter) {
    return word && (word[0] == letter || word[0] == letter - 'a' + 'A') && !word[1];
}

/* Reads the vertices if corners is NULL, and else the faces. It overwrites the text. */
static bool read_lines(obj_reader *obj, char *text, level_points *corners) {
    obj->unread = text;
    obj->line = obj->vertices_above = 0;
    while (*obj->unread) {
        char *line = next_line(obj);
        if (strncmp(line, "\xEF\xBB\xBF", 3) == 0) /* left by joining two files */
            line += 3;
        const char *keyword = next_word(&line);
        obj->vertices_above += is_keyword(keyword, 'v');
        if (!corners && is_keyword(keyword, 'v') && !read_vertex(obj, line))
            return false;
        if (corners && is_keyword(keyword, 'f') && !read_face(obj, line, corners))
            return false;
        if (keyword && strcmp(keyword, "surf") == 0)
            return level_fail(obj->error, "line %zu: a curved surface; export it as polygons",
                              obj->line);
    }
    return true;
}

/* In two passes, since a face may come before its vertices. */
bool level_read_obj(level_points *corners, level_file *file, fh_error *error) {
    level_decode_text(file);
    const size_t text_size = strlen(file->data);
    for (size_t i = text_size; i < file->size; i++)
        if (file->data[i])
            return level_fail(error, "not an OBJ's text: byte %zu is zero", text_size);
    char *copy = malloc(text_size + 1);
    if (!copy)
        return level_out_of_memory(error);
    memcpy(copy, file->data, text_size + 1);

    obj_reader obj = {.error = error};
    const bool read = read_lines(&obj, copy, NULL) && read_lines(&obj, file->data, corners);
    free(copy);
    free(obj.vertices.items);
    free(obj.polygon.items);
    return read;
}
