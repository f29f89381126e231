// Opening a recording. It reads the assets and the header of each block; ticks stay on disk until
// a cursor wants them.
#include "base/error.h"
#include "platform/file.h"
#include "record/format/schema.h"
#include "record/history/store.h"
#include <inttypes.h>

static carom_status fail_to_read(const char *path, const char *cause, carom_error *error) {
    return CAROM_FAIL(error, CAROM_INVALID, "cannot read %s: %s", path, cause);
}

static carom_status read_header(const carom_history *history, carom_error *error) {
    const char *path = history->path;
    const size_t magic_size = strlen(CAROM_RECORDING_MAGIC);
    uint8_t header[CAROM_FILE_HEADER_SIZE];
    size_t size = fread(header, 1, sizeof header, history->file);
    if (size == 0) return CAROM_FAIL(error, CAROM_INVALID, "%s is empty, not a recording", path);
    if (memcmp(header, CAROM_RECORDING_MAGIC, size < magic_size ? size : magic_size) != 0)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "%s is not a carom recording; make one with 'carom run SCRIPT --record "
                          "FILE'",
                          path);
    if (size < sizeof header) return CAROM_OK;
    carom_reader in = carom_reader_of(header + magic_size, size - magic_size);
    uint64_t version = carom_get_word(&in);
    if (version == 0)
        return CAROM_FAIL(error, CAROM_INVALID, "%s: the recording is corrupt in its header", path);
    if (version > CAROM_RECORDING_VERSION)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "%s is a recording of version %" PRIu64
                          ", and this carom reads up to version %d; use a newer carom",
                          path, version, CAROM_RECORDING_VERSION);
    return CAROM_OK;
}

static carom_status read_info(carom_history *history, carom_reader records, carom_error *error) {
    carom_history_info info = {0};
    if (carom_get_varint(&records) != CAROM_RECORD_INFO ||
        !carom_info_schema.get(carom_get_sized(&records), &info, NULL))
        return CAROM_FAIL(error, CAROM_INVALID, "its description makes no sense");
    history->info = (carom_history_info){carom_arena_text(&history->texts, info.script),
                                         carom_arena_text(&history->texts, info.test), info.seed};
    return CAROM_OK;
}

static carom_status load_block(carom_history *history, const carom_block *block,
                               carom_error *error) {
    carom_buffer bytes = {0};
    if (!carom_buffer_room(&bytes, block->size)) return CAROM_FAIL_MEMORY(error);
    carom_reader records = carom_buffer_reader(&bytes, block->size);
    carom_status status = carom_block_unpack(block, history->file, (uint8_t *)bytes.bytes);
    if (status != CAROM_OK)
        carom_error_set(error, status, "a block does not match its checksum");
    else if (block->type == CAROM_BLOCK_INFO)
        status = read_info(history, records, error);
    else if (block->type == CAROM_BLOCK_ASSETS)
        status = carom_assets_read(&history->assets, records, error);
    carom_buffer_free(&bytes);
    return status;
}

static carom_status add_chunk(carom_history *history, const carom_block *block,
                              carom_error *error) {
    size_t count = history->chunks.count;
    bool follows = count == 0 || block->first == history->chunks.items[count - 1].block.last + 1;
    if (!follows || history->bases.count == 0 || block->last < block->first ||
        block->last > INT64_MAX || block->last - block->first >= CAROM_CHUNK_TICKS)
        return CAROM_FAIL(error, CAROM_INVALID, "its ticks are out of order");
    carom_chunk chunk = {.block = *block, .epoch = history->bases.count - 1};
    return CAROM_APPEND(NULL, &history->chunks, chunk) ? CAROM_OK : CAROM_FAIL_MEMORY(error);
}

static carom_status add_block(carom_history *history, const carom_block *block,
                              carom_error *error) {
    switch (block->type) {
    case CAROM_BLOCK_END: history->cut_off = false; return load_block(history, block, error);
    case CAROM_BLOCK_INFO:
    case CAROM_BLOCK_ASSETS: return load_block(history, block, error);
    case CAROM_BLOCK_CHUNK: return add_chunk(history, block, error);
    case CAROM_BLOCK_BASE:
        return CAROM_APPEND(NULL, &history->bases, *block) ? CAROM_OK : CAROM_FAIL_MEMORY(error);
    default: return CAROM_OK; // A kind of block from a later release.
    }
}

static carom_status read_blocks(carom_history *history, uint64_t size, carom_error *error) {
    history->cut_off = true;
    uint64_t at = CAROM_FILE_HEADER_SIZE;
    while (history->cut_off && at + CAROM_BLOCK_HEADER_SIZE <= size) {
        uint8_t header[CAROM_BLOCK_HEADER_SIZE];
        if (carom_stream_seek(history->file, at) != 0 ||
            fread(header, sizeof header, 1, history->file) != 1)
            return fail_to_read(history->path, "it changed while it was read", error);
        carom_block block;
        carom_error cause = {CAROM_INVALID, "a block's header does not match its checksum"};
        if (carom_block_parse(header, &block)) {
            block.offset = at + sizeof header;
            if (block.packed_size > size - block.offset) break;
            cause.status = add_block(history, &block, &cause);
        }
        if (cause.status == CAROM_NO_MEMORY) return CAROM_FAIL_MEMORY(error);
        if (cause.status != CAROM_OK)
            return CAROM_FAIL(error, CAROM_INVALID,
                              "%s: the recording is corrupt at byte %" PRIu64 ": %s", history->path,
                              at, cause.message);
        at = block.offset + block.packed_size;
    }
    if (history->chunks.count > 0) return CAROM_OK;
    return CAROM_FAIL(error, CAROM_INVALID, "%s: the recording %s", history->path,
                      history->cut_off ? "is cut off before its first whole chunk of ticks"
                                       : "holds no tick");
}

static carom_status read_file(carom_history *history, const char *path, carom_error *error) {
    int fault = carom_file_open(path, &history->file);
    if (fault) return fail_to_read(path, carom_file_explain(fault), error);
    history->path = carom_arena_text(&history->texts, path);
    CAROM_TRY(read_header(history, error));
    return read_blocks(history, carom_stream_examine(history->file).stamp.size, error);
}

carom_status carom_history_open_after(const carom_history *earlier, const char *path,
                                      carom_history **history, carom_error *error) {
    carom_history *opened = carom_history_allocate();
    if (!opened) return CAROM_FAIL_MEMORY(error);
    opened->assets.earlier = earlier ? &earlier->assets : NULL;
    carom_status status = read_file(opened, path, error);
    opened->assets.earlier = NULL;
    if (status == CAROM_OK)
        *history = opened;
    else
        carom_history_destroy(opened);
    return status;
}

carom_status carom_history_open(const char *path, carom_history **history, carom_error *error) {
    return carom_history_open_after(NULL, path, history, error);
}
