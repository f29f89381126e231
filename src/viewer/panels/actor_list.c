// The list of actors: movers first, and those that share a name folded into one line.
#include "viewer/panels/app.h"
#include <string.h>

/// Actors of one name.
typedef struct {
    size_t first, last, count; ///< The first two are places in the frame.
    int rank;                  ///< The least of its members'.
} namesakes;

typedef CAROM_ARRAY(namesakes) namesakes_list;

enum { RANKS = 7 };

/// The actor followed; then movers, pushers and statics, and of each the named before the rest.
static int rank_of(const carom_view *view, const carom_frame_actor *actor) {
    if (actor->motion.id == view->frame->camera.follow) return 0;
    int kind = actor->type == CAROM_STATIC ? 2 : actor->movement == CAROM_PUSH || actor->parent;
    return 1 + 2 * kind + !carom_frame_is_named(actor);
}

static bool matches_search(const carom_app *app, const carom_frame_actor *actor) {
    carom_spare_name spare;
    return !*app->search ||
           carom_search_finds(carom_frame_name(actor->name, actor->motion.id, &spare),
                              app->search) ||
           strcmp(carom_frame_layer_name(app->view.frame, actor->layer), app->search) == 0;
}

/// `next` gets, for each member of a group but its last, the place of the one after.
static namesakes_list gather(const carom_app *app, size_t *next) {
    const carom_frame *frame = app->view.frame;
    namesakes_list groups = {0};
    carom_map places = {0};
    for (size_t i = 0; i < frame->actors.count; i++) {
        const carom_frame_actor *actor = &frame->actors.items[i];
        if (!matches_search(app, actor)) continue;
        uint64_t name = carom_namesakes_of(actor).key, place = carom_map_get(&places, name, 0);
        int rank = rank_of(&app->view, actor);
        if (place == 0 || place > groups.count) {
            if (CAROM_APPEND(NULL, &groups, (namesakes){i, i, 1, rank}))
                (void)carom_map_put(&places, name, 0, groups.count);
            continue;
        }
        namesakes *group = &groups.items[place - 1];
        next[group->last] = i;
        *group =
            (namesakes){group->first, i, group->count + 1, rank < group->rank ? rank : group->rank};
    }
    carom_map_clear(&places);
    return groups;
}

static void list_group(carom_app *app, const namesakes *group, const size_t *next) {
    const carom_frame_actor *actors = app->view.frame->actors.items;
    (void)CAROM_APPEND(
        NULL, &app->listed,
        (carom_actor_row){group->first, .members = group->count > 1 ? group->count : 0});
    if (group->count == 1 ||
        !carom_groups_have(&app->unfolded, carom_namesakes_of(&actors[group->first])))
        return;
    for (int type = CAROM_DYNAMIC; type >= CAROM_STATIC; type--)
        for (size_t i = 0, place = group->first; i < group->count; i++, place = next[place])
            if ((int)actors[place].type == type)
                (void)CAROM_APPEND(NULL, &app->listed, (carom_actor_row){place, .nested = true});
}

static void list_actors(carom_app *app) {
    size_t *next = carom_allocate(NULL, app->view.frame->actors.count, sizeof *next);
    namesakes_list groups = next ? gather(app, next) : (namesakes_list){0};
    app->listed.count = 0;
    for (int rank = 0; rank < RANKS; rank++)
        for (size_t i = 0; i < groups.count; i++)
            if (groups.items[i].rank == rank) list_group(app, &groups.items[i], next);
    CAROM_RELEASE(NULL, &groups);
    carom_free(NULL, next);
}

static void paint_eye(carom_xy center, float scale, bool hidden) {
    carom_ink ink = hidden ? CAROM_INK_WARNING : CAROM_INK_DIM;
    carom_paint_ring(center, 5.5F * scale, 0, ink, scale);
    if (hidden)
        carom_paint_line((carom_xy){center.x - 6.5F * scale, center.y + 5.5F * scale},
                         (carom_xy){center.x + 5.5F * scale, center.y - 6.5F * scale}, ink,
                         1.5F * scale);
    else
        carom_paint_ring(center, 2.2F * scale, 0, ink, 0);
}

static void click_row(carom_app *app, const carom_actor_row *line, bool on_eye) {
    const carom_frame_actor *actor = &app->view.frame->actors.items[line->place];
    carom_group group =
        line->members ? carom_namesakes_of(actor) : carom_group_of_actor(actor->motion.id);
    carom_hiding *hiding = &app->view.hiding;
    if (on_eye)
        carom_groups_toggle(carom_ui_extending() ? &hiding->isolated : &hiding->hidden, group);
    else if (line->members)
        carom_groups_toggle(&app->unfolded, group);
    else
        carom_app_select(app, actor->motion.id, carom_ui_extending());
}

static void show_row(void *context, size_t index) {
    carom_app *app = context;
    const carom_frame *frame = app->view.frame;
    const carom_actor_row *line = &app->listed.items[index];
    const carom_frame_actor *actor = &frame->actors.items[line->place];
    uint64_t id = actor->motion.id;
    float scale = app->scale;
    carom_rect row;
    bool clicked = carom_ui_row(!line->members && carom_view_selects(&app->view, id), 0, &row);
    carom_xy eye = {row.x + row.width - 9 * scale, row.y + row.height / 2};
    bool hovered = carom_ui_hovered(), on_eye = carom_ui_mouse().x > eye.x - 11 * scale;
    if (on_eye) carom_ui_tip("Hide or show; with Shift, isolate");
    if (clicked) click_row(app, line, on_eye);

    bool hidden = line->members && app->view.hiding.isolated.count == 0
                      ? carom_groups_have(&app->view.hiding.hidden, carom_namesakes_of(actor))
                      : carom_hiding_hides(&app->view.hiding, frame, actor);
    if (hidden || hovered) paint_eye(eye, scale, hidden);
    bool unfolded = carom_groups_have(&app->unfolded, carom_namesakes_of(actor));
    carom_line number = line->members ? carom_format("%s %zu", unfolded ? "▾" : "▸", line->members)
                                      : carom_format("%" PRIu64, id);
    float left = row.x + (line->nested ? 25.0F : 9.0F) * scale;
    float right = eye.x - carom_ui_measure(number.text).x - 14 * scale;
    carom_paint_style((carom_xy){left, eye.y}, 5 * scale, carom_actor_style(actor),
                      carom_actor_ink(actor));
    bool named = carom_frame_is_named(actor);
    carom_paint_cell((carom_rect){left + 13 * scale, row.y, right - left - 19 * scale, row.height},
                     actor->enabled && named && !hidden ? CAROM_INK_TEXT : CAROM_INK_DIM,
                     line->members && !named ? "unnamed" : carom_name_of(frame, id).text);
    carom_paint_text((carom_xy){right, row.y}, line->members ? CAROM_INK_ACCENT : CAROM_INK_DIM,
                     number.text);
}

void carom_show_actors(carom_app *app) {
    const carom_frame *frame = app->view.frame;
    carom_ui_field("##search", "Search by name or layer", app->search, sizeof app->search, 0);
    uint64_t selected = app->view.selected[0];
    const carom_frame_actor *fresh =
        selected != app->revealed_actor ? carom_frame_find(frame, selected) : NULL;
    app->revealed_actor = selected;
    if (fresh && !carom_groups_have(&app->unfolded, carom_namesakes_of(fresh)))
        carom_groups_toggle(&app->unfolded, carom_namesakes_of(fresh));
    list_actors(app);
    size_t reveal = SIZE_MAX;
    for (size_t i = 0; fresh && i < app->listed.count; i++)
        if (&frame->actors.items[app->listed.items[i].place] == fresh) reveal = i;
    carom_ui_scroll_begin("list", 0);
    if (app->listed.count == 0)
        carom_ui_text(CAROM_INK_DIM, *app->search ? "No actor matches." : "No actors.");
    carom_ui_rows(app->listed.count, reveal, show_row, app);
    carom_ui_scroll_end();
}
