// Images as heights. PGM is read here, because stb_image swaps the bytes of a 16-bit one, ignores
// its maximum and fills a cut-off one with whatever was in memory.
#include "base/error.h"
#include "model/binary.h"
#include "model/scanner.h"
#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>

static carom_status make_room(carom_scanner *text, double columns, double rows,
                              carom_height_image *image) {
    if (!(columns >= 2 && rows >= 2 && columns <= CAROM_MAX_HEIGHTFIELD_SIDE &&
          rows <= CAROM_MAX_HEIGHTFIELD_SIDE))
        return CAROM_FAIL_AT(
            text->error, text->path, 0,
            "the image is %.15g x %.15g; each side must be from 2 to the limit of %d", columns,
            rows, CAROM_MAX_HEIGHTFIELD_SIDE);
    image->columns = (size_t)columns;
    image->rows = (size_t)rows;
    image->heights = malloc(image->columns * image->rows * sizeof *image->heights);
    if (image->heights) return CAROM_OK;
    return CAROM_FAIL(text->error, CAROM_NO_MEMORY, "%s: out of memory", text->path);
}

static carom_status read_whole(carom_scanner *text, double most, double *value) {
    if (!carom_scanner_more_lines(text)) return CAROM_SCANNER_FAIL(text, "the image is cut off");
    CAROM_TRY(carom_scanner_number(text, value));
    if (*value >= 0 && *value <= most && *value == floor(*value)) return CAROM_OK;
    return CAROM_SCANNER_FAIL(text, "%.15g is not a whole number from 0 to %.15g", *value, most);
}

static carom_status read_pgm(carom_scanner *text, carom_contents bytes, bool binary,
                             carom_height_image *image) {
    double header[3] = {0};
    for (size_t i = 0; i < 3; i++)
        CAROM_TRY(read_whole(text, i < 2 ? INT_MAX : UINT16_MAX, &header[i]));
    double white = header[2];
    if (white == 0) return CAROM_SCANNER_FAIL(text, "the image's maximum value is 0");
    CAROM_TRY(make_room(text, header[0], header[1], image));
    size_t count = image->columns * image->rows;
    size_t size = white > UINT8_MAX ? 2 : 1;
    size_t start = (size_t)(text->at - bytes.data) + 1;
    if (binary && bytes.size < start + count * size)
        return CAROM_FAIL_AT(text->error, text->path, 0,
                             "the image is cut off after %zu of its %zu bytes", bytes.size,
                             start + count * size);
    if (binary && strncmp(text->at, "\r\n", 2) == 0 && bytes.size > start + count * size) start++;
    for (size_t i = 0; i < count; i++) {
        double value = 0;
        if (binary)
            value = (double)carom_binary_whole(bytes.data + start + i * size, size, true);
        else
            CAROM_TRY(read_whole(text, white, &value));
        image->heights[i] = value < white ? value / white : 1;
    }
    return CAROM_OK;
}

#define STB_BUFFER_SIZE 128

/// A source for stb_image that notices a read past the end, which stb_image fills with zeros.
typedef struct {
    carom_contents bytes;
    size_t at;
    bool overrun;
} stream;

static int stream_read(void *context, char *data, int size) {
    stream *from = context;
    size_t left = from->bytes.size - from->at;
    size_t count = left < (size_t)size ? left : (size_t)size;
    // A short read is only the filling of a small buffer, unless more than that was asked for.
    if (count < (size_t)size && (count == 0 || size != STB_BUFFER_SIZE)) from->overrun = true;
    memcpy(data, from->bytes.data + from->at, count);
    memset(data + count, 0, (size_t)size - count);
    from->at += count;
    return (int)count;
}

static void stream_skip(void *context, int count) {
    stream *from = context;
    size_t left = from->bytes.size - from->at;
    from->at += (size_t)count < left ? (size_t)count : left;
}

static int stream_ended(void *context) {
    const stream *from = context;
    return from->at == from->bytes.size;
}

static carom_status read_with_stb(carom_scanner *text, carom_contents bytes,
                                  carom_height_image *image) {
    const stbi_io_callbacks callbacks = {stream_read, stream_skip, stream_ended};
    int columns = 0;
    int rows = 0;
    int channels = 0;
    text->line = 0;
    if (bytes.data[0] == 'P' || bytes.size > INT_MAX ||
        !stbi_info_from_memory((const stbi_uc *)bytes.data, (int)bytes.size, &columns, &rows,
                               &channels))
        return CAROM_SCANNER_FAIL(
            text, "this is not a PNG, PGM, JPEG, BMP or TGA image, or it is damaged");
    CAROM_TRY(make_room(text, columns, fabs((double)rows), image));
    stream from = {bytes, 0, false};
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

carom_status carom_height_image_load(const char *path, carom_height_image *image,
                                     carom_error *error) {
    carom_contents bytes;
    CAROM_TRY(carom_contents_read(path, &bytes, error));
    carom_height_image made = {0};
    carom_scanner text = carom_scanner_from(path, bytes, error);
    carom_word magic = carom_scanner_word(&text);
    carom_status status = carom_word_is(magic, "p2") || carom_word_is(magic, "p5")
                              ? read_pgm(&text, bytes, carom_word_is(magic, "p5"), &made)
                              : read_with_stb(&text, bytes, &made);
    free(bytes.data);
    if (status == CAROM_OK)
        *image = made;
    else
        carom_height_image_free(&made);
    return status;
}

void carom_height_image_free(carom_height_image *image) {
    free(image->heights);
    *image = (carom_height_image){0};
}
