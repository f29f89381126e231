#include "record/bytes.h"

void carom_end_sized(carom_bytes *out, size_t start) {
    if (out->failed) return;
    size_t size = out->count - start;
    if (size < 0x80) {
        out->items[start - 1] = (uint8_t)size;
        return;
    }
    uint8_t length[CAROM_VARINT_MOST];
    size_t extra = (size_t)(carom_store_varint(length, size) - length) - 1;
    if (!carom_bytes_room(out, extra)) return;
    memmove(out->items + start + extra, out->items + start, size);
    memcpy(out->items + start - 1, length, extra + 1);
    out->count += extra;
}
