#include "record/json.h"
#include "base/utf8.h"
#include <inttypes.h>

void carom_json_text(FILE *file, const char *key, const char *text) {
    (void)fprintf(file, ",\"%s\":%s", key, text ? "\"" : "null");
    if (!text) return;
    while (*text) {
        size_t length = carom_utf8_length(text);
        unsigned char first = (unsigned char)*text;
        if (length == 0)
            (void)fputs("\\ufffd", file);
        else if (first == '"' || first == '\\')
            (void)fprintf(file, "\\%c", first);
        else if (first < ' ')
            (void)fprintf(file, "\\u%04x", first);
        else
            (void)fwrite(text, 1, length, file);
        text += length > 0 ? length : 1;
    }
    (void)fputc('"', file);
}

void carom_json_number(FILE *file, const char *key, double number) {
    (void)fprintf(file, ",\"%s\":%s", key, carom_number_exact(number).text);
}

void carom_json_vec(FILE *file, const char *key, carom_vec v) {
    (void)fprintf(file, ",\"%s\":[%s,%s,%s]", key, carom_number_exact(v.x).text,
                  carom_number_exact(v.y).text, carom_number_exact(v.z).text);
}

static void write_surface(FILE *file, const char *material, const char *triangle,
                          const carom_frame_surface *surface) {
    if (*carom_frame_text(surface->material)) carom_json_text(file, material, surface->material);
    if (surface->triangle) carom_json_number(file, triangle, surface->triangle);
}

static void write_fields(FILE *file, const carom_frame_event *event) {
    bool hit = event->kind == CAROM_EVENT_HIT;
    bool blocked = hit || event->kind == CAROM_EVENT_CRUSH;
    if (blocked || event->kind == CAROM_EVENT_OVERLAP_BEGIN)
        carom_json_vec(file, "point", event->point);
    if (blocked) carom_json_vec(file, "normal", event->normal);
    if (hit) carom_json_number(file, "speed", event->speed);
    if (blocked) carom_json_number(file, "depth", event->depth);
    if (event->a_part && *event->a_part) carom_json_text(file, "part", event->a_part);
    if (event->b_part && *event->b_part) carom_json_text(file, "other_part", event->b_part);
    write_surface(file, "own_material", "own_triangle", &event->a_surface);
    write_surface(file, "material", "triangle", &event->b_surface);
    if (event->kind == CAROM_EVENT_OVERLAP_END)
        carom_json_text(file, "reason", carom_reason_words[event->reason]);
}

void carom_event_write_json(FILE *file, const carom_frame_event *event) {
    carom_spare_name spare;
    (void)fprintf(file, "{\"tick\":%" PRIu64, event->tick);
    carom_json_number(file, "time", event->time);
    carom_json_text(file, "kind", carom_event_words[event->kind]);
    carom_json_text(file, "a", carom_frame_name(event->a_name, event->a, &spare));
    carom_json_text(file, "b", event->b ? carom_frame_name(event->b_name, event->b, &spare) : NULL);
    (void)fprintf(file, ",\"a_id\":%" PRIu64, event->a);
    (void)fprintf(file, event->b ? ",\"b_id\":%" PRIu64 : ",\"b_id\":null", event->b);
    write_fields(file, event);
    (void)fputs("}\n", file);
    // A buffer that filled in the midst of a line would leave half of it, if the run were killed.
    (void)fflush(file);
}
