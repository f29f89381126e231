#include "host/state/suggest.h"
#include "script/args.h"
#include <stdlib.h>

void carom_suggest(carom_buffer *text, const char *name, const void *names, size_t count,
                   size_t stride) {
    const char **list = count ? calloc(count + 1, sizeof *list) : NULL;
    if (!list) return;
    for (size_t i = 0, listed = 0; i < count; i++) {
        const char *next = *(const char *const *)((const char *)names + i * stride);
        if (carom_lua_find_name(list, next) < 0) list[listed++] = next;
    }
    carom_buffer_add(text, carom_lua_hint(list, name).text);
    free((void *)list);
}
