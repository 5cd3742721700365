/* Rewrites an OBJ as plain "v x y z" and "f a b c ..." lines before assimp sees it.
 *
 * assimp refuses numbers such as .8e-1, and silently drops a vertex that it does not expect, which
 * shifts every later index. Here a line is either understood or named in an error. */
#include "level_internal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct obj_cleaner {
    char *unread;
    size_t line;         /* the number of the last line read */
    size_t vertex_count; /* so far */
    size_t face_count;
    /* A face may come before its vertices, so the highest index is checked at the end. */
    long long highest_index;
    size_t highest_line;
    level_bytes output;
    size_t capacity;
    fh_error *error;
} obj_cleaner;

static bool emit(obj_cleaner *obj, const char *text) {
    const size_t length = strlen(text);
    if (obj->output.size + length >= obj->capacity) {
        obj->capacity = 2 * (obj->capacity + length);
        char *grown = realloc(obj->output.data, obj->capacity);
        if (!grown)
            return level_out_of_memory(obj->error);
        obj->output.data = grown;
    }
    memcpy(obj->output.data + obj->output.size, text, length + 1);
    obj->output.size += length;
    return true;
}

/* Takes the next line, joined to those that a final backslash continues, without its comment. */
static char *next_line(obj_cleaner *obj) {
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
static bool clean_vertex(obj_cleaner *obj, char *line) {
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
    char text[64];
    snprintf(text, sizeof text, "v %.9g %.9g %.9g\n", position[0], position[1], position[2]);
    obj->vertex_count++;
    return emit(obj, text);
}

/* The indices of the texture coordinate and normal are dropped. */
static bool clean_corner(obj_cleaner *obj, const char *word) {
    char *end;
    long long index = strtoll(word, &end, 10);
    if (index < 0)
        index += (long long)obj->vertex_count + 1;
    if (index <= 0 || (*end && *end != '/'))
        return level_fail(obj->error, "line %zu: '%.40s' names no vertex", obj->line, word);
    if (index > obj->highest_index) {
        obj->highest_index = index;
        obj->highest_line = obj->line;
    }
    char text[32];
    snprintf(text, sizeof text, " %lld", index);
    return emit(obj, text);
}

static bool clean_face(obj_cleaner *obj, char *line) {
    if (!emit(obj, "f"))
        return false;
    size_t corners = 0;
    for (const char *word = next_word(&line); word; word = next_word(&line), corners++)
        if (!clean_corner(obj, word))
            return false;
    obj->face_count += corners >= 3;
    return corners ? emit(obj, "\n") : level_fail(obj->error, "line %zu: an empty face", obj->line);
}

static bool is_keyword(const char *word, char letter) {
    return word && (word[0] == letter || word[0] == letter - 'a' + 'A') && !word[1];
}

static bool clean_lines(obj_cleaner *obj) {
    while (*obj->unread) {
        char *line = next_line(obj);
        if (strncmp(line, "\xEF\xBB\xBF", 3) == 0) /* left by joining two files */
            line += 3;
        const char *keyword = next_word(&line);
        if (is_keyword(keyword, 'v') && !clean_vertex(obj, line))
            return false;
        if (is_keyword(keyword, 'f') && !clean_face(obj, line))
            return false;
    }
    if (obj->face_count == 0)
        return level_fail(obj->error, "no triangles: it has %zu vertices and no face",
                          obj->vertex_count);
    if (obj->highest_index > (long long)obj->vertex_count)
        return level_fail(obj->error, "line %zu: index %lld is past the %zu vertices",
                          obj->highest_line, obj->highest_index, obj->vertex_count);
    return true;
}

bool level_clean_obj(level_bytes *file, fh_error *error) {
    const size_t text_size = strlen(file->data);
    for (size_t i = text_size; i < file->size; i++)
        if (file->data[i])
            return level_fail(error, "not an OBJ's text: byte %zu is zero", text_size);

    obj_cleaner obj = {.unread = file->data, .error = error};
    const bool cleaned = clean_lines(&obj);
    free(file->data);
    *file = obj.output;
    return cleaned;
}
