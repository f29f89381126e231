#include "host/exploring.h"
#include "base/error.h"
#include "host/internal.h"
#include "host/snapshot.h"
#include "model/model.h"
#include <inttypes.h>

/// What the games of one exploration have in common.
typedef struct {
    carom_run *first; ///< It is only read while they play.
    carom_game_class class;
    bool *spawned;      ///< By target: some game has had an actor of its name.
    _Atomic bool heard; ///< The script has asked about one of the keys.
} shared;

typedef struct {
    carom_snapshot *run;
    carom_actor actor;
    carom_sighting seen;
    uint64_t state;
} saved_game;

struct carom_game {
    shared *all;
    carom_run_def def;
    carom_watch watch;
    carom_budget *room; ///< For its snapshots.
    carom_run *run;
    saved_game start; ///< With no snapshot, if the run cannot be saved.
};

static saved_game save_with(carom_game *game, const carom_allocator *allocator) {
    const carom_trial *trial = game->run->trial;
    bool can = carom_run_can_be_saved(game->run);
    return (saved_game){can ? carom_run_save(game->run, allocator) : NULL, trial->referee.actor,
                        trial->referee.seen, trial->turn.state};
}

static void *save(carom_game *game) {
    saved_game *saved = carom_allocate(NULL, 1, sizeof *saved);
    if (saved) *saved = save_with(game, carom_budget_allocator(game->room));
    if (saved && saved->run) return saved;
    carom_free(NULL, saved);
    return NULL;
}

static void drop(void *snapshot) {
    carom_snapshot_destroy(((saved_game *)snapshot)->run);
    carom_free(NULL, snapshot);
}

static int begin(lua_State *L) {
    carom_lua_memory_drop_ballast(L);              // Less garbage makes smaller snapshots.
    bool *asked = carom_run_of(L)->controls.asked; // Listing the keys has set these.
    memset(asked, 0, CAROM_MAX_KEYS * sizeof *asked);
    return carom_trial_open(L);
}

static bool restart(carom_game *game) {
    carom_run *old = game->run;
    carom_snapshot_destroy(game->start.run);
    game->start.run = NULL;
    game->run = carom_run_create(&game->def);
    // The names that have been given are part of what the game has found out.
    if (old && game->run) {
        carom_names fresh = game->run->names;
        game->run->names = old->names;
        old->names = fresh;
    }
    carom_run_destroy(old);
    if (!game->run) return false;
    carom_run_guard(game->run, begin);
    if (game->run->state != CAROM_RUN_PLAYING ||
        game->run->trial->rules.targets.count != game->all->first->trial->rules.targets.count)
        return false;
    game->start = save_with(game, NULL);
    return game->start.run || !carom_run_can_be_saved(game->run);
}

static bool restore(carom_game *game, void *snapshot) {
    const saved_game *saved = snapshot ? snapshot : &game->start;
    if (!saved->run) return restart(game);
    carom_trial *trial = game->run->trial;
    trial->referee.actor = saved->actor;
    trial->referee.seen = saved->seen;
    trial->referee.touched.count = 0;
    trial->turn = (carom_turn){&trial->referee, .state = saved->state};
    return carom_run_restore(game->run, saved->run);
}

static carom_turn look(carom_game *game) {
    return game->run->trial->turn;
}

static int step_and_look(lua_State *L) {
    carom_run_step_world(L);
    carom_trial_look(L);
    return 0;
}

static carom_turn tick(carom_game *game, uint32_t keys) {
    carom_run *run = game->run;
    if (!carom_trial_hold(run, keys)) run->state = CAROM_RUN_FAILED;
    carom_run_guard(run, step_and_look);
    for (uint32_t i = 0; i < run->trial->rules.key_count && !game->all->heard; i++)
        if (run->controls.asked[run->trial->keys[i]]) game->all->heard = true;
    carom_turn turn = run->trial->turn;
    turn.over |= run->state == CAROM_RUN_ENDED;
    if (run->state == CAROM_RUN_FAILED) turn.broken = carom_run_error(run);
    turn.hung = carom_run_was_stopped(run);
    return turn;
}

static void close_game(carom_game *game) {
    const carom_run *first = game->all->first;
    for (size_t i = 0; game->run && i < first->trial->rules.targets.count; i++)
        game->all->spawned[i] |=
            carom_names_have(&game->run->names, first->trial->rules.targets.items[i].name);
    for (size_t i = 0; first->def.watch && i < game->watch.files.count; i++)
        carom_watch_note_stamp(first->def.watch, game->watch.files.items[i].path,
                               game->watch.files.items[i].stamp);
    carom_snapshot_destroy(game->start.run);
    carom_run_destroy(game->run);
    carom_model_cache_destroy(game->def.models);
    carom_watch_free(&game->watch);
    carom_budget_release(game->room);
    carom_free(NULL, game);
}

/// It shares nothing that changes with any other run, since it plays on a thread of its own.
static carom_game *open_game(void *context, size_t bytes) {
    carom_game *game = carom_allocate(NULL, 1, sizeof *game);
    if (!game) return NULL;
    game->all = context;
    const carom_run_def *given = &game->all->first->def;
    game->def = (carom_run_def){
        .script = given->script,
        .exploration = given->exploration ? given->exploration : given->test,
        .declared = given->declared,
        .seed = given->seed,
        .settings = given->settings,
        .setting_count = given->setting_count,
        .threads = 1,
        .unsafe = given->unsafe,
        .allowed = given->allowed,
        .allowed_count = given->allowed_count,
        .time_limit = given->time_limit,
        .least_engine_limit = given->least_engine_limit,
        .memory_limit = given->memory_limit,
        .other_memory = given->other_memory + given->memory_limit, // The archive and snapshots.
        .watch = &game->watch,
        .models = carom_model_cache_create(),
    };
    game->room = carom_budget_create(bytes);
    if (game->room) return game;
    carom_model_cache_destroy(game->def.models);
    carom_free(NULL, game);
    return NULL;
}

/// Each job has the game's memory several times over: as it plays, and at its start.
static uint32_t jobs_that_fit(const carom_run *run, uint32_t wanted) {
    size_t each = 4 * (run->lua_memory.used + carom_budget_used(run->memory.budget));
    size_t fit = (run->def.memory_limit << 20) / 4 / each;
    return fit >= wanted ? wanted : fit > 0 ? (uint32_t)fit : 1;
}

static carom_explore_def def_of(carom_run *run, shared *all, uint32_t jobs) {
    carom_world *world = carom_run_world(run);
    const carom_rules *rules = &run->trial->rules;
    *all = (shared){run,
                    {all, open_game, restart, close_game, look, tick, save, restore, drop,
                     carom_world_tick_rate(world)},
                    .spawned = carom_allocate(NULL, rules->targets.count, sizeof(bool))};
    return (carom_explore_def){rules,
                               world,
                               run->trial->referee.actor,
                               rules->key_count ? &all->class : NULL,
                               carom_trial_name_of,
                               run,
                               .seed = (uint64_t)run->def.seed,
                               .ticks = run->trial->ticks,
                               .jobs = jobs_that_fit(run, jobs),
                               .memory = run->def.memory_limit << 20};
}

/// A search that has run its course shows up mistakes in the options, which would make it vain.
static carom_status check_options(const shared *all, const carom_exploration *result,
                                  carom_error *error) {
    if (result->end != CAROM_SEARCH_COMPLETE || all->first->trial->rules.key_count == 0)
        return CAROM_OK;
    if (!all->heard && result->findings.count == 0)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "the script never asks carom.input about any of the keys; list those "
                          "that move the actor");
    for (size_t i = 0; i < result->findings.count; i++) {
        const carom_finding *finding = &result->findings.items[i];
        if (finding->claim.kind == CAROM_FINDING_UNREACHED && !finding->id &&
            !all->spawned[finding->claim.value])
            return CAROM_FAIL(error, CAROM_INVALID,
                              "no actor has been named '%.200s', at the start or in any play; mend "
                              "that name in reach",
                              finding->name.bytes);
    }
    return CAROM_OK;
}

static carom_status explore(carom_run *run, const carom_exploring_options *options,
                            carom_exploration *result, carom_error *error) {
    shared all;
    carom_explore_def def = def_of(run, &all, options->jobs);
    *result = (carom_exploration){0};
    if (!all.spawned) return CAROM_FAIL_MEMORY(error);
    if (options->ticks) def.ticks = options->ticks;
    def.full_report = options->full_report;
    def.progress = options->progress;
    def.progress_context = options->progress_context;
    carom_status status = carom_explore(&def, result, error);
    if (status == CAROM_OK) status = check_options(&all, result, error);
    carom_free(NULL, all.spawned);
    return status;
}

carom_status carom_run_explore(carom_run *run, const carom_exploring_options *options,
                               carom_exploration *result, carom_error *error) {
    *result = (carom_exploration){0};
    if (options->cell > 0) run->trial->rules.cell = options->cell;
    carom_run_guard(run, carom_trial_open);
    if (run->state != CAROM_RUN_PLAYING)
        return CAROM_FAIL(error, CAROM_INVALID, "%.500s",
                          run->quit ? "the script called carom.quit before it could be explored"
                                    : carom_run_error(run));
    carom_error cause;
    carom_status status = explore(run, options, result, &cause);
    if (status == CAROM_OK) return status;
    carom_buffer_clear(&run->scratch);
    carom_trial_add_source(run->trial, &run->scratch);
    return CAROM_FAIL(error, status, "%.150s%.350s", carom_buffer_string(&run->scratch),
                      cause.message);
}

static void list_findings(carom_run *run, carom_exploration *result) {
    carom_buffer *text = &run->trial->answer;
    size_t count = result->findings.count;
    if (count == 0) return;
    carom_trial_add_source(run->trial, text);
    carom_buffer_format(text, "%zu finding%s in %" PRIu64 " ticks", count, count == 1 ? "" : "s",
                        result->ticks);
    for (size_t i = 0; i < count; i++)
        carom_buffer_format(text, "\n  %s: %s",
                            carom_finding_words[result->findings.items[i].claim.kind],
                            carom_buffer_string(&result->findings.items[i].message));
    carom_buffer_add(text, "\n  for tests, recordings and a map: carom explore ");
    carom_buffer_add_quoted(text, run->def.script);
    if (result->end == CAROM_SEARCH_HUNG) return;
    run->trial->culprit = result->findings.items[0].claim.route;
    result->findings.items[0].claim.route = (carom_route){0};
}

static carom_status look_for_way_out(carom_run *run, carom_error *error) {
    carom_trial *trial = run->trial;
    shared all;
    carom_explore_def def = def_of(run, &all, 1);
    if (!all.spawned) return CAROM_FAIL_MEMORY(error);
    // A level's walker is taken from where it stands. A script's game is played again.
    bool trapped = false;
    carom_status status = carom_try_to_escape(&def, def.game ? &trial->route : NULL, trial->refuges,
                                              trial->refuge_count, &trapped, error);
    carom_free(NULL, all.spawned);
    if (!trapped) return status;
    carom_buffer_add(&trial->answer, "the actor is stuck for good: no way out was found from ");
    carom_add_point(&trial->answer, trial->referee.seen.feet);
    return status;
}

void carom_run_serve_search(carom_run *run) {
    carom_trial *trial = run->trial;
    carom_buffer_clear(&trial->answer);
    carom_error error;
    carom_status status = CAROM_OK;
    if (trial->request == CAROM_ASKS_FOR_A_WAY_OUT) {
        status = look_for_way_out(run, &error);
    } else {
        carom_exploration result;
        status = explore(run, &(carom_exploring_options){.jobs = 1}, &result, &error);
        if (status == CAROM_OK) list_findings(run, &result);
        carom_exploration_free(&result);
    }
    if (status != CAROM_OK && trial->refuge_count == 0)
        carom_trial_add_source(trial, &trial->answer);
    if (status != CAROM_OK) carom_buffer_add(&trial->answer, error.message);
    if (trial->answer.failed) run->state = CAROM_RUN_FAILED;
    trial->request = CAROM_ASKS_NOTHING;
}

const carom_rules *carom_run_rules(const carom_run *run) {
    return &run->trial->rules;
}

const char *carom_run_explored_key(const carom_run *run, uint32_t bit) {
    return carom_key_names[run->trial->keys[bit]];
}

uint64_t carom_run_explorer(const carom_run *run) {
    return carom_actor_id(carom_run_world(run), run->trial->referee.actor);
}
