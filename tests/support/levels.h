/* The real levels under the folder that the environment variable FOOTHOLD_DATA_DIR names. */
#ifndef TESTS_SUPPORT_LEVELS_H
#define TESTS_SUPPORT_LEVELS_H

#include "support/builder.h"

typedef struct path_list {
    char **paths;
    size_t count;
} path_list;

/* Every .obj under levels/ and dem/, sorted. Empty when the variable is not set. */
path_list real_levels(void);
/* Every .r16 heightmap under dem/, likewise. */
path_list real_heightmaps(void);
void path_list_free(path_list *list);

const char *file_name_of(const char *path);

/* The level's triangles in metres with Y up. Ends the program if the file cannot be read. */
builder load_real_level(const char *path);

#endif
