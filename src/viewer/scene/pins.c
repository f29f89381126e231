// The marks of a coverage: as numbered pins on the scene, and as entries of a list.
#include "viewer/scene/view.h"

#define PIN_RADIUS 11 ///< In the layout's units.
#define PIN_STEM 20
#define MOST_PINS 200
#define ENTRY_INDENT 34 ///< In the layout's units.
#define MOST_ENTRY_LINES 6

static void paint_pin(carom_xy center, float scale, const carom_coverage *coverage, size_t mark) {
    bool passed = coverage->marks.items[mark - 1].passed;
    carom_line number = carom_format("%zu", mark);
    carom_xy size = carom_ui_measure(number.text);
    float radius = fmaxf(PIN_RADIUS * scale, size.x / 2 + 2 * scale);
    carom_paint_ring(center, radius, 0, passed ? CAROM_INK_WELL : CAROM_INK(0xd92b3aU), 0);
    carom_paint_ring(center, radius, 0, passed ? CAROM_INK_SHAPE : CAROM_INK_WHITE, 1.5F * scale);
    carom_paint_text((carom_xy){roundf(center.x - size.x / 2), roundf(center.y - size.y / 2)},
                     passed ? CAROM_INK_SHAPE : CAROM_INK_WHITE, number.text);
}

typedef struct {
    size_t mark;
    carom_xy foot, head;
} pin;

/// A head stands above its place, or where another is there already, round it on a longer stem.
static size_t place_pins(const carom_view *view, pin pins[MOST_PINS]) {
    const int most_tries = 16;
    const carom_coverage *coverage = view->coverage;
    float scale = view->sketch.scale;
    size_t count = 0, marks = coverage && view->shows[CAROM_SHOW_MAP] ? coverage->marks.count : 0;
    for (size_t mark = 1; mark <= marks && count < MOST_PINS; mark++) {
        pin *next = &pins[count];
        if ((view->mark && mark != view->mark) ||
            !carom_lens_project(&view->sketch.lens, coverage->marks.items[mark - 1].position,
                                &next->foot))
            continue;
        next->mark = mark;
        bool covers = true;
        for (int tries = 0; covers && tries < most_tries; tries++) {
            float angle = (float)tries * 1.2F, stem = (PIN_STEM + 2.0F * (float)tries) * scale;
            next->head =
                (carom_xy){next->foot.x + stem * sinf(angle), next->foot.y - stem * cosf(angle)};
            covers = false;
            for (size_t i = 0; i < count; i++)
                covers |= hypotf(pins[i].head.x - next->head.x, pins[i].head.y - next->head.y) <
                          2 * PIN_RADIUS * scale;
        }
        count++;
    }
    return count;
}

void carom_view_paint_pins(const carom_view *view) {
    float scale = view->sketch.scale;
    carom_xy start;
    if (carom_view_is_map(view) &&
        carom_lens_project(&view->sketch.lens, view->coverage->start, &start)) {
        carom_paint_ring(start, 11 * scale, 4, CAROM_INK_WELL, 0);
        carom_paint_ring(start, 8 * scale, 4, CAROM_INK_WHITE, 0);
    }
    pin pins[MOST_PINS];
    size_t count = place_pins(view, pins);
    for (size_t i = 0; i < count; i++) {
        carom_paint_line(pins[i].foot, pins[i].head, CAROM_INK_WHITE, 1.5F * scale);
        carom_paint_ring(pins[i].foot, 4 * scale, 0, CAROM_INK_WELL, 0);
        carom_paint_ring(pins[i].foot, 2.5F * scale, 0, CAROM_INK_WHITE, 0);
    }
    for (size_t i = count; i-- > 0;) paint_pin(pins[i].head, scale, view->coverage, pins[i].mark);
}

size_t carom_view_pin_at(const carom_view *view, carom_xy at) {
    pin pins[MOST_PINS];
    size_t count = place_pins(view, pins);
    float reach = (PIN_RADIUS + 1) * view->sketch.scale;
    for (size_t i = 0; i < count; i++)
        if (hypotf(pins[i].head.x - at.x, pins[i].head.y - at.y) <= reach) return pins[i].mark;
    for (size_t i = 0; i < count; i++)
        if (hypotf(pins[i].foot.x - at.x, pins[i].foot.y - at.y) <= reach) return pins[i].mark;
    return 0;
}

float carom_view_mark_height(const carom_view *view, size_t mark, float width) {
    const char *message = carom_frame_text(view->coverage->marks.items[mark - 1].message);
    float line = carom_ui_measure("").y, scale = view->sketch.scale;
    return line + 8 * scale +
           fminf(carom_ui_wrapped_height(message, width - ENTRY_INDENT * scale),
                 MOST_ENTRY_LINES * line);
}

void carom_view_paint_mark(const carom_view *view, size_t mark, carom_rect entry) {
    const carom_coverage_mark *shown = &view->coverage->marks.items[mark - 1];
    float line = carom_ui_measure("").y, scale = view->sketch.scale;
    carom_rect text = {entry.x + ENTRY_INDENT * scale, entry.y + 3 * scale,
                       entry.width - ENTRY_INDENT * scale, line};
    paint_pin((carom_xy){entry.x + 14 * scale, entry.y + 15 * scale}, scale, view->coverage, mark);
    carom_paint_cell(text, shown->passed ? CAROM_INK_SHAPE : CAROM_INK_APPROACH,
                     carom_frame_text(shown->kind));
    text.y += line + 2 * scale;
    text.height = entry.height - line - 8 * scale;
    carom_paint_wrapped(text, CAROM_INK_TEXT, carom_frame_text(shown->message));
}
