// Wavefront OBJ. A line is either understood, or known to hold no surface, or an error: passing
// over a vertex in silence would shift every index after it.
#include "model/formats/formats.h"
#include "model/formats/mtl.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    carom_scene *scene;
    carom_scanner text;
    carom_materials materials;
    size_t vertices_passed; ///< Those above this line, which negative indices count back from.
    bool read_ahead;        ///< The scene has the vertices below this line too.
    bool object_tagged;     ///< The current `o` has a tag, which holds whatever groups it has.
    carom_word object;      ///< Its name.
    uint32_t object_node;   ///< In a level.

    const carom_texture *texture; ///< Of the current material, or NULL.
    CAROM_ARRAY(carom_uv) uvs;    ///< All of the file's, read once a texture needs them.
    size_t uvs_passed;
    bool has_uvs;
} reader;

/// Reads `x y z`, then a weight or a colour or both.
static carom_status read_vertex(carom_scene *scene, carom_scanner *text) {
    carom_vec position;
    CAROM_TRY(carom_scanner_vec(text, &position));
    double extra[4];
    size_t count = 0;
    for (; carom_scanner_more(text); count++) {
        if (count == CAROM_COUNT_OF(extra))
            return CAROM_SCANNER_FAIL(text, "a vertex has more than 7 numbers");
        CAROM_TRY(carom_scanner_number(text, &extra[count]));
    }
    carom_model_color color = CAROM_NO_COLOR;
    if (count >= 3) {
        carom_vec rgb = {extra[0], extra[1], extra[2]};
        color = carom_color_from(carom_scale(rgb, carom_largest(rgb) >= 2 ? 1 / 255.0 : 1), 1);
    }
    scene->input.line = text->line;
    return carom_scene_add_vertex(scene, position, color);
}

/// Reads all the vertices below this line, for a face that comes before its own.
static carom_status read_ahead(reader *r) {
    r->read_ahead = true;
    carom_scanner text = r->text;
    for (carom_scanner_skip_line(&text); carom_scanner_more_lines(&text);
         carom_scanner_skip_line(&text))
        if (carom_word_is(carom_scanner_word(&text), "v")) CAROM_TRY(read_vertex(r->scene, &text));
    r->scene->input.line = r->text.line;
    return CAROM_OK;
}

/// Like colours, these are a courtesy: what is not a number reads as 0.
static carom_status read_uvs(reader *r, carom_buffer file) {
    carom_scanner text = carom_scanner_from(r->text.path, file, NULL);
    r->has_uvs = true;
    for (; carom_scanner_more_lines(&text); carom_scanner_skip_line(&text)) {
        if (!carom_word_is(carom_scanner_word(&text), "vt")) continue;
        double u = 0, v = 0;
        if (carom_scanner_number(&text, &u) == CAROM_OK) (void)carom_scanner_number(&text, &v);
        if (!CAROM_APPEND(NULL, &r->uvs, (carom_uv){u, 1 - v})) return CAROM_NO_MEMORY;
    }
    return CAROM_OK;
}

/// `field` is what follows the corner's vertex index. A face that lacks a place has no texture.
static carom_status map_corner(reader *r, size_t vertex, const char *field) {
    long long number = *field == '/' ? strtoll(field + 1, NULL, 10) : 0;
    size_t index = (size_t)number + (number < 0 ? r->uvs_passed : SIZE_MAX);
    if (index < r->uvs.count) return carom_scene_set_uv(r->scene, vertex, r->uvs.items[index]);
    r->scene->texture = NULL;
    return CAROM_OK;
}

/// Reads `v`, `v/t`, `v//n` or `v/t/n`, and counts the indices in it.
static carom_status read_corner(reader *r, int *fields) {
    carom_scanner *text = &r->text;
    const char *start = text->at;
    const char *digits = start + (*start == '-' || *start == '+');
    const char *at = digits;
    size_t number = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        if (number <= CAROM_MAX_VERTICES) number = number * 10 + (size_t)(*at - '0');
    carom_word index = {start, (size_t)(at - start)};
    bool numbered = at > digits;
    for (*fields = 1; *at == '/';) {
        const char *field = ++at;
        while ((*at >= '0' && *at <= '9') || *at == '-' || *at == '+') at++;
        *fields += at > field;
    }
    text->at = at;
    if (!numbered || !carom_scanner_at_break(text)) {
        text->at = start;
        carom_line shown = carom_word_show(carom_scanner_word(text));
        return CAROM_SCANNER_FAIL(text, "'%s' is not a vertex index%s", shown.text,
                                  carom_scanner_cut_hint(text));
    }
    bool relative = *start == '-';
    if (!relative && number > r->scene->vertices.count && !r->read_ahead) CAROM_TRY(read_ahead(r));
    size_t available = relative ? r->vertices_passed : r->scene->vertices.count;
    if (number == 0 || number > available)
        return CAROM_SCANNER_FAIL(
            text, "vertex index %s is out of range; there are %zu vertices%s, counted from 1",
            carom_word_show(index).text, available, relative ? " so far" : "");
    size_t vertex = relative ? available - number : number - 1;
    if (r->scene->texture) CAROM_TRY(map_corner(r, vertex, index.start + index.length));
    return carom_scene_add_corner(r->scene, vertex);
}

static carom_status read_face(reader *r) {
    carom_scanner *text = &r->text;
    int fields = 0;
    int fields_before = 0;
    r->scene->input.line = text->line;
    r->scene->texture = r->texture;
    while (carom_scanner_more(text)) {
        fields_before = fields;
        CAROM_TRY(read_corner(r, &fields));
    }
    if (r->scene->face.count < 3)
        return CAROM_SCANNER_FAIL(text, "a face has %zu corners; it needs at least 3%s",
                                  r->scene->face.count, carom_scanner_cut_hint(text));
    if (text->at == text->end && fields < fields_before)
        return CAROM_SCANNER_FAIL(text, "the last corner is incomplete%s",
                                  carom_scanner_cut_hint(text));
    return carom_scene_end_face(r->scene);
}

/// The line holds one name, which may have spaces, or else several groups that the faces are in.
static carom_status read_group(reader *r) {
    if (r->object_tagged) return CAROM_OK;
    carom_scanner words = r->text;
    carom_role role = carom_role_of(carom_scanner_rest(&r->text), CAROM_NO_NAME);
    while (!carom_role_is_tagged(role) && carom_scanner_more(&words)) {
        carom_role one = carom_role_of(carom_scanner_word(&words), CAROM_NO_NAME);
        if (carom_role_is_tagged(one)) role = one;
    }
    carom_node_tree *tree = r->scene->tree;
    if (!tree || r->object.length == 0) return carom_scene_begin(r->scene, role, true);
    // Blender names the groups of an object after it, as in "Crate_Cube_Wood".
    bool within =
        role.name.length == 0 || carom_word_is(role.name, "default") ||
        carom_word_is(role.name, "off") || carom_word_is(role.name, "(null)") ||
        (role.name.length >= r->object.length &&
         memcmp(role.name.start, r->object.start, r->object.length) == 0 &&
         (role.name.length == r->object.length || role.name.start[r->object.length] == '_'));
    if (within && !carom_role_is_tagged(role))
        return carom_scene_begin_piece(r->scene, &tree->nodes.items[r->object_node].piece);
    size_t next = tree->nodes.count;
    CAROM_TRY(carom_scene_begin(r->scene, role, true));
    if (tree->nodes.count > next) tree->nodes.items[next].parent = r->object_node;
    return CAROM_OK;
}

static carom_status read_object(reader *r) {
    r->object = carom_scanner_rest(&r->text);
    carom_role role = carom_role_of(r->object, CAROM_NO_NAME);
    r->object_tagged = carom_role_is_tagged(role);
    carom_node_tree *tree = r->scene->tree;
    if (tree) {
        r->object_node = (uint32_t)tree->nodes.count;
        carom_table_free(&tree->by_name); // Each object has groups of its own.
    }
    return carom_scene_begin(r->scene, role, false);
}

static carom_status pass_over(carom_scanner *text, carom_word keyword) {
    static const char *const harmless[] = {
        "vt",         "vn",        "s",      "l",      "p",      "vp",       "vc",
        "mg",         "lod",       "usemap", "maplib", "bevel",  "c_interp", "d_interp",
        "shadow_obj", "trace_obj", "ctech",  "stech",  "cstype", "deg",      "bmat",
        "step",       "curv",      "curv2",  "parm",   "trim",   "hole",     "scrv",
        "sp",         "end",       "con",    "vw",     "t",      "e"};
    for (size_t i = 0; i < CAROM_COUNT_OF(harmless); i++)
        if (carom_word_is(keyword, harmless[i])) return CAROM_OK;
    if (carom_word_is(keyword, "surf"))
        return CAROM_SCANNER_FAIL(text,
                                  "free-form surfaces are not supported; export polygons instead");
    if (memchr(keyword.start, '\0', keyword.length))
        return CAROM_SCANNER_FAIL(text, "this is binary data, not the text of an OBJ");
    return CAROM_SCANNER_FAIL(text, "'%s' is not an OBJ statement%s", carom_word_show(keyword).text,
                              carom_scanner_cut_hint(text));
}

static carom_status read_statement(reader *r, carom_buffer file) {
    carom_scanner *text = &r->text;
    carom_word keyword = carom_scanner_word(text);
    if (carom_word_is(keyword, "v")) {
        r->vertices_passed++;
        return r->read_ahead ? CAROM_OK : read_vertex(r->scene, text);
    }
    if (carom_word_is(keyword, "f") || carom_word_is(keyword, "fo")) return read_face(r);
    if (carom_word_is(keyword, "g")) return read_group(r);
    if (carom_word_is(keyword, "o")) return read_object(r);
    if (carom_word_is(keyword, "usemtl")) {
        CAROM_TRY(
            carom_materials_use(&r->materials, carom_scanner_rest(text), r->scene, &r->texture));
        return r->texture && !r->has_uvs ? read_uvs(r, file) : CAROM_OK;
    }
    r->uvs_passed += carom_word_is(keyword, "vt");
    if (carom_word_is(keyword, "mtllib"))
        return carom_materials_read(&r->materials, &r->scene->input, text);
    return pass_over(text, keyword);
}

carom_status carom_obj_read(carom_scene *scene, carom_buffer *file) {
    CAROM_TRY(carom_input_decode(file));
    reader r = {.scene = scene,
                .text = carom_scanner_from(scene->input.path, *file, scene->input.error)};
    carom_status status = CAROM_OK;
    for (; status == CAROM_OK && carom_scanner_more_lines(&r.text);
         carom_scanner_skip_line(&r.text))
        status = read_statement(&r, *file);
    carom_materials_free(&r.materials);
    CAROM_RELEASE(NULL, &r.uvs);
    return status;
}
