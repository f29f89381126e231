// Picks the reader for a heightmap: by its name if it is raw, and else by its first bytes.
#include "model/formats/heights/height_image.h"
#include "carom/shape.h"
#include <stdlib.h>

carom_status carom_heights_reserve(carom_scanner *text, double columns, double rows,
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

static carom_status read_image(carom_scanner *text, carom_buffer file, carom_raw_layout layout,
                               carom_height_image *image) {
    static const struct {
        const char *extension;
        size_t bits;
    } raw_formats[] = {{".raw", 0}, {".r8", 8}, {".r16", 16}, {".r32", 32}};
    for (size_t i = 0; i < CAROM_COUNT_OF(raw_formats); i++) {
        if (!carom_has_extension(text->path, raw_formats[i].extension)) continue;
        if (layout.bits == 0) layout.bits = raw_formats[i].bits;
        return carom_raw_read(text, file, layout, image);
    }
    if (layout.columns || layout.bits || layout.byte_order)
        return CAROM_FAIL_AT(text->error, text->path, 0,
                             "'columns', 'bits' and 'byte_order' are only for a raw heightmap, "
                             "whose name ends in .raw, .r8, .r16 or .r32");
    carom_word magic = carom_scanner_word(text);
    if (carom_word_is(magic, "p2") || carom_word_is(magic, "p5"))
        return carom_pgm_read(text, file, carom_word_is(magic, "p5"), image);
    return carom_picture_read(text, file, image);
}

carom_status carom_height_image_load(const char *path, const carom_raw_layout *layout,
                                     const carom_file_observer *observer, carom_height_image *image,
                                     carom_error *error) {
    carom_input input = {.path = path, .observer = observer};
    carom_buffer file = {0};
    carom_status status = carom_input_load(carom_input_add(&input, path), &file, error);
    carom_input_free(&input);
    *image = (carom_height_image){0};
    CAROM_TRY(status);
    carom_scanner text = carom_scanner_from(path, file, error);
    status = read_image(&text, file, layout ? *layout : (carom_raw_layout){0}, image);
    carom_buffer_free(&file);
    if (status != CAROM_OK) carom_height_image_free(image);
    return status;
}

void carom_height_image_free(carom_height_image *image) {
    free(image->heights);
    *image = (carom_height_image){0};
}
