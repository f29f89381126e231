// The band along the bottom of the scene that says what its colours mean.
#include "viewer/scene/view.h"

#define MOST_MATERIALS 12 ///< With more, a list would help less than pointing at a surface does.

/// Entries run left to right, and on to a row above when one is full.
typedef struct {
    carom_rect view;
    float scale, row_height;
    carom_xy at;
    float right; ///< Where the current row ends.
} band;

static void start_row(band *legend) {
    legend->at = (carom_xy){legend->view.x + 14 * legend->scale, legend->at.y - legend->row_height};
    legend->right = legend->view.x + legend->view.width - 14 * legend->scale;
    carom_paint_rect(
        (carom_rect){legend->view.x, legend->at.y, legend->view.width, legend->row_height},
        CAROM_INK_WELL, 0);
}

/// Returns the middle of the room that it leaves for a mark.
static carom_xy add_entry(band *legend, const char *text, carom_ink ink, bool marked) {
    float scale = legend->scale, indent = marked ? 16 * scale : 0;
    carom_xy size = carom_ui_measure(text);
    if (legend->at.x + indent + size.x > legend->right) start_row(legend);
    carom_xy at = legend->at;
    carom_paint_cell(
        (carom_rect){at.x + indent, at.y + 5 * scale, legend->right - at.x - indent, size.y}, ink,
        text);
    legend->at.x += indent + size.x + 18 * scale;
    return (carom_xy){at.x + 5 * scale, at.y + legend->row_height / 2};
}

static void add_style(band *legend, const char *text, carom_style style, carom_ink ink) {
    carom_paint_style(add_entry(legend, text, CAROM_INK_TEXT, true), 5 * legend->scale, style, ink);
}

static void add_swatch(band *legend, const char *text, carom_ink ink) {
    add_style(legend, text, CAROM_STYLE_STATIC, ink);
}

static void add_slopes(band *legend, const carom_view *view) {
    add_swatch(legend, carom_format("walkable, to %g°", view->sketch.max_slope).text,
               CAROM_INK_WALKABLE);
    add_swatch(legend, "too steep", CAROM_INK_STEEP);
    add_swatch(legend, "wall or ceiling", CAROM_INK_WALL);
}

static void add_materials(band *legend, const carom_palette *palette) {
    size_t count = palette->names.count;
    if (count > MOST_MATERIALS)
        add_entry(legend, carom_format("%zu materials: point at one for its name", count).text,
                  CAROM_INK_TEXT, false);
    for (size_t i = 0; count <= MOST_MATERIALS && i < count; i++)
        add_swatch(legend, palette->names.items[i].text, carom_palette_ink_at(i));
    add_swatch(legend, "no material", CAROM_INK_WALL);
}

static void add_map(band *legend, const carom_view *view) {
    add_swatch(legend, "reached", CAROM_INK_REACHED);
    add_swatch(legend, "walkable, not reached", CAROM_INK_UNREACHED);
    if (view->mark) return;
    carom_paint_ring(add_entry(legend, "start", CAROM_INK_TEXT, true), 6 * legend->scale, 4,
                     CAROM_INK_WHITE, 0);
    add_entry(legend,
              carom_format("cells of %s m", carom_format_number(view->coverage->cell).text).text,
              CAROM_INK_DIM, false);
    if (!view->coverage->side_on) add_entry(legend, "lighter is higher", CAROM_INK_DIM, false);
}

static void add_styles(band *legend) {
    add_swatch(legend, "static", CAROM_INK_STATIC);
    add_style(legend, "dynamic", CAROM_STYLE_DYNAMIC, CAROM_INK_DYNAMIC);
    add_style(legend, "trigger", CAROM_STYLE_TRIGGER, CAROM_INK_TRIGGER);
    add_style(legend, "no collision", CAROM_STYLE_DECOR, CAROM_INK_STATIC);
}

void carom_view_paint_legend(const carom_view *view, const char *hint) {
    carom_rect rect = view->sketch.lens.view;
    float scale = view->sketch.scale;
    band legend = {rect, scale, carom_ui_measure("").y + 10 * scale, .at.y = rect.y + rect.height};
    start_row(&legend);
    legend.right -= carom_ui_measure(hint).x;
    carom_paint_text((carom_xy){legend.right, legend.at.y + 5 * scale}, CAROM_INK_DIM, hint);
    legend.right -= 14 * scale;

    bool mapped = carom_view_shows_floors(view);
    if (mapped) add_map(&legend, view);
    if (view->coloring == CAROM_COLOR_BY_SLOPE) add_slopes(&legend, view);
    if (view->coloring == CAROM_COLOR_BY_MATERIAL) add_materials(&legend, &view->sketch.palette);
    if (view->coloring == CAROM_COLOR_BY_LOOKS && !mapped) add_styles(&legend);
    if (view->shows[CAROM_SHOW_TRIANGLES]) add_swatch(&legend, "touched", CAROM_INK_TRIANGLE);
    if (view->rival)
        add_swatch(&legend, carom_format("ghost: %s", view->rival).text, CAROM_INK_GHOST);
    // What is missing from the picture must not be taken to be missing from the world.
    if (view->hidden_count > 0)
        add_entry(&legend, carom_format("%zu hidden", view->hidden_count).text, CAROM_INK_WARNING,
                  false);
    if (view->shows[CAROM_SHOW_SECTION])
        add_entry(&legend,
                  carom_format("cut at %c = %s", "xyz"[view->section.axis],
                               carom_format_number(view->section.at).text)
                      .text,
                  CAROM_INK_WARNING, false);
}
