// The heightmaps of terrain tools: rows of samples, with no header.
#include "math/linear.h"
#include "model/formats/heights/height_image.h"
#include "model/input/binary.h"
#include <stdlib.h>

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

carom_status carom_raw_read(carom_scanner *text, carom_buffer file, carom_raw_layout layout,
                            carom_height_image *image) {
    text->line = 0;
    if (layout.bits != 0 && layout.bits != 8 && layout.bits != 16 && layout.bits != 32)
        return CAROM_SCANNER_FAIL(text, "bits is %zu; it must be 8, 16 or 32", layout.bits);
    // Twice a square number is never square, so a square's length tells 8 bits from 16.
    double length = (double)file.length;
    size_t size = layout.bits ? layout.bits / 8 : layout.columns || rows_of(length, 0) == 0 ? 2 : 1;
    double count = length / (double)size, rows = rows_of(count, layout.columns);
    if (rows == 0)
        return CAROM_SCANNER_FAIL(
            text,
            "its %zu bytes are not %s of %zu-bit heights; it is cut off, or needs the right "
            "'columns' and 'bits'",
            file.length, layout.columns ? "whole rows" : "a square", 8 * size);
    CAROM_TRY(carom_heights_reserve(text, count / rows, rows, image));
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
