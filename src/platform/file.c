#include "platform/file.h"
#include <errno.h>
#include <unistd.h>

int carom_buffer_add_file(carom_buffer *buffer, int descriptor, size_t limit) {
    char block[16384];
    while (!buffer->failed) {
        ssize_t got = read(descriptor, block, sizeof block);
        if (got <= 0) return got == 0 ? 0 : errno;
        carom_buffer_add_bytes(buffer, block, (size_t)got);
        if (buffer->length > limit) return EFBIG;
    }
    return ENOMEM;
}
