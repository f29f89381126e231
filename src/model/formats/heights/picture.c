// PNG, JPEG, BMP and TGA, through stb_image.
#include "model/formats/heights/height_image.h"
#include <limits.h>
#include <stb_image.h>
#include <string.h>

#define STB_BUFFER_SIZE 128

/// A source for stb_image that notices a read past the end, which stb_image fills with zeros.
typedef struct {
    carom_buffer file;
    size_t at;
    bool overrun;
} stream;

static int stream_read(void *context, char *data, int size) {
    stream *from = context;
    size_t left = from->file.length - from->at;
    size_t count = left < (size_t)size ? left : (size_t)size;
    // A short read is only the filling of a small buffer, unless more than that was asked for.
    if (count < (size_t)size && (count == 0 || size != STB_BUFFER_SIZE)) from->overrun = true;
    memcpy(data, from->file.bytes + from->at, count);
    memset(data + count, 0, (size_t)size - count);
    from->at += count;
    return (int)count;
}

static void stream_skip(void *context, int count) {
    stream *from = context;
    size_t left = from->file.length - from->at;
    from->at += (size_t)count < left ? (size_t)count : left;
}

static int stream_ended(void *context) {
    const stream *from = context;
    return from->at == from->file.length;
}

carom_status carom_picture_read(carom_scanner *text, carom_buffer file, carom_height_image *image) {
    const stbi_io_callbacks callbacks = {stream_read, stream_skip, stream_ended};
    int columns = 0;
    int rows = 0;
    int channels = 0;
    text->line = 0;
    // stb_image would clip it to 1, bend it by a gamma and round it to 8 bits.
    if (file.length <= INT_MAX &&
        stbi_is_hdr_from_memory((const stbi_uc *)file.bytes, (int)file.length))
        return CAROM_SCANNER_FAIL(text,
                                  "a Radiance HDR image holds light, with no white to stand for "
                                  "the full height; export a 16-bit PNG or .r16");
    if (file.bytes[0] == 'P' || file.length > INT_MAX ||
        !stbi_info_from_memory((const stbi_uc *)file.bytes, (int)file.length, &columns, &rows,
                               &channels))
        return CAROM_SCANNER_FAIL(
            text, "this is not a PNG, PGM, JPEG, BMP or TGA image, or it is damaged");
    CAROM_TRY(carom_heights_reserve(text, columns, fabs((double)rows), image));
    stream from = {file, 0, false};
    stbi_us *samples =
        stbi_load_16_from_callbacks(&callbacks, &from, &columns, &rows, &channels, 0);
    bool whole = samples && !from.overrun && (size_t)columns == image->columns &&
                 (size_t)rows == image->rows;
    for (size_t i = 0; whole && i < image->columns * image->rows; i++) {
        const stbi_us *pixel = samples + i * (size_t)channels;
        // The weights sum to 256, so a grey keeps its value exactly.
        double grey =
            channels < 3 ? pixel[0] : (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) / 256.0;
        image->heights[i] = grey / UINT16_MAX;
    }
    stbi_image_free(samples);
    return whole ? CAROM_OK : CAROM_SCANNER_FAIL(text, "the image is cut off or damaged");
}
