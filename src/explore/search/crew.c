#include "explore/search/crew.h"
#include "base/error.h"
#include "explore/players/walker.h"

/// More snapshots than this save next to nothing, however much memory is allowed.
static const size_t MOST_SNAPSHOT_BYTES = (size_t)256 << 20;

static carom_player *make_player(const carom_explore_def *def) {
    if (!def->game) return carom_walker_player_create(def->world, def->actor, def->rules);
    // A snapshot also keeps the blocks that it is a copy of, so this may come to twice as much.
    size_t bytes = def->memory / 8 / def->jobs;
    return carom_key_player_create(def->game, def->rules,
                                   bytes < MOST_SNAPSHOT_BYTES ? bytes : MOST_SNAPSHOT_BYTES);
}

static carom_status make_still_world(carom_crew *crew, carom_error *error) {
    carom_actor_list actors;
    CAROM_TRY(carom_world_create(NULL, &crew->still, error));
    CAROM_TRY(carom_world_copy(crew->still, crew->def->world, error));
    CAROM_TRY(carom_world_actors(crew->still, &actors, error));
    for (size_t i = 0; i < actors.count; i++) {
        carom_actor_def def;
        carom_actor_get(crew->still, actors.items[i], &def);
        if (def.type == CAROM_STATIC) continue;
        def.collision = (carom_collision){0};
        CAROM_TRY(
            carom_actor_set(crew->still, actors.items[i], &def, CAROM_FIELD_COLLISION, error));
    }
    return CAROM_OK;
}

carom_status carom_crew_open(carom_crew *crew, const carom_explore_def *def, carom_error *error) {
    *crew = (carom_crew){def, .threads = carom_workers_create(NULL, def->jobs)};
    if (!crew->threads || !CAROM_RESERVE_ZEROED(NULL, &crew->players, def->jobs))
        return CAROM_FAIL_MEMORY(error);
    crew->players.count = def->jobs;
    crew->players.items[0] = make_player(def);
    if (!crew->players.items[0]) return CAROM_FAIL_MEMORY(error);
    return make_still_world(crew, error);
}

void carom_crew_close(carom_crew *crew) {
    for (size_t i = 0; i < crew->players.count; i++)
        if (crew->players.items[i]) crew->players.items[i]->destroy(crew->players.items[i]);
    CAROM_RELEASE(NULL, &crew->players);
    carom_workers_destroy(crew->threads);
    carom_world_destroy(crew->still);
}

carom_player *carom_crew_player(carom_crew *crew, uint32_t worker) {
    carom_player **player = &crew->players.items[worker];
    if (!*player && !crew->failed) *player = make_player(crew->def);
    if (!*player) crew->failed = true;
    return *player;
}

static void work(void *context, uint32_t worker, size_t begin, size_t end) {
    carom_crew *crew = context;
    for (size_t i = begin; i < end && i < crew->count; i++) {
        carom_player *player = carom_crew_player(crew, worker);
        if (player) crew->job(crew->context, player, i);
    }
}

bool carom_crew_run(carom_crew *crew, size_t count, carom_crew_job job, void *context) {
    crew->job = job;
    crew->context = context;
    crew->count = count;
    // The pool keeps a few jobs to one thread, but even two of these are worth sharing.
    carom_workers_run(crew->threads, count > 1 ? count + CAROM_FEWEST_SHARED_BATCHES : count, 1,
                      work, crew);
    return !crew->failed;
}

void carom_crew_forget(carom_crew *crew) {
    for (size_t i = 0; i < crew->players.count; i++) {
        carom_player *player = crew->players.items[i];
        if (player && player->forget) player->forget(player);
    }
}
