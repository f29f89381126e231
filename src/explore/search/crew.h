// The threads of an exploration, each with its player, and the still world that they are judged by.
#pragma once
#include "explore/search/def.h"
#include "platform/pipeline.h"

typedef void (*carom_crew_job)(void *context, carom_player *player, size_t index);

typedef struct {
    const carom_explore_def *def;
    carom_world *still; ///< A copy of the world at the start, in which only statics block.
    carom_workers *threads;
    CAROM_ARRAY(carom_player *) players; ///< Each is made when its thread first has work.
    carom_crew_job job;
    void *context;
    size_t count;
    _Atomic bool failed;
} carom_crew;

/// Close it even if this fails.
carom_status carom_crew_open(carom_crew *crew, const carom_explore_def *def, carom_error *error);
void carom_crew_close(carom_crew *crew);
/// That thread's, or NULL if it cannot be made.
carom_player *carom_crew_player(carom_crew *crew, uint32_t worker);
/// Does the job for each index below `count`. False if a player could not be made.
bool carom_crew_run(carom_crew *crew, size_t count, carom_crew_job job, void *context);
/// The players' next visits are to another archive.
void carom_crew_forget(carom_crew *crew);
