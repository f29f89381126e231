// Stanford PLY, as text or in either byte order. The header describes tables ("elements"), of which
// the vertices, faces and triangle strips are used, and the rest are read only to get past them.
#include "model/formats/formats.h"
#include "model/input/binary.h"

typedef struct {
    const char *name, *alias;
    size_t size;
    uint64_t sign_bit; ///< 0 if it is unsigned.
    bool real;
} ply_type;

typedef enum { X, Y, Z, RED, GREEN, BLUE, CORNERS, UNUSED } ply_field;

typedef struct {
    const ply_type *type;
    const ply_type *length_type; ///< NULL unless it is a list.
    ply_field field;
} ply_property;

typedef struct {
    carom_word name;
    size_t count;
    size_t first, last; ///< Its properties, from `first` and before `last`.
    unsigned fields;    ///< A bit for each that it has.
} ply_element;

typedef struct {
    carom_scene *scene;
    carom_scanner text; ///< Its `at` moves through binary data too.
    bool binary, big_endian;
    CAROM_ARRAY(ply_element) elements;
    CAROM_ARRAY(ply_property) properties;
    const ply_element *element; ///< The one being read,
    size_t row;                 ///< and how far.
} reader;

static carom_status type_named(carom_scanner *text, carom_word name, const ply_type **type) {
    static const ply_type types[] = {{"char", "int8", 1, 0x80, false},
                                     {"uchar", "uint8", 1, 0, false},
                                     {"short", "int16", 2, 0x8000, false},
                                     {"ushort", "uint16", 2, 0, false},
                                     {"int", "int32", 4, 0x80000000, false},
                                     {"uint", "uint32", 4, 0, false},
                                     {"long", "int64", 8, 0x8000000000000000, false},
                                     {"ulong", "uint64", 8, 0, false},
                                     {"float", "float32", 4, 0, true},
                                     {"double", "float64", 8, 0, true}};
    for (*type = types; *type < types + CAROM_COUNT_OF(types); ++*type)
        if (carom_word_is(name, (*type)->name) || carom_word_is(name, (*type)->alias))
            return CAROM_OK;
    return CAROM_SCANNER_FAIL(text, "'%s' is not a PLY type%s", carom_word_show(name).text,
                              carom_scanner_cut_hint(text));
}

static ply_field field_named(carom_word name, bool list) {
    static const char *const names[][2] = {{"x", "x"},
                                           {"y", "y"},
                                           {"z", "z"},
                                           {"red", "diffuse_red"},
                                           {"green", "diffuse_green"},
                                           {"blue", "diffuse_blue"},
                                           {"vertex_indices", "vertex_index"}};
    for (ply_field field = X; field < UNUSED; field++)
        if (list == (field == CORNERS) &&
            (carom_word_is(name, names[field][0]) || carom_word_is(name, names[field][1])))
            return field;
    return UNUSED;
}

static carom_status declare_property(reader *r) {
    carom_scanner *text = &r->text;
    if (r->elements.count == 0)
        return CAROM_SCANNER_FAIL(text, "a property comes before any element");
    ply_property property = {0};
    carom_word word = carom_scanner_word(text);
    if (carom_word_is(word, "list")) {
        CAROM_TRY(type_named(text, carom_scanner_word(text), &property.length_type));
        word = carom_scanner_word(text);
    }
    CAROM_TRY(type_named(text, word, &property.type));
    property.field = field_named(carom_scanner_word(text), property.length_type != NULL);
    ply_element *element = &r->elements.items[r->elements.count - 1];
    element->last++;
    element->fields |= 1U << property.field;
    return CAROM_APPEND(NULL, &r->properties, property) ? CAROM_OK : CAROM_NO_MEMORY;
}

static bool is_count(double value) {
    return value >= 0 && value <= 0x1p53 && value == floor(value);
}

static carom_status declare_element(reader *r) {
    carom_word name = carom_scanner_word(&r->text);
    double count = 0;
    CAROM_TRY(carom_scanner_number(&r->text, &count));
    r->scene->input.line = r->text.line;
    if (carom_word_is(name, "vertex"))
        CAROM_TRY(carom_scene_check_count(r->scene, count, CAROM_MAX_VERTICES, "vertices"));
    if (carom_word_is(name, "face"))
        CAROM_TRY(carom_scene_check_count(r->scene, count, CAROM_MAX_TRIANGLES, "faces"));
    if (!is_count(count)) return CAROM_SCANNER_FAIL(&r->text, "%.15g is not a count", count);
    ply_element element = {name, (size_t)count, r->properties.count, r->properties.count, 0};
    return CAROM_APPEND(NULL, &r->elements, element) ? CAROM_OK : CAROM_NO_MEMORY;
}

static carom_status declare_format(reader *r) {
    carom_word format = carom_scanner_word(&r->text);
    r->big_endian = carom_word_is(format, "binary_big_endian");
    r->binary = r->big_endian || carom_word_is(format, "binary_little_endian");
    if (r->binary || carom_word_is(format, "ascii")) return CAROM_OK;
    return CAROM_SCANNER_FAIL(&r->text, "the format '%s' is not supported%s",
                              carom_word_show(format).text, carom_scanner_cut_hint(&r->text));
}

static carom_status read_header(reader *r) {
    carom_scanner *text = &r->text;
    if (!carom_scanner_more_lines(text) || !carom_word_is(carom_scanner_word(text), "ply"))
        return CAROM_SCANNER_FAIL(text, "this is not a PLY file: it does not start with 'ply'");
    for (; carom_scanner_more_lines(text); carom_scanner_skip_line(text)) {
        carom_word keyword = carom_scanner_word(text);
        if (carom_word_is(keyword, "end_header")) return CAROM_OK;
        if (carom_word_is(keyword, "format"))
            CAROM_TRY(declare_format(r));
        else if (carom_word_is(keyword, "element"))
            CAROM_TRY(declare_element(r));
        else if (carom_word_is(keyword, "property"))
            CAROM_TRY(declare_property(r));
        else
            text->at += strcspn(text->at, "\r\n"); // A comment, which may end with a backslash.
    }
    return CAROM_SCANNER_FAIL(text, "the file is cut off before 'end_header'");
}

static carom_status read_value(reader *r, const ply_type *type, double *value) {
    carom_scanner *text = &r->text;
    if (r->binary ? (size_t)(text->end - text->at) < type->size : !carom_scanner_more_lines(text))
        return CAROM_SCENE_FAIL(r->scene, "it is cut off at %s %zu of %zu",
                                carom_word_show(r->element->name).text, r->row + 1,
                                r->element->count);
    if (!r->binary) {
        r->scene->input.line = text->line;
        if (value) return carom_scanner_number(text, value);
        (void)carom_scanner_word(text);
        return CAROM_OK;
    }
    const char *at = text->at;
    text->at += type->size;
    if (!value) return CAROM_OK;
    uint64_t whole = carom_binary_whole(at, type->size, r->big_endian);
    uint64_t sign = whole & type->sign_bit;
    *value = type->real ? carom_binary_real(at, type->size, r->big_endian)
                        : (double)(int64_t)((whole ^ sign) - sign);
    return CAROM_OK;
}

static carom_status check_index(carom_scene *scene, double index) {
    if (is_count(index) && index < (double)scene->vertices.count) return CAROM_OK;
    return CAROM_SCENE_FAIL(
        scene, "vertex index %.15g is out of range; there are %zu vertices, counted from 0", index,
        scene->vertices.count);
}

/// In a strip, each index makes a triangle with the two before it, and -1 starts afresh.
static carom_status read_strip(reader *r, const ply_type *type, size_t length) {
    size_t window[3] = {0};
    for (size_t i = 0, run = 0; i < length; i++) {
        double index = 0;
        CAROM_TRY(read_value(r, type, &index));
        run = index == -1 ? 0 : run + 1;
        if (run == 0) continue;
        CAROM_TRY(check_index(r->scene, index));
        window[(run - 1) % 3] = (size_t)index;
        for (size_t k = 0; k < 3 && run >= 3; k++)
            CAROM_TRY(carom_scene_add_corner(r->scene, window[run % 2 ? k : 2 - k]));
        CAROM_TRY(carom_scene_end_face(r->scene));
    }
    return CAROM_OK;
}

static carom_status read_list(reader *r, const ply_property *property, bool used) {
    double length = 0;
    CAROM_TRY(read_value(r, property->length_type, &length));
    if (!is_count(length))
        return CAROM_SCENE_FAIL(r->scene, "%.15g is not the length of a list", length);
    used = used && property->field == CORNERS;
    if (used && carom_word_is(r->element->name, "tristrips"))
        return read_strip(r, property->type, (size_t)length);
    used = used && carom_word_is(r->element->name, "face");
    for (size_t i = 0; i < (size_t)length; i++) {
        double index = 0;
        CAROM_TRY(read_value(r, property->type, used ? &index : NULL));
        if (!used) continue;
        CAROM_TRY(check_index(r->scene, index));
        CAROM_TRY(carom_scene_add_corner(r->scene, (size_t)index));
    }
    return CAROM_OK;
}

static bool has_three(const ply_element *element, ply_field first) {
    return (element->fields >> first & 7) == 7;
}

static carom_status read_row(reader *r, bool used) {
    const ply_element *element = r->element;
    double values[CORNERS] = {0};
    for (size_t i = element->first; i < element->last; i++) {
        const ply_property *property = &r->properties.items[i];
        if (property->length_type) {
            CAROM_TRY(read_list(r, property, used));
            continue;
        }
        double *value = used && property->field != UNUSED ? &values[property->field] : NULL;
        CAROM_TRY(read_value(r, property->type, value));
        if (value && property->field >= RED && !property->type->real)
            *value /= property->type->size == 2 ? 65535 : 255;
    }
    if (!r->binary && carom_scanner_more(&r->text))
        return CAROM_SCANNER_FAIL(&r->text,
                                  "this %s does not have the values that the header declares",
                                  carom_word_show(element->name).text);
    if (!used) return CAROM_OK;
    carom_model_color color =
        has_three(element, RED)
            ? carom_color_from((carom_vec){values[RED], values[GREEN], values[BLUE]}, 1)
            : CAROM_NO_COLOR;
    if (carom_word_is(element->name, "vertex"))
        return carom_scene_add_vertex(r->scene, (carom_vec){values[X], values[Y], values[Z]},
                                      color);
    r->scene->color = color;
    return carom_scene_end_face(r->scene);
}

/// Reads through the data, keeping either the vertices or the rest.
static carom_status read_body(reader *r, bool vertices) {
    for (size_t i = 0; i < r->elements.count; i++) {
        r->element = &r->elements.items[i];
        bool is_vertex = carom_word_is(r->element->name, "vertex");
        if (is_vertex && !has_three(r->element, X))
            return CAROM_FAIL_AT(r->text.error, r->text.path, 0,
                                 "its vertices have no x, y and z; compression is not supported");
        for (r->row = 0; r->row < r->element->count && r->element->fields; r->row++)
            CAROM_TRY(read_row(r, is_vertex == vertices));
        if (is_vertex && vertices) break;
    }
    return CAROM_OK;
}

static carom_status read_file(reader *r, carom_buffer file) {
    CAROM_TRY(read_header(r));
    if (r->binary) {
        // The data starts after exactly one line end, even if it looks like another.
        r->text.at += strspn(r->text.at, " \t");
        bool crlf = r->text.at[0] == '\r' && r->text.at[1] == '\n' &&
                    memchr(file.bytes, '\n', (size_t)(r->text.at - file.bytes));
        r->text.end = file.bytes + file.length;
        r->text.at += r->text.at < r->text.end ? 1 + crlf : 0;
        r->scene->input.line = 0;
    }
    carom_scanner start = r->text; // Faces may come before their vertices.
    CAROM_TRY(read_body(r, true));
    r->text = start;
    CAROM_TRY(read_body(r, false));
    if (r->binary || !carom_scanner_more_lines(&r->text)) return CAROM_OK;
    return CAROM_SCANNER_FAIL(&r->text, "there is more data than the header declares");
}

carom_status carom_ply_read(carom_scene *scene, carom_buffer *file) {
    CAROM_TRY(carom_input_decode(file));
    reader r = {.scene = scene,
                .text = carom_scanner_from(scene->input.path, *file, scene->input.error)};
    carom_status status = read_file(&r, *file);
    CAROM_RELEASE(NULL, &r.elements);
    CAROM_RELEASE(NULL, &r.properties);
    return status;
}
