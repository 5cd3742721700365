/* The walkers' paths over the navigation mesh, seen from above. */
#ifndef FOOTHOLD_CROWD_PATHS_PICTURE_H
#define FOOTHOLD_CROWD_PATHS_PICTURE_H

#include "walkers.h"

typedef struct paths_picture {
    float left, top, pixel_size; /* in the world */
    int width, height;
    unsigned char *pixels;
} paths_picture;

/* Draws the island. False if memory runs out. Call picture_free either way. */
bool picture_start(paths_picture *picture, const navmesh *mesh);
void picture_free(paths_picture *picture);

/* Adds what each has walked in the last advance. */
void picture_trace(paths_picture *picture, const walkers *crowd);

/* Marks those who have not arrived, and writes a PNG. On failure, errno says why. */
bool picture_finish(paths_picture *picture, const walkers *crowd, const char *path);

#endif
