// Writing the renderer's picture to a file.
#include "base/error.h"
#include "platform/draft.h"
#include "viewer/render/renderer.h"
#include <errno.h>
#include <glad/gl.h>
#include <stb_image_write.h>

#define CHANNELS 3

static void write_bytes(void *file, void *data, int size) {
    (void)fwrite(data, 1, (size_t)size, file);
}

static carom_status write_png(const carom_canvas *canvas, const uint8_t *pixels, const char *path,
                              carom_error *error) {
    carom_draft draft;
    CAROM_TRY(carom_draft_open(&draft, path, error));
    stbi_flip_vertically_on_write(true); // OpenGL's first row is the lowest.
    bool made = stbi_write_png_to_func(write_bytes, draft.file, canvas->width, canvas->height,
                                       CHANNELS, pixels, canvas->width * CHANNELS);
    stbi_flip_vertically_on_write(false);
    return carom_draft_close(&draft, made ? 0 : ENOMEM, error);
}

carom_status carom_renderer_save(const carom_renderer *renderer, const char *path,
                                 carom_error *error) {
    const carom_canvas *canvas = &renderer->canvas;
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return CAROM_FAIL(error, CAROM_INVALID, "OpenGL cannot draw a picture of %d by %d",
                          canvas->width, canvas->height);
    uint8_t *pixels =
        carom_allocate(NULL, (size_t)canvas->width * (size_t)canvas->height, CHANNELS);
    if (!pixels) return CAROM_FAIL_MEMORY(error);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, canvas->width, canvas->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    carom_status status = write_png(canvas, pixels, path, error);
    carom_free(NULL, pixels);
    return status;
}
