#include "host/session.h"
#include "base/arena.h"
#include "host/checkpoints.h"
#include "model/model.h"
#include "platform/clock.h"
#include "platform/interrupt.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    TICKS_BETWEEN_SPELLING_CHECKS = 60,
    TICKS_KEPT_AT_FIRST = 600, ///< By a replay of over twice as many.
};

/// Of an update's time, which is the rest of the play's.
static const double FILLER_SHARE = 0.15;

typedef CAROM_ARRAY(carom_setting) setting_list;

/// A run, and what it borrows.
typedef struct {
    carom_run *run;
    setting_list settings;
    size_t fed; ///< How much of the input log it has been given.
    uint64_t history_from;
    carom_checkpoints checkpoints;
} owned_run;

struct carom_session {
    carom_session_def def; ///< As it was given.
    carom_watch watch;
    carom_model_cache *models;
    setting_list settings; ///< For the next run.
    carom_arena texts;     ///< Of all those that have been set since the start.
    owned_run current, previous, next;
    owned_run filler;   ///< The same as the current run, but that it has all its history.
    bool lacks_history; ///< The current run does. The next update starts the filler.
    int played;         ///< Ticks since the last update, which the filler must outrun.
    carom_session_status status;
    carom_cause next_cause;
    carom_buffer saved;   ///< The file whose save started the next run.
    carom_buffer failure; ///< Why the last run failed to replace the current one.

    bool stalled; ///< A run is in the midst of its script, so none may be stepped or dropped.
    /// A replay that was called for meanwhile, unless this is CAROM_CAUSE_START.
    carom_cause deferred_cause;
    uint64_t deferred_target;

    carom_input_log input;
    bool held[CAROM_MAX_KEYS];  ///< As the end of the log leaves them.
    carom_input_change pointer; ///< The latest, which only a tick puts in the log.
    bool pointer_moved;
    double dx, dy; ///< The mouse's travel since the last tick.
};

static void drop(owned_run *old) {
    carom_checkpoints_free(&old->checkpoints);
    carom_run_destroy(old->run);
    CAROM_RELEASE(NULL, &old->settings);
    *old = (owned_run){0};
}

static const char *stalled(void *context, const char *where, int seconds);

static bool make_run(carom_session *session, owned_run *made, bool silent, uint64_t history_from) {
    const setting_list *settings =
        made == &session->filler ? &session->current.settings : &session->settings;
    if (!CAROM_RESERVE(NULL, &made->settings, settings->count)) return false;
    CAROM_COPY(&made->settings, settings);
    carom_run_def def = session->def.run;
    def.watch = &session->watch;
    def.models = session->models;
    def.provisional = made != &session->current;
    def.stalled = stalled;
    def.stalled_context = session;
    def.settings = made->settings.items;
    def.setting_count = made->settings.count;
    def.history_from = made->history_from = history_from;
    if (silent) def.output = def.events = NULL;
    made->run = carom_run_create(&def);
    return made->run != NULL;
}

static void log_error(const carom_session *session, const char *prefix, const char *error) {
    if (session->def.log && error) (void)fprintf(session->def.log, "%s%s\n", prefix, error);
}

carom_session *carom_session_create(const carom_session_def *def) {
    carom_session *session = calloc(1, sizeof *session);
    if (!session) return NULL;
    session->def = *def;
    session->models = carom_model_cache_create();
    bool copied = true;
    for (size_t i = 0; i < def->run.setting_count; i++)
        copied &= CAROM_APPEND(NULL, &session->settings, def->run.settings[i]);
    if (copied && make_run(session, &session->current, false, 0)) {
        log_error(session, "", carom_run_error(session->current.run));
        return session;
    }
    carom_session_destroy(session);
    return NULL;
}

void carom_session_destroy(carom_session *session) {
    if (!session) return;
    if (session->current.run) carom_run_warn_of_misspelling(session->current.run);
    drop(&session->next);
    drop(&session->filler);
    drop(&session->current);
    drop(&session->previous);
    carom_model_cache_destroy(session->models);
    carom_watch_free(&session->watch);
    CAROM_RELEASE(NULL, &session->settings);
    carom_arena_clear(&session->texts);
    carom_buffer_free(&session->saved);
    carom_buffer_free(&session->failure);
    CAROM_RELEASE(NULL, &session->input);
    free(session);
}

/// A recording must be whole, and an unsafe script's deeds are not to be done once more.
static bool may_lack_history(const carom_run_def *def) {
    return def->history && !def->test && !def->unsafe &&
           !(def->outputs && def->outputs->paths[CAROM_OUTPUT_RECORDING]);
}

/// Plays one tick, with its part of the log.
static void step_run(const carom_session *session, owned_run *playing) {
    uint64_t tick = carom_run_tick(playing->run) + 1;
    while (playing->fed < session->input.count && session->input.items[playing->fed].tick <= tick)
        carom_run_input(playing->run, session->input.items[playing->fed++]);
    double began = carom_processor_seconds();
    carom_run_step(playing->run);
    // A replay that lacks history gives way to its filler, which takes its own.
    if (may_lack_history(&session->def.run) &&
        (playing != &session->next || !playing->history_from))
        carom_checkpoints_note(&playing->checkpoints, playing->run, playing->fed,
                               carom_processor_seconds() - began);
}

static void log_input(carom_session *session, carom_input_change change) {
    if (session->def.run.test) return; // A test gives its own input.
    change.tick = carom_run_tick(session->current.run) + 1;
    if (CAROM_APPEND(NULL, &session->input, change) && carom_input_is_key(&change))
        session->held[change.key] = change.kind == CAROM_INPUT_PRESS;
}

/// Forgets the input that the current run has not been given, but for the keys that are held now.
static void cut_input(carom_session *session) {
    bool held[CAROM_MAX_KEYS];
    memcpy(held, session->held, sizeof held);
    memset(session->held, 0, sizeof held);
    session->input.count = session->current.fed;
    for (size_t i = 0; i < session->input.count; i++) {
        const carom_input_change *change = &session->input.items[i];
        if (carom_input_is_key(change))
            session->held[change->key] = change->kind == CAROM_INPUT_PRESS;
    }
    for (uint32_t key = 0; key < CAROM_MAX_KEYS; key++)
        if (held[key] != session->held[key])
            carom_session_key(session, carom_key_names[key], held[key]);
    session->pointer_moved = session->pointer.kind == CAROM_INPUT_POINTER;
}

static void take_over(carom_session *session) {
    drop(&session->previous);
    carom_checkpoints_free(&session->current.checkpoints);
    session->previous = session->current;
    session->current = session->next;
    session->next = (owned_run){0};
    drop(&session->filler);
    session->lacks_history = session->current.history_from > 0;
    carom_run *run = session->current.run;
    carom_run_adopt(run, session->def.run.output, session->def.run.events);
    if (carom_run_tick(run) != carom_run_tick(session->previous.run)) cut_input(session);
    // A run that stopped short may yet read the rest of the files.
    if (carom_run_tick(run) >= carom_run_tick(session->previous.run))
        carom_watch_prune(&session->watch);
    carom_model_cache_trim(session->models);
    carom_buffer_clear(&session->failure);
    session->status.generation++;
    session->status.cause = session->next_cause;
    if (session->def.log && session->next_cause == CAROM_CAUSE_SAVE)
        (void)fprintf(session->def.log, "reloaded %s at tick %" PRIu64 "\n",
                      carom_buffer_string(&session->saved), carom_run_tick(run));
}

static void give_up(carom_session *session, const char *error) {
    carom_buffer_clear(&session->failure);
    carom_buffer_add(&session->failure, error);
    log_error(session, "reload failed: ", error);
    drop(&session->next);
}

/// Ends the replay, if it has caught up or can go no further.
static void end_replay_if_done(carom_session *session) {
    carom_run *run = session->next.run;
    carom_run_state state = carom_run_state_of(run);
    if (state == CAROM_RUN_FAILED)
        give_up(session, carom_run_error(run));
    else if (state == CAROM_RUN_ENDED || carom_run_tick(run) >= session->status.target)
        take_over(session);
}

static uint64_t first_tick_to_keep(const carom_run_def *def, uint64_t target) {
    return !may_lack_history(def) || target <= 2 * (uint64_t)TICKS_KEPT_AT_FIRST
               ? 0
               : target - TICKS_KEPT_AT_FIRST;
}

static void start_replay(carom_session *session, carom_cause cause, uint64_t target) {
    if (session->stalled) {
        if (session->deferred_cause != CAROM_CAUSE_SAVE) session->deferred_cause = cause;
        session->deferred_target = target;
        return;
    }
    // If a slider restarts the replay of a save, the log must still report the save.
    if (!session->next.run || session->next_cause != CAROM_CAUSE_SAVE) session->next_cause = cause;
    drop(&session->next);
    session->status.target = target;
    if (make_run(session, &session->next, target > 0 || cause != CAROM_CAUSE_SAVE,
                 first_tick_to_keep(&session->def.run, target)))
        end_replay_if_done(session);
    else
        give_up(session, "out of memory");
}

/// The tick at which the play is to go on.
static uint64_t resume_tick(const carom_session *session) {
    if (session->deferred_cause != CAROM_CAUSE_START) return session->deferred_target;
    if (session->next.run) return session->status.target;
    return session->current.run ? carom_run_tick(session->current.run) : 0;
}

static void reload_for(carom_session *session, const char *path) {
    carom_buffer_clear(&session->saved);
    carom_buffer_add(&session->saved, path);
    bool over =
        !session->current.run || carom_run_state_of(session->current.run) != CAROM_RUN_PLAYING;
    bool restart = session->def.restart || (session->def.run.test && (over || session->stalled));
    start_replay(session, CAROM_CAUSE_SAVE, restart ? 0 : resume_tick(session));
}

static void look_for_a_save(carom_session *session) {
    const char *saved = carom_watch_poll(&session->watch);
    if (saved) reload_for(session, saved);
}

static const char *stalled(void *context, const char *where, int seconds) {
    static const char *const reasons[] = {[CAROM_CAUSE_SAVE] = "a file was saved",
                                          [CAROM_CAUSE_PARAM] = "a param was changed",
                                          [CAROM_CAUSE_REWIND] = "the play was taken back"};
    carom_session *session = context;
    const carom_run_def *given = &session->def.run;
    session->stalled = true;
    const char *reason =
        given->stalled ? given->stalled(given->stalled_context, where, seconds) : NULL;
    look_for_a_save(session);
    session->stalled = false;
    return reason ? reason : reasons[session->deferred_cause];
}

static bool filler_is_behind(const carom_session *session) {
    const carom_run *run = session->current.run, *filler = session->filler.run;
    // A run that has stopped may have done so in the midst of a further tick.
    return carom_run_state_of(filler) == CAROM_RUN_PLAYING &&
           carom_run_tick(filler) <
               carom_run_tick(run) + (carom_run_state_of(run) != CAROM_RUN_PLAYING);
}

/// Lets the filler take over, unless a limit on time or a changed file has made it another run.
static void end_filling(carom_session *session) {
    carom_run *run = session->current.run, *filler = session->filler.run;
    if (filler && carom_run_state_of(filler) == carom_run_state_of(run) &&
        carom_run_hash(filler) == carom_run_hash(run)) {
        owned_run old = session->current;
        session->current = session->filler;
        session->filler = old;
        carom_run_warn_of_misspelling(filler); // Unheard, since the other has warned already.
        carom_run_adopt(filler, session->def.run.output, session->def.run.events);
        session->status.generation++;
        session->status.cause = CAROM_CAUSE_HISTORY;
    }
    drop(&session->filler);
}

static void fill_history(carom_session *session, double seconds) {
    double deadline = carom_now() + seconds;
    if (session->lacks_history) {
        session->lacks_history = false;
        if (!make_run(session, &session->filler, true, 0)) end_filling(session);
    }
    for (int ticks = 1; session->filler.run && !carom_interrupted(); ticks++) {
        if (filler_is_behind(session))
            step_run(session, &session->filler);
        else
            end_filling(session);
        if (ticks > 2 * session->played && carom_now() >= deadline) break;
    }
}

void carom_session_update(carom_session *session, double seconds) {
    double deadline = carom_now() + seconds;
    carom_cause deferred = session->deferred_cause;
    session->deferred_cause = CAROM_CAUSE_START;
    if (deferred != CAROM_CAUSE_START)
        start_replay(session, deferred, session->deferred_target);
    else
        look_for_a_save(session);
    if (!session->next.run) fill_history(session, FILLER_SHARE * seconds);
    session->played = 0;
    while (session->next.run && !carom_interrupted()) {
        step_run(session, &session->next);
        end_replay_if_done(session);
        if (carom_now() >= deadline) break;
    }
}

static bool is_waiting(const carom_session *session) {
    return session->stalled || session->next.run || session->deferred_cause != CAROM_CAUSE_START;
}

bool carom_session_step(carom_session *session) {
    carom_run *run = session->current.run;
    if (is_waiting(session) || carom_run_state_of(run) != CAROM_RUN_PLAYING) return false;
    if (session->pointer_moved) log_input(session, session->pointer);
    session->pointer_moved = false;
    carom_input_change travel = {.kind = CAROM_INPUT_MOUSE, .dx = session->dx, .dy = session->dy};
    if (travel.dx != 0 || travel.dy != 0) log_input(session, travel);
    session->dx = session->dy = 0;
    session->played += session->filler.run != NULL;
    size_t logged = session->input.count;
    step_run(session, &session->current);
    // Input that came while the script was stalled missed this tick, so it is logged for the next.
    for (; logged < session->input.count; logged++)
        session->input.items[logged].tick = carom_run_tick(run) + 1;
    // A session may never end, so misspelt names are looked for as it goes.
    if (carom_run_tick(run) % TICKS_BETWEEN_SPELLING_CHECKS == 0)
        carom_run_warn_of_misspelling(run);
    log_error(session, "", carom_run_error(run));
    return true;
}

void carom_session_key(carom_session *session, const char *name, bool down) {
    uint32_t key = carom_key_find(name);
    if (key == CAROM_NO_KEY || session->held[key] == down) return;
    log_input(session, (carom_input_change){.kind = down ? CAROM_INPUT_PRESS : CAROM_INPUT_RELEASE,
                                            .key = key});
}

void carom_session_pointer(carom_session *session, carom_vec from, carom_vec to) {
    if (carom_equal(from, session->pointer.from) && carom_equal(to, session->pointer.to)) return;
    session->pointer = (carom_input_change){.kind = CAROM_INPUT_POINTER, .from = from, .to = to};
    session->pointer_moved = true;
}

void carom_session_mouse(carom_session *session, double dx, double dy) {
    session->dx += dx;
    session->dy += dy;
}

/// Takes the current run itself back, if it has a checkpoint shortly before the tick.
static bool rewind_at_once(carom_session *session, uint64_t tick) {
    owned_run *current = &session->current;
    if (is_waiting(session) || current->checkpoints.list.count == 0) return false;
    uint64_t first = carom_history_summarize(carom_run_history(current->run)).first;
    const carom_checkpoint *from = carom_checkpoints_find(&current->checkpoints, first, tick);
    carom_run *past = from ? carom_run_go_back(current->run, from->snapshot, from->tick) : NULL;
    if (!past) return false;
    drop(&session->previous);
    drop(&session->filler);
    session->previous.run = past;
    session->lacks_history = true;
    session->status.generation++;
    session->status.cause = CAROM_CAUSE_REWIND;
    current->fed = from->fed;
    carom_checkpoints_cut(&current->checkpoints, from);
    carom_run_adopt(current->run, NULL, NULL);
    while (carom_run_tick(current->run) < tick &&
           carom_run_state_of(current->run) == CAROM_RUN_PLAYING)
        step_run(session, current);
    carom_run_adopt(current->run, session->def.run.output, session->def.run.events);
    cut_input(session);
    return true;
}

void carom_session_rewind(carom_session *session, uint64_t tick) {
    if (tick < resume_tick(session) && !rewind_at_once(session, tick))
        start_replay(session, CAROM_CAUSE_REWIND, tick);
}

void carom_session_set_param(carom_session *session, const char *name, const char *text) {
    setting_list *list = &session->settings;
    carom_setting set = {carom_arena_text(&session->texts, name),
                         carom_arena_text(&session->texts, text)};
    if (session->texts.failed || !CAROM_RESERVE(NULL, list, list->count + 1)) {
        give_up(session, "out of memory");
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, name) != 0) list->items[kept++] = list->items[i];
    if (text) list->items[kept++] = set;
    list->count = kept;
    start_replay(session, CAROM_CAUSE_PARAM, resume_tick(session));
}

void carom_session_cut_short(carom_session *session) {
    if (session->next.run && !session->stalled) take_over(session);
}

carom_session_status carom_session_status_of(const carom_session *session) {
    carom_session_status status = session->status;
    status.replaying = session->next.run != NULL;
    status.filling = session->lacks_history || session->filler.run;
    status.replayed = status.replaying ? carom_run_tick(session->next.run) : 0;
    status.error = session->failure.length > 0 ? session->failure.bytes
                                               : carom_run_error(session->current.run);
    const carom_outputs *outputs = session->def.run.outputs;
    if (outputs && outputs->fault.status) status.unwritten = outputs->fault.message;
    if (outputs && outputs->clash.status) status.unwritten = outputs->clash.message;
    return status;
}

bool carom_session_has_read(const carom_session *session, const char *path) {
    return carom_watch_find(&session->watch, path) != NULL;
}

const carom_run *carom_session_run(const carom_session *session) {
    return session->current.run;
}

const carom_run_def *carom_session_run_def(const carom_session *session) {
    return &session->def.run;
}

const carom_run *carom_session_previous_run(const carom_session *session) {
    return session->previous.run;
}
