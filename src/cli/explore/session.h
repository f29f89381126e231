// One exploration of the `explore` command: its run, what it found, and the files that it leaves.
#pragma once
#include "cli/arguments/command.h"
#include "host/exploring.h"

#define CAROM_DEFAULT_FINDINGS "carom-findings"

/// The paths of a finding's files, or of a route's. Each is empty if there is no such file.
typedef struct {
    carom_buffer test, recording, picture;
    carom_buffer title; ///< Of its test.
} carom_finding_files;

typedef struct {
    const carom_arguments *arguments;
    const char *name;         ///< Of a script's exploration; NULL for a level.
    const char *walk_options; ///< A level's, as a Lua table.
    const char *folder;       ///< NULL if no file is to be kept.
    size_t number;            ///< Among those of the script, from 1.
    carom_run_def def;
    carom_run *run; ///< At its start.

    carom_exploration result;
    carom_finding_files *files; ///< For each finding, and then each route.
    carom_buffer map;
    carom_buffer flags; ///< What `carom test` needs, to let its tests read the game.
    bool write_failed;
} carom_explore_session;

static inline size_t carom_outcome_count(const carom_explore_session *session) {
    return session->result.findings.count + session->result.routes.count;
}

/// A finding, or past them a route.
static inline carom_finding *carom_outcome_at(const carom_explore_session *session, size_t index) {
    const carom_exploration *result = &session->result;
    if (index < result->findings.count) return &result->findings.items[index];
    return &result->routes.items[index - result->findings.count];
}

// In lua.c.
/// Adds the options of a level's playthrough, as a Lua table.
void carom_add_level_rules(carom_buffer *lua, const carom_arguments *arguments, bool reach,
                           bool avoid);
/// Adds a whole test file, which is to lie in the session's folder.
void carom_add_finding_test(carom_buffer *lua, const carom_explore_session *session,
                            const carom_finding *finding, const char *title);

// In files.c.
/// Names the files, and writes and plays each test. It drops a finding whose test does not fail.
void carom_keep_findings(carom_explore_session *session);
void carom_finding_files_free(carom_finding_files *files);

// In pictures.c.
/// Draws the map and each finding. It empties the path of any that it cannot.
void carom_draw_findings(carom_explore_session *session);
/// Shows the map in the viewer, until the window is closed.
void carom_open_findings(const carom_explore_session *session);

// In report.c.
void carom_report_exploration(FILE *file, const carom_explore_session *session);
void carom_write_explorations_json(FILE *file, const carom_explore_session *sessions, size_t count);
/// If --junit asks for it. Returns an exit status.
int carom_save_explorations_junit(const carom_explore_session *sessions, size_t count);
