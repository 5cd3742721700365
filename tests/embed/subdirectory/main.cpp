#include "engine.h"

int main() {
    const vec3 ramp[3] = {{0, 0, 0}, {4, 3, 0}, {0, 0, 4}};
    return height_on_triangle(ramp, 2, 1) == 1.5f ? 0 : 1;
}
