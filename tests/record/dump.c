#include "base/hash.h"
#include "story.h"

/// Takes each value into a digest, and writes it too if there is a file.
typedef struct {
    FILE *file;
    uint64_t digest;
} sink;

#define EACH(span) for (size_t i = 0; i < (span).count; i++)

static void line(sink *to, const char *title) {
    to->digest = carom_hash_word(to->digest, (uint8_t)title[0]);
    if (to->file) fprintf(to->file, "\n%s", title);
}

static void whole(sink *to, uint64_t value) {
    to->digest = carom_hash_word(to->digest, value);
    if (to->file) fprintf(to->file, " %llu", (unsigned long long)value);
}

static void number(sink *to, double value) {
    to->digest = carom_hash_word(carom_hash_number(to->digest, value), signbit(value) != 0);
    if (to->file) fprintf(to->file, " %.17g", value);
}

static void text(sink *to, const char *value) {
    if (to->file) fputs(" '", to->file);
    for (; value && *value; value++) {
        to->digest = carom_hash_word(to->digest, (uint8_t)*value);
        if (to->file) fputc(*value == '\n' ? '|' : *value, to->file);
    }
    to->digest = carom_hash_word(to->digest, 0);
    if (to->file) fputc('\'', to->file);
}

static void vec(sink *to, carom_vec v) {
    number(to, v.x);
    number(to, v.y);
    number(to, v.z);
}

static void quat(sink *to, carom_quat q) {
    vec(to, (carom_vec){q.x, q.y, q.z});
    number(to, q.w);
}

static void piece(sink *to, const carom_shape_info *info) {
    whole(to, info->kind);
    if (info->kind != CAROM_SHAPE_COMPOUND) vec(to, info->bounds.min);
    if (info->kind != CAROM_SHAPE_COMPOUND) vec(to, info->bounds.max);
    whole(to, info->vertex_count);
    for (size_t i = 0; info->kind == CAROM_SHAPE_MESH && i < 3 * info->triangle_count; i++)
        vec(to, info->vertices[info->triangles[i]]);
    for (size_t i = 0; i < info->rows * info->columns; i++) number(to, info->heights[i]);
    whole(to, info->columns);
}

static void shape(sink *to, const carom_shape *of) {
    if (!of) return;
    line(to, "  shape");
    const carom_shape_info *info = carom_shape_describe(of);
    piece(to, info);
    for (size_t i = 0; i < info->part_count; i++) {
        text(to, info->parts[i].name);
        vec(to, info->parts[i].position);
        quat(to, info->parts[i].rotation);
        piece(to, carom_shape_describe(info->parts[i].shape));
    }
}

static void motion(sink *to, const carom_frame_motion *of) {
    line(to, "  motion");
    vec(to, of->position);
    quat(to, of->rotation);
    vec(to, of->velocity);
    whole(to, of->ground);
    vec(to, of->ground_normal);
    EACH(of->contacts) {
        line(to, "  contact");
        whole(to, of->contacts.items[i].other);
        vec(to, of->contacts.items[i].point);
        vec(to, of->contacts.items[i].normal);
    }
    EACH(of->bends) vec(to, of->bends.items[i]);
}

static void actor(sink *to, const carom_frame_actor *of) {
    line(to, "actor");
    const uint64_t wholes[] = {of->motion.id,
                               carom_rgba_word(of->color),
                               of->visible,
                               of->enabled,
                               of->type,
                               of->movement,
                               of->layer,
                               of->collision.block,
                               of->collision.overlap,
                               of->parent};
    const double numbers[] = {of->bounciness, of->friction, of->step_height, of->max_slope,
                              of->expires};
    const carom_vec vecs[] = {of->scale, of->acceleration, of->spin, of->one_way};
    const char *texts[] = {of->name, of->source, of->data};
    for (size_t i = 0; i < 10; i++) whole(to, wholes[i]);
    for (size_t i = 0; i < 5; i++) number(to, numbers[i]);
    for (size_t i = 0; i < 4; i++) vec(to, vecs[i]);
    for (size_t i = 0; i < 3; i++) text(to, texts[i]);
    EACH(of->ignore) whole(to, of->ignore.items[i]);
    motion(to, &of->motion);
    shape(to, of->shape);
    for (size_t i = 0; of->look && i < 3 * of->look->triangle_count; i++) {
        vec(to, of->look->vertices[of->look->triangles[i]]);
        if (of->look->colors) whole(to, carom_rgba_word(of->look->colors[i / 3]));
    }
}

static void event(sink *to, const carom_frame_event *of) {
    line(to, "event");
    const uint64_t wholes[] = {of->kind, of->reason, of->tick, of->a, of->b};
    const char *texts[] = {of->a_name, of->b_name, of->a_part, of->b_part, of->handlers};
    for (size_t i = 0; i < 5; i++) whole(to, wholes[i]);
    for (size_t i = 0; i < 5; i++) text(to, texts[i]);
    vec(to, of->point);
    vec(to, of->normal);
    vec(to, (carom_vec){of->time, of->speed, of->depth});
}

static void query(sink *to, const carom_frame_query *of) {
    line(to, "query");
    whole(to, of->kind);
    vec(to, of->from);
    vec(to, of->to);
    quat(to, of->rotation);
    number(to, of->fraction);
    EACH(of->hits) {
        whole(to, of->hits.items[i].actor);
        vec(to, of->hits.items[i].point);
        vec(to, of->hits.items[i].normal);
    }
    shape(to, of->shape);
}

static void draw(sink *to, const carom_frame_draw *of) {
    line(to, "draw");
    whole(to, of->kind);
    vec(to, of->at.position);
    quat(to, of->at.rotation);
    vec(to, of->at.scale);
    vec(to, of->to);
    text(to, of->text);
    whole(to, carom_rgba_word(of->color));
    number(to, of->until);
    shape(to, of->shape);
}

static void standing(sink *to, const carom_frame *of) {
    const carom_frame_texts lists[] = {of->layers, of->input.down, of->input.pressed,
                                       of->input.released};
    for (size_t k = 0; k < 4; k++) {
        line(to, "names");
        EACH(lists[k]) text(to, lists[k].items[i]);
    }
    line(to, "view");
    text(to, of->hud);
    const carom_frame_camera *camera = &of->camera;
    whole(to, camera->has_position + 2 * camera->has_target + 4 * camera->has_offset);
    whole(to, camera->follow);
    const carom_vec vecs[] = {camera->position, camera->target, camera->offset, of->input.ray_from,
                              of->input.ray_to};
    for (size_t i = 0; i < 5; i++) vec(to, vecs[i]);
    EACH(of->params) {
        const carom_frame_param *param = &of->params.items[i];
        line(to, "param");
        text(to, param->name);
        text(to, param->text);
        whole(to, param->kind + 10 * param->whole);
        quat(to, (carom_quat){param->value, param->initial, param->min, param->max});
    }
}

static void everything(sink *to, const carom_frame *of) {
    line(to, "tick");
    const uint64_t wholes[] = {of->tick, of->stats.actors, of->stats.moved, of->stats.pairs_tested,
                               of->stats.events};
    for (size_t i = 0; i < 5; i++) whole(to, wholes[i]);
    number(to, of->time);
    number(to, of->tick_rate);
    standing(to, of);
    EACH(of->actors) actor(to, &of->actors.items[i]);
    EACH(of->events) event(to, &of->events.items[i]);
    EACH(of->queries) query(to, &of->queries.items[i]);
    EACH(of->draws) draw(to, &of->draws.items[i]);
    line(to, "notes");
    EACH(of->notes) whole(to, of->notes.items[i].kind);
    EACH(of->notes) text(to, of->notes.items[i].text);
    line(to, "numbers");
    EACH(of->plots) text(to, of->plots.items[i].name);
    EACH(of->plots) number(to, of->plots.items[i].value);
    EACH(of->phases) text(to, of->phases.items[i].name);
    EACH(of->phases) number(to, of->phases.items[i].value);
    line(to, "overlaps"); // A sum, since they come in any order.
    uint64_t sum = 0;
    EACH(of->overlaps)
    sum += (uint64_t)1 << (of->overlaps.items[i].a * 8 + of->overlaps.items[i].b) % 64;
    whole(to, sum);
}

void dump_frame(FILE *file, const carom_frame *frame) {
    everything(&(sink){file, 0}, frame);
}

uint64_t digest_frame(const carom_frame *frame) {
    sink to = {0};
    everything(&to, frame);
    return to.digest;
}
