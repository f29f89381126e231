// The small marks that stand for kinds of event and styles of actor.
#include "viewer/scene/view.h"

carom_ink carom_event_ink(carom_event_kind kind) {
    switch (kind) {
    case CAROM_EVENT_HIT: return CAROM_INK(0xffc24bU);
    case CAROM_EVENT_OVERLAP_BEGIN: return CAROM_INK(0x5fd9f0U);
    case CAROM_EVENT_OVERLAP_END: return CAROM_INK(0xb79cffU);
    case CAROM_EVENT_CRUSH: return CAROM_INK(0xff7ab8U);
    default: return CAROM_INK_TEXT;
    }
}

void carom_paint_event(carom_xy center, float radius, carom_event_kind kind, double strength) {
    int sides = kind == CAROM_EVENT_HIT ? 4 : 0;
    if (kind == CAROM_EVENT_CRUSH || kind == CAROM_EVENT_ARRIVE) sides = 3;
    bool hollow = kind == CAROM_EVENT_OVERLAP_END || kind == CAROM_EVENT_ARRIVE;
    carom_paint_ring(center, sides ? radius * 1.25F : radius, sides,
                     carom_ink_fade(carom_event_ink(kind), strength), hollow ? radius / 2.5F : 0);
}

void carom_paint_style(carom_xy center, float radius, carom_style style, carom_ink ink) {
    carom_rect square = {center.x - radius, center.y - radius, 2 * radius, 2 * radius};
    ink |= CAROM_INK_BLACK;
    if (style == CAROM_STYLE_DYNAMIC) {
        carom_paint_ring(center, radius, 0, ink, 0);
        return;
    }
    if (style == CAROM_STYLE_PLAIN) {
        carom_paint_rect((carom_rect){square.x, center.y - radius / 5, square.width, radius / 2.5F},
                         ink, 0);
        carom_paint_rect(
            (carom_rect){center.x - radius / 5, square.y, radius / 2.5F, square.height}, ink, 0);
        return;
    }
    bool faint = style == CAROM_STYLE_TRIGGER || style == CAROM_STYLE_DECOR;
    carom_paint_rect(square, faint ? carom_ink_fade(ink, 0.25) : ink, 1);
    for (int dot = 0; style == CAROM_STYLE_DECOR && dot < 4; dot++)
        carom_paint_ring((carom_xy){center.x + radius * (dot & 1 ? 0.45F : -0.45F),
                                    center.y + radius * (dot & 2 ? 0.45F : -0.45F)},
                         radius / 4, 0, carom_ink_mix(ink, CAROM_INK_WHITE, 0.4), 0);
    for (int stripe = -1; style == CAROM_STYLE_TRIGGER && stripe <= 1; stripe++) {
        float shift = (float)stripe * radius / 2, half = radius - fabsf(shift) - 0.5F;
        carom_xy middle = {center.x + shift - 0.5F, center.y - shift - 0.5F};
        carom_paint_line((carom_xy){middle.x - half, middle.y - half},
                         (carom_xy){middle.x + half, middle.y + half}, ink, radius / 4);
    }
}
