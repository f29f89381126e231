#include "host/state/suggest.h"
#include "script/args.h"
#include <stdlib.h>
#include <string.h>

void carom_suggest(carom_buffer *text, const char *name, const void *names, size_t count,
                   size_t stride) {
    const char **list = count ? calloc(count + 1, sizeof *list) : NULL;
    if (!list) return;
    for (size_t i = 0; i < count; i++)
        memcpy((void *)&list[i], (const char *)names + i * stride, sizeof *list);
    carom_buffer_format(text, "; did you mean '%s'?", list[carom_lua_nearest(list, name)]);
    free((void *)list);
}
