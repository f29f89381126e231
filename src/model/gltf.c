// Checks a glTF or GLB before Assimp reads it. Assimp gives no cause for broken JSON, and misreads
// in silence the extensions that it does not know.
#include "model/gltf.h"
#include "base/error.h"
#include "model/binary.h"

#define MAX_DEPTH 200

typedef struct {
    carom_scanner text;
    carom_word section; ///< The top-level key that the value being read is under.
    bool has_asset;
} checker;

static char peek(carom_scanner *text) {
    for (; text->at < text->end; text->at++) {
        char c = *text->at;
        if (c != ' ' && c != '\t' && c != '\r' && c != '\n') return c;
        if (text->line > 0 && (c == '\n' || (c == '\r' && text->at[1] != '\n'))) text->line++;
    }
    return '\0';
}

static carom_status unexpected(carom_scanner *text) {
    if (text->at >= text->end)
        return CAROM_SCANNER_FAIL(text, "the file is cut off inside its JSON");
    size_t length = 1 + strcspn(text->at + 1, " ,]}\r\n");
    return CAROM_SCANNER_FAIL(text, "the JSON is broken at '%s'",
                              carom_word_show((carom_word){text->at, length}).text);
}

static carom_status read_string(carom_scanner *text, carom_word *string) {
    if (peek(text) != '"') return unexpected(text);
    const char *start = ++text->at;
    for (; text->at < text->end && *text->at != '"'; text->at += 1 + (*text->at == '\\'))
        if ((unsigned char)*text->at < ' ') return unexpected(text);
    if (text->at >= text->end) return unexpected(text);
    *string = (carom_word){start, (size_t)(text->at++ - start)};
    return CAROM_OK;
}

static carom_status check_extension(checker *c, carom_word name) {
    carom_shown_word shown = carom_word_show(name);
    bool for_looks = strstr(shown.text, "_texture") || strstr(shown.text, "_material") ||
                     strstr(shown.text, "_lights") || strstr(shown.text, "_technique");
    static const char *const known[] = {"khr_draco_mesh_compression", "khr_binary_gltf",
                                        "khr_mesh_quantization", "ext_mesh_gpu_instancing"};
    if (for_looks || !carom_word_is(c->section, "extensionsrequired")) return CAROM_OK;
    for (size_t i = 0; i < CAROM_COUNT_OF(known); i++)
        if (carom_word_is(name, known[i])) return CAROM_OK;
    bool compresses = strstr(shown.text, "compression");
    return CAROM_SCANNER_FAIL(&c->text, "the %s %s is not supported; export without it",
                              compresses ? "compression" : "extension", shown.text);
}

static carom_status check_scalar(checker *c, carom_word key) {
    carom_scanner *text = &c->text;
    carom_word word = {text->at, strcspn(text->at, " \t\r\n,]}")};
    if (word.length >= (size_t)(text->end - text->at)) text->at = text->end;
    if (word.length == 0 || text->at == text->end) return unexpected(text);
    text->at += word.length;
    if (carom_word_is(word, "true") || carom_word_is(word, "false") || carom_word_is(word, "null"))
        return CAROM_OK;
    carom_scanner alone = {text->path, word.start, text->at, text->line, text->error};
    double number = 0;
    if (carom_scanner_number(&alone, &number) != CAROM_OK)
        return CAROM_SCANNER_FAIL(text, "'%s' is not a finite number", carom_word_show(word).text);
    if (carom_word_is(c->section, "accessors") && carom_word_is(key, "count") &&
        number > (double)CAROM_MAX_VERTICES)
        return CAROM_SCANNER_FAIL(text, "an accessor has %.15g items; the limit is %d triangles",
                                  number, CAROM_MAX_TRIANGLES);
    return CAROM_OK;
}

static carom_status check_value(checker *c, carom_word key, int depth) {
    carom_scanner *text = &c->text;
    char opener = peek(text);
    if (opener == '"') {
        CAROM_TRY(read_string(text, &key));
        return depth == 2 ? check_extension(c, key) : CAROM_OK;
    }
    if (opener != '{' && opener != '[') return check_scalar(c, key);
    if (depth == MAX_DEPTH)
        return CAROM_SCANNER_FAIL(text, "the JSON is nested more than %d deep", MAX_DEPTH);
    char closer = opener == '{' ? '}' : ']';
    text->at++;
    for (bool first = true; peek(text) != closer; first = false) {
        if (!first && peek(text) != ',') return unexpected(text);
        text->at += !first;
        if (opener == '{') {
            CAROM_TRY(read_string(text, &key));
            if (peek(text) != ':') return unexpected(text);
            text->at++;
            if (depth == 0) c->section = key;
            if (depth == 0 && carom_word_is(key, "asset")) c->has_asset = true;
        }
        CAROM_TRY(check_value(c, key, depth + 1));
    }
    text->at++;
    return CAROM_OK;
}

/// Narrows `text` to the JSON of a GLB, which has no lines to count.
static carom_status open_glb(carom_scanner *text, carom_contents bytes) {
    text->line = 0;
    if (bytes.size < CAROM_GLB_HEADER_SIZE)
        return CAROM_SCANNER_FAIL(text, "it is cut off inside its header");
    size_t declared = carom_binary_whole(bytes.data + 8, 4, false);
    size_t json = carom_binary_whole(bytes.data + 12, 4, false);
    if (declared < CAROM_GLB_HEADER_SIZE + json) declared = CAROM_GLB_HEADER_SIZE + json;
    if (bytes.size < declared)
        return CAROM_SCANNER_FAIL(text, "it is cut off after %zu of its %zu bytes", bytes.size,
                                  declared);
    text->at += CAROM_GLB_HEADER_SIZE;
    text->end = text->at + json;
    return CAROM_OK;
}

carom_status carom_gltf_read(carom_scene *scene, carom_contents *bytes) {
    if (!carom_contents_decode(bytes)) return CAROM_NO_MEMORY;
    size_t mark = carom_mark_length(bytes->data);
    carom_contents body = {bytes->data + mark, bytes->size - mark};
    checker c = {.text = carom_scanner_from(scene->path, body, scene->error)};
    bool binary = strncmp(body.data, "glTF", 4) == 0;
    if (binary) CAROM_TRY(open_glb(&c.text, body));
    if (peek(&c.text) != '{') return CAROM_SCENE_FAIL(scene, "this is not a glTF or GLB file");
    CAROM_TRY(check_value(&c, c.section, 0));
    if (!c.has_asset) return CAROM_SCENE_FAIL(scene, "this JSON is not a glTF: it has no 'asset'");
    if (peek(&c.text) != '\0' && *c.text.at != '\x1a') return unexpected(&c.text);
    if (!binary) body.size = (size_t)(c.text.at - body.data);
    return carom_import(scene, body, binary ? CAROM_IMPORT_GLB : CAROM_IMPORT_GLTF);
}
