/* GLSL for render.c. Positions are relative to the eye, which keeps them precise far from the
 * origin. */
#ifndef PLAYGROUND_SHADERS_H
#define PLAYGROUND_SHADERS_H

/* A capsule is a ball whose upper half is moved up by stretch. */
static const char solid_vertex_shader[] =
    "layout(location = 0) in vec3 vertex;\n"
    "uniform mat4 placement, projection;\n"
    "uniform vec3 size;\n"
    "uniform float stretch;\n"
    "out vec3 position, local, ball_normal;\n"
    "void main() {\n"
    "    local = size * vertex + vec3(0, vertex.y > 0 ? stretch : 0, 0);\n"
    "    position = (placement * vec4(local, 1)).xyz;\n"
    "    ball_normal = mat3(placement) * vertex;\n"
    "    gl_Position = projection * vec4(position, 1);\n"
    "}\n";

static const char shadow_fragment_shader[] = "void main() {}\n";

static const char solid_fragment_shader[] =
    "in vec3 position, local, ball_normal;\n"
    "uniform mat4 sun_projection;\n"
    "uniform sampler2DShadow shadow_map;\n"
    "uniform vec4 paint;\n"
    "uniform vec3 sun;\n"
    "uniform float is_ball, view_range, least_walkable_y;\n"
    "out vec4 pixel;\n"

    "vec3 sky(vec3 view) {\n"
    "    vec3 blue = mix(vec3(0.72, 0.8, 0.88), vec3(0.16, 0.36, 0.74), sqrt(abs(view.y)));\n"
    "    return blue + vec3(1, 0.9, 0.7) * pow(max(dot(view, sun), 0), 300);\n"
    "}\n"

    /* Shadows fade out toward the edge of the map. */
    "float sunlit(vec3 normal) {\n"
    "    vec3 at = (sun_projection * vec4(position + 0.05 * normal, 1)).xyz;\n"
    "    float lit = texture(shadow_map, 0.5 + 0.5 * at);\n"
    "    return mix(lit, 1, smoothstep(0.8, 1, max(abs(at.x), abs(at.y))));\n"
    "}\n"

    /* From -1 to 1 over cubes of the given side, and 0 where they are finer than pixels. The shift
     * keeps faces at round coordinates off the cubes' borders. */
    "float checker(float side, float upright) {\n"
    "    vec3 at = (local + 0.0137) / side, blur = fwidth(at) + 1e-4;\n"
    "    vec3 wave = clamp((abs(fract(at / 2 - 0.25) - 0.5) * 4 - 1) / blur, -1, 1);\n"
    "    return wave.x * wave.z * mix(1, wave.y, upright) * (1 - smoothstep(0.2, 0.7, "
    "length(blur)));\n"
    "}\n"

    /* Ground that is too steep is tinted; walls and ceilings are not. The margin keeps a face
     * that is exactly at the limit from flickering. */
    "vec3 scenery_paint(vec3 normal) {\n"
    "    bool steep = normal.y < least_walkable_y - 0.002 && normal.y > 0.05;\n"
    "    vec3 base = steep ? mix(paint.rgb, vec3(0.8, 0.44, 0.32), 0.75) : paint.rgb;\n"
    "    float upright = step(abs(normal.y), 0.3);\n"
    "    base *= mix(vec3(1), vec3(0.98, 0.965, 1.01), upright);\n"
    "    return base * (1 + 0.024 * checker(1, upright) + 0.012 * checker(16, upright));\n"
    "}\n"

    /* Light comes from the sky, the eye, and the sun, of which a part gets into any room. */
    "void main() {\n"
    "    vec3 view = normalize(position);\n"
    "    vec3 face = normalize(cross(dFdx(position), dFdy(position)));\n"
    "    vec3 normal = is_ball > 0 ? normalize(ball_normal) : face;\n"

    "    vec3 albedo = pow(mix(scenery_paint(face), paint.rgb, is_ball), vec3(2.2));\n"
    "    vec3 light = mix(vec3(0.08, 0.07, 0.07), vec3(0.24, 0.3, 0.42), 0.5 + 0.5 * normal.y);\n"
    "    light += 0.2 * abs(dot(normal, view));\n"
    "    light += vec3(0.3, 0.25, 0.18) * (0.5 + 0.5 * dot(normal, sun));\n"
    "    light += vec3(0.74, 0.66, 0.52) * max(dot(normal, sun), 0) * sunlit(normal);\n"
    "    float haze = pow(min(length(position) / view_range, 1), 1.4);\n"
    "    pixel = vec4(pow(mix(albedo * light, sky(view), haze), vec3(1 / 2.2)), paint.a);\n"
    "}\n";

#endif
