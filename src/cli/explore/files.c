// The files of an exploration. A file is named for its kind and place, so a later exploration
// replaces only those of the same finding; the rest stay, as tests of what has been mended.
#include "cli/explore/session.h"
#include "cli/options/results.h"
#include "host/files/project.h"
#include "platform/draft.h"
#include "platform/folder.h"
#include <errno.h>
#include <inttypes.h>

typedef struct {
    carom_explore_session *session;
    CAROM_ARRAY(const char *) allowed; ///< The def's, and then `needed`.
    carom_folder_names needed;         ///< The folders that the tests must be allowed besides.
} keeper;

void carom_finding_files_free(carom_finding_files *files) {
    carom_buffer_free(&files->test);
    carom_buffer_free(&files->recording);
    carom_buffer_free(&files->picture);
    carom_buffer_free(&files->title);
}

static void fail_to_write(carom_explore_session *session, const char *message) {
    carom_complain(0, "%s", message);
    session->write_failed = true;
}

static bool may_write(carom_explore_session *session, const char *path) {
    bool used = carom_is_in_use(session->arguments, session->def.watch, path);
    if (used)
        carom_complain(0, "%s is left as it is, since the game reads it or --junit names it", path);
    session->write_failed |= used;
    return !used;
}

/// As "carom-findings/keep-fall-x3y0z-12", and the title of the test.
static void name_files(carom_buffer *stem, const carom_explore_session *session, size_t index) {
    static const char *const titles[] = {[CAROM_FINDING_FALL] = "nothing falls out of the level at",
                                         [CAROM_FINDING_TRAP] = "there is a way out from",
                                         [CAROM_FINDING_UNREACHED] = "something reaches",
                                         [CAROM_FINDING_TOUCHED] = "the route does not touch",
                                         [CAROM_FINDING_BROKEN] = "no rule is broken at",
                                         [CAROM_FINDING_REACHED] = "the route reaches"};
    const carom_finding *finding = carom_outcome_at(session, index);
    carom_finding_kind kind = finding->claim.kind;
    carom_buffer *title = &session->files[index].title;
    const char *file = carom_path_name(session->def.script);
    carom_add_folder(stem, session->folder ? session->folder : ".");
    carom_add_slug(stem, file, strcspn(file, "."));
    if (session->number > 1) carom_buffer_format(stem, "%zu-", session->number);
    carom_buffer_format(stem, "%s-",
                        kind == CAROM_FINDING_REACHED ? "route" : carom_finding_words[kind]);
    carom_buffer_format(title, "%s ", titles[kind]);
    carom_vec at = finding->claim.position;
    if (kind == CAROM_FINDING_FALL || kind == CAROM_FINDING_TRAP || kind == CAROM_FINDING_BROKEN) {
        carom_add_point(title, at);
        carom_buffer_format(stem, "x%.0fy%.0fz%.0f", round(at.x) + 0.0, round(at.y) + 0.0,
                            round(at.z) + 0.0);
    } else {
        carom_buffer_format(title, "'%s' (%" PRIu64 ")", carom_buffer_string(&finding->name),
                            finding->id);
        carom_add_slug(stem, finding->name.bytes, finding->name.length);
        carom_buffer_format(stem, "%" PRIu64, finding->id);
    }
    size_t alike = 0;
    for (size_t i = 0; i < index; i++) {
        const char *test = carom_buffer_string(&session->files[i].test);
        alike += strncmp(test, carom_buffer_string(stem), stem->length) == 0 &&
                 strchr("-_", test[stem->length]);
    }
    if (alike > 0) carom_buffer_format(stem, "-%zu", alike + 1);
}

/// A test may read less than the command could, if the game is outside the test's project.
static bool find_needed_folders(keeper *self) {
    carom_explore_session *session = self->session;
    const carom_watch *read = session->def.watch;
    carom_buffer test = {0};
    carom_add_folder(&test, session->folder);
    carom_buffer_add(&test, "a_test.lua");
    bool whole = true;
    for (size_t i = 0; whole && i < session->def.allowed_count; i++)
        whole = CAROM_APPEND(NULL, &self->allowed, session->def.allowed[i]);
    for (size_t i = 0; whole && i < read->files.count && !session->def.unsafe; i++) {
        carom_project project = {carom_buffer_string(&test), self->allowed.items,
                                 self->allowed.count, .found = false};
        const char *path = read->files.items[i].path;
        carom_buffer folder = {0};
        if (carom_path_taken(path) && carom_project_refuse(&project, path, true) &&
            !carom_path_resolve(path, &folder) && carom_path_go_up(&folder) &&
            (whole = CAROM_APPEND(NULL, &self->needed, folder.bytes)))
            whole = CAROM_APPEND(NULL, &self->allowed, folder.bytes);
        else
            carom_buffer_free(&folder);
        carom_project_free(&project);
    }
    for (size_t i = 0; i < self->allowed.count; i++) {
        carom_buffer_add(&session->flags, " --allow=");
        carom_buffer_add_quoted(&session->flags, self->allowed.items[i]);
    }
    if (session->def.unsafe) carom_buffer_add(&session->flags, " --unsafe");
    carom_buffer_free(&test);
    return whole;
}

static bool write_test(carom_explore_session *session, size_t index, const char *path) {
    carom_buffer lua = {0};
    carom_add_finding_test(&lua, session, carom_outcome_at(session, index),
                           carom_buffer_string(&session->files[index].title));
    carom_draft draft;
    carom_error error;
    carom_status status = carom_draft_open(&draft, path, &error);
    if (status == CAROM_OK) {
        (void)fputs(carom_buffer_string(&lua), draft.file);
        status = carom_draft_close(&draft, lua.failed ? ENOMEM : 0, &error);
    }
    carom_buffer_free(&lua);
    if (status != CAROM_OK) fail_to_write(session, error.message);
    return status == CAROM_OK;
}

/// Plays the test as `carom test` would, and records it if there is a path for that. Returns false
/// if it does not end as it was written to.
static bool play_test(const keeper *self, size_t index) {
    carom_explore_session *session = self->session;
    carom_finding_files *files = &session->files[index];
    carom_run_def def = session->def;
    def.script = files->test.bytes;
    def.source = def.exploration = NULL;
    def.test = files->title.bytes;
    def.declared = &(carom_test_info){.seeds = 1};
    def.setting_count = 0;
    def.allowed = self->allowed.items;
    def.allowed_count = self->allowed.count;
    def.output = NULL;
    def.watch = NULL;
    def.history = files->recording.length > 0;
    def.brief_data = false;
    carom_run *run = carom_run_create(&def);
    while (run && carom_run_step(run) == CAROM_RUN_PLAYING) continue;
    const char *fault = run ? carom_run_error(run) : "out of memory";
    bool is_route = index >= session->result.findings.count, as_written = is_route == !fault;
    if (fault && (is_route || !run || carom_run_tick(run) == 0) && !carom_interrupted())
        carom_complain(0, "%s does not play as it should: %s", def.script, fault);
    carom_history *history = run && as_written ? carom_run_history(run) : NULL;
    carom_error error;
    bool saved = history && carom_history_save(history, files->recording.bytes, &error) == CAROM_OK;
    if (history && !saved) fail_to_write(session, error.message);
    if (!saved) carom_buffer_clear(&files->recording);
    carom_run_destroy(run);
    return as_written;
}

static bool name_file(carom_explore_session *session, carom_buffer *path, const carom_buffer *stem,
                      const char *ending) {
    carom_buffer_format(path, "%s%s", carom_buffer_string(stem), ending);
    if (path->failed || !may_write(session, path->bytes)) carom_buffer_clear(path);
    return path->length > 0;
}

/// Returns false if the finding's test passes.
static bool keep_finding(const keeper *self, size_t index) {
    carom_explore_session *session = self->session;
    carom_finding_files *files = &session->files[index];
    carom_finding_kind kind = carom_outcome_at(session, index)->claim.kind;
    bool is_route = kind == CAROM_FINDING_REACHED, holds = true;
    carom_buffer stem = {0};
    name_files(&stem, session, index);
    if (session->folder && !is_route) name_file(session, &files->picture, &stem, ".png");
    if (session->folder && kind != CAROM_FINDING_UNREACHED && !carom_interrupted() &&
        name_file(session, &files->test, &stem, "_test.lua")) {
        if (!is_route || carom_option_given(session->arguments, "open"))
            name_file(session, &files->recording, &stem, ".carom");
        bool written = write_test(session, index, files->test.bytes);
        holds = !written || play_test(self, index);
        if (!holds) (void)remove(files->test.bytes);
        if (!holds || !written) carom_buffer_clear(&files->test);
        if (!written) carom_buffer_clear(&files->recording);
    }
    carom_buffer_free(&stem);
    return holds || is_route;
}

static void drop_finding(carom_explore_session *session, size_t index) {
    carom_finding_list *findings = &session->result.findings;
    carom_finding_free(&findings->items[index]);
    carom_finding_files_free(&session->files[index]);
    findings->count--;
    CAROM_COPY_ITEMS(findings->items + index, findings->items + index + 1, findings->count - index);
}

void carom_keep_findings(carom_explore_session *session) {
    keeper self = {.session = session};
    int fault = session->folder ? carom_folder_make(session->folder) : 0;
    if (fault) {
        carom_complain(0, "cannot make the folder %s: %s", session->folder,
                       carom_file_explain(fault));
        session->write_failed = true;
    }
    if (fault || (session->folder && !find_needed_folders(&self))) session->folder = NULL;
    for (size_t i = 0; i < carom_outcome_count(session);) {
        if (keep_finding(&self, i))
            i++;
        else
            drop_finding(session, i);
    }
    if (session->folder) {
        carom_add_folder(&session->map, session->folder);
        carom_buffer_format(&session->map, session->number > 1 ? "map-%zu.png" : "map.png",
                            session->number);
        if (session->map.failed || !may_write(session, session->map.bytes))
            carom_buffer_clear(&session->map);
    }
    CAROM_RELEASE(NULL, &self.allowed);
    carom_folder_names_free(&self.needed);
}
