// A colour for each material, in the order in which they are met, so that a few are far apart.
#pragma once
#include "base/memory.h"
#include "record/containers/map.h"
#include "viewer/ui/line.h"
#include "viewer/ui/theme.h"

/// All zero is empty.
typedef struct {
    CAROM_ARRAY(carom_line) names;
    carom_map places; ///< In `names`, from 1, by digest.
} carom_palette;

/// The colour of a material, which it adds if it is new; 0 for NULL or "".
carom_ink carom_palette_ink(carom_palette *palette, const char *material);
/// The colour of `names.items[place]`.
carom_ink carom_palette_ink_at(size_t place);
void carom_palette_release(carom_palette *palette);
