/* A shaded map of a mesh's highest surface, seen from above. */
#ifndef FOOTHOLD_SURVEY_PICTURE_H
#define FOOTHOLD_SURVEY_PICTURE_H

#include <foothold/mesh.h>

/* Writes a PNG and prints a line about it. On failure, errno says why. */
bool write_picture(const fh_mesh *mesh, fh_up up, const char *path);

#endif
