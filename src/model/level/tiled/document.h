// One of Tiled's files, as a tree in the form of its JSON, and checked ways to read that. XML is
// turned into the same form, but its numbers and booleans stay text.
#pragma once
#include "model/input/json.h"

typedef struct {
    const char *path;
    carom_error *error;
    carom_buffer file;
    json_t *root;
    bool is_xml;
} carom_tiled_document;

/// Parses `file`, whose root must be a "map", a "tileset" or a "template", as `kind` says. Free
/// `file` and `root` even after a failure.
carom_status carom_tiled_parse(carom_tiled_document *document, const char *kind);
/// The XML half of that. Each object gets its line as the member "#", and the root its "type".
carom_status carom_tiled_parse_xml(carom_tiled_document *document, carom_word text);

/// The line of an object, or of its member if `key` is not NULL. It is slow, so it is for errors.
size_t carom_tiled_line(const carom_tiled_document *document, const json_t *object,
                        const char *key);
#define CAROM_TILED_FAIL(document, object, key, ...)                                               \
    CAROM_FAIL_AT((document)->error, (document)->path, carom_tiled_line(document, object, key),    \
                  __VA_ARGS__)

// Each of these leaves its result alone if the member is absent.
carom_status carom_tiled_number(const carom_tiled_document *document, const json_t *object,
                                const char *key, double *number);
carom_status carom_tiled_whole(const carom_tiled_document *document, const json_t *object,
                               const char *key, uint32_t *number);
void carom_tiled_text(const json_t *object, const char *key, const char **text);
/// Tiled 1.9 calls it "class", and the versions before and after that "type".
void carom_tiled_class(const json_t *object, const char **text);
/// Anything is true but false, 0, and the text of either.
void carom_tiled_flag(const json_t *object, const char *key, bool *flag);

/// Adds an object's custom properties, each as its type, to the members of `data`.
carom_status carom_tiled_properties(const carom_tiled_document *document, const json_t *object,
                                    json_t *data);
