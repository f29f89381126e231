// The text of a map: entities in braces, each with quoted keys and values, and brushes in braces,
// each with a face on each line. `//` and `;` start comments.
#include "model/level/quake/entity.h"
#include "platform/text.h"

#define UNITS_PER_METRE 32.0

typedef struct {
    carom_level_draft *draft;
    carom_input *input; ///< Its `line` is that of `at`.
    const char *at, *end;
    carom_map_entity entity;
    json_t *groups;
} reader;

static bool is_blank(char c) {
    return c != '\0' && (unsigned char)c <= ' ';
}

/// Skips blanks and comments, and gives the next character, or 0 at the end.
static char peek(reader *r) {
    for (bool comment = false; r->at < r->end; r->at++) {
        const char *at = r->at;
        if (*at == '\n' || (*at == '\r' && at[1] != '\n' && at[1] != '\r')) {
            r->input->line += at + 1 < r->end;
            comment = false;
        }
        comment |= *at == ';' || (at[0] == '/' && at[1] == '/');
        if (carom_mark_length(at))
            r->at += 2;
        else if (!comment && !is_blank(*at))
            return *at;
    }
    return '\0';
}

/// Up to a blank or one of `stops`.
static carom_word read_word(reader *r, const char *stops) {
    peek(r);
    const char *start = r->at;
    while (r->at < r->end && !is_blank(*r->at) && !strchr(stops, *r->at)) r->at++;
    return (carom_word){start, (size_t)(r->at - start)};
}

static carom_status fail_at_next(reader *r, const char *wanted) {
    carom_word word = read_word(r, "");
    if (r->at == r->end)
        return CAROM_INPUT_FAIL(r->input, "the file is cut off inside the entity of line %zu",
                                r->entity.line);
    if (word.length == 0)
        return CAROM_INPUT_FAIL(r->input, "this is binary data, not the text of a map");
    return CAROM_INPUT_FAIL(r->input, "there is '%s' where %s should be",
                            carom_word_show(word).text, wanted);
}

static carom_status expect(reader *r, char mark) {
    if (peek(r) != mark) return fail_at_next(r, (char[]){'\'', mark, '\'', '\0'});
    r->at++;
    return CAROM_OK;
}

static carom_status read_numbers(reader *r, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        carom_word word = read_word(r, "()[]{}/;");
        if (carom_word_number(word, &numbers[i])) continue;
        r->at = word.start;
        return fail_at_next(r, "a number");
    }
    return CAROM_OK;
}

/// `\"` is a quote within the text, unless it ends the line, as a Windows folder's path may.
static carom_status read_quoted(reader *r, carom_word *text) {
    CAROM_TRY(expect(r, '"'));
    const char *start = r->at;
    for (; r->at < r->end; r->at++) {
        r->input->line += *r->at == '\n';
        if (*r->at != '"') continue;
        if (r->at[-1] != '\\' || strchr("\r\n}", r->at[1 + strspn(r->at + 1, " \t")])) break;
    }
    if (r->at == r->end) return fail_at_next(r, "a quote");
    *text = (carom_word){start, (size_t)(r->at++ - start)};
    return CAROM_OK;
}

static carom_status read_key(reader *r) {
    carom_word key, value;
    CAROM_TRY(read_quoted(r, &key));
    CAROM_TRY(read_quoted(r, &value));
    carom_buffer plain = {0};
    for (const char *at = value.start; at < value.start + value.length; at++) {
        bool escapes = at[0] == '\\' && at[1] == '"' && at + 1 < value.start + value.length;
        if (!escapes && *at != '\r') carom_buffer_add_bytes(&plain, at, 1);
    }
    bool failed = plain.failed || json_object_setn_new(
                                      r->entity.keys, key.start, key.length,
                                      json_stringn(carom_buffer_string(&plain), plain.length)) != 0;
    carom_buffer_free(&plain);
    return failed ? CAROM_NO_MEMORY : CAROM_OK;
}

/// How the texture lies is checked and passed over: five numbers, or Valve's two axes and three
/// numbers. Quake 2 and its heirs then give the contents, the surface's flags and a value. Hexen 2
/// gives one number, which is no flag.
static carom_status read_mapping(reader *r, carom_brush_face *face) {
    double unused[5], extras[3];
    bool valve = peek(r) == '[';
    for (int axis = 0; valve && axis < 2; axis++) {
        CAROM_TRY(expect(r, '['));
        CAROM_TRY(read_numbers(r, unused, 4));
        CAROM_TRY(expect(r, ']'));
    }
    CAROM_TRY(read_numbers(r, unused, valve ? 3 : 5));
    size_t count = 0;
    for (; !strchr("(}", peek(r)); count++)
        CAROM_TRY(read_numbers(r, count < 3 ? &extras[count] : unused, 1));
    if (count < 3 || fabs(extras[0]) > UINT32_MAX || fabs(extras[1]) > UINT32_MAX) return CAROM_OK;
    face->contents = (uint32_t)(int64_t)extras[0];
    face->surface = (uint32_t)(int64_t)extras[1];
    return CAROM_OK;
}

static carom_status read_face(reader *r) {
    carom_vec points[3];
    for (size_t i = 0; i < 3; i++) {
        double at[3];
        CAROM_TRY(expect(r, '('));
        CAROM_TRY(read_numbers(r, at, 3));
        CAROM_TRY(expect(r, ')'));
        points[i] = (carom_vec){at[0], at[1], at[2]};
        if (carom_largest(points[i]) > CAROM_MAX_COORDINATE * UNITS_PER_METRE)
            return CAROM_INPUT_FAIL(r->input, "a point is farther out than the limit of %.0f units",
                                    CAROM_MAX_COORDINATE * UNITS_PER_METRE);
    }
    carom_word texture = CAROM_NO_NAME;
    if (peek(r) == '"')
        CAROM_TRY(read_quoted(r, &texture));
    else
        texture = read_word(r, "");
    carom_brush_face face = carom_brush_face_from(points, texture);
    CAROM_TRY(read_mapping(r, &face));
    return CAROM_APPEND(NULL, &r->entity.faces, face) ? CAROM_OK : CAROM_NO_MEMORY;
}

static carom_status read_brush(reader *r) {
    carom_map_brush brush = {r->input->line, r->entity.faces.count, 0};
    CAROM_TRY(expect(r, '{'));
    if (r->entity.brushes.count == CAROM_MAX_LEVEL_PARTS)
        return CAROM_INPUT_FAIL(r->input, "an entity has more brushes than the limit of %d",
                                CAROM_MAX_LEVEL_PARTS);
    peek(r);
    if (strncmp(r->at, "patchDef", 8) == 0 || strncmp(r->at, "brushDef", 8) == 0)
        return CAROM_INPUT_FAIL(r->input, "Quake 3 %s are not supported; %s",
                                *r->at == 'p' ? "patches" : "brush primitives",
                                *r->at == 'p' ? "build it from brushes, or export the map as OBJ"
                                              : "save the map with standard or Valve faces");
    for (; peek(r) != '}'; brush.face_count++) {
        if (brush.face_count == CAROM_MAX_BRUSH_FACES)
            return CAROM_FAIL_AT(r->input->error, r->input->path, brush.line,
                                 "a brush has more faces than the limit of %d",
                                 CAROM_MAX_BRUSH_FACES);
        CAROM_TRY(read_face(r));
    }
    r->at++;
    return CAROM_APPEND(NULL, &r->entity.brushes, brush) ? CAROM_OK : CAROM_NO_MEMORY;
}

static carom_status read_entity(reader *r) {
    carom_map_entity *entity = &r->entity;
    if (peek(r) != '{')
        return CAROM_INPUT_FAIL(r->input, "%s: an entity starts with '{'",
                                entity->line ? "there is stray text here"
                                             : "this is not a Quake map");
    r->at++;
    entity->line = r->input->line;
    entity->brushes.count = entity->faces.count = 0;
    json_decref(entity->keys);
    entity->keys = json_object();
    if (!entity->keys) return CAROM_NO_MEMORY;
    for (char next = 0; (next = peek(r)) != '}';)
        CAROM_TRY(next == '"'   ? read_key(r)
                  : next == '{' ? read_brush(r)
                                : fail_at_next(r, "a quoted key, a brush or '}'"));
    r->at++;
    size_t line = r->input->line;
    CAROM_TRY(carom_map_entity_add(r->draft, entity, r->groups));
    r->input->line = line;
    return CAROM_OK;
}

static carom_status read_map(reader *r, carom_buffer *file) {
    static const carom_mat z_up = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
    CAROM_TRY(carom_scene_open(r->draft->scene, file));
    CAROM_TRY(carom_input_decode(file));
    if (!r->groups || !carom_text_decode(file, CAROM_UTF8)) return CAROM_NO_MEMORY;
    carom_scene_place(r->draft->scene, 1 / UNITS_PER_METRE, &z_up);
    carom_scanner text = carom_scanner_from(r->input->path, *file, NULL);
    r->at = text.at, r->end = text.end;
    for (r->input->line = 1; peek(r) || r->at < r->end;) CAROM_TRY(read_entity(r));
    return CAROM_OK;
}

carom_status carom_quake_read(carom_level_draft *draft) {
    reader r = {draft, &draft->scene->input, .groups = json_object()};
    carom_buffer file = {0};
    carom_status status = read_map(&r, &file);
    carom_buffer_free(&file);
    json_decref(r.groups);
    json_decref(r.entity.keys);
    CAROM_RELEASE(NULL, &r.entity.brushes);
    CAROM_RELEASE(NULL, &r.entity.faces);
    return status;
}
