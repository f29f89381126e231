// PGM is read here, because stb_image swaps the bytes of a 16-bit one, ignores
// its maximum and fills a cut-off one with whatever was in memory.
#include "model/formats/height_image.h"
#include "carom/shape.h"
#include "math/linear.h"
#include "model/input/binary.h"
#include "model/input/scanner.h"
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

static carom_status read_pgm(carom_scanner *text, carom_buffer file, bool binary,
                             carom_height_image *image) {
    double header[3] = {0};
    for (size_t i = 0; i < 3; i++)
        CAROM_TRY(read_whole(text, i < 2 ? INT_MAX : UINT16_MAX, &header[i]));
    double white = header[2];
    if (white == 0) return CAROM_SCANNER_FAIL(text, "the image's maximum value is 0");
    CAROM_TRY(make_room(text, header[0], header[1], image));
    size_t count = image->columns * image->rows;
    size_t size = white > UINT8_MAX ? 2 : 1;
    size_t start = (size_t)(text->at - file.bytes) + 1;
    if (binary && file.length < start + count * size)
        return CAROM_FAIL_AT(text->error, text->path, 0,
                             "the image is cut off after %zu of its %zu bytes", file.length,
                             start + count * size);
    if (binary && strncmp(text->at, "\r\n", 2) == 0 && file.length > start + count * size) start++;
    for (size_t i = 0; i < count; i++) {
        double value = 0;
        if (binary)
            value = (double)carom_binary_whole(file.bytes + start + i * size, size, true);
        else
            CAROM_TRY(read_whole(text, white, &value));
        image->heights[i] = value < white ? value / white : 1;
    }
    return CAROM_OK;
}

/// The mean difference between each `stride`th byte, from `first`, and the next such.
static double roughness(carom_buffer file, size_t first, size_t stride) {
    const unsigned char *data = (const unsigned char *)file.bytes;
    double sum = 0;
    for (size_t i = first; i + stride < file.length; i += stride)
        sum += abs(data[i + stride] - data[i]);
    return sum * (double)stride / (double)file.length;
}

/// Fails if a layout that was only assumed makes noise of what another makes terrain.
static carom_status check_assumed(carom_scanner *text, carom_buffer file, size_t size,
                                  const carom_raw_layout *stated) {
    // Random bytes differ by 85, and a small map may be jagged on purpose.
    const double noisy = 32, smoother = 4, least_bytes = 1024;
    if ((double)file.length < least_bytes) return CAROM_OK;
    double assumed = roughness(file, size - 1, size); // Of the most significant bytes.
    if (assumed < noisy) return CAROM_OK;
    double first_bytes = roughness(file, 0, size > 1 ? size : 2);
    if (size > 1 && !stated->byte_order && first_bytes > 0 && first_bytes * smoother < assumed)
        return CAROM_SCANNER_FAIL(text, "its heights seem to be big-endian (Mac byte order); give "
                                        "byte_order = \"big\", or \"little\" if they are not");
    double wider =
        carom_least(first_bytes, carom_least(roughness(file, 1, 2), roughness(file, 3, 4)));
    if (size == 1 && !stated->bits && wider * smoother < assumed)
        return CAROM_SCANNER_FAIL(text,
                                  "its length suits 8-bit heights, but its bytes do not; give "
                                  "its 'bits', and its 'columns' if it is not square");
    return CAROM_OK;
}

/// The rows of `count` samples, or 0 if they do not fill them. Without `columns` they are a square.
static double rows_of(double count, size_t columns) {
    double rows = columns ? count / (double)columns : sqrt(count);
    return rows == floor(rows) ? rows : 0;
}

static carom_status read_raw(carom_scanner *text, carom_buffer file, carom_raw_layout layout,
                             carom_height_image *image) {
    text->line = 0;
    if (layout.bits != 0 && layout.bits != 8 && layout.bits != 16 && layout.bits != 32)
        return CAROM_SCANNER_FAIL(text, "bits is %zu; it must be 8, 16 or 32", layout.bits);
    // Twice a square number is never square, so a square's length tells 8 bits from 16.
    double length = (double)file.length;
    size_t size = layout.bits ? layout.bits / 8 : layout.columns || !rows_of(length, 0) ? 2 : 1;
    double count = length / (double)size, rows = rows_of(count, layout.columns);
    if (rows == 0)
        return CAROM_SCANNER_FAIL(
            text,
            "its %zu bytes are not %s of %zu-bit heights; it is cut off, or needs the right "
            "'columns' and 'bits'",
            file.length, layout.columns ? "whole rows" : "a square", 8 * size);
    CAROM_TRY(make_room(text, count / rows, rows, image));
    CAROM_TRY(check_assumed(text, file, size, &layout));
    bool big = layout.byte_order == CAROM_BIG_ENDIAN;
    for (size_t i = 0; i < (size_t)count; i++) {
        const char *at = file.bytes + i * size;
        double height = size == 4 ? carom_binary_real(at, size, big)
                                  : (double)carom_binary_whole(at, size, big) /
                                        (size == 2 ? UINT16_MAX : UINT8_MAX);
        if (!(height >= 0 && height <= 1))
            return CAROM_SCANNER_FAIL(text, "row %zu has the height %g; floats must be from 0 to 1",
                                      i / image->columns + 1, height);
        image->heights[i] = height;
    }
    return CAROM_OK;
}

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

static carom_status read_with_stb(carom_scanner *text, carom_buffer file,
                                  carom_height_image *image) {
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
    CAROM_TRY(make_room(text, columns, fabs((double)rows), image));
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

static carom_status read_image(carom_scanner *text, carom_buffer file, carom_raw_layout layout,
                               carom_height_image *image) {
    static const struct {
        const char *extension;
        size_t bits;
    } raw_formats[] = {{".raw", 0}, {".r8", 8}, {".r16", 16}, {".r32", 32}};
    for (size_t i = 0; i < CAROM_COUNT_OF(raw_formats); i++) {
        if (!carom_has_extension(text->path, raw_formats[i].extension)) continue;
        if (layout.bits == 0) layout.bits = raw_formats[i].bits;
        return read_raw(text, file, layout, image);
    }
    if (layout.columns || layout.bits || layout.byte_order)
        return CAROM_FAIL_AT(text->error, text->path, 0,
                             "'columns', 'bits' and 'byte_order' are only for a raw heightmap, "
                             "whose name ends in .raw, .r8, .r16 or .r32");
    carom_word magic = carom_scanner_word(text);
    if (carom_word_is(magic, "p2") || carom_word_is(magic, "p5"))
        return read_pgm(text, file, carom_word_is(magic, "p5"), image);
    return read_with_stb(text, file, image);
}

carom_status carom_height_image_load(const char *path, const carom_raw_layout *layout,
                                     const carom_file_observer *observer, carom_height_image *image,
                                     carom_error *error) {
    CAROM_TRY(carom_file_admit(observer, path, error));
    carom_buffer file = {0};
    CAROM_TRY(carom_file_load(path, &file, error));
    carom_height_image made = {0};
    carom_scanner text = carom_scanner_from(path, file, error);
    carom_status status = read_image(&text, file, layout ? *layout : (carom_raw_layout){0}, &made);
    carom_buffer_free(&file);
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
