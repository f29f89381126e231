#include "model/scene/texture.h"
#include "math/linear.h"
#include "model/input/scanner.h"
#include <limits.h>
#include <stb_image.h>

enum {
    LARGEST_SIDE = 8192, ///< Of an image that is decoded.
    KEPT_SIDE = 512,
    MOST_ROWS = 8, ///< Of samples across a triangle.
};

struct carom_texture {
    size_t width, height;
    uint8_t pixels[][4];
};

/// Takes single pixels, not means, which would blend the swatches of a palette.
static carom_texture *shrink(const uint8_t *pixels, size_t width, size_t height) {
    size_t columns = width < KEPT_SIDE ? width : KEPT_SIDE;
    size_t rows = height < KEPT_SIDE ? height : KEPT_SIDE;
    carom_texture *made = carom_allocate(NULL, 1, sizeof *made + 4 * columns * rows);
    if (!made) return NULL;
    made->width = columns, made->height = rows;
    for (size_t i = 0; i < columns * rows; i++) {
        size_t x = (2 * (i % columns) + 1) * width / (2 * columns);
        size_t y = (2 * (i / columns) + 1) * height / (2 * rows);
        memcpy(made->pixels[i], pixels + 4 * (y * width + x), 4);
    }
    return made;
}

static carom_texture *decode(carom_word bytes) {
    const stbi_uc *start = (const stbi_uc *)bytes.start;
    int width = 0, height = 0, channels = 0;
    if (bytes.length == 0 || bytes.length > INT_MAX ||
        !stbi_info_from_memory(start, (int)bytes.length, &width, &height, &channels) ||
        width > LARGEST_SIDE || height > LARGEST_SIDE || height < -LARGEST_SIDE)
        return NULL;
    stbi_uc *pixels =
        stbi_load_from_memory(start, (int)bytes.length, &width, &height, &channels, 4);
    carom_texture *made =
        pixels && width > 0 && height > 0 ? shrink(pixels, (size_t)width, (size_t)height) : NULL;
    stbi_image_free(pixels);
    return made;
}

bool carom_texture_known(const carom_textures *textures, carom_word key,
                         const carom_texture **texture) {
    size_t index = carom_table_find(&textures->by_key, key);
    if (index < textures->all.count) *texture = textures->all.items[index];
    return index < textures->all.count;
}

const carom_texture *carom_texture_decode(carom_textures *textures, carom_word key,
                                          carom_word bytes) {
    if (!CAROM_APPEND(NULL, &textures->all, NULL) ||
        carom_table_set(&textures->by_key, key, textures->all.count - 1) != CAROM_OK)
        return NULL;
    return textures->all.items[textures->all.count - 1] = decode(bytes);
}

const carom_texture *carom_texture_load(carom_textures *textures, carom_input *input,
                                        const char *owner, carom_word name) {
    const carom_input_file *file = name.length ? carom_input_add_beside(input, owner, name) : NULL;
    const carom_texture *texture = NULL;
    if (!file || carom_texture_known(textures, carom_word_of(file->path), &texture)) return texture;
    carom_buffer bytes = {0};
    (void)carom_input_load(file, &bytes, NULL);
    texture = carom_texture_decode(textures, carom_word_of(file->path),
                                   (carom_word){bytes.bytes, bytes.length});
    carom_buffer_free(&bytes);
    return texture;
}

void carom_textures_free(carom_textures *textures) {
    for (size_t i = 0; i < textures->all.count; i++) carom_free(NULL, textures->all.items[i]);
    CAROM_RELEASE(NULL, &textures->all);
    carom_table_free(&textures->by_key);
}

static size_t wrap(double place, size_t size) {
    double pixel = (place - floor(place)) * (double)size;
    return pixel > 0 && pixel < (double)size ? (size_t)pixel : 0;
}

bool carom_texture_mean(const carom_texture *texture, const carom_uv corners[3], carom_vec *rgb) {
    carom_uv first = {corners[1].u - corners[0].u, corners[1].v - corners[0].v};
    carom_uv second = {corners[2].u - corners[0].u, corners[2].v - corners[0].v};
    double pixels =
        fabs(first.u * second.v - first.v * second.u) * (double)(texture->width * texture->height);
    int rows = pixels < MOST_ROWS * MOST_ROWS ? 1 + (int)sqrt(pixels) : MOST_ROWS;
    carom_vec sum = CAROM_VEC_ZERO;
    double weight = 0;
    // The middles of the triangle's rows * rows equal parts.
    for (int i = 0; i < rows; i++) {
        for (int k = 0; k < rows; k++) {
            double a = (i + 1 / 3.0) / rows, b = (k + 1 / 3.0) / rows;
            if (i + k >= rows) a = 1 - a, b = 1 - b;
            size_t x = wrap(corners[0].u + a * first.u + b * second.u, texture->width);
            size_t y = wrap(corners[0].v + a * first.v + b * second.v, texture->height);
            const uint8_t *pixel = texture->pixels[y * texture->width + x];
            sum = carom_add_scaled(sum, (carom_vec){pixel[0], pixel[1], pixel[2]}, pixel[3]);
            weight += pixel[3];
        }
    }
    if (weight > 0) *rgb = carom_scale(sum, 1 / (255 * weight));
    return weight > 0;
}
