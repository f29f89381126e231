// Images and raw files as heights.
#pragma once
#include "model/input/scanner.h"

/// The samples of a greyscale image, from 0 to 1, in rows from the top.
typedef struct {
    double *heights;
    size_t columns, rows;
} carom_height_image;

typedef enum { CAROM_ENDIAN_UNSTATED, CAROM_LITTLE_ENDIAN, CAROM_BIG_ENDIAN } carom_byte_order;

/// What a raw heightmap has no header to say. All zero: a square, little-endian, whose name or
/// length gives its bits.
typedef struct {
    size_t columns;
    size_t bits; ///< 8 or 16 for whole numbers, or 32 for floats.
    carom_byte_order byte_order;
} carom_raw_layout;

/// Reads an 8- or 16-bit PNG or PGM; a JPEG, BMP or TGA; or a raw .r8, .r16, .r32 or .raw. Colour
/// counts by its brightness. `layout` and `observer` may be NULL. A failure leaves the image empty.
carom_status carom_height_image_load(const char *path, const carom_raw_layout *layout,
                                     const carom_file_observer *observer, carom_height_image *image,
                                     carom_error *error);
/// Leaves the image empty. All zero is empty.
void carom_height_image_free(carom_height_image *image);

// For the reader of each format. `text` is over `file`, and takes any error.
/// Checks the size against the limits, and allocates the heights.
carom_status carom_heights_reserve(carom_scanner *text, double columns, double rows,
                                   carom_height_image *image);

/// `text` is just past the magic number.
carom_status carom_pgm_read(carom_scanner *text, carom_buffer file, bool binary,
                            carom_height_image *image);
carom_status carom_raw_read(carom_scanner *text, carom_buffer file, carom_raw_layout layout,
                            carom_height_image *image);
carom_status carom_picture_read(carom_scanner *text, carom_buffer file, carom_height_image *image);
