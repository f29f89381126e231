// The readers of heightmaps. `text` is over `file`, and takes any error.
#pragma once
#include "model/formats/heights/height_image.h"
#include "model/input/scanner.h"

/// Checks the size against the limits, and allocates the heights.
carom_status carom_heights_reserve(carom_scanner *text, double columns, double rows,
                                   carom_height_image *image);

/// `text` is just past the magic number.
carom_status carom_pgm_read(carom_scanner *text, carom_buffer file, bool binary,
                            carom_height_image *image);
carom_status carom_raw_read(carom_scanner *text, carom_buffer file, carom_raw_layout layout,
                            carom_height_image *image);
carom_status carom_picture_read(carom_scanner *text, carom_buffer file, carom_height_image *image);
