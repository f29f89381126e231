// The images that a file's materials name, kept small: each only gives triangles one colour apiece.
// They are a courtesy, so one that is missing, refused, broken or huge gives NULL and no error.
#pragma once
#include "model/input/table.h"

typedef struct carom_texture carom_texture;

/// A place in an image, from its top left, with 1 as its width and its height.
typedef struct {
    double u, v;
} carom_uv;

/// All zero is empty.
typedef struct {
    CAROM_ARRAY(carom_texture *) all;
    carom_table by_key;
} carom_textures;

/// Whether that key has been decoded, well or not; if so, sets `texture`.
bool carom_texture_known(const carom_textures *textures, carom_word key,
                         const carom_texture **texture);
/// Decodes a PNG, JPEG, BMP or TGA, and keeps it under `key`.
const carom_texture *carom_texture_decode(carom_textures *textures, carom_word key,
                                          carom_word bytes);
/// The image that the file `owner` calls `name`.
const carom_texture *carom_texture_load(carom_textures *textures, carom_input *input,
                                        const char *owner, carom_word name);
void carom_textures_free(carom_textures *textures);

/// The mean colour over a triangle, from 0 to 1, of an image that repeats. False if all of that is
/// transparent.
bool carom_texture_mean(const carom_texture *texture, const carom_uv corners[3], carom_vec *rgb);
