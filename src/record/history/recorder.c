// Writing a history to a recording. Each chunk is flushed whole, so a killed run leaves one too.
#include "base/error.h"
#include "platform/draft.h"
#include "record/format/schema.h"
#include "record/history/store.h"
#include <errno.h>

static void note_fault(carom_recorder *recorder, bool succeeded) {
    if (!succeeded && !recorder->fault) recorder->fault = errno ? errno : EIO;
}

static void write_block(carom_recorder *recorder, const carom_block *block) {
    errno = ENOMEM; // The only reason that a block can lack its packed bytes.
    if (!recorder->fault)
        note_fault(recorder, block->packed && carom_block_write(block, recorder->file));
}

static void write_records(carom_recorder *recorder, carom_block_type type, carom_buffer *records) {
    carom_block block = {.type = type};
    carom_block_pack(&block, records);
    write_block(recorder, &block);
    carom_free(NULL, block.packed);
    carom_buffer_free(records);
}

carom_buffer carom_recorder_take_assets(carom_recorder *recorder, const carom_assets *assets) {
    carom_buffer records = {0};
    if (recorder->assets < assets->last) carom_assets_write(assets, recorder->assets, &records);
    recorder->assets = assets->last;
    return records;
}

void carom_recorder_add(carom_recorder *recorder, carom_buffer *assets, const carom_block *base,
                        const carom_chunk *chunk) {
    if (assets->length > 0 || assets->failed) write_records(recorder, CAROM_BLOCK_ASSETS, assets);
    if (recorder->epochs <= chunk->epoch) {
        write_block(recorder, base);
        recorder->epochs = chunk->epoch + 1;
    }
    write_block(recorder, &chunk->block);
    note_fault(recorder, fflush(recorder->file) == 0);
}

static void add_chunk(carom_recorder *recorder, const carom_history *history,
                      const carom_chunk *chunk) {
    carom_buffer assets = carom_recorder_take_assets(recorder, &history->assets);
    carom_recorder_add(recorder, &assets, carom_history_base(history, chunk->epoch), chunk);
}

carom_status carom_recorder_check(const carom_recorder *recorder, carom_error *error) {
    return recorder->fault ? carom_fail_to_write(recorder->path, recorder->fault, error) : CAROM_OK;
}

/// Writes the header and every closed chunk.
static void begin(carom_recorder *recorder, const carom_history *history) {
    uint64_t version = carom_little_endian(CAROM_RECORDING_VERSION);
    note_fault(recorder, fputs(CAROM_RECORDING_MAGIC, recorder->file) != EOF &&
                             fwrite(&version, sizeof version, 1, recorder->file) == 1);
    carom_buffer records = {0};
    carom_put_record(&records, CAROM_RECORD_INFO, &carom_info_schema, &history->info, NULL);
    write_records(recorder, CAROM_BLOCK_INFO, &records);
    note_fault(recorder, fflush(recorder->file) == 0);
    for (size_t i = 0; i < history->chunks.count; i++)
        add_chunk(recorder, history, &history->chunks.items[i]);
}

/// Writes the open chunk, and the mark that the recording is whole.
static void end(carom_recorder *recorder, const carom_history *history) {
    if (history->records.length > 0) {
        carom_chunk chunk = history->open;
        carom_block_pack(&chunk.block, &history->records);
        add_chunk(recorder, history, &chunk);
        carom_free(NULL, chunk.block.packed);
    }
    if (!history->broken) write_records(recorder, CAROM_BLOCK_END, &(carom_buffer){0});
}

static carom_status check_from_run(const carom_history *history, carom_error *error) {
    if (history->encoder) return CAROM_OK;
    return CAROM_FAIL(error, CAROM_INVALID, "%s is a recording already", history->path);
}

carom_status carom_history_record(carom_history *history, const char *path, const char *name,
                                  carom_error *error) {
    CAROM_TRY(check_from_run(history, error));
    CAROM_TRY(carom_history_finish(history, error));
    carom_recorder recorder = {.path = carom_arena_text(&history->texts, name)};
    int fault = carom_file_overwrite(path, &recorder.file);
    if (fault) return carom_fail_to_write(name, fault, error);
    begin(&recorder, history);
    if (recorder.fault)
        (void)fclose(recorder.file);
    else
        history->recorder = recorder;
    return carom_recorder_check(&recorder, error);
}

carom_status carom_history_finish(carom_history *history, carom_error *error) {
    carom_packing_finish(history);
    carom_recorder recorder = history->recorder;
    if (!recorder.file) return CAROM_OK;
    history->recorder = (carom_recorder){0};
    end(&recorder, history);
    note_fault(&recorder, fclose(recorder.file) == 0);
    return carom_recorder_check(&recorder, error);
}

carom_status carom_history_save(carom_history *history, const char *path, carom_error *error) {
    CAROM_TRY(check_from_run(history, error));
    carom_packing_finish(history);
    carom_draft draft;
    CAROM_TRY(carom_draft_open(&draft, path, error));
    carom_recorder recorder = {.file = draft.file, .path = path};
    begin(&recorder, history);
    end(&recorder, history);
    return carom_draft_close(&draft, recorder.fault, error);
}
