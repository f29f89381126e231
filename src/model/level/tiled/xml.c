// Tiled's XML, read by expat into the form of its JSON.
#include "model/level/tiled/document.h"
#include <expat.h>
#include <limits.h>

enum { MOST_DEPTH = 200 };

typedef enum {
    LISTED, ///< It is an item of its parent's member `key`.
    MEMBER, ///< It is that member.
    MERGED, ///< Its attributes and children are its parent's.
    CELL,   ///< Its `gid` is an item of that member.
} placing;

typedef struct {
    const char *element, *within; ///< `within` is NULL for any.
    placing how;
    const char *key, *type;
} rule;

/// The first that fits applies. An element with none is a member by its own name.
static const rule rules[] = {
    {"tileset", "map", LISTED, "tilesets", NULL},
    {"layer", NULL, LISTED, "layers", "tilelayer"},
    {"group", NULL, LISTED, "layers", "group"},
    {"objectgroup", "tile", MEMBER, "objectgroup", NULL},
    {"objectgroup", NULL, LISTED, "layers", "objectgroup"},
    {"object", "objectgroup", LISTED, "objects", NULL},
    {"tile", "tileset", LISTED, "tiles", NULL},
    {"tile", NULL, CELL, "data", NULL},
    {"data", "layer", MERGED, NULL, NULL},
    {"chunk", NULL, LISTED, "chunks", NULL},
    {"properties", NULL, MERGED, NULL, NULL},
    {"property", NULL, LISTED, "properties", NULL},
    {"item", NULL, LISTED, "items", NULL},
};

typedef struct {
    carom_tiled_document *document;
    XML_Parser parser;
    size_t lines_skipped, depth;
    struct {
        char name[16];
        json_t *object; ///< Lent by the tree; NULL within a cell.
    } open[MOST_DEPTH];
    carom_buffer text; ///< Since the last tag.
    carom_status status;
} builder;

static size_t line_of(const builder *b) {
    return b->lines_skipped + XML_GetCurrentLineNumber(b->parser);
}

static void stop_unless(builder *b, bool done, carom_status status) {
    if (done || b->status != CAROM_OK) return;
    b->status = status;
    XML_StopParser(b->parser, XML_FALSE);
}

static rule rule_for(const char *element, const char *within) {
    for (const rule *at = rules; at < rules + CAROM_COUNT_OF(rules); at++)
        if (strcmp(at->element, element) == 0 && (!at->within || strcmp(at->within, within) == 0))
            return *at;
    return (rule){element, NULL, MEMBER, element, NULL};
}

/// Takes the reference to `item`.
static bool append(json_t *object, const char *key, json_t *item) {
    if (!json_is_array(json_object_get(object, key)))
        json_object_set_new(object, key, json_array());
    return json_array_append_new(json_object_get(object, key), item) == 0;
}

static bool place(builder *b, const char *name, const char **attributes, json_t **object) {
    json_t *parent = b->depth > 0 ? b->open[b->depth - 1].object : NULL;
    rule found =
        parent ? rule_for(name, b->open[b->depth - 1].name) : (rule){"", NULL, MEMBER, NULL, name};
    *object = NULL;
    if (b->depth > 0 && !parent) return true;
    if (found.how == CELL) {
        while (attributes[0] && strcmp(attributes[0], "gid") != 0) attributes += 2;
        return append(parent, found.key, attributes[0] ? json_string(attributes[1]) : json_null());
    }
    *object = found.how == MERGED ? parent : json_object();
    if (!parent) b->document->root = *object;
    if (parent && found.how == LISTED && !append(parent, found.key, *object)) return false;
    if (parent && found.how == MEMBER && json_object_set_new(parent, found.key, *object) != 0)
        return false;
    int failures = 0;
    for (; attributes[0]; attributes += 2)
        failures += json_object_set_new(*object, attributes[0], json_string(attributes[1]));
    if (found.type) failures += json_object_set_new(*object, "type", json_string(found.type));
    if (strcmp(found.element, "properties") != 0)
        failures += json_object_set_new(*object, "#", json_integer((json_int_t)line_of(b)));
    return failures == 0;
}

static void start_element(void *context, const char *name, const char **attributes) {
    builder *b = context;
    if (b->depth == MOST_DEPTH)
        stop_unless(b, false,
                    CAROM_FAIL_AT(b->document->error, b->document->path, line_of(b),
                                  "its elements are nested deeper than the limit of %d",
                                  MOST_DEPTH));
    if (b->status != CAROM_OK) return;
    stop_unless(b, place(b, name, attributes, &b->open[b->depth].object), CAROM_NO_MEMORY);
    (void)snprintf(b->open[b->depth++].name, sizeof b->open[0].name, "%s", name);
    carom_buffer_clear(&b->text);
}

static void end_element(void *context, const char *name) {
    builder *b = context;
    if (b->status != CAROM_OK) return;
    json_t *object = b->open[--b->depth].object;
    const char *text = carom_buffer_string(&b->text);
    bool blank = strspn(text, " \t\r\n") == b->text.length && strcmp(name, "property") != 0;
    if (object && !blank)
        stop_unless(
            b, json_object_set_new(object, "data", json_stringn_nocheck(text, b->text.length)) == 0,
            CAROM_NO_MEMORY);
    stop_unless(b, !b->text.failed, CAROM_NO_MEMORY);
    carom_buffer_clear(&b->text);
}

static void add_text(void *context, const char *text, int length) {
    carom_buffer_add_bytes(&((builder *)context)->text, text, (size_t)length);
}

static carom_status explain(const builder *b) {
    enum XML_Error fault = XML_GetErrorCode(b->parser);
    const carom_tiled_document *document = b->document;
    if (fault == XML_ERROR_NO_MEMORY) return CAROM_NO_MEMORY;
    if (fault == XML_ERROR_NO_ELEMENTS || fault == XML_ERROR_UNCLOSED_TOKEN ||
        fault == XML_ERROR_PARTIAL_CHAR)
        return CAROM_FAIL_AT(document->error, document->path, line_of(b),
                             "the file is cut off inside its XML");
    return CAROM_FAIL_AT(document->error, document->path, line_of(b), "the XML is broken: %s",
                         XML_ErrorString(fault));
}

carom_status carom_tiled_parse_xml(carom_tiled_document *document, carom_word text) {
    if (text.length > INT_MAX)
        return CAROM_FAIL_AT(document->error, document->path, 0,
                             "it is larger than the limit of 2 GiB");
    builder b = {document, XML_ParserCreate("UTF-8"), .status = CAROM_OK};
    if (!b.parser) return CAROM_NO_MEMORY;
    for (; *text.start != '<'; text.start++, text.length--) b.lines_skipped += *text.start == '\n';
    while (strchr(" \t\r\n\x1a", text.start[text.length - 1])) text.length--;
    XML_SetUserData(b.parser, &b);
    XML_SetElementHandler(b.parser, start_element, end_element);
    XML_SetCharacterDataHandler(b.parser, add_text);
    if (XML_Parse(b.parser, text.start, (int)text.length, XML_TRUE) != XML_STATUS_OK &&
        b.status == CAROM_OK)
        b.status = explain(&b);
    XML_ParserFree(b.parser);
    carom_buffer_free(&b.text);
    return b.status;
}
