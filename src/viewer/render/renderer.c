#include "viewer/render/renderer.h"
#include "base/error.h"
#include "base/hash.h"
#include <cglm/cglm.h>
#include <float.h>
#include <glad/gl.h>

#define SHADOW_SIZE 2048
#define SAMPLES 4

enum { POSITION, VERTEX_COLOR, ROWS, INSTANCE_COLOR = ROWS + 3, PAINT, HANDLING, ATTRIBUTE_COUNT };

/// As `Frame` in shaders/common.glsl.
typedef struct {
    mat4 to_clip, to_shadow;
    vec4 right, up, forward, sun, grid, section, holes[CAROM_PEEPHOLES], sills, footing;
    float view_size[2], ground, reach, orthographic, ui_scale;
} uniforms;

static void make_shadow_map(carom_renderer *renderer) {
    glGenTextures(1, &renderer->shadow_map);
    glBindTexture(GL_TEXTURE_2D, renderer->shadow_map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, renderer->shadow_size,
                 renderer->shadow_size, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &renderer->shadow_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, renderer->shadow_map, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

static void point_at(GLuint attribute, GLint count, GLenum type, size_t stride, size_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
    const void *start = (const void *)offset;
    glVertexAttribPointer(attribute, count, type, type != GL_FLOAT, (GLsizei)stride, start);
}

static void make_layout(carom_renderer *renderer) {
    const size_t stride = sizeof(carom_instance);
    glGenVertexArrays(1, &renderer->empty_layout);
    glGenVertexArrays(1, &renderer->layout);
    glBindVertexArray(renderer->layout);
    glGenBuffers(1, &renderer->instances);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->instances);
    for (GLuint row = 0; row < 3; row++)
        point_at(ROWS + row, 4, GL_FLOAT, stride, row * sizeof(vec4));
    point_at(INSTANCE_COLOR, 4, GL_UNSIGNED_BYTE, stride, offsetof(carom_instance, ink));
    point_at(PAINT, 4, GL_FLOAT, stride, offsetof(carom_instance, stretch));
    point_at(HANDLING, 2, GL_FLOAT, stride, offsetof(carom_instance, cuttable));
    for (GLuint attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, attribute >= ROWS);
    }
}

carom_status carom_renderer_start(carom_renderer *renderer, bool frugal, carom_error *error) {
    *renderer = (carom_renderer){.shadow_size = frugal ? SHADOW_SIZE / 2 : SHADOW_SIZE,
                                 .smooth.samples = SAMPLES};
    CAROM_TRY(carom_programs_build(renderer, error));
    make_shadow_map(renderer);
    make_layout(renderer);
    glGenBuffers(1, &renderer->uniforms);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->uniforms);
    return CAROM_OK;
}

static void store(const carom_canvas *canvas, GLuint buffer, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, canvas->samples, format, canvas->width,
                                     canvas->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

static void use_canvas(carom_canvas *canvas, int width, int height) {
    if (!canvas->framebuffer) {
        glGenFramebuffers(1, &canvas->framebuffer);
        glGenRenderbuffers(1, &canvas->color);
        glGenRenderbuffers(1, &canvas->depth);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    if (canvas->width == width && canvas->height == height) return;
    canvas->width = width;
    canvas->height = height;
    store(canvas, canvas->color, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    store(canvas, canvas->depth, GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT);
}

static void narrow(carom_vec v, double factor, float *out) {
    glm_vec3_copy((vec3){(float)(v.x * factor), (float)(v.y * factor), (float)(v.z * factor)}, out);
}

static void set_view(uniforms *frame, const carom_lens *lens) {
    float height = (float)lens->half_height, width = height * lens->view.width / lens->view.height;
    float reach = (float)lens->reach;
    narrow(lens->right, width, frame->right);
    narrow(lens->up, height, frame->up);
    narrow(lens->forward, 1, frame->forward);
    mat4 view, projection;
    glm_look(GLM_VEC3_ZERO, frame->forward, frame->up, view);
    if (lens->orthographic)
        glm_ortho(-width, width, -height, height, -reach * 200, reach * 200, projection);
    else
        glm_perspective(2 * atanf(height), width / height, reach / 100, reach * 1e4F, projection);
    glm_mat4_mul(projection, view, frame->to_clip);
}

/// The shadow map covers what is round the camera's target. It grows in steps and moves by whole
/// texels, so that the edges of shadows do not shimmer.
static void set_sun(uniforms *frame, const carom_lens *lens, int size) {
    carom_vec sun = carom_normalized((carom_vec){-0.42, 0.82, 0.4});
    carom_vec across = carom_normalized(carom_cross((carom_vec){0, 1, 0}, sun));
    carom_vec along = carom_cross(sun, across);
    double radius = pow(1.25, ceil(log(lens->reach * 1.2) / log(1.25)));
    double texel = 2 * radius / size;
    carom_vec target = carom_add_scaled(lens->eye, lens->forward, lens->reach);
    carom_vec center = carom_scale(lens->forward, lens->reach);
    center = carom_add_scaled(center, across, -remainder(carom_dot(target, across), texel));
    center = carom_add_scaled(center, along, -remainder(carom_dot(target, along), texel));

    vec3 shift, toward;
    mat4 view, projection;
    float half = (float)radius;
    narrow(center, -1, shift);
    narrow(sun, -1, toward);
    // cglm adds the direction to the eye, in floats, so from far off it would be lost.
    glm_look(GLM_VEC3_ZERO, toward, GLM_YUP, view);
    glm_translate(view, shift);
    glm_ortho(-half, half, -half, half, -2 * half, 2 * half, projection);
    glm_mat4_mul(projection, view, frame->to_shadow);
    narrow(sun, 1, frame->sun);
    frame->sun[3] = (float)texel;
}

static void set_cuts(uniforms *frame, const carom_cuts *cuts, carom_vec eye) {
    narrow(cuts->normal, 1, frame->section);
    frame->section[3] = carom_is_zero(cuts->normal)
                            ? FLT_MAX
                            : (float)(cuts->offset - carom_dot(eye, cuts->normal));
    for (int i = 0; i < CAROM_PEEPHOLES; i++) {
        narrow(carom_sub(cuts->holes[i].center, eye), 1, frame->holes[i]);
        frame->holes[i][3] = (float)cuts->holes[i].radius;
        frame->sills[i] = (float)(cuts->holes[i].sill - eye.y);
    }
}

static uniforms uniforms_for(const carom_renderer *renderer, const carom_sketch *sketch) {
    const carom_lens *lens = &sketch->lens;
    // A camera at a walker's shoulder still gets metres.
    double cell = lens->reach > 2.5 && lens->reach < 6 ? 1 : pow(10, floor(log10(lens->reach / 6)));
    double span = cell * 10;
    uniforms frame = {
        .grid = {(float)fmod(lens->eye.x, span), (float)fmod(lens->eye.y, span),
                 (float)fmod(lens->eye.z, span), (float)cell},
        .view_size = {lens->view.width, lens->view.height},
        .ground = (float)(sketch->ground - lens->eye.y),
        .reach = (float)lens->reach,
        .orthographic = lens->orthographic,
        .ui_scale = sketch->scale,
    };
    narrow(sketch->up, 1, frame.footing);
    frame.footing[3] = (float)cos(sketch->max_slope * CAROM_PI / 180);
    set_cuts(&frame, &sketch->cuts, lens->eye);
    set_view(&frame, lens);
    set_sun(&frame, lens, renderer->shadow_size);
    return frame;
}

static const carom_upload *use_mesh(carom_sketch *sketch, carom_batch *batch, bool edges) {
    carom_upload *upload = edges ? &batch->edges : &batch->faces;
    bool fresh = !upload->buffer;
    if (fresh) glGenBuffers(1, &upload->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, upload->buffer);
    if (fresh) {
        carom_vertices vertices = {0};
        carom_mesh_vertices(&batch->mesh, edges, &sketch->palette, &vertices);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices.count * sizeof *vertices.items),
                     vertices.items, GL_STATIC_DRAW);
        upload->vertex_count = (int)vertices.count;
        CAROM_RELEASE(NULL, &vertices);
    }
    point_at(POSITION, 3, GL_FLOAT, sizeof(carom_vertex), 0);
    point_at(VERTEX_COLOR, 4, GL_UNSIGNED_BYTE, sizeof(carom_vertex),
             offsetof(carom_vertex, color));
    return upload;
}

static void draw_pass(carom_renderer *renderer, carom_sketch *sketch, carom_draw_pass pass,
                      GLuint program) {
    bool edges = pass >= CAROM_PASS_WIRE;
    glUseProgram(program);
    GLint is_ball = glGetUniformLocation(program, "is_ball");
    for (size_t i = 0; i < sketch->batches.count; i++) {
        carom_batch *batch = &sketch->batches.items[i];
        size_t count = batch->instances[pass].count;
        if (count == 0) continue;
        const carom_upload *mesh = use_mesh(sketch, batch, edges);
        glUniform1i(is_ball, batch->mesh.kind == CAROM_MESH_BALL ||
                                 batch->mesh.kind == CAROM_MESH_SMALL_BALL);
        bool cut = sketch->culls_backs && pass == CAROM_PASS_SCENERY &&
                   batch->mesh.kind >= CAROM_MESH_SHAPE;
        if (cut) glEnable(GL_CULL_FACE);
        glBindBuffer(GL_ARRAY_BUFFER, renderer->instances);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(carom_instance)),
                     batch->instances[pass].items, GL_STREAM_DRAW);
        glDrawArraysInstanced(edges ? GL_LINES : GL_TRIANGLES, 0, mesh->vertex_count,
                              (GLsizei)count);
        glDisable(GL_CULL_FACE);
        renderer->draw_calls++;
    }
}

static void draw_lines(carom_renderer *renderer, carom_sketch *sketch, carom_draw_pass pass,
                       GLenum depth, float strength) {
    glUseProgram(renderer->wire_program);
    glUniform1f(glGetUniformLocation(renderer->wire_program, "strength"), strength);
    glDepthFunc(depth);
    draw_pass(renderer, sketch, pass, renderer->wire_program);
}

static void draw_shadows(carom_renderer *renderer, carom_sketch *sketch) {
    glBindTexture(GL_TEXTURE_2D, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_framebuffer);
    glViewport(0, 0, renderer->shadow_size, renderer->shadow_size);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_CLAMP); // What is nearer the sun than the map reaches still casts a shadow.
    glEnable(GL_CLIP_DISTANCE0);
    if (!sketch->shadowless) {
        draw_pass(renderer, sketch, CAROM_PASS_SCENERY, renderer->shadow_program);
        draw_pass(renderer, sketch, CAROM_PASS_SOLID, renderer->shadow_program);
    }
    glDisable(GL_CLIP_DISTANCE0);
    glDisable(GL_DEPTH_CLAMP);
    glBindTexture(GL_TEXTURE_2D, renderer->shadow_map);
}

static void draw_hidden(carom_renderer *renderer, carom_sketch *sketch) {
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_GREATER);
    glEnable(GL_BLEND);
    draw_pass(renderer, sketch, CAROM_PASS_HIDDEN, renderer->solid_program);
    glDisable(GL_BLEND);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
}

/// The first time leaves only the depth of the nearest face, and the second blends that one in.
static void draw_veils(carom_renderer *renderer, carom_sketch *sketch) {
    glPolygonOffset(1, 2); // Whatever is flush with a veil shows in front of it.
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_TRUE);
    draw_pass(renderer, sketch, CAROM_PASS_VEIL, renderer->solid_program);
    glDepthMask(GL_FALSE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    // Each pixel takes one, or several that are flush would add up to look solid.
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 1);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    draw_pass(renderer, sketch, CAROM_PASS_VEIL, renderer->solid_program);
    glDisable(GL_STENCIL_TEST);
}

static void draw_view(carom_renderer *renderer, carom_sketch *sketch) {
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    draw_pass(renderer, sketch, CAROM_PASS_SCENERY, renderer->solid_program);
    draw_hidden(renderer, sketch);
    draw_pass(renderer, sketch, CAROM_PASS_SOLID, renderer->solid_program);
    glDepthMask(GL_FALSE);
    glUseProgram(renderer->ground_program);
    glBindVertexArray(renderer->empty_layout);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    renderer->draw_calls++;
    glBindVertexArray(renderer->layout);

    glEnable(GL_BLEND);
    // A trigger often stands flush on a floor, whose face must not fight with its own.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(-1, -2);
    draw_pass(renderer, sketch, CAROM_PASS_GLASS, renderer->solid_program);
    draw_veils(renderer, sketch);
    glDisable(GL_POLYGON_OFFSET_FILL);
    draw_lines(renderer, sketch, CAROM_PASS_WIRE, GL_LEQUAL, 1);
    glDepthFunc(GL_ALWAYS);
    draw_pass(renderer, sketch, CAROM_PASS_PAINT, renderer->solid_program);
    draw_lines(renderer, sketch, CAROM_PASS_XRAY, GL_GREATER, 0.4F);
    draw_lines(renderer, sketch, CAROM_PASS_XRAY, GL_LEQUAL, 1);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
}

static void copy_canvas(const carom_canvas *from, GLuint to, int x, int y) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, from->width, from->height, x, y, x + from->width, y + from->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (const uint8_t *)bytes + at, sizeof word);
        hash = carom_hash_word(hash, word);
    }
    return carom_hash_word(hash, size);
}

static uint64_t digest_of(const carom_sketch *sketch, const uniforms *frame) {
    uint64_t hash = hash_bytes(sketch->culls_backs, frame, offsetof(uniforms, ui_scale));
    for (size_t i = 0; i < sketch->batches.count; i++) {
        const carom_batch *batch = &sketch->batches.items[i];
        hash = carom_hash_word(hash, (uintptr_t)batch->mesh.shape | (uintptr_t)batch->mesh.look);
        hash = carom_hash_word(hash, batch->mesh.kind);
        for (int pass = 0; pass < CAROM_PASS_COUNT; pass++)
            hash = hash_bytes(hash, batch->instances[pass].items,
                              batch->instances[pass].count * sizeof(carom_instance));
    }
    return hash;
}

static void draw_stage(carom_renderer *renderer, carom_sketch *sketch, const uniforms *frame,
                       bool smooth) {
    renderer->draw_calls = 0;
    glBindBuffer(GL_UNIFORM_BUFFER, renderer->uniforms);
    glBufferData(GL_UNIFORM_BUFFER, sizeof *frame, frame, GL_STREAM_DRAW);
    glBindVertexArray(renderer->layout);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    draw_shadows(renderer, sketch);

    int width = (int)sketch->lens.view.width, height = (int)sketch->lens.view.height;
    use_canvas(&renderer->stage, width, height);
    if (smooth) use_canvas(&renderer->smooth, width, height);
    glViewport(0, 0, width, height);
    draw_view(renderer, sketch);
    if (smooth) copy_canvas(&renderer->smooth, renderer->stage.framebuffer, 0, 0);
}

void carom_renderer_draw(carom_renderer *renderer, carom_sketch *sketch, int width, int height,
                         bool smooth) {
    glDeleteBuffers((GLsizei)sketch->unused.count, sketch->unused.items);
    sketch->unused.count = 0;
    uniforms frame = uniforms_for(renderer, sketch);
    uint64_t digest = digest_of(sketch, &frame);
    if (digest != renderer->digest || (smooth && !renderer->is_smooth)) {
        draw_stage(renderer, sketch, &frame, smooth);
        renderer->digest = digest;
        renderer->is_smooth = smooth;
    }
    carom_rect view = sketch->lens.view;
    use_canvas(&renderer->canvas, width, height);
    copy_canvas(&renderer->stage, renderer->canvas.framebuffer, (int)view.x,
                height - (int)(view.y + view.height));
    use_canvas(&renderer->canvas, width, height);
}

void carom_renderer_show(const carom_renderer *renderer) {
    copy_canvas(&renderer->canvas, 0, 0, 0);
}
