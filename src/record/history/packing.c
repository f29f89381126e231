// Compressing and writing, off the thread that runs the ticks.
#include "record/history/store.h"

static void pack(void *context) {
    carom_packing *job = context;
    if (job->has_chunk) {
        carom_block_pack(&job->chunk.block, &job->chunk_records);
        if (job->recorder.file)
            carom_recorder_add(&job->recorder, &job->assets, &job->chunk_base, &job->chunk);
    }
    if (job->has_base) carom_block_pack(&job->base, &job->base_records);
}

void carom_packing_start(carom_history *history) {
    carom_packing *job = &history->packing;
    job->recorder = history->recorder;
    if (job->has_base) job->base = history->bases.items[history->bases.count - 1];
    if (job->has_chunk) {
        job->chunk = history->chunks.items[history->chunks.count - 1];
        job->chunk_base = *carom_history_base(history, job->chunk.epoch);
        if (job->recorder.file)
            job->assets = carom_recorder_take_assets(&job->recorder, &history->assets);
    }
    job->thread = carom_thread_start(pack, job);
    if (!job->thread) pack(job);
    job->busy = true;
}

void carom_packing_finish(carom_history *history) {
    carom_packing *job = &history->packing;
    if (!job->busy) return;
    carom_thread_join(job->thread);
    history->recorder = job->recorder;
    if (job->has_chunk) {
        history->broken |= !job->chunk.block.packed;
        job->chunk.cost += job->chunk.block.packed_size;
        history->chunks.items[history->chunks.count - 1] = job->chunk;
        history->memory += job->chunk.block.packed_size;
        if (job->chunk.epoch == history->open.epoch) history->epoch_cost += job->chunk.cost;
    }
    if (job->has_base) {
        history->broken |= !job->base.packed;
        history->bases.items[history->bases.count - 1] = job->base;
        history->memory += job->base.packed_size;
    }
    job->busy = job->has_chunk = job->has_base = false;
    if (history->broken) return; // A block may still borrow its records.
    job->chunk_records.length = 0;
    carom_buffer_free(&job->base_records);
}
