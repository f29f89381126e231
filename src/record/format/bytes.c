#include "record/format/bytes.h"

void carom_end_sized(carom_buffer *out, size_t start) {
    if (out->failed) return;
    size_t size = out->length - start;
    if (size < 0x80) {
        out->bytes[start - 1] = (char)size;
        return;
    }
    uint8_t length[CAROM_VARINT_MOST];
    size_t extra = (size_t)(carom_store_varint(length, size) - length) - 1;
    if (!carom_buffer_room(out, extra)) return;
    memmove(out->bytes + start + extra, out->bytes + start, size);
    memcpy(out->bytes + start - 1, length, extra + 1);
    out->length += extra;
}
