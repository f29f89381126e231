// Comparing two frames: their actors, the actors' data, their events, and what the runs were given.
#include "record/diff/structs.h"
#include "record/format/assets.h"
#include <inttypes.h>
#include <string.h>

/// Past the last actor, an id above them all.
static uint64_t id_at(const carom_frame *frame, size_t place) {
    return place < frame->actors.count ? frame->actors.items[place].motion.id : UINT64_MAX;
}

/// Gives the value on the line that starts with these `length` bytes. "nil" if there is none.
static void find_value(const char *text, const char *start, size_t length, char *value) {
    for (const char *line = text; *line; line += strspn(line, "\n")) {
        size_t size = strcspn(line, "\n");
        if (size >= length && strncmp(line, start, length) == 0) {
            carom_text_add(value, "%.*s", (int)(size - length), line + length);
            return;
        }
        line += size;
    }
    carom_text_add(value, "nil");
}

/// Names the first entry that differs in two texts, which are both details or both summaries.
static bool data_differs(const char *a, const char *b, bool detail, carom_frame_difference *found) {
    const char *texts[2] = {carom_frame_text(a), carom_frame_text(b)};
    if (strcmp(texts[0], texts[1]) == 0) return false;
    const char *joint = detail ? "\t" : " = ";
    for (int side = 0; side < 2; side++) {
        for (const char *line = texts[side]; *line; line += strspn(line, "\n")) {
            const char *end = strstr(line, joint), *next = line + strcspn(line, "\n");
            if (!end || end > next) break;
            *found = (carom_frame_difference){0};
            carom_text_add(found->field, "%s%.*s", detail ? "" : "data.", (int)(end - line), line);
            for (int i = 0; i < 2; i++)
                find_value(texts[i], line, (size_t)(end - line) + strlen(joint), found->values[i]);
            if (strcmp(found->values[0], found->values[1]) != 0) return true;
            line = next;
        }
    }
    return carom_report_difference(found, "data", texts[0], texts[1]);
}

/// Equal masks may still mean different layers, since each run numbers its own. Checks the layers
/// whose response is not that of the last, which stands for `others`.
static bool named_layers_differ(const carom_frame *a, const carom_frame *b,
                                carom_collision collision, carom_frame_difference *found) {
    const int last = CAROM_MAX_LAYERS - 1;
    uint64_t named = (collision.block ^ (0 - (collision.block >> last))) |
                     (collision.overlap ^ (0 - (collision.overlap >> last)));
    for (; named; named &= named - 1) {
        const char *first = carom_frame_layer_name(a, (uint32_t)__builtin_ctzll(named));
        const char *second = carom_frame_layer_name(b, (uint32_t)__builtin_ctzll(named));
        if (strcmp(first, second) != 0)
            return carom_report_difference(found, "collision's layer", first, second);
    }
    return false;
}

static const carom_frame_field *find_field(carom_frame_fields fields, const char *name) {
    for (size_t i = 0; i < fields.count; i++)
        if (strcmp(carom_frame_text(fields.items[i].name), name) == 0) return &fields.items[i];
    return NULL;
}

static void add_field_value(char *text, const carom_frame_field *field) {
    carom_text_add(text, "%s", field ? carom_frame_text(field->word) : "its default");
    for (size_t i = 0; field && !*carom_frame_text(field->word) && i < field->numbers.count; i++)
        carom_text_add(text, "%s%s", i ? ", " : "",
                       carom_number_exact(field->numbers.items[i]).text);
}

/// Only those that both recordings can hold count.
static bool other_fields_differ(carom_frame_fields a, carom_frame_fields b, bool recent,
                                carom_frame_difference *found) {
    for (size_t i = 0; i < a.count + b.count; i++) {
        const char *name = carom_frame_text((i < a.count ? a.items[i] : b.items[i - a.count]).name);
        if (!recent && strcmp(name, "carried_velocity") == 0) continue;
        const carom_frame_field *pair[2] = {find_field(a, name), find_field(b, name)};
        if (pair[0] && pair[1] &&
            !carom_structs_differ(&carom_field_schema, pair[0], pair[1], found))
            continue;
        carom_report_difference(found, name, "", "");
        for (int side = 0; side < 2; side++) add_field_value(found->values[side], pair[side]);
        return true;
    }
    return false;
}

/// For two shapes that are otherwise the same.
static bool materials_differ(const carom_shape *a, const carom_shape *b,
                             carom_frame_difference *found) {
    if (!a || !b || carom_materials_digest(a) == carom_materials_digest(b)) return false;
    carom_report_difference(found, "shape's materials", "", "");
    for (int side = 0; side < 2; side++)
        carom_text_add(found->values[side], "digest %08" PRIx32,
                       (uint32_t)carom_materials_digest(side ? b : a));
    return true;
}

static bool actor_differs(const carom_frame *a, const carom_frame *b,
                          const carom_frame_actor *first, const carom_frame_actor *second,
                          carom_frame_difference *found) {
    const char *layer_a = carom_frame_layer_name(a, first->layer);
    const char *layer_b = carom_frame_layer_name(b, second->layer);
    bool detail = a->has_data_detail && b->has_data_detail;
    bool recent = a->has_materials && b->has_materials;
    bool summary = !a->has_data_detail && !b->has_data_detail;
    return (strcmp(layer_a, layer_b) != 0 &&
            carom_report_difference(found, "layer", layer_a, layer_b)) ||
           carom_structs_differ(&carom_actor_schema, first, second, found) ||
           named_layers_differ(a, b, first->collision, found) ||
           other_fields_differ(first->other_fields, second->other_fields, recent, found) ||
           (recent && materials_differ(first->shape, second->shape, found)) ||
           (detail && data_differs(first->data_detail, second->data_detail, true, found)) ||
           (summary && data_differs(first->data, second->data, false, found)) ||
           carom_structs_differ(&carom_pose_schema, &first->motion, &second->motion, found) ||
           carom_structs_differ(&carom_touch_schema, &first->motion, &second->motion, found);
}

static bool actors_differ(const carom_frame *a, const carom_frame *b,
                          carom_frame_difference *found) {
    size_t i = 0;
    for (; i < a->actors.count && i < b->actors.count && id_at(a, i) == id_at(b, i); i++) {
        const carom_frame_actor *first = &a->actors.items[i];
        if (actor_differs(a, b, first, &b->actors.items[i], found))
            return carom_blame_actor(found, "actor", first->name, first->motion.id);
    }
    if (i == a->actors.count && i == b->actors.count) return false;
    bool in_a = i == b->actors.count || id_at(a, i) < id_at(b, i);
    const carom_frame_actor *lone = &(in_a ? a : b)->actors.items[i];
    carom_report_difference(found, "alive", in_a ? "true" : "false", in_a ? "false" : "true");
    return carom_blame_actor(found, "actor", lone->name, lone->motion.id);
}

/// A name of the form "actor<id>" is the same whether or not it is spelt out.
static bool pair_of_events_differs(carom_frame_event a, carom_frame_event b,
                                   carom_frame_difference *found) {
    carom_spare_name spares[4];
    a.a_name = carom_frame_name(a.a_name, a.a, &spares[0]);
    b.a_name = carom_frame_name(b.a_name, b.a, &spares[1]);
    a.b_name = carom_frame_name(a.b_name, a.b, &spares[2]);
    b.b_name = carom_frame_name(b.b_name, b.b, &spares[3]);
    return carom_structs_differ(&carom_event_schema, &a, &b, found);
}

static bool events_differ(const carom_frame *a, const carom_frame *b,
                          carom_frame_difference *found) {
    for (size_t i = 0; i < a->events.count || i < b->events.count; i++) {
        bool in_a = i < a->events.count, in_b = i < b->events.count;
        const carom_frame_event *event = in_a ? &a->events.items[i] : &b->events.items[i];
        const char *kind = carom_event_words[event->kind];
        if (!in_a || !in_b)
            carom_report_difference(found, "kind", in_a ? kind : "no event",
                                    in_b ? kind : "no event");
        else if (!pair_of_events_differs(*event, b->events.items[i], found))
            continue;
        carom_text_add(found->subject, "%s", kind);
        carom_blame_actor(found, " of actor", event->a_name, event->a);
        if (event->b) carom_blame_actor(found, " with", event->b_name, event->b);
        return true;
    }
    return false;
}

bool carom_frames_differ(const carom_frame *a, const carom_frame *b,
                         carom_frame_difference *found) {
    if (a->tick_rate == b->tick_rate)
        return actors_differ(a, b, found) || events_differ(a, b, found);
    carom_report_difference(found, "tick_rate", carom_number_exact(a->tick_rate).text,
                            carom_number_exact(b->tick_rate).text);
    carom_text_add(found->subject, "the world");
    return true;
}

bool carom_frames_differ_since(const carom_frame *a, const carom_frame *b,
                               const carom_frame_ids changed[2], carom_frame_difference *found) {
    bool same = a->tick_rate == b->tick_rate;
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; same && i < changed[side].count; i++) {
            uint64_t id = changed[side].items[i];
            if (side == 1 && i < changed[0].count && changed[0].items[i] == id) continue;
            const carom_frame_actor *first = carom_frame_find(a, id),
                                    *second = carom_frame_find(b, id);
            same = first && second ? !actor_differs(a, b, first, second, found) : first == second;
        }
    }
    // The lists are in no order, so it takes the full comparison to find the first difference.
    return same ? events_differ(a, b, found) : carom_frames_differ(a, b, found);
}

bool carom_frames_differ_in_summaries(const carom_frame *a, const carom_frame *b, carom_map *since,
                                      carom_frame_difference *found) {
    // A recorder that wrote no detail summarised 32 actors a tick, and could pass one over once.
    uint64_t lag = a->actors.count <= 32 ? 0 : 2 * (a->actors.count / 32 + 1);
    for (size_t i = 0; i < a->actors.count; i++) {
        const carom_frame_actor *actor = &a->actors.items[i];
        uint64_t id = actor->motion.id, began = carom_map_get(since, id, 0);
        if (strcmp(carom_frame_text(actor->data), carom_frame_text(b->actors.items[i].data)) == 0)
            carom_map_remove(since, id, 0);
        else if (began ? a->tick + 1 - began >= lag : lag == 0)
            return data_differs(actor->data, b->actors.items[i].data, false, found) &&
                   carom_blame_actor(found, "actor", actor->name, id);
        else if (!began)
            carom_map_put(since, id, 0, a->tick + 1);
    }
    return false;
}

bool carom_frames_differ_in_causes(const carom_frame *a, const carom_frame *b,
                                   carom_frame_difference *found) {
    for (size_t i = 0; i < a->params.count && i < b->params.count; i++) {
        if (!carom_structs_differ(&carom_param_schema, &a->params.items[i], &b->params.items[i],
                                  found))
            continue;
        carom_text_add(found->subject, "param %s", carom_frame_text(a->params.items[i].name));
        return true;
    }
    if (!carom_structs_differ(&carom_input_schema, a, b, found)) return false;
    carom_text_add(found->subject, "the input");
    return true;
}
