// Exploring a level or a script in this process, as `carom explore` does but with no files.
#pragma once
#include "cli/program.h"
#include "host/exploring.h"

typedef struct {
    carom_run *run;
    carom_exploration result;
} expedition;

/// `walk_options` and `rules` are Lua tables, as `playthrough.of_level` takes them.
expedition explore_level(const char *path, const char *walk_options, const char *rules,
                         int64_t seed);
expedition explore_script(const char *path, const char *name, int64_t seed,
                          carom_exploring_options options);
void end_expedition(expedition *done);

/// Whether CAROM_EXPLORE_LONG asks for the tests in full.
bool is_long_run(void);
/// How many cases to run: in full, as a rule, or under the sanitizers.
int case_count(int in_full, int usually, int sanitized);
/// The absolute path of a file under ../shared, until the next call; or NULL if it is not there.
/// Call it once from the root of the repository, before any scratch folder is entered.
const char *shared_file(const char *name);
