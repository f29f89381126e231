#include "cli/options/slug.h"

enum { MOST_NAME_BYTES = 60 };

void carom_add_slug(carom_buffer *path, const char *words, size_t length) {
    for (size_t i = 0; i < length && i < MOST_NAME_BYTES; i++) {
        char c = words[i];
        if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_')
            carom_buffer_add_bytes(path, &c, 1);
        else if (path->length > 0 && !strchr("-/", path->bytes[path->length - 1]))
            carom_buffer_add(path, "-");
    }
    if (path->length > 0 && !strchr("-/", path->bytes[path->length - 1]))
        carom_buffer_add(path, "-");
}
