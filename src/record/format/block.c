#include "record/format/block.h"
#include "platform/file.h"
#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define LEVEL 1          ///< Higher levels gain little on what is mostly the bits of doubles.
#define BEST_RATIO 32768 ///< Zstandard's: 4 bytes stand for at most 128 KiB.

/// 64-bit FNV-1a, of all of a header but its last word.
static uint64_t header_checksum(const uint8_t *header) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < CAROM_BLOCK_HEADER_SIZE - sizeof hash; i++)
        hash = (hash ^ header[i]) * 0x100000001b3U;
    return hash;
}

static size_t compress(uint8_t *packed, size_t room, const carom_buffer *records) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context) return 0;
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(context, packed, room, records->bytes, records->length);
    ZSTD_freeCCtx(context);
    return ZSTD_isError(size) ? 0 : size;
}

bool carom_block_pack(carom_block *block, const carom_buffer *records) {
    if (records->failed) return false;
    size_t room = ZSTD_compressBound(records->length);
    uint8_t *scratch = malloc(room);
    size_t size = scratch ? compress(scratch, room, records) : 0;
    // A copy, because shrinking in place would scatter holes through the heap.
    block->packed = size > 0 ? malloc(size) : NULL;
    if (block->packed) memcpy(block->packed, scratch, size);
    free(scratch);
    block->size = records->length;
    block->packed_size = size;
    if (block->packed) block->records = NULL;
    return block->packed != NULL;
}

static carom_status expand(const carom_block *block, const uint8_t *packed, uint8_t *records) {
    size_t size = ZSTD_decompress(records, block->size, packed, block->packed_size);
    if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation) return CAROM_NO_MEMORY;
    return !ZSTD_isError(size) && size == block->size ? CAROM_OK : CAROM_INVALID;
}

carom_status carom_block_unpack(const carom_block *block, FILE *file, uint8_t *records) {
    if (block->records) {
        memcpy(records, block->records, block->size);
        return CAROM_OK;
    }
    if (block->packed) return expand(block, block->packed, records);
    uint8_t *packed = malloc(block->packed_size);
    if (!packed) return CAROM_NO_MEMORY;
    bool read = carom_stream_seek(file, block->offset) == 0 &&
                fread(packed, block->packed_size, 1, file) == 1;
    carom_status status = read ? expand(block, packed, records) : CAROM_INVALID;
    free(packed);
    return status;
}

bool carom_block_write(const carom_block *block, FILE *file) {
    uint64_t words[] = {block->type, block->first, block->last, block->size, block->packed_size, 0};
    for (size_t i = 0; i < CAROM_COUNT_OF(words); i++) words[i] = carom_little_endian(words[i]);
    words[CAROM_COUNT_OF(words) - 1] = carom_little_endian(header_checksum((uint8_t *)words));
    return fwrite(words, sizeof words, 1, file) == 1 &&
           fwrite(block->packed, block->packed_size, 1, file) == 1;
}

bool carom_block_parse(const uint8_t header[CAROM_BLOCK_HEADER_SIZE], carom_block *block) {
    carom_reader in = carom_reader_of(header, CAROM_BLOCK_HEADER_SIZE);
    *block = (carom_block){.type = carom_get_word(&in)};
    block->first = carom_get_word(&in);
    block->last = carom_get_word(&in);
    block->size = carom_get_word(&in);
    block->packed_size = carom_get_word(&in);
    return carom_get_word(&in) == header_checksum(header) && block->packed_size > 0 &&
           block->size / BEST_RATIO <= block->packed_size;
}
