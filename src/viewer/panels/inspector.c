// The inspector: the selected actor's fields, data, contacts and overlaps, and why a pair collides.
#include "math/linear.h"
#include "platform/folder.h"
#include "viewer/panels/app.h"
#include <string.h>

#define MOST_PARTNERS 40 ///< In a list of contacts or of overlaps.

/// How many of a list have been shown.
typedef struct {
    carom_app *app;
    const char *title;
    size_t count;
} partners;

static void field(const carom_app *app, const char *name, const char *value) {
    carom_ui_text(CAROM_INK_DIM, name);
    carom_ui_same_line(fmaxf(100 * app->scale, carom_ui_measure(name).x + 8 * app->scale));
    carom_ui_text(CAROM_INK_TEXT, value);
}

static void number_field(const carom_app *app, const char *name, double value) {
    field(app, name, carom_format_number(value).text);
}

static void vec_field(const carom_app *app, const char *name, carom_vec value) {
    field(app, name, carom_format_vec(value).text);
}

static void heading(const carom_app *app, const char *title) {
    carom_ui_space(0, app->scale);
    carom_ui_text(CAROM_INK_ACCENT, title);
}

static carom_line describe_shape(const carom_shape *shape) {
    if (!shape) return carom_format("none");
    const carom_shape_info *info = carom_shape_describe(shape);
    carom_line size = carom_format_vec(carom_bounds_size(info->bounds));
    carom_line radius = carom_format_number(info->radius),
               height = carom_format_number(info->height);
    switch (info->kind) {
    case CAROM_SHAPE_BOX: return carom_format("box { %s }", size.text);
    case CAROM_SHAPE_AABB: return carom_format("aabb { %s }", size.text);
    case CAROM_SHAPE_SPHERE: return carom_format("sphere(%s)", radius.text);
    case CAROM_SHAPE_CAPSULE: return carom_format("capsule(%s, %s)", radius.text, height.text);
    case CAROM_SHAPE_HULL: return carom_format("hull of %zu points", info->vertex_count);
    case CAROM_SHAPE_MESH: return carom_format("mesh of %zu triangles", info->triangle_count);
    case CAROM_SHAPE_HEIGHTFIELD:
        return carom_format("heightfield, %zu by %zu", info->columns, info->rows);
    case CAROM_SHAPE_COMPOUND: break;
    }
    return carom_format("compound of %zu", info->part_count);
}

/// The first few names, and how many more there are.
typedef struct {
    carom_map seen;
    carom_line text;
} material_list;

#define MOST_MATERIALS 6

static void note_material(material_list *list, const char *name) {
    uint64_t digest = carom_text_digest(0, name);
    if (!*carom_frame_text(name) || carom_map_get(&list->seen, digest, 0) ||
        !carom_map_put(&list->seen, digest, 0, 1) || list->seen.count > MOST_MATERIALS)
        return;
    list->text = carom_format("%s%s%s", list->text.text, list->seen.count > 1 ? ", " : "", name);
}

static void note_triangle_materials(material_list *list, const carom_shape *piece) {
    const carom_mesh_materials *materials = &carom_shape_describe(piece)->materials;
    for (size_t i = 0; i < materials->count; i++) note_material(list, materials->names[i]);
}

static carom_line list_materials(const carom_shape *shape) {
    material_list list = {0};
    if (!shape) return list.text;
    const carom_shape_info *info = carom_shape_describe(shape);
    note_triangle_materials(&list, shape);
    for (size_t i = 0; i < info->part_count; i++) {
        const carom_part *part = &info->parts[i];
        note_material(&list, part->material);
        note_triangle_materials(&list, part->shape);
        for (size_t k = 0; k < part->face_count; k++) note_material(&list, part->faces[k].material);
    }
    if (list.seen.count > MOST_MATERIALS)
        list.text =
            carom_format("%s and %zu more", list.text.text, list.seen.count - MOST_MATERIALS);
    carom_map_clear(&list.seen);
    return list.text;
}

static const char *response_to(carom_collision collision, size_t layer) {
    if (collision.block >> layer & 1) return "block";
    return collision.overlap >> layer & 1 ? "overlap" : "ignore";
}

static carom_line describe_collision(const carom_frame *frame, carom_collision collision) {
    const char *others = response_to(collision, CAROM_MAX_LAYERS - 1);
    carom_line text = {0};
    for (uint32_t layer = 0; layer < frame->layers.count && layer < CAROM_MAX_LAYERS; layer++)
        if (strcmp(response_to(collision, layer), others) != 0)
            text = carom_format("%s%s = %s\n", text.text, carom_frame_layer_name(frame, layer),
                                response_to(collision, layer));
    return carom_format("%s%s%s", text.text, *text.text ? "others = " : "", others);
}

static void show_motion(const carom_app *app, const carom_frame_actor *actor) {
    const carom_frame_motion *motion = &actor->motion;
    vec_field(app, "velocity", motion->velocity);
    if (!carom_is_zero(actor->acceleration)) vec_field(app, "acceleration", actor->acceleration);
    if (!carom_is_zero(actor->spin)) vec_field(app, "spin", actor->spin);
    if (actor->parent && actor->movement != CAROM_PUSH) return;
    field(app, "movement", carom_movement_words[actor->movement]);
    if (actor->movement == CAROM_BOUNCE) number_field(app, "bounciness", actor->bounciness);
    if (actor->friction != 0) number_field(app, "friction", actor->friction);
    if (actor->movement == CAROM_WALK) {
        number_field(app, "step_height", actor->step_height);
        number_field(app, "max_slope", actor->max_slope);
    }
    if (motion->ground || actor->movement == CAROM_WALK)
        field(app, "ground",
              motion->ground ? carom_name_of(app->view.frame, motion->ground).text : "none");
    if (*carom_frame_text(motion->ground_material))
        field(app, "ground_material", motion->ground_material);
}

/// A field that most actors leave alone shows only where it is set.
static void show_fields(const carom_app *app, const carom_frame_actor *actor) {
    const carom_frame *frame = app->view.frame;
    if (*carom_frame_text(actor->source)) field(app, "spawned at", carom_path_name(actor->source));
    field(app, "type",
          carom_format("%s%s%s", carom_type_words[actor->type], actor->enabled ? "" : ", disabled",
                       actor->visible ? "" : ", invisible")
              .text);
    field(app, "shape", describe_shape(actor->shape).text);
    carom_line materials = list_materials(actor->shape);
    if (*materials.text) field(app, "materials", materials.text);
    if (actor->look)
        field(app, "model", carom_format("%zu triangles", actor->look->triangle_count).text);
    field(app, "layer", carom_frame_layer_name(frame, actor->layer));
    field(app, "collision", describe_collision(frame, actor->collision).text);
    carom_line ignored = {0};
    for (size_t i = 0; i < actor->ignore.count && i < MOST_PARTNERS; i++)
        ignored = carom_format("%s%s%s", ignored.text, i ? ", " : "",
                               carom_name_of(frame, actor->ignore.items[i]).text);
    if (*ignored.text) field(app, "ignore", ignored.text);
    if (!carom_is_zero(actor->one_way)) vec_field(app, "one_way", actor->one_way);
    if (actor->parent) field(app, "parent", carom_name_of(frame, actor->parent).text);
    vec_field(app, "position", actor->motion.position);
    carom_vec turn = carom_quat_to_euler(actor->motion.rotation);
    if (!carom_is_zero(turn)) vec_field(app, "rotation", turn);
    if (!carom_equal(actor->scale, (carom_vec){1, 1, 1})) vec_field(app, "scale", actor->scale);
    if (actor->type == CAROM_DYNAMIC) show_motion(app, actor);
    if (isfinite(actor->expires)) number_field(app, "lifetime", actor->expires - frame->time);
    for (size_t i = 0; i < actor->other_fields.count; i++) {
        const carom_frame_field *other = &actor->other_fields.items[i];
        const char *word = carom_frame_text(other->word);
        carom_line value = carom_format("%s", word);
        for (size_t k = 0; !*word && k < other->numbers.count; k++)
            value = carom_format("%s%s%s", value.text, k ? ", " : "",
                                 carom_format_number(other->numbers.items[k]).text);
        field(app, carom_frame_text(other->name), value.text);
    }
}

static void show_partner(partners *list, uint64_t id, const char *detail) {
    carom_app *app = list->app;
    if (list->count == 0) heading(app, list->title);
    if (list->count == MOST_PARTNERS) carom_ui_text(CAROM_INK_DIM, "and more");
    if (list->count++ >= MOST_PARTNERS) return;
    carom_rect row;
    carom_ui_push_id((int)list->count + *list->title * MOST_PARTNERS);
    if (carom_ui_row(id == app->view.selected[1], 0, &row)) carom_app_select(app, id, true);
    carom_ui_pop_id();
    carom_line name = carom_name_of(app->view.frame, id);
    float indent = fmaxf(100 * app->scale, carom_ui_measure(name.text).x + 8 * app->scale);
    carom_paint_cell(row, CAROM_INK_TEXT, name.text);
    carom_paint_cell((carom_rect){row.x + indent, row.y, row.width - indent, row.height},
                     CAROM_INK_DIM, detail);
}

/// A static actor lists no contacts, so it is shown those of its partner, `owner`, from its side.
static void show_contact(partners *list, uint64_t owner, const carom_frame_contact *contact,
                         bool own) {
    carom_vec normal = own ? contact->normal : carom_negate(contact->normal);
    show_partner(list, own ? contact->other : owner,
                 carom_format("normal %s", carom_format_vec(normal).text).text);
    carom_line where = carom_format_surface(carom_frame_find(list->app->view.frame, contact->other),
                                            &contact->surface);
    if (*where.text && list->count <= MOST_PARTNERS)
        carom_ui_text(CAROM_INK_DIM, carom_format("    on %s", where.text).text);
}

static void show_partners(carom_app *app, const carom_frame_actor *actor) {
    const carom_frame *frame = app->view.frame;
    uint64_t id = actor->motion.id;
    partners contacts = {app, "Contacts", 0}, overlaps = {app, "Overlaps", 0};
    for (size_t i = 0; i < actor->motion.contacts.count; i++)
        show_contact(&contacts, id, &actor->motion.contacts.items[i], true);
    for (size_t i = 0; actor->type == CAROM_STATIC && i < frame->actors.count; i++) {
        const carom_frame_motion *other = &frame->actors.items[i].motion;
        for (size_t k = 0; k < other->contacts.count; k++)
            if (other->contacts.items[k].other == id)
                show_contact(&contacts, other->id, &other->contacts.items[k], false);
    }
    for (size_t i = 0; i < frame->overlaps.count; i++) {
        carom_frame_pair pair = frame->overlaps.items[i];
        if (pair.a == id || pair.b == id)
            show_partner(&overlaps, pair.a == id ? pair.b : pair.a, "");
    }
}

static void show_actor(carom_app *app, uint64_t id, bool whole) {
    const carom_frame_actor *actor = carom_frame_find(app->view.frame, id);
    carom_ui_caption(CAROM_INK_SELECTED, carom_name_of(app->view.frame, id).text);
    carom_ui_same_line(0);
    carom_ui_caption(CAROM_INK_DIM, carom_format(" id %" PRIu64, id).text);
    carom_ui_push_id(whole);
    carom_show_group_buttons(app, carom_group_of_actor(id));
    carom_ui_pop_id();
    if (!actor) {
        carom_ui_text(CAROM_INK_DIM, "It is destroyed, or not yet spawned, at this tick.");
        return;
    }
    show_fields(app, actor);
    if (*carom_frame_text(actor->data)) {
        heading(app, "Data");
        carom_ui_text(CAROM_INK_TEXT, actor->data);
    }
    if (whole) show_partners(app, actor);
}

void carom_show_inspector(carom_app *app) {
    uint64_t first = app->view.selected[0], second = app->view.selected[1];
    if (second) {
        carom_ui_caption(CAROM_INK_ACCENT, "Why");
        carom_ui_text(CAROM_INK_TEXT, app->view.verdict.text);
        carom_ui_space(0, app->scale);
    }
    show_actor(app, first, true);
    carom_ui_space(0, app->scale);
    if (second)
        show_actor(app, second, false);
    else
        carom_ui_text(CAROM_INK_DIM,
                      "Shift-click another actor to see why the two do or do not collide.");
}
