/* The named meshes, each read or generated when a section first needs it. */
#ifndef BENCH_CATALOG_H
#define BENCH_CATALOG_H

#include "peers/roster.h"

/* What a mesh is measured for. */
typedef enum Use { USE_SOUP = 1, USE_GRID = 2, USE_CASTS = 4, USE_WALKS = 8 } Use;

/* Checks the meshes that the options name, and adds the user's files. */
void catalog_open(void);
void catalog_close(void);
void catalog_print_names(void);
/* The next chosen mesh with any of the uses, or NULL. The cursor starts at zero. */
Subject *catalog_next(size_t *cursor, unsigned uses);

#endif
