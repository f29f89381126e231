#include "viewer/render/palette.h"

carom_ink carom_palette_ink_at(size_t place) {
    static const carom_ink inks[] = {
        CAROM_INK(0x56b4e9U), CAROM_INK(0xcc79a7U), CAROM_INK(0x1fae83U), CAROM_INK(0xf0e442U),
        CAROM_INK(0x9c6b3fU), CAROM_INK(0x3468c8U), CAROM_INK(0xd5502aU), CAROM_INK(0xa6d96aU),
        CAROM_INK(0x9b7be8U), CAROM_INK(0xe69f00U), CAROM_INK(0x8ee8dcU), CAROM_INK(0xf7c4c0U)};
    const size_t count = CAROM_COUNT_OF(inks);
    size_t round = place / count;
    // Later rounds are blends of two, by turns darker and lighter.
    carom_ink ink = carom_ink_mix(inks[place % count], inks[(place + round * 5) % count], 0.3);
    return carom_ink_mix(ink, round % 2 ? CAROM_INK_BLACK : CAROM_INK_WHITE, round ? 0.3 : 0);
}

carom_ink carom_palette_ink(carom_palette *palette, const char *material) {
    if (!material || !*material) return 0;
    uint64_t digest = carom_text_digest(0, material);
    uint64_t place = carom_map_get(&palette->places, digest, 0);
    if (!place) {
        if (!CAROM_APPEND(NULL, &palette->names, carom_format("%s", material))) return 0;
        place = palette->names.count;
        (void)carom_map_put(&palette->places, digest, 0, place);
    }
    return carom_palette_ink_at((size_t)place - 1);
}

void carom_palette_release(carom_palette *palette) {
    CAROM_RELEASE(NULL, &palette->names);
    carom_map_clear(&palette->places);
}
