// PGM, as text or binary. stb_image swaps the bytes of a 16-bit one, ignores its maximum and fills
// a cut-off one with whatever was in memory.
#include "model/formats/heights/height_image.h"
#include "model/input/binary.h"
#include <limits.h>

static carom_status read_whole(carom_scanner *text, double most, double *value) {
    if (!carom_scanner_more_lines(text)) return CAROM_SCANNER_FAIL(text, "the image is cut off");
    CAROM_TRY(carom_scanner_number(text, value));
    if (*value >= 0 && *value <= most && *value == floor(*value)) return CAROM_OK;
    return CAROM_SCANNER_FAIL(text, "%.15g is not a whole number from 0 to %.15g", *value, most);
}

carom_status carom_pgm_read(carom_scanner *text, carom_buffer file, bool binary,
                            carom_height_image *image) {
    double header[3] = {0};
    for (size_t i = 0; i < 3; i++)
        CAROM_TRY(read_whole(text, i < 2 ? INT_MAX : UINT16_MAX, &header[i]));
    double white = header[2];
    if (white == 0) return CAROM_SCANNER_FAIL(text, "the image's maximum value is 0");
    CAROM_TRY(carom_heights_reserve(text, header[0], header[1], image));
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
