// A block: a run of records, compressed and checksummed. A recording is a header and its blocks.
#pragma once
#include "record/format/bytes.h"
#include <stdio.h>

/// Rises only with a change that an older reader could not pass over.
#define CAROM_RECORDING_VERSION 1
#define CAROM_FILE_HEADER_SIZE 16  ///< The magic and the version.
#define CAROM_BLOCK_HEADER_SIZE 48 ///< Six words.

typedef enum {
    CAROM_BLOCK_INFO = 1,
    CAROM_BLOCK_ASSETS,
    CAROM_BLOCK_BASE,
    CAROM_BLOCK_CHUNK, ///< A key, then ticks. It builds on the last base before it.
    CAROM_BLOCK_END,
} carom_block_type;

typedef struct {
    uint64_t type;
    uint64_t first, last; ///< A chunk's ticks.
    uint64_t size, packed_size;
    uint8_t *packed;        ///< Owned. NULL if it is on disk, or is yet to be packed.
    uint64_t offset;        ///< Of its packed bytes in the file, if it is on disk.
    const uint8_t *records; ///< Borrowed, and set only while it is yet to be packed.
} carom_block;

/// Compresses `records` into the block. False when out of memory.
bool carom_block_pack(carom_block *block, const carom_buffer *records);
/// Gives `block->size` bytes, reading from `file` if the block is on disk. Fails with
/// CAROM_INVALID if they cannot be read or do not match their checksum.
carom_status carom_block_unpack(const carom_block *block, FILE *file, uint8_t *records);

/// For a block in memory. False if the write failed.
bool carom_block_write(const carom_block *block, FILE *file);
/// False if the header is damaged.
bool carom_block_parse(const uint8_t header[CAROM_BLOCK_HEADER_SIZE], carom_block *block);
