#ifndef ENGINE_H
#define ENGINE_H

// Names that cglm also puts in the global namespace.
struct vec3 {
    float x, y, z;
};
struct mat4 {
    float elements[16];
};

float height_on_triangle(const vec3 (&corners)[3], float x, float z);

#endif
