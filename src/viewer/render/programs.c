// Compiles the renderer's shaders.
#include "base/error.h"
#include "embedded_shaders.h"
#include "viewer/render/renderer.h"
#include <glad/gl.h>

static carom_status attach(GLuint program, GLenum stage, const char *source, carom_error *error) {
    if (!source) return CAROM_OK;
    bool shades = stage == GL_FRAGMENT_SHADER;
    const char *parts[] = {embedded_common_glsl, shades ? embedded_lighting_glsl : "",
                           shades ? embedded_cuts_glsl : "", source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, CAROM_COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[400] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ? CAROM_OK
                    : CAROM_FAIL(error, CAROM_INVALID, "OpenGL refused a shader: %s", log);
}

static carom_status build(GLuint *program, const char *vertex, const char *geometry,
                          const char *fragment, carom_error *error) {
    *program = glCreateProgram();
    CAROM_TRY(attach(*program, GL_VERTEX_SHADER, vertex, error));
    CAROM_TRY(attach(*program, GL_GEOMETRY_SHADER, geometry, error));
    CAROM_TRY(attach(*program, GL_FRAGMENT_SHADER, fragment, error));
    glLinkProgram(*program);
    GLint linked = 0;
    char log[400] = "";
    glGetProgramiv(*program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(*program, sizeof log, NULL, log);
    return linked ? CAROM_OK
                  : CAROM_FAIL(error, CAROM_INVALID, "OpenGL refused a program: %s", log);
}

carom_status carom_programs_build(carom_renderer *renderer, carom_error *error) {
    const char *instance = embedded_instance_vert, *ground = embedded_ground_vert;
    CAROM_TRY(build(&renderer->shadow_program, instance, NULL, embedded_shadow_frag, error));
    CAROM_TRY(build(&renderer->solid_program, instance, NULL, embedded_solid_frag, error));
    CAROM_TRY(
        build(&renderer->wire_program, instance, embedded_wire_geom, embedded_wire_frag, error));
    CAROM_TRY(build(&renderer->ground_program, ground, NULL, embedded_ground_frag, error));
    glUseProgram(renderer->shadow_program);
    glUniform1i(glGetUniformLocation(renderer->shadow_program, "casting"), 1);
    return CAROM_OK;
}
